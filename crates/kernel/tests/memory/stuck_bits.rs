//! A stuck bit in paged memory holds against every way in which a 32-bit processor can write.

use flatsat_kernel::{Access, AccessSize, Addresses, StuckBit};

use crate::board::{BUS, Board, CPU, RAM};

const BASE: u32 = 0x4000_0000;

/// The bytes of the first word, once all of them have been written as 0xFF.
const WORD_WITH_STUCK_BIT: [u8; 4] = [0xFF, 0xBF, 0xFF, 0xFF];

fn stick_second_byte(board: &mut Board) {
    let stuck = StuckBit {
        bit: 6,
        level: false,
        cleared_by: None,
        addresses: Addresses::one(1),
    };
    board.machine.stick_bit(RAM, stuck).unwrap();
}

/// Returns whether the processor could write the first word without its port.
fn write_through_page_table(board: &mut Board) -> bool {
    board.run_as(CPU, |cx| cx.paged_window().write(BASE, [0xFF; 4]))
}

#[test]
fn words_and_blocks_keep_the_stuck_bit() {
    let mut board = Board::new(0x2000, BASE);
    stick_second_byte(&mut board);
    let word = Access::little_endian(BASE, AccessSize::Four);
    board.run_as(CPU, move |cx| cx.write_sized(BUS, word, u64::MAX));
    assert_eq!(board.contents(4), WORD_WITH_STUCK_BIT);

    board.poke(0, &[0; 4]);
    board.save_and_restore();
    board.run_as(CPU, |cx| cx.write_block(BUS, BASE, &[0xFF; 64]));
    assert_eq!(board.contents(4), WORD_WITH_STUCK_BIT);
}

#[test]
fn a_page_table_declines_the_write_for_as_long_as_the_bit_is_stuck() {
    let mut board = Board::new(0x2000, BASE);
    let healthy = board.machine.snapshot();
    assert!(write_through_page_table(&mut board));
    stick_second_byte(&mut board);
    assert!(!write_through_page_table(&mut board));
    let read = board.run_as(CPU, |cx| cx.paged_window().read(BASE));
    assert_eq!(read, Some(WORD_WITH_STUCK_BIT));

    let stuck = board.machine.snapshot();
    board.machine.restore_snapshot(&healthy);
    assert!(write_through_page_table(&mut board));
    board.machine.restore_snapshot(&stuck);
    assert!(!write_through_page_table(&mut board));
}
