//! Records which instructions a program runs outside translated code.
//!
//! Now and then the translator *traces* the program: it runs a few instructions one at a time, and
//! records where each leads. The [`Profile`] is thus a sample. An instruction's *heat* is the
//! sum of the *weights* of its samples since it was last compiled. A sample weighs more when traces
//! are further apart. An access *traps* if it needs more than a plain load or store, as for a
//! device.

mod callees;
mod choice;

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

pub(crate) use self::choice::Frontier;
use crate::guest::{Guest, GuestAddress};
use crate::memory::Memory;
use crate::thresholds::Thresholds;

/// The most instructions that are remembered. Past this the profile starts afresh.
const MAX_INSTRUCTIONS: usize = 1 << 17;

/// The most successors that are remembered for one instruction, such as a computed jump.
const MAX_SUCCESSORS: usize = 64;

/// A computed jump with no more successors than this, such as most returns, has *few*.
const FEW_SUCCESSORS: usize = 6;

/// An instruction that has been seen to follow another, and how often.
#[derive(Clone, Copy)]
pub(crate) struct Successor {
    pub address: GuestAddress,
    pub count: u32,
    index: SamplesIndex,
}

/// Where a [`Profile`] keeps the samples of an instruction.
type SamplesIndex = u32;

/// What has been seen of one instruction.
#[derive(Default)]
pub(crate) struct Samples {
    /// How often the instruction has been traced, and how often it then trapped.
    pub count: u32,
    pub traps: u32,
    pub heat: u32,
    /// The commonest is first.
    pub successors: Vec<Successor>,
    /// Where a trace last went on, when it could not follow this instruction to its successor. For a
    /// call of a routine that has been compiled, this is where the routine returns to.
    resumption: Option<GuestAddress>,
}

static NO_SAMPLES: Samples = Samples {
    count: 0,
    traps: 0,
    heat: 0,
    successors: Vec::new(),
    resumption: None,
};

impl Samples {
    pub fn count_of(&self, successor: GuestAddress) -> u32 {
        let position = self.position_of(successor);
        position.map_or(0, |position| self.successors[position].count)
    }

    /// Whether there are too many to compare a jump's target with each.
    pub fn has_many_successors(&self) -> bool {
        self.successors.len() > FEW_SUCCESSORS
    }

    fn position_of(&self, successor: GuestAddress) -> Option<usize> {
        let mut successors = self.successors.iter();
        successors.position(|known| known.address == successor)
    }

    /// Adds a successor that has not been seen before, and gives its position.
    fn add_successor(&mut self, address: GuestAddress, index: SamplesIndex) -> usize {
        self.successors.truncate(MAX_SUCCESSORS - 1);
        // Most instructions never have a second successor.
        self.successors.reserve_exact(1);
        self.successors.push(Successor {
            address,
            count: 0,
            index,
        });
        self.successors.len() - 1
    }

    /// Counts one more arrival at the successor at `position`, and gives that successor.
    fn count_successor(&mut self, mut position: usize) -> Successor {
        let successors = &mut self.successors;
        successors[position].count = successors[position].count.saturating_add(1);
        while position > 0 && successors[position].count > successors[position - 1].count {
            successors.swap(position, position - 1);
            position -= 1;
        }
        successors[position]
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
    /// The instructions are in the order in which they were first seen. A trace goes from each to
    /// the next by its index, and so mostly reads neighbouring memory and needs no hashing.
    instructions: Vec<Samples>,
    indexes: FxHashMap<GuestAddress, SamplesIndex>,
    /// The last instruction that the present trace has recorded, with its mode, and where it led.
    last_recorded: Option<(SamplesIndex, u64)>,
    last_successor: Option<Successor>,
    hot_instructions: BTreeSet<Position>,
    /// The number of instructions that have any heat, and the sum of their heats.
    heated_count: usize,
    total_heat: u64,
    /// The hottest instruction that has been traced since the last compilation, and its heat.
    hottest: Option<(u32, Position)>,
}

impl Profile {
    #[inline]
    pub fn samples(&self, address: GuestAddress) -> &Samples {
        match self.indexes.get(&address) {
            Some(&index) => &self.instructions[index as usize],
            None => &NO_SAMPLES,
        }
    }

