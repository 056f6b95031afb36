//! A flight goes on until the craft is at rest, and is incomplete if it ends sooner.

use crate::bench::{Bench, DIAL, Report, assert_says, fly, fly_with};

/// `SET 1` starts something that the craft ends 30 s later, and `SET 2` something that it never ends.
const SELF_ENDING: &str =
    r#"when(value("dial.level") == 1, || after("30 s", || poke("dial.level", 0.0)));"#;

fn fly_dial(sequence: &str, script: &str, options: &str) -> Report {
    let craft = format!("{DIAL}{SELF_ENDING}\nlet busy = value(\"dial.level\") > 0;\n{script}");
    Bench::with(&[("craft.rhai", &craft), ("a.seqn", sequence)])
        .validate(&format!(". a.seqn {options}"))
}

#[track_caller]
fn assert_ends(report: &Report, verdict: &str, seconds: f64) {
    assert_eq!(
        (&*report.verdict, report.simulated_seconds.round()),
        (verdict, seconds),
        "{report:#?}"
    );
}

#[test]
fn a_last_slew_is_flown_to_its_end() {
    assert_eq!(fly("R1 SCAN_SLEW 0 0").broken_rules(), ["SUN_AVOID"]);
    assert_ends(&fly("R1 SCAN_SLEW 150 0"), "pass", 71.0);
    assert_ends(
        &fly_with("R1 SCAN_SLEW 0 0", "", "--for 30s"),
        "incomplete",
        30.0,
    );
}

#[test]
fn a_tape_runs_to_its_end_unless_the_craft_is_handed_on() {
    let recording = "R1 POWER \"RECORDER\" \"ON\"\nR1 RECORDER \"RECORD\"";
    let nearly_full = "--poke recorder.tape=3500";
    assert_eq!(
        fly_with(recording, "", nearly_full).broken_rules(),
        ["TAPE_FULL"]
    );
    for handing_on in ["--for 12s", "--save-end end.ckpt"] {
        let report = fly_with(recording, "", &format!("{nearly_full} {handing_on}"));
        assert_ends(&report, "pass", 12.0);
        assert_says(
            &report.warnings[0].message,
            &["a recording is still under way"],
        );
    }
}

#[test]
fn an_activity_is_waited_for_up_to_the_bound() {
    let activity = r#"activity("work", busy);"#;
    assert_ends(&fly_dial("R1 SET 1", activity, ""), "pass", 32.0);
    assert_ends(
        &fly_dial("R1 SET 1", activity, "--save-end end.ckpt"),
        "pass",
        32.0,
    );
    let endless = fly_dial("R1 SET 2", activity, "");
    assert_ends(&endless, "incomplete", 7_201.0);
    assert_says(&endless.incomplete[0].message, &["work is still under way"]);
}

#[test]
fn a_craft_can_state_its_own_bound() {
    let craft = DIAL.replace("linger:", "rest_limit: \"20 s\", linger:")
        + r#"activity("work", value("dial.level") > 0);"#;
    let report =
        Bench::with(&[("craft.rhai", &craft), ("a.seqn", "R1 SET 2")]).validate(". a.seqn");
    assert_ends(&report, "incomplete", 21.0);
}

#[test]
fn a_craft_with_only_a_warning_is_flown_on_while_that_holds() {
    let warning = r#"warn_at_end("still busy", busy);"#;
    let ended = fly_dial("R1 SET 1", warning, "");
    assert_ends(&ended, "pass", 32.0);
    assert_eq!(ended.warnings, []);
    let endless = fly_dial("R1 SET 2", warning, "");
    assert_ends(&endless, "pass", 7_201.0);
    assert_eq!(endless.warnings[0].message, "still busy");
}

#[test]
fn a_rule_that_is_counting_is_waited_for() {
    let duty = r#"at_most("DUTY", busy, "100 s");"#;
    assert_ends(&fly_dial("R1 SET 1", duty, ""), "pass", 32.0);
    assert_ends(&fly_dial("R1 SET 2", duty, ""), "fail", 102.0);
    assert_ends(
        &fly_dial("R1 SET 2", r#"at_most("DUTY", busy, "3 h");"#, ""),
        "incomplete",
        7_201.0,
    );
    let inside_another =
        r#"never_while("DUTY", value("dial.count") == 0, held_for(busy, "100 s"));"#;
    assert_ends(&fly_dial("R1 SET 2", inside_another, ""), "fail", 102.0);

    let handed_on = fly_dial("R1 SET 2", duty, "--save-end end.ckpt");
    assert_ends(&handed_on, "pass", 2.0);
    assert_says(&handed_on.warnings[0].message, &["DUTY is still counting"]);
}

#[test]
fn other_timers_and_the_crafts_own_cycles_keep_nothing_waiting() {
    let warm_up = r#"at_least_after("WARM", value("dial.count") == 1, "100 s", busy); never("STILL", unchanged_for("dial.level", "1 h"));"#;
    assert_ends(&fly_dial("R1 SET 2", warm_up, ""), "pass", 2.0);

    let thermostat = r#"
        every("3 s", || { poke("dial.count", 0); after("0.1 s", || poke("dial.count", 1)); });
        at_most("DUTY", value("dial.count") == 1, "5 s");"#;
    assert_ends(&fly_dial("R10 SET 0", thermostat, ""), "pass", 22.0);
}

#[test]
fn a_count_that_begins_while_another_is_waited_for_is_waited_for_too() {
    let rules = r#"
        at_most("DUTY", busy, "100 s");
        at("20 s", || poke("dial.count", 1));
        at_most("LATER", value("dial.count") == 1, "50 s");"#;
    fly_dial("R1 SET 1", rules, "").assert_violations(&[("LATER", 1, 70.0, 71.0)]);
}

#[test]
fn a_flight_lingers_after_a_fault_as_it_does_after_a_command() {
    assert_ends(
        &fly_with("R1 NO_OP", "", "--fault camera.off@10s"),
        "pass",
        20.0,
    );
}

#[test]
fn a_monitor_that_is_counting_at_the_end_is_listed() {
    let report = fly_dial(
        "R1 SET 2",
        r#"on_condition(busy.held_for("1 min"), || halt());"#,
        "",
    );
    assert_says(
        &report.unchecked.last().unwrap().message,
        &["1 monitor counting"],
    );
}

#[test]
fn what_was_not_flown_has_not_passed() {
    let causes = |report: &Report| {
        Vec::from_iter(
            report
                .incomplete
                .iter()
                .map(|shortfall| shortfall.cause.clone()),
        )
    };
    let cut = fly_dial("R1 SET 0\nR9 SET 0", "", "--for 5s --uplink up.bin");
    assert_eq!(
        (&*cut.verdict, causes(&cut)),
        ("incomplete", vec!["commands".into()])
    );
    assert_says(&cut.incomplete[0].message, &["1 command", "a.seqn:2"]);
    let unbroken = fly_dial("R1 SET 0", "", "--fault dial.off@1h");
    assert_eq!(
        (&*unbroken.verdict, causes(&unbroken)),
        ("incomplete", vec!["faults".into()])
    );
}

#[test]
fn an_incomplete_flight_fails_its_junit_and_says_so_on_its_page() {
    let bench = Bench::with(&[("craft.rhai", DIAL), ("a.seqn", "R9 SET 0")]);
    bench.validate(". a.seqn --for 5s --junit out.xml --report out.html");
    assert_says(&bench.read("out.xml"), &["<failure", "had not been flown"]);
    assert_says(
        &bench.read("out.html"),
        &["INCOMPLETE", "had not been flown"],
    );
}
