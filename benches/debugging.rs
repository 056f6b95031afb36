//! Times what debugging costs on the Galileo-like craft: keeping history, watchpoints, a hunt and
//! a step back. On both built-in crafts it times monitors, a watched register, coverage and a
//! profile. It also measures the memory that a day of history takes.
//!
//! *History* is the set of snapshots that lets a craft go back in time. A *hunt* finds the
//! instruction that first makes an expression true. With `scrub=true` the craft's processors never
//! idle.

#[path = "common/observations.rs"]
mod observations;
#[path = "common/paired.rs"]
mod paired;
#[path = "common/peak_memory.rs"]
mod peak_memory;

use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};

use paired::{Case, compare, flatsat};
use peak_memory::peak_kilobytes;

/// The flight code never touches this address, so no watchpoint is hit.
const WATCHPOINTS: &str = "for cpu in processors() { break_on_access(`${cpu}[0x2180]`); }";

/// R4 of a Galileo-like computer and R13 of a Cassini-like one change in each turn of the loop that
/// keeps it busy. Neither ever meets this condition.
const WATCHED_REGISTERS: &str = r#"
    for cpu in processors() {
        let number = if elements(cpu)[0].kind == "cdp1802" { 4 } else { 13 };
        when(value(`${cpu}.r[${number}]`) > 0xF000, || halt("the register is out of bounds"));
    }"#;

/// Runs on to the next snapshot, and goes back to 0.3 s before it. A step back from there must
/// replay from the snapshot before, which is the longest replay that there can be.
const GO_TO_JUST_BEFORE_A_SNAPSHOT: &str = concat!(
    "let snapshots = history().snapshots;",
    r#"while history().snapshots == snapshots { run_for("0.1 s"); }"#,
    "go_to(now() - 300_000_000)",
);

/// Compares a plain flight of `minutes` with the same flight under each debugging tool.
fn compare_flights(folder: &Path, setting: &str, minutes: usize) {
    let sequence = observations::sequence(minutes) + "R1 POWER \"HEATER_A\" \"ON\"\n";
    std::fs::write(folder.join("a.seqn"), sequence).unwrap();

    let validate_with = |name, file: &str, script: &str| {
        std::fs::write(folder.join(file), script).unwrap();
        let line = format!("validate galileo a.seqn --monitor {file} --set {setting}");
        let mut validate = flatsat(folder, &line);
        Case::new(name, move || assert!(validate.status().unwrap().success()))
    };
    let hunt_line = format!("hunt galileo --sequence a.seqn --set {setting}");
    let mut hunt = flatsat(folder, &hunt_line);
    hunt.args(["--when", r#"peek("power.heater_a") == 1"#]);

    let cases = vec![
        validate_with("the plain run", "plain.rhai", ""),
        validate_with("history on", "history.rhai", "keep_history();"),
        validate_with("a watchpoint on each processor", "watch.rhai", WATCHPOINTS),
        // A hunt exits with 1 when it has found what it was looking for.
        Case::new("a hunt for the last command", move || {
            assert_eq!(hunt.status().unwrap().code(), Some(1));
        }),
    ];
    compare(&format!("{minutes} min of a sequence, {setting}"), cases);
}

/// Compares a plain flight of a busy craft with the same flight under each way of watching it.
fn compare_watching(folder: &Path, craft: &str, seconds: u32) {
    let sequence = format!("R{seconds} NO_OP\n");
    std::fs::write(folder.join("wait.seqn"), sequence).unwrap();

    let validate_with = |name, file: &str, script: &str, monitors: bool| {
        std::fs::write(folder.join(file), script).unwrap();
        let settings = format!("--set scrub=true --set monitors={monitors}");
        let line = format!("validate {craft} wait.seqn --monitor {file} {settings}");
        let mut validate = flatsat(folder, &line);
        Case::new(name, move || assert!(validate.status().unwrap().success()))
    };
    let cases = vec![
        validate_with("the plain run", "plain.rhai", "", false),
        validate_with("the craft's monitors", "plain.rhai", "", true),
        validate_with(
            "a watched register on each processor",
            "register.rhai",
            WATCHED_REGISTERS,
            false,
        ),
        validate_with("coverage", "coverage.rhai", r#"coverage("a.info");"#, false),
        validate_with("a profile", "profile.rhai", r#"profile("a.txt");"#, false),
    ];
    compare(&format!("{seconds} s of {craft}, scrub=true"), cases);
}

/// A `flatsat shell` that is driven through pipes.
struct Shell {
    process: Child,
    output: Lines<BufReader<ChildStdout>>,
}

impl Shell {
    /// Starts a shell, and waits until it has flown the craft to `time`.
    fn open_at(folder: &Path, time: &str) -> Self {
        let mut process = flatsat(folder, &format!("shell galileo --fly --for 2d --at {time}"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let output = BufReader::new(process.stdout.take().unwrap()).lines();
        let mut shell = Self { process, output };
        // The shell answers only once it has reached `time`.
        shell.evaluate("0");
        shell
    }

    /// Runs Rhai in the shell, and gives its value as text.
    fn evaluate(&mut self, rhai: &str) -> String {
        let input = self.process.stdin.as_mut().unwrap();
        writeln!(input, "print(`= ${{ {rhai} }}`)").unwrap();
        for line in &mut self.output {
            if let Some(value) = line.unwrap().strip_prefix("= ") {
                return value.to_owned();
            }
        }
        panic!("the shell ended before it had evaluated `{rhai}`");
    }
}

impl Drop for Shell {
    fn drop(&mut self) {
        // Waiting closes the shell's input, which ends it.
        self.process.wait().unwrap();
    }
}

fn compare_step_back(folder: &Path) {
    let mut running = Shell::open_at(folder, "1h");
    let mut stepping = Shell::open_at(folder, "1h");
    stepping.evaluate(GO_TO_JUST_BEFORE_A_SNAPSHOT);
    let run = Case::new("running 30 s", || {
        running.evaluate(r#"run_for("30 s")"#);
    });
    let step_back = Case::new("a step back", || {
        stepping.evaluate(r#"step_back("hlm1a")"#);
    });
    compare("An hour in", vec![run, step_back]);
}

fn measure_a_day_of_history(folder: &Path) {
    let mut shell = Shell::open_at(folder, "1d");
    let mebibytes = shell.evaluate("history().bytes >> 20");
    let start_seconds = shell.evaluate("history().start / 1e9");
    println!("A day of history: {mebibytes} MiB, from {start_seconds} s");
    if let Some(kilobytes) = peak_kilobytes(&shell.process) {
        println!("  the process: {:.0} MiB", kilobytes / 1024.0);
    }
}

fn main() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    compare_flights(folder, "scrub=false", 60);
    compare_flights(folder, "scrub=true", 5);
    compare_watching(folder, "galileo", 1_800);
    compare_watching(folder, "cassini", 300);
    compare_step_back(folder);
    measure_a_day_of_history(folder);
}
