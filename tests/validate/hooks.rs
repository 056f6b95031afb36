//! Tests the hooks of a craft whose commands are timed from the ground.
//!
//! Such a craft's `deliver` hook is called when a command is due. The craft's script then reports
//! that the command was executed, completed or rejected. By default a command that is not executed
//! is given up after 60 s, and a wait for a completion ends after 400 s.
//!
//! A *hook* is a script function that a craft gives to `flatsat validate`. A command's *tag* is the
//! serial number by which the script reports on it. In a sequence, `R5` is 5 s after the step
//! above, and `C` waits for the step above to complete. `@ACTIVATE` starts another sequence.
//!
//! `assert_violations` asserts that a report has just the given violations. Each has its rule, the
//! line of the sequence that is blamed, and its times in seconds, which may be up to 0.2 s late.

use crate::bench::{Bench, Report, assert_says, violation};

const EXECUTE: &str = "command_executed(command.tag);";
const EXECUTE_AND_COMPLETE: &str = "execute_and_complete(command.tag);";

/// Returns a bench with a craft whose `deliver` hook runs `hook_body`. The sequence has a command
/// at 1 s, and a second one that waits for the first to complete. The hook returns `true` to say
/// that the craft has room for the command.
fn bench(hook_body: &str) -> Bench {
    let craft = format!(
        r#"define_element("lamp", #{{
            inputs: #{{ frame: #{{ type: "bytes", receive: |bytes| command_executed(bytes[0]) }} }},
        }});
        create("lamp", "lamp");
        define_command("GO");
        fn execute_and_complete(tag) {{ command_executed(tag); command_completed(tag); }}
        mission(#{{
            epoch: "2030-001T00:00:00",
            encode: |command| [command.tag],
            deliver: |command| {{ {hook_body} true }},
        }});"#
    );
    Bench::with(&[("craft.rhai", &craft), ("a.seqn", "R1 GO\nC GO")])
}

fn fly(hook_body: &str) -> Report {
    bench(hook_body).validate(". a.seqn")
}

#[test]
fn a_waiting_command_is_sent_as_soon_as_a_hook_or_an_event_reports() {
    let at_once = fly(EXECUTE_AND_COMPLETE);
    at_once.assert_passes();
    assert_eq!(at_once.execution_times(), [1.0, 1.0]);

    let delayed = fly(r#"after("2 s", || execute_and_complete(command.tag));"#);
    assert_eq!(delayed.execution_times(), [3.0, 5.0]);
}

#[test]
fn a_wait_that_times_out_is_a_violation() {
    // The first command is executed at 1 s, and the wait for it lasts 400 s.
    fly(EXECUTE).assert_violations(&[violation("COMMAND_INCOMPLETE").on_line(1).at_time(401.0)]);
}

#[test]
fn a_wait_before_the_start_of_a_sequence_is_a_violation_if_it_times_out() {
    let fly_with_start = |hook_body: &str| {
        let bench = bench(hook_body);
        // The craft can now run two sequences at once. `B2` is 2 s after its sequence's start.
        bench.edit("craft.rhai", "epoch:", "sequences: 2, epoch:");
        bench.write("library/b.seqn", "B1 GO\nB2 GO");
        bench.write("a.seqn", "R1 GO\nC @ACTIVATE(\"b\")");
        bench.validate(". a.seqn --library library")
    };
    let timed_out = fly_with_start(EXECUTE);
    assert_eq!(timed_out.execution_times(), [1.0, 402.0, 403.0]);
    assert_eq!(timed_out.broken_rules(), ["COMMAND_INCOMPLETE"]);

    let completed = fly_with_start(EXECUTE_AND_COMPLETE);
    assert_eq!(completed.execution_times(), [1.0, 2.0, 3.0]);
    assert_eq!(completed.violations, []);
}

#[test]
fn an_element_is_told_that_it_cannot_report() {
    let output = bench(r#"inject("lamp.frame", command.bytes);"#).run("validate . a.seqn");
    assert_ne!(output.status, Some(0));
    let all_output = output.stdout + &output.stderr;
    assert_says(&all_output, &["craft.rhai:2", "an element cannot report"]);
}

#[test]
fn a_command_that_never_runs_fails_though_no_rule_says_so() {
    // The first command is due at 1 s, and is given up at 61 s. That makes the second due, which is
    // given up at 121 s. The flight ends 10 s later.
    let ignore_every_command = "";
    fly(ignore_every_command).assert_violations(&[
        violation("COMMAND_NOT_EXECUTED")
            .on_line(1)
            .during(61.0, 131.0),
        violation("COMMAND_INCOMPLETE").on_line(1).at_time(61.0),
        violation("COMMAND_NOT_EXECUTED")
            .on_line(2)
            .during(121.0, 131.0),
    ]);
}

#[test]
fn a_rejected_command_is_given_up_at_once() {
    let report = fly(r#"command_rejected(command.tag, "busy");"#);
    assert_eq!(report.due_times(), [1.0, 1.0]);
    // The flight ends 10 s after its last command.
    assert_eq!(report.simulated_seconds, 11.0);
    assert_eq!(
        report.broken_rules(),
        [
            "COMMAND_INCOMPLETE",
            "COMMAND_NOT_EXECUTED",
            "COMMAND_NOT_EXECUTED"
        ]
    );
    assert_eq!(report.violations[1].message, "GO was rejected: busy");
}
