//! Counts a processor's instructions by address, for coverage and profiles.
//!
//! A *hit* is the record of one watched event, such as an instruction, a write or a message. A
//! *tracepoint* is a subscription to such events. The craft's *directory* has the names of its
//! elements, and a *listing* for each processor: its memory map, and the symbols and source lines
//! of its programs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use flatsat_base::time::Nanos;
use flatsat_base::{Result, refuse};
use flatsat_executive::subscriptions::{Hit, Reaction, Tracepoint};
use flatsat_executive::symbols::Listing;
use flatsat_executive::{Craft, Simulation};
use flatsat_kernel::{Addresses, ElementId, Interest, Occurrence};
use parking_lot::Mutex;

use super::{Window, close, coverage, open, profile, schedule};
use crate::processor::Processor;
use crate::selection;

/// Counts are kept in blocks of so many addresses. A block is made when code in it first runs.
const BLOCK_ADDRESSES: u32 = 1 << 16;

/// What is written from the counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Summary {
    /// How often each line and branch of the source has run.
    Coverage,
    /// How much time has been spent under each symbol.
    Profile,
}

/// What has been counted for one instruction.
#[derive(Clone, Copy, Default)]
pub struct Count {
    /// How often the instruction has run.
    pub runs: u64,
    /// For a conditional branch, how often it did not go straight on.
    pub jumps: u64,
    /// The total time from its start to the start of the next instruction. That includes any wait,
    /// DMA or taking of an interrupt in between.
    pub time: Nanos,
}

/// An instruction that has begun, and is counted once the next one begins.
#[derive(Clone, Copy)]
struct CurrentInstruction {
    address: u32,
    start: Nanos,
    /// The number of instructions that had run before it.
    earlier_instructions: u64,
    /// Whether the address to which it led has been noted. An interrupt can show that address
    /// before the next instruction begins, and the interrupt routine must not then count as a jump.
    has_led_on: bool,
}

/// The counts of one processor.
pub struct Tally {
    /// The processor's name.
    pub name: String,
    /// For the address of each conditional branch, the address that comes next if the branch is not
    /// taken.
    pub branches: BTreeMap<u32, u32>,
    /// The blocks of counts, by the first address of each.
    blocks: BTreeMap<u32, Vec<Count>>,
    current: Option<CurrentInstruction>,
}

impl Tally {
    fn new(processor: Processor) -> Self {
        Self {
            name: processor.name.into(),
            branches: conditional_branches(processor),
            blocks: BTreeMap::new(),
            current: None,
        }
    }

    /// The count of the instruction at an address.
    pub fn count_at(&self, address: u32) -> Count {
        let offset = address % BLOCK_ADDRESSES;
        match self.blocks.get(&(address - offset)) {
            Some(block) => block[offset as usize],
            None => Count::default(),
        }
    }

    /// The address and the count of each instruction that has run.
    pub fn counts(&self) -> impl Iterator<Item = (u32, &Count)> {
        let all = self
            .blocks
            .iter()
            .flat_map(|(&first, block)| (first..=u32::MAX).zip(block));
        all.filter(|(_, count)| count.runs > 0)
    }

    fn count_mut(&mut self, address: u32) -> &mut Count {
        let offset = address % BLOCK_ADDRESSES;
        let new_block = || vec![Count::default(); BLOCK_ADDRESSES as usize];
        let block = self
            .blocks
            .entry(address - offset)
            .or_insert_with(new_block);
        &mut block[offset as usize]
    }

    fn record(&mut self, hit: &Hit) {
        match hit.occurrence {
            Occurrence::Interrupt { address, .. } => self.arrive(address),
            Occurrence::Instruction { address, count, .. } => {
                self.arrive(address);
                self.finish_instruction(hit.time, count);
                self.current = Some(CurrentInstruction {
                    address,
                    start: hit.time,
                    earlier_instructions: count,
                    has_led_on: false,
                });
            }
            _ => {}
        }
    }

    /// Counts a jump if the current instruction is a branch that has jumped to `destination`.
    fn arrive(&mut self, destination: u32) {
        let Some(current) = &mut self.current else {
            return;
        };
        if current.has_led_on {
            return;
        }
        current.has_led_on = true;
        let address = current.address;
        if let Some(&straight_on) = self.branches.get(&address)
            && destination != straight_on
        {
            self.count_mut(address).jumps += 1;
        }
    }

