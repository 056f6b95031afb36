//! When commands are due and executed, and when a run starts and ends.

use crate::bench::{Bench, RTI, Report, assert_soon_after, fly, fly_with};

/// One command for each device and each computer.
const EVERY_KIND: [&str; 11] = [
    "NO_OP",
    "MEM_WRITE \"LLM2B\" 0x3000 1",
    "POWER \"HEATER_A\" \"ON\"",
    "MEM_FILL \"HLM1A\" 0x3000 256 1",
    "SCAN_SLEW 90 0",
    "MEM_WRITE \"HLM1B\" 0x3000 1",
    "SAFE",
    "MEM_FILL \"LLM1A\" 0x3000 4096 2",
    "RECORDER \"STOP\"",
    "MEM_WRITE \"LLM1B\" 0x3000 1",
    "MEM_WRITE \"LLM2A\" 0x3000 1",
];

fn of_every_kind(tag: &str, count: usize) -> String {
    EVERY_KIND
        .iter()
        .cycle()
        .take(count)
        .map(|command| format!("{tag} {command}\n"))
        .collect()
}

/// Asserts that the commands were executed in order, four in each RTI.
fn assert_four_an_rti(times: &[f64]) {
    assert!(times.is_sorted_by(|a, b| a < b));
    let rtis: Vec<_> = times.iter().map(|time| (time / RTI) as usize).collect();
    assert_eq!(
        rtis,
        (0..times.len())
            .map(|position| rtis[0] + position / 4)
            .collect::<Vec<_>>()
    );
}

#[test]
fn offsets_count_from_the_previous_due_time() {
    let report = fly(
        "A2031-001T00:00:00 NO_OP\nR0.01 SAFE\nR00:00:02.5 NO_OP\nA2031-001T00:00:07 SAFE\nR1 NO_OP\n",
    );
    assert_eq!(report.dues(), [0.0, 0.01, 2.51, 7.0, 8.0]);
    report.assert_punctual();
    assert!((report.simulated_seconds - report.executions()[4] - 10.0).abs() < 1e-6);
}

#[test]
fn thousands_of_commands_due_together_go_four_an_rti_in_file_order() {
    let report = fly(&of_every_kind("R0", 2_000));
    assert_four_an_rti(&report.executions());
    let late = report
        .executions()
        .into_iter()
        .filter(|&time| time > 1.0)
        .count();
    assert_eq!(report.broken_rules(), vec!["COMMAND_LATE"; late]);
}

#[test]
fn a_sequence_larger_than_bulk_memory_is_uplinked_in_time() {
    let bursts = format!("R20 NO_OP\n{}", of_every_kind("R0.02", 600)).repeat(4);
    let report = fly(&bursts);
    report.assert_punctual();
    assert_eq!((&*report.verdict, report.warnings.len()), ("pass", 0));
}

#[test]
fn a_wait_ends_soon_after_any_other_command_is_executed() {
    // There are enough to take each count in the status round its modulus.
    let report = fly(&of_every_kind("C", 900));
    report.assert_punctual();
    report.dues()[1..]
        .iter()
        .zip(report.executions())
        .for_each(|(&due, executed)| assert_soon_after(due, executed));
}

#[test]
fn a_wait_lasts_until_the_slew_arrives_or_the_shutter_closes() {
    let report = fly("R1 SCAN_SLEW 95 12\nC CAMERA_SHUTTER 2500\nC NO_OP\nR3 NO_OP\n");
    let (due, executed) = (report.dues(), report.executions());
    assert_soon_after(due[1], executed[0] + 12.0);
    assert_soon_after(due[2], executed[1] + 2.5);
    assert!((due[3] - due[2] - 3.0).abs() < 1e-6);
    report.assert_punctual();
}

#[test]
fn a_wait_ends_after_400_s() {
    let keep_open = "R50 CAMERA_SHUTTER 60000\n".repeat(8);
    let bench = Bench::with(&[
        ("a.seqn", "R1 CAMERA_SHUTTER 60000\nC NO_OP\n"),
        ("b.seqn", &keep_open),
    ]);
    let report = bench.validate("galileo a.seqn b.seqn");
    assert_soon_after(report.dues()[1], report.executions()[0] + 400.0);
    report.assert_punctual();
}

#[test]
fn f_prime_offsets_count_from_completion() {
    let bench = Bench::with(&[(
        "a.seq",
        "R00:00:01 SCAN_SLEW 94, 0\nR00:00:02 POWER CAMERA, ON\n",
    )]);
    let report = bench.validate("galileo a.seq");
    assert_eq!(report.dues()[0], 1.0);
    assert_soon_after(report.dues()[1], report.executions()[0] + 4.0 + 2.0);
    report.assert_punctual();
}

