//! Chapter 10 as a user meets it: recording, listing and replaying.

mod dump;
mod recording;
mod replay;

#[path = "../common/folder.rs"]
mod folder;

use std::process::{Command, Stdio};

use folder::Output;

/// The messages that `traffic.rhai` sends.
const MESSAGES: usize = 12 * 13;

/// A bus with a controller `bc`, on one line.
const BUS: &str = r#"create("mil1553_bus", "bus"); create("mil1553_controller", "bc"); splice("bus.stubs", "bc.bus");"#;

/// A folder to work in, which starts with `traffic.rhai`.
struct Bench(tempfile::TempDir);

impl Bench {
    fn new() -> Self {
        let bench = Self(tempfile::tempdir().unwrap());
        bench.write("traffic.rhai", include_str!("traffic.rhai"));
        bench
    }

    /// With the traffic recorded in `a.c10`.
    fn recorded() -> Self {
        let bench = Self::new();
        bench.flatsat("run traffic.rhai --record a.c10").ends(0, "");
        bench
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_flatsat"));
        command
            .current_dir(&self.0)
            .args(arguments.split_whitespace())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    fn flatsat(&self, arguments: &str) -> Output {
        self.command(arguments).output().unwrap().into()
    }

    /// Runs a script, in which the word `BUS` stands for that part.
    fn run(&self, script: &str, options: &str) -> Output {
        self.write("a.rhai", script.replace("BUS", BUS));
        self.flatsat(&format!("run a.rhai {options}"))
    }

    fn dump(&self, arguments: &str) -> Vec<serde_json::Value> {
        let output = self.flatsat(&format!("bus dump --json {arguments}"));
        output
            .ends(0, "")
            .out
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }
}

impl Output {
    /// It ended with `status`, and its messages hold `part`; or there were none, if that is empty.
    #[track_caller]
    fn ends(&self, status: i32, part: &str) -> &Self {
        assert!(
            self.status == status
                && self.err.contains(part)
                && self.err.is_empty() == part.is_empty(),
            "{self:#?}"
        );
        self
    }
}
