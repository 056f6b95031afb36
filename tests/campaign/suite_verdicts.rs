//! The verdicts of `flatsat test`: nothing is passed or left out in silence, and warnings reach
//! every output.
//!
//! A *suite* is a folder of sequences and scripts, whose `suite.toml` says what is expected of
//! them. The suites' craft is a tank with one command, `NOTHING`. Its failure `tank.upper` is a
//! leak that breaks its rule `LEVEL`, and its failure `tank.label` is harmless. A flight is
//! *incomplete* if it ends with something left undone. A `Bench` is a scratch folder in which the
//! binary runs.

use crate::bench::{Bench, assert_says};
use crate::{TANK, TWO_COMMANDS, WARNING_MONITOR};

/// The exit statuses of `flatsat test`.
pub const PASSED: i32 = 0;
pub const FAILED: i32 = 1;
pub const HAD_ERROR: i32 = 2;

/// A suite on the tank, with this `suite.toml`, these further files, and an empty folder `lib`.
fn tank_suite(suite_file: &str, files: &[(&str, &str)]) -> Bench {
    let bench = Bench::with(&[("craft.rhai", TANK), ("suite.toml", suite_file)]);
    bench.make_folder("lib");
    for (name, text) in files {
        bench.write(name, text);
    }
    bench
}

/// Runs a suite of one sequence, which is incomplete if it is flown for only 20 s.
#[track_caller]
fn assert_sequence_outcome(suite_file: &str, status: i32, message: &str) {
    let bench = tank_suite(suite_file, &[("a.seqn", TWO_COMMANDS)]);
    let output = bench.run("test . --junit out.xml");
    assert_eq!(output.status, Some(status));
    assert_says(&output.stdout, &[message]);
    let failures = usize::from(status == FAILED);
    assert_says(
        &bench.read("out.xml"),
        &[&format!("failures=\"{failures}\"")],
    );
}

#[test]
fn an_incomplete_flight_passes_its_test_only_if_it_was_expected_to_be_incomplete() {
    let cut_short = "duration = '20 s'";
    let expecting = |verdict: &str| format!("{cut_short}\nverdict = '{verdict}'");
    assert_sequence_outcome(
        cut_short,
        FAILED,
        "it should pass, but it is incomplete: 1 command had not been flown",
    );
    assert_sequence_outcome(
        &expecting("pass"),
        FAILED,
        "it should pass, but it is incomplete",
    );
    assert_sequence_outcome(
        &expecting("fail"),
        FAILED,
        "it should fail, but it is incomplete",
    );
    assert_sequence_outcome(&expecting("incomplete"), PASSED, "PASS: 1 of 1");
}

#[test]
fn a_whole_flight_does_not_meet_the_expectation_of_an_incomplete_one() {
    assert_sequence_outcome(
        "verdict = 'incomplete'",
        FAILED,
        "it should be incomplete, but it breaks no rule",
    );
    assert_sequence_outcome(
        "verdict = 'incomplete'\nfaults = ['tank.upper']",
        FAILED,
        "it should be incomplete, but it breaks LEVEL",
    );
}

#[test]
fn a_sequence_that_suite_toml_describes_but_does_not_run_is_an_error() {
    let files = ["a.seqn", "b.seqn", ".c.seqn", "lib/d.seqn"].map(|name| (name, "R1 NOTHING"));
    for (name, reason) in [
        ("lib/d.seqn", "it is in a library"),
        ("b.seqn", "`skip` names it"),
        (".c.seqn", "it is hidden"),
        ("lib/../a.seqn", "just that path"),
    ] {
        let suite_file =
            format!("library = ['lib']\nskip = ['b*']\n[sequences.'{name}']\nverdict = 'pass'");
        tank_suite(&suite_file, &files).assert_refused("test .", &["suite.toml:3", name, reason]);
    }
}

