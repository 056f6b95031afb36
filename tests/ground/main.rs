//! Dictionaries, packets, live links and operators' files, from the command line.

mod commands;
mod dictionaries;
mod downlink;
mod library;
mod live;
mod operators;
mod telemetry;

use std::path::Path;
use std::time::Duration;

use serde_json::Value as Json;

/// A folder to run `flatsat` in.
struct Folder(tempfile::TempDir);

#[derive(Debug)]
struct Output {
    status: i32,
    out: String,
    err: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text.as_bytes()));
        folder
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn write(&self, name: &str, bytes: &[u8]) {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path().join(name)).unwrap()
    }

    fn run(&self, arguments: &str) -> Output {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_flatsat"));
        command.current_dir(self.path()).args(arguments.split_whitespace()).timeout(Duration::from_secs(120));
        let output = command.output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Output { status: output.status.code().unwrap_or(-1), out, err }
    }
}

impl Output {
    #[track_caller]
    fn passes(self) -> String {
        assert!(self.status == 0 && self.err.is_empty(), "{self:#?}");
        self.out
    }

    fn lines(&self) -> Vec<Json> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    fn json(&self) -> Json {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{self:#?}"))
    }

    /// It ended with `status`, and said all of `parts`. An excerpt of the source does not count.
    #[track_caller]
    fn says(&self, status: i32, parts: &[&str]) {
        let said: String = self.err.lines().filter(|line| !line.starts_with(' ')).chain(self.out.lines()).collect();
        assert!(self.status == status && parts.iter().all(|part| said.contains(part)), "{parts:?}: {self:#?}");
    }
}

fn from_hex(text: &str) -> Vec<u8> {
    let digits = text.replace(char::is_whitespace, "");
    (0..digits.len()).step_by(2).map(|at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap()).collect()
}
