//! Tests that a waiver accepts only the violation that its author saw, and not one that lasts to
//! the end of the flight or grows worse.
//!
//! Most tests fly the dial, a small craft that [`DIAL`] describes.
//!
//! The dial's `SET` sets `dial.level`. A *waiver* is a written acceptance of one violation of a
//! rule, with which the flight can still pass. A violation is *open* if it lasts to the end of the
//! flight. In a sequence, `R5` is 5 s after the step above.

use crate::bench::{Bench, DIAL, Report, assert_says};

// Two ways to write a rule that the dial's level stays at 10 or below.
const LIMIT: &str = r#"limit("LEVEL", "dial.level", #{ min: -10, max: 10 });"#;
const THRESHOLD: &str = r#"never("LEVEL", value("dial.level") > 10);"#;

/// Line 1 breaks the rule, and line 2 makes that worse.
const GROWS_WORSE: &str = "R1 SET 11\nR1 SET 15\nR1 SET 0";

/// A waiver of what line 1 does to the rule, at any time of the flight.
const WAIVER: &str = r#"[[waiver]]
rule = "LEVEL"
line = 1
from = 0
to = 99
reason = "Seen"
"#;

/// Returns a bench with the dial, `rule`, and a [`WAIVER`] that also has `more_keys`.
fn bench(rule: &str, sequence: &str, more_keys: &str) -> Bench {
    Bench::with(&[
        ("craft.rhai", &format!("{DIAL}{rule}")),
        ("a.seqn", sequence),
        ("w.toml", &format!("{WAIVER}{more_keys}")),
    ])
}

fn fly(rule: &str, sequence: &str) -> Report {
    fly_with_keys(rule, sequence, "")
}

fn fly_with_keys(rule: &str, sequence: &str, more_keys: &str) -> Report {
    bench(rule, sequence, more_keys).validate(". a.seqn --waive w.toml")
}

/// Asserts that the flight fails, and that the report gives `cause` for not using the waiver.
#[track_caller]
fn assert_not_waived(report: &Report, cause: &str) {
    assert_eq!(report.verdict, "fail");
    assert_says(report.unused_waivers[0].cause.as_ref().unwrap(), &[cause]);
}

#[test]
fn a_violation_that_is_still_open_is_waived_only_where_the_waiver_says_so() {
    assert_not_waived(&fly(LIMIT, "R1 SET 11"), "`open = true`");
    fly_with_keys(LIMIT, "R1 SET 11", "open = true").assert_passes();
}

#[test]
fn a_violation_that_a_later_command_makes_worse_needs_its_worst_value() {
    for rule in [LIMIT, THRESHOLD] {
        assert_not_waived(&fly(rule, GROWS_WORSE), "grew to 15 after a.seqn:2");
        assert_not_waived(
            &fly_with_keys(rule, GROWS_WORSE, "worst = 14.5"),
            "reaches 15",
        );
        fly_with_keys(rule, GROWS_WORSE, "worst = 15").assert_passes();

        let grows_milder = "R1 SET 15\nR1 SET 11\nR1 SET 0";
        fly(rule, grows_milder).assert_passes();
    }
}

#[test]
fn the_worst_value_is_on_the_side_that_was_broken() {
    let too_low = "R1 SET -15\nR1 SET 0";
    fly_with_keys(LIMIT, too_low, "worst = -15").assert_passes();
    assert_not_waived(&fly_with_keys(LIMIT, too_low, "worst = -14"), "reaches -15");
    assert_not_waived(&fly_with_keys(LIMIT, too_low, "worst = 20"), "reaches -15");
}

#[test]
fn a_rule_with_no_bound_has_no_worst_value() {
    let rule = r#"never("LEVEL", value("dial.level") == 11);"#;
    let bench = bench(rule, "R1 SET 11", "worst = 11");
    bench.assert_refused("validate . a.seqn --waive w.toml", &["w.toml:1", "`worst`"]);
}

#[test]
fn a_slew_that_turns_back_does_not_make_the_violation_of_the_one_before_worse() {
    let waiver = r#"[[waiver]]
        rule = "SUN_AVOID"
        line = 1
        from = 0
        to = 200
        reason = "A calibration""#;
    // The second slew begins at a cone angle of 17 degrees, where the rule's limit is 20.
    let fly_second_slew_to = |cone: u32| {
        let sequence = format!("R1 SCAN_SLEW 15 0\nR73 SCAN_SLEW {cone} 0\nR20 SCAN_SLEW 30 0");
        let bench = Bench::with(&[("a.seqn", &sequence), ("w.toml", waiver)]);
        bench.validate("galileo a.seqn --waive w.toml")
    };
    fly_second_slew_to(25).assert_passes();
    assert_eq!(fly_second_slew_to(5).verdict, "fail");
}

#[test]
fn a_violation_can_grow_worse_in_any_variable_of_its_rule() {
    let two_comparisons = r#"never("LEVEL", value("dial.count") < 5 & value("dial.level") > 10);"#;
    let closure = r#"never("LEVEL", test(["dial.count", "dial.level"], |values| {
        values[0] + values[1] > 10
    }));"#;
    for rule in [two_comparisons, closure] {
        assert_not_waived(
            &fly(rule, GROWS_WORSE),
            "grew to 15 after a.seqn:2, in dial.level",
        );
        fly_with_keys(rule, GROWS_WORSE, "worst = 15").assert_passes();
        fly(rule, "R1 SET 11\nR1 SET 0").assert_passes();
    }
}

#[test]
fn a_violation_grows_worse_if_it_swings_to_the_other_side_of_a_limit() {
    let swing = "R1 SET 15\nR1 SET -11\nR1 SET 0";
    assert_not_waived(&fly(LIMIT, swing), "grew to -11");
    assert_not_waived(&fly_with_keys(LIMIT, swing, "worst = 15"), "reaches -11");
}
