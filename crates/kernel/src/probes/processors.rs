//! The probes of a processor that let it go on running in *batches*: many instructions in one call.
//!
//! A *watch* logs each change of a variable, which it can read only between two calls of the
//! variable's element. So a processor must return from its call after any instruction that changes
//! a watched variable. How it knows of that depends on the variable's [`InBatches`]. A watched
//! register has a *bound*, which the batch tests. A variable that no batch changes is compared
//! after each instruction that is *stepped*, or run alone. For any other, each call runs one
//! instruction.
//!
//! A watch on a register may have *quiet ranges*. It logs no change that stays within one of them.
//! `local` is an element's position in its *cell*, the group of elements that one thread runs.

use std::ops::RangeInclusive;

use flatsat_base::time::{NEVER, Nanos};
use flatsat_cpu_common::instruments::{Bound, Instruments};

use super::CellProbes;
use super::counting::{Counting, Progress};
use crate::cell::LocalId;
use crate::variable::InBatches;

/// What one processor's batches must look out for.
#[derive(Clone, Default)]
pub struct ProcessorProbes {
    /// A bound for each watch on a register, in the order of the watches.
    pub(super) bounds: Vec<Bound>,
    /// Whether a watched variable may change in a batch, with no bound to end the batch there.
    runs_singly: bool,
    /// Whether a watched variable is one that only a stepped instruction changes.
    pub(crate) watches_stepped_variable: bool,
    pub(crate) counting: Option<Counting>,
}

impl ProcessorProbes {
    /// Whether a batch that starts at `now` needs [`ProcessorProbes::instruments`].
    #[inline]
    pub(crate) fn has_instruments(&self, now: Nanos) -> bool {
        !self.bounds.is_empty() || self.is_counting(now)
    }

    #[inline]
    fn is_counting(&self, now: Nanos) -> bool {
        let counting = self.counting.as_ref();
        counting.is_some_and(|counting| counting.awake_from <= now)
    }

    /// The processor's counting, unless the craft is replaying an instant `now` that it has
    /// counted.
    #[inline]
    pub(crate) fn counting_at(&mut self, now: Nanos) -> Option<&mut Counting> {
        let counting = self.counting.as_mut();
        counting.filter(|counting| counting.awake_from <= now)
    }

    /// The instruments for a batch that starts at `now`.
    #[inline]
    pub fn instruments(&mut self, now: Nanos) -> Instruments<'_> {
        let counting = self.counting.as_mut();
        let counting = counting.filter(|counting| counting.awake_from <= now);
        Instruments {
            bounds: &mut self.bounds,
            counters: counting.map(|counting| &mut counting.counters),
            breach: None,
        }
    }

    /// Says that a batch whose instruments had counters has run from `start` to `end`.
    #[inline]
    pub fn end_counted_batch(&mut self, start: Progress, end: Progress) {
        if let Some(counting) = &mut self.counting {
            counting.end_batch(start, end);
        }
    }
}

/// The bound of a register that has this `value`: the quiet range that holds the value, or else
/// the value alone.
pub(super) fn bound_around(
    register: usize,
    value: u32,
    quiet_ranges: &[RangeInclusive<u32>],
) -> Bound {
    let quiet_range = quiet_ranges.iter().find(|range| range.contains(&value));
    let (low, high) = match quiet_range {
        Some(range) => (*range.start(), *range.end()),
        None => (value, value),
    };
    Bound {
        register,
        low,
        span: high - low,
        value,
    }
}

impl CellProbes {
    /// The probes of the processor `local`, if it has any watch or is being counted.
    #[inline]
    pub fn of_processor(&mut self, local: LocalId) -> Option<&mut ProcessorProbes> {
        self.processors.get_mut(local)?.as_deref_mut()
    }

    /// Whether each watch on the processor `local`, if it has any, is on a register.
    #[inline]
    pub fn watches_only_registers(&self, local: LocalId) -> bool {
        let mut watches = self.watches[local].iter();
        watches.all(|watch| watch.bound.is_some())
    }

    /// The instant before which the instructions of the processor `local` must start, in a call
    /// that begins at `now`.
    #[inline]
    pub fn processor_limit(&self, local: LocalId, now: Nanos) -> Nanos {
        let Some(Some(probes)) = self.processors.get(local) else {
            return NEVER;
        };
        if probes.runs_singly {
            return now + 1;
        }
        match &probes.counting {
            // A call is counted as a whole or not at all.
            Some(counting) if now < counting.awake_from => counting.awake_from,
            _ => NEVER,
        }
    }

    /// Takes all the counting from the processor `local`.
    pub fn take_counting(&mut self, local: LocalId) -> Option<Counting> {
        let counting = self.of_processor(local)?.counting.take();
        self.review_processor(local);
        counting
    }

    pub fn set_counting(&mut self, local: LocalId, counting: Counting) {
        self.processor_entry(local).counting = Some(counting);
    }

    /// Says that the craft is about to be put at another instant, having stood at `left_at`. What
    /// came before `left_at` will not be counted again.
    pub fn note_time_travel(&mut self, left_at: Nanos) {
        for probes in self.processors.iter_mut().flatten() {
            if let Some(counting) = &mut probes.counting {
                counting.awake_from = counting.awake_from.max(left_at);
            }
        }
    }

    fn processor_entry(&mut self, local: LocalId) -> &mut ProcessorProbes {
        self.processors.resize(self.watches.len(), None);
        self.processors[local].get_or_insert_default()
    }

    /// Brings the probes of the processor `local` into line with its watches.
    pub(super) fn review_processor(&mut self, local: LocalId) {
        let old_probes = std::mem::take(self.processor_entry(local));
        let counting = old_probes.counting;
        if counting.is_none() && !self.has_watches(local) {
            self.processors[local] = None;
            return;
        }
        let mut probes = ProcessorProbes {
            counting,
            ..ProcessorProbes::default()
        };
        for watch in &mut self.watches[local] {
            match watch.in_batches {
                InBatches::MayChange => probes.runs_singly = true,
                InBatches::Unchanged => probes.watches_stepped_variable = true,
                InBatches::Register(register) => {
                    let old_position = watch.bound.replace(probes.bounds.len());
                    let old_bound = old_position.and_then(|old| old_probes.bounds.get(old));
                    let value = match old_bound {
                        Some(old_bound) => old_bound.value,
                        None => watch.last_value.integer() as u32,
                    };
                    let bound = bound_around(register.into(), value, &watch.quiet_ranges);
                    probes.bounds.push(bound);
                }
            }
        }
        *self.processor_entry(local) = probes;
    }
}
