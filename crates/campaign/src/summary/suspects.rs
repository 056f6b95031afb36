//! Finds the *suspects* of a campaign: the inputs with which runs fail more often than chance
//! would explain.
//!
//! Two kinds of input are tried. A *level* is something that a run has or lacks, such as one fault
//! or one value of a parameter. A *number*, such as a drawn parameter or the time of a fault, has
//! its range cut in two, and each side is tried. The runs with the input are compared with the
//! other runs by a test of two proportions. Here a run has failed if it did not pass.

use std::collections::{BTreeMap, BTreeSet};

use flatsat_base::time::{SECOND, parse_time};
use serde::Serialize;

use super::statistics::{Rate, with_unit};
use crate::Inputs;
use crate::inputs::{as_text, fault_target, fault_time};

/// The fewest standard deviations from chance that make a suspect, however few inputs are tried.
const MIN_DEVIATIONS: f64 = 3.0;

/// The accepted probability that any input at all is named by chance.
const FALSE_ALARM_RISK: f64 = 0.05;

/// The test means nothing for an input that has fewer failures than this.
const MIN_FAILURES: u64 = 3;

const MAX_SUSPECTS: usize = 12;

/// No new levels are counted once there are this many.
const MAX_LEVELS: usize = 10_000;

/// A floating-point value becomes a level only if it comes within this many runs. Later ones were
/// drawn from a range, come only once, and must not crowd out the other levels.
const RUNS_WITH_NEW_REAL_LEVELS: u64 = 1_000;

/// A number's range is tried cut at each boundary between this many quantiles.
const QUANTILES: usize = 20;

/// The significant digits with which the bound of a range is shown.
const BOUND_DIGITS: usize = 4;

/// An input with which runs fail more often than chance would explain.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Suspect {
    /// The input, in words.
    pub input: String,
    /// How many of the runs with the input did not pass.
    pub with: Rate,
    /// How many of the runs that they are compared with did not pass.
    pub without: Rate,
    /// How many standard deviations the difference between the two rates is.
    pub deviations: f64,
}

#[derive(Clone, Copy, Default)]
struct FailureCount {
    failed: u64,
    runs: u64,
}

impl FailureCount {
    fn of(observations: &[Observation]) -> Self {
        let mut count = Self::default();
        for observation in observations {
            count.add(observation.has_failed);
        }
        count
    }

