//! Creating and splicing elements at the prompt, which starts history anew.
//!
//! `Console::start(files, arguments)` runs `flatsat serve` in a folder with those files, and is a
//! client of its HTTP API. `COUNTER` is a craft whose 1802 counts for ever in R3 and R4.

use serde_json::json;

use crate::{COUNTER, Console};

/// This processor cannot run until it has `ITS_MEMORY`.
const PROCESSOR: &str = r#"create("cdp1802", "second");"#;
const ITS_MEMORY: &str =
    r#"create("ram", "more", #{ size: 256 }); splice("second.memory", "more.bus");"#;

fn saved_log(console: &Console) -> String {
    std::fs::read_to_string(console.folder.path().join("in.jsonl")).unwrap()
}

#[test]
fn a_missing_splice_is_an_error_of_each_run_until_it_is_made() {
    let mut console = Console::start(&COUNTER, "count.rhai --at 1ms");
    console.enter(PROCESSOR);
    let runs = [
        ("run", json!({})),
        ("go_to", json!({ "time": "2 ms" })),
        ("step", json!({ "processor": "cpu" })),
        ("evaluate", json!({ "entry": "run" })),
    ];
    for (call, arguments) in runs {
        let (status, answer) = console.post(call, &arguments);
        assert_eq!(status, 400, "{call}");
        assert!(answer.to_string().contains("second.memory"), "{answer}");
    }
    console.enter(ITS_MEMORY);
    assert_eq!(console.go_to("2 ms")["nanoseconds"], 2_000_000);
    assert_eq!(console.quit().0, 0);
}

#[test]
fn a_craft_that_is_left_half_rewired_has_its_report_and_its_inputs() {
    let crafts = [("count.rhai", "cpu.d"), ("balloon", "heater.output")];
    for (craft, path) in crafts {
        for time in ["2 ms", "3 ms"] {
            let arguments = format!("{craft} --at 1ms --save-inputs in.jsonl");
            let mut console = Console::start(&COUNTER, &arguments);
            console.call("poke", json!({ "path": path, "value": 0 }));
            console.go_to("3 ms");
            console.go_to(time);
            console.enter(PROCESSOR);
            let (status, report) = console.quit();
            assert_eq!(status, 0, "{report}");
            assert!(saved_log(&console).contains(path));
        }
    }
}

#[test]
fn inputs_are_saved_when_an_error_ends_the_run() {
    let script = r#"import "count";
        at("1 ms", || poke("cpu.d", 1)); at("2 ms", || peek("typo"));"#;
    let files = [COUNTER[0], COUNTER[1], ("a.rhai", script)];
    let mut console = Console::start(&files, "a.rhai --for 1s --save-inputs in.jsonl");
    assert_eq!(console.child.wait().unwrap().code(), Some(2));
    assert!(saved_log(&console).contains("cpu.d"));
}

#[test]
fn no_rewiring_or_restore_discards_history_that_is_to_be_kept() {
    let console = Console::start(&COUNTER, "count.rhai --at 1ms");
    console.enter(r#"save("a.ckpt")"#);
    for entry in [
        PROCESSOR,
        r#"unsplice("cpu.memory", "ram.bus")"#,
        r#"splice("cpu.q", "cpu.ef1")"#,
        r#"restore("a.ckpt")"#,
    ] {
        let answer = console.call("evaluate", json!({ "entry": entry, "keep_history": true }));
        assert_eq!(
            answer,
            json!({ "would_discard_history": true, "whole": true })
        );
    }
    // Nor does one that is refused.
    let misspelt = json!({ "entry": r#"create("rma", "more")"# });
    assert_eq!(console.post("evaluate", &misspelt).0, 400);
    assert_eq!(console.call("status", json!({}))["start"], 0);
}

#[test]
fn a_log_that_spans_a_rewiring_replays_in_parts() {
    let again = format!(
        r#"import "count"; replay("in.jsonl"); {PROCESSOR} {ITS_MEMORY}
           replay("in.jsonl"); print(digest());"#
    );
    let files = [COUNTER[0], COUNTER[1], ("again.rhai", &again)];
    let mut console = Console::start(&files, "count.rhai --at 1ms --save-inputs in.jsonl");
    console.enter(r#"poke("ram.data[100]", 1); run_for("1 ms");"#);
    console.enter(PROCESSOR);
    console.enter(ITS_MEMORY);
    console.enter(r#"run_for("1 ms"); poke("ram.data[101]", 2); run_for("1 ms");"#);
    let (_, report) = console.quit();
    let replayed = console.other_command("run again.rhai");
    assert_eq!(report["digest"], replayed.lines().last().unwrap());
}

#[test]
fn a_log_says_when_it_lacks_an_input() {
    let console = Console::start(&COUNTER, "count.rhai --at 1ms");
    console.enter(&format!(r#"{PROCESSOR} poke("cpu.d", 1); {ITS_MEMORY}"#));
    console.call("inputs", json!({}));
    let output = console.call("output", json!({})).to_string();
    assert!(output.contains("lacks 1 of the run's inputs"), "{output}");
}
