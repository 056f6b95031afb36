//! Running, stepping and stopping.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use serde_json::json;

use super::Target;
use crate::shell::explain;
use crate::shell::time_of;
use crate::stepping::{self, Stride};
use flatsat_base::Result;
use flatsat_base::time::{MAX_TIME, MILLISECOND, Nanos};
use flatsat_executive::{Console, RunOutcome, STEP_LIMIT};
use flatsat_kernel::ElementId;

/// Host time for which a request may wait while the craft runs.
const LEG_TIME: Duration = Duration::from_millis(40);

#[derive(Clone, Copy)]
pub enum Step {
    Instruction,
    Forward(Stride),
    BackInstruction,
    BackLine,
}

pub enum Motion {
    Enter,
    Continue,
    Reverse,
    Pause(Option<ElementId>),
    Step(ElementId, Step),
}

/// A `continue` under way.
pub struct Run {
    leg: Nanos,
}

pub fn step_of(command: &str, by_instruction: bool) -> Option<Step> {
    let (fine, coarse) = match command {
        "next" => (Step::Forward(Stride::Over), Step::Forward(Stride::Line)),
        "stepIn" => (Step::Instruction, Step::Forward(Stride::Into)),
        "stepOut" => (Step::Forward(Stride::Out), Step::Forward(Stride::Out)),
        "stepBack" => (Step::BackInstruction, Step::BackLine),
        _ => return None,
    };
    Some(if by_instruction { fine } else { coarse })
}

impl Target {
    pub(super) fn begin(&mut self, motion: Motion) -> Result<()> {
        (self.run, *self.client.halt.lock()) = (None, None);
        match motion {
            Motion::Enter => self.report_stop("entry", None),
            Motion::Continue => {
                self.run = Some(Run { leg: MILLISECOND });
                self.nodes.clear();
                Ok(())
            }
            Motion::Pause(processor) => {
                self.client.wants_stop.store(false, Ordering::Relaxed);
                self.focus = processor.or(self.focus);
                self.report_stop("pause", None)
            }
            Motion::Reverse => match self.simulation.reverse_continue() {
                Ok(None) => self.report_stop("entry", Some("the start of history")),
                went => self.report_end(went.map(drop)),
            },
            Motion::Step(id, step) => {
                self.focus = Some(id);
                let went = match step {
                    Step::Instruction => self.simulation.step(id, 1, STEP_LIMIT).map(drop),
                    Step::Forward(stride) => {
                        stepping::step(&mut self.simulation, id, stride, STEP_LIMIT).map(drop)
                    }
                    Step::BackInstruction => self.simulation.step_back(id, 1),
                    Step::BackLine => stepping::step_back_line(&mut self.simulation, id),
                };
                self.report_end(went)
            }
        }
    }

    pub(super) fn run_a_leg(&mut self) -> Result<()> {
        let started = Instant::now();
        let Some(Run { leg }) = self.run.take() else {
            return Ok(());
        };
        let next = self.simulation.now().max(self.simulation.next_activity());
        let end = if self.simulation.has_flight() {
            Some(self.simulation.now() + leg)
        } else {
            (next < MAX_TIME).then(|| next + leg)
        };
        match self.simulation.run_on(end.map(|end| end.min(MAX_TIME))) {
            Ok(RunOutcome::Reached) => {
                let leg = if started.elapsed() > LEG_TIME {
                    leg / 2 + 1
                } else {
                    MAX_TIME.min(2 * leg)
                };
                self.run = Some(Run { leg });
                Ok(())
            }
            Ok(rest @ (RunOutcome::FlightOver | RunOutcome::Still)) => {
                self.report_stop("pause", explain(rest))
            }
            halted => self.report_end(halted.map(drop)),
        }
    }

    /// Tells how a run or a step has ended, unless the editor has ended it and is about to be told.
    fn report_end(&mut self, outcome: Result<()>) -> Result<()> {
        let halt = self.client.halt.lock().take();
        match outcome.err().map(|error| error.to_string()) {
            _ if self.client.is_interrupted() => Ok(()),
            Some(error) => {
                self.client.output("stderr", &error);
                self.report_stop("exception", Some(&error))
            }
            None => self.report_stop(
                if halt.is_some() { "exception" } else { "step" },
                halt.as_deref(),
            ),
        }
    }

    /// Any breakpoint at which the craft stands gives its own reason.
    pub(super) fn report_stop(&mut self, reason: &str, text: Option<&str>) -> Result<()> {
        let (hit, directory) = (
            self.simulation.craft.breakpoint_hit.clone(),
            self.simulation.craft.directory(),
        );
        let hit = hit.filter(|_| reason != "pause");
        let mut body = json!({ "reason": reason, "allThreadsStopped": true });
        if let Some(hit) = &hit {
            let (reason, number) = self.breakpoints.reason_for(hit.subscription);
            (body["reason"], body["hitBreakpointIds"]) =
                (reason.into(), json!(Vec::from_iter(number)));
            let reaching = directory
                .listings
                .iter()
                .find(|(_, it)| it.map.iter().any(|(_, target)| *target == hit.element));
            self.focus = hit
                .processor()
                .or(reaching.map(|(id, _)| *id))
                .or(self.focus);
        }
        if let Some(text) = hit.map(|hit| hit.to_string()).as_deref().or(text) {
            body["text"] = text.into();
        }
        body["description"] = format!("at {}", time_of(&self.simulation)).into();
        body["threadId"] = self.focus.map_or(Ok(1), |id| self.thread(id))?.into();
        self.nodes.clear();
        self.client.event("stopped", body);
        Ok(())
    }
}
