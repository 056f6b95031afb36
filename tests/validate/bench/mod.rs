//! A test bench: a scratch folder in which a test writes files and runs the `flatsat` binary.
//!
//! The tests of the debugger and of campaigns use this module too.
//!
//! To *fly* a sequence of commands is to run it on a craft with `flatsat validate`, which gives a
//! report with a verdict.

mod report;

use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub use self::report::*;

/// The path of the binary under test.
pub const FLATSAT: &str = env!("CARGO_BIN_EXE_flatsat");

/// The exit status with which the binary refuses its input.
pub const INPUT_ERROR: i32 = 2;

/// The script of the *dial*: a craft with no processor, whose commands act at the instant that they
/// are due. It runs three sequences at once, and has these commands:
///
/// - `SET` sets the variable `dial.level`. The level is sent plus 100, so that it fits a byte.
/// - `SLOW` takes 2 s to complete.
/// - `MUTE` is executed, but never completes. A wait for it ends after 7 s.
/// - `WRONG` is rejected.
/// - `LOST` is never heard of again. It is given up after 5 s.
/// - `PICKY` finds no room on board until 3 s.
pub const DIAL: &str = r#"
    define_element("dial", #{ variables: #{ level: 0.0, count: 0, mode: "idle", list: [0, 0] } });
    create("dial", "dial");
    let stems = ["SET", "SLOW", "MUTE", "WRONG", "LOST", "PICKY"];
    define_command("SET", #{ args: [#{ name: "level", type: "integer", min: -100, max: 100 }] });
    for stem in stems { if stem != "SET" { define_command(stem); } }
    mission(#{
        epoch: "2030-001T00:00:00", sequences: 3,
        give_up: "5 s", completion_limit: "7 s", linger: "1 s",
        encode: |command| [stems.index_of(command.stem), 100 + (command.args.get("level") ?? 0)],
        deliver: |command| {
            let stem = stems[command.bytes[0]];
            let tag = command.tag;
            if stem == "PICKY" && now() < 3_000_000_000 { return false; }
            if stem == "SET" { poke("dial.level", command.bytes[1] - 100.0); }
            if stem == "WRONG" { command_rejected(tag, "wrong"); }
            if stem !in ["WRONG", "LOST"] { command_executed(tag); }
            if stem == "SLOW" { after("2 s", || command_completed(tag)); }
            if stem in ["SET", "PICKY"] { command_completed(tag); }
            true
        },
    });"#;

/// How a run of the binary ended.
pub struct Output {
    /// The exit status, unless a signal ended the run.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// A scratch folder, which is deleted when the bench is dropped.
pub struct Bench {
    folder: TempDir,
}

impl Bench {
    pub fn empty() -> Self {
        Self {
            folder: tempfile::tempdir().unwrap(),
        }
    }

    /// Returns a bench that holds `files`, each of which is a name and a text.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let bench = Self::empty();
        for (name, text) in files {
            bench.write(name, text);
        }
        bench
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Writes a file, and makes any folders that its name needs.
    pub fn write(&self, name: &str, text: &str) {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Replaces `old` with `new` in a file, which must hold `old` exactly once.
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert_eq!(text.matches(old).count(), 1, "`{old}` in {name}");
        self.write(name, &text.replace(old, new));
    }

    /// Returns a command that runs the binary in this folder. Spaces separate the `arguments`.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(FLATSAT);
        command
            .current_dir(&self.folder)
            .args(arguments.split_whitespace());
        command
    }

    pub fn run(&self, arguments: &str) -> Output {
        self.run_with_input(arguments, "")
    }

    /// Runs the binary with `input` as its standard input.
    pub fn run_with_input(&self, arguments: &str, input: &str) -> Output {
        Self::finish(self.command(arguments), input)
    }

    /// Runs a command to its end, with `input` as its standard input.
    pub fn finish(command: Command, input: &str) -> Output {
        let output = assert_cmd::Command::from_std(command)
            .write_stdin(input)
            .output()
            .unwrap();
        Output {
            status: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// Runs `flatsat validate`, checks that the exit status fits the verdict, and returns the
    /// report.
    pub fn validate(&self, arguments: &str) -> Report {
        // Tests run side by side, so each has one thread unless it asks for more.
        let threads = if arguments.contains("--threads") {
            ""
        } else {
            "--threads 1"
        };
        let output = self.run(&format!("validate {arguments} --json {threads}"));
        let mut report: Report = serde_json::from_str(&output.stdout)
            .unwrap_or_else(|cause| panic!("{cause}: {}", output.stderr));
        let expected_status = if report.verdict == "pass" { 0 } else { 1 };
        assert_eq!(output.status, Some(expected_status), "{}", output.stderr);
        report.printed = output.stderr.lines().map(String::from).collect();
        report
    }

    /// Asserts that the binary refuses its input, with an error that holds each of `parts`.
    #[track_caller]
    pub fn assert_refused(&self, arguments: &str, parts: &[&str]) {
        let output = self.run(arguments);
        assert_eq!(output.status, Some(INPUT_ERROR), "{}", output.stderr);
        assert_eq!(output.stdout, "");
        assert_says(&output.stderr, parts);
    }
}

/// Returns the text of a file, by its path from the root of the repository.
pub fn repository_file(name: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(name)).unwrap()
}

/// Flies `sequence` on a built-in craft, with an extra script unless that is empty, and with more
/// options for the command line.
pub fn fly_craft(craft: &str, sequence: &str, script: &str, options: &str) -> Report {
    let bench = Bench::with(&[("a.seqn", sequence), ("extra.rhai", script)]);
    let monitor = if script.is_empty() {
        ""
    } else {
        "--monitor extra.rhai"
    };
    bench.validate(&format!("{craft} a.seqn {monitor} {options}"))
}

/// Flies `sequence` on the Galileo-like craft.
pub fn fly(sequence: &str) -> Report {
    fly_with(sequence, "", "")
}

/// Flies the Galileo-like craft with an extra script.
pub fn fly_with_script(sequence: &str, script: &str) -> Report {
    fly_with(sequence, script, "")
}

/// Flies the Galileo-like craft with more options for the command line.
pub fn fly_with_options(sequence: &str, options: &str) -> Report {
    fly_with(sequence, "", options)
}

/// Flies the Galileo-like craft with both an extra script and more options.
pub fn fly_with(sequence: &str, script: &str, options: &str) -> Report {
    fly_craft("galileo", sequence, script, options)
}

/// Asserts that `text` holds each of `parts`.
#[track_caller]
pub fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}
