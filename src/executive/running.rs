//! Running the craft, and changing it between runs.

use std::sync::Arc;

use rhai::{Dynamic, Engine, INT};

use super::convert::{duration, to_value};
use super::errors::Outcome;
use super::host::Host;
use super::monitors::Watcher;
use super::scripted::to_message;
use super::world::World;
use super::{events, limits};
use crate::error::refuse;
use crate::kernel::time::{DAY, MAX_TIME, Nanos, SECOND, seconds};
use crate::kernel::{ElementId, Ending, Goal, Role};
use crate::{Error, Result};

/// How long `step` waits for its instructions, unless told otherwise.
const STEP_LIMIT: Nanos = 3_600 * SECOND;

impl Host {
    /// Runs to `end`, calling the events on the way, unless something halts the craft first.
    pub fn run_until(&self, end: Nanos) -> Result<Ending> {
        self.run(end, None)
    }

    /// Like [`Host::run_until`], but a processor also halts the craft at its goal.
    pub fn run(&self, end: Nanos, goal: Option<(ElementId, Goal)>) -> Result<Ending> {
        if end > MAX_TIME {
            refuse!("a craft runs for at most {} d", MAX_TIME / DAY);
        }
        if self.world()?.events.is_calling() {
            refuse!("an event cannot run the craft, as it is called in the middle of a run");
        }
        loop {
            let mut world = self.world()?;
            let next = world.events.next().map(|time| time.saturating_add(self.zero())).filter(|&time| time < end);
            let Some(ending) = self.advance(&mut world, next.unwrap_or(end), goal)? else { continue };
            drop(world);
            limits::note_progress();
            if ending == Ending::Reached && next.is_none() {
                return Ok(Ending::Reached);
            }
            if ending == Ending::Halted || events::call_next(self)? || self.console.is_interrupted() {
                return Ok(Ending::Halted);
            }
        }
    }

    /// Gives `None` where it has paused only for the events that conditions have set off.
    fn advance(&self, world: &mut World, end: Nanos, goal: Option<(ElementId, Goal)>) -> Result<Option<Ending>> {
        world.prepare()?;
        self.recordings.iter().try_for_each(|recordings| recordings.before_run(world))?;
        let mut watcher = Watcher::new(self, &mut world.monitors, &world.machine);
        let ending = match goal {
            #[cfg(test)]
            _ if world.plain => Ok(world.machine.run_plainly(end, goal, &mut watcher)),
            Some((processor, goal)) => world.machine.run_to_goal(processor, goal, end, &mut watcher),
            None => world.machine.run_until(end, &mut watcher),
        };
        let Watcher { failure, halt, triggered, .. } = watcher;
        world.monitors.drop_removed(&mut world.machine);
        let only_paused = !triggered.is_empty() && !halt && !world.machine.halted_itself();
        let now = world.machine.now().saturating_sub(self.zero());
        triggered.into_iter().for_each(|action| world.events.add_once(now, action));
        failure.map_or(ending, Err).map(|ending| (!only_paused).then_some(ending))
    }

    /// Says whether the run got to its end. To a script, an interruption is an error.
    fn run_for_script(&self, end: Nanos, goal: Option<(ElementId, Goal)>) -> Outcome<bool> {
        let ending = self.run(end, goal)?;
        if self.console.is_interrupted() {
            return Err(Error::finding("interrupted").into());
        }
        Ok(ending == Ending::Reached)
    }

    /// Does something to the craft between runs, and shows what its elements printed because of it.
    pub(super) fn change(&self, action: impl FnOnce(&mut World) -> Result<()>) -> Outcome {
        let mut world = self.world()?;
        action(&mut world)?;
        let World { machine, monitors, .. } = &mut *world;
        let (records, mut watcher) = (machine.take_reports()?, Watcher::new(self, monitors, machine));
        records.iter().for_each(|record| watcher.report(record));
        Ok(watcher.failure.map_or(Ok(()), Err)?)
    }
}

pub fn register(engine: &mut Engine, host: &Arc<Host>) {
    let own = host.clone();
    engine.register_fn("run_for", move |length: Dynamic| -> Outcome<bool> {
        let end = own.world()?.machine.now() + duration(&length)?;
        own.run_for_script(end, None)
    });
    let own = host.clone();
    engine.register_fn("run_until", move |time: Dynamic| -> Outcome<bool> {
        let (end, now) = (own.zero() + duration(&time)?, own.world()?.machine.now());
        if end < now {
            refuse!("`{time}` has passed: the craft is at {} s", seconds(now - own.zero()));
        }
        own.run_for_script(end, None)
    });
    let own = host.clone();
    engine.register_fn("step", move |name: &str, count: INT| step(&own, name, count, STEP_LIMIT));
    let own = host.clone();
    engine
        .register_fn("step", move |name: &str, count: INT, limit: Dynamic| step(&own, name, count, duration(&limit)?));

    let own = host.clone();
    engine.register_fn("poke", move |path: &str, value: Dynamic| {
        own.change(|world| {
            let handle = world.handle(path)?;
            let poked = to_value(&value).and_then(|value| world.machine.poke(handle, value));
            poked.map_err(|error| error.about(format!("cannot poke `{path}`")))
        })
    });
    let own = host.clone();
    engine.register_fn("reset", move |name: &str| {
        own.change(|world| {
            let elements = world.machine.group(&world.assemblies.full_name(name))?;
            elements.into_iter().for_each(|element| world.machine.reset(element));
            Ok(())
        })
    });
    let own = host.clone();
    let inject = move |path: &str, value: Dynamic| {
        own.change(|world| {
            let end = world.machine.port(&world.assemblies.full_name(path))?;
            let port = &world.machine.elements()[end.element].ports()[end.port];
            if port.role != Role::Sink {
                refuse!("`{path}` ({}) is not an input", port.describe());
            }
            let message = to_message(port, value)?;
            world.machine.inject(end, message);
            Ok(())
        })
    };
    engine.register_fn("inject", inject.clone()).register_fn("inject", move |path: &str| inject(path, Dynamic::UNIT));
    let own = host.clone();
    engine.register_fn("digest", move || -> Outcome<String> { Ok(own.world()?.machine.digest()?) });
}

/// Says whether the processor ran all `count` instructions before a halt.
fn step(host: &Host, name: &str, count: INT, limit: Nanos) -> Outcome<bool> {
    let (processor, counter, start) = {
        let world = host.world()?;
        let processor = world.machine.element(&world.assemblies.full_name(name))?;
        let counter = world
            .handle(&format!("{name}.instructions"))
            .map_err(|_| Error::new(format!("`{name}` is not a processor")))?;
        (processor, counter, world.machine.now())
    };
    let done = || host.world().map(|world| world.machine.peek(counter).integer() as u64);
    let Ok(count) = u64::try_from(count) else { refuse!("cannot step {count} instructions") };
    let goal = Goal { instructions: done()? + count, or_wait: false };
    if count > 0 && host.run_for_script((start + limit).min(MAX_TIME), Some((processor, goal)))? {
        let (ran, limit) = (count - (goal.instructions - done()?), seconds(limit));
        return Err(Error::finding(format!(
            "`{name}` ran {ran} of {count} instructions in {limit} s, the step's limit"
        ))
        .into());
    }
    Ok(done()? >= goal.instructions)
}
