//! `exec`, `list` and `graph`.

use serde_json::{Value, json};

use crate::{COMPUTER, Output, flatsat};

fn exec(options: &str) -> Output {
    flatsat(
        &format!("exec --cpu cdp1802 p.asm{options}"),
        &[("p.asm", " LDI 5\n PLO 7\n NOP\n IDL\nL INC 1\n BR L\n")],
    )
}

fn parsed(output: &Output) -> Value {
    assert_eq!(output.status, 0, "{}", output.err);
    serde_json::from_str(&output.out).unwrap()
}

#[test]
fn exec_stops_at_idl_or_its_limit() {
    for (options, expected) in [
        ("", json!(["idle", 4, 9, 5, 0])),
        (" --max-instructions 4", json!(["idle", 4, 9, 5, 0])),
        (" --max-instructions 3", json!(["limit", 3, 7, 5, 0])),
        (" --max-instructions 0", json!(["limit", 0, 0, 0, 0])),
        (
            " --start 0x5 --max-instructions 1001",
            json!(["limit", 1001, 2002, 0, 501]),
        ),
    ] {
        let end = parsed(&exec(&format!(" --json{options}")));
        let registers = &end["registers"];
        assert_eq!(
            json!([
                end["stop"],
                end["instructions"],
                end["cycles"],
                registers["d"],
                registers["r"][1]
            ]),
            expected
        );
    }
    exec(" --start 0x10000").ends(2, &["start address"]);
}

#[test]
fn exec_gives_its_counts_once_in_decimal() {
    let out = exec("").out;
    assert!(
        out.starts_with("idle after 4 instructions and 9 cycles\n") && out.contains("r7 =0005"),
        "{out}"
    );
    assert!(!out.contains("cycles="), "{out}");
}

#[test]
fn list_shows_kinds_elements_ports_and_variables() {
    let list = |what: &str| flatsat(&format!("list {what}"), &[("a.rhai", COMPUTER)]);
    list("elements a.rhai").prints("cpu  cdp1802|ram  ram");
    assert!(list("kinds").out.contains("scan_platform: "));
    assert_eq!(
        parsed(&list("kinds rom --json"))[0]["options"][0]["name"],
        "size"
    );
    assert_eq!(
        parsed(&list("ports a.rhai cpu --json"))[0]["spliced_to"],
        json!(["ram.bus"])
    );
    assert!(
        list("variables a.rhai ram")
            .out
            .contains("ram.data[0..255]")
    );
    list("ports a.rhai cpv").ends(2, &["did you mean `cpu`"]);
}

#[test]
fn graph_boxes_cells_and_dashes_crossing_splices() {
    let script = format!(
        r#"{COMPUTER} create("latch", "l"); splice("l.out0", "cpu.ef1", #{{ latency: "1 ms" }});"#
    );
    let dot = flatsat("graph a.rhai", &[("a.rhai", &script)]).out;
    assert_eq!(dot.matches("subgraph").count(), 2);
    assert!(
        dot.contains(r#""cpu" -> "ram" [label="memory > bus\n0x0-0xFF", style=solid]"#),
        "{dot}"
    );
    assert!(
        dot.contains(r#""l" -> "cpu" [label="out0 > ef1\n0.001 s", style=dashed]"#),
        "{dot}"
    );
}

#[test]
fn completions_and_manual_pages_come_from_the_binary() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(
            flatsat(&format!("completions {shell}"), &[])
                .out
                .contains("checkpoint-every"),
            "{shell}"
        );
    }
    assert!(flatsat("man", &[]).out.contains(".TH flatsat 1"));
    let folder = tempfile::tempdir().unwrap();
    flatsat(&format!("man --out {}/man1", folder.path().display()), &[]).ends(0, &[]);
    assert!(
        std::fs::read_to_string(folder.path().join("man1/flatsat-bus-dump.1"))
            .unwrap()
            .contains("json")
    );
    flatsat("man --out taken", &[("taken", "")]).ends(2, &["cannot write taken"]);
}
