//! Small sequences that start others can stand for huge ones, and for floods of errors.

use crate::bench::{Bench, DIAL};

/// The errors of a sequence that starts `b` so many times, with these values.
fn errors(starts: usize, values: &str, b: &str) -> Vec<String> {
    let a = format!("R1 @ACTIVATE(\"b\") {values}\n").repeat(starts);
    let bench = Bench::with(&[("craft.rhai", DIAL), ("a.seqn", &a), ("b.seqn", b)]);
    let output = bench.run("validate . a.seqn --library .");
    assert_eq!(output.status, Some(2), "{}", output.err);
    output.err.lines().filter_map(|line| line.strip_prefix("error: ")).map(String::from).collect()
}

#[track_caller]
fn assert_too_much_at(line: usize, errors: &[String]) {
    let expected = format!("a.seqn:{line}: sequences may start others");
    assert!(matches!(errors, [only] if only.starts_with(&expected)), "{errors:?}");
}

#[test]
fn the_start_that_passes_two_million_steps_is_refused() {
    assert_too_much_at(101, &errors(102, "", &"R0 MUTE\n".repeat(20_000)));
}

#[test]
fn text_counts_at_each_start_and_at_each_use_of_a_parameter() {
    let mebibyte = format!("\"{}\"", "x".repeat(1 << 20));
    assert_too_much_at(256, &errors(300, "", &format!("R1 SET {mebibyte}")));
    let uses = format!("@INPUT_PARAMS_BEGIN\ntext STRING\n@INPUT_PARAMS_END\n{}", "R1 SET text\n".repeat(200));
    assert_too_much_at(2, &errors(3, &mebibyte, &uses));
}

#[test]
fn the_errors_of_a_sequence_are_given_once_however_often_it_is_started() {
    let twice_wrong = "R1 SET one two\n".repeat(400);
    assert_eq!(errors(50_000, "", &twice_wrong), errors(1, "", &twice_wrong));
    assert_eq!(errors(1, "", &twice_wrong).len(), 800);
}

#[test]
fn a_flood_of_errors_is_cut_short() {
    let variables = String::from_iter((0..5_000).map(|n| format!(" v{n}")));
    for flood in ["R1 SET 101\n".repeat(5_000), "R1 SET one\n".repeat(5_000), format!("R1 SET{variables}")] {
        let errors = errors(1, "", &flood);
        assert!(errors[0].contains("b.seqn:1: "), "{}", errors[0]);
        assert_eq!(errors[1000..], ["stopped after 1000 errors"]);
    }
}
