//! Tests the exact instants at which commands are due.
//!
//! The tests fly the dial, a small craft that [`DIAL`] describes. It has no flight code, so it
//! executes a command at the very instant that it is due. In a sequence, `R5` is 5 s after the step
//! above, `B5` is 5 s after the sequence's start, `A` gives a date, and `C` waits for the step
//! above to complete. `@ACTIVATE` starts a sequence of the library.
//!
//! The dial's `SET` sets `dial.level`, its `SLOW` takes 2 s to complete, its `MUTE` never
//! completes, and its `WRONG` is rejected. Its `PICKY` finds no room on board until 3 s. An
//! *engine* is one of the three slots in which it runs sequences, and *jitter* moves each command's
//! time at random.
//!
//! `assert_violations` asserts that a report has just the given violations. Each has its rule, the
//! line of the sequence that is blamed, and its times in seconds, which may be up to 0.2 s late.

use std::collections::BTreeSet;

use crate::bench::{Bench, DIAL, Report, assert_says, violation};

const FLIGHT: &str = ". a.seqn --library lib";

fn bench(sequence: &str) -> Bench {
    Bench::with(&[("craft.rhai", DIAL), ("a.seqn", sequence)])
}

/// Returns a bench whose library has the sequence `child`, under that name.
fn bench_with_child(sequence: &str, child: &str) -> Bench {
    let bench = bench(sequence);
    bench.write("lib/child.seqn", child);
    bench
}

fn fly(sequence: &str) -> Report {
    bench(sequence).validate(". a.seqn")
}

fn fly_with_child(sequence: &str, child: &str) -> Report {
    bench_with_child(sequence, child).validate(FLIGHT)
}

#[test]
fn a_step_that_is_no_command_is_complete_at_once() {
    let report = fly_with_child("R1 SLOW\nR1 @ACTIVATE(\"child\")\nC SET 1", "B0 SET 2");
    assert_eq!(report.execution_times(), [1.0, 2.0, 2.0]);
}

#[test]
fn a_sequence_that_waits_to_start_can_wait_for_its_own_commands() {
    let child = "B1 SLOW\nC SET 1\nR1 SET 2\nB9 SET 3";
    let report = fly_with_child("R1 SLOW\nC @ACTIVATE(\"child\")", child);
    // `SLOW` takes 2 s, so the child starts at 3 s. Its own `SLOW` runs from 4 s to 6 s, and its
    // last step is 9 s after its start.
    assert_eq!(report.execution_times(), [1.0, 4.0, 6.0, 7.0, 12.0]);
    assert_eq!(report.due_times(), report.execution_times());
    assert_eq!(report.warnings, []);
}

#[test]
fn a_date_in_a_started_sequence_may_be_its_start_and_no_earlier() {
    let dated = |seconds: &str| format!("A2030-001T00:00:{seconds} SET 2");

    let starts_at_2_s = "R1 SET 1\nR1 @ACTIVATE(\"child\")";
    assert_eq!(
        fly_with_child(starts_at_2_s, &dated("02")).execution_times(),
        [1.0, 2.0]
    );
    bench_with_child(starts_at_2_s, &dated("01.999")).assert_refused(
        &format!("validate {FLIGHT}"),
        &["child.seqn:1", "started, at 2030-001T00:00:02.000"],
    );

    // Only the flight shows when this one starts its child.
    let starts_at_3_s = "R1 SLOW\nC @ACTIVATE(\"child\")";
    let too_early = fly_with_child(starts_at_3_s, &dated("02"));
    too_early.assert_violations(&[violation("COMMAND_EARLY").on_line(1).at_time(2.0)]);
    fly_with_child(starts_at_3_s, &dated("03")).assert_passes();
}

#[test]
fn a_date_before_the_start_is_flown_at_once() {
    let report = fly("R1 SET 1\nA2029-365T00:00:00 SET 2");
    assert_eq!(report.execution_times(), [1.0, 1.0]);
}

