//! Rules and conditions, on a craft whose instants are exact.

use crate::bench::{Bench, DIAL, Report, fly_with};

fn bench(levels: &[i32], rules: &str) -> Bench {
    let sequence = String::from_iter(levels.iter().map(|level| format!("R1 SET {level}\n")));
    let rules = format!(r#"let level = value("dial.level"); {rules}"#);
    Bench::with(&[
        ("craft.rhai", DIAL),
        ("a.seqn", &sequence),
        ("r.rhai", &rules),
    ])
}

/// The level takes each value in turn, from 1 s on, for a second.
fn judged(levels: &[i32], rules: &str) -> Report {
    bench(levels, rules).validate(". a.seqn --rules r.rhai")
}

fn messages(report: Report) -> Vec<String> {
    report.violations.into_iter().map(|it| it.message).collect()
}

#[test]
fn the_worst_value_is_the_first_of_those_furthest_out() {
    for (levels, message) in [
        (&[11, 30, 20][..], "30, limit 10"),
        (&[-6, -30, -20], "-30, limit -5"),
        (&[12, -8], "-8, limit -5"),
        (&[-8, 12], "-8, limit -5"),
        (&[-7, 13], "13, limit 10"),
        (&[12, -7], "12, limit 10"),
    ] {
        assert_eq!(
            messages(judged(
                levels,
                r#"limit("R", "dial.level", #{ min: -5, max: 10 });"#
            )),
            [message]
        );
    }
}

#[test]
fn a_value_that_is_still_moving_is_worst_at_the_end() {
    let rules = r#"limit("R", "platform.cone", #{ max: 91 });"#;
    let bench = Bench::with(&[("a.seqn", "R1 SCAN_SLEW 120 0"), ("r.rhai", rules)]);
    let message = messages(bench.validate("galileo a.seqn --rules r.rhai --for 6s")).remove(0);
    assert!(message.starts_with("94.9"), "{message}");
}

#[test]
fn the_previous_value_of_one_that_moved_is_where_it_had_got_to() {
    let monitor = r#"on_change(["platform.moving", "platform.cone"], |seen| print(previous("platform.cone").round()));"#;
    assert_eq!(
        fly_with("R1 SCAN_SLEW 93 0", monitor, "")
            .printed
            .last()
            .unwrap(),
        "93.0"
    );
}

#[test]
fn a_rule_of_the_end_shows_the_values_of_the_end() {
    assert_eq!(
        messages(judged(&[1, 2], r#"end_state("R", level == 0);"#)),
        ["dial.level is 2 at the end"]
    );
}

#[test]
fn blame_goes_to_where_its_condition_began_and_not_to_where_it_ended() {
    let report = judged(
        &[5, 0, 9],
        r#"never("R", level == 9, #{ blame_from: level == 5 });"#,
    );
    assert_eq!(report.violations[0].line, Some(1));
}

#[test]
fn conditions_hold_over_these_intervals() {
    for (condition, intervals) in [
        ("level > 1 | level > 2", &[(2.0, 4.0)][..]),
        ("level == 1 | level == 3", &[(1.0, 2.0), (3.0, 4.0)]),
        (r#"(level == 2).within("0.5 s")"#, &[(2.0, 3.5)]),
        (
            r#"begins(level > 1 & test(["dial.level"], |seen| seen[0] < 3))"#,
            &[(2.0, 2.0)],
        ),
    ] {
        let report = judged(&[1, 2, 3, 0], &format!(r#"never("R", {condition});"#));
        assert_eq!(
            Vec::from_iter(report.violations.iter().map(|it| (it.start, it.end))),
            intervals,
            "{condition}"
        );
    }
}

#[test]
fn a_command_at_time_zero_is_a_beginning() {
    let bench = bench(
        &[],
        r#"never("A", begins(level == 1)); never("B", test(["dial.level"], |seen| true) & begins(level == 1));"#,
    );
    bench.write("a.seqn", "C SET 1");
    assert_eq!(
        bench.validate(". a.seqn --rules r.rhai").broken_rules(),
        ["A", "B"]
    );
}

#[test]
fn integers_are_compared_in_all_their_bits() {
    let rules = r#"never("R", value("dial.count") == 1 << 60); at("0.5 s", || poke("dial.count", (1 << 60) + 1));"#;
    assert_eq!(judged(&[1], rules).violations, []);
}

#[test]
fn a_rule_that_could_mean_nothing_is_refused() {
    for (rule, cause) in [
        (
            r#"limit("R", "dial.level", #{ min: 2, max: 1 })"#,
            "both in order",
        ),
        (
            r#"never("R", level > 1, #{ blame: "SETT" })"#,
            "did you mean `SET`",
        ),
        (r#"never("R", value("dial.list") == 0)"#, "give an index"),
    ] {
        bench(&[1], rule).assert_refused("validate . a.seqn --rules r.rhai", &["r.rhai:1", cause]);
    }
    let bench = Bench::with(&[(
        "r.rhai",
        r#"never("R", value("recorder.mode") == "recrod")"#,
    )]);
    bench.assert_refused(
        "validate galileo --for 1s --rules r.rhai",
        &["did you mean `record`"],
    );
}

#[test]
fn a_report_names_each_rule_that_can_fail_it() {
    let rules = r#"never("A", level > 1); warn_at_end("B", level > 1);"#;
    let checks = [
        "CODE_OVERWRITTEN",
        "COMMAND_EARLY",
        "COMMAND_INCOMPLETE",
        "COMMAND_NO_EFFECT",
        "COMMAND_REPEATED",
        "GUEST_FAULT",
    ];
    let beside_the_checks = |rules: &str| {
        let (built_in, others): (Vec<_>, Vec<_>) = judged(&[1], rules)
            .rules
            .into_iter()
            .partition(|name| checks.contains(&&**name));
        assert_eq!(built_in, checks);
        others
    };
    assert_eq!(beside_the_checks(rules), ["A", "COMMAND_NOT_EXECUTED"]);
    assert_eq!(beside_the_checks(r#"command_deadline("C", "1 s");"#), ["C"]);
}

#[test]
fn a_script_is_warned_of_only_if_it_adds_nothing() {
    for (rules, warnings) in [
        ("", 1),
        (r#"never("A", level > 1)"#, 0),
        (r#"command_deadline("A", "1 s")"#, 0),
        (r#"log_changes("dial.level")"#, 0),
    ] {
        assert_eq!(judged(&[1], rules).warnings.len(), warnings, "{rules}");
    }
}

#[test]
fn warnings_past_the_limit_are_counted() {
    let warnings = judged(
        &[1],
        r#"at("1 s", || for n in 0..10_002 { warn("loud") });"#,
    )
    .warnings;
    assert_eq!(
        (warnings.len(), &*warnings[10_000].message),
        (10_001, "2 more warning(s) are not listed")
    );
}

#[test]
fn a_poke_is_made_only_once() {
    let bench = bench(&[], r#"never("R", level == 9);"#);
    bench.write("a.seqn", "R1 SET 1\nR1 MUTE");
    bench
        .validate(". a.seqn --rules r.rhai --poke dial.level=9")
        .assert_violations(&[("R", 0, 0.0, 1.0)]);
}

#[test]
fn each_timer_of_a_rule_goes_on_in_the_next_flight() {
    let bench = bench(
        &[1, 2],
        r#"never("R", (level > 0).held_for("5 s") & !(level > 1).held_for("4.5 s"));"#,
    );
    bench.validate(". a.seqn --rules r.rhai --save-end 1.ckpt");
    let report = bench.validate(". --for 9s --rules r.rhai --from 1.ckpt");
    assert_eq!(
        Vec::from_iter(report.violations.iter().map(|it| (it.start, it.end))),
        [(3.0, 3.5)]
    );
}
