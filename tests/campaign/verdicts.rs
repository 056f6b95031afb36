//! What was not flown has not passed, in a campaign or a suite, and warnings reach their output.

use serde_json::{Value as Json, json};

use crate::bench::{Bench, assert_says};
use crate::{TANK, campaign};

const TWO_COMMANDS: &str = "R1 NOTHING\nR60 NOTHING\n";
const WARNING_MONITOR: &str = r#"at("2 s", || warn("it <drips>"));"#;

#[test]
fn a_run_with_commands_unflown_is_incomplete_in_every_output() {
    let bench = campaign(r#"runs: 2, sequences: "a.seqn""#);
    bench.write("a.seqn", TWO_COMMANDS);
    let output = bench.run("campaign c.rhai");
    assert_eq!(output.status, Some(1));
    let shortfall = "1 command had not been flown, from a.seqn:2 on";
    let headline = "INCOMPLETE: 0 of 2 runs passed, 2 incomplete";
    assert_says(&output.out, &[headline, "(incomplete): 2 runs", shortfall]);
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
fn a_fault_that_is_set_for_after_the_end_is_judged_and_shrunk_to() {
    for time in [r#""1 h""#, r#"grid(["1 h"])"#] {
        let faults = format!(
            r#"runs: 2, faults: [#{{ flip: "ram.data", at: uniform("0 s", "9 s") }}, #{{ fault: "tank.label", at: {time} }}]"#
        );
        let summary = campaign(&faults).fly("");
        assert_eq!(
            (&summary["incomplete"], &summary["not_judged"]),
            (&json!(2), &json!(0))
        );
        assert_eq!(
            summary["rules"][0]["shrunk"]["record"]["inputs"]["faults"],
            json!(["tank.label@3600s"])
        );
    }
}

#[test]
fn a_run_whose_drawn_fault_falls_after_its_end_is_counted_apart() {
    let bench =
        campaign(r#"runs: 40, faults: #{ fault: "tank.label", at: uniform("0 s", "40 s") }"#);
    let output = bench.run("campaign c.rhai");
    let is_late = |record: &Json| {
        let fault = record["inputs"]["faults"][0].as_str().unwrap();
        fault
            .trim_start_matches("tank.label@")
            .trim_end_matches('s')
            .parse::<f64>()
            .unwrap()
            >= 20.0
    };
    let records = bench.records("c.results");
    for record in &records {
        assert_eq!(
            record["verdict"],
            if is_late(record) {
                "incomplete"
            } else {
                "pass"
            }
        );
        assert_eq!(record["not_judged"], is_late(record));
    }
    let late = records.iter().filter(|record| is_late(record)).count();
    assert!((10..30).contains(&late));
    assert_eq!(output.status, Some(0));
    assert_says(
        &output.out,
        &[&format!(
            "PASS: {} of 40 runs passed, {late} not judged",
            40 - late
        )],
    );
    let rate = &bench.fly("")["failure_rate"];
    assert_eq!(
        (&rate["count"], &rate["of"]),
        (&json!(0), &json!(40 - late))
    );
}

#[test]
fn a_late_drawn_fault_excuses_nothing_else() {
    let late = r#"#{ fault: "tank.label", at: uniform("1 h", "2 h") }"#;
    let cases = [
        (
            format!(r#"sequences: "a.seqn", faults: {late}"#),
            "incomplete",
        ),
        (
            format!(r#"faults: [{late}, "tank.upper@1h"]"#),
            "incomplete",
        ),
        (format!(r#"faults: [{late}, "tank.upper@1s"]"#), "failed"),
    ];
    for (keys, count) in cases {
        let bench = campaign(&format!("runs: 2, {keys}"));
        bench.write("a.seqn", TWO_COMMANDS);
        assert_eq!(bench.fly("")[count], 2, "{keys}");
    }
}

#[test]
fn a_campaign_that_judged_no_run_has_not_passed() {
    let bench = campaign(r#"runs: 3, faults: #{ fault: "tank.label", at: uniform("1 h", "2 h") }"#);
    for command in ["campaign c.rhai", "campaign --read c.results"] {
        let output = bench.run(command);
        assert_eq!(output.status, Some(1));
        assert_says(
            &output.out,
            &[
                "INCOMPLETE: 0 of 3 runs passed, 3 not judged",
                "No run was judged",
            ],
        );
    }
}

#[test]
fn warnings_reach_every_output_of_a_campaign() {
    let bench = campaign(r#"runs: 3, monitor: "m.rhai""#);
    bench.write("m.rhai", WARNING_MONITOR);
    assert_says(
        &bench.run("campaign c.rhai").out,
        &["PASS", "Warnings", "it <drips>"],
    );
    assert_eq!(
        bench.fly("")["warnings"],
        json!([{ "message": "it <drips>", "runs": 3, "example": 0 }])
    );
    assert_eq!(bench.records("c.results")[2]["warnings"][0]["time"], 2.0);
    assert_says(&bench.read("c.results/summary.html"), &["it &lt;drips&gt;"]);
    assert_says(&bench.read("c.results/runs.csv"), &["it <drips>"]);
}

fn suite(terms: &str, files: &[(&str, &str)]) -> Bench {
    let bench = Bench::with(&[("craft.rhai", TANK), ("suite.toml", terms)]);
    std::fs::create_dir(bench.path("lib")).unwrap();
    for (name, text) in files {
        bench.write(name, text);
    }
    bench
}

#[test]
fn an_incomplete_flight_meets_only_that_expectation() {
    let cases = [
        (
            "duration = \"20 s\"",
            1,
            "it should pass, but it is incomplete: 1 command had not been flown",
        ),
        (
            "duration = \"20 s\"\nverdict = \"pass\"",
            1,
            "it should pass, but it is incomplete",
        ),
        (
            "duration = \"20 s\"\nverdict = \"fail\"",
            1,
            "it should fail, but it is incomplete",
        ),
        (
            "duration = \"20 s\"\nverdict = \"incomplete\"",
            0,
            "PASS: 1 of 1",
        ),
        (
            "verdict = \"incomplete\"",
            1,
            "it should be incomplete, but it breaks no rule",
        ),
        (
            "verdict = \"incomplete\"\nfaults = [\"tank.upper\"]",
            1,
            "it should be incomplete, but it breaks LEVEL",
        ),
    ];
    for (terms, status, message) in cases {
        let bench = suite(terms, &[("a.seqn", TWO_COMMANDS)]);
        let output = bench.run("test . --junit out.xml");
        assert_eq!(output.status, Some(status), "{terms}");
        assert_says(&output.out, &[message]);
        assert_says(&bench.read("out.xml"), &[&format!("failures=\"{status}\"")]);
    }
}

#[test]
fn a_sequence_that_has_a_table_and_is_not_run_is_an_error() {
    let files = ["a.seqn", "b.seqn", ".c.seqn", "lib/d.seqn"].map(|name| (name, "R1 NOTHING"));
    let cases = [
        ("lib/d.seqn", "it is in a library"),
        ("b.seqn", "`skip` names it"),
        (".c.seqn", "it is hidden"),
        ("lib/../a.seqn", "just that path"),
    ];
    for (name, reason) in cases {
        let terms = format!(
            "library = [\"lib\"]\nskip = [\"b*\"]\n[sequences.\"{name}\"]\nverdict = \"pass\""
        );
        suite(&terms, &files).assert_refused("test .", &["suite.toml:3", name, reason]);
    }
    let twice = "[sequences.\"a.seqn\"]\n[sequences.\"./a.seqn\"]\nverdict = \"fail\"";
    suite(twice, &files).assert_refused("test .", &["two tables"]);
}

#[test]
fn each_file_that_is_passed_over_is_listed_with_the_reason() {
    let names = [
        "a.seqn",
        "b.seqn",
        "draft.seqn",
        ".c.seqn",
        "lib/d.seqn",
        "e.seqn.txt",
    ];
    let bench = suite(
        "library = [\"lib\"]\nskip = [\"draft*\"]",
        &names.map(|name| (name, "R1 NOTHING")),
    );
    let output = bench.run("test . a.seqn");
    let skipped = Vec::from_iter(
        output
            .err
            .lines()
            .filter_map(|line| line.strip_prefix("skipped ")),
    );
    let expected = [
        ".c.seqn: it is hidden",
        "craft.rhai: it is part of a craft, or one of the suite's rules, monitors or states",
        "draft.seqn: `skip` names it",
        "e.seqn.txt: it is not named as a sequence or a script is",
        "lib/d.seqn: it is in a library",
        "b.seqn: the command line names others",
    ];
    assert_eq!(skipped, expected);
}

#[test]
fn a_script_passes_only_with_no_rule_of_its_own_and_no_halt() {
    let cases = [
        (r#"poke("tank.level", 0.0);"#, 0, "PASS"),
        (
            r#"limit("MINE", "tank.level", #{ max: 5 });"#,
            2,
            "s.rhai:2: MINE would never be checked",
        ),
        (
            r#"import "more/limits";"#,
            2,
            "limits.rhai:1: OTHER would never be checked",
        ),
        (
            r#"at("1 s", || halt("enough"));"#,
            1,
            "it halted at 1 s: enough",
        ),
        (
            r#"on_change("tank.level", |level| halt("moved")); fault("tank.upper");"#,
            1,
            "moved",
        ),
    ];
    for (lines, status, message) in cases {
        let bench = suite(
            "skip = [\"more/limits.rhai\"]",
            &[(
                "s.rhai",
                &format!("import \"craft\";\n{lines}\nrun_for(\"5 s\");"),
            )],
        );
        std::fs::create_dir(bench.path("more")).unwrap();
        bench.write(
            "more/limits.rhai",
            r#"limit("OTHER", "tank.level", #{ max: 5 });"#,
        );
        let output = bench.run("test .");
        assert_eq!(output.status, Some(status), "{lines}: {}", output.out);
        assert_says(&output.out, &[message]);
    }
}

#[test]
fn warnings_reach_every_output_of_a_suite() {
    let script = r#"import "craft"; warn("mind the script");"#;
    let bench = suite(
        "monitor = [\"m.rhai\"]",
        &[
            ("a.seqn", "R1 NOTHING"),
            ("m.rhai", WARNING_MONITOR),
            ("s.rhai", script),
        ],
    );
    let output = bench.run("test . --junit out.xml");
    assert_says(
        &output.out,
        &[
            "Warnings of a.seqn\n  at 2.000 s: it <drips>",
            "mind the script",
            "PASS: 2 of 2",
        ],
    );
    assert_says(
        &bench.read("out.xml"),
        &["it &lt;drips&gt;", "mind the script"],
    );
}

#[test]
fn what_could_not_be_checked_reaches_campaigns_and_suites() {
    let gap = "NOTHING has no declared effect";
    let bench = campaign(r#"sequences: "a.seqn""#);
    bench.write("a.seqn", "R1 NOTHING");
    assert_says(
        &bench.run("campaign c.rhai").out,
        &["PASS", "Not checked", gap],
    );
    for file in ["runs.jsonl", "summary.json", "summary.html"] {
        assert_says(&bench.read(&format!("c.results/{file}")), &[gap]);
    }
    let bench = suite("", &[("a.seqn", "R1 NOTHING")]);
    assert_says(&bench.run("test . --junit out.xml").err, &[gap]);
    assert_says(&bench.read("out.xml"), &[gap]);
}
