//! Works out when a step of a sequence is due, from its time tag and the steps above it.
//!
//! Times here are `i128` nanoseconds from time zero, as a tag can name any date. They are checked
//! against the longest flight before they become a [`Time`].
//!
//! A *step* is a line of a sequence, and its *time tag* says when it is due. *Time zero* is the
//! instant at which the sequences start, after the craft's boot. A *gate* is an instant, known only
//! in flight, for which the start of a sequence waits, such as the completion of a command in
//! another sequence. A *queue* has the commands of one *engine*, a slot in which the craft runs
//! sequences. Its *anchor* is the last completion that one of its commands has waited for. *Jitter*
//! is a random delay of each command.

use std::sync::Arc;

use flatsat_base::time::DAY;
use flatsat_base::{Error, Result, SourceLocation, refuse};
use flatsat_formats::date::Date;
use flatsat_formats::sequence::{Command, Role, Timing};
use flatsat_formats::text::shown;

use super::engines::{BusyUntil, GatedTime};
use super::planner::{Cursor, Planner, SequenceRun};
use super::{Gate, MAX_FLIGHT, PlannedCommand, TimeOrigin};
use crate::Time;

/// What a sequence's `E` tags count from.
#[derive(Clone)]
pub(super) enum Epoch {
    Missing,
    Date(Date),
    /// `@EPOCH` has given a name that is not a date, on this line.
    Named(Arc<str>, SourceLocation),
}

/// When a step is due.
#[derive(Clone, Copy)]
pub(super) struct StepTime {
    pub origin: TimeOrigin,
    /// The time from the origin, or from the gate if there is one.
    pub offset: i128,
    /// The time from time zero if every wait for a completion ends at once.
    pub earliest: i128,
    /// A gate whose opening takes the place of time zero.
    pub gate: Option<Gate>,
}

impl StepTime {
    /// A time that is known before the flight.
    pub fn at(time: i128) -> Self {
        Self {
            origin: TimeOrigin::Zero,
            offset: time,
            earliest: time,
            gate: None,
        }
    }

    fn delayed_by(self, delay: impl Into<i128>) -> Self {
        let delay = delay.into();
        Self {
            offset: self.offset + delay,
            earliest: self.earliest + delay,
            ..self
        }
    }

    /// Whether the time becomes known only in flight.
    pub fn is_uncertain(self) -> bool {
        self.origin != TimeOrigin::Zero || self.gate.is_some()
    }

    pub fn as_busy_until(self) -> BusyUntil {
        BusyUntil {
            is_uncertain: self.is_uncertain(),
            earliest: self.earliest,
        }
    }

    /// The time must count from time zero or from a gate: see [`Planner::as_gate`].
    pub fn as_gated_time(self) -> GatedTime {
        GatedTime {
            gate: self.gate,
            offset: self.offset as Time,
        }
    }
}

/// Whether a step's time does not depend on the step above it.
pub(super) fn has_fixed_time(step: &Command) -> bool {
    matches!(
        step.time,
        Timing::Absolute(_) | Timing::Epoch(_) | Timing::Block(_)
    )
}

