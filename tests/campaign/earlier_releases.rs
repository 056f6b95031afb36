//! Results that earlier releases stored: they open, their runs replay, and no new run is mixed into them.

use serde_json::{Value as Json, json};

use crate::bench::{Bench, assert_says, repository_file};

/// A copy of a folder of `tests/data/campaigns` that has its own craft.
fn stored(name: &str) -> Bench {
    let bench = Bench::with(&[]);
    std::fs::create_dir(bench.path("out")).unwrap();
    for file in [
        "c.rhai",
        "valve.rhai",
        "open.seqn",
        "out/campaign.json",
        "out/runs.jsonl",
    ] {
        bench.write(
            file,
            &repository_file(&format!("tests/data/campaigns/{name}/{file}")),
        );
    }
    bench
}

#[test]
fn no_run_is_added_to_results_of_the_weaker_verdict() {
    let bench = stored("1-own-craft");
    let before = bench.lines("out");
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
    assert_eq!(bench.lines("out"), before);
    assert_says(
        &bench.run("campaign --read out").err,
        &["an earlier release judged these runs"],
    );
}

#[test]
fn a_run_of_version_1_is_flown_as_it_was_and_judged_anew() {
    let bench = stored("1-own-craft");
    // The flight ended with the valve still filling the tank, and is now flown on until it overflows.
    let output = bench.run("campaign c.rhai --out out --replay 0");
    assert_says(
        &output.err,
        &["run 0 has flown as it did", "the verdict `pass`"],
    );
    assert_says(&output.out, &["FAIL", "OVERFLOW"]);

    let digest = bench.records("out")[0]["digest"]
        .as_str()
        .unwrap()
        .to_owned();
    bench.write(
        "out/runs.jsonl",
        &bench.read("out/runs.jsonl").replace(&digest, "00"),
    );
    bench.assert_refused(
        "campaign c.rhai --out out --replay 0",
        &["has not come out as it did"],
    );
    bench.edit("valve.rhai", "max: 30", "max: 31");
    bench.assert_refused(
        "campaign c.rhai --out out --replay 0",
        &["the craft or a sequence differs", "valve.rhai"],
    );
}

#[test]
fn stored_results_of_version_2_are_read() {
    let summary: Json =
        serde_json::from_str(&stored("2").run("campaign --read out --json").out).unwrap();
    let counts =
        ["runs", "passed", "failed", "incomplete", "not_judged"].map(|count| &summary[count]);
    assert_eq!(json!(counts), json!([12, 2, 4, 1, 5]));
}

#[test]
fn a_run_on_a_built_in_craft_that_has_changed_replays_on_its_copy() {
    let bench = Bench::with(&[(
        "c.rhai",
        r#"campaign(#{ craft: "balloon", duration: "2 s" });"#,
    )]);
    bench.fly("");
    bench.run("init earlier --from balloon");
    bench.edit("c.rhai", "balloon", "earlier");
    assert_says(
        &bench.run("campaign c.rhai --replay 0").err,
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
fn an_input_log_of_another_craft_says_how_to_get_that() {
    let bench = Bench::with(&[
        (
            "write.rhai",
            r#"import "balloon"; keep_history(); poke("ram.data[9]", 1); run_for("1 s"); save_inputs("a.jsonl");"#,
        ),
        (
            "read.rhai",
            r#"create("ram", "other", #{ size: 16 }); replay("a.jsonl");"#,
        ),
    ]);
    assert_eq!(bench.run("run write.rhai").status, Some(0));
    bench.assert_refused(
        "run read.rhai",
        &["the craft differs", "flatsat init DIR --from CRAFT"],
    );
}
