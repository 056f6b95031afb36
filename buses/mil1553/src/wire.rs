//! The two cables of a dual-redundant bus, which merge what all senders announce.
//!
//! A sender announces all the words of a transmission when it begins, each with its instant. So the
//! wire holds words that lie in the future, and a later announcement can revise them.

use serde::{Deserialize, Serialize};

use crate::encoding::{EncodedTransmission, LAST_INSTANT, WIRE_ORIGIN};
use crate::queue::WordQueue;
use crate::transmission::{Channel, TimedWord, Transmission, Update};
use crate::word::{BITS_PER_WORD, Defect};
use crate::{BIT_TIME, Nanos};

/// The most words that can be waiting on a channel: over three times the 5,000 words that an
/// injected fault can make a sender babble.
const MAX_WORDS: usize = 1 << 14;

/// Both cables of a bus. Words that overlap on a cable garble each other.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Wire {
    /// For each channel, the words that have not ended, in the order of their starts.
    words: [Vec<TimedWord>; 2],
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
        let words = &mut self.words[channel as usize];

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

    /// Does what [`Wire::carry`] does, if the channel is quiet and sound, so that the update has
    /// just the words of the transmission. That is the usual case, and needs no copy of them.
    /// Otherwise it returns `None`, and the transmission must be given to [`Wire::carry`].
    #[inline]
    pub fn carry_unchanged<'a>(
        &mut self,
        transmission: EncodedTransmission<'a>,
        now: Nanos,
    ) -> Option<EncodedTransmission<'a>> {
        let channel = transmission.channel() as usize;
        let words = &mut self.words[channel];
        let is_quiet = words.iter().all(|timed| timed.end() <= now);
        if !is_quiet || self.dead[channel] || transmission.word_count() > MAX_WORDS {
            return None;
        }
        words.clear();
        let mut previous_end = 0;
        for timed in transmission.words() {
            // Decoding may have changed a word that is cut short, or that is impossibly late.
            let is_as_encoded = timed.word.bit_times == BITS_PER_WORD && timed.start < LAST_INSTANT;
            if !is_as_encoded || timed.start < previous_end || timed.end() <= now {
                words.clear();
                return None;
            }
            previous_end = timed.end();
            words.push(timed);
        }
        Some(transmission.to_update(now))
    }

    /// Returns what a receiver would find on a channel from `now`. Of words that overlap, it finds
    /// only the first.
    pub fn view(&self, channel: Channel, now: Nanos) -> Transmission {
        let mut words = WordQueue::default();
        if !self.dead[channel as usize] {
            let mut previous_end = 0;
            for timed in &self.words[channel as usize] {
                if timed.end() > now && timed.start >= previous_end {
                    previous_end = timed.end();
                    words.push(*timed);
                }
            }
        }
        Transmission {
            channel,
            since: now,
            sender: WIRE_ORIGIN.sender,
            terminal: WIRE_ORIGIN.terminal,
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
