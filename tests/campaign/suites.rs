//! `flatsat test` on a small suite: as it is, and with one thing wrong at a time.
//!
//! A *suite* is a folder of sequences and scripts, whose `suite.toml` says what is expected of
//! them. The suites' craft is a tank with one command, `NOTHING`. Its failure `tank.upper` is a
//! leak that breaks its rule `LEVEL`, and its failure `tank.label` is harmless. An injected fault
//! is written `PATH@START,DURATION`. A *digest* is a hash of a craft's whole state. A `Bench` is a
//! scratch folder in which the binary runs.

use crate::TANK;
use crate::bench::{Bench, assert_says};
use crate::suite_verdicts::{FAILED, HAD_ERROR, PASSED};

const SUITE_FILE: &str = r#"
rules = ["rules.rhai"]
skip = ["draft*"]
start = 2031-02-03T04:05:06Z

[sequences."leaks.seqn"]
faults = ["tank.upper@1s"]
broken = ["LEVEL"]

[sequences."wrong.seqn"]
verdict = "error"
"#;

/// A suite of three sequences and a script, all of which come out as expected.
fn passing_suite() -> Bench {
    let bench = Bench::with(&[
        ("craft.rhai", TANK),
        (
            "rules.rhai",
            r#"limit("FULL", "tank.level", #{ max: 100 });"#,
        ),
        ("suite.toml", SUITE_FILE),
        ("fine.seqn", "R1 NOTHING"),
        ("leaks.seqn", "R1 NOTHING"),
        ("wrong.seqn", "R1 SOMETHING"),
        ("draft.seqn", "?"),
    ]);
    bench.make_folder("more");
    bench.write(
        "more/level.rhai",
        r#"import "../craft"; run_for("5 s"); assert(peek("tank.level") == 100.0);"#,
    );
    bench
}

/// The passing suite, with `old` replaced by `new` in one of its files.
fn edited_suite(file: &str, old: &str, new: &str) -> Bench {
    let bench = passing_suite();
    bench.edit(file, old, new);
    bench
}

/// Asserts that just one of the suite's tests has failed or had an error, as `status` says.
#[track_caller]
fn assert_one_test_is_amiss(bench: &Bench, status: i32, message: &str) {
    let output = bench.run("test . --junit out.xml --limit 3s");
    assert_eq!(
        output.status,
        Some(status),
        "{}{}",
        output.stdout,
        output.stderr
    );
    assert_says(&output.stdout, &[message, "FAIL: 3 of 4"]);
    let counts = match status {
        FAILED => r#"failures="1" errors="0""#,
        _ => r#"failures="0" errors="1""#,
    };
    assert_says(&bench.read("out.xml"), &[counts]);
}

