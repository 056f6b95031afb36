//! Records which instructions a program runs outside translated code, and chooses the hot ones.
//!
//! Now and then the translator *traces* the program: it runs a few instructions one at a time, and
//! records where each leads. The [`Profile`] is thus a sample. An instruction's *heat* is the
//! number of times that it has been traced since it was last compiled. An access *traps* if it
//! needs more than a plain load or store, as for a device.

use std::collections::{BTreeSet, BinaryHeap};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::guest::{Guest, GuestAddress};
use crate::memory::Memory;
use crate::thresholds::Thresholds;

/// The most instructions that are remembered. Past this the profile starts afresh.
const MAX_INSTRUCTIONS: usize = 1 << 17;

/// The most successors that are remembered for one instruction, such as a computed jump.
const MAX_SUCCESSORS: usize = 64;

/// A choice of hot instructions also takes the warm ones that follow them, which have been traced
/// but are not hot. It takes up to this many, and some more for each hot instruction.
const WARM_INSTRUCTIONS: usize = 64;
const WARM_INSTRUCTIONS_PER_HOT: usize = 3;

/// An instruction that has been seen to follow another, and how often.
#[derive(Clone, Copy)]
pub(crate) struct Successor {
    pub address: GuestAddress,
    pub count: u32,
}

/// What has been seen of one instruction.
#[derive(Default)]
pub(crate) struct Samples {
    /// How often the instruction has been traced, and how often it then trapped.
    pub count: u32,
    pub traps: u32,
    pub heat: u32,
    /// The commonest is first.
    pub successors: Vec<Successor>,
}

static NO_SAMPLES: Samples = Samples {
    count: 0,
    traps: 0,
    heat: 0,
    successors: Vec::new(),
};

impl Samples {
    pub fn count_of(&self, successor: GuestAddress) -> u32 {
        let mut successors = self.successors.iter();
        let known = successors.find(|known| known.address == successor);
        known.map_or(0, |known| known.count)
    }

    fn add_successor(&mut self, address: GuestAddress) {
        let successors = &mut self.successors;
        let known_position = successors.iter().position(|known| known.address == address);
        let mut position = known_position.unwrap_or_else(|| {
            successors.truncate(MAX_SUCCESSORS - 1);
            // Most instructions never have a second successor.
            successors.reserve_exact(1);
            successors.push(Successor { address, count: 0 });
            successors.len() - 1
        });
        successors[position].count = successors[position].count.saturating_add(1);
        while position > 0 && successors[position].count > successors[position - 1].count {
            successors.swap(position, position - 1);
            position -= 1;
        }
    }
}

/// What came of a traced instruction.
pub(crate) enum Sample {
    /// It led to this address, or with `None` to a state that cannot be translated.
    LedTo(Option<GuestAddress>),
    Trapped,
}

/// Where an instruction lies in its program. Positions are ordered by mode, and then by address.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Position {
    /// See [`Guest::MODE_SHIFT`].
    mode: u64,
    /// The instruction's address alone, without the state that a [`GuestAddress`] adds.
    code_address: u32,
    address: GuestAddress,
}

impl Position {
    pub fn of<M: Memory, G: Guest<M>>(address: GuestAddress) -> Self {
        Self {
            mode: address >> G::MODE_SHIFT,
            code_address: (address & ((1 << G::ADDRESS_BITS) - 1)) as u32,
            address,
        }
    }
}

#[derive(Default)]
pub(crate) struct Profile {
    instructions: FxHashMap<GuestAddress, Samples>,
    hot_instructions: BTreeSet<Position>,
}

impl Profile {
    #[inline]
    pub fn samples(&self, address: GuestAddress) -> &Samples {
        self.instructions.get(&address).unwrap_or(&NO_SAMPLES)
    }

    pub fn is_hot(&self, address: GuestAddress, thresholds: &Thresholds) -> bool {
        self.samples(address).heat >= thresholds.heat
    }

    #[inline]
    pub fn may_have_hot_code(&self) -> bool {
        !self.hot_instructions.is_empty()
    }

    pub fn record(&mut self, position: Position, sample: Sample, thresholds: &Thresholds) {
        if self.instructions.len() > MAX_INSTRUCTIONS {
            *self = Self::default();
        }
        let samples = self.instructions.entry(position.address).or_default();
        samples.count = samples.count.saturating_add(1);
        samples.heat = samples.heat.saturating_add(1);
        match sample {
            Sample::LedTo(Some(successor)) => samples.add_successor(successor),
            Sample::LedTo(None) => {}
            Sample::Trapped => samples.traps = samples.traps.saturating_add(1),
        }
        // Eager thresholds compile code only when it is reached again.
        if samples.heat == thresholds.heat && !thresholds.is_eager() {
            self.hot_instructions.insert(position);
        }
    }

    /// Notes that an instruction has trapped in translated code.
    pub fn record_trap(&mut self, address: GuestAddress) {
        let samples = self.instructions.entry(address).or_default();
        samples.traps = samples.traps.saturating_add(1);
    }

    /// Takes away the heat of an instruction that has been compiled.
    pub fn cool(&mut self, position: Position) {
        if let Some(samples) = self.instructions.get_mut(&position.address) {
            samples.heat = 0;
        }
        self.hot_instructions.remove(&position);
    }

    /// Chooses the instructions for a region, around where the guest stands. That is likely to be
    /// where it spends most of its time.
    pub fn choose(&self, present: Position, thresholds: &Thresholds) -> FxHashSet<GuestAddress> {
        // Some room is left for the warm instructions among the hot ones.
        let most_hot = thresholds.region_size - thresholds.region_size / 8;
        let mut chosen = self.nearest_hot_instructions(present, most_hot);
        if self.is_hot(present.address, thresholds) {
            chosen.insert(present.address);
        }
        let size = (1 + WARM_INSTRUCTIONS_PER_HOT) * chosen.len() + WARM_INSTRUCTIONS;
        self.add_warm_instructions(&mut chosen, size.min(thresholds.region_size));
        chosen
    }

    /// The hot instructions whose addresses are nearest to `middle`, in the same mode. In a large
    /// program these make up whole functions, so that few jumps lead from one region to another.
    fn nearest_hot_instructions(&self, middle: Position, count: usize) -> FxHashSet<GuestAddress> {
        let is_in_mode = |position: &&Position| position.mode == middle.mode;
        let below = self.hot_instructions.range(..middle).rev();
        let above = self.hot_instructions.range(middle..);
        let mut nearby: Vec<&Position> = below.take_while(is_in_mode).take(count).collect();
        nearby.extend(above.take_while(is_in_mode).take(count));
        nearby.sort_by_key(|position| position.code_address.abs_diff(middle.code_address));
        nearby.truncate(count);
        nearby.iter().map(|position| position.address).collect()
    }

    /// Adds instructions that follow the chosen ones and have any heat at all, along the commonest
    /// paths first, until `size` have been chosen.
    fn add_warm_instructions(&self, chosen: &mut FxHashSet<GuestAddress>, size: usize) {
        let successors_by_count = |address| {
            let successors = self.samples(address).successors.iter();
            successors.map(|successor| (successor.count, successor.address))
        };
        let mut frontier = BinaryHeap::new();
        for &address in chosen.iter() {
            frontier.extend(successors_by_count(address));
        }
        while chosen.len() < size
            && let Some((_, address)) = frontier.pop()
        {
            if self.samples(address).heat > 0 && chosen.insert(address) {
                frontier.extend(successors_by_count(address));
            }
        }
    }
}
