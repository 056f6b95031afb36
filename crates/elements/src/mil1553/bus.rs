//! The two cables of a bus, with the faults that spoil what passes, and a monitor.

use flatsat_mil1553::{
    self as mil1553, Channel, Fault, MessageErrors, Monitor, RecipientFilter, Wire,
};
use serde::{Deserialize, Serialize};

use super::{burst, carries, news};
use flatsat_base::refuse;
use flatsat_base::time::{MILLISECOND, seconds};
use flatsat_base::{Error, Result};
use flatsat_kernel::{
    Blueprint, Context, Element, Kind, Machine, Message, Port, PortId, PortType, ValueType,
    Variable, serde_state,
};

const STUBS: PortId = 0;
const FAULTS: PortId = 1;

const DEAD: [&str; 2] = ["dead_a", "dead_b"];

/// Faults that can be waiting on one bus.
const MAX_FAULTS: usize = 1_000;

/// The monitor's variable `words` holds this many of a message's: the longest legal one has 36.
pub const SHOWN_WORDS: u32 = 40;

/// The errors in the order of their bits in the variable `errors`.
pub const ERROR_NAMES: [&str; 5] = [
    "response_timeout",
    "format_error",
    "word_count_error",
    "sync_error",
    "invalid_word",
];

pub fn error_bits(errors: MessageErrors) -> u8 {
    let MessageErrors {
        response_timeout,
        format,
        word_count,
        sync,
        invalid_word,
    } = errors;
    (0..)
        .zip([response_timeout, format, word_count, sync, invalid_word])
        .map(|(bit, set)| u8::from(set) << bit)
        .sum()
}

/// Variables that show the last message that an element has seen.
pub fn message_variables<E: Element>(last: fn(&E) -> &mil1553::Message) -> [Variable; 7] {
    let help =
        "The last message's errors: 1 no response, 2 format, 4 word count, 8 sync, 16 invalid word";
    [
        Variable::new(
            "channel",
            ValueType::Choice(&["A", "B"]),
            "The last message's channel",
            move |e: &E, _| ["A", "B"][last(e).channel as usize],
        ),
        Variable::new(
            "start",
            ValueType::Integer,
            "When it began, from the craft's creation",
            move |e: &E, _| last(e).start,
        )
        .unit("ns"),
        Variable::new(
            "errors",
            ValueType::Unsigned { bits: 5 },
            help,
            move |e: &E, _| error_bits(last(e).errors),
        ),
        Variable::new(
            "between_terminals",
            ValueType::FLAG,
            "It had two commands",
            move |e: &E, _| last(e).between_terminals,
        ),
        Variable::new(
            "length",
            ValueType::Integer,
            "How many words it had",
            move |e: &E, _| last(e).words.len(),
        ),
        Variable::new(
            "words",
            ValueType::Unsigned { bits: 16 },
            "Its words, in bus order",
            move |e: &E, at| last(e).words.get(at.index).copied().unwrap_or(0),
        )
        .array(SHOWN_WORDS),
        Variable::new(
            "response_times",
            ValueType::Integer,
            "Those of its status words, or 0",
            move |e: &E, at| last(e).responses.get(at.index).map_or(0, |&(_, time)| time),
        )
        .array(2)
        .unit("ns"),
    ]
}

pub fn kind() -> Kind {
    Kind::new(
        "mil1553_bus",
        "A dual-redundant MIL-STD-1553B bus, with a monitor and faults to inject",
        |options| {
            let timeout = options.duration("timeout")?;
            if !(mil1553::NO_RESPONSE..=MILLISECOND).contains(&timeout) {
                refuse!("option `timeout` must be from 14 us to 1 ms");
            }
            let bus = Bus {
                wire: Wire::default(),
                audience: RecipientFilter::default(),
                faults: Vec::new(),
                monitor: Monitor::new(timeout),
                log: options.get("log")?,
                seen: Seen::default(),
            };
            let dead = |(channel, name): (usize, &str)| {
                Variable::new(
                    name,
                    ValueType::FLAG,
                    "The channel is cut, and carries nothing",
                    move |bus: &Bus, _| bus.wire.dead[channel],
                )
                .fault_switch()
                .writable(move |bus: &mut Bus, _, value| {
                    bus.wire.dead[channel] = value.integer() != 0
                })
            };
            let count = |name, help, get: fn(&Bus) -> u64| {
                Variable::new(name, ValueType::Integer, help, move |bus: &Bus, _| get(bus))
            };
            Ok(Blueprint::new(bus)
                .ports([
                    Port::output(
                        "stubs",
                        carries(),
                        "To the `bus` of each controller and terminal",
                    )
                    .sends_only_in_reply(&[STUBS], 0),
                    Port::input(
                        "faults",
                        PortType::Bytes,
                        "Faults to inject, which `bus_fault` sends",
                    ),
                ])
                .variables(DEAD.into_iter().enumerate().map(dead))
                .variables([
                    count("messages", "Messages that the monitor has seen", |bus| {
                        bus.seen.messages
                    }),
                    count("bad_messages", "Those with an error", |bus| {
                        bus.seen.bad_messages
                    }),
                    count("stray_words", "Words that were in no message", |bus| {
                        bus.monitor.stray_words
                    }),
                    count(
                        "faults_struck",
                        "Transmissions that a fault has spoilt",
                        |bus| bus.seen.faults_struck,
                    ),
                    count(
                        "busy_time",
                        "Nanoseconds that its messages have taken",
                        |bus| bus.seen.busy_time,
                    ),
                    Variable::new(
                        "words_sent",
                        ValueType::Integer,
                        "Data words sent by each terminal",
                        |bus: &Bus, at| bus.seen.words_sent[at.index],
                    )
                    .array(32),
                ])
                .variables(message_variables(|bus: &Bus| &bus.seen.last))
                .timer())
        },
    )
    .option(
        "timeout",
        "14 us",
        "How long the monitor waits for a response",
    )
    .option("log", false, "Prints a line for each message")
}

