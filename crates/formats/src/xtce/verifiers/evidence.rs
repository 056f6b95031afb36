//! What a verifier looks for in telemetry, in a form that needs no dictionary.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::text::shown;
use crate::xtce::latest::{DecodedPacket, LatestValues, Sample};
use crate::xtce::value::{Field, Value};
use flatsat_base::Result;
use flatsat_base::refuse;

pub type Samples = BTreeMap<String, Sample>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Evidence {
    Holds(Criterion),
    /// A packet has the container of this name.
    Arrives(String),
    Changes(Change),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Criterion {
    All(Vec<Criterion>),
    Any(Vec<Criterion>),
    /// Two operands, with the orderings for which the comparison holds: less, equal, greater.
    Compare(Operand, [bool; 3], Operand),
    /// The same, against a value as the dictionary writes it.
    CompareWithText(Operand, [bool; 3], String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub parameter: Operand,
    /// The least rise, or if negative the least fall. Zero stands for any change.
    pub amount: f64,
    /// The bits of a plain unsigned integer, which wraps if it is a counter.
    pub counter_bits: Option<u32>,
    /// The value at the execution, or for want of one the first after it.
    pub from: Option<Sample>,
    /// No packet had brought the parameter before the execution.
    pub lacks_start: bool,
}

/// A parameter or an argument, or a member of one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Operand {
    pub name: String,
    pub members: Vec<String>,
    pub is_calibrated: bool,
    pub is_argument: bool,
    /// An argument's value, once the command has been executed.
    pub given: Option<Sample>,
    /// The significant bits of its values. Floats that agree in those are equal.
    pub precision: u8,
}

impl Evidence {
    /// Takes in the command's arguments.
    pub fn bind(&mut self, arguments: &BTreeMap<&str, Sample>) -> Result<()> {
        match self {
            Self::Holds(criterion) => criterion.bind(arguments),
            Self::Arrives(_) | Self::Changes(_) => Ok(()),
        }
    }

    pub fn parameters(&self) -> Vec<&Operand> {
        match self {
            Self::Holds(criterion) => criterion
                .operands()
                .into_iter()
                .filter(|operand| !operand.is_argument)
                .collect(),
            Self::Arrives(_) => Vec::new(),
            Self::Changes(change) => vec![&change.parameter],
        }
    }

    /// `received` has the latest values since the execution, with those of `packet`.
    pub fn is_shown(&self, packet: &DecodedPacket, received: &Samples) -> bool {
        match self {
            Self::Holds(criterion) => criterion.holds(received),
            Self::Arrives(container) => packet.containers.contains(container),
            Self::Changes(change) => change.has_happened(received).unwrap_or(false),
        }
    }

    /// The values of its parameters, in words.
    pub fn observed(&self, received: &Samples) -> String {
        let mut phrases = Vec::new();
        for parameter in self.parameters() {
            let phrase = match parameter.value(received) {
                Some(value) => format!("{parameter} was {}", shown(&value.to_string())),
                None => format!("no packet brought {parameter}"),
            };
            if !phrases.contains(&phrase) {
                phrases.push(phrase);
            }
        }
        phrases.join(" and ")
    }
}

impl Criterion {
    fn bind(&mut self, arguments: &BTreeMap<&str, Sample>) -> Result<()> {
        match self {
            Self::All(parts) | Self::Any(parts) => {
                parts.iter_mut().try_for_each(|part| part.bind(arguments))
            }
            Self::Compare(first, _, second) => first.bind(arguments).and(second.bind(arguments)),
            Self::CompareWithText(operand, ..) => operand.bind(arguments),
        }
    }

    fn operands(&self) -> Vec<&Operand> {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::operands).collect(),
            Self::Compare(first, _, second) => vec![first, second],
            Self::CompareWithText(operand, ..) => vec![operand],
        }
    }

    /// A comparison with a parameter that has not been received does not hold.
    fn holds(&self, received: &Samples) -> bool {
        let (ordering, [less, equal, greater]) = match self {
            Self::All(parts) => return parts.iter().all(|part| part.holds(received)),
            Self::Any(parts) => return parts.iter().any(|part| part.holds(received)),
            Self::Compare(first, orderings, second) => {
                (first.compare(second, received), *orderings)
            }
            Self::CompareWithText(operand, orderings, text) => {
                (operand.compare_with(text, received), *orderings)
            }
        };
        match ordering {
            Some(Ordering::Less) => less,
            Some(Ordering::Equal) => equal,
            Some(Ordering::Greater) => greater,
            None => false,
        }
    }
}

impl Change {
    /// Takes the value to count from. A change that an earlier command still waits for must come as well, or one
    /// step of a counter would verify both.
    pub fn begin<'a>(&mut self, latest: &LatestValues, awaited: impl Iterator<Item = &'a Self>) {
        let adds_up = |earlier: &&Self| {
            earlier.parameter == self.parameter && earlier.amount * self.amount > 0.0
        };
        if let Some(earlier) = awaited.filter(adds_up).last() {
            self.amount += earlier.amount;
            self.from = earlier.from.clone();
            self.lacks_start = earlier.lacks_start;
        } else {
            self.from = latest.0.get(&self.parameter.name).cloned();
            self.lacks_start = self.from.is_none();
        }
    }

    fn has_happened(&self, received: &Samples) -> Option<bool> {
        let (from, to) = (self.start()?, self.parameter.value(received)?);
        let (difference, error) = match (&from, &to) {
            (Value::Integer(from), Value::Integer(to)) => ((to - from) as f64, 0.0),
            _ => (
                to.number()? - from.number()?,
                rounding_error(from.number()?, to.number()?, self.parameter.precision),
            ),
        };
        if difference.is_nan() || difference.abs() <= error {
            return Some(false);
        }
        // Only the very amount counts across a wrap, as a counter that is reset would seem to wrap too.
        let has_wrapped = self
            .counter_bits
            .zip(from.integer().zip(to.integer()))
            .is_some_and(|(bits, (from, to))| {
                (to - from - self.amount as i128).abs() == 1 << bits.min(64)
                    && self.amount.fract() == 0.0
            });
        let is_enough = difference * self.amount.signum() >= self.amount.abs() - error;
        Some(self.amount == 0.0 || is_enough || has_wrapped)
    }

    fn start(&self) -> Option<Value<'_>> {
        self.parameter
            .select(self.from.as_ref()?)
            .map(|field| field.value)
    }
}

