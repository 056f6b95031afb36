//! Going to another instant of history.

use std::sync::Arc;

use rhai::{Dynamic, Engine, INT};

use super::{Frame, History};
use crate::convert::duration;
use crate::errors::Outcome;
use crate::host::Host;
use crate::world::World;
use flatsat_base::refuse;
use flatsat_base::time::{Nanos, SECOND};
use flatsat_base::{Error, Result};
use flatsat_kernel::{ElementId, Goal, Handle, Machine, Observer, Record};

/// Sees each record of a replay.
pub(super) struct Onlooker<F>(pub F);

impl<F: FnMut(&Record)> Observer for Onlooker<F> {
    fn observe(&mut self, records: &[Record], _: Nanos) -> Option<Nanos> {
        records.iter().for_each(&mut self.0);
        None
    }
}

/// A processor, its count of instructions, and the count at which to stop.
type Count = (ElementId, Handle, u64);

pub(super) fn register(engine: &mut Engine, host: &Arc<Host>) {
    let own = host.clone();
    let step_back = move |name: &str, count: INT| -> Outcome {
        let Ok(count) = u64::try_from(count) else {
            refuse!("cannot step back {count} instructions")
        };
        let processor = own.world()?.processor(name)?;
        Ok(own.step_back(processor, count)?)
    };
    engine
        .register_fn("step_back", step_back.clone())
        .register_fn("step_back", move |name: &str| step_back(name, 1));
    let own = host.clone();
    engine.register_fn("go_to", move |time: Dynamic| -> Outcome {
        // The boot of a sequence's craft comes before time zero.
        let instant = match time.as_int() {
            Ok(before @ ..0) => own
                .zero()
                .checked_add_signed(before)
                .ok_or_else(|| own.before_history())?,
            _ => own.zero() + duration(&time)?,
        };
        Ok(own.go_to(instant)?)
    });
}

impl History {
    pub(super) fn enter(&mut self, machine: &mut Machine, position: usize) {
        machine.restore_snapshot(&self.frames[position].snapshot);
        self.cursor = self.frames[position].inputs;
    }

    /// The last frame from which a replay can arrive at `instant`.
    pub(super) fn frame_for(
        &self,
        instant: Nanos,
        is_fit: impl Fn(&Frame) -> bool,
    ) -> Option<usize> {
        let had_by_then =
            |it: &super::Logged| it.time < instant || it.time == instant && !it.on_leaving;
        let inputs = self.forgotten + self.inputs.partition_point(had_by_then);
        let earlier = self
            .frames
            .partition_point(|frame| frame.snapshot.now() <= instant && frame.inputs <= inputs);
        self.frames[..earlier].iter().rposition(is_fit)
    }

    /// Runs the past again up to `end`, or just past the start of the instruction that makes `count`. What halted
    /// the craft or failed the first time has been told already.
    pub(super) fn replay(
        &mut self,
        machine: &mut Machine,
        end: Nanos,
        count: Option<Count>,
        observer: &mut dyn Observer,
    ) -> Result<()> {
        let is_there = |machine: &Machine| {
            count.is_some_and(|(_, counter, count)| machine.peek(counter).integer() as u64 >= count)
        };
        while machine.now() < end && !is_there(machine) {
            let (from, until) = (machine.now(), self.leave(machine, None).min(end));
            let ran = match count {
                Some((processor, _, instructions)) => machine.run_to_goal(
                    processor,
                    Goal {
                        instructions,
                        or_wait: false,
                    },
                    until,
                    observer,
                ),
                None => machine.run_until(until, observer),
            };
            if machine.now() == from {
                ran?;
            }
        }
        self.arrive(machine);
        Ok(())
    }

    pub(super) fn go_to(&mut self, machine: &mut Machine, instant: Nanos) -> Result<()> {
        let frame = self.frame_for(instant, |_| true).unwrap_or(0);
        if !(self.frames[frame].snapshot.now()..instant).contains(&machine.now()) {
            self.enter(machine, frame);
        }
        self.replay(machine, instant, None, &mut Onlooker(|_: &Record| {}))
    }

    /// Goes to where a step that brought the count to `count` would have stood. False if that is before history.
    pub(super) fn go_to_count(
        &mut self,
        machine: &mut Machine,
        count @ (_, counter, wanted): Count,
    ) -> Result<bool> {
        let (now, count_in) = (machine.now(), |it: &Frame| {
            machine.peek_in(&it.snapshot, counter).integer() as u64
        });
        match self
            .frames
            .partition_point(|frame| count_in(frame) < wanted)
            .checked_sub(1)
        {
            Some(frame) => {
                self.enter(machine, frame);
                self.replay(machine, now, Some(count), &mut Onlooker(|_: &Record| {}))?;
            }
            None if count_in(&self.frames[0]) == wanted => self.go_to(machine, self.start())?,
            None => return Ok(false),
        }
        Ok(true)
    }
}

impl Host {
    /// The error of whatever would go back too far.
    pub fn before_history(&self) -> Error {
        let start = self
            .history_span()
            .map_or(0, |(start, _)| self.since_zero(start));
        Error::new(format!(
            "that is before the start of history, which is at {} s",
            start as f64 / SECOND as f64
        ))
    }

    /// Moves the craft within its history, and tells the monitors.
    pub(super) fn travel<T>(
        &self,
        go: impl FnOnce(&mut History, &mut Machine) -> Result<T>,
    ) -> Result<T> {
        self.open_history()?;
        let World {
            history,
            machine,
            monitors,
            events,
            stop,
            ..
        } = &mut *self.world()?;
        let Some(history) = history
            .as_mut()
            .filter(|_| !events.is_calling() && self.pilot().is_ok())
        else {
            refuse!(
                "an event cannot move the craft in time, as it is called in the middle of a run"
            )
        };
        let from = machine.now();
        let went = go(history, machine);
        monitors.jump(machine, from);
        *stop = None;
        went
    }

    /// Goes to an instant of the past without a word, or runs on to one after the present.
    pub fn go_to(&self, instant: Nanos) -> Result<()> {
        if self
            .world()
            .is_ok_and(|world| world.history.is_some() || instant < world.machine.now())
        {
            let (start, present) = self.history_span()?;
            if instant < start {
                return Err(self.before_history());
            }
            self.travel(|history, machine| history.go_to(machine, instant.min(present)))?;
        }
        while self.now()? < instant {
            self.run_until(instant)?;
            self.check_interrupt()?;
        }
        Ok(())
    }

    /// Goes to where `step` stood `count` of a processor's instructions ago.
    pub fn step_back(&self, processor: ElementId, count: u64) -> Result<()> {
        let (counter, done) = self.world()?.instructions(processor)?;
        let went = self.travel(|history, machine| match done.checked_sub(count) {
            Some(_) if count == 0 => Ok(true),
            Some(wanted) => history.go_to_count(machine, (processor, counter, wanted)),
            None => Ok(false),
        })?;
        if !went {
            return Err(self
                .before_history()
                .about(format!("cannot step back {count} instructions")));
        }
        self.world()?.stand_after_step(processor)
    }
}
