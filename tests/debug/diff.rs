//! Tests `flatsat diff`, which runs two crafts side by side and reports where they first differ.
//! With `--all` it lists every logged change that only one of them makes.
//!
//! `counter()` is a scratch folder with an 1802 computer. Its `craft.rhai` runs a program that
//! counts for ever. `run_json` runs the binary with `--json`, asserts the given exit status, and
//! returns the report. `diff` exits with `FAILURE` if the crafts differ, and its `causes[1]` is the
//! cause in the second craft. In a sequence, `R5` is 5 s after the step above.

use serde_json::{Value as Json, json};

use crate::bench::Bench;
use crate::support::{FAILURE, SUCCESS, counter};

/// A variable, and its value in each craft. The value is null where that craft made no change.
#[derive(Debug, PartialEq)]
struct Difference {
    path: String,
    first: Json,
    second: Json,
}

fn difference(path: &str, first: impl Into<Json>, second: impl Into<Json>) -> Difference {
    Difference {
        path: path.into(),
        first: first.into(),
        second: second.into(),
    }
}

fn differences(report: &Json) -> Vec<Difference> {
    let mut differences = Vec::new();
    for entry in report["differences"].as_array().unwrap() {
        differences.push(Difference {
            path: entry["path"].as_str().unwrap().into(),
            first: entry["first"]["value"].clone(),
            second: entry["second"]["value"].clone(),
        });
    }
    differences
}

#[test]
fn a_difference_between_two_programs_is_found_though_it_is_later_overwritten() {
    let program = "\
START   LOAD    2,100H
        LDI     1
        STR     2
        LDI     0
        STR     2
        IDL
";
    let bench = Bench::with(&[
        ("a.asm", program),
        ("b.asm", &program.replace("LDI     1", "LDI     2")),
    ]);
    let diff = |options: &str, status: i32| {
        bench.run_json(
            &format!("diff --cpu cdp1802 a.asm b.asm --for 1h {options}"),
            status,
        )
    };

    let report = diff("", FAILURE);
    assert_eq!(differences(&report), [difference("cpu.d", 1, 2)]);
    assert_eq!(report["causes"][1]["line"], 2);
    // The images themselves differ in one byte.
    assert_eq!(report["unequal_memories"], json!([["ram.data", 1]]));

    let without_registers = diff("--ignore cpu", FAILURE);
    assert_eq!(
        differences(&without_registers),
        [difference("ram.data[0x0100]", 1, 2)]
    );

    let without_either = diff("--ignore cpu.d --ignore ram[0x100]", SUCCESS);
    assert_eq!(without_either["same"], true);

    let whole_hour = diff("--only *.r", SUCCESS);
    assert_eq!(whole_hour["end_nanoseconds"], 3_600_000_000_000_u64);
}

#[test]
fn a_craft_is_the_same_as_itself() {
    for craft in ["galileo", "cassini"] {
        let report = Bench::empty().run_json(&format!("diff {craft} {craft} --for 1s"), SUCCESS);
        assert!(report["compared"].as_u64().unwrap() > 100);
        assert_eq!(report["not_compared"], json!([]));
    }
}

#[test]
fn a_poke_and_an_element_that_only_one_craft_has_are_noticed() {
    let bench = counter();
    let second_craft = r#"
        import "craft";
        at("1 ms", || poke("ram.data[0x200]", 5));
        create("latch", "extra");"#;
    bench.write("b.rhai", second_craft);
    let report = bench.run_json("diff . b.rhai --for 1s", FAILURE);
    assert_eq!(differences(&report), [difference("ram.data[0x0200]", 0, 5)]);
    assert_eq!(report["end_nanoseconds"], 1_000_000);
    assert_eq!(report["causes"][1]["cause"], "input");
    assert_eq!(report["not_compared"][0], "extra.output");
}

