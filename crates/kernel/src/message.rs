//! The messages that pass over splices: pulses, words, physical values and bursts of bytes.
//!
//! A *splice* is a connection between two ports.

use std::fmt;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::bytes::Bytes;

/// What passes over a splice, other than an address access.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Message {
    /// An instant, such as a clock's tick.
    Pulse,
    /// A line's level, a word, or the byte of a DMA cycle.
    Word(u64),
    /// A physical value, in the unit of its port.
    Real(f64),
    /// Several physical values that change together.
    Vector(SmallVec<[f64; 4]>),
    /// Bytes that travel together.
    Burst(Burst),
}

/// Bytes that travel together.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Burst {
    /// A bit for each [station](crate::Port::at_station) (an address on a bus) that needs the
    /// burst, or `None` for all of them. A port that has no station receives the burst anyway.
    pub stations: Option<u64>,
    /// The bytes.
    pub bytes: Bytes,
}

impl Message {
    /// The level of a line.
    #[inline]
    pub fn level(high: bool) -> Self {
        Self::Word(high.into())
    }

    /// A burst for all stations.
    #[inline]
    pub fn burst(bytes: &[u8]) -> Self {
        Bytes::from(bytes).into()
    }

    /// A vector of physical values.
    #[inline]
    pub fn vector(items: &[f64]) -> Self {
        Self::Vector(SmallVec::from_slice(items))
    }

    /// The physical value that the message carries, or 0 if it carries none.
    #[inline]
    pub fn real(&self) -> f64 {
        match self {
            Self::Real(real) => *real,
            _ => 0.0,
        }
    }

    /// The first `N` items of a vector, or zeros if the message has fewer.
    pub fn reals<const N: usize>(&self) -> [f64; N] {
        match self {
            Self::Vector(items) => items.first_chunk().copied().unwrap_or([0.0; N]),
            _ => [0.0; N],
        }
    }

    /// The word that the message carries, or 0 if it carries none.
    #[inline]
    pub fn word(&self) -> u64 {
        match self {
            Self::Word(word) => *word,
            _ => 0,
        }
    }

    /// The bytes of a burst. Any other message has none.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Burst(burst) => &burst.bytes,
            _ => &[],
        }
    }

    /// Whether this is the value that a port holds before it is first driven.
    #[inline]
    pub(crate) fn is_zero(&self) -> bool {
        match self {
            Self::Vector(items) => items.iter().all(|&item| item == 0.0),
            _ => matches!(self, Self::Word(0) | Self::Real(0.0)),
        }
    }

    /// The zero of this message's type and length.
    pub(crate) fn zeroed(&self) -> Self {
        match self {
            Self::Vector(items) => Self::Vector(SmallVec::from_elem(0.0, items.len())),
            Self::Real(_) => Self::Real(0.0),
            _ => Self::Word(0),
        }
    }
}

/// Makes a burst for all stations.
impl From<Bytes> for Message {
    #[inline]
    fn from(bytes: Bytes) -> Self {
        Self::Burst(Burst {
            stations: None,
            bytes,
        })
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pulse => f.write_str("a pulse"),
            Self::Word(word) => write!(f, "0x{word:X}"),
            Self::Real(real) => real.fmt(f),
            Self::Vector(items) => write!(f, "{items:?}"),
            Self::Burst(burst) => {
                let digits = Vec::from_iter(burst.bytes.iter().map(|byte| format!("{byte:02X}")));
                f.write_str(&digits.join(" "))
            }
        }
    }
}
