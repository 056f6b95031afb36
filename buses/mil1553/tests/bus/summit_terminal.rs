//! Tests of the SuMMIT-style chip as a remote terminal, which stores messages where a table of
//! descriptors says.
//!
//! The `Bench` is a MIL-STD-1553 bus with the chip on it. `receive` and `transmit` make a command
//! from a terminal, a subaddress and a word count. `ask` puts a command and its data on the bus,
//! and returns the words of the response. A descriptor is a control word and the addresses of three
//! buffers.

use flatsat_mil1553::{BROADCAST, Channel, SharedRam, mode, status};

use crate::bench::{Bench, START};
use crate::device::{BUILT_IN_TEST, VECTOR};
use crate::messages::*;
use crate::summit::{LOG_RING, TICK, control, interrupt, operation, register};

/// The chip's address.
const CHIP: u8 = 3;
/// The chip's status word with no flag set.
const CHIP_CLEAR: u16 = 0x1800;
/// The value of the operation register that makes the chip a terminal at that address.
const AS_TERMINAL: u16 = (CHIP as u16) << 11 | operation::ADDRESS_PARITY | operation::TERMINAL;

const BOTH_CHANNELS: u16 = control::ENABLE_A | control::ENABLE_B;

// The bits of a descriptor's control word.
const INTERRUPT_ON_WRAP: u16 = 0x80;
const INTERRUPT_ON_ACCESS: u16 = 0x40;
const INTERRUPT_ON_BROADCAST: u16 = 0x20;
const ACCESSED: u16 = 0x10;

// The fields of a message's information word.
const COUNT_SHIFT: u32 = 11;
const WAS_BROADCAST: u16 = 0x20;

/// A message in RAM has an information word and a time tag before its data.
const HEADER_WORDS: u16 = 2;

// Where the tests put the descriptor table and the buffers in RAM.
const TABLE: u16 = 0x200;
const BUFFER_A: u16 = 0x1000;
const BUFFER_B: u16 = 0x1100;
const BROADCAST_BUFFER: u16 = 0x1200;

/// Returns the address of a descriptor. The table has 32 each for receiving subaddresses (from
/// index 0), transmitting subaddresses (32), receiving mode codes (64) and transmitting mode codes
/// (96).
const fn descriptor(index: u16) -> u16 {
    TABLE + 4 * index
}

/// The descriptors for receiving and transmitting on subaddress 1.
const RECEIVE_1: u16 = descriptor(1);
const TRANSMIT_1: u16 = descriptor(32 + 1);

/// Returns a bench on which the chip has been started with these values in its operation and
/// control registers. All descriptors share the same three buffers.
fn started_with(operation_value: u16, control_bits: u16) -> Bench {
    let mut bench = Bench::new();
    for index in 0..128 {
        bench.ram.write_block(
            descriptor(index),
            &[0, BUFFER_A, BUFFER_B, BROADCAST_BUFFER],
        );
    }
    bench.write_chip(register::OPERATION, operation_value);
    bench.write_chip(register::MASK, interrupt::ALL);
    bench.write_chip(register::LOG, LOG_RING);
    bench.write_chip(register::POINTER, TABLE);
    bench.write_chip(
        register::CONTROL,
        control::RUN | control::LOG | control_bits,
    );
    bench
}

/// Returns a bench on which the chip runs as a terminal on both channels.
fn running_terminal(extra_control_bits: u16) -> Bench {
    started_with(AS_TERMINAL, BOTH_CHANNELS | extra_control_bits)
}

#[test]
fn a_received_message_is_stored_with_its_count_and_time() {
    let mut bench = running_terminal(0);
    let command = receive(CHIP, 1, 2);
    assert_eq!(bench.ask(command, &[7, 8]), [CHIP_CLEAR]);
    // The message is stored when its three words of 20 us have ended.
    let time_tag = ((START + 60 * US) / TICK) as u16;
    assert_eq!(
        bench.ram.words(BUFFER_A, 5),
        [2 << COUNT_SHIFT, time_tag, 7, 8, 0]
    );
    assert_eq!(bench.ram.read(RECEIVE_1), ACCESSED);
    assert_eq!(bench.peek_chip(register::COMMAND), command.0);
    assert!(!bench.chip.is_interrupting());
}

#[test]
fn data_is_sent_from_behind_the_header() {
    let mut bench = running_terminal(0);
    let buffer = 0x2000;
    bench
        .ram
        .write_block(TRANSMIT_1, &[INTERRUPT_ON_ACCESS, buffer]);
    bench.ram.write_block(buffer + HEADER_WORDS, &[7, 8]);
    assert_eq!(bench.ask(transmit(CHIP, 1, 2), &[]), [CHIP_CLEAR, 7, 8]);
    assert_eq!(
        bench.ram.words(LOG_RING, 2),
        [interrupt::SUBADDRESS_ACCESSED, TRANSMIT_1]
    );
}

