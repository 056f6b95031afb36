//! A campaign's results are the same however its runs are flown, and are never mixed with those of
//! another campaign.
//!
//! `tank_campaign(keys)` makes a folder whose campaign `c.rhai` has those keys, and flies a tank
//! for 20 s. The tank starts with 100 litres, and loses `leak` litres a second (1 by default) while
//! its valve `upper` or `lower` has failed. Its failure `label` is harmless. Its rule `LEVEL`
//! demands 95 litres. `run_campaign` returns the summary as JSON, and each run leaves a *record* in
//! `c.results`.
//!
//! A *shard* `I/N` is every Nth run of a campaign, from run I on. A *digest* is a hash of a craft's
//! whole state.

use std::process::Stdio;

use crate::bench::{Bench, assert_says};
use crate::tank_campaign;

/// Sixty runs with noise, and with injected faults of both kinds: failures, and flipped bits.
const DRAWN_FAULTS: &str = r#"runs: 60, set: #{ noise: grid([0.0, 0.1]) },
    faults: [
        #{ fault: any_failure(), at: uniform("0 s", "20 s"), count: 2, chance: 0.6 },
        #{ flip: "ram.data", at: "15 s" },
    ]"#;

#[test]
fn the_thread_count_and_the_folder_change_no_record() {
    let bench = tank_campaign(DRAWN_FAULTS);
    bench.run_campaign("--threads 1");
    let elsewhere = tank_campaign(DRAWN_FAULTS);
    elsewhere.run_campaign("--threads 2");
    assert_eq!(bench.record_lines("c.results").len(), 60);
    assert_eq!(
        elsewhere.record_lines("c.results"),
        bench.record_lines("c.results")
    );
}

#[test]
fn merged_shards_give_the_same_results_as_one_process() {
    let bench = tank_campaign(DRAWN_FAULTS);
    let mut whole_summary = bench.run_campaign("--out whole");
    for shard in 0..3 {
        let output = bench.run(&format!("campaign c.rhai --out s{shard} --shard {shard}/3"));
        assert_eq!(output.status, Some(0));
    }
    // One shard has a third of the 60 runs.
    assert_eq!(bench.record_lines("s1").len(), 20);
    assert_eq!(bench.run_campaign("--out part --merge s1")["missing"], 40);

    // A shard that is named twice is taken in once.
    let mut merged_summary = bench.run_campaign("--out merged --merge s0 s1 s2 s1");
    assert_eq!(bench.record_lines("merged"), bench.record_lines("whole"));
    assert_eq!(bench.read("merged/runs.csv"), bench.read("whole/runs.csv"));
    // The summaries differ only in the `--out` with which they name the campaign.
    assert_ne!(merged_summary["file"].take(), whole_summary["file"].take());
    assert_eq!(merged_summary, whole_summary);
}

/// Flies a campaign with shared checkpoints and without, and compares the records. A shared
/// checkpoint lets runs skip the part of the flight before their first fault, and the flights are
/// long enough for that to be worth doing. A bit of the memory at the path `word` is flipped at
/// 120 s.
#[track_caller]
fn assert_sharing_changes_no_result(keys: &str, word: &str) {
    // One of this monitor's events is due at the very instant of the flip.
    let monitor =
        format!(r#"every("10 s", || after("10 s", || poke("{word}", peek("{word}") / 2)));"#);
    let campaign = format!(
        r#"campaign(#{{
            {keys}, duration: "130 s", runs: 5,
            faults: [
                #{{ flip: "{word}", at: "120 s" }},
                #{{ fault: any_failure(), at: uniform("120 s", "130 s") }},
            ],
        }});"#
    );
    let bench = Bench::with(&[("c.rhai", &campaign), ("m.rhai", &monitor)]);
    // `--no-shrink` skips the search for a simpler form of a failing run.
    bench.run_campaign("--out shared --no-shrink --threads 1");
    bench.run_campaign("--out plain --no-shrink --no-sharing");
    assert_eq!(bench.record_lines("shared"), bench.record_lines("plain"));
    for record in bench.records("plain") {
        assert!(record["digest"].is_string(), "{record}");
    }
}

