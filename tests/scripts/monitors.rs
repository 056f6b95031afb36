//! Monitors, which watch variables, and the conditions that trigger them.
//!
//! `assert_passes` runs a Rhai script, and asserts that the script's own assertions hold. In a
//! script, `assert_is(path, value)` asserts the value of the variable at `path`. `passes` asserts
//! that a command succeeded with no warning, and returns what it printed. `assert_ends` asserts the
//! exit status, and that the messages have each of the given texts.

use crate::folder::Output;
use crate::support::{FAILED, REFUSED, assert_passes, run_script};

/// Runs `script` where `latch.output` is 5 from 1 s to 3 s, 9 from 4 s on, and otherwise 0. The
/// script starts on line 2.
fn run_with_latch(script: &str) -> Output {
    let latch = concat!(
        r#"create("latch", "latch");"#,
        r#"at("1 s", || poke("latch.output", 5));"#,
        r#"at("3 s", || poke("latch.output", 0));"#,
        r#"at("4 s", || poke("latch.output", 9));"#,
    );
    run_script(&format!("{latch}\n{script}"))
}

#[test]
fn changes_and_samples_come_in_time_order() {
    let script = r#"
        on_change("latch.output", |output| print(`changed to ${output}`));
        on_period("2.5 s", ["latch.output"], |values| print(`sampled ${values[0]}`));
        run_for("6 s");
    "#;
    run_with_latch(script).assert_prints(&[
        "sampled 0",
        "changed to 5",
        "sampled 5",
        "changed to 0",
        "changed to 9",
        "sampled 9",
    ]);
}

/// The times follow from those of `run_with_latch`. For example, the output is not 0 from 1 s to
/// 3 s, which is too short for `held_for`, and again from 4 s on, which has lasted 2.5 s at 6.5 s.
#[test]
fn a_condition_calls_its_function_each_time_that_it_becomes_true() {
    for (condition, times_in_ms) in [
        ("output == 5", vec![1000]),
        ("5 < output", vec![4000]),
        ("!flag(path)", vec![0, 3000]),
        ("(output >= 5) & (output != 9)", vec![1000]),
        ("(output <= 0) | (output > 8)", vec![0, 3000]),
        (r#"flag(path).held_for("2.5 s")"#, vec![6500]),
        (r#"!(output == 5).within("0.5 s")"#, vec![0, 3500]),
        ("begins(output == 0)", vec![3000]),
        (r#"unchanged_for(path, "1.5 s")"#, vec![2500, 5500]),
        (
            "test([path], |values| values[0] % 2 == 1)",
            vec![1000, 4000],
        ),
    ] {
        let script = format!(
            r#"
            let path = "latch.output";
            let output = value(path);
            let times_in_ms = [];
            on_condition({condition}, || times_in_ms.push(now() / 1_000_000));
            run_for("9 s");
            assert_equal(times_in_ms, {times_in_ms:?});
            "#
        );
        run_with_latch(&script).passes();
    }
}

/// The platform's cone angle starts at 90 degrees, and moves by 1 degree a second. Its command is
/// three big-endian words: a tag, the cone angle and the other axis's angle.
#[test]
fn a_moving_value_crosses_a_threshold_between_events() {
    assert_passes(
        r#"
        create("scan_platform", "platform", #{ rate: 1, cone: 90 });
        let slew_cone_to_100 = [0, 0, 0, 100, 0, 0];
        inject("platform.command", slew_cone_to_100);
        let crossings = [];
        on_condition(value("platform.cone") >= 92.5, || {
            crossings.push(#{ time: now(), cone: peek("platform.cone") });
        });
        run_for("1 min");
        assert_equal(crossings, [#{ time: 2_500_000_000, cone: 92.5 }]);
        "#,
    );
}

#[test]
fn a_monitor_warns_halts_exactly_and_removes_itself() {
    let script = r#"
        create("clock", "slow", #{ period: "1 ms" });
        create("clock", "fast", #{ period: "1 us" });
        let monitor = 0;
        monitor = on_change("slow.ticks", |ticks| {
            if ticks == 1 {
                warn("first tick");
            } else {
                halt("second tick");
                remove_monitor(monitor);
            }
        });
        // A run gives false if it is halted. Every element then stands 1 ns after the instant of
        // the halt, which is the slow clock's second tick.
        assert(!run_for("1 s"));
        assert_equal(now(), 2_000_001);
        assert_is("fast.ticks", 2000);
        assert(run_for("5 ms"));
    "#;
    run_script(script).assert_warns(&[
        "warning: at 0.001 s: first tick",
        "halt: at 0.002 s: second tick",
    ]);
}

#[test]
fn an_event_can_add_a_monitor_in_the_middle_of_a_run() {
    let script = r#"
        let outputs = [];
        at("2 s", || on_change("latch.output", |output| outputs.push(output)));
        run_for("5 s");
        assert_equal(outputs, [0, 9]);
    "#;
    run_with_latch(script).passes();
}

/// Runs a monitor of the latch, which is on line 2 and whose function is `body`.
fn run_monitor(body: &str) -> Output {
    run_with_latch(&format!(
        "on_change(\"latch.output\", |output| {body});\nrun_for(\"5 s\");"
    ))
}

#[test]
fn a_monitor_cannot_poke_and_peeks_only_what_it_declares() {
    run_monitor(r#"poke("latch.output", 1)"#)
        .assert_ends(REFUSED, &["script.rhai:2", "only watches"]);
    run_monitor(r#"peek("latch.other")"#).assert_ends(
        REFUSED,
        &["script.rhai:2", "only the variables that it declares"],
    );
}

#[test]
fn a_monitors_failed_assertion_has_its_line_and_time() {
    run_monitor(r#"assert(output < 5, "too high")"#).assert_ends(
        FAILED,
        &["script.rhai:2", "at 1 s: assertion failed: too high"],
    );
}
