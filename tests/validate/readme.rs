//! Tests that the README's commands work as they are written, and print what it shows.

use std::path::Path;

use crate::bench::{Bench, assert_says, repository_file};

/// Returns a bench that has the repository's samples and scripts, as a fresh clone does.
fn bench() -> Bench {
    let bench = Bench::empty();
    for folder in ["firmware-samples", "scripts"] {
        let original = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
        std::os::unix::fs::symlink(original, bench.path(folder)).unwrap();
    }
    bench
}

/// Returns the text of each of the README's code blocks that is marked with `language`.
fn code_blocks(language: &str) -> Vec<String> {
    let heading = format!("{language}\n");
    let readme = repository_file("README.md");
    readme
        .split("```")
        .filter_map(|block| block.strip_prefix(&heading))
        .map(String::from)
        .collect()
}

/// Returns the arguments with which a shell's line runs Flatsat, if it does.
fn flatsat_arguments(line: &str) -> Option<&str> {
    let without_comment = line.split(" #").next()?;
    let through_cargo = without_comment.strip_prefix("cargo run --release -- ");
    through_cargo.or(without_comment.strip_prefix("flatsat "))
}

#[test]
fn each_command_runs() {
    let bench = bench();
    let shell_lines = code_blocks("sh").concat();
    let mut statuses = Vec::new();
    for arguments in shell_lines.lines().filter_map(flatsat_arguments) {
        let output = if arguments.starts_with("campaign") {
            // A few runs are enough to find the failure.
            bench.run(&format!("{arguments} --runs 24 --out results"))
        } else {
            bench.run(arguments)
        };
        statuses.push(output.status.unwrap());
    }
    // The second and third commands show a failure.
    assert_eq!(statuses, [0, 1, 1, 0, 0]);
}

#[test]
fn the_report_that_the_readme_shows_is_up_to_date() {
    let shown_report = &code_blocks("text")[0];
    let shown_lines: Vec<&str> = shown_report.lines().filter(|line| *line != "...").collect();
    let output = bench().run("validate galileo firmware-samples/sequences/unsafe-imaging.seqn");
    assert_says(&output.stdout, &shown_lines);
}
