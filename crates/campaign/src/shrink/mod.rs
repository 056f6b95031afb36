//! Shrinks a failing run: finds the least that still breaks the same rule.
//!
//! First the run loses the [`faults`] that it does not need. Then each of its [`values`] that the
//! campaign varies is either made harmless, or is found to be a cause and is brought as near to a
//! safe value as will still break the rule.
//!
//! A *fault* is a failure that is injected on purpose. To *fly* a run is to simulate it.

mod faults;
mod values;

use std::collections::BTreeMap;
use std::fmt;

use flatsat_base::Result;
use flatsat_formats::text::counted;
use serde::Serialize;

use self::faults::smallest_set;
use self::values::{NeededValue, ValueSearch};
use crate::{Campaign, Inputs, Record};

/// The most flights that shrinking one run's faults may take, and again for its values.
const MAX_FLIGHTS: usize = 300;

/// A failing run, reduced to the faults and the values that it needs.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Shrunk {
    /// The rule that the run still breaks.
    pub rule: String,
    /// How many faults the run had before.
    #[serde(rename = "from")]
    pub original_fault_count: usize,
    /// No smaller set of the faults breaks the rule. If this is false, the search ran out of
    /// flights before it could be sure.
    #[serde(rename = "minimal")]
    pub is_minimal: bool,
    /// How many other inputs vary from run to run: parameters, starting values, the choice of
    /// sequences, and jitter.
    varied: usize,
    /// Those of them that the failure needs.
    values: Vec<NeededValue>,
    /// How many of them were left as they were, as the search ran out of flights.
    untried: usize,
    /// What the run needs, in words.
    pub needs: Vec<String>,
    /// The result of the run with only the faults that are left, and with the shrunk values.
    pub record: Record,
}

impl Shrunk {
    fn describe_faults(&self) -> String {
        let needed = &self.record.inputs.faults;
        let original = counted(self.original_fault_count, "fault");
        let mut sentence = if self.original_fault_count == 1 {
            match needed.first() {
                Some(fault) => format!("it needs its fault: {fault}"),
                None => "it does not need its fault".into(),
            }
        } else if needed.is_empty() {
            format!("it needs none of its {original}")
        } else {
            let faults = needed.join(" and ");
            format!("it needs {} of its {original}: {faults}", needed.len())
        };
        if !self.is_minimal {
            sentence += "; fewer may do";
        }
        sentence
    }

    fn describe(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        if self.original_fault_count > 0 || self.varied == 0 {
            sentences.push(self.describe_faults());
        }
        sentences.extend(self.values.iter().map(ToString::to_string));
        if self.untried > 0 {
            let untried = counted(self.untried, "varied value");
            sentences.push(format!(
                "it may also need {untried} for which no flights were left"
            ));
        } else if self.varied > 0 && self.values.is_empty() {
            let varied = counted(self.varied, "varied value");
            sentences.push(format!("it needs none of its {varied}"));
        }
        sentences
    }
}

impl fmt::Display for Shrunk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.needs.join("; "))
    }
}

impl Campaign {
    /// Whether a run has any fault or varied value that [`Self::shrink`] could take from it.
    pub(crate) fn can_shrink(&self, record: &Record) -> bool {
        !record.inputs.faults.is_empty() || !self.definition.varied_inputs().is_empty()
    }

    /// Finds the least of a run's faults and varied values that still break `rule`, which is one of
    /// the run's [findings](Record::findings).
    pub fn shrink(&self, record: &Record, rule: &str) -> Result<Shrunk> {
        let (with_fewest_faults, is_minimal) = self.shrink_faults(record, rule)?;
        let varied = self.definition.varied_inputs();
        let fly = |inputs| Ok(self.fly(record.run, inputs)?.record);
        let found = ValueSearch::new(with_fewest_faults, rule, fly).shrink(&varied)?;
        let mut shrunk = Shrunk {
            rule: rule.into(),
            original_fault_count: record.inputs.faults.len(),
            is_minimal,
            varied: varied.len(),
            values: found.needed,
            untried: found.untried,
            needs: Vec::new(),
            record: found.record,
        };
        shrunk.needs = shrunk.describe();
        Ok(shrunk)
    }

    /// The run with the fewest faults that was found, and whether it is sure that none has fewer.
    fn shrink_faults(&self, record: &Record, rule: &str) -> Result<(Record, bool)> {
        let all_faults = &record.inputs.faults;
        let mut records_by_set = BTreeMap::new();
        let smallest = smallest_set(all_faults.len(), |set| {
            let inputs = Inputs {
                faults: set
                    .iter()
                    .map(|&position| all_faults[position].clone())
                    .collect(),
                ..record.inputs.clone()
            };
            let trial_record = self.fly(record.run, inputs)?.record;
            let breaks_rule = trial_record.has_finding(rule);
            records_by_set.insert(set.to_vec(), trial_record);
            Ok(breaks_rule)
        })?;
        // The set of all the faults is not flown again, as its record is the one that was given.
        let smallest_record = records_by_set.remove(&smallest.positions);
        Ok((
            smallest_record.unwrap_or_else(|| record.clone()),
            smallest.is_minimal,
        ))
    }
}
