//! Times how much faster the translator and a second thread make the built-in crafts, and how the
//! cost of a run grows with its number of processors. Every time includes Flatsat's start-up.
//!
//! The *translator* runs flight code by compiling it to host code, in place of interpreting it. A
//! *flight* is one run of `flatsat validate`.

#[path = "common/observations.rs"]
mod observations;
#[path = "common/paired.rs"]
mod paired;

use std::path::Path;

use paired::{Case, compare, flatsat};

const PROGRAMS: [&str; 3] = ["sieve.asm", "crc16.asm", "calls.asm"];

fn command_case<'a>(name: &'a str, folder: &Path, arguments: &str) -> Case<'a> {
    let mut command = flatsat(folder, arguments);
    Case::new(name, move || assert!(command.status().unwrap().success()))
}

/// Compares one flight of `minutes` under each of `variants`, which are options of `validate`.
/// With `scrub=true` as its `setting`, the craft's processors never idle.
fn compare_flights(folder: &Path, craft: &str, setting: &str, minutes: usize, variants: &[&str]) {
    std::fs::write(folder.join("a.seqn"), observations::sequence(minutes)).unwrap();
    let mut cases = Vec::new();
    for options in variants {
        let line = format!("validate {craft} a.seqn --set {setting} {options}");
        cases.push(command_case(options, folder, &line));
    }
    compare(&format!("{craft}, {setting}, {minutes} min"), cases);
}

/// A case in which `count` unconnected 1802s each run a benchmark program for 300 s.
fn busy_processors<'a>(name: &'a str, folder: &Path, count: usize) -> Case<'a> {
    let program_folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/cdp1802");
    let mut script = String::new();
    for number in 0..count {
        let program = program_folder.join(PROGRAMS[number % PROGRAMS.len()]);
        script += &format!(
            r#"create("cdp1802", "cpu{number}");
            create("ram", "ram{number}", #{{ size: 65536 }});
            splice("cpu{number}.memory", "ram{number}.bus");
            load("ram{number}", {program:?});"#
        );
    }
    script += r#"run_for("300 s");"#;
    std::fs::write(folder.join(format!("{count}.rhai")), script).unwrap();
    command_case(name, folder, &format!("run {count}.rhai"))
}

fn main() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    let six = busy_processors("6", folder, 6);
    let sixty = busy_processors("60", folder, 60);
    compare("Busy processors", vec![six, sixty]);

    let engines = ["--engine interpreter", "--engine translator"];
    let threads = ["--threads 1", "--threads 2"];
    let threads_and_engine = ["--threads 1", "--threads 2", "--engine interpreter"];
    for craft in ["galileo", "cassini"] {
        compare_flights(folder, craft, "scrub=false", 3, &engines);
        compare_flights(folder, craft, "scrub=false", 60, &threads_and_engine);
        compare_flights(folder, craft, "scrub=true", 10, &threads);
    }
}