#[test]
fn a_value_that_differs_from_the_start_is_noticed() {
    let bench = counter();
    bench.write("b.rhai", r#"import "craft"; poke("cpu.r[9]", 1);"#);
    let report = bench.run_json("diff . b.rhai --for 1s", FAILURE);
    assert_eq!(differences(&report), [difference("cpu.r[9]", 0, 1)]);
}

#[test]
fn two_sequences_first_differ_at_the_command_that_was_changed() {
    let sequence = r#"R1 POWER "HEATER_A" "ON"
        R5 POWER "CAMERA" "ON"
        R5 SAFE"#;
    let bench = Bench::with(&[
        ("a.seqn", sequence),
        ("b.seqn", &sequence.replace("CAMERA", "RECORDER")),
    ]);
    let diff = |options: &str| {
        bench.run_json(
            &format!("diff cassini --sequence a.seqn --other-sequence b.seqn {options}"),
            FAILURE,
        )
    };

    // The craft draws 300 W, and the heater 40 W. At 6 s the camera adds 25 W in the first craft,
    // and the recorder 20 W in the second.
    let report = diff("--only power.watts");
    assert_eq!(
        differences(&report),
        [difference("power.watts", 365.0, 360.0)]
    );
    let whole_seconds = report["end_nanoseconds"].as_i64().unwrap() / 1_000_000_000;
    assert_eq!(whole_seconds, 6);

    let all_changes = diff("--all --only camera.powered --only recorder.powered");
    let expected = [
        difference("recorder.powered", Json::Null, 1),
        difference("camera.powered", 1, Json::Null),
        difference("recorder.powered", Json::Null, 0),
        difference("camera.powered", 0, Json::Null),
    ];
    assert_eq!(differences(&all_changes), expected);
}

#[test]
fn a_patch_that_only_shifts_time_passes_within_a_tolerance() {
    let sequence = r#"R1 POWER "RECORDER" "ON"
        R1 RECORDER "RECORD"
        R1 SCAN_SLEW 95 3
        R9 RECORDER "STOP""#;
    let bench = Bench::with(&[("a.seqn", sequence)]);
    bench.run("init patched --from galileo");
    // The NOP delays each command to a device by about 15 µs.
    bench.edit(
        "patched/firmware-samples/galileo/llm.asm",
        "OURS    ADI",
        "OURS    NOP\n        ADI",
    );
    let diff = "diff galileo patched --sequence a.seqn --all";

    let tolerant = bench.run_json(&format!("{diff} --tolerance 20us"), SUCCESS);
    assert_eq!(differences(&tolerant), []);
    let strict = bench.run_json(&format!("{diff} --tolerance 10us"), FAILURE);
    assert!(differences(&strict).contains(&difference("platform.moving", 1, Json::Null)));
}

#[test]
fn a_patch_that_is_loaded_into_either_craft_shows_in_the_bus_data() {
    // The patched word is the last of the status that this computer sends.
    let bench = Bench::with(&[("patch.asm", " org 0x2006\n data 0x77\n")]);
    let diff = "diff cassini --for 0.2s --all --only bus";
    let report = bench.run_json(&format!("{diff} --other-load cds_b.ram=patch.asm"), FAILURE);
    // The message is on channel A. It has the command that reads four words from terminal 1, that
    // terminal's status word, and the four words.
    let unpatched = "A: 0C24 0800 0000 0001 0000 0001";
    let patched = "A: 0C24 0800 0000 0001 0000 0077";
    assert_eq!(
        differences(&report),
        [difference("bus", unpatched, patched)]
    );

    bench.run_json(&format!("{diff} --load cds_b.ram=patch.asm"), FAILURE);
}

#[test]
fn a_comparison_of_nothing_is_refused() {
    for (arguments, cause) in [
        ("diff . . --for 1s --only cpu.z", "unknown variable"),
        (
            "diff . . --for 1s --only cpu.cycles",
            "leaves nothing to compare",
        ),
        ("diff . . --for 1s --ignore *", "no path in common"),
        ("diff . . --for 1s --all", "no path in common"),
        ("diff . --for 1s", "name a second craft"),
        ("diff . .", "--for"),
    ] {
        counter().assert_refused(arguments, &[cause]);
    }
}

#[test]
fn a_halt_fails_a_comparison_unless_it_comes_after_the_end() {
    let bench = counter();
    bench.write("b.rhai", r#"import "craft"; at("1 ms", || halt());"#);
    let halted = bench.run_json("diff . b.rhai --for 1s", FAILURE);
    assert_eq!(halted["halted"], true);
    let ended_first = bench.run_json("diff . b.rhai --for 0.9ms --tolerance 1ms", SUCCESS);
    assert_eq!(ended_first["end_nanoseconds"], 900_000);
}

#[test]
fn two_programs_need_a_duration_and_cannot_take_a_sequence() {
    let output = counter().run("diff --cpu cdp1802 a.asm a.asm");
    output.assert_says(&["say how long to run the programs with --for"]);
    assert!(!output.stderr.contains("--sequence"), "{}", output.stderr);
}
