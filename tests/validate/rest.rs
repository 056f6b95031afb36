//! Tests that a flight goes on until the craft is at rest, and is incomplete if it ends sooner.
//!
//! A craft is *at rest* when none of its activities is under way and no rule is counting towards a
//! violation. By default a flight waits two hours for that. It then *lingers* a little: 10 s on the
//! Galileo-like craft, and 1 s on the dial, a small craft that [`DIAL`] describes.
//!
//! An *activity* is something that the craft declares as taking time, such as a slew. A rule is
//! *counting* while its condition holds and its time limit has not yet run out. The dial's `SET`
//! sets `dial.level`.
//!
//! `fly` and its variants run a sequence on the Galileo-like craft with `flatsat validate`, and
//! return the report. In a sequence, `R5` is 5 s after the step above. `assert_violations` asserts
//! that a report has just the given violations. Each has its rule, the line of the sequence that is
//! blamed, and its times in seconds, which may be up to 0.2 s late.

use crate::bench::{Bench, DIAL, Report, assert_says, fly, fly_with_options, violation};

/// An addition to the dial's script, which names the condition `busy`.
const WORK: &str = r#"
    let busy = value("dial.level") > 0;
    when(value("dial.level") == 1, || after("30 s", || poke("dial.level", 0.0)));"#;

/// A sequence that makes the dial busy from 1 s to 31 s.
const BRIEF_WORK: &str = "R1 SET 1";

/// A sequence that makes the dial busy from 1 s on, for ever.
const ENDLESS_WORK: &str = "R1 SET 2";

/// When a flight of [`ENDLESS_WORK`] stops waiting for rest, in seconds: two hours after its
/// command.
const END_OF_WAIT: f64 = 7_201.0;

fn fly_dial(sequence: &str, script: &str) -> Report {
    fly_dial_with_options(sequence, script, "")
}

fn fly_dial_with_options(sequence: &str, script: &str, options: &str) -> Report {
    let craft = format!("{DIAL}{WORK}\n{script}");
    let bench = Bench::with(&[("craft.rhai", &craft), ("a.seqn", sequence)]);
    bench.validate(&format!(". a.seqn {options}"))
}

/// Asserts a flight's verdict, and its length to the nearest second.
#[track_caller]
fn assert_ends(report: &Report, verdict: &str, seconds: f64) {
    assert_eq!(report.verdict, verdict, "{report:#?}");
    assert_eq!(report.simulated_seconds.round(), seconds, "{report:#?}");
}

fn causes_of_incompleteness(report: &Report) -> Vec<&str> {
    report
        .incomplete
        .iter()
        .map(|unfinished| unfinished.cause.as_str())
        .collect()
}

#[test]
fn a_last_slew_is_flown_to_its_end() {
    // The platform moves by a degree a second from 90, and must stay above 20.
    assert_eq!(fly("R1 SCAN_SLEW 0 0").broken_rules(), ["SUN_AVOID"]);
    // This slew begins at 1 s and takes 60 s, and the flight lingers for 10 s.
    assert_ends(&fly("R1 SCAN_SLEW 150 0"), "pass", 71.0);
    assert_ends(
        &fly_with_options("R1 SCAN_SLEW 0 0", "--for 30s"),
        "incomplete",
        30.0,
    );
}

#[test]
fn a_tape_runs_to_its_end_unless_the_flight_is_cut_short_or_its_end_is_saved() {
    let recording = "R1 POWER \"RECORDER\" \"ON\"\nR1 RECORDER \"RECORD\"";
    // The tape holds 3,600 s.
    let nearly_full = "--poke recorder.tape=3500";
    assert_eq!(
        fly_with_options(recording, nearly_full).broken_rules(),
        ["TAPE_FULL"]
    );
    for option in ["--for 12s", "--save-end end.ckpt"] {
        let report = fly_with_options(recording, &format!("{nearly_full} {option}"));
        assert_ends(&report, "pass", 12.0);
        assert_says(
            &report.warnings[0].message,
            &["a recording is still under way"],
        );
    }
}

#[test]
fn an_activity_is_waited_for_up_to_the_rest_limit() {
    // The brief work ends at 31 s, and the dial lingers for 1 s.
    let activity = r#"activity("work", busy);"#;
    assert_ends(&fly_dial(BRIEF_WORK, activity), "pass", 32.0);
    let saved = fly_dial_with_options(BRIEF_WORK, activity, "--save-end end.ckpt");
    assert_ends(&saved, "pass", 32.0);

    let endless = fly_dial(ENDLESS_WORK, activity);
    assert_ends(&endless, "incomplete", END_OF_WAIT);
    assert_says(&endless.incomplete[0].message, &["work is still under way"]);
}

