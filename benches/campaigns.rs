//! Times campaigns on the Galileo-like craft. It measures how much faster a second thread makes
//! them, how much faster runs are if they start from shared checkpoints, and how much time a
//! campaign adds to that of its runs. It also measures a campaign's memory.
//!
//! A *campaign* flies one emulated craft many times, and each of those flights is a numbered *run*.
//! Runs that are the same until their first injected fault can start from a *shared checkpoint* of
//! that common beginning. A *shard* is the share of the runs that one process flies.

#[path = "common/paired.rs"]
mod paired;
#[path = "common/peak_memory.rs"]
mod peak_memory;

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use paired::{Case, compare, flatsat};
use peak_memory::peak_kilobytes;

const RUNS: usize = 40;

/// Enough runs that the campaign's start-up, which uses one thread, does not count.
const MANY_RUNS: usize = 200;

const PLAIN_CAMPAIGN: &str = r#"campaign(#{ craft: "galileo", duration: "4 min" });"#;

const FAULTS_CAMPAIGN: &str = r#"campaign(#{
    craft: "galileo",
    duration: "4 min",
    faults: #{ fault: any_failure(), at: uniform("0 s", "4 min") },
});"#;

const SHORT_CAMPAIGN: &str = r#"campaign(#{
    craft: "galileo",
    duration: "2 s",
    faults: #{ flip: "hlm1a[0x2000..0x2100]", at: uniform("0 s", "2 s") },
});"#;

fn quiet_flatsat(folder: &Path, arguments: &str) -> Command {
    let mut command = flatsat(folder, arguments);
    command.stderr(Stdio::null());
    command
}

/// A case that starts one `flatsat campaign` for each string of arguments in `processes`, all at
/// once.
fn campaign<'a>(name: &'a str, folder: &'a Path, runs: usize, processes: &'a [&str]) -> Case<'a> {
    Case::new(name, move || {
        let mut children = Vec::new();
        for arguments in processes {
            // `--no-shrink` skips the search for a simpler form of a failing run.
            let line = format!("campaign {arguments} --runs {runs} --no-shrink --out out");
            children.push(quiet_flatsat(folder, &line).spawn().unwrap());
        }
        for mut child in children {
            // Status 1 only says that some runs failed, as runs with faults may.
            assert!(matches!(child.wait().unwrap().code(), Some(0 | 1)));
        }
        std::fs::remove_dir_all(folder.join("out")).unwrap();
    })
}

fn compare_threads(folder: &Path) {
    let two_threads = ["faults.rhai --threads 2"];
    let one_thread = ["faults.rhai --threads 1"];
    let two_shards = [
        "faults.rhai --threads 1 --shard 0/2",
        "faults.rhai --threads 1 --shard 1/2",
    ];
    let cases = vec![
        campaign("two threads", folder, MANY_RUNS, &two_threads),
        campaign("one thread", folder, MANY_RUNS, &one_thread),
        campaign("two shards", folder, MANY_RUNS, &two_shards),
    ];
    compare("A campaign of failures", cases);
}

fn compare_sharing(folder: &Path) {
    let cases = vec![
        campaign("shared checkpoints", folder, RUNS, &["faults.rhai"]),
        campaign("no sharing", folder, RUNS, &["faults.rhai --no-sharing"]),
    ];
    compare("A campaign of failures", cases);
}

fn compare_with_validate(folder: &Path) {
    let mut validate = quiet_flatsat(folder, "validate galileo --for 4min --threads 1");
    let separate_runs = Case::new("its runs, each by `validate`", move || {
        for _ in 0..RUNS {
            assert!(validate.status().unwrap().success());
        }
    });
    let one_process = ["plain.rhai --threads 1 --no-sharing"];
    let whole_campaign = campaign("the campaign", folder, RUNS, &one_process);
    compare(
        "A campaign that shares nothing",
        vec![separate_runs, whole_campaign],
    );
}

fn campaign_kilobytes(folder: &Path, runs: usize) -> f64 {
    let line = format!("campaign short.rhai --runs {runs} --out {runs}");
    let mut child = quiet_flatsat(folder, &line).spawn().unwrap();
    let mut peak = 0.0;
    while child.try_wait().unwrap().is_none() {
        peak = peak_kilobytes(&child).unwrap_or(peak);
        std::thread::sleep(Duration::from_millis(5));
    }
    peak
}

fn compare_memory(folder: &Path) {
    let small = campaign_kilobytes(folder, 1_000);
    let large = campaign_kilobytes(folder, 10_000);
    let small_megabytes = small / 1e3;
    println!("Memory at 10,000 runs, against {small_megabytes:.0} MB at 1,000");
    println!("  {:.2}", large / small);
}

fn main() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    std::fs::write(folder.join("plain.rhai"), PLAIN_CAMPAIGN).unwrap();
    std::fs::write(folder.join("faults.rhai"), FAULTS_CAMPAIGN).unwrap();
    std::fs::write(folder.join("short.rhai"), SHORT_CAMPAIGN).unwrap();
    compare_threads(folder);
    compare_sharing(folder);
    compare_with_validate(folder);
    compare_memory(folder);
}
