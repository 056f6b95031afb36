//! Shows a recorded MIL-STD-1553 message as a line of text, or as JSON.
//!
//! In the text, `BC` is the bus controller, and `RT5/2` is subaddress 2 of remote terminal 5.
//!
//! The messages come from an IRIG 106 Chapter 10 recording. A message's `channel` is the recorder's
//! number for the whole bus, and its `bus` says which of that bus's two cables, A or B, was used.

use std::fmt;

use flatsat_mil1553::{Channel, Command, status};
use serde::Serialize;

use super::message::Message;

/// The heading of a listing. The caller writes the column of seconds, and the [`Message`] the rest.
pub const HEADING: &str =
    "       seconds  ch bus  transfer                words (~ response time in us)";

/// The width of the `transfer` column, in characters.
const TRANSFER_WIDTH: usize = 23;

/// The bits of a terminal's status word, with their names.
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

/// A message in the form in which a listing in JSON has it.
#[derive(Serialize)]
pub struct JsonLine<'a> {
    channel: u16,
    /// The recorder's relative time counter, in ticks of 100 ns.
    rtc: u64,
    bus: Channel,
    words: &'a [u16],
    errors: Vec<&'static str>,
}

impl<'a> From<&'a Message> for JsonLine<'a> {
    fn from(message: &'a Message) -> Self {
        Self {
            channel: message.channel,
            rtc: message.rtc,
            bus: message.bus(),
            words: &message.words,
            errors: message.errors().collect(),
        }
    }
}

impl Message {
    /// Says who sends how many words to whom, as in `BC > RT5/2 x3` or `RT5 mode 2`.
    pub fn transfer(&self) -> String {
        let mut commands = self.commands();
        let Some(first) = commands.next() else {
            return String::new();
        };
        let count = first.data_words();
        if let Some(sender) = commands.next() {
            format!("{} > {} x{count}", endpoint(sender), endpoint(first))
        } else if let Some(code) = first.mode_code() {
            format!("{} mode {code}", terminal(first))
        } else if first.is_transmit() {
            format!("{} > BC x{count}", endpoint(first))
        } else {
            format!("BC > {} x{count}", endpoint(first))
        }
    }

    /// Shows the words in hexadecimal, each after a space. A status word has its response time
    /// before it, and the names of its set bits after it.
    pub fn contents(&self) -> impl fmt::Display {
        fmt::from_fn(|f| self.write_contents(f))
    }

    fn write_contents(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let response_words: usize = self.responses().map(|response| response.words.len()).sum();
        let controller_words = &self.words[..self.words.len() - response_words];
        write_words(f, controller_words)?;
        for response in self.responses() {
            let Some((status_word, data)) = response.words.split_first() else {
                continue;
            };
            let microseconds = response.time as f64 / 1e3;
            write!(f, " ~{microseconds:.1} {status_word:04X}")?;
            for (bit, name) in STATUS_BITS {
                if status_word & bit != 0 {
                    write!(f, " ({name})")?;
                }
            }
            write_words(f, data)?;
        }
        Ok(())
    }
}

fn write_words(f: &mut fmt::Formatter<'_>, words: &[u16]) -> fmt::Result {
    for word in words {
        write!(f, " {word:04X}")?;
    }
    Ok(())
}

/// Names the terminal to which a command is addressed.
fn terminal(command: Command) -> String {
    if command.is_broadcast() {
        "all".into()
    } else {
        format!("RT{}", command.terminal())
    }
}

/// Names the terminal and the subaddress to which a command is addressed.
fn endpoint(command: Command) -> String {
    format!("{}/{}", terminal(command), command.subaddress())
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:3}  {:?}   ", self.channel, self.bus())?;
        write!(f, "{:TRANSFER_WIDTH$}{}", self.transfer(), self.contents())?;
        for error in self.errors() {
            write!(f, " !{error}")?;
        }
        Ok(())
    }
}
