//! What is flown is what the file says: names in the library, engines, epochs, and F Prime's waits.

use crate::bench::{Bench, DIAL, Report, assert_says};

const FLY: &str = ". a.seqn --library lib";

/// The craft has three engines.
fn bench(sequence: &str, library: &[(&str, &str)]) -> Bench {
    let bench = Bench::with(&[("craft.rhai", DIAL), ("a.seqn", sequence)]);
    std::fs::create_dir(bench.path("lib")).unwrap();
    for (name, text) in library {
        bench.write(&format!("lib/{name}"), text);
    }
    bench
}

#[track_caller]
fn assert_refused(sequence: &str, library: &[(&str, &str)], parts: &[&str]) {
    bench(sequence, library).assert_refused(&format!("validate {FLY}"), parts);
}

fn fly_fprime(craft: &str, sequence: &str) -> Report {
    Bench::with(&[("craft.rhai", DIAL), ("a.seq", sequence)]).validate(&format!("{craft} a.seq"))
}

#[test]
fn a_name_in_the_library_matches_whole() {
    let library = [
        ("heat.v1.seqn", "B1 SET 1"),
        ("warm.seqn", "@ID \"heat.v2\"\nB2 SET 1"),
    ];
    let executed = |name: &str| {
        bench(&format!("R0 @ACTIVATE(\"{name}\")"), &library)
            .validate(FLY)
            .executions()
    };
    assert_eq!(
        [
            executed("heat.v1"),
            executed("/eng/heat.v1.mod"),
            executed("heat.v2")
        ],
        [[1.0], [1.0], [2.0]]
    );
    for unknown in ["heat", "heat.v3", "warm.v2"] {
        assert_refused(
            &format!("R0 @ACTIVATE(\"{unknown}\")"),
            &library,
            &["a.seqn:1", "unknown sequence"],
        );
    }
    let twice = [
        ("heat.seqn", "B1 SET 1"),
        ("warm.seqn", "@ID \"heat\"\nB2 SET 1"),
    ];
    assert_refused("R0 @ACTIVATE(\"heat\")", &twice, &["a.seqn:1", "both"]);
}

#[test]
fn a_named_engine_runs_the_sequence() {
    let library = [("b.seqn", "B1 SET 1\nB9 SET 0")];
    let bench = bench(
        "R1 @LOAD(\"b\")\n@ENGINE 3\nR0 @ACTIVATE(\"b\")\nR20 @ACTIVATE(\"b\")\n@ENGINE 2",
        &library,
    );
    bench.edit(
        "craft.rhai",
        "let tag = command.tag;",
        "let tag = command.tag; print(command.queue);",
    );
    assert_eq!(bench.validate(FLY).printed, ["3", "3", "2", "2"]);

    let overlapping = "R1 @ACTIVATE(\"b\")\n@ENGINE 2\nR5 @ACTIVATE(\"b\")\n@ENGINE 2";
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
    let library = [("b.seqn", "B0 SLOW\nC SET 1")];
    let twice =
        |gap: u8| format!("R1 @ACTIVATE(\"b\")\n@ENGINE 2\nR{gap} @ACTIVATE(\"b\")\n@ENGINE 2");
    assert_eq!(bench(&twice(2), &library).validate(FLY).verdict, "pass");
    bench(&twice(1), &library)
        .validate(FLY)
        .assert_violations(&[("COMMAND_EARLY", 3, 2.0, 2.0)]);

    let too_many = bench(
        &format!("{}R9 SET 0", "R0.1 @ACTIVATE(\"b\")\n".repeat(3)),
        &library,
    )
    .validate(FLY);
    assert_eq!(too_many.violations[0].line, Some(3));
    assert_says(&too_many.violations[0].message, &["all 3 engine(s)"]);
}

#[test]
fn a_sequence_keeps_its_engine_until_its_last_step() {
    let sequence = format!("{}R200 @NOTE(\"done\")", "R1 @ACTIVATE(\"b\")\n".repeat(3));
    assert_refused(
        &sequence,
        &[("b.seqn", "B100 SET 1")],
        &["a.seqn:3", "at most 3"],
    );
}

#[test]
fn a_start_does_not_pass_the_steps_above_it() {
    let library = [("b.seqn", "B1 SET 1")];
    assert_refused(
        "B9 SET 1\nB5 @ACTIVATE(\"b\")",
        &library,
        &["a.seqn:2", "before a step above it"],
    );
    assert_refused(
        "B9 @ACTIVATE(\"b\")\nB5 SET 1",
        &library,
        &["a.seqn:2", "before a step above it"],
    );
    let behind_a_wait = |seconds: u8| {
        bench(
            &format!("B1 SLOW\nC SET 1\nB{seconds} @ACTIVATE(\"b\")"),
            &library,
        )
        .validate(FLY)
    };
    behind_a_wait(2).assert_violations(&[("COMMAND_EARLY", 3, 2.0, 2.0)]);
    assert_eq!(behind_a_wait(3).verdict, "pass");
}

