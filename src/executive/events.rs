//! Events: functions that the executive calls at instants fixed beforehand, with the whole craft paused.

use std::collections::BTreeMap;
use std::sync::Arc;

use rhai::{Dynamic, Engine, FnPtr, INT, NativeCallContext};

use super::callback::Callback;
use super::convert::duration;
use super::errors::Outcome;
use super::host::Host;
use crate::error::refuse;
use crate::kernel::time::{Nanos, Period, seconds};
use crate::{Error, Result};

/// Events that can be called at one instant, which stops one that sets itself again for no time later.
const MAX_AT_ONE_INSTANT: u32 = 1_000_000;

struct Event {
    action: Callback,
    /// The first instant, the period, and how many calls there have been.
    repeat: Option<(Nanos, Period, u64)>,
}

#[derive(Default)]
pub struct Events {
    /// By time from time zero, then by number.
    pending: BTreeMap<(Nanos, INT), Event>,
    last_number: INT,
    /// While an event is being called: whether it has halted the run.
    calling: Option<bool>,
    calls: (Nanos, u32),
}

impl Events {
    fn add(&mut self, time: Nanos, event: Event) -> INT {
        self.last_number += 1;
        self.pending.insert((time, self.last_number), event);
        self.last_number
    }

    pub fn add_once(&mut self, time: Nanos, action: Callback) {
        self.add(time, Event { action, repeat: None });
    }

    /// How many have been added, past ones included.
    pub fn added(&self) -> usize {
        self.last_number as usize
    }

    /// The next event's time from time zero.
    pub fn next(&self) -> Option<Nanos> {
        self.pending.first_key_value().map(|((time, _), _)| *time)
    }

    pub fn is_calling(&self) -> bool {
        self.calling.is_some()
    }

    /// Ends the run once the event that is being called returns. False if none is.
    pub fn halt(&mut self) -> bool {
        self.calling = self.calling.map(|_| true);
        self.is_calling()
    }

    fn take_next(&mut self) -> Result<Option<Callback>> {
        let Some(((time, number), event)) = self.pending.pop_first() else { return Ok(None) };
        self.calls = (time, if self.calls.0 == time { self.calls.1 + 1 } else { 1 });
        if self.calls.1 > MAX_AT_ONE_INSTANT {
            let cause = format!("events have passed their limit of {MAX_AT_ONE_INSTANT} at one instant");
            return Err(event.action.blame(Error::new(format!("{cause}, at {} s", seconds(time)))));
        }
        if let Some((origin, period, calls)) = event.repeat {
            let again = Event { action: event.action.clone(), repeat: Some((origin, period, calls + 1)) };
            self.pending.insert((origin.saturating_add(period.time_of(calls + 2)), number), again);
        }
        self.calling = Some(false);
        Ok(Some(event.action))
    }
}

/// Calls the next event. Says whether it halted the run.
pub fn call_next(host: &Host) -> Result<bool> {
    let Some(action) = host.world()?.events.take_next()? else { return Ok(false) };
    let called = action.call(None, []);
    let halted = host.world()?.events.calling.take() == Some(true);
    called.map(|_| halted)
}

pub fn register(engine: &mut Engine, host: &Arc<Host>) {
    fn add(
        host: &Host,
        context: &NativeCallContext,
        action: FnPtr,
        when: impl FnOnce(Nanos) -> (Nanos, Option<Period>),
    ) -> Outcome<INT> {
        let action = Callback::new(host, context, action, 0)?;
        let mut world = host.world()?;
        let now = world.machine.now().saturating_sub(host.zero());
        let (time, period) = when(now);
        if time < now {
            refuse!("{} s has passed: the craft is at {} s", seconds(time), seconds(now));
        }
        Ok(world.events.add(time, Event { action, repeat: period.map(|period| (now, period, 0)) }))
    }
    let own = host.clone();
    engine.register_fn("at", move |context: NativeCallContext, time: Dynamic, action: FnPtr| {
        let time = duration(&time)?;
        add(&own, &context, action, |_| (time, None))
    });
    let own = host.clone();
    engine.register_fn("after", move |context: NativeCallContext, delay: Dynamic, action: FnPtr| {
        let delay = duration(&delay)?;
        add(&own, &context, action, |now| (now + delay, None))
    });
    let own = host.clone();
    engine.register_fn("every", move |context: NativeCallContext, period: &str, action: FnPtr| {
        let period = Period::parse(period)?;
        add(&own, &context, action, |now| (now + period.time_of(1), Some(period)))
    });
    let own = host.clone();
    engine.register_fn("remove_event", move |number: INT| -> Outcome {
        own.world()?.events.pending.retain(|(_, other), _| *other != number);
        Ok(())
    });
}
