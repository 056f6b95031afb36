//! A cell: elements joined by direct splices, which one thread runs with no locks, the earliest event first.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use super::agenda::Agenda;
use super::context::Context;
use super::deal::Slowness;
use super::element::{Element, ElementId, Spec};
use super::engine::{Engine, Stats};
use super::health::Health;
use super::horizon::Upstream;
use super::log::{Cause, Entry, FaultKind, Policy, Record};
use super::memory::{Memory, Region};
use super::port::{Message, PortId};
use super::probes::Probes;
use super::run::Goal;
use super::spies::{Occurrence, Sort};
use super::wiring::Link;
use flatsat_base::Error;
use flatsat_base::time::{NEVER, Nanos};

/// An element's position in its cell.
pub(super) type Local = usize;

/// Host nanoseconds that an event costs, roughly.
const EVENT_COST: u64 = 30;

/// Host nanoseconds after which a cell cuts a slice short, which bounds the log and the messages in flight.
const MAX_SLICE_COST: u64 = 40_000_000;

/// Deliveries over direct splices that one event may set off.
const MAX_CASCADE: u32 = 100_000;

/// The slot of the samplers, which go first at their instant.
pub(super) const SAMPLER_SLOT: usize = 0;

/// What the wiring fixes about a cell.
#[derive(Default)]
pub(super) struct Plan {
    pub index: usize,
    pub members: Vec<Member>,
    /// Every source of events, in the order in which those of one instant go.
    pub slots: Vec<Slot>,
    /// The other cells whose events can affect it.
    pub upstream: Vec<Upstream>,
}

pub(super) struct Member {
    pub id: ElementId,
    pub name: String,
    pub spec: Spec,
    pub seed: [u8; 32],
    pub timer: Option<usize>,
    /// A memory's contents, or a processor's window.
    pub region: Region,
    /// For each port, whether it has a splice.
    pub spliced: Vec<bool>,
    /// For each port, where its messages go.
    pub routes: Vec<Vec<Route>>,
    /// For each port, what its addresses reach, in their order.
    pub maps: Vec<Vec<AddressRoute>>,
}

#[derive(Clone, Copy)]
pub(super) struct Route {
    pub station: Option<u8>,
    pub to: Destination,
}

#[derive(Clone, Copy)]
pub(super) enum Destination {
    Direct(Local, PortId),
    /// `echo` is the least time from the arrival until anything can come back of it.
    Crossing {
        cell: usize,
        slot: usize,
        latency: Nanos,
        echo: Nanos,
    },
}

#[derive(Clone)]
pub(super) struct AddressRoute {
    pub addresses: Range<u32>,
    pub offset: u32,
    pub target: Local,
    pub port: PortId,
    /// The contents from `offset` on, where the target is a memory.
    pub contents: Option<Region>,
}

pub(super) struct Slot {
    pub source: EventSource,
    /// The slot's place in the order of the whole craft's.
    pub rank: u32,
}

#[derive(Clone, Copy)]
pub(super) enum EventSource {
    Samplers,
    /// `shared` says that the next slot has the same sender and receiver, so the sender's count breaks a tie.
    Lane {
        link: Link,
        sender: ElementId,
        receiver: Local,
        port: PortId,
        shared: bool,
    },
    Timer(Local),
    Processor(Local),
}

/// A message on a crossing splice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Envelope {
    pub arrival: Nanos,
    /// How many the sender had sent before.
    pub count: u64,
    pub message: Message,
}

/// The machine state that the kernel keeps for an element.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Ledger {
    pub started: bool,
    /// For each port, the value that it holds, unless that is zero.
    pub held: Vec<Option<Message>>,
    pub sent: u64,
    pub random_draws: u64,
    pub protected: Vec<Range<u32>>,
    #[serde(default, skip_serializing_if = "Health::is_sound")]
    pub health: Health,
}

/// How an element's faults are treated, which is no part of the machine's state.
#[derive(Clone, Copy, Default)]
pub(super) struct Conduct {
    pub policies: [Policy; FaultKind::ALL.len()],
    pub warnings: [u32; FaultKind::ALL.len()],
}

#[derive(Clone)]
pub(super) struct Resident {
    /// `None` while it is being called.
    pub element: Option<Box<dyn Element>>,
    pub ledger: Ledger,
    pub conduct: Conduct,
}

/// What changes as a cell runs.
#[derive(Clone, Default)]
pub(super) struct Live {
    pub residents: Vec<Resident>,
    pub memory: Memory,
    /// For each slot, the time of its next event.
    pub due: Agenda,
    /// For each slot, its messages in order of arrival.
    pub lanes: Vec<VecDeque<Envelope>>,
    /// Messages on direct splices, delivered when the sender has returned.
    pub direct: VecDeque<(Local, PortId, Message)>,
    /// Messages for other cells, with the cell and slot.
    pub outbox: Vec<(usize, usize, Envelope)>,
    pub probes: Probes,
    pub log: Vec<Record>,
    /// For the elements that have drawn random numbers: their streams, which save working out a block for each draw.
    pub streams: Vec<Option<Box<ChaCha8Rng>>>,

