//! A waiver takes only what its author saw.

use crate::bench::{Bench, DIAL, Report, assert_says};

const LIMIT: &str = r#"limit("LEVEL", "dial.level", #{ min: -10, max: 10 });"#;
const THRESHOLD: &str = r#"never("LEVEL", value("dial.level") > 10);"#;

/// The waiver is of line 1, for the whole flight, and has `more` keys.
fn bench(rule: &str, sequence: &str, more: &str) -> Bench {
    let waiver = format!(
        "[[waiver]]\nrule = \"LEVEL\"\nline = 1\nfrom = 0\nto = 99\nreason = \"Seen\"\n{more}"
    );
    Bench::with(&[
        ("craft.rhai", &format!("{DIAL}{rule}")),
        ("a.seqn", sequence),
        ("w.toml", &waiver),
    ])
}

fn fly(rule: &str, sequence: &str, more: &str) -> Report {
    bench(rule, sequence, more).validate(". a.seqn --waive w.toml")
}

#[track_caller]
fn assert_not_taken(report: &Report, cause: &str) {
    assert_eq!(report.verdict, "fail");
    assert_says(report.unused_waivers[0].cause.as_ref().unwrap(), &[cause]);
}

#[test]
fn a_violation_that_is_still_open_is_taken_only_where_the_waiver_says_so() {
    assert_not_taken(&fly(LIMIT, "R1 SET 11", ""), "`open = true`");
    assert_eq!(fly(LIMIT, "R1 SET 11", "open = true").verdict, "pass");
}

#[test]
fn a_violation_that_a_later_command_makes_worse_needs_its_worst_value() {
    for rule in [LIMIT, THRESHOLD] {
        let worse = "R1 SET 11\nR1 SET 15\nR1 SET 0";
        assert_not_taken(&fly(rule, worse, ""), "grew to 15 after a.seqn:2");
        assert_not_taken(&fly(rule, worse, "worst = 14.5"), "reaches 15");
        assert_eq!(fly(rule, worse, "worst = 15").verdict, "pass");
        assert_eq!(
            fly(rule, "R1 SET 15\nR1 SET 11\nR1 SET 0", "").verdict,
            "pass"
        );
    }
}

#[test]
fn the_worst_value_is_on_the_side_that_was_broken() {
    let low = "R1 SET -15\nR1 SET 0";
    assert_eq!(fly(LIMIT, low, "worst = -15").verdict, "pass");
    assert_not_taken(&fly(LIMIT, low, "worst = -14"), "reaches -15");
    assert_not_taken(&fly(LIMIT, low, "worst = 20"), "reaches -15");
}

#[test]
fn a_rule_with_no_bound_has_no_worst_value() {
    let rule = r#"never("LEVEL", value("dial.level") == 11);"#;
    bench(rule, "R1 SET 11", "worst = 11")
        .assert_refused("validate . a.seqn --waive w.toml", &["w.toml:1", "`worst`"]);
}

#[test]
fn a_slew_that_turns_back_does_not_make_the_violation_of_the_one_before_worse() {
    let waiver = "[[waiver]]\nrule = \"SUN_AVOID\"\nline = 1\nfrom = 0\nto = 200\nreason = \"A calibration\"";
    let verdict = |second_slew: &str| {
        let sequence =
            format!("R1 SCAN_SLEW 15 0\nR73 SCAN_SLEW {second_slew} 0\nR20 SCAN_SLEW 30 0");
        Bench::with(&[("a.seqn", &sequence), ("w.toml", waiver)])
            .validate("galileo a.seqn --waive w.toml")
            .verdict
    };
    assert_eq!([verdict("25"), verdict("5")], ["pass", "fail"]);
}

#[test]
fn a_violation_can_grow_worse_in_any_variable_of_its_rule_and_on_either_side_of_a_limit() {
    let of_two = r#"never("LEVEL", value("dial.count") < 5 & value("dial.level") > 10);"#;
    let of_a_test = r#"never("LEVEL", test(["dial.count", "dial.level"], |v| v[0] + v[1] > 10));"#;
    for rule in [of_two, of_a_test] {
        let worse = "R1 SET 11\nR1 SET 15\nR1 SET 0";
        assert_not_taken(
            &fly(rule, worse, ""),
            "grew to 15 after a.seqn:2, in dial.level",
        );
        assert_eq!(fly(rule, worse, "worst = 15").verdict, "pass");
        assert_eq!(fly(rule, "R1 SET 11\nR1 SET 0", "").verdict, "pass");
    }
    let swing = "R1 SET 15\nR1 SET -11\nR1 SET 0";
    assert_not_taken(&fly(LIMIT, swing, ""), "grew to -11");
    assert_not_taken(&fly(LIMIT, swing, "worst = 15"), "reaches -11");
}
