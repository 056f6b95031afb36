//! Results that earlier releases have stored: they can be read, their runs can be replayed, and no
//! new run is mixed into them.
//!
//! A *campaign* flies one craft many times, and stores a *record* of each run. A record has the
//! run's verdict and its *digest*, which is a hash of the craft's final state. To *replay* a run is
//! to fly it again and compare. A `Bench` is a scratch folder in which the binary runs.

use serde_json::Value as Json;

use crate::bench::{Bench, assert_says, repository_file};

const RESULT_FILES: [&str; 2] = ["out/campaign.json", "out/runs.jsonl"];
const SOURCE_FILES: [&str; 3] = ["c.rhai", "valve.rhai", "open.seqn"];

fn copy_stored_files(bench: &Bench, folder: &str, files: &[&str]) {
    for file in files {
        bench.write(
            file,
            &repository_file(&format!("tests/data/campaigns/{folder}/{file}")),
        );
    }
}

/// A copy of the results in one of the folders of `tests/data/campaigns`.
fn stored_results(folder: &str) -> Bench {
    let bench = Bench::with(&[]);
    bench.make_folder("out");
    copy_stored_files(&bench, folder, &RESULT_FILES);
    bench
}

/// Results of format version 1, with the campaign and the craft that they came from.
fn stored_campaign_of_version_1() -> Bench {
    let bench = stored_results("1-own-craft");
    copy_stored_files(&bench, "1-own-craft", &SOURCE_FILES);
    bench
}

fn summary_of(bench: &Bench) -> Json {
    let output = bench.run("campaign --read out --json");
    serde_json::from_str(&output.stdout).expect(&output.stderr)
}

#[test]
fn stored_results_of_version_1_are_read() {
    // The stored `runs.jsonl` has four records that pass, and two that fail.
    let summary = summary_of(&stored_results("1"));
    assert_eq!(summary["runs"], 6);
    assert_eq!(summary["failed"], 2);
    assert_eq!(summary["rules"][0]["rule"], "CAMERA_WARMUP");
}

#[test]
fn stored_results_of_version_2_are_read() {
    // The stored `runs.jsonl` has two records that pass, four that fail, and six that are
    // incomplete. Five of those six are marked as not judged, and are counted apart.
    let summary = summary_of(&stored_results("2"));
    assert_eq!(summary["runs"], 12);
    assert_eq!(summary["passed"], 2);
    assert_eq!(summary["failed"], 4);
    assert_eq!(summary["incomplete"], 1);
    assert_eq!(summary["not_judged"], 5);
}

#[test]
fn no_run_is_added_to_results_that_version_1_judged_less_strictly() {
    let bench = stored_campaign_of_version_1();
    let lines_before = bench.record_lines("out");
    for options in [
        "--out out",
        "--out out --runs 9",
        "--out out --shard 0/2",
        "--out new --merge out",
    ] {
        bench.assert_refused(
            &format!("campaign c.rhai {options}"),
            &["format version 1", "weaker verdict"],
        );
    }
    assert_eq!(bench.record_lines("out"), lines_before);
    assert_says(
        &bench.run("campaign --read out").stderr,
        &["an earlier release judged these runs"],
    );
}

const REPLAY_FIRST_RUN: &str = "campaign c.rhai --out out --replay 0";

#[test]
fn a_run_of_version_1_is_flown_as_it_was_and_judged_anew() {
    // The stored flight ended with the valve still filling the tank. It is now flown on until the
    // tank overflows.
    let output = stored_campaign_of_version_1().run(REPLAY_FIRST_RUN);
    assert_says(
        &output.stderr,
        &["run 0 has flown as it did", "the verdict `pass`"],
    );
    assert_says(&output.stdout, &["FAIL", "OVERFLOW"]);
}

#[test]
fn a_run_of_version_1_must_reach_its_stored_digest() {
    let bench = stored_campaign_of_version_1();
    let record = &bench.records("out")[0];
    let digest = record["digest"].as_str().unwrap();
    bench.write(
        "out/runs.jsonl",
        &bench.read("out/runs.jsonl").replace(digest, "00"),
    );
    bench.assert_refused(REPLAY_FIRST_RUN, &["has not come out as it did"]);
}

#[test]
fn a_run_of_version_1_is_not_replayed_on_another_craft() {
    let bench = stored_campaign_of_version_1();
    bench.edit("valve.rhai", "max: 30", "max: 31");
    bench.assert_refused(
        REPLAY_FIRST_RUN,
        &["the craft or a sequence differs", "valve.rhai"],
    );
}

#[test]
fn a_run_on_a_built_in_craft_that_has_changed_replays_on_its_copy() {
    let bench = Bench::with(&[(
        "c.rhai",
        r#"campaign(#{ craft: "balloon", duration: "2 s" });"#,
    )]);
    bench.run_campaign("");
    bench.run("init earlier --from balloon");
    bench.edit("c.rhai", "balloon", "earlier");
    assert_says(
        &bench.run("campaign c.rhai --replay 0").stderr,
        &["run 0 has flown as it did"],
    );

    // The copy now stands for a later release's craft.
    let script = "earlier/scripts/balloon/craft.rhai";
    bench.write(script, &(bench.read(script) + "// Later.\n"));
    bench.assert_refused(
        "campaign c.rhai --replay 0",
        &["the craft differs", "flatsat init DIR --from CRAFT"],
    );
}

#[test]
fn an_input_log_of_another_craft_says_how_to_get_that_craft() {
    let writing = r#"
        import "balloon";
        keep_history();
        poke("ram.data[9]", 1);
        run_for("1 s");
        save_inputs("a.jsonl");"#;
    let reading = r#"create("ram", "other", #{ size: 16 }); replay("a.jsonl");"#;
    let bench = Bench::with(&[("write.rhai", writing), ("read.rhai", reading)]);
    assert_eq!(bench.run("run write.rhai").status, Some(0));
    bench.assert_refused(
        "run read.rhai",
        &["the craft differs", "flatsat init DIR --from CRAFT"],
    );
}
