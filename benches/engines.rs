//! What the translator and a second thread gain, and how the cost grows with the processors. Start-up is included.

#[path = "speed/observations.rs"]
mod observations;
#[path = "speed/turns.rs"]
mod turns;

use std::path::Path;

use turns::{Case, compare, flatsat};

const INTERPRETER: (&str, &str) = ("the interpreter", "--engine interpreter");

fn case<'a>(name: &'a str, folder: &Path, arguments: &str) -> Case<'a> {
    let mut command = flatsat(&Vec::from_iter(arguments.split_whitespace()));
    command.current_dir(folder);
    (
        name,
        Box::new(move || assert!(command.status().unwrap().success())),
    )
}

fn flight(folder: &Path, craft: &str, scrub: bool, minutes: usize, cases: &[(&str, &str)]) {
    let sequence = observations::sequence(minutes);
    std::fs::write(folder.join("a.seqn"), &sequence).unwrap();
    let validate = |&(name, options)| {
        case(
            name,
            folder,
            &format!("validate {craft} a.seqn --set scrub={scrub} {options}"),
        )
    };
    let (load, commands) = (
        if scrub { "busy" } else { "idle" },
        sequence.lines().count(),
    );
    compare(
        &format!("{craft}, {load}, {commands} commands in {minutes} min"),
        cases.iter().map(validate).collect(),
    );
}

/// So many 1802s, each running one of the benchmark programs for 300 s.
fn processors<'a>(name: &'a str, folder: &Path, count: usize) -> Case<'a> {
    let programs = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/cdp1802");
    let board = |n: usize| {
        let program = programs.join(["sieve.asm", "crc16.asm", "calls.asm"][n % 3]);
        format!(
            r#"create("cdp1802", "cpu{n}"); create("ram", "ram{n}", #{{ size: 65536 }});
            splice("cpu{n}.memory", "ram{n}.bus"); load("ram{n}", {program:?});"#
        )
    };
    let script = String::from_iter((0..count).map(board)) + r#"run_for("300 s");"#;
    std::fs::write(folder.join(format!("{count}.rhai")), script).unwrap();
    case(name, folder, &format!("run {count}.rhai"))
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    compare(
        "Busy processors",
        vec![processors("6", folder, 6), processors("60", folder, 60)],
    );
    for craft in ["galileo", "cassini"] {
        flight(
            folder,
            craft,
            false,
            3,
            &[INTERPRETER, ("the translator", "")],
        );
        for (scrub, minutes) in [(false, 60), (true, 10)] {
            let cases = [
                ("one thread", "--threads 1"),
                ("two threads", "--threads 2"),
                INTERPRETER,
            ];
            flight(
                folder,
                craft,
                scrub,
                minutes,
                &cases[..if scrub { 2 } else { 3 }],
            );
        }
    }
}
