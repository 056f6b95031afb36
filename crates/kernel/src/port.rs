//! Ports: the typed ends by which an element meets its neighbours.
//!
//! A *splice* connects two ports. It is *direct* if it has no latency, and *crossing* if it has
//! one. The elements that direct splices join form a *cell*, which one thread runs. A *burst* is a
//! message that carries bytes.

use std::fmt;

use flatsat_base::time::Nanos;
use serde::{Deserialize, Serialize};

use crate::message::Message;

/// A port's position among the ports that its element declared.
pub type PortId = usize;

/// The number of stations (addresses on a bus). A burst names its recipients in a 64-bit mask.
const STATIONS: u8 = 64;

/// What a port carries. Only ports of the same type can be spliced.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum PortType {
    /// Reads and writes. They are calls, so they stay within a cell.
    Address {
        /// 8 for one byte at a time, 16 for one word at a time, or 32 for byte addresses with
        /// accesses of any [`AccessSize`](crate::AccessSize).
        width: u8,
    },
    /// A level, 0 or 1, that holds until it is driven again.
    Line,
    /// An instant, such as a clock's tick.
    Pulse,
    /// An unsigned number, which stays on the port until it is driven again.
    Word {
        /// The number of bits.
        width: u8,
    },
    /// A physical value, which stays on the port until it is driven again.
    Signal {
        /// The physical unit, such as `V`.
        unit: String,
    },
    /// Several physical values that change together, and stay on the port until it is driven again.
    Vector {
        /// The physical unit of every item.
        unit: String,
        /// The number of items.
        length: u8,
    },
    /// Bursts of bytes.
    Bytes,
    /// A device's request for one DMA cycle, and the processor's answer when it has run the cycle.
    Dma,
    /// Bursts between a controller and its terminals, in both directions. A bus has a latency.
    Bus {
        /// The name of the protocol, on which both ends must agree.
        protocol: String,
    },
}

impl PortType {
    /// Whether the last value stays on the port.
    #[inline]
    pub fn holds(&self) -> bool {
        matches!(self, Self::Line | Self::Word { .. }) || self.is_physical()
    }

    #[inline]
    pub(crate) fn is_physical(&self) -> bool {
        matches!(self, Self::Signal { .. } | Self::Vector { .. })
    }

    /// Whether a port of this type can carry `message`.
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

    /// Whether messages go from the sink to the source too.
    pub(crate) fn is_duplex(&self) -> bool {
        matches!(self, Self::Dma | Self::Bus { .. })
    }

    /// The width of an address port, in bits.
    #[inline]
    pub fn address_width(&self) -> Option<u8> {
        match self {
            Self::Address { width } => Some(*width),
            _ => None,
        }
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
    /// The last part of the port's path.
    pub name: String,
    /// A line that tells users what the port is for.
    pub help: String,
    /// The port's type.
    pub carries: PortType,
    /// Which end of a splice the port can be.
    pub role: Role,
    /// Whether the craft refuses to run while the port has no splice.
    pub required: bool,
    /// How many addresses an address port has, up to [`FULL_SPAN`](crate::FULL_SPAN).
    pub span: u64,
    /// See [`Port::of_state`].
    pub(crate) is_state: bool,
    /// See [`Port::saved_when_used`].
    pub(crate) is_saved_when_used: bool,
    /// See [`Port::at_station`].
    pub(crate) station: Option<u8>,
    /// When the port can send. It is `None` for a port that may send at any moment.
    pub(crate) promise: Option<Promise>,
}

/// The only occasions on which a port sends. Other cells can run ahead until the next of them.
#[derive(Clone, Debug)]
pub(crate) struct Promise {
    /// The ports on which an arrival may make this port send.
    pub causes: Vec<PortId>,
    /// The least time from such an arrival until it sends.
    pub delay: Nanos,
    /// Whether it may also send when its element's timer fires.
    pub on_timer: bool,
}

impl Port {
    /// A port of any role and type.
    pub fn new(
        name: impl Into<String>,
        role: Role,
        carries: PortType,
        help: impl Into<String>,
    ) -> Self {
        Self {
            name: name.into(),
            help: help.into(),
            carries,
            role,
            required: false,
            span: 0,
            is_state: false,
            is_saved_when_used: false,
            station: None,
            promise: None,
        }
    }

