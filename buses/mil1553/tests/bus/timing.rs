//! Response times, gaps and time-outs at their edges (4.3.3.7 to 4.3.3.9).

use flatsat_mil1553::{Channel, Errors};

use crate::bench::*;

#[test]
fn a_response_is_timed_and_accepted_up_to_the_timeout() {
    for time in [4_000, 12_000, 14_000] {
        let mut bench = Bench::new();
        bench.terminals[0].options.response_time = time;
        let message = bench.exchange(&request(transmit(RT, 1, 1), &[]));
        assert_eq!(
            (&message.responses[..], message.errors),
            (&[(1, time)][..], Errors::default())
        );
        assert_eq!(message.end - message.start, 58 * US + time);
        assert_eq!(bench.seen, [message]);
    }
}

#[test]
fn a_response_one_nanosecond_later_is_missing() {
    let mut bench = Bench::new();
    bench.terminals[0].options.response_time = 14_001;
    let message = bench.exchange(&request(transmit(RT, 1, 1), &[]));
    assert_eq!(
        (message.words.len(), message.errors),
        (
            1,
            Errors {
                response_timeout: true,
                ..Errors::default()
            }
        )
    );
    assert_eq!(bench.now, message.end + 14 * US);
    assert_eq!(bench.seen, [message]);
}

#[test]
fn each_response_of_a_transfer_has_its_own_timeout() {
    for (times, statuses) in [
        ([14_000, 14_000], 2),
        ([14_001, 4_000], 1),
        ([4_000, 14_001], 0),
    ] {
        let mut bench = Bench::new();
        bench
            .terminals
            .iter_mut()
            .zip(times)
            .for_each(|(terminal, time)| terminal.options.response_time = time);
        let message = bench.exchange(&between(receive(RT, 1, 1), transmit(PEER, 1, 1)));
        assert_eq!(
            (message.responses.len(), message.errors.response_timeout),
            (statuses, statuses < 2)
        );
    }
}

#[test]
fn the_controller_leaves_its_gap_and_the_monitor_keeps_messages_apart() {
    for gap in [4 * US, 50 * US] {
        let mut bench = Bench::new();
        bench.controller.gap = gap;
        let messages = [RT, ABSENT, PEER]
            .map(|address| bench.exchange(&request(transmit(address, 1, 1), &[])));
        assert_eq!(messages[1].start - messages[0].end, gap - 2 * US);
        assert_eq!(messages[2].start - messages[1].end, 14 * US + gap - 2 * US);
        assert_eq!(bench.seen, messages);
    }
}

#[test]
fn two_microseconds_of_silence_break_a_message() {
    for (silence, response) in [(1_999, &[CLEAR][..]), (2_000, &[])] {
        let (mut bench, words) = (Bench::new(), words(receive(RT, 1, 1), &[7]));
        bench.inject(Channel::A, 0, &words[..1]);
        let end = bench.inject(Channel::A, 20 * US + silence, &words[1..]);
        assert_eq!(bench.response(Channel::A, end), response);
        assert_eq!(bench.seen[0].errors.any(), response.is_empty());
    }
}

#[test]
fn a_terminal_takes_data_only_when_its_last_word_has_ended() {
    let mut bench = Bench::new();
    bench.begin(&request(receive(RT, 1, 2), &[7, 8]));
    for (span, messages) in [(60 * US - 1, 0), (1, 1)] {
        bench.run(span);
        assert_eq!(bench.devices[0].received.len(), messages);
    }
}
