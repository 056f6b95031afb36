//! What a command's verifier looks for in telemetry, in a form that needs no dictionary and so can
//! be checkpointed.
//!
//! Throughout, `received` has the latest value of each parameter since the command was executed.
//!
//! In an XTCE dictionary, a *verifier* says what telemetry must show after a command. A *parameter*
//! is a named value in telemetry, and an *argument* is one in a command. An *operand* is either of
//! those, as one side of a comparison. A *container* is a sort of packet, or a part of one.

use std::collections::BTreeMap;
use std::fmt;

use flatsat_base::Result;
use serde::{Deserialize, Serialize};

use super::latest::{DecodedPacket, LatestValues, Sample, Samples};
use super::operand::{Operand, rounding_error};
use crate::text::shown;
use crate::xtce::Value;
use crate::xtce::model::Operator;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Evidence {
    Holds(Criterion),
    /// A packet comes that has the container of this name.
    Arrives(String),
    Changes(Change),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Criterion {
    All(Vec<Criterion>),
    Any(Vec<Criterion>),
    /// The left side, the operator and the right side.
    Compare(Operand, Operator, Operand),
    /// A comparison whose right side is a value as the dictionary writes it.
    CompareWithText(Operand, Operator, String),
}

/// A parameter must change, as a count of accepted commands does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Change {
    pub parameter: Operand,
    /// The least rise, or if negative the least fall. Zero stands for any change.
    pub amount: f64,
    /// The bits of the parameter, if it is an uncalibrated unsigned integer. It may then be a
    /// counter that wraps.
    pub counter_bits: Option<u32>,
    /// The value when the command was executed, or, if none was known then, the first value after
    /// that.
    #[serde(rename = "from")]
    pub baseline: Option<Sample>,
    /// Whether no packet had brought the parameter before the command was executed.
    #[serde(rename = "lacks_start")]
    pub is_baseline_late: bool,
}

impl Evidence {
    /// Gives each operand that is an argument its value.
    pub fn bind_arguments(&mut self, arguments: &BTreeMap<&str, Sample>) -> Result<()> {
        match self {
            Self::Holds(criterion) => criterion.bind_arguments(arguments),
            Self::Arrives(_) | Self::Changes(_) => Ok(()),
        }
    }

    /// The operands whose values come from telemetry.
    pub fn parameters(&self) -> Vec<&Operand> {
        match self {
            Self::Holds(criterion) => {
                let mut operands = criterion.operands();
                operands.retain(|operand| !operand.is_argument);
                operands
            }
            Self::Arrives(_) => Vec::new(),
            Self::Changes(change) => vec![&change.parameter],
        }
    }

    /// Whether telemetry shows the evidence, now that `packet` has come and is among `received`.
    pub fn is_shown(&self, packet: &DecodedPacket, received: &Samples) -> bool {
        match self {
            Self::Holds(criterion) => criterion.holds(received),
            Self::Arrives(container) => packet.containers.contains(container),
            Self::Changes(change) => change.has_happened(received),
        }
    }

    /// Says in words what values its parameters have. It is empty if there are no parameters.
    pub fn describe_values(&self, received: &Samples) -> String {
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
    fn bind_arguments(&mut self, arguments: &BTreeMap<&str, Sample>) -> Result<()> {
        match self {
            Self::All(parts) | Self::Any(parts) => {
                for part in parts {
                    part.bind_arguments(arguments)?;
                }
            }
            Self::Compare(left, _, right) => {
                left.bind_argument(arguments)?;
                right.bind_argument(arguments)?;
            }
            Self::CompareWithText(left, ..) => left.bind_argument(arguments)?,
        }
        Ok(())
    }

    fn operands(&self) -> Vec<&Operand> {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::operands).collect(),
            Self::Compare(left, _, right) => vec![left, right],
            Self::CompareWithText(left, ..) => vec![left],
        }
    }

    /// A comparison with a parameter that has not been received does not hold.
    fn holds(&self, received: &Samples) -> bool {
        match self {
            Self::All(parts) => parts.iter().all(|part| part.holds(received)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(received)),
            Self::Compare(left, operator, right) => left
                .compare(right, received)
                .is_some_and(|ordering| operator.holds_for(ordering)),
            Self::CompareWithText(left, operator, literal) => left
                .compare_with_literal(literal, received)
                .is_some_and(|ordering| operator.holds_for(ordering)),
        }
    }
}