impl Planner<'_> {
    /// When a step is due. It is an error if the step cannot be flown at that time.
    pub fn time_of_step(
        &self,
        step: &Command,
        cursor: &Cursor,
        run: &SequenceRun,
    ) -> Result<StepTime> {
        let time = self.time_of_tag(step.time, cursor, run)?;
        let zero = self.plan.start;
        if time.earliest.unsigned_abs() > MAX_FLIGHT.into() {
            let days = time.earliest / i128::from(DAY);
            refuse!(
                "this is due {days} d from the start, {zero}; a flight is limited to {} d",
                MAX_FLIGHT / DAY
            );
        }
        if !has_fixed_time(step) {
            return Ok(time);
        }
        // A depth above 0 means that another sequence has started this one.
        if run.depth > 0 && time.earliest < run.start.earliest {
            refuse!(
                "this is due before its sequence is started, at {}",
                zero.after(run.start.earliest)
            );
        }
        // An engine takes its steps in file order. If a command is timed before the command above
        // it, it executes late, and the flight reports that. But directives, such as one that
        // activates a sequence, are never sent to the craft, so their order is checked here.
        let step_above = match step.role {
            Role::Activate | Role::Load => cursor.latest_step,
            Role::Command => cursor.latest_directive,
            Role::Note => i128::MIN,
        };
        if time.earliest < step_above {
            refuse!(
                "this is due before a step above it, which is due at {}",
                zero.after(step_above)
            );
        }
        Ok(time)
    }

    fn time_of_tag(&self, tag: Timing, cursor: &Cursor, run: &SequenceRun) -> Result<StepTime> {
        let zero = self.plan.start;
        Ok(match tag {
            Timing::Immediate if run.depth == 0 => StepTime::at(0),
            Timing::Immediate => run.start,
            Timing::Absolute(date) => StepTime::at(date.since(zero)),
            Timing::Epoch(offset) => {
                StepTime::at(self.epoch_of(run)?.since(zero)).delayed_by(offset)
            }
            // A `B` tag counts from the start of its own sequence.
            Timing::Block(offset) => run.start.delayed_by(offset),
            Timing::PreviousEnd(delay) if cursor.previous_is_command => {
                let completion = StepTime {
                    origin: TimeOrigin::Completion,
                    offset: 0,
                    earliest: cursor.previous.earliest,
                    gate: None,
                };
                completion.delayed_by(delay)
            }
            Timing::PreviousStart(delay) | Timing::PreviousEnd(delay) => {
                cursor.previous.delayed_by(delay)
            }
        })
    }

    fn epoch_of(&self, run: &SequenceRun) -> Result<Date> {
        match &run.epoch {
            Epoch::Date(date) => Ok(*date),
            Epoch::Missing => refuse!("an `E` tag counts from an epoch: give --epoch DATE"),
            Epoch::Named(name, location) => {
                let message = format!(
                    "the epoch `{}` has no date, and the `E` tags of {} count from it: give @EPOCH \
                     the date itself",
                    shown(name),
                    self.plan.files[run.file].display()
                );
                Err(Error::new(message).or_at(location))
            }
        }
    }

    /// Moves the next command of a queue by its jitter, if the flight has any.
    ///
    /// Jitter does not add up: later steps count from where the command would have been. It never
    /// moves a command before the previous one, or before its origin.
    pub fn with_jitter(&self, time: StepTime, cursor: &Cursor) -> StepTime {
        let Some(jitter) = self.spec.jitter else {
            return time;
        };
        let commands = &self.plan.queues[cursor.queue];
        let comes_after = |last: &PlannedCommand| {
            let has_same_origin = match time.origin {
                TimeOrigin::Zero => last.origin == TimeOrigin::Zero,
                TimeOrigin::Anchor => true,
                TimeOrigin::Completion => false,
            };
            has_same_origin
                && last.gated.is_some() == time.gate.is_some()
                && time.offset >= cursor.previous.offset
        };
        let least_offset = match commands.last() {
            Some(last) if comes_after(last) => last.offset.into(),
            _ => time.offset.min(0),
        };
        let delay = jitter.delay(self.spec.seed, cursor.queue, commands.len());
        time.delayed_by(i128::from(delay).max(least_offset - time.offset))
    }

    /// Restates a time of `queue` so that it holds in any queue. A completion or an anchor has a
    /// meaning only in its own queue, so it becomes a gate on that queue's last command.
    pub fn as_gate(&self, queue: usize, time: StepTime) -> StepTime {
        let command_count = self.plan.queues[queue].len();
        if time.origin == TimeOrigin::Zero || command_count == 0 {
            return time;
        }
        let gate = Gate {
            queue,
            index: command_count - 1,
            origin: time.origin,
        };
        StepTime {
            origin: TimeOrigin::Zero,
            gate: Some(gate),
            ..time
        }
    }
}
