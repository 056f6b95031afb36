//! `diff`.

use serde_json::{Value, json};

use crate::bench::Bench;
use crate::{COSMAC, COUNTER};

/// Each difference as its path, and the two values.
fn differences(report: &Value) -> Vec<String> {
    let row = |it: &Value| {
        format!(
            "{} {} {}",
            it["path"].as_str().unwrap(),
            it["first"]["value"],
            it["second"]["value"]
        )
    };
    report["differences"]
        .as_array()
        .unwrap()
        .iter()
        .map(row)
        .collect()
}

#[test]
fn two_images_part_at_a_difference_that_heals() {
    let program = " LOAD 2,100H\n LDI 1\n STR 2\n LDI 0\n STR 2\n IDL\n";
    let bench = Bench::with(&[
        ("a.asm", program),
        ("b.asm", &program.replace("LDI 1", "LDI 2")),
    ]);
    let line = "diff --cpu cdp1802 a.asm b.asm --for 1h";
    let report = bench.json(line, 1);
    assert_eq!(differences(&report), ["cpu.d 1 2"]);
    assert_eq!(
        (&report["causes"][1]["line"], &report["unequal_memories"]),
        (&json!(2), &json!([["ram.data", 1]]))
    );
    assert_eq!(
        differences(&bench.json(&format!("{line} --ignore cpu"), 1)),
        ["ram.data[0x0100] 1 2"]
    );
    assert_eq!(
        bench.json(&format!("{line} --ignore cpu.d --ignore ram[0x100]"), 0)["same"],
        true
    );
    assert_eq!(
        bench.json(&format!("{line} --only *.r"), 0)["end_nanoseconds"],
        3_600_000_000_000u64
    );
}

#[test]
fn a_craft_is_the_same_as_itself() {
    for craft in ["galileo", "cassini"] {
        let report = Bench::with(&[]).json(&format!("diff {craft} {craft} --for 1s"), 0);
        assert!(report["compared"].as_u64().unwrap() > 100 && report["not_compared"] == json!([]));
    }
}

#[test]
fn a_poke_a_first_value_and_a_lone_element_are_all_noticed() {
    let bench = Bench::computer(COSMAC, COUNTER);
    bench.write(
        "b.rhai",
        r#"import "craft"; at("1 ms", || poke("ram.data[0x200]", 5)); create("latch", "extra");"#,
    );
    let report = bench.json("diff . b.rhai --for 1s", 1);
    assert_eq!(
        (differences(&report), &report["end_nanoseconds"]),
        (vec!["ram.data[0x0200] 0 5".into()], &json!(1_000_000))
    );
    assert_eq!(
        (&report["causes"][1]["cause"], &report["not_compared"][0]),
        (&json!("input"), &json!("extra.output"))
    );
    bench.write("b.rhai", r#"import "craft"; poke("cpu.r[9]", 1);"#);
    assert_eq!(
        differences(&bench.json("diff . b.rhai --for 1s", 1)),
        ["cpu.r[9] 0 1"]
    );
}

#[test]
fn two_sequences_part_at_the_command_that_differs() {
    let first = "R1 POWER \"HEATER_A\" \"ON\"\nR5 POWER \"CAMERA\" \"ON\"\nR5 SAFE\n";
    let bench = Bench::with(&[
        ("a.seqn", first),
        ("b.seqn", &first.replace("CAMERA", "RECORDER")),
    ]);
    let line = "diff cassini --sequence a.seqn --other-sequence b.seqn";
    let report = bench.json(&format!("{line} --only power.watts"), 1);
    assert_eq!(
        (
            differences(&report),
            report["end_nanoseconds"].as_i64().unwrap() / 1_000_000_000
        ),
        (vec!["power.watts 365.0 360.0".into()], 6)
    );
    let listed = differences(&bench.json(
        &format!("{line} --all --only camera.powered --only recorder.powered"),
        1,
    ));
    assert_eq!(
        listed,
        [
            "recorder.powered null 1",
            "camera.powered 1 null",
            "recorder.powered null 0",
            "camera.powered 0 null"
        ]
    );
}

#[test]
fn a_patch_that_only_shifts_time_passes_within_a_tolerance() {
    let sequence = "R1 POWER \"RECORDER\" \"ON\"\nR1 RECORDER \"RECORD\"\nR1 SCAN_SLEW 95 3\nR9 RECORDER \"STOP\"\n";
    let bench = Bench::with(&[("a.seqn", sequence)]);
    bench.run("init patched --from galileo");
    bench.edit(
        "patched/firmware-samples/galileo/llm.asm",
        "OURS    ADI",
        "OURS    NOP\n        ADI",
    );
    let line = "diff galileo patched --sequence a.seqn --all";
    assert_eq!(
        bench.json(&format!("{line} --tolerance 20us"), 0)["differences"],
        json!([])
    );
    assert!(
        differences(&bench.json(&format!("{line} --tolerance 10us"), 1))
            .contains(&"platform.moving 1 null".into())
    );
}

#[test]
fn a_loaded_patch_shows_in_the_bus_data() {
    let bench = Bench::with(&[("patch.asm", " org 0x2006\n data 0x77\n")]);
    let listed = differences(&bench.json(
        "diff cassini --for 0.2s --other-load cds_b.ram=patch.asm --all --only bus",
        1,
    ));
    assert_eq!(
        listed,
        [r#"bus "A: 0C24 0800 0000 0001 0000 0001" "A: 0C24 0800 0000 0001 0000 0077""#]
    );
    bench.json(
        "diff cassini --for 0.2s --load cds_b.ram=patch.asm --all --only bus",
        1,
    );
}

#[test]
fn a_comparison_of_nothing_is_refused_and_a_halt_does_not_pass() {
    let bench = Bench::computer(COSMAC, COUNTER);
    for (options, cause) in [
        (". --for 1s --only cpu.z", "unknown variable"),
        (". --for 1s --only cpu.cycles", "leaves nothing to compare"),
        (". --for 1s --ignore *", "no path in common"),
        (". --for 1s --all", "no path in common"),
        ("--for 1s", "name a second craft"),
        (".", "--for"),
    ] {
        bench.assert_refused(&format!("diff . {options}"), &[cause]);
    }
    bench.write("b.rhai", r#"import "craft"; at("1 ms", || halt());"#);
    assert_eq!(bench.json("diff . b.rhai --for 1s", 1)["halted"], true);
    assert_eq!(
        bench.json("diff . b.rhai --for 0.9ms --tolerance 1ms", 0)["end_nanoseconds"],
        900_000
    );
}
