//! Counting a processor's instructions by address, for coverage and profiles.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;

use super::{Window, close, coverage, open, profile, schedule};
use crate::processor::{ADDRESSES, Processor};
use crate::selection;
use flatsat_base::Result;
use flatsat_base::refuse;
use flatsat_base::time::Nanos;
use flatsat_executive::subscriptions::{Hit, Reaction, Tracepoint};
use flatsat_executive::symbols::Listing;
use flatsat_executive::{Craft, Simulation};
use flatsat_formats::image::Cpu;
use flatsat_kernel::{Addresses, Interest, Occurrence};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Summary {
    Coverage,
    Profile,
}

#[derive(Clone, Copy, Default)]
pub struct Count {
    pub runs: u64,
    /// Those that did not go straight on, for a conditional branch.
    pub jumps: u64,
    /// Until the next instruction, so with any wait, DMA or interrupt.
    pub time: Nanos,
}

pub struct Tally {
    pub name: String,
    /// For each address.
    pub counts: Vec<Count>,
    /// Where each conditional branch of its programs goes straight on to.
    pub branches: BTreeMap<u32, u32>,
    /// The last instruction: its address, its instant, and how many came before it.
    last: Option<(u32, Nanos, u64)>,
    is_interrupted: bool,
}

/// The length of a conditional branch or skip.
fn branch_length(cpu: Cpu, unit: u16) -> Option<u32> {
    match (cpu, unit >> 8, unit) {
        (Cpu::Cdp1802, _, 0x31..=0x37 | 0x39..=0x3F) => Some(2),
        (Cpu::Cdp1802, _, 0xC1..=0xC3 | 0xC9..=0xCB) => Some(3),
        (Cpu::Cdp1802, _, 0xC5..=0xC7 | 0xCC..=0xCF) => Some(1),
        // MIL-STD-1750A 5.24: the condition 0 never holds, and 7 and 15 always do.
        (Cpu::Mil1750a, 0x70 | 0x71, _) if !matches!(unit >> 4 & 15, 0 | 7 | 15) => Some(2),
        (Cpu::Mil1750a, 0x73, _) => Some(2),
        (Cpu::Mil1750a, 0x75 | 0x76 | 0x78..=0x7B, _) => Some(1),
        _ => None,
    }
}

impl Tally {
    fn new(processor: Processor) -> Self {
        let (code, mut branches, mut next) = (processor.code(), BTreeMap::new(), 0);
        for (&address, &unit) in &code {
            if address >= next {
                next = address
                    + processor
                        .decode(address)
                        .map_or(1, |(instruction, _)| instruction.length as u32);
                branches.extend(
                    branch_length(processor.listing.cpu, unit)
                        .map(|length| (address, address + length)),
                );
            }
        }
        let counts = vec![Count::default(); ADDRESSES as usize];
        Self {
            name: processor.name.into(),
            counts,
            branches,
            last: None,
            is_interrupted: false,
        }
    }

    /// The last instruction has led to `address`.
    fn arrive(&mut self, address: u32) {
        if let Some((last, ..)) = self.last.filter(|_| !self.is_interrupted) {
            self.counts[last as usize].jumps += u64::from(
                self.branches
                    .get(&last)
                    .is_some_and(|&next| next != address),
            );
        }
    }

    /// Counts the last instruction. The 1750A counts the turns of an idle loop, and shows only the first.
    fn settle(&mut self, time: Nanos, instructions: u64) {
        if let Some((address, start, before)) = self.last.take() {
            let (count, turns) = (
                &mut self.counts[address as usize],
                instructions.saturating_sub(before + 1),
            );
            (count.runs, count.time) = (
                count.runs + 1 + turns,
                count.time + time.saturating_sub(start),
            );
            count.jumps += turns;
        }
    }

    fn see(&mut self, hit: &Hit) {
        if let Occurrence::Instruction { address, .. } | Occurrence::Interrupt { address, .. } =
            hit.occurrence
        {
            self.arrive(address);
            self.is_interrupted = true;
        }
        if let Occurrence::Instruction { address, count, .. } = hit.occurrence {
            self.settle(hit.time, count);
            (self.last, self.is_interrupted) =
                (Some((address % ADDRESSES, hit.time, count)), false);
        }
    }
}

/// Starts to count the instructions of some processors, or of all, and gives the number of that.
pub fn count(
    simulation: &mut Simulation,
    path: &Path,
    summary: Summary,
    names: &[String],
    window: Window,
) -> Result<usize> {
    let craft = &simulation.craft;
    let directory = craft.directory();
    let ids = if names.is_empty() {
        directory.listings.keys().copied().collect()
    } else {
        selection::processors(craft, names)?
    };
    let has_source = |listing: &Listing| {
        listing
            .programs
            .iter()
            .any(|program| !program.statements.is_empty())
    };
    if ids.is_empty()
        || summary == Summary::Coverage && !ids.iter().any(|id| has_source(&directory.listings[id]))
    {
        refuse!(
            "there is no processor{}",
            if summary == Summary::Coverage {
                " whose program was loaded from source"
            } else {
                ""
            }
        );
    }
    let tally = |&id| {
        (
            id,
            Arc::new(Mutex::new(Tally::new(Processor::new(
                craft,
                id,
                &directory.listings[&id],
            )))),
        )
    };
    let (tallies, mut output): (Vec<_>, _) = (ids.iter().map(tally).collect(), open(path)?);

    let counted = tallies.clone();
    let begin = move |craft: &mut Craft| {
        let post = |(id, tally): (_, Arc<Mutex<Tally>>)| {
            let see = Box::new(move |hit: &Hit| {
                tally.lock().see(hit);
                Ok(())
            });
            let targets = vec![
                (id, Interest::Instructions(Addresses::all())),
                (id, Interest::Interrupts),
            ];
            craft.subscribe(Tracepoint::new("a count", targets, Reaction::Native(see)))
        };
        counted.into_iter().map(post).collect()
    };
    let finish = move |craft: &mut Craft| {
        let mut locked: Vec<_> = tallies
            .iter()
            .map(|(id, tally)| (*id, tally.lock()))
            .collect();
        for (id, tally) in locked
            .iter_mut()
            .filter(|(id, _)| craft.directory().listings.contains_key(id))
        {
            tally.arrive(Processor::new(craft, *id, &directory.listings[id]).pc());
            tally.settle(craft.machine.now(), craft.instructions(*id).unwrap_or(0));
        }
        let all: Vec<_> = locked
            .iter()
            .map(|(id, tally)| (&directory.listings[id], &**tally))
            .collect();
        if summary == Summary::Coverage {
            coverage::write(&mut output, &all)
        } else {
            profile::write(&mut output, &all)
        }?;
        close(output)
    };
    schedule(simulation, path, window, Box::new(begin), Box::new(finish))
}
