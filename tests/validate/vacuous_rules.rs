//! Tests that a rule is refused if it could never be broken. Such a rule is a mistake, and would
//! let every flight pass.
//!
//! `never(name, condition)` is a rule that is broken while its condition holds, and the other
//! functions here make rules or monitors in like ways. `value(path)` and `flag(path)` make
//! conditions from a variable, and `test(paths, closure)` makes one from a closure. A `Bench` is a
//! scratch folder in which the binary runs.

use crate::bench::Bench;

const FLIGHT: &str = "galileo a.seqn --rules r.rhai";

fn bench(rule: &str) -> Bench {
    Bench::with(&[("a.seqn", r#"R1 POWER "CAMERA" "ON""#), ("r.rhai", rule)])
}

/// Asserts that each rule is refused, with an error that gives `cause`.
#[track_caller]
fn assert_each_refused(rules: &[&str], cause: &str) {
    for rule in rules {
        bench(rule).assert_refused(&format!("validate {FLIGHT}"), &["r.rhai:1", cause]);
    }
}

#[test]
fn a_duration_needs_a_unit() {
    let rules = [
        r#"at_least_after("X", flag("camera.shutter"), 120, flag("camera.powered"));"#,
        r#"at_most("X", flag("camera.shutter"), 1.5);"#,
        r#"never("X", held_for(flag("camera.shutter"), 5));"#,
        r#"never("X", within(flag("camera.shutter"), 5));"#,
        r#"on_condition(unchanged_for("power.watts", 5), || halt());"#,
        r#"command_deadline("X", 1);"#,
    ];
    assert_each_refused(&rules, "no unit");
}

#[test]
fn values_of_different_types_are_not_compared() {
    // A closure that is given a list of paths gets a list of values.
    let rules = [
        r#"never("X", test(["power.watts"], |values| values > 320));"#,
        r#"never("X", test(["power.watts"], |values| 325.0 == values));"#,
        r#"never("X", test(["power.watts"], |values| values[0] == "325"));"#,
        r#"never("X", test(["recorder.mode"], |values| values[0] == 1));"#,
        r#"never("X", test(["recorder.mode"], |values| values == "record"));"#,
        r#"never("X", test(["camera.powered"], |values| values == true));"#,
        r#"never("X", test(["power.watts"], |values| values.get(1) > 320));"#,
        r#"on_change(["power.watts"], |values| if values > 320 { halt("over") });"#,
    ];
    assert_each_refused(&rules, "cannot be compared");
}

#[test]
fn a_value_must_be_one_that_the_variable_can_have() {
    let rules = [
        r#"never("X", value("camera.shutter") == 2);"#,
        r#"never("X", value("platform.cone") > 200);"#,
        r#"never("X", value("llm1a.ram.data[0]") == 256);"#,
        r#"limit("X", "recorder.tape", #{ min: 1, max: 4000 });"#,
    ];
    assert_each_refused(&rules, "out of its range");
}

#[test]
fn a_rule_that_no_value_in_the_variables_range_could_break_is_refused() {
    let rules = [
        r#"never("X", value("camera.shutter") > 1);"#,
        r#"never("X", value("camera.shutter") == 0.5);"#,
        r#"never("X", !(value("camera.shutter") <= 1));"#,
        r#"end_state("X", value("platform.cone") >= 0);"#,
        r#"limit("X", "platform.cone", #{ min: 0, max: 180 });"#,
    ];
    assert_each_refused(&rules, "never");
}

#[test]
fn one_side_of_a_limit_may_be_the_end_of_the_range() {
    let rule = r#"limit("X", "recorder.tape", #{ min: 0, max: 3000 });"#;
    bench(rule).validate(FLIGHT).assert_passes();
}

#[test]
fn a_condition_that_contradicts_itself_is_refused() {
    let rules = [
        r#"never("X", flag("camera.shutter") & !flag("camera.shutter"));"#,
        r#"never_while("X", value("power.watts") > 400, value("power.watts") < 320);"#,
        r#"never("X", value("recorder.mode") == "record" & value("recorder.mode") == "playback");"#,
        r#"at_most("X", begins(flag("camera.shutter")), "1 s");"#,
    ];
    assert_each_refused(&rules, "can never fire");
}

#[test]
fn a_narrow_band_is_no_contradiction() {
    let rule = r#"never("X", value("platform.cone") > 20 & value("platform.cone") < 20.001);"#;
    bench(rule).validate(FLIGHT).assert_passes();
}
