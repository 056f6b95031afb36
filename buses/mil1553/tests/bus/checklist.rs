//! A checklist for a remote terminal, written from the standard. It is not the RT Validation Test
//! Plan.
//!
//! Most rows inject some words, and then ask for the status word or the last command to see what
//! the terminal made of them. The bench checks the form and the timing of every response. `receive`
//! and `transmit` take a terminal, a subaddress and a word count. Data words such as 7 and 8 are
//! arbitrary.
//!
//! The `Bench` is a MIL-STD-1553 bus with a controller, a monitor and two terminals, at the
//! addresses `RT` and `PEER`. `ABSENT` is an address with no terminal, and `ILLEGAL` a subaddress
//! that the terminals refuse. `CLEAR` is the status word of `RT` with no flag set. `ask` puts a
//! command and its data on the bus, and returns the words of the response. `exchange` has the
//! controller send a message, and returns its record. `inject` puts words on a channel after a
//! delay, and returns when they end. A terminal transmits `pattern(count)`, which counts up from
//! `FIRST_DATA`. Its `device` is the subsystem behind it, whose `conditions` are status flags.

use flatsat_mil1553::Channel::{A, B};
use flatsat_mil1553::mode::{self, SYNCHRONIZE, TRANSMIT_LAST_COMMAND};
use flatsat_mil1553::status::{
    BROADCAST_RECEIVED, BUSY, CONTROL_ACCEPTED, MESSAGE_ERROR, TERMINAL_FLAG,
};
use flatsat_mil1553::{BROADCAST, Command, Defect, FAIL_SAFE, Nanos, Refusal, Word};

use crate::bench::Bench;
use crate::device::{FIRST_DATA, ILLEGAL, WRAP_AROUND, pattern};
use crate::messages::*;

/// The status word of the terminal under test after a message error.
const ERROR: u16 = CLEAR | MESSAGE_ERROR;

const DEFECTS: [Defect; 4] = [
    Defect::Parity,
    Defect::Sync,
    Defect::Manchester,
    Defect::BitCount,
];

/// Returns a command and its data, with a defect in the word at `position`.
fn with_defect(command: Command, data: &[u16], position: usize, defect: Defect) -> Vec<Word> {
    let mut words = command_words(command, data);
    words[position] = words[position].with_defect(defect);
    words
}

/// Asserts that `words` get no response, reach no subsystem, and leave the status word `status`.
#[track_caller]
fn assert_dropped(words: &[Word], status: u16) -> Bench {
    let mut bench = Bench::new();
    assert_eq!(bench.response_to(A, words), []);
    assert_eq!(bench.device.received, []);
    assert_eq!(bench.device.modes, []);
    assert_eq!(bench.ask_status(), status);
    bench
}

fn bench_after_bad_data() -> Bench {
    assert_dropped(
        &with_defect(receive(RT, 1, 1), &[7], 1, Defect::Parity),
        ERROR,
    )
}

/// Asserts that `words` change neither the terminal's status word nor its last command. This is
/// tried once with a clear status, and once after an error.
#[track_caller]
fn assert_ignored(mut bench: Bench, words: &[Word]) {
    for (command, status) in [
        (transmit(RT, 1, 1), CLEAR),
        (transmit(RT, ILLEGAL, 1), ERROR),
    ] {
        bench.ask(command, &[]);
        assert_eq!(bench.response_to(A, words), []);
        assert_eq!(
            bench.ask_mode(A, TRANSMIT_LAST_COMMAND),
            [status, command.0]
        );
    }
}

/// Returns the commands for a transfer of two words from the absent terminal to the one under test.
fn transfer_commands() -> [Word; 2] {
    [receive(RT, 1, 2), transmit(ABSENT, 1, 2)].map(|command| Word::command(command.0))
}

/// Injects [`transfer_commands`], and after `silence` plays the sender's part with `data`. Returns
/// the receiver's response.
fn play_transfer(bench: &mut Bench, silence: Nanos, data: &[u16]) -> Vec<u16> {
    let commands_end = bench.inject(A, 0, &transfer_commands());
    bench.run_for(commands_end - bench.now + silence);
    // A status word has the terminal's address in its top five bits.
    let sender_status = u16::from(ABSENT) << 11;
    bench.response_to(A, &response_words(sender_status, data))
}

