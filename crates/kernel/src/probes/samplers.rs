//! Samplers, which log a variable's value at regular instants. All the samplers of a cell share one
//! slot of its agenda.
//!
//! A *cell* is a group of elements that one thread runs together. Its *agenda* says when each
//! *slot*, or source of events, is next due.

use flatsat_base::time::{NEVER, Nanos, Period};

use crate::cell::{CellPlan, CellState, LocalId, SAMPLER_SLOT};
use crate::log::{Entry, ProbeId};
use crate::variable::Handle;

#[derive(Clone)]
pub struct Sampler {
    pub id: ProbeId,
    local: LocalId,
    handle: Handle,
    /// The instant of the first sample, from which the periods are counted.
    origin: Nanos,
    period: Period,
    /// The instant of the next sample.
    next: Nanos,
}

impl Sampler {
    pub fn new(id: ProbeId, local: LocalId, handle: Handle, origin: Nanos, period: Period) -> Self {
        Self {
            id,
            local,
            handle,
            origin,
            period,
            next: origin,
        }
    }

    /// Moves on to the first sample at or after `time`.
    fn advance_to(&mut self, time: Nanos) {
        let tick = self.period.ticks_before(time.saturating_sub(self.origin));
        self.next = self.origin.saturating_add(self.period.time_of(tick));
    }
}

impl CellState {
    pub(super) fn add_sampler(&mut self, mut sampler: Sampler, now: Nanos) {
        sampler.advance_to(now);
        self.agenda
            .set(SAMPLER_SLOT, self.agenda[SAMPLER_SLOT].min(sampler.next));
        self.probes.samplers.push(sampler);
    }

    pub(super) fn restart_samplers(&mut self, now: Nanos) {
        for sampler in &mut self.probes.samplers {
            sampler.advance_to(now);
        }
        self.schedule_next_sample();
    }

    /// Takes the samples that are due.
    pub(crate) fn take_samples(&mut self, plan: &CellPlan) {
        let now = self.now;
        let mut samplers = std::mem::take(&mut self.probes.samplers);
        for sampler in samplers.iter_mut().filter(|sampler| sampler.next == now) {
            let value = self.peek(plan, sampler.local, sampler.handle, now);
            self.record(
                sampler.handle.element,
                Entry::Sample {
                    probe: sampler.id,
                    value,
                },
            );
            sampler.advance_to(now + 1);
        }
        self.probes.samplers = samplers;
        self.schedule_next_sample();
    }

    fn schedule_next_sample(&mut self) {
        let next = self
            .probes
            .samplers
            .iter()
            .map(|sampler| sampler.next)
            .min();
        self.agenda.set(SAMPLER_SLOT, next.unwrap_or(NEVER));
    }
}
