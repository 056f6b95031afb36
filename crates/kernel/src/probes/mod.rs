//! Probes: how a cell notices what observers want to know, and logs it. There are four kinds.
//!
//! - A **watch** logs each change of a variable.
//! - A **sampler** logs a variable's value at regular instants.
//! - An **event probe** logs instructions, interrupts, accesses or messages at an element.
//! - A **guard** logs each change to some addresses of a memory.
//!
//! A processor's instructions can also be **counted**, which logs nothing.
//!
//! A probe on addresses sets trap flags there, so that all other addresses keep to the fast path.
//!
//! A *cell* is a group of elements that one thread runs together. `local` is an element's position
//! in its cell. A *trap flag* marks an address whose accesses need the kernel's attention, for
//! example because it is protected or watched. A *unit* is what one address holds: a byte or a
//! 16-bit word.

mod counting;
mod event_probes;
mod occurrence;
mod processors;
mod samplers;
mod watches;

use std::ops::RangeInclusive;
use std::sync::Arc;

use flatsat_base::time::{Nanos, Period};

pub(crate) use self::counting::Counting;
pub use self::counting::Progress;
pub(crate) use self::event_probes::EventProbe;
use self::event_probes::{InstalledEventProbe, PendingCapture};
pub(crate) use self::occurrence::Category;
pub use self::occurrence::{CODE_UNITS, Interest, Occurrence, ProbeRecord};
pub use self::processors::ProcessorProbes;
use self::samplers::Sampler;
use self::watches::Watch;
use crate::addresses::Addresses;
use crate::cell::{Cell, CellPlan, CellState, LocalId};
use crate::element::ElementId;
use crate::log::{Entry, Overwrite, ProbeId};
use crate::memory::Backing;
use crate::memory::flags::{FlagChange, GUARDED};
use crate::variable::Handle;

/// [`FlagChange::Set`] or [`FlagChange::Clear`], before it is known for which flags.
type SetOrClear = fn(u8) -> FlagChange;

/// A probe as it was asked for. The machine keeps these, to install them again in new cells.
#[derive(Clone)]
pub(crate) enum Probe {
    Watch {
        handle: Handle,
        /// See [`Machine::watch_outside`](crate::Machine::watch_outside).
        quiet_ranges: Arc<[RangeInclusive<u32>]>,
    },
    Sampler {
        handle: Handle,
        first: Nanos,
        period: Period,
    },
    Events(Arc<EventProbe>),
    Guard {
        memory: ElementId,
        addresses: Addresses,
    },
}

impl Probe {
    pub fn element(&self) -> ElementId {
        match self {
            Self::Watch { handle, .. } | Self::Sampler { handle, .. } => handle.element,
            Self::Events(probe) => probe.element,
            Self::Guard { memory, .. } => *memory,
        }
    }
}

/// The probes that are installed in one cell. Guards are not listed: they are only trap flags.
#[derive(Clone, Default)]
pub(crate) struct CellProbes {
    /// For each element, the watches on its variables.
    watches: Vec<Vec<Watch>>,
    /// For each processor that is watched or counted, what its batches must look out for. It is
    /// empty until there has been such a processor.
    pub processors: Vec<Option<Box<ProcessorProbes>>>,
    /// The memories that have gained a watch since their watches were last sorted by address. The
    /// next watched write sorts them.
    unsorted_memories: Vec<LocalId>,
    samplers: Vec<Sampler>,
    event_probes: Vec<InstalledEventProbe>,
    /// For each element, a bit for each [`Category`] of its event probes. It is empty while the
    /// cell has no event probe.
    categories: Vec<u8>,
    /// The records that event probes have logged during the present event, and that will be given
    /// the values of their probes' variables when it is over.
    pending_captures: Vec<PendingCapture>,
}

impl CellProbes {
    pub fn new(element_count: usize) -> Self {
        Self {
            watches: vec![Vec::new(); element_count],
            ..Self::default()
        }
    }

    #[inline]
    pub fn has_watches(&self, local: LocalId) -> bool {
        !self.watches[local].is_empty()
    }

    #[inline]
    pub fn has_event_probe(&self, local: LocalId, category: Category) -> bool {
        self.categories
            .get(local)
            .is_some_and(|categories| categories & category.bit() != 0)
    }

    #[inline]
    pub fn has_any_event_probe_on(&self, local: LocalId) -> bool {
        self.categories.get(local).is_some_and(|&bits| bits != 0)
    }

    #[inline]
    pub fn has_any_event_probe(&self) -> bool {
        !self.event_probes.is_empty()
    }

    #[inline]
    pub fn has_pending_captures(&self) -> bool {
        !self.pending_captures.is_empty()
    }
}

