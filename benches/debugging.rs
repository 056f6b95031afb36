//! What debugging costs on Galileo. The cases of a ratio take turns, so that a host whose speed swings treats all alike.

#[path = "speed/observations.rs"]
mod observations;

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Instant;

const TURNS: usize = 21;

/// Scripts that `validate` runs beside the craft. Nothing touches that address.
const MONITORS: [(&str, &str); 3] = [
    ("the plain run", ""),
    ("history on", "keep_history();"),
    ("a watchpoint on each processor", "for cpu in processors() { break_on_access(`${cpu}[0x2180]`); }"),
];

type Case<'a> = (&'a str, Box<dyn FnMut() + 'a>);

/// Prints the median and the quartiles of each case's time over the first's.
fn compare(heading: &str, mut cases: Vec<Case>) {
    let mut times = vec![Vec::new(); cases.len()];
    for _ in 0..TURNS {
        for ((_, case), times) in cases.iter_mut().zip(&mut times) {
            let start = Instant::now();
            case();
            times.push(start.elapsed().as_secs_f64());
        }
    }
    println!("{heading}, against {}", cases[0].0);
    for ((name, _), own) in cases.iter().zip(&times).skip(1) {
        let mut ratios = Vec::from_iter(own.iter().zip(&times[0]).map(|(own, first)| own / first));
        ratios.sort_by(f64::total_cmp);
        let [low, median, high] = [1, 2, 3].map(|quarter| ratios[quarter * TURNS / 4]);
        println!("  {median:.2} ({low:.2} to {high:.2})  {name}");
    }
}

fn flatsat(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_flatsat"));
    command.args(arguments).stdout(Stdio::null());
    command
}

fn flights(scrub: bool, minutes: usize) {
    let folder = tempfile::tempdir().unwrap();
    // The hunt is for the last command.
    let sequence = observations::sequence(minutes) + "R1 POWER \"HEATER_A\" \"ON\"\n";
    std::fs::write(folder.path().join("a.seqn"), sequence).unwrap();
    let validations = MONITORS.map(|(name, script)| {
        std::fs::write(folder.path().join(name), script).unwrap();
        (name, flatsat(&["validate", "galileo", "a.seqn", "--monitor", name]), 0)
    });
    let hunt = flatsat(&["hunt", "galileo", "--sequence", "a.seqn", "--when", r#"peek("power.heater_a") == 1"#]);
    let case = |(name, mut command, status): (&'static str, Command, i32)| -> Case {
        command.current_dir(&folder).args(["--set", &format!("scrub={scrub}")]);
        (name, Box::new(move || assert_eq!(command.status().unwrap().code(), Some(status))))
    };
    let cases = validations.into_iter().chain([("a hunt for the last command", hunt, 1)]).map(case).collect();
    compare(&format!("{minutes} min of a sequence, {}", if scrub { "busy" } else { "idle" }), cases);
}

struct Shell(Child, Lines<BufReader<ChildStdout>>);

impl Shell {
    fn at(time: &str) -> Self {
        let mut command = flatsat(&["shell", "galileo", "--fly", "--for", "2d", "--at", time]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut shell = Self(child, lines);
        shell.ask("0");
        shell
    }

    fn ask(&mut self, entry: &str) -> String {
        writeln!(self.0.stdin.as_ref().unwrap(), "print(`= ${{ {entry} }}`)").unwrap();
        self.1.find_map(|line| Some(line.unwrap().strip_prefix("= ")?.into())).unwrap()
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
    let run: Case = ("running 30 s", Box::new(|| drop(running.ask(r#"run_for("30 s")"#))));
    compare("An hour in", vec![run, ("a step back", Box::new(|| drop(stepping.ask(r#"step_back("hlm1a")"#))))]);
}

fn a_day() {
    let mut shell = Shell::at("1d");
    println!("A day of history: {}", shell.ask("`${history().bytes >> 20} MiB, from ${history().start / 1e9} s`"));
    let status = std::fs::read_to_string(format!("/proc/{}/status", shell.0.id())).unwrap_or_default();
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
