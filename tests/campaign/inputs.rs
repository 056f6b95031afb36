//! The inputs that each run of a campaign gets, and the campaign files that are refused.
//!
//! `tank_campaign(keys)` makes a folder whose campaign `c.rhai` has those keys, and flies a tank
//! for 20 s. The tank starts with 100 litres, and loses `leak` litres a second (1 by default) while
//! its valve `upper` or `lower` has failed. Its failure `label` is harmless. Its rule `LEVEL`
//! demands 95 litres. `run_campaign` returns the summary as JSON, and each run leaves a *record* in
//! `c.results`.
//!
//! An injected fault is written `PATH@START,DURATION`. In a sequence, `R5` is 5 s after the step
//! above. *Jitter* moves each command's time at random.

use std::collections::BTreeSet;

use serde_json::json;

use crate::bench::Bench;
use crate::tank_campaign;

#[test]
fn a_grid_has_every_point_once() {
    let bench = tank_campaign(
        r#"set: #{ leak: grid([0.1, 2.0]) }, faults: every_failure(["2 s", "18.5 s"])"#,
    );
    // Two leaks, three failure modes and two times.
    assert_eq!(bench.run_campaign("")["runs"], 12);

    let mut points = BTreeSet::new();
    let mut failing_faults = Vec::new();
    for record in bench.records("c.results") {
        let leak = &record["inputs"]["set"]["leak"];
        let fault = record["inputs"]["faults"][0].as_str().unwrap().to_owned();
        if record["verdict"] == "fail" {
            assert_eq!(*leak, 2.0);
            failing_faults.push(fault.clone());
        }
        points.insert((leak.to_string(), fault));
    }
    failing_faults.sort();
    assert_eq!(points.len(), 12);
    // The tank may lose 5 litres. Only the large leak from the early time loses more, and only the
    // two valves leak.
    assert_eq!(failing_faults, ["tank.lower@2s", "tank.upper@2s"]);
}