impl Cell {
    /// Installs a probe on the element `local`, from the instant `now` on.
    pub(crate) fn add_probe(&mut self, id: ProbeId, local: LocalId, probe: &Probe, now: Nanos) {
        let Self { plan, state } = self;
        match probe {
            Probe::Watch {
                handle,
                quiet_ranges,
            } => state.add_watch(plan, local, id, *handle, quiet_ranges.clone(), now),
            Probe::Sampler {
                handle,
                first,
                period,
            } => {
                state.add_sampler(Sampler::new(id, local, *handle, *first, *period), now);
            }
            Probe::Events(probe) => state.add_event_probe(plan, local, id, probe.clone()),
            Probe::Guard { addresses, .. } => {
                state.flag_guard(plan, local, addresses, FlagChange::Set)
            }
        }
    }

    pub(crate) fn remove_probe(&mut self, id: ProbeId, local: LocalId, probe: &Probe) {
        let Self { plan, state } = self;
        match probe {
            Probe::Watch { handle, .. } => {
                state.probes.watches[local].retain(|watch| watch.id != id);
                state.review_watches(plan, local);
                state.flag_watch(plan, local, *handle, FlagChange::Clear);
                state.set_flags_again(plan, local);
            }
            Probe::Sampler { .. } => state.probes.samplers.retain(|sampler| sampler.id != id),
            Probe::Events(probe) => {
                state.probes.remove_event_probe(id);
                state.flag_interest(plan, local, &probe.interest, FlagChange::Clear);
                state.set_flags_again(plan, local);
            }
            Probe::Guard { addresses, .. } => {
                state.flag_guard(plan, local, addresses, FlagChange::Clear)
            }
        }
    }

    /// Puts `narrowed` in the place of the event probe `id`, which has the same category.
    pub(crate) fn replace_event_probe(&mut self, id: ProbeId, narrowed: &Arc<EventProbe>) {
        let Self { plan, state } = self;
        let mut installed_probes = state.probes.event_probes.iter_mut();
        let Some(installed) = installed_probes.find(|installed| installed.id == id) else {
            return;
        };
        let local = installed.local;
        let replaced = std::mem::replace(&mut installed.probe, narrowed.clone());
        state.flag_interest(plan, local, &replaced.interest, FlagChange::Clear);
        state.set_flags_again(plan, local);
    }

    /// Makes the probes go on from `now`, the instant to which the cell has just been put back.
    pub(crate) fn restart_probes(&mut self, now: Nanos) {
        self.state.restart_watches(&self.plan, now);
        self.state.restart_samplers(now);
    }
}

impl CellState {
    /// Sets the trap flags of the remaining probes again. Removing a probe from the element `local`
    /// has cleared its flags, and other probes may need some of the same ones.
    fn set_flags_again(&mut self, plan: &CellPlan, local: LocalId) {
        let probes = std::mem::take(&mut self.probes);
        for watch in &probes.watches[local] {
            self.flag_watch(plan, local, watch.handle, FlagChange::Set);
        }
        for installed in &probes.event_probes {
            self.flag_interest(
                plan,
                installed.local,
                &installed.probe.interest,
                FlagChange::Set,
            );
        }
        self.probes = probes;
    }

    fn flag_guard(
        &mut self,
        plan: &CellPlan,
        local: LocalId,
        addresses: &Addresses,
        change: SetOrClear,
    ) {
        if let Some(contents) = plan.elements[local].contents {
            self.flag_addresses(contents, addresses, change(GUARDED));
        }
    }

    fn flag_addresses(&mut self, backing: Backing, addresses: &Addresses, change: FlagChange) {
        for range in addresses.ranges() {
            self.memory
                .change_flags(backing, range.start as usize..range.end as usize, change);
        }
    }

    /// Logs a write to a guarded unit, unless the write has left the unit as it was.
    #[cold]
    pub(crate) fn log_overwrite(&mut self, plan: &CellPlan, local: LocalId, overwrite: Overwrite) {
        if overwrite.old != overwrite.value {
            self.record(plan.elements[local].id, Entry::Overwrite(overwrite));
        }
    }

    /// Sets a unit of the memory `local`, protected or not, and tells any guard. Its stuck bits
    /// stay as they are. `by` is the element that writes, or `None` for a write from outside the
    /// craft.
    pub(crate) fn store_unit(
        &mut self,
        plan: &CellPlan,
        local: LocalId,
        address: usize,
        value: u16,
        by: Option<ElementId>,
    ) {
        let Some(contents) = plan.elements[local].contents else {
            return;
        };
        let kept = &self.instances[local].kept;
        let value = kept.with_stuck_bits(address as u32, value);
        let old = self.memory.get(contents, address);
        self.memory.set(contents, address, value);
        if self.memory.flags(contents, address) & GUARDED != 0 {
            self.log_overwrite(
                plan,
                local,
                Overwrite {
                    by,
                    address: address as u32,
                    old,
                    value,
                },
            );
        }
    }
}
