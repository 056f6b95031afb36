//! Property tests: nothing that is put on a bus, or into the chip, makes a part panic, hang or
//! grow without limit, and the short cuts that are taken for speed change nothing.
//!
//! The `Bench` is a MIL-STD-1553 bus with a controller, a monitor and two terminals, at the
//! addresses `RT` and `PEER`. `receive` and `transmit` make a command from a terminal, a subaddress
//! and a word count. `CLEAR` is the status word of `RT` with no flag set. `exchange` has the
//! controller send a message, and returns its record. An *update* is what the wire tells its
//! receivers of the words on a channel. The *chip* is the interface that flight code programs.

use flatsat_mil1553::{
    BROADCAST, Channel, Command, Fault, FaultKind, Message, Nanos, Request, SharedRam, TimedWord,
    Transmission, Wire, Word, mode,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::bench::Bench;
use crate::device::{FIRST_DATA, pattern};
use crate::messages::*;
use crate::summit::{control, operation, register};

const CHIP_ADDRESS: u8 = 1;

/// The value of the operation register that makes the chip a terminal at [`CHIP_ADDRESS`].
const CHIP_AS_TERMINAL: u16 = (CHIP_ADDRESS as u16) << 11 | operation::TERMINAL;

fn any_channel() -> impl Strategy<Value = Channel> {
    select(&Channel::BOTH)
}

prop_compose! {
    /// Makes a command with any fields, for an address that has a meaning on the bench.
    fn any_command()(
        address in select(&[RT, PEER, CHIP_ADDRESS, ABSENT, BROADCAST]),
        other_fields in 0..0x800u16,
    ) -> Command {
        Command(u16::from(address) << 11 | other_fields)
    }
}

/// Makes a valid command word, a valid data word, or any waveform.
fn any_word() -> impl Strategy<Value = Word> {
    // A word lasts 20 bit times, each of two halves.
    let waveform = (0..1u64 << 40, any::<u8>());
    prop_oneof![
        any_command().prop_map(|command| Word::command(command.0)),
        any::<u16>().prop_map(Word::data),
        waveform.prop_map(|(half_bits, bit_times)| Word {
            half_bits,
            bit_times
        }),
    ]
}

prop_compose! {
    fn any_request()(
        channel in any_channel(),
        command in any_command(),
        second in proptest::option::weighted(0.2, any_command()),
    ) -> Request {
        let count = if second.is_some() { 0 } else { command.words_to_terminal() };
        Request { channel, command, second, data: pattern(count as u8).into() }
    }
}

fn any_fault_kind() -> impl Strategy<Value = FaultKind> {
    use FaultKind::{BitCount, Manchester, NoResponse, Parity, Sync};
    prop_oneof![
        select(&[Parity, Sync, Manchester, BitCount, NoResponse]),
        any::<i8>().prop_map(FaultKind::WordCount),
        (0..100 * US).prop_map(FaultKind::Late),
        (0..2 * MS).prop_map(FaultKind::Babble),
    ]
}

prop_compose! {
    fn any_fault()(
        kind in any_fault_kind(),
        in_commands in any::<bool>(),
        word in 0..4usize,
        count in 1..4u64,
    ) -> Fault {
        Fault { in_commands, count: Some(count), ..response_fault(kind, word) }
    }
}

prop_compose! {
    fn any_timed_word()(start in 0..MS, word in any_word(), sender in 0..10u16) -> TimedWord {
        TimedWord { start, word, sender }
    }
}

prop_compose! {
    /// Makes an encoded transmission whose words are in any order within the first millisecond,
    /// and overwrites up to two of its bytes.
    fn damaged_transmission()(
        channel in any_channel(),
        since in 0..MS,
        words in vec(any_timed_word(), 0..40),
        overwrites in vec(any::<(usize, u8)>(), 0..3),
    ) -> Vec<u8> {
        let mut transmission = Transmission::new(channel, 0, since, []);
        transmission.words = words.into_iter().collect();
        let mut bytes = encoded(&transmission);
        for (position, byte) in overwrites {
            let position = position % bytes.len();
            bytes[position] = byte;
        }
        bytes
    }
}

fn any_bytes() -> impl Strategy<Value = Vec<u8>> {
    prop_oneof![9 => damaged_transmission(), 1 => vec(any::<u8>(), 0..64)]
}

/// A message that is begun, and then disturbed on one channel.
#[derive(Clone, Debug)]
struct DisturbedMessage {
    request: Request,
    /// The time from the start of the message to the disturbance.
    delay: Nanos,
    channel: Channel,
    /// Words that are injected on the channel, if any are.
    noise: Option<Vec<Word>>,
    /// If true the channel is cut, and if false it is mended.
    cuts_channel: bool,
    /// Whether the controller finishes the message. If not, the next message supersedes it.
    is_finished: bool,
}

prop_compose! {
    fn any_disturbed_message()(
        request in any_request(),
        delay in 0..200 * US,
        channel in any_channel(),
        noise in proptest::option::weighted(0.75, vec(any_word(), 0..4)),
        cuts_channel in proptest::bool::weighted(0.125),
        is_finished in proptest::bool::weighted(0.75),
    ) -> DisturbedMessage {
        DisturbedMessage { request, delay, channel, noise, cuts_channel, is_finished }
    }
}

impl DisturbedMessage {
    /// Returns the controller's record of the message, if it is finished.
    fn play(&self, bench: &mut Bench) -> Option<Message> {
        bench.begin(&self.request);
        bench.run_for(self.delay);
        if let Some(noise) = &self.noise {
            bench.inject(self.channel, 0, noise);
        }
        if self.cuts_channel {
            bench.cut(self.channel);
        } else {
            bench.mend(self.channel);
        }
        if self.is_finished {
            Some(bench.finish())
        } else {
            None
        }
    }
}

/// Returns a bench on which the chip runs as a third terminal.
fn bench_with_chip() -> Bench {
    let mut bench = Bench::new();
    let features = control::ENABLE_A | control::ENABLE_B | control::BROADCASTS;
    bench.write_chip(register::OPERATION, CHIP_AS_TERMINAL);
    bench.write_chip(register::CONTROL, control::RUN | features);
    bench
}

/// Asserts that, once the bus is quiet, a good message works on each channel, and no part holds
/// more than a few words.
fn assert_recovers(bench: &mut Bench) {
    bench.faults.clear();
    bench.run_for(50 * MS);
    for channel in Channel::BOTH {
        bench.mend(channel);
        bench.exchange(&request_on(channel, mode_command(BROADCAST, mode::RESET)));
        let message = bench.exchange(&request_on(channel, transmit(RT, 1, 2)));
        assert_eq!(message.words[1..], [CLEAR, FIRST_DATA, FIRST_DATA + 1]);
    }
    // The parts' queues are private, so their words are counted in the debug text.
    let Bench {
        wire,
        controller,
        monitor,
        terminal,
        peer,
        chip,
        ..
    } = bench;
    let state = format!("{wire:?} {controller:?} {monitor:?} {terminal:?} {peer:?} {chip:?}");
    assert!(state.matches("TimedWord {").count() < 16, "{state}");
}

/// Makes a word of RAM that is anything, an address within the words that the test loads, or a
/// command.
fn any_ram_word() -> impl Strategy<Value = u16> {
    prop_oneof![
        any::<u16>(),
        0..0x100u16,
        any_command().prop_map(|command| command.0)
    ]
}

/// Makes a register's value that is anything, or an address near either end of RAM.
fn any_register_value() -> impl Strategy<Value = u16> {
    prop_oneof![any::<u16>(), 0..0x100u16, 0xFFF0..=0xFFFFu16]
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1553),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn controller_and_monitor_agree_on_any_well_formed_traffic(
        requests in vec(any_request(), 1..30),
    ) {
        let mut bench = bench_with_chip();
        let mut messages = Vec::new();
        for request in requests {
            let is_well_formed = request.second.is_none_or(|next| request.command.pairs_with(next));
            if is_well_formed {
                messages.push(bench.exchange(&request));
            }
        }
        bench.run_for(MS);
        prop_assert_eq!(bench.monitored, messages);
    }

    #[test]
    fn the_bus_recovers_from_any_traffic_and_faults(
        faults in vec(any_fault(), 0..6),
        traffic in vec(any_disturbed_message(), 1..30),
    ) {
        let mut bench = bench_with_chip();
        bench.faults = faults;
        for disturbed in traffic {
            if let Some(message) = disturbed.play(&mut bench) {
                prop_assert_eq!(message.command(), disturbed.request.command);
            }
        }
        assert_recovers(&mut bench);
    }

    #[test]
    fn filtering_the_recipients_of_updates_changes_nothing(
        faults in vec(any_fault(), 0..6),
        traffic in vec(any_disturbed_message(), 1..30),
    ) {
        let mut filtered = bench_with_chip();
        filtered.faults = faults.clone();
        let mut unfiltered = bench_with_chip();
        unfiltered.faults = faults;
        unfiltered.filter = None;
        for disturbed in traffic {
            prop_assert_eq!(disturbed.play(&mut filtered), disturbed.play(&mut unfiltered));
        }
        filtered.run_for(50 * MS);
        unfiltered.run_for(50 * MS);
        prop_assert_eq!(filtered.terminal.status(), unfiltered.terminal.status());
        prop_assert_eq!(filtered.peer.status(), unfiltered.peer.status());
        prop_assert_eq!(filtered.monitored, unfiltered.monitored);
        prop_assert_eq!(filtered.responses, unfiltered.responses);
    }

    #[test]
    fn packing_transmissions_changes_no_saved_state(
        faults in vec(any_fault(), 0..3),
        // Each step may disturb its message, and has the pauses after which the states are compared.
        steps in vec((any_disturbed_message(), any::<bool>(), vec(0..150 * US, 1..4)), 1..8),
        restores in any::<bool>(),
    ) {
        let mut packed = bench_with_chip();
        packed.faults = faults.clone();
        let mut whole = bench_with_chip();
        whole.faults = faults;
        whole.packs = false;
        for (message, is_disturbed, pauses) in steps {
            if is_disturbed {
                prop_assert_eq!(message.play(&mut packed), message.play(&mut whole));
            } else {
                packed.begin(&message.request);
                whole.begin(&message.request);
            }
            for pause in pauses {
                packed.run_for(pause);
                whole.run_for(pause);
                prop_assert_eq!(packed.saved_state(), whole.saved_state());
            }
            if restores {
                packed.save_and_restore();
            }
        }
        prop_assert_eq!(packed.monitored, whole.monitored);
    }

    #[test]
    fn receivers_take_any_bytes(
        steps in vec((any_request(), any_bytes(), any::<bool>(), 0..100 * US), 1..10),
    ) {
        let mut bench = bench_with_chip();
        for (request, bytes, goes_through_wire, pause) in steps {
            bench.begin(&request);
            match Transmission::decode(&bytes) {
                Some(transmission) if goes_through_wire => bench.send_to_wire(transmission),
                Some(update) => bench.send_to_receivers(update, None),
                None => {}
            }
            bench.run_for(pause);
        }
        // This is past the latest time that decoding allows.
        bench.run_for(1 << 62);
        for message in bench.monitored {
            prop_assert!(message.start < message.end);
            // A receiver takes at most 36 words in a row, and one of them is the status word.
            prop_assert!(message.response_data().len() < 36);
        }
    }

    #[test]
    fn the_chip_takes_any_registers_and_ram(
        ram in vec(any_ram_word(), 0x100),
        register_values in vec(any_register_value(), 32),
        chip_mode in select(&[operation::CONTROLLER, CHIP_AS_TERMINAL]),
        // Each step has a register's number, which may be past the 32 that exist, and a value.
        steps in vec((0..40usize, any::<u16>(), any_request()), 1..20),
    ) {
        let mut bench = Bench::new();
        // The words wrap round the end of RAM.
        bench.ram.write_block(0xFFF0, &ram);
        for (number, &value) in register_values.iter().enumerate() {
            if number != register::CONTROL {
                bench.write_chip(number, value);
            }
        }
        let run_setting = register_values[register::CONTROL] & !control::RESET | control::RUN;
        for (number, value, request) in steps {
            bench.write_chip(register::OPERATION, chip_mode);
            bench.write_chip(register::CONTROL, run_setting);
            bench.write_chip(number, value);
            bench.exchange(&request);
        }
        bench.write_chip(register::CONTROL, 0);
        assert_recovers(&mut bench);
    }
}

#[test]
fn words_out_of_order_do_not_keep_a_terminal_awake() {
    let mut bench = Bench::new();
    let command = Word::command(mode_command(BROADCAST, mode::SYNCHRONIZE).0);
    let mut update = Transmission::new(Channel::A, 0, 200 * US, [command, Word::data(0), command]);
    update.words[1].start = 900 * US;
    bench.send_to_receivers(update, None);
    bench.run_for(MS);
    assert_eq!(bench.device.modes, [(mode::SYNCHRONIZE, None)]);
}

#[test]
fn the_wire_holds_a_limited_number_of_future_words() {
    let mut wire = Wire::default();
    let mut most_words = 0;
    for second in 1..10 {
        let start = second * 1000 * MS;
        let transmission = Transmission::new(Channel::A, 0, start, [Word::data(0); 5000]);
        most_words = most_words.max(wire.carry(transmission, 0).words.len());
    }
    // 45,000 words were announced, and this is the wire's limit.
    assert_eq!(most_words, 1 << 14);
}
