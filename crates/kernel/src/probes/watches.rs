//! Reading variables inside a cell, and watches, which log each change of one.
//!
//! A watch remembers the last value. The variable is compared with that after each call of the
//! variable's element or, for the contents of a memory, after each write to an address that is
//! flagged.
//!
//! A *cell* is a group of elements that one thread runs together. `local` is an element's position
//! in its cell. A *trap flag* marks an address whose accesses need the kernel's attention, for
//! example because it is protected or watched. A variable's *rate* is how much it changes each
//! second between events. A watch on a processor's register has a *bound* and may have *quiet
//! ranges*, which [`super::processors`] explains.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use flatsat_base::time::Nanos;

use super::SetOrClear;
use super::processors::bound_around;
use crate::cell::{CellPlan, CellState, ElementPlan, LocalId};
use crate::element::Element;
use crate::log::{Cause, Entry, ProbeId};
use crate::memory::Backing;
use crate::memory::flags::{FlagChange, WRITE_WATCHED};
use crate::value::{Value, ValueType};
use crate::variable::{At, Getter, Handle, InBatches, Source};

#[derive(Clone)]
pub struct Watch {
    pub id: ProbeId,
    pub handle: Handle,
    shortcut: Shortcut,
    /// The value that was last logged. A register may have moved from it within a quiet range.
    pub last_value: Value,
    last_rate: f64,
    pub in_batches: InBatches,
    /// For a register: the position of its bound among those of its processor.
    pub bound: Option<usize>,
    pub quiet_ranges: Arc<[RangeInclusive<u32>]>,
}

/// What becomes of the variable or item at `handle` in a batch of its processor's instructions.
fn in_batches(element: &ElementPlan, handle: Handle, shortcut: &Shortcut) -> InBatches {
    let variable = &element.spec.variables[handle.variable];
    match (variable.in_batches, shortcut) {
        _ if variable.is_health() => InBatches::Unchanged,
        (InBatches::Register(first), Shortcut::Item { index, .. }) => {
            InBatches::Register(first + *index as u16)
        }
        (InBatches::Unchanged, Shortcut::Item { .. }) => InBatches::Unchanged,
        _ => InBatches::MayChange,
    }
}

/// A quick way to read a watched integer. It matters because most comparisons find no change.
#[derive(Clone)]
enum Shortcut {
    /// One address of a memory.
    Unit { contents: Backing, address: usize },
    /// An element's integer that has no rate.
    Item { get: Getter<Value>, index: usize },
    /// The variable is a list, or has a rate, or is no integer.
    None,
}

impl Shortcut {
    fn new(element: &ElementPlan, handle: Handle) -> Self {
        let variable = &element.spec.variables[handle.variable];
        if handle.index.is_none() && variable.length.is_some() {
            return Self::None;
        }
        let index = handle.first_index();
        let is_integer = matches!(
            variable.value_type,
            ValueType::Integer | ValueType::Unsigned { .. }
        );
        match (&variable.source, element.contents) {
            (Source::Contents, Some(contents)) => Self::Unit {
                contents,
                address: index,
            },
            (
                Source::Element {
                    get, rate: None, ..
                },
                _,
            ) if is_integer => Self::Item {
                get: get.clone(),
                index,
            },
            _ => Self::None,
        }
    }
}

impl CellState {
    /// The value of a variable of the element `local`, at the instant `now`.
    pub(crate) fn peek(
        &self,
        plan: &CellPlan,
        local: LocalId,
        handle: Handle,
        now: Nanos,
    ) -> Value {
        let element = &plan.elements[local];
        let variable = &element.spec.variables[handle.variable];
        let read_contents = |address| match element.contents {
            Some(contents) => self.memory.get(contents, address),
            None => 0,
        };
        variable.collect(handle.index, |index| {
            self.instances[local].read_item(&variable.source, At { index, now }, read_contents)
        })
    }

    /// How much a variable changes each second. It is 0 unless the variable moves steadily.
    pub(crate) fn rate(&self, plan: &CellPlan, local: LocalId, handle: Handle, now: Nanos) -> f64 {
        let variable = &plan.elements[local].spec.variables[handle.variable];
        if let Source::Element {
            rate: Some(rate), ..
        } = &variable.source
            && let Some(element) = &self.instances[local].element
        {
            let index = handle.first_index();
            rate(&**element, At { index, now })
        } else {
            0.0
        }
    }

