//! What the wire tells its receivers, in whichever form it has come.
//!
//! An *update* announces, ahead of time, all the words that will be on one channel from a given
//! instant. It comes as a [`Transmission`], or as the short form of one, a [`PackedTransmission`].

use crate::Nanos;
use crate::packed::{PackedTransmission, PackedWords};
use crate::transmission::{Channel, TimedWord, Transmission};

/// An update from the wire, as a receiver takes it. It is made from a reference to either form of
/// transmission.
#[derive(Clone, Copy, Debug)]
pub struct Update<'a> {
    pub(crate) channel: Channel,
    /// Earlier words that end by this time stand as they were announced.
    pub(crate) since: Nanos,
    pub(crate) words: UpdateWords<'a>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum UpdateWords<'a> {
    Packed(&'a PackedWords),
    Listed(&'a [TimedWord]),
}

impl<'a> From<&'a Transmission> for Update<'a> {
    #[inline]
    fn from(transmission: &'a Transmission) -> Self {
        Self {
            channel: transmission.channel,
            since: transmission.since,
            words: UpdateWords::Listed(&transmission.words),
        }
    }
}

impl<'a> From<&'a PackedTransmission> for Update<'a> {
    #[inline]
    fn from(transmission: &'a PackedTransmission) -> Self {
        Self {
            channel: transmission.channel,
            since: transmission.since,
            words: UpdateWords::Packed(&transmission.words),
        }
    }
}
