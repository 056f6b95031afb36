//! When commands are due, on a craft whose instants are exact.

use crate::bench::{Bench, DIAL, Report};

/// `a.seqn` may start `b`.
fn bench(a: &str, b: &str) -> Bench {
    let bench = Bench::with(&[("craft.rhai", DIAL), ("a.seqn", a)]);
    std::fs::create_dir(bench.path("lib")).unwrap();
    bench.write("lib/b.seqn", b);
    bench
}

fn fly(a: &str, b: &str) -> Report {
    bench(a, b).validate(". a.seqn --library lib")
}

fn warnings(report: &Report) -> Vec<&str> {
    report.warnings.iter().map(|it| &*it.message).collect()
}

#[test]
fn a_step_that_is_no_command_is_complete_at_once() {
    assert_eq!(
        fly("R1 SLOW\nR1 @ACTIVATE(\"b\")\nC SET 1", "B0 SET 2").executions(),
        [1.0, 2.0, 2.0]
    );
}

#[test]
fn a_sequence_that_waits_to_start_can_wait_for_its_own_commands() {
    let report = fly(
        "R1 SLOW\nC @ACTIVATE(\"b\")",
        "B1 SLOW\nC SET 1\nR1 SET 2\nB9 SET 3",
    );
    assert_eq!(report.executions(), [1.0, 4.0, 6.0, 7.0, 12.0]);
    assert_eq!(
        (report.dues(), report.warnings.len()),
        (report.executions(), 0)
    );
}

#[test]
fn a_date_in_a_started_sequence_may_be_its_start_and_no_earlier() {
    let (a, dated) = ("R1 SET 1\nR1 @ACTIVATE(\"b\")", |time: &str| {
        format!("A2030-001T00:00:{time} SET 2")
    });
    assert_eq!(fly(a, &dated("02")).executions(), [1.0, 2.0]);
    let line = "validate . a.seqn --library lib";
    bench(a, &dated("01.999"))
        .assert_refused(line, &["b.seqn:1", "started, at 2030-001T00:00:02.000"]);
    let report = fly("R1 SLOW\nC @ACTIVATE(\"b\")", &dated("02"));
    report.assert_violations(&[("COMMAND_EARLY", 1, 2.0, 2.0)]);
    assert_eq!(
        fly("R1 SLOW\nC @ACTIVATE(\"b\")", &dated("03")).verdict,
        "pass"
    );
}

#[test]
fn a_date_before_the_start_is_flown_at_once() {
    assert_eq!(
        fly("R1 SET 1\nA2029-365T00:00:00 SET 2", "").executions(),
        [1.0, 1.0]
    );
}

