//! Tests that what is flown is what the sequence file says: which sequence of the library a name
//! means, which sequence engine runs it, its epoch, and how F Prime's steps wait.
//!
//! Most tests fly the dial, a small craft that [`DIAL`] describes. In a sequence, `R5` is 5 s after
//! the step above, `B5` is 5 s after the sequence's start, and `C` waits for the step above to
//! complete. `@ACTIVATE` starts a sequence of the library on a free engine.
//!
//! To *fly* a sequence is to run it with `flatsat validate`. A *sequence engine* is one of the
//! slots in which the craft runs a sequence, and an *epoch* is the date from which `E` steps count.
//! F Prime is a flight software framework with its own format of sequence. The dial's `SET` sets
//! `dial.level`, its `SLOW` takes 2 s to complete, its `MUTE` never completes, its `WRONG` is
//! rejected, and its `LOST` is never executed.
//!
//! `assert_violations` asserts that a report has just the given violations. Each has its rule, the
//! line of the sequence that is blamed, and its times in seconds, which may be up to 0.2 s late.

use crate::bench::{Bench, DIAL, Report, assert_says, violation};

/// The arguments of `validate`. The craft `.` is the folder's `craft.rhai`.
const FLIGHT: &str = ". a.seqn --library lib";

/// The files of a library, each as its name and its text.
type Library<'a> = [(&'a str, &'a str)];

fn bench(sequence: &str, library: &Library) -> Bench {
    let bench = Bench::with(&[("craft.rhai", DIAL), ("a.seqn", sequence)]);
    for (name, text) in library {
        bench.write(&format!("lib/{name}"), text);
    }
    bench
}

fn fly(sequence: &str, library: &Library) -> Report {
    bench(sequence, library).validate(FLIGHT)
}

#[track_caller]
fn assert_refused(sequence: &str, library: &Library, parts: &[&str]) {
    bench(sequence, library).assert_refused(&format!("validate {FLIGHT}"), parts);
}

/// Flies a sequence in F Prime's format on the dial.
fn fly_f_prime(sequence: &str) -> Report {
    Bench::with(&[("craft.rhai", DIAL), ("a.seq", sequence)]).validate(". a.seq")
}

