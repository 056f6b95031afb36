//! Tests a chain of flights, and the resumption of a flight that was killed.
//!
//! In a *chain*, each flight goes on with `--from` from the end state that the flight before it
//! saved with `--save-end`. The time from that end to the next flight's start is the *gap*.
//!
//! To *fly* a sequence is to run it with `flatsat validate`. In a sequence, `R5` is 5 s after the
//! step above, and `A` gives a date. `assert_punctual` asserts that every command was executed
//! within 0.2 s after it was due. `run_json` runs the binary with `--json`, asserts the given exit
//! status, and returns the report. A `Bench` is a scratch folder in which the binary runs.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::bench::{Bench, assert_says};
use crate::support::FAILURE;

/// A sequence that switches the camera on at noon. It needs 60 s to warm up.
const CAMERA_ON: &str = r#"A2030-100T12:00:00 POWER "CAMERA" "ON""#;

/// Returns a sequence that opens the shutter at a time of the same day.
fn exposure_at(time: &str) -> String {
    format!("A2030-100T{time} CAMERA_SHUTTER 100")
}

/// Flies [`CAMERA_ON`], and saves the end state, 10 s after noon, as `1.ckpt`.
fn after_camera_on(craft_and_options: &str) -> Bench {
    let bench = Bench::with(&[("1.seqn", CAMERA_ON)]);
    bench
        .validate(&format!("{craft_and_options} 1.seqn --save-end 1.ckpt"))
        .assert_passes();
    bench
}

#[test]
fn the_clock_and_the_timers_of_rules_carry_over_the_gap() {
    for craft in ["galileo", "cassini"] {
        let bench = after_camera_on(craft);
        bench.write("early.seqn", &exposure_at("12:00:50"));
        bench.write("late.seqn", &exposure_at("12:01:10"));

        let late = bench.validate(&format!("{craft} late.seqn --from 1.ckpt"));
        late.assert_passes();
        late.assert_punctual();
        let early = bench.validate(&format!("{craft} early.seqn --from 1.ckpt"));
        assert_eq!(early.broken_rules(), ["CAMERA_WARMUP"]);
        let unchained = bench.validate(&format!("{craft} late.seqn"));
        assert_eq!(unchained.broken_rules(), ["CAMERA_WARMUP"]);

        // The spacecraft clock reads the same as in one unbroken flight.
        bench.write(
            "both.seqn",
            &format!("{CAMERA_ON}\n{}", exposure_at("12:00:50")),
        );
        let clock_at_violation = |arguments: &str| {
            let report = bench.run_json(&format!("validate {craft} {arguments}"), FAILURE);
            report["violations"][0]["clock"].clone()
        };
        assert_eq!(
            clock_at_violation("early.seqn --from 1.ckpt"),
            clock_at_violation("both.seqn")
        );
    }
}

#[test]
fn the_gap_is_flown_under_the_later_flights_rules() {
    let bench = after_camera_on("galileo");
    bench.write("2.seqn", "A2030-100T12:02:00 SAFE");
    bench.write(
        "new.rhai",
        r#"at_most("LEFT_ON", flag("camera.powered"), "20 s");"#,
    );
    let report = bench.validate("galileo 2.seqn --from 1.ckpt --rules new.rhai --save-end 2.ckpt");
    assert_eq!(report.broken_rules(), ["LEFT_ON"]);
    // The camera came on 120 s before this flight's time zero, so the rule's 20 s run out early in
    // the gap, at a negative time.
    assert!(report.violations[0].start < -80.0);

    bench.write("3.seqn", "R1 NO_OP");
    bench
        .validate("galileo 3.seqn --from 2.ckpt")
        .assert_punctual();
}

#[test]
fn what_the_earlier_flight_wrote_counts_as_written() {
    // One of the monitors stops a flight that reads memory which was never written.
    let bench = after_camera_on("galileo --set monitors=true");
    bench.write("2.seqn", "R1 SAFE");
    let report = bench.validate("galileo 2.seqn --from 1.ckpt --set monitors=true");
    assert_eq!(report.stopped, None);
}

#[test]
fn an_earlier_start_and_another_craft_are_refused() {
    let bench = after_camera_on("galileo");
    bench.write("2.seqn", &exposure_at("12:00:05"));
    bench.assert_refused(
        "validate galileo 2.seqn --from 1.ckpt",
        &["2030-100T12:00:05", "before"],
    );

    bench.write("2.seqn", "R1 NO_OP");
    bench.assert_refused("validate cassini 2.seqn --from 1.ckpt", &["1.ckpt"]);
    bench.assert_refused(
        "validate galileo 2.seqn --from 2.seqn",
        &["not a Flatsat checkpoint"],
    );
}

/// Runs the binary until it prints "flying" on its standard error stream, and then kills it.
fn kill_in_flight(bench: &Bench, arguments: &str) {
    let mut command = bench.command(arguments);
    command.stdout(Stdio::null()).stderr(Stdio::piped());
    let mut flight = command.spawn().unwrap();
    let mut first_line = String::new();
    BufReader::new(flight.stderr.take().unwrap())
        .read_line(&mut first_line)
        .unwrap();
    flight.kill().unwrap();
    flight.wait().unwrap();
    assert_eq!(first_line, "flying\n");
}

