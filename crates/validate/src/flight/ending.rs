//! Decides when a flight ends.
//!
//! A flight that has been given a duration ends then. Any other ends a little after the craft has
//! come to *rest*: all its commands have been settled, their effects have been seen or missed, and
//! no activity is under way. If the craft does not come to rest, the mission's `rest_limit` ends
//! the flight.
//!
//! A command is *settled* once it has been executed, given up as overdue, or cancelled. An *effect*
//! is a state that the craft's script says a command must bring about, such as an open shutter. An
//! *activity* is something that the craft's script declares it to be busy with, such as a slew. The
//! *mission* is the craft's statement of how it is commanded, and its `linger` is how long the
//! flight goes on after rest. A flight is *handed on* if its end is saved for a next flight.

use flatsat_base::time::Nanos;

use super::{Flight, FlightOutcome};
use crate::Time;
use crate::plan::IMMEDIATE_QUEUE;
use crate::rules::{Ending, RestStatus, RuleKind};

impl Flight {
    pub(crate) fn is_over(&self) -> bool {
        self.end().is_some_and(|end| self.now >= end)
    }

    /// The latest that the flight ends as things stand. With no duration, that is not known until
    /// the commands have been settled.
    pub(super) fn end(&self) -> Option<Time> {
        if let Some(duration) = self.duration {
            return Some(duration as Time);
        }
        let linger = self.mission.linger;
        let limit = self.commands_settled_time()? + self.mission.rest_limit.max(linger);
        Some(match self.at_rest_since() {
            Some(rest) => limit.min(rest + linger),
            None => limit,
        })
    }

    /// How long the flight is likely to be, for a progress bar.
    pub(crate) fn expected_length(&self) -> Nanos {
        if let Some(duration) = self.duration {
            return duration;
        }
        let last_commands = self.queues.iter().filter_map(|queue| queue.commands.last());
        let last_due = last_commands
            .map(|command| command.planned.earliest)
            .fold(0, Time::max);
        (last_due + self.mission.linger) as Nanos
    }

    /// When the last command was settled, once all have been.
    pub(super) fn commands_settled_time(&self) -> Option<Time> {
        let mut last = 0;
        for queue in &self.queues {
            last = queue.all_settled_time()?.max(last);
        }
        Some(last)
    }

    /// When the last effect was seen or missed, once none is awaited. The `verifiers` count too:
    /// they are the dictionary's statements of what telemetry must show after a command.
    fn effects_settled_time(&self) -> Option<Time> {
        let declared = self.effects.all_settled_time()?;
        let verified = self.verifiers.all_settled_time()?;
        Some(declared.max(verified))
    }

    /// Since when the craft has been at rest, if it is.
    pub(super) fn at_rest_since(&self) -> Option<Time> {
        self.effects_settled_time()?;
        let status = self.rest_status()?;
        status.waits_for.is_empty().then_some(status.since)
    }

    /// The activities and rules that keep the flight from ending, once its commands have been
    /// settled.
    pub(crate) fn rest_status(&self) -> Option<RestStatus> {
        // Like one that is handed on, a flight with a duration does not wait for an activity that
        // only a command can end.
        let ending = if self.is_handed_on || self.duration.is_some() {
            Ending::HandedOn
        } else {
            Ending::Final
        };
        let effects_settled = self.effects_settled_time().unwrap_or(self.now);
        // Rest cannot begin before the last injected fault either.
        let settled = self
            .commands_settled_time()?
            .max(effects_settled)
            .max(self.last_fault);
        Some(self.checker.spans.rest_status(
            self.checker.rules(),
            ending,
            settled,
            self.mission.linger,
        ))
    }

    /// Notes that the operator of a live flight has quit. That is an interruption, unless the
    /// flight has reached its end, or the end that it would have had with no duration.
    pub(crate) fn note_quit(&mut self) {
        if self.outcome != FlightOutcome::Flown || self.is_over() {
            return;
        }
        // The duration is set aside, so that `is_over` goes by rest alone.
        let duration = self.duration.take();
        if !self.has_nothing_left_to_show() {
            self.outcome = FlightOutcome::Interrupted;
        }
        self.duration = duration;
    }

    fn has_nothing_left_to_show(&self) -> bool {
        let Some(status) = self.rest_status() else {
            return false;
        };
        let is_only_a_warning =
            |&rule: &usize| matches!(self.checker.rules()[rule].kind, RuleKind::WarnAtEnd);
        // The queues after that of the immediate commands belong to the engines, which run
        // sequences. A flight with no sequence has no planned end to reach.
        let mut engine_queues = self.queues.iter().skip(IMMEDIATE_QUEUE + 1);
        let has_sequence = engine_queues.any(|queue| !queue.commands.is_empty());
        status.waits_for.iter().all(is_only_a_warning) && (!has_sequence || self.is_over())
    }
}
