//! A closed pipe or a full disk ends a command cleanly.

use std::fs::File;
use std::io::Write;
use std::process::{Command, Stdio};

const ENDLESS: &str = r#"loop { print("more"); run_for("1 s"); }"#;

/// The status and the messages.
fn run(arguments: &str, out: Stdio, err: Stdio) -> (Option<i32>, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.rhai"), ENDLESS).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_flatsat"));
    let output = command
        .current_dir(&folder)
        .args(arguments.split(' '))
        .stdout(out)
        .stderr(err)
        .output()
        .unwrap();
    (
        output.status.code(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

fn full() -> Stdio {
    File::options()
        .write(true)
        .open("/dev/full")
        .unwrap()
        .into()
}

#[test]
fn a_full_disk_is_an_error() {
    for arguments in ["run a.rhai", "--help", "--version", "man", "list kinds"] {
        let (status, messages) = run(arguments, full(), Stdio::piped());
        assert!(
            status == Some(2) && messages.contains("cannot write the output"),
            "{arguments}: {messages}"
        );
    }
}

#[test]
fn a_script_whose_reader_has_gone_is_interrupted() {
    let (_, closed) = std::io::pipe().unwrap();
    let (status, messages) = run("run a.rhai", closed.into(), Stdio::piped());
    assert!(
        status == Some(1) && messages.contains("interrupted"),
        "{messages}"
    );
}

#[test]
fn a_shell_whose_reader_has_gone_does_not_pass_over_errors() {
    let ((_, closed), (input, mut typed)) = (std::io::pipe().unwrap(), std::io::pipe().unwrap());
    typed
        .write_all(b"print(1)\nassert(false)\n")
        .map(|()| drop(typed))
        .unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_flatsat"))
        .arg("shell")
        .stdin(input)
        .stdout(closed)
        .output();
    assert_eq!(output.unwrap().status.code(), Some(1));
}

#[test]
fn a_trace_whose_reader_has_gone_ends_quietly() {
    for format in ["text", "csv", "vcd"] {
        let (_, closed) = std::io::pipe().unwrap();
        let arguments = format!("trace galileo --for 1d --variables hlm1a.cpu.d --format {format}");
        assert_eq!(
            run(&arguments, closed.into(), Stdio::piped()),
            (Some(0), String::new()),
            "{format}"
        );
    }
}

#[test]
fn a_log_that_cannot_be_written_is_dropped() {
    assert_eq!(
        run("-v validate balloon --for 1s", Stdio::null(), full()).0,
        Some(0)
    );
}