#[test]
fn row_01_legal_receive() {
    for count in 1..=32 {
        let mut bench = Bench::new();
        let command = receive(RT, 1, count);
        assert_eq!(bench.ask(command, &pattern(count)), [CLEAR]);
        assert_eq!(bench.device.received, [(command, pattern(count))]);
        assert_eq!(bench.ask_status(), CLEAR);
    }
}

#[test]
fn row_02_legal_transmit() {
    for count in 1..=32 {
        let mut bench = Bench::new();
        let response = bench.ask(transmit(RT, 1, count), &[]);
        assert_eq!(response[0], CLEAR);
        assert_eq!(response[1..], pattern(count));
        assert_eq!(bench.ask_status(), CLEAR);
    }
}

#[test]
fn row_03_another_address() {
    for address in (0..BROADCAST).filter(|address| ![RT, PEER].contains(address)) {
        let reset = mode_command(address, mode::RESET);
        assert_ignored(Bench::new(), &command_words(receive(address, 1, 1), &[7]));
        assert_ignored(Bench::new(), &command_words(transmit(address, 1, 1), &[]));
        assert_ignored(Bench::new(), &command_words(reset, &[]));
    }
}

#[test]
fn row_04_every_command_word() {
    let mut bench = Bench::new();
    for command in (0..=u16::MAX).map(Command) {
        let is_answered = [RT, PEER].contains(&command.terminal());
        let is_legal = command.is_defined() && command.subaddress() != ILLEGAL;
        let response_length = if !is_answered {
            0
        } else if is_legal && command.is_transmit() {
            1 + command.data_words()
        } else {
            1
        };
        let data = pattern(command.words_to_terminal() as u8);
        assert_eq!(
            bench.ask(command, &data).len(),
            response_length,
            "{command:X?}"
        );

        let next_response = bench.ask(transmit(RT, 1, 1), &[]);
        assert_eq!(next_response, [CLEAR, FIRST_DATA], "after {command:X?}");
        bench.monitored.clear();
    }
}

#[test]
fn row_05_invalid_command() {
    for defect in DEFECTS {
        assert_ignored(
            Bench::new(),
            &with_defect(receive(RT, 2, 1), &[7], 0, defect),
        );
        assert_ignored(
            Bench::new(),
            &with_defect(transmit(RT, 2, 1), &[], 0, defect),
        );
    }
}

#[test]
fn row_06_invalid_data_word() {
    for defect in DEFECTS {
        for position in 1..=32 {
            let words = with_defect(receive(RT, 1, 32), &pattern(32), position, defect);
            assert_dropped(&words, ERROR);
        }
    }
}

#[test]
fn row_07_wrong_word_count() {
    let wrong_counts: [(u8, &[u8]); 3] = [(1, &[0, 2]), (8, &[7, 9]), (32, &[1, 31, 33, 64])];
    for (commanded_count, sent_counts) in wrong_counts {
        let command = receive(RT, 1, commanded_count);
        for &sent_count in sent_counts {
            let bench = assert_dropped(&command_words(command, &pattern(sent_count)), ERROR);
            assert_eq!(bench.device.refused, [(command, Refusal::InvalidMessage)]);
        }
    }
}

#[test]
fn row_08_gap_before_a_data_word() {
    let words = command_words(receive(RT, 1, 3), &pattern(3));
    for position in 1..=3 {
        let mut bench = Bench::new();
        let gap_start = bench.inject(A, 0, &words[..position]);
        let end = bench.inject(A, gap_start - bench.now + 2 * US, &words[position..]);
        assert_eq!(bench.await_response(A, end), []);
        assert_eq!(bench.ask_status(), ERROR);
        assert_eq!(bench.device.received, []);
    }
}

