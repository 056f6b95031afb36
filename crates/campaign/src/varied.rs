//! The inputs other than faults that vary from run to run, and the other values that each could
//! have had. Shrinking a failing run tries those.
//!
//! A *spread* says how one input varies: it is a list of values, or a distribution.

use flatsat_base::time::parse_time;
use serde_json::{Value as Json, json};

use crate::Inputs;
use crate::definition::Definition;
use crate::inputs::as_list;
use crate::spread::{Spread, ValueKind};

/// The most values of a list that are tried in place of a run's own.
const MAX_LISTED_ALTERNATIVES: usize = 16;

/// A search between two numbers ends when they are this share of their first distance apart. For a
/// `log_uniform`, it is this share of the numbers themselves.
const RESOLUTION: f64 = 1e-3;

/// An input that is not the same in all runs.
#[derive(Clone, Copy)]
pub enum VariedInput<'a> {
    Sequences(&'a Spread),
    /// A parameter of the craft, by name.
    Parameter(&'a str, &'a Spread),
    /// The starting value of a variable, by path.
    StartingValue(&'a str, &'a Spread),
    Jitter,
}

impl Definition {
    /// The inputs other than faults that vary from run to run.
    pub fn varied_inputs(&self) -> Vec<VariedInput<'_>> {
        let mut inputs = vec![VariedInput::Sequences(&self.sequences)];
        if self.jitter.is_some() {
            inputs.push(VariedInput::Jitter);
        }
        for (name, spread) in &self.set {
            inputs.push(VariedInput::Parameter(name, spread));
        }
        for (path, spread) in &self.poke {
            inputs.push(VariedInput::StartingValue(path, spread));
        }
        inputs.retain(|input| input.spread().is_none_or(Spread::varies));
        inputs
    }
}

impl<'a> VariedInput<'a> {
    /// The key of the campaign's file that has the input.
    pub fn key(self) -> &'static str {
        match self {
            Self::Sequences(_) => "sequences",
            Self::Parameter(..) => "set",
            Self::StartingValue(..) => "poke",
            Self::Jitter => "jitter",
        }
    }

    pub fn name(self) -> &'a str {
        match self {
            Self::Parameter(name, _) | Self::StartingValue(name, _) => name,
            Self::Sequences(_) | Self::Jitter => self.key(),
        }
    }

    pub fn spread(self) -> Option<&'a Spread> {
        match self {
            Self::Sequences(spread)
            | Self::Parameter(_, spread)
            | Self::StartingValue(_, spread) => Some(spread),
            Self::Jitter => None,
        }
    }

    /// The input's value in one run. It is null for no jitter.
    pub fn value_in(self, inputs: &Inputs) -> Json {
        match self {
            Self::Sequences(_) => json!(inputs.sequences),
            Self::Parameter(name, _) => json!(inputs.set.get(name)),
            Self::StartingValue(path, _) => json!(inputs.poke.get(path)),
            Self::Jitter => json!(inputs.jitter),
        }
    }

    /// The same inputs, but for this one's value.
    pub fn set_in(self, inputs: &Inputs, value: &Json) -> Inputs {
        let mut inputs = inputs.clone();
        match self {
            Self::Sequences(_) => inputs.sequences = as_list(value),
            Self::Parameter(name, _) => {
                inputs.set.insert(name.into(), value.clone());
            }
            Self::StartingValue(path, _) => {
                inputs.poke.insert(path.into(), value.clone());
            }
            Self::Jitter => inputs.jitter = value.as_str().map(String::from),
        }
        inputs
    }

    /// The values to try in place of a run's own, the plainest first.
    pub fn alternatives(self) -> Vec<Json> {
        match self.spread() {
            Some(spread) => spread.alternatives(),
            None => vec![Json::Null],
        }
    }
}

/// A value as a number: a time is in nanoseconds, and a boolean is 0 or 1.
fn as_number(value: &Json) -> Option<f64> {
    match value {
        Json::Bool(flag) => Some(f64::from(*flag)),
        Json::String(text) => parse_time(text).ok().map(|time| time as f64),
        _ => value.as_f64(),
    }
}

impl Spread {
    fn varies(&self) -> bool {
        match *self {
            Self::Uniform(_, low, high) | Self::LogUniform(_, low, high) => low < high,
            Self::Normal(_, _, deviation) => deviation > 0.0,
            _ => {
                let values = self.listed_values().unwrap_or_default();
                values.iter().any(|value| *value != values[0])
            }
        }
    }

    /// For a range, its value that is nearest to zero, and its ends. For a normal distribution, its
    /// mean. For a list, its values, with numbers in the order of their sizes.
    fn alternatives(&self) -> Vec<Json> {
        match *self {
            Self::Uniform(kind, low, high) | Self::LogUniform(kind, low, high) => {
                let nearest_zero = 0.0_f64.clamp(low, high);
                let mut numbers = vec![nearest_zero];
                numbers.extend([low, high].into_iter().filter(|&end| end != nearest_zero));
                numbers
                    .into_iter()
                    .map(|number| kind.value(number))
                    .collect()
            }
            Self::Normal(kind, mean, _) => vec![kind.value(mean)],
            _ => {
                let mut values = self.listed_values().unwrap_or_default().to_vec();
                let size = |value: &Json| as_number(value).map_or(f64::INFINITY, f64::abs);
                values.sort_by(|left, right| size(left).total_cmp(&size(right)));
                values.dedup();
                values.truncate(MAX_LISTED_ALTERNATIVES);
                values
            }
        }
    }

    /// A round value near the middle of two values of a distribution. There is none for a list, or
    /// if the two are near enough, given the two from which the search began.
    pub fn value_between(&self, ends: [&Json; 2], first_ends: [&Json; 2]) -> Option<Json> {
        let [one, other] = [as_number(ends[0])?, as_number(ends[1])?];
        let distance = (one - other).abs();
        let (kind, middle, scale) = match *self {
            Self::Uniform(kind, ..) | Self::Normal(kind, ..) => {
                let first_distance = as_number(first_ends[0])? - as_number(first_ends[1])?;
                (kind, one.midpoint(other), first_distance.abs())
            }
            Self::LogUniform(kind, ..) => (kind, one.sqrt() * other.sqrt(), one.min(other)),
            _ => return None,
        };
        if kind != ValueKind::Integer && distance <= RESOLUTION * scale {
            return None;
        }
        let room = (middle - one).abs().min((middle - other).abs());
        let value = kind.value(round_within(middle, room / 2.0));
        let number = as_number(&value)?;
        (one.min(other) < number && number < one.max(other)).then_some(value)
    }
}

/// The number with the fewest digits that is within `tolerance` of `number`.
pub fn round_within(number: f64, tolerance: f64) -> f64 {
    for decimals in 0..f64::DIGITS as usize {
        let rounded: f64 = format!("{number:.decimals$e}").parse().unwrap_or(number);
        if (rounded - number).abs() <= tolerance {
            return rounded;
        }
    }
    number
}
