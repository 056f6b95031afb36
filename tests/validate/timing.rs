//! Tests when the Galileo-like craft's commands are due and executed, and when a flight starts and
//! ends.
//!
//! The craft's sequencer issues up to four commands in each real-time interrupt (RTI), which comes
//! every 1/15 s. In a sequence, `R5` is 5 s after the step above, `A` gives a date, `E` gives an
//! offset from an epoch, and `C` waits for the step above to complete.
//!
//! `fly` and its variants run a sequence on the Galileo-like craft with `flatsat validate`, and
//! return the report. *Time zero* is the start of the flight. `assert_punctual` asserts that every
//! command was executed within 0.2 s after it was due. `assert_soon_after(time, cause)` asserts
//! that `time` is at most 0.2 s after `cause`. `assert_violations` asserts that a report has just
//! the given violations. Each has its rule, the line of the sequence that is blamed, and its times
//! in seconds, which may be up to 0.2 s late.

use crate::bench::{Bench, RTI, Report, assert_soon_after, fly, fly_with_options, violation};

const COMMANDS_PER_RTI: usize = 4;

/// Times in a report that should be equal differ by less than this many seconds.
const ROUNDING: f64 = 1e-6;

/// One command for each device and each computer.
const EVERY_KIND: [&str; 11] = [
    "NO_OP",
    r#"MEM_WRITE "LLM2B" 0x3000 1"#,
    r#"POWER "HEATER_A" "ON""#,
    r#"MEM_FILL "HLM1A" 0x3000 256 1"#,
    "SCAN_SLEW 90 0",
    r#"MEM_WRITE "HLM1B" 0x3000 1"#,
    "SAFE",
    r#"MEM_FILL "LLM1A" 0x3000 4096 2"#,
    r#"RECORDER "STOP""#,
    r#"MEM_WRITE "LLM1B" 0x3000 1"#,
    r#"MEM_WRITE "LLM2A" 0x3000 1"#,
];

/// Returns `count` steps that go through [`EVERY_KIND`], each with the same time tag.
fn steps_of_every_kind(time_tag: &str, count: usize) -> String {
    let commands = EVERY_KIND.iter().cycle().take(count);
    commands
        .map(|command| format!("{time_tag} {command}\n"))
        .collect()
}

/// Flies four sequences at once, as `a.seqn` to `d.seqn`, with an extra script.
fn fly_four(sequences: [String; 4], script: &str) -> Report {
    let bench = Bench::with(&[
        ("a.seqn", &sequences[0]),
        ("b.seqn", &sequences[1]),
        ("c.seqn", &sequences[2]),
        ("d.seqn", &sequences[3]),
        ("extra.rhai", script),
    ]);
    bench.validate("galileo a.seqn b.seqn c.seqn d.seqn --monitor extra.rhai")
}

/// Asserts that commands were executed in order, and four in each RTI.
#[track_caller]
fn assert_four_an_rti(execution_times: &[f64]) {
    assert!(execution_times.is_sorted_by(|earlier, later| earlier < later));
    let rti_of = |time: f64| (time / RTI) as usize;
    let first_rti = rti_of(execution_times[0]);
    for (position, &time) in execution_times.iter().enumerate() {
        assert_eq!(rti_of(time), first_rti + position / COMMANDS_PER_RTI);
    }
}

