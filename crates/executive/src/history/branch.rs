//! Logging inputs, and starting a new future where one comes in the past.

use super::History;
use crate::host::Host;
use crate::monitors::Watcher;
use crate::world::World;
use flatsat_base::Result;

impl History {
    /// Drops all that came after the craft's arrival at `now`.
    fn drop_future(&mut self, now: u64) {
        let kept = self
            .inputs
            .partition_point(|it| it.time < now || it.time == now && !it.on_leaving);
        self.input_bytes -= self
            .inputs
            .drain(kept..)
            .map(|logged| logged.bytes())
            .sum::<usize>();
        (self.present, self.cursor) = (now, self.forgotten + kept);
        while self.frames[1..]
            .last()
            .is_some_and(|last| last.snapshot.now() > now || last.inputs > self.cursor)
        {
            self.remove_frame(self.frames.len() - 1);
        }
    }
}

impl Host {
    /// Logs what has been done to the craft since this was last called. `on_leaving` says that an event or the flight
    /// did it.
    pub(crate) fn log_inputs(&self, on_leaving: bool) -> Result<()> {
        let mut guard = self.world()?;
        let world = &mut *guard;
        let Some(history) = &mut world.history else {
            return Ok(());
        };
        let (now, inputs) = (world.machine.now(), world.machine.take_inputs());
        let is_stale = history.frames.is_empty() || history.revision != world.machine.revision();
        if inputs.is_empty() && !is_stale {
            return Ok(());
        }
        let branches = now < history.present;
        if branches {
            let first = history.fired.partition_point(|fired| fired.instant < now);
            world.events.go_back(now, history.fired.drain(first..));
            self.rewind_captured(now);
        }
        if is_stale {
            world.monitors.wake_all(&world.machine);
            world.prepare()?;
            world.history = world
                .history
                .take()
                .map(|history| history.begun_again(&mut world.machine));
            if let Some(history) = &mut world.history {
                history.revision = world.machine.revision();
                history.add_frame(&mut world.machine, Some(&world.monitors), 0);
            }
        } else if branches {
            history.drop_future(now);
            history.log(now, inputs, false);
            self.remind_monitors(world)?;
        } else {
            history.log(now, inputs, on_leaving);
        }
        if branches {
            self.end_errands(world, "an input in the past")?;
        }
        drop(guard);
        if branches {
            self.pilot()?
                .as_mut()
                .map_or(Ok(()), |pilot| pilot.go_back(self))
        } else {
            Ok(())
        }
    }

    /// Gives the monitors' conditions the timers that they had at the craft's instant, by a replay in which they are
    /// evaluated and call nothing.
    fn remind_monitors(
        &self,
        World {
            history,
            machine,
            monitors,
            ..
        }: &mut World,
    ) -> Result<()> {
        let (Some(history), now) = (history, machine.now()) else {
            return Ok(());
        };
        let frame = history
            .frame_for(now, |frame| frame.monitors.is_some())
            .unwrap_or(0);
        history.enter(machine, frame);
        let lost = monitors.begin_reminding(machine, now, history.frames[frame].monitors.as_ref());
        history.replay(machine, now, None, &mut Watcher::reminding(self, monitors))?;
        monitors.end_reminding(machine, &lost);
        Ok(())
    }

    /// Runs `action` with the monitors, events and flight as they were at the craft's instant, and then puts back
    /// those of the present.
    pub fn as_of_now<T>(&self, action: impl FnOnce() -> Result<T>) -> Result<T> {
        if self
            .world()?
            .history
            .as_ref()
            .is_some_and(|history| !history.frames.is_empty())
        {
            let is_calling = self.world()?.events.is_calling();
            self.log_inputs(is_calling)?;
        }
        let mut guard = self.world()?;
        let (now, world) = (guard.machine.now(), &mut *guard);
        let Some(history) = world
            .history
            .as_ref()
            .filter(|history| now < history.present)
        else {
            drop(guard);
            return action();
        };
        let (events, monitors) = (world.events.clone(), world.monitors.whole_state());
        world.events.go_back(
            now,
            history
                .fired
                .iter()
                .filter(|fired| fired.instant >= now)
                .cloned(),
        );
        let reminded = self.remind_monitors(world);
        drop(guard);
        let pilot = self
            .pilot()?
            .as_ref()
            .map(|pilot| dyn_clone::clone_box(&**pilot));
        let gone_back = self
            .pilot()?
            .as_mut()
            .map_or(Ok(()), |pilot| pilot.go_back(self));
        self.swap_captured(now, true);
        let done = reminded.and(gone_back).and_then(|()| action());
        self.swap_captured(now, false);
        *self.pilot()? = pilot;
        let mut world = self.world()?;
        world.events = events;
        world.monitors.put_back(monitors);
        done
    }
}
