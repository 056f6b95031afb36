//! Each fault as the controller, the terminal and the monitor see it; collisions; and dead channels.

use flatsat_mil1553::Channel::{A, B};
use flatsat_mil1553::FaultKind::{
    self, Babble, BitCount, Late, Manchester, NoResponse, Parity, Sync, WordCount,
};
use flatsat_mil1553::status::MESSAGE_ERROR;
use flatsat_mil1553::{Command, Errors, Fault, Request, Transmission, Wire, Word};

use crate::bench::*;

const NONE: Errors = Errors {
    response_timeout: false,
    format: false,
    word_count: false,
    sync: false,
    invalid_word: false,
};
const TIMEOUT: Errors = Errors {
    response_timeout: true,
    ..NONE
};
const COUNT: Errors = Errors {
    word_count: true,
    ..NONE
};
const SYNC: Errors = Errors { sync: true, ..NONE };
const INVALID: Errors = Errors {
    invalid_word: true,
    ..NONE
};

fn once(kind: FaultKind, word: usize) -> Fault {
    Fault {
        kind,
        channel: None,
        in_commands: false,
        terminal: None,
        word,
        count: Some(1),
    }
}

fn with(fault: Fault) -> Bench {
    let mut bench = Bench::new();
    bench.faults.push(fault);
    bench
}

fn fetch() -> Request {
    request(transmit(RT, 1, 3), &[])
}

#[test]
fn faults_in_a_response() {
    let spoilt = [
        (Parity, INVALID),
        (Manchester, INVALID),
        (BitCount, INVALID),
        (Sync, SYNC),
    ];
    let spoilt = spoilt
        .into_iter()
        .flat_map(|(kind, errors)| [1, 3].map(|word| (kind, word, errors)));
    let others = [
        (Parity, 0, INVALID),
        (Sync, 0, SYNC),
        (WordCount(1), 0, COUNT),
        (WordCount(-1), 0, COUNT),
        (WordCount(i8::MIN), 0, COUNT),
        (Late(8 * US), 0, NONE),
        (Late(8 * US + 1), 0, TIMEOUT),
        (Late(2 * US), 2, COUNT),
        (NoResponse, 0, TIMEOUT),
        (Babble(2 * MS), 0, COUNT),
    ];
    for (kind, word, errors) in spoilt.chain(others) {
        let mut bench = with(once(kind, word));
        let message = bench.exchange(&fetch());
        bench.run(3 * MS);
        assert_eq!(
            (message.errors, &message),
            (errors, &bench.seen[0]),
            "{kind:?} in word {word}"
        );
        assert_eq!(
            bench.status(),
            CLEAR,
            "the terminal knows nothing of {kind:?}"
        );
        assert_eq!(bench.exchange(&fetch()).errors, NONE);
    }
}

#[test]
fn faults_in_the_data_of_a_command() {
    for (kind, seen) in [
        (Parity, INVALID),
        (Manchester, INVALID),
        (BitCount, INVALID),
        (Sync, SYNC),
        (WordCount(1), COUNT),
        (WordCount(-1), COUNT),
        (Late(50 * US), COUNT),
        (Babble(200 * US), COUNT),
    ] {
        let mut bench = with(Fault {
            in_commands: true,
            ..once(kind, 2)
        });
        assert_eq!(
            bench.exchange(&request(receive(RT, 1, 2), &[7, 8])).errors,
            TIMEOUT,
            "{kind:?}"
        );
        bench.run(MS);
        assert_eq!(
            bench.seen[0].errors,
            Errors {
                response_timeout: true,
                ..seen
            },
            "{kind:?}"
        );
        assert_eq!(
            (bench.status(), bench.devices[0].received.len()),
            (CLEAR | MESSAGE_ERROR, 0),
            "{kind:?}"
        );
    }
}

#[test]
fn a_spoilt_command_word_makes_no_message() {
    for (kind, stray_words) in [
        (Parity, 2),
        (Manchester, 2),
        (BitCount, 2),
        (Sync, 2),
        (NoResponse, 0),
    ] {
        let mut bench = with(Fault {
            in_commands: true,
            ..once(kind, 0)
        });
        assert_eq!(
            bench.exchange(&request(receive(RT, 1, 1), &[7])).errors,
            TIMEOUT
        );
        assert_eq!(
            (bench.seen.len(), bench.monitor.stray_words),
            (0, stray_words)
        );
        assert_eq!(bench.status(), CLEAR);
    }
}

