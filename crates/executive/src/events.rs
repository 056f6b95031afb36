//! Events: functions that the executive calls at instants fixed beforehand, with the whole craft paused.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rhai::{Dynamic, Engine, FnPtr, INT, NativeCallContext};
use serde::{Deserialize, Serialize};

use super::callback::Callback;
use super::convert::duration;
use super::errors::Outcome;
use super::host::Host;
use flatsat_base::refuse;
use flatsat_base::time::{Nanos, Period, seconds};
use flatsat_base::{Error, Result};

/// Events that can be called at one instant, which stops one that sets itself again for no time later.
const MAX_AT_ONE_INSTANT: u32 = 1_000_000;

/// Numbers from here on are past any that counting reaches.
const LAST: INT = 1 << 62;

#[derive(Clone, Serialize, Deserialize)]
struct Event {
    action: Callback,
    /// The first instant, the period, and how many calls there have been.
    repeat: Option<(Nanos, Period, u64)>,
    /// Its instant, if the run itself added it: another event or a condition.
    added_at: Option<Nanos>,
}

/// An event that has been called for the last time, kept in case the craft goes back.
#[derive(Clone)]
pub struct Fired {
    pub instant: Nanos,
    key: (Nanos, INT),
    event: Event,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Events {
    /// By instant, then by number.
    pending: BTreeMap<(Nanos, INT), Event>,
    last_number: INT,
    /// The instants at which faults of the command line have been called.
    #[serde(default)]
    past_faults: BTreeSet<Nanos>,
    /// While an event is being called: whether it has halted the run.
    #[serde(skip)]
    calling: Option<bool>,
    #[serde(skip)]
    calls: (Nanos, u32),
}

impl Events {
    fn add(&mut self, time: Nanos, event: Event) -> INT {
        self.last_number += 1;
        self.pending.insert((time, self.last_number), event);
        self.last_number
    }

    /// Adds what a condition set off in the nanosecond before `time`.
    pub(super) fn add_once(&mut self, time: Nanos, action: Callback) {
        self.add(
            time,
            Event {
                action,
                repeat: None,
                added_at: Some(time.saturating_sub(1)),
            },
        );
    }

    pub fn actions(&self) -> impl Iterator<Item = &Callback> {
        let by_number: BTreeMap<_, _> = self
            .pending
            .iter()
            .map(|((_, number), event)| (number, event))
            .collect();
        by_number
            .into_values()
            .filter(|event| event.added_at.is_none())
            .map(|event| &event.action)
    }

    /// Sets each repeating event to its first call from `time` on, and drops the others before then.
    pub fn skip_to(&mut self, time: Nanos) {
        for ((due, number), mut event) in std::mem::take(&mut self.pending) {
            let due = event
                .repeat
                .as_mut()
                .map_or(due, |(origin, period, calls)| {
                    *calls = period.ticks_before(time.saturating_sub(*origin)).max(1) - 1;
                    origin.saturating_add(period.time_of(*calls + 1))
                });
            self.pending
                .extend((due >= time).then_some(((due, number), event)));
        }
    }

    /// Makes them as they were when the craft arrived at `time`, but for those that scripts have added since.
    pub(super) fn go_back(&mut self, time: Nanos, fired: impl Iterator<Item = Fired>) {
        self.pending
            .extend(fired.map(|fired| (fired.key, fired.event)));
        self.pending
            .retain(|_, event| event.added_at.is_none_or(|added| added < time));
        self.past_faults.retain(|&instant| instant < time);
        self.skip_to(time);
    }

    /// Moves those that were added after the first `last` on by `later`.
    pub fn postpone_after(&mut self, last: usize, later: Nanos) {
        for ((due, number), mut event) in std::mem::take(&mut self.pending) {
            let shift = if number as usize > last { later } else { 0 };
            event
                .repeat
                .iter_mut()
                .for_each(|(origin, ..)| *origin += shift);
            self.pending.insert((due + shift, number), event);
        }
    }

    /// Has those that were added after the first `last` called after all others of their instants, and take no number
    /// from later ones. It then makes no difference whether they were added at the start of the run, or on the way.
    pub(super) fn put_last_after(&mut self, last: usize) {
        let own = Vec::from_iter(self.pending.extract_if(.., |&(_, number), _| {
            (last as INT + 1..LAST).contains(&number)
        }));
        for ((time, _), event) in own {
            let number = self
                .pending
                .keys()
                .fold(LAST, |free, &(_, taken)| free.max(taken + 1));
            self.pending.insert((time, number), event);
        }
        self.last_number = last as INT;
    }

    /// How many of those, which are the faults of the command line, are still to come.
    pub fn faults_to_come(&self) -> usize {
        self.pending
            .keys()
            .filter(|(_, number)| *number >= LAST)
            .count()
    }

    /// When the last of them was called.
    pub fn last_fault(&self) -> Option<Nanos> {
        self.past_faults.last().copied()
    }

    /// How many of the first `count` that scripts set, each for one instant, are still to come.
    pub fn single_events_to_come(&self, count: usize) -> usize {
        let is_single = |event: &Event| event.repeat.is_none() && event.added_at.is_none();
        self.pending
            .iter()
            .filter(|((_, number), event)| *number <= count as INT && is_single(event))
            .count()
    }

