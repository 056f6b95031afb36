//! Event probes, which log the instructions, interrupts, accesses or messages at an element. With
//! each record a probe can **capture** the values of some variables.
//!
//! A *cell* is a group of elements that one thread runs together. `local` is an element's position
//! in its cell. A *trap flag* marks an address whose accesses need the kernel's attention, for
//! example because it is protected or watched. A processor's *window* is its direct view of its
//! address space, which it uses without calling the kernel.

use std::ops::Range;
use std::sync::Arc;

use super::occurrence::{Interest, Occurrence, ProbeRecord};
use super::{CellProbes, SetOrClear};
use crate::access::FULL_SPAN;
use crate::addresses::Addresses;
use crate::cell::{CellPlan, CellState, ElementPlan, LocalId};
use crate::element::{Element, ElementId};
use crate::log::{Entry, ProbeId};
use crate::memory::Backing;
use crate::memory::flags::{FlagChange, READ_WATCHED, TRAP_FETCH, WRITE_WATCHED};
use crate::value::Value;
use crate::variable::{At, Handle, Source};

pub struct EventProbe {
    pub element: ElementId,
    pub interest: Interest,
    pub captures: Vec<Handle>,
}

#[derive(Clone)]
pub struct InstalledEventProbe {
    pub id: ProbeId,
    pub local: LocalId,
    pub probe: Arc<EventProbe>,
}

/// A record whose values will be captured when the present event is over.
#[derive(Clone)]
pub struct PendingCapture {
    /// The record's position in the cell's log.
    record: usize,
    /// The probe's position among the cell's event probes.
    probe: usize,
}

/// A processor that is in the middle of a call, and so is not in its cell to be read.
#[derive(Clone, Copy)]
struct RunningProcessor<'a> {
    local: LocalId,
    element: &'a dyn Element,
}

impl CellProbes {
    pub(super) fn remove_event_probe(&mut self, id: ProbeId) {
        self.event_probes.retain(|installed| installed.id != id);
        self.categories.clear();
        for position in 0..self.event_probes.len() {
            self.note_category(position);
        }
    }

    /// Whether a probe on the processor `local` wants its instruction at `address`.
    #[inline]
    pub(crate) fn wants_instruction(&self, local: LocalId, address: u32) -> bool {
        self.event_probes.iter().any(|installed| {
            let Interest::Instructions(addresses) = &installed.probe.interest else {
                return false;
            };
            installed.local == local && addresses.contains(address)
        })
    }

    /// Marks the element of the event probe at `position` as having a probe of that category.
    fn note_category(&mut self, position: usize) {
        let installed = &self.event_probes[position];
        let element_count = self.watches.len();
        self.categories.resize(element_count, 0);
        self.categories[installed.local] |= installed.probe.interest.category().bit();
    }
}

/// The offsets within a page that a range of a program's addresses covers. A range that crosses the
/// end of a page is taken to cover them all.
fn offsets_in_page(addresses: &Range<u32>, page_size: u32) -> Range<u32> {
    let start = addresses.start % page_size;
    let length = page_size.min(addresses.end - addresses.start);
    if start + length > page_size {
        0..page_size
    } else {
        start..start + length
    }
}

impl CellState {
    pub(super) fn add_event_probe(
        &mut self,
        plan: &CellPlan,
        local: LocalId,
        id: ProbeId,
        probe: Arc<EventProbe>,
    ) {
        self.flag_interest(plan, local, &probe.interest, FlagChange::Set);
        self.probes
            .event_probes
            .push(InstalledEventProbe { id, local, probe });
        self.probes
            .note_category(self.probes.event_probes.len() - 1);
    }

    /// Sets or clears the trap flags that an interest in the element `local` needs.
    pub(super) fn flag_interest(
        &mut self,
        plan: &CellPlan,
        local: LocalId,
        interest: &Interest,
        change: SetOrClear,
    ) {
        let element = &plan.elements[local];
        match interest {
            Interest::Instructions(addresses) => self.flag_instructions(element, addresses, change),
            Interest::Accesses {
                addresses,
                reads,
                writes,
            } => {
                // A device needs no flags, as every access to it is a call.
                if let Some(contents) = element.contents {
                    let read_flag = if *reads { READ_WATCHED } else { 0 };
                    let write_flag = if *writes { WRITE_WATCHED } else { 0 };
                    self.flag_addresses(contents, addresses, change(read_flag | write_flag));
                }
            }
            Interest::Interrupts | Interest::Messages(_) | Interest::Announcements => {}
        }
    }

