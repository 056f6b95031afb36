//! What a second thread and shared beginnings gain for a campaign, what it costs beside its runs, and its memory.

#[path = "speed/turns.rs"]
mod turns;

use std::path::Path;

use turns::{Case, compare, flatsat};

const RUNS: usize = 40;

/// Enough for the start, which one thread does, not to count.
const MANY_RUNS: usize = 200;

fn command(folder: &Path, arguments: &str) -> std::process::Command {
    let mut command = flatsat(&Vec::from_iter(arguments.split(' ')));
    command
        .current_dir(folder)
        .stderr(std::process::Stdio::null());
    command
}

/// One process for each of `options`, all at once.
fn campaign<'a>(name: &'a str, folder: &'a Path, runs: usize, options: &[&str]) -> Case<'a> {
    let one = |options| {
        command(
            folder,
            &format!("campaign {options} --runs {runs} --no-shrink --out out"),
        )
    };
    let mut commands = Vec::from_iter(options.iter().map(one));
    let fly = move || {
        for mut child in Vec::from_iter(commands.iter_mut().map(|command| command.spawn().unwrap()))
        {
            assert!(child.wait().unwrap().code() < Some(2));
        }
        std::fs::remove_dir_all(folder.join("out")).unwrap();
    };
    (name, Box::new(fly))
}

/// The most that it has had resident, in kB.
fn memory(folder: &Path, runs: usize) -> f64 {
    let mut child = command(
        folder,
        &format!("campaign short.rhai --runs {runs} --out {runs}"),
    )
    .spawn()
    .unwrap();
    let mut peak = 0.0;
    while child.try_wait().unwrap().is_none() {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        peak = status
            .lines()
            .find_map(|it| {
                it.strip_prefix("VmHWM:")?
                    .trim_end_matches("kB")
                    .trim()
                    .parse()
                    .ok()
            })
            .unwrap_or(peak);
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    peak
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let files = [
        ("plain.rhai", r#"duration: "4 min""#),
        (
            "faults.rhai",
            r#"duration: "4 min", faults: #{ fault: any_failure(), at: uniform("0 s", "4 min") }"#,
        ),
        (
            "short.rhai",
            r#"duration: "2 s", faults: #{ flip: "hlm1a[0x2000..0x2100]", at: uniform("0 s", "2 s") }"#,
        ),
    ];
    for (name, keys) in files {
        std::fs::write(
            folder.join(name),
            format!("campaign(#{{ craft: \"galileo\", {keys} }});"),
        )
        .unwrap();
    }
    let shards = [
        "faults.rhai --threads 1 --shard 0/2",
        "faults.rhai --threads 1 --shard 1/2",
    ];
    let cases = vec![
        campaign(
            "two threads",
            folder,
            MANY_RUNS,
            &["faults.rhai --threads 2"],
        ),
        campaign(
            "one thread",
            folder,
            MANY_RUNS,
            &["faults.rhai --threads 1"],
        ),
        campaign(
            "two processes, with a shard each",
            folder,
            MANY_RUNS,
            &shards,
        ),
    ];
    compare("A campaign of failures", cases);
    let cases = [
        ("shared beginnings", "faults.rhai"),
        ("none", "faults.rhai --no-sharing"),
    ];
    compare(
        "The same",
        cases
            .map(|(name, options)| campaign(name, folder, RUNS, &[options]))
            .into(),
    );
    let mut validate = command(folder, "validate galileo --for 4min --threads 1");
    let alone: Case = (
        "its runs, each by `validate`",
        Box::new(move || (0..RUNS).for_each(|_| assert!(validate.status().unwrap().success()))),
    );
    compare(
        "A campaign that shares nothing",
        vec![
            alone,
            campaign(
                "the campaign",
                folder,
                RUNS,
                &["plain.rhai --threads 1 --no-sharing"],
            ),
        ],
    );
    let [few, many] = [1_000, 10_000].map(|runs| memory(folder, runs));
    println!(
        "Memory at 10,000 runs, against {:.0} MB at 1,000\n  {:.2}",
        few / 1e3,
        many / few
    );
}
