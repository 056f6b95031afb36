//! Tests that a flight which goes back in time forgets just what came later, so that its report is
//! the one that it had then.
//!
//! The tests fly the dial, a small craft that [`DIAL`] describes, in the shell.
//!
//! The dial's `SET` sets `dial.level`, `SLOW` takes 2 s, `PICKY` is not accepted until 3 s, `WRONG`
//! is rejected, and `LOST` is never executed. In a sequence, `R5` is 5 s after the step above, and
//! `C` waits for the step above to complete.
//!
//! A change to a craft that has gone back starts a *new future*, which replaces all that came after
//! that instant.

use crate::bench::{Bench, DIAL, assert_says};
use crate::support::SUCCESS;

/// A sequence with commands that wait, are offered again, are rejected and are lost.
const SEQUENCE: &str = "R1 SET 6
    R1 PICKY
    R1 SET 9
    C SLOW
    C SET 0
    R1 WRONG
    R1 SET 7
    R1 SET 2
    R1 SET 8
    R1 LOST";

/// One of each kind of rule, effect and monitor that keeps some memory of the flight so far.
const RULES: &str = r#"
    let level = value("dial.level");
    limit("HIGH", "dial.level", #{ max: 5 });
    never("NINE", begins(level == 9));
    at_most("LONG", level > 1, "2.5 s", #{ blame_from: level > 5 });
    end_state("OFF", level == 0);
    command_effect("SET", |args| #{ state: (level == args.level).held_for("0.9 s"), within: "1 s" });
    on_condition(level == 7, || warn("seven"));"#;

/// Returns what the shell prints when `entries` are typed into it.
fn run_shell(entries: &str) -> String {
    let bench = Bench::with(&[
        ("craft.rhai", DIAL),
        ("a.seqn", SEQUENCE),
        ("r.rhai", RULES),
    ]);
    let output = bench.run_with_input("shell . --sequence a.seqn --rules r.rhai", entries);
    output.assert_status(SUCCESS);
    output.stdout
}

/// Returns entries that print the report at each event of the flight, just after it, and between
/// events. They reach each instant with the script function `go`.
fn print_reports_with(go: &str) -> String {
    let mut entries = String::new();
    for second in 0..12_u64 {
        for nanoseconds in [0, 1, 2, 600_000_000] {
            let time = second * 1_000_000_000 + nanoseconds;
            entries += &format!("{go}({time}); print(report());\n");
        }
    }
    entries
}

#[test]
fn the_report_of_a_past_instant_is_the_one_that_was_given_then() {
    let as_flown = run_shell(&print_reports_with("run_until"));
    assert!(as_flown.starts_with("INCOMPLETE"), "{as_flown}");
    assert_says(&as_flown, &["9, limit 5", "6, limit 5", "seven"]);

    let revisited = run_shell(&format!(
        "run_until(\"20 s\");\n{}",
        print_reports_with("go_to")
    ));
    // The texts are long, so show the first line that differs.
    for (revisited_line, flown_line) in revisited.lines().zip(as_flown.lines()) {
        assert_eq!(revisited_line, flown_line);
    }
    assert_eq!(revisited, as_flown);
}

#[test]
fn a_future_that_is_flown_again_ends_in_the_same_report() {
    let fly_to_end = r#"run_until("16 s");"#;
    let expected = run_shell(&format!("{fly_to_end} print(report());"));
    assert!(expected.starts_with("FAIL"), "{expected}");
    assert_says(&expected, &["OFF"]);
    assert!(!expected.contains("interrupted"), "{expected}");

    for time in ["1 s", "2.1 s", "3000000001 ns", "5.5 s", "7 s", "8.5 s"] {
        // The poke changes no value, but it starts a new future.
        let flown_again = run_shell(&format!(
            r#"{fly_to_end} go_to("{time}"); poke("dial.count", 0);
            {fly_to_end} print(report());"#
        ));
        assert_eq!(flown_again, expected, "from {time}");
    }
}

/// Flies `SET 6` at 1 s under `rules`, and returns what the shell prints for `entries`.
fn run_one_command(rules: &str, entries: &str) -> String {
    let bench = Bench::with(&[
        ("craft.rhai", DIAL),
        ("a.seqn", "R1 SET 6"),
        ("r.rhai", rules),
    ]);
    let output = bench.run_with_input("shell . --sequence a.seqn --rules r.rhai", entries);
    output.assert_status(SUCCESS);
    output.stdout
}

/// Entries that fly to the end, start a new future at 6 s, fly to the end again, and report.
const FLY_AGAIN_FROM_6_S: &str = r#"run_until("9 s"); go_to("6 s"); poke("dial.mode", "idle");
    run_until("9 s"); print(report());"#;

/// A rule script's element whose variable `clock.ticks` changes every millisecond.
const CLOCK: &str = r#"
    define_element("clock", #{
        variables: #{ ticks: 0 },
        start: || repeat_timer("tick", "1 ms"),
        timers: #{ tick: || { this.ticks += 1; } },
    });
    create("clock", "clock");"#;

#[test]
fn a_missed_effect_stays_missed_though_its_test_would_now_answer_otherwise() {
    let rules = r#"
        let enough = 100.0;
        at("4 s", || { enough = 0.0; });
        command_effect("SET", |args| #{
            state: test(["dial.level"], |values| values[0] >= enough),
            within: "2 s",
        });"#;
    let report = run_one_command(rules, FLY_AGAIN_FROM_6_S);
    assert_says(&report, &["FAIL", "COMMAND_NO_EFFECT"]);
}

#[test]
fn an_effect_is_judged_again_on_the_values_that_its_variables_had_then() {
    // The clock is past 500 when the command is executed, so the effect is missed. Its time runs
    // out at 2 s, which is tick 2000.
    let effect =
        r#"command_effect("SET", |args| #{ state: value("clock.ticks") < 500, within: "1 s" });"#;
    let report = run_one_command(&format!("{CLOCK} {effect}"), FLY_AGAIN_FROM_6_S);
    assert_says(
        &report,
        &["FAIL", "COMMAND_NO_EFFECT", "clock.ticks is 2000"],
    );
}

#[test]
fn an_effects_restless_variable_does_not_crowd_out_the_start_of_history() {
    let effect =
        r#"command_effect("SET", |args| #{ state: value("clock.ticks") > 0, within: "1 s" });"#;
    let entries = r#"keep_history("1 s", #{ megabytes: 1 }); run_until("20 s");
        go_to("1 s"); print(`back at ${now()} ns`);"#;
    let printed = run_one_command(&format!("{CLOCK} {effect}"), entries);
    assert_says(&printed, &["back at 1000000000 ns"]);
}

#[test]
fn a_violation_is_kept_when_a_hook_starts_history_anew() {
    // The hook that delivers commands is made to create an element at the command `MUTE`. That
    // changes the wiring, so the call of `history()` makes history start anew.
    let craft = DIAL.replace(
        "let tag = command.tag;",
        r#"let tag = command.tag;
        if stem == "MUTE" { create("dial", "spare"); history(); }"#,
    );
    let bench = Bench::with(&[
        ("craft.rhai", &craft),
        ("a.seqn", "R1 SET 6\nR1 SET 0\nR1 MUTE"),
        ("r.rhai", r#"limit("HIGH", "dial.level", #{ max: 5 });"#),
    ]);
    let arguments = "shell . --sequence a.seqn --rules r.rhai";
    let output = bench.run_with_input(arguments, FLY_AGAIN_FROM_6_S);
    assert_says(&output.stdout, &["FAIL", "6, limit 5"]);
}

#[test]
fn a_halt_or_a_failed_assertion_is_undone_only_by_a_change_before_it() {
    for stop in [r#"halt("boom")"#, r#"assert(false, "boom")"#] {
        for (time, is_stopped) in [("0.7 s", true), ("0.3 s", false)] {
            let report = run_shell(&format!(
                r#"at("0.5 s", || {stop}); try {{ run(); }} catch {{}}
                run_until("0.9 s"); go_to("{time}"); poke("dial.level", 0);
                print(report());"#
            ));
            let says_why = |line: &str| line.contains("ended early") && line.contains("boom");
            assert_eq!(report.lines().any(says_why), is_stopped, "{report}");
        }
    }
}
