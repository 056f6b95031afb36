//! The [`Context`]: what an element can do while the kernel is calling it.
//!
//! This file has time, timers, reports and random numbers. The other files of this module have
//! messages, accesses through address ports, and what only processors need.
//!
//! A *cell* is a group of elements that one thread runs together. A *splice* is a connection
//! between two ports. An *event probe* logs the instructions, accesses or messages at an element.
//! *Guest code* is the software that an emulated processor runs.

mod access_reports;
mod accesses;
mod blocks;
mod devices;
mod messages;
mod probed_processor;
mod processor;
mod sized_accesses;

use std::ops::Range;

use flatsat_base::Error;
use flatsat_base::time::Nanos;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::blueprint::Activity;
use crate::cell::{CellPlan, CellState, ElementPlan, LocalId, OUTSIDE_RANK};
use crate::element::ElementId;
use crate::log::{Cause, Entry, Fault, FaultKind, Policy};
use crate::port::PortId;
use crate::probes::{Category, Occurrence};

/// The generator counts 32-bit words, and each draw takes 64 bits.
const WORDS_PER_DRAW: u128 = 2;

/// An element's view of the craft, for the length of one call.
pub struct Context<'a> {
    pub(crate) plan: &'a CellPlan,
    pub(crate) cell: &'a mut CellState,
    /// The element that is being called.
    pub(crate) local: LocalId,
    /// That element's part of `plan`, which nearly every method needs.
    element_plan: &'a ElementPlan,
}

impl<'a> Context<'a> {
    #[inline(always)]
    pub(crate) fn new(plan: &'a CellPlan, cell: &'a mut CellState, local: LocalId) -> Self {
        Self {
            plan,
            cell,
            local,
            element_plan: &plan.elements[local],
        }
    }

