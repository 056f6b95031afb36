//! Tests of response times, gaps and time-outs at their limits (4.3.3.7 to 4.3.3.9).
//!
//! The `Bench` is a MIL-STD-1553 bus with a controller, a monitor and two terminals, at the
//! addresses `RT` and `PEER`. `receive` and `transmit` make a command from a terminal, a subaddress
//! and a word count. `CLEAR` is the status word of `RT` with no flag set. `exchange` has the
//! controller send a message, and returns its record.

use flatsat_mil1553::{Channel, GAP_MARGIN, MessageErrors, Nanos};

use crate::bench::Bench;
use crate::messages::*;

const WORD_TIME: Nanos = 20 * US;
const TIMEOUT: Nanos = 14 * US;

#[test]
fn a_response_is_timed_and_accepted_up_to_the_timeout() {
    for response_time in [4 * US, 12 * US, TIMEOUT] {
        let mut bench = Bench::new();
        bench.terminal.options.response_time = response_time;
        let message = bench.exchange(&request(transmit(RT, 1, 1), &[]));
        // The status word is word 1 of the message, after the command.
        assert_eq!(message.responses[..], [(1, response_time)]);
        assert_eq!(message.errors, MessageErrors::default());
        // A response time is 2 us longer than its silence (see `GAP_MARGIN`).
        assert_eq!(
            message.end - message.start,
            3 * WORD_TIME + response_time - 2 * US
        );
        assert_eq!(bench.monitored, [message]);
    }
}

#[test]
fn a_response_one_nanosecond_after_the_timeout_is_missing() {
    let mut bench = Bench::new();
    bench.terminal.options.response_time = TIMEOUT + 1;
    let command = transmit(RT, 1, 1);
    let message = bench.exchange(&request(command, &[]));
    assert_eq!(message.words[..], [command.0]);
    assert_eq!(
        message.errors,
        MessageErrors {
            response_timeout: true,
            ..MessageErrors::default()
        }
    );
    assert_eq!(bench.now, message.end + TIMEOUT);
    assert_eq!(bench.monitored, [message]);
}

#[test]
fn each_response_of_a_transfer_has_its_own_timeout() {
    let transfer = |sender_time, receiver_time| {
        let mut bench = Bench::new();
        bench.peer.options.response_time = sender_time;
        bench.terminal.options.response_time = receiver_time;
        bench.exchange(&transfer_request(receive(RT, 1, 1), transmit(PEER, 1, 1)))
    };
    let both_in_time = transfer(TIMEOUT, TIMEOUT);
    assert_eq!(both_in_time.responses.len(), 2);
    assert!(!both_in_time.errors.response_timeout);

    let late_receiver = transfer(4 * US, TIMEOUT + 1);
    assert_eq!(late_receiver.responses.len(), 1);
    assert!(late_receiver.errors.response_timeout);

    let late_sender = transfer(TIMEOUT + 1, 4 * US);
    assert_eq!(late_sender.responses.len(), 0);
    assert!(late_sender.errors.response_timeout);
}

#[test]
fn the_controller_leaves_its_gap_and_the_monitor_keeps_messages_apart() {
    for gap in [4 * US, 50 * US] {
        let mut bench = Bench::new();
        bench.controller.gap = gap;
        let answered = bench.exchange(&request(transmit(RT, 1, 1), &[]));
        let unanswered = bench.exchange(&request(transmit(ABSENT, 1, 1), &[]));
        let last = bench.exchange(&request(transmit(PEER, 1, 1), &[]));
        let silence = gap - GAP_MARGIN;
        assert_eq!(unanswered.start - answered.end, silence);
        assert_eq!(last.start - unanswered.end, TIMEOUT + silence);
        assert_eq!(bench.monitored, [answered, unanswered, last]);
    }
}

#[test]
fn two_microseconds_of_silence_break_a_message() {
    let words = command_words(receive(RT, 1, 1), &[7]);
    for (silence, response) in [(2 * US - 1, vec![CLEAR]), (2 * US, vec![])] {
        let mut bench = Bench::new();
        // The command starts at once, and its data word follows after the silence.
        bench.inject(Channel::A, 0, &words[..1]);
        let end = bench.inject(Channel::A, WORD_TIME + silence, &words[1..]);
        assert_eq!(bench.await_response(Channel::A, end), response);
        assert_eq!(bench.monitored[0].errors.any(), response.is_empty());
    }
}

#[test]
fn a_terminal_takes_data_only_when_its_last_word_has_ended() {
    let mut bench = Bench::new();
    bench.begin(&request(receive(RT, 1, 2), &[7, 8]));
    bench.run_for(3 * WORD_TIME - 1);
    // The device is the subsystem behind `RT`.
    assert_eq!(bench.device.received.len(), 0);
    bench.run_for(1);
    assert_eq!(bench.device.received.len(), 1);
}