#[test]
fn a_name_in_the_library_matches_whole() {
    let library = [
        ("heat.v1.seqn", "B1 SET 1"),
        ("warm.seqn", "@ID \"heat.v2\"\nB2 SET 1"),
    ];
    let activate = |name: &str| format!(r#"R0 @ACTIVATE("{name}")"#);
    assert_eq!(fly(&activate("heat.v1"), &library).execution_times(), [1.0]);
    assert_eq!(
        fly(&activate("/eng/heat.v1.mod"), &library).execution_times(),
        [1.0]
    );
    assert_eq!(fly(&activate("heat.v2"), &library).execution_times(), [2.0]);
    for unknown in ["heat", "heat.v3", "warm.v2"] {
        assert_refused(
            &activate(unknown),
            &library,
            &["a.seqn:1", "unknown sequence"],
        );
    }
}

#[test]
fn a_name_that_two_sequences_have_is_refused() {
    let library = [
        ("heat.seqn", "B1 SET 1"),
        ("warm.seqn", "@ID \"heat\"\nB2 SET 1"),
    ];
    assert_refused(r#"R0 @ACTIVATE("heat")"#, &library, &["a.seqn:1", "both"]);
}

#[test]
fn a_named_engine_runs_the_sequence() {
    let sequence = r#"R1 @LOAD("b")
        @ENGINE 3
        R0 @ACTIVATE("b")
        R20 @ACTIVATE("b")
        @ENGINE 2"#;
    let bench = bench(sequence, &[("b.seqn", "B1 SET 1\nB9 SET 0")]);
    // The dial is made to print each command's queue, which has the number of its engine.
    bench.edit(
        "craft.rhai",
        "let tag = command.tag;",
        "let tag = command.tag; print(command.queue);",
    );
    let engine_of_each_command = bench.validate(FLIGHT).printed;
    assert_eq!(engine_of_each_command, ["3", "3", "2", "2"]);
}

#[test]
fn an_engine_that_is_busy_or_missing_is_refused() {
    let library = [("b.seqn", "B1 SET 1\nB9 SET 0")];
    let overlapping = r#"R1 @ACTIVATE("b")
        @ENGINE 2
        R5 @ACTIVATE("b")
        @ENGINE 2"#;
    assert_refused(
        overlapping,
        &library,
        &["a.seqn:3", "engine 2 is still running"],
    );
    assert_refused(
        "R1 @ACTIVATE(\"b\")\n@ENGINE 4",
        &library,
        &["a.seqn:1", "no engine 4"],
    );
}

#[test]
fn an_engine_that_is_found_busy_only_in_flight_is_a_violation() {
    // Only the flight shows that this sequence takes 2 s.
    let library = [("b.seqn", "B0 SLOW\nC SET 1")];
    let start_again_after = |seconds: u8| {
        let sequence = format!(
            r#"R1 @ACTIVATE("b")
            @ENGINE 2
            R{seconds} @ACTIVATE("b")
            @ENGINE 2"#
        );
        fly(&sequence, &library)
    };
    start_again_after(2).assert_passes();
    start_again_after(1).assert_violations(&[violation("COMMAND_EARLY").on_line(3).at_time(2.0)]);

    let three_starts = "R0.1 @ACTIVATE(\"b\")\n".repeat(3) + "R9 SET 0";
    let report = fly(&three_starts, &library);
    assert_eq!(report.violations[0].line, Some(3));
    assert_says(&report.violations[0].message, &["all 3 engine(s)"]);
}

#[test]
fn a_sequence_keeps_its_engine_until_its_last_step() {
    let sequence = "R1 @ACTIVATE(\"b\")\n".repeat(3) + r#"R200 @NOTE("done")"#;
    assert_refused(
        &sequence,
        &[("b.seqn", "B100 SET 1")],
        &["a.seqn:3", "at most 3"],
    );
}

#[test]
fn an_activation_may_not_be_due_before_the_steps_above_it() {
    let library = [("b.seqn", "B1 SET 1")];
    for sequence in [
        "B9 SET 1\nB5 @ACTIVATE(\"b\")",
        "B9 @ACTIVATE(\"b\")\nB5 SET 1",
    ] {
        assert_refused(sequence, &library, &["a.seqn:2", "before a step above it"]);
    }

    // The wait for `SLOW` ends at 3 s.
    let start_at = |seconds: u8| {
        fly(
            &format!("B1 SLOW\nC SET 1\nB{seconds} @ACTIVATE(\"b\")"),
            &library,
        )
    };
    start_at(2).assert_violations(&[violation("COMMAND_EARLY").on_line(3).at_time(2.0)]);
    start_at(3).assert_passes();
}

#[test]
fn an_epoch_is_honoured_where_it_is_a_date_and_else_refused() {
    let library = [("b.seqn", "E00:00:10 SET 1")];
    let with_epoch = |epoch: &str| format!("R1 @ACTIVATE(\"b\")\n@EPOCH \"{epoch}\"");
    let bench = bench(&with_epoch("2030-001T00:01:00"), &library);
    let report = bench.validate(&format!("{FLIGHT} --epoch 2030-001T00:00:00"));
    // The child's epoch is 60 s after the start, and its step is 10 s after that.
    assert_eq!(report.execution_times(), [70.0]);
    assert_refused(&with_epoch("DUSK"), &library, &["a.seqn:1", "DUSK"]);

    let json = r#"{"id": "a", "metadata": {}, "steps": [
        {"type": "activate", "sequence": "b", "epoch": "DUSK",
         "time": {"type": "COMMAND_RELATIVE", "tag": "00:00:01"}}]}"#;
    bench.write("a.json", json);
    bench.assert_refused("validate . a.json --library lib", &["a.json:2", "DUSK"]);
}

