//! Tests of sequences that start others from a library, with `@ACTIVATE` and `@LOAD`.
//!
//! A `B` time tag counts from the start of its own sequence.
//!
//! In a sequence, `R5` is 5 s after the step above, and `C` waits for the step above to complete.
//! `@LOAD` gives a sequence its arguments, and `@ACTIVATE` starts it. A *sequence engine* is one of
//! the slots in which the craft runs a sequence. A *digest* is a hash of a craft's whole state.

use serde_json::{Value as Json, json};

use crate::{Folder, Output};

/// Has a heater on from 1 s to 4 s after its start. Its commands are on the lines 5, 6 and 7.
const HEAT: &str = r#"@INPUT_PARAMS_BEGIN
    heater ENUM Load "" "HEATER_A, HEATER_B"
    ms UINT "1...900"
    @INPUT_PARAMS_END
    B1 POWER heater "ON"
    C NO_OP
    B4 POWER heater "OFF""#;

/// Has a `NO_OP` at 1 s and at 2 s after its start. It starts as soon as it is loaded, by the
/// metadata `lgo` ("load and go").
const TWICE: &str = r#"{
    "id": "two.no_ops",
    "metadata": {"lgo": true},
    "parameters": [{"name": "n", "type": "INT", "allowable_ranges": [{"min": 0, "max": 9}]}],
    "steps": [
        {"type": "command", "stem": "NO_OP", "args": [],
         "time": {"type": "BLOCK_RELATIVE", "tag": "00:00:01"}},
        {"type": "command", "stem": "NO_OP", "args": [],
         "time": {"type": "COMMAND_RELATIVE", "tag": "00:00:01"}}
    ]
}"#;

/// A folder with the library in `lib`, and `sequence` in `a.seqn`.
fn folder_with(sequence: &str) -> Folder {
    Folder::with(&[
        ("a.seqn", sequence),
        ("lib/heat.seqn", HEAT),
        ("lib/twice.seq.json", TWICE),
        ("lib/loop.seqn", r#"R1 @ACTIVATE("loop")"#),
        ("lib/dated.seqn", "A2030-001T00:00:02 NO_OP"),
        ("lib/bad.seqn", "\nC POWER 1"),
    ])
}

/// Validates `sequence` on a built-in craft, with the library. The report is printed as JSON.
fn fly(craft: &str, sequence: &str) -> Output {
    folder_with(sequence).run(&format!("validate {craft} a.seqn --json --library lib"))
}

/// A command in a report.
#[derive(Debug, PartialEq)]
struct Flown<'a> {
    file: &'a str,
    line: u64,
    /// When it was due, in tenths of a second.
    due_tenths: i64,
}

impl<'a> Flown<'a> {
    fn new(file: &'a str, line: u64, due_tenths: i64) -> Self {
        Self {
            file,
            line,
            due_tenths,
        }
    }
}

/// The commands of a report in the order of time. Each must have been executed soon after it was
/// due.
#[track_caller]
fn timeline(report: &Json) -> Vec<Flown<'_>> {
    let mut commands = Vec::new();
    for command in report["commands"].as_array().unwrap() {
        let due = command["due"].as_f64().unwrap();
        let delay = command["executed"].as_f64().unwrap() - due;
        // The times are in seconds.
        assert!((0.0..0.55).contains(&delay), "{command}");
        commands.push(Flown {
            file: command["file"].as_str().unwrap(),
            line: command["line"].as_u64().unwrap(),
            due_tenths: (10.0 * due) as i64,
        });
    }
    commands.sort_by_key(|command| command.due_tenths);
    commands
}

#[track_caller]
fn due_tenths(report: &Json) -> Vec<i64> {
    timeline(report)
        .iter()
        .map(|command| command.due_tenths)
        .collect()
}

