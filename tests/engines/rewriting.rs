//! Tests when the translator compiles a *region* of code, and what makes it compile again. These
//! tests use its usual thresholds, so code must run for a long time before it is compiled.
//!
//! A region is a set of instructions that run often, and are compiled together. A `MachinePair` is
//! two copies of a computer, of which one is interpreted and one uses the translator, which
//! compiles code to host code. It asserts after each run that they agree. Its `finish` compares
//! their whole states, and returns the translator's statistics. A *probe* logs each run of an
//! instruction, as a breakpoint needs.

use flatsat::kernel::time::{MILLISECOND, Nanos, SECOND};
use flatsat::kernel::{Addresses, Interest};
use serde_json::json;

use crate::machine_pair::{CPU, MachinePair, Processor};

// The time in which each processor runs about four million instructions.
const LONG_RUN_1802: Nanos = 40 * SECOND;
const LONG_RUN_1750A: Nanos = 4 * SECOND;

/// Asserts that most instructions ran as translated code, and that the translator compiled no more
/// than `most_regions` regions in all. If it kept dropping a region and compiling it again, there
/// would be more.
#[track_caller]
fn assert_settled(pair: &MachinePair, most_regions: u64) {
    let stats = pair.finish();
    assert!(stats.translated > stats.interpreted, "{stats:?}");
    assert!(stats.regions <= most_regions, "{stats:?}");
}

#[test]
fn a_short_run_compiles_nothing() {
    let program = "
TOP     INC 7
        BR TOP";
    let mut pair = MachinePair::with_program(Processor::Cdp1802, program);
    pair.run_for(2 * SECOND);
    assert_eq!(pair.finish().regions, 0);
}

#[test]
fn data_between_an_1802s_instructions_drops_no_region() {
    let program = "
        LDI COUNT
        PLO 2
TOP     LDN 2
        ADI 1
        STR 2
        BR OVER
COUNT   BYTE 0
OVER    INC 7
        BR TOP";
    let mut pair = MachinePair::with_program(Processor::Cdp1802, program);
    pair.run_for(LONG_RUN_1802);
    assert_settled(&pair, 1);
}

#[test]
fn data_between_a_1750as_instructions_drops_no_region() {
    let program = "
top     incm 1,count
        br over
count   data 0
over    aisp r7,1
        br top";
    let mut pair = MachinePair::with_program(Processor::Mil1750a, program);
    pair.run_for(LONG_RUN_1750A);
    assert_settled(&pair, 3);
}

#[test]
fn an_operand_that_is_always_being_patched_comes_to_be_read_as_data() {
    let program = "
        LDI TOP+1
        PLO 2
TOP     LDI 0
        ADI 1
        STR 2           ; over the operand at TOP
        INC 7
        BR TOP";
    let mut pair = MachinePair::with_program(Processor::Cdp1802, program);
    pair.run_for(LONG_RUN_1802);
    assert_settled(&pair, 4);
}

#[test]
fn a_store_that_comes_to_reach_a_device_is_compiled_again_to_stay_in_translated_code() {
    const LATCH: u16 = 0x8000;
    let program = "
        LDI 8
        PHI 2
TOP     GLO 7
        STR 2
        INC 7
        BR TOP";
    let mut pair = MachinePair::with_program(Processor::Cdp1802, program);
    pair.create("latch", "latch", json!({}));
    pair.splice_at("cpu.memory", "latch.registers", LATCH.into());
    pair.run_for(LONG_RUN_1802 / 4);
    pair.poke("cpu.r[2]", LATCH);
    pair.run_for(LONG_RUN_1802 / 4);

    let interpreted_before = pair.finish().interpreted;
    pair.run_for(LONG_RUN_1802 / 4);
    // Of about a million instructions, a quarter are the store.
    let interpreted = pair.finish().interpreted - interpreted_before;
    assert!(interpreted < 10_000, "{interpreted} were interpreted");
}

#[test]
fn a_poke_a_restore_and_a_breakpoint_each_reach_translated_code() {
    /// The instruction `aisp r7,3`.
    const ADD_THREE: u16 = 0xA272;
    let program = "
top     aisp r7,1
        xorr r6,r7
        br top";
    let mut pair = MachinePair::with_program(Processor::Mil1750a, program);
    pair.run_for(LONG_RUN_1750A);
    let before_the_poke = pair.tested.state().unwrap();
    pair.poke("ram.data[0]", ADD_THREE);
    pair.run_for(LONG_RUN_1750A);

    pair.for_both(|machine| machine.set_state(&before_the_poke).unwrap());
    pair.run_for(LONG_RUN_1750A);

    // The loop takes 3 µs, and a probe logs each run of its second instruction.
    pair.run_with(|machine, log| {
        let no_variables = Vec::new();
        machine.probe(CPU, Interest::Instructions(Addresses::one(1)), no_variables);
        machine
            .run_until(machine.now() + 3 * MILLISECOND, log)
            .unwrap();
        assert_eq!(log.len(), 1_000);
    });
    assert_settled(&pair, 8);
}