#[test]
fn a_receiving_terminal_refuses_what_a_faulty_sender_sends() {
    let spoilt = [Parity, Sync, Manchester, BitCount, Late(20 * US)]
        .into_iter()
        .flat_map(|kind| [(kind, 0), (kind, 2)]);
    for (kind, word) in
        spoilt.chain([WordCount(1), WordCount(-1), NoResponse, Babble(MS)].map(|kind| (kind, 0)))
    {
        let mut bench = with(once(kind, word));
        let message = bench.exchange(&between(receive(RT, 1, 2), transmit(PEER, 1, 2)));
        bench.run(2 * MS);
        assert!(
            message.errors.any() && message == bench.seen[0],
            "{kind:?} in word {word}"
        );
        assert_eq!(
            (bench.status(), bench.devices[0].received.len()),
            (CLEAR | MESSAGE_ERROR, 0),
            "{kind:?}"
        );
    }
}

#[test]
fn a_fault_strikes_only_its_channel_and_terminal_so_many_times() {
    for in_commands in [false, true] {
        let mut bench = with(Fault {
            in_commands,
            channel: Some(B),
            terminal: Some(RT),
            count: Some(2),
            ..once(Parity, 0)
        });
        let failed = [(A, RT), (B, PEER), (B, RT), (B, RT), (B, RT)].map(|(channel, address)| {
            bench
                .exchange(&Request {
                    channel,
                    ..request(transmit(address, 1, 1), &[])
                })
                .errors
                .any()
        });
        assert_eq!(failed, [false, false, true, true, false]);
    }
}

#[test]
fn a_fault_waits_for_a_transmission_that_has_its_word() {
    let mut bench = with(once(Parity, 4));
    assert_eq!(
        [3, 4].map(|count| bench.exchange(&request(transmit(RT, 1, count), &[])).errors),
        [NONE, INVALID]
    );
}

#[test]
fn a_status_from_the_wrong_address_is_a_format_error() {
    let mut bench = Bench::new();
    bench.inject(A, 24 * US, &words(Command(0x0800), &[]));
    assert_eq!(
        bench
            .exchange(&request(mode_command(ABSENT, 1), &[]))
            .errors,
        Errors {
            format: true,
            ..NONE
        }
    );
}

#[test]
fn a_babbling_terminal_blocks_only_its_own_channel() {
    let mut bench = with(once(Babble(5 * MS), 0));
    bench.exchange(&fetch());
    let peer = |channel| Request {
        channel,
        ..request(transmit(PEER, 1, 1), &[])
    };
    assert_eq!(
        [B, A].map(|channel| bench.exchange(&peer(channel)).errors.any()),
        [false, true]
    );
    bench.run(5 * MS);
    assert_eq!(bench.exchange(&peer(A)).errors, NONE);
}

#[test]
fn two_terminals_at_one_address_garble_each_other() {
    for response_time in [6 * US, 11 * US] {
        let mut bench = Bench::new();
        (
            bench.terminals[1].options.address,
            bench.terminals[1].options.response_time,
        ) = (RT, response_time);
        let message = bench.exchange(&fetch());
        assert!(message.errors.invalid_word && bench.seen == [message]);
    }
}

#[test]
fn a_collision_that_begins_later_spoils_a_message_under_way() {
    let mut bench = Bench::new();
    bench.begin(&request(receive(RT, 1, 8), &pattern(8)));
    bench.run(70 * US);
    bench.inject(A, 0, &[Word::data(0)]);
    assert_eq!(bench.finish().errors, TIMEOUT);
    assert!(bench.seen[0].errors.invalid_word);
    assert_eq!(bench.status(), CLEAR | MESSAGE_ERROR);
}

#[test]
fn a_word_is_garbled_by_any_that_it_overlaps() {
    let mut wire = Wire::default();
    for (sender, start, bit_times) in [(1, 0, 20), (2, 2 * US, 1), (3, 10 * US, 20)] {
        wire.carry(
            Transmission::new(
                A,
                sender,
                start,
                [Word {
                    bit_times,
                    ..Word::command(0)
                }],
            ),
            0,
        );
    }
    assert!(wire.view(A, 25 * US).words[0].word.decode().is_err());
}

#[test]
fn a_dead_channel_carries_nothing_until_it_is_mended() {
    let mut bench = Bench::new();
    bench.set_dead(A, true);
    assert_eq!(bench.exchange(&fetch()).errors, TIMEOUT);
    assert_eq!(
        (bench.seen.len(), bench.terminals[0].last_command()),
        (0, Command(0))
    );
    assert_eq!(
        bench
            .exchange(&Request {
                channel: B,
                ..fetch()
            })
            .errors,
        NONE
    );
    bench.set_dead(A, false);
    assert_eq!(bench.exchange(&fetch()).errors, NONE);
}

#[test]
fn a_channel_cut_in_mid_message_keeps_the_words_that_had_ended() {
    let mut bench = Bench::new();
    bench.begin(&fetch());
    bench.run(70 * US);
    bench.set_dead(A, true);
    let message = bench.finish();
    assert_eq!((message.errors, message.returned()), (COUNT, &[0xD000][..]));
    assert_eq!(bench.seen, [message]);
}