#[test]
fn each_test_comes_out_as_expected() {
    let bench = passing_suite();
    let output = bench.run("test . --junit out.xml");
    assert_eq!(output.status, Some(PASSED), "{}", output.stderr);
    assert_eq!(
        output.stdout.trim(),
        "PASS: 4 of 4 tests came out as expected"
    );
    let counts = r#"tests="4" failures="0" errors="0""#;
    assert_says(
        &bench.read("out.xml"),
        &[counts, r#"name="more/level.rhai""#, r#"name="leaks.seqn""#],
    );
}

#[test]
fn a_name_on_the_command_line_selects_tests() {
    let bench = passing_suite();
    assert_says(&bench.run("test . leaks").stdout, &["1 of 1"]);
    bench.assert_refused("test . leaks laeks", &["laeks"]);
}

#[test]
fn a_sequence_fails_unless_it_breaks_just_the_expected_rules() {
    let expects_none = edited_suite("suite.toml", r#"broken = ["LEVEL"]"#, "");
    assert_one_test_is_amiss(
        &expects_none,
        FAILED,
        "leaks.seqn: it should pass, but it breaks LEVEL",
    );
    let expects_two = edited_suite("suite.toml", r#"["LEVEL"]"#, r#"["LEVEL", "FULL"]"#);
    assert_one_test_is_amiss(
        &expects_two,
        FAILED,
        "it should break FULL, LEVEL, but it breaks LEVEL",
    );
    let harmless_fault = edited_suite("suite.toml", "upper@1s", "label@1s");
    assert_one_test_is_amiss(&harmless_fault, FAILED, "but it breaks no rule");
    let late_fault = edited_suite("suite.toml", "@1s", "@1h");
    assert_one_test_is_amiss(&late_fault, FAILED, "but it is incomplete");
}

#[test]
fn a_sequence_fails_if_its_digest_has_changed() {
    let bench = edited_suite("suite.toml", "broken =", "digest = '00'\nbroken =");
    assert_one_test_is_amiss(&bench, FAILED, "its digest has become");
}

#[test]
fn an_expected_refusal_must_come_and_be_the_sequences_own() {
    let valid_sequence = edited_suite("wrong.seqn", "SOMETHING", "NOTHING");
    assert_one_test_is_amiss(&valid_sequence, FAILED, "it should be refused");
    let missing_rules = edited_suite(
        "suite.toml",
        "verdict =",
        "rules = ['gone.rhai']\nverdict =",
    );
    assert_one_test_is_amiss(&missing_rules, HAD_ERROR, "gone.rhai");
}

#[test]
fn an_unexpected_refusal_is_an_error() {
    let bench = edited_suite("fine.seqn", "R1", "Q1");
    assert_one_test_is_amiss(&bench, HAD_ERROR, "ERROR fine.seqn");
}

#[test]
fn a_script_fails_by_its_assertion() {
    let bench = edited_suite("more/level.rhai", "100.0", "99.0");
    assert_one_test_is_amiss(&bench, FAILED, "FAILED more/level.rhai");
}

#[test]
fn a_script_that_never_ends_times_out() {
    let bench = edited_suite(
        "more/level.rhai",
        "run_for",
        "loop { blob(1000000); } run_for",
    );
    assert_one_test_is_amiss(&bench, HAD_ERROR, "its limit of 3 s");
}

#[test]
fn a_mistake_in_the_suites_file_is_refused_on_its_line() {
    edited_suite("suite.toml", "broken", "borken")
        .assert_refused("test .", &["suite.toml:8", "borken"]);
    edited_suite("suite.toml", "leaks.seqn", "gone.seqn")
        .assert_refused("test .", &["suite.toml:6", "gone.seqn"]);
}

#[test]
fn the_junit_file_overwrites_no_file_of_the_suite() {
    let bench = edited_suite("suite.toml", "skip =", "library = ['lib']\nskip =");
    bench.make_folder("lib");
    bench.write("lib/x.seqn", "R1 NOTHING");
    for file in [
        "fine.seqn",
        "lib/x.seqn",
        "more/level.rhai",
        "rules.rhai",
        "craft.rhai",
        "suite.toml",
    ] {
        bench.assert_refused(
            &format!("test . --junit {file}"),
            &[file, "will not be overwritten"],
        );
    }
}

#[test]
fn a_suite_within_a_suite_is_refused() {
    let bench = passing_suite();
    bench.write("more/suite.toml", "");
    bench.assert_refused("test .", &["more/suite.toml", "a suite of its own"]);
}

#[test]
fn a_folder_with_no_craft_or_no_tests_is_refused() {
    Bench::with(&[("a.seqn", "R1 NOTHING")]).assert_refused("test .", &["--craft"]);
    Bench::with(&[]).assert_refused("test .", &["no sequence and no script"]);
}

#[test]
fn the_sample_sequences_are_a_suite() {
    // The folder has seven `.seqn` files.
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/firmware-samples/sequences");
    let bench = Bench::with(&[]);
    let output = bench.command("test").arg(folder).output().unwrap();
    assert_says(&String::from_utf8_lossy(&output.stdout), &["PASS: 7 of 7"]);
}
