//! Faults that spoil transmissions on their way onto the wire.

use serde::{Deserialize, Serialize};

use crate::Nanos;
use crate::wire::{Channel, Transmission};
use crate::word::{Defect, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FaultKind {
    Parity,
    Sync,
    Manchester,
    /// The word is a bit short.
    BitCount,
    /// So many data words more, or fewer.
    WordCount(i8),
    /// The word, and all after it, come so much later. On a response's first word this is a late response.
    Late(Nanos),
    /// Nothing reaches the wire.
    NoResponse,
    /// The sender goes on sending data words for so long in all.
    Babble(Nanos),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    pub kind: FaultKind,
    /// Only on this channel.
    pub channel: Option<Channel>,
    /// It strikes what the controller sends, and not responses.
    pub in_commands: bool,
    /// Only transmissions from this terminal or, for commands, to it.
    pub terminal: Option<u8>,
    /// The word's position in its transmission, where 0 is the command or status word.
    pub word: usize,
    /// How many more transmissions it strikes; `None` is all.
    pub count: Option<u64>,
}

impl Fault {
    /// The longest delay or babble.
    pub const MAX_TIME: Nanos = 100_000_000;

    pub fn is_within_limits(&self) -> bool {
        !matches!(self.kind, FaultKind::Late(time) | FaultKind::Babble(time) if time > Self::MAX_TIME)
    }

    fn applies_to(&self, transmission: &Transmission) -> bool {
        let addressed = |terminal| {
            transmission
                .words
                .iter()
                .take(2)
                .filter_map(|sent| sent.word.as_command())
                .any(|c| c.terminal() == terminal)
        };
        let party = |terminal| {
            if self.in_commands {
                addressed(terminal)
            } else {
                transmission.terminal == Some(terminal)
            }
        };
        self.count != Some(0)
            && self.word < transmission.words.len()
            && self.in_commands == transmission.terminal.is_none()
            && self
                .channel
                .is_none_or(|channel| channel == transmission.channel)
            && self.terminal.is_none_or(party)
    }

    /// Spoils the transmission if it is one of those meant. Says whether it was.
    pub fn strike(&mut self, transmission: &mut Transmission) -> bool {
        if !self.applies_to(transmission) {
            return false;
        }
        self.count = self.count.map(|count| count - 1);
        let words = &mut transmission.words;
        let mut spoil = |defect| words[self.word].word = words[self.word].word.with(defect);
        match self.kind {
            FaultKind::Parity => spoil(Defect::Parity),
            FaultKind::Sync => spoil(Defect::Sync),
            FaultKind::Manchester => spoil(Defect::Manchester),
            FaultKind::BitCount => spoil(Defect::BitCount),
            FaultKind::WordCount(change @ ..0) => {
                words.truncate(words.len().saturating_add_signed(change.into()).max(1))
            }
            FaultKind::WordCount(change) => transmission.extend((0..change).map(|_| Word::data(0))),
            FaultKind::Late(delay) => words[self.word..]
                .iter_mut()
                .for_each(|sent| sent.start += delay),
            FaultKind::NoResponse => words.truncate(0),
            FaultKind::Babble(length) => {
                let left = (words[0].start + length).saturating_sub(transmission.end());
                transmission.extend((0..left / Word::data(0).duration()).map(|_| Word::data(0)));
            }
        }
        true
    }
}
