//! Injected faults, which corrupt transmissions on their way onto the wire.
//!
//! A *transmission* is the words that one sender puts on a MIL-STD-1553 bus in one go. To *babble*
//! is to go on sending past the end of a message.

use serde::{Deserialize, Serialize};

use crate::Nanos;
use crate::transmission::{Channel, Transmission};
use crate::word::{Defect, WORD_TIME};

/// What a [`Fault`] does to a transmission.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FaultKind {
    /// The word's parity bit is inverted.
    Parity,
    /// The word has the other sync: data for a command or status word, and the reverse.
    Sync,
    /// One bit of the word lacks the change of level that Manchester code has in the middle of
    /// every bit.
    Manchester,
    /// The word is one bit short.
    BitCount,
    /// The transmission has this many more data words, or fewer if the number is negative.
    WordCount(i8),
    /// The word, and all after it, come this much later. On a status word this is a late response.
    Late(Nanos),
    /// Nothing reaches the wire.
    NoResponse,
    /// The sender adds data words until the transmission has lasted this long.
    Babble(Nanos),
}

/// A fault, and the transmissions that it applies to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    /// What the fault does.
    pub kind: FaultKind,
    /// Limits the fault to one channel.
    pub channel: Option<Channel>,
    /// If true, the fault applies to what the controller sends. If false, it applies to terminals'
    /// responses.
    pub in_commands: bool,
    /// Limits the fault to the responses of one terminal, or to the commands addressed to it.
    pub terminal: Option<u8>,
    /// The position of the word to corrupt, where 0 is the command or status word. A transmission
    /// that is too short to have this word passes unharmed.
    pub word: usize,
    /// How many more transmissions the fault corrupts. `None` means all of them.
    pub count: Option<u64>,
}

impl Fault {
    /// The longest delay or babble.
    pub const MAX_TIME: Nanos = 100_000_000;

    /// Returns whether any delay or babble is at most [`Fault::MAX_TIME`].
    pub fn is_within_limits(&self) -> bool {
        match self.kind {
            FaultKind::Late(time) | FaultKind::Babble(time) => time <= Self::MAX_TIME,
            _ => true,
        }
    }

    fn applies_to(&self, transmission: &Transmission) -> bool {
        let is_from_controller = transmission.terminal.is_none();
        self.count != Some(0)
            && self.word < transmission.words.len()
            && self.in_commands == is_from_controller
            && self
                .channel
                .is_none_or(|channel| channel == transmission.channel)
            && self
                .terminal
                .is_none_or(|address| involves_terminal(transmission, address))
    }

    /// Corrupts `transmission` if the fault applies to it. Returns whether it did.
    pub fn apply(&mut self, transmission: &mut Transmission) -> bool {
        if !self.applies_to(transmission) {
            return false;
        }
        if let Some(count) = &mut self.count {
            *count -= 1;
        }
        let words = &mut transmission.words;
        let target = &mut words[self.word].word;
        match self.kind {
            FaultKind::Parity => *target = target.with_defect(Defect::Parity),
            FaultKind::Sync => *target = target.with_defect(Defect::Sync),
            FaultKind::Manchester => *target = target.with_defect(Defect::Manchester),
            FaultKind::BitCount => *target = target.with_defect(Defect::BitCount),
            FaultKind::WordCount(change) if change < 0 => {
                // The command or status word always stays.
                let length = words.len().saturating_add_signed(change.into()).max(1);
                words.truncate(length);
            }
            FaultKind::WordCount(extra_words) => transmission.pad(extra_words as usize),
            FaultKind::Late(delay) => {
                for timed in &mut words[self.word..] {
                    timed.start += delay;
                }
            }
            FaultKind::NoResponse => words.truncate(0),
            FaultKind::Babble(duration) => {
                let babble_end = words[0].start + duration;
                let extra_time = babble_end.saturating_sub(transmission.end());
                transmission.pad((extra_time / WORD_TIME) as usize);
            }
        }
        true
    }
}

/// Returns whether the terminal at `address` sends `transmission`, or is commanded by it.
fn involves_terminal(transmission: &Transmission, address: u8) -> bool {
    if let Some(sending_terminal) = transmission.terminal {
        return sending_terminal == address;
    }
    // A transfer between terminals begins with two commands.
    let first_words = transmission.words.iter().take(2);
    let mut commands = first_words.filter_map(|timed| timed.word.as_command());
    commands.any(|command| command.terminal() == address)
}
