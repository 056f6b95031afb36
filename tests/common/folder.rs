//! Running the binary in a folder of its own.

#![allow(dead_code, reason = "each suite uses a part")]

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::Value as Json;

/// The exit status of a command that found nothing wrong.
pub const SUCCEEDED: i32 = 0;
/// The exit status of a command that ran, and found something wrong with the spacecraft.
pub const FAILED: i32 = 1;
/// The exit status of a command that refused its input.
pub const REFUSED: i32 = 2;

/// A folder to run `flatsat` in.
pub struct Folder(tempfile::TempDir);

#[derive(Debug)]
pub struct Output {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files
            .iter()
            .for_each(|(name, text)| folder.write(name, text.as_bytes()));
        folder
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, bytes: &[u8]) {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path().join(name)).unwrap()
    }

    pub fn read_text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// Prepares to run `flatsat` in the folder, for a test that deals with the process itself.
    /// `arguments` are separated by spaces. Both outputs are piped.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_flatsat"));
        command
            .current_dir(self.path())
            .args(arguments.split_whitespace())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    /// Runs `flatsat` in the folder to its end.
    pub fn run(&self, arguments: &str) -> Output {
        let mut command = assert_cmd::Command::from_std(self.command(arguments));
        command.timeout(Duration::from_secs(120));
        command.output().unwrap().into()
    }
}

impl From<std::process::Output> for Output {
    fn from(output: std::process::Output) -> Self {
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self {
            status: output.status.code().unwrap_or(-1),
            out,
            err,
        }
    }
}

impl Output {
    /// Asserts that the command succeeded with nothing on its standard error, and returns its
    /// output.
    #[track_caller]
    pub fn passes(self) -> String {
        assert!(self.status == 0 && self.err.is_empty(), "{self:#?}");
        self.out
    }

    /// Reads each line of the output as JSON.
    pub fn lines(&self) -> Vec<Json> {
        self.out
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    #[track_caller]
    pub fn json(&self) -> Json {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{self:#?}"))
    }

    /// Asserts that the command succeeded, and said all of `parts`.
    #[track_caller]
    pub fn assert_succeeded(&self, parts: &[&str]) {
        self.says(SUCCEEDED, parts);
    }

    /// Asserts that the command refused its input, and said all of `parts`.
    #[track_caller]
    pub fn assert_refused(&self, parts: &[&str]) {
        self.says(REFUSED, parts);
    }

    /// Asserts that the command ended with `status`, and said all of `parts` on either stream. The
    /// indented excerpt of a source file that comes with an error does not count.
    #[track_caller]
    pub fn says(&self, status: i32, parts: &[&str]) {
        let said: String = self
            .err
            .lines()
            .filter(|line| !line.starts_with(' '))
            .chain(self.out.lines())
            .collect();
        assert!(
            self.status == status && parts.iter().all(|part| said.contains(part)),
            "{parts:?}: {self:#?}"
        );
    }
}
