//! The SuMMIT-style chip as a remote terminal.

use flatsat_mil1553::{BROADCAST, Channel, Command, SharedRam, status};

use crate::bench::*;
use crate::summit_controller::{
    COMMAND, CONTROL, LOG, LOGGING, MASK, MESSAGE_ERROR, OPERATION, PENDING, POINTER, RING, RUN,
    SELF_TEST_WORD, TIME_TAG,
};

const CHIP: u8 = 3;
const CHIP_CLEAR: u16 = 0x1800;
/// Its address, the parity of that, and the mode.
const AS_TERMINAL: u16 = CHIP_CLEAR | 0x400 | 0x100;

const STATUS: usize = 9;
const ILLEGAL_MAPS: usize = 16;

const BOTH_CHANNELS: u16 = 0x1800;
const CIRCULAR: u16 = 0x100;
const BROADCASTS: u16 = 0x10;
const PING_PONG: u16 = 4;

const TABLE: u16 = 0x200;
const RECEIVE_1: u16 = TABLE + 4;
const TRANSMIT_1: u16 = TABLE + 4 * 33;
const BUFFERS: [u16; 3] = [0x1000, 0x1100, 0x1200];

fn started(operation: u16, control: u16) -> Bench {
    let mut bench = Bench::new();
    for entry in 0..128 {
        bench.ram.load(TABLE + 4 * entry + 1, &BUFFERS);
    }
    let control = RUN | LOGGING | control;
    for (register, value) in [
        (OPERATION, operation),
        (MASK, 0xFFFF),
        (LOG, RING),
        (POINTER, TABLE),
        (CONTROL, control),
    ] {
        bench.chip.write(register, value, bench.now);
    }
    bench
}

fn terminal(control: u16) -> Bench {
    started(AS_TERMINAL, BOTH_CHANNELS | control)
}

#[test]
fn a_received_message_is_stored_with_its_count_and_time() {
    let mut bench = terminal(0);
    assert_eq!(bench.ask(receive(CHIP, 1, 2), &[7, 8]), [CHIP_CLEAR]);
    assert_eq!(bench.ram.words(BUFFERS[0], 5), [2 << 11, 160 / 64, 7, 8, 0]);
    assert_eq!(
        (
            bench.ram.read(RECEIVE_1),
            bench.chip.peek(COMMAND, bench.now)
        ),
        (0x10, receive(CHIP, 1, 2).0)
    );
    assert!(!bench.chip.is_interrupting());
}

#[test]
fn data_is_sent_from_behind_the_header() {
    let mut bench = terminal(0);
    bench.ram.load(TRANSMIT_1, &[0x40, 0x2000]);
    bench.ram.load(0x2002, &[7, 8]);
    assert_eq!(bench.ask(transmit(CHIP, 1, 2), &[]), [CHIP_CLEAR, 7, 8]);
    assert_eq!(bench.ram.words(RING, 2), [0x400, TRANSMIT_1]);
}

#[test]
fn ping_pong_alternates_the_buffers() {
    for (control, stored) in [(PING_PONG, [3, 2]), (0, [3, 0])] {
        let mut bench = terminal(control);
        (1..=3).for_each(|word| assert_eq!(bench.ask(receive(CHIP, 1, 1), &[word]), [CHIP_CLEAR]));
        assert_eq!(
            [0, 1].map(|buffer| bench.ram.read(BUFFERS[buffer] + 2)),
            stored
        );
    }
}

#[test]
fn broadcasts_have_their_own_buffer_and_need_enabling() {
    for (control, info, pending) in [(BROADCASTS, 0x820, 0x200), (0, 0, 0)] {
        let mut bench = terminal(control);
        bench.ram.write(RECEIVE_1, 0x20);
        assert_eq!(bench.ask(receive(BROADCAST, 1, 1), &[7]), []);
        assert_eq!(
            (
                bench.ram.read(BUFFERS[2]),
                bench.chip.peek(PENDING, bench.now)
            ),
            (info, pending)
        );
    }
}

#[test]
fn a_circular_buffer_wraps_after_its_bottom_even_at_the_end_of_memory() {
    for top in [0x3000, 0xFFFA] {
        let mut bench = terminal(CIRCULAR);
        bench.ram.load(RECEIVE_1, &[0x80, top, top, top + 5]);
        for (word, current, pending) in [(1, top + 3, 0), (2, top, 0x100), (3, top + 3, 0)] {
            bench.ask(receive(CHIP, 1, 1), &[word]);
            assert_eq!(
                (
                    bench.ram.read(RECEIVE_1 + 2),
                    bench.chip.read(PENDING, bench.now)
                ),
                (current, pending)
            );
        }
        assert_eq!([2, 5].map(|offset| bench.ram.read(top + offset)), [3, 2]);
    }
}

