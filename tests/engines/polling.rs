//! Loops that wait, and loops that only look as if they did.

use flatsat::kernel::time::{MICROSECOND, MILLISECOND, SECOND};
use flatsat::kernel::{Goal, Message};
use serde_json::json;

use crate::board::Pair;

/// An 1802 with a timer at ports 2 to 4 and on EF1, which ends every 100 ms. `wait` goes back to WAIT until then.
fn waiting_1802(wait: &str) -> Pair {
    let start = " DIS| BYTE 0| LDI 8| PHI 2| OUT 2| BYTE 3| SEX 2";
    let mut pair = Pair::running(
        "cdp1802",
        &format!("{start}|WAIT {wait}| INP 2| INC 7| BR WAIT"),
    );
    pair.create(
        "timer",
        "timer",
        json!({ "clock": "10 kHz", "reload": 1_000 }),
    );
    pair.splice("cpu.io", "timer.registers", Some(2));
    pair.splice("timer.expired", "cpu.ef1", None);
    pair
}

/// The same on a 1750A, with the timer at XIO 0x100 and on the discretes.
fn waiting_1750a(wait: &str) -> Pair {
    let mut pair = Pair::running(
        "mil1750a",
        &format!(" lisp r0,3| xio r0,0x100|wait {wait}| aisp r7,1| br wait"),
    );
    pair.create(
        "timer",
        "timer",
        json!({ "clock": "10 kHz", "reload": 1_000, "width": 16 }),
    );
    pair.splice("cpu.io", "timer.registers", Some(0x100));
    pair
}

/// The share of two seconds' instructions that is jumped over, and the count in R7.
fn fly(mut pair: Pair) -> (f64, i64) {
    [
        7 * MICROSECOND,
        333 * MILLISECOND,
        1,
        SECOND,
        700 * MILLISECOND,
    ]
    .into_iter()
    .for_each(|time| pair.run(time));
    let all = pair.peek("cpu.instructions").integer();
    (
        pair.finish().skipped as f64 / all as f64,
        pair.peek("cpu.r[7]").integer(),
    )
}

#[test]
fn a_wait_on_a_flag_line_or_a_status_register_is_jumped_over() {
    for pair in [
        waiting_1802("BN1 WAIT"),
        waiting_1802("INP 2| ANI 4| BZ WAIT"),
        waiting_1750a("xio r0,0x8100| andm r0,4| bez wait"),
    ] {
        let (share, ends) = fly(pair);
        assert!(share > 0.8, "only {share} was jumped over");
        assert_eq!(ends, 20);
    }
}

#[test]
fn a_loop_that_counts_writes_or_reads_a_clock_is_run() {
    for pair in [
        waiting_1802("INC 5| BN1 WAIT"),
        waiting_1802("LDI 1| STR 2| LDI 2| STR 2| BN1 WAIT"),
        waiting_1802("INP 3| BNZ WAIT"),
        waiting_1802("INP 4| BNZ WAIT"),
        waiting_1750a("xio r0,0x8101| cisp r0,1| bnz wait"),
        waiting_1750a("xio r0,itb| andm r0,0x100| bez wait"),
    ] {
        assert_eq!(fly(pair).0, 0.0);
    }
}

#[test]
fn a_wait_on_memory_ends_on_the_cycle_of_the_dma_or_the_poke() {
    let mut pair = Pair::running(
        "cdp1802",
        " LDI 5| PLO 3| SEP 3| IDL| LDI 8| PHI 0| PHI 2|WAIT LDN 2| BZ WAIT| INC 7| LDI 0| STR 2| PLO 0| BR WAIT",
    );
    pair.run(MILLISECOND);
    pair.poke("cpu.r[0]", 0x800_u16);
    for turn in 1..=10 {
        pair.run(SECOND + turn * 1_777);
        match turn % 2 {
            0 => pair.poke("ram.data[2048]", 1_u16),
            _ => pair.each(|machine| {
                machine.inject(machine.port("cpu.dma_in").unwrap(), Message::Word(1))
            }),
        }
    }
    pair.run(MILLISECOND);
    assert_eq!(pair.peek("cpu.r[7]").integer(), 10);
    assert!(pair.finish().skipped > 900_000);
}

#[test]
fn a_step_into_a_wait_ends_on_its_instruction() {
    for mut pair in [
        waiting_1802("INP 2| ANI 4| BZ WAIT"),
        waiting_1750a("xio r0,0x8100| andm r0,4| bez wait"),
    ] {
        for instructions in [5_000, 5_001, 7_777] {
            let goal = Goal {
                instructions,
                or_wait: false,
            };
            pair.run_with(|machine, log| machine.run_to_goal(0, goal, SECOND, log).unwrap());
            assert_eq!(pair.peek("cpu.instructions").integer() as u64, instructions);
        }
        assert!(pair.finish().skipped > 0);
    }
}
