//! One sequence after another, and resuming a run that was killed.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::bench::Bench;

const WARM_UP: &str = "A2030-100T12:00:00 POWER \"CAMERA\" \"ON\"\n";

fn shutter_at(time: &str) -> String {
    format!("A2030-100T{time} CAMERA_SHUTTER 100\n")
}

#[test]
fn the_clock_and_the_timers_of_rules_carry_over_the_gap() {
    for craft in ["galileo", "cassini"] {
        let bench = Bench::with(&[
            ("1.seqn", WARM_UP),
            ("early.seqn", &shutter_at("12:00:50")),
            ("late.seqn", &shutter_at("12:01:10")),
        ]);
        assert_eq!(
            bench
                .validate(&format!("{craft} 1.seqn --save-end 1.ckpt"))
                .verdict,
            "pass"
        );
        let late = bench.validate(&format!("{craft} late.seqn --from 1.ckpt"));
        assert_eq!(late.verdict, "pass");
        late.assert_punctual();
        assert_eq!(
            bench
                .validate(&format!("{craft} early.seqn --from 1.ckpt"))
                .broken_rules(),
            ["CAMERA_WARMUP"]
        );
        assert_eq!(
            bench.validate(&format!("{craft} late.seqn")).broken_rules(),
            ["CAMERA_WARMUP"]
        );

        bench.write("both.seqn", &format!("{WARM_UP}{}", shutter_at("12:00:50")));
        let clock = |line: &str| {
            bench.json(&format!("validate {craft} {line}"), 1)["violations"][0]["clock"].clone()
        };
        assert_eq!(clock("early.seqn --from 1.ckpt"), clock("both.seqn"));
    }
}

#[test]
fn the_gap_is_flown_under_the_rules_of_today() {
    let rule = r#"at_most("LEFT_ON", flag("camera.powered"), "20 s");"#;
    let bench = Bench::with(&[
        ("1.seqn", WARM_UP),
        ("2.seqn", "A2030-100T12:02:00 SAFE"),
        ("new.rhai", rule),
    ]);
    bench.validate("galileo 1.seqn --save-end 1.ckpt");
    let report = bench.validate("galileo 2.seqn --from 1.ckpt --rules new.rhai --save-end 2.ckpt");
    assert_eq!(report.broken_rules(), ["LEFT_ON"]);
    assert!(report.violations[0].start < -80.0);
    bench.write("3.seqn", "R1 NO_OP");
    bench
        .validate("galileo 3.seqn --from 2.ckpt")
        .assert_punctual();
}

#[test]
fn what_the_earlier_flight_wrote_counts_as_written() {
    let bench = Bench::with(&[("1.seqn", WARM_UP), ("2.seqn", "R1 SAFE")]);
    bench.validate("galileo 1.seqn --save-end 1.ckpt --set monitors=true");
    assert_eq!(
        bench
            .validate("galileo 2.seqn --from 1.ckpt --set monitors=true")
            .stopped,
        None
    );
}

#[test]
fn an_earlier_start_and_another_craft_are_refused() {
    let bench = Bench::with(&[
        ("1.seqn", WARM_UP),
        ("2.seqn", &shutter_at("12:00:05")),
        ("3.seqn", "R1 NO_OP"),
    ]);
    bench.validate("galileo 1.seqn --save-end 1.ckpt");
    bench.assert_refused(
        "validate galileo 2.seqn --from 1.ckpt",
        &["2030-100T12:00:05", "before"],
    );
    bench.assert_refused("validate cassini 3.seqn --from 1.ckpt", &["1.ckpt"]);
    bench.assert_refused(
        "validate galileo 3.seqn --from 3.seqn",
        &["not a Flatsat checkpoint"],
    );
}

