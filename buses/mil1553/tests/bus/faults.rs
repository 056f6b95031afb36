//! Tests of each injected fault as the controller, the terminal and the monitor see it, and of
//! collisions and cut channels. The second argument of `response_fault` and `command_fault` is the
//! position of the word to corrupt, where 0 is the status or command word.
//!
//! The `Bench` is a MIL-STD-1553 bus with a controller, a monitor and two terminals, at the
//! addresses `RT` and `PEER`. `receive` and `transmit` make a command from a terminal, a subaddress
//! and a word count. `CLEAR` is the status word of `RT` with no flag set. `exchange` has the
//! controller send a message, and returns its record.

use flatsat_mil1553::Channel::{A, B};
use flatsat_mil1553::FaultKind::{
    Babble, BitCount, Late, Manchester, NoResponse, Parity, Sync, WordCount,
};
use flatsat_mil1553::status::MESSAGE_ERROR;
use flatsat_mil1553::{Command, Fault, MessageErrors, Request, Transmission, Wire, Word, mode};

use crate::bench::Bench;
use crate::device::{FIRST_DATA, pattern};
use crate::messages::*;

const NO_ERROR: MessageErrors = MessageErrors {
    response_timeout: false,
    format: false,
    word_count: false,
    sync: false,
    invalid_word: false,
};
const TIMEOUT: MessageErrors = MessageErrors {
    response_timeout: true,
    ..NO_ERROR
};
const FORMAT_ERROR: MessageErrors = MessageErrors {
    format: true,
    ..NO_ERROR
};
const COUNT_ERROR: MessageErrors = MessageErrors {
    word_count: true,
    ..NO_ERROR
};
const SYNC_ERROR: MessageErrors = MessageErrors {
    sync: true,
    ..NO_ERROR
};
const INVALID_WORD: MessageErrors = MessageErrors {
    invalid_word: true,
    ..NO_ERROR
};

fn read_three_words() -> Request {
    request(transmit(RT, 1, 3), &[])
}

#[test]
fn controller_and_monitor_see_the_same_fault_in_a_response() {
    let mut cases = vec![
        (response_fault(Parity, 0), INVALID_WORD),
        (response_fault(Sync, 0), SYNC_ERROR),
        (response_fault(WordCount(1), 0), COUNT_ERROR),
        (response_fault(WordCount(-1), 0), COUNT_ERROR),
        (response_fault(WordCount(i8::MIN), 0), COUNT_ERROR),
        // The response time of 6 us and a delay of 8 us just reach the time-out of 14 us.
        (response_fault(Late(8 * US), 0), NO_ERROR),
        (response_fault(Late(8 * US + 1), 0), TIMEOUT),
        (response_fault(Late(2 * US), 2), COUNT_ERROR),
        (response_fault(NoResponse, 0), TIMEOUT),
        (response_fault(Babble(2 * MS), 0), COUNT_ERROR),
    ];
    for data_word in [1, 3] {
        cases.extend([
            (response_fault(Parity, data_word), INVALID_WORD),
            (response_fault(Manchester, data_word), INVALID_WORD),
            (response_fault(BitCount, data_word), INVALID_WORD),
            (response_fault(Sync, data_word), SYNC_ERROR),
        ]);
    }
    for (fault, errors) in cases {
        let mut bench = Bench::with_fault(fault.clone());
        let message = bench.exchange(&read_three_words());
        bench.run_for(3 * MS);
        assert_eq!(message.errors, errors, "{fault:?}");
        assert_eq!(bench.monitored[0], message, "{fault:?}");
        assert_eq!(
            bench.ask_status(),
            CLEAR,
            "the terminal knows nothing of {fault:?}"
        );
        assert_eq!(bench.exchange(&read_three_words()).errors, NO_ERROR);
    }
}

