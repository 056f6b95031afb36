//! Lists what a flight leaves open: its *shortfalls*, which it ended too soon to show and which
//! stop a pass; what it could not check; and the warnings about the state in which it ends.
//!
//! An *activity* is something that keeps the craft busy, such as a slew, as its script declares.
//! A rule is *counting* while it would be broken if the present state lasted long enough. An
//! *effect* is a state that the craft's script says a command must bring about, such as an open
//! shutter. *Verifiers* are an XTCE dictionary's statements of what telemetry must show after a
//! command. A *stem* is a command's name without its arguments. A *fault* is a failure that is
//! injected on purpose.

use std::collections::{BTreeMap, BTreeSet};

use flatsat_executive::Craft;
use flatsat_formats::text::counted;

use super::{Shortfall, ShortfallCause, Unchecked, UncheckedKind, Warning};
use crate::commands::CommandId;
use crate::flight::{Flight, FlightOutcome};
use crate::rules::{Rule, RuleKind};

impl Flight {
    pub(super) fn shortfalls(&self, craft: &Craft) -> Vec<Shortfall> {
        let mut shortfalls = Vec::new();
        if self.outcome == FlightOutcome::Interrupted {
            shortfalls.push(Shortfall::new(
                ShortfallCause::Interrupted,
                "the run was interrupted",
            ));
        }
        shortfalls.extend(self.unflown_commands());
        if self.inherited_commands > 0 {
            let commands = counted(self.inherited_commands, "command");
            let message =
                format!("the last flight left {commands} on board, which no flight has judged");
            shortfalls.push(Shortfall::new(ShortfallCause::Commands, message));
        }
        let faults_to_come = craft.events.faults_to_come();
        if faults_to_come > 0 {
            let faults = counted(faults_to_come, "fault");
            let message = format!("the run ended with {faults} not yet due");
            shortfalls.push(Shortfall::new(ShortfallCause::Faults, message));
        }
        for (index, rule) in self.checker.rules().iter().enumerate() {
            if self.should_have_ended(index) {
                shortfalls.push(Shortfall::new(
                    ShortfallCause::Activity,
                    still_under_way(rule),
                ));
            }
        }
        for id in self.commands_with_effects_to_come() {
            let command = &self.command(id).planned;
            let message = format!(
                "the effect of {} ({}) was still to come at the end",
                command.stem,
                self.line_of(command)
            );
            shortfalls.push(Shortfall::new(ShortfallCause::Activity, message));
        }
        shortfalls
    }

    fn unflown_commands(&self) -> Option<Shortfall> {
        let mut unflown = Vec::new();
        for (id, command) in self.commands() {
            // A command that was given up is a violation, and no shortfall.
            let is_given_up = self.is_settled(id) && command.cancelled.is_none();
            if command.executed.is_none() && !is_given_up {
                unflown.push(&command.planned);
            }
        }
        let first = unflown.iter().min_by_key(|command| command.earliest)?;
        let commands = counted(unflown.len(), "command");
        let message = format!(
            "{commands} had not been flown, from {} on",
            self.line_of(first)
        );
        Some(Shortfall::new(ShortfallCause::Commands, message))
    }

    fn commands_with_effects_to_come(&self) -> BTreeSet<CommandId> {
        let mut commands = BTreeSet::new();
        commands.extend(self.effects.awaited_commands());
        commands.extend(self.verifiers.awaited_commands());
        // The checks have not yet been told of the commands of the flight's last instant.
        for execution in &self.executions[self.effects.executions_taken..] {
            if self
                .command(execution.command)
                .planned
                .has_effect_declared()
            {
                commands.insert(execution.command);
            }
        }
        commands
    }

    /// Whether the activity or rule that has this index is still under way or counting, though the
    /// flight should have waited for it. Activities are kept in the list of rules.
    fn should_have_ended(&self, index: usize) -> bool {
        if !self.checker.spans.is_under_way(index) {
            return false;
        }
        match self.checker.rules()[index].kind {
            RuleKind::Activity {
                ends_by_itself: true,
            } => true,
            RuleKind::WarnAtEnd => false,
            _ => self
                .rest_status()
                .is_some_and(|status| status.waits_for.contains(&index)),
        }
    }