#[test]
fn a_killed_run_resumes_and_gives_the_same_report() {
    // One exposure with a cold camera comes before the checkpoint at 60 s, and one after it.
    let sequence = r#"R1 CAMERA_SHUTTER 100
        R50 POWER "CAMERA" "ON"
        R30 CAMERA_SHUTTER 100
        R900 NO_OP"#;
    let monitor = r#"at("3 s", || warn("early")); at("65 s", || print("flying"));"#;
    let bench = Bench::with(&[("a.seqn", sequence), ("m.rhai", monitor)]);
    let flight = "galileo a.seqn --monitor m.rhai";
    let resumable_flight = format!("{flight} --checkpoint-every 60s");
    kill_in_flight(&bench, &format!("validate {resumable_flight}"));
    bench.assert_refused(
        &format!("validate {resumable_flight} --seed 1"),
        &["a.seqn.ckpt", "other files or options"],
    );

    let mut resumed = bench.validate(&format!("{resumable_flight} --threads 2"));
    assert!(resumed.printed[0].starts_with("resuming from a.seqn.ckpt"));
    assert_eq!(resumed.violations.len(), 2);
    assert_eq!(resumed.warnings.len(), 1);
    assert!(!bench.path("a.seqn.ckpt").exists());

    // Only what was printed differs from an unbroken flight.
    resumed.printed = vec!["flying".into()];
    assert_eq!(resumed, bench.validate(flight));
}

#[test]
fn diff_and_hunt_need_a_duration_to_go_on_from_a_saved_end() {
    let bench = after_camera_on("galileo");
    // The patch makes the flight code count its heartbeat in twos, and 11e9 ns is a second after
    // the saved end. So with `--for`, each command finds something and exits with `FAILURE`.
    bench.write("patch.asm", " ORG 5CH\n BYTE 2\n");
    for arguments in [
        "diff 1.ckpt --other-load hlm1a.ram=patch.asm",
        "hunt 1.ckpt --when now()>11e9",
    ] {
        bench.assert_refused(arguments, &["flight has ended", "--for"]);
        bench
            .run(&format!("{arguments} --for 5s"))
            .assert_status(FAILURE);
    }
    bench.assert_refused("validate 1.ckpt 1.seqn", &["--from"]);
}

#[test]
fn a_flight_from_a_saved_end_says_that_edited_code_is_not_flown() {
    let bench = Bench::with(&[("a.seqn", "R1 NO_OP")]);
    bench.run("init . --from galileo");
    bench.validate(". a.seqn --save-end 1.ckpt");
    bench.edit(
        "firmware-samples/galileo/llm.asm",
        "OUT     SELECT",
        "INC     SP",
    );
    let comparison = bench.run("diff galileo . --from 1.ckpt --sequence a.seqn --only power");
    assert_says(&comparison.stderr, &["llm.asm has changed"]);

    // Four computers run this code, and only one of them gets the new version.
    let load = "--load llm1a.ram=./scripts/galileo/../../firmware-samples/galileo/llm.asm";
    let flight = bench.run(&format!("validate . a.seqn --from 1.ckpt {load}"));
    assert_says(&flight.stdout, &["llm.asm has changed"]);
}

const LOAD_PATCH: &str = "--load hlm1a.ram=patch.asm";

/// Returns a bench with a patch of one byte, and two files with a rule that the patch breaks.
fn bench_with_patch() -> Bench {
    Bench::with(&[
        ("a.seqn", "R1 NO_OP"),
        ("patch.asm", " ORG 3000H\nSPARE: BYTE 7\n"),
        (
            "by_address.rhai",
            r#"never("PATCHED", value("hlm1a.ram.data[0x3000]") == 7);"#,
        ),
        (
            "by_label.rhai",
            r#"never("PATCHED", value("hlm1a[SPARE]") == 7);"#,
        ),
    ])
}

#[test]
fn a_loaded_patch_is_flown_with_its_labels_and_stays_in_memory() {
    let bench = bench_with_patch();
    let fly = |options: &str| bench.validate(&format!("galileo a.seqn {options}"));
    let with_labels = fly(&format!("--rules by_label.rhai {LOAD_PATCH}"));
    assert_eq!(with_labels.broken_rules(), ["PATCHED"]);

    let before = fly("--rules by_address.rhai --save-end 1.ckpt");
    assert_eq!(before.violations, []);
    let patching = fly(&format!("--from 1.ckpt {LOAD_PATCH} --save-end 2.ckpt"));
    assert_eq!(patching.warnings, []);
    let after = fly("--rules by_address.rhai --from 2.ckpt");
    assert_eq!(after.broken_rules(), ["PATCHED"]);
}

#[test]
fn the_shell_command_of_a_violation_loads_the_patch_too() {
    let flight = format!("validate galileo a.seqn --rules by_address.rhai {LOAD_PATCH}");
    let report = bench_with_patch().run_json(&flight, FAILURE);
    let shell_command = report["violations"][0]["shell"].as_str().unwrap();
    assert_says(shell_command, &["hlm1a.ram=patch.asm"]);
}

#[test]
fn a_patch_is_not_overwritten_and_needs_a_memory_that_exists() {
    let bench = bench_with_patch();
    bench.assert_refused(
        &format!("validate galileo a.seqn {LOAD_PATCH} --junit patch.asm"),
        &["overwritten"],
    );
    bench.assert_refused(
        "validate galileo a.seqn --load hlm1a.rom=patch.asm",
        &["unknown element"],
    );
}
