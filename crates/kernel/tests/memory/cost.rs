//! A large emulated memory takes host memory only for the parts that have been written. These tests
//! count allocated bytes, and time nothing.
//!
//! A *digest* is the hash of a craft's whole state, by which runs are compared.

use flatsat_kernel::{Addresses, Interest, MAX_MEMORY_BYTES, Snapshot};
use serde_json::json;

use crate::board::{BUS, Board, CPU, RAM};

const MIB: usize = 1 << 20;
const LARGE: u32 = 256 << 20;

/// The address at which the processor sees the board's RAM.
const RAM_AT: u32 = 0;

/// The most bytes that were allocated at once while `action` ran.
fn peak_bytes(action: impl FnOnce()) -> usize {
    allocation_counter::measure(action).bytes_max as usize
}

/// Has the processor fill the first MiB with one byte.
fn fill_first_mib(board: &mut Board, byte: u8) {
    board.run_as(CPU, move |cx| cx.write_block(BUS, 0, &vec![byte; MIB]));
}

#[test]
fn a_minute_of_snapshots_of_256_mib_takes_under_100_mb() {
    let peak = peak_bytes(|| {
        let mut board = Board::new(LARGE, RAM_AT);
        let mut history = Vec::<Snapshot>::new();
        // One snapshot a second, and every touched byte changes between any two.
        for second in 1..=60 {
            fill_first_mib(&mut board, second);
            history.push(board.machine.snapshot());
        }
        // The snapshot of the seventh second has memory filled with sevens.
        board.machine.restore_snapshot(&history[6]);
        assert!(board.contents(MIB).iter().all(|&byte| byte == 7));
    });
    assert!(peak < 100_000_000, "it took {peak} bytes");
}

#[test]
fn a_snapshot_takes_what_has_changed_whatever_the_size_of_the_memory() {
    let added_by_snapshot = |size| {
        let mut board = Board::new(size, RAM_AT);
        fill_first_mib(&mut board, 1);
        let first = board.machine.snapshot();
        // Change 64 KiB in the middle of the first MiB.
        board.poke(0x8_0000, &[2; 0x1_0000]);
        let mut second = None;
        let allocated = peak_bytes(|| second = Some(board.machine.snapshot()));
        let estimate = second.unwrap().bytes_beyond(Some(&first));
        assert!(
            estimate.abs_diff(allocated) < allocated / 10,
            "{estimate} for {allocated}"
        );
        allocated
    };
    let small = added_by_snapshot(MIB as u32);
    let large = added_by_snapshot(LARGE);
    assert!(small < 80_000, "64 KiB of changes took {small} bytes");
    assert!(large < small + small / 10, "{large} bytes against {small}");
}

#[test]
fn a_gibibyte_of_mostly_zeros_is_cheap_to_flag_digest_and_save() {
    const SIZE: u32 = MAX_MEMORY_BYTES as u32;
    let peak = peak_bytes(|| {
        let mut board = Board::new(SIZE, RAM_AT);
        let blank_digest = board.machine.digest().unwrap();
        board.poke(SIZE as usize - 1, &[1]);
        // A guard and a probe each set a flag on every address that they cover.
        board.machine.guard(RAM, Addresses::all());
        let interest = Interest::Instructions(Addresses::all());
        let captured_variables = Vec::new();
        board.machine.probe(CPU, interest, captured_variables);
        board.machine.prepare().unwrap();
        let digest = board.machine.digest().unwrap();
        assert_ne!(digest, blank_digest);
        let checkpoint_bytes = board.save_and_restore();
        assert!(
            checkpoint_bytes < 2_000,
            "the checkpoint has {checkpoint_bytes} bytes"
        );
        assert_eq!(board.machine.digest().unwrap(), digest);
    });
    // Most of that is the page tables of the old machine and of the restored one.
    assert!(peak < 32 * MIB, "it took {peak} bytes");
}

#[test]
fn a_craft_has_at_most_a_gibibyte() {
    let mut board = Board::new(MAX_MEMORY_BYTES as u32, RAM_AT);
    let error = board
        .create("ram", "more", json!({ "size": 1 }))
        .unwrap_err();
    assert!(error.to_string().contains("1024 MiB of memory"), "{error}");
}
