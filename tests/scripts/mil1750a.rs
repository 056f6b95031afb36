//! The 1750A as an element, and on the bare board.

use crate::{Output, flatsat};

/// Assembly source from statements that are parted by `|`.
fn source(program: &str) -> String {
    format!(" {}\n", program.replace('|', "\n"))
}

/// Runs `script` on a computer with 4K words, which holds `program` from address 0.
fn fly(options: &str, program: &str, script: &str) -> Output {
    let script = format!(
        r#"create("mil1750a", "cpu", #{{ {options} }}); create("ram", "ram", #{{ size: 4096, width: 16 }});
           splice("cpu.memory", "ram.bus"); load("ram", "a.asm");
           fn show(names) {{ print(names.map(|name| peek("cpu." + name))) }} {script}"#
    );
    flatsat(
        "run a.rhai",
        &[("a.rhai", &script), ("a.asm", &source(program))],
    )
}

fn exec(arguments: &str, program: &str) -> Output {
    flatsat(
        &format!("exec --cpu mil1750a a.asm {arguments}"),
        &[("a.asm", &source(program))],
    )
}

/// Idles from 4 us on, and counts interrupts 2 and 7 in R1. Timer A comes every 100 us, from 100 us.
const COUNTER: &str = "lisn r2,10 | xio r2,ota | lst 0x43 | org 0x24 | data 0x50,0x40 | org 0x2E | data 0x50,0x40 | \
    org 0x40 | data 0,0,0x70, 0x2100,0,0x60 | org 0x60 | xio r0,enbl | br $ | \
    org 0x70 | aisp r1,1 | xio r2,ota | xio r0,enbl | lst 0x50";

#[test]
fn an_idle_loop_counts_exactly_and_costs_nothing() {
    let script = r#"run_for("2500 ns"); show(["instructions", "cycles", "idle"]);
        step("cpu", 1000); print(now()); run_for("1 d"); show(["instructions", "cycles"]);"#;
    fly("", "br $", script).prints("[3, 30, 1]|1002001|[86400001003, 864000010030]");
}

#[test]
fn pauses_and_steps_change_nothing() {
    let ending = r#"run_for(`${1000000 - now()} ns`); show(["r[1]", "instructions", "cycles", "idle"]); print(digest());"#;
    let whole = fly("", COUNTER, ending);
    assert!(whole.out.starts_with("[9, 991, 10000, 1]"), "{whole:?}");
    for pauses in [
        r#"for i in 0..700 { run_for("1337 ns") }"#,
        r#"for i in 0..900 { step("cpu", 1) }"#,
        r#"step("cpu", 850);"#,
    ] {
        assert_eq!(
            fly("", COUNTER, &format!("{pauses} {ending}")).out,
            whole.out,
            "{pauses}"
        );
    }
}

#[test]
fn a_step_ends_on_its_count_across_interrupts() {
    let script =
        r#"for n in [3, 96, 1, 1, 1, 500] { step("cpu", n); print(peek("cpu.instructions")) }"#;
    fly("", COUNTER, script).prints("3|99|100|101|102|602");
}

#[test]
fn pulses_and_levels_interrupt() {
    let script = r#"create("clock", "clock", #{ period: "20 us" }); splice("clock.tick", "cpu.interrupt2");
        run_for("90 us"); show(["r[1]"]);
        inject("cpu.level15", 1); poke("cpu.pi", 0); show(["pi"]);
        inject("cpu.level15", 0); poke("cpu.pi", 0); show(["pi"]);"#;
    fly("", COUNTER, script).prints("[4]|[1]|[0]");
}

#[test]
fn unknown_commands_go_to_the_io_port() {
    let script = r#"create("ram", "device", #{ size: 4, width: 16 }); splice("cpu.io", "device.bus", #{ at: 0x300 });
        step("cpu", 3); show(["r[2]", "ft"]); step("cpu", 1); show(["r[2]", "ft"]);"#;
    fly(
        "",
        "lisp r1,9 | xio r1,0x301 | xio r2,0x8301 | xio r2,0x8304",
        script,
    )
    .prints("[9, 0]|[9, 1024]")
    .ends(0, &["unmapped io"]);
}

