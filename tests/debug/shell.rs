//! `shell`, with its input piped.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::bench::{Bench, assert_says, repository_file};
use crate::{COSMAC, COUNTER};

fn enter(entries: &str) -> crate::Output {
    Bench::computer(COSMAC, COUNTER).piped("shell .", entries)
}

#[test]
fn entries_keep_their_variables_and_can_span_lines() {
    let entries = "\u{FEFF}let a = 20;\r\n\r\nfn add(x) {\r\n\tx + 1\r\n}\r\nadd(a)\r\n`two\nlines`\n[1,\n2]\nquit\nprint(5)";
    enter(entries).prints("21 (0x15)|two|lines|[1, 2]");
}

#[test]
fn an_error_names_its_line_and_ends_piped_input() {
    enter("1\nfn f() {\n  throw \"no\"\n}\nf()\nprint(\"later\")").says(2, &["input:3: no"]);
    enter("assert(false)").says(1, &["input:1"]);
    enter("\n\"open\n2").says(2, &["input:2"]);
    enter("if true {").says(2, &["input:1"]);
}

#[test]
fn the_views_show_the_craft_beside_its_source() {
    let entries = r#"step("cpu", 7)
        registers("cpu")
        memory("cpu", "COUNT", 2)
        memory("ram", 0, 3)
        memory("cpu", 0xFFF, 2)
        disassemble("cpu", "KEEP", 3)
        source("cpu")
        recent("cpu", 1)"#;
    let rows = [
        "cpu                000A  KEEP+1           INC R7",
        "r[2] 0100",
        "d=0x01",
        "0100  01 00 ",
        "0000  F8 01 B2 ",
        "0FFF  00 -- ",
        "  0009  KEEP             52         STR R2                   a.asm:5            KEEP    STR     2\n> 000A",
        "30 06      BR 0006H <LOOP>",
        ">    6          INC     7",
        "0.000013125 s  0009  KEEP",
    ];
    enter(entries).says(0, &rows);
}

#[test]
fn a_run_ends_when_nothing_more_can_happen() {
    Bench::computer(COSMAC, " INC 1\n IDL\n")
        .piped("shell .", "run\npeek(\"cpu.r[1]\")\nnow() < 2e9")
        .says(0, &["idle", "\n1\ntrue"]);
}

#[test]
fn help_explains_functions_and_paths() {
    enter("help\nhelp step_out\nhelp(\"cpu.df\")\nhelp functions").says(
        0,
        &["Ctrl-C", "has returned", "The carry flag", "keep_history"],
    );
    enter("help step_ovre").says(2, &["did you mean `step_over`"]);
}

#[test]
fn the_command_of_each_violation_opens_its_instant() {
    let bench = Bench::with(&[(
        "my plan.seqn",
        &repository_file("firmware-samples/sequences/unsafe-imaging.seqn"),
    )]);
    let report = bench.json(
        "validate galileo 'my plan.seqn' --seed 3 --set scrub=false",
        1,
    );
    for violation in report["violations"].as_array().unwrap() {
        let (path, value) = violation["values"]
            .as_object()
            .unwrap()
            .iter()
            .next()
            .unwrap();
        let command = violation["shell"]
            .as_str()
            .unwrap()
            .strip_prefix("flatsat ")
            .unwrap();
        let output = bench.piped(command, &format!("print(peek({path:?}))\nreport"));
        output.says(0, &[violation["rule"].as_str().unwrap()]);
        if violation["rule"] == "POWER_BUDGET" {
            assert_eq!(
                output.out.lines().next().unwrap().parse::<f64>().ok(),
                value.as_f64()
            );
        }
    }
}

#[test]
fn ctrl_c_pauses_a_run_and_the_next_entry_goes_on() {
    let bench = Bench::with(&[]);
    let mut child = bench
        .command("shell galileo")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let entries = "at(\"5 s\", || print(\"running\")); run()\nlet then = now(); run_for(\"1 s\"); step_back(\"hlm1a\"); print(now() > then)\n";
    child
        .stdin
        .take()
        .unwrap()
        .write_all(entries.as_bytes())
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "running");
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -INT {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    assert_says(
        &lines.collect::<Vec<_>>().join("\n"),
        &["paused at ", "\ntrue"],
    );
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_value_too_large_to_show_is_an_error() {
    let output = Bench::with(&[]).piped(
        "shell",
        "let a = []; a.pad(9000, blob(1 << 24, 65).as_string());\na",
    );
    output.says(2, &["256 MiB"]);
}
