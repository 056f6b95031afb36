//! Tests what a flight leaves behind when the user presses Ctrl-C, or kills it.
//!
//! A *flight* is a run of `flatsat validate`. Its verdict is `incomplete` if it broke no rule but
//! did not finish. Its *events* are the commands and changes that `--events` lists. In a sequence,
//! `R5` is 5 s after the step above. A `Bench` is a scratch folder in which the binary runs.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use crate::bench::{Bench, Report, assert_says};

/// Starts a flight of many days, and returns once it is under way.
fn start_long_flight(bench: &Bench, arguments: &str) -> Child {
    bench.write("m.rhai", r#"at("5 s", || print("flying"));"#);
    let mut command = bench.command(&format!("validate {arguments} --monitor m.rhai --for 200d"));
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut flight = command.spawn().unwrap();
    let mut first_line = String::new();
    BufReader::new(flight.stderr.as_mut().unwrap())
        .read_line(&mut first_line)
        .unwrap();
    assert_eq!(first_line, "flying\n");
    flight
}

/// Interrupts a flight of `sequence`, checks that it still wrote its events, and returns its
/// report.
fn fly_and_interrupt(sequence: &str) -> Report {
    let bench = Bench::with(&[("a.seqn", sequence)]);
    let flight = start_long_flight(&bench, "galileo a.seqn --json --events out.csv");
    let interrupt = format!("kill -INT {}", flight.id());
    let sent = Command::new("sh")
        .args(["-c", &interrupt])
        .status()
        .unwrap();
    assert!(sent.success());

    let output = flight.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_says(&bench.read("out.csv"), &["a.seqn,1"]);
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn an_interrupted_run_does_not_pass() {
    let report = fly_and_interrupt("R1 NO_OP");
    assert_eq!(report.verdict, "incomplete");
    assert_eq!(report.stopped.unwrap(), "interrupted");
}

#[test]
fn an_interrupted_run_reports_what_it_had_found() {
    let report = fly_and_interrupt("R1 CAMERA_SHUTTER 100");
    assert_eq!(report.verdict, "fail");
    assert_eq!(report.broken_rules(), ["CAMERA_WARMUP"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_that_is_killed_leaves_no_file() {
    let bench = Bench::empty();
    let mut flight = start_long_flight(&bench, "cassini --record a.c10 --telemetry a.pkts");
    flight.kill().unwrap();
    flight.wait().unwrap();
    let files: Vec<_> = std::fs::read_dir(bench.path("."))
        .unwrap()
        .map(|entry| entry.unwrap().file_name())
        .collect();
    assert_eq!(files, ["m.rhai"]);
}