    #[inline]
    pub(crate) fn element_plan(&self) -> &'a ElementPlan {
        self.element_plan
    }

    /// The present instant.
    #[inline]
    pub fn now(&self) -> Nanos {
        self.cell.now
    }

    /// The element that is being called.
    #[inline]
    pub fn id(&self) -> ElementId {
        self.element_plan().id
    }

    /// The element's full name.
    pub fn name(&self) -> &str {
        &self.element_plan().name
    }

    /// Whether one of the element's ports has a splice.
    #[inline]
    pub fn is_spliced(&self, port: PortId) -> bool {
        self.element_plan().is_spliced[port]
    }

    /// Sets the element's one timer; [`NEVER`](crate::time::NEVER) cancels it. A timer that is set
    /// during a run fires at the next nanosecond at the earliest, so that time always moves on.
    ///
    /// # Panics
    /// If the element declared neither a timer nor that it is a processor.
    #[inline(always)]
    pub fn wake_at(&mut self, mut time: Nanos) {
        let element = self.element_plan();
        let cell = &mut *self.cell;
        let slot = element
            .timer_slot
            .expect("an element that sets a timer declares one");
        if time <= cell.now {
            std::hint::cold_path();
            // The cell has `OUTSIDE_RANK` between runs. A processor's timer is never put off.
            let must_advance =
                cell.rank != OUTSIDE_RANK && element.spec.activity == Activity::Timer;
            time = cell.now + u64::from(must_advance);
        }
        // A processor that is running in this cell must stop in time for the timer.
        if !cell.may_be_overdue(self.plan, self.local) {
            cell.instruction_limit = cell.instruction_limit.min(time);
        }
        cell.agenda.set(slot, time);
    }

    /// Like [`Context::wake_at`], but does nothing if the timer is already set for `time`. So a
    /// timer that is due at the present instant is not put off to the next nanosecond.
    #[inline]
    pub fn keep_timer(&mut self, time: Nanos) {
        let slot = self.element_plan().timer_slot;
        let is_set = slot.is_some_and(|slot| self.cell.agenda[slot] == time);
        if !is_set {
            self.wake_at(time);
        }
    }

    /// For an element whose timer has fired: the instant before which nothing can reach the element
    /// or look at it. The element may do now the work of any later firings of its timer before that
    /// instant, provided that they send nothing. It must then call [`Context::ran_ahead_to`].
    #[inline]
    pub fn undisturbed_until(&self) -> Nanos {
        let cell = &*self.cell;
        // A direct message is one that has no latency, and is yet to be delivered.
        let may_be_disturbed = cell.probes.has_watches(self.local)
            || cell.probes.has_any_event_probe_on(self.local)
            || !cell.direct_messages.is_empty();
        if may_be_disturbed {
            cell.now
        } else {
            // No message from another cell can arrive before the horizon.
            cell.agenda.next_time().min(cell.horizon)
        }
    }

    /// Says that the element has already done what it would have done at `time`.
    #[inline]
    pub fn ran_ahead_to(&mut self, time: Nanos) {
        self.cell.reached = self.cell.reached.max(time + 1);
    }

    /// Tells event probes that the element's variables show something new, such as a whole message
    /// on a bus.
    #[inline]
    pub fn announce(&mut self) {
        self.report(self.local, Category::Other, || Occurrence::Announcement);
    }

    /// Shows an occurrence to the event probes of the element `local`, if it has any in `category`.
    #[inline]
    fn report(
        &mut self,
        local: LocalId,
        category: Category,
        occurrence: impl FnOnce() -> Occurrence,
    ) {
        if self.cell.probes.has_event_probe(local, category) {
            self.report_slowly(local, occurrence);
        }
    }

    #[cold]
    #[inline(never)]
    fn report_slowly(&mut self, local: LocalId, occurrence: impl FnOnce() -> Occurrence) {
        // Only the report of an instruction needs its processor.
        let processor = None;
        self.cell.report(self.plan, local, &occurrence(), processor);
    }

    /// Halts the whole craft once the present instant is over.
    pub fn halt(&mut self) {
        self.cell.request_halt();
    }

    /// Halts the craft with an error, because the element cannot go on.
    pub fn fail(&mut self, error: Error) {
        self.cell.fail(self.id(), error);
    }

    /// Prints a line. Lines come out in the order of their events, whatever the threads.
    pub fn print(&mut self, line: String) {
        self.cell.record(self.id(), Entry::Print(line));
    }

    /// Warns with `message`, or halts the craft with that reason, as `policy` says.
    pub fn notice(&mut self, message: String, policy: Policy) {
        if policy != Policy::Ignore {
            self.cell.record(self.id(), Entry::Notice(message, policy));
        }
        if policy.halts() {
            self.halt();
        }
    }

    /// Reports that guest code did something wrong at `address`. The element's policy for `kind`
    /// says what comes of it. `action` describes what was tried, and is called only if needed.
    #[cold]
    pub fn fault(&mut self, kind: FaultKind, address: u32, action: impl FnOnce() -> String) {
        let handling = &mut self.cell.instances[self.local].faults;
        let policy = handling.policies[kind as usize];
        let mut last_recorded = false;
        if !policy.halts() {
            let warnings = &mut handling.warnings[kind as usize];
            if policy == Policy::Ignore || *warnings >= Fault::MAX_WARNINGS {
                return;
            }
            *warnings += 1;
            last_recorded = *warnings == Fault::MAX_WARNINGS;
        }
        let instruction = match self.cell.cause {
            Cause::Instruction { address, .. } => Some(address),
            _ => None,
        };
        let fault = Fault {
            kind,
            action: action(),
            address,
            instruction,
            policy,
            last_recorded,
        };
        self.cell.record(self.id(), Entry::Fault(Box::new(fault)));
        if policy.halts() {
            self.halt();
        }
    }

    /// The next 64 bits of the element's own random stream, which follows from the craft's seed and
    /// the element's name.
    pub fn random(&mut self) -> u64 {
        let seed = self.element_plan().seed;
        let cell = &mut *self.cell;
        cell.random_streams
            .resize_with(cell.instances.len(), || None);
        let stream = cell.random_streams[self.local]
            .get_or_insert_with(|| Box::new(ChaCha8Rng::from_seed(seed)));
        let draws = &mut cell.instances[self.local].kept.random_draws;
        let position = WORDS_PER_DRAW * u128::from(*draws);
        if stream.get_word_pos() != position {
            stream.set_word_pos(position);
        }
        *draws += 1;
        stream.next_u64()
    }

    /// For a memory: says which of its addresses refuse writes from now on.
    pub fn protect(&mut self, ranges: Vec<Range<u32>>) {
        self.cell.protect(self.plan, self.local, ranges);
    }

    /// Adds `cost`, in host nanoseconds, to the estimate by which cells are shared among threads.
    /// An element calls it for work that takes much longer than a plain event.
    #[inline]
    pub fn charge(&mut self, cost: u64) {
        self.cell.cost += cost;
    }

    /// Like [`Context::charge`], for work that will not recur, such as compiling. Such work is no
    /// reason to end a slice early.
    pub fn charge_once(&mut self, cost: u64) {
        self.charge(cost);
        self.cell.cost_limit += cost;
    }
}