#[test]
fn every_failure_has_the_modes_of_each_variant_of_the_craft() {
    // There are two variants of the craft, and six modes: three of the tank and three of the spare.
    let bench =
        tank_campaign(r#"set: #{ spare: grid([false, true]) }, faults: every_failure(["1 s"])"#);
    let with_spare = r#"if parameter("spare", false) { create("tank", "spare"); } define_command"#;
    bench.edit("tank.rhai", "define_command", with_spare);
    let summary = bench.run_campaign("");
    assert_eq!(summary["runs"], 12);
    // The spare's three modes cannot be injected into the craft that has no spare.
    assert_eq!(summary["errors"], 3);
}

#[test]
fn a_drawn_duration_is_always_valid_and_a_fault_after_the_end_is_counted() {
    // The normal distribution often gives a negative duration, which is raised to a microsecond.
    // The first fault is due after an hour, long after the flight's 20 s, so every run is
    // incomplete.
    let bench = tank_campaign(
        r#"runs: 8,
        faults: ["tank.label@1h,2s", #{ fault: "tank.label", clears: normal("0.1 s", "9 s") }]"#,
    );
    let summary = bench.run_campaign("");
    assert_eq!(summary["incomplete"], 8);
    assert_eq!(summary["ended_before_a_fault"], 8);
}

const DRAWN_LEAK_AND_FLIPS: &str = r#"set: #{ leak: normal(1.0, 0.1) },
    faults: #{ flip: "ram.data", at: uniform("0 s", "9 s"), count: 2 }"#;

#[test]
fn a_run_follows_from_the_seed_and_its_number_alone() {
    let bench = tank_campaign(DRAWN_LEAK_AND_FLIPS);
    bench.run_campaign("--runs 4 --out four");
    bench.run_campaign("--runs 9 --out nine");
    bench.run_campaign("--runs 4 --out reseeded --seed 5");
    let four = bench.records("four");
    assert_eq!(four, bench.records("nine")[..4]);
    assert_ne!(four[0]["inputs"], four[1]["inputs"]);
    assert_ne!(four[0]["inputs"], bench.records("reseeded")[0]["inputs"]);
}

#[test]
fn a_further_input_leaves_the_other_inputs_as_they_were() {
    let faults_of_last_run = |keys: &str| {
        let bench = tank_campaign(keys);
        bench.run_campaign("--runs 4");
        bench.records("c.results")[3]["inputs"]["faults"].clone()
    };
    let with_poke = format!(r#"{DRAWN_LEAK_AND_FLIPS}, poke: #{{ "tank.flags": uniform(0, 9) }}"#);
    assert_eq!(
        faults_of_last_run(&with_poke),
        faults_of_last_run(DRAWN_LEAK_AND_FLIPS)
    );
}

#[test]
fn a_record_has_the_measures_and_margins_of_its_run() {
    let bench = tank_campaign(
        r#"poke: #{ "tank.flags": 7, "tank.level": 99.0 },
        faults: #{ fault: "tank.upper", at: "2.5 s", clears: "3 s" },
        measures: #{
            low: min_of("tank.level"),
            high: max_of("tank.level"),
            flags: last_of("tank.flags"),
        }"#,
    );
    assert_eq!(bench.run("campaign c.rhai").status, Some(0));
    let record = &bench.records("c.results")[0];
    // The valve is failed from 2.5 s to 5.5 s, so the tank loses a litre at 3 s, 4 s and 5 s. That
    // takes it from 99 to 96 litres, which is 1 above its limit.
    assert_eq!(
        record["measures"],
        json!({ "low": 96.0, "high": 99.0, "flags": 7 })
    );
    // A margin is how far the worst value stayed inside a rule's limit.
    assert_eq!(record["margins"], json!({ "LEVEL": 1.0 }));
}

#[test]
fn jitter_moves_each_command_within_its_range_and_keeps_their_order() {
    let bench = tank_campaign("");
    let sequence =
        "R5 NOTHING\nR5 NOTHING\nR5 NOTHING\nR0.1 NOTHING\nC NOTHING\n@IMMEDIATE\nNOTHING";
    bench.write("a.seqn", sequence);
    let also_completes = "{ command_executed(command.tag); command_completed(command.tag) }";
    bench.edit("tank.rhai", "command_executed(command.tag)", also_completes);

    let mut whole_seconds_of_first = BTreeSet::new();
    for seed in 0..12 {
        let report = bench.validate(&format!("tank.rhai a.seqn --jitter=-1s..2s --seed {seed}"));
        let due_times = report.due_times();
        let [ref timed @ .., after_completion, immediate] = due_times[..] else {
            panic!("{due_times:?}");
        };
        for (due, planned) in timed.iter().zip([5.0, 10.0, 15.0, 15.1]) {
            assert!(
                (planned - 1.0..=planned + 2.0).contains(due),
                "{due_times:?}"
            );
        }
        assert!(timed.is_sorted(), "{due_times:?}");
        let completion = timed[3];
        assert!(
            (completion..=completion + 2.0).contains(&after_completion),
            "{due_times:?}"
        );
        assert_eq!(immediate, 0.0);
        whole_seconds_of_first.insert(timed[0] as u8);
    }
    // The first command is planned for 5 s, so the jitter puts it between 4 s and 7 s.
    assert_eq!(whole_seconds_of_first, [4, 5, 6].into());
}

/// Asserts that a campaign with these keys is refused, on this line, before any run is flown.
#[track_caller]
fn assert_refused_on_line(line: usize, keys: &str, cause: &str) {
    let bench = tank_campaign(keys);
    bench.assert_refused("campaign c.rhai", &[&format!("c.rhai:{line}"), cause]);
    assert!(!bench.path("c.results").exists());
}

#[test]
fn a_wrong_distribution_is_refused_on_its_own_line() {
    // The call of `campaign` is on line 1 of the file, and the given keys are on line 3.
    for (keys, cause) in [
        ("set: #{ leak: uniform(2.0, 1.0) }", "least value first"),
        (
            r#"set: #{ leak: uniform(1, "2 s") }"#,
            "two numbers, or two times",
        ),
        ("set: #{ leak: grid([]) }", "empty"),
    ] {
        assert_refused_on_line(3, keys, cause);
    }
}

#[test]
fn a_wrong_campaign_is_refused_on_the_line_of_its_call() {
    for (keys, cause) in [
        ("rnus: 3", "did you mean `runs`"),
        ("set: #{ leak: uniform(1.0, 2.0) }", "how many `runs`"),
        (
            r#"faults: #{ fault: "tank.upper", chance: 2 }"#,
            "from 0 to 1",
        ),
        (
            r#"faults: #{ flip: "ram.data", count: 2000 }"#,
            "1000 faults",
        ),
        (
            r#"faults: #{ flip: "ram.data", clears: "1 s" }"#,
            "no `clears`",
        ),
        (
            r#"faults: #{ fault: grid(["tank.upper", "tank.lower"]), count: 70 }"#,
            "the grid has more",
        ),
        (r#"jitter: "1 s""#, "uniform"),
        (r#"sequences: "none.seqn""#, "none.seqn"),
    ] {
        assert_refused_on_line(1, keys, cause);
    }
}

#[test]
fn a_campaign_that_does_not_fit_its_craft_is_refused() {
    for (keys, cause) in [
        ("set: #{ lake: 1.0 }", "did you mean `leak`"),
        (r#"poke: #{ "tank.levle": 1.0 }"#, "levle"),
        (
            r#"faults: grid(["tank.upper", "tank.uper"])"#,
            "did you mean `upper`",
        ),
        (r#"faults: #{ fault: "tank.upper", at: "soon" }"#, "soon"),
        (
            r#"faults: #{ flip: "tank.level" }, runs: 1"#,
            "not made of bits",
        ),
        (
            r#"faults: every_failure("ram", ["1 s"])"#,
            "declares no failure",
        ),
        (
            r#"measures: #{ a: last_of("tank.depth") }"#,
            "the measure `a`",
        ),
        (r#"measures: #{ a: max_of("ram.data") }"#, "give an index"),
    ] {
        assert_refused_on_line(1, keys, cause);
    }
}

#[test]
fn a_script_that_defines_no_campaign_is_refused() {
    let bench = Bench::with(&[("c.rhai", "let x = 1;")]);
    bench.assert_refused("campaign c.rhai", &["never calls `campaign`"]);
}
