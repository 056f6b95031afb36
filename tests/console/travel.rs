//! Going to an instant, and changing the craft in its past.
//!
//! `Console::start(files, arguments)` runs `flatsat serve` in a folder with those files, and is a
//! client of its HTTP API. `COUNTER` is a craft whose 1802 counts for ever in R3 and R4.

use serde_json::json;

use crate::{COUNTER, Console};

const SECOND: i64 = 1_000_000_000;

#[test]
fn a_time_can_be_a_duration_a_clock_reading_or_a_date() {
    let sequence = [("a.seqn", "A2030-100T12:00:00 NO_OP")];
    let console = Console::start(&sequence, "galileo a.seqn --tcp 0 --for 2s --paused");
    let _open = console.socket();
    let go_to = |time: &str| console.call("go_to", json!({ "time": time }));
    assert_eq!(go_to("00:00:01.25")["nanoseconds"], 5 * SECOND / 4);
    assert_eq!(go_to("-00:00:00.5")["nanoseconds"], -SECOND / 2);
    assert_eq!(go_to("750 ms")["nanoseconds"], 3 * SECOND / 4);
    assert_eq!(
        go_to("2030-100T12:00:01.500")["nanoseconds"],
        3 * SECOND / 2
    );
    // Day 100 of 2030 is 10 April.
    assert_eq!(go_to("2030-04-10T12:00:01")["nanoseconds"], SECOND);

    let end = go_to("1d 00:00:00");
    assert_eq!(end["nanoseconds"], 2 * SECOND);
    assert_eq!(end["reason"], "the flight is over");
    for wrong in ["00:61:00", "1:2", "2030-400T00:00:00", "9999-001T00:00:00"] {
        assert_eq!(console.post("go_to", &json!({ "time": wrong })).0, 400);
    }
}

#[test]
fn going_to_a_later_time_passes_breakpoints_in_silence_and_stops_at_a_halt() {
    let console = Console::start(&COUNTER, "count.rhai --paused");
    console.call("break_at", json!({ "processor": "cpu", "at": "NEXT" }));
    console.call("go_to", json!({ "time": "1 ms" }));
    let entry = r#"go_to("2 ms"); at("3 ms", || halt("enough"));"#;
    console.call("evaluate", json!({ "entry": entry }));
    let status = console.call("go_to", json!({ "time": "9 ms" }));
    assert_eq!(status["nanoseconds"], 3_000_000);

    let output = console.call("output", json!({}));
    let lines = output["lines"].as_array().unwrap().iter();
    let halts = Vec::from_iter(lines.filter(|line| line["kind"] == "halt"));
    assert_eq!(
        halts,
        [&json!({ "kind": "halt", "text": "at 0.003 s: enough" })]
    );
}

#[test]
fn no_kind_of_change_discards_history_that_is_to_be_kept() {
    let console = Console::start(&COUNTER, "count.rhai --at 2ms");
    console.call("go_to", json!({ "time": "1 ms" }));
    let digest = console.call("digest", json!({}));

    let mut changes = vec![
        ("poke", json!({ "path": "cpu.d", "value": 1 })),
        ("set_failure", json!({ "path": "cpu.off", "clears": "1 s" })),
        ("clear_failure", json!({ "path": "cpu.off" })),
    ];
    for entry in [
        r#"reset("cpu")"#,
        r#"load("ram", "count.asm")"#,
        r#"create("ram", "more", #{ size: 16 })"#,
        r#"try { poke("cpu.d", 1) } catch {}"#,
    ] {
        changes.push(("evaluate", json!({ "entry": entry })));
    }
    for (call, mut arguments) in changes {
        arguments["keep_history"] = true.into();
        let answer = console.call(call, arguments.clone());
        assert_eq!(answer["would_discard_history"], true, "{arguments}");
        assert_eq!(console.call("status", json!({}))["present"], 2_000_000);
        assert_eq!(console.call("digest", json!({})), digest);
    }

    console.call("poke", json!({ "path": "cpu.d", "value": 1 }));
    assert_eq!(console.call("status", json!({}))["present"], 1_000_000);
}

#[test]
fn an_event_that_is_scheduled_into_the_past_is_a_change_and_comes_at_its_time() {
    let entries = [
        r#"fault("cpu.off@2ms")"#,
        r#"set_failure("cpu.off", #{ at: "2 ms" })"#,
        r#"at("2 ms", || switch_off("cpu"))"#,
        r#"after("1 ms", || switch_off("cpu"))"#,
        r#"every("1 ms", || if now() >= 2_000_000 { switch_off("cpu") })"#,
    ];
    for entry in entries {
        let console = Console::start(&COUNTER, "count.rhai --at 5ms");
        console.go_to("1 ms");
        let answer = console.call("evaluate", json!({ "entry": entry, "keep_history": true }));
        assert_eq!(answer["would_discard_history"], true, "{entry}");
        assert_eq!(console.call("status", json!({}))["present"], 5_000_000);

        console.enter(entry);
        assert_eq!(console.call("status", json!({}))["present"], 1_000_000);
        let is_off_at = |time| {
            console.go_to(time);
            console.call("failures", json!({}))[0]["failed"].clone()
        };
        assert_eq!(is_off_at("1999 us"), false, "{entry}");
        assert_eq!(is_off_at("2001 us"), true, "{entry}");
    }
}

#[test]
fn an_event_that_is_scheduled_from_the_past_for_the_present_or_later_keeps_history() {
    let console = Console::start(&COUNTER, "count.rhai --at 5ms");
    console.go_to("1 ms");
    let entry = r#"at("5 ms", || halt("due"))"#;
    console.call("evaluate", json!({ "entry": entry, "keep_history": true }));
    assert_eq!(console.call("status", json!({}))["present"], 5_000_000);
    assert_eq!(console.go_to("9 ms")["nanoseconds"], 5_000_000);
}
