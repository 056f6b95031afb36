//! A command ends cleanly when its output cannot be written, because a pipe has been closed or the
//! disk is full.
//!
//! `assert_ends` asserts the exit status, and that the messages have each of the given texts.
//! `passes` asserts that a command succeeded with no warning, and returns what it printed.

use std::fs::File;
use std::io::Write;
use std::process::{Command, Stdio};

use crate::folder::{Folder, Output};
use crate::support::{FAILED, REFUSED};

/// Runs `flatsat` with the given streams, in a folder where `endless.rhai` prints for ever.
fn run_with_streams(arguments: &str, stdout: Stdio, stderr: Stdio) -> Output {
    let endless = r#"loop { print("more"); run_for("1 s"); }"#;
    let folder = Folder::with(&[("endless.rhai", endless)]);
    let mut command = Command::new(env!("CARGO_BIN_EXE_flatsat"));
    command
        .current_dir(folder.path())
        .args(arguments.split(' '))
        .stdout(stdout)
        .stderr(stderr);
    command.output().unwrap().into()
}

fn full_disk() -> Stdio {
    File::options()
        .write(true)
        .open("/dev/full")
        .unwrap()
        .into()
}

/// A pipe whose reader has gone.
fn closed_pipe() -> Stdio {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    writer.into()
}

#[test]
fn a_full_disk_is_an_error() {
    for arguments in [
        "run endless.rhai",
        "--help",
        "--version",
        "man",
        "list kinds",
    ] {
        run_with_streams(arguments, full_disk(), Stdio::piped())
            .assert_ends(REFUSED, &["cannot write the output"]);
    }
}

#[test]
fn a_script_whose_reader_has_gone_is_interrupted() {
    run_with_streams("run endless.rhai", closed_pipe(), Stdio::piped())
        .assert_ends(FAILED, &["interrupted"]);
}

#[test]
fn a_shell_whose_reader_has_gone_still_fails_on_an_error() {
    let (stdin, mut keyboard) = std::io::pipe().unwrap();
    keyboard.write_all(b"print(1)\nassert(false)\n").unwrap();
    drop(keyboard);
    let mut shell = Command::new(env!("CARGO_BIN_EXE_flatsat"));
    shell.arg("shell").stdin(stdin).stdout(closed_pipe());
    assert_eq!(shell.output().unwrap().status.code(), Some(FAILED));
}

#[test]
fn a_trace_whose_reader_has_gone_ends_quietly() {
    for format in ["text", "csv", "vcd"] {
        let arguments = format!("trace galileo --for 1d --variables hlm1a.cpu.d --format {format}");
        run_with_streams(&arguments, closed_pipe(), Stdio::piped()).passes();
    }
}

#[test]
fn a_log_that_cannot_be_written_is_dropped() {
    let output = run_with_streams("-v validate balloon --for 1s", Stdio::null(), full_disk());
    assert_eq!(output.status, 0);
}