#[test]
fn a_fault_in_the_data_of_a_command_gets_no_response() {
    for (kind, monitored_errors) in [
        (Parity, INVALID_WORD),
        (Manchester, INVALID_WORD),
        (BitCount, INVALID_WORD),
        (Sync, SYNC_ERROR),
        (WordCount(1), COUNT_ERROR),
        (WordCount(-1), COUNT_ERROR),
        (Late(50 * US), COUNT_ERROR),
        (Babble(200 * US), COUNT_ERROR),
    ] {
        let mut bench = Bench::with_fault(command_fault(kind, 2));
        let message = bench.exchange(&request(receive(RT, 1, 2), &[7, 8]));
        assert_eq!(message.errors, TIMEOUT, "{kind:?}");
        bench.run_for(MS);
        let with_timeout = MessageErrors {
            response_timeout: true,
            ..monitored_errors
        };
        assert_eq!(bench.monitored[0].errors, with_timeout, "{kind:?}");
        assert_eq!(bench.ask_status(), CLEAR | MESSAGE_ERROR, "{kind:?}");
        assert_eq!(bench.device.received, [], "{kind:?}");
    }
}

#[test]
fn a_corrupted_command_word_makes_no_message() {
    for (kind, stray_words) in [
        (Parity, 2),
        (Manchester, 2),
        (BitCount, 2),
        (Sync, 2),
        (NoResponse, 0),
    ] {
        let mut bench = Bench::with_fault(command_fault(kind, 0));
        let message = bench.exchange(&request(receive(RT, 1, 1), &[7]));
        assert_eq!(message.errors, TIMEOUT);
        assert_eq!(bench.monitored, []);
        assert_eq!(bench.monitor.stray_words, stray_words);
        assert_eq!(bench.ask_status(), CLEAR);
    }
}

#[test]
fn a_receiving_terminal_refuses_what_a_faulty_sender_sends() {
    let mut faults = Vec::new();
    for kind in [Parity, Sync, Manchester, BitCount, Late(20 * US)] {
        faults.extend([response_fault(kind, 0), response_fault(kind, 2)]);
    }
    for kind in [WordCount(1), WordCount(-1), NoResponse, Babble(MS)] {
        faults.push(response_fault(kind, 0));
    }
    for fault in faults {
        let mut bench = Bench::with_fault(fault.clone());
        let message = bench.exchange(&transfer_request(receive(RT, 1, 2), transmit(PEER, 1, 2)));
        bench.run_for(2 * MS);
        assert!(message.errors.any(), "{fault:?}");
        assert_eq!(bench.monitored[0], message, "{fault:?}");
        assert_eq!(bench.ask_status(), CLEAR | MESSAGE_ERROR, "{fault:?}");
        assert_eq!(bench.device.received, [], "{fault:?}");
    }
}

#[test]
fn a_fault_applies_only_to_its_channel_and_terminal_and_only_so_many_times() {
    for fault in [response_fault(Parity, 0), command_fault(Parity, 0)] {
        let mut bench = Bench::with_fault(Fault {
            channel: Some(B),
            terminal: Some(RT),
            count: Some(2),
            ..fault
        });
        let mut fails = |channel, address| {
            let message = bench.exchange(&request_on(channel, transmit(address, 1, 1)));
            message.errors.any()
        };
        assert!(!fails(A, RT), "another channel");
        assert!(!fails(B, PEER), "another terminal");
        assert!(fails(B, RT), "the first time");
        assert!(fails(B, RT), "the second time");
        assert!(!fails(B, RT), "the third time");
    }
}

#[test]
fn a_fault_waits_for_a_transmission_that_has_its_word() {
    let mut bench = Bench::with_fault(response_fault(Parity, 4));
    assert_eq!(bench.exchange(&read_three_words()).errors, NO_ERROR);
    let four_words = bench.exchange(&request(transmit(RT, 1, 4), &[]));
    assert_eq!(four_words.errors, INVALID_WORD);
}

