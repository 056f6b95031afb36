//! The hooks of a craft that is timed from the ground.

use crate::bench::{Bench, assert_says};

/// `deliver` is the body of that hook.
fn bench(deliver: &str) -> Bench {
    let craft = format!(
        r#"define_element("lamp", #{{ inputs: #{{ frame: #{{ type: "bytes", receive: |bytes| command_executed(bytes[0]) }} }} }});
        create("lamp", "lamp");
        define_command("GO");
        fn finish(tag) {{ command_executed(tag); command_completed(tag); }}
        mission(#{{ epoch: "2030-001T00:00:00", encode: |command| [command.tag], deliver: |command| {{ {deliver} true }} }});"#
    );
    Bench::with(&[("craft.rhai", &craft), ("a.seqn", "R1 GO\nC GO\n")])
}

#[test]
fn a_waiting_command_is_sent_as_soon_as_a_hook_or_an_event_reports() {
    assert_eq!(
        bench("finish(command.tag);")
            .validate(". a.seqn")
            .executions(),
        [1.0, 1.0]
    );
    assert_eq!(
        bench("after(\"2 s\", || finish(command.tag));")
            .validate(". a.seqn")
            .executions(),
        [3.0, 5.0]
    );
}

#[test]
fn a_wait_that_times_out_is_a_violation() {
    let report = bench("command_executed(command.tag);").validate(". a.seqn");
    report.assert_violations(&[("COMMAND_INCOMPLETE", 1, 401.0, 401.0)]);
    assert_eq!(
        bench("finish(command.tag);").validate(". a.seqn").verdict,
        "pass"
    );
}

#[test]
fn so_is_one_that_starts_a_sequence() {
    for (deliver, start, violations) in [
        ("command_executed(command.tag);", 401.0, 1),
        ("finish(command.tag);", 1.0, 0),
    ] {
        let bench = bench(deliver);
        std::fs::create_dir(bench.path("library")).unwrap();
        bench.edit("craft.rhai", "epoch:", "sequences: 2, epoch:");
        bench.write("library/b.seqn", "B1 GO\nB2 GO");
        bench.write("a.seqn", "R1 GO\nC @ACTIVATE(\"b\")");
        let report = bench.validate(". a.seqn --library library");
        assert_eq!(
            (report.executions(), report.violations.len()),
            (vec![1.0, start + 1.0, start + 2.0], violations)
        );
    }
}

#[test]
fn an_element_is_told_that_it_cannot_report() {
    let output = bench("inject(\"lamp.frame\", command.bytes);").run("validate . a.seqn");
    assert_ne!(output.status, Some(0));
    assert_says(
        &(output.out + &output.err),
        &["craft.rhai:1", "an element cannot report"],
    );
}

#[test]
fn a_command_that_never_runs_fails_though_no_rule_says_so() {
    let report = bench("").validate(". a.seqn");
    report.assert_violations(&[
        ("COMMAND_NOT_EXECUTED", 1, 61.0, 131.0),
        ("COMMAND_INCOMPLETE", 1, 61.0, 61.0),
        ("COMMAND_NOT_EXECUTED", 2, 121.0, 131.0),
    ]);
}

#[test]
fn a_rejected_command_is_given_up_at_once() {
    let report = bench("command_rejected(command.tag, \"busy\");").validate(". a.seqn");
    assert_eq!(
        (report.dues(), report.simulated_seconds),
        (vec![1.0, 1.0], 11.0)
    );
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