#[test]
fn each_illegal_map_refuses_its_own_commands_only() {
    let commands = [
        (0, 1, receive(CHIP, 1, 1)),
        (1, 4, receive(CHIP, 20, 1)),
        (2, 1, transmit(CHIP, 1, 1)),
        (4, 1, receive(BROADCAST, 1, 1)),
        (9, 1, mode_command(CHIP, 17)),
        (10, 1, mode_command(CHIP, 1)),
        (11, 0, mode_command(CHIP, 16)),
        (13, 1, mode_command(BROADCAST, 17)),
        (14, 1, mode_command(BROADCAST, 1)),
    ];
    for (map, bit, refused) in commands {
        let mut bench = terminal(BROADCASTS);
        bench.chip.write(ILLEGAL_MAPS + map, 1 << bit, bench.now);
        for (.., command) in commands {
            bench.ask(command, if command.is_transmit() { &[] } else { &[7] });
            let pending = if command == refused {
                MESSAGE_ERROR | 0x80
            } else {
                0
            };
            assert_eq!(
                bench.chip.read(PENDING, bench.now),
                pending,
                "{command:X?} with map {map}"
            );
        }
    }
}

#[test]
fn a_bad_message_interrupts_and_is_not_stored() {
    let mut bench = terminal(0);
    assert_eq!(bench.ask(receive(CHIP, 1, 2), &[7]), []);
    assert_eq!(bench.ram.words(RING, 2), [MESSAGE_ERROR, RECEIVE_1]);
    assert_eq!(bench.ram.words(BUFFERS[0], 3), [0; 3]);
}

#[test]
fn a_wrong_address_parity_silences_it() {
    let mut bench = started(AS_TERMINAL ^ 0x400, BOTH_CHANNELS);
    assert_eq!(bench.ask(mode_command(CHIP, 1), &[]), []);
    assert_eq!(bench.chip.peek(PENDING, bench.now), 0x2000);
}

#[test]
fn it_hears_only_enabled_channels() {
    for (control, answers) in [(0x1000, [1, 0]), (0x800, [0, 1])] {
        let (mut bench, words) = (
            started(AS_TERMINAL, control),
            words(mode_command(CHIP, 1), &[]),
        );
        assert_eq!(
            Channel::BOTH.map(|channel| bench.stimulate(channel, &words).len()),
            answers
        );
    }
}

#[test]
fn its_address_is_locked_while_it_runs() {
    let mut bench = terminal(0);
    bench.chip.write(OPERATION, 0, bench.now);
    assert_eq!(bench.chip.peek(OPERATION, bench.now), AS_TERMINAL);
}

#[test]
fn mode_codes_reach_the_time_tag_the_vector_and_the_test_word() {
    let mut bench = terminal(0);
    bench.ram.write(BUFFERS[0] + 2, VECTOR);
    bench.chip.write(SELF_TEST_WORD, BUILT_IN_TEST, bench.now);
    assert_eq!(bench.ask(mode_command(CHIP, 16), &[]), [CHIP_CLEAR, VECTOR]);
    assert_eq!(
        bench.ask(mode_command(CHIP, 19), &[]),
        [CHIP_CLEAR, BUILT_IN_TEST]
    );
    for (code, data, tag) in [(17, &[500][..], 500), (1, &[], 0)] {
        bench.ask(mode_command(CHIP, code), data);
        assert_eq!(bench.chip.peek(TIME_TAG, bench.now), tag + 1000 / 64);
    }
    assert_eq!(bench.ram.read(BUFFERS[0] + 2), 500);
    assert_eq!(
        [64 + 17, 96 + 1].map(|entry| bench.ram.read(TABLE + 4 * entry)),
        [0x10; 2]
    );
}

#[test]
fn software_sets_the_status_bits_and_accepts_control() {
    let mut bench = terminal(8);
    assert_eq!(
        bench.ask(mode_command(CHIP, 0), &[]),
        [CHIP_CLEAR | status::CONTROL_ACCEPTED]
    );
    bench.chip.write(STATUS, 0xFFFF, bench.now);
    assert_eq!(
        bench.ask(Command::new(CHIP, true, 1, 4), &[]),
        [CHIP_CLEAR | status::CONDITIONS]
    );
}