#[test]
fn a_status_from_the_wrong_address_is_a_format_error() {
    let mut bench = Bench::new();
    let status_of_terminal_1 = 0x0800;
    // The command takes 20 us, and the response follows after 4 us of silence.
    bench.inject(A, 24 * US, &response_words(status_of_terminal_1, &[]));
    let message = bench.exchange(&request(mode_command(ABSENT, mode::SYNCHRONIZE), &[]));
    assert_eq!(message.errors, FORMAT_ERROR);
}

#[test]
fn a_babbling_terminal_blocks_only_its_own_channel() {
    let mut bench = Bench::with_fault(response_fault(Babble(5 * MS), 0));
    bench.exchange(&read_three_words());
    let read_peer = |channel| request_on(channel, transmit(PEER, 1, 1));
    assert_eq!(bench.exchange(&read_peer(B)).errors, NO_ERROR);
    assert_ne!(bench.exchange(&read_peer(A)).errors, NO_ERROR);
    bench.run_for(5 * MS);
    assert_eq!(bench.exchange(&read_peer(A)).errors, NO_ERROR);
}

#[test]
fn two_terminals_at_one_address_garble_each_other() {
    for response_time in [6 * US, 11 * US] {
        let mut bench = Bench::new();
        bench.peer.options.address = RT;
        bench.peer.options.response_time = response_time;
        let message = bench.exchange(&read_three_words());
        assert!(message.errors.invalid_word);
        assert_eq!(bench.monitored, [message]);
    }
}

#[test]
fn a_collision_that_begins_later_corrupts_a_message_under_way() {
    let mut bench = Bench::new();
    bench.begin(&request(receive(RT, 1, 8), &pattern(8)));
    // At 70 us the third data word is on the wire.
    bench.run_for(70 * US);
    let delay = 0;
    bench.inject(A, delay, &[Word::data(0)]);
    assert_eq!(bench.finish().errors, TIMEOUT);
    assert!(bench.monitored[0].errors.invalid_word);
    assert_eq!(bench.ask_status(), CLEAR | MESSAGE_ERROR);
}

#[test]
fn a_word_is_garbled_by_any_that_it_overlaps() {
    let whole_word = Word::command(0);
    let one_bit = Word {
        bit_times: 1,
        ..whole_word
    };
    let mut wire = Wire::default();
    // The third word overlaps the first, but not the second, which is its neighbour in time.
    let now = 0;
    for (sender, start, word) in [
        (1, 0, whole_word),
        (2, 2 * US, one_bit),
        (3, 10 * US, whole_word),
    ] {
        wire.carry(Transmission::new(A, sender, start, [word]), now);
    }
    // By 25 us only the third word is still on the wire.
    let third_word = wire.view(A, 25 * US).words[0].word;
    assert!(third_word.decode().is_err());
}

#[test]
fn a_cut_channel_carries_nothing_until_it_is_mended() {
    let mut bench = Bench::new();
    bench.cut(A);
    assert_eq!(bench.exchange(&read_three_words()).errors, TIMEOUT);
    assert_eq!(bench.monitored, []);
    assert_eq!(bench.terminal.last_command(), Command(0));
    let on_b = bench.exchange(&request_on(B, transmit(RT, 1, 3)));
    assert_eq!(on_b.errors, NO_ERROR);
    bench.mend(A);
    assert_eq!(bench.exchange(&read_three_words()).errors, NO_ERROR);
}

#[test]
fn a_channel_cut_in_mid_message_keeps_the_words_that_had_ended() {
    let mut bench = Bench::new();
    bench.begin(&read_three_words());
    // The response's first data word ends at 64 us, and its second at 84 us.
    bench.run_for(70 * US);
    bench.cut(A);
    let message = bench.finish();
    assert_eq!(message.errors, COUNT_ERROR);
    assert_eq!(message.response_data(), [FIRST_DATA]);
    assert_eq!(bench.monitored, [message]);
}