#[test]
fn row_09_data_after_a_command_that_takes_none() {
    let commands = [
        transmit(RT, 1, 1),
        mode_command(RT, SYNCHRONIZE),
        mode_command(RT, mode::TRANSMIT_VECTOR),
    ];
    for command in commands {
        assert_dropped(&command_words(command, &[7]), ERROR);
    }
}

#[test]
fn row_10_mode_code_17_with_no_word_or_two() {
    let command = mode_command(RT, mode::SYNCHRONIZE_WITH_DATA);
    assert_dropped(&command_words(command, &[]), ERROR);
    assert_dropped(&command_words(command, &[7, 8]), ERROR);
}

#[test]
fn row_11_illegal_command() {
    for command in [receive(RT, ILLEGAL, 1), transmit(RT, ILLEGAL, 4)] {
        let mut bench = Bench::new();
        let data = pattern(command.words_to_terminal() as u8);
        assert_eq!(bench.ask(command, &data), [ERROR]);
        assert_eq!(bench.ask_status(), ERROR);
        assert_eq!(bench.device.received, []);
        assert_eq!(bench.device.refused, [(command, Refusal::IllegalCommand)]);
    }
}

#[test]
fn row_12_illegal_command_unchecked() {
    const RESERVED_MODE_CODE: u8 = 22;
    let mut bench = Bench::new();
    bench.terminal.options.checks_legality = false;
    assert_eq!(bench.ask(receive(RT, ILLEGAL, 1), &[7]), [CLEAR]);
    assert_eq!(
        bench.ask(transmit(RT, ILLEGAL, 1), &[]),
        [CLEAR, FIRST_DATA]
    );
    assert_eq!(bench.ask_mode(A, RESERVED_MODE_CODE), [CLEAR, 0]);
    assert_eq!(bench.ask_status(), CLEAR);
}

#[test]
fn row_13_illegal_command_and_bad_data() {
    let words = with_defect(receive(RT, ILLEGAL, 1), &[7], 1, Defect::Parity);
    assert_dropped(&words, ERROR);
}

#[test]
fn row_14_transmit_status_keeps_the_error() {
    let mut bench = bench_after_bad_data();
    for _ in 0..3 {
        assert_eq!(bench.ask_status(), ERROR);
    }
}

#[test]
fn row_15_another_command_clears_the_error() {
    let mut bench = bench_after_bad_data();
    assert_eq!(bench.ask_mode(A, SYNCHRONIZE), [CLEAR]);
    assert_eq!(bench.ask_status(), CLEAR);
}

#[test]
fn row_16_last_command_leaves_itself_out() {
    let mut bench = Bench::new();
    let command = transmit(RT, 4, 2);
    bench.ask(command, &[]);
    for _ in 0..2 {
        assert_eq!(bench.ask_mode(A, TRANSMIT_LAST_COMMAND), [CLEAR, command.0]);
    }
}

#[test]
fn row_17_last_command_counts_transmit_status() {
    let mut bench = Bench::new();
    bench.ask(transmit(RT, 4, 2), &[]);
    bench.ask_status();
    let transmit_status = mode_command(RT, mode::TRANSMIT_STATUS);
    assert_eq!(
        bench.ask_mode(A, TRANSMIT_LAST_COMMAND),
        [CLEAR, transmit_status.0]
    );
}

#[test]
fn row_18_subaddresses_0_and_31_are_alike() {
    for code in 0..32 {
        let through_0 = mode_command(RT, code);
        let through_31 = Command::new(RT, through_0.is_transmit(), 31, code);
        let data: &[u16] = if through_0.is_transmit() { &[] } else { &[1] };
        let mut bench_0 = Bench::new();
        let mut bench_31 = Bench::new();

        let response = bench_0.ask(through_0, data);
        assert_ne!(response, [], "code {code}");
        assert_eq!(bench_31.ask(through_31, data), response, "code {code}");

        // Asking on channel B also shows whether the command shut that transmitter down.
        let status = bench_0.ask_mode(B, mode::TRANSMIT_STATUS);
        assert_eq!(
            bench_31.ask_mode(B, mode::TRANSMIT_STATUS),
            status,
            "code {code}"
        );
        assert_eq!(bench_31.device.modes, bench_0.device.modes);
    }
}

