//! Tests the limits on sequences that start other sequences. A small file that starts another many
//! times can stand for a huge flight, or for a flood of errors.
//!
//! In each test `a.seqn` starts `b.seqn`, the *child*, on the small craft that [`DIAL`] describes.
//!
//! A *flight* is a run of `flatsat validate`. The craft's command `SET` takes a number from -100 to
//! 100, and its `MUTE` takes no argument. A `Bench` is a scratch folder in which the binary runs.
//! In a sequence, `R1` is 1 s after the step above.

use crate::bench::{Bench, DIAL, INPUT_ERROR, assert_says};

/// Returns a sequence that starts the child `count` times.
fn starts(count: usize) -> String {
    starts_with_arguments(count, "")
}

fn starts_with_arguments(count: usize, arguments: &str) -> String {
    format!("R1 @ACTIVATE(\"b\") {arguments}\n").repeat(count)
}

/// Returns the head of a sequence that declares these parameters, each as a name and a type.
fn declare(parameters: &[&str]) -> String {
    format!(
        "@INPUT_PARAMS_BEGIN\n{}\n@INPUT_PARAMS_END\n",
        parameters.join("\n")
    )
}

fn bench(parent: &str, child: &str) -> Bench {
    Bench::with(&[("craft.rhai", DIAL), ("a.seqn", parent), ("b.seqn", child)])
}

/// Asserts that the flight is refused, and returns the first line of each error.
fn errors_of(parent: &str, child: &str) -> Vec<String> {
    let output = bench(parent, child).run("validate . a.seqn --library .");
    assert_eq!(output.status, Some(INPUT_ERROR), "{}", output.stderr);
    output
        .stderr
        .lines()
        .filter_map(|line| line.strip_prefix("error: "))
        .map(String::from)
        .collect()
}

/// Asserts that the only error is that the start on `line` makes the flight too large.
#[track_caller]
fn assert_too_large_at(line: usize, errors: &[String]) {
    assert_eq!(errors.len(), 1, "{errors:?}");
    let expected = format!("a.seqn:{line}: sequences may start others");
    assert!(errors[0].starts_with(&expected), "{errors:?}");
}

#[test]
fn the_start_that_passes_a_million_steps_is_refused() {
    // Fifty starts of 20,000 steps make just a million.
    let child = "R0 MUTE\n".repeat(20_000);
    assert_too_large_at(51, &errors_of(&starts(52), &child));
}

#[test]
fn text_counts_at_each_start_and_at_each_use_of_a_parameter() {
    // The limit is 256 MiB. In the first flight each start adds a little over 1 MiB, so the 256th
    // passes the limit. In the second each start adds 200 MiB, so the second start does.
    let mebibyte = format!("\"{}\"", "x".repeat(1 << 20));
    assert_too_large_at(256, &errors_of(&starts(300), &format!("R1 SET {mebibyte}")));

    let uses_its_parameter_often = declare(&["text STRING"]) + &"R1 SET text\n".repeat(200);
    let parent = starts_with_arguments(3, &mebibyte);
    assert_too_large_at(2, &errors_of(&parent, &uses_its_parameter_often));
}

#[test]
fn started_commands_are_not_held_against_the_scripts_memory() {
    // Together the commands have just under 256 MiB of text.
    let child = format!("R0.001 MUTE \"{}\"", "x".repeat(955_000));
    let bench = bench(&starts(280), &child);
    let with_text = r#"define_command(stem, #{ args: [#{ name: "text", type: "string" }] })"#;
    bench.edit("craft.rhai", "define_command(stem)", with_text);
    let output = bench.run("validate . a.seqn --library . --for 0.5s");
    assert_eq!(output.stderr, "");
}

#[test]
fn the_errors_of_a_sequence_are_given_once_and_hide_no_others() {
    let parent = starts(2_000) + "R1 SET 101";
    // Each line names two unknown variables.
    let child = "R1 SET one two\n".repeat(400);
    let errors = errors_of(&parent, &child);
    assert_eq!(errors.len(), 1 + 2 * 400);
    assert!(errors[0].starts_with("a.seqn:2001: "), "{}", errors[0]);
    assert_says(errors.last().unwrap(), &["b.seqn:400: the variable `two`"]);
}

#[test]
fn a_broken_file_that_many_steps_name_ends_the_search_and_says_so() {
    let unclosed_quotes = "R1 SET \"\n".repeat(100);
    let errors = errors_of(&starts(2_000), &unclosed_quotes);
    assert_eq!(errors[100..], ["stopped, as these errors keep coming back"]);
}

#[test]
fn an_error_quotes_only_the_start_of_a_long_list_of_parameters() {
    let long_parameter = format!("{} INT", "p".repeat(20_000));
    let child = declare(&[&long_parameter]) + "R1 MUTE";
    let errors = errors_of(&starts(1), &child);
    assert!(errors[0].len() < 200);
}

#[test]
fn a_flood_of_errors_is_cut_short() {
    let out_of_range = "R1 SET 101\n".repeat(5_000);
    let unknown_variable = "R1 SET one\n".repeat(5_000);
    let variables: String = (0..5_000).map(|number| format!(" v{number}")).collect();
    let all_on_one_line = format!("R1 SET{variables}");
    for child in [out_of_range, unknown_variable, all_on_one_line] {
        let errors = errors_of(&starts(1), &child);
        assert_says(&errors[0], &["b.seqn:1: "]);
        assert_eq!(errors[1000..], ["stopped after 1000 errors"]);
    }
}

#[test]
fn two_parameters_of_one_name_are_refused() {
    let child = declare(&["level INT", "level INT"]) + "R1 SET level";
    assert_eq!(
        errors_of(&starts_with_arguments(1, "1 2"), &child),
        ["a.seqn:1: two parameters of `b` have the same name"]
    );
}
