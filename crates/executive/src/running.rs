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
use flatsat_base::refuse;
use flatsat_base::time::{DAY, MAX_TIME, NEVER, Nanos, SECOND, seconds};
use flatsat_base::{Error, Result};
use flatsat_kernel::{ElementId, Ending, Goal, Role};

/// How long `step` waits for its instructions, unless told otherwise.
pub const STEP_LIMIT: Nanos = 3_600 * SECOND;

/// Why [`Host::run_on`] has returned.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rest {
    Reached,
    /// By a breakpoint, a monitor, a fault or the user.
    Halted,
    FlightOver,
    /// Nothing more can happen.
    Still,
}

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
        self.check_can_run()?;
        self.world()?.stop = None;
        let was_stopped = self.is_stopped()?;
        loop {
            self.get_ready()?;
            let (now, is_in_the_past) = self
                .world()
                .map(|world| (world.machine.now(), world.is_in_the_past()))?;
            if now >= end {
                return Ok(Ending::Reached);
            }
            let next_exchange = if is_in_the_past {
                NEVER
            } else {
                self.then_log(self.exchange())?
            };
            let next_command = if is_in_the_past {
                NEVER
            } else {
                self.then_log(self.steer())?
            };
            let next_event = self.world()?.events.next().unwrap_or(NEVER);
            let halted = if next_event <= now {
                self.then_log(events::call_next(self))
            } else {
                self.advance(
                    end.min(next_exchange).min(next_command).min(next_event),
                    goal,
                    true,
                )
            };
            self.take_stock()?;
            limits::note_progress();
            if halted? || self.console.is_interrupted() || !was_stopped && self.is_stopped()? {
                return Ok(Ending::Halted);
            }
        }
    }

    /// Runs to `end`, but not past the end of the craft's flight. With neither, it runs while anything can happen.
    pub fn run_on(&self, end: Option<Nanos>) -> Result<Rest> {
        loop {
            self.get_ready()?;
            let (now, Some(leg)) = (self.now()?, self.next_leg()?) else {
                return Ok(Rest::FlightOver);
            };
            let until = match end {
                Some(end) if now >= end => return Ok(Rest::Reached),
                Some(end) => end.min(leg),
                None if leg < NEVER => leg,
                None => match self.world()?.next_happening() {
                    next if next >= MAX_TIME => return Ok(Rest::Still),
                    next => (next.max(now) + SECOND).min(MAX_TIME),
                },
            };
            if self.run_until(until)? == Ending::Halted {
                return Ok(Rest::Halted);
            }
        }
    }

    /// Runs to `end` through any halts, with the monitors and without the events.
    pub(super) fn run_without_events(&self, end: Nanos) -> Result<()> {
        while self.now()? < end {
            self.get_ready()?;
            self.advance(end, None, false)?;
            self.check_interrupt()?;
        }
        self.world()?.events.skip_to(end);
        Ok(())
    }

    pub(super) fn check_can_run(&self) -> Result<()> {
        if self.world()?.events.is_calling() || self.pilot().is_err() {
            refuse!("an event cannot run the craft, as it is called in the middle of a run");
        }
        Ok(())
    }

    fn get_ready(&self) -> Result<()> {
        let mut world = self.world()?;
        world.prepare()?;
        self.recordings
            .iter()
            .try_for_each(|recordings| recordings.before_run(&mut world))?;
        drop(world);
        self.log_inputs(false)
    }

    /// Logs the inputs of an event or the pilot, however that has ended.
    fn then_log<T>(&self, outcome: Result<T>) -> Result<T> {
        self.log_inputs(true).and(outcome)
    }

    /// Runs towards `end`, and says whether something has halted the craft.
    fn advance(
        &self,
        mut end: Nanos,
        goal: Option<(ElementId, Goal)>,
        with_events: bool,
    ) -> Result<bool> {
        let mut guard = self.world()?;
        let world = &mut *guard;
        end = end.min(world.run_errands(self.zero())?);
        let (is_in_the_past, mut seen_until) = (world.is_in_the_past(), 0);
        if let Some(history) = &mut world.history {
            end = end.min(history.leave(
                &mut world.machine,
                Some(&world.monitors).filter(|_| !is_in_the_past),
            ));
            seen_until = history.present();
        }
        if !world.monitors.lookouts.is_empty() {
            world.monitors.lookouts.directory = world.directory();
        }
        let mut watcher = Watcher::new(self, &mut world.monitors, &world.machine);
        watcher.seen_until = seen_until;
        let ending = match goal {
            #[cfg(test)]
            _ if world.plain => Ok(world.machine.run_reference(end, goal, &mut watcher)),
            Some((processor, goal)) => {
                world
                    .machine
                    .run_to_goal(processor, goal, end, &mut watcher)
            }
            None => world.machine.run_until(end, &mut watcher),
        };
        let Watcher {
            failure,
            halt,
            triggered,
            stops,
            ..
        } = watcher;
        world.monitors.drop_removed(&mut world.machine);
        world
            .history
            .iter_mut()
            .for_each(|history| history.arrive(&mut world.machine));
        let now = world.machine.now();
        triggered
            .into_iter()
            .filter(|_| with_events)
            .for_each(|action| world.events.add_once(now, action));
        let halted = failure.map_or(ending, Err)? == Ending::Halted
            && (halt || world.machine.was_halted_by_element());
        drop(guard);
        Ok(self.judge_stops(stops)? || halted)
    }

    /// Says whether the run got to its end. To a script, an interruption is an error.
    pub fn run_for_script(&self, end: Nanos, goal: Option<(ElementId, Goal)>) -> Result<bool> {
        let ending = self.run(end, goal)?;
        self.check_interrupt().map(|()| ending == Ending::Reached)
    }

    /// Does something to the craft between runs, and shows what its elements printed because of it.
    pub fn change(&self, action: impl FnOnce(&mut World) -> Result<()>) -> Result<()> {
        let mut world = self.world()?;
        action(&mut world)?;
        let World {
            machine, monitors, ..
        } = &mut *world;
        let (records, mut watcher) = (
            machine.take_reports()?,
            Watcher::new(self, monitors, machine),
        );
        records.iter().for_each(|record| watcher.report(record));
        watcher.failure.map_or(Ok(()), Err)
    }

    /// [`Host::change`], for a script function.
    pub(super) fn act(&self, action: impl FnOnce(&mut World) -> Result<()>) -> Outcome {
        Ok(self.change(action)?)
    }

    /// Runs the craft for `count` of a processor's instructions, and says whether it ran them all before a halt.
    /// It fails once `limit` has passed.
    pub fn step(&self, processor: ElementId, count: u64, limit: Nanos) -> Result<bool> {
        let done = || Ok::<_, Error>(self.world()?.instructions(processor)?.1);
        let goal = Goal {
            instructions: done()?.saturating_add(count),
            or_wait: false,
        };
        self.world()?.stand_after_step(processor)?;
        if count > 0
            && self.run_for_script((self.now()? + limit).min(MAX_TIME), Some((processor, goal)))?
        {
            let (ran, limit) = (count - (goal.instructions - done()?), seconds(limit));
            let name = self.world()?.machine.elements()[processor].name.clone();
            return Err(Error::finding(format!(
                "`{name}` ran {ran} of {count} instructions in {limit} s, the step's limit"
            )));
        }
        if done()? >= goal.instructions {
            self.world()?.stand_after_step(processor)?;
        }
        Ok(done()? >= goal.instructions)
    }
}

