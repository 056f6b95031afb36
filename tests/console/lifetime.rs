//! Tests a served run from its start to its end. Looking at the craft does not change the run,
//! changes that are made through the console can be replayed, and no client can hold the run up.
//!
//! The *console* is Flatsat's browser interface. `Console::start(files, arguments)` runs
//! `flatsat serve` in a folder with those files, and is a client of its HTTP API. Its `report` is
//! what the server prints as it ends. `COUNTER` is a craft whose 1802 counts for ever in R3 and R4.
//! A *digest* is a hash of a craft's whole state. In a sequence, `R5` is 5 s after the step above.

use serde_json::{Value as Json, json};

use crate::{COUNTER, Console};

const SEQUENCE: (&str, &str) = (
    "a.seqn",
    "R1 POWER \"CAMERA\" \"ON\"\nR2 SCAN_SLEW 100 10\nR2 CAMERA_SHUTTER 500",
);

#[test]
fn looking_and_travelling_leave_the_report_as_it_would_be() {
    let mut console = Console::start(
        &[SEQUENCE],
        "galileo a.seqn --tcp 0 --for 25s --paused --rate max",
    );
    let socket = console.socket();
    console.call("run", json!({}));
    for seconds in [4, 2, 11, -3, 7, 20] {
        console.call(
            "charts",
            json!({ "paths": ["platform.cone", "a.hlm.cpu.r[3]", "recorder.mode"] }),
        );
        console.call("bus", json!({ "name": "a.hlm.controller" }));
        for call in ["idle", "alarms", "commands", "inputs"] {
            console.call(call, json!({}));
        }
        console.call("go_to", json!({ "time": format!("{seconds} s") }));
        console.call("step_back", json!({ "processor": "hlm1a" }));
        console.call("run", json!({}));
    }
    console.until_paused();
    drop(socket);
    let plain: Json =
        serde_json::from_str(&console.other_command("validate galileo a.seqn --for 25s --json"))
            .unwrap();
    let served = console.report();
    for field in ["digest", "commands", "limits", "verdict"] {
        assert_eq!(served[field], plain[field]);
    }
}

#[test]
fn changes_replay_to_the_same_digest() {
    let again = (
        "again.rhai",
        r#"import "galileo"; replay("in.jsonl"); print(digest());"#,
    );
    let mut console = Console::start(
        &[SEQUENCE, again],
        "galileo a.seqn --tcp 0 --at 2s --save-inputs in.jsonl",
    );
    console.call(
        "set_failure",
        json!({ "path": "camera.stuck_open", "clears": "6 s" }),
    );
    console.call("go_to", json!({ "time": "7 s" }));
    console.call("poke", json!({ "path": "hlm1a[0x3000]", "value": 1 }));
    console.call("go_to", json!({ "time": "4 s" }));
    console.call(
        "evaluate",
        json!({ "entry": "poke(\"hlm1a[0x3001]\", 2); run_for(\"6 s\")" }),
    );
    // The poke at 4 s started a new future, which has dropped the poke at 7 s. The craft now stands
    // at 4 s + 6 s = 10 s, and the shutter's failure has cleared.
    assert_eq!(
        console.call(
            "peek",
            json!({ "paths": ["hlm1a[0x3000]", "hlm1a[0x3001]", "camera.shutter"] })
        ),
        json!([0, 2, 0])
    );
    console.call("go_to", json!({ "time": "5 s" }));
    console.call("quit", json!({}));
    let report = console.report();
    assert_eq!(report["simulated_seconds"], 10.0);
    let replayed_digest = console.other_command("run again.rhai");
    assert_eq!(report["digest"], replayed_digest.trim());
}

#[test]
fn a_socket_that_never_reads_does_not_hold_the_run_up() {
    let console = Console::start(&COUNTER, "count.rhai --paused --rate max --for 20s");
    let mut stalled = console.socket();
    for id in 0..200 {
        let call =
            json!({ "id": id, "call": "memory", "arguments": { "name": "cpu", "count": 4_096 } });
        stalled.send(call.to_string().into()).unwrap();
    }
    // The call is refused for as long as the server's queue is full of the stalled socket's calls.
    while console.post("run", &json!({})).0 != 200 {}
    assert_eq!(console.until_paused()["nanoseconds"], 20_000_000_000_u64);
}

#[test]
fn a_socket_gets_answers_by_their_ids_and_updates_of_the_status_unasked() {
    let console = Console::start(&COUNTER, "count.rhai --paused");
    let mut socket = console.socket();
    socket
        .send(
            json!({ "id": "a", "call": "evaluate", "arguments": { "entry": "6 * 7" } })
                .to_string()
                .into(),
        )
        .unwrap();
    let mut messages = std::iter::repeat_with(|| {
        serde_json::from_slice::<Json>(&socket.read().unwrap().into_data()).unwrap()
    });
    assert_eq!(
        messages.find(|message| message["id"] == "a").unwrap()["result"]["value"],
        42
    );
    console.call("go_to", json!({ "time": 5_000 }));
    assert!(messages.any(|message| message["status"]["nanoseconds"] == 5_000));
}

#[test]
fn a_halt_pauses_a_run_with_no_end_and_ends_one_that_nobody_watches() {
    let files = [("stop.rhai", r#"at("1 s", || halt("enough"));"#)];
    let status =
        Console::start(&files, "balloon --tcp 0 --monitor stop.rhai --rate max").until_paused();
    assert!(
        status["reason"].as_str().unwrap().contains("enough") && status["alarms"] == 1,
        "{status}"
    );
    // With `--for`, and no client that has used the API, the halt ends the run.
    let report = Console::start(
        &files,
        "balloon --tcp 0 --monitor stop.rhai --rate max --for 1h",
    )
    .report();
    assert!(
        report["verdict"] == "fail" && report["stopped"].as_str().unwrap().contains("enough"),
        "{report}"
    );
}
