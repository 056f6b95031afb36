//! Chooses the instructions for the next region, from the profile.
//!
//! A *region* is a host function that is compiled from the emulated program. An instruction's
//! *heat* tells how often it has run outside any region. It is *hot* from some threshold on, and
//! *warm* if it has less heat than that but has been seen to run.
//!
//! The code that runs is *broad* if it would fill several regions, and then their order matters.
//! The *hot spots*, which are far hotter than the rest, come first, since the rest is likely to call
//! them. The other regions then follow each other through memory, so that the program seldom
//! crosses between them and the interpreter.

use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use super::{Position, Profile};
use crate::guest::GuestAddress;
use crate::host::Effort;
use crate::thresholds::Thresholds;

/// A choice of hot instructions also takes the warm ones that follow them. It takes up to this
/// many, and some more for each hot instruction.
const WARM_INSTRUCTIONS: usize = 64;
const WARM_INSTRUCTIONS_PER_HOT: usize = 3;

/// Code is broad if it would fill more than so many regions.
const BROAD_REGIONS: usize = 3;

/// There is a hot spot if an instruction has so many times the mean heat. The instructions with
/// half of that heat then belong to it.
const HOT_SPOT_RATIO: u64 = 12;

/// The instructions for a region.
pub(crate) struct Choice {
    pub addresses: FxHashSet<GuestAddress>,
    pub kind: Kind,
}

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    /// The code is not broad.
    Compact,
    HotSpot,
    /// An ordinary part of broad code, which has little of the program's time. Its last hot
    /// instruction is at `end`.
    Lukewarm {
        end: Position,
    },
}

impl Profile {
    /// Chooses up to `size` instructions. The guest stands at `present`, which is likely to be where
    /// it spends its time. `frontier` is the end of the last choice, if that was lukewarm.
    pub fn choose(
        &self,
        present: Position,
        frontier: Option<Position>,
        size: usize,
        thresholds: &Thresholds,
    ) -> Choice {
        let is_broad = self.heated_count > BROAD_REGIONS * thresholds.region_size;
        if !is_broad || thresholds.is_eager() {
            return Choice {
                addresses: self.choose_compact(present, size, thresholds),
                kind: Kind::Compact,
            };
        }
        let is_in_mode = |position: &Position| position.mode == present.mode;
        let hot_spot_heat = HOT_SPOT_RATIO * self.total_heat / self.heated_count as u64;
        if let Some((heat, hottest)) = self.hottest
            && u64::from(heat) >= hot_spot_heat
            && is_in_mode(&hottest)
        {
            let least_heat = (hot_spot_heat / 2) as u32;
            let nearest = self.nearest_hot_instructions(hottest, size, least_heat);
            let addresses = self.choose_without_gaps(&nearest, size, least_heat);
            // A hot spot that no longer runs would never earn its price, and must not hold up the rest.
            let is_in_background = false;
            let price = thresholds.price(addresses.len(), Effort::Full, is_in_background);
            if self.earnings(&addresses, thresholds) >= price {
                let kind = Kind::HotSpot;
                return Choice { addresses, kind };
            }
        }
        let middle = frontier.filter(is_in_mode).unwrap_or(present);
        let nearest = self.nearest_hot_instructions(middle, size, thresholds.heat);
        let addresses = self.choose_without_gaps(&nearest, size, thresholds.heat);
        let chosen_hot = nearest
            .iter()
            .filter(|hot| addresses.contains(&hot.address));
        let end = chosen_hot.max().copied().unwrap_or(middle);
        Choice {
            addresses,
            kind: Kind::Lukewarm { end },
        }
    }

    /// The credits that instructions have earned since they were last compiled.
    pub fn earnings(&self, addresses: &FxHashSet<GuestAddress>, thresholds: &Thresholds) -> u64 {
        let heats = addresses.iter().map(|&address| self.samples(address).heat);
        heats.map(u64::from).sum::<u64>() * thresholds.credits_per_sample()
    }

    fn choose_compact(
        &self,
        present: Position,
        size: usize,
        thresholds: &Thresholds,
    ) -> FxHashSet<GuestAddress> {
        // Some room is left for the warm instructions among the hot ones.
        let nearest = self.nearest_hot_instructions(present, size - size / 8, thresholds.heat);
        let mut chosen = addresses_of(&nearest);
        if self.is_hot(present.address, thresholds) {
            chosen.insert(present.address);
        }
        self.add_followers(&mut chosen, size, |_, _| true);
        chosen
    }

    /// Chooses as many of the `nearest` instructions as leave room for those that follow them and
    /// have less than `least_heat`. The region would be left wherever one of those was missing.
    fn choose_without_gaps(
        &self,
        mut nearest: &[Position],
        size: usize,
        least_heat: u32,
    ) -> FxHashSet<GuestAddress> {
        // A shared routine's return leads all over the program.
        let fills_gap = |from, to| {
            !self.samples(from).has_many_successors() && self.samples(to).heat < least_heat
        };
        loop {
            let mut chosen = addresses_of(nearest);
            self.add_followers(&mut chosen, size, fills_gap);
            if chosen.len() < size || nearest.len() <= size / (1 + WARM_INSTRUCTIONS_PER_HOT) {
                return chosen;
            }
            nearest = &nearest[..nearest.len() * 7 / 8];
        }
    }

    /// The hot instructions with `least_heat` whose addresses are nearest to `middle`, in the same
    /// mode, with the nearest first. In a large program these make up whole functions, so that few
    /// jumps lead from one region to another.
    fn nearest_hot_instructions(
        &self,
        middle: Position,
        count: usize,
        least_heat: u32,
    ) -> Vec<Position> {
        let is_in_mode = |position: &&Position| position.mode == middle.mode;
        let has_heat = |position: &&Position| self.samples(position.address).heat >= least_heat;
        let below = self.hot_instructions.range(..middle).rev();
        let above = self.hot_instructions.range(middle..);
        let mut nearby: Vec<Position> = Vec::new();
        nearby.extend(below.take_while(is_in_mode).filter(has_heat).take(count));
        nearby.extend(above.take_while(is_in_mode).filter(has_heat).take(count));
        nearby.sort_by_key(|position| position.code_address.abs_diff(middle.code_address));
        nearby.truncate(count);
        nearby
    }

    /// Adds instructions that follow the chosen ones and have any heat at all, along the commonest
    /// paths first, up to `size` in all. It takes only the steps that `may_follow` allows.
    fn add_followers(
        &self,
        chosen: &mut FxHashSet<GuestAddress>,
        size: usize,
        may_follow: impl Fn(GuestAddress, GuestAddress) -> bool,
    ) {
        let size = size.min((1 + WARM_INSTRUCTIONS_PER_HOT) * chosen.len() + WARM_INSTRUCTIONS);
        let mut unexplored: Vec<GuestAddress> = chosen.iter().copied().collect();
        let mut candidates = BinaryHeap::new();
        while chosen.len() < size {
            for from in unexplored.drain(..) {
                for to in &self.samples(from).successors {
                    if !chosen.contains(&to.address) && may_follow(from, to.address) {
                        candidates.push((to.count, to.address));
                    }
                }
            }
            let Some((_, address)) = candidates.pop() else {
                return;
            };
            if self.samples(address).heat > 0 && chosen.insert(address) {
                unexplored.push(address);
            }
        }
    }
}

fn addresses_of(positions: &[Position]) -> FxHashSet<GuestAddress> {
    positions.iter().map(|position| position.address).collect()
}
