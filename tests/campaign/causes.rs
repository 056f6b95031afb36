//! A campaign's summary says what was flown, in what units, and which varied values a failure needs.
//!
//! `tank_campaign(keys)` makes a folder whose campaign `c.rhai` has those keys, and flies a tank
//! for 20 s. The tank starts with 100 litres, and loses `leak` litres in each of 19 seconds while
//! its valve `upper` has failed. Its rule `LEVEL` demands 95 litres. `run_campaign` returns the
//! summary as JSON. To *shrink* a failing run is to find the least that still breaks the rule.

use serde_json::{Value as Json, json};

use crate::bench::{Bench, DIAL, assert_says};
use crate::tank_campaign;

fn first_shrunk(bench: &Bench) -> Json {
    bench.run_campaign("")["rules"][0]["shrunk"].take()
}

#[test]
fn a_drawn_parameter_is_shrunk_to_the_least_that_fails() {
    const LARGEST_SAFE_LEAK: f64 = 5.0 / 19.0;

    for spread in [
        "uniform(0.0, 1.0)",
        "log_uniform(0.001, 1000.0)",
        "normal(0.2, 0.3)",
    ] {
        let bench = tank_campaign(&format!(
            r#"runs: 8, faults: "tank.upper@0s", set: #{{ leak: {spread} }},
            poke: #{{ "tank.flags": uniform(1, 99) }}"#
        ));
        let shrunk = first_shrunk(&bench);
        let [needed] = &shrunk["values"].as_array().unwrap()[..] else {
            panic!("the flags are harmless: {shrunk}");
        };
        assert_eq!(needed["name"], "leak");
        let failing = needed["value"].as_f64().unwrap();
        let safe = needed["safe"].as_f64().unwrap();
        assert!(
            safe <= LARGEST_SAFE_LEAK && LARGEST_SAFE_LEAK < failing,
            "{needed}"
        );
        assert!(failing - safe <= 0.001, "{needed}");
        assert_eq!(shrunk["record"]["inputs"]["set"]["leak"], failing);
        assert_eq!(shrunk["record"]["broken"], json!(["LEVEL"]));
    }
}

#[test]
fn a_starting_value_that_is_too_low_is_named_with_its_unit_in_each_form() {
    let bench = tank_campaign(
        r#"runs: 8, sequences: "a.seqn", poke: #{ "tank.level": uniform(80, 100) },
        measures: #{ left: last_of("tank.level") }"#,
    );
    bench.write("a.seqn", "R1 NOTHING");
    let summary = bench.run_campaign("");
    let need = "it needs tank.level = 94 L: with 95 L the rule is kept";
    assert_says(
        summary["rules"][0]["shrunk"]["needs"][0].as_str().unwrap(),
        &[need],
    );
    assert_eq!(summary["craft"], "tank.rhai");
    assert_eq!(summary["sequences"], json!(["a.seqn"]));
    assert_eq!(summary["margins"]["LEVEL"]["unit"], "L");
    assert_eq!(summary["measures"]["left"]["unit"], "L");

    let least_left = format!("{} L", summary["measures"]["left"]["min"].as_f64().unwrap());
    let text = bench.run("campaign c.rhai").stdout;
    assert_says(&text, &[need, "Flying a.seqn on tank.rhai", &least_left]);
    assert_says(
        &bench.read("c.results/summary.html"),
        &[need, "a.seqn", "tank.rhai", &least_left],
    );
    let read_back = bench.run("campaign --read c.results").stdout;
    assert_says(&read_back, &["Flying a.seqn on tank.rhai", &least_left]);
}

#[test]
fn of_two_values_that_would_each_break_the_rule_one_is_named() {
    let bench = tank_campaign(
        r#"runs: 1, rules: "r.rhai", poke: #{ "tank.flags": grid([1, 0]), "ram.data[0]": grid([1, 0]) }"#,
    );
    bench.write(
        "r.rhai",
        r#"never("SET", flag("tank.flags") | flag("ram.data[0]"));"#,
    );
    let need = "it needs tank.flags = 1: with 0 the rule is kept";
    assert_eq!(first_shrunk(&bench)["needs"], json!([need]));
}

#[test]
fn a_failure_that_no_value_causes_says_so() {
    let bench =
        tank_campaign(r#"runs: 2, faults: "tank.upper@0s", set: #{ leak: uniform(2.0, 3.0) }"#);
    assert_eq!(
        first_shrunk(&bench)["needs"][1],
        "it needs none of its 1 varied value"
    );
}

/// A campaign of the dial, whose level may be above zero for 5 s, and is for 4 s as planned.
fn pulse_campaign(keys: &str) -> Bench {
    let campaign = format!(r#"campaign(#{{ craft: "dial.rhai", rules: "r.rhai", {keys} }});"#);
    Bench::with(&[
        ("dial.rhai", DIAL),
        (
            "r.rhai",
            r#"at_most("DUTY", value("dial.level") > 0, "5 s");"#,
        ),
        ("a.seqn", "R10 SET 1\nR4 SET 0"),
        ("long.seqn", "R10 SET 1\nR8 SET 0"),
        ("c.rhai", &campaign),
    ])
}

#[test]
fn jitter_is_narrowed_while_the_rule_still_breaks() {
    let bench = pulse_campaign(r#"runs: 20, sequences: "a.seqn", jitter: uniform("-4 s", "4 s")"#);
    let summary = bench.run_campaign("");
    let broken = &summary["rules"][0];
    let jitter = broken["shrunk"]["values"][0]["value"].as_str().unwrap();
    let most: f64 = jitter
        .split("..")
        .nth(1)
        .unwrap()
        .split('s')
        .next()
        .unwrap()
        .parse()
        .unwrap();
    // The two commands must move apart by 1 s, so each must be free to move by more than 0.5 s.
    assert!(0.5 < most && most < 2.0, "{jitter}");
    let replayed = bench.run_campaign(&format!("--replay {} --shrink", broken["example"]));
    assert_eq!(replayed["inputs"]["jitter"], jitter);
    assert_eq!(replayed["broken"], json!(["DUTY"]));
}

#[test]
fn a_timing_rule_has_margins_and_its_sequence_is_named_as_the_cause() {
    let summary = pulse_campaign(r#"sequences: grid(["a.seqn", "long.seqn"])"#).run_campaign("");
    let margins = &summary["margins"]["DUTY"];
    assert_eq!([&margins["min"], &margins["max"]], [-3.0, 1.0]);
    assert_eq!(margins["unit"], "s");
    let broken = &summary["rules"][0];
    assert_eq!(
        broken["timing"],
        "dial.level was above 0 for 8 s of the 5 s allowed"
    );
    let need = "it needs sequences = long.seqn: with a.seqn the rule is kept";
    assert_eq!(broken["shrunk"]["needs"], json!([need]));
}

#[test]
fn a_result_with_no_timing_margins_still_replays() {
    let bench = pulse_campaign(r#"sequences: "long.seqn""#);
    bench.run_campaign("");
    let mut record = bench.records("c.results").remove(0);
    record.as_object_mut().unwrap().remove("units");
    record["violations"][0]
        .as_object_mut()
        .unwrap()
        .remove("timing");
    record["margins"] = json!({});
    bench.write("c.results/runs.jsonl", &format!("{record}\n"));
    let output = bench.run("campaign c.rhai --replay 0");
    assert_says(&output.stderr, &["run 0 has come out as it did"]);
}
