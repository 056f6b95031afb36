//! Tests the jump over polling loops. A *polling loop* changes nothing while it waits for an event,
//! so the translator may skip its instructions. It must not skip a loop that only looks like one.
//!
//! A `MachinePair` is two copies of a computer, of which one is interpreted and one uses the
//! translator, which compiles code to host code. It asserts after each run that they agree. Its
//! `finish` compares their whole states, and returns the translator's statistics. Of those,
//! `skipped` counts the instructions that were jumped over.

use flatsat::kernel::Message;
use flatsat::kernel::time::{MICROSECOND, MILLISECOND, SECOND};
use serde_json::json;

use crate::machine_pair::{MachinePair, Processor};

/// The body of a loop in which an 1802 waits for the expired bit of the timer's status.
const POLL_STATUS_1802: [&str; 3] = ["INP 2", "ANI 4", "BZ WAIT"];

/// The same loop for a 1750A.
const POLL_STATUS_1750A: [&str; 3] = ["xio r0,0x8100", "andm r0,4", "bez wait"];

/// Returns an 1802 that runs `loop_body` from the label `WAIT`, and counts in R7 each time that the
/// loop ends. A timer expires every 100 ms, and then raises EF1. The timer's status is at I/O port
/// 2, and its count is at ports 3 and 4.
fn waiting_1802(loop_body: &[&str]) -> MachinePair {
    let loop_body = loop_body.join("\n ");
    let program = format!(
        "
        DIS             ; no interrupts, and X = P = 0
        BYTE 0
        LDI 8           ; input goes to 0800H
        PHI 2
        OUT 2           ; start the timer, to repeat
        BYTE 3
        SEX 2
WAIT    {loop_body}
        INP 2           ; to read the status clears it
        INC 7
        BR WAIT"
    );
    let mut pair = MachinePair::with_program(Processor::Cdp1802, &program);
    pair.create(
        "timer",
        "timer",
        json!({ "clock": "10 kHz", "reload": 1_000 }),
    );
    pair.splice_at("cpu.io", "timer.registers", 2);
    pair.splice("timer.expired", "cpu.ef1");
    pair
}

/// Returns a 1750A that does as [`waiting_1802`] does. The timer's status is read at XIO 0x8100,
/// and its count at 0x8101. The timer drives no line, so the processor does not stop for it.
fn waiting_1750a(loop_body: &[&str]) -> MachinePair {
    let loop_body = loop_body.join("\n ");
    let program = format!(
        "
        lisp r0,3       ; start the timer, to repeat
        xio r0,0x100
wait    {loop_body}
        aisp r7,1
        br wait"
    );
    let mut pair = MachinePair::with_program(Processor::Mil1750a, &program);
    pair.create(
        "timer",
        "timer",
        json!({ "clock": "10 kHz", "reload": 1_000, "width": 16 }),
    );
    pair.splice_at("cpu.io", "timer.registers", 0x100);
    pair
}

/// Runs for a little over two seconds, in uneven parts so that some of them end inside a loop.
fn run_two_seconds(pair: &mut MachinePair) {
    for nanoseconds in [
        7 * MICROSECOND,
        333 * MILLISECOND,
        1,
        SECOND,
        700 * MILLISECOND,
    ] {
        pair.run_for(nanoseconds);
    }
}

fn finished_waits(pair: &MachinePair) -> i64 {
    pair.peek("cpu.r[7]").integer()
}

#[test]
fn a_wait_on_a_flag_line_or_a_status_register_is_jumped_over() {
    for mut pair in [
        waiting_1802(&["BN1 WAIT"]),
        waiting_1802(&POLL_STATUS_1802),
        waiting_1750a(&POLL_STATUS_1750A),
    ] {
        run_two_seconds(&mut pair);
        let share_skipped = pair.finish().skipped as f64 / pair.instruction_count() as f64;
        assert!(share_skipped > 0.8, "only {share_skipped} was jumped over");
        // The timer expires every 100 ms, so 20 times in the two seconds.
        assert_eq!(finished_waits(&pair), 20);
    }
}

#[test]
fn a_loop_that_counts_or_writes_or_reads_a_clock_is_not_jumped_over() {
    for mut pair in [
        // This loop counts.
        waiting_1802(&["INC 5", "BN1 WAIT"]),
        // This loop writes to memory.
        waiting_1802(&["LDI 1", "STR 2", "LDI 2", "STR 2", "BN1 WAIT"]),
        // These loops read the timer's count.
        waiting_1802(&["INP 3", "BNZ WAIT"]),
        waiting_1802(&["INP 4", "BNZ WAIT"]),
        waiting_1750a(&["xio r0,0x8101", "cisp r0,1", "bnz wait"]),
        // This loop reads the processor's own timer B.
        waiting_1750a(&["xio r0,itb", "andm r0,0x100", "bez wait"]),
    ] {
        run_two_seconds(&mut pair);
        assert_eq!(pair.finish().skipped, 0);
    }
}

#[test]
fn a_wait_on_memory_ends_on_the_cycle_of_the_dma_or_the_poke() {
    const FLAG_ADDRESS: u16 = 0x800;
    let program = "
        LDI MAIN        ; leave R0 to the DMA
        PLO 3
        SEP 3
        IDL
MAIN    LDI 8           ; R0 and R2 point at the flag
        PHI 0
        PHI 2
WAIT    LDN 2
        BZ WAIT
        INC 7
        LDI 0           ; clear the flag, and point R0 at it again
        STR 2
        PLO 0
        BR WAIT";
    let mut pair = MachinePair::with_program(Processor::Cdp1802, program);
    pair.run_for(MILLISECOND);
    pair.poke("cpu.r[0]", FLAG_ADDRESS);
    for round in 1..=10 {
        // Each round ends at another point of the loop.
        pair.run_for(SECOND + round * 1_777);
        if round % 2 == 0 {
            pair.poke(&format!("ram.data[{FLAG_ADDRESS}]"), 1_u16);
        } else {
            pair.inject("cpu.dma_in", Message::Word(1));
        }
    }
    pair.run_for(MILLISECOND);
    assert_eq!(finished_waits(&pair), 10);
    // The ten seconds hold about a million instructions, nearly all of them in the wait.
    assert!(pair.finish().skipped > 900_000);
}

#[test]
fn a_step_into_a_wait_ends_on_its_instruction() {
    for mut pair in [
        waiting_1802(&POLL_STATUS_1802),
        waiting_1750a(&POLL_STATUS_1750A),
    ] {
        for instructions in [5_000, 5_001, 7_777] {
            pair.run_to_instruction(instructions, SECOND);
            assert_eq!(pair.instruction_count(), instructions);
        }
        assert!(pair.finish().skipped > 0);
    }
}
