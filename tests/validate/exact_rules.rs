//! Tests rules and conditions at exact instants.
//!
//! Most tests fly the dial, a small craft that [`DIAL`] describes. It has no flight code, so its
//! level changes at the very instant that a command is due.
//!
//! To *fly* a sequence is to run it with `flatsat validate`. In a sequence, `R5` is 5 s after the
//! step above, and `C` waits for the step above to complete. A violation *blames* the line of the
//! command that is taken to have caused it. `assert_violations` asserts that a report has just the
//! given violations. Each has its rule, the line of the sequence that is blamed, and its times in
//! seconds, which may be up to 0.2 s late.

use std::ops::Range;

use crate::bench::{Bench, DIAL, Report, fly_with_script, violation};

const FLIGHT: &str = ". a.seqn --rules r.rhai";

/// Returns a bench with the dial. The `rules` may call the dial's level `level`.
fn bench(sequence: &str, rules: &str) -> Bench {
    let rules = format!(r#"let level = value("dial.level"); {rules}"#);
    Bench::with(&[
        ("craft.rhai", DIAL),
        ("a.seqn", sequence),
        ("r.rhai", &rules),
    ])
}

/// Flies the dial under `rules`. Its level takes each of `levels` for a second, from 1 s on.
fn fly_levels(levels: &[i32], rules: &str) -> Report {
    let sequence: String = levels
        .iter()
        .map(|level| format!("R1 SET {level}\n"))
        .collect();
    bench(&sequence, rules).validate(FLIGHT)
}

/// Returns the exact start and end of each violation.
fn intervals(report: &Report) -> Vec<Range<f64>> {
    report
        .violations
        .iter()
        .map(|violation| violation.start..violation.end)
        .collect()
}

#[test]
fn the_worst_value_is_the_first_of_those_furthest_out() {
    let assert_message = |levels: &[i32], expected: &str| {
        let report = fly_levels(
            levels,
            r#"limit("R", "dial.level", #{ min: -5, max: 10 });"#,
        );
        assert_eq!(report.violation_messages(), [expected]);
    };
    assert_message(&[11, 30, 20], "30, limit 10");
    assert_message(&[-6, -30, -20], "-30, limit -5");
    assert_message(&[12, -8], "-8, limit -5");
    assert_message(&[-8, 12], "-8, limit -5");
    assert_message(&[-7, 13], "13, limit 10");
    assert_message(&[12, -7], "12, limit 10");
}

#[test]
fn a_value_that_is_still_moving_is_worst_at_the_end() {
    // The cone angle rises from 90 at a degree a second. The slew starts just after 1 s, so at 6 s
    // the angle is just short of 95.
    let rules = r#"limit("R", "platform.cone", #{ max: 91 });"#;
    let bench = Bench::with(&[("a.seqn", "R1 SCAN_SLEW 120 0"), ("r.rhai", rules)]);
    let report = bench.validate("galileo a.seqn --rules r.rhai --for 6s");
    let message = &report.violations[0].message;
    assert!(message.starts_with("94.9"), "{message}");
}

#[test]
fn the_previous_value_of_a_moving_variable_is_where_it_had_got_to() {
    let monitor = r#"on_change(["platform.moving", "platform.cone"], |values| {
        print(previous("platform.cone").round());
    });"#;
    let report = fly_with_script("R1 SCAN_SLEW 93 0", monitor);
    assert_eq!(report.printed_numbers().last(), Some(&93.0));
}

