//! The fewest of a failing run's faults that still break its rule.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Campaign, Inputs, Record};
use flatsat_base::Result;

/// Flights that shrinking one run may take.
const MAX_FLIGHTS: usize = 300;

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Shrunk {
    pub rule: String,
    /// How many faults the run had.
    pub from: usize,
    /// No smaller set of them breaks the rule. Otherwise the flights ran out first.
    #[serde(rename = "minimal")]
    pub is_least: bool,
    /// That of the run with only those faults.
    pub record: Record,
}

/// The sets of `size` of the numbers below `count`, until `wanted` has found one.
fn find_set(
    count: usize,
    size: usize,
    chosen: &mut Vec<usize>,
    wanted: &mut dyn FnMut(&[usize]) -> Result<bool>,
) -> Result<bool> {
    if chosen.len() == size {
        return wanted(chosen);
    }
    for next in chosen.last().map_or(0, |last| last + 1)..count {
        chosen.push(next);
        if find_set(count, size, chosen, wanted)? {
            return Ok(true);
        }
        chosen.pop();
    }
    Ok(false)
}

/// The smallest set of the numbers below `count` that `breaks`, as all of them do, and whether that is certain.
///
/// Ever smaller parts are left out, as in delta debugging. That can stop at a set which is not the smallest, as one fault can mask
/// another, so all smaller sets are then tried.
fn smallest(
    count: usize,
    mut breaks: impl FnMut(&[usize]) -> Result<bool>,
) -> Result<(Vec<usize>, bool)> {
    let (mut known, mut is_spent) = (BTreeMap::new(), false);
    let mut verdict = |set: &[usize]| -> Result<Option<bool>> {
        if !known.contains_key(set) && known.len() < MAX_FLIGHTS {
            known.insert(set.to_vec(), breaks(set)?);
        }
        Ok(known.get(set).copied())
    };
    let (mut kept, mut part) = (Vec::from_iter(0..count), count);
    while part > 0 {
        let mut start = 0;
        while start < kept.len() {
            let rest = [&kept[..start], &kept[(start + part).min(kept.len())..]].concat();
            if verdict(&rest)? == Some(true) {
                kept = rest
            } else {
                start += part
            }
        }
        part = if part == 1 { 0 } else { part.div_ceil(2) };
    }
    for size in 1..kept.len() {
        let mut chosen = Vec::new();
        let mut ends = |set: &[usize]| {
            verdict(set)
                .inspect(|it| is_spent = it.is_none())
                .map(|it| it != Some(false))
        };
        if find_set(count, size, &mut chosen, &mut ends)? {
            return Ok(if is_spent {
                (kept, false)
            } else {
                (chosen, true)
            });
        }
    }
    Ok((kept, true))
}

impl Campaign {
    pub fn shrink(&self, record: &Record, rule: &str) -> Result<Shrunk> {
        let (all, mut records) = (&record.inputs.faults, BTreeMap::new());
        let (kept, is_least) = smallest(all.len(), |set| {
            let faults = set.iter().map(|&position| all[position].clone()).collect();
            let (flown, _) = self.fly(
                record.run,
                Inputs {
                    faults,
                    ..record.inputs.clone()
                },
            )?;
            Ok(records
                .entry(set.to_vec())
                .or_insert(flown)
                .findings()
                .any(|finding| finding == rule))
        })?;
        let record = records.remove(&kept).unwrap_or_else(|| record.clone());
        Ok(Shrunk {
            rule: rule.into(),
            from: all.len(),
            is_least,
            record,
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::smallest;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(9), ..ProptestConfig::default() })]

        /// Any sets at all may be the ones that break the rule.
        #[test]
        fn no_smaller_set_breaks_the_rule(count in 0..8_usize, mut masks in prop::collection::vec(0..256_usize, 0..20)) {
            masks.push(usize::MAX);
            masks.iter_mut().for_each(|mask| *mask &= (1 << count) - 1);
            let breaks = |set: &[usize]| masks.contains(&set.iter().map(|bit| 1 << bit).sum());
            let (set, is_least) = smallest(count, |set| Ok(breaks(set))).unwrap();
            prop_assert!(is_least && breaks(&set));
            prop_assert_eq!(Some(set.len() as u32), masks.iter().map(|mask| mask.count_ones()).min());
        }
    }

    #[test]
    fn three_faults_are_found_among_a_thousand() {
        let needed = [7, 500, 993];
        let found = smallest(1_000, |set| Ok(needed.iter().all(|it| set.contains(it))));
        assert_eq!(found, Ok((needed.into(), false)));
    }
}
