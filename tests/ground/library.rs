//! `@ACTIVATE`, `@LOAD` and `B` tags.

use serde_json::Value as Json;

use crate::{Folder, Output};

const HEAT: &str =
    "@INPUT_PARAMS_BEGIN\nheater ENUM Load \"\" \"HEATER_A, HEATER_B\"\nms UINT \"1...900\"\n@INPUT_PARAMS_END
B1 POWER heater \"ON\"\nC NO_OP\nB4 POWER heater \"OFF\"";

const TWICE: &str = r#"{"id": "two.no_ops", "metadata": {"lgo": true}, "parameters": [{"name": "n", "type": "INT", "allowable_ranges": [{"min": 0, "max": 9}]}],
"steps": [{"type": "command", "stem": "NO_OP", "args": [], "time": {"type": "BLOCK_RELATIVE", "tag": "00:00:01"}},
{"type": "command", "stem": "NO_OP", "args": [], "time": {"type": "COMMAND_RELATIVE", "tag": "00:00:01"}}]}"#;

fn fly(craft: &str, sequence: &str, options: &str) -> Output {
    let library = [
        ("lib/heat.seqn", HEAT),
        ("lib/twice.seq.json", TWICE),
        ("lib/loop.seqn", "R1 @ACTIVATE(\"loop\")"),
        ("lib/dated.seqn", "A2030-001T00:00:02 NO_OP"),
        ("lib/bad.seqn", "\nC POWER 1"),
    ];
    Folder::with(&[&library[..], &[("a.seqn", sequence)]].concat())
        .run(&format!("validate {craft} a.seqn --json {options}"))
}

/// Each command's file, line and due time in tenths of a second. All must have been executed soon after.
#[track_caller]
fn timeline(report: &Json) -> Vec<(&str, u64, i64)> {
    let mut commands = Vec::from_iter(report["commands"].as_array().unwrap().iter().map(
        |command| {
            let [due, executed] = ["due", "executed"].map(|key| command[key].as_f64().unwrap());
            assert!((0.0..0.55).contains(&(executed - due)), "{command}");
            (
                command["file"].as_str().unwrap(),
                command["line"].as_u64().unwrap(),
                (10.0 * due) as i64,
            )
        },
    ));
    commands.sort_by_key(|(.., due)| *due);
    commands
}

#[test]
fn an_activated_sequence_runs_beside_its_parent_with_its_parameters() {
    for craft in ["galileo", "cassini"] {
        let report = fly(
            craft,
            "R10 @ACTIVATE(\"d:/eng/heat.mod\") \"HEATER_B\" 5\nR3 NO_OP\nB20 NO_OP",
            "--library lib",
        )
        .json();
        let mut commands = timeline(&report);
        commands.retain(|&(_, line, _)| line != 6);
        assert_eq!(
            commands,
            [
                ("lib/heat.seqn", 5, 110),
                ("a.seqn", 2, 130),
                ("lib/heat.seqn", 7, 140),
                ("a.seqn", 3, 200)
            ]
        );
        assert!(report.to_string().contains(r#"\"HEATER_B\" \"OFF\""#));
    }
}

#[test]
fn one_that_starts_on_a_completion_counts_from_that() {
    let sequence =
        "R1 SCAN_SLEW 95 0\nC @ACTIVATE(\"two.no_ops\") 3\nR0.5 SAFE\nR10 @ACTIVATE(\"twice\") 4";
    let report = fly("galileo", sequence, "--library lib").json();
    let commands = timeline(&report);
    let since = Vec::from_iter(commands[1..].iter().map(|(.., due)| due - commands[1].2));
    assert!((65..70).contains(&commands[1].2), "{commands:?}");
    assert_eq!(since, [0, 5, 15, 110, 120]);
    assert_eq!(
        report["digest"],
        fly("galileo", sequence, "--library lib --threads 1 --slice 7ms").json()["digest"]
    );
}

#[test]
fn a_load_keeps_its_values_for_the_activation_unless_the_sequence_goes_at_once() {
    let report = fly(
        "cassini",
        "R1 @LOAD(\"/d/heat.seq\") \"HEATER_A\" 1\nR1 @LOAD(\"twice\") 0\nR8 @ACTIVATE(\"heat\")",
        "--library lib",
    )
    .json();
    let commands = timeline(&report);
    assert_eq!([commands[0].2, commands[1].2, commands[2].2], [30, 40, 110]);
}

#[test]
fn engines_are_used_again_once_they_are_free() {
    let report = fly(
        "cassini",
        &"R2 @ACTIVATE(\"twice\") 0\n".repeat(20),
        "--library lib",
    )
    .json();
    assert_eq!(
        (timeline(&report).len(), &report["warnings"]),
        (40, &Json::Array(Vec::new()))
    );
    fly(
        "cassini",
        &"R0 @ACTIVATE(\"twice\") 0\n".repeat(5),
        "--library lib",
    )
    .says(2, &["a.seqn:5", "at most 4"]);
}

#[test]
fn what_cannot_be_started_is_refused_on_its_line() {
    for (step, place, cause) in [
        ("C @ACTIVATE(\"haet\")", "a.seqn:1", "did you mean `heat`"),
        (
            "C @ACTIVATE(\"heat\") \"HEATER_A\"",
            "a.seqn:1",
            "has 2 parameter(s)",
        ),
        (
            "C @ACTIVATE(\"heat\") \"CAMERA\" 1",
            "a.seqn:1",
            "not among HEATER_A, HEATER_B",
        ),
        (
            "C @LOAD(\"heat\") \"HEATER_A\" 901",
            "a.seqn:1",
            "not among 1...900",
        ),
        ("C @ACTIVATE(\"twice\") 1.5", "a.seqn:1", "1.5 is no INT"),
        ("C @ACTIVATE(\"loop\")", "loop.seqn:1", "32 deep"),
        (
            "R600 @ACTIVATE(\"dated\")",
            "dated.seqn:1",
            "before its sequence is started",
        ),
        ("C @ACTIVATE(\"bad\")", "bad.seqn:2", "POWER"),
        (
            "R1 SCAN_SLEW 95 0\nC @ACTIVATE(\"twice\") 1",
            "a.seqn:2",
            "no command waits",
        ),
        (
            "R1 SCAN_SLEW 95 0\nC @LOAD(\"twice\") 1\nB90 NO_OP\nC NO_OP",
            "a.seqn:2",
            "no command waits",
        ),
    ] {
        fly("galileo", step, "--library lib").says(2, &[place, cause]);
    }
    fly("galileo", "C @ACTIVATE(\"heat\")", "").says(2, &["a.seqn:1", "--library"]);
}