    pub(super) fn add_watch(
        &mut self,
        plan: &CellPlan,
        local: LocalId,
        id: ProbeId,
        handle: Handle,
        quiet_ranges: Arc<[RangeInclusive<u32>]>,
        now: Nanos,
    ) {
        let shortcut = Shortcut::new(&plan.elements[local], handle);
        let watch = Watch {
            id,
            handle,
            in_batches: in_batches(&plan.elements[local], handle, &shortcut),
            bound: None,
            quiet_ranges,
            shortcut,
            last_value: self.peek(plan, local, handle, now),
            last_rate: self.rate(plan, local, handle, now),
        };
        self.probes.watches[local].push(watch);
        // A memory's watches are sorted by address at its next watched write.
        let is_memory = plan.elements[local].contents.is_some();
        if is_memory && !self.probes.unsorted_memories.contains(&local) {
            self.probes.unsorted_memories.push(local);
        }
        self.flag_watch(plan, local, handle, FlagChange::Set);
        self.review_watches(plan, local);
    }

    /// To be called when the watches of the element `local` have been changed.
    pub(super) fn review_watches(&mut self, plan: &CellPlan, local: LocalId) {
        if plan.elements[local].spec.memory_port().is_some() {
            self.probes.review_processor(local);
        }
    }

    /// Sets or clears the trap flags that a watch needs, if it is on the contents of a memory.
    pub(super) fn flag_watch(
        &mut self,
        plan: &CellPlan,
        local: LocalId,
        handle: Handle,
        change: SetOrClear,
    ) {
        let element = &plan.elements[local];
        let variable = &element.spec.variables[handle.variable];
        if variable.is_contents()
            && let Some(contents) = element.contents
        {
            let addresses = match handle.index {
                Some(index) => index as usize..index as usize + 1,
                None => 0..variable.length.unwrap_or(0) as usize,
            };
            self.memory
                .change_flags(contents, addresses, change(WRITE_WATCHED));
        }
    }

    /// Makes each watch take the value at `now` as its last, without logging a change.
    pub(super) fn restart_watches(&mut self, plan: &CellPlan, now: Nanos) {
        let mut watches_by_element = std::mem::take(&mut self.probes.watches);
        for (local, watches) in watches_by_element.iter_mut().enumerate() {
            for watch in watches {
                watch.last_value = self.peek(plan, local, watch.handle, now);
                watch.last_rate = self.rate(plan, local, watch.handle, now);
            }
        }
        self.probes.watches = watches_by_element;
        for local in 0..self.probes.processors.len() {
            if let Some(probes) = self.probes.of_processor(local) {
                probes.bounds.clear();
                self.probes.review_processor(local);
            }
        }
    }

    /// Logs each watched variable of the element `local` that has changed.
    pub(crate) fn log_changes(&mut self, plan: &CellPlan, local: LocalId) {
        if self.is_surely_unchanged(local) {
            return;
        }
        let mut watches = std::mem::take(&mut self.probes.watches[local]);
        self.log_changes_among(plan, local, &mut watches);
        self.put_watches_back(local, watches);
    }

    #[inline(always)]
    fn put_watches_back(&mut self, local: LocalId, watches: Vec<Watch>) {
        // The list in their place is empty, and forgetting it spares a call to drop it.
        std::mem::forget(std::mem::replace(&mut self.probes.watches[local], watches));
    }

    /// A quick test for the commonest case: the element `local` is watched only for integers, and
    /// each still has its last value.
    #[inline]
    fn is_surely_unchanged(&self, local: LocalId) -> bool {
        let Some(element) = self.instances[local].element.as_deref() else {
            return false;
        };
        let now = self.now;
        self.probes.watches[local].iter().all(|watch| {
            let Shortcut::Item { ref get, index } = watch.shortcut else {
                return false;
            };
            let (&Value::Integer(last), None) = (&watch.last_value, watch.bound) else {
                return false;
            };
            matches!(get(element, At { index, now }), Value::Integer(value) if value == last)
        })
    }

