//! The script functions that run the craft, and those that change it between runs.
//!
//! `poke` sets a variable, `inject` sends a message to an input port, and `digest` hashes the
//! craft's whole state. The functions that run the craft return false if something halted it early.
//! Scripts count time from `simulation.zero()`, which is the start of the sequence if one is flown.

use flatsat_base::time::{ExactTime, Nanos, seconds};
use flatsat_base::{Result, refuse};
use flatsat_kernel::{ElementId, Goal, Role};
use rhai::{Dynamic, Engine, INT};

use super::{STEP_LIMIT, Simulation};
use crate::caller::{changing_craft, with_simulation};
use crate::craft::Craft;
use crate::scripted::to_message;
use crate::scripting::convert::{duration, exact_duration, to_value};

/// Says of a run that no processor is being stepped to a goal.
const NO_STEPPING: Option<(ElementId, Goal)> = None;

pub(super) fn register(engine: &mut Engine) {
    engine.register_fn("run_for", |length: Dynamic| {
        with_simulation(|simulation| {
            let end = simulation.exact_now().plus(exact_duration(&length)?);
            run_to(simulation, end)
        })
    });
    engine.register_fn("run_until", |time: Dynamic| {
        with_simulation(|simulation| run_until(simulation, &time))
    });
    engine.register_fn("step", |name: &str| {
        with_simulation(|simulation| step(simulation, name, 1, STEP_LIMIT))
    });
    engine.register_fn("step", |name: &str, count: INT| {
        with_simulation(|simulation| step(simulation, name, count, STEP_LIMIT))
    });
    engine.register_fn("step", |name: &str, count: INT, limit: Dynamic| {
        with_simulation(|simulation| step(simulation, name, count, duration(&limit)?))
    });
    engine.register_fn("poke", |path: &str, value: Dynamic| {
        changing_craft(|craft| poke(craft, path, &value))
    });
    engine.register_fn("reset", |name: &str| {
        changing_craft(|craft| reset(craft, name))
    });
    engine.register_fn("inject", |path: &str| {
        changing_craft(|craft| inject(craft, path, Dynamic::UNIT))
    });
    engine.register_fn("inject", |path: &str, value: Dynamic| {
        changing_craft(|craft| inject(craft, path, value))
    });
    engine.register_fn("digest", || with_simulation(digest));
}

fn digest(simulation: &mut Simulation) -> Result<String> {
    // History begins once the elements have been started, so that is the state to which a craft that
    // has yet to run would come back. A craft that is not yet whole has a digest all the same.
    if simulation.has_history() {
        let _ = simulation.craft.prepare();
    }
    simulation.craft.machine.digest()
}

fn run_until(simulation: &mut Simulation, time: &Dynamic) -> Result<bool> {
    let end = exact_duration(time)?.plus(simulation.zero().into());
    if end.nanoseconds < simulation.now() {
        let now = seconds(simulation.now() - simulation.zero());
        refuse!("`{time}` has passed: the craft is at {now} s");
    }
    run_to(simulation, end)
}

/// Runs to the last whole nanosecond by `end`, and keeps the rest of `end` for the next run.
fn run_to(simulation: &mut Simulation, end: ExactTime) -> Result<bool> {
    let has_reached_end = simulation.run_for_script(end.nanoseconds, NO_STEPPING)?;
    if simulation.now() == end.nanoseconds {
        let can_go_back = simulation.history.is_some();
        simulation.craft.events.fractions.note_run(end, can_go_back);
    }
    Ok(has_reached_end)
}

/// Runs the craft until a processor has run `count` instructions, but for no longer than `limit`.
fn step(simulation: &mut Simulation, name: &str, count: INT, limit: Nanos) -> Result<bool> {
    let processor = simulation.craft.processor(name)?;
    let Ok(count) = u64::try_from(count) else {
        refuse!("cannot step {count} instructions")
    };
    simulation.step(processor, count, limit)
}

fn poke(craft: &mut Craft, path: &str, value: &Dynamic) -> Result<()> {
    let handle = craft.handle(path)?;
    to_value(value)
        .and_then(|value| craft.machine.poke(handle, value))
        .map_err(|error| error.about(format!("cannot poke `{path}`")))
}

/// Resets the named element, or all the elements of the named assembly.
fn reset(craft: &mut Craft, name: &str) -> Result<()> {
    for element in craft.group(name)? {
        craft.machine.reset(element);
    }
    Ok(())
}

fn inject(craft: &mut Craft, path: &str, value: Dynamic) -> Result<()> {
    let end = craft.machine.port(&craft.full_name(path))?;
    let port = &craft.machine.elements()[end.element].ports()[end.port];
    if port.role != Role::Sink {
        refuse!("`{path}` ({}) is not an input", port.describe());
    }
    let message = to_message(port, &value)?;
    craft.machine.inject(end, message);
    Ok(())
}