    /// A warning for each `warn_at_end` that holds, and for each activity or count that is still
    /// under way and is allowed to be.
    pub(super) fn warnings_of_end(&self) -> Vec<Warning> {
        let mut warnings = Vec::new();
        for (index, rule) in self.checker.rules().iter().enumerate() {
            // A breach is an interval in which a rule's condition holds. An open one still lasts.
            let breach = &self.checker.open_breaches[index];
            let message = if let (RuleKind::WarnAtEnd, Some(breach)) = (&rule.kind, breach) {
                rule.describe(&breach.values)
            } else if self.checker.spans.is_under_way(index) && !self.should_have_ended(index) {
                still_under_way(rule)
            } else {
                continue;
            };
            let mut warning = Warning::new(self.now, message);
            if let Some(breach) = breach
                && let Some(command) =
                    self.last_executed_command(breach.blame_time, &rule.blamed_stems)
            {
                warning = warning.on_line(&self.files[command.file], command.line);
            }
            warnings.push(warning);
        }
        warnings
    }

    pub(super) fn unchecked(&self, craft: &Craft) -> Vec<Unchecked> {
        let mut unchecked = self.unchecked_effects();
        // Only events that scripts had set before the flight began are counted. Neither an event
        // nor a monitor has a name, so those entries have an empty one.
        let events = craft.events.single_events_to_come(self.script_events);
        if events > 0 {
            let events = counted(events, "event");
            let message = format!("the run ended before {events} that scripts had set");
            unchecked.push(Unchecked::new(UncheckedKind::Event, "", message));
        }
        let monitors = craft.subscriptions.counting_for_scripts();
        if monitors > 0 {
            let monitors = counted(monitors, "monitor");
            let message = format!("the run ended with the `held_for` of {monitors} counting");
            unchecked.push(Unchecked::new(UncheckedKind::Event, "", message));
        }
        unchecked.extend_from_slice(&self.unchecked_rules);
        unchecked.extend_from_slice(&self.code.unchecked);
        unchecked
    }

    /// The stems whose verifiers could not be judged, and then those that have no effect declared.
    fn unchecked_effects(&self) -> Vec<Unchecked> {
        let mut undeclared_counts = BTreeMap::<&str, usize>::new();
        for (_, command) in self.commands() {
            if !command.planned.has_effect_declared() {
                *undeclared_counts.entry(&command.planned.stem).or_default() += 1;
            }
        }

        let known_beforehand = &self.verifiers.uncheckable;
        let mut stems_and_causes = known_beforehand.clone();
        for (id, cause) in self.verifiers.unverified_commands() {
            let stem = &self.command(id).planned.stem;
            let repeats_cause = |(known_stem, known_cause): &(String, String)| {
                known_stem == stem && cause.contains(known_cause)
            };
            if !known_beforehand.iter().any(repeats_cause) {
                stems_and_causes.insert((stem.clone(), cause.into()));
            }
        }

        let mut unchecked = Vec::new();
        for (stem, cause) in stems_and_causes {
            undeclared_counts.remove(stem.as_str());
            unchecked.push(Unchecked::new(
                UncheckedKind::Effect,
                &stem,
                format!("{stem}: {cause}"),
            ));
        }
        for (stem, count) in undeclared_counts {
            let message = format!(
                "{stem} has no declared effect ({})",
                counted(count, "command")
            );
            unchecked.push(Unchecked::new(UncheckedKind::Effect, stem, message));
        }
        unchecked
    }
}

fn still_under_way(rule: &Rule) -> String {
    match rule.kind {
        RuleKind::Activity { .. } => format!("{} is still under way at the end", rule.name),
        _ => format!("{} is still counting at the end", rule.name),
    }
}
