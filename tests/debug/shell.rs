//! Tests `flatsat shell`, with its input piped. An *entry* is a line of that input, or several
//! lines that make up one statement.
//!
//! `counter()` is a scratch folder with an 1802 computer. Its program, `COUNTER`, adds one to the
//! byte `COUNT` (at 0x100) and to R7 every 10 µs. The store has the label `KEEP`, on line 5, and
//! first runs at 13,125 ns. `assert_ends` asserts the exit status, and that the messages have each
//! of the given texts. `run_json` runs the binary with `--json`, asserts the given exit status, and
//! returns the report.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};

use crate::bench::{Bench, INPUT_ERROR, Output, assert_says, repository_file};
use crate::support::{BOARD_1802, FAILURE, SUCCESS, computer, counter};

/// Gives `entries` to a shell on an 1802 that runs [`COUNTER`](crate::support::COUNTER).
fn enter(entries: &str) -> Output {
    counter().run_with_input("shell .", entries)
}

#[test]
fn entries_keep_their_variables_and_can_span_lines() {
    // The input begins with a byte order mark, and has line ends of both kinds.
    let entries = concat!(
        "\u{FEFF}let twenty = 20;\r\n\r\n",
        "fn add_one(number) {\r\n\tnumber + 1\r\n}\r\n",
        "add_one(twenty)\r\n",
        "`two\nlines`\n",
        "[1,\n2]\n",
        "quit\n",
        "print(5)",
    );
    enter(entries).assert_prints(&["21 (0x15)", "two", "lines", "[1, 2]"]);
}

#[test]
fn an_error_names_its_line_and_ends_piped_input() {
    let throws_on_line_3 = r#"1
        fn fail() {
            throw "no"
        }
        fail()
        print("later")"#;
    let output = enter(throws_on_line_3);
    output.assert_ends(INPUT_ERROR, &["input:3: no"]);
    assert!(!output.stdout.contains("later"));

    enter("assert(false)").assert_ends(FAILURE, &["input:1"]);
    enter("\n\"unclosed\n2").assert_ends(INPUT_ERROR, &["input:2"]);
    enter("if true {").assert_ends(INPUT_ERROR, &["input:1"]);
}

#[test]
fn the_views_show_the_craft_beside_its_source() {
    // The seventh instruction is the first store of the count.
    let assert_shows = |view: &str, parts: &[&str]| {
        enter(&format!("step(\"cpu\", 7)\n{view}")).assert_ends(SUCCESS, parts);
    };
    assert_shows("", &["cpu                000A  KEEP+1           INC R7"]);
    assert_shows(r#"registers("cpu")"#, &["r[2] 0100", "d=0x01"]);
    assert_shows(r#"memory("cpu", "COUNT", 2)"#, &["0100  01 00 "]);
    assert_shows(r#"memory("ram", 0, 3)"#, &["0000  F8 01 B2 "]);
    assert_shows(r#"memory("cpu", 0xFFF, 2)"#, &["0FFF  00 -- "]);
    assert_shows(
        r#"disassemble("cpu", "KEEP", 3)"#,
        &[
            "  0009  KEEP             52         STR R2                   a.asm:5            \
             KEEP    STR     2\n> 000A",
            "30 06      BR 0006H <LOOP>",
        ],
    );
    assert_shows(r#"source("cpu")"#, &[">    6          INC     7"]);
    assert_shows(r#"recent("cpu", 1)"#, &["0.000013125 s  0009  KEEP"]);
}

#[test]
fn a_run_ends_when_nothing_more_can_happen() {
    let entries = r#"run
        assert(peek("cpu.r[1]") == 1)
        assert(now() < 2e9)"#;
    let output = computer(BOARD_1802, " INC 1\n IDL\n").run_with_input("shell .", entries);
    output.assert_ends(SUCCESS, &["idle"]);
}

#[test]
fn help_explains_functions_and_paths() {
    enter("help").assert_ends(SUCCESS, &["Ctrl-C"]);
    enter("help step_out").assert_ends(SUCCESS, &["has returned"]);
    enter(r#"help("cpu.df")"#).assert_ends(SUCCESS, &["The carry flag"]);
    enter("help functions").assert_ends(SUCCESS, &["keep_history"]);
    enter("help step_ovre").assert_ends(INPUT_ERROR, &["did you mean `step_over`"]);
}

#[test]
fn the_command_of_each_violation_opens_its_instant() {
    let sequence = repository_file("firmware-samples/sequences/unsafe-imaging.seqn");
    let bench = Bench::with(&[("my plan.seqn", &sequence)]);
    let report = bench.run_json(
        "validate galileo 'my plan.seqn' --seed 3 --set scrub=false",
        FAILURE,
    );
    for violation in report["violations"].as_array().unwrap() {
        let rule = violation["rule"].as_str().unwrap();
        let command = violation["shell"].as_str().unwrap();
        let arguments = command.strip_prefix("flatsat ").unwrap();
        let values = violation["values"].as_object().unwrap();
        let (path, reported_value) = values.iter().next().unwrap();

        let output = bench.run_quoted(arguments, &format!("print(peek({path:?}))\nreport"));
        output.assert_ends(SUCCESS, &[rule]);
        if rule == "POWER_BUDGET" {
            let watts: f64 = output.lines()[0].parse().unwrap();
            assert_eq!(*reported_value, watts);
        }
    }
}

#[test]
fn ctrl_c_pauses_a_run_and_the_next_entry_goes_on() {
    let entries = r#"at("5 s", || print("running")); run()
        let paused_at = now(); run_for("1 s"); step_back("hlm1a");
        if now() > paused_at { print("went on") }
    "#;
    let bench = Bench::empty();
    let mut command = bench.command("shell galileo");
    command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut shell = command.spawn().unwrap();
    shell
        .stdin
        .take()
        .unwrap()
        .write_all(entries.as_bytes())
        .unwrap();
    let mut reader = BufReader::new(shell.stdout.take().unwrap());
    let mut printed = String::new();
    reader.read_line(&mut printed).unwrap();
    assert_eq!(printed, "running\n");

    let interrupt = format!("kill -INT {}", shell.id());
    let sent = Command::new("sh")
        .args(["-c", &interrupt])
        .status()
        .unwrap();
    assert!(sent.success());
    reader.read_to_string(&mut printed).unwrap();
    assert_says(&printed, &["paused at ", "went on"]);
    assert!(shell.wait().unwrap().success());
}

#[test]
fn a_value_too_large_to_show_is_an_error() {
    // The list holds 9,000 references to one text of 16 MiB.
    let entries = "let texts = []; texts.pad(9000, blob(1 << 24, 65).as_string());\ntexts";
    let output = Bench::empty().run_with_input("shell", entries);
    output.assert_ends(INPUT_ERROR, &["256 MiB"]);
}

#[test]
fn a_program_is_refused_in_place_of_a_craft() {
    let bench = counter();
    for command in ["shell a.asm", "run a.asm", "validate a.asm --for 1s"] {
        bench.assert_refused(command, &["a.asm is a program, not a craft"]);
    }
}