    /// Like [`CellState::log_changes`], after a write to some `addresses` of a memory. The watches
    /// on its other addresses cost nothing.
    pub(crate) fn log_changes_at(
        &mut self,
        plan: &CellPlan,
        local: LocalId,
        addresses: Range<u32>,
    ) {
        while let Some(memory) = self.probes.unsorted_memories.pop() {
            self.probes.watches[memory].sort_by_key(|watch| watch.handle.index);
        }
        let mut watches = std::mem::take(&mut self.probes.watches[local]);
        // The watches with no index, such as one on the whole memory, are sorted first.
        let has_no_index = |watch: &&Watch| watch.handle.index.is_none();
        let unindexed = watches.iter().take_while(has_no_index).count();
        if unindexed > 0 {
            self.log_changes_among(plan, local, &mut watches[..unindexed]);
        }
        let first = watches.partition_point(|watch| watch.handle.index < Some(addresses.start));
        let is_written = |watch: &&Watch| watch.handle.index < Some(addresses.end);
        let count = watches[first..].iter().take_while(is_written).count();
        self.log_changes_among(plan, local, &mut watches[first..first + count]);
        self.put_watches_back(local, watches);
    }

    #[inline]
    fn log_changes_among(&mut self, plan: &CellPlan, local: LocalId, watches: &mut [Watch]) {
        for watch in watches {
            let current = self.read_by_shortcut(local, &watch.shortcut);
            let (Some(current), Value::Integer(last)) = (current, &mut watch.last_value) else {
                self.log_change_slowly(plan, local, watch);
                continue;
            };
            if let Some(position) = watch.bound {
                self.log_register_change(local, watch, position, current as u32);
            } else if current != *last {
                *last = current;
                let entry = Entry::Change {
                    probe: watch.id,
                    value: current.into(),
                    rate: 0.0,
                };
                self.record(watch.handle.element, entry);
            }
        }
    }

    /// Logs the `value` of a watched register, unless that has stayed within the bound at
    /// `position`. What is done from outside the craft is logged even there.
    #[inline]
    fn log_register_change(
        &mut self,
        local: LocalId,
        watch: &mut Watch,
        position: usize,
        value: u32,
    ) {
        let is_from_outside = self.cause == Cause::Outside;
        let Some(probes) = self.probes.of_processor(local) else {
            return;
        };
        let bound = &mut probes.bounds[position];
        if value == bound.value || !is_from_outside && bound.admit(value) {
            return;
        }
        let new_bound = bound_around(bound.register, value, &watch.quiet_ranges);
        let old_bound = std::mem::replace(bound, new_bound);
        let probe = watch.id;
        if old_bound.span != 0 {
            let value = i64::from(old_bound.value).into();
            self.record(watch.handle.element, Entry::QuietValue { probe, value });
        }
        watch.last_value = i64::from(value).into();
        let entry = Entry::Change {
            probe,
            value: watch.last_value.clone(),
            rate: 0.0,
        };
        self.record(watch.handle.element, entry);
    }

    /// Whether a watch on the running `processor` has a change to log, among those on variables
    /// that no batch changes.
    pub(crate) fn has_stepped_variable_changed(
        &self,
        local: LocalId,
        processor: &dyn Element,
    ) -> bool {
        let now = self.now;
        self.probes.watches[local].iter().any(|watch| {
            let (InBatches::Unchanged, Shortcut::Item { get, index }) =
                (watch.in_batches, &watch.shortcut)
            else {
                return false;
            };
            get(processor, At { index: *index, now }) != watch.last_value
        })
    }

    #[inline]
    fn read_by_shortcut(&self, local: LocalId, shortcut: &Shortcut) -> Option<i64> {
        match shortcut {
            Shortcut::Unit { contents, address } => {
                Some(self.memory.get(*contents, *address).into())
            }
            Shortcut::Item { get, index } => {
                let element = self.instances[local].element.as_deref()?;
                let at = At {
                    index: *index,
                    now: self.now,
                };
                match get(element, at) {
                    Value::Integer(item) => Some(item),
                    _ => None,
                }
            }
            Shortcut::None => None,
        }
    }

    #[inline(never)]
    fn log_change_slowly(&mut self, plan: &CellPlan, local: LocalId, watch: &mut Watch) {
        let value = self.peek(plan, local, watch.handle, self.now);
        let rate = self.rate(plan, local, watch.handle, self.now);
        if value != watch.last_value || rate != watch.last_rate {
            watch.last_value = value.clone();
            watch.last_rate = rate;
            let probe = watch.id;
            self.record(watch.handle.element, Entry::Change { probe, value, rate });
        }
    }
}
