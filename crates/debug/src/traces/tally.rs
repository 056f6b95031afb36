//! Has the machine count processors' instructions by address, for coverage and profiles.
//!
//! The craft's *directory* has the names of its elements, and a *listing* for each processor: its
//! memory map, and the symbols and source lines of its programs.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;
use std::sync::Arc;

use flatsat_base::time::{NEVER, Nanos};
use flatsat_base::{Result, refuse};
use flatsat_cpu_common::instruments::{Count, CountingPlan, Counts};
use flatsat_executive::subscriptions::SubscriptionId;
use flatsat_executive::symbols::{Directory, Listing};
use flatsat_executive::traces::Tracer;
use flatsat_executive::{Console, Craft, Simulation};
use flatsat_kernel::{ElementId, Progress};

use super::sampling::Sampler;
use super::{Output, Window, close, coverage, open, profile};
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
pub struct Tally {
    processor: ElementId,
    /// The processor's name.
    pub name: String,
    /// What the machine is to count.
    pub plan: Arc<CountingPlan>,
    /// The count of each instruction that has run. It is empty until the counting has ended.
    pub counts: Counts,
    /// The length of the instruction at each address that may hold one, for coverage by address.
    pub lengths: BTreeMap<u32, u32>,
    /// For a profile of a processor whose call stack a script supplies: the samples of that.
    pub sampler: Option<Sampler>,
}

impl Tally {
    fn new(craft: &Craft, id: ElementId, listing: &Listing, summary: Summary) -> Self {
        let processor = Processor::new(craft, id, listing);
        let mut plan = CountingPlan::default();
        let mut lengths = BTreeMap::new();
        match summary {
            Summary::Coverage => (lengths, plan.branches) = decode_everywhere(processor),
            Summary::Profile => plan.sections = Some(profile::starts_of_rows(listing)),
        }
        Self {
            processor: id,
            name: processor.name.into(),
            plan: Arc::new(plan),
            counts: Counts::new(),
            lengths,
            sampler: None,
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

/// Decodes a processor's programs at every address, as it is not known yet where instructions start.
/// It gives the length of each instruction, and where each conditional branch goes on.
fn decode_everywhere(processor: Processor) -> (BTreeMap<u32, u32>, BTreeMap<u32, u32>) {
    let architecture = processor.architecture();
    let code = processor.code();
    let mut lengths = BTreeMap::new();
    let mut branches = BTreeMap::new();
    for &address in code.keys() {
        let addresses = processor.addresses_from(address, architecture.longest_instruction());
        let units: Vec<u16> = addresses
            .map_while(|unit| code.get(&unit).copied())
            .collect();
        if let Some(instruction) = architecture.decode(address, &units) {
            let length = instruction.length as u32;
            lengths.insert(address, length);
            if architecture.is_conditional_branch(&units) {
                branches.insert(address, address.saturating_add(length));
            }
        }
    }
    (lengths, branches)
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
    for id in chosen_processors(craft, names)? {
        tallies.push(Tally::new(craft, id, &directory.listings[&id], summary));
    }
    let counting = Box::new(Counting {
        summary,
        directory,
        tallies,
        output: open(path)?,
    });
    simulation
        .traces
        .add(&mut simulation.craft, path, window, counting)
}

/// Coverage or a profile that is being gathered.
struct Counting {
    summary: Summary,
    directory: Arc<Directory>,
    tallies: Vec<Tally>,
    output: Output,
}

impl Tracer for Counting {
    fn begin(&mut self, craft: &mut Craft) -> Result<Vec<SubscriptionId>> {
        for tally in &mut self.tallies {
            let processor = tally.processor;
            craft.machine.start_counting(processor, tally.plan.clone());
            if self.summary == Summary::Profile && craft.call_stacks.contains_key(&processor) {
                tally.sampler = Some(Sampler::new(processor, craft.machine.now()));
            }
        }
        Ok(Vec::new())
    }

    fn sample(&mut self, craft: &Craft, console: &dyn Console) -> Result<Nanos> {
        let mut next_sample = NEVER;
        for sampler in self.tallies.iter_mut().flat_map(|tally| &mut tally.sampler) {
            next_sample = next_sample.min(sampler.sample(craft, console)?);
        }
        Ok(next_sample)
    }

    fn finish(mut self: Box<Self>, craft: &mut Craft) -> io::Result<()> {
        let mut finished: Vec<(&Listing, &Tally)> = Vec::new();
        for tally in &mut self.tallies {
            let listing = &self.directory.listings[&tally.processor];
            tally.finish(craft, listing);
            finished.push((listing, tally));
        }
        match self.summary {
            Summary::Coverage => coverage::write(&mut self.output, &finished)?,
            Summary::Profile => profile::write(&mut self.output, &finished)?,
        }
        close(self.output)
    }
}

fn chosen_processors(craft: &Craft, names: &[String]) -> Result<BTreeSet<ElementId>> {
    let directory = craft.directory();
    let mut ids = if names.is_empty() {
        directory.listings.keys().copied().collect()
    } else {
        selection::processors(craft, names)?
    };
    ids.retain(|id| directory.listings.contains_key(id));
    if ids.is_empty() {
        refuse!("there is no processor");
    }
    Ok(ids)
}