#[test]
fn a_declaration_on_one_line_has_its_limits() {
    let passes_nine = r#"R1 @ACTIVATE("b") 9"#;
    let declaring = |limits: &str| format!("@INPUT_PARAMS level {{{limits}}}\nB1 SET level");
    for limits in [
        r#""type": "INT", "allowable_ranges": "1...5""#,
        r#""allowable_ranges": [{"min": 1, "max": 5}]"#,
        r#""allowable_values": "1, 2""#,
        r#""type": "STRING""#,
    ] {
        assert_refused(
            passes_nine,
            &[("b.seqn", &declaring(limits))],
            &["a.seqn:1"],
        );
    }

    let misspelt = declaring(r#""allowable_range": "1...5""#);
    assert_refused(passes_nine, &[("b.seqn", &misspelt)], &["b.seqn:1"]);

    let wide_enough = declaring(r#""type": "INT", "allowable_ranges": "1...9""#);
    fly(passes_nine, &[("b.seqn", &wide_enough)]).assert_passes();
}

#[test]
fn load_and_go_can_be_written_as_the_sequences_metadata() {
    // A "load and go" sequence starts when it is loaded, and so adds its command to the flight.
    let commands_flown = |loaded: &str| {
        fly("R1 SET 1\nR1 @LOAD(\"b\")", &[("b.seqn", loaded)])
            .commands
            .len()
    };
    assert_eq!(commands_flown("@METADATA \"lgo\" true\nR1 SET 1"), 2);
    assert_eq!(commands_flown("@METADATA \"lgo\" false\nR1 SET 1"), 1);
    // Metadata below a step belongs to that step.
    assert_eq!(commands_flown("R1 SET 1\n@METADATA \"lgo\" true"), 1);
}

#[test]
fn a_dated_step_of_f_prime_waits_for_the_command_before_it() {
    let report = fly_f_prime(
        "A2030-001T00:00:00 SLOW
         A2030-001T00:00:01 SLOW
         A2030-001T00:00:09 SET 1",
    );
    assert_eq!(report.due_times(), [0.0, 2.0, 9.0]);
    assert_eq!(report.execution_times(), [0.0, 2.0, 9.0]);
    report.assert_passes();
}

#[test]
fn a_failed_command_ends_an_f_prime_sequence() {
    for failing in ["WRONG", "LOST", "MUTE"] {
        let report = fly_f_prime(&format!(
            "R00:00:01 {failing}
             A2030-001T00:01:00 SET 1
             R00:00:01 SET 2"
        ));
        assert!(
            report.broken_rules().contains(&"COMMAND_INCOMPLETE"),
            "{failing}"
        );
        assert_eq!(report.commands[1].executed, None, "{failing}");
        assert_eq!(report.commands[2].executed, None, "{failing}");
        assert_says(&report.incomplete[0].message, &["2 commands", "a.seq:2"]);
    }
}

#[test]
fn the_ground_times_a_dated_wait_if_flight_code_cannot_and_an_uplink_file_is_refused() {
    // The slew of 5 degrees takes 5 s.
    let sequence = "A2030-001T00:00:00 SCAN_SLEW 95 0
                    A2030-001T00:00:01 NO_OP
                    A2030-001T00:00:20 NO_OP";
    let bench = Bench::with(&[("a.seq", sequence)]);
    bench.run("init . --from galileo");
    // Without `dated_waits`, flight code cannot wait for a date and a completion together.
    bench.edit("scripts/galileo/commanding.rhai", "dated_waits: true,", "");
    let report = bench.validate(". a.seq");
    report.assert_passes();
    let whole_seconds: Vec<f64> = report
        .execution_times()
        .into_iter()
        .map(f64::floor)
        .collect();
    assert_eq!(whole_seconds, [0.0, 5.0, 20.0]);

    let refused = bench.run("validate . a.seq --uplink up.bin");
    assert_says(&refused.stderr, &["a.seq:2", "dated_waits"]);
    assert!(!bench.path("up.bin").exists());
}

#[test]
fn a_started_sequences_immediate_commands_are_flown_at_its_start() {
    let bench = Bench::with(&[
        ("a.seqn", r#"R10 @ACTIVATE("child")"#),
        ("lib/child.seqn", "R5 NO_OP\nC NO_OP\n@IMMEDIATE\nNO_OP"),
    ]);
    let report = bench.validate("galileo a.seqn --library lib");
    report.assert_passes();
    let whole_seconds: Vec<f64> = report
        .execution_times()
        .into_iter()
        .map(f64::round)
        .collect();
    // The child starts at 10 s. The times are in the order of its lines, so the immediate command
    // is last.
    assert_eq!(whole_seconds, [15.0, 15.0, 10.0]);
}