#[test]
fn the_start_is_the_first_date_or_the_option_or_the_epoch() {
    let start = |sequence, options| fly_with(sequence, "", options).start;
    assert_eq!(
        start("A1989-291T16:53:40 NO_OP", "--start 2040-001T00:00:00"),
        "1989-291T16:53:40.000"
    );
    assert_eq!(
        start("R1 NO_OP", "--start 2040-02-01T00:00:00"),
        "2040-032T00:00:00.000"
    );
    assert_eq!(start("R1 NO_OP", ""), "2030-001T00:00:00.000");
}

#[test]
fn epoch_tags_count_from_the_epoch() {
    let dues = |options| fly_with("E-00:00:05 NO_OP\nE+00:00:03 NO_OP\n", "", options).dues();
    assert_eq!(dues("--epoch 2035-001T00:00:20"), [0.0, 8.0]);
    assert_eq!(
        dues("--epoch 2035-001T00:00:20 --start 2035-001T00:00:00"),
        [15.0, 23.0]
    );
}

#[test]
fn a_leap_second_is_flown() {
    let report = fly(
        "A2016-366T23:59:58 NO_OP\nA2016-366T23:59:60 NO_OP\nA2017-001T00:00:01 CAMERA_SHUTTER 1\n",
    );
    assert_eq!(report.dues(), [0.0, 2.0, 4.0]);
    assert!(report.violations[0].date.starts_with("2017-001T00:00:01."));
}

#[test]
fn a_note_takes_time_and_immediate_commands_go_at_the_start() {
    let report = fly("R2 @NOTE(\"wait\")\nR3 NO_OP\n@IMMEDIATE\nSAFE\nNO_OP\n");
    assert_eq!(report.dues(), [5.0, 0.0, 0.0]);
    report.assert_punctual();
}

#[test]
fn a_duration_cuts_a_run_short_or_draws_it_out() {
    let short = fly_with("R1 NO_OP\nR9 NO_OP\n", "", "--for 5s");
    assert_eq!(
        (short.simulated_seconds, short.commands[1].executed),
        (5.0, None)
    );
    assert_eq!(
        short.incomplete[0].message,
        "1 command had not been flown, from a.seqn:2 on"
    );
    assert_eq!(
        Bench::with(&[])
            .validate("galileo --for 70s")
            .simulated_seconds,
        70.0
    );
}

fn fly_four(texts: [String; 4], script: &str) -> Report {
    let files: Vec<_> = ["a.seqn", "b.seqn", "c.seqn", "d.seqn"]
        .into_iter()
        .zip(texts.iter().map(|it| &**it))
        .collect();
    let bench = Bench::with(&files);
    bench.write("extra.rhai", script);
    bench.validate("galileo a.seqn b.seqn c.seqn d.seqn --monitor extra.rhai")
}

#[test]
fn four_long_sequences_share_the_sequencer_earliest_due_first() {
    let report = fly_four(
        [4, 2, 3, 1].map(|ms| format!("R1.00{ms} NO_OP\n{}", of_every_kind("R0.02", 399))),
        "",
    );
    let mut by_due: Vec<_> = report.dues().into_iter().zip(report.executions()).collect();
    by_due.sort_by(|a, b| a.0.total_cmp(&b.0));
    assert_four_an_rti(
        &by_due
            .into_iter()
            .map(|(_, executed)| executed)
            .collect::<Vec<_>>(),
    );
}

#[test]
fn the_bus_is_free_well_before_the_next_rti_at_the_busiest() {
    let round =
        "C MEM_WRITE \"LLM1A\" 0x3000 1\nR0 MEM_FILL \"HLM1A\" 0x4000 4096 1\nC NO_OP\nR0 NO_OP\n";
    // A busy controller would ignore the next RTI's memory commands.
    let rule = r#"at("63 ms", || on_period("1/15 s", "hlm1a.controller.busy", |busy| assert(busy == 0, "busy")));"#;
    let report = fly_four(
        [0, 1, 2, 3].map(|lead| "R0 NO_OP\n".repeat(lead) + &round.repeat(40)),
        rule,
    );
    assert_eq!((&*report.verdict, report.stopped), ("pass", None));
}

#[test]
fn a_finding_names_its_own_file() {
    let texts = [
        "R1 SCAN_SLEW 90 9\nC NO_OP",
        "R2 NO_OP",
        "\nR3 CAMERA_SHUTTER 10",
        "R4 NO_OP",
    ];
    let report = fly_four(texts.map(String::from), "");
    report.assert_violations(&[("CAMERA_WARMUP", 2, 3.0, 3.01), ("SMEAR", 2, 3.0, 3.01)]);
    assert!(
        report
            .violations
            .iter()
            .all(|violation| violation.file.as_deref() == Some("c.seqn"))
    );
    report.assert_punctual();
}