fn check_is_bus(machine: &Machine, bus: &str) -> Result<()> {
    let element = &machine.elements()[machine.element(bus)?];
    if element.kind != "mil1553_bus" {
        refuse!("`{bus}` is a {}, not a mil1553_bus", element.kind);
    }
    Ok(())
}

/// Adds a fault to a bus or, given none, clears them all.
pub fn inject_fault(machine: &mut Machine, bus: &str, fault: Option<&Fault>) -> Result<()> {
    check_is_bus(machine, bus)?;
    let bytes = serde_json::to_vec(&fault).map_err(|cause| Error::new(cause.to_string()))?;
    machine.inject(
        machine.port(&format!("{bus}.faults"))?,
        Message::burst(&bytes),
    );
    Ok(())
}

/// Cuts a channel of a bus, or mends it.
pub fn cut(machine: &mut Machine, bus: &str, channel: Channel, dead: bool) -> Result<()> {
    check_is_bus(machine, bus)?;
    machine.poke(
        machine.handle(&format!("{bus}.{}", DEAD[channel as usize]))?,
        dead.into(),
    )
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Seen {
    messages: u64,
    bad_messages: u64,
    faults_struck: u64,
    busy_time: u64,
    words_sent: [u64; 32],
    last: mil1553::Message,
}

#[derive(Clone, Serialize, Deserialize)]
struct Bus {
    wire: Wire,
    audience: RecipientFilter,
    faults: Vec<Fault>,
    monitor: Monitor,
    log: bool,
    seen: Seen,
}

impl Bus {
    fn spread(
        &mut self,
        news: &mil1553::Transmission,
        cause: Option<mil1553::Origin>,
        cx: &mut Context,
    ) {
        let due = self.monitor.next_event();
        self.monitor.hear(news);
        cx.send(
            STUBS,
            burst(Some(self.audience.recipients(news, cause)), news),
        );
        let next = self.monitor.next_event();
        if next != due {
            cx.wake_at(next);
        }
    }

    fn note(&mut self, message: mil1553::Message, cx: &mut Context) {
        if self.log {
            let words: String = message
                .words
                .iter()
                .map(|word| format!(" {word:04X}"))
                .collect();
            let errors = (0..)
                .zip(ERROR_NAMES)
                .filter(|(bit, _)| error_bits(message.errors) >> bit & 1 != 0);
            let errors: String = errors.map(|(_, name)| format!(" {name}")).collect();
            cx.print(format!(
                "{:.9} {} {:?}{words}{errors}",
                seconds(message.start),
                cx.name(),
                message.channel
            ));
        }
        self.seen.messages += 1;
        self.seen.bad_messages += u64::from(message.errors.any());
        self.seen.busy_time += message.end - message.start;
        if let Some(status) = message.statuses().next() {
            self.seen.words_sent[usize::from(status >> 11)] += message.response_data().len() as u64;
        }
        self.seen.last = message;
        cx.announce();
    }
}

impl Element for Bus {
    fn reset(&mut self, cx: &mut Context) {
        (self.faults, self.wire.dead) = (Vec::new(), [false; 2]);
        self.poked(cx);
    }

    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        if port == FAULTS {
            return match serde_json::from_slice::<Option<Fault>>(message.bytes()) {
                Ok(None) => self.faults.clear(),
                Ok(Some(fault)) if self.faults.len() < MAX_FAULTS && fault.is_within_limits() => {
                    self.faults.push(fault)
                }
                _ => cx.fail(Error::new(format!(
                    "it takes up to {MAX_FAULTS} faults, as `bus_fault` gives them"
                ))),
            };
        }
        let Some(mut transmission) = news(&message) else {
            return;
        };
        self.faults.retain_mut(|fault| {
            self.seen.faults_struck += u64::from(fault.apply(&mut transmission));
            fault.count != Some(0)
        });
        let cause = transmission.origin();
        let news = self.wire.carry(transmission, cx.now());
        self.spread(&news, Some(cause), cx);
    }

    /// One message an instant, so that whoever watches the variables misses none.
    fn wake(&mut self, cx: &mut Context) {
        if let Some(message) = self.monitor.advance(cx.now()) {
            self.note(message, cx);
        }
        cx.wake_at(self.monitor.next_event());
    }

    fn poked(&mut self, cx: &mut Context) {
        for channel in Channel::BOTH {
            self.spread(&self.wire.view(channel, cx.now()), None, cx);
        }
    }

    serde_state!();
}