#[test]
fn a_shared_checkpoint_changes_no_result_of_a_craft_with_events() {
    assert_sharing_changes_no_result(r#"craft: "galileo", monitor: "m.rhai""#, "hlm1a[0x3000]");
}

#[test]
fn a_shared_checkpoint_changes_no_result_of_a_craft_with_noise() {
    for same_noise in [true, false] {
        let keys =
            format!(r#"craft: "cassini", set: #{{ dynamics: true }}, same_noise: {same_noise}"#);
        assert_sharing_changes_no_result(&keys, "cds_a[0x3000]");
    }
}

#[test]
fn a_killed_campaign_resumes_with_no_run_lost_or_repeated() {
    let bench = tank_campaign(DRAWN_FAULTS);
    bench.run_campaign("--out whole --runs 400");
    for runs_before_kill in [10, 100] {
        let mut command = bench.command("campaign c.rhai --out cut --runs 400");
        let mut child = command
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        while bench.record_lines("cut").len() < runs_before_kill {
            std::thread::yield_now();
        }
        child.kill().unwrap();
        child.wait().unwrap();
    }
    // These are the lines that a kill in the middle of a write would leave.
    let kept = bench.read("cut/runs.jsonl");
    bench.write("cut/runs.jsonl", &format!("{kept}{{\"run\":399,\"verd"));
    bench.write("cut/runs-0-of-9.jsonl", "{\"run\":");

    bench.run_campaign("--out cut --runs 400");
    assert!(bench.read("cut/runs.jsonl").starts_with(&kept));
    assert_eq!(bench.record_lines("cut"), bench.record_lines("whole"));
}

#[test]
fn results_of_another_campaign_are_not_mixed_in() {
    let bench = tank_campaign(r#"runs: 2, set: #{ leak: parameter("leak", 1.0) }"#);
    bench.run_campaign("--out a");
    bench.run_campaign("--out b --seed 2");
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
    assert_eq!(bench.record_lines("b").len(), 2);
}

#[test]
fn two_sequences_that_swap_their_contents_make_another_campaign() {
    let bench = tank_campaign(r#"sequences: grid(["a.seqn", "b.seqn"])"#);
    bench.write("a.seqn", "R1 NOTHING");
    bench.write("b.seqn", "R2 NOTHING");
    assert_eq!(bench.run("campaign c.rhai").status, Some(0));
    bench.write("a.seqn", "R2 NOTHING");
    bench.write("b.seqn", "R1 NOTHING");
    bench.assert_refused("campaign c.rhai", &["another campaign"]);
}

#[test]
fn an_edit_of_a_file_that_few_runs_read_makes_another_campaign() {
    let bench = tank_campaign("runs: 12, set: #{ part: uniform(0, 2) }");
    let imports_part = r#"import `part${parameter("part", 0)}`; define_command"#;
    bench.edit("tank.rhai", "define_command", imports_part);
    for part in 0..3 {
        bench.write(&format!("part{part}.rhai"), "");
    }
    assert_eq!(bench.run_campaign("")["passed"], 12);
    assert_eq!(bench.run_campaign("--runs 13")["passed"], 13);
    bench.write("part2.rhai", "let edited = true;");
    bench.assert_refused("campaign c.rhai", &["part2.rhai differs"]);
}

#[test]
fn changed_firmware_makes_another_campaign() {
    let bench = Bench::with(&[(
        "c.rhai",
        r#"campaign(#{ craft: "copy", duration: "1 s" });"#,
    )]);
    bench.run("init copy --from galileo");
    bench.run_campaign("");
    let included = "copy/firmware-samples/galileo/common.inc";
    bench.write(included, &(bench.read(included) + "\n; more\n"));
    bench.assert_refused("campaign c.rhai", &["common.inc differs"]);
}

#[test]
fn a_summary_counts_all_the_runs_that_were_asked_for() {
    let bench = tank_campaign("runs: 2");
    // This shard has the runs 0 and 4.
    bench.run("campaign c.rhai --runs 7 --shard 0/4");
    for command in ["campaign --read c.results", "campaign c.rhai --merge"] {
        assert_says(&bench.run(command).stdout, &["INCOMPLETE: 2 of 7"]);
    }
    // Without `--runs`, the campaign has two runs. It would take five to include run 4.
    assert_says(
        &bench.run("campaign c.rhai").stderr,
        &["leaves out", "--runs 5"],
    );
}

#[test]
fn an_unended_line_is_repaired_only_in_the_campaigns_own_files() {
    let bench = tank_campaign("runs: 2");
    bench.run_campaign("");
    let records = bench.read("c.results/runs.jsonl");
    bench.write("c.results/runs.jsonl", records.trim_end());
    bench.write("c.results/notes.jsonl", "{}");
    assert_eq!(bench.run_campaign("--merge")["passed"], 2);
    assert_eq!(bench.read("c.results/runs.jsonl"), records);
    assert_eq!(bench.read("c.results/notes.jsonl"), "{}");
}

#[test]
fn an_error_or_a_time_out_is_no_pass_and_stops_no_other_run() {
    let bench = tank_campaign(
        r#"limit: "2 s",
        set: #{ misbehaviour: grid(["none", "throw", "hang", "none", "hoard", "none"]) }"#,
    );
    let output = bench.run("campaign c.rhai --threads 2");
    assert_eq!(output.status, Some(1));
    let headline = "FAIL: 3 of 6 runs passed, 2 had an error, 1 passed their limit";
    assert_says(
        &output.stdout,
        &[headline, "tank.rhai:12: the script has thrown", "256 MiB"],
    );
    let records = bench.records("c.results");
    let verdicts: Vec<_> = records.iter().map(|record| &record["verdict"]).collect();
    assert_eq!(
        verdicts,
        ["pass", "error", "timeout", "pass", "error", "pass"]
    );
}
