//! The inputs that go with failing: those with which runs fail more often than chance would explain.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::statistics::{Rate, figure};
use crate::Inputs;
use crate::inputs::{as_text, parts};
use flatsat_base::time::{SECOND, parse_time};

/// Standard deviations from chance, in a test of two proportions, where few inputs are tried.
const SUSPICIOUS: f64 = 3.0;

/// How likely it may be that any input is named by chance.
const RISK: f64 = 0.05;

const LISTED: usize = 12;

/// Texts that are told apart.
const MAX_LEVELS: usize = 10_000;

/// Runs in which a fraction must first come to be tried by itself.
const LISTING_RUNS: u64 = 1_000;

/// Places at which a number's range is tried to be cut in two.
const CUTS: usize = 20;

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Suspect {
    pub input: String,
    /// The runs with it that did not pass, and the others that it is compared with.
    pub with: Rate,
    pub without: Rate,
    pub deviations: f64,
}

/// Runs that did not pass, and all.
type Count = (u64, u64);

#[derive(Default)]
pub struct Factors {
    all: Count,
    levels: BTreeMap<String, Count>,
    /// By their names and units: each value, and whether its run did not pass.
    numbers: BTreeMap<(String, &'static str), Vec<(f64, bool)>>,
}

fn suspect(input: String, (failed, count): Count, all: Count) -> Option<Suspect> {
    let (with, without) = (
        Rate::new(failed, count),
        Rate::new(all.0 - failed, all.1 - count),
    );
    let pooled = all.0 as f64 / all.1 as f64;
    let variance = pooled * (1.0 - pooled) * (1.0 / with.of as f64 + 1.0 / without.of as f64);
    let deviations = (with.share() - without.share()) / variance.sqrt();
    (deviations >= SUSPICIOUS).then_some(Suspect {
        input,
        with,
        without,
        deviations,
    })
}

/// The side of the cut that goes best with failing.
fn best_side((name, unit): &(String, &str), values: &mut [(f64, bool)]) -> Option<Suspect> {
    values.sort_by(|a, b| a.0.total_cmp(&b.0));
    // Two values are no range, and have been tried each by itself.
    values.chunk_by(|a, b| a.0 == b.0).nth(2)?;
    let count = |part: &[(f64, bool)]| {
        (
            part.iter().filter(|it| it.1).count() as u64,
            part.len() as u64,
        )
    };
    let cuts = (1..CUTS)
        .map(|cut| values.partition_point(|it| it.0 < values[cut * values.len() / CUTS].0));
    let sides = cuts.filter(|&cut| cut > 0).flat_map(|cut| {
        let (below, above) = values.split_at(cut);
        let side = |words, part, bound| {
            suspect(
                format!("{name} {words} {}{unit}", figure(bound, 4)),
                count(part),
                count(values),
            )
        };
        [
            side("up to", below, below[cut - 1].0),
            side("from", above, above[0].0),
        ]
    });
    sides
        .flatten()
        .max_by(|a, b| a.deviations.total_cmp(&b.deviations))
}

impl Factors {
    pub fn add(&mut self, inputs: &Inputs, has_failed: bool) {
        let mut levels = BTreeSet::from([format!("flying {}", inputs.sequences.join(", "))]);
        let mut number = |name: String, unit, value| {
            self.numbers
                .entry((name, unit))
                .or_default()
                .push((value, has_failed))
        };
        for (name, value) in inputs.set.iter().chain(&inputs.poke) {
            match (value.as_f64(), value.as_str().map(parse_time)) {
                (Some(value), _) => number(name.clone(), "", value),
                (_, Some(Ok(time))) => number(name.clone(), " s", time as f64 / SECOND as f64),
                _ => {}
            }
            let level = format!("{name} = {}", as_text(value));
            // A value that is drawn from a range comes only once, and must not crowd out the others.
            levels.extend(
                (!value.is_f64() || self.all.1 < LISTING_RUNS || self.levels.contains_key(&level))
                    .then_some(level),
            );
        }
        for (what, time) in inputs.faults.iter().map(|fault| parts(fault)) {
            match what
                .rsplit_once(".bit")
                .filter(|(_, bit)| bit.parse::<u8>().is_ok())
            {
                Some((word, _)) => levels.extend(
                    [word, word.split('[').next().unwrap_or(word)]
                        .map(|it| format!("a flip in {it}")),
                ),
                None if levels.insert(what.into()) => number(
                    format!("{what}, at a time"),
                    " s",
                    time as f64 / SECOND as f64,
                ),
                None => {}
            }
        }
        let is_full = self.levels.len() >= MAX_LEVELS;
        for level in levels {
            if !is_full || self.levels.contains_key(&level) {
                let (failed, count) = self.levels.entry(level).or_default();
                (*failed, *count) = (*failed + u64::from(has_failed), *count + 1);
            }
        }
        self.all = (self.all.0 + u64::from(has_failed), self.all.1 + 1);
    }

    /// The most suspicious first.
    pub fn suspects(mut self) -> Vec<Suspect> {
        // The tail beyond z deviations is below exp(-z^2 / 2) / 2, and each input that is tried takes a share of the risk.
        let tried = self
            .levels
            .values()
            .filter(|(_, count)| *count >= 3)
            .count()
            + self.numbers.len();
        let least = libm::sqrt(2.0 * libm::log(tried as f64 / (2.0 * RISK)));
        let levels = self
            .levels
            .into_iter()
            .filter_map(|(level, count)| suspect(level, count, self.all));
        let sides = self
            .numbers
            .iter_mut()
            .filter_map(|(name, values)| best_side(name, values));
        // The test means nothing where only a few failures are in it.
        let mut all = Vec::from_iter(
            levels
                .chain(sides)
                .filter(|it| it.with.count >= 3 && it.deviations >= least),
        );
        all.sort_by(|a, b| b.deviations.total_cmp(&a.deviations));
        all.truncate(LISTED);
        all
    }
}
