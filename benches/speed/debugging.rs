//! What debugging costs on Galileo, start-up included. Each case is to be set against the first of its group.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

use criterion::{Criterion, SamplingMode};

/// Scripts that `validate` runs beside the craft.
const MONITORS: [(&str, &str); 3] = [
    ("plain", ""),
    ("history", "keep_history();"),
    ("watchpoint", r#"for cpu in processors() { break_on_access(`${cpu}[0x20F0]`); }"#),
];

fn flatsat(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_flatsat"));
    command.args(arguments).stdout(Stdio::null());
    command
}

fn flights(criterion: &mut Criterion, scrub: bool, minutes: usize) {
    let folder = tempfile::tempdir().unwrap();
    // The hunt is for the last command.
    let sequence = super::validate::sequence(minutes) + "R1 POWER \"HEATER_A\" \"ON\"\n";
    std::fs::write(folder.path().join("a.seqn"), sequence).unwrap();
    let mut commands = Vec::from(MONITORS.map(|(name, script)| {
        std::fs::write(folder.path().join(name), script).unwrap();
        (name, flatsat(&["validate", "galileo", "a.seqn", "--monitor", name]), 0)
    }));
    commands.push((
        "hunt",
        flatsat(&["hunt", "galileo", "--sequence", "a.seqn", "--when", r#"peek("power.heater_a") == 1"#]),
        1,
    ));
    let mut group = criterion.benchmark_group(format!("debugging/{}", if scrub { "busy" } else { "idle" }));
    group.sampling_mode(SamplingMode::Flat).sample_size(20).measurement_time(Duration::from_secs(10));
    for (name, mut command, status) in commands {
        command.current_dir(&folder).args(["--set", &format!("scrub={scrub}")]);
        group.bench_function(name, |bencher| {
            bencher.iter(|| assert_eq!(command.status().unwrap().code(), Some(status)))
        });
    }
}

/// The worst place to step back from is just before a snapshot.
fn stepping_back(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("debugging/an hour in");
    for (name, entry) in [("run 30 s", r#"run_for("30 s");"#), ("step back", r#"step_back("hlm1a"); step("hlm1a");"#)] {
        let mut opened = None;
        group.bench_function(name, |bencher| {
            let (_, input, lines) = opened.get_or_insert_with(|| {
                let mut command = flatsat(&["shell", "galileo", "--at", "3609.9s"]);
                let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
                let (input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
                (child, input, BufReader::new(output).lines())
            });
            bencher.iter(|| {
                writeln!(input, "{entry} print(\"done\");").unwrap();
                assert!(lines.any(|line| line.unwrap() == "done"));
            });
        });
        if let Some((mut child, input, _output)) = opened {
            drop(input);
            assert!(child.wait().unwrap().success());
        }
    }
}

pub fn bench(criterion: &mut Criterion) {
    flights(criterion, false, 30);
    flights(criterion, true, 5);
    stepping_back(criterion);
}
