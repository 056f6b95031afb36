//! Tests the rules and monitors that an operator adds to the Galileo-like craft in a script.
//!
//! To *fly* a sequence is to run it with `flatsat validate`. In a sequence, `R5` is 5 s after the
//! step above. A violation *blames* the line of the command that is taken to have caused it.
//! `violation("R").on_line(1).during(1.0, 8.0)` expects the rule named `R` to be broken from 1 s to
//! 8 s, and to blame line 1. The times may be up to 0.2 s late.

use crate::bench::{Bench, ExpectedViolation, assert_says, fly_with, fly_with_script, violation};

/// The heater (40 W) is on from 1 s to 8 s, and the transmitter (80 W) from 3 s to the end at 18 s.
/// The rest of the craft draws 300 W.
const SEQUENCE: &str = r#"R1 POWER "HEATER_A" "ON"
    R2 POWER "TRANSMITTER" "ON"
    R2 NO_OP
    R3 POWER "HEATER_A" "OFF""#;

/// Asserts that [`SEQUENCE`] breaks `rule` just once. The rule may use the conditions `heater` and
/// `radio`.
#[track_caller]
fn assert_finds(rule: &str, expected: ExpectedViolation) {
    let rules = format!(
        r#"let heater = flag("power.heater_a");
        let radio = flag("power.transmitter");
        {rule};"#
    );
    let bench = Bench::with(&[("a.seqn", SEQUENCE), ("r.rhai", &rules)]);
    bench
        .validate("galileo a.seqn --rules r.rhai")
        .assert_violations(&[expected]);
}

/// Returns a monitor that runs `action` when the transmitter comes on. It stands on line 2.
fn when_transmitter_comes_on(action: &str) -> String {
    format!("\non_condition(flag(\"power.transmitter\"), || {{ {action} }});")
}

#[test]
fn a_forbidden_state_is_found_for_as_long_as_it_holds() {
    assert_finds(
        r#"never("R", heater)"#,
        violation("R").on_line(1).during(1.0, 8.0),
    );
    assert_finds(
        r#"never_while("R", radio, heater)"#,
        violation("R").on_line(2).during(3.0, 8.0),
    );
    // Of the powers that the sequence draws (300, 340, 420 and 380 W), only 420 is a multiple of 7.
    assert_finds(
        r#"never("R", test(["power.watts"], |values| values[0] % 7.0 == 0.0))"#,
        violation("R").on_line(2).during(3.0, 8.0),
    );
}

#[test]
fn a_state_that_comes_too_soon_is_found_until_its_time() {
    // The heater has been on for 6 s only at 7 s.
    assert_finds(
        r#"at_least_after("R", radio & heater, "6 s", heater)"#,
        violation("R").on_line(2).during(3.0, 7.0),
    );
}

