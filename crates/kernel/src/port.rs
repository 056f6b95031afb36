//! Ports, and the messages that pass between them.

use std::fmt;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::bytes::Bytes;
use flatsat_base::time::Nanos;

/// A port's position among those that its element declared.
pub type PortId = usize;

/// What a port carries. Only ports of the same type can be spliced.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum PortType {
    /// Reads and writes of `width` bits, which are calls and so stay within a cell.
    Address { width: u8 },
    /// A level, 0 or 1, that holds until it is driven again.
    Line,
    /// An instant, such as a clock's tick.
    Pulse,
    /// An unsigned number of `width` bits that holds.
    Word { width: u8 },
    /// A physical value that holds.
    Signal { unit: String },
    /// Several physical values that hold, and change together.
    Vector { unit: String, length: u8 },
    /// Bursts of bytes.
    Bytes,
    /// A device's request for one DMA cycle, and the processor's answer when it has run it.
    Dma,
    /// Bursts between a controller and its terminals, in both directions. A bus always has a latency.
    Bus { protocol: String },
}

impl PortType {
    /// Whether the last value stays on the port.
    pub fn holds(&self) -> bool {
        matches!(self, Self::Line | Self::Word { .. }) || self.is_physical()
    }

    pub(super) fn is_physical(&self) -> bool {
        matches!(self, Self::Signal { .. } | Self::Vector { .. })
    }

    /// Whether a message is of the form that such a port carries.
    pub fn admits(&self, message: &Message) -> bool {
        match (self, message) {
            (Self::Line, Message::Word(word)) => *word <= 1,
            (Self::Word { width }, Message::Word(word)) => word.unbounded_shr((*width).into()) == 0,
            (Self::Dma, Message::Word(word)) => *word <= u8::MAX.into(),
            (Self::Vector { length, .. }, Message::Vector(items)) => {
                items.len() == usize::from(*length)
            }
            (Self::Pulse, Message::Pulse)
            | (Self::Signal { .. }, Message::Real(_))
            | (Self::Bytes | Self::Bus { .. }, Message::Burst(_)) => true,
            _ => false,
        }
    }

    pub(super) fn is_duplex(&self) -> bool {
        matches!(self, Self::Dma | Self::Bus { .. })
    }
}

impl fmt::Display for PortType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Address { width } => write!(f, "{width}-bit address"),
            Self::Line => f.write_str("line"),
            Self::Pulse => f.write_str("pulse"),
            Self::Word { width } => write!(f, "{width}-bit word"),
            Self::Signal { unit } => write!(f, "signal ({unit})"),
            Self::Vector { unit, length } => write!(f, "vector of {length} ({unit})"),
            Self::Bytes => f.write_str("bytes"),
            Self::Dma => f.write_str("DMA"),
            Self::Bus { protocol } => write!(f, "{protocol} bus"),
        }
    }
}

/// Which end of a splice a port can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// An output, an address master, a bus controller or a device that requests DMA.
    Source,
    /// An input, an address target, a bus terminal or a processor's DMA pins.
    Sink,
}

/// A port as its element declares it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Port {
    pub name: String,
    pub help: String,
    pub carries: PortType,
    pub role: Role,
    /// The craft does not run while the port has no splice.
    pub required: bool,
    /// For an address port, how many addresses it has.
    pub span: u64,
    pub(super) is_state: bool,
    pub(super) station: Option<u8>,
    pub(super) promise: Option<Promise>,
}

/// A port sends only when its element's timer fires, or at least `delay` after an arrival on one of `causes`.
#[derive(Clone, Debug)]
pub(super) struct Promise {
    pub causes: Vec<PortId>,
    pub delay: Nanos,
    pub on_timer: bool,
}

impl Port {
    pub fn new(
        name: impl Into<String>,
        role: Role,
        carries: PortType,
        help: impl Into<String>,
    ) -> Self {
        let (name, help) = (name.into(), help.into());
        Self {
            name,
            help,
            carries,
            role,
            required: false,
            span: 0,
            is_state: false,
            station: None,
            promise: None,
        }
    }

    pub fn input(name: impl Into<String>, carries: PortType, help: impl Into<String>) -> Self {
        Self::new(name, Role::Sink, carries, help)
    }

    pub fn output(name: impl Into<String>, carries: PortType, help: impl Into<String>) -> Self {
        Self::new(name, Role::Source, carries, help)
    }

    /// A port that reads and writes `span` addresses.
    pub fn master(name: impl Into<String>, width: u8, span: u64, help: impl Into<String>) -> Self {
        Self {
            span,
            ..Self::output(name, PortType::Address { width }, help)
        }
    }

