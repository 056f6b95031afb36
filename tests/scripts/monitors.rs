//! Monitors and conditions.

use crate::run;

/// `l.output` is 5 from 1 s to 3 s, and 9 from 4 s.
const STEPS: &str = r#"create("latch", "l");
    at("1 s", || poke("l.output", 5)); at("3 s", || poke("l.output", 0)); at("4 s", || poke("l.output", 9));"#;

#[test]
fn changes_and_samples_come_in_time_order() {
    run(&format!(
        r#"{STEPS} on_change("l.output", |v| print(v)); on_period("2.5 s", ["l.output"], |v| print(v)); run_for("6 s");"#
    ))
    .prints("[0]|5|[5]|0|9|[9]");
}

#[test]
fn a_condition_calls_when_it_becomes_true() {
    for (condition, milliseconds) in [
        ("v == 5", "1000"),
        ("5 < v", "4000"),
        ("!flag(path)", "0|3000"),
        ("(v >= 5) & (v != 9)", "1000"),
        ("(v <= 0) | (v > 8)", "0|3000"),
        (r#"flag(path).held_for("2.5 s")"#, "6500"),
        (r#"!(v == 5).within("0.5 s")"#, "0|3500"),
        ("begins(v == 0)", "3000"),
        (r#"unchanged_for(path, "1.5 s")"#, "2500|5500"),
        ("test([path], |v| v[0] % 2 == 1)", "1000|4000"),
    ] {
        run(&format!(
            r#"{STEPS} let path = "l.output"; let v = value(path);
            on_condition({condition}, || print(now() / 1000000)); run_for("9 s");"#
        ))
        .prints(milliseconds);
    }
}

#[test]
fn a_moving_value_crosses_a_threshold_between_events() {
    run(r#"create("scan_platform", "p"); inject("p.command", [0, 0, 0, 100, 0, 0]);
        on_condition(value("p.cone") >= 92.5, || print([now(), peek("p.cone")])); run_for("1 min");"#)
    .prints("[2500000000, 92.5]");
}

#[test]
fn a_monitor_warns_halts_exactly_and_removes_itself() {
    run(r#"create("clock", "slow", #{ period: "1 ms" }); create("clock", "fast", #{ period: "1 us" });
        let id = 0; id = on_change("slow.ticks", |n| if n == 1 { warn("one") } else { halt("two"); remove_monitor(id); });
        print(run_for("1 s")); print([now(), peek("fast.ticks")]); print(run_for("5 ms"));"#)
    .prints("false|[2000001, 2000]|true")
    .ends(0, &["warning: at 0.001 s: one", "halt: at 0.002 s: two"]);
}

#[test]
fn an_event_can_add_a_monitor_in_mid_run() {
    run(&format!(
        r#"{STEPS} at("2 s", || on_change("l.output", |v| print(v))); run_for("5 s");"#
    ))
    .prints("0|9");
}

#[test]
fn a_monitor_only_watches_what_it_declares() {
    for (body, status, message) in [
        (r#"poke("l.output", 1)"#, 2, "only watches"),
        (
            r#"peek("l.other")"#,
            2,
            "only the variables that it declares",
        ),
        (
            r#"assert(v < 5, "too high")"#,
            1,
            "at 1 s: assertion failed: too high",
        ),
    ] {
        run(&format!(
            "{STEPS}\non_change(\"l.output\", |v| {body});\nrun_for(\"5 s\");"
        ))
        .ends(status, &["a.rhai:3", message]);
    }
}