#[test]
fn a_sequence_that_suite_toml_describes_twice_is_an_error() {
    let suite_file = "[sequences.'a.seqn']\n[sequences.'./a.seqn']\nverdict = 'fail'";
    let bench = tank_suite(suite_file, &[("a.seqn", "R1 NOTHING")]);
    bench.assert_refused("test .", &["two tables"]);
}

#[test]
fn each_skipped_file_is_listed_with_the_reason() {
    let names = [
        "a.seqn",
        "b.seqn",
        "draft.seqn",
        ".c.seqn",
        "lib/d.seqn",
        "e.seqn.txt",
    ];
    let bench = tank_suite(
        "library = ['lib']\nskip = ['draft*']",
        &names.map(|name| (name, "R1 NOTHING")),
    );
    let output = bench.run("test . a.seqn");
    let skipped: Vec<&str> = output
        .stderr
        .lines()
        .filter_map(|line| line.strip_prefix("skipped "))
        .collect();
    let expected = [
        ".c.seqn: it is hidden",
        "craft.rhai: it is part of a craft, or one of the suite's rules, monitors or states",
        "draft.seqn: `skip` names it",
        "e.seqn.txt: it is not named as a sequence or a script is",
        "lib/d.seqn: it is in a library",
        "b.seqn: the command line names others",
    ];
    assert_eq!(skipped, expected);
}

/// Runs a suite of one script, which imports the craft, has `line` as its second line, and runs.
#[track_caller]
fn assert_script_outcome(line: &str, status: i32, message: &str) {
    let script = format!("import \"craft\";\n{line}\nrun_for(\"5 s\");");
    let limits = r#"limit("OTHER", "tank.level", #{ max: 5 });"#;
    let bench = tank_suite(
        "skip = ['lib/limits.rhai']",
        &[("s.rhai", &script), ("lib/limits.rhai", limits)],
    );
    let output = bench.run("test .");
    assert_eq!(output.status, Some(status), "{}", output.stdout);
    assert_says(&output.stdout, &[message]);
}

#[test]
fn a_script_is_not_held_to_the_rules_of_its_craft() {
    assert_script_outcome(r#"poke("tank.level", 0.0);"#, PASSED, "PASS");
}

#[test]
fn a_script_that_states_or_imports_a_rule_is_an_error() {
    assert_script_outcome(
        r#"limit("MINE", "tank.level", #{ max: 5 });"#,
        HAD_ERROR,
        "s.rhai:2: MINE would never be checked",
    );
    assert_script_outcome(
        r#"import "lib/limits";"#,
        HAD_ERROR,
        "limits.rhai:1: OTHER would never be checked",
    );
}

#[test]
fn a_script_whose_craft_is_halted_fails() {
    assert_script_outcome(
        r#"at("1 s", || halt("enough"));"#,
        FAILED,
        "it halted at 1 s: enough",
    );
    assert_script_outcome(
        r#"on_change("tank.level", |level| halt("moved")); fault("tank.upper");"#,
        FAILED,
        "moved",
    );
}

#[test]
fn warnings_reach_every_output_of_a_suite() {
    let files = [
        ("a.seqn", "R1 NOTHING"),
        ("m.rhai", WARNING_MONITOR),
        ("s.rhai", r#"import "craft"; warn("mind the script");"#),
    ];
    let bench = tank_suite("monitor = ['m.rhai']", &files);
    let output = bench.run("test . --junit out.xml");
    let of_sequence = "Warnings of a.seqn\n  at 2.000 s: it <drips>";
    assert_says(
        &output.stdout,
        &[of_sequence, "mind the script", "PASS: 2 of 2"],
    );
    assert_says(
        &bench.read("out.xml"),
        &["it &lt;drips&gt;", "mind the script"],
    );
}

#[test]
fn what_could_not_be_checked_reaches_every_output_of_a_suite() {
    let unchecked = "NOTHING has no declared effect";
    let bench = tank_suite("", &[("a.seqn", "R1 NOTHING")]);
    assert_says(&bench.run("test . --junit out.xml").stderr, &[unchecked]);
    assert_says(&bench.read("out.xml"), &[unchecked]);
}
