//! Rules and monitors that an operator adds.

use crate::bench::{Bench, assert_says, fly_with};

const SEQUENCE: &str = r#"R1 POWER "HEATER_A" "ON"
R2 POWER "TRANSMITTER" "ON"
R2 NO_OP
R3 POWER "HEATER_A" "OFF"
"#;

#[test]
fn each_form_of_rule_finds_its_interval_and_line() {
    let cases = [
        (r#"never("R", heater)"#, (1, 1.0, 8.0)),
        (r#"never_while("R", radio, heater)"#, (2, 3.0, 8.0)),
        (
            r#"at_least_after("R", radio & heater, "6 s", heater)"#,
            (2, 3.0, 7.0),
        ),
        (r#"at_most("R", heater, "5 s")"#, (3, 6.0, 8.0)),
        (
            r#"at_most("R", heater, "5 s", #{ blame: "POWER" })"#,
            (2, 6.0, 8.0),
        ),
        (
            r#"at_most("R", heater, "5 s", #{ blame_from: heater })"#,
            (1, 6.0, 8.0),
        ),
        (r#"limit("R", "power.watts", #{ max: 380 })"#, (2, 3.0, 8.0)),
        (
            r#"limit("R", "power.watts", #{ min: 301, max: 420 })"#,
            (0, 0.0, 1.0),
        ),
        (r#"end_state("R", !radio)"#, (2, 18.0, 18.0)),
        (
            r#"never("R", begins(!heater) & within(heater, "1 s"))"#,
            (4, 8.0, 8.0),
        ),
        (
            r#"never("R", test(["power.watts"], |seen| seen[0] % 7.0 == 0.0))"#,
            (2, 3.0, 8.0),
        ),
    ];
    for (rule, (line, start, end)) in cases {
        let rules = format!(
            r#"let heater = flag("power.heater_a"); let radio = flag("power.transmitter"); {rule};"#
        );
        let bench = Bench::with(&[("a.seqn", SEQUENCE), ("r.rhai", &rules)]);
        bench
            .validate("galileo a.seqn --rules r.rhai")
            .assert_violations(&[("R", line, start, end)]);
    }
}

#[test]
fn a_limit_gives_the_worst_value_and_a_message_its_own() {
    let rules = r#"limit("A", "power.watts", #{ max: 310 });
                   never("B", flag("power.transmitter"), #{ message: "drawing {power.watts} W" });"#;
    let messages: Vec<_> = fly_with(SEQUENCE, rules, "")
        .violations
        .into_iter()
        .map(|it| it.message)
        .collect();
    assert_eq!(messages, ["420 W, limit 310 W", "drawing 420 W"]);
}

fn on_transmitter(action: &str) -> String {
    format!("\non_condition(flag(\"power.transmitter\"), || {{ {action} }});")
}

#[test]
fn a_monitors_warning_is_listed_and_passes() {
    let report = fly_with(SEQUENCE, &on_transmitter("warn(\"loud\")"), "");
    assert_eq!(
        (&*report.verdict, &*report.warnings[0].message),
        ("pass", "loud")
    );
}

#[test]
fn a_halt_or_a_failed_assertion_ends_the_run_and_fails() {
    for action in ["halt(\"loud\")", "assert(false, \"loud\")"] {
        let report = fly_with(SEQUENCE, &on_transmitter(action), "");
        assert_eq!(
            (&*report.verdict, report.commands[2].executed),
            ("fail", None)
        );
        assert_says(&report.stopped.unwrap(), &["loud", "at 3.06"]);
    }
}

#[test]
fn a_monitor_that_throws_is_an_input_error() {
    let bench = Bench::with(&[
        ("a.seqn", SEQUENCE),
        ("m.rhai", &on_transmitter("throw \"loud\"")),
    ]);
    bench.assert_refused(
        "validate galileo a.seqn --monitor m.rhai",
        &["m.rhai:2", "loud"],
    );
}

#[test]
fn a_script_that_adds_nothing_is_warned_of() {
    let (idle, busy) = (
        "fn rules() { command_deadline(\"R\", \"2 s\"); }",
        "command_deadline(\"R\", \"2 s\");",
    );
    let bench = Bench::with(&[
        ("idle.rhai", idle),
        ("busy.rhai", busy),
        ("m.rhai", &on_transmitter("")),
    ]);
    let output =
        bench.run("validate galileo --for 1s --rules busy.rhai --rules idle.rhai --monitor m.rhai");
    assert_says(
        &output.out,
        &[
            "PASS: 0 violations, 1 warning;",
            "adds no rule",
            "(idle.rhai:1)",
        ],
    );
}

#[test]
fn a_beginning_at_time_zero_is_found() {
    let script =
        r#"at(0, || poke("power.heater_a", 1)); never("R", begins(flag("power.heater_a")));"#;
    assert_eq!(
        fly_with("R1 NO_OP", script, "--for 2s").broken_rules(),
        ["R"]
    );
}

#[test]
fn a_script_cannot_remove_a_rule_as_a_monitor() {
    let script = r#"never("R", flag("power.heater_a")); at(0, || for number in 0..999 { remove_monitor(number); });"#;
    assert!(
        fly_with(SEQUENCE, script, "--for 2s")
            .broken_rules()
            .contains(&"R")
    );
}

#[test]
fn a_flood_of_violations_stops_the_flight() {
    let script = r#"never("R", value("hlm1a.cpu.d") > 100);"#;
    let report = fly_with("R1 NO_OP", script, "--for 1h --set scrub=true");
    assert_says(&report.stopped.unwrap(), &["limit of 100000 violations"]);
    assert!(report.violations.len() < 200_000);
}

#[test]
fn a_rule_that_could_miss_a_value_is_refused() {
    for condition in [
        r#"value("hlm1a.pacer.count") == 7"#,
        r#"test(["platform.cone"], |seen| seen[0] < 20)"#,
    ] {
        let bench =
            crate::bench::Bench::with(&[("a.rhai", &format!("\nnever(\"R\", {condition});"))]);
        bench.assert_refused(
            "validate galileo --for 1s --rules a.rhai",
            &["a.rhai:2", "changes between events"],
        );
    }
}
