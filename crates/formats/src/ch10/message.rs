//! A 1553 message as a format 1 packet holds it.

use flatsat_mil1553::{Channel, Command};

use super::packet::number;
use super::{CLOCK_MASK, TICK};

// The bits of the block status word.
const ON_B: u16 = 1 << 13;
const MESSAGE_ERROR: u16 = 1 << 12;
const BETWEEN_TERMINALS: u16 = 1 << 11;
const TIMEOUT: u16 = 1 << 9;

const ERRORS: [(&str, u16); 6] = [
    ("message_error", MESSAGE_ERROR),
    ("response_timeout", TIMEOUT),
    ("format_error", 1 << 10),
    ("word_count_error", 1 << 5),
    ("sync_error", 1 << 4),
    ("invalid_word", 1 << 3),
];

/// The time stamp, block status, response times and length that go before a message's words.
const HEADER_BYTES: usize = 14;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// The recorder's channel, which stands for one dual-redundant bus.
    pub channel: u16,
    /// The recorder's clock.
    pub rtc: u64,
    pub block_status: u16,
    /// The response times of the first and second status words, in ticks.
    pub gaps: [u8; 2],
    /// In bus order, without sync or parity.
    pub words: Vec<u16>,
}

/// What a terminal did about a command.
pub struct Response<'a> {
    pub command: Command,
    /// The status word and any data; none for a silence.
    pub words: &'a [u16],
    /// Nanoseconds.
    pub time: u64,
}

impl Message {
    /// A block status word. Any of the named `errors` also makes a message error.
    pub fn status_of<'a>(
        bus: Channel,
        between_terminals: bool,
        errors: impl Iterator<Item = &'a str>,
    ) -> u16 {
        let errors = errors.filter_map(|name| ERRORS.into_iter().find(|&(known, _)| known == name));
        let format =
            u16::from(bus == Channel::B) * ON_B + u16::from(between_terminals) * BETWEEN_TERMINALS;
        errors.fold(format, |status, (_, bit)| status | bit | MESSAGE_ERROR)
    }

    pub fn bus(&self) -> Channel {
        if self.block_status & ON_B != 0 {
            Channel::B
        } else {
            Channel::A
        }
    }

    pub fn errors(&self) -> impl Iterator<Item = &'static str> {
        ERRORS
            .into_iter()
            .filter(|(_, bit)| self.block_status & bit != 0)
            .map(|(name, _)| name)
    }

    /// One, or the receiver's and then the sender's.
    pub fn commands(&self) -> impl Iterator<Item = Command> {
        self.words
            .iter()
            .take(1 + usize::from(self.block_status & BETWEEN_TERMINALS != 0))
            .copied()
            .map(Command)
    }

    /// One for each command that is not a broadcast, in bus order. A recording does not say who sent a word, so they
    /// are told by position.
    pub fn responses(&self) -> impl Iterator<Item = Response<'_>> {
        let mut commands = self.commands();
        let (first, second) = (commands.next(), commands.next());
        let first = first.filter(|command| !command.is_broadcast());
        let rest = &self.words[self.commands().count()..];
        let last_length = match first.filter(|_| self.block_status & TIMEOUT == 0) {
            Some(command) if command.is_transmit() && second.is_none() => rest.len(),
            // A receiver that answered had the right count (4.4.3.6), so any more words are its own.
            Some(command) => {
                let before = command.data_words() + usize::from(second.is_some());
                rest.len().saturating_sub(before).max(rest.len().min(1))
            }
            None => 0,
        };
        let (earlier, last) = rest.split_at(rest.len() - last_length);
        let parts = [
            second.map(|command| (command, earlier)),
            first.map(|command| (command, last)),
        ];
        let response = |((command, words), gap)| Response {
            command,
            words,
            time: u64::from(gap) * TICK,
        };
        parts.into_iter().flatten().zip(self.gaps).map(response)
    }

    pub(super) fn encoded_length(&self) -> usize {
        HEADER_BYTES + 2 * self.words.len()
    }

    pub(super) fn encode(&self, bytes: &mut Vec<u8>) {
        bytes.extend((self.rtc & CLOCK_MASK).to_le_bytes());
        bytes.extend(self.block_status.to_le_bytes());
        bytes.extend(self.gaps);
        bytes.extend((2 * self.words.len() as u16).to_le_bytes());
        bytes.extend(self.words.iter().flat_map(|word| word.to_le_bytes()));
    }

    /// The messages in a packet's data, unless their count and lengths do not fit it.
    pub(super) fn decode_all(channel: u16, data: &[u8]) -> Option<Vec<Self>> {
        let (opening, mut rest) = data.split_first_chunk::<4>()?;
        let decode = |_| {
            let (header, after) = rest.split_first_chunk::<HEADER_BYTES>()?;
            let (words, after) = after.split_at_checked(number(&header[12..]) as usize)?;
            let (words, []) = words.as_chunks() else {
                return None;
            };
            rest = after;
            Some(Self {
                channel,
                rtc: number(&header[..6]),
                block_status: number(&header[8..10]) as u16,
                gaps: [header[10], header[11]],
                words: words.iter().copied().map(u16::from_le_bytes).collect(),
            })
        };
        let messages = (0..number(&opening[..3]))
            .map(decode)
            .collect::<Option<_>>()?;
        // Some recorders count filler as data.
        (rest.len() < HEADER_BYTES || rest.iter().all(|byte| [0, 0xFF].contains(byte)))
            .then_some(messages)
    }
}
