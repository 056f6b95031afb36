//! What a dictionary says, with its references resolved.

use std::ops::{Bound, RangeBounds, RangeInclusive};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::alarm::Alarms;
use super::calibration::Calibrator;
use super::value::Value;
use flatsat_base::{Result, SourceLocation};

pub type ParameterId = usize;
pub type ContainerId = usize;

/// Levels of types within types, of containers within containers, and of inheritance.
pub const MAX_DEPTH: usize = 64;

pub struct Parameter {
    /// Its path, if others share its name.
    pub name: String,
    pub help: String,
    pub value_type: Result<Arc<Type>>,
    pub initial: Option<String>,
    /// A size or a condition depends on it.
    pub is_consulted: bool,
    /// A container of telemetry holds it.
    pub is_sent: bool,
}

pub struct Type {
    pub shape: Shape,
    pub unit: String,
    pub initial: Option<String>,
    /// A value must lie in one of these, if there are any.
    pub valid: Vec<Interval>,
    /// Those are of raw values.
    pub valid_is_raw: bool,
    pub alarms: Option<Result<Alarms>>,
}

impl Type {
    /// The bits that a scalar takes, if those are always the same.
    pub fn fixed_bits(&self) -> Option<i64> {
        match &self.shape {
            Shape::Scalar(Ok(Encoding::Integer(it, _) | Encoding::Float(it, _)), _) => {
                Some(it.bits.into())
            }
            Shape::Scalar(Ok(Encoding::Binary(Size::Fixed(bits))), _)
            | Shape::Scalar(
                Ok(Encoding::Text(TextLayout {
                    buffer: Some(Size::Fixed(bits)),
                    ..
                })),
                _,
            ) => Some(*bits),
            _ => None,
        }
    }

    /// Whether the last of its fields is a little-endian number.
    pub fn ends_little_endian(&self) -> bool {
        match &self.shape {
            Shape::Scalar(Ok(Encoding::Integer(numeric, _) | Encoding::Float(numeric, _)), _) => {
                numeric.is_little_endian
            }
            Shape::Scalar(..) => false,
            Shape::Array(item, _) => item.ends_little_endian(),
            Shape::Aggregate(members) => members
                .last()
                .is_some_and(|last| last.value_type.ends_little_endian()),
        }
    }

    /// The type of a member, or of a member's member.
    pub fn member<'n>(&self, path: impl IntoIterator<Item = &'n str>) -> Option<&Self> {
        let mut found = self;
        for name in path {
            let Shape::Aggregate(members) = &found.shape else {
                return None;
            };
            found = &members
                .iter()
                .find(|member| member.name == name)?
                .value_type;
        }
        Some(found)
    }

    /// Whether its values are whole numbers. `None` where they are no numbers at all.
    pub fn is_whole(&self) -> Option<bool> {
        match &self.shape {
            Shape::Scalar(Ok(Encoding::Integer(numeric, _)), Meaning::Integer { .. }) => {
                Some(numeric.calibrators.is_empty())
            }
            Shape::Scalar(_, Meaning::Boolean(_)) => Some(true),
            Shape::Scalar(_, Meaning::Integer { .. } | Meaning::Float | Meaning::Time { .. }) => {
                Some(false)
            }
            _ => None,
        }
    }
}

pub enum Shape {
    /// One with no encoding cannot be in a packet.
    Scalar(Result<Encoding>, Meaning),
    /// Its sizes, the outermost first. In XTCE 1.1 an entry has those.
    Array(Arc<Type>, Vec<Size>),
    Aggregate(Vec<Member>),
}

/// Of an aggregate, or an argument of a command.
#[derive(Clone)]
pub struct Member {
    pub name: String,
    pub help: String,
    pub value_type: Arc<Type>,
    pub initial: Option<String>,
}

pub enum Meaning {
    Integer {
        is_signed: bool,
    },
    Float,
    Enumerated(Vec<(RangeInclusive<i128>, String)>),
    /// The words for false and for true.
    Boolean([String; 2]),
    Text {
        characters: Option<Interval>,
        pattern: Option<regex_lite::Regex>,
    },
    Binary,
    /// A count from the dictionary's epoch, in its unit.
    Time {
        scale: f64,
        offset: f64,
    },
}

pub enum Encoding {
    Integer(Numeric, IntegerForm),
    Float(Numeric, FloatForm),
    Text(TextLayout),
    Binary(Size),
}