#[test]
fn an_activated_sequence_runs_beside_its_parent_with_its_parameters() {
    let sequence = r#"R10 @ACTIVATE("d:/eng/heat.mod") "HEATER_B" 5
        R3 NO_OP
        B20 NO_OP"#;
    for craft in ["galileo", "cassini"] {
        let report = fly(craft, sequence).json();
        let mut commands = timeline(&report);
        // The `NO_OP` on line 6 of `HEAT` waits for a completion, whose time differs between the
        // crafts.
        commands.retain(|command| command.line != 6);
        // Each has its file, its line, and when it is due in tenths of a second. `HEAT` starts at
        // 10 s, so its commands are due at 11 s and 14 s.
        let expected = [
            Flown::new("lib/heat.seqn", 5, 110),
            Flown::new("a.seqn", 2, 130),
            Flown::new("lib/heat.seqn", 7, 140),
            Flown::new("a.seqn", 3, 200),
        ];
        assert_eq!(commands, expected);
        let mut reported = report["commands"].as_array().unwrap().iter();
        assert!(reported.any(|command| command["arguments"] == r#""HEATER_B" "OFF""#));
    }
}

#[test]
fn a_sequence_that_starts_on_a_completion_counts_from_that() {
    let sequence = r#"
        R1 SCAN_SLEW 95 0
        C @ACTIVATE("two.no_ops") 3
        R0.5 SAFE
        R10 @ACTIVATE("twice") 4"#;
    let report = fly("galileo", sequence).json();
    let due = due_tenths(&report);
    let safe_due = due[1];
    // The slew starts at 1 s, and takes 5 s from 90 to 95 degrees. `SAFE` is due 0.5 s after the
    // slew has completed.
    assert!((65..70).contains(&safe_due), "{due:?}");
    let after_safe: Vec<i64> = due[2..].iter().map(|due| due - safe_due).collect();
    // `TWICE` has commands 1 s and 2 s after its start. It starts 0.5 s before `SAFE`, and again
    // 10 s after `SAFE`.
    assert_eq!(after_safe, [5, 15, 110, 120]);

    let on_one_thread = "validate galileo a.seqn --json --library lib --threads 1 --slice 7ms";
    assert_eq!(
        folder_with(sequence).run(on_one_thread).json()["digest"],
        report["digest"]
    );
}

#[test]
fn a_load_keeps_its_values_for_the_activation_unless_the_sequence_goes_at_once() {
    let sequence = r#"
        R1 @LOAD("/d/heat.seq") "HEATER_A" 1
        R1 @LOAD("twice") 0
        R8 @ACTIVATE("heat")"#;
    let due = due_tenths(&fly("cassini", sequence).json());
    // `TWICE` starts when it is loaded, at 2 s, so its commands are due at 3 s and 4 s. `HEAT`
    // starts only when it is activated, at 10 s, and its first command is due 1 s later.
    assert_eq!(due[..3], [30, 40, 110]);
}

#[test]
fn sequence_engines_are_used_again_once_they_are_free() {
    let one_after_another = "R2 @ACTIVATE(\"twice\") 0\n".repeat(20);
    let report = fly("cassini", &one_after_another).json();
    assert_eq!(timeline(&report).len(), 40);
    assert_eq!(report["warnings"], json!([]));

    let all_at_once = "R0 @ACTIVATE(\"twice\") 0\n".repeat(5);
    fly("cassini", &all_at_once).assert_refused(&["a.seqn:5", "at most 4"]);
}

#[test]
fn a_wrong_name_or_value_is_refused_on_its_line() {
    for (step, cause) in [
        (r#"C @ACTIVATE("haet")"#, "did you mean `heat`"),
        (r#"C @ACTIVATE("heat") "HEATER_A""#, "has 2 parameter(s)"),
        (
            r#"C @ACTIVATE("heat") "CAMERA" 1"#,
            "not among HEATER_A, HEATER_B",
        ),
        (r#"C @LOAD("heat") "HEATER_A" 901"#, "not among 1...900"),
        (r#"C @ACTIVATE("twice") 1.5"#, "1.5 is no INT"),
    ] {
        fly("galileo", step).assert_refused(&["a.seqn:1", cause]);
    }
}

#[test]
fn a_fault_of_a_started_sequence_is_refused_on_that_sequences_line() {
    fly("galileo", r#"C @ACTIVATE("loop")"#).assert_refused(&["loop.seqn:1", "32 deep"]);
    fly("galileo", r#"C @ACTIVATE("bad")"#).assert_refused(&["bad.seqn:2", "POWER"]);
    fly("galileo", r#"R600 @ACTIVATE("dated")"#)
        .assert_refused(&["dated.seqn:1", "before its sequence is started"]);
}

#[test]
fn a_start_on_a_completion_is_refused_if_no_command_waits_for_that() {
    let as_last_step = r#"R1 SCAN_SLEW 95 0
        C @ACTIVATE("twice") 1"#;
    let before_a_fixed_time = r#"R1 SCAN_SLEW 95 0
        C @LOAD("twice") 1
        B90 NO_OP
        C NO_OP"#;
    for sequence in [as_last_step, before_a_fixed_time] {
        fly("galileo", sequence).assert_refused(&["a.seqn:2", "no command waits"]);
    }
}

#[test]
fn without_a_library_no_sequence_can_be_started() {
    folder_with(r#"C @ACTIVATE("heat")"#)
        .run("validate galileo a.seqn --json")
        .assert_refused(&["a.seqn:1", "--library"]);
}
