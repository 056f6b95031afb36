//! Tests what a chain of flights remembers. In a *chain*, each flight goes on with `--from` from
//! the end state that the flight before it saved with `--save-end`.
//!
//! The rules' timers and counts must carry over, or else the next flight must be refused. The tests
//! also cover what may be added to a chain, and the end states of the first release.
//!
//! A *flight* is a run of `flatsat validate`. The *dial* is a small craft with no processor, whose
//! command `SET` sets `dial.level` at the instant that it is due. In a sequence, `R5` is 5 s after
//! the step above, and `C` waits for the step above to complete.
//!
//! `assert_violations` asserts that a report has just the given violations. Each has its rule, the
//! line of the sequence that is blamed, and its times in seconds, which may be up to 0.2 s late.

use std::path::Path;

use serde::Deserialize;

use crate::bench::{Bench, DIAL, Report, assert_says, violation};

/// A rule that allows the dial's level to be above zero for 600 s on end.
const ON_TIME_RULE: &str = r#"at_most("ON_TIME", value("dial.level") > 0, "600 s");"#;

const SECOND_FLIGHT: &str = ". 2.seqn --from 1.ckpt --rules 2.rhai";

/// Flies the dial under `rules`, and saves its end state. That first flight leaves the level above
/// zero for 500 s, and the second flight will leave it so for 200.1 s more.
fn after_first_flight(rules: &str) -> Bench {
    let bench = Bench::with(&[
        ("craft.rhai", DIAL),
        ("1.seqn", "R1 SET 1\nR499 SET 2"),
        ("2.seqn", "R200 SET 3\nR0.1 SET 0"),
        ("1.rhai", rules),
    ]);
    bench
        .validate(". 1.seqn --rules 1.rhai --save-end 1.ckpt")
        .assert_passes();
    bench
}

fn fly_second_flight(bench: &Bench, rules: &str) -> Report {
    bench.write("2.rhai", rules);
    bench.validate(SECOND_FLIGHT)
}

#[track_caller]
fn assert_second_flight_refused(bench: &Bench, rules: &str, parts: &[&str]) {
    bench.write("2.rhai", rules);
    bench.assert_refused(&format!("validate {SECOND_FLIGHT}"), parts);
}

/// Returns a bench with `end.ckpt`, which the first release saved 10 s after it had switched the
/// camera on. The camera needs 60 s to warm up.
fn after_the_first_release(craft: &str) -> Bench {
    let bench = Bench::with(&[
        ("early.seqn", "R1 CAMERA_SHUTTER 100"),
        ("late.seqn", "R60 CAMERA_SHUTTER 100\nC SAFE"),
    ]);
    let stored = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join(format!("tests/data/checkpoints/1/{craft}-end.ckpt"));
    std::fs::copy(stored, bench.path("end.ckpt")).unwrap();
    bench
}

#[test]
fn a_rule_keeps_its_timer_under_another_name_and_with_another_length() {
    // The first flight has used 500 s. So a limit of 600 s is passed 100 s into the second flight,
    // and one of 650 s after 150 s.
    let bench = after_first_flight(ON_TIME_RULE);
    let renamed = fly_second_flight(&bench, &ON_TIME_RULE.replace("ON_TIME", "HEAT"));
    renamed.assert_violations(&[violation("HEAT").during(100.0, 200.1)]);
    let lengthened = fly_second_flight(&bench, &ON_TIME_RULE.replace("600", "650"));
    lengthened.assert_violations(&[violation("ON_TIME").during(150.0, 200.1)]);
}

#[test]
fn a_rule_whose_state_holds_and_was_not_timed_is_refused_by_name() {
    // The first flight ends with a level of 2.
    let bench = after_first_flight(ON_TIME_RULE);
    let holds_already = ON_TIME_RULE.replace("> 0", "> 0.5");
    assert_second_flight_refused(
        &bench,
        &holds_already,
        &["2.rhai:1", "ON_TIME", "cannot keep its memory"],
    );
    let does_not_hold_yet = ON_TIME_RULE.replace("> 0", "> 2.5");
    fly_second_flight(&bench, &does_not_hold_yet).assert_passes();
}

#[test]
fn a_rule_that_was_counting_cannot_be_left_out() {
    let bench = after_first_flight(ON_TIME_RULE);
    let unrelated_rule = r#"never("OTHER", value("dial.count") == 7);"#;
    assert_second_flight_refused(&bench, unrelated_rule, &["ON_TIME", "was counting"]);
}

#[test]
fn two_tests_of_the_same_variable_keep_their_own_timers() {
    let rules = r#"
        at_most("ON_TIME", test(["dial.level"], |values| values[0] > 0), "600 s");
        at_most("ON_TIME", test(["dial.level"], |values| values[0] < 0), "600 s");"#;
    let report = fly_second_flight(&after_first_flight(rules), rules);
    report.assert_violations(&[violation("ON_TIME").during(100.0, 200.1)]);
}