#[test]
fn offsets_count_from_the_previous_due_time() {
    let report = fly("A2031-001T00:00:00 NO_OP
         R0.01 SAFE
         R00:00:02.5 NO_OP
         A2031-001T00:00:07 SAFE
         R1 NO_OP");
    assert_eq!(report.due_times(), [0.0, 0.01, 2.51, 7.0, 8.0]);
    report.assert_punctual();
    // A flight goes on for 10 s after its last command.
    let seconds_after_last_command = report.simulated_seconds - report.execution_times()[4];
    assert!((seconds_after_last_command - 10.0).abs() < ROUNDING);
}

#[test]
fn thousands_of_commands_due_together_go_four_an_rti_in_file_order() {
    let report = fly(&steps_of_every_kind("R0", 2_000));
    let times = report.execution_times();
    assert_four_an_rti(&times);
    // A command may be 1 s late.
    let late_count = times.iter().filter(|&&time| time > 1.0).count();
    assert_eq!(report.broken_rules(), vec!["COMMAND_LATE"; late_count]);
}

#[test]
fn a_sequence_larger_than_bulk_memory_is_uplinked_in_time() {
    let pause_and_burst = format!("R20 NO_OP\n{}", steps_of_every_kind("R0.02", 600));
    let report = fly(&pause_and_burst.repeat(4));
    report.assert_punctual();
    report.assert_passes_without_warnings();
}

#[test]
fn a_wait_ends_soon_after_any_other_command_is_executed() {
    // There are enough commands for each counter in the devices' status to wrap around.
    let report = fly(&steps_of_every_kind("C", 900));
    report.assert_punctual();
    for consecutive in report.commands.windows(2) {
        assert_soon_after(
            consecutive[1].due.unwrap(),
            consecutive[0].executed.unwrap(),
        );
    }
}

#[test]
fn a_wait_lasts_until_the_slew_arrives_or_the_shutter_closes() {
    // The slew turns the platform by 12 degrees about its second axis, at a degree a second. The
    // shutter's time is in milliseconds.
    let report = fly("R1 SCAN_SLEW 95 12\nC CAMERA_SHUTTER 2500\nC NO_OP\nR3 NO_OP");
    let due = report.due_times();
    let executed = report.execution_times();
    assert_soon_after(due[1], executed[0] + 12.0);
    assert_soon_after(due[2], executed[1] + 2.5);
    assert!((due[3] - due[2] - 3.0).abs() < ROUNDING);
    report.assert_punctual();
}

#[test]
fn a_wait_ends_after_400_s() {
    let keep_shutter_open = "R50 CAMERA_SHUTTER 60000\n".repeat(8);
    let bench = Bench::with(&[
        ("a.seqn", "R1 CAMERA_SHUTTER 60000\nC NO_OP"),
        ("b.seqn", &keep_shutter_open),
    ]);
    let report = bench.validate("galileo a.seqn b.seqn");
    assert_soon_after(report.due_times()[1], report.execution_times()[0] + 400.0);
    report.assert_punctual();
}

#[test]
fn f_prime_offsets_count_from_completion() {
    let sequence = "R00:00:01 SCAN_SLEW 94, 0\nR00:00:02 POWER CAMERA, ON";
    let report = Bench::with(&[("a.seq", sequence)]).validate("galileo a.seq");
    assert_eq!(report.due_times()[0], 1.0);
    // The slew takes the cone angle from 90 to 94 degrees, at a degree a second.
    let slew_end = report.execution_times()[0] + 4.0;
    assert_soon_after(report.due_times()[1], slew_end + 2.0);
    report.assert_punctual();
}

#[test]
fn the_start_is_the_first_date_or_the_option_or_the_epoch() {
    let dated = fly_with_options("A1989-291T16:53:40 NO_OP", "--start 2040-001T00:00:00");
    assert_eq!(dated.start, "1989-291T16:53:40.000");
    let undated = fly_with_options("R1 NO_OP", "--start 2040-02-01T00:00:00");
    assert_eq!(undated.start, "2040-032T00:00:00.000");
    assert_eq!(fly("R1 NO_OP").start, "2030-001T00:00:00.000");
}

#[test]
fn epoch_tags_count_from_the_epoch() {
    // The steps are 5 s before the epoch and 3 s after it. Time zero is the first step, unless
    // `--start` puts it 20 s before the epoch.
    let sequence = "E-00:00:05 NO_OP\nE+00:00:03 NO_OP";
    let from_first_step = fly_with_options(sequence, "--epoch 2035-001T00:00:20");
    assert_eq!(from_first_step.due_times(), [0.0, 8.0]);
    let from_start = fly_with_options(
        sequence,
        "--epoch 2035-001T00:00:20 --start 2035-001T00:00:00",
    );
    assert_eq!(from_start.due_times(), [15.0, 23.0]);
}

#[test]
fn a_leap_second_is_flown() {
    // The camera is off, so the exposure is a violation, which has a date.
    let report = fly("A2016-366T23:59:58 NO_OP
         A2016-366T23:59:60 NO_OP
         A2017-001T00:00:01 CAMERA_SHUTTER 1");
    assert_eq!(report.due_times(), [0.0, 2.0, 4.0]);
    assert!(report.violations[0].date.starts_with("2017-001T00:00:01."));
}

#[test]
fn a_note_takes_time_and_immediate_commands_go_at_the_start() {
    let sequence = r#"R2 @NOTE("wait")
        R3 NO_OP
        @IMMEDIATE
        SAFE
        NO_OP"#;
    let report = fly(sequence);
    assert_eq!(report.due_times(), [5.0, 0.0, 0.0]);
    report.assert_punctual();
}

#[test]
fn a_duration_cuts_a_flight_short_or_draws_it_out() {
    let cut_short = fly_with_options("R1 NO_OP\nR9 NO_OP", "--for 5s");
    assert_eq!(cut_short.simulated_seconds, 5.0);
    assert_eq!(cut_short.commands[1].executed, None);
    assert_eq!(
        cut_short.incomplete[0].message,
        "1 command had not been flown, from a.seqn:2 on"
    );

    let drawn_out = Bench::empty().validate("galileo --for 70s");
    assert_eq!(drawn_out.simulated_seconds, 70.0);
}

#[test]
fn four_long_sequences_share_the_sequencer_earliest_due_first() {
    let first_due_times = [1.004, 1.002, 1.003, 1.001];
    let sequences =
        first_due_times.map(|due| format!("R{due} NO_OP\n{}", steps_of_every_kind("R0.02", 399)));
    let mut report = fly_four(sequences, "");
    report
        .commands
        .sort_by(|first, second| first.due.unwrap().total_cmp(&second.due.unwrap()));
    assert_four_an_rti(&report.execution_times());
}

#[test]
fn the_bus_is_free_well_before_the_next_rti_at_the_busiest() {
    let round = r#"C MEM_WRITE "LLM1A" 0x3000 1
        R0 MEM_FILL "HLM1A" 0x4000 4096 1
        C NO_OP
        R0 NO_OP
    "#;
    let out_of_step = [0, 1, 2, 3].map(|delay| "R0 NO_OP\n".repeat(delay) + &round.repeat(40));
    // A bus controller that was still busy would ignore the next RTI's memory commands.
    let check_before_each_rti = r#"at("63 ms", || {
        on_period("1/15 s", "hlm1a.controller.busy", |busy| assert(busy == 0, "busy"));
    });"#;
    let report = fly_four(out_of_step, check_before_each_rti);
    assert_eq!(report.stopped, None);
    report.assert_passes();
}

#[test]
fn a_violation_names_its_own_file() {
    let sequences = [
        "R1 SCAN_SLEW 90 9\nC NO_OP",
        "R2 NO_OP",
        "\nR3 CAMERA_SHUTTER 10",
        "R4 NO_OP",
    ];
    let report = fly_four(sequences.map(String::from), "");
    report.assert_violations(&[
        violation("CAMERA_WARMUP").on_line(2).during(3.0, 3.01),
        violation("SMEAR").on_line(2).during(3.0, 3.01),
    ]);
    for violation in &report.violations {
        assert_eq!(violation.file.as_deref(), Some("c.seqn"));
    }
    report.assert_punctual();
}
