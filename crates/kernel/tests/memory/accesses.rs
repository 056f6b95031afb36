//! Accesses of several bytes through a 32-bit port: byte order, devices, faults and probes.
//!
//! The *master* is the processor that makes the accesses. A *fault* is a bad access, which the
//! kernel logs. A *probe* logs the accesses or instructions at some addresses, and a *guard* logs
//! changes to them. A processor's *window* is its direct view of its address space, which it uses
//! without calling the kernel.

use flatsat_kernel::AccessSize::{Eight, Four, One, Two};
use flatsat_kernel::{
    Access, Addresses, Blueprint, Context, Element, Entry, FaultKind, Interest, Kind, Occurrence,
    Port, PortId, serde_state,
};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::board::{BUS, Board, CPU, RAM};

const RAM_SIZE: u32 = 0x4000;
const RAM_AT: u32 = 0x4000_0000;

fn board() -> Board {
    Board::new(RAM_SIZE, RAM_AT)
}

fn read(board: &mut Board, access: Access) -> u64 {
    board.run_as(CPU, move |cx| cx.read_sized(BUS, access))
}

fn write(board: &mut Board, access: Access, value: u64) {
    board.run_as(CPU, move |cx| cx.write_sized(BUS, access, value));
}

/// The kind and the address of each fault in the log.
fn faults(board: &mut Board) -> Vec<(FaultKind, u32)> {
    let fault_of = |entry| match entry {
        Entry::Fault(fault) => Some((fault.kind, fault.address)),
        _ => None,
    };
    board.take_log().into_iter().filter_map(fault_of).collect()
}

#[test]
fn the_masters_byte_order_says_how_a_value_lies_in_memory() {
    let board = &mut board();
    write(board, Access::big_endian(RAM_AT, Four), 0x1122_3344);
    write(board, Access::little_endian(RAM_AT + 4, Four), 0x1122_3344);
    assert_eq!(
        board.contents(8),
        [0x11, 0x22, 0x33, 0x44, 0x44, 0x33, 0x22, 0x11]
    );
    assert_eq!(read(board, Access::big_endian(RAM_AT + 1, Two)), 0x2233);
    assert_eq!(read(board, Access::little_endian(RAM_AT + 1, Two)), 0x3322);
    assert_eq!(
        read(board, Access::big_endian(RAM_AT, Eight)),
        0x1122_3344_4433_2211
    );
}

#[test]
fn an_access_that_runs_off_its_memory_is_a_fault_and_changes_nothing() {
    let board = &mut board();
    let straddling = RAM_AT + RAM_SIZE - 2;
    write(board, Access::big_endian(straddling, Four), u64::MAX);
    assert_eq!(read(board, Access::big_endian(straddling, Two)), 0);
    assert_eq!(faults(board), [(FaultKind::Unmapped, straddling)]);
}

/// A device that answers each read with the last value that was written, plus the address.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Echo {
    value: u64,
}

impl Element for Echo {
    fn read(&mut self, _: PortId, access: Access, _: &mut Context) -> u64 {
        self.value + u64::from(access.address)
    }

    fn write(&mut self, _: PortId, _: Access, value: u64, _: &mut Context) {
        self.value = value;
    }

    serde_state!();
}

#[test]
fn a_device_can_end_at_the_last_address_and_sees_values_cut_to_their_size() {
    let board = &mut board();
    let echo = Kind::new("echo", "A register", |_| {
        let (width_bits, address_count) = (32, 0x100);
        let registers = Port::target("registers", width_bits, address_count, "The register");
        Ok(Blueprint::new(Echo::default()).ports([registers]))
    });
    board.machine.registry().register(echo).unwrap();
    board.create("echo", "echo", json!({})).unwrap();
    board.map("echo.registers", 0xFFFF_FF00);
    // A write of four bytes drops the 0xAA. Each read adds the device's own address, here 0xF8 and
    // 0xFF, and the read of one byte keeps only the lowest.
    write(board, Access::big_endian(0xFFFF_FFFC, Four), 0xAA_1234_5600);
    assert_eq!(
        read(board, Access::big_endian(0xFFFF_FFF8, Eight)),
        0x1234_56F8
    );
    assert_eq!(read(board, Access::big_endian(u32::MAX, One)), 0xFF);
    assert_eq!(faults(board), []);
    // A device cannot be read through the window.
    let through_window = board.run_as(CPU, |cx| cx.paged_window().read::<4>(0xFFFF_FFFC));
    assert_eq!(through_window, None);
}

#[test]
fn a_probe_on_one_byte_sees_a_wide_read_that_covers_it() {
    let board = &mut board();
    board.poke(8, &[1, 2, 3, 4]);
    let interest = Interest::Accesses {
        addresses: Addresses::one(11),
        reads: true,
        writes: false,
    };
    let captured_variables = Vec::new();
    board.machine.probe(RAM, interest, captured_variables);
    read(board, Access::big_endian(RAM_AT + 4, Four));
    read(board, Access::big_endian(RAM_AT + 8, Four));
    let [Entry::Occurrence { record, .. }] = &board.take_log()[..] else {
        panic!("exactly one read covers the byte");
    };
    let expected = Occurrence::Read {
        by: CPU,
        address: 8,
        size: 4,
        value: 0x0102_0304,
    };
    assert_eq!(record.occurrence, expected);
}

#[test]
fn a_guard_reports_each_guarded_byte_that_a_wide_write_changes() {
    let board = &mut board();
    board.machine.guard(RAM, Addresses::from_iter([1..2, 2..4]));
    // Byte 0 is not guarded, and byte 2 stays zero, so neither is reported.
    write(board, Access::big_endian(RAM_AT, Four), 0xAA_BB_00_DD);
    let change_of = |entry| match entry {
        Entry::Overwrite(overwrite) => (overwrite.address, overwrite.value),
        entry => panic!("unexpected {entry:?}"),
    };
    let changes: Vec<_> = board.take_log().into_iter().map(change_of).collect();
    assert_eq!(changes, [(1, 0xBB), (3, 0xDD)]);
}

#[test]
fn an_instruction_probe_traps_the_fetch_at_its_address_alone() {
    let board = &mut board();
    let can_fetch = |board: &mut Board, address| {
        board.run_as(CPU, move |cx| {
            cx.paged_window().read::<4>(address).is_some()
        })
    };
    assert!(can_fetch(board, RAM_AT + 8));
    let interest = Interest::Instructions(Addresses::one(RAM_AT + 8));
    let captured_variables = Vec::new();
    let probe = board.machine.probe(CPU, interest, captured_variables);
    assert!(can_fetch(board, RAM_AT + 4));
    assert!(!can_fetch(board, RAM_AT + 8));
    board.machine.remove_probe(probe);
    assert!(can_fetch(board, RAM_AT + 8));
}

#[test]
fn a_large_memory_of_words_is_read_low_byte_first_after_a_checkpoint() {
    const WORDS: u32 = 1 << 25;
    let board = &mut board();
    let options = json!({ "size": WORDS, "width": 16 });
    let memory = board.create("ram", "words", options).unwrap();
    let last = format!("words.data[{}]", WORDS - 1);
    let last = board.machine.handle(&last).unwrap();
    board.machine.poke(last, 0x1234u16.into()).unwrap();
    board.save_and_restore();
    let mut bytes = [0xFF; 4];
    board
        .machine
        .read_memory(memory, WORDS - 2, &mut bytes)
        .unwrap();
    assert_eq!(bytes, [0, 0, 0x34, 0x12]);
    assert!(
        board
            .machine
            .read_memory(memory, WORDS - 1, &mut bytes)
            .is_err()
    );
}
