//! What a chain keeps of its rules, what may be added to it, and going on from the first release's end states.

use std::path::Path;

use crate::bench::{Bench, DIAL, Report, assert_says};

const DUTY: &str = r#"at_most("DUTY", value("dial.level") > 0, "600 s");"#;

/// The first flight leaves the level up for 500 s, and the second for 200 s more.
fn after_a_flight_with(rules: &str) -> Bench {
    let files = [
        ("craft.rhai", DIAL),
        ("1.seqn", "R1 SET 1\nR499 SET 2"),
        ("2.seqn", "R200 SET 3\nR0.1 SET 0"),
        ("1.rhai", rules),
    ];
    let bench = Bench::with(&files);
    assert_eq!(
        bench
            .validate(". 1.seqn --rules 1.rhai --save-end 1.ckpt")
            .verdict,
        "pass"
    );
    bench
}

fn go_on(bench: &Bench, rules: &str) -> Report {
    bench.write("2.rhai", rules);
    bench.validate(". 2.seqn --from 1.ckpt --rules 2.rhai")
}

#[track_caller]
fn assert_refused(bench: &Bench, rules: &str, parts: &[&str]) {
    bench.write("2.rhai", rules);
    bench.assert_refused("validate . 2.seqn --from 1.ckpt --rules 2.rhai", parts);
}

#[test]
fn a_rule_keeps_its_timer_under_another_name_and_with_another_length() {
    let bench = after_a_flight_with(DUTY);
    go_on(&bench, &DUTY.replace("DUTY", "HEAT")).assert_violations(&[("HEAT", 0, 100.0, 200.1)]);
    go_on(&bench, &DUTY.replace("600", "650")).assert_violations(&[("DUTY", 0, 150.0, 200.1)]);
}

#[test]
fn a_rule_whose_state_holds_and_was_not_timed_is_refused_by_name() {
    let bench = after_a_flight_with(DUTY);
    assert_refused(
        &bench,
        &DUTY.replace("> 0", "> 0.5"),
        &["2.rhai:1", "DUTY", "cannot keep its memory"],
    );
    assert_eq!(go_on(&bench, &DUTY.replace("> 0", "> 2.5")).verdict, "pass");
}

#[test]
fn a_rule_keeps_its_count_unless_that_may_hold_times() {
    let counting = r#"let seen = []; never("COUNT", test(["dial.level"], |v| { if v[0] !in seen { seen.push(v[0]); } seen.len() > 3 }));"#;
    assert_eq!(
        go_on(&after_a_flight_with(counting), counting).broken_rules(),
        ["COUNT"]
    );
    assert_eq!(
        go_on(
            &after_a_flight_with(counting),
            &counting.replace("COUNT", "MANY")
        )
        .broken_rules(),
        ["MANY"]
    );
    assert_refused(
        &after_a_flight_with(counting),
        &counting.replace("seen", "levels"),
        &["COUNT", "`seen`"],
    );

    let timing =
        r#"let last = 0; never("SOON", test(["dial.level"], |v| { last = now(); false }));"#;
    assert_refused(
        &after_a_flight_with(timing),
        timing,
        &["SOON", "`last` may hold times"],
    );
}

#[test]
fn an_element_that_is_added_starts_at_the_saved_end() {
    let added = r#"
        decode_telemetry("tm");
        create("clock", "second", #{ period: "1 s" });
        define_element("tally", #{ variables: #{ ticks: 0 }, inputs: #{ tick: #{ type: "pulse", receive: || this.ticks += 1 } } });
        create("tally", "tally");
        splice("second.tick", "tally.tick");
        at("5 s", || print(`${peek("tm.A_POWER_CAMERA")} ${peek("tally.ticks") < 20}`));"#;
    let bench = Bench::with(&[
        ("1.seqn", "R50 POWER \"CAMERA\" \"ON\""),
        ("2.seqn", "R1 NO_OP"),
        ("m.rhai", added),
    ]);
    bench.validate("galileo 1.seqn --save-end 1.ckpt");
    let report = bench.validate("galileo 2.seqn --from 1.ckpt --monitor m.rhai");
    assert_eq!(
        (&*report.verdict, report.printed),
        ("pass", vec!["ON true".into()])
    );
}

#[test]
fn an_end_state_is_never_taken_for_a_run_to_resume() {
    let bench = Bench::with(&[("craft.rhai", DIAL), ("a.seqn", "R1 SET 1")]);
    bench.validate(". a.seqn --save-end a.seqn.ckpt");
    bench.assert_refused(
        "validate . a.seqn --checkpoint-every 1s",
        &["a.seqn.ckpt", "not a run to resume"],
    );
    assert!(bench.path("a.seqn.ckpt").exists());

    bench.write("m.rhai", r#"at("1 s", || save("kept.ckpt"));"#);
    let line = "validate . a.seqn --monitor m.rhai --checkpoint-every 1s --checkpoint kept.ckpt";
    bench.assert_refused(line, &["m.rhai:1", "two outputs"]);
}

/// `end.ckpt` was saved by the first release, 10 s after it had switched the camera on.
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
fn an_earlier_releases_craft_is_flown_under_todays_rules_and_checks() {
    for craft in ["galileo", "cassini"] {
        let bench = after_the_first_release(craft);
        let late = bench.validate(&format!(
            "{craft} late.seqn --from end.ckpt --set dynamics=false --save-end 2.ckpt"
        ));
        assert_eq!((&*late.verdict, &late.unchecked), ("pass", &vec![]));
        assert_says(
            &late.warnings[0].message,
            &["another release's", "the saved craft is flown"],
        );
        assert_eq!(
            bench
                .validate(&format!("{craft} early.seqn --from end.ckpt"))
                .broken_rules(),
            ["CAMERA_WARMUP"]
        );

        bench.write("unpowered.seqn", "R1 RECORDER \"RECORD\"");
        bench.write(
            "m.rhai",
            r#"decode_telemetry("tm"); at("1 s", || print("watching"));"#,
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
fn an_earlier_releases_craft_with_other_parameters_is_refused() {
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

#[test]
fn a_rule_that_was_counting_cannot_be_left_out() {
    assert_refused(
        &after_a_flight_with(DUTY),
        r#"never("OTHER", value("dial.count") == 7);"#,
        &["DUTY", "was counting"],
    );
}

#[test]
fn two_tests_of_the_same_variable_keep_their_own_timers() {
    let rules = r#"
        at_most("DUTY", test(["dial.level"], |v| v[0] > 0), "600 s");
        at_most("DUTY", test(["dial.level"], |v| v[0] < 0), "600 s");"#;
    go_on(&after_a_flight_with(rules), rules).assert_violations(&[("DUTY", 0, 100.0, 200.1)]);
}

#[test]
fn commands_that_the_last_flight_left_on_board_have_not_passed() {
    let bench = Bench::with(&[("1.seqn", "R1 NO_OP\nR20 NO_OP"), ("2.seqn", "R30 NO_OP")]);
    assert_eq!(
        bench
            .validate("galileo 1.seqn --for 5s --save-end 1.ckpt")
            .verdict,
        "incomplete"
    );
    let next = bench.validate("galileo 2.seqn --from 1.ckpt");
    assert_says(&next.incomplete[0].message, &["left 1 command on board"]);
}