    /// A port that answers `span` addresses.
    pub fn target(name: impl Into<String>, width: u8, span: u64, help: impl Into<String>) -> Self {
        Self {
            span,
            ..Self::input(name, PortType::Address { width }, help)
        }
    }

    #[must_use]
    pub fn required(self) -> Self {
        Self {
            required: true,
            ..self
        }
    }

    /// Says that an output follows the element's state, and no input at once, so that it breaks a loop of signals.
    #[must_use]
    pub fn of_state(self) -> Self {
        Self {
            is_state: true,
            ..self
        }
    }

    /// Spares the port the bursts that are meant only for other stations. A station is from 0 to 63.
    #[must_use]
    pub fn at_station(self, station: u8) -> Self {
        Self {
            station: Some(station % 64),
            ..self
        }
    }

    /// Promises that the port sends only when the element's timer fires, and that no input brings that forward.
    /// Promises let other cells run further ahead; they never change a result.
    #[must_use]
    pub fn sends_on_timer(self) -> Self {
        self.sends_in_reply(&[], 0)
    }

    /// Like [`Port::sends_on_timer`], except that an arrival on one of `causes` may make it send `delay` later.
    #[must_use]
    pub fn sends_in_reply(self, causes: &[PortId], delay: Nanos) -> Self {
        Self {
            promise: Some(Promise {
                causes: causes.to_vec(),
                delay,
                on_timer: true,
            }),
            ..self
        }
    }

    /// Like [`Port::sends_in_reply`], except that the element's timer never makes it send.
    #[must_use]
    pub fn sends_only_in_reply(self, causes: &[PortId], delay: Nanos) -> Self {
        Self {
            promise: Some(Promise {
                causes: causes.to_vec(),
                delay,
                on_timer: false,
            }),
            ..self
        }
    }

    /// The port's type and direction, in words.
    pub fn describe(&self) -> String {
        let (source, sink) = match self.carries {
            PortType::Address { .. } => ("master", "target"),
            PortType::Bus { .. } => ("controller", "terminal"),
            PortType::Dma => ("requester", "server"),
            _ => ("output", "input"),
        };
        format!(
            "{} {}",
            self.carries,
            if self.role == Role::Source {
                source
            } else {
                sink
            }
        )
    }
}

/// What passes over a splice, other than an address access.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Message {
    Pulse,
    /// A line's level, a word, or the byte of a DMA cycle.
    Word(u64),
    Real(f64),
    Vector(SmallVec<[f64; 4]>),
    Burst(Burst),
}

/// Bytes that travel together.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Burst {
    /// A bit for each station that needs it; `None` is for all. A port that is no station hears it anyway.
    pub stations: Option<u64>,
    pub bytes: Bytes,
}

impl Message {
    pub fn level(high: bool) -> Self {
        Self::Word(high.into())
    }

    #[inline]
    pub fn burst(bytes: &[u8]) -> Self {
        Self::Burst(Burst {
            stations: None,
            bytes: bytes.into(),
        })
    }

    pub fn vector(items: &[f64]) -> Self {
        Self::Vector(SmallVec::from_slice(items))
    }

    /// The physical value carried, or 0.
    pub fn real(&self) -> f64 {
        if let Self::Real(real) = self {
            *real
        } else {
            0.0
        }
    }

    /// The first items of a vector, or zeros.
    pub fn reals<const N: usize>(&self) -> [f64; N] {
        if let Self::Vector(items) = self {
            items.first_chunk().copied().unwrap_or([0.0; N])
        } else {
            [0.0; N]
        }
    }

    /// The number carried, or 0.
    pub fn word(&self) -> u64 {
        if let Self::Word(word) = self {
            *word
        } else {
            0
        }
    }

    /// The bytes carried, or none.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        if let Self::Burst(burst) = self {
            &burst.bytes
        } else {
            &[]
        }
    }

    /// Whether this is what a port holds before it is first driven.
    #[inline]
    pub(super) fn is_rest(&self) -> bool {
        match self {
            Self::Vector(items) => items.iter().all(|&item| item == 0.0),
            _ => matches!(self, Self::Word(0) | Self::Real(0.0)),
        }
    }

    /// What a port that holds such a message rests at.
    pub(super) fn at_rest(&self) -> Self {
        match self {
            Self::Vector(items) => Self::Vector(SmallVec::from_elem(0.0, items.len())),
            Self::Real(_) => Self::Real(0.0),
            _ => Self::Word(0),
        }
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pulse => f.write_str("a pulse"),
            Self::Word(word) => write!(f, "0x{word:X}"),
            Self::Real(real) => real.fmt(f),
            Self::Vector(items) => write!(f, "{items:?}"),
            Self::Burst(burst) => f.write_str(
                &Vec::from_iter(burst.bytes.iter().map(|it| format!("{it:02X}"))).join(" "),
            ),
        }
    }
}
