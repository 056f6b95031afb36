//! Tests of every mode code, in both directions, to one terminal and to all (MIL-STD-1553B,
//! table I).
//!
//! The `Bench` is a MIL-STD-1553 bus with a controller, a monitor and two terminals, at the
//! addresses `RT` and `PEER`. `receive` and `transmit` make a command from a terminal, a subaddress
//! and a word count. With subaddress 0, the count is a mode code. `CLEAR` is the status word of
//! `RT` with no flag set. `ask` puts a command and its data on the bus, and returns the words of
//! the response.

use flatsat_mil1553::Channel::{A, B};
use flatsat_mil1553::status::{BROADCAST_RECEIVED, BUSY, MESSAGE_ERROR};
use flatsat_mil1553::{BROADCAST, Command, mode};

use crate::bench::Bench;
use crate::device::{BUILT_IN_TEST, VECTOR};
use crate::messages::*;

// Table I by number, so that the tests do not rest on the constants of the code that they test.
const TRANSMIT_CODES: [u8; 12] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 16, 18, 19];
const RECEIVE_CODES: [u8; 3] = [17, 20, 21];
const BROADCAST_CODES: [u8; 10] = [1, 3, 4, 5, 6, 7, 8, 17, 20, 21];

/// A mode command that is well formed, but may have no meaning.
struct ModeMessage {
    code: u8,
    command: Command,
    data_word: Option<u16>,
    /// Table I gives the code a meaning in this direction.
    is_assigned: bool,
}

/// Returns every code in both directions, addressed to `terminal`.
fn all_mode_messages(terminal: u8) -> Vec<ModeMessage> {
    let mut messages = Vec::new();
    for code in 0..32 {
        messages.push(ModeMessage {
            code,
            command: transmit(terminal, 0, code),
            data_word: None,
            is_assigned: TRANSMIT_CODES.contains(&code),
        });
        messages.push(ModeMessage {
            code,
            command: receive(terminal, 0, code),
            // Codes from 16 up come with a data word, whose value does not matter here.
            data_word: if code >= 16 { Some(7) } else { None },
            is_assigned: RECEIVE_CODES.contains(&code),
        });
    }
    messages
}

#[test]
fn assigned_codes_are_carried_out_and_the_rest_are_illegal() {
    for ModeMessage {
        code,
        command,
        data_word,
        is_assigned,
    } in all_mode_messages(RT)
    {
        let mut bench = Bench::new();
        let response = bench.ask(command, data_word.as_slice());
        if is_assigned {
            let expected = match code {
                16 => vec![CLEAR, VECTOR],
                // There has been no command before this one.
                18 => vec![CLEAR, 0],
                19 => vec![CLEAR, BUILT_IN_TEST],
                _ => vec![CLEAR],
            };
            assert_eq!(response, expected, "code {code}");
            assert_eq!(bench.device.modes, [(code, data_word)]);
        } else {
            assert_eq!(response, [CLEAR | MESSAGE_ERROR], "code {code}");
            assert_eq!(bench.device.modes, []);
        }
        assert!(!bench.monitored[0].errors.any());
    }
}

#[test]
fn only_some_codes_can_be_broadcast() {
    for ModeMessage {
        code,
        command,
        data_word,
        is_assigned,
    } in all_mode_messages(BROADCAST)
    {
        let mut bench = Bench::new();
        assert_eq!(bench.ask(command, data_word.as_slice()), []);
        assert_eq!(bench.peer_device.modes, bench.device.modes);
        if is_assigned && BROADCAST_CODES.contains(&code) {
            assert_eq!(bench.device.modes, [(code, data_word)]);
            assert_eq!(bench.ask_status(), CLEAR | BROADCAST_RECEIVED);
        } else {
            assert_eq!(bench.device.modes, []);
            assert_eq!(
                bench.ask_status(),
                CLEAR | BROADCAST_RECEIVED | MESSAGE_ERROR
            );
        }
    }
}

#[test]
fn selected_shutdown_never_reaches_the_channel_that_it_came_on() {
    const SELECTS_A: u16 = 0;
    const SELECTS_B: u16 = 1;
    const SELECTS_NEITHER: u16 = 2;
    let mut bench = Bench::new();
    // Sends the mode command on channel A, and returns whether channel B answers afterwards.
    let mut b_answers_after = |code, selection| {
        assert_eq!(bench.ask(mode_command(RT, code), &[selection]), [CLEAR]);
        assert_eq!(bench.ask_mode(A, mode::SYNCHRONIZE), [CLEAR]);
        !bench.ask_mode(B, mode::SYNCHRONIZE).is_empty()
    };
    assert!(b_answers_after(mode::SHUT_DOWN_SELECTED, SELECTS_A));
    assert!(b_answers_after(mode::SHUT_DOWN_SELECTED, SELECTS_NEITHER));
    assert!(!b_answers_after(mode::SHUT_DOWN_SELECTED, SELECTS_B));
    assert!(!b_answers_after(mode::OVERRIDE_SELECTED, SELECTS_A));
    assert!(b_answers_after(mode::OVERRIDE_SELECTED, SELECTS_B));
}

#[test]
fn a_terminal_whose_transmitter_is_shut_down_still_receives() {
    let mut bench = Bench::new();
    bench.ask_mode(B, mode::SHUT_DOWN_TRANSMITTER);
    assert_eq!(bench.ask(receive(RT, 1, 1), &[7]), []);
    assert_eq!(bench.device.received.len(), 1);
}

#[test]
fn a_busy_terminal_takes_no_data_but_answers_mode_commands_in_full() {
    let mut bench = Bench::new();
    bench.device.conditions = BUSY;
    assert_eq!(bench.ask(receive(RT, 1, 1), &[7]), [CLEAR | BUSY]);
    assert_eq!(
        bench.ask_mode(A, mode::TRANSMIT_BUILT_IN_TEST),
        [CLEAR | BUSY, BUILT_IN_TEST]
    );
    assert_eq!(bench.device.received, []);
}
