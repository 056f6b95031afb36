//! What an element can do while it is being called: send, set its timer, and report.

use std::ops::Range;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::cell::{Destination, Envelope, Live, Local, Member, Plan, Route};
use super::element::{Activity, Element, ElementId};
use super::log::{Cause, Entry, Fault, FaultKind, Policy};
use super::memory::PROTECTED;
use super::port::{Message, PortId};
use super::run::Goal;
use super::spies::{Occurrence, Sort};
use flatsat_base::Error;
use flatsat_base::time::{NEVER, Nanos};

/// An element's view of its cell, for the length of one call.
pub struct Context<'a> {
    pub(super) plan: &'a Plan,
    pub(super) live: &'a mut Live,
    pub(super) local: Local,
}

impl<'a> Context<'a> {
    #[inline]
    pub(super) fn member(&self) -> &'a Member {
        &self.plan.members[self.local]
    }

    #[inline]
    pub fn now(&self) -> Nanos {
        self.live.now
    }

    pub fn id(&self) -> ElementId {
        self.member().id
    }

    pub fn name(&self) -> &str {
        &self.member().name
    }

    /// Sends a pulse, a burst or a DMA message. Over a direct splice it arrives when this call has returned.
    #[inline(always)]
    pub fn send(&mut self, port: PortId, message: Message) {
        self.send_after(port, 0, message);
    }

    /// Sends a burst that takes `delay` to go out, on a bus port.
    #[inline(always)]
    pub fn send_after(&mut self, port: PortId, delay: Nanos, message: Message) {
        if self.live.probes.has_spy(self.local, Sort::Messages) {
            return self.send_spied(port, delay, message);
        }
        match self.member().routes[port][..] {
            [] => {}
            [Route { station: None, to }] => self.dispatch(to, delay, message),
            _ => self.send_to_hearers(port, delay, message),
        }
    }

    #[cold]
    fn send_spied(&mut self, port: PortId, delay: Nanos, message: Message) {
        let first = self.live.residents[self.local].ledger.sent;
        self.send_to_hearers(port, delay, message.clone());
        let counts = first..self.live.residents[self.local].ledger.sent;
        self.live.spied(
            self.plan,
            self.local,
            &Occurrence::Sent {
                port,
                message,
                counts,
            },
            None,
        );
    }

    fn send_to_hearers(&mut self, port: PortId, delay: Nanos, message: Message) {
        let stations = if let Message::Burst(burst) = &message {
            burst.stations
        } else {
            None
        };
        let routes = self.member().routes[port].iter();
        let mut hearers = routes.filter(|route| {
            stations
                .zip(route.station)
                .is_none_or(|(all, own)| all >> own & 1 != 0)
        });
        let Some(mut route) = hearers.next() else {
            return;
        };
        for next in hearers {
            self.dispatch_copy(route.to, delay, &message);
            route = next;
        }
        self.dispatch(route.to, delay, message);
    }

    #[inline(never)]
    fn dispatch_copy(&mut self, to: Destination, delay: Nanos, message: &Message) {
        self.dispatch(to, delay, message.clone());
    }

    #[inline(always)]
    fn dispatch(&mut self, to: Destination, delay: Nanos, message: Message) {
        let live = &mut *self.live;
        match to {
            Destination::Direct(receiver, port) => {
                live.direct.push_back((receiver, port, message));
                live.limit = 0;
            }
            Destination::Crossing {
                cell,
                slot,
                latency,
                echo,
            } => {
                let sent = &mut live.residents[self.local].ledger.sent;
                let arrival = live.now.saturating_add(delay).saturating_add(latency);
                let count = std::mem::replace(sent, *sent + 1);
                if cell == self.plan.index {
                    live.enqueue_own(
                        slot,
                        Envelope {
                            arrival,
                            count,
                            message,
                        },
                    );
                } else {
                    live.outbox.push((
                        cell,
                        slot,
                        Envelope {
                            arrival,
                            count,
                            message,
                        },
                    ));
                    live.stop_before(arrival.saturating_add(echo));
                }
            }
        }
    }

    /// Puts a value on a line, word or signal. Only a change is sent.
    #[inline(always)]
    pub fn drive(&mut self, port: PortId, value: Message) {
        let held = &mut self.live.residents[self.local].ledger.held[port];
        if held.as_ref().map_or(value.is_rest(), |held| *held == value) {
            return;
        }
        *held = (!value.is_rest()).then(|| value.clone());
        self.send(port, value);
    }

    /// Tells the far end of a port's new route what the port holds.
    pub(super) fn repeat_held(&mut self, port: PortId, route: usize) {
        if let Some(value) = self.live.residents[self.local].ledger.held[port].clone() {
            self.dispatch(self.member().routes[port][route].to, 0, value);
        }
    }

    /// Sets the element's one timer; [`NEVER`] cancels it. A timer set during a run fires at the next nanosecond
    /// at the earliest, so that time always moves on.
    ///
    /// # Panics
    /// If the element declared neither a timer nor that it is a processor.
    #[inline]
    pub fn wake_at(&mut self, time: Nanos) {
        let member = self.member();
        let slot = member
            .timer
            .expect("an element that sets a timer declares one");
        let during_run = self.live.rank != 0 && member.spec.activity == Activity::Timer;
        let time = time.max(self.live.now + u64::from(during_run));
        self.live.due.set(slot, time);
        if time != NEVER {
            self.live.limit = self.live.limit.min(time);
        }
    }

    /// Like [`Context::wake_at`], but a timer that is set for that instant already stays so, even if that is now.
    #[inline]
    pub fn keep_timer(&mut self, time: Nanos) {
        if self
            .member()
            .timer
            .is_none_or(|slot| self.live.due[slot] != time)
        {
            self.wake_at(time);
        }
    }

    /// For an element whose timer has fired: nothing can reach it or look at it before this instant. Later firings
    /// that would send nothing can be done at once, up to there, if it says so with [`Context::ran_ahead_to`].
    #[inline]
    pub fn undisturbed_until(&self) -> Nanos {
        let live = &*self.live;
        let is_seen = live.probes.watches(self.local)
            || !live.probes.spies.is_empty()
            || !live.direct.is_empty();
        if is_seen {
            live.now
        } else {
            live.due.soonest().min(live.horizon)
        }
    }

    /// Says that the element has done what it would have at `time`.
    #[inline]
    pub fn ran_ahead_to(&mut self, time: Nanos) {
        self.live.reached = self.live.reached.max(time + 1);
    }

    /// Whether a port has a splice.
    #[inline]
    pub fn is_spliced(&self, port: PortId) -> bool {
        self.member().spliced[port]
    }

    /// For a processor: the instant before which its instructions must start. An access may bring it forward.
    #[inline]
    pub fn limit(&self) -> Nanos {
        self.live.limit
    }

    /// For a processor: says that what follows belongs to a cycle that starts at `time`. `instruction` is the address
    /// of the one that it is part of, if any.
    #[inline]
    pub fn begin_cycle(&mut self, time: Nanos, instruction: Option<u32>) {
        let (member, live) = (self.member(), &mut *self.live);
        if time != live.now {
            live.rank = member.timer.map_or(0, |slot| self.plan.slots[slot].rank);
        }
        live.now = time;
        live.cause =
            instruction.map_or(Cause::Processor(member.id), |address| Cause::Instruction {
                processor: member.id,
                address,
            });
    }

    /// For a processor: says that what follows belongs to the instruction at `address`, which starts at `time` after
    /// `count` others. It need be called only for one that has met a trap flag.
    #[inline(always)]
    pub fn begin_instruction(
        &mut self,
        processor: &dyn Element,
        time: Nanos,
        address: u32,
        count: u64,
    ) {
        self.begin_cycle(time, Some(address));
        if self.live.probes.has_spy(self.local, Sort::Instructions) {
            self.spy_instruction(processor, address, count);
        }
    }

    #[cold]
    fn spy_instruction(&mut self, processor: &dyn Element, address: u32, count: u64) {
        let code = self.code_at(address);
        self.live.spied(
            self.plan,
            self.local,
            &Occurrence::Instruction {
                address,
                count,
                code,
            },
            Some(processor),
        );
    }

    /// For a processor: says that it has taken an interrupt in place of the instruction at `address`.
    #[inline]
    pub fn took_interrupt(&mut self, number: u16, address: u32) {
        self.occur(self.local, Sort::Other, || Occurrence::Interrupt {
            number,
            address,
        });
    }

    /// Tells any spy that the element's variables show something new, such as a whole message on a bus.
    #[inline]
    pub fn announce(&mut self) {
        self.occur(self.local, Sort::Other, || Occurrence::Announcement);
    }

    #[inline]
    pub(super) fn occur(
        &mut self,
        local: Local,
        sort: Sort,
        occurrence: impl FnOnce() -> Occurrence,
    ) {
        if self.live.probes.has_spy(local, sort) {
            self.tell_spies(local, occurrence);
        }
    }

    #[cold]
    #[inline(never)]
    fn tell_spies(&mut self, local: Local, occurrence: impl FnOnce() -> Occurrence) {
        self.live.spied(self.plan, local, &occurrence(), None);
    }

    /// For a processor: what it is being stepped to. It calls [`Context::halt`] in the instruction that gets there.
    #[inline]
    pub fn goal(&self) -> Option<Goal> {
        self.live
            .goal
            .filter(|(local, _)| *local == self.local)
            .map(|(_, goal)| goal)
    }

    /// Halts the whole craft once the present instant is over.
    pub fn halt(&mut self) {
        self.live.request_halt();
    }

    /// Halts the craft because the element cannot go on.
    pub fn fail(&mut self, error: Error) {
        self.live.fail(self.member().id, error);
    }

    /// Prints a line, in event order.
    pub fn print(&mut self, line: String) {
        self.live.record(self.member().id, Entry::Print(line));
    }

    /// Warns, or halts the craft with a reason, as `policy` says.
    pub fn notice(&mut self, message: String, policy: Policy) {
        if policy != Policy::Ignore {
            self.live
                .record(self.member().id, Entry::Notice(message, policy));
        }
        if matches!(policy, Policy::Halt | Policy::Fail) {
            self.halt();
        }
    }

    /// Reports misconduct of guest code, as the element's policy says.
    #[cold]
    pub fn fault(&mut self, kind: FaultKind, address: u32, action: impl FnOnce() -> String) {
        let conduct = &mut self.live.residents[self.local].conduct;
        let (policy, warnings) = (
            conduct.policies[kind as usize],
            &mut conduct.warnings[kind as usize],
        );
        match policy {
            Policy::Warn | Policy::Tolerate if *warnings < Fault::MAX_WARNINGS => *warnings += 1,
            Policy::Ignore | Policy::Warn | Policy::Tolerate => return,
            Policy::Halt | Policy::Fail => {}
        }
        let halts = matches!(policy, Policy::Halt | Policy::Fail);
        let last_recorded = !halts && *warnings == Fault::MAX_WARNINGS;
        let instruction = if let Cause::Instruction { address, .. } = self.live.cause {
            Some(address)
        } else {
            None
        };
        let fault = Fault {
            kind,
            action: action(),
            address,
            instruction,
            policy,
            last_recorded,
        };
        self.live
            .record(self.member().id, Entry::Fault(Box::new(fault)));
        if halts {
            self.halt();
        }
    }

    /// The next 64 bits of the element's own stream, which follows from the seed and its name.
    pub fn random(&mut self) -> u64 {
        let (seed, live) = (self.member().seed, &mut *self.live);
        live.streams.resize_with(live.residents.len(), || None);
        let stream =
            live.streams[self.local].get_or_insert_with(|| Box::new(ChaCha8Rng::from_seed(seed)));
        let draws = &mut live.residents[self.local].ledger.random_draws;
        if stream.get_word_pos() != 2 * u128::from(*draws) {
            stream.set_word_pos(2 * u128::from(*draws));
        }
        *draws += 1;
        stream.next_u64()
    }

    /// For a memory: says which of its addresses refuse writes from now on.
    pub fn protect(&mut self, ranges: Vec<Range<u32>>) {
        self.live.protect(self.plan, self.local, ranges);
    }

    /// Adds to the estimate of host nanoseconds by which cells are dealt to threads.
    #[inline]
    pub fn charge(&mut self, cost: u64) {
        self.live.cost += cost;
    }
}

impl Live {
    /// Takes a message that crosses from one of the cell's elements to another.
    #[inline(never)]
    fn enqueue_own(&mut self, slot: usize, envelope: Envelope) {
        self.limit = self.limit.min(envelope.arrival);
        self.enqueue(slot, envelope);
    }

    pub(super) fn protect(&mut self, plan: &Plan, local: Local, ranges: Vec<Range<u32>>) {
        let region = plan.members[local].region;
        let clipped = |address: u32| region.size.min(address as usize);
        let old = std::mem::replace(&mut self.residents[local].ledger.protected, ranges.clone());
        for (ranges, on) in [(old, false), (ranges, true)] {
            for range in ranges {
                self.memory.set_flag(
                    region.part(clipped(range.start)..clipped(range.end)),
                    PROTECTED,
                    on,
                );
            }
        }
    }
}
