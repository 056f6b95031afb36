//! Questions about the past: who last changed a variable or wrote an address, which instructions
//! ran last, and where a breakpoint would last have stopped the craft.
//!
//! Each is answered by replaying history in *parts*, from one snapshot to the next, the latest part
//! first. A *probe* makes the machine log something, such as the changes of a variable, as records.
//! A *hit* is the record of one instruction, interrupt, access or message that a breakpoint or
//! another tracepoint has seen. A *target* is an element, with the sort of hit that is wanted from
//! it. A *poke* sets a variable from outside the craft.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use flatsat_base::Result;
use flatsat_base::time::{NEVER, Nanos};
use flatsat_kernel::{
    Addresses, Cause, ElementId, Entry, Handle, Input, Interest, Machine, ProbeId, Record, Value,
};

use super::past::{Past, Search, probe_position, remove_probes};
use super::replay::InstructionCount;
use crate::simulation::Console;
use crate::subscriptions::{Hit, PendingStop, Subscriptions, Target};
use crate::symbols::Directory;

/// Who last wrote an address.
pub enum Writer {
    /// A processor or a device, in this hit.
    Element(Hit),
    /// A `poke` or a `load`, at this instant.
    Poke(Nanos),
}

/// The last change of a variable.
pub struct LastChange {
    /// The instant, on the machine's time.
    pub time: Nanos,
    /// What made the change.
    pub cause: Cause,
    /// The variable's new value.
    pub value: Value,
}

/// A poke that history has logged.
pub struct Poke {
    /// The instant, on the machine's time.
    pub time: Nanos,
    /// The variable that was poked.
    pub handle: Handle,
    /// The value that it was given.
    pub value: Value,
}

impl Poke {
    /// The poke that an input at `time` is, if it is one.
    pub(super) fn of(time: Nanos, input: &Input) -> Option<Self> {
        let Input::Poke(handle, value) = input else {
            return None;
        };
        Some(Self {
            time,
            handle: *handle,
            value: value.clone(),
        })
    }
}

/// What happened in one instant of the past.
pub struct InstantReplay {
    /// For each watched variable, its value before the instant.
    pub first_values: Vec<Value>,
    /// For each watched variable, the probe by which its changes can be recognised in `records`.
    pub watches: Vec<ProbeId>,
    /// The changes of the variables and the occurrences at the targets, in event order.
    pub records: Vec<Record>,
}

fn probe_targets(machine: &mut Machine, targets: &[Target], captures: &[Handle]) -> Vec<ProbeId> {
    let mut probes = Vec::new();
    for (element, interest) in targets {
        probes.push(machine.probe(*element, interest.clone(), captures.to_vec()));
    }
    probes
}