    /// Takes over those that another run left pending. `is_wanted` is also told whether the run itself added one.
    pub fn inherit(&mut self, other: Self, is_wanted: impl Fn(&Callback, bool) -> bool) {
        let left = other
            .pending
            .into_iter()
            .filter(|(_, event)| is_wanted(&event.action, event.added_at.is_some()));
        left.for_each(|((time, _), event)| _ = self.add(time, event));
    }

    /// Cancels those that `is_stale`.
    pub(super) fn cancel(&mut self, is_stale: impl Fn(&FnPtr) -> bool) {
        self.pending
            .retain(|_, event| !is_stale(&event.action.function));
    }

    /// How many have been added, past ones included.
    pub fn added(&self) -> usize {
        self.last_number as usize
    }

    /// The next event's instant.
    pub(super) fn next(&self) -> Option<Nanos> {
        self.pending.first_key_value().map(|((time, _), _)| *time)
    }

    pub fn is_calling(&self) -> bool {
        self.calling.is_some()
    }

    /// Ends the run once the event that is being called returns. False if none is.
    pub(super) fn halt(&mut self) -> bool {
        self.calling = self.calling.map(|_| true);
        self.is_calling()
    }

    fn take_next(&mut self, zero: Nanos) -> Result<Option<((Nanos, INT), Event)>> {
        let Some(((time, number), event)) = self.pending.pop_first() else {
            return Ok(None);
        };
        self.calls = (
            time,
            if self.calls.0 == time {
                self.calls.1 + 1
            } else {
                1
            },
        );
        if self.calls.1 > MAX_AT_ONE_INSTANT {
            let cause =
                format!("events have passed their limit of {MAX_AT_ONE_INSTANT} at one instant");
            return Err(event.action.blame(Error::new(format!(
                "{cause}, at {} s",
                seconds(time.saturating_sub(zero))
            ))));
        }
        if let Some((origin, period, calls)) = event.repeat {
            let again = Event {
                repeat: Some((origin, period, calls + 1)),
                ..event.clone()
            };
            self.pending.insert(
                (origin.saturating_add(period.time_of(calls + 2)), number),
                again,
            );
        }
        if number >= LAST {
            self.past_faults.insert(time);
        }
        self.calling = Some(false);
        Ok(Some(((time, number), event)))
    }
}

/// Calls the next event. Says whether it halted the run.
pub fn call_next(host: &Host) -> Result<bool> {
    let mut world = host.world()?;
    let Some((key, event)) = world.events.take_next(host.zero())? else {
        return Ok(false);
    };
    let (instant, is_final) = (
        world.machine.now(),
        event.repeat.is_none() && !world.is_in_the_past(),
    );
    if let Some(history) = world.history.as_mut().filter(|_| is_final) {
        history.fired.push_back(Fired {
            instant,
            key,
            event: event.clone(),
        });
    }
    drop(world);
    let called = host.noting(&event.action, instant, || event.action.call(None, []));
    let halted = host.world()?.events.calling.take() == Some(true);
    called.map(|_| halted)
}

fn add(
    host: &Host,
    context: &NativeCallContext,
    action: FnPtr,
    when: impl FnOnce(Nanos) -> (Nanos, Option<Period>),
) -> Outcome<INT> {
    let action = Callback::new(host, context, action, 0)?;
    let mut world = host.world()?;
    let now = world.machine.now();
    let (time, period) = when(now);
    if time < now {
        refuse!(
            "{} s has passed: the craft is at {} s",
            seconds(time - host.zero()),
            seconds(now - host.zero())
        );
    }
    let added_at = world.events.is_calling().then_some(now);
    Ok(world.events.add(
        time,
        Event {
            action,
            repeat: period.map(|period| (now, period, 0)),
            added_at,
        },
    ))
}

/// Has a function called as an event.
pub(super) fn call_at(
    host: &Host,
    context: &NativeCallContext,
    action: FnPtr,
    instant: Nanos,
) -> Outcome<INT> {
    add(host, context, action, |_| (instant, None))
}

pub fn register(engine: &mut Engine, host: &Arc<Host>) {
    let own = host.clone();
    engine.register_fn(
        "at",
        move |context: NativeCallContext, time: Dynamic, action: FnPtr| {
            let time = own.zero() + duration(&time)?;
            add(&own, &context, action, |_| (time, None))
        },
    );
    let own = host.clone();
    engine.register_fn(
        "after",
        move |context: NativeCallContext, delay: Dynamic, action: FnPtr| {
            let delay = duration(&delay)?;
            add(&own, &context, action, |now| (now + delay, None))
        },
    );
    let own = host.clone();
    engine.register_fn(
        "every",
        move |context: NativeCallContext, period: &str, action: FnPtr| {
            let period = Period::parse(period)?;
            add(&own, &context, action, |now| {
                (now + period.time_of(1), Some(period))
            })
        },
    );
    let own = host.clone();
    engine.register_fn("remove_event", move |number: INT| -> Outcome {
        own.world()?
            .events
            .pending
            .retain(|(_, other), _| *other != number);
        Ok(())
    });
}
