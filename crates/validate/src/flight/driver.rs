//! How a simulation drives its flight. Before each stretch of the run it has the flight deliver the
//! commands that are due, and after each it has the flight take in what has happened.
//!
//! A *flight* is one run of the emulated spacecraft, the *craft*, under its flight rules. *Time
//! zero* is the instant at which the sequences start, after the craft's boot. The *starting values*
//! are those that the user gives variables then. A command is *settled* once it has been executed,
//! given up as overdue, or cancelled. An *activity* is something that the craft's script declares
//! it to be busy with, such as a slew. The craft is *at rest* when its commands are settled and
//! nothing is under way, and the flight ends the mission's `linger` after that.

use flatsat_base::Result;
use flatsat_base::time::{DAY, NEVER, Nanos, SECOND};
use flatsat_executive::{Observation, SequenceDriver, Simulation};
use flatsat_kernel::Policy;

use super::{Flight, FlightOutcome};
use crate::plan::MAX_FLIGHT;
use crate::report::Warning;
use crate::{Time, starting_state};

/// The craft is run in *legs*, and after each the flight looks at whether it is over. This is the
/// longest leg.
const LONGEST_LEG: Time = 60 * SECOND as Time;

/// Each violation and each logged change is kept for the report. So a flight that has more than
/// these is stopped, before it takes all the memory.
const MAX_VIOLATIONS: usize = 100_000;
const MAX_CHANGES: usize = 5_000_000;

impl SequenceDriver for Flight {
    fn deliver_due(&mut self, simulation: &mut Simulation) -> Result<Nanos> {
        // A command that waits for another is due as soon as a script reports on that one. The run
        // must then pause, so that the command can be delivered in that instant. A command can wait
        // if the craft stores no commands, or if a sequence's start waits for a completion.
        self.setup.lock().pauses_on_report =
            !self.mission.stores_commands || self.has_starts_that_wait;
        self.collect_reports(simulation)?;
        self.start_watching(simulation)?;

        let mut next = self.deliver_commands(simulation)?;
        // The starting values are set, and the rules begin, at time zero.
        if self.now < 0 {
            next = next.min(0);
        }
        if next == Time::MAX {
            return Ok(NEVER);
        }
        Ok(simulation.zero().saturating_add_signed(next))
    }

    fn collect_reports(&mut self, simulation: &mut Simulation) -> Result<()> {
        if !simulation.is_in_the_past() {
            self.now = simulation.since_zero(simulation.now());
        }
        // The checker keeps the reports of the rules' monitors. The rest are about effects: the
        // states that commands must bring about.
        let reports_for_effects = self.checker.take_monitor_reports(simulation);
        // An incident is a logged event that has to be judged, such as an overwrite of code.
        let incidents = simulation.craft.subscriptions.take_incidents();
        for incident in &incidents {
            simulation.log_observation(|| Observation::Incident(incident.clone()));
        }
        self.update_last_fault(simulation);
        // The spans in which activities went on are forgotten once they are old, with two
        // exceptions. Going back in time needs them. And once all commands are settled, any span
        // may decide when a flight with no set length ends.
        let rest_decides_end = self.duration.is_none() && self.commands_settled_time().is_some();
        if !simulation.has_history() && !rest_decides_end {
            self.checker
                .spans
                .forget_before(self.now - self.mission.linger);
        }
        self.take_script_reports(simulation)?;
        self.advance_checks(simulation, reports_for_effects, &incidents)?;
        self.stop_if_past_a_limit();
        Ok(())
    }

    fn next_leg_end(&self, simulation: &Simulation) -> Option<Nanos> {
        let now = simulation.since_zero(simulation.now());
        let end = self.end().unwrap_or(Time::MAX);
        if now >= end {
            return None;
        }
        // If the craft comes to rest during the leg, the flight ends no sooner than `linger` later.
        let is_end_known = self.duration.is_some() || self.at_rest_since().is_some();
        let length = if is_end_known {
            LONGEST_LEG
        } else {
            LONGEST_LEG.min(self.mission.linger)
        };
        Some(
            simulation
                .zero()
                .saturating_add_signed(end.min(now + length)),
        )
    }

    fn end_at(&mut self, time: i64) {
        self.duration = Some(time.max(0) as Nanos);
    }

    /// The outcome is `Flown` for as long as nothing has cut the flight short.
    fn is_stopped(&self) -> bool {
        self.outcome != FlightOutcome::Flown
    }

