//! Has the machine count processors' instructions by address, for coverage and profiles.
//!
//! The craft's *directory* has the names of its elements, and a *listing* for each processor: its
//! memory map, and the symbols and source lines of its programs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use flatsat_base::{Result, refuse};
use flatsat_cpu_common::instruments::{Count, CountingPlan, Counts};
use flatsat_executive::symbols::Listing;
use flatsat_executive::{Craft, Simulation};
use flatsat_kernel::{ElementId, Progress};

use super::{Window, close, coverage, open, profile, schedule};
use crate::processor::Processor;
use crate::selection;

/// What is written from the counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Summary {
    /// How often each line and branch of the source has run.
    Coverage,
    /// How much time has been spent under each symbol.
    Profile,
}

/// The counts of one processor.
#[derive(Clone)]
pub struct Tally {
    processor: ElementId,
    /// The processor's name.
    pub name: String,
    /// What the machine is to count.
    pub plan: Arc<CountingPlan>,
    /// The count of each instruction that has run. It is empty until the counting has ended.
    pub counts: Counts,
}

impl Tally {
    fn new(craft: &Craft, id: ElementId, listing: &Listing, summary: Summary) -> Self {
        let processor = Processor::new(craft, id, listing);
        let mut plan = CountingPlan::default();
        match summary {
            Summary::Coverage => plan.branches = conditional_branches(processor),
            Summary::Profile => plan.sections = Some(profile::starts_of_rows(listing)),
        }
        Self {
            processor: id,
            name: processor.name.into(),
            plan: Arc::new(plan),
            counts: Counts::new(),
        }
    }

    /// The count of the instruction at an address.
    pub fn count_at(&self, address: u32) -> Count {
        self.counts.get(&address).copied().unwrap_or_default()
    }

    /// Ends the counting, and takes the counts from the machine.
    fn finish(&mut self, craft: &mut Craft, listing: &Listing) {
        let id = self.processor;
        // A script may have replaced the craft with one that lacks the processor.
        if !craft.directory().listings.contains_key(&id) {
            return;
        }
        let end = Progress {
            address: Processor::new(craft, id, listing).pc(),
            instructions: craft.instructions(id).unwrap_or(0),
            time: craft.machine.now(),
        };
        let counts = craft.machine.finish_counting(id, &self.plan, end);
        self.counts = counts.unwrap_or_default();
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
        tallies.push(Tally::new(craft, id, &directory.listings[&id], summary));
    }
    let mut output = open(path)?;

    let tallies_to_start = tallies.clone();
    let begin = move |craft: &mut Craft| {
        for tally in tallies_to_start {
            craft.machine.start_counting(tally.processor, tally.plan);
        }
        Ok(Vec::new())
    };
    let finish = move |craft: &mut Craft| {
        let mut finished: Vec<(&Listing, &Tally)> = Vec::new();
        for tally in &mut tallies {
            let listing = &directory.listings[&tally.processor];
            tally.finish(craft, listing);
            finished.push((listing, tally));
        }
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