#[test]
fn row_19_least_gap_between_messages() {
    let mut bench = Bench::new();
    let requests = [
        request(receive(RT, 1, 1), &[7]),
        request(transmit(RT, 1, 1), &[]),
        request(receive(BROADCAST, 1, 1), &[7]),
        request(mode_command(BROADCAST, SYNCHRONIZE), &[]),
    ];
    let mut previous_end = None;
    for _ in 0..10 {
        for request in &requests {
            let message = bench.exchange(request);
            assert!(!message.errors.any());
            if let Some(previous_end) = previous_end {
                // The standard's least gap of 4 us is 2 us of silence, as it is measured from the
                // middle of a parity bit to the middle of the next sync.
                assert_eq!(message.start - previous_end, 2 * US);
            }
            previous_end = Some(message.end);
        }
    }
    // Each of the ten rounds had two receive commands and one mode command.
    assert_eq!(bench.device.received.len(), 20);
    assert_eq!(bench.device.modes.len(), 10);
}

#[test]
fn row_20_superseding_command_on_the_same_bus() {
    let mut bench = Bench::new();
    bench.inject(A, 0, &command_words(receive(RT, 1, 4), &[1, 2]));
    // The three words above take 60 us. The new command follows after 2 us of silence.
    let end = bench.inject(A, 62 * US, &command_words(receive(RT, 2, 1), &[7]));
    assert_eq!(bench.await_response(A, end), [CLEAR]);
    assert_eq!(bench.device.received, [(receive(RT, 2, 1), vec![7])]);
    assert_eq!(bench.ask_status(), CLEAR);
}

#[test]
fn row_21_superseding_command_on_the_other_bus() {
    let long_receive = command_words(receive(RT, 1, 32), &pattern(32));
    let long_transmit = command_words(transmit(RT, 1, 32), &[]);
    for first_words in [long_receive, long_transmit] {
        let mut bench = Bench::new();
        bench.inject(A, 0, &first_words);
        bench.run_for(100 * US);
        bench.inject(B, 0, &command_words(transmit(RT, 2, 1), &[]));
        bench.run_for(MS);

        let message_on = |channel| {
            let mut messages = bench.monitored.iter();
            messages.find(|message| message.channel == channel).unwrap()
        };
        let superseding = message_on(B);
        assert_eq!(superseding.words[1..], [CLEAR, FIRST_DATA]);
        // The status word is word 1, and the terminal has its default response time.
        assert_eq!(superseding.responses[..], [(1, 6 * US)]);
        let superseded = message_on(A);
        assert!(superseded.errors.any());
        // The command on B ends at 120 us, by when at most four data words can have begun on A.
        assert!(superseded.response_data().len() < 5);
        assert_eq!(bench.ask_status(), CLEAR);
        assert_eq!(bench.device.received, []);
    }
}

#[test]
fn row_22_transmitter_shutdown() {
    let mut bench = Bench::new();
    assert_eq!(bench.ask_mode(A, mode::SHUT_DOWN_TRANSMITTER), [CLEAR]);
    assert_eq!(bench.ask_mode(B, SYNCHRONIZE), []);
    assert_eq!(bench.ask_mode(A, SYNCHRONIZE), [CLEAR]);
}

#[test]
fn row_23_override_of_shutdown() {
    let mut bench = Bench::new();
    bench.ask_mode(A, mode::SHUT_DOWN_TRANSMITTER);
    // The override does nothing for the channel that it comes on.
    assert_eq!(bench.ask_mode(B, mode::OVERRIDE_SHUTDOWN), []);
    assert_eq!(bench.ask_mode(B, SYNCHRONIZE), []);
    assert_eq!(bench.ask_mode(A, mode::OVERRIDE_SHUTDOWN), [CLEAR]);
    assert_eq!(bench.ask_mode(B, SYNCHRONIZE), [CLEAR]);
}