impl Past<'_> {
    /// Runs one past instant again, watching the variables `watched` and the `targets`.
    pub fn replay_instant(
        &mut self,
        instant: Nanos,
        watched: &[Handle],
        targets: &[Target],
    ) -> Result<InstantReplay> {
        let machine = &mut self.craft.machine;
        self.history.excursion(machine, |history, machine| {
            history.go_to(machine, instant)?;
            let first_values = watched.iter().map(|&handle| machine.peek(handle)).collect();
            let watches: Vec<_> = watched
                .iter()
                .map(|&handle| machine.watch(handle))
                .collect();
            let mut probes = watches.clone();
            probes.extend(probe_targets(machine, targets, &[]));

            let mut records: Vec<Record> = Vec::new();
            let replayed = history.replay(machine, instant + 1, &mut records);
            remove_probes(machine, &probes);
            replayed?;
            records.retain(|record| probe_position(record, &probes).is_some());
            Ok(InstantReplay {
                first_values,
                watches,
                records,
            })
        })
    }

    /// The last change of a variable before the craft's instant.
    pub fn last_change(&mut self, handle: Handle) -> Result<Option<LastChange>> {
        let last_poke = self.last_poke(|poked, _| poked == handle);
        let machine = &mut self.craft.machine;
        let mut search = ChangeSearch {
            handle,
            is_register: machine.elements()[handle.element()].is_processor(),
            found: None,
        };
        let since = last_poke.unwrap_or(0);
        self.history
            .search(machine, self.console, since..NEVER, &mut search)?;
        let poke_as_change = last_poke.map(|time| LastChange {
            time,
            cause: Cause::Outside,
            value: machine.peek(handle),
        });
        Ok(search.found.or(poke_as_change))
    }

    /// Finds the hits on `targets` in the period `during` that `keep` accepts, and returns the last
    /// `count` of them, the oldest first. Each hit has the values of the variables `shown`.
    pub fn look_back(
        &mut self,
        during: Range<Nanos>,
        targets: &[Target],
        shown: &[String],
        count: usize,
        keep: &mut dyn FnMut(&Hit) -> bool,
    ) -> Result<Vec<Hit>> {
        let captures = shown.iter().map(|path| self.craft.handle(path));
        let mut search = HitSearch {
            targets,
            captures: captures.collect::<Result<_>>()?,
            count,
            keep,
            directory: self.craft.directory(),
            zero: self.zero,
            in_part: VecDeque::new(),
            found: VecDeque::new(),
        };
        self.history
            .search(&mut self.craft.machine, self.console, during, &mut search)?;
        Ok(search.found.into())
    }

    /// The instant at which a processor had run `count` instructions fewer, or 0 if that is before
    /// the start of history.
    pub fn instructions_ago(&mut self, processor: ElementId, count: u64) -> Result<Nanos> {
        let target = InstructionCount {
            processor,
            counter: self.craft.instruction_counter(processor)?,
            count: self.craft.instructions(processor)?.saturating_sub(count),
        };
        let machine = &mut self.craft.machine;
        self.history.excursion(machine, |history, machine| {
            let has_arrived = history.go_to_count(machine, target)?;
            Ok(if has_arrived { machine.now() } else { 0 })
        })
    }

    /// A processor's last `count` instructions, as far as history has them. The turns of an idle
    /// loop count as one.
    pub fn recent_instructions(&mut self, processor: ElementId, count: usize) -> Result<Vec<Hit>> {
        let targets = [(processor, Interest::Instructions(Addresses::all()))];
        // Instructions run slowly while they are watched. So at first only the time that the last
        // `count` instructions took is replayed.
        let start = self.instructions_ago(processor, count as u64)?;
        let latest = self.look_back(start..NEVER, &targets, &[], count, &mut |_| true)?;
        if latest.len() == count {
            return Ok(latest);
        }
        let missing = count - latest.len();
        let mut hits = self.look_back(0..start, &targets, &[], missing, &mut |_| true)?;
        hits.extend(latest);
        Ok(hits)
    }

    /// The pokes that were made from the instant `start` on.
    pub fn pokes_since(&self, start: Nanos) -> Vec<Poke> {
        let inputs = self.history.inputs.all();
        let first = inputs.partition_point(|logged| logged.time < start);
        let later = inputs.range(first..);
        later
            .filter_map(|logged| Poke::of(logged.time, &logged.input))
            .collect()
    }

    /// The last write to any of the addresses that `text` names.
    pub fn last_write(&mut self, text: &str) -> Result<Option<Writer>> {
        let addressed = self.craft.addressed(text)?;
        let last_poke = self.last_poke(|handle, value| {
            let first = handle.index().unwrap_or(0);
            let length = match value {
                Value::List(items) => items.len() as u32,
                _ => 1,
            };
            let is_among_poked = |(element, addresses): &(ElementId, Addresses)| {
                *element == handle.element()
                    && (first..first + length).any(|address| addresses.contains(address))
            };
            // Only a poke of a memory's contents writes to addresses.
            self.craft.machine.variable(handle).is_contents()
                && addressed.iter().any(is_among_poked)
        });

        let mut targets = Vec::new();
        for (element, addresses) in addressed {
            let writes = Interest::Accesses {
                addresses,
                reads: false,
                writes: true,
            };
            targets.push((element, writes));
        }
        let since = last_poke.unwrap_or(0);
        let mut hits = self.look_back(since..NEVER, &targets, &[], 1, &mut |_| true)?;
        Ok(match hits.pop() {
            Some(hit) => Some(Writer::Element(hit)),
            None => last_poke.map(Writer::Poke),
        })
    }

    /// The hits on breakpoints that would last have stopped the craft before its instant. Some of
    /// those breakpoints may have a test that could not be evaluated during the replay, and that
    /// may yet turn out false.
    pub(super) fn last_stops(&mut self) -> Result<Vec<PendingStop>> {
        if self.craft.subscriptions.breakpoints().next().is_none() {
            return Ok(Vec::new());
        }
        let mut search = StopSearch {
            subscriptions: &self.craft.subscriptions,
            directory: self.craft.directory(),
            console: self.console,
            zero: self.zero,
            before: self.craft.machine.now(),
            found: Vec::new(),
        };
        self.history
            .search(&mut self.craft.machine, self.console, 0..NEVER, &mut search)?;
        Ok(search.found)
    }

    /// The instant of the last poke so far that `is_wanted` accepts.
    fn last_poke(&self, is_wanted: impl Fn(Handle, &Value) -> bool) -> Option<Nanos> {
        for logged in self.history.inputs.so_far().rev() {
            if let Input::Poke(handle, value) = &logged.input
                && is_wanted(*handle, value)
            {
                return Some(logged.time);
            }
        }
        None
    }
}

