//! The answers: rates, suspects, shrinking and replay.

use serde_json::{Value as Json, json};

use crate::bench::{Bench, assert_says};
use crate::campaign;

const NOISY: &str = r#"runs: 300, set: #{ leak: uniform(0.0, 1.0), mood: one_of(["calm", "=1+<b>"]) },
    faults: [#{ fault: "tank.upper", chance: 0.5 }, #{ fault: "tank.label", chance: 0.5 }, #{ flip: "ram.data", count: 3 }]"#;

#[test]
fn the_summary_names_the_cause_and_shrinks_to_it() {
    let bench = campaign(NOISY);
    let (summary, records) = (bench.fly(""), bench.records("c.results"));
    // It leaks 19 times, and may lose 5 L.
    let fails = |it: &&Json| {
        it["inputs"]["faults"].to_string().contains("upper")
            && it["inputs"]["set"]["leak"].as_f64().unwrap() * 19.0 > 5.0
    };
    let (expected, rate) = (
        records.iter().filter(fails).count(),
        &summary["failure_rate"],
    );
    assert_eq!(
        (&summary["failed"], &summary["rules"][0]["rate"]["count"]),
        (&expected.into(), &expected.into())
    );
    assert!(
        rate["low"].as_f64() < Some(0.368) && Some(0.368) < rate["high"].as_f64(),
        "{rate}"
    );
    let suspects = Vec::from_iter(
        summary["suspects"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["input"].as_str().unwrap()),
    );
    assert!(
        suspects.len() == 2
            && suspects[0] == "tank.upper"
            && ("leak from 0.2".."leak from 0.35").contains(&suspects[1]),
        "{suspects:?}"
    );
    let shrunk = &summary["rules"][0]["shrunk"];
    assert_eq!(
        (&shrunk["from"], &shrunk["record"]["inputs"]["faults"]),
        (&4.into(), &json!(["tank.upper@0s"]))
    );
    assert_eq!(summary["margins"]["LEVEL"]["max"], 5.0);

    let example = &summary["rules"][0]["example"];
    assert_eq!(
        bench.fly(&format!("--replay {example}")),
        records[example.as_u64().unwrap() as usize]
    );
    assert_eq!(
        bench.fly(&format!("--replay {example} --shrink")),
        shrunk["record"]
    );
    let (page, table) = (
        bench.read("c.results/summary.html"),
        bench.read("c.results/runs.csv"),
    );
    assert_says(
        &page,
        &["<h1>FAIL", "LEVEL", "tank.upper", "95 % confidence"],
    );
    assert!(table.contains(",'=1+<b>") && !table.contains(",=") && table.lines().count() == 301);
}

#[test]
fn users_text_stays_text_on_the_page() {
    let bench = campaign(r#"rules: "r.rhai""#);
    bench.write(
        "r.rhai",
        r#"limit("<b>", "tank.level", #{ max: 1, message: "</dd><i>" });"#,
    );
    bench.fly("");
    let page = bench.read("c.results/summary.html");
    assert!(
        page.contains("&lt;b&gt;")
            && page.contains("&lt;/dd&gt;&lt;i&gt;")
            && !page.contains("<b>")
            && !page.contains("<i>")
    );
}

#[test]
fn a_replayed_run_opens_in_the_shell_as_it_was_flown() {
    let keys = r#"runs: 3, sequences: "a.seqn", jitter: uniform("0 s", "1 s"), set: #{ noise: 0.01 },
        poke: #{ "tank.flags": uniform(1, 99) }, faults: #{ fault: "tank.lower", at: uniform("1 s", "5 s") }"#;
    let bench = campaign(keys);
    bench.write("a.seqn", "R1 NOTHING");
    bench.fly("");
    let output = Bench::finish(
        bench.command("campaign c.rhai --replay 2 --shell --json"),
        "now\nrun\ndigest\n",
    );
    let (record, lines) = (
        &bench.records("c.results")[2],
        Vec::from_iter(output.out.lines()),
    );
    let start = record["violations"][0]["start"].as_f64().unwrap();
    assert_eq!(
        (lines[1], lines.last().copied()),
        (
            &*format!("{}", (start * 1e9) as u64 + 1),
            record["digest"].as_str()
        ),
        "{}",
        output.err
    );
    bench.assert_refused("campaign c.rhai --replay 3", &["from 0 to 2"]);
    bench.assert_refused(
        "campaign c.rhai --replay 2 --shrink OTHER",
        &["does not break OTHER"],
    );
}

#[test]
fn the_sample_finds_a_weakness_and_shrinks_it() {
    let (bench, file) = (
        Bench::with(&[]),
        concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/campaigns/sample.rhai"),
    );
    let run = |options: &str| {
        let output = bench
            .command("campaign")
            .arg(file)
            .args(options.split(' '))
            .output()
            .unwrap();
        serde_json::from_slice::<Json>(&output.stdout).unwrap()
    };
    let summary = run("--json --runs 24");
    let smear = summary["rules"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["rule"] == "SMEAR")
        .unwrap();
    let shrunk = &smear["shrunk"];
    assert!(
        shrunk["from"].as_u64() > Some(1)
            && shrunk["record"]["inputs"]["faults"]
                .as_array()
                .unwrap()
                .len()
                == 1,
        "{shrunk}"
    );
    assert_eq!(
        run(&format!(
            "--json --replay {} --shrink SMEAR",
            smear["example"]
        ))["digest"],
        shrunk["record"]["digest"]
    );
}
