//! How both sequencers wait for the previous command: after a lost or repeated one, and in F Prime's sequences.

use crate::bench::{Bench, RTI, Report, assert_soon_after, fly_with};

/// Loses what Galileo's LLM1A sends to the power switches in the first 2 s.
const LOSE_FIRST: &str = r#"
    tap("wire", "a.llm1.commands.out0", "power.command", #{ drop: true });
    at("2 s", || poke("wire.drop", 0));"#;

/// Gives the platform its first frame twice.
const REPEAT_FIRST: &str = r#"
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

fn executed(report: &Report, line: usize) -> Option<f64> {
    report
        .commands
        .iter()
        .find(|command| command.line == line)
        .unwrap()
        .executed
}

#[track_caller]
fn assert_between(time: Option<f64>, earliest: f64, latest: f64) {
    assert!(
        time.is_some_and(|time| (earliest..=latest).contains(&time)),
        "{time:?} is not {earliest} to {latest} s"
    );
}

#[test]
fn a_lost_command_does_not_delay_later_waits_for_its_device() {
    let sequence = "R1 POWER \"CAMERA\" \"ON\"\nR4 POWER \"HEATER_A\" \"ON\"\nC POWER \"HEATER_A\" \"OFF\"\nC NO_OP\n";
    let report = fly_with(sequence, LOSE_FIRST, "");
    assert_eq!(executed(&report, 1), None);
    assert_soon_after(executed(&report, 2).unwrap(), 5.0);
    assert_between(executed(&report, 4), 5.0, 5.0 + 8.0 * RTI);
}

#[test]
fn only_the_wait_for_the_lost_command_lasts_60_s() {
    let report = fly_with("R1 SAFE\nC SAFE\nC SAFE\nC NO_OP\n", LOSE_FIRST, "");
    assert_soon_after(executed(&report, 2).unwrap(), 61.0);
    assert_between(executed(&report, 4), 61.0, 61.0 + 9.0 * RTI);
}

#[test]
fn a_repeated_command_does_not_end_a_later_wait_early() {
    // The second slew follows in the next RTI, before the status shows the first; or long after.
    for gap in [0.05, 5.0] {
        let report = fly_with(
            &format!("R1 SCAN_SLEW 90 0\nR{gap} SCAN_SLEW 100 0\nC NO_OP\n"),
            REPEAT_FIRST,
            "",
        );
        let arrival = executed(&report, 2).unwrap() + 10.0;
        assert_between(executed(&report, 3), arrival, arrival + 5.0 * RTI);
    }
}

fn fly_f_prime(craft: &str, sequence: &str, options: &str) -> Report {
    Bench::with(&[("a.seq", sequence)]).validate(&format!("{craft} a.seq {options}"))
}

#[test]
fn a_dated_f_prime_step_is_due_at_the_later_of_its_date_and_the_previous_completion() {
    let sequence = "A2030-001T00:00:00 CAMERA_SHUTTER 8000\nA2030-001T00:00:02 NO_OP\nA2030-001T00:00:20 NO_OP\n\
                    R00:00:03 NO_OP\n";
    for craft in ["galileo", "cassini"] {
        let report = fly_f_prime(craft, sequence, "");
        assert_between(executed(&report, 2), 8.0, 8.5);
        assert_between(executed(&report, 3), 20.0, 20.2);
        assert_between(executed(&report, 4), 23.0, 23.6);
    }
}

#[test]
fn a_lost_command_ends_its_f_prime_sequence_and_no_other() {
    let failing = "R00:00:01 SAFE\nR00:00:01 NO_OP\nA2030-001T00:01:05 NO_OP\nR00:00:01 NO_OP\n";
    for craft in ["galileo", "cassini"] {
        let bench = Bench::with(&[
            ("a.seq", failing),
            ("b.seq", "R00:01:10 NO_OP\nR00:00:01 NO_OP\n"),
        ]);
        let report = bench.validate(&format!(
            "{craft} a.seq b.seq --start 2030-001T00:00:00 --fault power.off@0s"
        ));
        let flown = report
            .commands
            .iter()
            .filter(|command| command.executed.is_some());
        let flown: Vec<_> = flown
            .map(|command| (&*command.file, command.line))
            .collect();
        assert_eq!(flown, [("b.seq", 1), ("b.seq", 2)], "{craft}");
    }
}

#[test]
fn a_command_that_never_completes_ends_its_f_prime_sequence() {
    for craft in ["galileo", "cassini"] {
        let options = "--fault camera.stuck_open@0s --for 420s";
        let report = fly_f_prime(
            craft,
            "R00:00:01 CAMERA_SHUTTER 100\nR00:00:01 NO_OP\n",
            options,
        );
        assert_soon_after(executed(&report, 1).unwrap(), 1.0);
        assert_eq!(executed(&report, 2), None, "{craft}");
    }
}
