//! The verdicts of a campaign: what was not flown has not passed, and warnings reach every output.
//!
//! `tank_campaign(keys)` makes a folder whose campaign `c.rhai` has those keys, and flies a tank
//! for 20 s. The tank starts with 100 litres, and loses one a second while its valve `upper` has
//! failed. Its failure `label` is harmless. Its rule demands 95 litres. `run_campaign` returns the
//! summary as JSON, and each run leaves a *record* in `c.results`.
//!
//! An injected fault is written `PATH@START`. A run is *incomplete* if it ends with something left
//! undone. If that is only a fault whose time was drawn at random, the run is *not judged*: it
//! neither passes nor fails. To *shrink* a run is to find the fewest of its faults that give the
//! same result.

use serde_json::{Value as Json, json};

use crate::bench::assert_says;
use crate::{TWO_COMMANDS, WARNING_MONITOR, tank_campaign};

/// A harmless fault whose drawn time is always after the end of the flight.
const LATE_DRAWN_FAULT: &str = r#"#{ fault: "tank.label", at: uniform("1 h", "2 h") }"#;

#[test]
fn a_run_with_commands_unflown_is_incomplete_in_every_output() {
    let bench = tank_campaign(r#"runs: 2, sequences: "a.seqn""#);
    bench.write("a.seqn", TWO_COMMANDS);
    let output = bench.run("campaign c.rhai");
    assert_eq!(output.status, Some(1));

    // The second of `TWO_COMMANDS` is due after the end of the flight.
    let shortfall = "1 command had not been flown, from a.seqn:2 on";
    let headline = "INCOMPLETE: 0 of 2 runs passed, 2 incomplete";
    assert_says(
        &output.stdout,
        &[headline, "(incomplete): 2 runs", shortfall],
    );
    assert_says(
        &bench.read("c.results/summary.html"),
        &[headline, shortfall],
    );
    assert_says(
        &bench.read("c.results/runs.csv"),
        &["0,incomplete,", shortfall],
    );
    let record = &bench.records("c.results")[0];
    assert_eq!(record["verdict"], "incomplete");
    assert_eq!(
        record["incomplete"],
        json!([{ "cause": "commands", "message": shortfall }])
    );
    assert_eq!(bench.run("campaign c.rhai --replay 0").status, Some(1));
}

#[test]
fn a_fault_fixed_after_the_end_makes_a_run_incomplete_and_survives_shrinking() {
    for fixed_time in [r#""1 h""#, r#"grid(["1 h"])"#] {
        let keys = format!(
            r#"runs: 2, faults: [
                #{{ flip: "ram.data", at: uniform("0 s", "9 s") }},
                #{{ fault: "tank.label", at: {fixed_time} }},
            ]"#
        );
        let summary = tank_campaign(&keys).run_campaign("");
        assert_eq!(summary["incomplete"], 2);
        assert_eq!(summary["not_judged"], 0);
        let shrunk_record = &summary["rules"][0]["shrunk"]["record"];
        assert_eq!(
            shrunk_record["inputs"]["faults"],
            json!(["tank.label@3600s"])
        );
    }
}

/// The time of a run's one fault, in seconds.
fn fault_seconds(record: &Json) -> f64 {
    let fault = record["inputs"]["faults"][0].as_str().unwrap();
    let (_, time) = fault.split_once('@').unwrap();
    time.trim_end_matches('s').parse().unwrap()
}

#[test]
fn a_run_whose_drawn_fault_falls_after_its_end_is_counted_apart() {
    let bench =
        tank_campaign(r#"runs: 40, faults: #{ fault: "tank.label", at: uniform("0 s", "40 s") }"#);
    let output = bench.run("campaign c.rhai");
    assert_eq!(output.status, Some(0));

    let mut late_runs = 0;
    for record in bench.records("c.results") {
        let is_late = fault_seconds(&record) >= 20.0;
        assert_eq!(
            record["verdict"],
            if is_late { "incomplete" } else { "pass" }
        );
        assert_eq!(record["not_judged"], is_late);
        late_runs += usize::from(is_late);
    }
    // The flight lasts 20 s, so about half of the 40 times that are drawn from 0 s to 40 s are
    // late.
    assert!((10..30).contains(&late_runs));

    let judged_runs = 40 - late_runs;
    let headline = format!("PASS: {judged_runs} of 40 runs passed, {late_runs} not judged");
    assert_says(&output.stdout, &[&headline]);
    let failure_rate = &bench.run_campaign("")["failure_rate"];
    assert_eq!(failure_rate["count"], 0);
    assert_eq!(failure_rate["of"], judged_runs);
}

#[test]
fn a_late_drawn_fault_excuses_nothing_else() {
    let summary_of = |keys: String| {
        let bench = tank_campaign(&format!("runs: 2, {keys}"));
        bench.write("a.seqn", TWO_COMMANDS);
        bench.run_campaign("")
    };
    let unflown_command = summary_of(format!(
        r#"sequences: "a.seqn", faults: {LATE_DRAWN_FAULT}"#
    ));
    assert_eq!(unflown_command["incomplete"], 2);
    let late_fixed_fault = summary_of(format!(r#"faults: [{LATE_DRAWN_FAULT}, "tank.upper@1h"]"#));
    assert_eq!(late_fixed_fault["incomplete"], 2);
    let broken_rule = summary_of(format!(r#"faults: [{LATE_DRAWN_FAULT}, "tank.upper@1s"]"#));
    assert_eq!(broken_rule["failed"], 2);
}

#[test]
fn a_campaign_that_judged_no_run_has_not_passed() {
    let bench = tank_campaign(&format!("runs: 3, faults: {LATE_DRAWN_FAULT}"));
    for command in ["campaign c.rhai", "campaign --read c.results"] {
        let output = bench.run(command);
        assert_eq!(output.status, Some(1));
        assert_says(
            &output.stdout,
            &[
                "INCOMPLETE: 0 of 3 runs passed, 3 not judged",
                "No run was judged",
            ],
        );
    }
}

#[test]
fn warnings_reach_every_output_of_a_campaign() {
    let bench = tank_campaign(r#"runs: 3, monitor: "m.rhai""#);
    // The monitor warns "it <drips>" at 2 s.
    bench.write("m.rhai", WARNING_MONITOR);
    assert_says(
        &bench.run("campaign c.rhai").stdout,
        &["PASS", "Warnings", "it <drips>"],
    );
    assert_eq!(
        bench.run_campaign("")["warnings"],
        json!([{ "message": "it <drips>", "runs": 3, "example": 0 }])
    );
    assert_eq!(bench.records("c.results")[2]["warnings"][0]["time"], 2.0);
    assert_says(&bench.read("c.results/summary.html"), &["it &lt;drips&gt;"]);
    assert_says(&bench.read("c.results/runs.csv"), &["it <drips>"]);
}

#[test]
fn what_could_not_be_checked_reaches_every_output_of_a_campaign() {
    let unchecked = "NOTHING has no declared effect";
    let bench = tank_campaign(r#"sequences: "a.seqn""#);
    bench.write("a.seqn", "R1 NOTHING");
    assert_says(
        &bench.run("campaign c.rhai").stdout,
        &["PASS", "Not checked", unchecked],
    );
    for file in ["runs.jsonl", "summary.json", "summary.html"] {
        assert_says(&bench.read(&format!("c.results/{file}")), &[unchecked]);
    }
}
