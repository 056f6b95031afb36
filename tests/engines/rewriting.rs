//! What the translator does with its usual patience: when it compiles, and what makes it compile again.

use flatsat::kernel::time::{MILLISECOND, SECOND};
use flatsat::kernel::{Addresses, Interest};

use crate::board::Pair;

/// About four million instructions of an 1802, and of a 1750A.
const LONG_1802: u64 = 40 * SECOND;
const LONG_1750A: u64 = 4 * SECOND;

#[track_caller]
fn assert_settled(pair: &Pair, most_regions: u64) {
    let stats = pair.finish();
    assert!(
        stats.translated > stats.interpreted && stats.regions <= most_regions,
        "{stats:?}"
    );
}

#[test]
fn a_short_run_compiles_nothing() {
    let mut pair = Pair::running("cdp1802", "TOP INC 7| BR TOP");
    pair.run(2 * SECOND);
    assert_eq!(pair.finish().regions, 0);
}

#[test]
fn data_between_instructions_drops_no_region() {
    let mut pair = Pair::running(
        "cdp1802",
        " LDI COUNT| PLO 2|TOP LDN 2| ADI 1| STR 2| BR OVER|COUNT BYTE 0|OVER INC 7| BR TOP",
    );
    pair.run(LONG_1802);
    assert_settled(&pair, 1);
    let mut pair = Pair::running(
        "mil1750a",
        "top incm 1,count| br over|count data 0|over aisp r7,1| br top",
    );
    pair.run(LONG_1750A);
    assert_settled(&pair, 3);
}

#[test]
fn an_operand_that_is_always_being_patched_comes_to_be_read_as_data() {
    let mut pair = Pair::running(
        "cdp1802",
        " LDI TOP+1| PLO 2|TOP LDI 0| ADI 1| STR 2| INC 7| BR TOP",
    );
    pair.run(LONG_1802);
    assert_settled(&pair, 4);
}

#[test]
fn a_poke_a_restore_and_a_breakpoint_each_reach_translated_code() {
    let mut pair = Pair::running("mil1750a", "top aisp r7,1| xorr r6,r7| br top");
    pair.run(LONG_1750A);
    let before = pair.machines[1].state().unwrap();
    pair.poke("ram.data[0]", 0xA272_u16);
    pair.run(LONG_1750A);
    pair.each(|machine| machine.set_state(&before).unwrap());
    pair.run(LONG_1750A);
    pair.run_with(|machine, log| {
        machine.probe(0, Interest::Instructions(Addresses::one(1)), Vec::new());
        machine
            .run_until(machine.now() + 3 * MILLISECOND, log)
            .unwrap();
        assert_eq!(log.len(), 1_000);
    });
    assert_settled(&pair, 8);
}
