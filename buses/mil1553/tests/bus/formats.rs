//! Tests of the ten message formats (MIL-STD-1553, 4.3.3.6), to the nanosecond. The expected
//! command words are written out, so that they also test the packing of the fields: 0x2822 is
//! terminal 5, receive, subaddress 1, 2 words. 0xD000 and 0xD001 are the data that the bench's
//! devices send.
//!
//! The `Bench` is a MIL-STD-1553 bus with a controller, a monitor and two terminals, at the
//! addresses `RT` and `PEER`. `receive` and `transmit` make a command from a terminal, a subaddress
//! and a word count. `CLEAR` is the status word of `RT` with no flag set. `exchange` has the
//! controller send a message, and returns its record.

use flatsat_mil1553::mode::{SYNCHRONIZE, SYNCHRONIZE_WITH_DATA, TRANSMIT_VECTOR};
use flatsat_mil1553::{BROADCAST, Channel, Message, MessageErrors, Nanos, Request, status};

use crate::bench::{Bench, START};
use crate::device::{VECTOR, pattern};
use crate::messages::*;

/// A request, and what it should put on the bus.
struct Format<'a> {
    request: Request,
    /// All words in bus order.
    words: &'a [u16],
    /// The positions in `words` of the status words.
    statuses: &'a [usize],
    /// Each word takes 20 us, and there are 4 us of silence before each status word.
    duration: Nanos,
}

impl Format<'_> {
    /// Asserts that the controller and the monitor both see the format, on each channel. Returns
    /// one of the two benches.
    #[track_caller]
    fn assert_seen(&self) -> Bench {
        self.assert_seen_on(Channel::A);
        self.assert_seen_on(Channel::B)
    }

    #[track_caller]
    fn assert_seen_on(&self, channel: Channel) -> Bench {
        // The standard measures a response time as 2 us more than the silence on the wire.
        let response_time = 6 * US;
        let expected = Message {
            channel,
            start: START,
            end: START + self.duration,
            words: self.words.into(),
            between_terminals: self.request.second.is_some(),
            responses: self
                .statuses
                .iter()
                .map(|&position| (position, response_time))
                .collect(),
            errors: MessageErrors::default(),
        };
        let request = Request {
            channel,
            ..self.request.clone()
        };
        let mut bench = Bench::new();
        assert_eq!(bench.exchange(&request), expected);
        assert_eq!(bench.now, expected.end);
        bench.run_for(MS);
        assert_eq!(bench.monitored, [expected]);
        assert_eq!(bench.monitor.stray_words, 0);
        bench
    }
}

#[test]
fn controller_to_terminal() {
    let format = Format {
        request: request(receive(RT, 1, 2), &[7, 8]),
        words: &[0x2822, 7, 8, CLEAR],
        statuses: &[3],
        duration: 84 * US,
    };
    let bench = format.assert_seen();
    assert_eq!(bench.device.received, [(receive(RT, 1, 2), vec![7, 8])]);
    assert_eq!(bench.peer_device.received, []);
}

#[test]
fn terminal_to_controller() {
    let format = Format {
        request: request(transmit(RT, 1, 2), &[]),
        words: &[0x2C22, CLEAR, 0xD000, 0xD001],
        statuses: &[1],
        duration: 84 * US,
    };
    let bench = format.assert_seen();
    assert_eq!(bench.monitored[0].response_data(), pattern(2));
}

#[test]
fn terminal_to_terminal() {
    let format = Format {
        request: transfer_request(receive(RT, 1, 2), transmit(PEER, 2, 2)),
        words: &[0x2822, 0x4C42, PEER_CLEAR, 0xD000, 0xD001, CLEAR],
        statuses: &[2, 5],
        duration: 128 * US,
    };
    let bench = format.assert_seen();
    assert_eq!(bench.device.received, [(receive(RT, 1, 2), pattern(2))]);
    assert_eq!(bench.monitored[0].response_data(), pattern(2));
}

#[test]
fn mode_command_without_data() {
    let format = Format {
        request: request(mode_command(RT, SYNCHRONIZE), &[]),
        words: &[0x2C01, CLEAR],
        statuses: &[1],
        duration: 44 * US,
    };
    let bench = format.assert_seen();
    assert_eq!(bench.device.modes, [(SYNCHRONIZE, None)]);
}

#[test]
fn mode_command_with_a_word_from_the_terminal() {
    let format = Format {
        request: request(mode_command(RT, TRANSMIT_VECTOR), &[]),
        words: &[0x2C10, CLEAR, VECTOR],
        statuses: &[1],
        duration: 64 * US,
    };
    format.assert_seen();
}

#[test]
fn mode_command_with_a_word_for_the_terminal() {
    let format = Format {
        request: request(mode_command(RT, SYNCHRONIZE_WITH_DATA), &[7]),
        words: &[0x2811, 7, CLEAR],
        statuses: &[2],
        duration: 64 * US,
    };
    let bench = format.assert_seen();
    assert_eq!(bench.device.modes, [(SYNCHRONIZE_WITH_DATA, Some(7))]);
}

#[test]
fn broadcast_from_the_controller() {
    let format = Format {
        request: request(receive(BROADCAST, 1, 2), &[7, 8]),
        words: &[0xF822, 7, 8],
        statuses: &[],
        duration: 60 * US,
    };
    let bench = format.assert_seen();
    for device in [bench.device, bench.peer_device] {
        assert_eq!(device.received, [(receive(BROADCAST, 1, 2), vec![7, 8])]);
    }
}

#[test]
fn broadcast_from_a_terminal() {
    let format = Format {
        request: transfer_request(receive(BROADCAST, 1, 2), transmit(PEER, 2, 2)),
        words: &[0xF822, 0x4C42, PEER_CLEAR, 0xD000, 0xD001],
        statuses: &[2],
        duration: 104 * US,
    };
    let bench = format.assert_seen();
    assert_eq!(
        bench.device.received,
        [(receive(BROADCAST, 1, 2), pattern(2))]
    );
    assert_eq!(bench.terminal.status(), CLEAR | status::BROADCAST_RECEIVED);
    assert_eq!(bench.peer_device.received, []);
    assert_eq!(bench.peer.status(), PEER_CLEAR);
}

#[test]
fn broadcast_mode_command_without_data() {
    let format = Format {
        request: request(mode_command(BROADCAST, SYNCHRONIZE), &[]),
        words: &[0xFC01],
        statuses: &[],
        duration: 20 * US,
    };
    let bench = format.assert_seen();
    for device in [bench.device, bench.peer_device] {
        assert_eq!(device.modes, [(SYNCHRONIZE, None)]);
    }
}

#[test]
fn broadcast_mode_command_with_a_word() {
    let format = Format {
        request: request(mode_command(BROADCAST, SYNCHRONIZE_WITH_DATA), &[7]),
        words: &[0xF811, 7],
        statuses: &[],
        duration: 40 * US,
    };
    let bench = format.assert_seen();
    for device in [bench.device, bench.peer_device] {
        assert_eq!(device.modes, [(SYNCHRONIZE_WITH_DATA, Some(7))]);
    }
}

#[test]
fn the_longest_message_has_36_words() {
    let format = Format {
        request: transfer_request(receive(RT, 1, 32), transmit(PEER, 2, 32)),
        words: &[vec![0x2820, 0x4C40, PEER_CLEAR], pattern(32), vec![CLEAR]].concat(),
        statuses: &[2, 35],
        duration: 728 * US,
    };
    format.assert_seen();
}