    /// A port that is the sink of its splices.
    pub fn input(name: impl Into<String>, carries: PortType, help: impl Into<String>) -> Self {
        Self::new(name, Role::Sink, carries, help)
    }

    /// A port that is the source of its splices.
    pub fn output(name: impl Into<String>, carries: PortType, help: impl Into<String>) -> Self {
        Self::new(name, Role::Source, carries, help)
    }

    /// An address port, `width` bits wide, that reads and writes `span` addresses.
    pub fn master(name: impl Into<String>, width: u8, span: u64, help: impl Into<String>) -> Self {
        Self {
            span,
            ..Self::output(name, PortType::Address { width }, help)
        }
    }

    /// An address port, `width` bits wide, that answers `span` addresses.
    pub fn target(name: impl Into<String>, width: u8, span: u64, help: impl Into<String>) -> Self {
        Self {
            span,
            ..Self::input(name, PortType::Address { width }, help)
        }
    }

    /// Makes the craft refuse to run until the port has a splice.
    #[must_use]
    pub fn required(self) -> Self {
        Self {
            required: true,
            ..self
        }
    }

    /// Says that an output follows the element's state, and follows no input at once. Signals may
    /// form a loop with no latency only if the loop passes through such an output.
    #[must_use]
    pub fn of_state(self) -> Self {
        Self {
            is_state: true,
            ..self
        }
    }

    /// Leaves the port out of saved states and digests while it holds zero, provided that the same
    /// goes for every port after it. So a kind can gain a port, as its last, and the crafts that do
    /// not use the port keep their digests and checkpoints.
    #[must_use]
    pub fn saved_when_used(self) -> Self {
        Self {
            is_saved_when_used: true,
            ..self
        }
    }

    /// Gives the port a station number from 0 to 63, such as a terminal's address on its bus. The
    /// port is then spared the bursts that are meant only for other stations.
    #[must_use]
    pub fn at_station(self, station: u8) -> Self {
        Self {
            station: Some(station % STATIONS),
            ..self
        }
    }

    /// The number that [`Port::at_station`] has given the port.
    pub fn station(&self) -> Option<u8> {
        self.station
    }

    /// Promises that the port sends only when the element's timer fires, and that no input brings
    /// the timer forward. Promises let other cells run further ahead; they never change a result.
    #[must_use]
    pub fn sends_on_timer(self) -> Self {
        self.sends_in_reply(&[], 0)
    }

    /// Like [`Port::sends_on_timer`], except that an arrival on one of the ports `causes` may also
    /// make the port send, at least `delay` later.
    #[must_use]
    pub fn sends_in_reply(self, causes: &[PortId], delay: Nanos) -> Self {
        let promise = Promise {
            causes: causes.to_vec(),
            delay,
            on_timer: true,
        };
        Self {
            promise: Some(promise),
            ..self
        }
    }

    /// Like [`Port::sends_in_reply`], except that the element's timer never makes the port send.
    #[must_use]
    pub fn sends_only_in_reply(self, causes: &[PortId], delay: Nanos) -> Self {
        let promise = Promise {
            causes: causes.to_vec(),
            delay,
            on_timer: false,
        };
        Self {
            promise: Some(promise),
            ..self
        }
    }

    /// The port's type and direction in words, such as "8-bit address master".
    pub fn describe(&self) -> String {
        let (source, sink) = match self.carries {
            PortType::Address { .. } => ("master", "target"),
            PortType::Bus { .. } => ("controller", "terminal"),
            PortType::Dma => ("requester", "server"),
            _ => ("output", "input"),
        };
        let direction = match self.role {
            Role::Source => source,
            Role::Sink => sink,
        };
        format!("{} {direction}", self.carries)
    }
}
