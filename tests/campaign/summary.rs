//! What a campaign's summary tells: failure rates, suspect inputs, and failing runs that have been
//! shrunk and can be replayed.
//!
//! `tank_campaign(keys)` makes a folder whose campaign `c.rhai` has those keys, and flies a tank
//! for 20 s. The tank starts with 100 litres, and loses `leak` litres a second (1 by default) while
//! its valve `upper` or `lower` has failed. Its failure `label` is harmless. Its rule `LEVEL`
//! demands 95 litres. `run_campaign` returns the summary as JSON, and each run leaves a *record* in
//! `c.results`.
//!
//! An input is *suspect* if runs with it fail more often than runs without it. To *shrink* a
//! failing run is to find the fewest of its injected faults that still break the rule. A *digest*
//! is a hash of a craft's whole state.

use serde_json::{Value as Json, json};

use crate::bench::{Bench, assert_says};
use crate::tank_campaign;

/// Only a failed upper valve and a large leak together break the rule. All the other inputs are
/// harmless. One is text that a spreadsheet would take for a formula.
const ONE_CAUSE_AMONG_MANY: &str = r#"runs: 300,
    set: #{ leak: uniform(0.0, 1.0), misbehaviour: one_of(["none", "=1+<b>"]) },
    faults: [
        #{ fault: "tank.upper", chance: 0.5 },
        #{ fault: "tank.label", chance: 0.5 },
        #{ flip: "ram.data", count: 3 },
    ]"#;

/// The tank leaks 19 times in a flight, and may lose 5 litres.
const LARGEST_SAFE_LEAK: f64 = 5.0 / 19.0;

fn should_fail(record: &Json) -> bool {
    let inputs = &record["inputs"];
    let has_failed_valve = inputs["faults"].to_string().contains("upper");
    has_failed_valve && inputs["set"]["leak"].as_f64().unwrap() > LARGEST_SAFE_LEAK
}

#[test]
fn the_summary_names_the_cause_and_shrinks_to_it() {
    let bench = tank_campaign(ONE_CAUSE_AMONG_MANY);
    let summary = bench.run_campaign("");
    let records = bench.records("c.results");
    let broken_rule = &summary["rules"][0];

    let expected_failures = records.iter().filter(|record| should_fail(record)).count();
    assert_eq!(summary["failed"], expected_failures);
    assert_eq!(broken_rule["rate"]["count"], expected_failures);
    // Half of the runs have the failed valve, and the leak is drawn evenly from 0 to 1.
    let true_rate = 0.5 * (1.0 - LARGEST_SAFE_LEAK);
    let rate = &summary["failure_rate"];
    let interval = rate["low"].as_f64().unwrap()..rate["high"].as_f64().unwrap();
    assert!(interval.contains(&true_rate), "{rate}");
    // A run with no leak stays at 100 litres, and the limit is 95.
    assert_eq!(summary["margins"]["LEVEL"]["max"], 5.0);

    let suspects = summary["suspects"].as_array().unwrap();
    assert_eq!(suspects.len(), 2, "{suspects:?}");
    assert_eq!(suspects[0]["input"], "tank.upper");
    let large_leak = suspects[1]["input"].as_str().unwrap();
    let threshold: f64 = large_leak
        .strip_prefix("leak from ")
        .unwrap()
        .parse()
        .unwrap();
    // The summary estimates `LARGEST_SAFE_LEAK`, which is 0.26, from the runs.
    assert!((0.2..0.35).contains(&threshold), "{large_leak}");

    let shrunk = &broken_rule["shrunk"];
    // The run that was shrunk had four faults: the valve and the three flips.
    assert_eq!(shrunk["from"], 4);
    assert_eq!(
        shrunk["record"]["inputs"]["faults"],
        json!(["tank.upper@0s"])
    );
    let example = broken_rule["example"].as_u64().unwrap() as usize;
    assert_eq!(
        bench.run_campaign(&format!("--replay {example}")),
        records[example]
    );
    assert_eq!(
        bench.run_campaign(&format!("--replay {example} --shrink")),
        shrunk["record"]
    );

    let page = bench.read("c.results/summary.html");
    assert_says(
        &page,
        &["<h1>FAIL", "LEVEL", "tank.upper", "95 % confidence"],
    );
    let table = bench.read("c.results/runs.csv");
    // The table has a heading, and a row for each of the 300 runs.
    assert_eq!(table.lines().count(), 301);
    assert_says(&table, &[",'=1+<b>"]);
    assert!(!table.contains(",="), "a cell would be taken for a formula");
}

#[test]
fn users_text_stays_text_on_the_page() {
    let bench = tank_campaign(r#"rules: "r.rhai""#);
    bench.write(
        "r.rhai",
        r#"limit("<b>", "tank.level", #{ max: 1, message: "</dd><i>" });"#,
    );
    bench.run_campaign("");
    let page = bench.read("c.results/summary.html");
    assert_says(&page, &["&lt;b&gt;", "&lt;/dd&gt;&lt;i&gt;"]);
    assert!(!page.contains("<b>"));
    assert!(!page.contains("<i>"));
}

#[test]
fn a_replayed_run_opens_in_the_shell_as_it_was_flown() {
    let bench = tank_campaign(
        r#"runs: 3, sequences: "a.seqn", jitter: uniform("0 s", "1 s"), set: #{ noise: 0.01 },
        poke: #{ "tank.flags": uniform(1, 99) },
        faults: #{ fault: "tank.lower", at: uniform("1 s", "5 s") }"#,
    );
    bench.write("a.seqn", "R1 NOTHING");
    bench.run_campaign("");
    let replay = bench.command("campaign c.rhai --replay 2 --shell --json");
    let output = Bench::finish(replay, "now\nrun\ndigest\n");

    let lines: Vec<&str> = output.stdout.lines().collect();
    let [_record_as_json, time_at_prompt, .., digest_at_end] = lines[..] else {
        panic!("{}{}", output.stdout, output.stderr);
    };
    let record = &bench.records("c.results")[2];
    let violation_start = record["violations"][0]["start"].as_f64().unwrap();
    let just_after_violation = (violation_start * 1e9) as u64 + 1;
    // The shell opens 1 ns after the start of the first violation.
    assert_eq!(time_at_prompt, just_after_violation.to_string());
    assert_eq!(digest_at_end, record["digest"]);

    bench.assert_refused("campaign c.rhai --replay 3", &["from 0 to 2"]);
    bench.assert_refused(
        "campaign c.rhai --replay 2 --shrink OTHER",
        &["does not break OTHER"],
    );
}

#[test]
fn the_sample_campaign_finds_a_weakness_and_shrinks_it() {
    let bench = Bench::with(&[]);
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/campaigns/sample.rhai");
    let run_sample = |options: &str| -> Json {
        let mut command = bench.command("campaign --json");
        let output = command.arg(file).args(options.split(' ')).output().unwrap();
        serde_json::from_slice(&output.stdout).unwrap()
    };

    let summary = run_sample("--runs 24");
    let broken_rules = summary["rules"].as_array().unwrap();
    let smear = broken_rules
        .iter()
        .find(|broken| broken["rule"] == "SMEAR")
        .unwrap();
    let shrunk = &smear["shrunk"];
    let needed_faults = shrunk["record"]["inputs"]["faults"].as_array().unwrap();
    assert!(shrunk["from"].as_u64().unwrap() > 1, "{shrunk}");
    assert_eq!(needed_faults.len(), 1, "{shrunk}");

    let replayed = run_sample(&format!("--replay {} --shrink SMEAR", smear["example"]));
    assert_eq!(replayed["digest"], shrunk["record"]["digest"]);
}
