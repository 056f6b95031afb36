//! Tests how the built-in crafts' sequencers wait for the previous command to complete, where that
//! command is lost or repeated, and in F Prime's sequences.
//!
//! In a `.seqn` file only a step that is tagged `C` waits. In F Prime's `.seq` files every step
//! does, and a command that fails ends the sequence.
//!
//! To *fly* a sequence is to run it with `flatsat validate`. In a sequence, `R5` is 5 s after the
//! step above. `A` gives a date. A wait for a lost command ends after 60 s. `RTI` is the 1/15 s
//! from one of Galileo's real-time interrupts to the next. `assert_soon_after(time, cause)` asserts
//! that `time` is at most 0.2 s after `cause`. The tests' margins allow the flight code a few RTIs
//! to see each completion and execute the next command.

use std::ops::RangeInclusive;

use crate::bench::{Bench, RTI, Report, assert_soon_after, fly_with_script};

/// A script that loses what Galileo sends to its power switches in the first 2 s.
const LOSE_FIRST_POWER_COMMAND: &str = r#"
    tap("wire", "a.llm1.commands.out0", "power.command", #{ drop: true });
    at("2 s", || poke("wire.drop", 0));"#;

/// A script that gives Galileo's scan platform its first command twice.
const REPEAT_FIRST_SLEW: &str = r#"
    define_element("echo", #{
        state: #{ has_repeated: false },
        inputs: #{
            input: #{
                type: "bytes",
                receive: |frame| {
                    send("output", frame);
                    if !this.has_repeated { send("output", frame); }
                    this.has_repeated = true;
                },
            },
        },
        outputs: #{ output: "bytes" },
    });
    create("echo", "echo");
    interpose("a.llm2.commands.out1", "platform.command", "echo.input", "echo.output");"#;

/// Returns when the command on `line` was executed, if it was.
fn execution_time(report: &Report, line: usize) -> Option<f64> {
    let command = report.commands.iter().find(|command| command.line == line);
    command.unwrap().executed
}

#[track_caller]
fn assert_executed_within(report: &Report, line: usize, seconds: RangeInclusive<f64>) {
    let time = execution_time(report, line).unwrap();
    assert!(seconds.contains(&time), "{time} s is not in {seconds:?}");
}

fn fly_f_prime(craft: &str, sequence: &str, options: &str) -> Report {
    Bench::with(&[("a.seq", sequence)]).validate(&format!("{craft} a.seq {options}"))
}

#[test]
fn a_lost_command_does_not_delay_later_waits_for_its_device() {
    let sequence = r#"R1 POWER "CAMERA" "ON"
        R4 POWER "HEATER_A" "ON"
        C POWER "HEATER_A" "OFF"
        C NO_OP"#;
    let report = fly_with_script(sequence, LOSE_FIRST_POWER_COMMAND);
    assert_eq!(execution_time(&report, 1), None);
    assert_soon_after(execution_time(&report, 2).unwrap(), 5.0);
    assert_executed_within(&report, 4, 5.0..=5.0 + 8.0 * RTI);
}

#[test]
fn only_the_wait_for_the_lost_command_lasts_60_s() {
    let report = fly_with_script("R1 SAFE\nC SAFE\nC SAFE\nC NO_OP", LOSE_FIRST_POWER_COMMAND);
    assert_soon_after(execution_time(&report, 2).unwrap(), 61.0);
    assert_executed_within(&report, 4, 61.0..=61.0 + 9.0 * RTI);
}

#[test]
fn a_repeated_command_does_not_end_a_later_wait_early() {
    // The second slew follows either before the platform's status shows the first, or long after.
    for gap in [0.05, 5.0] {
        let sequence = format!("R1 SCAN_SLEW 90 0\nR{gap} SCAN_SLEW 100 0\nC NO_OP");
        let report = fly_with_script(&sequence, REPEAT_FIRST_SLEW);
        // The platform turns from 90 to 100 degrees at 1 degree a second.
        let arrival = execution_time(&report, 2).unwrap() + 10.0;
        assert_executed_within(&report, 3, arrival..=arrival + 5.0 * RTI);
    }
}

#[test]
fn a_dated_f_prime_step_is_due_at_the_later_of_its_date_and_the_previous_completion() {
    let sequence = "A2030-001T00:00:00 CAMERA_SHUTTER 8000
                    A2030-001T00:00:02 NO_OP
                    A2030-001T00:00:20 NO_OP
                    R00:00:03 NO_OP";
    for craft in ["galileo", "cassini"] {
        let report = fly_f_prime(craft, sequence, "");
        assert_executed_within(&report, 2, 8.0..=8.5);
        assert_executed_within(&report, 3, 20.0..=20.2);
        assert_executed_within(&report, 4, 23.0..=23.6);
    }
}

#[test]
fn a_lost_command_ends_its_f_prime_sequence_and_no_other() {
    // `SAFE` is lost, as the power switches are off.
    let failing = "R00:00:01 SAFE
                   R00:00:01 NO_OP
                   A2030-001T00:01:05 NO_OP
                   R00:00:01 NO_OP";
    let bench = Bench::with(&[
        ("a.seq", failing),
        ("b.seq", "R00:01:10 NO_OP\nR00:00:01 NO_OP"),
    ]);
    for craft in ["galileo", "cassini"] {
        let report = bench.validate(&format!(
            "{craft} a.seq b.seq --start 2030-001T00:00:00 --fault power.off@0s"
        ));
        assert_eq!(report.commands.len(), 6);
        for command in report.commands {
            let should_run = command.file == "b.seq";
            assert_eq!(
                command.executed.is_some(),
                should_run,
                "{craft}: {command:?}"
            );
        }
    }
}

#[test]
fn a_command_that_never_completes_ends_its_f_prime_sequence() {
    let sequence = "R00:00:01 CAMERA_SHUTTER 100\nR00:00:01 NO_OP";
    for craft in ["galileo", "cassini"] {
        // The flight outlasts the 400 s for which the flight code waits for a completion.
        let report = fly_f_prime(craft, sequence, "--fault camera.stuck_open@0s --for 420s");
        assert_soon_after(execution_time(&report, 1).unwrap(), 1.0);
        assert_eq!(execution_time(&report, 2), None, "{craft}");
    }
}