pub struct Numeric {
    pub bits: u32,
    pub is_little_endian: bool,
    /// The first that has no condition, or whose condition holds, applies.
    pub calibrators: Vec<(Option<Condition>, Calibrator)>,
    /// An argument's calibrators give raw values from engineering ones. A parameter's go the other way.
    pub is_of_argument: bool,
    pub place: SourceLocation,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IntegerForm {
    Unsigned,
    TwosComplement,
    OnesComplement,
    SignMagnitude,
    /// With so many bits to a digit.
    Decimal(u32),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FloatForm {
    Ieee754,
    Mil1750a,
}

pub struct TextLayout {
    pub charset: Charset,
    /// The bits that it takes, unless its end says so.
    pub buffer: Option<Size>,
    pub most_bits: usize,
    pub end: TextEnd,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Charset {
    Utf8,
    Ascii,
    Latin1,
    Utf16 { is_little_endian: bool },
}

pub enum TextEnd {
    Buffer,
    Terminator(Vec<u8>),
    /// A count of bytes comes first, in so many bits.
    Counted(u32),
}

#[derive(Clone)]
pub enum Size {
    Fixed(i64),
    Dynamic {
        of: Reference,
        slope: f64,
        intercept: f64,
    },
    /// The size that goes with the first condition to hold.
    Chosen(Vec<(Condition, i64)>),
}

#[derive(Clone)]
pub struct Reference {
    /// `None` for an earlier argument, or an earlier member of the same aggregate.
    pub parameter: Option<ParameterId>,
    pub name: String,
    pub members: Vec<String>,
    pub is_calibrated: bool,
}

#[derive(Clone)]
pub enum Condition {
    All(Vec<Condition>),
    Any(Vec<Condition>),
    /// The orderings for which it holds: less, equal, greater.
    Compare(Reference, [bool; 3], Comparand),
}

impl Condition {
    pub fn references(&self) -> Vec<&Reference> {
        match self {
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().flat_map(Self::references).collect()
            }
            Self::Compare(first, _, Comparand::Other(second)) => vec![first, second],
            Self::Compare(first, ..) => vec![first],
        }
    }
}

#[derive(Clone)]
pub enum Comparand {
    /// As written, and as a number if it is one.
    Literal(String, Option<Value<'static>>),
    Other(Reference),
}

#[derive(Clone, Copy)]
pub struct Interval(pub Bound<f64>, pub Bound<f64>);

impl Interval {
    pub fn contains(&self, number: f64) -> bool {
        (self.0, self.1).contains(&number)
    }
}

impl std::fmt::Display for Interval {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let end = |bound, included, excluded| match bound {
            Bound::Included(end) => Some(format!("{included} {end}")),
            Bound::Excluded(end) => Some(format!("{excluded} {end}")),
            Bound::Unbounded => None,
        };
        let ends = [
            end(self.0, "at least", "above"),
            end(self.1, "at most", "below"),
        ];
        f.write_str(&Vec::from_iter(ends.into_iter().flatten()).join(" and "))
    }
}

pub struct Container {
    pub name: String,
    pub is_abstract: bool,
    pub base: Option<ContainerId>,
    /// What makes a packet of its base one of its own.
    pub restriction: Result<Option<Condition>>,
    pub heirs: Vec<ContainerId>,
    pub entries: Vec<Result<Entry>>,
    pub bits: Option<usize>,
    /// Another container has it as an entry.
    pub is_included: bool,
}

#[derive(Clone)]
pub struct Entry {
    pub item: Item,
    pub location: Option<(Origin, Size)>,
    /// How often, and the bits between two.
    pub repeat: Option<(Size, Size)>,
    pub condition: Option<Condition>,
}

#[derive(Clone)]
pub enum Item {
    /// With the sizes of an array, if its type has none.
    Parameter(ParameterId, Vec<Size>),
    Container(ContainerId),
    Argument(String, Vec<Size>),
    /// The low bits of these bytes.
    Fixed(Vec<u8>, usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    PreviousEntry,
    ContainerStart,
    ContainerEnd,
}

/// The name of the `AncillaryData` that a hardware command has.
pub const HARDWARE_MARK: &str = "flatsat.hardware";

pub struct Command {
    /// With its systems' names before it, if others share it.
    pub name: String,
    pub path: String,
    pub layout: Result<Layout>,
    /// It bypasses the flight software. XTCE has no word for that, so [`HARDWARE_MARK`] says it.
    pub is_hardware: bool,
    /// Its own and those that it inherits, in the order of their stages.
    pub verifiers: Vec<Verifier>,
}

/// How telemetry shows that a command has reached a stage (XTCE 1.2, `CommandVerifierType`).
pub struct Verifier {
    pub stage: Stage,
    /// Its element, its name if it has one, and its line.
    pub title: String,
    pub check: Result<Check>,
    pub window: Result<Window>,
}

/// In the order in which a command reaches them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    TransferredToRange,
    SentFromRange,
    Received,
    Accepted,
    Queued,
    Execution,
    Complete,
    Failed,
}

pub enum Check {
    Holds(Condition),
    /// A packet has this container.
    Arrives(ContainerId),
    /// A parameter changes by at least so much.
    Changes(Reference, f64),
}

/// When a verifier looks at telemetry, in nanoseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Window {
    pub start: u64,
    pub stop: u64,
    /// It counts from when the verifier before it passed, and not from the command.
    pub follows_previous: bool,
}

/// A command with all that it inherits.
#[derive(Default)]
pub struct Layout {
    pub arguments: Vec<Member>,
    /// The arguments and parameters whose values the command fixes. A member's name follows a dot.
    pub assigned: Vec<(String, String)>,
    pub entries: Vec<Entry>,
    pub bits: Option<usize>,
}

impl Layout {
    pub fn assignment(&self, name: &str) -> Option<&str> {
        self.assigned
            .iter()
            .find(|(own, _)| own == name)
            .map(|(_, value)| value.as_str())
    }

    /// Those that a user gives, in their order.
    pub fn free_arguments(&self) -> impl Iterator<Item = &Member> {
        self.arguments
            .iter()
            .filter(|argument| self.assignment(&argument.name).is_none())
    }
}