    fn add(&mut self, has_failed: bool) {
        self.failed += u64::from(has_failed);
        self.runs += 1;
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct NumberName {
    name: String,
    /// It is empty unless the number is a time.
    unit: &'static str,
}

/// The value of a number in one run.
struct Observation {
    value: f64,
    has_failed: bool,
}

/// The inputs of the runs so far, with how those runs came out.
#[derive(Default)]
pub struct InputTally {
    all_runs: FailureCount,
    /// By the words for the level.
    levels: BTreeMap<String, FailureCount>,
    numbers: BTreeMap<NumberName, Vec<Observation>>,
}

impl InputTally {
    pub fn add(&mut self, inputs: &Inputs, has_failed: bool) {
        let mut levels = BTreeSet::from([format!("flying {}", inputs.sequences.join(", "))]);
        let mut add_number = |name: String, unit, value| {
            let observations = self.numbers.entry(NumberName { name, unit }).or_default();
            observations.push(Observation { value, has_failed });
        };

        // `set` has the craft's parameters, and `poke` the starting values of variables.
        for (name, value) in inputs.set.iter().chain(&inputs.poke) {
            if let Some(number) = value.as_f64() {
                add_number(name.clone(), "", number);
            } else if let Some(Ok(time)) = value.as_str().map(parse_time) {
                add_number(name.clone(), "s", time as f64 / SECOND as f64);
            }
            let level = format!("{name} = {}", as_text(value));
            let takes_new_reals = self.all_runs.runs < RUNS_WITH_NEW_REAL_LEVELS;
            if !value.is_f64() || takes_new_reals || self.levels.contains_key(&level) {
                levels.insert(level);
            }
        }

        for fault in &inputs.faults {
            let target = fault_target(fault);
            if let Some(word) = flipped_word(target) {
                let array = word.split_once('[').map_or(word, |(array, _)| array);
                levels.insert(format!("a flip in {word}"));
                levels.insert(format!("a flip in {array}"));
            } else if levels.insert(target.into()) {
                // Only the run's first fault on a target gives a time.
                let seconds = fault_time(fault) as f64 / SECOND as f64;
                add_number(format!("{target}, at a time"), "s", seconds);
            }
        }

        let takes_new_levels = self.levels.len() < MAX_LEVELS;
        for level in levels {
            if takes_new_levels || self.levels.contains_key(&level) {
                self.levels.entry(level).or_default().add(has_failed);
            }
        }
        self.all_runs.add(has_failed);
    }

    /// The suspects, the most suspicious first. `units` has those of the starting values, by path.
    pub fn suspects(self, units: &BTreeMap<String, String>) -> Vec<Suspect> {
        let threshold = self.deviations_needed();
        let mut suspects = Vec::new();
        for (level, count) in self.levels {
            let unit = level
                .split_once(" = ")
                .and_then(|(name, _)| units.get(name));
            let input = match unit {
                Some(unit) => format!("{level} {unit}"),
                None => level,
            };
            suspects.extend(compare(input, count, self.all_runs));
        }
        for (name, observations) in self.numbers {
            let unit = units.get(&name.name).map_or(name.unit, String::as_str);
            suspects.extend(most_suspicious_side(&name.name, unit, observations));
        }
        suspects.retain(|suspect| {
            suspect.with.count >= MIN_FAILURES && suspect.deviations >= threshold
        });
        suspects.sort_by(|left, right| right.deviations.total_cmp(&left.deviations));
        suspects.truncate(MAX_SUSPECTS);
        suspects
    }

    /// Bonferroni's correction: each input that is tried gets an equal part of the risk. The normal
    /// distribution's tail beyond z deviations is below exp(-z² / 2) / 2, which is solved for z.
    fn deviations_needed(&self) -> f64 {
        let testable_levels = self
            .levels
            .values()
            .filter(|count| count.runs >= MIN_FAILURES);
        let tests = testable_levels.count() + self.numbers.len();
        libm::sqrt(2.0 * libm::log(tests as f64 / (2.0 * FALSE_ALARM_RISK)))
    }
}

/// The word of a target such as `ram.data[3].bit7`, or `None` if the target is no bit flip.
fn flipped_word(target: &str) -> Option<&str> {
    let (word, bit) = target.rsplit_once(".bit")?;
    bit.parse::<u8>().ok()?;
    Some(word)
}

/// The test of two proportions, between the runs `with_input` and the rest of `all`.
fn compare(input: String, with_input: FailureCount, all: FailureCount) -> Option<Suspect> {
    let with = Rate::new(with_input.failed, with_input.runs);
    let without = Rate::new(all.failed - with_input.failed, all.runs - with_input.runs);
    let pooled = all.failed as f64 / all.runs as f64;
    let variance = pooled * (1.0 - pooled) * (1.0 / with.total as f64 + 1.0 / without.total as f64);
    let deviations = (with.fraction() - without.fraction()) / variance.sqrt();
    (deviations >= MIN_DEVIATIONS).then_some(Suspect {
        input,
        with,
        without,
        deviations,
    })
}

/// Cuts a number's range in two at each quantile, and returns the side that goes best with failing.
fn most_suspicious_side(
    name: &str,
    unit: &str,
    mut observations: Vec<Observation>,
) -> Option<Suspect> {
    observations.sort_by(|left, right| left.value.total_cmp(&right.value));
    // With only two distinct values there is no range to look for, and each value has already been
    // tried as a suspect by itself.
    let distinct_values = observations
        .chunk_by(|left, right| left.value == right.value)
        .count();
    if distinct_values <= 2 {
        return None;
    }
    let all = FailureCount::of(&observations);
    let try_side = |relation: &str, bound: f64, side: &[Observation]| {
        let bound = with_unit(bound, BOUND_DIGITS, unit);
        let input = format!("{name} {relation} {bound}");
        compare(input, FailureCount::of(side), all)
    };
    let mut sides = Vec::new();
    for quantile in 1..QUANTILES {
        let boundary = observations[quantile * observations.len() / QUANTILES].value;
        let cut = observations.partition_point(|observation| observation.value < boundary);
        if cut > 0 {
            let (below, above) = observations.split_at(cut);
            sides.extend(try_side("up to", below[cut - 1].value, below));
            sides.extend(try_side("from", above[0].value, above));
        }
    }
    sides
        .into_iter()
        .max_by(|left, right| left.deviations.total_cmp(&right.deviations))
}
