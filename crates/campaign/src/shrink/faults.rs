//! Finds the fewest of a failing run's faults that still break the same rule.
//!
//! The search works on sets of positions in the run's list of faults, and flies each set that it
//! tries.
//!
//! A *fault* is a failure that is injected on purpose. To *fly* a set is to simulate the run again
//! with only those faults.

use std::collections::BTreeMap;

use flatsat_base::Result;

use super::MAX_FLIGHTS;

/// The smallest set of faults that was found to break the rule.
#[derive(Debug, PartialEq)]
pub struct SmallestSet {
    pub positions: Vec<usize>,
    pub is_minimal: bool,
}

/// What flying one set of faults has shown.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Trial {
    BreaksRule,
    KeepsRule,
    /// The set was not flown, as the search has used all its flights.
    OutOfFlights,
}

/// A search among the subsets of `fault_count` faults, which together are known to break a rule.
struct Search<F> {
    fault_count: usize,
    /// Flies a set of faults, and returns whether it breaks the rule.
    breaks_rule: F,
    tried: BTreeMap<Vec<usize>, Trial>,
}

impl<F: FnMut(&[usize]) -> Result<bool>> Search<F> {
    fn try_set(&mut self, set: &[usize]) -> Result<Trial> {
        if let Some(&trial) = self.tried.get(set) {
            return Ok(trial);
        }
        if self.tried.len() >= MAX_FLIGHTS {
            return Ok(Trial::OutOfFlights);
        }
        let trial = if (self.breaks_rule)(set)? {
            Trial::BreaksRule
        } else {
            Trial::KeepsRule
        };
        self.tried.insert(set.to_vec(), trial);
        Ok(trial)
    }

    /// Delta debugging: leaves out ever smaller chunks of the faults, as long as the rest still
    /// break the rule. Returns the faults that are left.
    fn leave_out_chunks(&mut self) -> Result<Vec<usize>> {
        let mut kept: Vec<usize> = (0..self.fault_count).collect();
        let mut chunk_size = self.fault_count;
        loop {
            let mut chunk_start = 0;
            while chunk_start < kept.len() {
                let chunk_end = (chunk_start + chunk_size).min(kept.len());
                let rest = [&kept[..chunk_start], &kept[chunk_end..]].concat();
                if self.try_set(&rest)? == Trial::BreaksRule {
                    kept = rest;
                } else {
                    chunk_start += chunk_size;
                }
            }
            if chunk_size <= 1 {
                return Ok(kept);
            }
            chunk_size = chunk_size.div_ceil(2);
        }
    }

    /// Tries each set of `size` faults that begins with `set`, until one breaks the rule or the
    /// flights run out. A set that breaks the rule is left in `set`.
    fn try_all_of_size(&mut self, size: usize, set: &mut Vec<usize>) -> Result<Trial> {
        if set.len() == size {
            return self.try_set(set);
        }
        let first_candidate = set.last().map_or(0, |last| last + 1);
        for position in first_candidate..self.fault_count {
            set.push(position);
            let trial = self.try_all_of_size(size, set)?;
            if trial != Trial::KeepsRule {
                return Ok(trial);
            }
            set.pop();
        }
        Ok(Trial::KeepsRule)
    }
}

/// Finds the smallest set of the positions below `fault_count` for which `breaks_rule` is true.
pub fn smallest_set(
    fault_count: usize,
    breaks_rule: impl FnMut(&[usize]) -> Result<bool>,
) -> Result<SmallestSet> {
    let mut search = Search {
        fault_count,
        breaks_rule,
        tried: BTreeMap::new(),
    };
    let kept = search.leave_out_chunks()?;
    // One fault can mask another, so delta debugging may stop at a set that is not the smallest.
    for size in 1..kept.len() {
        let mut set = Vec::new();
        match search.try_all_of_size(size, &mut set)? {
            Trial::BreaksRule => {
                return Ok(SmallestSet {
                    positions: set,
                    is_minimal: true,
                });
            }
            Trial::OutOfFlights => {
                return Ok(SmallestSet {
                    positions: kept,
                    is_minimal: false,
                });
            }
            Trial::KeepsRule => {}
        }
    }
    Ok(SmallestSet {
        positions: kept,
        is_minimal: true,
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::smallest_set;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(9),
            ..ProptestConfig::default()
        })]

        /// The sets that break the rule are arbitrary. Each is a mask with a bit for each fault.
        #[test]
        fn no_smaller_set_breaks_the_rule(
            fault_count in 0..8_usize,
            masks in prop::collection::vec(0..256_usize, 0..20),
        ) {
            let all_faults = (1 << fault_count) - 1;
            let mut breaking: Vec<usize> = masks.iter().map(|mask| mask & all_faults).collect();
            breaking.push(all_faults);
            let breaks = |set: &[usize]| breaking.contains(&set.iter().map(|bit| 1 << bit).sum());

            let found = smallest_set(fault_count, |set| Ok(breaks(set))).unwrap();

            let fewest_faults = breaking.iter().map(|mask| mask.count_ones() as usize).min();
            prop_assert!(found.is_minimal);
            prop_assert!(breaks(&found.positions));
            prop_assert_eq!(Some(found.positions.len()), fewest_faults);
        }
    }

    #[test]
    fn three_faults_are_found_among_a_thousand() {
        let needed = [7, 500, 993];
        let has_all_needed = |set: &[usize]| Ok(needed.iter().all(|fault| set.contains(fault)));
        let found = smallest_set(1_000, has_all_needed).unwrap();
        assert_eq!(found.positions, needed);
        assert!(
            !found.is_minimal,
            "not every pair of faults can have been tried"
        );
    }
}
