//! Puts a comparison's mismatches into its report: with their paths, their values as text, and for
//! the first difference its cause in each craft.
//!
//! A *mismatch* is a change that only one of the two crafts made, or that they made differently. A
//! *side* is 0 for the first craft and 1 for the second. A *key* says which variable, address or
//! port has changed. Here a `time` counts from time zero, when the sequence starts, and an
//! `instant` counts from the start of the machine.

use flatsat_base::Result;
use flatsat_base::time::Nanos;
use flatsat_kernel::{Cause, Input};

use super::change::{Change, Key};
use super::matching::{Mismatch, earliest_change};
use super::paths::{Compared, Kind};
use super::{Comparison, Difference, Observation};
use crate::cause::{Explanation, Origin};
use crate::views::shown;

/// The most differences that are listed when all are asked for. Any more are only counted.
pub const MAX_LISTED: usize = 10_000;

/// The most differences that are listed for the first instant at which the crafts differ.
const MAX_LISTED_AT_FIRST: usize = 20;

impl Comparison<'_> {
    /// Adds mismatches to the report until that has `max_listed` differences, and counts the rest.
    pub(super) fn list(&mut self, mismatches: Vec<Mismatch>, max_listed: usize) -> Result<()> {
        let room = max_listed - self.report.differences.len();
        self.report.unlisted += mismatches.len().saturating_sub(room) as u64;
        for mismatch in mismatches.into_iter().take(room) {
            let Some(&Change { time, key, .. }) = earliest_change(&mismatch) else {
                continue;
            };
            let [first, second] = mismatch;
            let difference = Difference {
                nanoseconds: time,
                path: self.path_of(key)?,
                processor_path: self.processor_path_of(key),
                first: self.observe(0, first)?,
                second: self.observe(1, second)?,
            };
            self.report.differences.push(difference);
        }
        Ok(())
    }

    /// Takes both crafts back to the instant of the first mismatch, and lists the mismatches of that
    /// instant with their causes. `mismatches` is in time order, and `start` is the time at which
    /// the comparison began.
    pub(super) fn explain_first(
        &mut self,
        mut mismatches: Vec<Mismatch>,
        start: i64,
    ) -> Result<()> {
        let time_of = |mismatch: &Mismatch| earliest_change(mismatch).map(|change| change.time);
        let time = mismatches.first().and_then(time_of).unwrap_or(start);
        mismatches.retain(|mismatch| time_of(mismatch) == Some(time));
        // The comparison ends at this mismatch, even if the crafts ran on to a halt.
        self.report.end_nanoseconds = time;
        self.report.halted = false;

        for side in 0..2 {
            let simulation = &mut *self.simulations[side];
            let instant = simulation.zero().saturating_add_signed(time);
            // Crafts that differed from the start have not run, so nothing has caused that.
            if simulation.now() == instant {
                continue;
            }
            // A craft that has been rewired since cannot go back to that instant.
            if instant < simulation.past()?.start() {
                continue;
            }
            simulation.go_to(instant + 1)?;
            if let Some(change) = change_to_explain(&mismatches, side, time) {
                self.report.causes[side] = Some(self.explain_change(side, change, instant)?);
            }
            for mismatch in mismatches.iter_mut().take(MAX_LISTED_AT_FIRST) {
                self.fill_in_present_value(mismatch, side, time)?;
            }
        }
        for side in 0..2 {
            for mismatch in mismatches.iter().take(MAX_LISTED_AT_FIRST) {
                if let Some(explanation) = self.explain_by_stuck_bit(mismatch, side, time)? {
                    self.report.causes[side] = Some(explanation);
                    break;
                }
            }
        }
        self.list(mismatches, MAX_LISTED_AT_FIRST)
    }

    /// If the two crafts' values at an address differ in a bit that is stuck in the craft of `side`,
    /// this names what made that bit stick.
    fn explain_by_stuck_bit(
        &mut self,
        mismatch: &Mismatch,
        side: usize,
        time: i64,
    ) -> Result<Option<Explanation>> {
        let [Some(first), Some(second)] = mismatch else {
            return Ok(None);
        };
        let Compared { path, kind, .. } = &self.compared[first.key.path_index];
        if *kind != Kind::Memory {
            return Ok(None);
        }
        let unequal_bits = first.value.integer() ^ second.value.integer();
        let simulation = &mut *self.simulations[side];
        let machine = &simulation.craft.machine;
        let memory = machine.handle(path)?.element();
        let address = first.key.item;
        let mut stuck_bits = machine.stuck_bits(memory).iter();
        let culprit = stuck_bits
            .find(|stuck| stuck.addresses.contains(address) && unequal_bits >> stuck.bit & 1 == 1);
        let Some(bit) = culprit.map(|stuck| stuck.bit) else {
            return Ok(None);
        };
        let sticks_that_bit = |input: &Input| match input {
            Input::StickBit(element, stuck) => {
                *element == memory && stuck.bit == bit && stuck.addresses.contains(address)
            }
            _ => false,
        };
        let Some((stuck_at, input)) = simulation.past()?.last_input(sticks_that_bit) else {
            return Ok(None);
        };
        let instant = simulation.zero().saturating_add_signed(time);
        let origin = Origin::of_input(stuck_at, Some(input));
        Ok(Some(origin.explain(simulation, instant)))
    }

    /// If a mismatch has a change of only the other craft, this fills in the value that the craft
    /// of `side` has at that time, so that the report can show both values.
    fn fill_in_present_value(&self, mismatch: &mut Mismatch, side: usize, time: i64) -> Result<()> {
        if mismatch[side].is_none()
            && let Some(&Change { key, .. }) = earliest_change(mismatch)
            && self.compared[key.path_index].kind != Kind::Messages
        {
            let machine = &self.simulations[side].craft.machine;
            let handle = machine.handle(&self.path_of(key)?)?;
            let cause = None;
            mismatch[side] = Some(Change {
                rate: machine.rate(handle),
                ..Change::new(time, key, machine.peek(handle), cause)
            });
        }
        Ok(())
    }

    /// Finds the cause of a change that happened at `instant`. The craft of `side` must stand just
    /// after that instant.
    fn explain_change(
        &mut self,
        side: usize,
        change: &Change,
        instant: Nanos,
    ) -> Result<Explanation> {
        let path = self.path_of(change.key)?;
        let is_message = self.compared[change.key.path_index].kind == Kind::Messages;
        let simulation = &mut *self.simulations[side];
        if is_message && change.cause == Some(Cause::Outside) {
            let origin = Origin::of_only_input(simulation, instant)?;
            return Ok(origin.explain(simulation, instant));
        }
        let cause = match change.cause {
            Some(cause) => cause,
            None => {
                let handle = simulation.craft.machine.handle(&path)?;
                match simulation.past()?.last_change(handle)? {
                    Some(last_change) => last_change.cause,
                    None => Cause::Outside,
                }
            }
        };
        let origin = match simulation.craft.machine.handle(&path) {
            Ok(variable) if cause == Cause::Outside => {
                Origin::of_value(simulation, instant, variable)?
            }
            _ => Origin::find(simulation, instant, cause)?,
        };
        Ok(origin.explain(simulation, instant))
    }

    /// The path of a key, with its address or index if it has one.
    fn path_of(&self, key: Key) -> Result<String> {
        let Compared { path, kind, .. } = &self.compared[key.path_index];
        let machine = &self.simulations[0].craft.machine;
        Ok(match kind {
            Kind::Memory => format!("{path}[0x{:04X}]", key.item),
            Kind::Variable if machine.variable(machine.handle(path)?).length.is_some() => {
                format!("{path}[{}]", key.item)
            }
            Kind::Variable | Kind::Messages => path.clone(),
        })
    }

    /// An address of a memory as a processor sees it, unless that is the memory's own address.
    fn processor_path_of(&self, key: Key) -> Option<String> {
        let Compared { path, kind, .. } = &self.compared[key.path_index];
        let craft = &self.simulations[0].craft;
        let memory = craft.machine.handle(path).ok()?.element();
        let directory = craft.directory();
        let (processor, address) = directory.seen_by_processor(memory, key.item, None)?;
        let is_worth_showing = *kind == Kind::Memory && address != key.item;
        is_worth_showing.then(|| format!("{}[0x{address:04X}]", directory.names[processor]))
    }

    fn observe(&self, side: usize, change: Option<Change>) -> Result<Option<Observation>> {
        let Some(change) = change else {
            return Ok(None);
        };
        let Compared { path, kind, .. } = &self.compared[change.key.path_index];
        let machine = &self.simulations[side].craft.machine;
        let mut text = if *kind == Kind::Messages {
            change.value.to_string()
        } else {
            shown(machine.variable(machine.handle(path)?), &change.value)
        };
        if change.rate != 0.0 {
            text += &format!(" moving by {} each second", change.rate);
        }
        Ok(Some(Observation {
            nanoseconds: change.time,
            value: change.value,
            text,
        }))
    }
}

/// One of a craft's changes at `time`. A change whose cause is already known is preferred.
fn change_to_explain(mismatches: &[Mismatch], side: usize, time: i64) -> Option<&Change> {
    mismatches
        .iter()
        .filter_map(|mismatch| mismatch[side].as_ref())
        .filter(|change| change.time == time)
        .min_by_key(|change| change.cause.is_none())
}
