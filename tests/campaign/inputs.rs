//! What each run gets.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};

use crate::bench::Bench;
use crate::campaign;

#[test]
fn a_grid_has_every_point_once() {
    let bench =
        campaign(r#"set: #{ leak: grid([0.1, 2.0]) }, faults: every_failure(["2 s", "18.5 s"])"#);
    assert_eq!(bench.fly("")["runs"], 12);
    let point = |it: &Json| {
        format!(
            "{} {} {}",
            it["inputs"]["set"]["leak"], it["inputs"]["faults"][0], it["verdict"]
        )
    };
    let points = BTreeSet::from_iter(bench.records("c.results").iter().map(point));
    assert_eq!(points.len(), 12);
    let failing = Vec::from_iter(points.iter().filter_map(|it| it.strip_suffix(" \"fail\"")));
    assert_eq!(failing, ["2.0 \"tank.lower@2s\"", "2.0 \"tank.upper@2s\""]);
}

#[test]
fn every_failure_has_the_modes_of_each_variant_of_the_craft() {
    let bench = campaign(r#"set: #{ spare: grid([false, true]) }, faults: every_failure(["1 s"])"#);
    bench.edit(
        "tank.rhai",
        "define_command",
        r#"if parameter("spare", false) { create("tank", "spare"); } define_command"#,
    );
    let summary = bench.fly("");
    assert_eq!(
        (&summary["runs"], &summary["errors"]),
        (&12.into(), &3.into())
    );
}

#[test]
fn a_fault_lasts_some_time_and_one_that_comes_too_late_is_counted() {
    let bench = campaign(
        r#"runs: 8, faults: ["tank.label@1h,2s", #{ fault: "tank.label", clears: normal("0.1 s", "9 s") }]"#,
    );
    let summary = bench.fly("");
    assert_eq!(
        (&summary["incomplete"], &summary["ended_before_a_fault"]),
        (&8.into(), &8.into())
    );
}

#[test]
fn a_run_follows_from_the_seed_and_its_number_alone() {
    let keys = r#"set: #{ leak: normal(1.0, 0.1) }, faults: #{ flip: "ram.data", at: uniform("0 s", "9 s"), count: 2 }"#;
    let (bench, wider) = (
        campaign(keys),
        campaign(&format!(
            "{keys}, poke: #{{ \"tank.flags\": uniform(0, 9) }}"
        )),
    );
    [
        "--runs 4 --out a",
        "--runs 9 --out b",
        "--runs 4 --out c --seed 5",
    ]
    .iter()
    .for_each(|it| drop(bench.fly(it)));
    let (few, more, other) = (bench.records("a"), bench.records("b"), bench.records("c"));
    assert!(
        few[..] == more[..4]
            && few[0]["inputs"] != other[0]["inputs"]
            && few[0]["inputs"] != few[1]["inputs"]
    );
    wider.fly("--runs 4");
    assert_eq!(
        wider.records("c.results")[3]["inputs"]["faults"],
        few[3]["inputs"]["faults"]
    );
}

#[test]
fn measures_and_margins_are_the_runs_own() {
    let measures = r#"#{ low: min_of("tank.level"), high: max_of("tank.level"), flags: last_of("tank.flags") }"#;
    let bench = campaign(&format!(
        r#"poke: #{{ "tank.flags": 7, "tank.level": 99.0 }}, faults: #{{ fault: "tank.upper", at: "2.5 s", clears: "3 s" }}, measures: {measures}"#
    ));
    assert_eq!(bench.run("campaign c.rhai").status, Some(0));
    let record = &bench.records("c.results")[0];
    assert_eq!(
        (&record["measures"], &record["margins"]),
        (
            &json!({ "low": 96.0, "high": 99.0, "flags": 7 }),
            &json!({ "LEVEL": 1.0 })
        )
    );
}

#[test]
fn jitter_moves_each_command_within_its_range_and_keeps_their_order() {
    let bench = campaign("");
    bench.write(
        "a.seqn",
        &format!(
            "{}R0.1 NOTHING\nC NOTHING\n@IMMEDIATE\nNOTHING",
            "R5 NOTHING\n".repeat(3)
        ),
    );
    bench.edit(
        "tank.rhai",
        "command_executed(command.tag)",
        "{ command_executed(command.tag); command_completed(command.tag) }",
    );
    let mut firsts = BTreeSet::new();
    for seed in 0..12 {
        let dues = bench
            .validate(&format!("tank.rhai a.seqn --jitter=-1s..2s --seed {seed}"))
            .dues();
        let is_within = dues
            .iter()
            .zip([5.0, 10.0, 15.0, 15.1])
            .all(|(due, own)| (own - 1.0..=own + 2.0).contains(due));
        assert!(
            is_within && dues[..5].is_sorted() && dues[4] <= dues[3] + 2.0 && dues[5] == 0.0,
            "{dues:?}"
        );
        firsts.insert(dues[0] as u8);
    }
    assert_eq!(firsts, [4, 5, 6].into());
}

#[test]
fn a_wrong_campaign_is_refused_before_any_run() {
    let cases = [
        ("rnus: 3", "c.rhai:1", "did you mean `runs`"),
        (
            "set: #{ leak: uniform(2.0, 1.0) }",
            "c.rhai:3",
            "least value first",
        ),
        (
            "set: #{ leak: uniform(1, \"2 s\") }",
            "c.rhai:3",
            "two numbers, or two times",
        ),
        ("set: #{ leak: grid([]) }", "c.rhai:3", "empty"),
        (
            "set: #{ leak: uniform(1.0, 2.0) }",
            "c.rhai:1",
            "how many `runs`",
        ),
        ("set: #{ lake: 1.0 }", "c.rhai:1", "did you mean `leak`"),
        ("poke: #{ \"tank.levle\": 1.0 }", "c.rhai:1", "levle"),
        (
            "faults: grid([\"tank.upper\", \"tank.uper\"])",
            "c.rhai:1",
            "did you mean `upper`",
        ),
        (
            "faults: #{ fault: \"tank.upper\", at: \"soon\" }",
            "c.rhai:1",
            "soon",
        ),
        (
            "faults: #{ fault: \"tank.upper\", chance: 2 }",
            "c.rhai:1",
            "from 0 to 1",
        ),
        (
            "faults: #{ flip: \"tank.level\" }, runs: 1",
            "c.rhai:1",
            "not made of bits",
        ),
        (
            "faults: #{ flip: \"ram.data\", count: 2000 }",
            "c.rhai:1",
            "1000 faults",
        ),
        (
            "faults: #{ fault: grid([\"tank.upper\", \"tank.lower\"]), count: 70 }",
            "c.rhai:1",
            "the grid has more",
        ),
        (
            "faults: every_failure(\"ram\", [\"1 s\"])",
            "c.rhai:1",
            "declares no failure",
        ),
        (
            "measures: #{ a: last_of(\"tank.depth\") }",
            "c.rhai:1",
            "the measure `a`",
        ),
        (
            "measures: #{ a: max_of(\"ram.data\") }",
            "c.rhai:1",
            "give an index",
        ),
        (
            "faults: #{ flip: \"ram.data\", clears: \"1 s\" }",
            "c.rhai:1",
            "no `clears`",
        ),
        ("jitter: \"1 s\"", "c.rhai:1", "uniform"),
        ("sequences: \"none.seqn\"", "c.rhai:1", "none.seqn"),
    ];
    for (keys, place, cause) in cases {
        let bench = campaign(keys);
        bench.assert_refused("campaign c.rhai", &[place, cause]);
        assert!(!bench.path("c.results").exists());
    }
    Bench::with(&[("c.rhai", "let x = 1;")])
        .assert_refused("campaign c.rhai", &["never calls `campaign`"]);
}
