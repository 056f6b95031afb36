//! The MIL-STD-1750A as an element, and on the bare board of `flatsat exec`.
//!
//! By default an instruction takes 10 cycles, which is 1 us. Registers number their bits from the
//! top, so interrupt 15 is the lowest bit of the pending-interrupt register `pi`.
//!
//! In a script, `assert_is(path, value)` asserts the value of the variable at `path`. `passes`
//! asserts that a command succeeded with no warning, and returns what it printed. A *digest* is a
//! hash of a craft's whole state.

use crate::folder::Output;
use crate::support::{REFUSED, run_flatsat, run_with_files};

/// Assembly source with one statement on each line, and no labels.
fn source(statements: &[&str]) -> String {
    statements
        .iter()
        .map(|statement| format!(" {statement}\n"))
        .collect()
}

/// Runs `script` on a processor that has `options`, and `program` in 4K words of RAM.
fn run_on_computer(options: &str, program: &[&str], script: &str) -> Output {
    let script = format!(
        r#"
        create("mil1750a", "cpu", #{{ {options} }});
        create("ram", "ram", #{{ size: 4096, width: 16 }});
        splice("cpu.memory", "ram.bus");
        load("ram", "program.asm");
        {script}
        "#
    );
    run_with_files(&script, &[("program.asm", &source(program))])
}

fn exec(arguments: &str, program: &[&str]) -> Output {
    run_flatsat(
        &format!("exec --cpu mil1750a program.asm {arguments}"),
        &[("program.asm", &source(program))],
    )
}

const IDLE_LOOP: &str = "br $";

/// Idles from 4 us on, and counts interrupts 2 and 7 in R1. Interrupt 7 is timer A's, which comes
/// every 100 us.
#[rustfmt::skip]
const INTERRUPT_COUNTER: &[&str] = &[
    // Set timer A to overflow in ten ticks, and load the idle loop's state.
    "lisn r2,10", "xio r2,ota", "lst 0x43",
    // For interrupts 2 and 7: where to save the old state, and where the handler's state is.
    "org 0x24", "data 0x50,0x40",
    "org 0x2E", "data 0x50,0x40",
    // The mask, status word and address of the handler, and then those of the idle loop.
    "org 0x40", "data 0,0,0x70", "data 0x2100,0,0x60",
    "org 0x60", "xio r0,enbl", IDLE_LOOP,
    "org 0x70", "aisp r1,1", "xio r2,ota", "xio r0,enbl", "lst 0x50",
];

#[test]
fn an_idle_loop_counts_exactly_and_costs_nothing() {
    let script = r#"
        run_for("2500 ns");
        // Instructions have started at 0, 1 and 2 us.
        assert_is("cpu.instructions", 3);
        assert_is("cpu.cycles", 30);
        assert_is("cpu.idle", 1);
        step("cpu", 1000);
        // Instruction number 1,003 starts at 1,002 us, and a step halts 1 ns after that.
        assert_equal(now(), 1_002_001);
        run_for("1 d");
        // A day adds 86,400 million instructions of 1 us.
        assert_is("cpu.instructions", 86_400_001_003);
        assert_is("cpu.cycles", 864_000_010_030);
    "#;
    run_on_computer("", &[IDLE_LOOP], script).passes();
}

#[test]
fn pauses_and_steps_change_nothing() {
    let run_to_1_ms = r#"
        run_until("1 ms");
        // There have been nine interrupts. Taking one costs the time of an instruction, but does
        // not count as one, which leaves 991 of 1,000.
        assert_is("cpu.r[1]", 9);
        assert_is("cpu.instructions", 991);
        assert_is("cpu.cycles", 10_000);
        assert_is("cpu.idle", 1);
        print(digest());
    "#;
    let digest_after = |pauses: &str| {
        run_on_computer("", INTERRUPT_COUNTER, &[pauses, run_to_1_ms].concat()).passes()
    };
    let unbroken_digest = digest_after("");
    for pauses in [
        r#"for pause in 0..700 { run_for("1337 ns") }"#,
        r#"for pause in 0..900 { step("cpu", 1) }"#,
        r#"step("cpu", 850);"#,
    ] {
        assert_eq!(digest_after(pauses), unbroken_digest, "{pauses}");
    }
}

#[test]
fn a_step_ends_on_its_count_across_interrupts() {
    let script = r#"
        let total = 0;
        for count in [3, 96, 1, 1, 1, 500] {
            step("cpu", count);
            total += count;
            assert_is("cpu.instructions", total);
        }
    "#;
    run_on_computer("", INTERRUPT_COUNTER, script).passes();
}

#[test]
fn pulses_and_levels_interrupt() {
    let script = r#"
        create("clock", "clock", #{ period: "20 us" });
        splice("clock.tick", "cpu.interrupt2");
        run_for("90 us");
        // The clock has ticked at 20, 40, 60 and 80 us, and timer A has not yet overflowed.
        assert_is("cpu.r[1]", 4);

        // A level's bit cannot be cleared while the level is high.
        const INTERRUPT_15 = 1;
        inject("cpu.level15", 1);
        poke("cpu.pi", 0);
        assert_is("cpu.pi", INTERRUPT_15);
        inject("cpu.level15", 0);
        poke("cpu.pi", 0);
        assert_is("cpu.pi", 0);
    "#;
    run_on_computer("", INTERRUPT_COUNTER, script).passes();
}

/// An XIO command with its top bit set is an input.
#[test]
fn unknown_xio_commands_go_to_the_io_port() {
    let program = [
        "lisp r1,9",
        "xio r1,0x301",
        "xio r2,0x8301",
        "xio r2,0x8304",
    ];
    let script = r#"
        const ILLEGAL_IO_COMMAND = 0x0400;
        create("ram", "device", #{ size: 4, width: 16 });
        splice("cpu.io", "device.bus", #{ at: 0x300 });
        step("cpu", 3);
        assert_is("cpu.r[2]", 9);
        assert_is("cpu.ft", 0);

        // The last command is beyond the device.
        step("cpu", 1);
        assert_is("cpu.r[2]", 9);
        assert_is("cpu.ft", ILLEGAL_IO_COMMAND);
    "#;
    run_on_computer("", &program, script).assert_warns(&["unmapped io"]);
}

#[test]
fn an_illegal_instruction_or_access_sets_the_fault_register_and_is_reported() {
    const ILLEGAL_INSTRUCTION: u16 = 0x0040;
    const ILLEGAL_ADDRESS: u16 = 0x0080;
    const MEMORY_PROTECTION: u16 = 0x8000;
    const MACHINE_ERROR_INTERRUPT: u16 = 0x4000;
    let assert_fault = |statement, fault_bit: u16, warning| {
        let script = format!(
            r#"
            poke("ram.protected", 1);
            step("cpu", 1);
            assert_is("cpu.ft", {fault_bit});
            assert_is("cpu.pi", {MACHINE_ERROR_INTERRUPT});
            "#
        );
        run_on_computer("", &[statement], &script).assert_warns(&[warning]);
    };
    assert_fault(
        "data 0x4400",
        ILLEGAL_INSTRUCTION,
        "illegal instruction 4400",
    );
    assert_fault("l r1,0x1000", ILLEGAL_ADDRESS, "unmapped memory");
    assert_fault("st r1,0x100", MEMORY_PROTECTION, "read-only");
}

/// Trigger GO is the processor's watchdog, which the program here restarts once, at 1 us.
#[test]
fn trigger_go_can_raise_an_interrupt() {
    let script = r#"
        const INTERRUPT_15 = 1;
        splice("cpu.go_expired", "cpu.interrupt15");
        run_for("1001 us");
        assert_is("cpu.go", 1);
        assert_is("cpu.pi", 0);
        run_for("1 ns");
        assert_is("cpu.go", 0);
        assert_is("cpu.pi", INTERRUPT_15);
    "#;
    run_on_computer(
        r#"go_timeout: "1 ms""#,
        &["nop", "xio r0,go", IDLE_LOOP],
        script,
    )
    .passes();
}

/// At first the ROM hides the two words of `lim r1,5` in RAM, so the processor runs the ROM's
/// instruction instead, which disables the ROM. Then `l r1,1` loads the 5 from address 1 of the
/// RAM.
#[test]
fn the_processor_starts_from_its_startup_rom() {
    let script = r#"
        const XIO_DISABLE_STARTUP_ROM = [0x4800, 0x4005];
        create("rom", "rom", #{ size: 2, width: 16 });
        splice("cpu.startup_rom", "rom.bus");
        poke("rom.data", XIO_DISABLE_STARTUP_ROM);
        step("cpu", 2);
        assert_is("cpu.r[1]", 5);
        assert_is("cpu.startup_rom_enabled", 0);
    "#;
    run_on_computer("startup_rom: 2", &["lim r1,5", "l r1,1"], script).passes();
}

#[test]
fn a_poke_of_the_instruction_counter_resumes_from_a_breakpoint() {
    let script = r#"
        run_for("1 ms");
        assert_is("cpu.breakpoint", 1);
        assert_is("cpu.instructions", 1);
        assert_is("cpu.timer_a", 0);

        poke("cpu.ic", 2);
        run_for("20 us");
        assert_is("cpu.breakpoint", 0);
        // The idle loop has added 20 instructions to the NOP, and timer A counts every 10 us.
        assert_is("cpu.instructions", 21);
        assert_is("cpu.timer_a", 2);
    "#;
    run_on_computer("", &["nop", "bpt", IDLE_LOOP], script).passes();
}

#[test]
fn a_craft_picks_and_changes_the_times_of_instructions() {
    let options = r#"timing: "f9450", times: #{ lr: 50, SLL: [1, 2] }"#;
    let script = r#"
        let add_cycles = 5;
        let load_cycles = 50;
        // SLL is given 1 cycle, and 2 more for each of the 3 places that it shifts.
        let shift_cycles = 1 + 2 * 3;
        step("cpu", 3);
        assert_is("cpu.cycles", add_cycles + load_cycles + shift_cycles);
    "#;
    run_on_computer(options, &["ar r0,r0", "lr r0,r0", "sll r0,3"], script).passes();
}

#[test]
fn wrong_times_are_refused() {
    for (options, message) in [
        (r#"timing: "f945""#, "f945"),
        ("times: #{ LRR: 1 }", "LRR"),
        ("times: #{ LR: 0 }", "from 1 to 65535"),
    ] {
        run_on_computer(options, &["nop"], "").assert_ends(REFUSED, &[message]);
    }
}

/// Writes "hi", a line feed and "!" to the console, and stops at a breakpoint.
const GREETING: &[&str] = &[
    "lim r1,0x6869",
    "xio r1,co",
    "lisp r1,10",
    "xio r1,co",
    "lim r1,0x21",
    "xio r1,co",
    "bpt",
];

#[track_caller]
fn assert_starts_with(output: &Output, start: &str) {
    assert!(output.out.starts_with(start), "{output:#?}");
}

#[test]
fn exec_prints_the_console_before_its_report() {
    assert_starts_with(
        &exec("--start 0", GREETING),
        "hi\n!\nbreakpoint after 6 instructions",
    );
}

#[test]
fn exec_keeps_the_console_out_of_a_json_report() {
    let output = exec("--json", GREETING);
    assert_eq!(output.err, "hi\n!\n");
    // The BPT follows five instructions of two words, and the LISP, which has one.
    assert_eq!(output.json()["registers"]["ic"], 11);
}

#[test]
fn exec_says_why_it_stopped() {
    assert_starts_with(
        &exec("--start 0", &["nop", IDLE_LOOP]),
        "idle after 2 instructions",
    );
    // The empty stack returns to address 0, just after which the board has put BPTs.
    let returns_at_once = ["org 0x100", "urs r15"];
    assert_starts_with(&exec("--start 0x100", &returns_at_once), "breakpoint");
    assert_starts_with(
        &exec("--max-instructions 450", INTERRUPT_COUNTER),
        "limit after 450 instructions",
    );
}

/// The timers run from reset and overflow many times, so the board has a handler that ignores them.
#[test]
fn exec_stays_in_an_idle_loop_with_every_interrupt_unmasked() {
    let program = [
        "org 0x100",
        "lisn r0,1",
        "xio r0,smk",
        "xio r0,enbl",
        IDLE_LOOP,
    ];
    let output = exec("--start 0x100 --max-instructions 9000000", &program);
    // The idle loop is at 0x105, after an instruction of one word and two of two words.
    assert!(output.out.contains("ic=105"), "{output:#?}");
}
