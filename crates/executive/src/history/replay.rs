//! Replays: putting the machine back to a frame, and running it on with the logged inputs.
//!
//! A *frame* is a snapshot of the machine that history has stored. An *input* is a poke, an
//! injected message or a reset that the machine got from outside. The machine *arrives* at an
//! instant when a run stops there, and *departs* when it runs on. Inputs can belong to either
//! moment, and a replay to an instant includes only those of the arrival.

use flatsat_base::Result;
use flatsat_base::time::Nanos;
use flatsat_kernel::{ElementId, Goal, Handle, Machine, Observer, Record};

use super::{Frame, History};

/// An observer that gives each record to a function, and never halts the machine.
pub(super) struct EachRecord<F>(pub F);

impl<F: FnMut(&Record)> Observer for EachRecord<F> {
    fn observe(&mut self, records: &[Record], _: Nanos) -> Option<Nanos> {
        for record in records {
            (self.0)(record);
        }
        None
    }
}

/// An observer that ignores all records.
pub(super) struct Unobserved;

impl Observer for Unobserved {
    fn observe(&mut self, _: &[Record], _: Nanos) -> Option<Nanos> {
        None
    }
}

/// A point in time that is given by how many instructions a processor has run.
#[derive(Clone, Copy)]
pub(super) struct InstructionCount {
    pub processor: ElementId,
    /// The processor's variable `instructions`.
    pub counter: Handle,
    pub count: u64,
}

impl History {
    /// Puts the machine back to the frame at `position`.
    pub(super) fn restore_frame(&mut self, machine: &mut Machine, position: usize) {
        let frame = &self.frames[position];
        machine.restore_snapshot(&frame.snapshot);
        self.inputs.seek(frame.inputs_before);
    }

    /// The frames from which a replay can arrive at `instant`.
    pub(super) fn frames_before(&self, instant: Nanos) -> &[Frame] {
        // A frame at the instant itself may already hold the inputs of the departure.
        let given = self.inputs.given_on_arrival(instant);
        let is_usable = |frame: &Frame| frame.instant() <= instant && frame.inputs_before <= given;
        &self.frames[..self.frames.partition_point(is_usable)]
    }

    /// The position of the last frame from which a replay can arrive at `instant`.
    pub(super) fn last_frame_before(&self, instant: Nanos) -> usize {
        self.frames_before(instant).len().saturating_sub(1)
    }

    /// Runs the past again, from where the machine stands up to `end`.
    pub(super) fn replay(
        &mut self,
        machine: &mut Machine,
        end: Nanos,
        observer: &mut dyn Observer,
    ) -> Result<()> {
        self.replay_to_count(machine, end, None, observer)
    }

    /// Like [`History::replay`], but if there is a `target`, it also stops as soon as the target's
    /// processor has begun the instruction that brings it to the target's count.
    fn replay_to_count(
        &mut self,
        machine: &mut Machine,
        end: Nanos,
        target: Option<InstructionCount>,
        observer: &mut dyn Observer,
    ) -> Result<()> {
        self.replay_without_arriving(machine, end, target, observer)?;
        self.arrive(machine);
        Ok(())
    }

    /// Like [`History::replay_to_count`], but gives none of the inputs of the instant that it reaches.
    pub(super) fn replay_without_arriving(
        &mut self,
        machine: &mut Machine,
        end: Nanos,
        target: Option<InstructionCount>,
        observer: &mut dyn Observer,
    ) -> Result<()> {
        while machine.now() < end {
            if let Some(target) = target
                && machine.peek(target.counter).integer() as u64 >= target.count
            {
                break;
            }
            let from = machine.now();
            // The monitors' state is that of the present, so no frame of the past may store it.
            let observers = None;
            let until = self.depart(machine, observers).min(end);
            let ending = match target {
                Some(target) => {
                    let goal = Goal {
                        instructions: target.count,
                        or_wait: false,
                    };
                    machine.run_to_goal(target.processor, goal, until, observer)
                }
                None => machine.run_until(until, observer),
            };
            // What halted the craft or failed the first time has been shown already. It matters
            // now only if the machine cannot get past it.
            if machine.now() == from {
                ending?;
            }
        }
        Ok(())
    }

    /// Moves the machine to an instant of history.
    pub(super) fn go_to(&mut self, machine: &mut Machine, instant: Nanos) -> Result<()> {
        let position = self.last_frame_before(instant);
        let is_on_the_way = (self.frames[position].instant()..instant).contains(&machine.now());
        if !is_on_the_way {
            self.restore_frame(machine, position);
        }
        self.replay(machine, instant, &mut Unobserved)
    }

    /// Moves the machine back to where single-stepping would have left it when the processor
    /// reached the count of `target`. Returns false if that was before the start of history.
    pub(super) fn go_to_count(
        &mut self,
        machine: &mut Machine,
        target: InstructionCount,
    ) -> Result<bool> {
        let count_in =
            |frame: &Frame| machine.peek_in(&frame.snapshot, target.counter).integer() as u64;
        let frames_before = self
            .frames
            .partition_point(|frame| count_in(frame) < target.count);
        if frames_before > 0 {
            let now = machine.now();
            self.restore_frame(machine, frames_before - 1);
            self.replay_to_count(machine, now, Some(target), &mut Unobserved)?;
        } else if count_in(&self.frames[0]) == target.count {
            self.go_to(machine, self.start())?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Lets `action` move the machine in history, and then puts it back where it stood.
    pub(super) fn excursion<T>(
        &mut self,
        machine: &mut Machine,
        action: impl FnOnce(&mut Self, &mut Machine) -> T,
    ) -> T {
        // The changes that pokes have made since the last run must still reach their monitors.
        let unreported: Vec<_> = machine.unreported_changes().collect();
        let snapshot = machine.snapshot();
        let inputs_given = self.inputs.given();
        let result = action(self, machine);
        machine.restore_snapshot(&snapshot);
        self.inputs.seek(inputs_given);
        for probe in unreported {
            machine.report_watch(probe);
        }
        result
    }
}
