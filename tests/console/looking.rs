//! Looking at a flight never changes its verdict.
//!
//! `Console::start(files, arguments)` runs `flatsat serve` in a folder with those files, and is a
//! client of its HTTP API. `RTI` is the Galileo-like craft's interrupt routine, which runs 15 times
//! a second.

use serde_json::{Value as Json, json};

use crate::Console;

const HLM: &str = "a.hlm.cpu";

/// The report of one second of a craft's flight, during which `look` is done.
fn report_after(script: &str, look: impl FnOnce(&Console)) -> Json {
    let arguments = "a.rhai --tcp 0 --for 1s --paused --rate max";
    let mut console = Console::start(&[("a.rhai", script)], arguments);
    // While a socket is open, the server stays up after the flight's end.
    let _open = console.socket();
    look(&console);
    console.call("run", json!({}));
    assert_eq!(console.until_paused()["reason"], "the flight is over");
    console.call("quit", json!({}));
    console.report()
}

fn evaluate(console: &Console, entry: &str) -> (u16, Json) {
    console.post("evaluate", &json!({ "entry": entry }))
}

#[test]
fn failing_conditions_entries_watches_and_charts_leave_the_report_as_it_is() {
    let craft = r#"import "galileo";"#;
    let untouched = report_after(craft, |_| {});
    assert_eq!(untouched["verdict"], "pass");

    let looked_at = report_after(craft, |console| {
        let condition = format!(r#"1 / (peek("{HLM}.d") * 0) == 1"#);
        let breakpoint = json!({ "processor": HLM, "at": "RTI", "condition": condition });
        let number = console.call("break_at", breakpoint);
        // The condition fails at each hit, and the craft goes on from one to the next.
        let mut instants = Vec::new();
        for _ in 0..2 {
            console.call("run", json!({}));
            let status = console.until_paused();
            assert!(status["reason"].to_string().contains("Division by zero"));
            assert_eq!(status["processor"], HLM);
            instants.push(status["nanoseconds"].as_i64());
        }
        assert!(instants[0] < instants[1]);
        assert_eq!(evaluate(console, r#"run_for("0.1 s")"#).0, 400);
        console.call("remove_breakpoint", json!({ "number": number }));

        for entry in ["nonsense(", "assert(false)", "exit(1)", r#"halt("no")"#] {
            assert_eq!(evaluate(console, entry).0, 400, "{entry}");
        }
        let event = r#"after("1 ms", || peek("typo"))"#.to_owned();
        let watch = format!(r#"let watch = on_execute("{HLM}", "RTI", |hit| hit.adress)"#);
        for (entry, mistake) in [(event, "typo"), (watch, "adress")] {
            evaluate(console, &entry);
            console.call("run", json!({}));
            let reason = console.until_paused()["reason"].to_string();
            assert!(reason.contains(mistake), "{reason}");
        }
        assert_eq!(evaluate(console, "remove_monitor(watch)").0, 200);

        assert_eq!(console.post("charts", &json!({ "paths": ["typo"] })).0, 400);
        console.call("charts", json!({ "paths": [format!("{HLM}.d")] }));
        console.call("step", json!({ "processor": HLM, "count": 5 }));
        console.call("step_back", json!({ "processor": HLM }));
        console.call("pause", json!({}));
    });
    assert_eq!(looked_at, untouched);
}

#[test]
fn an_assertion_fails_the_flight_however_the_craft_is_moved_past_it() {
    let craft = r#"import "galileo"; at("0.2 s", || assert(false, "the valve"));"#;
    let moves = [
        ("go_to", json!({ "time": "0.5 s" })),
        ("step", json!({ "processor": HLM, "count": 100_000 })),
        ("evaluate", json!({ "entry": r#"run_for("0.5 s")"# })),
    ];
    for (call, arguments) in moves {
        let report = report_after(craft, |console| {
            assert_eq!(console.post(call, &arguments).0, 400, "{call}");
        });
        assert_eq!(report["verdict"], "fail", "{call}");
        assert!(report["stopped"].to_string().contains("the valve"));
    }
}

#[test]
fn pause_does_not_cut_short_a_function_of_the_craft() {
    // A script's function can be interrupted once it has run 100,000 operations.
    let craft = r#"import "galileo";
        at("0.1 s", || { for count in 0..1_000_000 {} warn("ended"); });"#;
    let report = report_after(craft, |console| {
        let mut socket = console.socket();
        let entry = json!({ "call": "evaluate", "arguments": { "entry": r#"run_for("0.9 s")"# } });
        socket.send(entry.to_string().into()).unwrap();
        // The answer comes at the latest when the entry ends, and before it a status that says
        // that the entry is under way.
        loop {
            let message: Json =
                serde_json::from_slice(&socket.read().unwrap().into_data()).unwrap();
            if message["status"].is_null() || message["status"]["working"] == true {
                break;
            }
        }
        console.call("pause", json!({}));
    });
    assert_eq!(report["verdict"], "pass");
    assert_eq!(report["warnings"][0]["message"], "ended");
}
