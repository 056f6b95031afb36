//! Runs the scripts of these tests, and checks how the program has ended.

use crate::folder::{Folder, Output};

/// The exit status of a run that has found something wrong with the spacecraft.
pub const FAILED: i32 = 1;

/// The exit status of a run whose input cannot be used.
pub const REFUSED: i32 = 2;

/// Rhai functions that every test script can call, such as `assert_equal`.
const PRELUDE: &str = include_str!("prelude.rhai");

/// Runs `flatsat` with `arguments`, in a new folder that holds `files`.
pub fn run_flatsat(arguments: &str, files: &[(&str, &str)]) -> Output {
    Folder::with(files).run(arguments)
}

/// A script with the prelude's functions. They come last, so that the script keeps its line
/// numbers.
pub fn with_prelude(script: &str) -> String {
    format!("{script}\n;\n{PRELUDE}")
}

/// Runs `script`, with the prelude, as `script.rhai` in a folder that also holds `files`.
pub fn run_with_files(script: &str, files: &[(&str, &str)]) -> Output {
    let folder = Folder::with(files);
    folder.write("script.rhai", with_prelude(script).as_bytes());
    folder.run("run script.rhai")
}

pub fn run_script(script: &str) -> Output {
    run_with_files(script, &[])
}

/// Runs `script` as `script.rhai` just as it is, with no prelude.
pub fn run_bare_script(script: &str) -> Output {
    run_flatsat("run script.rhai", &[("script.rhai", script)])
}

/// Asserts that a script's own assertions hold, and that it gives no warning.
#[track_caller]
pub fn assert_passes(script: &str) {
    run_script(script).passes();
}

/// Asserts that a script passes on every engine, and that it ends on the same digest on each.
#[track_caller]
pub fn assert_passes_on_every_engine(script: &str, files: &[(&str, &str)]) {
    let folder = Folder::with(files);
    let script = with_prelude(&format!("{script}\nprint(digest());"));
    folder.write("script.rhai", script.as_bytes());
    let printed = |engine| {
        folder
            .run(&format!("run script.rhai --engine {engine}"))
            .passes()
    };
    let expected = printed("interpreter");
    assert_eq!(printed("translator"), expected);
    assert_eq!(printed("eager"), expected);
}

impl Output {
    /// Asserts that the program has succeeded, and has printed just these lines.
    #[track_caller]
    pub fn assert_prints(&self, lines: &[&str]) {
        assert_eq!(self.status, 0, "{}", self.err);
        assert_eq!(Vec::from_iter(self.out.lines()), lines, "{}", self.err);
    }

    /// Asserts that the program has ended with `status`, and that its errors and warnings hold all
    /// of `parts`. The indented excerpt of a script that follows an error does not count.
    #[track_caller]
    pub fn assert_ends(&self, status: i32, parts: &[&str]) {
        assert_eq!(self.status, status, "{self:#?}");
        let messages: String = self
            .err
            .lines()
            .filter(|line| !line.starts_with(' '))
            .collect();
        for part in parts {
            assert!(messages.contains(part), "no {part:?} in {self:#?}");
        }
    }

    /// Asserts that the program has succeeded, with warnings that hold all of `parts`.
    #[track_caller]
    pub fn assert_warns(&self, parts: &[&str]) {
        self.assert_ends(0, parts);
    }
}
