//! Watches and samplers: how a cell notices what observers want to know.

use std::sync::Arc;

use super::cell::{Cell, Live, Local, Plan, SAMPLER_SLOT};
use super::element::ElementId;
use super::log::{Entry, Overwrite, ProbeId};
use super::memory::{GUARDED, WATCHED};
use super::spies::{Addresses, Posted, Sort, Spy};
use super::variable::{At, Getter, Handle, Source, Value, ValueType, Variable};
use flatsat_base::time::{NEVER, Nanos, Period};

/// What a probe asks for.
#[derive(Clone)]
pub(super) enum Probe {
    Watch(Handle),
    /// With its first instant and its period.
    Sampler(Handle, Nanos, Period),
    Spy(Arc<Spy>),
    /// A memory, and those of its addresses whose changes are overwrites.
    Guard(ElementId, Arc<Addresses>),
}

impl Probe {
    pub fn element(&self) -> ElementId {
        match self {
            Self::Watch(handle) | Self::Sampler(handle, ..) => handle.element,
            Self::Spy(spy) => spy.element,
            Self::Guard(memory, _) => *memory,
        }
    }
}

#[derive(Clone)]
struct Watch {
    id: ProbeId,
    handle: Handle,
    glance: Glance,
    last: (Value, f64),
}

/// The short way to a watched integer, as most looks find it unchanged.
#[derive(Clone)]
enum Glance {
    /// One address of a memory.
    Unit(usize),
    /// An element's integer that has no rate, with its index.
    Item(Getter<Value>, usize),
    None,
}

impl Glance {
    fn at(variable: &Variable, handle: Handle) -> Self {
        let index = handle.index.unwrap_or(0) as usize;
        let is_integer = matches!(
            variable.value_type,
            ValueType::Integer | ValueType::Unsigned { .. }
        );
        match &variable.source {
            _ if handle.index.is_none() && variable.length.is_some() => Self::None,
            Source::Contents => Self::Unit(index),
            Source::Element {
                get, rate: None, ..
            } if is_integer => Self::Item(get.clone(), index),
            _ => Self::None,
        }
    }
}

#[derive(Clone)]
struct Sampler {
    id: ProbeId,
    local: Local,
    handle: Handle,
    origin: Nanos,
    period: Period,
    next: Nanos,
}

impl Sampler {
    fn first_from(&self, time: Nanos) -> Nanos {
        let tick = self.period.ticks_before(time.saturating_sub(self.origin));
        self.origin.saturating_add(self.period.time_of(tick))
    }
}

/// The probes on one cell's variables.
#[derive(Clone, Default)]
pub(super) struct Probes {
    /// For each element.
    watches: Vec<Vec<Watch>>,
    /// The elements whose watches are not in the order of their indexes, which a write to memory needs.
    unsorted: Vec<Local>,
    samplers: Vec<Sampler>,
    pub spies: Vec<Posted>,
    /// For each element, a bit for each [`Sort`] of spy that it has. It is empty while there are none.
    sorts: Vec<u8>,
    /// The positions of the records of the event in hand that still lack their values, and of their spies.
    pub uncaptured: Vec<(usize, usize)>,
}

impl Probes {
    pub fn new(elements: usize) -> Self {
        Self {
            watches: vec![Vec::new(); elements],
            ..Self::default()
        }
    }

    #[inline]
    pub fn watches(&self, local: Local) -> bool {
        !self.watches[local].is_empty()
    }

    #[inline]
    pub fn has_spy(&self, local: Local, sort: Sort) -> bool {
        self.sorts
            .get(local)
            .is_some_and(|sorts| sorts & 1 << sort as u8 != 0)
    }

    fn note_sort(&mut self, local: Local, sort: Sort) {
        self.sorts.resize(self.watches.len(), 0);
        self.sorts[local] |= 1 << sort as u8;
    }
}

