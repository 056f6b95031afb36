//! XTCE's containers, each of which lists the entries of a packet or of a part of one.
//!
//! XTCE is the XML format that describes a mission's telemetry packets and commands. A *parameter*
//! is a named value in telemetry, and an *argument* is one in a command. An *entry* is one of
//! those, a constant, or another container. A container may inherit the entries of a *base*
//! container, and is then *derived* from it. A field of type `Result` holds the error of a faulty
//! definition, which is raised only when a packet needs that definition.

use std::ops::Range;

use flatsat_base::Result;

use super::{Condition, ParameterId, Size};

/// The index of a container in its dictionary.
pub type ContainerId = usize;

/// A container of telemetry. A packet has the entries of its container's base first.
pub struct Container {
    /// Its name, or its whole path if another container has the same name.
    pub name: String,
    /// If this is true, a packet must also match a container that is derived from this one.
    pub is_abstract: bool,
    pub base: Option<ContainerId>,
    /// The condition on the base's fields by which a packet is recognised as this container, such
    /// as `APID == 5`.
    pub restriction: Result<Option<Condition>>,
    /// The containers whose base this one is.
    pub derived: Vec<ContainerId>,
    pub entries: Vec<Result<Entry>>,
    /// The container's size, if the dictionary fixes it.
    pub size_bits: Option<usize>,
    /// Whether another container has this one as an entry.
    pub is_included: bool,
}

/// One item of a container or a command, and where it goes.
#[derive(Clone)]
pub struct Entry {
    pub item: Item,
    /// Without a location, the entry follows the one before it.
    pub location: Option<Location>,
    pub repeat: Option<Repeat>,
    /// The entry is there only if this holds.
    pub condition: Option<Condition>,
}

/// What an entry holds. `array_sizes` are for an array whose type has none, as in XTCE 1.1.
#[derive(Clone)]
pub enum Item {
    Parameter {
        id: ParameterId,
        array_sizes: Vec<Size>,
    },
    Container(ContainerId),
    Argument {
        name: String,
        array_sizes: Vec<Size>,
    },
    /// A constant, which is the low `bits` bits of `bytes`.
    Fixed {
        bytes: Vec<u8>,
        bits: usize,
    },
}

#[derive(Clone)]
pub struct Repeat {
    pub count: Size,
    /// The bits between one repetition and the next.
    pub gap_bits: Size,
}

/// Where an entry starts.
#[derive(Clone)]
pub struct Location {
    pub origin: Origin,
    /// It counts backwards from the container's end, and forwards from the other origins.
    pub offset_bits: Size,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    PreviousEntry,
    ContainerStart,
    ContainerEnd,
}

impl Origin {
    /// The position of the bit at `offset` from this origin, or `None` if that is before the
    /// packet.
    pub fn locate(
        self,
        offset: i64,
        previous_entry_end: usize,
        container: Range<usize>,
    ) -> Option<usize> {
        match self {
            Self::PreviousEntry => previous_entry_end.checked_add_signed(offset as isize),
            Self::ContainerStart => container.start.checked_add_signed(offset as isize),
            Self::ContainerEnd => container
                .end
                .checked_add_signed(offset.saturating_neg() as isize),
        }
    }
}
