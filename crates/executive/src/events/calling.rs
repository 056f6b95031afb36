//! Carrying out the events that are due, and the script functions that add events.
//!
//! An *event* is a call of a script's function at a set instant, with the craft paused. A *trace
//! event* instead begins or ends a trace, which is a file that logs a run. *Time zero* is the
//! instant from which scripts count time: the start of the sequence, if one is flown.

use flatsat_base::time::{ExactTime, NEVER, Nanos, Period, seconds};
use flatsat_base::{Result, refuse};
use flatsat_kernel::Ending;
use rhai::{Dynamic, Engine, FnPtr, INT, NativeCallContext};

use super::{Event, FiredEvent};
use crate::caller::{Caller, with_simulation};
use crate::repetition::Repetition;
use crate::scripting::Callback;
use crate::scripting::convert::exact_duration;
use crate::simulation::Simulation;

/// Calls the next event's function. The result is [`Ending::Halted`] if that called `halt`.
pub(crate) fn call_next(simulation: &mut Simulation) -> Result<Ending> {
    let zero = simulation.zero();
    let Some((key, event)) = simulation.craft.events.take_next(zero)? else {
        return Ok(Ending::Reached);
    };
    let instant = simulation.now();
    // History keeps an event that does not repeat, so that it can be made pending again if the
    // craft goes back. The present is the latest instant that the craft has reached.
    if let Some(history) = &mut simulation.history
        && event.repeat.is_none()
        && instant >= history.present()
    {
        history.fired_events.push_back(FiredEvent {
            instant,
            key,
            event: event.clone(),
        });
    }
    simulation.has_event_halted = false;
    let events_before = simulation.craft.events.added();
    let _ignored_value = simulation.on_behalf_of(Caller::Event, |simulation| {
        simulation.call(&event.action, &mut [])
    })?;
    // A fault may go on in later events, as a series of flipped bits does.
    if let Some(fault) = &event.fault {
        simulation
            .craft
            .events
            .name_fault_after(events_before, fault);
    }
    if simulation.has_event_halted {
        Ok(Ending::Halted)
    } else {
        Ok(Ending::Reached)
    }
}

/// Begins and ends the traces whose time has come. Gives the instant of the next trace event.
pub(crate) fn run_due_trace_events(simulation: &mut Simulation) -> Result<Nanos> {
    while let Some(&event) = simulation.craft.events.trace_events.first() {
        let due = simulation.zero().saturating_add_signed(event.time);
        if due > simulation.now() {
            return Ok(due);
        }
        simulation.craft.events.trace_events.remove(0);
        simulation.traces.apply(&mut simulation.craft, event)?;
    }
    Ok(NEVER)
}

/// Schedules a call of `function` for `instant`, which is on the machine's time. Returns the
/// event's number.
pub(crate) fn call_at(
    simulation: &mut Simulation,
    context: &NativeCallContext,
    function: FnPtr,
    instant: Nanos,
) -> Result<INT> {
    add(simulation, context, function, instant.into(), None)
}

fn add(
    simulation: &mut Simulation,
    context: &NativeCallContext,
    function: FnPtr,
    time: ExactTime,
    repeat: Option<Repetition>,
) -> Result<INT> {
    let instant = time.nanoseconds;
    let action = Callback::new(simulation, context, function, Callback::NO_ARGUMENTS)?;
    let now = simulation.now();
    if instant < now {
        let zero = simulation.zero();
        refuse!(
            "{} s has passed: the craft is at {} s",
            seconds(instant - zero),
            seconds(now - zero)
        );
    }
    simulation.make_way_for_event(instant)?;
    // An event that another has added is dropped if the craft goes back to before that.
    let is_added_by_event = simulation.caller == Caller::Event;
    let event = Event {
        action,
        repeat,
        added_at: is_added_by_event.then_some(now),
        fraction: time.fraction,
        fault: None,
    };
    Ok(simulation.craft.events.add(instant, event))
}

pub(crate) fn register(engine: &mut Engine) {
    engine.register_fn(
        "at",
        |context: NativeCallContext, time: Dynamic, function: FnPtr| {
            with_simulation(|simulation| {
                let time = exact_duration(&time)?.plus(simulation.zero().into());
                add(simulation, &context, function, time, None)
            })
        },
    );
    engine.register_fn(
        "after",
        |context: NativeCallContext, delay: Dynamic, function: FnPtr| {
            with_simulation(|simulation| {
                let time = simulation.exact_now().plus(exact_duration(&delay)?);
                add(simulation, &context, function, time, None)
            })
        },
    );
    engine.register_fn(
        "every",
        |context: NativeCallContext, period: &str, function: FnPtr| {
            with_simulation(|simulation| {
                let repetition = Repetition::new(simulation.now(), Period::parse(period)?);
                let first = repetition.next_instant().into();
                add(simulation, &context, function, first, Some(repetition))
            })
        },
    );
    engine.register_fn("remove_event", |unwanted: INT| {
        with_simulation(|simulation| {
            let pending = &mut simulation.craft.events.pending;
            pending.retain(|&(_, number), _| number != unwanted);
            Ok(())
        })
    });
}
