//! Tests that translated code goes on through what its devices do, and still sees each change at the
//! right cycle.
//!
//! A `MachinePair` is two copies of a computer, of which one is interpreted and one uses the
//! translator, which compiles code to host code. It asserts after each run that they agree. Its
//! `finish` compares their whole states, and returns the translator's statistics.

use flatsat::kernel::time::SECOND;
use serde_json::json;

use crate::machine_pair::{MachinePair, Processor};

/// Long enough for the translator's warm-up to be the smaller part of the run.
const FLIGHT: u64 = 20 * SECOND;

fn translated_share(pair: &MachinePair) -> f64 {
    pair.finish().translated as f64 / pair.instruction_count() as f64
}

#[test]
fn a_processor_does_not_stop_for_a_timer_that_can_reach_nothing() {
    let program = "
        DIS
        BYTE 0
        OUT 2           ; start the timer, to repeat
        BYTE 3
COUNT   INC 7
        BR COUNT";
    let mut pair = MachinePair::with_program(Processor::Cdp1802, program);
    // The timer expires every five instructions, which is too few to be worth translating.
    let options = json!({ "clock": "100 kHz", "reload": 5 });
    pair.create("timer", "timer", options);
    pair.splice_at("cpu.io", "timer.registers", 2);

    pair.run_for(FLIGHT);
    assert!(translated_share(&pair) > 0.5);
}

#[test]
fn a_flag_that_an_output_sets_is_seen_by_the_next_instruction() {
    let program = "
        DIS
        BYTE 0
AGAIN   OUT 1           ; with X = P, OUT sends the byte that follows it
        BYTE 1
        BN1 WRONG
        OUT 1
        BYTE 0
        BN1 AGAIN
WRONG   INC 7
        BR AGAIN";
    let mut pair = MachinePair::with_program(Processor::Cdp1802, program);
    pair.create("latch", "latch", json!({}));
    pair.splice_at("cpu.io", "latch.registers", 1);
    pair.splice("latch.out0", "cpu.ef1");

    pair.run_for(FLIGHT);
    assert_eq!(pair.peek("cpu.r[7]").integer(), 0);
    assert!(translated_share(&pair) > 0.5);
}

#[test]
fn an_interrupt_that_its_routine_has_acknowledged_is_taken_once() {
    let program = "
        DIS
        BYTE 0
        LDI ROUTINE
        PLO 1
        LDI 8           ; the stack is below 0800H
        PHI 2
        RET             ; enable interrupts
        BYTE 0
COUNT   INC 6
        BR COUNT
LEAVE   RET
ROUTINE DEC 2
        SAV
        DEC 2
        INP 1           ; to read the pending bits clears them
        INC 2
        INC 7
        BR LEAVE";
    let mut pair = MachinePair::with_program(Processor::Cdp1802, program);
    pair.create("interrupts", "interrupts", json!({ "inputs": 1 }));
    pair.splice_at("cpu.io", "interrupts.registers", 1);
    pair.splice("interrupts.out", "cpu.interrupt");
    pair.create("clock", "clock", json!({ "period": "2 ms" }));
    pair.splice("clock.tick", "interrupts.pulse0");

    // The run ends between two ticks.
    pair.run_for(FLIGHT + SECOND / 1_000);
    assert_eq!(
        pair.peek("cpu.r[7]").integer(),
        pair.peek("clock.ticks").integer()
    );
    assert!(translated_share(&pair) > 0.5);
}
