//! Breakpoints and watchpoints.

use crate::bench::{Bench, fly_with};
use crate::{COSMAC, COUNTER, MIL1750A};

fn counter(script: &str) -> crate::Output {
    Bench::computer(COSMAC, COUNTER).debug(script)
}

#[test]
fn a_breakpoint_stops_before_its_instruction_however_it_is_named() {
    for place in [
        "9",
        r#""keep""#,
        r#""LOOP+3""#,
        r#""a.asm:5""#,
        "9..10",
        r#"[0x800, "KEEP"]"#,
    ] {
        let script = r#"for n in 0..2 { print(`${run_for("1 s")} ${now()} ${here()} ${peek("ram.data[COUNT]")}`) }"#;
        counter(&format!(r#"break_at("cpu", {place}); {script}"#))
            .prints("false 13125 KEEP 0|false 23125 KEEP 1");
    }
}

#[test]
fn a_condition_is_text_or_a_function_and_can_peek() {
    for condition in [
        r#"`peek("cpu.d") == 40`"#,
        r#"|hit| peek("ram.data[COUNT]") == 39 && hit.symbol == "KEEP""#,
    ] {
        counter(&format!(
            r#"break_at("cpu", "KEEP", {condition}); run_for("1 s"); print(now())"#
        ))
        .prints("403125");
    }
}

#[test]
fn a_watchpoint_stops_just_after_the_access() {
    let show = r#"run_for("1 s"); let hit = last_stop(); print(`${now()} ${hit.kind} ${hit.value} ${hit.old} ${hit.symbol}`)"#;
    counter(&format!(
        r#"break_on_write("cpu[COUNT]", "hit.value == 3"); {show}"#
    ))
    .prints("33126 write 3 2 KEEP");
    counter(&format!(r#"break_on_read("ram.data[0x100]"); {show}"#)).prints("9126 read 0  LOOP");
}

#[test]
fn a_removed_breakpoint_stops_nothing() {
    let script = r#"remove_breakpoint(break_at("cpu", "KEEP")); print(`${run_for("1 ms")} ${breakpoints()}`)"#;
    counter(script).prints("true []");
}

#[test]
fn the_1750a_stops_at_instructions_and_writes_paged_or_not() {
    let program = "loop aisp r1,1\nkeep st r1,count\n br loop\ncount data 0\n";
    for board in [
        MIL1750A.into(),
        MIL1750A.replace(r#""cpu");"#, r#""cpu", #{ expanded: true });"#),
    ] {
        let script = r#"let n = break_at("cpu", "keep", `peek("cpu.r[1]") == 5`); run_for("1 s");
            print(`${here()} ${peek("ram.data[count]")}`); remove_breakpoint(n);
            break_on_write("cpu[count]", "hit.value == 9"); run_for("1 s"); print(last_stop().source)"#;
        Bench::computer(&board, program)
            .debug(script)
            .prints("KEEP 4|a.asm:2");
    }
}

#[test]
fn writes_by_dma_and_by_a_bus_are_seen_and_traced_to_their_cause() {
    let script = r#"import "galileo"; keep_history(); run_for("1 s");
        let n = break_on_write("hlm1a.ring"); inject("uplink.send", [0x5A]); run_for("1 s");
        print(`${last_stop().value} ${last_stop().instruction}`); remove_breakpoint(n);
        break_on_write("hlm1a[GATHERED+8]"); run_for("1 s"); print(last_stop().by);
        let write = last_write("hlm1a[GATHERED+8]"); print(`${write.by} ${write.value == peek("llm1a.ram.data[HEARTBEAT]")}`);
        print(write.messages.len())"#;
    Bench::with(&[])
        .script(script)
        .prints("90 |a.hlm.controller|a.hlm.controller true|2");
}

#[test]
fn interrupts_and_bus_messages_stop_the_whole_craft() {
    let script = r#"import "cassini"; let n = break_on_interrupt("aacs_b"); run_for("1 s");
        print(`${last_stop().number} ${now() / 1000}`); remove_breakpoint(n);
        break_on_message("bus", "hit.terminal == 5"); run_for("1 s");
        let stopped = digest(); let then = now(); print(`${last_stop().words.len()} ${last_stop().subaddress} ${then} ${stopped}`)"#;
    let bench = Bench::with(&[]);
    let output = bench.script(script);
    output.says(0, &["8 125001\n6 1 "]);
    let [.., then, digest] = output.out.split_whitespace().collect::<Vec<_>>()[..] else {
        panic!()
    };
    bench
        .script(&format!(
            r#"import "cassini"; run_until({then}); print(digest())"#
        ))
        .prints(digest);
}

#[test]
fn the_last_write_is_an_instruction_or_a_poke_or_nothing() {
    let script = r#"run_for("55 us"); let write = last_write("cpu[COUNT]");
        print(`${write.nanoseconds} ${write.line} ${write.old} ${last_write("cpu[COUNT+1]")} ${last_change("cpu.r[7]").source}`);
        poke("ram.data[COUNT]", 0); print(last_write("cpu[COUNT]").cause)"#;
    counter(script).prints("53125 5 4  INC     7|input");
}

#[test]
fn wrong_places_and_conditions_are_refused() {
    for (call, cause) in [
        (r#"break_at("cpu", "KEPE")"#, "did you mean `KEEP`"),
        (
            r#"break_at("cpu", "a.asm:99")"#,
            "no code at or after line 99",
        ),
        (r#"break_at("ram", 0)"#, "not a processor"),
        (r#"break_at("cpu", 0x10000)"#, "last address"),
        (r#"break_on_write("cpu.d")"#, "not in a memory"),
        (r#"break_on_write("ram[5000]")"#, "end at 0xFFF"),
        (r#"break_at("cpu", 9, "1 +")"#, "the condition:1"),
        (
            r#"break_at("cpu", 9, "5"); run_for("1 s")"#,
            "true or false",
        ),
        ("remove_breakpoint(7)", "no breakpoint 7"),
    ] {
        counter(call).says(2, &[cause]);
    }
}

#[test]
fn a_breakpoint_fails_a_validation() {
    let report = fly_with("R5 NO_OP", r#"break_at("hlm1a", "CARRY_OUT");"#, "");
    assert_eq!(report.verdict, "fail");
    assert!(report.stopped.unwrap().contains("CARRY_OUT"));
}
