//! Finds which of a failing run's varied values break a rule, and how little of each it takes.
//!
//! Each input is tried at its [alternatives](VariedInput::alternatives). If the rule is broken at
//! all of them, the failure does not need that input, and it takes the mildest of them. Otherwise
//! it is a cause, and a bisection brings it towards the value that kept the rule.
//!
//! A *margin* is how far a run stayed inside a rule's bounds. *Jitter* gives each command a random
//! delay from a range.

use std::fmt;

use flatsat_base::Result;
use flatsat_base::time::MICROSECOND;
use flatsat_validate::Jitter;
use serde::Serialize;
use serde_json::Value as Json;

use super::MAX_FLIGHTS;
use crate::inputs::{as_list, as_text};
use crate::summary::with_unit;
use crate::varied::{VariedInput, round_within};
use crate::{Inputs, Record, Verdict};

/// How often the search halves the distance between a range of jitter that fails and one that does
/// not.
const JITTER_STEPS: usize = 6;

/// A narrower range of jitter draws other delays, so each range is flown with this many seeds.
const JITTER_SEEDS: u64 = 8;

/// The significant digits with which a run's own drawn number is shown.
const DRAWN_DIGITS: usize = 6;

/// A varied input without which the run would not break the rule.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct NeededValue {
    /// The key of the campaign's file that has the input: `set`, `poke`, `sequences` or `jitter`.
    key: &'static str,
    /// The parameter's name or the variable's path, or else the key.
    name: String,
    /// The unit of the values. It may be empty.
    unit: String,
    /// The value that the run had.
    drawn: Json,
    /// The value nearest to `safe` that was found to break the rule.
    value: Json,
    /// A value with which the rule was kept. For jitter it is null, which stands for none.
    safe: Json,
}

impl NeededValue {
    fn show(&self, value: &Json) -> String {
        match value {
            Json::Array(items) if items.is_empty() => "none".into(),
            Json::Array(_) => as_list(value).join(" and "),
            Json::Null => "none".into(),
            Json::Number(_) if !self.unit.is_empty() => format!("{value} {}", self.unit),
            _ => as_text(value),
        }
    }
}

impl fmt::Display for NeededValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = self.show(&self.value);
        let safe = self.show(&self.safe);
        write!(
            f,
            "it needs {} = {value}: with {safe} the rule is kept",
            self.name
        )?;
        if self.drawn != self.value {
            let drawn = match self.drawn.as_f64() {
                Some(number) if self.drawn.is_f64() => with_unit(number, DRAWN_DIGITS, &self.unit),
                _ => self.show(&self.drawn),
            };
            write!(f, " (the run had {drawn})")?;
        }
        Ok(())
    }
}

/// What a search has come to.
pub struct ShrunkValues {
    /// The result of the run with the shrunk values.
    pub record: Record,
    pub needed: Vec<NeededValue>,
    /// How many inputs there were no flights left for.
    pub untried: usize,
}

/// What flying some inputs has shown.
enum Trial {
    BreaksRule(Box<Record>),
    KeepsRule,
    /// The run had an error, such as a value that the craft refuses, or no flights were left.
    Unknown,
}

pub struct ValueSearch<'a, F> {
    /// The least run so far that breaks the rule.
    failing: Record,
    rule: &'a str,
    fly: F,
    flights_left: usize,
}

impl<'a, F: FnMut(Inputs) -> Result<Record>> ValueSearch<'a, F> {
    pub fn new(failing: Record, rule: &'a str, fly: F) -> Self {
        Self {
            failing,
            rule,
            fly,
            flights_left: MAX_FLIGHTS,
        }
    }

    pub fn shrink(mut self, inputs: &[VariedInput]) -> Result<ShrunkValues> {
        // All causes are found before any is brought to the edge of failing, where the slightest
        // influence would look like a cause too.
        let mut causes = Vec::new();
        let mut untried = 0;
        for &input in inputs {
            let alternatives = input.alternatives();
            if alternatives.len() > self.flights_left {
                untried += 1;
            } else if let Some(safe) = self.find_safe_value(input, alternatives)? {
                causes.push((input, safe));
            }
        }
        let mut needed = Vec::new();
        for (input, safe) in causes {
            needed.push(self.narrow(input, safe)?);
        }
        Ok(ShrunkValues {
            record: self.failing,
            needed,
            untried,
        })
    }