    /// The instant of the event in hand, and its rank.
    pub now: Nanos,
    pub rank: u32,
    /// Every event run so far started before this.
    pub reached: Nanos,
    /// Nothing can arrive before this.
    pub horizon: Nanos,
    /// The running processor starts no instruction at or after this.
    pub limit: Nanos,
    pub cause: Cause,
    pub goal: Option<(Local, Goal)>,
    /// The instant at which the cell asked the craft to halt.
    pub halt: Option<Nanos>,
    /// Where the cell asked for the slice to end, having found far more to do in it than in the last.
    pub cut: Option<Nanos>,
    /// What happens has been seen before, so it does not halt the craft again.
    pub replaying: bool,
    /// Host nanoseconds spent in this slice, estimated.
    pub cost: u64,
    pub slowness: Slowness,
    pub engine: Engine,
    /// Of this slice.
    pub stats: Stats,
    /// Counts the accesses that may have changed something.
    pub traces: u64,
}

#[derive(Clone)]
pub(super) struct Cell {
    pub plan: Arc<Plan>,
    pub live: Live,
}

impl Cell {
    /// The slot whose event is next, and its time.
    #[inline]
    pub fn next(&self) -> (usize, Nanos) {
        (self.live.due.first(), self.live.due.soonest())
    }

    /// Runs every event before the horizon, which a request that the cell sends may lower.
    pub fn run(&mut self) {
        self.run_each(|_, _| {});
    }

    /// Like [`Cell::run`], and adds each event with its host time to the element whose slot it is.
    #[cold]
    pub fn run_timed(&mut self, stopwatch: &mut Vec<(u64, Duration)>) {
        let mut start = Instant::now();
        self.run_each(|plan, slot| {
            let before = std::mem::replace(&mut start, Instant::now());
            let (EventSource::Lane {
                receiver: local, ..
            }
            | EventSource::Timer(local)
            | EventSource::Processor(local)) = plan.slots[slot].source
            else {
                return;
            };
            let element = plan.members[local].id;
            stopwatch.resize(stopwatch.len().max(element + 1), Default::default());
            stopwatch[element] = (
                stopwatch[element].0 + 1,
                stopwatch[element].1 + (start - before),
            );
        });
    }

    #[inline(always)]
    fn run_each(&mut self, mut after_event: impl FnMut(&Plan, usize)) {
        loop {
            let (slot, time) = self.next();
            if time >= self.live.horizon {
                return;
            }
            self.event(slot, time);
            after_event(&self.plan, slot);
            if self.live.cost > MAX_SLICE_COST && self.live.cut.is_none() && !self.live.replaying {
                self.live.cut = Some(self.live.reached);
                self.live.stop_before(self.live.reached);
            }
        }
    }

    #[inline(always)]
    pub fn event(&mut self, slot: usize, time: Nanos) {
        let (plan, live) = (&*self.plan, &mut self.live);
        let rank = plan.slots[slot].rank;
        // What an event sets off at its own instant stays behind it in the log.
        live.rank = if time == live.now {
            live.rank.max(rank)
        } else {
            rank
        };
        live.now = time;
        live.cost += EVENT_COST;
        live.reached = live.reached.max(time + 1);
        match plan.slots[slot].source {
            EventSource::Samplers => live.sample(plan),
            EventSource::Lane { .. } => live.arrive(plan, slot),
            EventSource::Timer(local) => {
                live.due.set(slot, NEVER);
                live.cause = Cause::Timer(plan.members[local].id);
                live.call(plan, local, |element, cx| element.wake(cx));
            }
            EventSource::Processor(local) => live.execute(plan, slot, local),
        }
        if !live.direct.is_empty() || !live.probes.uncaptured.is_empty() {
            live.settle(plan);
        }
    }

    /// It is no event, so nothing is logged.
    pub fn announce_goal(&mut self, local: Local) {
        let resident = &mut self.live.residents[local];
        if let Some(mut element) = resident.element.take_if(|_| !resident.ledger.health.is_off) {
            element.goal_changed(&mut Context {
                plan: &self.plan,
                live: &mut self.live,
                local,
            });
            self.live.residents[local].element = Some(element);
        }
    }

    /// Readies the cell for what is done to it between runs.
    pub fn stand_at(&mut self, now: Nanos) {
        (self.live.now, self.live.rank, self.live.cause) = (now, 0, Cause::Outside);
    }
}

#[cold]
fn overtake(lane: &mut VecDeque<Envelope>, envelope: Envelope) {
    lane.insert(
        lane.partition_point(|queued| queued.arrival <= envelope.arrival),
        envelope,
    );
}

