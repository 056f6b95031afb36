//! Every mode code, in both directions, to one terminal and to all (table I).

use flatsat_mil1553::Channel::{A, B};
use flatsat_mil1553::status::{BROADCAST_RECEIVED, BUSY, MESSAGE_ERROR};
use flatsat_mil1553::{BROADCAST, Command};

use crate::bench::*;

/// The assigned codes: whether each has the transmit bit, and whether it may be broadcast.
const TABLE: [(u8, bool, bool); 15] = [
    (0, true, false),
    (1, true, true),
    (2, true, false),
    (3, true, true),
    (4, true, true),
    (5, true, true),
    (6, true, true),
    (7, true, true),
    (8, true, true),
    (16, true, false),
    (17, false, true),
    (18, true, false),
    (19, true, false),
    (20, false, true),
    (21, false, true),
];

fn all_codes() -> impl Iterator<Item = (u8, bool, Option<u16>)> {
    (0..32).flat_map(|code| [(code, true, None), (code, false, (code >= 16).then_some(7))])
}

#[test]
fn assigned_codes_are_carried_out_and_the_rest_are_illegal() {
    for (code, transmit, data) in all_codes() {
        let mut bench = Bench::new();
        let response = bench.ask(Command::new(RT, transmit, 0, code), data.as_slice());
        let is_assigned = TABLE.iter().any(|row| (row.0, row.1) == (code, transmit));
        let expected = match code {
            _ if !is_assigned => vec![CLEAR | MESSAGE_ERROR],
            16 => vec![CLEAR, VECTOR],
            18 => vec![CLEAR, 0],
            19 => vec![CLEAR, BUILT_IN_TEST],
            _ => vec![CLEAR],
        };
        assert_eq!(response, expected, "code {code}");
        assert_eq!(
            bench.devices[0].modes,
            is_assigned.then_some((code, data)).as_slice()
        );
        assert!(!bench.seen[0].errors.any());
    }
}

#[test]
fn only_some_codes_can_be_broadcast() {
    for (code, transmit, data) in all_codes() {
        let (mut bench, is_allowed) = (Bench::new(), TABLE.contains(&(code, transmit, true)));
        assert_eq!(
            bench.ask(Command::new(BROADCAST, transmit, 0, code), data.as_slice()),
            []
        );
        assert!(
            bench
                .devices
                .iter()
                .all(|device| device.modes == is_allowed.then_some((code, data)).as_slice())
        );
        assert_eq!(
            bench.status(),
            CLEAR | BROADCAST_RECEIVED | (u16::from(!is_allowed) * MESSAGE_ERROR)
        );
    }
}

#[test]
fn selected_shutdown_never_reaches_the_channel_that_it_came_on() {
    let mut bench = Bench::new();
    for (code, channel, answers) in [
        (20, 0, [1, 1]),
        (20, 2, [1, 1]),
        (20, 1, [1, 0]),
        (21, 0, [1, 0]),
        (21, 1, [1, 1]),
    ] {
        assert_eq!(bench.ask(mode_command(RT, code), &[channel]), [CLEAR]);
        assert_eq!([A, B].map(|channel| bench.mode(channel, 1).len()), answers);
    }
}

#[test]
fn a_terminal_whose_transmitter_is_shut_down_still_receives() {
    let mut bench = Bench::new();
    bench.mode(B, 4);
    assert_eq!(bench.ask(receive(RT, 1, 1), &[7]), []);
    assert_eq!(bench.devices[0].received.len(), 1);
}

#[test]
fn a_busy_terminal_takes_no_data_but_answers_mode_commands_whole() {
    let mut bench = Bench::new();
    bench.devices[0].conditions = BUSY;
    assert_eq!(bench.ask(receive(RT, 1, 1), &[7]), [CLEAR | BUSY]);
    assert_eq!(bench.mode(A, 19), [CLEAR | BUSY, BUILT_IN_TEST]);
    assert_eq!(bench.devices[0].received, []);
}
