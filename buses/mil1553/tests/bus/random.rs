//! Nothing that is put on a bus, or into the chip, makes a part panic, hang or grow.

use flatsat_mil1553::{
    BROADCAST, Channel, Command, Fault, FaultKind, Request, Sent, Transmission, Wire, Word,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::bench::*;
use crate::summit_controller::{CONTROL, OPERATION, RUN};

/// Makes the chip a terminal at address 1, on both channels.
const CHIP_AS_TERMINAL: [(usize, u16); 2] = [(OPERATION, 0x0900), (CONTROL, RUN | 0x1810)];

fn channel() -> impl Strategy<Value = Channel> {
    select(&Channel::BOTH)
}

fn command() -> impl Strategy<Value = Command> {
    (select(&[RT, PEER, 1, ABSENT, BROADCAST]), 0..0x800u16)
        .prop_map(|(to, rest)| Command(u16::from(to) << 11 | rest))
}

fn word() -> impl Strategy<Value = Word> {
    prop_oneof![
        command().prop_map(|command| Word::command(command.0)),
        any::<u16>().prop_map(Word::data),
        (0..1u64 << 40, any::<u8>()).prop_map(|(half_bits, bit_times)| Word {
            half_bits,
            bit_times
        }),
    ]
}

fn any_request() -> impl Strategy<Value = Request> {
    (
        channel(),
        command(),
        proptest::option::weighted(0.2, command()),
    )
        .prop_map(|(channel, command, second)| {
            let count = if command.is_transmit() || second.is_some() {
                0
            } else {
                command.data_words()
            };
            Request {
                channel,
                command,
                second,
                data: pattern(count as u8).into(),
            }
        })
}

fn fault() -> impl Strategy<Value = Fault> {
    let kind = prop_oneof![
        select(&[
            FaultKind::Parity,
            FaultKind::Sync,
            FaultKind::Manchester,
            FaultKind::BitCount,
            FaultKind::NoResponse
        ]),
        any::<i8>().prop_map(FaultKind::WordCount),
        (0..100 * US).prop_map(FaultKind::Late),
        (0..2 * MS).prop_map(FaultKind::Babble),
    ];
    (kind, any::<bool>(), 0..4usize, 1..4u64).prop_map(|(kind, in_commands, word, count)| Fault {
        kind,
        channel: None,
        in_commands,
        terminal: None,
        word,
        count: Some(count),
    })
}

/// Bytes that are mostly a transmission, with words in any order around the first millisecond.
fn bytes() -> impl Strategy<Value = Vec<u8>> {
    let sent = (0..MS, word(), 0..10u16).prop_map(|(start, word, sender)| Sent {
        start,
        word,
        sender,
    });
    let shaped = (
        channel(),
        0..MS,
        vec(sent, 0..40),
        vec(any::<(usize, u8)>(), 0..3),
    )
        .prop_map(|(channel, since, words, changes)| {
            let mut bytes = encoded(&Transmission {
                channel,
                since,
                sender: 0,
                terminal: None,
                words: words.into_iter().collect(),
            });
            let length = bytes.len();
            changes
                .into_iter()
                .for_each(|(place, byte)| bytes[place % length] = byte);
            bytes
        });
    prop_oneof![9 => shaped, 1 => vec(any::<u8>(), 0..64)]
}

fn with_chip() -> Bench {
    let mut bench = Bench::new();
    CHIP_AS_TERMINAL
        .into_iter()
        .for_each(|(register, value)| bench.chip.write(register, value, 0));
    bench
}

/// Once the bus is quiet, a good message works on each channel, and no part holds more than a few words.
fn assert_recovers(bench: &mut Bench) {
    bench.faults.clear();
    bench.run(50 * MS);
    for channel in Channel::BOTH {
        bench.set_dead(channel, false);
        bench.exchange(&Request {
            channel,
            ..request(mode_command(BROADCAST, 8), &[])
        });
        let message = bench.exchange(&Request {
            channel,
            ..request(transmit(RT, 1, 2), &[])
        });
        assert_eq!(message.words[1..], [CLEAR, 0xD000, 0xD001]);
    }
    let state = format!(
        "{:?}",
        (
            &bench.wire,
            &bench.controller,
            &bench.monitor,
            &bench.terminals,
            &bench.chip
        )
    );
    assert!(state.matches("Sent {").count() < 16, "{state}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1553), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn controller_and_monitor_agree_on_any_well_formed_traffic(requests in vec(any_request(), 1..30)) {
        let mut bench = with_chip();
        let is_well_formed = |request: &&Request| request.second.is_none_or(|second| request.command.pairs_with(second));
        let messages: Vec<_> = requests.iter().filter(is_well_formed).map(|request| bench.exchange(request)).collect();
        bench.run(MS);
        prop_assert_eq!(bench.seen, messages);
    }

    #[test]
    fn the_bus_recovers_from_any_traffic_and_faults(
        faults in vec(fault(), 0..6),
        steps in vec((any_request(), channel(), vec(word(), 0..4), 0..200 * US, 0..8u8), 1..30),
    ) {
        let mut bench = with_chip();
        bench.faults = faults;
        for (request, channel, noise, pause, cut) in steps {
            bench.begin(&request);
            bench.run(pause);
            bench.inject(channel, 0, &noise);
            bench.set_dead(channel, cut == 0);
            if cut < 6 {
                prop_assert_eq!(bench.finish().command(), request.command);
            }
        }
        assert_recovers(&mut bench);
    }

    #[test]
    fn sparing_those_outside_the_audience_changes_nothing(
        faults in vec(fault(), 0..6),
        steps in vec((any_request(), channel(), vec(word(), 0..4), 0..200 * US, 0..8u8), 1..30),
    ) {
        let [spared, told] = [Some(Default::default()), None].map(|audience| {
            let (mut bench, mut messages) = (with_chip(), Vec::new());
            (bench.audience, bench.faults) = (audience, faults.clone());
            for (request, channel, noise, pause, cut) in &steps {
                bench.begin(request);
                bench.run(*pause);
                if cut % 2 == 0 {
                    bench.inject(*channel, 0, noise);
                }
                bench.set_dead(*channel, *cut == 0);
                messages.extend((*cut < 6).then(|| bench.finish()));
            }
            bench.run(50 * MS);
            (messages, bench.terminals.each_ref().map(|terminal| terminal.status()), bench.seen, bench.responses)
        });
        prop_assert_eq!(spared, told);
    }

    #[test]
    fn receivers_take_any_bytes(steps in vec((bytes(), any::<bool>(), any_request(), 0..100 * US), 1..10)) {
        let mut bench = with_chip();
        for (bytes, through_the_wire, request, pause) in steps {
            bench.begin(&request);
            match Transmission::decode(&bytes) {
                Some(transmission) if through_the_wire => bench.announce(transmission),
                Some(news) => bench.spread(news),
                None => {}
            }
            bench.run(pause);
        }
        bench.run(1 << 62);
        prop_assert!(bench.seen.iter().all(|message| message.start < message.end && message.returned().len() < 36));
    }

    #[test]
    fn the_chip_takes_any_registers_and_ram(
        ram in vec(prop_oneof![any::<u16>(), 0..0x100u16, command().prop_map(|command| command.0)], 0x100),
        registers in vec(prop_oneof![any::<u16>(), 0..0x100u16, 0xFFF0..=0xFFFFu16], 32),
        operation in select(&[0, 0x0900]),
        steps in vec((0..40usize, any::<u16>(), any_request()), 1..20),
    ) {
        let mut bench = Bench::new();
        bench.ram.load(0xFFF0, &ram);
        (1..32).for_each(|number| bench.chip.write(number, registers[number], 0));
        for (number, value, request) in steps {
            for (number, value) in [(OPERATION, operation), (CONTROL, registers[0] & !0x2000 | RUN), (number, value)] {
                bench.chip.write(number, value, bench.now);
            }
            bench.exchange(&request);
        }
        bench.chip.write(CONTROL, 0, bench.now);
        assert_recovers(&mut bench);
    }
}

#[test]
fn words_out_of_order_do_not_hold_a_terminal_awake() {
    let mut bench = Bench::new();
    let command = Word::command(mode_command(BROADCAST, 1).0);
    let mut news = Transmission::new(Channel::A, 0, 200 * US, [command, Word::data(0), command]);
    news.words[1].start = 900 * US;
    bench.spread(news);
    bench.run(MS);
    assert_eq!(bench.devices[0].modes, [(1, None)]);
}

#[test]
fn the_wire_holds_only_so_many_words_of_the_future() {
    let mut wire = Wire::default();
    let announce = |second: u64| {
        wire.carry(
            Transmission::new(Channel::A, 0, second * 1000 * MS, [Word::data(0); 5000]),
            0,
        )
    };
    assert_eq!(
        (1..10).map(announce).map(|news| news.words.len()).max(),
        Some(1 << 14)
    );
}