#[test]
fn a_rule_keeps_the_variables_of_its_script_by_their_names() {
    // The first flight has three levels, and the second adds a fourth.
    let rule = r#"
        let seen = [];
        never("COUNT", test(["dial.level"], |values| {
            if values[0] !in seen { seen.push(values[0]); }
            seen.len() > 3
        }));"#;
    let bench = after_first_flight(rule);
    assert_eq!(fly_second_flight(&bench, rule).broken_rules(), ["COUNT"]);

    let rule_renamed = rule.replace("COUNT", "MANY");
    assert_eq!(
        fly_second_flight(&bench, &rule_renamed).broken_rules(),
        ["MANY"]
    );

    let variable_renamed = rule.replace("seen", "levels");
    assert_second_flight_refused(&bench, &variable_renamed, &["COUNT", "`seen`"]);
}

#[test]
fn a_rule_whose_variables_may_hold_times_is_refused() {
    let rule = r#"
        let last = 0;
        never("SOON", test(["dial.level"], |values| { last = now(); false }));"#;
    let bench = after_first_flight(rule);
    assert_second_flight_refused(&bench, rule, &["SOON", "`last` may hold times"]);
}

#[test]
fn an_element_that_is_added_starts_at_the_saved_end() {
    #[derive(Deserialize)]
    struct State {
        camera_in_telemetry: String,
        seconds_counted: u32,
    }
    let added_elements = r#"
        decode_telemetry("telemetry");
        create("clock", "second", #{ period: "1 s" });
        define_element("counter", #{
            variables: #{ ticks: 0 },
            inputs: #{ tick: #{ type: "pulse", receive: || this.ticks += 1 } },
        });
        create("counter", "counter");
        splice("second.tick", "counter.tick");
        at("5 s", || print(#{
            camera_in_telemetry: peek("telemetry.A_POWER_CAMERA"),
            seconds_counted: peek("counter.ticks"),
        }.to_json()));"#;
    let bench = Bench::with(&[
        ("1.seqn", r#"R50 POWER "CAMERA" "ON""#),
        ("2.seqn", "R1 NO_OP"),
        ("m.rhai", added_elements),
    ]);
    bench.validate("galileo 1.seqn --save-end 1.ckpt");
    let report = bench.validate("galileo 2.seqn --from 1.ckpt --monitor m.rhai");
    report.assert_passes();
    let state: &State = &report.printed_json()[0];
    assert_eq!(state.camera_in_telemetry, "ON");
    // The clock has not made up for the minute of the first flight.
    assert!(state.seconds_counted < 20);
}

#[test]
fn an_end_state_is_never_taken_for_a_run_to_resume() {
    // A flight of `a.seqn` keeps its own checkpoints in `a.seqn.ckpt`.
    let bench = Bench::with(&[("craft.rhai", DIAL), ("a.seqn", "R1 SET 1")]);
    bench.validate(". a.seqn --save-end a.seqn.ckpt");
    bench.assert_refused(
        "validate . a.seqn --checkpoint-every 1s",
        &["a.seqn.ckpt", "not a run to resume"],
    );
    assert!(bench.path("a.seqn.ckpt").exists());

    bench.write("m.rhai", r#"at("1 s", || save("kept.ckpt"));"#);
    bench.assert_refused(
        "validate . a.seqn --monitor m.rhai --checkpoint-every 1s --checkpoint kept.ckpt",
        &["m.rhai:1", "two outputs"],
    );
}

#[test]
fn commands_that_the_last_flight_left_on_board_have_not_passed() {
    let bench = Bench::with(&[("1.seqn", "R1 NO_OP\nR20 NO_OP"), ("2.seqn", "R30 NO_OP")]);
    let first = bench.validate("galileo 1.seqn --for 5s --save-end 1.ckpt");
    assert_eq!(first.verdict, "incomplete");
    let second = bench.validate("galileo 2.seqn --from 1.ckpt");
    assert_says(&second.incomplete[0].message, &["left 1 command on board"]);
}

#[test]
fn an_earlier_releases_craft_is_flown_under_todays_rules_and_checks() {
    for craft in ["galileo", "cassini"] {
        let bench = after_the_first_release(craft);
        let early = bench.validate(&format!("{craft} early.seqn --from end.ckpt"));
        assert_eq!(early.broken_rules(), ["CAMERA_WARMUP"]);

        let late = bench.validate(&format!(
            "{craft} late.seqn --from end.ckpt --set dynamics=false --save-end 2.ckpt"
        ));
        late.assert_passes();
        assert_eq!(late.unchecked, []);
        assert_says(
            &late.warnings[0].message,
            &["another release's", "the saved craft is flown"],
        );

        // The chain goes on with the same saved craft.
        bench.write("unpowered.seqn", r#"R1 RECORDER "RECORD""#);
        bench.write(
            "m.rhai",
            r#"decode_telemetry("telemetry"); at("1 s", || print("watching"));"#,
        );
        let third = bench.validate(&format!(
            "{craft} unpowered.seqn --from 2.ckpt --monitor m.rhai"
        ));
        assert_eq!(third.broken_rules(), ["COMMAND_NO_EFFECT"]);
        assert_eq!(third.printed, ["watching"]);
        assert_says(&third.warnings[0].message, &["the saved craft is flown"]);
    }
}

#[test]
fn an_earlier_releases_craft_with_other_parameters_or_wiring_is_refused() {
    let bench = after_the_first_release("galileo");
    bench.assert_refused(
        "validate galileo late.seqn --from end.ckpt --set scrub=true",
        &["end.ckpt", "`scrub`"],
    );
    bench.assert_refused(
        "validate cassini late.seqn --from end.ckpt",
        &["end.ckpt", "other wiring"],
    );
}
