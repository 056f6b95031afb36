//! The parts of an XTCE dictionary that depend on other values: references, sizes and conditions.
//!
//! [`KnownValues`](crate::xtce::known::KnownValues) evaluates them.
//!
//! XTCE is the XML format that describes a mission's telemetry packets and commands. A *parameter*
//! is a named value in telemetry, and an *argument* is one in a command. An *aggregate* is a
//! struct. A field's bits give its *raw* value, which a formula (a *calibrator*) or a list of
//! labels turns into its *engineering* value.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Bound, RangeBounds};

use serde::{Deserialize, Serialize};

use super::ParameterId;
use crate::xtce::value::Value;

/// Names the value of a parameter or an argument, or of a member of one.
#[derive(Clone)]
pub struct Reference {
    /// The parameter that is meant. It is `None` for an argument, or for an earlier member of the
    /// same aggregate.
    pub parameter: Option<ParameterId>,
    pub name: String,
    /// The names that lead from the whole value to the member that is meant.
    pub members: Vec<String>,
    /// Whether the engineering value is meant, and not the raw one.
    pub is_calibrated: bool,
}

/// A number of bits, items or repetitions.
#[derive(Clone)]
pub enum Size {
    Fixed(i64),
    /// `slope` times another value, plus `intercept`.
    Dynamic {
        source: Reference,
        slope: f64,
        intercept: f64,
    },
    /// The size that goes with the first condition to hold.
    Lookup(Vec<(Condition, i64)>),
}

#[derive(Clone)]
pub enum Condition {
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Compare(Comparison),
}

#[derive(Clone)]
pub struct Comparison {
    pub left: Reference,
    pub operator: Operator,
    pub right: Comparand,
}

/// The right side of a comparison.
#[derive(Clone)]
pub enum Comparand {
    /// A value as the dictionary writes it, which is parsed in advance if it is a number.
    Literal {
        text: String,
        number: Option<Value<'static>>,
    },
    Reference(Reference),
}

impl Condition {
    /// All the values on which the condition depends.
    pub fn references(&self) -> Vec<&Reference> {
        match self {
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().flat_map(Self::references).collect()
            }
            Self::Compare(comparison) => match &comparison.right {
                Comparand::Reference(right) => vec![&comparison.left, right],
                Comparand::Literal { .. } => vec![&comparison.left],
            },
        }
    }
}

/// One of several alternatives, such as a type's calibrators or alarms. The one that applies is the
/// first whose `context` holds or is `None`.
pub struct Contextual<T> {
    pub context: Option<Condition>,
    pub value: T,
}

/// An operator of comparison. A checkpoint stores it as three flags: whether it holds when the left
/// side is less than, equal to and greater than the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "[bool; 3]", into = "[bool; 3]")]
pub enum Operator {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Operator {
    const ALL: [Self; 6] = [
        Self::Equal,
        Self::NotEqual,
        Self::Less,
        Self::LessOrEqual,
        Self::Greater,
        Self::GreaterOrEqual,
    ];

    pub fn from_symbol(symbol: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|operator| operator.symbol() == symbol)
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
        }
    }

    /// Whether the comparison holds when its left side is so ordered against its right.
    pub fn holds_for(self, ordering: Ordering) -> bool {
        match self {
            Self::Equal => ordering.is_eq(),
            Self::NotEqual => ordering.is_ne(),
            Self::Less => ordering.is_lt(),
            Self::LessOrEqual => ordering.is_le(),
            Self::Greater => ordering.is_gt(),
            Self::GreaterOrEqual => ordering.is_ge(),
        }
    }
}

impl From<Operator> for [bool; 3] {
    fn from(operator: Operator) -> Self {
        [Ordering::Less, Ordering::Equal, Ordering::Greater]
            .map(|ordering| operator.holds_for(ordering))
    }
}

impl From<[bool; 3]> for Operator {
    fn from(stored: [bool; 3]) -> Self {
        let found = Self::ALL
            .into_iter()
            .find(|&operator| <[bool; 3]>::from(operator) == stored);
        found.unwrap_or(Self::Equal)
    }
}

/// A range of numbers, each of whose ends may be included, excluded or absent.
#[derive(Clone, Copy)]
pub struct Interval {
    pub min: Bound<f64>,
    pub max: Bound<f64>,
}

impl Interval {
    pub fn contains(&self, number: f64) -> bool {
        (self.min, self.max).contains(&number)
    }
}

/// Writes the range in words, as in "at least 1 and below 5".
impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.min {
            Bound::Included(min) => write!(f, "at least {min}")?,
            Bound::Excluded(min) => write!(f, "above {min}")?,
            Bound::Unbounded => {}
        }
        if self.min != Bound::Unbounded && self.max != Bound::Unbounded {
            f.write_str(" and ")?;
        }
        match self.max {
            Bound::Included(max) => write!(f, "at most {max}"),
            Bound::Excluded(max) => write!(f, "below {max}"),
            Bound::Unbounded => Ok(()),
        }
    }
}