#[test]
fn only_ping_pong_alternates_the_buffers() {
    for (control_bits, word_in_buffer_b) in [(control::PING_PONG, 2), (0, 0)] {
        let mut bench = running_terminal(control_bits);
        for word in 1..=3 {
            assert_eq!(bench.ask(receive(CHIP, 1, 1), &[word]), [CHIP_CLEAR]);
        }
        assert_eq!(bench.ram.read(BUFFER_A + HEADER_WORDS), 3);
        assert_eq!(bench.ram.read(BUFFER_B + HEADER_WORDS), word_in_buffer_b);
    }
}

#[test]
fn broadcasts_have_their_own_buffer_and_need_enabling() {
    let after_broadcast = |control_bits| {
        let mut bench = running_terminal(control_bits);
        bench.ram.write(RECEIVE_1, INTERRUPT_ON_BROADCAST);
        assert_eq!(bench.ask(receive(BROADCAST, 1, 1), &[7]), []);
        bench
    };
    let mut enabled = after_broadcast(control::BROADCASTS);
    assert_eq!(
        enabled.ram.read(BROADCAST_BUFFER),
        1 << COUNT_SHIFT | WAS_BROADCAST
    );
    assert_eq!(
        enabled.peek_chip(register::PENDING),
        interrupt::BROADCAST_RECEIVED
    );

    let mut disabled = after_broadcast(0);
    assert_eq!(disabled.ram.read(BROADCAST_BUFFER), 0);
    assert_eq!(disabled.peek_chip(register::PENDING), 0);
}

#[test]
fn a_circular_buffer_wraps_after_its_bottom_even_at_the_end_of_memory() {
    // The three addresses in a circular buffer's descriptor are its top (its first word), the
    // current position, and its bottom (its last word).
    const MESSAGE_WORDS: u16 = HEADER_WORDS + 1;
    const CURRENT_POSITION: u16 = RECEIVE_1 + 2;
    for top in [0x3000, 0xFFFA] {
        // The buffer has room for two messages.
        let second_message = top + MESSAGE_WORDS;
        let bottom = top + (2 * MESSAGE_WORDS - 1);
        let mut bench = running_terminal(control::CIRCULAR);
        bench
            .ram
            .write_block(RECEIVE_1, &[INTERRUPT_ON_WRAP, top, top, bottom]);

        bench.ask(receive(CHIP, 1, 1), &[1]);
        assert_eq!(bench.ram.read(CURRENT_POSITION), second_message);
        assert_eq!(bench.read_chip(register::PENDING), 0);

        bench.ask(receive(CHIP, 1, 1), &[2]);
        assert_eq!(bench.ram.read(CURRENT_POSITION), top);
        assert_eq!(
            bench.read_chip(register::PENDING),
            interrupt::BUFFER_WRAPPED
        );

        bench.ask(receive(CHIP, 1, 1), &[3]);
        assert_eq!(bench.ram.read(CURRENT_POSITION), second_message);
        assert_eq!(bench.read_chip(register::PENDING), 0);

        assert_eq!(bench.ram.read(top + HEADER_WORDS), 3);
        assert_eq!(bench.ram.read(second_message + HEADER_WORDS), 2);
    }
}

#[test]
fn each_illegal_map_refuses_its_own_commands_only() {
    // Each command with the bit that marks it as illegal, counted through all 16 registers. Each
    // kind of command has two registers, with a bit for each subaddress or mode code. The kinds are
    // receive, transmit, broadcast receive and broadcast transmit, and then the same four for mode
    // commands.
    let bit_of = |register_offset: usize, bit: usize| 16 * register_offset + bit;
    let commands = [
        (receive(CHIP, 1, 1), bit_of(0, 1)),
        (receive(CHIP, 20, 1), bit_of(1, 4)),
        (transmit(CHIP, 1, 1), bit_of(2, 1)),
        (receive(BROADCAST, 1, 1), bit_of(4, 1)),
        (mode_command(CHIP, 17), bit_of(9, 1)),
        (mode_command(CHIP, 1), bit_of(10, 1)),
        (mode_command(CHIP, 16), bit_of(11, 0)),
        (mode_command(BROADCAST, 17), bit_of(13, 1)),
        (mode_command(BROADCAST, 1), bit_of(14, 1)),
    ];
    for (illegal_command, bit) in commands {
        let mut bench = running_terminal(control::BROADCASTS);
        bench.write_chip(register::ILLEGAL_MAPS + bit / 16, 1 << (bit % 16));
        for (command, _) in commands {
            bench.ask(command, if command.is_transmit() { &[] } else { &[7] });
            let causes = if command == illegal_command {
                interrupt::MESSAGE_ERROR | interrupt::ILLEGAL_COMMAND
            } else {
                0
            };
            assert_eq!(
                bench.read_chip(register::PENDING),
                causes,
                "{command:X?}, bit {bit}"
            );
        }
    }
}