#[test]
fn an_end_state_rule_reports_the_values_at_the_end_of_the_flight() {
    let report = fly_levels(&[1, 2], r#"end_state("R", level == 0);"#);
    assert_eq!(report.violation_messages(), ["dial.level is 2 at the end"]);
}

#[test]
fn blame_goes_to_where_its_condition_began_and_not_to_where_it_ended() {
    let report = fly_levels(
        &[5, 0, 9],
        r#"never("R", level == 9, #{ blame_from: level == 5 });"#,
    );
    assert_eq!(report.violations[0].line, Some(1));
}

#[test]
fn conditions_hold_over_these_intervals() {
    let holds_over = |condition: &str| {
        let report = fly_levels(&[1, 2, 3, 0], &format!(r#"never("R", {condition});"#));
        intervals(&report)
    };
    assert_eq!(holds_over("level > 1 | level > 2"), [2.0..4.0]);
    assert_eq!(holds_over("level == 1 | level == 3"), [1.0..2.0, 3.0..4.0]);
    assert_eq!(holds_over(r#"(level == 2).within("0.5 s")"#), [2.0..3.5]);
    let beginning = r#"begins(level > 1 & test(["dial.level"], |values| values[0] < 3))"#;
    assert_eq!(holds_over(beginning), [2.0..2.0]);
}

#[test]
fn a_command_at_time_zero_is_a_beginning() {
    let rules = r#"
        never("A", begins(level == 1));
        never("B", test(["dial.level"], |values| true) & begins(level == 1));"#;
    let report = bench("C SET 1", rules).validate(FLIGHT);
    assert_eq!(report.broken_rules(), ["A", "B"]);
}

#[test]
fn integers_are_compared_in_all_their_bits() {
    // As floating-point numbers, these two would be equal.
    let rules = r#"
        never("R", value("dial.count") == 1 << 60);
        at("0.5 s", || poke("dial.count", (1 << 60) + 1));"#;
    assert_eq!(fly_levels(&[1], rules).violations, []);
}

#[test]
fn a_rule_that_could_mean_nothing_is_refused() {
    let assert_refused = |rule: &str, cause: &str| {
        bench("R1 SET 1", rule).assert_refused(&format!("validate {FLIGHT}"), &["r.rhai:1", cause]);
    };
    assert_refused(
        r#"limit("R", "dial.level", #{ min: 2, max: 1 })"#,
        "both in order",
    );
    assert_refused(
        r#"never("R", level > 1, #{ blame: "SETT" })"#,
        "did you mean `SET`",
    );
    assert_refused(r#"never("R", value("dial.list") == 0)"#, "give an index");

    let misspelt_mode = r#"never("R", value("recorder.mode") == "recrod")"#;
    let bench = Bench::with(&[("r.rhai", misspelt_mode)]);
    bench.assert_refused(
        "validate galileo --for 1s --rules r.rhai",
        &["did you mean `record`"],
    );
}

#[test]
fn a_report_names_each_rule_that_can_fail_it() {
    const BUILT_IN_CHECKS: [&str; 6] = [
        "CODE_OVERWRITTEN",
        "COMMAND_EARLY",
        "COMMAND_INCOMPLETE",
        "COMMAND_NO_EFFECT",
        "COMMAND_REPEATED",
        "GUEST_FAULT",
    ];
    let assert_also_names = |rules: &str, more_names: &[&str]| {
        let mut expected = [&BUILT_IN_CHECKS, more_names].concat();
        expected.sort_unstable();
        assert_eq!(fly_levels(&[1], rules).rules, expected);
    };
    // A warning cannot fail the flight.
    let rule_and_warning = r#"never("A", level > 1); warn_at_end("B", level > 1);"#;
    assert_also_names(rule_and_warning, &["A", "COMMAND_NOT_EXECUTED"]);
    // A deadline takes the place of COMMAND_NOT_EXECUTED.
    assert_also_names(r#"command_deadline("C", "1 s");"#, &["C"]);
}

#[test]
fn a_script_is_warned_of_only_if_it_adds_nothing() {
    assert_eq!(fly_levels(&[1], "").warnings.len(), 1);
    for script in [
        r#"never("A", level > 1)"#,
        r#"command_deadline("A", "1 s")"#,
        r#"log_changes("dial.level")"#,
    ] {
        assert_eq!(fly_levels(&[1], script).warnings, [], "{script}");
    }
}

#[test]
fn warnings_past_the_limit_are_counted() {
    const MOST_LISTED: usize = 10_000;
    let report = fly_levels(
        &[1],
        r#"at("1 s", || for count in 0..10_002 { warn("loud") });"#,
    );
    assert_eq!(
        report.warning_messages()[MOST_LISTED..],
        ["2 more warning(s) are not listed"]
    );
}

#[test]
fn a_poke_is_made_only_once() {
    // `MUTE` changes nothing, and only makes the flight go on after the `SET`.
    let bench = bench("R1 SET 1\nR1 MUTE", r#"never("R", level == 9);"#);
    let report = bench.validate(&format!("{FLIGHT} --poke dial.level=9"));
    report.assert_violations(&[violation("R").during(0.0, 1.0)]);
}

#[test]
fn each_timer_of_a_rule_goes_on_in_the_next_flight() {
    // The first flight ends at 3 s, when the two timers have run for 2 s and for 1 s. So they have
    // 3 s and 3.5 s left, and the rule is broken between those times of the next flight.
    let rule = r#"never("R", (level > 0).held_for("5 s") & !(level > 1).held_for("4.5 s"));"#;
    let bench = bench("R1 SET 1\nR1 SET 2", rule);
    bench.validate(&format!("{FLIGHT} --save-end 1.ckpt"));
    let report = bench.validate(". --for 9s --rules r.rhai --from 1.ckpt");
    assert_eq!(report.violations.len(), 1);
    assert_eq!(intervals(&report)[0], 3.0..3.5);
}
