//! Tests of `flatsat sequence`, which reads a sequence in any of three formats and lists its steps.
//!
//! `passes` asserts that a command succeeded with no warning, and returns what it printed.

mod fprime;
mod seqjson;
mod seqn;

#[path = "../common/folder.rs"]
mod folder;

use folder::{Folder, Output};
use serde_json::{Value as Json, json};

/// The listing gives times in nanoseconds.
const SECOND: i64 = 1_000_000_000;

/// Lists a sequence. The extension of `file_name` chooses the format.
fn list(file_name: &str, text: &str, options: &str) -> Output {
    Folder::with(&[(file_name, text)]).run(&format!("sequence {file_name} {options}"))
}

#[track_caller]
fn list_as_json(file_name: &str, text: &str) -> Json {
    serde_json::from_str(&list(file_name, text, "--json").passes()).unwrap()
}

/// The value of one key in each step of a listing.
fn of_each_step(listing: &Json, key: &str) -> Vec<Json> {
    let steps = listing["steps"].as_array().unwrap();
    steps.iter().map(|step| step[key].clone()).collect()
}

/// A step's time, as the listing has it.
fn time(counts_from: &str, nanoseconds: i64) -> Json {
    json!({"from": counts_from, "nanoseconds": nanoseconds})
}

/// Asserts that a file has errors on exactly these lines, each with these words, and no listing.
#[track_caller]
fn assert_errors(file_name: &str, text: &str, expected: &[(usize, &str)]) {
    let output = list(file_name, text, "");
    output.assert_refused(&[]);
    assert_eq!(output.out, "");
    let messages: Vec<&str> = output
        .err
        .lines()
        .filter(|line| line.starts_with("error: "))
        .collect();
    assert_eq!(messages.len(), expected.len(), "{}", output.err);
    for (message, (line, cause)) in messages.iter().zip(expected) {
        assert!(
            message.contains(&format!("{file_name}:{line}: ")),
            "line {line}: {message}"
        );
        assert!(message.contains(cause), "{cause}: {message}");
    }
}

/// Puts faulty lines in one file, and asserts that each gets an error with the words beside it.
#[track_caller]
fn assert_each_line_is_refused(file_name: &str, lines_and_causes: &[(&str, &str)]) {
    let mut text = String::new();
    let mut expected = Vec::new();
    for (&(line, cause), line_number) in lines_and_causes.iter().zip(1..) {
        text += line;
        text.push('\n');
        expected.push((line_number, cause));
    }
    assert_errors(file_name, &text, &expected);
}