struct ChangeSearch {
    handle: Handle,
    is_register: bool,
    found: Option<LastChange>,
}

impl Search for ChangeSearch {
    fn add_probes(&mut self, machine: &mut Machine) -> Vec<ProbeId> {
        let mut probes = vec![machine.watch(self.handle)];
        // The kernel names the instruction that changed a register only if that processor's
        // instructions are being watched.
        if self.is_register {
            let instructions = Interest::Instructions(Addresses::all());
            probes.push(machine.probe(self.handle.element(), instructions, Vec::new()));
        }
        probes
    }

    fn see(&mut self, record: &Record, probes: &[ProbeId]) -> Result<()> {
        if let Entry::Change { probe, value, .. } = &record.entry
            && *probe == probes[0]
        {
            self.found = Some(LastChange {
                time: record.time,
                cause: record.cause,
                value: value.clone(),
            });
        }
        Ok(())
    }

    fn end_part(&mut self) -> bool {
        self.found.is_some()
    }
}

struct HitSearch<'a> {
    targets: &'a [Target],
    captures: Vec<Handle>,
    count: usize,
    keep: &'a mut dyn FnMut(&Hit) -> bool,
    directory: Arc<Directory>,
    /// The instant from which scripts count time.
    zero: Nanos,
    /// The latest hits of the part that is being replayed.
    in_part: VecDeque<Hit>,
    /// The hits of the parts that are later in time, and so have been replayed already.
    found: VecDeque<Hit>,
}

impl Search for HitSearch<'_> {
    fn add_probes(&mut self, machine: &mut Machine) -> Vec<ProbeId> {
        probe_targets(machine, self.targets, &self.captures)
    }

    fn see(&mut self, record: &Record, probes: &[ProbeId]) -> Result<()> {
        if let Entry::Occurrence {
            probe,
            record: occurrence,
        } = &record.entry
            && probes.contains(probe)
        {
            let hit = Hit::new(None, record, occurrence, &self.directory, self.zero);
            if (self.keep)(&hit) {
                self.in_part.push_back(hit);
            }
            if self.in_part.len() + self.found.len() > self.count {
                self.in_part.pop_front();
            }
        }
        Ok(())
    }

    fn end_part(&mut self) -> bool {
        self.in_part.append(&mut self.found);
        self.found = std::mem::take(&mut self.in_part);
        self.found.len() >= self.count
    }
}

struct StopSearch<'a> {
    subscriptions: &'a Subscriptions,
    directory: Arc<Directory>,
    console: &'a dyn Console,
    /// The instant from which scripts count time.
    zero: Nanos,
    /// Only stops before this instant count.
    before: Nanos,
    /// The latest stops so far, which all have one instant.
    found: Vec<PendingStop>,
}

impl Search for StopSearch<'_> {
    fn add_probes(&mut self, _: &mut Machine) -> Vec<ProbeId> {
        // The breakpoints' own probes are in the machine already.
        Vec::new()
    }

    fn see(&mut self, record: &Record, _: &[ProbeId]) -> Result<()> {
        let subscriptions = self.subscriptions;
        let stop = subscriptions.stop_for_record(record, &self.directory, self.zero, self.console);
        let Some(stop) = stop else {
            return Ok(());
        };
        let instant = stop.hit.stop_instant();
        let latest = self.found.first().map(|found| found.hit.stop_instant());
        if instant >= self.before || Some(instant) < latest {
            return Ok(());
        }
        if Some(instant) > latest {
            self.found.clear();
        }
        self.found.push(stop);
        Ok(())
    }

    fn end_part(&mut self) -> bool {
        !self.found.is_empty()
    }
}