#[test]
fn a_state_that_lasts_too_long_blames_the_last_command_unless_the_rule_says_which() {
    let overrun = violation("R").during(6.0, 8.0);
    assert_finds(r#"at_most("R", heater, "5 s")"#, overrun.on_line(3));
    assert_finds(
        r#"at_most("R", heater, "5 s", #{ blame: "POWER" })"#,
        overrun.on_line(2),
    );
    assert_finds(
        r#"at_most("R", heater, "5 s", #{ blame_from: heater })"#,
        overrun.on_line(1),
    );
}

#[test]
fn a_limit_is_found_broken_on_either_side() {
    assert_finds(
        r#"limit("R", "power.watts", #{ max: 380 })"#,
        violation("R").on_line(2).during(3.0, 8.0),
    );
    assert_finds(
        r#"limit("R", "power.watts", #{ min: 301, max: 420 })"#,
        violation("R").during(0.0, 1.0),
    );
}

#[test]
fn an_end_state_and_a_beginning_are_found_at_an_instant() {
    assert_finds(
        r#"end_state("R", !radio)"#,
        violation("R").on_line(2).at_time(18.0),
    );
    assert_finds(
        r#"never("R", begins(!heater) & within(heater, "1 s"))"#,
        violation("R").on_line(4).at_time(8.0),
    );
}

#[test]
fn a_limit_gives_the_worst_value_and_a_message_gives_the_values_that_it_names() {
    let rules = r#"
        limit("A", "power.watts", #{ max: 310 });
        never("B", flag("power.transmitter"), #{ message: "drawing {power.watts} W" });"#;
    let report = fly_with_script(SEQUENCE, rules);
    assert_eq!(
        report.violation_messages(),
        ["420 W, limit 310 W", "drawing 420 W"]
    );
}

#[test]
fn a_monitors_warning_is_listed_and_passes() {
    let report = fly_with_script(SEQUENCE, &when_transmitter_comes_on(r#"warn("loud")"#));
    report.assert_passes();
    assert_eq!(report.warnings[0].message, "loud");
}

#[test]
fn a_halt_or_a_failed_assertion_ends_the_run_and_fails() {
    for action in [r#"halt("loud")"#, r#"assert(false, "loud")"#] {
        let report = fly_with_script(SEQUENCE, &when_transmitter_comes_on(action));
        assert_eq!(report.verdict, "fail");
        // The transmitter comes on just after 3 s, so the `NO_OP` at 5 s is never reached.
        assert_eq!(report.commands[2].executed, None);
        assert_says(&report.stopped.unwrap(), &["loud", "at 3.06"]);
    }
}

#[test]
fn a_monitor_that_throws_is_an_input_error() {
    let monitor = when_transmitter_comes_on(r#"throw "loud""#);
    let bench = Bench::with(&[("a.seqn", SEQUENCE), ("m.rhai", &monitor)]);
    bench.assert_refused(
        "validate galileo a.seqn --monitor m.rhai",
        &["m.rhai:2", "loud"],
    );
}

#[test]
fn a_script_that_adds_nothing_is_warned_of() {
    let bench = Bench::with(&[
        (
            "uncalled.rhai",
            r#"fn rules() { command_deadline("R", "2 s"); }"#,
        ),
        ("called.rhai", r#"command_deadline("R", "2 s");"#),
        ("m.rhai", &when_transmitter_comes_on("")),
    ]);
    let output = bench.run(
        "validate galileo --for 1s --rules called.rhai --rules uncalled.rhai --monitor m.rhai",
    );
    assert_says(
        &output.stdout,
        &[
            "PASS: 0 violations, 1 warning;",
            "adds no rule",
            "(uncalled.rhai:1)",
        ],
    );
}

#[test]
fn a_beginning_at_time_zero_is_found() {
    let script = r#"
        at(0, || poke("power.heater_a", 1));
        never("R", begins(flag("power.heater_a")));"#;
    let report = fly_with("R1 NO_OP", script, "--for 2s");
    assert_eq!(report.broken_rules(), ["R"]);
}

#[test]
fn a_script_cannot_remove_a_rule_as_a_monitor() {
    let script = r#"
        never("R", flag("power.heater_a"));
        at(0, || for number in 0..999 { remove_monitor(number); });"#;
    let report = fly_with(SEQUENCE, script, "--for 2s");
    assert!(report.broken_rules().contains(&"R"));
}

#[test]
fn a_flood_of_violations_stops_the_flight() {
    // The accumulator of a busy processor changes with almost every instruction.
    let script = r#"never("R", value("hlm1a.cpu.d") > 100);"#;
    let report = fly_with("R1 NO_OP", script, "--for 1h --set scrub=true");
    assert_says(&report.stopped.unwrap(), &["limit of 100000 violations"]);
    assert!(report.violations.len() < 200_000);
}

#[test]
fn a_rule_that_could_miss_a_value_is_refused() {
    // A timer's count changes with time alone. A slewing angle moves steadily, so nothing can tell
    // when a function of it will change its answer.
    for condition in [
        r#"value("hlm1a.pacer.count") == 7"#,
        r#"test(["platform.cone"], |values| values[0] < 20)"#,
    ] {
        let bench = Bench::with(&[("a.rhai", &format!("\nnever(\"R\", {condition});"))]);
        bench.assert_refused(
            "validate galileo --for 1s --rules a.rhai",
            &["a.rhai:2", "changes between events"],
        );
    }
}
