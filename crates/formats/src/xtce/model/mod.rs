//! The data that an XTCE dictionary is read into, with its references resolved.
//!
//! A field of type `Result` holds the error of a faulty definition, to be raised when it is used.
//!
//! XTCE is the XML format that describes a mission's telemetry packets and commands.

mod commands;
mod conditions;
mod containers;
mod encodings;
mod types;

pub use self::commands::{
    Assignment, Check, Command, HARDWARE_MARK, Layout, Stage, Verifier, Window,
};
pub use self::conditions::{
    Comparand, Comparison, Condition, Contextual, Interval, Operator, Reference, Size,
};
pub use self::containers::{Container, ContainerId, Entry, Item, Location, Origin, Repeat};
pub use self::encodings::{Charset, Encoding, NumberEncoding, NumberForm, TextEncoding, TextEnd};
pub use self::types::{Array, Member, Parameter, ParameterId, Scalar, Shape, Type};

/// The most levels of types within types, of containers within containers, and of inheritance.
pub const MAX_DEPTH: usize = 64;

/// The most fields in one packet. The longest packet has fewer bits than this, so the limit only
/// stops endless fields of no bits.
pub const MAX_FIELDS: usize = 1 << 20;

/// The most bits in a command, which are those of the longest space packet.
pub const MAX_COMMAND_BITS: usize = 8 * crate::packets::MAX_PACKET_BYTES;