pub fn register(engine: &mut Engine, host: &Arc<Host>) {
    let own = host.clone();
    engine.register_fn("run_for", move |length: Dynamic| -> Outcome<bool> {
        let end = own.world()?.machine.now() + duration(&length)?;
        Ok(own.run_for_script(end, None)?)
    });
    let own = host.clone();
    engine.register_fn("run_until", move |time: Dynamic| -> Outcome<bool> {
        let (end, now) = (own.zero() + duration(&time)?, own.world()?.machine.now());
        if end < now {
            refuse!(
                "`{time}` has passed: the craft is at {} s",
                seconds(now - own.zero())
            );
        }
        Ok(own.run_for_script(end, None)?)
    });
    let own = host.clone();
    engine.register_fn("step", move |name: &str| step(&own, name, 1, STEP_LIMIT));
    let own = host.clone();
    engine.register_fn("step", move |name: &str, count: INT| {
        step(&own, name, count, STEP_LIMIT)
    });
    let own = host.clone();
    engine.register_fn("step", move |name: &str, count: INT, limit: Dynamic| {
        step(&own, name, count, duration(&limit)?)
    });

    let own = host.clone();
    engine.register_fn("poke", move |path: &str, value: Dynamic| {
        own.act(|world| {
            let handle = world.handle(path)?;
            let poked = to_value(&value).and_then(|value| world.machine.poke(handle, value));
            poked.map_err(|error| error.about(format!("cannot poke `{path}`")))
        })
    });
    let own = host.clone();
    engine.register_fn("reset", move |name: &str| {
        own.act(|world| {
            let elements = world.machine.group(&world.assemblies.full_name(name))?;
            elements
                .into_iter()
                .for_each(|element| world.machine.reset(element));
            Ok(())
        })
    });
    let own = host.clone();
    let inject = move |path: &str, value: Dynamic| {
        own.act(|world| {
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
    engine
        .register_fn("inject", inject.clone())
        .register_fn("inject", move |path: &str| inject(path, Dynamic::UNIT));
    let own = host.clone();
    engine.register_fn("digest", move || -> Outcome<String> {
        Ok(own.world()?.machine.digest()?)
    });
}

fn step(host: &Host, name: &str, count: INT, limit: Nanos) -> Outcome<bool> {
    let processor = host.world()?.processor(name)?;
    let Ok(count) = u64::try_from(count) else {
        refuse!("cannot step {count} instructions")
    };
    Ok(host.step(processor, count, limit)?)
}
