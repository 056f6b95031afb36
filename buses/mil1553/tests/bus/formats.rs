//! The ten message formats (4.3.3.6), to the nanosecond.

use flatsat_mil1553::{BROADCAST, Channel, Errors, Message, Request, status};

use crate::bench::*;

/// Checks that on each channel both controller and monitor see `words`, with status words at `statuses`.
fn check(request: &Request, words: &[u16], statuses: &[usize], microseconds: u64) -> Bench {
    let [_, bench] = Channel::BOTH.map(|channel| {
        let mut bench = Bench::new();
        let expected = Message {
            channel,
            start: bench.now,
            end: bench.now + microseconds * US,
            words: words.into(),
            between_terminals: request.second.is_some(),
            responses: statuses
                .iter()
                .map(|&position| (position, 6 * US))
                .collect(),
            errors: Errors::default(),
        };
        assert_eq!(
            bench.exchange(&Request {
                channel,
                ..request.clone()
            }),
            expected
        );
        assert_eq!(bench.now, expected.end);
        bench.run(MS);
        assert_eq!(
            (&bench.seen[..], bench.monitor.stray_words),
            (&[expected][..], 0)
        );
        bench
    });
    bench
}

#[test]
fn controller_to_terminal() {
    let bench = check(
        &request(receive(RT, 1, 2), &[7, 8]),
        &[0x2822, 7, 8, CLEAR],
        &[3],
        84,
    );
    assert_eq!(bench.devices[0].received, [(receive(RT, 1, 2), vec![7, 8])]);
    assert_eq!(bench.devices[1].received, []);
}

#[test]
fn terminal_to_controller() {
    let bench = check(
        &request(transmit(RT, 1, 2), &[]),
        &[0x2C22, CLEAR, 0xD000, 0xD001],
        &[1],
        84,
    );
    assert_eq!(bench.seen[0].returned(), pattern(2));
}

#[test]
fn terminal_to_terminal() {
    let words = [0x2822, 0x4C42, PEER_CLEAR, 0xD000, 0xD001, CLEAR];
    let bench = check(
        &between(receive(RT, 1, 2), transmit(PEER, 2, 2)),
        &words,
        &[2, 5],
        128,
    );
    assert_eq!(bench.devices[0].received, [(receive(RT, 1, 2), pattern(2))]);
    assert_eq!(bench.seen[0].returned(), pattern(2));
}

#[test]
fn mode_command_without_data() {
    let bench = check(
        &request(mode_command(RT, 1), &[]),
        &[0x2C01, CLEAR],
        &[1],
        44,
    );
    assert_eq!(bench.devices[0].modes, [(1, None)]);
}

#[test]
fn mode_command_that_gets_a_word() {
    check(
        &request(mode_command(RT, 16), &[]),
        &[0x2C10, CLEAR, VECTOR],
        &[1],
        64,
    );
}

#[test]
fn mode_command_that_gives_a_word() {
    let bench = check(
        &request(mode_command(RT, 17), &[7]),
        &[0x2811, 7, CLEAR],
        &[2],
        64,
    );
    assert_eq!(bench.devices[0].modes, [(17, Some(7))]);
}

#[test]
fn broadcast_from_the_controller() {
    let bench = check(
        &request(receive(BROADCAST, 1, 2), &[7, 8]),
        &[0xF822, 7, 8],
        &[],
        60,
    );
    for device in bench.devices {
        assert_eq!(device.received, [(receive(BROADCAST, 1, 2), vec![7, 8])]);
    }
}

#[test]
fn broadcast_from_a_terminal() {
    let words = [0xF822, 0x4C42, PEER_CLEAR, 0xD000, 0xD001];
    let bench = check(
        &between(receive(BROADCAST, 1, 2), transmit(PEER, 2, 2)),
        &words,
        &[2],
        104,
    );
    assert_eq!(
        bench.devices[0].received,
        [(receive(BROADCAST, 1, 2), pattern(2))]
    );
    assert_eq!(bench.devices[1].received, []);
    assert_eq!(
        bench.terminals.map(|terminal| terminal.status()),
        [CLEAR | status::BROADCAST_RECEIVED, PEER_CLEAR]
    );
}

#[test]
fn broadcast_mode_command_without_data() {
    let bench = check(
        &request(mode_command(BROADCAST, 1), &[]),
        &[0xFC01],
        &[],
        20,
    );
    assert!(
        bench
            .devices
            .iter()
            .all(|device| device.modes == [(1, None)])
    );
}

#[test]
fn broadcast_mode_command_with_a_word() {
    let bench = check(
        &request(mode_command(BROADCAST, 17), &[7]),
        &[0xF811, 7],
        &[],
        40,
    );
    assert!(
        bench
            .devices
            .iter()
            .all(|device| device.modes == [(17, Some(7))])
    );
}

#[test]
fn the_longest_message_has_36_words() {
    let words = [&[0x2820, 0x4C40, PEER_CLEAR][..], &pattern(32), &[CLEAR]].concat();
    check(
        &between(receive(RT, 1, 32), transmit(PEER, 2, 32)),
        &words,
        &[2, 35],
        728,
    );
}
