//! What an event probe can look for, and what it logs when it sees that.
//!
//! An *event probe* is a request to log certain things that happen at one element. A *master* is
//! the element that makes an access, and the *target* is the memory or device that answers it. A
//! *unit* is what one address holds: a byte or a 16-bit word.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::addresses::Addresses;
use crate::element::ElementId;
use crate::message::Message;
use crate::port::PortId;
use crate::value::Value;

/// How many units of code an [`Occurrence::Instruction`] has.
pub const CODE_UNITS: usize = 8;

/// What an event probe on an element looks for. See [`Machine::probe`](crate::Machine::probe).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Interest {
    /// A processor's instructions at these addresses of its program.
    Instructions(Addresses),
    /// The interrupts that a processor takes.
    Interrupts,
    /// Any master's accesses to a memory or a device. A fetch is a read.
    Accesses {
        /// The target's own addresses. An access counts if it covers any of them.
        addresses: Addresses,
        /// Whether reads count.
        reads: bool,
        /// Whether writes count.
        writes: bool,
    },
    /// The messages that are sent or arrive on one port, or on any if it is `None`.
    Messages(Option<PortId>),
    /// What the element announces with [`Context::announce`](crate::Context::announce).
    Announcements,
}

/// An [`Interest`] without its details, by which most occurrences are passed over at once.
#[derive(Clone, Copy)]
pub enum Category {
    Instructions,
    Accesses,
    Messages,
    Other,
}

impl Category {
    #[inline]
    pub fn bit(self) -> u8 {
        1 << self as u8
    }
}

impl Interest {
    pub(crate) fn category(&self) -> Category {
        match self {
            Self::Instructions(_) => Category::Instructions,
            Self::Accesses { .. } => Category::Accesses,
            Self::Messages(_) => Category::Messages,
            Self::Interrupts | Self::Announcements => Category::Other,
        }
    }

    pub(crate) fn matches(&self, occurrence: &Occurrence) -> bool {
        match (self, occurrence) {
            (Self::Instructions(addresses), Occurrence::Instruction { address, .. }) => {
                addresses.contains(*address)
            }
            (
                Self::Accesses {
                    addresses, reads, ..
                },
                Occurrence::Read { address, size, .. },
            ) => *reads && addresses.overlaps(*address, *size),
            (
                Self::Accesses {
                    addresses, writes, ..
                },
                Occurrence::Write { address, size, .. },
            ) => *writes && addresses.overlaps(*address, *size),
            (
                Self::Messages(wanted),
                Occurrence::Sent { port, .. } | Occurrence::Arrived { port, .. },
            ) => wanted.is_none_or(|wanted| wanted == *port),
            (Self::Interrupts, Occurrence::Interrupt { .. })
            | (Self::Announcements, Occurrence::Announcement) => true,
            _ => false,
        }
    }
}

/// What an event probe saw.
#[derive(Clone, Debug, PartialEq)]
pub enum Occurrence {
    /// An instruction is about to run.
    Instruction {
        /// Its address in the program.
        address: u32,
        /// How many instructions the processor has run before it.
        count: u64,
        /// The first units at that address. It is `None` if the address is in no memory, or if the
        /// processor maps its program's addresses.
        code: Option<[u16; CODE_UNITS]>,
    },
    /// An interrupt has been taken.
    Interrupt {
        /// The interrupt's number.
        number: u16,
        /// The address of the instruction that would have run.
        address: u32,
    },
    /// A master has read the element.
    Read {
        /// The master.
        by: ElementId,
        /// The element's own address at which the read starts.
        address: u32,
        /// How many addresses the read covers. It is more than 1 only on a 32-bit port.
        size: u8,
        /// The value that was read.
        value: u64,
    },
    /// A master has written the element.
    Write {
        /// The master.
        by: ElementId,
        /// The element's own address at which the write starts.
        address: u32,
        /// How many addresses the write covers. It is more than 1 only on a 32-bit port.
        size: u8,
        /// The value that was written.
        value: u64,
        /// The value that it replaced. Only a memory has one.
        old: Option<u64>,
    },
    /// The element has sent a message.
    Sent {
        /// The port on which it was sent.
        port: PortId,
        /// The message.
        message: Message,
        /// The sender's serial numbers for the copies that go over connections with a latency.
        /// [`Cause::Arrival`](crate::Cause::Arrival) names a copy by its number.
        counts: Range<u64>,
    },
    /// A message has arrived at the element.
    Arrived {
        /// The port on which it arrived.
        port: PortId,
        /// The message.
        message: Message,
    },
    /// The element has called [`Context::announce`](crate::Context::announce).
    Announcement,
}

/// An occurrence, with the values of the variables that its probe captures.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ProbeRecord {
    /// What the probe saw.
    pub occurrence: Occurrence,
    /// For an instruction, the values before it runs. For anything else, the values when the event
    /// is over. A variable of another cell (a group of elements that may run on another thread)
    /// cannot be captured, and is `None`.
    pub values: Vec<Option<Value>>,
}