    fn stop_reason(&self) -> Option<String> {
        match &self.outcome {
            FlightOutcome::Stopped(reason) => Some(reason.clone()),
            FlightOutcome::Flown | FlightOutcome::Interrupted => None,
        }
    }

    fn stop(&mut self, reason: String) {
        self.outcome = FlightOutcome::Stopped(reason);
    }

    fn rewind(
        &mut self,
        simulation: &mut Simulation,
        observations: Vec<Observation>,
    ) -> Result<()> {
        let now = simulation.since_zero(simulation.now());
        self.now = now;
        // A halt or a failure before this instant is part of the new future too.
        self.outcome = match (&self.outcome, simulation.notices.first_stop_before(now)) {
            (FlightOutcome::Stopped(_), Some(reason)) => FlightOutcome::Stopped(reason.into()),
            _ => FlightOutcome::Flown,
        };
        // A flight that goes on from another has no starting values of its own.
        if now <= 0 && self.mission.earlier_commands.is_empty() {
            self.needs_starting_values_again = true;
            self.default_values.clear();
        }
        self.update_last_fault(simulation);
        self.checker.cut_off_logs(&simulation.craft, now);
        self.cut_off_deliveries(now);
        self.executions.retain(|execution| execution.time < now);
        self.rebuild_index_of_executions();
        self.repeated_executions.retain(|repeat| repeat.time < now);

        self.warnings
            .retain(|warning| warning.time.nanoseconds < now);
        self.judge_again(simulation, observations)
    }
}

impl Flight {
    /// Starts whichever monitors are now needed and have not been started, and at time zero sets
    /// the starting values.
    fn start_watching(&mut self, simulation: &mut Simulation) -> Result<()> {
        self.effects.watch_new_variables(&mut simulation.craft)?;
        // Verifiers look in the downlink for what confirms a command.
        self.verifiers
            .listen(&mut simulation.craft, &self.mission)?;
        // In a chain of flights, the rules and checks also apply in the gap before time zero.
        if self.now >= 0 || self.checker.has_begun() {
            // This starts the check for changes to the processors' code.
            self.code.begin(&mut simulation.craft, self.now);
        }
        if self.now < 0 {
            return Ok(());
        }
        if std::mem::take(&mut self.needs_starting_values_again) || !self.checker.has_begun() {
            starting_state::apply(simulation, &self.starting_values)?;
            self.default_values =
                starting_state::left_at_default(&simulation.craft, &self.starting_values);
        }
        self.checker
            .begin(&mut simulation.craft, self.now, self.logs_changes)
    }

    /// Notes when the latest injected fault so far was due.
    fn update_last_fault(&mut self, simulation: &Simulation) {
        self.last_fault = match simulation.craft.events.last_fault() {
            Some(instant) => simulation.since_zero(instant),
            None => 0,
        };
    }

    /// Takes in what scripts have reported: what has become of commands, warnings and halts.
    pub(super) fn take_script_reports(&mut self, simulation: &mut Simulation) -> Result<()> {
        let reports = std::mem::take(&mut self.setup.lock().command_reports);
        for report in reports {
            self.note_command_status(
                simulation.since_zero(report.instant),
                report.tag,
                report.status,
            );
        }
        self.advance_queues(simulation)?;
        for notice in simulation.notices.take() {
            if notice.policy != Policy::Warn && self.outcome == FlightOutcome::Flown {
                self.stop(notice.stop_reason());
            }
            self.warn(Warning {
                element: notice.element,
                ..Warning::new(notice.time, notice.message)
            });
        }
        Ok(())
    }

    fn stop_if_past_a_limit(&mut self) {
        let violations = self.checker.ended_breaches.len()
            + self.repeated_executions.len()
            + self.code.violation_count();
        // `give_up` is how long a command may be overdue.
        let latest_end = MAX_FLIGHT as Time + self.mission.give_up + self.mission.linger;
        let reason = if violations > MAX_VIOLATIONS {
            format!("it has passed its limit of {MAX_VIOLATIONS} violations")
        } else if self.code.change_count > MAX_CHANGES {
            format!("it has passed its limit of {MAX_CHANGES} changes to code")
        } else if self.checker.changes.len() > MAX_CHANGES {
            format!("it has passed its limit of {MAX_CHANGES} changes for --events")
        } else if self.now > latest_end {
            format!("a flight is limited to {} d", MAX_FLIGHT / DAY)
        } else {
            return;
        };
        self.stop(reason);
    }
}
