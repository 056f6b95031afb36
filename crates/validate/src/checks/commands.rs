//! The checks that each command is executed once, on time and to effect, and that each wait ends in a completion.

use std::collections::BTreeMap;

use super::effects::{Fate, Verification};
use super::{Blame, EARLY, Finding, INCOMPLETE, NO_EFFECT, REPEATED};
use crate::Time;
use crate::flight::{CommandId, Flight};
use crate::report::Seconds;
use crate::tracker::Wait;

impl Flight {
    pub(super) fn early_commands(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (id, command) in self.commands() {
            let Some(executed) = command.executed else {
                continue;
            };
            let when = match command.due {
                Some(due) if due <= executed => continue,
                Some(due) => format!("{} s before it was due", Seconds(due - executed)),
                None if command.cancelled.is_some() => {
                    "after a failed command had ended its sequence".into()
                }
                None => "before it was due".into(),
            };
            let message = format!("{} was executed {when}", command.planned.stem);
            findings.push(Finding::instant(
                EARLY,
                executed,
                Blame::Command(id),
                message,
            ));
        }
        findings
    }

    /// One finding for each command, however often it was repeated.
    pub(super) fn repeated_commands(&self) -> impl Iterator<Item = Finding> {
        let mut repeats = BTreeMap::<CommandId, Vec<Time>>::new();
        for &(time, id) in &self.repeats {
            repeats.entry(id).or_default().push(time);
        }
        repeats.into_iter().map(|(id, times)| {
            let message = format!(
                "{} was executed {} times",
                self.command(id).planned.stem,
                1 + times.len()
            );
            Finding {
                check: REPEATED,
                start: times[0],
                end: times.last().copied(),
                blame: Blame::Command(id),
                message,
            }
        })
    }

    /// One finding for each command. A replacement that has broken a wait is reported as that alone.
    pub(super) fn missed_effects(
        &self,
        broken_waits: &BTreeMap<CommandId, Finding>,
    ) -> Vec<Finding> {
        let mut findings = BTreeMap::new();
        for verification in &self.effects.verifications {
            let id = verification.command;
            let (end, cause) = match (&verification.outcome, verification.replaced) {
                (Some((time, Fate::Missed(cause))), _) => (*time, cause.clone()),
                // A sequence may change its own mind. Its author has not chosen to be overruled by another.
                (Some((time, Fate::Replaced)), Some((_, other)))
                    if other.0 != id.0 && !broken_waits.contains_key(&id) =>
                {
                    (
                        *time,
                        format!("{} before it had had its effect", self.replaced_by(other)),
                    )
                }
                _ => continue,
            };
            let message = format!("{} {cause}", self.command(id).planned.stem);
            let (start, blame) = (verification.executed, Blame::Command(id));
            findings.entry(id).or_insert(Finding {
                check: NO_EFFECT,
                start,
                end: Some(end),
                blame,
                message,
            });
        }
        findings.into_values().collect()
    }

    fn replaced_by(&self, other: CommandId) -> String {
        let other = &self.command(other).planned;
        format!(
            "was replaced by the {} of {}:{}",
            other.stem,
            self.file_of(other),
            other.line
        )
    }

    /// By the command that was waited for.
    pub(super) fn broken_waits(&self) -> BTreeMap<CommandId, Finding> {
        let mut waits = BTreeMap::<CommandId, Wait>::new();
        for number in 0..self.queues.len() {
            for wait in Wait::all_of(&self.queues, number) {
                waits.entry(wait.awaited).or_insert(wait);
            }
        }
        let mut causes = BTreeMap::new();
        for (&id, wait) in &waits {
            if let Some(cause) = self.command(id).why_incomplete(wait, &self.mission) {
                causes.insert(id, cause.to_owned());
            }
        }
        for verification in self.effects.of_activities() {
            if let Some(wait) = waits.get(&verification.command)
                && let Some(cause) = self.why_unfinished(verification, wait)
            {
                causes.entry(verification.command).or_insert(cause);
            }
        }
        let finding = |(id, cause): (CommandId, String)| {
            let message = format!("{} {cause}", self.command(id).planned.stem);
            (
                id,
                Finding::instant(INCOMPLETE, waits[&id].end, Blame::Command(id), message),
            )
        };
        causes.into_iter().map(finding).collect()
    }

    /// Flight code takes an idle device for a completion. The declared effect shows whose completion it was.
    fn why_unfinished(&self, verification: &Verification, wait: &Wait) -> Option<String> {
        if let Some((time, other)) = verification.replaced
            && time < wait.end
        {
            return Some(format!(
                "{} before the wait for it ended",
                self.replaced_by(other)
            ));
        }
        match verification.outcome {
            Some((time, Fate::Seen)) if time <= wait.end => None,
            // The effect may yet be seen in the instant at which the craft stands.
            None if wait.end >= self.now => None,
            _ => Some("had not had its effect when the wait for it ended".into()),
        }
    }
}
