//! Ctrl-C.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::bench::{Bench, Report};

/// Interrupts a flight of many days once it is under way.
fn interrupted(sequence: &str) -> Report {
    let bench = Bench::with(&[
        ("a.seqn", sequence),
        ("m.rhai", "at(\"5 s\", || print(\"flying\"));"),
    ]);
    let mut command = bench
        .command("validate galileo a.seqn --monitor m.rhai --for 200d --json --events out.csv");
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut printed = BufReader::new(child.stderr.take().unwrap()).lines();
    assert_eq!(printed.next().unwrap().unwrap(), "flying");
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -INT {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(bench.read("out.csv").contains("a.seqn,1"));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn an_interrupted_run_does_not_pass() {
    let report = interrupted("R1 NO_OP");
    assert_eq!(
        (&*report.verdict, report.stopped.as_deref()),
        ("incomplete", Some("interrupted"))
    );
}

#[test]
fn an_interrupted_run_reports_what_it_had_found() {
    let report = interrupted("R1 CAMERA_SHUTTER 100");
    assert_eq!(
        (&*report.verdict, report.broken_rules()),
        ("fail", vec!["CAMERA_WARMUP"])
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_that_is_killed_leaves_no_file() {
    let bench = Bench::with(&[("m.rhai", "at(\"5 s\", || print(\"flying\"));")]);
    let mut command = bench
        .command("validate cassini --monitor m.rhai --for 200d --record a.c10 --telemetry a.pkts");
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    assert_eq!(
        BufReader::new(child.stderr.as_mut().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap(),
        "flying"
    );
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(std::fs::read_dir(bench.path(".")).unwrap().count(), 1);
}