#[test]
fn a_bad_message_interrupts_and_is_not_stored() {
    let mut bench = running_terminal(0);
    assert_eq!(bench.ask(receive(CHIP, 1, 2), &[7]), []);
    assert_eq!(
        bench.ram.words(LOG_RING, 2),
        [interrupt::MESSAGE_ERROR, RECEIVE_1]
    );
    assert_eq!(bench.ram.words(BUFFER_A, 3), [0; 3]);
}

#[test]
fn a_wrong_address_parity_silences_the_chip() {
    let mut bench = started_with(AS_TERMINAL ^ operation::ADDRESS_PARITY, BOTH_CHANNELS);
    assert_eq!(bench.ask(mode_command(CHIP, mode::SYNCHRONIZE), &[]), []);
    assert_eq!(
        bench.peek_chip(register::PENDING),
        interrupt::ADDRESS_PARITY
    );
}

#[test]
fn the_chip_hears_only_enabled_channels() {
    let words = command_words(mode_command(CHIP, mode::SYNCHRONIZE), &[]);
    for (enable_bit, channel) in [
        (control::ENABLE_A, Channel::A),
        (control::ENABLE_B, Channel::B),
    ] {
        let mut bench = started_with(AS_TERMINAL, enable_bit);
        assert_eq!(bench.response_to(channel, &words), [CHIP_CLEAR]);
        assert_eq!(bench.response_to(channel.other(), &words), []);
    }
}

#[test]
fn the_address_is_locked_while_the_chip_runs() {
    let mut bench = running_terminal(0);
    bench.write_chip(register::OPERATION, 0);
    assert_eq!(bench.peek_chip(register::OPERATION), AS_TERMINAL);
}

#[test]
fn mode_codes_send_the_vector_word_and_the_built_in_test_word() {
    let mut bench = running_terminal(0);
    bench.ram.write(BUFFER_A + HEADER_WORDS, VECTOR);
    bench.write_chip(register::BUILT_IN_TEST, BUILT_IN_TEST);
    let vector_response = bench.ask(mode_command(CHIP, mode::TRANSMIT_VECTOR), &[]);
    assert_eq!(vector_response, [CHIP_CLEAR, VECTOR]);
    let test_response = bench.ask(mode_command(CHIP, mode::TRANSMIT_BUILT_IN_TEST), &[]);
    assert_eq!(test_response, [CHIP_CLEAR, BUILT_IN_TEST]);
}

#[test]
fn the_synchronize_mode_codes_set_the_time_tag() {
    // The bench runs on for a millisecond after each command.
    let ticks_since_command = (MS / TICK) as u16;
    let mut bench = running_terminal(0);

    bench.ask(mode_command(CHIP, mode::SYNCHRONIZE_WITH_DATA), &[500]);
    assert_eq!(
        bench.peek_chip(register::TIME_TAG),
        500 + ticks_since_command
    );
    // This is mode code 17, and the one without data is mode code 1.
    assert_eq!(bench.ram.read(descriptor(64 + 17)), ACCESSED);

    bench.ask(mode_command(CHIP, mode::SYNCHRONIZE), &[]);
    assert_eq!(bench.peek_chip(register::TIME_TAG), ticks_since_command);
    assert_eq!(bench.ram.read(descriptor(96 + 1)), ACCESSED);
    assert_eq!(bench.ram.read(BUFFER_A + HEADER_WORDS), 500);
}

#[test]
fn software_sets_the_status_bits_and_accepts_control() {
    let mut bench = running_terminal(control::ACCEPT_CONTROL);
    let offer = mode_command(CHIP, mode::DYNAMIC_BUS_CONTROL);
    assert_eq!(
        bench.ask(offer, &[]),
        [CHIP_CLEAR | status::CONTROL_ACCEPTED]
    );
    bench.write_chip(register::STATUS, 0xFFFF);
    assert_eq!(
        bench.ask(transmit(CHIP, 1, 4), &[]),
        [CHIP_CLEAR | status::CONDITIONS]
    );
}