#[test]
fn an_epoch_is_honoured_where_it_is_a_date_and_else_refused() {
    let library = [("b.seqn", "E00:00:10 SET 1")];
    let dated = bench(
        "R1 @ACTIVATE(\"b\")\n@EPOCH \"2030-001T00:01:00\"",
        &library,
    );
    assert_eq!(
        dated
            .validate(&format!("{FLY} --epoch 2030-001T00:00:00"))
            .executions(),
        [70.0]
    );
    assert_refused(
        "R1 @ACTIVATE(\"b\")\n@EPOCH \"DUSK\"",
        &library,
        &["a.seqn:1", "DUSK"],
    );

    let json = r#"{"id": "a", "metadata": {}, "steps": [
        {"type": "activate", "sequence": "b", "epoch": "DUSK", "time": {"type": "COMMAND_RELATIVE", "tag": "00:00:01"}}]}"#;
    dated.write("a.json", json);
    dated.assert_refused("validate . a.json --library lib", &["a.json:2", "DUSK"]);
}

#[test]
fn a_declaration_on_one_line_has_its_limits() {
    let declared = |limits: &str| format!("@INPUT_PARAMS level {{{limits}}}\nB1 SET level");
    let refusals = [
        (r#""type": "INT", "allowable_ranges": "1...5""#, "a.seqn:1"),
        (r#""allowable_ranges": [{"min": 1, "max": 5}]"#, "a.seqn:1"),
        (r#""allowable_values": "1, 2""#, "a.seqn:1"),
        (r#""type": "STRING""#, "a.seqn:1"),
        (r#""allowable_range": "1...5""#, "b.seqn:1"),
    ];
    for (limits, place) in refusals {
        assert_refused(
            "R1 @ACTIVATE(\"b\") 9",
            &[("b.seqn", &declared(limits))],
            &[place],
        );
    }
    let fits = declared(r#""type": "INT", "allowable_ranges": "1...9""#);
    assert_eq!(
        bench("R1 @ACTIVATE(\"b\") 9", &[("b.seqn", &fits)])
            .validate(FLY)
            .verdict,
        "pass"
    );
}

#[test]
fn load_and_go_can_be_written_as_the_sequences_metadata() {
    let commands = |text: &str| {
        bench("R1 SET 1\nR1 @LOAD(\"b\")", &[("b.seqn", text)])
            .validate(FLY)
            .commands
            .len()
    };
    assert_eq!(commands("@METADATA \"lgo\" true\nR1 SET 1"), 2);
    assert_eq!(commands("@METADATA \"lgo\" false\nR1 SET 1"), 1);
    assert_eq!(commands("R1 SET 1\n@METADATA \"lgo\" true"), 1);
}

#[test]
fn a_dated_step_of_f_prime_waits_for_the_command_before_it() {
    let sequence = "A2030-001T00:00:00 SLOW\nA2030-001T00:00:01 SLOW\nA2030-001T00:00:09 SET 1";
    let report = fly_fprime(".", sequence);
    assert_eq!(
        (report.dues(), report.executions()),
        (vec![0.0, 2.0, 9.0], vec![0.0, 2.0, 9.0])
    );
    assert_eq!(report.verdict, "pass");
}

#[test]
fn a_failed_command_ends_an_f_prime_sequence() {
    for failing in ["WRONG", "LOST", "MUTE"] {
        let report = fly_fprime(
            ".",
            &format!("R00:00:01 {failing}\nA2030-001T00:01:00 SET 1\nR00:00:01 SET 2"),
        );
        assert!(
            report.broken_rules().contains(&"COMMAND_INCOMPLETE"),
            "{failing}"
        );
        assert_eq!(
            [report.commands[1].executed, report.commands[2].executed],
            [None, None],
            "{failing}"
        );
        assert_says(&report.incomplete[0].message, &["2 commands", "a.seq:2"]);
    }
}

#[test]
fn the_ground_keeps_a_dated_step_for_flight_code_that_cannot_and_no_uplink_is_written() {
    let sequence =
        "A2030-001T00:00:00 SCAN_SLEW 95 0\nA2030-001T00:00:01 NO_OP\nA2030-001T00:00:20 NO_OP";
    let bench = Bench::with(&[("a.seq", sequence)]);
    bench.run("init . --from galileo");
    bench.edit("scripts/galileo/commanding.rhai", "dated_waits: true,", "");
    let report = bench.validate(". a.seq");
    assert_eq!(report.verdict, "pass");
    assert_eq!(
        Vec::from_iter(report.executions().into_iter().map(f64::floor)),
        [0.0, 5.0, 20.0]
    );
    let refused = bench.run("validate . a.seq --uplink up.bin");
    assert_says(&refused.err, &["a.seq:2", "dated_waits"]);
    assert!(!bench.path("up.bin").exists());
}

#[test]
fn a_started_sequences_immediate_commands_are_flown_at_its_start() {
    let bench = Bench::with(&[("a.seqn", "R10 @ACTIVATE(\"child\")")]);
    std::fs::create_dir(bench.path("lib")).unwrap();
    bench.write("lib/child.seqn", "R5 NO_OP\nC NO_OP\n@IMMEDIATE\nNO_OP");
    let report = bench.validate("galileo a.seqn --library lib");
    assert_eq!(report.verdict, "pass");
    assert_eq!(
        Vec::from_iter(report.executions().into_iter().map(f64::round)),
        [15.0, 15.0, 10.0]
    );
}