impl Cell {
    pub fn add_probe(&mut self, id: ProbeId, local: Local, probe: &Probe, now: Nanos) {
        let (plan, live) = (&*self.plan, &mut self.live);
        match *probe {
            Probe::Sampler(handle, origin, period) => {
                let mut sampler = Sampler {
                    id,
                    local,
                    handle,
                    origin,
                    period,
                    next: 0,
                };
                sampler.next = sampler.first_from(now);
                live.due
                    .set(SAMPLER_SLOT, live.due[SAMPLER_SLOT].min(sampler.next));
                live.probes.samplers.push(sampler);
            }
            Probe::Watch(handle) => {
                let last = (
                    live.peek(plan, local, handle, now),
                    live.rate(plan, local, handle, now),
                );
                let glance =
                    Glance::at(&plan.members[local].spec.variables[handle.variable], handle);
                live.probes.watches[local].push(Watch {
                    id,
                    handle,
                    glance,
                    last,
                });
                if plan.members[local].spec.storage.is_some()
                    && !live.probes.unsorted.contains(&local)
                {
                    live.probes.unsorted.push(local);
                }
                live.trap_writes(plan, local, handle, true);
            }
            Probe::Spy(ref spy) => {
                let posted = Posted {
                    id,
                    local,
                    spy: spy.clone(),
                };
                live.trap_for(plan, &posted, true);
                live.probes.note_sort(local, spy.interest.sort());
                live.probes.spies.push(posted);
            }
            Probe::Guard(_, ref addresses) => live.guard(plan, local, addresses, true),
        }
    }

    pub fn remove_probe(&mut self, id: ProbeId, local: Local, probe: &Probe) {
        let (plan, live) = (&*self.plan, &mut self.live);
        live.probes.samplers.retain(|sampler| sampler.id != id);
        live.probes.watches[local].retain(|watch| watch.id != id);
        live.probes.spies.retain(|posted| posted.id != id);
        let left = Vec::from_iter(
            live.probes
                .spies
                .iter()
                .map(|it| (it.local, it.spy.interest.sort())),
        );
        live.probes.sorts.clear();
        left.into_iter()
            .for_each(|(local, sort)| live.probes.note_sort(local, sort));
        match *probe {
            Probe::Sampler(..) => return,
            Probe::Guard(_, ref addresses) => return live.guard(plan, local, addresses, false),
            Probe::Watch(handle) => live.trap_writes(plan, local, handle, false),
            Probe::Spy(ref spy) => live.trap_for(
                plan,
                &Posted {
                    id,
                    local,
                    spy: spy.clone(),
                },
                false,
            ),
        }
        // Others may need the same flags.
        let probes = std::mem::take(&mut live.probes);
        probes.watches[local]
            .iter()
            .for_each(|watch| live.trap_writes(plan, local, watch.handle, true));
        probes
            .spies
            .iter()
            .for_each(|posted| live.trap_for(plan, posted, true));
        live.probes = probes;
    }

    /// Has the probes go on from `now`, at which the cell has been put.
    pub fn refresh_probes(&mut self, now: Nanos) {
        let (plan, live) = (&*self.plan, &mut self.live);
        let mut probes = std::mem::take(&mut live.probes);
        for (local, watches) in probes.watches.iter_mut().enumerate() {
            for watch in watches {
                watch.last = (
                    live.peek(plan, local, watch.handle, now),
                    live.rate(plan, local, watch.handle, now),
                );
            }
        }
        probes
            .samplers
            .iter_mut()
            .for_each(|sampler| sampler.next = sampler.first_from(now));
        live.due.set(
            SAMPLER_SLOT,
            probes
                .samplers
                .iter()
                .map(|sampler| sampler.next)
                .fold(NEVER, Nanos::min),
        );
        live.probes = probes;
    }
}

impl Live {
    pub fn peek(&self, plan: &Plan, local: Local, handle: Handle, now: Nanos) -> Value {
        let member = &plan.members[local];
        let variable = &member.spec.variables[handle.variable];
        variable.gather(handle.index, |index| {
            match (&variable.source, &self.residents[local].element) {
                (Source::Element { get, .. }, Some(element)) => get(&**element, At { index, now }),
                (Source::Health(field), _) => self.residents[local].ledger.health.get(*field),
                _ => self.memory.get(member.region, index).into(),
            }
        })
    }

    pub fn rate(&self, plan: &Plan, local: Local, handle: Handle, now: Nanos) -> f64 {
        match (
            &plan.members[local].spec.variables[handle.variable].source,
            &self.residents[local].element,
        ) {
            (
                Source::Element {
                    rate: Some(rate), ..
                },
                Some(element),
            ) => rate(
                &**element,
                At {
                    index: handle.index.unwrap_or(0) as usize,
                    now,
                },
            ),
            _ => 0.0,
        }
    }

    fn trap_writes(&mut self, plan: &Plan, local: Local, handle: Handle, on: bool) {
        let member = &plan.members[local];
        if let Source::Contents = member.spec.variables[handle.variable].source {
            let units = handle.index.map_or(0..member.region.size, |index| {
                index as usize..index as usize + 1
            });
            self.memory.set_flag(member.region.part(units), WATCHED, on);
        }
    }

