//! A scratch folder in which to run `flatsat`, and its JSON report.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;
use tempfile::TempDir;

/// Seconds between the Galileo-like craft's real-time interrupts.
pub const RTI: f64 = 1.0 / 15.0;

pub const FLATSAT: &str = env!("CARGO_BIN_EXE_flatsat");

/// A craft with no processor, whose commands act the instant that they are due. `SLOW` takes 2 s, `MUTE` never
/// completes, `WRONG` is rejected, `LOST` is never heard of, and `PICKY` is taken only from 3 s on.
pub const DIAL: &str = r#"
    define_element("dial", #{ variables: #{ level: 0.0, count: 0, mode: "idle", list: [0, 0] } });
    create("dial", "dial");
    let stems = ["SET", "SLOW", "MUTE", "WRONG", "LOST", "PICKY"];
    define_command("SET", #{ args: [#{ name: "level", type: "integer", min: -100, max: 100 }] });
    for stem in stems { if stem != "SET" { define_command(stem); } }
    mission(#{
        epoch: "2030-001T00:00:00", sequences: 3, give_up: "5 s", completion_limit: "7 s", linger: "1 s",
        encode: |command| [stems.index_of(command.stem), 100 + (command.args.get("level") ?? 0)],
        deliver: |command| {
            let stem = stems[command.bytes[0]];
            let tag = command.tag;
            if stem == "PICKY" && now() < 3_000_000_000 { return false; }
            if stem == "SET" { poke("dial.level", command.bytes[1] - 100.0); }
            if stem == "WRONG" { command_rejected(tag, "wrong"); } else if stem != "LOST" { command_executed(tag); }
            if stem == "SLOW" { after("2 s", || command_completed(tag)); }
            if stem in ["SET", "PICKY"] { command_completed(tag); }
            true
        },
    });"#;

#[derive(Debug, Deserialize, PartialEq)]
pub struct Report {
    pub verdict: String,
    pub stopped: Option<String>,
    pub start: String,
    pub simulated_seconds: f64,
    pub instructions: u64,
    pub digest: String,
    pub rules: Vec<String>,
    pub commands: Vec<Flown>,
    pub violations: Vec<Violation>,
    pub warnings: Vec<Warning>,
    pub unused_waivers: Vec<Waiver>,
    pub incomplete: Vec<Shortfall>,
    pub unchecked: Vec<Unchecked>,
    pub unexercised_rules: Vec<String>,
    /// What the scripts printed.
    #[serde(skip)]
    pub printed: Vec<String>,
}

#[derive(Debug, Deserialize, PartialEq)]
pub struct Flown {
    pub file: String,
    pub line: usize,
    pub due: Option<f64>,
    pub executed: Option<f64>,
    pub rejected: Option<String>,
}

#[derive(Debug, Deserialize, PartialEq)]
pub struct Violation {
    pub rule: String,
    pub start: f64,
    pub end: f64,
    pub open: bool,
    pub date: String,
    pub file: Option<String>,
    pub line: Option<usize>,
    pub message: String,
    pub waiver: Option<Waiver>,
}

#[derive(Debug, Deserialize, PartialEq)]
pub struct Warning {
    pub line: Option<usize>,
    pub message: String,
}

#[derive(Debug, Deserialize, PartialEq)]
pub struct Waiver {
    pub line: usize,
    pub reason: String,
    /// Why it is unused, if it is.
    pub cause: Option<String>,
}

#[derive(Debug, Deserialize, PartialEq)]
pub struct Shortfall {
    pub cause: String,
    pub message: String,
}

#[derive(Debug, Deserialize, PartialEq)]
pub struct Unchecked {
    pub kind: String,
    pub name: String,
    pub message: String,
}

pub struct Output {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

pub struct Bench(TempDir);

impl Bench {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let bench = Self(tempfile::tempdir().unwrap());
        files
            .iter()
            .for_each(|(name, text)| bench.write(name, text));
        bench
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert_eq!(text.matches(old).count(), 1, "`{old}` in {name}");
        self.write(name, &text.replace(old, new));
    }

    /// The words of `line` are the arguments.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(FLATSAT);
        command.current_dir(&self.0).args(line.split_whitespace());
        command
    }

    pub fn run(&self, line: &str) -> Output {
        Self::finish(self.command(line), "")
    }

    /// Runs a command with `input` as its standard input.
    pub fn finish(command: Command, input: &str) -> Output {
        let output = assert_cmd::Command::from_std(command)
            .write_stdin(input)
            .output()
            .unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Output {
            status: output.status.code(),
            out,
            err,
        }
    }

    /// Tests run side by side, so each has one thread unless it asks.
    pub fn validate(&self, line: &str) -> Report {
        let threads = if line.contains("--threads") {
            ""
        } else {
            "--threads 1"
        };
        let Output { status, out, err } = self.run(&format!("validate {line} --json {threads}"));
        let report: Report =
            serde_json::from_str(&out).unwrap_or_else(|cause| panic!("{cause}: {err}"));
        assert_eq!(status, Some(i32::from(report.verdict != "pass")), "{err}");
        Report {
            printed: err.lines().map(String::from).collect(),
            ..report
        }
    }

    /// Asserts an input error that says each of `parts`.
    #[track_caller]
    pub fn assert_refused(&self, line: &str, parts: &[&str]) {
        let Output { status, out, err } = self.run(line);
        assert_eq!((status, &*out), (Some(2), ""), "{err}");
        assert_says(&err, parts);
    }
}