impl Change {
    /// Takes the value from which the change counts.
    ///
    /// `awaited` are the changes for which earlier commands still wait. If one of them is a change
    /// of the same parameter in the same direction, its amount is added to this one. Otherwise a
    /// single step of a counter would verify both commands.
    pub fn set_baseline(&mut self, latest: &LatestValues, awaited: &[&Self]) {
        let earlier = awaited.iter().rfind(|earlier| {
            let has_same_direction = earlier.amount * self.amount > 0.0;
            earlier.parameter == self.parameter && has_same_direction
        });
        if let Some(earlier) = earlier {
            self.amount += earlier.amount;
            self.baseline = earlier.baseline.clone();
            self.is_baseline_late = earlier.is_baseline_late;
        } else {
            self.baseline = latest.samples.get(&self.parameter.name).cloned();
            self.is_baseline_late = self.baseline.is_none();
        }
    }

    fn baseline_value(&self) -> Option<Value<'_>> {
        Some(self.parameter.field_in(self.baseline.as_ref()?)?.value)
    }

    fn has_happened(&self, received: &Samples) -> bool {
        let (Some(before), Some(now)) = (self.baseline_value(), self.parameter.value(received))
        else {
            return false;
        };
        let Some((difference, tolerance)) = self.difference_and_tolerance(&before, &now) else {
            return false;
        };
        if difference.is_nan() || difference.abs() <= tolerance {
            return false;
        }
        let is_enough = difference * self.amount.signum() >= self.amount.abs() - tolerance;
        self.amount == 0.0 || is_enough || self.has_wrapped(&before, &now)
    }

    /// By how much the value has risen, and how much of that may be rounding.
    fn difference_and_tolerance(&self, before: &Value, now: &Value) -> Option<(f64, f64)> {
        if let (Value::Integer(before), Value::Integer(now)) = (before, now) {
            return Some(((now - before) as f64, 0.0));
        }
        let before = before.number()?;
        let now = now.number()?;
        Some((
            now - before,
            rounding_error(before, now, self.parameter.precision_bits),
        ))
    }

    /// Whether a counter has changed by exactly the amount, across a wrap. A greater change does
    /// not count there, as a counter that is reset would seem to wrap too.
    fn has_wrapped(&self, before: &Value, now: &Value) -> bool {
        if let Some(bits) = self.counter_bits
            && let Some(before) = before.integer()
            && let Some(now) = now.integer()
            && self.amount.fract() == 0.0
        {
            let modulus = 1 << bits.min(64);
            return (now - before)
                .saturating_sub(self.amount as i128)
                .saturating_abs()
                == modulus;
        }
        false
    }
}

/// Says in words what the verifier expects.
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
                if let Some(baseline) = change.baseline_value() {
                    write!(f, " from {baseline}")?;
                }
                Ok(())
            }
        }
    }
}

impl fmt::Display for Criterion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::All(parts) => write_joined(f, parts, " and "),
            Self::Any(parts) => write_joined(f, parts, " or "),
            Self::Compare(left, operator, right) => {
                write!(f, "{left} {} {right}", operator.symbol())
            }
            Self::CompareWithText(left, operator, literal) => {
                write!(f, "{left} {} {}", operator.symbol(), shown(literal))
            }
        }
    }
}

fn write_joined(f: &mut fmt::Formatter<'_>, parts: &[Criterion], conjunction: &str) -> fmt::Result {
    for (index, part) in parts.iter().enumerate() {
        if index > 0 {
            f.write_str(conjunction)?;
        }
        let is_compound =
            matches!(part, Criterion::All(inner) | Criterion::Any(inner) if inner.len() > 1);
        if is_compound && parts.len() > 1 {
            write!(f, "({part})")?;
        } else {
            write!(f, "{part}")?;
        }
    }
    Ok(())
}
