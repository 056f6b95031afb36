//! The messages of a MIL-STD-1553 bus, as traces, breakpoints, recordings and the console see them.
//!
//! The bus element shows each message in its variables, and this file reads it back from their
//! values. A *recording* is an IRIG 106 Chapter 10 file, which counts time in [`TICK`]s. A
//! *channel* is one of the bus's two redundant cables, A and B. A *recorder channel* is instead the
//! number of the whole bus in a recording.

use flatsat_base::time::Nanos;
use flatsat_formats::ch10::{self, TICK};
use flatsat_kernel::Value;
use flatsat_mil1553::{Channel, Command, mode};

use super::last_message::ERROR_NAMES;
use crate::bus_protocol::{BusProtocol, Recorder, Summary, Traffic};

/// The function of a mode code (MIL-STD-1553B, table I).
fn mode_code_name(code: u8) -> &'static str {
    match code {
        mode::DYNAMIC_BUS_CONTROL => "dynamic bus control",
        mode::SYNCHRONIZE => "synchronize",
        mode::TRANSMIT_STATUS => "transmit status word",
        mode::SELF_TEST => "initiate self test",
        mode::SHUT_DOWN_TRANSMITTER => "transmitter shutdown",
        mode::OVERRIDE_SHUTDOWN => "override transmitter shutdown",
        mode::INHIBIT_TERMINAL_FLAG => "inhibit terminal flag bit",
        mode::OVERRIDE_INHIBIT => "override inhibit terminal flag bit",
        mode::RESET => "reset remote terminal",
        mode::TRANSMIT_VECTOR => "transmit vector word",
        mode::SYNCHRONIZE_WITH_DATA => "synchronize with data word",
        mode::TRANSMIT_LAST_COMMAND => "transmit last command",
        mode::TRANSMIT_BUILT_IN_TEST => "transmit BIT word",
        mode::SHUT_DOWN_SELECTED => "selected transmitter shutdown",
        mode::OVERRIDE_SELECTED => "override selected transmitter shutdown",
        _ => "reserved mode code",
    }
}

/// The latest message, as the bus element's variables show it.
struct ShownMessage<'a> {
    channel: &'a Value,
    /// A bit for each of [`ERROR_NAMES`].
    error_bits: i64,
    words: &'a [Value],
}

impl<'a> ShownMessage<'a> {
    const VARIABLES: [&'static str; 4] = ["channel", "errors", "length", "words"];

    fn of(traffic: &Traffic<'a>) -> Option<Self> {
        let [channel, errors, length, Value::List(words), ..] = traffic.values[..] else {
            return None;
        };
        Some(Self {
            channel,
            error_bits: errors.integer(),
            words: &words[..words.len().min(length.integer() as usize)],
        })
    }

    fn words(&self) -> impl Iterator<Item = u16> {
        self.words.iter().map(|word| word.integer() as u16)
    }

    fn command(&self) -> Option<Command> {
        self.words().next().map(Command)
    }

    fn error_names(&self) -> impl Iterator<Item = &'static str> {
        let names_by_bit = ERROR_NAMES.into_iter().enumerate();
        names_by_bit
            .filter(|(bit, _)| self.error_bits >> bit & 1 != 0)
            .map(|(_, name)| name)
    }
}

/// What a recording needs to know of a message besides its words.
struct Details<'a> {
    start: Nanos,
    is_between_terminals: bool,
    /// The response times of the two status words, in nanoseconds.
    response_times: &'a [Value],
}

impl<'a> Details<'a> {
    /// The count `messages` is not used. It is listed because it changes with every message, so
    /// that a recording notices even a message that is just like the last.
    const VARIABLES: [&'static str; 4] =
        ["start", "between_terminals", "response_times", "messages"];

    fn of(traffic: &Traffic<'a>) -> Option<Self> {
        let values = traffic.values.get(ShownMessage::VARIABLES.len()..)?;
        let [start, between_terminals, Value::List(response_times), _] = *values else {
            return None;
        };
        Some(Self {
            start: start.integer() as Nanos,
            is_between_terminals: between_terminals.integer() != 0,
            response_times,
        })
    }
}

fn to_record(traffic: &Traffic, recorder_channel: u16) -> Option<ch10::Message> {
    let message = ShownMessage::of(traffic)?;
    let details = Details::of(traffic)?;
    let channel = if *message.channel == "B".into() {
        Channel::B
    } else {
        Channel::A
    };
    let gap = |index: usize| {
        let ticks = details.response_times[index].integer() as u64 / TICK;
        u8::try_from(ticks).unwrap_or(u8::MAX)
    };
    Some(ch10::Message {
        channel: recorder_channel,
        rtc: details.start / TICK,
        block_status: ch10::Message::status_of(
            channel,
            details.is_between_terminals,
            message.error_names(),
        ),
        gaps: [gap(0), gap(1)],
        words: message.words().collect(),
    })
}

/// The protocol of the kind `mil1553_bus`.
pub(super) struct Mil1553Protocol;

impl BusProtocol for Mil1553Protocol {
    fn name(&self) -> &str {
        "1553"
    }

    fn variables(&self) -> &'static [&'static str] {
        &ShownMessage::VARIABLES
    }

    fn detail_variables(&self) -> &'static [&'static str] {
        &Details::VARIABLES
    }

    fn field_names(&self) -> &'static [&'static str] {
        &["channel", "errors", "words", "terminal", "subaddress"]
    }

    fn field(&self, traffic: &Traffic, name: &str) -> Option<Value> {
        let message = ShownMessage::of(traffic)?;
        match name {
            "channel" => Some(message.channel.clone()),
            "errors" => Some(message.error_bits.into()),
            "words" => Some(Value::List(message.words.to_vec())),
            "terminal" => Some(message.command()?.terminal().into()),
            "subaddress" => Some(message.command()?.subaddress().into()),
            _ => None,
        }
    }

    fn channel(&self, traffic: &Traffic) -> Option<String> {
        Some(ShownMessage::of(traffic)?.channel.to_string())
    }

    fn contents(&self, traffic: &Traffic) -> Option<String> {
        let message = ShownMessage::of(traffic)?;
        let mut parts: Vec<String> = message.words().map(|word| format!("{word:04X}")).collect();
        parts.extend(message.error_names().map(String::from));
        Some(parts.join(" "))
    }

    fn summary(&self, traffic: &Traffic) -> Option<Summary> {
        let message = ShownMessage::of(traffic)?;
        // The record only serves to describe the message, so its channel does not matter.
        let any_channel = 0;
        let record = to_record(traffic, any_channel)?;
        Some(Summary {
            start: Some(Details::of(traffic)?.start),
            transfer: record.transfer(),
            data: record.contents().to_string().trim_start().into(),
            errors: message.error_names().collect(),
            terminals: record.commands().map(Command::terminal).collect(),
            command: message
                .command()
                .and_then(Command::mode_code)
                .map(mode_code_name),
            ..Summary::default()
        })
    }

    fn busy_time_variable(&self) -> Option<&'static str> {
        Some("busy_time")
    }

    fn recorder(&self) -> Option<Recorder> {
        Some(to_record)
    }
}