impl Live {
    /// Calls an element, and logs what changed. Gives `None` if it is switched off, or in a call already.
    #[inline(always)]
    pub fn call<T>(
        &mut self,
        plan: &Plan,
        local: Local,
        action: impl FnOnce(&mut dyn Element, &mut Context) -> T,
    ) -> Option<T> {
        let resident = &mut self.residents[local];
        let mut element = resident
            .element
            .take_if(|_| !resident.ledger.health.is_off)?;
        let result = action(
            &mut *element,
            &mut Context {
                plan,
                live: self,
                local,
            },
        );
        self.residents[local].element = Some(element);
        if self.probes.watches(local) {
            self.log_changes(plan, local);
        }
        Some(result)
    }

    #[inline(always)]
    fn arrive(&mut self, plan: &Plan, first: usize) {
        let count = |slot: usize| {
            self.lanes[slot]
                .front()
                .map(|envelope| (envelope.arrival, envelope.count))
        };
        let (mut slot, mut rival) = (first, first);
        while let EventSource::Lane { shared: true, .. } = plan.slots[rival].source {
            rival += 1;
            if count(rival).is_some() && count(rival) < count(slot) {
                slot = rival;
            }
        }
        let EventSource::Lane {
            sender,
            receiver,
            port,
            ..
        } = plan.slots[slot].source
        else {
            return;
        };
        self.due.set(
            slot,
            self.lanes[slot].get(1).map_or(NEVER, |next| next.arrival),
        );
        if let Some(Envelope { count, message, .. }) = self.lanes[slot].pop_front() {
            self.cause = Cause::Arrival { sender, count };
            self.deliver(plan, receiver, port, message);
        }
    }

    #[inline(always)]
    pub fn deliver(&mut self, plan: &Plan, local: Local, port: PortId, message: Message) {
        if self.probes.has_spy(local, Sort::Messages) {
            self.spy_arrival(plan, local, port, &message);
        }
        if self.residents[local].ledger.health.is_off {
            return self.miss(plan, local, port, message);
        }
        self.call(plan, local, |element, cx| {
            element.receive(port, message, cx)
        });
    }

    #[cold]
    fn spy_arrival(&mut self, plan: &Plan, local: Local, port: PortId, message: &Message) {
        self.spied(
            plan,
            local,
            &Occurrence::Arrived {
                port,
                message: message.clone(),
            },
            None,
        );
    }

    #[inline(always)]
    fn execute(&mut self, plan: &Plan, slot: usize, local: Local) {
        self.due.set(slot, NEVER);
        self.cause = Cause::Processor(plan.members[local].id);
        // The instructions of this processor go before those of later ones at the same instant.
        let limit = self
            .due
            .soonest()
            .saturating_add(u64::from(self.due.first() > slot))
            .min(self.horizon);
        // Only between instructions can a watched register be looked at.
        self.limit = if self.probes.watches(local) {
            self.now + 1
        } else {
            limit
        };
        self.call(plan, local, |element, cx| element.wake(cx));
        let last = if self.due[slot] == NEVER {
            0
        } else {
            self.due[slot].min(self.limit)
        };
        self.reached = self.reached.max(last).max(self.now + 1);
    }

    /// Delivers what was sent on direct splices, and what that sets off.
    #[inline]
    pub fn settle(&mut self, plan: &Plan) {
        let mut deliveries = 0;
        while let Some((local, port, message)) = self.direct.pop_front() {
            deliveries += 1;
            if deliveries > MAX_CASCADE {
                self.direct.clear();
                let member = &plan.members[local];
                let path = format!("{}.{}", member.name, member.spec.ports[port].name);
                let cause = format!(
                    "a loop of direct splices through `{path}` never settles: give one a latency"
                );
                self.fail(member.id, Error::new(cause));
                break;
            }
            self.deliver(plan, local, port, message);
        }
        if !self.probes.uncaptured.is_empty() {
            self.finish_sights(plan);
        }
    }

    #[inline(always)]
    pub fn enqueue(&mut self, slot: usize, envelope: Envelope) {
        if envelope.arrival < self.due[slot] {
            self.due.set(slot, envelope.arrival);
        }
        let lane = &mut self.lanes[slot];
        if lane
            .back()
            .is_none_or(|last| last.arrival <= envelope.arrival)
        {
            lane.push_back(envelope);
        } else {
            overtake(lane, envelope);
        }
    }

    #[inline]
    pub fn record(&mut self, element: ElementId, entry: Entry) {
        self.cost += EVENT_COST;
        self.log.push(Record {
            time: self.now,
            rank: self.rank,
            cause: self.cause,
            element,
            entry,
        });
    }

    /// Asks the craft to halt once the present instant is over.
    pub fn request_halt(&mut self) {
        if !self.replaying {
            self.halt.get_or_insert(self.now);
            self.stop_before(self.now + 1);
        }
    }

    pub fn fail(&mut self, element: ElementId, error: Error) {
        self.record(element, Entry::Error(error));
        self.request_halt();
    }

    #[inline]
    pub fn stop_before(&mut self, time: Nanos) {
        self.horizon = self.horizon.min(time);
        self.limit = self.limit.min(time);
    }
}
