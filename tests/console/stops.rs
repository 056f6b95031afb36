//! A halt or a failed assertion fails a served run, unless a change before it has undone it.
//!
//! `Console::start(files, arguments)` runs `flatsat serve` in a folder with those files, and is a
//! client of its HTTP API. `COUNTER` is a craft whose 1802 counts for ever in R3 and R4.

use serde_json::json;

use crate::{COUNTER, Console};

/// A craft with a mission and one without, each with a flag `mark.data[0]` that is set at 2 ms.
const CRAFTS: [&str; 2] = [r#"import "balloon";"#, r#"import "count";"#];
const MARK: &str = r#"create("ram", "mark", #{ size: 16 });
    at("2 ms", || poke("mark.data[0]", 1));"#;

/// Ways to stop at 2 ms.
const STOPS: [&str; 4] = [
    r#"at("2 ms", || halt("boom"));"#,
    r#"at("2 ms", || assert(false, "boom"));"#,
    r#"on_condition(value("mark.data[0]") == 1, || halt("boom"));"#,
    r#"on_condition(value("mark.data[0]") == 1, || assert(false, "boom"));"#,
];

const EDIT: &str = r#"poke("mark.data[1]", 1)"#;

/// Serves each craft with each stop, flies it past the stop to 5 ms, and then does `action`. Checks
/// whether the run then counts as stopped.
fn check_each(is_stopped: bool, action: impl Fn(&Console)) {
    for craft in CRAFTS {
        for stop in STOPS {
            let script = format!("{craft} {MARK} {stop}");
            let files = [COUNTER[0], COUNTER[1], ("a.rhai", &script)];
            let mut console = Console::start(&files, "a.rhai --paused");
            // A failed assertion is also this call's error.
            console.post("go_to", &json!({ "time": "5 ms" }));
            assert_eq!(console.go_to("5 ms")["nanoseconds"], 5_000_000);
            let alarms = console.call("alarms", json!({}));
            assert_eq!(alarms["total"], 1, "{script}");
            assert_eq!(alarms["alarms"][0]["start"], 2_000_000, "{script}");
            assert!(alarms["alarms"][0]["message"].to_string().contains("boom"));

            action(&console);
            let (status, report) = console.quit();
            let says_why = report["stopped"].to_string().contains("boom");
            assert_eq!(says_why, is_stopped, "{script}: {report}");
            assert_eq!(status, i32::from(is_stopped), "{script}: {report}");
        }
    }
}

#[test]
fn a_stop_fails_the_run_with_or_without_a_mission() {
    check_each(true, |_| {});
}

#[test]
fn a_change_after_a_stop_does_not_clear_it() {
    check_each(true, |console| {
        let rewiring = r#"create("ram", "more", #{ size: 16 })"#;
        for (time, change) in [("4 ms", EDIT), ("3 ms", rewiring), ("3 ms", EDIT)] {
            console.go_to(time);
            console.enter(change);
            console.go_to("5 ms");
        }
    });
}

#[test]
fn a_change_one_nanosecond_after_a_stop_does_not_clear_it() {
    check_each(true, |console| {
        console.go_to("2000001 ns");
        console.enter(EDIT);
    });
}

#[test]
fn a_checkpoint_from_after_a_stop_does_not_clear_it() {
    check_each(true, |console| {
        console.enter(r#"go_to("3 ms"); save("a.ckpt"); restore("a.ckpt"); run_for("2 ms");"#);
        console.go_to("3 ms");
        console.enter(EDIT);
    });
}

#[test]
fn a_change_before_a_stop_undoes_it() {
    check_each(false, |console| {
        console.go_to("2 ms");
        console.enter(EDIT);
    });
}