pub fn repository_file(name: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(name)).unwrap()
}

pub fn fly(sequence: &str) -> Report {
    fly_with(sequence, "", "")
}

/// Flies the Galileo-like craft with an extra script and options.
pub fn fly_with(sequence: &str, script: &str, options: &str) -> Report {
    let bench = Bench::with(&[("a.seqn", sequence), ("extra.rhai", script)]);
    let extra = if script.is_empty() {
        ""
    } else {
        "--monitor extra.rhai"
    };
    bench.validate(&format!("galileo a.seqn {extra} {options}"))
}

#[track_caller]
pub fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

/// Asserts that `time` is at `cause` or within three RTIs after it.
#[track_caller]
pub fn assert_soon_after(time: f64, cause: f64) {
    assert!(
        (-1e-6..=3.0 * RTI).contains(&(time - cause)),
        "{time} s is not within three RTIs after {cause} s"
    );
}

impl Report {
    pub fn dues(&self) -> Vec<f64> {
        self.commands
            .iter()
            .map(|command| command.due.unwrap())
            .collect()
    }

    pub fn executions(&self) -> Vec<f64> {
        self.commands
            .iter()
            .map(|command| command.executed.unwrap())
            .collect()
    }

    pub fn broken_rules(&self) -> Vec<&str> {
        self.violations
            .iter()
            .map(|violation| &*violation.rule)
            .collect()
    }

    /// The same, without what damaged flight code does to the built-in checks.
    pub fn broken_rules_of_state(&self) -> Vec<&str> {
        let mut rules = self.broken_rules();
        rules.retain(|rule| !["CODE_OVERWRITTEN", "GUEST_FAULT"].contains(rule));
        rules
    }

    #[track_caller]
    pub fn assert_punctual(&self) {
        self.executions()
            .into_iter()
            .zip(self.dues())
            .for_each(|(executed, due)| assert_soon_after(executed, due));
    }

    /// Each violation is a rule, a line, and the times soon after which it starts and ends.
    #[track_caller]
    pub fn assert_violations(&self, expected: &[(&str, usize, f64, f64)]) {
        let found: Vec<_> = self
            .violations
            .iter()
            .map(|it| (&*it.rule, it.line.unwrap_or(0)))
            .collect();
        assert_eq!(
            found,
            expected
                .iter()
                .map(|&(rule, line, ..)| (rule, line))
                .collect::<Vec<_>>()
        );
        for (violation, &(.., start, end)) in self.violations.iter().zip(expected) {
            assert_soon_after(violation.start, start);
            assert_soon_after(violation.end, end);
        }
    }
}
