//! What a run ended too soon to show, what it could not check, and the warnings of its end.

use std::collections::{BTreeMap, BTreeSet};

use super::{Outcome, Unchecked, UncheckedKind, Warning};
use crate::flight::Flight;
use crate::rules::{Form, Rule};
use crate::verdict::{Shortfall, ShortfallCause};
use flatsat_executive::Craft;
use flatsat_formats::text::counted;

impl Flight {
    pub(super) fn shortfalls(&self, faults_to_come: usize) -> Vec<Shortfall> {
        let mut shortfalls = Vec::new();
        if self.outcome == Outcome::Interrupted {
            shortfalls.push(Shortfall::new(
                ShortfallCause::Interrupted,
                "the run was interrupted",
            ));
        }
        shortfalls.extend(self.unflown_commands());
        if self.inherited_commands > 0 {
            let count = counted(self.inherited_commands, "command");
            let message =
                format!("the last flight left {count} on board, which no flight has judged");
            shortfalls.push(Shortfall::new(ShortfallCause::Commands, message));
        }
        if faults_to_come > 0 {
            let message = format!(
                "the run ended with {} not yet due",
                counted(faults_to_come, "fault")
            );
            shortfalls.push(Shortfall::new(ShortfallCause::Faults, message));
        }
        for (position, rule) in self.judge.rules.rules.iter().enumerate() {
            if self.is_unfinished(position) {
                shortfalls.push(Shortfall::new(
                    ShortfallCause::Activity,
                    still_under_way(rule),
                ));
            }
        }
        let unverified = self.executions[self.effects.executions_taken..]
            .iter()
            .map(|(_, command)| *command);
        let unverified =
            unverified.filter(|&command| self.command(command).planned.has_effect_declared());
        for command in BTreeSet::from_iter(
            self.effects
                .awaited()
                .chain(self.verifiers.awaited())
                .chain(unverified),
        ) {
            let planned = &self.command(command).planned;
            let place = format!("{}:{}", self.file_of(planned), planned.line);
            let message = format!(
                "the effect of {} ({place}) was still to come at the end",
                planned.stem
            );
            shortfalls.push(Shortfall::new(ShortfallCause::Activity, message));
        }
        shortfalls
    }

    pub(super) fn unchecked(&self, craft: &Craft) -> Vec<Unchecked> {
        let mut undeclared = BTreeMap::<&str, usize>::new();
        for (_, command) in self
            .commands()
            .filter(|(_, command)| !command.planned.has_effect_declared())
        {
            *undeclared.entry(&command.planned.stem).or_default() += 1;
        }
        let mut unchecked = Vec::new();
        let mut causes = self.verifiers.unchecked.clone();
        for (command, cause) in self.verifiers.unverified() {
            let stem = &self.command(command).planned.stem;
            if !self
                .verifiers
                .unchecked
                .iter()
                .any(|(listed, known)| listed == stem && cause.contains(known))
            {
                causes.insert((stem.clone(), cause.into()));
            }
        }
        for (stem, cause) in causes {
            undeclared.remove(stem.as_str());
            unchecked.push(Unchecked::new(
                UncheckedKind::Effect,
                &stem,
                format!("{stem}: {cause}"),
            ));
        }
        for (stem, count) in undeclared {
            let message = format!(
                "{stem} has no declared effect ({})",
                counted(count, "command")
            );
            unchecked.push(Unchecked::new(UncheckedKind::Effect, stem, message));
        }
        let events = craft.events.single_events_to_come(self.script_events);
        if events > 0 {
            let message = format!(
                "the run ended before {} that scripts had set",
                counted(events, "event")
            );
            unchecked.push(Unchecked::new(UncheckedKind::Event, "", message));
        }
        let monitors = craft.subscriptions.counting_for_scripts();
        if monitors > 0 {
            let message = format!(
                "the run ended with the `held_for` of {} counting",
                counted(monitors, "monitor")
            );
            unchecked.push(Unchecked::new(UncheckedKind::Event, "", message));
        }
        unchecked.extend(self.unchecked.iter().cloned());
        unchecked.extend(self.code.unchecked.iter().cloned());
        unchecked
    }

    fn unflown_commands(&self) -> Option<Shortfall> {
        let mut unflown = Vec::new();
        for ((queue, index), command) in self
            .commands()
            .filter(|(_, command)| command.executed.is_none())
        {
            // A command that was given up is a violation.
            if index >= self.queues[queue].settled || command.cancelled.is_some() {
                unflown.push(command);
            }
        }
        let first = &unflown
            .iter()
            .min_by_key(|command| command.planned.earliest)?
            .planned;
        let count = counted(unflown.len(), "command");
        let message = format!(
            "{count} had not been flown, from {}:{} on",
            self.file_of(first),
            first.line
        );
        Some(Shortfall::new(ShortfallCause::Commands, message))
    }

    /// Whether an activity, or a rule's count, should have ended before the flight did.
    fn is_unfinished(&self, position: usize) -> bool {
        if !self.judge.spans.is_under_way(position) {
            return false;
        }
        match self.judge.rules.rules[position].form {
            Form::Activity {
                ends_by_itself: true,
            } => true,
            Form::WarnAtEnd => false,
            _ => self
                .unrest()
                .is_some_and(|unrest| unrest.waits_for.contains(&position)),
        }
    }

    /// A warning for each state that stands at the end, and may.
    pub(super) fn standing_states(&self) -> Vec<Warning> {
        let mut warnings = Vec::new();
        for (position, rule) in self.judge.rules.rules.iter().enumerate() {
            let open = self.judge.open[position].as_ref();
            let message = match (&rule.form, open) {
                (Form::WarnAtEnd, Some(breach)) => rule.describe(&breach.values),
                _ if self.judge.spans.is_under_way(position) && !self.is_unfinished(position) => {
                    still_under_way(rule)
                }
                _ => continue,
            };
            let mut warning = Warning::new(self.now, message);
            if let Some(command) =
                open.and_then(|breach| self.last_executed(breach.blamed, &rule.blame))
            {
                warning = warning.on(&self.files[command.file], command.line);
            }
            warnings.push(warning);
        }
        warnings
    }
}

fn still_under_way(rule: &Rule) -> String {
    match rule.form {
        Form::Activity { .. } => format!("{} is still under way at the end", rule.name),
        _ => format!("{} is still counting at the end", rule.name),
    }
}
