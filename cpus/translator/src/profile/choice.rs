//! Chooses the instructions for the next region, from the profile.
//!
//! A *region* is a host function that is compiled from the emulated program. An instruction's
//! *heat* tells how often it has run outside any region. It is *hot* from some threshold on, and
//! *warm* if it has less heat than that but has been seen to run.
//!
//! If the hot code does not fit in one region, the order matters. The *hot spots*, which are far
//! hotter than the rest, come first, since the rest is likely to call them. The rest is *lukewarm*,
//! and is taken in the order in which it runs. So a function shares a region with those that it
//! calls, wherever they lie, and the program seldom crosses between regions and the interpreter.

use std::collections::{BinaryHeap, VecDeque};

use rustc_hash::FxHashSet;

use super::{Position, Profile, Samples};
use crate::guest::GuestAddress;
use crate::host::Effort;
use crate::thresholds::Thresholds;

/// A choice of hot instructions also takes the warm ones that follow them. It takes up to this
/// many, and some more for each hot instruction.
const WARM_INSTRUCTIONS: usize = 64;
const WARM_INSTRUCTIONS_PER_HOT: usize = 3;

/// The code that has any heat is *broad* if it would fill more than so many regions.
const BROAD_REGIONS: usize = 2;

/// There is a hot spot if an instruction has so many times the mean heat. The instructions with
/// half of that heat then belong to it.
const HOT_SPOT_RATIO: u64 = 12;

/// The instructions for a region.
pub(crate) struct Choice {
    pub addresses: FxHashSet<GuestAddress>,
    /// Lukewarm instructions in broad code have too little of the time to be worth optimising.
    pub effort: Effort,
    /// Whether all the hot code fits in one region.
    pub is_compact: bool,
    /// This is `None` unless the instructions are lukewarm.
    pub frontier: Option<Frontier>,
}

impl Choice {
    fn optimised(addresses: FxHashSet<GuestAddress>) -> Self {
        Self {
            addresses,
            effort: Effort::Full,
            is_compact: false,
            frontier: None,
        }
    }
}

/// The instructions that would have been next, when a choice of lukewarm code became full.
pub(crate) struct Frontier {
    mode: u64,
    addresses: VecDeque<GuestAddress>,
}

impl Profile {
    /// Chooses up to `size` instructions. The guest stands at `present`, which is likely to be where
    /// it spends its time. `frontier` is the end of the last choice, if that was lukewarm.
    pub fn choose(
        &self,
        present: Position,
        frontier: Option<Frontier>,
        size: usize,
        thresholds: &Thresholds,
    ) -> Choice {
        let is_broad = self.heated_count > BROAD_REGIONS * thresholds.region_size;
        let fits = !is_broad && self.hot_count() <= size;
        if fits || thresholds.is_eager() {
            return Choice {
                is_compact: true,
                ..Choice::optimised(self.choose_compact(present, size, thresholds))
            };
        }
        if let Some(addresses) = self.choose_hot_spot(present, size, thresholds) {
            return Choice::optimised(addresses);
        }
        let waiting = match frontier {
            Some(frontier) if frontier.mode == present.mode => frontier.addresses,
            _ => VecDeque::new(),
        };
        let (addresses, frontier) = self.choose_lukewarm(present, waiting, size, thresholds);
        Choice {
            addresses,
            effort: if is_broad {
                Effort::Quick
            } else {
                Effort::Full
            },
            is_compact: false,
            frontier: Some(frontier),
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
        self.add_followers(&mut chosen, size, |_| true);
        chosen
    }

    /// Chooses the hot spots, if there are any and they have earned their price. One that no longer
    /// runs would never earn it, and must not hold up the rest.
    fn choose_hot_spot(
        &self,
        present: Position,
        size: usize,
        thresholds: &Thresholds,
    ) -> Option<FxHashSet<GuestAddress>> {
        let hot_spot_heat = HOT_SPOT_RATIO * self.total_heat / self.heated_count as u64;
        let (heat, hottest) = self.hottest?;
        if u64::from(heat) < hot_spot_heat || hottest.mode != present.mode {
            return None;
        }
        let least_heat = (hot_spot_heat / 2) as u32;
        let nearest = self.nearest_hot_instructions(hottest, size - size / 8, least_heat);
        let mut chosen = addresses_of(&nearest);
        // A shared routine's return leads all over the program.
        self.add_followers(&mut chosen, size, |from| !from.has_many_successors());

        let is_in_background = false;
        let price = thresholds.price(chosen.len(), Effort::Full, is_in_background);
        (self.earnings(&chosen, thresholds) >= price).then_some(chosen)
    }

    /// Follows the program from the `waiting` instructions. It goes breadth first, so that both ways
    /// of a branch are taken before what comes after them. Where the profile knows of no way on, it
    /// starts again near `present`.
    fn choose_lukewarm(
        &self,
        present: Position,
        mut waiting: VecDeque<GuestAddress>,
        size: usize,
        thresholds: &Thresholds,
    ) -> (FxHashSet<GuestAddress>, Frontier) {
        let nearest = self.nearest_hot_instructions(present, size / 4, thresholds.heat);
        let mut starts = nearest.iter().map(|position| position.address);
        let mut chosen = FxHashSet::default();
        while chosen.len() < size
            && let Some(address) = waiting.pop_front().or_else(|| starts.next())
        {
            let samples = self.samples(address);
            if samples.heat == 0 || !chosen.insert(address) {
                continue;
            }
            if !samples.has_many_successors() {
                waiting.extend(samples.successors.iter().map(|successor| successor.address));
            }
            waiting.extend(samples.resumption);
        }
        let frontier = Frontier {
            mode: present.mode,
            addresses: waiting,
        };
        (chosen, frontier)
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
    /// paths first, up to `size` in all. It goes on only from those that `may_follow` accepts.
    fn add_followers(
        &self,
        chosen: &mut FxHashSet<GuestAddress>,
        size: usize,
        may_follow: impl Fn(&Samples) -> bool,
    ) {
        let size = size.min((1 + WARM_INSTRUCTIONS_PER_HOT) * chosen.len() + WARM_INSTRUCTIONS);
        let mut unexplored: Vec<GuestAddress> = chosen.iter().copied().collect();
        let mut candidates = BinaryHeap::new();
        while chosen.len() < size {
            for from in unexplored.drain(..) {
                let from = self.samples(from);
                for to in &from.successors {
                    if may_follow(from) && !chosen.contains(&to.address) {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lukewarm_code_is_chosen_with_its_callees_wherever_they_lie() {
        // Each caller has ten instructions, and calls a distant routine of ten from its middle.
        let mut frame = Vec::new();
        for caller in (0..5_000).step_by(10) {
            let callee = 20_000 - caller;
            frame.extend(caller..caller + 5);
            frame.extend(callee..callee + 10);
            frame.extend(caller + 5..caller + 10);
        }
        let thresholds = &Thresholds::DEFAULT;
        let profile = Profile::of_trace(&frame.repeat(thresholds.heat as usize));
        let size = 100;

        let choice = profile.choose(Position::plain(0), None, size, thresholds);

        let first_to_run = FxHashSet::from_iter(frame[..size].iter().copied());
        assert_eq!(choice.addresses, first_to_run);
    }
}