    /// Counts the current instruction, which ended at the time `end`. `instructions` is how many
    /// instructions the processor had run by then.
    fn finish_instruction(&mut self, end: Nanos, instructions: u64) {
        let Some(current) = self.current.take() else {
            return;
        };
        // In an idle loop, which is one instruction that jumps to itself, a processor may give a
        // hit for only the first pass. Its count of instructions still has the others, so each of
        // those is added here as a run and a jump.
        let unreported_turns = instructions.saturating_sub(current.earlier_instructions + 1);
        let count = self.count_mut(current.address);
        count.runs += 1 + unreported_turns;
        count.jumps += unreported_turns;
        count.time += end.saturating_sub(current.start);
    }
}

/// Decodes a processor's programs from end to end, to find where each conditional branch goes on.
fn conditional_branches(processor: Processor) -> BTreeMap<u32, u32> {
    let mut branches = BTreeMap::new();
    let mut next_instruction = 0;
    for address in processor.code().into_keys() {
        if address >= next_instruction
            && let Some((_, units)) = processor.decode(address)
        {
            next_instruction = address.saturating_add(units.len() as u32);
            if processor.architecture().is_conditional_branch(&units) {
                branches.insert(address, next_instruction);
            }
        }
    }
    branches
}

/// Starts to count the instructions of the named processors, or of all if none is named. It gives
/// the number by which the counting can be stopped.
pub fn count(
    simulation: &mut Simulation,
    path: &Path,
    summary: Summary,
    names: &[String],
    window: Window,
) -> Result<usize> {
    let craft = &simulation.craft;
    let directory = craft.directory();
    let mut tallies = Vec::new();
    for id in chosen_processors(craft, names, summary)? {
        let processor = Processor::new(craft, id, &directory.listings[&id]);
        tallies.push((id, Arc::new(Mutex::new(Tally::new(processor)))));
    }
    let mut output = open(path)?;

    let recording_tallies = tallies.clone();
    let begin = move |craft: &mut Craft| {
        let mut subscriptions = Vec::new();
        for (id, tally) in recording_tallies {
            subscriptions.push(craft.subscribe(counting_tracepoint(id, tally))?);
        }
        Ok(subscriptions)
    };
    let finish = move |craft: &mut Craft| {
        let mut finished = Vec::new();
        for (id, tally) in &tallies {
            let listing = &directory.listings[id];
            let mut tally = tally.lock();
            // A script may have replaced the craft with one that lacks the processor.
            if craft.directory().listings.contains_key(id) {
                tally.arrive(Processor::new(craft, *id, listing).pc());
                tally.finish_instruction(craft.machine.now(), craft.instructions(*id).unwrap_or(0));
            }
            finished.push((listing, tally));
        }
        let finished: Vec<(&Listing, &Tally)> = finished
            .iter()
            .map(|(listing, tally)| (*listing, &**tally))
            .collect();
        match summary {
            Summary::Coverage => coverage::write(&mut output, &finished)?,
            Summary::Profile => profile::write(&mut output, &finished)?,
        }
        close(output)
    };
    schedule(simulation, path, window, Box::new(begin), Box::new(finish))
}

fn chosen_processors(
    craft: &Craft,
    names: &[String],
    summary: Summary,
) -> Result<BTreeSet<ElementId>> {
    let directory = craft.directory();
    let mut ids = if names.is_empty() {
        directory.listings.keys().copied().collect()
    } else {
        selection::processors(craft, names)?
    };
    ids.retain(|id| directory.listings.contains_key(id));
    let mut programs = ids.iter().flat_map(|id| &directory.listings[id].programs);
    if summary == Summary::Coverage && !programs.any(|program| program.has_source()) {
        refuse!("there is no processor whose program was loaded from source");
    }
    if ids.is_empty() {
        refuse!("there is no processor");
    }
    Ok(ids)
}

fn counting_tracepoint(processor: ElementId, tally: Arc<Mutex<Tally>>) -> Tracepoint {
    let targets = vec![
        (processor, Interest::Instructions(Addresses::all())),
        (processor, Interest::Interrupts),
    ];
    let record = move |hit: &Hit| {
        tally.lock().record(hit);
        Ok(())
    };
    Tracepoint::new("a count", targets, Reaction::Native(Box::new(record)))
}
