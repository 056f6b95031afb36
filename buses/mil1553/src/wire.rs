//! The two cables of a dual-redundant bus, which merge what all senders announce.
//!
//! A sender announces all the words of a transmission when it begins, each with its instant. So the
//! wire holds words that lie in the future, and a later announcement can revise them.

use serde::{Deserialize, Serialize};

use crate::packed::{PackedTransmission, PackedWords};
use crate::queue::WordQueue;
use crate::transmission::{Channel, Origin, TimedWord, Transmission};
use crate::word::{BITS_PER_WORD, Defect, WORD_TIME};
use crate::{BIT_TIME, Nanos};

/// The most words that can be waiting on a channel: over three times the 5,000 words that an
/// injected fault can make a sender babble.
const MAX_WORDS: usize = 1 << 14;

/// The words on one cable, in the order of their starts. At most one of the two fields has any.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<TimedWord>", into = "Vec<TimedWord>")]
struct Cable {
    packed: PackedWords,
    listed: Vec<TimedWord>,
}

impl Cable {
    fn words(&self) -> impl Iterator<Item = TimedWord> {
        self.packed.unpack().chain(self.listed.iter().copied())
    }

    /// Returns the words as a list that can be changed.
    fn unpack(&mut self) -> &mut Vec<TimedWord> {
        self.listed.extend(self.packed.unpack());
        self.packed.clear();
        &mut self.listed
    }

    /// Returns whether every word has ended by `now`.
    #[inline]
    fn is_quiet(&self, now: Nanos) -> bool {
        if self.packed.is_empty() {
            self.listed.iter().all(|timed| timed.end() <= now)
        } else {
            self.packed.end_time() <= now
        }
    }
}

impl From<Vec<TimedWord>> for Cable {
    fn from(listed: Vec<TimedWord>) -> Self {
        Self {
            packed: PackedWords::default(),
            listed,
        }
    }
}

impl From<Cable> for Vec<TimedWord> {
    fn from(cable: Cable) -> Self {
        cable.words().collect()
    }
}

/// Both cables of a bus. Words that overlap on a cable garble each other.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Wire {
    /// For each channel, the words that had not ended when its last transmission came.
    #[serde(rename = "words")]
    cables: [Cable; 2],
    /// For each channel, whether it has been cut. A dead channel carries nothing.
    pub dead: [bool; 2],
}

impl Wire {
    /// Takes in a sender's transmission. Returns the update for receivers: what is on that channel
    /// from `now`.
    pub fn carry(&mut self, transmission: Transmission, now: Nanos) -> Transmission {
        let Transmission {
            channel,
            since,
            sender,
            ..
        } = transmission;
        let words = self.cables[channel as usize].unpack();

        // The transmission replaces the words that its sender had announced from `since` on, and
        // cuts short a word that the sender is in the middle of.
        words.retain(|timed| {
            let is_replaced = timed.sender == sender && timed.start >= since;
            timed.end() > now && !is_replaced
        });
        for timed in words.iter_mut() {
            if timed.sender == sender && timed.end() > since {
                let bits_begun = (since - timed.start).div_ceil(BIT_TIME);
                timed.word.bit_times = bits_begun.min(u64::from(BITS_PER_WORD) - 1) as u8;
            }
        }

        let may_overlap = !words.is_empty();
        words.extend_from_slice(&transmission.words);
        if may_overlap {
            words.sort_by_key(|timed| timed.start);
            garble_overlaps(words);
        }
        words.truncate(MAX_WORDS);
        self.view(channel, now)
    }

    /// Does what [`Wire::carry`] does, and turns `transmission` into the update, if the channel is
    /// quiet and sound, so that no word changes. Otherwise it does nothing and returns false, and
    /// the transmission must be unpacked for [`Wire::carry`].
    #[inline]
    pub fn carry_packed(&mut self, transmission: &mut PackedTransmission, now: Nanos) -> bool {
        let channel = transmission.channel as usize;
        let cable = &mut self.cables[channel];
        let has_first_word_ended = transmission.words.start + WORD_TIME <= now;
        if self.dead[channel] || !cable.is_quiet(now) || has_first_word_ended {
            return false;
        }
        cable.listed.clear();
        cable.packed = transmission.words;
        transmission.since = now;
        transmission.origin = Origin::WIRE;
        true
    }

    /// Returns what a receiver would find on a channel from `now`. Of words that overlap, it finds
    /// only the first.
    pub fn view(&self, channel: Channel, now: Nanos) -> Transmission {
        let mut words = WordQueue::default();
        if !self.dead[channel as usize] {
            let mut previous_end = 0;
            for timed in self.cables[channel as usize].words() {
                if timed.end() > now && timed.start >= previous_end {
                    previous_end = timed.end();
                    words.push(timed);
                }
            }
        }
        Transmission {
            channel,
            since: now,
            sender: Origin::WIRE.sender,
            terminal: Origin::WIRE.terminal,
            words,
        }
    }
}

/// Gives a Manchester defect to every word that overlaps another. `words` must be in the order of
/// their starts.
fn garble_overlaps(words: &mut [TimedWord]) {
    // The position of the word that ends last, among those looked at so far.
    let mut last_to_end = 0;
    for current in 1..words.len() {
        if words[current].start < words[last_to_end].end() {
            for position in [last_to_end, current] {
                words[position].word = words[position].word.with_defect(Defect::Manchester);
            }
        }
        if words[current].end() > words[last_to_end].end() {
            last_to_end = current;
        }
    }
}
