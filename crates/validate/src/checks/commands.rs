//! The built-in checks that follow from what has become of each command: that it was executed
//! once, not early and to effect, and that each wait for it ended in its completion.
//!
//! A *stem* is a command's name without its arguments. An *effect* is a state that the craft's
//! script says a command must bring about, such as an open shutter. A later command *replaces* an
//! earlier one if it takes over the same device, as a second slew does. A *wait* is that of a later
//! step for a command's completion, and is *broken* if it ended without that completion.

use std::collections::BTreeMap;

use super::effects::{EffectOutcome, Verification};
use super::{Blame, CheckViolation, EARLY, INCOMPLETE, NO_EFFECT, REPEATED};
use crate::Time;
use crate::commands::{CommandId, CompletionWait};
use crate::flight::Flight;
use crate::report::Seconds;

impl Flight {
    /// A violation on a command's line. `complaint` is the rest of a sentence that begins with the
    /// command's stem.
    pub(super) fn command_violation(
        &self,
        check: &'static str,
        id: CommandId,
        start: Time,
        end: Time,
        complaint: &str,
    ) -> CheckViolation {
        CheckViolation {
            check,
            start,
            end: Some(end),
            blame: Blame::Command(id),
            message: format!("{} {complaint}", self.command(id).planned.stem),
        }
    }

    pub(super) fn early_commands(&self) -> Vec<CheckViolation> {
        let mut violations = Vec::new();
        for (id, command) in self.commands() {
            let Some(executed) = command.executed else {
                continue;
            };
            let when = match command.due {
                Some(due) if due <= executed => continue,
                Some(due) => format!(
                    "{} s before it was due",
                    Seconds::from_nanos(due - executed)
                ),
                None if command.cancelled.is_some() => {
                    "after a failed command had ended its sequence".into()
                }
                None => "before it was due".into(),
            };
            let complaint = format!("was executed {when}");
            violations.push(self.command_violation(EARLY, id, executed, executed, &complaint));
        }
        violations
    }

    /// One violation for each command, however often it was repeated.
    pub(super) fn repeated_commands(&self) -> Vec<CheckViolation> {
        let mut repeat_times = BTreeMap::<CommandId, Vec<Time>>::new();
        for repeat in &self.repeated_executions {
            repeat_times
                .entry(repeat.command)
                .or_default()
                .push(repeat.time);
        }
        let mut violations = Vec::new();
        for (id, times) in repeat_times {
            let complaint = format!("was executed {} times", 1 + times.len());
            let last = times[times.len() - 1];
            violations.push(self.command_violation(REPEATED, id, times[0], last, &complaint));
        }
        violations
    }

    /// One violation for each command that has missed any of its declared effects. A replaced
    /// command that is among the `broken_waits` is reported only there.
    pub(super) fn missed_effects(
        &self,
        broken_waits: &BTreeMap<CommandId, CheckViolation>,
    ) -> Vec<CheckViolation> {
        let mut violations = BTreeMap::new();
        for verification in &self.effects.verifications {
            let id = verification.command;
            let Some((end, outcome)) = &verification.outcome else {
                continue;
            };
            let complaint = match (outcome, verification.replaced_by) {
                (EffectOutcome::Missed(complaint), _) => complaint.clone(),
                // A sequence may change its own mind. But its author has not chosen to be
                // overruled by another sequence.
                (EffectOutcome::Replaced, Some(replacement))
                    if replacement.command.queue != id.queue && !broken_waits.contains_key(&id) =>
                {
                    let replaced = self.describe_replacement(replacement.command);
                    format!("{replaced} before it had had its effect")
                }
                _ => continue,
            };
            let violation =
                self.command_violation(NO_EFFECT, id, verification.executed, *end, &complaint);
            violations.entry(id).or_insert(violation);
        }
        violations.into_values().collect()
    }

    fn describe_replacement(&self, replacement: CommandId) -> String {
        let command = &self.command(replacement).planned;
        format!(
            "was replaced by the {} of {}",
            command.stem,
            self.line_of(command)
        )
    }

    /// The waits that ended though the awaited command had not completed, by that command.
    pub(super) fn broken_waits(&self) -> BTreeMap<CommandId, CheckViolation> {
        let mut first_waits = BTreeMap::new();
        for wait in CompletionWait::all(&self.queues) {
            first_waits.entry(wait.awaited).or_insert(wait);
        }

        let mut complaints = BTreeMap::new();
        for (&id, wait) in &first_waits {
            if let Some(complaint) = wait.failure(self.command(id), &self.mission) {
                complaints.insert(id, complaint.to_owned());
            }
        }
        // A *verification* checks one effect. These are of the commands that keep a device busy.
        for verification in self.effects.occupying_verifications() {
            if let Some(wait) = first_waits.get(&verification.command)
                && let Some(complaint) = self.why_completion_was_false(verification, wait)
            {
                complaints.entry(verification.command).or_insert(complaint);
            }
        }

        let mut violations = BTreeMap::new();
        for (id, complaint) in complaints {
            let end = first_waits[&id].end;
            violations.insert(
                id,
                self.command_violation(INCOMPLETE, id, end, end, &complaint),
            );
        }
        violations
    }

    /// Flight code takes an idle device for a completion, whichever command has left it idle. The
    /// declared effect shows whether it was the awaited command.
    fn why_completion_was_false(
        &self,
        verification: &Verification,
        wait: &CompletionWait,
    ) -> Option<String> {
        if let Some(replacement) = verification.replaced_by
            && replacement.time < wait.end
        {
            let replaced = self.describe_replacement(replacement.command);
            return Some(format!("{replaced} before the wait for it ended"));
        }
        match verification.outcome {
            Some((time, EffectOutcome::Seen)) if time <= wait.end => None,
            // The effect may yet be seen in the instant at which the craft stands.
            None if wait.end >= self.now => None,
            _ => Some("had not had its effect when the wait for it ended".into()),
        }
    }
}