    fn guard(&mut self, plan: &Plan, local: Local, addresses: &Addresses, on: bool) {
        let region = plan.members[local].region;
        for range in addresses.ranges() {
            let units =
                (range.start as usize).min(region.size)..(range.end as usize).min(region.size);
            self.memory.set_flag(region.part(units), GUARDED, on);
        }
    }

    /// Logs a write to a guarded unit, unless it has left the unit as it was.
    #[cold]
    pub fn log_overwrite(&mut self, plan: &Plan, local: Local, overwrite: Overwrite) {
        if overwrite.old != overwrite.value {
            self.record(plan.members[local].id, Entry::Overwrite(overwrite));
        }
    }

    /// Sets a unit of a memory from outside the craft.
    pub fn poke_unit(&mut self, plan: &Plan, local: Local, address: usize, value: u16) {
        let region = plan.members[local].region;
        let old = self.memory.get(region, address);
        self.memory.set(region, address, value);
        if self.memory.flags(region, address) & GUARDED != 0 {
            self.log_overwrite(
                plan,
                local,
                Overwrite {
                    by: None,
                    address: address as u32,
                    old,
                    value,
                },
            );
        }
    }

    /// Logs those of an element's watched variables that have changed.
    pub fn log_changes(&mut self, plan: &Plan, local: Local) {
        let mut watches = std::mem::take(&mut self.probes.watches[local]);
        self.log_changes_among(plan, local, &mut watches);
        self.probes.watches[local] = watches;
    }

    /// The same, after a write to one address of a memory. It takes no longer for the watches on its other addresses.
    pub fn log_changes_at(&mut self, plan: &Plan, local: Local, address: u32) {
        for unsorted in self.probes.unsorted.drain(..) {
            self.probes.watches[unsorted].sort_by_key(|watch| watch.handle.index);
        }
        let mut watches = std::mem::take(&mut self.probes.watches[local]);
        for index in [None, Some(address)] {
            let first = watches.partition_point(|watch| watch.handle.index < index);
            let count = watches[first..]
                .iter()
                .take_while(|watch| watch.handle.index == index)
                .count();
            self.log_changes_among(plan, local, &mut watches[first..first + count]);
        }
        self.probes.watches[local] = watches;
    }

    #[inline]
    fn log_changes_among(&mut self, plan: &Plan, local: Local, watches: &mut [Watch]) {
        let region = plan.members[local].region;
        for watch in watches {
            let glanced = match (&watch.glance, &self.residents[local].element) {
                (Glance::Unit(address), _) => Some(self.memory.get(region, *address).into()),
                (Glance::Item(get, index), Some(element)) => match get(
                    &**element,
                    At {
                        index: *index,
                        now: self.now,
                    },
                ) {
                    Value::Integer(item) => Some(item),
                    _ => None,
                },
                _ => None,
            };
            let (Some(glanced), Value::Integer(last)) = (glanced, &mut watch.last.0) else {
                self.log_any_change(plan, local, watch);
                continue;
            };
            if glanced != *last {
                *last = glanced;
                self.record(
                    watch.handle.element,
                    Entry::Change {
                        probe: watch.id,
                        value: glanced.into(),
                        rate: 0.0,
                    },
                );
            }
        }
    }

    #[inline(never)]
    fn log_any_change(&mut self, plan: &Plan, local: Local, watch: &mut Watch) {
        let current = (
            self.peek(plan, local, watch.handle, self.now),
            self.rate(plan, local, watch.handle, self.now),
        );
        if current != watch.last {
            watch.last = current.clone();
            self.record(
                watch.handle.element,
                Entry::Change {
                    probe: watch.id,
                    value: current.0,
                    rate: current.1,
                },
            );
        }
    }

    /// Takes the samples that are due.
    pub fn sample(&mut self, plan: &Plan) {
        let mut samplers = std::mem::take(&mut self.probes.samplers);
        let now = self.now;
        for sampler in samplers.iter_mut().filter(|sampler| sampler.next == now) {
            let value = self.peek(plan, sampler.local, sampler.handle, now);
            self.record(
                sampler.handle.element,
                Entry::Sample {
                    probe: sampler.id,
                    value,
                },
            );
            sampler.next = sampler.first_from(now + 1);
        }
        self.due.set(
            SAMPLER_SLOT,
            samplers
                .iter()
                .map(|sampler| sampler.next)
                .fold(NEVER, Nanos::min),
        );
        self.probes.samplers = samplers;
    }
}
