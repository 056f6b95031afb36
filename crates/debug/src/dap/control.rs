//! The debug adapter's requests that run, step and pause the craft, and its reports of stops.
//!
//! [`Target`] is the craft that the editor is debugging. The editor sees each of its processors as
//! a thread, and a stop is reported in the thread of the processor that has the *focus*. A *hit* is
//! the record of the event that a breakpoint stopped at. A *flight* is a run of a command sequence.

use std::time::{Duration, Instant};

use flatsat_base::Result;
use flatsat_base::time::{MAX_TIME, MILLISECOND, Nanos};
use flatsat_executive::subscriptions::Hit;
use flatsat_executive::{Console, RunOutcome, STEP_LIMIT};
use flatsat_kernel::ElementId;

use super::requests::{Granularity, Movement, StepArguments};
use super::responses::{Event, OutputCategory, StopReason, Stopped};
use super::target::Target;
use crate::shell::{explain, time_of};
use crate::stepping::{self, StepKind};

/// The host time that one leg of a run should take. A *leg* is a stretch of the run during which
/// the server reads no request, so a request may have to wait this long.
const LEG_HOST_TIME: Duration = Duration::from_millis(40);

/// The simulated time of a run's first leg. Later legs grow or shrink towards [`LEG_HOST_TIME`].
const FIRST_LEG: Nanos = MILLISECOND;

// The exit codes of a run without debugging, which are those of the command line.
const PASSED: u8 = 0;
const FAILED: u8 = 1;
const BAD_INPUT: u8 = 2;

#[derive(Clone, Copy)]
pub enum Step {
    /// One instruction, even into an interrupt routine.
    Instruction,
    Forward(StepKind),
    BackInstruction,
    BackLine,
}

/// A request to move the craft, which has been checked and can no longer be refused.
pub enum Motion {
    StopOnEntry,
    Continue,
    Reverse,
    Pause(Option<ElementId>),
    Step(ElementId, Step),
}

impl Target {
    pub fn is_running(&self) -> bool {
        self.next_leg.is_some()
    }

    /// Checks a request to move the craft, and says what it asks for. The craft does not move yet,
    /// so that the editor can be sent its response first.
    pub fn plan(&self, movement: Movement) -> Result<Motion> {
        use Step::{BackInstruction, BackLine, Forward, Instruction};
        match movement {
            Movement::ConfigurationDone if self.stops_on_entry => Ok(Motion::StopOnEntry),
            Movement::ConfigurationDone | Movement::Continue => Ok(Motion::Continue),
            Movement::ReverseContinue => Ok(Motion::Reverse),
            Movement::Pause(pause) => {
                let thread = pause.thread_id;
                let processor = thread.and_then(|thread| self.processor_of_thread(thread).ok());
                Ok(Motion::Pause(processor))
            }
            Movement::Next(step) => {
                self.plan_step(step, Forward(StepKind::Over), Forward(StepKind::Line))
            }
            Movement::StepIn(step) => self.plan_step(step, Instruction, Forward(StepKind::Into)),
            Movement::StepOut(step) => {
                self.plan_step(step, Forward(StepKind::Out), Forward(StepKind::Out))
            }
            Movement::StepBack(step) => self.plan_step(step, BackInstruction, BackLine),
        }
    }

    /// Chooses between two steps, by whether the editor has asked for an instruction or a line.
    fn plan_step(
        &self,
        arguments: StepArguments,
        by_instruction: Step,
        by_line: Step,
    ) -> Result<Motion> {
        let processor = self.processor_of_thread(arguments.thread_id)?;
        let step = match arguments.granularity {
            Some(Granularity::Instruction) => by_instruction,
            Some(Granularity::Line) | None => by_line,
        };
        Ok(Motion::Step(processor, step))
    }

    /// Carries a motion out. A `Continue` only marks the craft as running: the server's loop then
    /// runs it, by calling [`Target::run_a_leg`].
    pub fn begin(&mut self, motion: Motion) {
        self.next_leg = None;
        // An earlier halt must not be taken for the end of this motion.
        self.client.take_halt_reason();
        match motion {
            Motion::StopOnEntry => self.report_stop(StopReason::Entry, None),
            Motion::Continue => {
                self.next_leg = Some(FIRST_LEG);
                // The editor's references to groups of variables lapse at each run and each stop.
                self.containers.clear();
            }
            Motion::Pause(processor) => {
                self.client.clear_interruption();
                self.focus = processor.or(self.focus);
                self.report_stop(StopReason::Pause, None)
            }
            Motion::Reverse => match self.simulation.reverse_continue() {
                Ok(None) => self.report_stop(StopReason::Entry, Some("the start of history")),
                outcome => self.report_outcome(outcome.map(drop)),
            },
            Motion::Step(processor, step) => {
                let outcome = self.step(processor, step);
                // A step back may have undone the step of another processor.
                let stepped = self.simulation.craft.subscriptions.last_stepped();
                self.focus = match stepped {
                    Some(stepped) if outcome.is_ok() => Some(stepped),
                    _ => Some(processor),
                };
                self.report_outcome(outcome)
            }
        }
    }

    fn step(&mut self, processor: ElementId, step: Step) -> Result<()> {
        let simulation = &mut self.simulation;
        match step {
            Step::Instruction => simulation.step(processor, 1, STEP_LIMIT).map(drop),
            Step::Forward(kind) => {
                stepping::step(simulation, processor, kind, STEP_LIMIT).map(drop)
            }
            Step::BackInstruction => simulation.step_back_once(processor),
            Step::BackLine => stepping::step_back_line(simulation, processor),
        }
    }

