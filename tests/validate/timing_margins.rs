//! Tests that a timing rule says by how much it was broken, and what margin it had.
//!
//! Most fly the dial, a small craft whose command `SET` sets `dial.level` at once. In a sequence,
//! `R5` is 5 s after the step above. A `Bench` is a scratch folder in which the binary runs.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value as Json, json};

use crate::bench::{Bench, DIAL, assert_says};

/// The level is 1 from 1 s to 4 s, 2 from 6 s to 13 s, and 0 at other times.
const TWO_PULSES: &str = "R1 SET 1\nR3 SET 0\nR2 SET 2\nR7 SET 0";

fn dial(sequence: &str, rules: &str) -> Bench {
    let rules = format!("let level = value(\"dial.level\");\n{rules}");
    Bench::with(&[
        ("craft.rhai", DIAL),
        ("a.seqn", sequence),
        ("r.rhai", &rules),
    ])
}

fn report_of(bench: &Bench, arguments: &str) -> Json {
    let output = bench.run(&format!("validate {arguments} --json"));
    serde_json::from_str(&output.stdout).expect(&output.stderr)
}

fn fly(sequence: &str, rules: &str) -> Json {
    report_of(&dial(sequence, rules), ". a.seqn --rules r.rhai")
}

fn overruns(report: &Json) -> Vec<&str> {
    let violations = report["violations"].as_array().unwrap().iter();
    violations
        .map(|violation| violation["timing"]["message"].as_str().unwrap_or("none"))
        .collect()
}

