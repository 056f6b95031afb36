//! A MIL-STD-1553 message, as a Chapter 10 packet of 1553 format 1 holds it.
//!
//! A message is all the words of one transfer: the bus controller's command, any data, and the
//! status word of each remote terminal that answers. In the packet, these bytes go before them:
//!
//! | Bytes | Field |
//! |---|---|
//! | 0 to 7 | time stamp, of which the relative time counter takes six bytes |
//! | 8, 9 | block status word |
//! | 10, 11 | response times of the two terminals |
//! | 12, 13 | number of bytes in the words |
//!
//! IRIG 106 Chapter 10 is the file format of flight-test recorders. Its times are in ticks of 100
//! ns.

use flatsat_mil1553::{Channel, Command};

use super::packet::little_endian;
use super::{RTC_MASK, TICK};

// The bits of the block status word.
const ON_BUS_B: u16 = 1 << 13;
const MESSAGE_ERROR: u16 = 1 << 12;
const BETWEEN_TERMINALS: u16 = 1 << 11;
const RESPONSE_TIMEOUT: u16 = 1 << 9;

/// The name of each error, and its bit in the block status word.
const ERRORS: [(&str, u16); 6] = [
    ("message_error", MESSAGE_ERROR),
    ("response_timeout", RESPONSE_TIMEOUT),
    ("format_error", 1 << 10),
    ("word_count_error", 1 << 5),
    ("sync_error", 1 << 4),
    ("invalid_word", 1 << 3),
];

const MESSAGE_HEADER_BYTES: usize = 14;

/// One recorded transfer on a bus.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// The recorder's channel, which stands for one dual-redundant bus.
    pub channel: u16,
    /// The recorder's relative time counter at the message, in [`TICK`]s.
    pub rtc: u64,
    /// Flags for the bus that was used, the kind of transfer, and errors.
    pub block_status: u16,
    /// The response times before the first and the second status word, in [`TICK`]s.
    pub gaps: [u8; 2],
    /// The words in the order in which they were on the bus, without sync or parity.
    pub words: Vec<u16>,
}

/// What a remote terminal sent in answer to a command.
pub struct Response<'a> {
    /// The command that was addressed to the terminal.
    pub command: Command,
    /// The status word and then any data. It is empty if the terminal stayed silent.
    pub words: &'a [u16],
    /// The terminal's response time, in nanoseconds.
    pub time: u64,
}

