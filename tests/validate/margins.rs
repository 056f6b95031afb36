//! Tests the report of how near a flight came to its limits, and the HTML page that shows it. The
//! tests in `web/tests` open such a page in a browser.
//!
//! A *flight* is a run of `flatsat validate`, and a *limit* is a rule that bounds one variable. In
//! a sequence, `R5` is 5 s after the step above, and `C` waits for the step above to complete. A
//! *digest* is a hash of a craft's whole state. A `Bench` is a scratch folder in which the binary
//! runs.

use serde_json::Value as Json;

use crate::bench::{Bench, assert_says};

/// The platform's cone angle goes from 90 down to 70 degrees, at a degree a second, and up to 80.
const SEQUENCE: &str = r#"R1 SCAN_SLEW 70 0
    C SCAN_SLEW 80 0
    R1 POWER "HEATER_A" "ON"
    R1 POWER "HEATER_A" "OFF""#;

/// Flies the bench's sequence, and returns the report's entry for each limit.
fn limits(bench: &Bench, options: &str) -> Vec<Json> {
    let output = bench.run(&format!("validate galileo a.seqn --json {options}"));
    let report: Json = serde_json::from_str(&output.stdout).unwrap();
    report["limits"].as_array().unwrap().clone()
}

#[test]
fn a_margin_is_the_distance_from_the_worst_value_to_the_limit() {
    let rules = r#"limit("BAND", "platform.cone", #{ min: 75, max: 100 });"#;
    let bench = Bench::with(&[("a.seqn", SEQUENCE), ("r.rhai", rules)]);
    let entries = limits(&bench, "--rules r.rhai");
    let entry_of = |rule: &str| entries.iter().find(|entry| entry["rule"] == rule).unwrap();

    // The craft's own rule keeps the cone angle above 20 degrees.
    let kept = entry_of("SUN_AVOID");
    assert_eq!(kept["worst"], 70.0);
    assert_eq!(kept["margin"], 50.0);

    // The angle comes 5 degrees below this rule's 75, at the end of a slew of 20 s that began at
    // 1 s.
    let broken = entry_of("BAND");
    assert_eq!(broken["margin"], -5.0);
    let time_of_worst = broken["time"].as_f64().unwrap();
    assert!((time_of_worst - 21.0).abs() < 0.2, "{broken}");

    let with_page = limits(&bench, "--rules r.rhai --report r.html --threads 1");
    assert_eq!(with_page, entries);
}

#[test]
fn the_page_has_the_verdict_first_and_needs_nothing_else() {
    let bench = Bench::with(&[("a.seqn", SEQUENCE)]);
    let report = bench.validate("galileo a.seqn --report r.html");
    let page = bench.read("r.html");
    let (_, body_and_scripts) = page.split_once("<body>").unwrap();
    let (body, _) = body_and_scripts.split_once("<script").unwrap();

    let verdict = "<main class=\"paper\">\n<header class=\"verdict pass\"><h1>PASS";
    assert!(body.trim_start().starts_with(verdict), "{body}");
    assert_says(body, &["SUN_AVOID", "50 deg", &report.digest]);
    let files_read = [
        "a.seqn",
        "rules.rhai",
        "dictionary.rhai",
        "hlm.asm",
        "craft.rhai",
    ];
    assert_says(body, &files_read);

    assert!(!body.contains("src="));
    for link in body.split("href=\"").skip(1) {
        assert!(link.starts_with('#'), "a link leaves the page: {link}");
    }
}

#[test]
fn the_page_is_not_written_over_the_sequence() {
    let bench = Bench::with(&[("a.seqn", SEQUENCE)]);
    bench.assert_refused("validate galileo a.seqn --report a.seqn", &["a.seqn"]);
}