#[test]
fn a_rule_that_is_kept_has_the_margin_of_its_longest_time() {
    let report = fly(TWO_PULSES, r#"at_most("DUTY", level > 0, "10 s");"#);
    let expected = json!([{
        "rule": "DUTY", "timed": "how long dial.level was above 0", "min": null, "max": 10.0,
        "worst": 7.0, "margin": 3.0, "time": 13.0,
    }]);
    assert_eq!(report["timings"], expected);
}

#[test]
fn each_violation_says_how_long_its_own_state_lasted() {
    let report = fly(TWO_PULSES, r#"at_most("DUTY", level > 0, "2 s");"#);
    let expected = [
        "dial.level was above 0 for 3 s of the 2 s allowed",
        "dial.level was above 0 for 7 s of the 2 s allowed",
    ];
    assert_eq!(overruns(&report), expected);
    assert_eq!(report["violations"][0]["timing"]["margin"], -1.0);
    assert_eq!(report["timings"][0]["margin"], -5.0);
}

#[test]
fn a_violation_that_is_open_counts_to_the_end_of_the_flight() {
    let bench = dial("R1 SET 1", r#"at_most("DUTY", level > 0, "2 s");"#);
    let report = report_of(&bench, ". a.seqn --rules r.rhai --for 9s");
    assert_eq!(report["violations"][0]["timing"]["worst"], 8.0);
    assert_eq!(report["timings"][0]["margin"], -6.0);
}

#[test]
fn a_warm_up_is_timed_when_it_is_relied_on() {
    let rule = r#"at_least_after("WARM", level == 2, "60 s", level > 0);"#;
    let early = fly("R1 SET 1\nR37 SET 2\nR1 SET 0", rule);
    assert_eq!(
        overruns(&early),
        ["dial.level was above 0 for 37 s of the 60 s required"]
    );
    assert_eq!(early["timings"][0]["margin"], -23.0);

    let in_time = fly("R1 SET 1\nR65 SET 2\nR1 SET 0", rule);
    assert_eq!(in_time["timings"][0]["margin"], 5.0);

    let never_relied_on = fly("R1 SET 1\nR5 SET 0", rule);
    assert_eq!(never_relied_on["timings"], json!([]));
}

#[test]
fn a_gap_is_timed_from_the_end_of_the_earlier_state() {
    let rule = |gap| format!(r#"never("GAP", begins(level == 2) & within(level == 1, "{gap}"));"#);
    let broken = fly(TWO_PULSES, &rule("5 s"));
    let expected = "2 s of the 5 s required had passed since dial.level was 1";
    assert_eq!(overruns(&broken), [expected]);
    assert_eq!(broken["timings"][0]["margin"], -3.0);
    assert_eq!(fly(TWO_PULSES, &rule("0.5 s"))["timings"][0]["margin"], 1.5);
}

#[test]
fn a_heartbeat_has_the_margin_of_its_longest_pause() {
    let beats = "R1 SET 1\nR1 SET 2\nR4 SET 3\nR1 SET 4\nR2 SET 5";
    let report = fly(
        beats,
        r#"never("ALIVE", unchanged_for("dial.level", "6 s"));"#,
    );
    assert_eq!(report["timings"][0]["worst"], 4.0);
    assert_eq!(report["timings"][0]["time"], 6.0);
}

#[test]
fn a_time_that_only_just_misses_its_bound_is_not_rounded_to_it() {
    let report = fly(TWO_PULSES, r#"at_most("DUTY", level == 1, "2.9999 s");"#);
    assert_eq!(report["timings"][0]["margin"], -0.0001);
    let late = fly(
        "R1 SET 1\nR2.0001 SET 0",
        r#"at_most("DUTY", level == 1, "2 s");"#,
    );
    assert_eq!(
        overruns(&late),
        ["dial.level was 1 for 2.0001 s of the 2 s allowed"]
    );
}

#[test]
fn a_rule_that_something_other_than_time_breaks_has_no_margin_to_spare() {
    let rule = r#"never("MIXED", held_for(level == 1, "10 s") | level == 2);"#;
    let report = fly(TWO_PULSES, rule);
    assert_eq!(overruns(&report), ["none"]);
    assert_eq!(report["timings"][0]["margin"], Json::Null);
}

#[test]
fn a_deadline_has_the_margin_of_the_latest_command() {
    // The dial takes `PICKY` only from 3 s on, and never executes `LOST`.
    let rule = r#"command_deadline("LATE", "0.5 s");"#;
    let report = fly("R1 PICKY", rule);
    let delay = report["commands"][0]["executed"].as_f64().unwrap() - 1.0;
    assert!(delay >= 2.0, "{delay}");
    assert_eq!(report["timings"][0]["worst"], delay);
    assert_says(overruns(&report)[0], &["of the 0.5 s allowed"]);
    assert_eq!(fly("R1 SET 1", rule)["timings"][0]["margin"], 0.5);
    assert_eq!(fly("R1 LOST", rule)["timings"][0]["margin"], Json::Null);
}

#[test]
fn a_time_counts_on_through_a_chain_of_flights() {
    let bench = dial("R1 SET 1", r#"at_most("DUTY", level > 0, "30 s");"#);
    bench.write("b.seqn", "R20 SET 0");
    let first = report_of(
        &bench,
        ". a.seqn --rules r.rhai --for 10s --save-end end.ckpt",
    );
    assert_eq!(first["timings"][0]["worst"], 9.0);

    let second = report_of(
        &bench,
        ". b.seqn --rules r.rhai --from end.ckpt --start 2030-001T00:00:18",
    );
    assert_eq!(
        overruns(&second),
        ["dial.level was above 0 for 37 s of the 30 s allowed"]
    );
    assert_eq!(second["timings"][0]["margin"], -7.0);
}

#[test]
fn margins_survive_a_checkpoint_and_go_back_in_time_with_the_craft() {
    let bench = dial(TWO_PULSES, r#"at_most("DUTY", level > 0, "10 s");"#);
    let margins_after = |entries: &str| -> String {
        let entries = format!("{entries} print(report());");
        let output = bench.run_with_input("shell . --sequence a.seqn --rules r.rhai", &entries);
        let mut lines = output
            .stdout
            .lines()
            .filter(|line| line.contains("how long"));
        let row = lines.next().expect(&output.stderr);
        row.split_whitespace().take(6).collect::<Vec<_>>().join(" ")
    };
    let after_first_pulse = "DUTY 7 s kept 3 s";
    let after_both = "DUTY 3 s kept 7 s";
    assert_eq!(
        margins_after(r#"run_until("7 s"); save("early.ckpt");"#),
        after_first_pulse
    );
    assert_eq!(
        margins_after(r#"restore("early.ckpt");"#),
        after_first_pulse
    );
    assert_eq!(
        margins_after(r#"restore("early.ckpt"); run_until("14 s");"#),
        after_both
    );
    assert_eq!(
        margins_after(r#"run_until("14 s"); go_to("7 s");"#),
        after_first_pulse
    );
    let cut_short = r#"run_until("14 s"); go_to("7 s"); poke("dial.level", 0); run_until("14 s");"#;
    assert_eq!(margins_after(cut_short), after_first_pulse);
}

#[test]
fn the_text_and_the_page_say_how_long_the_camera_had_been_on() {
    let sequence = "R1 POWER \"CAMERA\" \"ON\"\nR37 CAMERA_SHUTTER 10";
    let bench = Bench::with(&[("a.seqn", sequence)]);
    let text = bench.run("validate galileo a.seqn --report r.html").stdout;
    let overrun = "camera.powered was on for 37 s of the 60 s required";
    assert_says(&text, &[overrun, "Margins", "-23 s  broken"]);
    assert_says(&bench.read("r.html"), &[overrun, "-23 s"]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(18),
        ..ProptestConfig::with_cases(12)
    })]

    /// Each step sets the level, from 0 to 2, some whole seconds after the step before it.
    #[test]
    fn margins_are_those_that_the_sequence_shows(
        mut steps in prop::collection::vec((1..9_u32, 0..3_u32), 1..12),
    ) {
        steps.push((1, 0));
        let mut sequence = String::new();
        let mut time = 0;
        let mut on_since = None;
        let mut longest_on = 0;
        let mut warm_ups = Vec::new();
        for (delay, level) in steps {
            sequence += &format!("R{delay} SET {level}\n");
            time += delay;
            let on_for = on_since.map_or(0, |since| time - since);
            longest_on = longest_on.max(on_for);
            on_since = (level > 0).then_some(time - on_for);
            if level == 2 {
                warm_ups.push(on_for);
            }
        }

        // Both are written through De Morgan's laws, which must make no difference.
        let report = fly(&sequence, r#"
            never("DUTY", !(!held_for(level > 0, "6 s") | level < 0));
            never("WARM", !(level != 2 | held_for(level > 0, "4 s")));"#);
        prop_assert_eq!(report["timings"][0]["margin"].as_f64(), Some(6.0 - f64::from(longest_on)));
        let warm_margin = warm_ups.into_iter().min().map(|shortest| f64::from(shortest) - 4.0);
        prop_assert_eq!(report["timings"][1]["margin"].as_f64(), warm_margin);
    }
}
