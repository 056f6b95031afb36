//! Follows the manual's guides to building a craft, as a reader would, and checks what they show.
//!
//! A code block that is marked `file=NAME` is added to the end of that file, or with the language
//! `diff` edits it. In a `console` block each command is run, and must print the lines below it.

use crate::bench::{Bench, assert_says, repository_file};

#[test]
fn the_tutorial_builds_the_balloon_and_prints_what_it_shows() {
    let bench = Bench::with(&[]);
    let commands_run = follow_guide(&bench, "docs/tutorial.md");
    assert_eq!(commands_run, 4);
    assert_eq!(
        bench.validate(". hurried.seqn"),
        bench.validate("balloon hurried.seqn")
    );
}

#[test]
fn the_instrument_guide_extends_cassini_and_prints_what_it_shows() {
    let bench = Bench::with(&[]);
    let commands_run = follow_guide(&bench, "docs/instrument.md");
    assert_eq!(commands_run, 4);

    // The changed flight code still flies the craft's own commands, and in closed loop too.
    let playback = bench.validate(". firmware-samples/sequences/playback.seqn");
    assert_eq!(playback.verdict, "pass");
    let closed_loop = bench.validate(". patient.seqn --set dynamics=true");
    assert_eq!(closed_loop.verdict, "pass");
}

#[test]
fn an_argument_that_would_not_reach_a_cassini_device_is_refused() {
    let bench = Bench::with(&[("a.seqn", "R00:00:01 SAFE")]);
    assert_eq!(bench.run("init . --from cassini").status, Some(0));
    let script = "scripts/cassini/commanding.rhai";
    let original = bench.read(script);
    for (action, message) in [
        ("[terminal, 5, 2, 77]", "must be 0, not 77"),
        ("[terminal, 5, 2, 0, 77]", "has 4 words"),
        (
            "[terminal, 70000, 2, 0]",
            "70000, which does not fit a word",
        ),
    ] {
        bench.write(script, &original);
        bench.edit(script, "[terminal, frame[1], frame[2], 0]", action);
        bench.assert_refused("validate . a.seqn", &[message]);
    }
}

/// Does what each code block of `page` says, and gives the number of commands that it ran.
fn follow_guide(bench: &Bench, page: &str) -> usize {
    let mut commands_run = 0;
    // Prose and code blocks alternate between the fences.
    for block in repository_file(page).split("```").skip(1).step_by(2) {
        let (heading, body) = block.split_once('\n').unwrap();
        match heading.split_once(" file=") {
            Some(("diff", file)) => {
                bench.edit(file, &marked_lines(body, '-'), &marked_lines(body, '+'));
            }
            Some((_, file)) => {
                let earlier_text = std::fs::read_to_string(bench.path(file)).unwrap_or_default();
                bench.write(file, &(earlier_text + body));
            }
            None if heading == "console" => {
                for transcript in body.split("$ flatsat ").skip(1) {
                    check_transcript(bench, transcript);
                    commands_run += 1;
                }
            }
            None => assert_eq!(heading, "text", "only a diagram may be passed over"),
        }
    }
    commands_run
}

/// The lines of a diff that begin with `mark`, without that mark.
fn marked_lines(diff: &str, mark: char) -> String {
    let lines: Vec<&str> = diff
        .lines()
        .filter_map(|line| line.strip_prefix(mark))
        .collect();
    lines.join("\n")
}

/// Runs the command on the first line, and looks for the other lines in its output.
fn check_transcript(bench: &Bench, transcript: &str) {
    let (command, shown) = transcript.split_once('\n').unwrap();
    let output = bench.run(command);
    let expected_status = if shown.starts_with("FAIL") { 1 } else { 0 };
    assert_eq!(
        output.status,
        Some(expected_status),
        "{command}: {}",
        output.stderr
    );
    let expected_lines: Vec<&str> = shown.lines().filter(|line| *line != "...").collect();
    assert_says(&output.stdout, &expected_lines);
}
