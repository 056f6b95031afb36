//! How far a parameter's two values may differ and still count as the same.
//!
//! A *parameter* is a field of a telemetry packet. Its two values come from the two files of
//! packets that are being compared.

use std::str::FromStr;

use flatsat_base::{Error, Result, refuse};
use flatsat_formats::text::shown;
use serde_json::Value as Json;
use wildmatch::WildMatch;

/// How far the parameters whose names match a pattern may differ.
#[derive(Clone)]
pub struct Tolerance {
    /// A parameter's name, in which `*` stands for any characters.
    pattern: String,
    bound: Bound,
}

#[derive(Clone, Copy)]
enum Bound {
    /// The largest difference, in the parameter's unit.
    Absolute(f64),
    /// The largest difference, as a fraction of the larger of the two values.
    Relative(f64),
    /// The parameter is not compared.
    Ignored,
}

/// The way in which two values differ.
#[derive(Clone, Copy)]
pub(super) enum Mismatch {
    /// Only numbers differ, by at most this much.
    Numeric(f64),
    /// Something differs that has no size, such as a text or the length of an array.
    Other,
}

impl Mismatch {
    /// The mismatch of a whole whose parts differ in these two ways.
    pub(super) fn combined(self, second: Self) -> Self {
        match (self, second) {
            (Self::Numeric(first), Self::Numeric(second)) => Self::Numeric(first.max(second)),
            _ => Self::Other,
        }
    }

    pub(super) fn size(self) -> Option<f64> {
        match self {
            Self::Numeric(size) => Some(size),
            Self::Other => None,
        }
    }
}

impl FromStr for Tolerance {
    type Err = Error;

    /// Reads `NAME=NUMBER` or `NAME=NUMBER%`. Without `NAME=` it is for every parameter.
    fn from_str(text: &str) -> Result<Self> {
        let (pattern, size) = text.rsplit_once('=').unwrap_or(("*", text));
        let percentage = size.trim().strip_suffix('%');
        let Ok(number @ 0.0..) = percentage.unwrap_or(size).trim().parse::<f64>() else {
            refuse!(
                "a tolerance is NAME=NUMBER or NAME=NUMBER%, not `{}`",
                shown(text)
            );
        };
        let bound = if number.is_infinite() {
            Bound::Ignored
        } else if percentage.is_some() {
            Bound::Relative(number / 100.0)
        } else {
            Bound::Absolute(number)
        };
        Ok(Self {
            pattern: pattern.trim().into(),
            bound,
        })
    }
}

impl Tolerance {
    /// A tolerance that lets the parameters which match `pattern` differ in any way.
    pub fn ignoring(pattern: &str) -> Self {
        Self {
            pattern: pattern.into(),
            bound: Bound::Ignored,
        }
    }

    pub(super) fn pattern(&self) -> &str {
        &self.pattern
    }

    pub(super) fn applies_to(&self, parameter: &str) -> bool {
        WildMatch::new(&self.pattern).matches(parameter)
    }
}

/// How two values of `parameter` differ, or `None` if they agree within its tolerance.
///
/// Where several tolerances apply, the last one counts.
pub(super) fn mismatch(
    parameter: &str,
    [first, second]: [&Json; 2],
    tolerances: &[Tolerance],
) -> Option<Mismatch> {
    // Most values are equal, and matching the patterns costs more than comparing.
    if first == second {
        return None;
    }
    let tolerance = tolerances
        .iter()
        .rfind(|tolerance| tolerance.applies_to(parameter));
    compare_values(first, second, tolerance.map(|tolerance| tolerance.bound))
}

/// Arrays and aggregates are compared item by item.
fn compare_values(first: &Json, second: &Json, bound: Option<Bound>) -> Option<Mismatch> {
    if first == second || matches!(bound, Some(Bound::Ignored)) {
        return None;
    }
    if let (Some(first), Some(second)) = (first.as_f64(), second.as_f64()) {
        return compare_numbers(first, second, bound);
    }
    let items: Vec<(&Json, &Json)> = match (first, second) {
        (Json::Array(first), Json::Array(second)) if first.len() == second.len() => {
            first.iter().zip(second).collect()
        }
        (Json::Object(first), Json::Object(second)) if first.keys().eq(second.keys()) => {
            first.values().zip(second.values()).collect()
        }
        _ => return Some(Mismatch::Other),
    };
    items
        .into_iter()
        .filter_map(|(first, second)| compare_values(first, second, bound))
        .reduce(Mismatch::combined)
}

/// Compares two numbers that are known not to be equal. With no bound they are therefore a
/// mismatch, even if they are large integers that round to the same float.
fn compare_numbers(first: f64, second: f64, bound: Option<Bound>) -> Option<Mismatch> {
    let size = (first - second).abs();
    let is_within_bound = match bound {
        Some(Bound::Absolute(most)) => size <= most,
        Some(Bound::Relative(fraction)) => size <= fraction * first.abs().max(second.abs()),
        Some(Bound::Ignored) => true,
        None => false,
    };
    if is_within_bound {
        None
    } else {
        Some(Mismatch::Numeric(size))
    }
}
