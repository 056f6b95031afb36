//! `flatsat test`.

use crate::TANK;
use crate::bench::{Bench, assert_says};

const SUITE: &str = r#"
rules = ["rules.rhai"]
skip = ["draft*"]
start = 2031-02-03T04:05:06Z

[sequences."leaks.seqn"]
faults = ["tank.upper@1s"]
broken = ["LEVEL"]

[sequences."wrong.seqn"]
verdict = "error"
"#;

fn suite() -> Bench {
    let bench = Bench::with(&[
        ("craft.rhai", TANK),
        (
            "rules.rhai",
            r#"limit("FULL", "tank.level", #{ max: 100 });"#,
        ),
        ("suite.toml", SUITE),
        ("fine.seqn", "R1 NOTHING"),
        ("leaks.seqn", "R1 NOTHING"),
        ("wrong.seqn", "R1 SOMETHING"),
        ("draft.seqn", "?"),
    ]);
    std::fs::create_dir(bench.path("more")).unwrap();
    bench.write(
        "more/level.rhai",
        r#"import "../craft"; run_for("5 s"); assert(peek("tank.level") == 100.0);"#,
    );
    bench
}

#[test]
fn each_test_comes_out_as_expected() {
    let bench = suite();
    let output = bench.run("test . --junit out.xml");
    assert_eq!(
        (output.status, output.out.trim()),
        (Some(0), "PASS: 4 of 4 tests came out as expected"),
        "{}",
        output.err
    );
    assert_says(
        &bench.read("out.xml"),
        &[
            "tests=\"4\" failures=\"0\" errors=\"0\"",
            "name=\"more/level.rhai\"",
            "name=\"leaks.seqn\"",
        ],
    );
    assert_says(&bench.run("test . leaks").out, &["1 of 1"]);
}

#[test]
fn any_other_outcome_fails() {
    let cases = [
        (
            "suite.toml",
            "broken = [\"LEVEL\"]",
            "",
            1,
            "leaks.seqn: it should pass, but it breaks LEVEL",
        ),
        (
            "suite.toml",
            "[\"LEVEL\"]",
            "[\"LEVEL\", \"FULL\"]",
            1,
            "it should break FULL, LEVEL, but it breaks LEVEL",
        ),
        (
            "suite.toml",
            "upper@1s",
            "label@1s",
            1,
            "but it breaks no rule",
        ),
        ("suite.toml", "@1s", "@1h", 1, "but it is incomplete"),
        (
            "suite.toml",
            "broken =",
            "digest = \"00\"\nbroken =",
            1,
            "its digest has become",
        ),
        (
            "suite.toml",
            "verdict =",
            "rules = [\"gone.rhai\"]\nverdict =",
            2,
            "gone.rhai",
        ),
        (
            "wrong.seqn",
            "SOMETHING",
            "NOTHING",
            1,
            "it should be refused",
        ),
        (
            "more/level.rhai",
            "100.0",
            "99.0",
            1,
            "FAILED more/level.rhai",
        ),
        ("fine.seqn", "R1", "Q1", 2, "ERROR fine.seqn"),
        (
            "more/level.rhai",
            "run_for",
            "loop { blob(1000000); } run_for",
            2,
            "its limit of 3 s",
        ),
    ];
    for (file, old, new, status, message) in cases {
        let bench = suite();
        bench.edit(file, old, new);
        let output = bench.run("test . --junit out.xml --limit 3s");
        assert_eq!(
            output.status,
            Some(status),
            "{new}: {}{}",
            output.out,
            output.err
        );
        assert_says(&output.out, &[message, "FAIL: 3 of 4"]);
        assert_says(
            &bench.read("out.xml"),
            &[if status == 1 {
                "failures=\"1\" errors=\"0\""
            } else {
                "failures=\"0\" errors=\"1\""
            }],
        );
    }
}

#[test]
fn a_wrong_suite_is_refused() {
    for (old, new, parts) in [
        ("broken", "borken", ["suite.toml:8", "borken"]),
        ("leaks.seqn", "gone.seqn", ["suite.toml:6", "gone.seqn"]),
    ] {
        let bench = suite();
        bench.edit("suite.toml", old, new);
        bench.assert_refused("test .", &parts);
    }
    let bench = suite();
    bench.assert_refused("test . leaks laeks", &["laeks"]);
    std::fs::create_dir(bench.path("lib")).unwrap();
    bench.write("lib/x.seqn", "R1 NOTHING");
    bench.edit("suite.toml", "skip =", "library = [\"lib\"]\nskip =");
    for source in [
        "fine.seqn",
        "lib/x.seqn",
        "more/level.rhai",
        "rules.rhai",
        "craft.rhai",
        "suite.toml",
    ] {
        bench.assert_refused(
            &format!("test . --junit {source}"),
            &[source, "will not be overwritten"],
        );
    }
    bench.write("more/suite.toml", "");
    bench.assert_refused("test .", &["more/suite.toml", "a suite of its own"]);
    Bench::with(&[("a.seqn", "R1 NOTHING")]).assert_refused("test .", &["--craft"]);
    Bench::with(&[]).assert_refused("test .", &["no sequence and no script"]);
}

#[test]
fn the_sample_sequences_are_a_suite() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/firmware-samples/sequences");
    let output = Bench::with(&[])
        .command("test")
        .arg(folder)
        .output()
        .unwrap();
    assert_says(&String::from_utf8_lossy(&output.stdout), &["PASS: 7 of 7"]);
}
