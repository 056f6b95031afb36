//! What a dictionary specifies of a command and its arguments, whichever format it was read from.

use std::ops::RangeInclusive;

use flatsat_base::Result;
use regex_lite::Regex;

use crate::xtce::BooleanWords;

#[derive(Clone)]
pub struct CommandSpec {
    pub help: String,
    /// The arguments, or what is wrong with their definitions. One faulty command does not make its
    /// whole file unusable: the error is raised only when a sequence uses the command.
    pub arguments: Result<Vec<ArgumentSpec>>,
    /// Whether the command bypasses the flight software, so that a stored sequence cannot send it.
    pub is_hardware: bool,
}

impl CommandSpec {
    /// A command for the flight software, with no help.
    pub fn new(arguments: Result<Vec<ArgumentSpec>>) -> Self {
        Self {
            help: String::new(),
            arguments,
            is_hardware: false,
        }
    }
}

/// An argument of a command, or a member or an item of one.
#[derive(Clone, Debug)]
pub struct ArgumentSpec {
    pub name: String,
    pub value_type: ArgumentType,
    pub unit: Option<String>,
    pub help: Option<String>,
    /// The default value, as the dictionary writes it. Arguments that have a default can be left
    /// off the end.
    pub default: Option<String>,
    /// A number, or an enum's code, must also lie in one of these, if there are any.
    pub allowed_ranges: Vec<RangeInclusive<f64>>,
}

impl ArgumentSpec {
    pub fn new(name: &str, value_type: ArgumentType) -> Self {
        Self {
            name: name.into(),
            value_type,
            unit: None,
            help: None,
            default: None,
            allowed_ranges: Vec::new(),
        }
    }

    pub fn is_in_allowed_range(&self, number: f64) -> bool {
        self.allowed_ranges.is_empty()
            || self
                .allowed_ranges
                .iter()
                .any(|range| range.contains(&number))
    }
}

#[derive(Clone, Debug)]
pub enum ArgumentType {
    Integer(RangeInclusive<i128>),
    Float(RangeInclusive<f64>),
    Enum(Vec<EnumValue>),
    String {
        /// The greatest length, counted in bytes of UTF-8 and not in characters.
        max_bytes: usize,
        pattern: Option<Regex>,
    },
    /// A truth value, with the dictionary's own words for false and true if it has any.
    Boolean(Option<BooleanWords>),
    /// A count, a reading of the spacecraft's clock, or a date.
    Time {
        max_count: u64,
    },
    /// A group of arguments that is given any number of times.
    Repeat {
        members: Vec<ArgumentSpec>,
        count: RangeInclusive<usize>,
    },
    Array {
        item: Box<ArgumentSpec>,
        count: RangeInclusive<usize>,
    },
    Struct(Vec<ArgumentSpec>),
}

#[derive(Clone, Debug)]
pub struct EnumValue {
    pub name: String,
    /// The number that is sent for it. A script need not give one.
    pub code: Option<i128>,
}

impl ArgumentType {
    /// The type of any finite float. It has the range of an `f32` if `bits` is 32, and otherwise of
    /// an `f64`.
    pub fn float(bits: u32) -> Self {
        if bits == 32 {
            Self::Float(f32::MIN.into()..=f32::MAX.into())
        } else {
            Self::Float(f64::MIN..=f64::MAX)
        }
    }

    /// Any string of up to so many bytes.
    pub fn string(max_bytes: usize) -> Self {
        Self::String {
            max_bytes,
            pattern: None,
        }
    }

    pub fn array(item_type: Self, count: RangeInclusive<usize>) -> Self {
        Self::Array {
            item: Box::new(ArgumentSpec::new("item", item_type)),
            count,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Signedness {
    Signed,
    Unsigned,
}

impl Signedness {
    /// The integers that so many bits hold. It is `None` unless `bits` is from 1 to 64.
    pub fn range_of(self, bits: u32) -> Option<RangeInclusive<i128>> {
        if !(1..=64).contains(&bits) {
            return None;
        }
        let half = 1_i128 << (bits - 1);
        match self {
            Self::Signed => Some(-half..=half - 1),
            Self::Unsigned => Some(0..=2 * half - 1),
        }
    }
}
