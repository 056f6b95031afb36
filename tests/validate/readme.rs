//! The README's commands work as they are written.

use crate::bench::{Bench, assert_says, repository_file};

fn bench() -> Bench {
    let bench = Bench::with(&[]);
    for folder in ["firmware-samples", "scripts"] {
        std::os::unix::fs::symlink(
            format!("{}/{folder}", env!("CARGO_MANIFEST_DIR")),
            bench.path(folder),
        )
        .unwrap();
    }
    bench
}

#[test]
fn each_command_runs() {
    let (bench, readme) = (bench(), repository_file("README.md"));
    let lines = readme
        .split("```")
        .filter_map(|block| block.strip_prefix("sh\n"))
        .flat_map(str::lines);
    let commands = lines.filter_map(|line| {
        line.strip_prefix("cargo run --release -- ")
            .or(line.strip_prefix("flatsat "))
    });
    let status = |line: &str| {
        let command = line.split(" #").next().unwrap();
        let few = if command.starts_with("campaign") {
            "--runs 24 --out results"
        } else {
            ""
        };
        bench.run(&format!("{command} {few}")).status.unwrap()
    };
    assert_eq!(Vec::from_iter(commands.map(status)), [0, 1, 1, 0, 0]);
}

#[test]
fn the_report_that_it_shows_is_todays() {
    let readme = repository_file("README.md");
    let shown = readme
        .split("```")
        .find_map(|block| block.strip_prefix("text\n"))
        .unwrap();
    let report = bench()
        .run("validate galileo firmware-samples/sequences/unsafe-imaging.seqn")
        .out;
    assert_says(
        &report,
        &Vec::from_iter(shown.lines().filter(|line| *line != "...")),
    );
}