    fn try_value(&mut self, input: VariedInput, value: &Json) -> Result<Trial> {
        let inputs = input.set_in(&self.failing.inputs, value);
        if inputs == self.failing.inputs {
            return Ok(Trial::BreaksRule(Box::new(self.failing.clone())));
        }
        if self.flights_left == 0 {
            return Ok(Trial::Unknown);
        }
        self.flights_left -= 1;
        let record = (self.fly)(inputs)?;
        Ok(if record.has_finding(self.rule) {
            Trial::BreaksRule(Box::new(record))
        } else if matches!(record.verdict, Verdict::Error | Verdict::Timeout) {
            Trial::Unknown
        } else {
            Trial::KeepsRule
        })
    }

    /// The first alternative that keeps the rule. If there is none, the input takes the alternative
    /// that leaves the greatest margin, so that it cannot stand in for a cause that is tried later.
    fn find_safe_value(
        &mut self,
        input: VariedInput,
        alternatives: Vec<Json>,
    ) -> Result<Option<Json>> {
        let rule = self.rule;
        let margin = |record: &Record| record.margins.get(rule).copied().flatten();
        let mut mildest: Option<Box<Record>> = None;
        for value in alternatives {
            match self.try_value(input, &value)? {
                Trial::KeepsRule => return Ok(Some(value)),
                Trial::BreaksRule(record) => {
                    if mildest
                        .as_ref()
                        .is_none_or(|mildest| margin(&record) > margin(mildest))
                    {
                        mildest = Some(record);
                    }
                }
                Trial::Unknown => {}
            }
        }
        if let Some(record) = mildest {
            self.failing = *record;
        }
        Ok(None)
    }

    /// Brings a cause as near to its `safe` value as will still break the rule.
    fn narrow(&mut self, input: VariedInput, mut safe: Json) -> Result<NeededValue> {
        let drawn = input.value_in(&self.failing.inputs);
        if let Some(spread) = input.spread() {
            let first_safe = safe.clone();
            let mut failing = drawn.clone();
            while let Some(middle) = spread.value_between([&failing, &safe], [&drawn, &first_safe])
            {
                match self.try_value(input, &middle)? {
                    Trial::BreaksRule(record) => {
                        self.failing = *record;
                        failing = middle;
                    }
                    Trial::KeepsRule => safe = middle,
                    Trial::Unknown => break,
                }
            }
        } else if let Some(Ok(jitter)) = drawn.as_str().map(str::parse) {
            self.narrow_jitter(jitter)?;
        }
        let unit = match (input, &self.failing.units) {
            (VariedInput::StartingValue(path, _), Some(units)) => units.poke.get(path).cloned(),
            _ => None,
        };
        Ok(NeededValue {
            key: input.key(),
            name: input.name().into(),
            unit: unit.unwrap_or_default(),
            drawn,
            value: input.value_in(&self.failing.inputs),
            safe,
        })
    }

    /// Scales the range of the jitter down for as long as some seed still breaks the rule.
    fn narrow_jitter(&mut self, drawn: Jitter) -> Result<()> {
        let mut safe_scale: f64 = 0.0;
        let mut failing_scale = 1.0;
        for _ in 0..JITTER_STEPS {
            let scale = safe_scale.midpoint(failing_scale);
            if self.fails_with_some_seed(scaled(drawn, scale))? {
                failing_scale = scale;
            } else {
                safe_scale = scale;
            }
        }
        Ok(())
    }

    fn fails_with_some_seed(&mut self, jitter: Jitter) -> Result<bool> {
        for offset in 0..JITTER_SEEDS {
            let seed = Some(jitter.seed.unwrap_or_default().wrapping_add(offset));
            let value = Jitter { seed, ..jitter }.to_string().into();
            if let Trial::BreaksRule(record) = self.try_value(VariedInput::Jitter, &value)? {
                self.failing = *record;
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// The jitter with both its bounds multiplied by `scale`, and rounded to whole microseconds with
/// few digits.
fn scaled(jitter: Jitter, scale: f64) -> Jitter {
    /// The share by which rounding may move a bound.
    const TOLERANCE: f64 = 0.005;

    let scale_bound = |bound: i64| {
        let microseconds = bound as f64 * scale / MICROSECOND as f64;
        round_within(microseconds, microseconds.abs() * TOLERANCE) as i64 * MICROSECOND as i64
    };
    let least = scale_bound(jitter.least);
    Jitter {
        least,
        most: scale_bound(jitter.most).max(least),
        seed: jitter.seed,
    }
}
