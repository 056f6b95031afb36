//! The commands `exec`, `list`, `graph`, `completions` and `man`.
//!
//! `exec` runs one program on a bare processor. In a graph, a *splice* is a connection between two
//! ports, and a *cell* is a set of elements whose splices have no latency. `with_prelude` adds the
//! tests' helper functions, such as `create_computer`, to a script. `assert_ends` asserts the exit
//! status, and that the messages have each of the given texts.

use serde_json::{Value as Json, json};

use crate::folder::Output;
use crate::support::{REFUSED, run_flatsat, with_prelude};

/// A CDP1802 program that idles after four instructions, and has an endless loop at address 5. The
/// NOP takes three machine cycles, and each other instruction takes two.
const PROGRAM: &str = "
        LDI 5
        PLO 7
        NOP
        IDL
LOOP    INC 1
        BR LOOP
";

fn exec(options: &str) -> Output {
    run_flatsat(
        &format!("exec --cpu cdp1802 program.asm {options}"),
        &[("program.asm", PROGRAM)],
    )
}

/// Asserts that a command succeeded, and returns the JSON that it printed.
#[track_caller]
fn report_of(output: &Output) -> Json {
    assert_eq!(output.status, 0, "{}", output.err);
    output.json()
}

#[test]
fn exec_stops_when_the_processor_idles() {
    for options in ["--json", "--json --max-instructions 4"] {
        let report = report_of(&exec(options));
        assert_eq!(report["stop"], "idle");
        assert_eq!(report["instructions"], 4);
        assert_eq!(report["cycles"], 9);
        assert_eq!(report["registers"]["d"], 5);
        assert_eq!(report["registers"]["r"][1], 0);
    }
}

#[test]
fn exec_stops_at_its_limit_of_instructions() {
    let report = report_of(&exec("--json --max-instructions 3"));
    assert_eq!(report["stop"], "limit");
    assert_eq!(report["instructions"], 3);
    assert_eq!(report["cycles"], 7);
    assert_eq!(report["registers"]["d"], 5);
}

#[test]
fn exec_with_a_limit_of_zero_runs_nothing() {
    let report = report_of(&exec("--json --max-instructions 0"));
    assert_eq!(report["stop"], "limit");
    assert_eq!(report["instructions"], 0);
    assert_eq!(report["cycles"], 0);
    assert_eq!(report["registers"]["d"], 0);
}

#[test]
fn exec_starts_at_any_address_of_the_memory() {
    let report = report_of(&exec("--json --start 0x5 --max-instructions 1001"));
    assert_eq!(report["stop"], "limit");
    assert_eq!(report["instructions"], 1001);
    assert_eq!(report["cycles"], 2002);
    assert_eq!(report["registers"]["d"], 0);
    // The loop has two instructions, and the run both begins and ends with the INC.
    assert_eq!(report["registers"]["r"][1], 501);

    exec("--start 0x10000").assert_ends(REFUSED, &["start address"]);
}

#[test]
fn exec_gives_its_counts_once_in_decimal() {
    let printed = exec("").out;
    assert!(
        printed.starts_with("idle after 4 instructions and 9 cycles\n"),
        "{printed}"
    );
    assert!(printed.contains("r7 =0005"), "{printed}");
    assert!(!printed.contains("cycles="), "{printed}");
}

/// Runs `flatsat list` where `computer.rhai` builds a `cpu` with its `ram`.
fn list(arguments: &str) -> Output {
    let computer = with_prelude("create_computer();");
    run_flatsat(
        &format!("list {arguments}"),
        &[("computer.rhai", &computer)],
    )
}

#[test]
fn list_shows_kinds_with_their_options() {
    assert!(list("kinds").out.contains("scan_platform: "));
    let kinds = report_of(&list("kinds rom --json"));
    assert_eq!(kinds[0]["options"][0]["name"], "size");
}

#[test]
fn list_shows_a_crafts_elements_ports_and_variables() {
    list("elements computer.rhai").assert_prints(&["cpu  cdp1802", "ram  ram"]);
    let ports = report_of(&list("ports computer.rhai cpu --json"));
    assert_eq!(ports[0]["spliced_to"], json!(["ram.bus"]));
    let variables = list("variables computer.rhai ram").out;
    assert!(variables.contains("ram.data[0..=255]"), "{variables}");
    list("ports computer.rhai cpv").assert_ends(REFUSED, &["did you mean `cpu`"]);
}

#[test]
fn graph_draws_a_box_round_each_cell_and_dashes_the_splices_between_cells() {
    let craft = with_prelude(
        r#"
        create_computer();
        create("latch", "latch");
        splice("latch.out0", "cpu.ef1", #{ latency: "1 ms" });
        "#,
    );
    let graph = run_flatsat("graph craft.rhai", &[("craft.rhai", &craft)]).out;
    let direct_splice = r#""cpu" -> "ram" [label="memory > bus\n0x0-0xFF", style=solid]"#;
    let crossing_splice = r#""latch" -> "cpu" [label="out0 > ef1\n0.001 s", style=dashed]"#;
    let cell_count = graph.matches("subgraph").count();
    assert_eq!(cell_count, 2, "{graph}");
    assert!(graph.contains(direct_splice), "{graph}");
    assert!(graph.contains(crossing_splice), "{graph}");
}

#[test]
fn the_program_gives_completions_for_three_shells() {
    for shell in ["bash", "zsh", "fish"] {
        let completions = run_flatsat(&format!("completions {shell}"), &[]).out;
        assert!(completions.contains("checkpoint-every"), "{shell}");
    }
}

#[test]
fn the_program_prints_its_manual_page_or_writes_one_for_each_command() {
    assert!(run_flatsat("man", &[]).out.contains(".TH flatsat 1"));

    let folder = tempfile::tempdir().unwrap();
    let pages = folder.path().join("man1");
    run_flatsat(&format!("man --out {}", pages.display()), &[]).assert_ends(0, &[]);
    let page = std::fs::read_to_string(pages.join("flatsat-bus-dump.1")).unwrap();
    assert!(page.contains("json"), "{page}");

    run_flatsat("man --out taken", &[("taken", "")]).assert_ends(REFUSED, &["cannot write taken"]);
}
