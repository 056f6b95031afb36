//! What debugging costs on Galileo.

#[path = "speed/observations.rs"]
mod observations;
#[path = "speed/turns.rs"]
mod turns;

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use turns::{Case, compare, flatsat};

/// Scripts that `validate` runs beside the craft. Nothing touches that address.
const MONITORS: [(&str, &str); 3] = [
    ("the plain run", ""),
    ("history on", "keep_history();"),
    (
        "a watchpoint on each processor",
        "for cpu in processors() { break_on_access(`${cpu}[0x2180]`); }",
    ),
];

fn flights(scrub: bool, minutes: usize) {
    let folder = tempfile::tempdir().unwrap();
    // The hunt is for the last command.
    let sequence = observations::sequence(minutes) + "R1 POWER \"HEATER_A\" \"ON\"\n";
    std::fs::write(folder.path().join("a.seqn"), sequence).unwrap();
    let validations = MONITORS.map(|(name, script)| {
        std::fs::write(folder.path().join(name), script).unwrap();
        (
            name,
            flatsat(&["validate", "galileo", "a.seqn", "--monitor", name]),
            0,
        )
    });
    let hunt = flatsat(&[
        "hunt",
        "galileo",
        "--sequence",
        "a.seqn",
        "--when",
        r#"peek("power.heater_a") == 1"#,
    ]);
    let case = |(name, mut command, status): (&'static str, Command, i32)| -> Case {
        command
            .current_dir(&folder)
            .args(["--set", &format!("scrub={scrub}")]);
        (
            name,
            Box::new(move || assert_eq!(command.status().unwrap().code(), Some(status))),
        )
    };
    let cases = validations
        .into_iter()
        .chain([("a hunt for the last command", hunt, 1)])
        .map(case)
        .collect();
    compare(
        &format!(
            "{minutes} min of a sequence, {}",
            if scrub { "busy" } else { "idle" }
        ),
        cases,
    );
}

struct Shell(Child, Lines<BufReader<ChildStdout>>);

impl Shell {
    fn at(time: &str) -> Self {
        let mut command = flatsat(&["shell", "galileo", "--fly", "--for", "2d", "--at", time]);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut shell = Self(child, lines);
        shell.ask("0");
        shell
    }

    fn ask(&mut self, entry: &str) -> String {
        writeln!(self.0.stdin.as_ref().unwrap(), "print(`= ${{ {entry} }}`)").unwrap();
        self.1
            .find_map(|line| Some(line.unwrap().strip_prefix("= ")?.into()))
            .unwrap()
    }
}

impl Drop for Shell {
    fn drop(&mut self) {
        self.0.wait().unwrap();
    }
}

/// The worst place to step back from is just before a snapshot.
fn stepping_back() {
    let (mut running, mut stepping) = (Shell::at("1h"), Shell::at("1h"));
    stepping.ask(r#"let n = history().snapshots; while history().snapshots == n { run_for("0.1 s"); } go_to(now() - 300_000_000)"#);
    let run: Case = (
        "running 30 s",
        Box::new(|| drop(running.ask(r#"run_for("30 s")"#))),
    );
    compare(
        "An hour in",
        vec![
            run,
            (
                "a step back",
                Box::new(|| drop(stepping.ask(r#"step_back("hlm1a")"#))),
            ),
        ],
    );
}

fn a_day() {
    let mut shell = Shell::at("1d");
    println!(
        "A day of history: {}",
        shell.ask("`${history().bytes >> 20} MiB, from ${history().start / 1e9} s`")
    );
    let status =
        std::fs::read_to_string(format!("/proc/{}/status", shell.0.id())).unwrap_or_default();
    status
        .lines()
        .filter_map(|line| line.strip_prefix("VmHWM:"))
        .for_each(|peak| println!("  the process: {}", peak.trim()));
}

fn main() {
    flights(false, 60);
    flights(true, 5);
    stepping_back();
    a_day();
}
