//! How near a flight came to its limits, and the page that shows it. `web/tests` opens that in a browser.

use serde_json::{Value as Json, json};

use crate::bench::{Bench, assert_says};

const SEQUENCE: &str = "R1 SCAN_SLEW 70 0\nC SCAN_SLEW 80 0\nR1 POWER \"HEATER_A\" \"ON\"\nR1 POWER \"HEATER_A\" \"OFF\"";

fn limits(bench: &Bench, options: &str) -> Json {
    serde_json::from_str::<Json>(
        &bench
            .run(&format!("validate galileo a.seqn --json {options}"))
            .out,
    )
    .unwrap()["limits"]
        .take()
}

#[test]
fn a_margin_is_what_the_worst_value_left() {
    let rules = r#"limit("BAND", "platform.cone", #{ min: 75, max: 100 });"#;
    let bench = Bench::with(&[("a.seqn", SEQUENCE), ("r.rhai", rules)]);
    let all = limits(&bench, "--rules r.rhai");
    let own = |rule: &str| {
        all.as_array()
            .unwrap()
            .iter()
            .find(|it| it["rule"] == rule)
            .unwrap()
    };
    assert_eq!(
        [
            &own("SUN_AVOID")["worst"],
            &own("SUN_AVOID")["margin"],
            &own("BAND")["margin"]
        ],
        [&json!(70.0), &json!(50.0), &json!(-5.0)]
    );
    // The platform moves by a degree a second, from 90.
    assert!(
        (own("BAND")["time"].as_f64().unwrap() - 21.0).abs() < 0.2,
        "{all}"
    );
    assert_eq!(
        limits(&bench, "--rules r.rhai --report r.html --threads 1"),
        all
    );
}

#[test]
fn the_page_has_the_verdict_first_and_needs_nothing_else() {
    let bench = Bench::with(&[("a.seqn", SEQUENCE)]);
    let report = bench.validate("galileo a.seqn --report r.html");
    let page = bench.read("r.html");
    let body = page
        .split_once("<body>")
        .unwrap()
        .1
        .split_once("<script")
        .unwrap()
        .0;
    assert!(
        body.trim_start()
            .starts_with("<main class=\"paper\">\n<header class=\"verdict pass\"><h1>PASS"),
        "{body}"
    );
    assert_says(
        body,
        &[
            "SUN_AVOID",
            "50 deg",
            &report.digest,
            "a.seqn",
            "rules.rhai",
            "dictionary.rhai",
            "hlm.asm",
            "craft.rhai",
        ],
    );
    assert!(
        !body.contains("src=")
            && body
                .split("href=\"")
                .skip(1)
                .all(|link| link.starts_with('#'))
    );
    bench.assert_refused("validate galileo a.seqn --report a.seqn", &["a.seqn"]);
}