    /// Flags a processor's window wherever an instruction at one of `addresses` could be fetched.
    /// If the processor maps its addresses, a page of its program can lie in any page of memory.
    fn flag_instructions(
        &mut self,
        processor: &ElementPlan,
        addresses: &Addresses,
        change: SetOrClear,
    ) {
        let window = processor.flat_window;
        // A page table does not tell fetches from other reads.
        let change = match processor.page_table {
            Some(_) => change(READ_WATCHED),
            None => change(TRAP_FETCH),
        };
        // A 32-bit processor's window is a page table, and any other's is flat. Only a processor
        // that maps its addresses has a `mapped_page_size`.
        match (processor.page_table, processor.spec.mapped_page_size) {
            (None, None) => self.flag_addresses(Backing::Flat(window), addresses, change),
            (None, Some(page_size)) => {
                let ranges = addresses.ranges().iter();
                let offsets = ranges
                    .map(|range| offsets_in_page(range, page_size))
                    .collect();
                for start in (0..window.size).step_by(page_size as usize) {
                    let page = window.part(start..start + page_size as usize);
                    self.flag_addresses(Backing::Flat(page), &offsets, change);
                }
            }
            (Some(table), None) => {
                for range in addresses.wide_ranges() {
                    self.memory.change_window_flags(table, range, change);
                }
            }
            (Some(table), Some(_)) => self.memory.change_window_flags(table, 0..FULL_SPAN, change),
        }
    }

    /// Logs an occurrence at the element `local`, once for each event probe that matches it. If it
    /// is an instruction, `processor` is the element that is about to run it.
    #[cold]
    pub(crate) fn report(
        &mut self,
        plan: &CellPlan,
        local: LocalId,
        occurrence: &Occurrence,
        processor: Option<&dyn Element>,
    ) {
        for position in 0..self.probes.event_probes.len() {
            let installed = &self.probes.event_probes[position];
            if installed.local != local || !installed.probe.interest.matches(occurrence) {
                continue;
            }
            let probe = installed.id;
            let mut values = Vec::new();
            if let Some(element) = processor {
                let running = RunningProcessor { local, element };
                values = self.capture(plan, &installed.probe, Some(running));
            } else if !installed.probe.captures.is_empty() {
                // An element cannot be read in the middle of its call, so the values are captured
                // when the event is over. A running processor is made to return for that.
                let pending = PendingCapture {
                    record: self.log.len(),
                    probe: position,
                };
                self.probes.pending_captures.push(pending);
                self.instruction_limit = 0;
            }
            let record = Box::new(ProbeRecord {
                occurrence: occurrence.clone(),
                values,
            });
            self.record(plan.elements[local].id, Entry::Occurrence { probe, record });
        }
    }

    /// Gives the records of the event that has just ended their captured values.
    #[cold]
    pub(crate) fn complete_captures(&mut self, plan: &CellPlan) {
        while let Some(pending) = self.probes.pending_captures.pop() {
            let values = self.capture(plan, &self.probes.event_probes[pending.probe].probe, None);
            if let Entry::Occurrence { record, .. } = &mut self.log[pending.record].entry {
                record.values = values;
            }
        }
    }

    fn capture(
        &self,
        plan: &CellPlan,
        probe: &EventProbe,
        running: Option<RunningProcessor>,
    ) -> Vec<Option<Value>> {
        let capture = |&handle: &Handle| self.capture_variable(plan, handle, running);
        probe.captures.iter().map(capture).collect()
    }

    /// The value of a variable, or `None` if it is in another cell.
    fn capture_variable(
        &self,
        plan: &CellPlan,
        handle: Handle,
        running: Option<RunningProcessor>,
    ) -> Option<Value> {
        let local = plan
            .elements
            .binary_search_by_key(&handle.element, |element| element.id)
            .ok()?;
        let variable = &plan.elements[local].spec.variables[handle.variable];
        if let Some(running) = running
            && running.local == local
            && let Source::Element { get, .. } = &variable.source
        {
            let now = self.now;
            let item = |index| get(running.element, At { index, now });
            return Some(variable.collect(handle.index, item));
        }
        Some(self.peek(plan, local, handle, self.now))
    }
}
