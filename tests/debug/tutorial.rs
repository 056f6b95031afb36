//! Follows `docs/hunting.md` as a reader would, and checks what it shows.
//!
//! A code block that is marked `file=NAME` writes that file, or with the language `diff` edits it.
//! In a `console` block each command is run, and must print the lines below it.

use crate::bench::{Bench, repository_file};
use crate::support::{FAILURE, SUCCESS};

/// The end of the shell's prompt, which shows the craft's time in seconds.
const PROMPT_END: &str = " s> ";

/// Returns the lines of a diff that begin with `mark`, without that mark.
fn marked_lines(diff: &str, mark: char) -> String {
    let lines: Vec<&str> = diff
        .lines()
        .filter_map(|line| line.strip_prefix(mark))
        .collect();
    lines.join("\n")
}

/// Runs the command on the first line of `transcript`. What follows a prompt on a later line is its
/// input, and the other lines must be in its output.
fn check_transcript(bench: &Bench, transcript: &str) {
    let (arguments, shown) = transcript.split_once('\n').unwrap();
    let mut input = String::new();
    let mut expected_lines = Vec::new();
    for line in shown.lines() {
        if let Some((_, entry)) = line.split_once(PROMPT_END) {
            input += &format!("{entry}\n");
        } else if line != "..." {
            expected_lines.push(line);
        }
    }
    let has_found_something = shown.starts_with("FAIL") || shown.starts_with("Found");
    let status = if has_found_something {
        FAILURE
    } else {
        SUCCESS
    };
    bench
        .run_quoted(arguments, &input)
        .assert_ends(status, &expected_lines);
}

#[test]
fn the_tutorial_plants_an_overwrite_and_prints_what_it_shows() {
    let bench = Bench::empty();
    let mut commands_run = 0;
    // Prose and code blocks alternate between the fences.
    for block in repository_file("docs/hunting.md")
        .split("```")
        .skip(1)
        .step_by(2)
    {
        let (heading, body) = block.split_once('\n').unwrap();
        match heading.split_once(" file=") {
            Some(("diff", file)) => {
                bench.edit(file, &marked_lines(body, '-'), &marked_lines(body, '+'))
            }
            Some((_, file)) => bench.write(file, body),
            None => {
                assert_eq!(heading, "console");
                for transcript in body.split("$ flatsat ").skip(1) {
                    check_transcript(&bench, transcript);
                    commands_run += 1;
                }
            }
        }
    }
    assert_eq!(commands_run, 7);
}