#[test]
fn a_craft_can_state_its_own_rest_limit() {
    let craft = format!(r#"{DIAL} activity("work", value("dial.level") > 0);"#);
    let bench = Bench::with(&[("craft.rhai", &craft), ("a.seqn", ENDLESS_WORK)]);
    bench.edit("craft.rhai", "linger:", r#"rest_limit: "20 s", linger:"#);
    assert_ends(&bench.validate(". a.seqn"), "incomplete", 21.0);
}

#[test]
fn a_craft_with_only_a_warning_is_flown_on_while_that_holds() {
    let warning = r#"warn_at_end("still busy", busy);"#;
    let brief = fly_dial(BRIEF_WORK, warning);
    assert_ends(&brief, "pass", 32.0);
    assert_eq!(brief.warnings, []);

    let endless = fly_dial(ENDLESS_WORK, warning);
    assert_ends(&endless, "pass", END_OF_WAIT);
    assert_eq!(endless.warnings[0].message, "still busy");
}

#[test]
fn a_rule_that_is_counting_is_waited_for() {
    // The endless work begins at 1 s and breaks the rule at 101 s. The dial then lingers for 1 s.
    let rule = r#"at_most("BUSY_TIME", busy, "100 s");"#;
    assert_ends(&fly_dial(BRIEF_WORK, rule), "pass", 32.0);
    assert_ends(&fly_dial(ENDLESS_WORK, rule), "fail", 102.0);

    let longer_than_the_wait = r#"at_most("BUSY_TIME", busy, "3 h");"#;
    assert_ends(
        &fly_dial(ENDLESS_WORK, longer_than_the_wait),
        "incomplete",
        END_OF_WAIT,
    );

    let nested_timer =
        r#"never_while("BUSY_TIME", value("dial.count") == 0, held_for(busy, "100 s"));"#;
    assert_ends(&fly_dial(ENDLESS_WORK, nested_timer), "fail", 102.0);

    // The next flight will go on counting.
    let saved = fly_dial_with_options(ENDLESS_WORK, rule, "--save-end end.ckpt");
    assert_ends(&saved, "pass", 2.0);
    assert_says(&saved.warnings[0].message, &["BUSY_TIME is still counting"]);
}

#[test]
fn other_timers_and_the_crafts_own_cycles_keep_nothing_waiting() {
    let other_timers = r#"
        at_least_after("WARM", value("dial.count") == 1, "100 s", busy);
        never("STILL", unchanged_for("dial.level", "1 h"));"#;
    assert_ends(&fly_dial(ENDLESS_WORK, other_timers), "pass", 2.0);

    let thermostat = r#"
        every("3 s", || { poke("dial.count", 0); after("0.1 s", || poke("dial.count", 1)); });
        at_most("HEATER_TIME", value("dial.count") == 1, "5 s");"#;
    // The flight waits for at most four counts in a row. These end at 12, 15, 18 and 21 s.
    assert_ends(&fly_dial("R10 SET 0", thermostat), "pass", 22.0);
}

#[test]
fn a_count_that_begins_while_another_is_waited_for_is_waited_for_too() {
    // The second rule begins to count at 20 s, while the flight waits for the first, and is broken
    // 50 s later.
    let rules = r#"
        at_most("BUSY_TIME", busy, "100 s");
        at("20 s", || poke("dial.count", 1));
        at_most("LATER", value("dial.count") == 1, "50 s");"#;
    let report = fly_dial(BRIEF_WORK, rules);
    report.assert_violations(&[violation("LATER").on_line(1).during(70.0, 71.0)]);
}

#[test]
fn a_flight_lingers_after_a_fault_as_it_does_after_a_command() {
    let report = fly_with_options("R1 NO_OP", "--fault camera.off@10s");
    assert_ends(&report, "pass", 20.0);
}

#[test]
fn a_monitor_that_is_counting_at_the_end_is_listed() {
    let monitor = r#"on_condition(busy.held_for("1 min"), || halt());"#;
    let report = fly_dial(ENDLESS_WORK, monitor);
    assert_says(
        &report.unchecked.last().unwrap().message,
        &["1 monitor counting"],
    );
}

#[test]
fn a_command_that_was_not_flown_leaves_the_flight_incomplete() {
    let report = fly_dial_with_options("R1 SET 0\nR9 SET 0", "", "--for 5s --uplink up.bin");
    assert_eq!(report.verdict, "incomplete");
    assert_eq!(causes_of_incompleteness(&report), ["commands"]);
    assert_says(&report.incomplete[0].message, &["1 command", "a.seqn:2"]);
}

#[test]
fn a_fault_that_never_came_due_leaves_the_flight_incomplete() {
    let report = fly_dial_with_options("R1 SET 0", "", "--fault dial.off@1h");
    assert_eq!(report.verdict, "incomplete");
    assert_eq!(causes_of_incompleteness(&report), ["faults"]);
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