    /// Runs a craft that is continuing for a short while, and reports if it has stopped.
    pub fn run_a_leg(&mut self) {
        let started = Instant::now();
        let Some(leg) = self.next_leg.take() else {
            return;
        };
        let end = self.end_of_leg(leg);
        match self.simulation.run_on(end) {
            Ok(RunOutcome::Reached) => {
                self.next_leg = if started.elapsed() > LEG_HOST_TIME {
                    Some(leg / 2 + 1)
                } else {
                    Some(MAX_TIME.min(2 * leg))
                };
            }
            outcome if self.no_debug && !self.client.is_interrupted() => self.report_end(outcome),
            Ok(outcome @ (RunOutcome::FlightOver | RunOutcome::Still)) => {
                self.report_stop(StopReason::Pause, explain(outcome))
            }
            outcome => self.report_outcome(outcome.map(drop)),
        }
    }

    /// The instant at which a leg of length `leg` ends. If the craft flies no sequence, the leg
    /// counts from the craft's next event, so that idle time is skipped. If there is no next event
    /// either, this is `None`: a run with no end then reports that nothing more can happen.
    fn end_of_leg(&mut self, leg: Nanos) -> Option<Nanos> {
        let now = self.simulation.now();
        let next_event = now.max(self.simulation.next_activity());
        let start = if self.simulation.has_flight() {
            now
        } else if next_event < MAX_TIME {
            next_event
        } else {
            return None;
        };
        Some(MAX_TIME.min(start + leg))
    }

    /// Ends a run without debugging, in which an editor has no way to show a stop.
    fn report_end(&mut self, outcome: Result<RunOutcome>) {
        let exit_code = match outcome.and_then(|outcome| self.judge_run(outcome)) {
            Ok(true) => PASSED,
            Ok(false) => FAILED,
            Err(error) => {
                self.client
                    .show_line(OutputCategory::Stderr, &error.to_string());
                if error.is_finding() {
                    FAILED
                } else {
                    BAD_INPUT
                }
            }
        };
        self.client.send_event(Event::Exited { exit_code });
        self.client.send_event(Event::Terminated {});
    }

    /// Says whether a run has passed, and shows the report of any flight.
    fn judge_run(&mut self, outcome: RunOutcome) -> Result<bool> {
        if !self.simulation.has_flight() {
            return Ok(outcome != RunOutcome::Halted);
        }
        let report = self.simulation.call_function("report", Vec::new())?;
        let report = report.to_string();
        self.client.print(&report);
        // A report begins with its verdict.
        Ok(report.starts_with("PASS"))
    }

    /// Tells the editor how a run or a step has ended.
    fn report_outcome(&mut self, outcome: Result<()>) {
        let halt_reason = self.client.take_halt_reason();
        // If a request such as `pause` has interrupted the craft, that request is yet to be
        // handled, and the stop is reported then.
        if self.client.is_interrupted() {
            return;
        }
        if let Err(error) = outcome {
            let message = error.to_string();
            self.client.show_line(OutputCategory::Stderr, &message);
            self.report_stop(StopReason::Exception, Some(&message));
            return;
        }
        match halt_reason {
            Some(reason) => self.report_stop(StopReason::Exception, Some(&reason)),
            None => self.report_stop(StopReason::Step, None),
        }
    }

    /// Tells the editor that the craft has stopped. If the craft stands at a breakpoint, the
    /// breakpoint's reason and text replace `reason` and `text`, unless `reason` is a pause.
    pub fn report_stop(&mut self, reason: StopReason, text: Option<&str>) {
        let mut stopped = Stopped {
            reason,
            description: format!("at {}", time_of(&self.simulation)),
            text: text.map(String::from),
            // The first thread stands in if no processor has the focus.
            thread_id: 1,
            all_threads_stopped: true,
            hit_breakpoint_ids: None,
        };
        if reason != StopReason::Pause
            && let Some(hit) = &self.simulation.craft.breakpoint_hit
        {
            // A breakpoint that a script has set has no number in the editor.
            let breakpoint = self.breakpoints.find(hit.subscription);
            stopped.reason = match breakpoint {
                Some(breakpoint) => breakpoint.reason,
                None => StopReason::Breakpoint,
            };
            let number = breakpoint.map(|breakpoint| breakpoint.number);
            stopped.hit_breakpoint_ids = Some(Vec::from_iter(number));
            stopped.text = Some(hit.to_string());
            self.focus = self.processor_concerned(hit).or(self.focus);
        }
        if let Some(processor) = self.focus {
            stopped.thread_id = self.thread_of(processor);
        }
        // The editor's references to groups of variables lapse.
        self.containers.clear();
        self.client.send_event(Event::Stopped(stopped));
    }

    /// The processor that caused a hit, or else the first whose memory map has the element that was
    /// hit.
    fn processor_concerned(&self, hit: &Hit) -> Option<ElementId> {
        if let Some(processor) = hit.processor() {
            return Some(processor);
        }
        let directory = self.simulation.craft.directory();
        for (&processor, listing) in &directory.listings {
            if listing.map.iter().any(|(_, target)| *target == hit.element) {
                return Some(processor);
            }
        }
        None
    }
}