impl Message {
    /// Builds a block status word. Each error, named as [`Message::errors`] names it, also sets the
    /// bit for a message error.
    pub fn status_of<'a>(
        bus: Channel,
        is_between_terminals: bool,
        error_names: impl Iterator<Item = &'a str>,
    ) -> u16 {
        let mut status = 0;
        if bus == Channel::B {
            status |= ON_BUS_B;
        }
        if is_between_terminals {
            status |= BETWEEN_TERMINALS;
        }
        for error_name in error_names {
            if let Some((_, bit)) = ERRORS.iter().find(|(name, _)| *name == error_name) {
                status |= bit | MESSAGE_ERROR;
            }
        }
        status
    }

    /// Which of the two redundant buses carried the message.
    pub fn bus(&self) -> Channel {
        if self.has_flag(ON_BUS_B) {
            Channel::B
        } else {
            Channel::A
        }
    }

    /// The names of the errors that the recorder saw, such as `response_timeout`.
    pub fn errors(&self) -> impl Iterator<Item = &'static str> {
        ERRORS
            .into_iter()
            .filter(|&(_, bit)| self.has_flag(bit))
            .map(|(name, _)| name)
    }

    /// The command word. A transfer between terminals has two: the receiver's, then the sender's.
    pub fn commands(&self) -> impl Iterator<Item = Command> {
        let count = if self.has_flag(BETWEEN_TERMINALS) {
            2
        } else {
            1
        };
        self.words.iter().take(count).copied().map(Command)
    }

    /// The response to each command that is not a broadcast, in the order of the bus.
    ///
    /// A recording does not say who sent a word, so the responses are told apart by position. In a
    /// transfer between terminals the sender answers first, though its command is the second.
    pub fn responses(&self) -> impl Iterator<Item = Response<'_>> {
        let mut commands = self.commands();
        let first_command = commands.next().filter(|command| !command.is_broadcast());
        let sender_command = commands.next();
        let after_commands = &self.words[self.commands().count()..];
        let last_length = match first_command {
            Some(command) => self.last_response_length(command, after_commands.len()),
            None => 0,
        };
        let (earlier_words, last_words) =
            after_commands.split_at(after_commands.len() - last_length);
        let answers = [
            sender_command.map(|command| (command, earlier_words)),
            first_command.map(|command| (command, last_words)),
        ];
        let timed_answers = answers.into_iter().flatten().zip(self.gaps);
        timed_answers.map(|((command, words), gap)| Response {
            command,
            words,
            time: u64::from(gap) * TICK,
        })
    }

    /// Counts the words at the end of the message that are the response to its first `command`.
    /// `word_count` is the number of words that follow the message's command words.
    fn last_response_length(&self, command: Command, word_count: usize) -> usize {
        if self.has_flag(RESPONSE_TIMEOUT) || word_count == 0 {
            return 0;
        }
        let has_sender = self.has_flag(BETWEEN_TERMINALS);
        if command.is_transmit() && !has_sender {
            return word_count;
        }
        // A receiving terminal answers only if it got the right number of words (MIL-STD-1553B,
        // 4.4.3.6). It did answer, so the commanded data came first, and all further words are its
        // response.
        let sender_status_words = usize::from(has_sender);
        let words_before = command.data_words() + sender_status_words;
        word_count.saturating_sub(words_before).max(1)
    }

    fn has_flag(&self, bit: u16) -> bool {
        self.block_status & bit != 0
    }

    pub(super) fn encoded_length(&self) -> usize {
        MESSAGE_HEADER_BYTES + 2 * self.words.len()
    }

    /// Appends the message to a packet's data.
    pub(super) fn encode(&self, data: &mut Vec<u8>) {
        data.extend((self.rtc & RTC_MASK).to_le_bytes());
        data.extend(self.block_status.to_le_bytes());
        data.extend(self.gaps);
        data.extend((2 * self.words.len() as u16).to_le_bytes());
        data.extend(self.words.iter().flat_map(|word| word.to_le_bytes()));
    }

    /// The messages in a packet's data, or `None` if their count and lengths do not fit it.
    pub(super) fn decode_all(channel: u16, data: &[u8]) -> Option<Vec<Self>> {
        // The data opens with a word whose low 24 bits count the messages.
        let (channel_word, mut rest) = data.split_first_chunk::<4>()?;
        let mut messages = Vec::new();
        for _ in 0..little_endian(&channel_word[..3]) {
            let message = Self::decode(channel, rest)?;
            rest = &rest[message.encoded_length()..];
            messages.push(message);
        }
        // Some recorders count filler as data.
        let is_only_filler =
            rest.len() < MESSAGE_HEADER_BYTES || rest.iter().all(|byte| matches!(byte, 0 | 0xFF));
        if is_only_filler { Some(messages) } else { None }
    }

    /// The message with which `bytes` begin.
    fn decode(channel: u16, bytes: &[u8]) -> Option<Self> {
        let (header, rest) = bytes.split_first_chunk::<MESSAGE_HEADER_BYTES>()?;
        let length = little_endian(&header[12..]) as usize;
        let (words, odd_byte) = rest.get(..length)?.as_chunks();
        if !odd_byte.is_empty() {
            return None;
        }
        Some(Self {
            channel,
            rtc: little_endian(&header[..6]),
            block_status: little_endian(&header[8..10]) as u16,
            gaps: [header[10], header[11]],
            words: words.iter().copied().map(u16::from_le_bytes).collect(),
        })
    }
}