impl Operand {
    fn bind(&mut self, arguments: &BTreeMap<&str, Sample>) -> Result<()> {
        if self.is_argument {
            let Some(sample) = arguments.get(self.name.as_str()) else {
                refuse!(
                    "a verifier needs the argument `{}`, which is not in the command's packet",
                    self.name
                )
            };
            self.given = Some(sample.clone());
        }
        Ok(())
    }

    /// Its part of a sample. The field's value is the raw one if it names that.
    fn select<'s>(&self, sample: &'s Sample) -> Option<Field<'s>> {
        let whole = sample.field();
        let field = self
            .members
            .iter()
            .try_fold(&whole, |field, name| field.member(name))?;
        Some(if self.is_calibrated {
            field.clone()
        } else {
            field.raw().clone().into()
        })
    }

    fn field<'s>(&'s self, received: &'s Samples) -> Option<Field<'s>> {
        self.select(if self.is_argument {
            self.given.as_ref()?
        } else {
            received.get(&self.name)?
        })
    }

    fn value<'s>(&'s self, received: &'s Samples) -> Option<Value<'s>> {
        self.field(received).map(|field| field.value)
    }

    fn compare(&self, other: &Self, received: &Samples) -> Option<Ordering> {
        let (first, second) = (self.field(received)?, other.field(received)?);
        // Against a number, a label stands for its code.
        let (first, second) = match (&first.value, &second.value) {
            (Value::Label(_), number) if number.number().is_some() => (first.raw(), number),
            (number, Value::Label(_)) if number.number().is_some() => (number, second.raw()),
            values => values,
        };
        if are_nearly_equal(first, second, self.precision.min(other.precision)) {
            return Some(Ordering::Equal);
        }
        first.compare(second)
    }

    fn compare_with(&self, text: &str, received: &Samples) -> Option<Ordering> {
        let (value, number) = (self.value(received)?, Value::number_in(text));
        if number
            .as_ref()
            .is_some_and(|number| are_nearly_equal(&value, number, self.precision))
        {
            return Some(Ordering::Equal);
        }
        value.compare_with(text, number.as_ref())
    }
}

/// No float in a packet is 0.1 exactly, so a float that is as near as its bits allow is equal.
fn are_nearly_equal(first: &Value, second: &Value, precision: u8) -> bool {
    let has_float = matches!(first, Value::Float(_)) || matches!(second, Value::Float(_));
    let (Some(first), Some(second)) = (first.number(), second.number()) else {
        return false;
    };
    has_float
        && (first - second).is_finite()
        && (first - second).abs() <= rounding_error(first, second, precision)
}

fn rounding_error(first: f64, second: f64, precision: u8) -> f64 {
    libm::ldexp(first.abs().max(second.abs()), -i32::from(precision))
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Holds(criterion) => criterion.fmt(f),
            Self::Arrives(container) => write!(f, "a packet with `{}`", shown(container)),
            Self::Changes(change) => {
                write!(f, "a change of {}", change.parameter)?;
                if change.amount != 0.0 {
                    write!(f, " by {:+}", change.amount)?;
                }
                change
                    .start()
                    .map_or(Ok(()), |from| write!(f, " from {from}"))
            }
        }
    }
}

impl fmt::Display for Criterion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let joined = |parts: &[Self], word: &str| {
            let part_text = |part: &Self| match part {
                Self::All(inner) | Self::Any(inner) if inner.len() > 1 && parts.len() > 1 => {
                    format!("({part})")
                }
                _ => part.to_string(),
            };
            Vec::from_iter(parts.iter().map(part_text)).join(word)
        };
        match self {
            Self::All(parts) => f.write_str(&joined(parts, " and ")),
            Self::Any(parts) => f.write_str(&joined(parts, " or ")),
            Self::Compare(first, orderings, second) => {
                write!(f, "{first} {} {second}", operator(*orderings))
            }
            Self::CompareWithText(first, orderings, text) => {
                write!(f, "{first} {} {}", operator(*orderings), shown(text))
            }
        }
    }
}

fn operator(orderings: [bool; 3]) -> &'static str {
    match orderings {
        [true, false, false] => "<",
        [true, true, false] => "<=",
        [false, false, true] => ">",
        [false, true, true] => ">=",
        [true, false, true] => "!=",
        _ => "==",
    }
}

/// An argument is shown with its value.
impl fmt::Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let members: String = self
            .members
            .iter()
            .map(|member| format!(".{member}"))
            .collect();
        write!(
            f,
            "{}`{}`",
            if self.is_calibrated { "" } else { "raw " },
            shown(&format!("{}{members}", self.name))
        )?;
        match self.given.as_ref().and_then(|given| self.select(given)) {
            Some(field) => write!(f, " ({})", shown(&field.value.to_string())),
            None => Ok(()),
        }
    }
}
