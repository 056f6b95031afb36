//! The monitors of scripts/monitors: each finds its anomaly, and is silent on sound code.

use crate::bench::{Bench, Output, repository_file};
use crate::{COSMAC, COUNTER, MIL1750A};

/// Runs `script` with the monitor as `it`, and then for `time`.
fn watch(bench: &Bench, name: &str, script: &str, time: &str) -> Output {
    bench.script(&format!(
        r#"import "monitors/{name}" as it; {script}; print(`${{run_for("{time}")}} ${{now()}}`)"#
    ))
}

fn on_1802(program: &str, name: &str, call: &str) -> Output {
    watch(
        &Bench::computer(COSMAC, program),
        name,
        &format!(r#"import "craft"; it::watch({call})"#),
        "10 ms",
    )
}

#[test]
fn a_stack_is_caught_at_either_bound() {
    let program = " LOAD 2,1FFH\nLOOP DEC 2\nNEXT BR LOOP\n";
    on_1802(program, "stack", r#""cpu", 2, 0x1F0, 0x1FF"#)
        .says(0, &["is at 0x01EF", "(NEXT, a.asm:3)", "false 69126"]);
    let bench = Bench::computer(
        MIL1750A,
        "TOP equ 0x200\n lim r15,TOP\n pshm r0,r1\n popm r0,r2\nidle br idle\n",
    );
    watch(
        &bench,
        "stack",
        r#"import "craft"; it::watch("cpu", 15, "TOP-16", "TOP")"#,
        "1 ms",
    )
    .says(0, &["is at 0x0201", "false"]);
}

#[test]
fn a_write_into_code_is_caught_and_one_into_data_is_not() {
    on_1802(COUNTER, "code_write", r#""cpu""#).prints("true 10000000");
    let program = COUNTER.replace("2,COUNT", "2,1");
    on_1802(&program, "code_write", r#""cpu""#)
        .says(0, &["a write into code", "(KEEP, a.asm:5)", "false 13126"]);
}

#[test]
fn a_read_of_memory_never_written_is_told_of_once() {
    let output = on_1802(COUNTER, "unwritten", r#""ram", #{ action: "warn" }"#);
    output.says(0, &["at 0x0100", "(LOOP, a.asm:3)", "true"]);
    assert_eq!(output.err.lines().count(), 1);
    on_1802(
        &format!("{COUNTER} ORG COUNT\n BYTE 0\n"),
        "unwritten",
        r#""cpu""#,
    )
    .says(0, &["true"]);
    on_1802(
        " LOAD 2,100H\n STR 2\n LDN 2\n IDL\n",
        "unwritten",
        r#""cpu""#,
    )
    .says(0, &["true"]);
}

#[test]
fn execution_of_data_is_caught() {
    on_1802(COUNTER, "wild_code", r#""cpu""#).prints("true 10000000");
    on_1802(
        " INC 1\nTABLE BYTE 11H\n",
        "wild_code",
        r#""cpu", #{ action: "fail" }"#,
    )
    .says(1, &["outside code", "(TABLE, a.asm:2)"]);
}

#[test]
fn an_rti_that_outlasts_its_period_is_caught_either_way() {
    // The pacer's flag never comes, so the routine waits for it without end.
    let stall =
        r#"run_for("1 s"); poke("llm1a.ram.data[MAILBOX]", 1); poke("llm1a.ram.data[WAIT]", 0x30)"#;
    for options in ["#{}", r#"#{ done: "LEAVE" }"#] {
        let script =
            format!(r#"import "galileo"; it::watch("llm1a", "llm1a.rti", {options}); {stall}"#);
        watch(&Bench::with(&[]), "overrun", &script, "1 s")
            .says(0, &["an RTI overrun: a.llm1.cpu", "false 1066667667"]);
    }
}

#[test]
fn a_stopped_heartbeat_is_caught_when_its_patience_ends() {
    on_1802(COUNTER, "heartbeat", r#""ram.data[COUNT]", "11 us""#)
        .says(0, &["has stopped for 11 us", "false 11001"]);
    on_1802(COUNTER, "heartbeat", r#""ram.data[COUNT]", "14 us""#).prints("true 10000000");
}

#[test]
fn errors_are_caught_on_both_kinds_of_bus() {
    let (bench, script) = (
        Bench::with(&[]),
        r#"import "cassini"; it::watch("bus", #{ action: "warn" }); run_for("1 s")"#,
    );
    assert_eq!(watch(&bench, "bus_errors", script, "1 s").err, "");
    let output = watch(
        &bench,
        "bus_errors",
        &format!(r#"{script}; reset("cds_b.chip")"#),
        "0.2 s",
    );
    output.says(
        0,
        &[
            "bus had no response: command 0x0C24 to terminal 1 on channel A",
            "on channel B",
        ],
    );
    let script = r#"import "galileo"; it::watch("hlm1a.controller"); run_for("1 s"); poke("hlm1a.ram.data[MAIN_LIST]", 0x27)"#;
    watch(&bench, "bus_errors", script, "1 s").says(0, &["an unanswered read, number 1", "false"]);
}

#[test]
fn a_value_is_caught_beyond_a_limit_after_any_grace() {
    on_1802(COUNTER, "limits", r#""ram.data[COUNT]", #{ max: 4 }"#)
        .says(0, &["is 5, above 4", "false 53126"]);
    on_1802(
        COUNTER,
        "limits",
        r#""ram.data[COUNT]", #{ min: 1, max: 4, grace: "25 us" }"#,
    )
    .says(0, &["is 7, above 4", "false 78126"]);
    on_1802(COUNTER, "limits", r#""ram.data[COUNT]", #{ maximum: 4 }"#)
        .says(2, &["unknown option `maximum`"]);
}

#[test]
fn idle_time_is_measured_exactly() {
    // 1,250 instructions of 2 us, of which the last is IDL.
    let program = " REPT 1250\n INC 1\n ENDM\n IDL\n";
    on_1802(program, "idle", r#""cpu", "4 ms""#)
        .says(0, &["0.004 s: cpu was idle for 37.47 % of 4 ms", "100.0 %"]);
    on_1802(program, "idle", r#""cpu", "4 ms", #{ least: 50 }"#)
        .says(0, &["37.47 %", "false 4000001"]);
}

#[test]
fn the_built_in_crafts_pass_under_their_monitors_until_code_is_overwritten() {
    for (craft, name) in [
        ("galileo", "imaging"),
        ("cassini", "playback"),
        ("cassini", "unsafe-patch"),
    ] {
        let bench = Bench::with(&[(
            "a.seqn",
            &repository_file(&format!("firmware-samples/sequences/{name}.seqn")),
        )]);
        let stopped = bench
            .validate(&format!("{craft} a.seqn --set monitors=true"))
            .stopped;
        assert_eq!(
            stopped.map(|why| why.contains("a write into code")),
            (name == "unsafe-patch").then_some(true)
        );
    }
}

#[test]
fn a_monitor_that_throws_names_its_line_and_fails_the_run() {
    for call in [
        r#"on_write("hlm1a[HEARTBEAT]","#,
        r#"on_interrupt("hlm1a","#,
        r#"on_change("hlm1a.ram.data[HEARTBEAT]","#,
    ] {
        let bench = Bench::with(&[
            ("a.seqn", "R1 NO_OP"),
            (
                "m.rhai",
                &format!("{call} |news| {{\n throw \"oops\"\n}});"),
            ),
        ]);
        bench.assert_refused(
            "validate galileo a.seqn --monitor m.rhai",
            &["m.rhai:2", "oops"],
        );
    }
}
