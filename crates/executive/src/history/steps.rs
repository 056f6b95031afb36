//! Stepping back, and the log of steps that lets a step back undo a step exactly.
//!
//! A processor has one count of instructions for a whole stretch of time: from just after one
//! instruction, through any wait or interrupt, to just before the next. A step can begin anywhere in
//! that stretch. So history logs the *stop* at which each step began, and a step back to that count
//! returns to the stop.
//!
//! An *input* is a poke, an injected message or a reset that the machine got from outside.

use std::collections::VecDeque;

use flatsat_base::Result;
use flatsat_base::time::{NEVER, Nanos};
use flatsat_kernel::ElementId;

use super::replay::InstructionCount;
use crate::simulation::Simulation;

/// The most steps that are logged, which take some 5 MB.
const MAX_STEPS: usize = 1 << 16;

/// Where the craft stood when a step of a processor began.
#[derive(Clone, Copy)]
pub(crate) struct StepStart {
    processor: ElementId,
    /// The processor's count of instructions.
    count: u64,
    instant: Nanos,
    /// How many inputs the machine had been given. The instant does not say that, because a run can
    /// stop between two inputs of one instant.
    inputs_given: usize,
    /// Whether the breakpoints of this instant had already stopped the craft.
    has_passed_breakpoints: bool,
}

struct LoggedStep {
    start: StepStart,
    /// The instant from which one step back undoes the whole step. It is [`NEVER`] for a run of
    /// several single instructions, and for a step whose end has been given up for a new future.
    end: Nanos,
    /// Whether a breakpoint ended the step, which may have been that of another processor.
    has_met_breakpoint: bool,
}

/// The steps that have been taken, in the order of their instants.
#[derive(Default)]
pub(super) struct StepLog(VecDeque<LoggedStep>);

impl StepLog {
    /// Forgets what steps have done after `instant`, as the craft takes another way from there.
    pub fn forget_from(&mut self, instant: Nanos) {
        let earlier_steps = self.begun_before(instant).len();
        self.0.truncate(earlier_steps);
        if let Some(last) = self.0.back_mut()
            && last.end > instant
        {
            last.end = NEVER;
        }
    }

    fn add(&mut self, step: LoggedStep) {
        self.forget_from(step.start.instant);
        if self.0.len() == MAX_STEPS {
            self.0.pop_front();
        }
        self.0.push_back(step);
    }

    /// The steps that began before `instant`, the latest first.
    fn begun_before(&self, instant: Nanos) -> impl ExactSizeIterator<Item = &LoggedStep> {
        let count = self.0.partition_point(|step| step.start.instant < instant);
        self.0.range(..count).rev()
    }

    /// The last stop before `now` from which `processor` was stepped, when it had run `count`
    /// instructions.
    fn start_at_count(&self, now: Nanos, processor: ElementId, count: u64) -> Option<StepStart> {
        let mut starts = self.begun_before(now).map(|step| step.start);
        let start = starts.find(|start| start.processor == processor && start.count <= count)?;
        (start.count == count).then_some(start)
    }
}

impl Simulation {
    /// Goes back by `count` of a processor's instructions. The craft then stands where a step of
    /// that processor began, or if none began there, where [`Simulation::step`] would have stopped.
    pub fn step_back(&mut self, processor: ElementId, count: u64) -> Result<()> {
        let counter = self.craft.instruction_counter(processor)?;
        let earlier_count = self.craft.instructions(processor)?.checked_sub(count);
        let now = self.now();
        let past = self.past()?;
        if let Some(earlier_count) = earlier_count
            && count > 0
            && let Some(start) = past
                .history
                .steps
                .start_at_count(now, processor, earlier_count)
            && self.return_to(start)?
        {
            return Ok(());
        }

        let has_arrived = self.travel(|history, machine| match earlier_count {
            None => Ok(false),
            Some(_) if count == 0 => Ok(true),
            Some(earlier_count) => {
                let target = InstructionCount {
                    processor,
                    counter,
                    count: earlier_count,
                };
                history.go_to_count(machine, target)
            }
        })?;
        if !has_arrived {
            let error = self.before_history();
            return Err(error.about(format!("cannot step back {count} instructions")));
        }
        self.craft.note_step(processor)
    }

    /// Undoes the step of a processor that has led to the craft's instant, whatever its kind. If no
    /// such step has, it goes back by one of the processor's instructions.
    pub fn step_back_once(&mut self, processor: ElementId) -> Result<()> {
        if self.undo_step(processor)? {
            return Ok(());
        }
        self.step_back(processor, 1)
    }

    /// Undoes the step of a processor that has led to the craft's instant, and says whether there
    /// was one. A breakpoint turns the user to its own processor, so a step that met a breakpoint is
    /// undone whichever processor is named.
    pub fn undo_step(&mut self, processor: ElementId) -> Result<bool> {
        let now = self.now();
        let past = self.past()?;
        let Some(step) = past.history.steps.begun_before(now).next() else {
            return Ok(false);
        };
        let start = step.start;
        let is_meant = start.processor == processor || step.has_met_breakpoint;
        if step.end != now || !is_meant {
            return Ok(false);
        }
        self.return_to(start)
    }

    /// Where a step that began now would start. It is `None` if no history is kept.
    pub(crate) fn step_start(&mut self, processor: ElementId) -> Result<Option<StepStart>> {
        if !self.has_history() {
            return Ok(None);
        }
        let inputs_given = self.past()?.history.inputs.given();
        let instant = self.now();
        Ok(Some(StepStart {
            processor,
            count: self.craft.instructions(processor)?,
            instant,
            inputs_given,
            has_passed_breakpoints: self.craft.subscriptions.passed == Some(instant),
        }))
    }

    /// Logs the step that has led from `start` to the craft's instant. With `is_one_step` false, it
    /// was a run of single instructions, of which a step back undoes only the last.
    pub(crate) fn log_step(&mut self, start: StepStart, is_one_step: bool) {
        let now = self.now();
        if let Some(history) = &mut self.history
            && now > start.instant
        {
            history.steps.add(LoggedStep {
                start,
                end: if is_one_step { now } else { NEVER },
                has_met_breakpoint: self.craft.breakpoint_hit.is_some(),
            });
        }
    }

    /// Puts the craft back to where a step began. Returns false if history no longer reaches there.
    pub(crate) fn return_to(&mut self, start: StepStart) -> Result<bool> {
        if start.instant < self.past()?.start() {
            return Ok(false);
        }
        self.travel(|history, machine| {
            history.go_to(machine, start.instant)?;
            history.inputs.repeat_until(machine, start.inputs_given);
            Ok(())
        })?;
        if start.has_passed_breakpoints {
            self.craft.subscriptions.passed = Some(start.instant);
        }
        self.craft.note_step(start.processor)?;
        Ok(true)
    }
}
