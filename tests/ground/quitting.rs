//! Tests of the verdict of a `flatsat serve` that its operator quits. It passes only if nothing is
//! left undone.
//!
//! A flight that leaves something undone has the verdict `incomplete`. To *linger* is to fly on
//! after the last command. In a sequence, `R5` is 5 s after the step above. `--fault PATH@1h`
//! injects a fault after an hour.

use crate::folder::{FAILED, Folder, Output, SUCCEEDED};

/// `OPEN` opens a valve and `SHUT` shuts it. A flight lasts 5 s beyond its last command.
const CRAFT: &str = r#"
    define_element("valve", #{ variables: #{ open: false } });
    create("valve", "valve");
    define_command("OPEN");
    define_command("SHUT");
    mission(#{
        epoch: "2030-001T00:00:00",
        linger: "5 s",
        encode: |command| [if command.stem == "OPEN" { 1 } else { 0 }],
        deliver: |command| {
            poke("valve.open", command.bytes[0] == 1);
            command_executed(command.tag);
            true
        },
    });
    at_most("LEFT_OPEN", flag("valve.open"), "100 s");"#;

/// Serves the craft and quits at once. `--at` in `arguments` says how far the flight has come.
#[track_caller]
fn assert_verdict_on_quit(arguments: &str, verdict: &str) {
    let folder = Folder::with(&[
        ("craft.rhai", CRAFT),
        ("open_and_shut.seqn", "R1 OPEN\nR10 SHUT\n"),
        ("open.seqn", "R1 OPEN\n"),
    ]);
    let serve = folder.command(&format!(
        "serve . {arguments} --json --no-console --tcp 127.0.0.1:0"
    ));
    let output = assert_cmd::Command::from_std(serve)
        .write_stdin("quit\n")
        .output();
    let output = Output::from(output.unwrap());
    assert_eq!(output.json()["verdict"], verdict);
    assert_eq!(
        output.status,
        if verdict == "pass" { SUCCEEDED } else { FAILED }
    );
}

#[test]
fn a_flight_with_nothing_to_do_passes() {
    assert_verdict_on_quit("--at 1s", "pass");
    assert_verdict_on_quit("--at 1s --for 1h", "pass");
}

#[test]
fn a_fault_that_is_still_to_come_leaves_the_flight_incomplete() {
    assert_verdict_on_quit("--at 1s --fault valve.open.bit0@1h", "incomplete");
}

/// The last command is at 11 s, so the flight is complete only at 16 s.
#[test]
fn a_sequence_must_have_ended_and_lingered() {
    assert_verdict_on_quit("open_and_shut.seqn --at 5s", "incomplete");
    assert_verdict_on_quit("open_and_shut.seqn --at 5s --for 5s", "incomplete");
    assert_verdict_on_quit("open_and_shut.seqn --at 12s", "incomplete");
    assert_verdict_on_quit("open_and_shut.seqn --at 20s", "pass");
}

#[test]
fn a_rule_whose_time_limit_is_running_leaves_the_flight_incomplete_until_it_fails() {
    assert_verdict_on_quit("open.seqn --at 20s", "incomplete");
    assert_verdict_on_quit("open.seqn --at 200s", "fail");
}
