//! A message as a line of text, and as JSON.

use std::fmt;

use flatsat_mil1553::{Channel, Command, status};
use serde::Serialize;

use super::message::Message;

/// The columns of a listing: the time, which its caller writes, and those of a message.
pub const HEADING: &str =
    "       seconds  ch bus  transfer                words (~ response time in us)";

const TRANSFER_WIDTH: usize = 23;

const STATUS_BITS: [(u16, &str); 8] = [
    (status::MESSAGE_ERROR, "message error"),
    (status::INSTRUMENTATION, "instrumentation"),
    (status::SERVICE_REQUEST, "service request"),
    (status::BROADCAST_RECEIVED, "broadcast received"),
    (status::BUSY, "busy"),
    (status::SUBSYSTEM_FLAG, "subsystem flag"),
    (status::CONTROL_ACCEPTED, "control accepted"),
    (status::TERMINAL_FLAG, "terminal flag"),
];

#[derive(Serialize)]
pub struct JsonLine<'a> {
    channel: u16,
    rtc: u64,
    bus: Channel,
    words: &'a [u16],
    errors: Vec<&'static str>,
}

impl<'a> From<&'a Message> for JsonLine<'a> {
    fn from(message: &'a Message) -> Self {
        let Message {
            channel,
            rtc,
            ref words,
            ..
        } = *message;
        Self {
            channel,
            rtc,
            bus: message.bus(),
            words,
            errors: message.errors().collect(),
        }
    }
}

fn terminal(command: Command) -> String {
    if command.is_broadcast() {
        "all".into()
    } else {
        format!("RT{}", command.terminal())
    }
}

impl Message {
    /// Who sends how many words to whom.
    pub fn transfer(&self) -> String {
        let end = |command: Command| format!("{}/{}", terminal(command), command.subaddress());
        let mut commands = self.commands();
        let Some(first) = commands.next() else {
            return String::new();
        };
        let (from, to) = match (commands.next(), first.mode_code()) {
            (Some(sender), _) => (end(sender), end(first)),
            (None, Some(code)) => return format!("{} mode {code}", terminal(first)),
            (None, None) if first.is_transmit() => (end(first), "BC".into()),
            (None, None) => ("BC".into(), end(first)),
        };
        format!("{from} > {to} x{}", first.data_words())
    }

    /// Its words, with each response's time and the names of its status bits. Each has a space before it.
    pub fn contents(&self) -> impl fmt::Display {
        fmt::from_fn(|f| {
            let answered: usize = self.responses().map(|response| response.words.len()).sum();
            self.words[..self.words.len() - answered]
                .iter()
                .try_for_each(|word| write!(f, " {word:04X}"))?;
            for response in self.responses() {
                let Some((status, data)) = response.words.split_first() else {
                    continue;
                };
                write!(f, " ~{:.1} {status:04X}", response.time as f64 / 1e3)?;
                let mut bits = STATUS_BITS.iter().filter(|(bit, _)| status & bit != 0);
                bits.try_for_each(|(_, name)| write!(f, " ({name})"))?;
                data.iter().try_for_each(|word| write!(f, " {word:04X}"))?;
            }
            Ok(())
        })
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{:3}  {:?}   {:TRANSFER_WIDTH$}{}",
            self.channel,
            self.bus(),
            self.transfer(),
            self.contents()
        )?;
        self.errors().try_for_each(|error| write!(f, " !{error}"))
    }
}