    pub fn is_hot(&self, address: GuestAddress, thresholds: &Thresholds) -> bool {
        self.samples(address).heat >= thresholds.heat
    }

    #[inline]
    pub fn hot_count(&self) -> usize {
        self.hot_instructions.len()
    }

    /// The index of an instruction's samples, which are added if there are none yet.
    fn index_of(&mut self, address: GuestAddress) -> SamplesIndex {
        *self.indexes.entry(address).or_insert_with(|| {
            self.instructions.push(Samples::default());
            self.instructions.len() as SamplesIndex - 1
        })
    }

    /// Says that the next instruction to be recorded has nothing to do with the last.
    pub fn begin_trace(&mut self) {
        self.last_recorded = None;
    }

    /// Notes that the trace goes on elsewhere than at the last successor, and gives the index there.
    fn resume_at(&mut self, position: Position) -> SamplesIndex {
        if let Some((last, mode)) = self.last_recorded
            && mode == position.mode
        {
            self.instructions[last as usize].resumption = Some(position.address);
        }
        self.index_of(position.address)
    }

    pub fn record(
        &mut self,
        position: Position,
        sample: Sample,
        weight: u32,
        thresholds: &Thresholds,
    ) {
        if self.instructions.len() > MAX_INSTRUCTIONS {
            *self = Self::default();
        }
        let index = match self.last_successor {
            Some(last) if last.address == position.address => last.index,
            _ => self.resume_at(position),
        };
        self.last_recorded = Some((index, position.mode));
        let samples = &mut self.instructions[index as usize];
        self.heated_count += usize::from(samples.heat == 0);
        let was_hot = samples.heat >= thresholds.heat;
        samples.count = samples.count.saturating_add(1);
        samples.heat = samples.heat.saturating_add(weight);
        self.total_heat += u64::from(weight);
        if self.hottest.is_none_or(|(heat, _)| samples.heat > heat) {
            self.hottest = Some((samples.heat, position));
        }
        // Eager thresholds compile code only when it is reached again.
        if !was_hot && samples.heat >= thresholds.heat && !thresholds.is_eager() {
            self.hot_instructions.insert(position);
        }
        match sample {
            Sample::LedTo(Some(successor)) => self.record_successor(index as usize, successor),
            Sample::LedTo(None) => {}
            Sample::Trapped => samples.traps = samples.traps.saturating_add(1),
        }
    }

    fn record_successor(&mut self, from: usize, address: GuestAddress) {
        let position = match self.instructions[from].position_of(address) {
            Some(position) => position,
            None => {
                let index = self.index_of(address);
                self.instructions[from].add_successor(address, index)
            }
        };
        self.last_successor = Some(self.instructions[from].count_successor(position));
    }

    /// Notes that an instruction has trapped in translated code.
    pub fn record_trap(&mut self, address: GuestAddress) {
        let index = self.index_of(address);
        let samples = &mut self.instructions[index as usize];
        samples.traps = samples.traps.saturating_add(1);
    }

    /// Takes away the heat of an instruction that has been compiled.
    pub fn cool(&mut self, position: Position) {
        if let Some(&index) = self.indexes.get(&position.address) {
            let heat = std::mem::take(&mut self.instructions[index as usize].heat);
            self.heated_count -= usize::from(heat > 0);
            self.total_heat -= u64::from(heat);
        }
        self.hottest = None;
        self.hot_instructions.remove(&position);
    }
}

#[cfg(test)]
impl Profile {
    /// The profile of a program that has run the instructions at these addresses, in this order.
    pub fn of_trace(addresses: &[GuestAddress]) -> Self {
        let mut profile = Self::default();
        for pair in addresses.windows(2) {
            let sample = Sample::LedTo(Some(pair[1]));
            let weight = 1;
            profile.record(
                Position::plain(pair[0]),
                sample,
                weight,
                &Thresholds::DEFAULT,
            );
        }
        profile
    }
}

#[cfg(test)]
impl Position {
    /// The position of an address that holds no state and no mode.
    fn plain(address: GuestAddress) -> Self {
        Self {
            mode: 0,
            code_address: address as u32,
            address,
        }
    }
}