#[test]
fn row_24_reset() {
    let mut bench = Bench::new();
    bench.device.conditions = TERMINAL_FLAG;
    bench.ask_mode(A, mode::SHUT_DOWN_TRANSMITTER);
    bench.ask_mode(A, mode::INHIBIT_TERMINAL_FLAG);
    assert_eq!(bench.ask_mode(A, mode::RESET), [CLEAR]);
    bench.run_for(4 * MS);
    assert_eq!(bench.ask_mode(A, SYNCHRONIZE), [CLEAR | TERMINAL_FLAG]);
    assert_eq!(bench.ask_mode(B, SYNCHRONIZE), [CLEAR | TERMINAL_FLAG]);
}

/// The standard allows no response, a busy one or the normal one. Here a reset and a self test take
/// no time, so the response is the normal one.
#[test]
fn row_25_command_during_reset_or_self_test() {
    for code in [mode::SELF_TEST, mode::RESET] {
        let mut bench = Bench::new();
        bench.exchange(&request(mode_command(RT, code), &[]));
        let message = bench.exchange(&request(transmit(RT, 1, 1), &[]));
        assert_eq!(message.words[1..], [CLEAR, FIRST_DATA]);
    }
}

#[test]
fn row_26_terminal_flag_inhibited() {
    let mut bench = Bench::new();
    bench.device.conditions = TERMINAL_FLAG;
    assert_eq!(bench.ask_mode(A, SYNCHRONIZE), [CLEAR | TERMINAL_FLAG]);
    assert_eq!(bench.ask_mode(A, mode::INHIBIT_TERMINAL_FLAG), [CLEAR]);
    assert_eq!(bench.ask_mode(A, SYNCHRONIZE), [CLEAR]);
    assert_eq!(
        bench.ask_mode(A, mode::OVERRIDE_INHIBIT),
        [CLEAR | TERMINAL_FLAG]
    );
    assert_eq!(bench.ask_mode(A, SYNCHRONIZE), [CLEAR | TERMINAL_FLAG]);
}

#[test]
fn row_27_broadcast() {
    let mut bench = Bench::new();
    let command = receive(BROADCAST, 1, 1);
    assert_eq!(bench.ask(command, &[7]), []);
    assert_eq!(bench.device.received, [(command, vec![7])]);
    assert_eq!(bench.ask_status(), CLEAR | BROADCAST_RECEIVED);
    assert_eq!(bench.ask_mode(A, SYNCHRONIZE), [CLEAR]);
}

#[test]
fn row_28_broadcast_with_bad_data() {
    for defect in DEFECTS {
        let words = with_defect(receive(BROADCAST, 1, 2), &[7, 8], 2, defect);
        assert_dropped(&words, ERROR | BROADCAST_RECEIVED);
    }
}

#[test]
fn row_29_broadcast_that_asks_for_a_response() {
    let commands = [
        mode_command(BROADCAST, mode::DYNAMIC_BUS_CONTROL),
        mode_command(BROADCAST, mode::TRANSMIT_STATUS),
        mode_command(BROADCAST, mode::TRANSMIT_VECTOR),
        mode_command(BROADCAST, TRANSMIT_LAST_COMMAND),
        mode_command(BROADCAST, mode::TRANSMIT_BUILT_IN_TEST),
        transmit(BROADCAST, 1, 1),
    ];
    for command in commands {
        assert_dropped(&command_words(command, &[]), ERROR | BROADCAST_RECEIVED);
    }
}

#[test]
fn row_30_terminal_without_broadcast() {
    let mut bench = Bench::new();
    bench.terminal.options.takes_broadcasts = false;
    assert_ignored(bench, &command_words(receive(BROADCAST, 1, 1), &[7]));
}

#[test]
fn row_31_busy() {
    let mut bench = Bench::new();
    bench.device.conditions = BUSY;
    assert_eq!(bench.ask(transmit(RT, 1, 4), &[]), [CLEAR | BUSY]);
    let message = bench.exchange(&request(transmit(RT, 1, 4), &[]));
    assert!(!message.errors.any());
}