#[test]
fn a_killed_run_resumes_and_gives_the_same_report() {
    let sequence =
        "R1 CAMERA_SHUTTER 100\nR50 POWER \"CAMERA\" \"ON\"\nR30 CAMERA_SHUTTER 100\nR900 NO_OP\n";
    let monitor = r#"at("3 s", || warn("early")); at("65 s", || print("flying"));"#;
    let (bench, line) = (
        Bench::with(&[("a.seqn", sequence), ("m.rhai", monitor)]),
        "galileo a.seqn --monitor m.rhai",
    );
    let mut command = bench.command(&format!("validate {line} --checkpoint-every 60s"));
    let mut child = command
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    assert_eq!(
        BufReader::new(child.stderr.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap(),
        "flying"
    );
    child.kill().unwrap();
    child.wait().unwrap();
    bench.assert_refused(
        &format!("validate {line} --checkpoint-every 60s --seed 1"),
        &["a.seqn.ckpt", "other files or options"],
    );

    let mut resumed = bench.validate(&format!("{line} --checkpoint-every 60s --threads 2"));
    assert!(resumed.printed[0].starts_with("resuming from a.seqn.ckpt"));
    resumed.printed = vec!["flying".into()];
    assert_eq!((resumed.violations.len(), resumed.warnings.len()), (2, 1));
    assert_eq!(resumed, bench.validate(line));
    assert!(!bench.path("a.seqn.ckpt").exists());
}

#[test]
fn the_end_of_a_flight_runs_on_only_for_a_stated_time() {
    let bench = Bench::with(&[("1.seqn", WARM_UP), ("patch.asm", " ORG 5CH\n BYTE 2\n")]);
    bench.validate("galileo 1.seqn --save-end 1.ckpt");
    for line in [
        "diff 1.ckpt --other-load hlm1a.ram=patch.asm",
        "hunt 1.ckpt --when now()>11e9",
    ] {
        bench.assert_refused(line, &["flight has ended", "--for"]);
        assert_eq!(bench.run(&format!("{line} --for 5s")).status, Some(1));
    }
    bench.assert_refused("validate 1.ckpt 1.seqn", &["--from"]);
}

#[test]
fn a_comparison_from_a_saved_end_says_that_edited_code_is_not_flown() {
    let bench = Bench::with(&[("a.seqn", "R1 NO_OP")]);
    bench.run("init . --from galileo");
    bench.validate(". a.seqn --save-end 1.ckpt");
    bench.edit(
        "firmware-samples/galileo/llm.asm",
        "OUT     SELECT",
        "INC     SP",
    );
    let output = bench.run("diff galileo . --from 1.ckpt --sequence a.seqn --only power");
    assert!(output.err.contains("llm.asm has changed"), "{}", output.err);
    let one_of_four = "--load llm1a.ram=./scripts/galileo/../../firmware-samples/galileo/llm.asm";
    let output = bench.run(&format!("validate . a.seqn --from 1.ckpt {one_of_four}"));
    assert!(
        output.out.contains("llm.asm has changed"),
        "{}{}",
        output.out,
        output.err
    );
}

#[test]
fn a_loaded_patch_is_flown_and_stays_in_memory() {
    let bench = Bench::with(&[
        ("a.seqn", "R1 NO_OP"),
        ("patch.asm", " ORG 3000H\nSPARE: BYTE 7\n"),
        (
            "seen.rhai",
            r#"never("PATCHED", value("hlm1a.ram.data[0x3000]") == 7);"#,
        ),
        (
            "named.rhai",
            r#"never("PATCHED", value("hlm1a[SPARE]") == 7);"#,
        ),
    ]);
    let broken = |options: &str| {
        bench
            .validate(&format!("galileo a.seqn {options}"))
            .violations
            .len()
    };
    assert_eq!(broken("--rules seen.rhai --save-end 1.ckpt"), 0);
    assert_eq!(broken("--rules named.rhai --load hlm1a.ram=patch.asm"), 1);
    let patched =
        bench.validate("galileo a.seqn --from 1.ckpt --load hlm1a.ram=patch.asm --save-end 2.ckpt");
    assert_eq!(patched.warnings, []);
    assert_eq!(broken("--rules seen.rhai --from 2.ckpt"), 1);
    let report = bench.json(
        "validate galileo a.seqn --rules seen.rhai --load hlm1a.ram=patch.asm",
        1,
    );
    assert!(
        report["violations"][0]["shell"]
            .as_str()
            .unwrap()
            .contains("hlm1a.ram=patch.asm")
    );
    bench.assert_refused(
        "validate galileo a.seqn --load hlm1a.ram=patch.asm --junit patch.asm",
        &["overwritten"],
    );
    bench.assert_refused(
        "validate galileo a.seqn --load hlm1a.rom=patch.asm",
        &["unknown element"],
    );
}