#[test]
fn a_command_may_be_due_after_300_days_and_no_later() {
    let too_long = bench("R150T00:00:00 SET 1\nR151T00:00:00 SET 1");
    too_long.assert_refused("validate . a.seqn", &["a.seqn:2", "due 301 d"]);

    let bench = bench("R300T00:00:00 SLOW\nC SET 1");
    // `linger` is how long a flight goes on once the craft is at rest.
    bench.edit("craft.rhai", r#"linger: "1 s""#, r#"linger: "60 s""#);
    bench.validate(". a.seqn").assert_passes();
    assert_eq!(bench.validate(". a.seqn --for 300d").verdict, "incomplete");
    bench.assert_refused("validate . a.seqn --for 0s", &["--for must be"]);
    bench.assert_refused("validate . a.seqn --for 301d", &["--for must be"]);

    bench.write("a.seqn", "R300T00:00:00 MUTE\nC MUTE\nC MUTE\nC MUTE");
    let drawn_out = bench.validate(". a.seqn");
    assert_eq!(drawn_out.stopped.unwrap(), "a flight is limited to 300 d");
}

#[test]
fn a_limit_that_stops_a_flight_halts_a_script_that_runs_it() {
    let bench = bench("R300T00:00:00 MUTE\nC MUTE\nC MUTE");
    let shell = bench.run_with_input(
        "shell . --sequence a.seqn",
        r#"run_until("400 d"); print(now())"#,
    );
    let nanoseconds: u64 = shell.stdout.trim().parse().unwrap();
    // The first wait ends 7 s after the 300 days.
    assert_eq!(nanoseconds, (300 * 86_400 + 7) * 1_000_000_000);
}

#[test]
fn a_command_that_finds_no_room_is_offered_again() {
    // The offers are 0.25 s apart, from 1.1 s on. `SET` waits behind `PICKY`.
    assert_eq!(fly("R1.1 PICKY\nR0.5 SET 1").execution_times(), [3.1, 3.1]);
}

#[test]
fn a_wait_that_goes_unanswered_ends_at_its_limit() {
    // `MUTE` is executed at 1 s, and the dial ends a wait after 7 s.
    assert_eq!(fly("R1 MUTE\nC SET 1").execution_times(), [1.0, 8.0]);
}

#[test]
fn a_shared_engine_is_not_warned_of_if_no_sequence_waited_for_it() {
    let sequence = "R9 @ACTIVATE(\"child\")\n".repeat(3) + "R60 SET 1";
    let report = fly_with_child(&sequence, "B1 SLOW\nC SET 1");
    // The child starts at 9 s, 18 s and 27 s. Each time its `SLOW` comes 1 s later, and its `SET`
    // 2 s after that. The report lists them out of time order, after the `SET` of `a.seqn`.
    assert_eq!(
        report.execution_times()[1..],
        [10.0, 28.0, 19.0, 12.0, 30.0, 21.0]
    );
    assert_eq!(report.warnings, []);
}

#[test]
fn a_shared_engine_is_warned_of_if_a_sequence_waited_for_it() {
    // Before the flight, `long` looks as if it would end first, so the third start gets its engine.
    let bench = bench(
        r#"R1 @ACTIVATE("long")
        R0.5 @ACTIVATE("short")
        R3 @ACTIVATE("short")
        R60 SET 1"#,
    );
    bench.write("lib/long.seqn", "B0 SLOW\nC SLOW\nC SLOW\nC SET 1");
    bench.write("lib/short.seqn", "B0 SET 1\nC SET 2");
    let report = bench.validate(FLIGHT);
    assert_eq!(report.warnings.len(), 1);
    assert_says(&report.warnings[0].message, &["shares its engine"]);
}

#[test]
fn sequences_start_each_other_32_deep_and_no_deeper() {
    let start = |level: u32| format!(r#"R1 @ACTIVATE("level{level}")"#);
    let bench = bench(&start(32));
    bench.write("lib/level1.seqn", "R1 SET 1");
    for level in 2..=33 {
        bench.write(&format!("lib/level{level}.seqn"), &start(level - 1));
    }
    // `a.seqn` and each of the 32 levels wait for 1 s.
    assert_eq!(bench.validate(FLIGHT).execution_times(), [33.0]);

    bench.write("a.seqn", &start(33));
    bench.assert_refused(&format!("validate {FLIGHT}"), &["32 deep"]);
}

#[test]
fn errors_come_in_the_order_of_the_files() {
    let bench = bench_with_child("R1 @ACTIVATE(\"child\")\nR1 SET 101", "R1 SET 102");
    let errors = bench.run(&format!("validate {FLIGHT}")).stderr;
    let position_of = |location: &str| errors.find(location).unwrap();
    assert!(
        position_of("a.seqn:2") < position_of("child.seqn:1"),
        "{errors}"
    );
}

#[test]
fn hooks_in_a_chained_flight_get_times_from_the_start_of_the_first_flight() {
    // The craft's hooks `encode` and `deliver` are made to print a time. The first flight ends at
    // 4 s, and the second goes on from its checkpoint.
    let bench = bench("R1 SLOW\nC SET 1");
    bench.edit(
        "craft.rhai",
        "encode: |command| [",
        "encode: |command| print(command.nanoseconds) ?? [",
    );
    bench.edit(
        "craft.rhai",
        "let tag = command.tag;",
        "let tag = command.tag; print(now());",
    );
    bench.validate(". a.seqn --save-end 1.ckpt");
    let nanoseconds = bench.validate(". a.seqn --from 1.ckpt").printed_numbers();
    let (given_to_encode, seen_by_deliver) = nanoseconds.split_at(2);
    // The time of the second command is an offset from the completion of the first.
    assert_eq!(given_to_encode, [5e9, 0.0]);
    assert_eq!(seen_by_deliver, [5e9, 7e9]);
}

#[test]
fn jitter_takes_both_ends_of_its_range() {
    let bench = bench(&"R1 SET 1\n".repeat(20));
    let due_times = bench.validate(". a.seqn --jitter 0us..1us").due_times();
    let microseconds_late: BTreeSet<u8> = due_times
        .iter()
        .map(|due| (due.fract() * 1e6).round() as u8)
        .collect();
    assert_eq!(microseconds_late, BTreeSet::from([0, 1]));
    bench.assert_refused("validate . a.seqn --jitter 2s..1s", &["in order"]);
}

#[test]
fn jitter_keeps_the_order_after_a_completion() {
    let bench = bench(&format!("R9 SLOW\nC SET 1\n{}", "R0.1 SET 1\n".repeat(20)));
    let due_times = bench.validate(". a.seqn --jitter=-1s..1s").due_times();
    assert!(due_times.is_sorted(), "{due_times:?}");
    // `SLOW` takes 2 s, the other steps 2 s, and the jitter adds at most 1 s.
    assert!(due_times[21] <= due_times[0] + 5.0, "{due_times:?}");
}

#[test]
fn a_report_gives_the_range_and_the_seed_of_its_jitter() {
    let output = bench("R1 WRONG").run("validate . a.seqn --jitter 1s..2s,7 --json");
    assert_says(&output.stdout, &["1s..2s,7"]);
}

#[test]
fn a_wait_ends_at_the_very_instant_that_a_monitor_reports_the_completion() {
    let bench = bench("R1 MUTE\nC SET 1");
    // The craft reports on a command by its *tag*. The first tag, 1, goes to the queue of immediate
    // commands, so `MUTE` has the tag 2.
    bench.write(
        "m.rhai",
        r#"on_condition(unchanged_for("dial.count", "3.5 s"), || command_completed(2));"#,
    );
    let report = bench.validate(". a.seqn --monitor m.rhai");
    // A monitor can pause the craft only 1 ns after its own instant.
    assert_eq!(report.execution_times(), [1.0, 3.500_000_001]);
}

#[test]
fn a_craft_that_stores_commands_is_given_them_ahead_and_shows_when_a_wait_ended() {
    let executes_at_1_s_and_6_s = r#"
        define_command("GO");
        mission(#{
            epoch: "2030-001T00:00:00",
            stored: true,
            encode: |command| [0],
            deliver: |command| {
                let tag = command.tag;
                at(1_000_000_000 + command.index * 5_000_000_000, || command_executed(tag));
                true
            },
        });"#;
    let bench = Bench::with(&[
        ("craft.rhai", executes_at_1_s_and_6_s),
        ("a.seq", "R00:00:01 GO\nR00:00:02 GO"),
    ]);
    // In F Prime's format, `.seq`, each step waits for the step above to complete. This craft
    // reports no completion, so only the second execution shows that the wait has ended.
    let report = bench.validate(". a.seq");
    assert_eq!(report.due_times(), [1.0, 6.0]);
    assert_eq!(report.execution_times(), [1.0, 6.0]);
}
