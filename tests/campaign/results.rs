//! The same results however they are flown, and never those of another campaign.

use std::process::Stdio;

use crate::bench::{Bench, assert_says, repository_file};
use crate::campaign;

const DRAWN: &str = r#"runs: 60, set: #{ noise: grid([0.0, 0.1]) },
    faults: [#{ fault: any_failure(), at: uniform("0 s", "20 s"), count: 2, chance: 0.6 }, #{ flip: "ram.data", at: "15 s" }]"#;

#[test]
fn threads_shards_and_other_folders_give_the_same_lines() {
    let bench = campaign(DRAWN);
    let mut summary = bench.fly("--out one --threads 1");
    bench.fly("--out two --threads 2");
    (0..3).for_each(|shard| {
        assert_eq!(
            bench
                .run(&format!("campaign c.rhai --out s{shard} --shard {shard}/3"))
                .status,
            Some(0)
        )
    });
    assert_eq!(
        (
            bench.lines("s1").len(),
            &bench.fly("--out part --merge s1")["missing"]
        ),
        (20, &40.into())
    );
    let mut merged = bench.fly("--out merged --merge s0 s1 s2 s1");
    assert_eq!(bench.lines("one").len(), 60);
    ["two", "merged"]
        .iter()
        .for_each(|other| assert_eq!(bench.lines(other), bench.lines("one")));
    assert_ne!(merged["file"].take(), summary["file"].take());
    assert_eq!(
        (merged, bench.read("merged/runs.csv")),
        (summary, bench.read("one/runs.csv"))
    );

    let elsewhere = campaign(DRAWN);
    elsewhere.fly("");
    assert_eq!(elsewhere.lines("c.results"), bench.lines("one"));
}

/// The flights are long enough for a checkpoint to pay. The first fault falls on an instant at which an event is due.
#[test]
fn a_shared_beginning_changes_no_result() {
    let events =
        r#"every("10 s", || after("10 s", || poke("hlm1a[0x3000]", peek("hlm1a[0x3000]") / 2)));"#;
    for (craft, more) in [
        ("galileo", ""),
        ("cassini", "set: #{ dynamics: true }, same_noise: true,"),
        ("cassini", "set: #{ dynamics: true },"),
    ] {
        let (word, monitor) = if craft == "galileo" {
            ("hlm1a[0x3000]", "[\"m.rhai\"]")
        } else {
            ("cds_a[0x3000]", "[]")
        };
        let file = format!(
            r#"campaign(#{{ craft: "{craft}", duration: "130 s", runs: 5, monitor: {monitor}, {more}
                faults: [#{{ flip: "{word}", at: "120 s" }}, #{{ fault: any_failure(), at: uniform("120 s", "130 s") }}] }});"#
        );
        let bench = Bench::with(&[("c.rhai", &file), ("m.rhai", events)]);
        bench.fly("--out shared --no-shrink --threads 1");
        bench.fly("--out plain --no-shrink --no-sharing");
        assert_eq!(bench.lines("shared"), bench.lines("plain"));
        assert!(
            bench
                .records("plain")
                .iter()
                .all(|it| it["digest"].is_string())
        );
    }
}

#[test]
fn a_killed_campaign_resumes_with_no_run_lost_or_repeated() {
    let bench = campaign(DRAWN);
    bench.fly("--out whole --runs 400");
    for enough in [10, 100] {
        let mut command = bench.command("campaign c.rhai --out cut --runs 400");
        let mut child = command
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        while bench.lines("cut").len() < enough {
            std::thread::yield_now();
        }
        child.kill().and_then(|()| child.wait()).unwrap();
    }
    let kept = bench.read("cut/runs.jsonl");
    bench.write("cut/runs.jsonl", &format!("{kept}{{\"run\":399,\"verd"));
    bench.write("cut/runs-0-of-9.jsonl", "{\"run\":");
    bench.fly("--out cut --runs 400");
    assert!(bench.read("cut/runs.jsonl").starts_with(&kept));
    assert_eq!(bench.lines("cut"), bench.lines("whole"));
}

#[test]
fn results_of_another_campaign_are_not_mixed_in() {
    let bench = campaign("runs: 2, set: #{ leak: parameter(\"leak\", 1.0) }");
    bench.fly("--out a");
    bench.fly("--out b --seed 2");
    for options in [
        "--out a --seed 2",
        "--out a --set leak=2.0",
        "--out a --merge b",
        "--out b --replay 0",
    ] {
        bench.assert_refused(&format!("campaign c.rhai {options}"), &["another campaign"]);
    }
    bench.write("a/stray.jsonl", &bench.read("b/runs.jsonl"));
    bench.assert_refused(
        "campaign c.rhai --out a",
        &["stray.jsonl:1", "another campaign"],
    );
    bench.edit("tank.rhai", "min: 95", "min: 96");
    bench.assert_refused("campaign c.rhai --out b --seed 2", &["tank.rhai differs"]);
    assert_eq!(bench.lines("b").len(), 2);
}

#[test]
fn files_that_change_places_or_that_few_runs_read_make_another_campaign() {
    let bench = campaign(r#"sequences: grid(["a.seqn", "b.seqn"])"#);
    for (first, second) in [("a.seqn", "b.seqn"), ("b.seqn", "a.seqn")] {
        bench.write(first, "R1 NOTHING");
        bench.write(second, "R2 NOTHING");
        assert_eq!(
            bench.run("campaign c.rhai").status,
            Some(if first == "a.seqn" { 0 } else { 2 })
        );
    }

    let bench = campaign("runs: 12, set: #{ part: uniform(0, 2) }");
    bench.edit(
        "tank.rhai",
        "define_command",
        "import `part${parameter(\"part\", 0)}`; define_command",
    );
    (0..3).for_each(|part| bench.write(&format!("part{part}.rhai"), ""));
    assert_eq!(
        (&bench.fly("")["passed"], &bench.fly("--runs 13")["passed"]),
        (&12.into(), &13.into())
    );
    bench.write("part2.rhai", "let edited = true;");
    bench.assert_refused("campaign c.rhai", &["part2.rhai differs"]);
}

#[test]
fn a_summary_counts_all_the_runs_that_were_asked_for() {
    let bench = campaign("runs: 2");
    bench.run("campaign c.rhai --runs 7 --shard 0/4");
    for line in ["campaign --read c.results", "campaign c.rhai --merge"] {
        assert_says(&bench.run(line).out, &["INCOMPLETE: 2 of 7"]);
    }
    assert_says(
        &bench.run("campaign c.rhai").err,
        &["leaves out", "--runs 5"],
    );
}

#[test]
fn only_a_torn_line_of_its_own_is_cut_off() {
    let bench = campaign("runs: 2");
    bench.fly("");
    let whole = bench.read("c.results/runs.jsonl");
    bench.write("c.results/runs.jsonl", whole.trim_end());
    bench.write("c.results/notes.jsonl", "{}");
    assert_eq!(bench.fly("--merge")["passed"], 2);
    assert_eq!(
        [
            bench.read("c.results/runs.jsonl"),
            bench.read("c.results/notes.jsonl")
        ],
        [&whole, "{}"]
    );
}

#[test]
fn changed_firmware_makes_another_campaign() {
    let bench = Bench::with(&[("c.rhai", r#"campaign(#{ craft: "own", duration: "1 s" });"#)]);
    bench.run("init own --from galileo");
    bench.fly("");
    let included = "own/firmware-samples/galileo/common.inc";
    bench.write(included, &(bench.read(included) + "\n; more\n"));
    bench.assert_refused("campaign c.rhai", &["common.inc differs"]);
}

#[test]
fn an_error_or_a_time_out_is_no_pass_and_stops_no_other_run() {
    let bench = campaign(
        r#"limit: "2 s", set: #{ mood: grid(["calm", "cross", "stuck", "calm", "greedy", "calm"]) }"#,
    );
    let output = bench.run("campaign c.rhai --threads 2");
    assert_eq!(output.status, Some(1));
    assert_says(
        &output.out,
        &[
            "FAIL: 3 of 6 runs passed, 2 had an error, 1 passed their limit",
            "tank.rhai:12: it is cross",
            "256 MiB",
        ],
    );
    let verdicts = Vec::from_iter(
        bench
            .records("c.results")
            .iter()
            .map(|it| it["verdict"].as_str().unwrap().to_owned()),
    );
    assert_eq!(
        verdicts,
        ["pass", "error", "timeout", "pass", "error", "pass"]
    );
}

#[test]
fn stored_results_of_each_version_are_read() {
    let bench = Bench::with(&[]);
    std::fs::create_dir(bench.path("out")).unwrap();
    for name in ["out/campaign.json", "out/runs.jsonl"] {
        bench.write(
            name,
            &repository_file(&format!("tests/data/campaigns/1/{name}")),
        );
    }
    let output = bench.run("campaign --read out --json");
    let summary: serde_json::Value = serde_json::from_str(&output.out).expect(&output.err);
    assert_eq!(
        (
            &summary["runs"],
            &summary["failed"],
            &summary["rules"][0]["rule"]
        ),
        (&6.into(), &2.into(), &"CAMERA_WARMUP".into())
    );
}