#[test]
fn row_32_transfer_as_sender_and_as_receiver() {
    let mut as_receiver = Bench::new();
    let message = as_receiver.exchange(&transfer_request(receive(RT, 1, 3), transmit(PEER, 1, 3)));
    assert_eq!(Vec::from_iter(message.statuses()), [PEER_CLEAR, CLEAR]);
    assert!(!message.errors.any());
    assert_eq!(
        as_receiver.device.received,
        [(receive(RT, 1, 3), pattern(3))]
    );
    assert_eq!(as_receiver.ask_status(), CLEAR);

    let mut as_sender = Bench::new();
    let message = as_sender.exchange(&transfer_request(receive(PEER, 1, 3), transmit(RT, 1, 3)));
    assert_eq!(Vec::from_iter(message.statuses()), [CLEAR, PEER_CLEAR]);
    assert!(!message.errors.any());
    assert_eq!(
        as_sender.peer_device.received,
        [(receive(PEER, 1, 3), pattern(3))]
    );
    assert_eq!(as_sender.ask_status(), CLEAR);
}

#[test]
fn row_33_transfer_with_a_silent_or_late_sender() {
    assert_dropped(&transfer_commands(), ERROR);

    // The limit of 57 us runs from the receive command's parity to the first data word's sync.
    // Beside the silence, that time holds two words of 20 us, and a margin of 2 us because it is
    // measured from the middle of the parity bit to the middle of the sync.
    const WORDS_AND_MARGIN: Nanos = 42 * US;
    for (time, status) in [
        (54_000, CLEAR),
        (57_000, CLEAR),
        (57_001, ERROR),
        (60_000, ERROR),
    ] {
        let mut bench = Bench::new();
        let response = play_transfer(&mut bench, time - WORDS_AND_MARGIN, &[7, 8]);
        assert_eq!(response.is_empty(), status == ERROR, "after {time} ns");
        assert_eq!(bench.ask_status(), status);
    }
}

#[test]
fn row_34_transfer_with_a_wrong_word_count() {
    for count in [0, 1, 3] {
        let mut bench = Bench::new();
        assert_eq!(play_transfer(&mut bench, 4 * US, &pattern(count)), []);
        assert_eq!(bench.ask_status(), ERROR);
        assert_eq!(bench.device.received, []);
    }
}

#[test]
fn row_35_wrap_around() {
    let mut bench = Bench::new();
    for count in 1..=32 {
        let mut data = pattern(count);
        for word in &mut data {
            *word = word.wrapping_mul(count.into());
        }
        bench.ask(receive(RT, WRAP_AROUND, count), &data);
        assert_eq!(bench.ask(transmit(RT, WRAP_AROUND, count), &[])[1..], data);
    }
}

#[test]
fn row_36_bad_address_straps() {
    let mut bench = Bench::new();
    bench.terminal.options.address_is_valid = false;
    for address in (0..=BROADCAST).filter(|&address| address != PEER) {
        assert_eq!(bench.ask(receive(address, 1, 1), &[7]), []);
    }
    assert_eq!(bench.device.received, []);
}

#[test]
fn row_37_fail_safe() {
    let mut bench = Bench::new();
    bench.terminal.options.transmitter_stuck = true;
    let words_sent = bench.ask_mode(A, SYNCHRONIZE).len() as u64;
    assert_eq!(words_sent * 20 * US, FAIL_SAFE);
    bench.terminal.options.transmitter_stuck = false;
    assert_eq!(bench.ask_mode(A, SYNCHRONIZE), [CLEAR]);
}

#[test]
fn row_38_dynamic_bus_control() {
    for acceptance in [0, CONTROL_ACCEPTED] {
        let mut bench = Bench::new();
        bench.device.conditions = acceptance;
        assert_eq!(
            bench.ask_mode(A, mode::DYNAMIC_BUS_CONTROL),
            [CLEAR | acceptance]
        );
        assert_eq!(bench.ask_mode(A, SYNCHRONIZE), [CLEAR]);
    }
}
