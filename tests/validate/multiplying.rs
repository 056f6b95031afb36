//! Small sequences that start others can stand for huge ones, and for floods of errors.

use crate::bench::{Bench, DIAL};

fn starts(count: usize, values: &str) -> String {
    format!("R1 @ACTIVATE(\"b\") {values}\n").repeat(count)
}

fn bench(a: &str, b: &str) -> Bench {
    Bench::with(&[("craft.rhai", DIAL), ("a.seqn", a), ("b.seqn", b)])
}

fn errors(a: &str, b: &str) -> Vec<String> {
    let output = bench(a, b).run("validate . a.seqn --library .");
    assert_eq!(output.status, Some(2), "{}", output.err);
    output
        .err
        .lines()
        .filter_map(|line| line.strip_prefix("error: "))
        .map(String::from)
        .collect()
}

#[track_caller]
fn assert_too_much_at(line: usize, errors: &[String]) {
    let expected = format!("a.seqn:{line}: sequences may start others");
    assert!(
        matches!(errors, [only] if only.starts_with(&expected)),
        "{errors:?}"
    );
}

#[test]
fn the_start_that_passes_a_million_steps_is_refused() {
    assert_too_much_at(51, &errors(&starts(52, ""), &"R0 MUTE\n".repeat(20_000)));
}

#[test]
fn text_counts_at_each_start_and_at_each_use_of_a_parameter() {
    let mebibyte = format!("\"{}\"", "x".repeat(1 << 20));
    assert_too_much_at(
        256,
        &errors(&starts(300, ""), &format!("R1 SET {mebibyte}")),
    );
    let uses = format!(
        "@INPUT_PARAMS_BEGIN\ntext STRING\n@INPUT_PARAMS_END\n{}",
        "R1 SET text\n".repeat(200)
    );
    assert_too_much_at(2, &errors(&starts(3, &mebibyte), &uses));
}

#[test]
fn started_commands_are_not_held_against_the_scripts_memory() {
    let bench = bench(
        &starts(280, ""),
        &format!("R0.001 MUTE \"{}\"", "x".repeat(955_000)),
    );
    let with_text = r#"define_command(stem, #{ args: [#{ name: "text", type: "string" }] })"#;
    bench.edit("craft.rhai", "define_command(stem)", with_text);
    assert_eq!(
        bench.run("validate . a.seqn --library . --for 0.5s").err,
        ""
    );
}

#[test]
fn the_errors_of_a_sequence_are_given_once_and_hide_no_others() {
    let found = errors(
        &(starts(2_000, "") + "R1 SET 101"),
        &"R1 SET one two\n".repeat(400),
    );
    assert_eq!(found.len(), 801);
    assert!(
        found[0].starts_with("a.seqn:2001: ")
            && found[800].contains("b.seqn:400: the variable `two`")
    );
}

#[test]
fn a_broken_file_that_many_steps_name_ends_the_search_and_says_so() {
    let found = errors(&starts(2_000, ""), &"R1 SET \"\n".repeat(100));
    assert_eq!(found[100..], ["stopped, as these errors keep coming back"]);
}

#[test]
fn an_error_quotes_only_so_many_of_the_parameters() {
    let b = format!(
        "@INPUT_PARAMS_BEGIN\n{} INT\n@INPUT_PARAMS_END\nR1 MUTE",
        "p".repeat(20_000)
    );
    assert!(errors(&starts(1, ""), &b)[0].len() < 200);
}

#[test]
fn a_flood_of_errors_is_cut_short() {
    let variables = String::from_iter((0..5_000).map(|n| format!(" v{n}")));
    for flood in [
        "R1 SET 101\n".repeat(5_000),
        "R1 SET one\n".repeat(5_000),
        format!("R1 SET{variables}"),
    ] {
        let errors = errors(&starts(1, ""), &flood);
        assert!(errors[0].contains("b.seqn:1: "), "{}", errors[0]);
        assert_eq!(errors[1000..], ["stopped after 1000 errors"]);
    }
}

#[test]
fn two_parameters_of_one_name_are_refused() {
    let b = "@INPUT_PARAMS_BEGIN\nlevel INT\nlevel INT\n@INPUT_PARAMS_END\nR1 SET level";
    assert_eq!(
        errors(&starts(1, "1 2"), b),
        ["a.seqn:1: two parameters of `b` have the same name"]
    );
}
