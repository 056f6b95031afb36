//! A rule that cannot fire is an error.

use crate::bench::Bench;

fn bench(rule: &str) -> Bench {
    Bench::with(&[("a.seqn", "R1 POWER \"CAMERA\" \"ON\""), ("r.rhai", rule)])
}

#[track_caller]
fn assert_refused(rules: &[&str], cause: &str) {
    for rule in rules {
        bench(rule).assert_refused(
            "validate galileo a.seqn --rules r.rhai",
            &["r.rhai:1", cause],
        );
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
    assert_refused(&rules, "no unit");
}

#[test]
fn values_of_different_types_are_not_compared() {
    let rules = [
        r#"never("X", test(["power.watts"], |v| v > 320));"#,
        r#"never("X", test(["power.watts"], |v| 325.0 == v));"#,
        r#"never("X", test(["power.watts"], |v| v[0] == "325"));"#,
        r#"never("X", test(["recorder.mode"], |v| v[0] == 1));"#,
        r#"never("X", test(["recorder.mode"], |v| v == "record"));"#,
        r#"never("X", test(["camera.powered"], |v| v == true));"#,
        r#"never("X", test(["power.watts"], |v| v.get(1) > 320));"#,
        r#"on_change(["power.watts"], |watts| if watts > 320 { halt("over") });"#,
    ];
    assert_refused(&rules, "cannot be compared");
}

#[test]
fn a_value_must_be_one_that_the_variable_can_have() {
    let outside = [
        r#"never("X", value("camera.shutter") == 2);"#,
        r#"never("X", value("platform.cone") > 200);"#,
        r#"never("X", value("llm1a.ram.data[0]") == 256);"#,
        r#"limit("X", "recorder.tape", #{ min: 1, max: 4000 });"#,
    ];
    assert_refused(&outside, "out of its range");
    let never_true = [
        r#"never("X", value("camera.shutter") > 1);"#,
        r#"never("X", value("camera.shutter") == 0.5);"#,
        r#"never("X", !(value("camera.shutter") <= 1));"#,
        r#"end_state("X", value("platform.cone") >= 0);"#,
        r#"limit("X", "platform.cone", #{ min: 0, max: 180 });"#,
    ];
    assert_refused(&never_true, "never");
}

#[test]
fn one_side_of_a_limit_may_be_the_end_of_the_range() {
    let rule = r#"limit("X", "recorder.tape", #{ min: 0, max: 3000 });"#;
    assert_eq!(
        bench(rule)
            .validate("galileo a.seqn --rules r.rhai")
            .verdict,
        "pass"
    );
}

#[test]
fn a_condition_that_contradicts_itself_is_refused() {
    let rules = [
        r#"never("X", flag("camera.shutter") & !flag("camera.shutter"));"#,
        r#"never_while("X", value("power.watts") > 400, value("power.watts") < 320);"#,
        r#"never("X", value("recorder.mode") == "record" & value("recorder.mode") == "playback");"#,
        r#"at_most("X", begins(flag("camera.shutter")), "1 s");"#,
    ];
    assert_refused(&rules, "can never fire");
    let narrow = r#"never("X", value("platform.cone") > 20 & value("platform.cone") < 20.001);"#;
    assert_eq!(
        bench(narrow)
            .validate("galileo a.seqn --rules r.rhai")
            .verdict,
        "pass"
    );
}