#[test]
fn misconduct_sets_the_fault_register_and_is_reported() {
    let script = r#"poke("ram.protected", 1); step("cpu", 1); show(["ft", "pi"]);"#;
    fly("", "data 0x4400", script)
        .prints("[64, 16384]")
        .ends(0, &["illegal instruction 4400"]);
    fly("", "l r1,0x1000", script)
        .prints("[128, 16384]")
        .ends(0, &["unmapped memory"]);
    fly("", "st r1,0x100", script)
        .prints("[32768, 16384]")
        .ends(0, &["read-only"]);
}

#[test]
fn trigger_go_can_raise_an_interrupt() {
    let script = r#"splice("cpu.go_expired", "cpu.interrupt15");
        run_for("1001 us"); show(["go", "pi"]); run_for("1 ns"); show(["go", "pi"]);"#;
    fly(r#"go_timeout: "1 ms""#, "nop | xio r0,go | br $", script).prints("[1, 0]|[0, 1]");
}

#[test]
fn it_starts_from_the_startup_rom() {
    let script = r#"create("rom", "rom", #{ size: 2, width: 16 }); splice("cpu.startup_rom", "rom.bus");
        poke("rom.data", [0x4800, 0x4005]); step("cpu", 2); show(["r[1]", "startup_rom_enabled"]);"#;
    fly("startup_rom: 2", "lim r1,5 | l r1,1", script).prints("[5, 0]");
}

#[test]
fn a_poke_of_ic_ends_a_breakpoint() {
    let script = r#"run_for("1 ms"); show(["breakpoint", "instructions", "timer_a"]);
        poke("cpu.ic", 2); run_for("20 us"); show(["breakpoint", "instructions", "timer_a"]);"#;
    fly("", "nop | bpt | br $", script).prints("[1, 1, 0]|[0, 21, 2]");
}

#[test]
fn a_craft_picks_and_changes_the_times() {
    let options = r#"timing: "f9450", times: #{ lr: 50, SLL: [1, 2] }"#;
    fly(
        options,
        "ar r0,r0 | lr r0,r0 | sll r0,3",
        r#"step("cpu", 3); show(["cycles"]);"#,
    )
    .prints("[62]");
    fly(r#"timing: "f945""#, "nop", "").ends(2, &["f945"]);
    fly("times: #{ LRR: 1 }", "nop", "").ends(2, &["LRR"]);
    fly("times: #{ LR: 0 }", "nop", "").ends(2, &["from 1 to 65535"]);
}

#[test]
fn exec_prints_the_console_and_says_why_it_stopped() {
    let greeting =
        "lim r1,0x6869 | xio r1,co | lisp r1,10 | xio r1,co | lim r1,0x21 | xio r1,co | bpt";
    assert!(
        exec("--start 0", greeting)
            .out
            .starts_with("hi\n!\nbreakpoint after 6 instructions")
    );
    let output = exec("--json", greeting);
    assert_eq!(output.err, "hi\n!\n");
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&output.out).unwrap()["registers"]["ic"],
        11
    );
    assert!(
        exec("--start 0", "nop | br $")
            .out
            .starts_with("idle after 2 instructions")
    );
    assert!(
        exec("--start 0x100", "org 0x100 | urs r15")
            .out
            .starts_with("breakpoint")
    );
    let unmasked = "org 0x100 | lisn r0,1 | xio r0,smk | xio r0,enbl | br $";
    assert!(
        exec("--start 0x100 --max-instructions 9000000", unmasked)
            .out
            .contains("ic=105")
    );
    assert!(
        exec("--max-instructions 450", COUNTER)
            .out
            .starts_with("limit after 450 instructions")
    );
}
