//! Tests the ready-made monitors in `scripts/monitors`. Each must find its anomaly, and be silent
//! on sound code. By default a monitor halts the craft when it finds something.
//!
//! `computer(board, program)` is a scratch folder with a `cpu` and its `ram`. On `BOARD_1802` the
//! first instruction starts at 1,125 ns, most take 2 µs, and `LOAD` stands for four. The program
//! `COUNTER` adds one to the byte `COUNT` (at 0x100) every 10 µs, and its store has the label
//! `KEEP`. `assert_ends` asserts the exit status, and that the messages have each of the given
//! texts.

use serde::Deserialize;

use crate::bench::{Bench, INPUT_ERROR, Output, assert_says};
use crate::support::{
    BOARD_1750A, BOARD_1802, COUNTER, FAILURE, SUCCESS, computer, with_sample_sequence,
};

/// Runs `setup`, with the module of one monitor imported as `monitor`, and then runs the craft for
/// `duration`. The last line that is printed is an [`Ending`].
fn run_monitored(bench: &Bench, module: &str, setup: &str, duration: &str) -> Output {
    bench.run_script(&format!(
        r#"import "monitors/{module}" as monitor;
        {setup}
        let was_halted = !run_for("{duration}");
        print(#{{ was_halted: was_halted, nanoseconds: now() }}.to_json());"#
    ))
}

/// Runs `program` on an 1802 for 10 ms, under a monitor whose `watch` is given `arguments`.
fn run_1802(program: &str, module: &str, arguments: &str) -> Output {
    let setup = format!(r#"import "craft"; monitor::watch({arguments});"#);
    run_monitored(&computer(BOARD_1802, program), module, &setup, "10 ms")
}

/// How and when a monitored run ended.
#[derive(Debug, Deserialize)]
struct Ending {
    was_halted: bool,
    nanoseconds: u64,
}

#[track_caller]
fn ending_of(output: &Output) -> Ending {
    output.assert_status(SUCCESS);
    serde_json::from_str(output.lines().last().unwrap()).unwrap()
}

/// Asserts that the monitor halted the craft at `nanoseconds`, and said each of `parts`.
#[track_caller]
fn assert_halted_at(output: &Output, nanoseconds: u64, parts: &[&str]) {
    let ending = ending_of(output);
    assert!(ending.was_halted);
    assert_eq!(ending.nanoseconds, nanoseconds);
    output.assert_says(parts);
}

/// Asserts that the monitor neither halted the craft nor said anything.
#[track_caller]
fn assert_silent(output: &Output) {
    assert!(!ending_of(output).was_halted);
    assert_eq!(output.lines().len(), 1, "{}", output.stdout);
    assert_eq!(output.stderr, "");
}

#[test]
fn a_stack_is_caught_below_its_lower_bound() {
    let program = "\
START   LOAD    2,1FFH
LOOP    DEC     2
NEXT    BR      LOOP
";
    let output = run_1802(program, "stack", r#""cpu", 2, 0x1F0, 0x1FF"#);
    // The 16th `DEC` takes R2 from 0x1FF to 0x1EF. It runs at 9,125 ns + 15 × 4 µs, and the halt
    // comes 1 ns later.
    assert_halted_at(&output, 69_126, &["is at 0x01EF", "(NEXT, a.asm:3)"]);
}

#[test]
fn a_stack_is_caught_above_its_upper_bound() {
    let pops_more_than_it_pushes = "\
TOP     equ     0x200
        lim     r15,TOP
        pshm    r0,r1
        popm    r0,r2
idle    br      idle
";
    let bench = computer(BOARD_1750A, pops_more_than_it_pushes);
    let setup = r#"import "craft"; monitor::watch("cpu", 15, "TOP-16", "TOP");"#;
    let output = run_monitored(&bench, "stack", setup, "1 ms");
    assert!(ending_of(&output).was_halted);
    // Two words are pushed from 0x200, and three are popped.
    output.assert_says(&["is at 0x0201"]);
}

#[test]
fn a_write_into_code_is_caught_and_one_into_data_is_not() {
    assert_silent(&run_1802(COUNTER, "code_write", r#""cpu""#));

    let counts_at_address_1 = COUNTER.replace("2,COUNT", "2,1");
    let output = run_1802(&counts_at_address_1, "code_write", r#""cpu""#);
    // The halt comes 1 ns after the first store.
    assert_halted_at(&output, 13_126, &["a write into code", "(KEEP, a.asm:5)"]);
}

#[test]
fn a_read_of_memory_that_was_never_written_is_told_of_once() {
    let output = run_1802(COUNTER, "unwritten", r#""ram", #{ action: "warn" }"#);
    assert!(!ending_of(&output).was_halted);
    output.assert_says(&["at 0x0100", "(LOOP, a.asm:3)"]);
    assert_eq!(output.stderr.lines().count(), 1);

    let loaded_with_the_program = format!("{COUNTER} ORG COUNT\n BYTE 0\n");
    let written_first = " LOAD 2,100H\n STR 2\n LDN 2\n IDL\n";
    for program in [&loaded_with_the_program, written_first] {
        assert_silent(&run_1802(program, "unwritten", r#""cpu""#));
    }
}

#[test]
fn execution_of_data_is_caught() {
    assert_silent(&run_1802(COUNTER, "wild_code", r#""cpu""#));

    let runs_into_data = " INC 1\nTABLE BYTE 11H\n";
    let output = run_1802(runs_into_data, "wild_code", r#""cpu", #{ action: "fail" }"#);
    output.assert_ends(FAILURE, &["outside code", "(TABLE, a.asm:2)"]);
}

#[test]
fn a_real_time_interrupt_that_outlasts_its_period_is_caught_either_way() {
    // The monitor finds the routine's end by itself, or by a label.
    for options in ["#{}", r#"#{ done: "LEAVE" }"#] {
        let setup = format!(
            r#"import "galileo";
            monitor::watch("llm1a", "llm1a.rti", {options});
            run_for("1 s");
            // Give the routine some work, and make its wait for a timer a branch that never ends.
            poke("llm1a.ram.data[MAILBOX]", 1);
            poke("llm1a.ram.data[WAIT]", 0x30);"#
        );
        let output = run_monitored(&Bench::empty(), "overrun", &setup, "1 s");
        // The routine that starts at 1 s never ends. The next interrupt comes 1/15 s later, and
        // takes 1 µs to reach the computer.
        assert_halted_at(&output, 1_066_667_667, &["an RTI overrun: a.llm1.cpu"]);
    }
}

#[test]
fn a_heartbeat_is_caught_when_it_has_stood_still_for_the_given_time() {
    // The count first changes at 13,125 ns.
    let output = run_1802(COUNTER, "heartbeat", r#""ram.data[COUNT]", "11 us""#);
    assert_halted_at(&output, 11_001, &["has stopped for 11 us"]);
    assert_silent(&run_1802(
        COUNTER,
        "heartbeat",
        r#""ram.data[COUNT]", "14 us""#,
    ));
}

#[test]
fn errors_are_caught_on_a_1553_bus() {
    let bench = Bench::empty();
    let setup = r#"import "cassini";
        monitor::watch("bus", #{ action: "warn" });
        run_for("1 s");"#;
    assert_silent(&run_monitored(&bench, "bus_errors", setup, "1 s"));

    let reset_a_terminal = format!(r#"{setup} reset("cds_b.chip");"#);
    let output = run_monitored(&bench, "bus_errors", &reset_a_terminal, "0.2 s");
    output.assert_ends(
        SUCCESS,
        &[
            "bus had no response: command 0x0C24 to terminal 1 on channel A",
            "on channel B",
        ],
    );
}

#[test]
fn errors_are_caught_on_a_block_bus() {
    // The byte 0x27 is a read (0x20) of terminal 7.
    let setup = r#"import "galileo";
        monitor::watch("hlm1a.controller");
        run_for("1 s");
        // Send the controller's first read to a terminal that does not exist.
        poke("hlm1a.ram.data[MAIN_LIST]", 0x27);"#;
    let output = run_monitored(&Bench::empty(), "bus_errors", setup, "1 s");
    assert!(ending_of(&output).was_halted);
    output.assert_says(&["an unanswered read, number 1"]);
}

#[test]
fn a_value_is_caught_beyond_a_limit_after_any_grace() {
    let limit_count = |options: &str| {
        run_1802(
            COUNTER,
            "limits",
            &format!(r#""ram.data[COUNT]", {options}"#),
        )
    };
    // The count becomes 5 at 53,125 ns. When a grace of 25 µs has passed, it has risen twice more.
    assert_halted_at(&limit_count("#{ max: 4 }"), 53_126, &["is 5, above 4"]);
    let with_grace = limit_count(r#"#{ min: 1, max: 4, grace: "25 us" }"#);
    assert_halted_at(&with_grace, 78_126, &["is 7, above 4"]);
    limit_count("#{ maximum: 4 }").assert_ends(INPUT_ERROR, &["unknown option `maximum`"]);
}

#[test]
fn idle_time_is_measured_exactly() {
    // The processor idles from 1.125 µs + 1,250 × 2 µs on. That leaves 1,498.875 µs of the first
    // 4 ms, or 37.47 %.
    let busy_for_2_5_ms = " REPT 1250\n INC 1\n ENDM\n IDL\n";
    let measured = run_1802(busy_for_2_5_ms, "idle", r#""cpu", "4 ms""#);
    measured.assert_ends(
        SUCCESS,
        &["0.004 s: cpu was idle for 37.47 % of 4 ms", "100.0 %"],
    );

    let too_busy = run_1802(busy_for_2_5_ms, "idle", r#""cpu", "4 ms", #{ least: 50 }"#);
    assert_halted_at(&too_busy, 4_000_001, &["37.47 %"]);
}

#[test]
fn the_built_in_crafts_pass_under_their_monitors_until_code_is_overwritten() {
    let cause_of_stop = |craft: &str, sample: &str| {
        with_sample_sequence(sample)
            .validate(&format!("{craft} a.seqn --set monitors=true"))
            .stopped
    };
    assert_eq!(cause_of_stop("galileo", "imaging"), None);
    assert_eq!(cause_of_stop("cassini", "playback"), None);
    assert_says(
        &cause_of_stop("cassini", "unsafe-patch").unwrap(),
        &["a write into code"],
    );
}

#[test]
fn a_monitor_that_throws_names_its_line_and_fails_the_run() {
    for (function, target) in [
        ("on_write", "hlm1a[HEARTBEAT]"),
        ("on_interrupt", "hlm1a"),
        ("on_change", "hlm1a.ram.data[HEARTBEAT]"),
    ] {
        let monitor = format!(
            r#"{function}("{target}", |event| {{
                throw "oops"
            }});"#
        );
        let bench = Bench::with(&[("a.seqn", "R1 NO_OP"), ("m.rhai", &monitor)]);
        bench.assert_refused(
            "validate galileo a.seqn --monitor m.rhai",
            &["m.rhai:2", "oops"],
        );
    }
}
