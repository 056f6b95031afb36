//! Records which instructions a program runs outside translated code, and chooses the hot ones.
//!
//! Now and then the translator *traces* the program: it runs a few instructions one at a time, and
//! records where each leads. The [`Profile`] is thus a sample. An instruction's *heat* is the
//! number of times that it has been traced since it was last compiled. An access *traps* if it
//! needs more than a plain load or store, as for a device.

use std::collections::{BinaryHeap, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::guest::GuestAddress;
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

#[derive(Default)]
pub(crate) struct Profile {
    instructions: FxHashMap<GuestAddress, Samples>,
    /// The instructions that have become hot, the earliest first. Some may since have been
    /// compiled.
    hot_queue: VecDeque<GuestAddress>,
}

impl Profile {
    pub fn samples(&self, address: GuestAddress) -> &Samples {
        self.instructions.get(&address).unwrap_or(&NO_SAMPLES)
    }

    pub fn is_hot(&self, address: GuestAddress, thresholds: &Thresholds) -> bool {
        self.samples(address).heat >= thresholds.heat
    }

    #[inline]
    pub fn may_have_hot_code(&self) -> bool {
        !self.hot_queue.is_empty()
    }

    pub fn record(&mut self, address: GuestAddress, sample: Sample, thresholds: &Thresholds) {
        if self.instructions.len().max(self.hot_queue.len()) > MAX_INSTRUCTIONS {
            *self = Self::default();
        }
        let samples = self.instructions.entry(address).or_default();
        samples.count = samples.count.saturating_add(1);
        samples.heat = samples.heat.saturating_add(1);
        match sample {
            Sample::LedTo(Some(successor)) => samples.add_successor(successor),
            Sample::LedTo(None) => {}
            Sample::Trapped => samples.traps = samples.traps.saturating_add(1),
        }
        // Eager thresholds compile code when it is next reached, and so need no queue.
        if samples.heat == thresholds.heat && !thresholds.is_eager() {
            self.hot_queue.push_back(address);
        }
    }

    /// Notes that an instruction has trapped in translated code.
    pub fn record_trap(&mut self, address: GuestAddress) {
        let samples = self.instructions.entry(address).or_default();
        samples.traps = samples.traps.saturating_add(1);
    }

    /// Takes away an instruction's heat, as when it has been compiled.
    pub fn cool(&mut self, address: GuestAddress) {
        if let Some(samples) = self.instructions.get_mut(&address) {
            samples.heat = 0;
        }
    }

    /// Chooses the instructions for a region, beginning with those that the guest will reach from
    /// `present`. It takes only addresses that have the same bits as that from `mode_shift` up.
    pub fn choose(
        &mut self,
        present: GuestAddress,
        mode_shift: u32,
        thresholds: &Thresholds,
    ) -> FxHashSet<GuestAddress> {
        let mut choice = Choice::default();
        choice.add_hot_code(present, self, thresholds);

        let mut still_hot = Vec::new();
        while choice.chosen.len() < thresholds.region_size
            && let Some(address) = self.hot_queue.pop_front()
        {
            if address >> mode_shift != present >> mode_shift {
                // The instruction joins the queue again if it goes on being run.
                self.cool(address);
            } else if self.is_hot(address, thresholds) {
                choice.add_hot_code(address, self, thresholds);
                still_hot.push(address);
            }
        }
        // The caller may find that it cannot afford to compile these yet.
        for address in still_hot.into_iter().rev() {
            self.hot_queue.push_front(address);
        }

        let hot_count = choice.chosen.len();
        let size = hot_count + WARM_INSTRUCTIONS_PER_HOT * hot_count + WARM_INSTRUCTIONS;
        choice.add_warm_code(size.min(thresholds.region_size), self);
        choice.chosen
    }
}

/// A choice of instructions that is being made.
#[derive(Default)]
struct Choice {
    chosen: FxHashSet<GuestAddress>,
    /// The successors of the chosen instructions, each after the count of the times it was reached.
    frontier: BinaryHeap<(u32, GuestAddress)>,
}

impl Choice {
    /// Adds the hot instructions that can be reached from `start`, along the commonest paths first.
    fn add_hot_code(&mut self, start: GuestAddress, profile: &Profile, thresholds: &Thresholds) {
        let mut hot_frontier = BinaryHeap::from([(0, start)]);
        while self.chosen.len() < thresholds.region_size
            && let Some((_, address)) = hot_frontier.pop()
        {
            if profile.is_hot(address, thresholds) && self.chosen.insert(address) {
                for successor in &profile.samples(address).successors {
                    hot_frontier.push((successor.count, successor.address));
                    self.frontier.push((successor.count, successor.address));
                }
            }
        }
    }

    /// Adds instructions that have any heat at all, until `size` have been chosen.
    fn add_warm_code(&mut self, size: usize, profile: &Profile) {
        while self.chosen.len() < size
            && let Some((_, address)) = self.frontier.pop()
        {
            let samples = profile.samples(address);
            if samples.heat > 0 && self.chosen.insert(address) {
                for successor in &samples.successors {
                    self.frontier.push((successor.count, successor.address));
                }
            }
        }
    }
}