#[test]
fn a_flight_may_last_300_days_and_no_more() {
    bench("R150T00:00:00 SET 1\nR151T00:00:00 SET 1", "")
        .assert_refused("validate . a.seqn", &["a.seqn:2", "due 301 d"]);
    let bench = bench("R300T00:00:00 SLOW\nC SET 1", "");
    bench.edit("craft.rhai", r#"linger: "1 s""#, r#"linger: "60 s""#);
    assert_eq!(bench.validate(". a.seqn").verdict, "pass");
    assert_eq!(bench.validate(". a.seqn --for 300d").verdict, "incomplete");
    for duration in ["0s", "301d"] {
        bench.assert_refused(
            &format!("validate . a.seqn --for {duration}"),
            &["--for must be"],
        );
    }
    bench.write(
        "a.seqn",
        &format!("R300T00:00:00 MUTE{}", "\nC MUTE".repeat(3)),
    );
    assert_eq!(
        bench.validate(". a.seqn").stopped.as_deref(),
        Some("a flight is limited to 300 d")
    );
}

#[test]
fn a_limit_that_stops_a_flight_halts_a_script_that_runs_it() {
    let bench = bench("R300T00:00:00 MUTE\nC MUTE\nC MUTE", "");
    let shell = Bench::finish(
        bench.command("shell . --sequence a.seqn"),
        r#"run_until("400 d"); print(now())"#,
    );
    assert_eq!(shell.out, "25920007000000000\n");
}

#[test]
fn a_command_that_finds_no_room_is_offered_again() {
    assert_eq!(fly("R1.1 PICKY\nR0.5 SET 1", "").executions(), [3.1, 3.1]);
}

#[test]
fn a_wait_that_goes_unanswered_ends_at_its_limit() {
    assert_eq!(fly("R1 MUTE\nC SET 1", "").executions(), [1.0, 8.0]);
}

#[test]
fn a_shared_engine_is_warned_of_only_where_a_sequence_waited_for_it() {
    let starts = |count: usize, b: &str| {
        fly(
            &format!("{}R60 SET 1", "R9 @ACTIVATE(\"b\")\n".repeat(count)),
            b,
        )
    };
    let shared = starts(3, "B1 SLOW\nC SET 1");
    assert_eq!(
        shared.executions()[1..],
        [10.0, 28.0, 19.0, 12.0, 30.0, 21.0]
    );
    assert_eq!(shared.warnings, []);

    // The first run of `b` looks the sooner to end, and is not.
    let bench = bench(
        "R1 @ACTIVATE(\"b\")\nR0.5 @ACTIVATE(\"c\")\nR3 @ACTIVATE(\"c\")\nR60 SET 1",
        "B0 SLOW\nC SLOW\nC SLOW\nC SET 1",
    );
    bench.write("lib/c.seqn", "B0 SET 1\nC SET 2");
    let waited = bench.validate(". a.seqn --library lib");
    assert!(matches!(warnings(&waited)[..], [only] if only.contains("shares its engine")));
}

#[test]
fn sequences_start_each_other_32_deep_and_no_deeper() {
    let bench = bench("R1 @ACTIVATE(\"s32\")", "");
    (2..=33).for_each(|level| {
        bench.write(
            &format!("lib/s{level}.seqn"),
            &format!("R1 @ACTIVATE(\"s{}\")", level - 1),
        )
    });
    bench.write("lib/s1.seqn", "R1 SET 1");
    assert_eq!(
        bench.validate(". a.seqn --library lib").executions(),
        [33.0]
    );
    bench.write("a.seqn", "R1 @ACTIVATE(\"s33\")");
    bench.assert_refused("validate . a.seqn --library lib", &["32 deep"]);
}

#[test]
fn errors_come_in_the_order_of_the_files() {
    let bench = bench("R1 @ACTIVATE(\"b\")\nR1 SET 101", "R1 SET 102");
    let said = bench.run("validate . a.seqn --library lib").err;
    assert!(
        said.find("a.seqn:2").unwrap() < said.find("b.seqn:1").unwrap(),
        "{said}"
    );
}

#[test]
fn the_hooks_of_a_later_flight_count_from_the_first() {
    let bench = bench("R1 SLOW\nC SET 1", "");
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
    assert_eq!(
        bench.validate(". a.seqn --from 1.ckpt").printed,
        ["5000000000", "0", "5000000000", "7000000000"]
    );
}

#[test]
fn jitter_takes_both_ends_of_its_range_and_keeps_the_order_after_a_completion() {
    let bench = bench(&"R1 SET 1\n".repeat(20), "");
    let dues = bench.validate(". a.seqn --jitter 0us..1us").dues();
    let delays = std::collections::BTreeSet::from_iter(
        dues.iter().map(|due| (due.fract() * 1e6).round() as u8),
    );
    assert_eq!(delays, [0, 1].into());
    bench.assert_refused("validate . a.seqn --jitter 2s..1s", &["in order"]);
    bench.write(
        "a.seqn",
        &format!("R9 SLOW\nC SET 1\n{}", "R0.1 SET 1\n".repeat(20)),
    );
    let dues = bench.validate(". a.seqn --jitter=-1s..1s").dues();
    assert!(dues.is_sorted() && dues[21] <= dues[0] + 5.0, "{dues:?}");
    bench.write("a.seqn", "R1 WRONG");
    assert!(
        bench
            .run("validate . a.seqn --jitter 1s..2s,7 --json")
            .out
            .contains("1s..2s,7")
    );
}

#[test]
fn a_wait_ends_at_the_completion_and_not_at_the_next_look() {
    let bench = bench("R1 MUTE\nC SET 1", "");
    bench.write(
        "m.rhai",
        r#"on_condition(unchanged_for("dial.count", "3.5 s"), || command_completed(2));"#,
    );
    assert_eq!(
        bench.validate(". a.seqn --monitor m.rhai").executions(),
        [1.0, 3.500_000_001]
    );
}

#[test]
fn a_craft_that_stores_commands_is_given_them_ahead_and_shows_when_a_wait_ended() {
    let bench = Bench::with(&[("a.seq", "R00:00:01 GO\nR00:00:02 GO")]);
    let craft = r#"define_command("GO");
        mission(#{ epoch: "2030-001T00:00:00", stored: true, encode: |command| [0], deliver: |command| {
            let tag = command.tag;
            at(1_000_000_000 + command.index * 5_000_000_000, || command_executed(tag));
            true
        } });"#;
    bench.write("craft.rhai", craft);
    let report = bench.validate(". a.seq");
    assert_eq!(
        (report.dues(), report.executions()),
        (vec![1.0, 6.0], vec![1.0, 6.0])
    );
}
