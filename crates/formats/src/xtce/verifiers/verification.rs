//! Follows the verifiers of one executed command, as packets come and time passes.
//!
//! Every time is in nanoseconds since the command was executed, and a window includes both its
//! ends. Most verifiers must pass within their windows. A `FailedVerifier` is the other way round:
//! the command has failed if it passes.
//!
//! In an XTCE dictionary, a *verifier* says what telemetry must show after a command. That is its
//! *evidence*, and its *window* is the span of time in which the evidence must come. Each verifier
//! belongs to a *stage* of the command, such as accepted or complete. A *parameter* is a named
//! value in telemetry.

use serde::{Deserialize, Serialize};

use super::cannot_be_checked;
use super::evidence::{Change, Evidence};
use super::latest::{DecodedPacket, LatestValues, Samples};
use crate::xtce::model::{Stage, Window};

/// How a verification stands. Once it is not pending, it never changes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// Some verifier is still waiting.
    Pending {
        /// When the next window ends. If a verifier passes meanwhile, another may end later.
        until: u64,
    },
    /// Every verifier was checked, and telemetry has shown the command's effect.
    Verified,
    /// The command has failed. The sentence says what was expected, and what was seen.
    Failed(String),
    /// Nothing failed, and yet the effect has not been shown. The sentence says why.
    Unverified(String),
}

/// The verification of one command. It needs no dictionary, so it can be checkpointed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verification {
    /// In the order of their stages, so that a `FailedVerifier` is last.
    steps: Vec<Step>,
    /// The latest values of the steps' parameters, only from packets since the execution.
    received: Samples,
    /// A sentence for each verifier that cannot be checked. With any, the command is not verified.
    #[serde(rename = "doubts")]
    unchecked: Vec<String>,
    status: Status,
}

/// A verifier that can be checked, and how far it has come.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Step {
    pub stage: Stage,
    pub title: String,
    pub evidence: Evidence,
    pub window: Window,
    pub progress: Progress,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Progress {
    Waiting,
    /// At this time the verifier passed, or its window ended.
    Ended(u64),
}

impl Step {
    fn is_waiting(&self) -> bool {
        self.progress == Progress::Waiting
    }

    fn detects_failure(&self) -> bool {
        self.stage == Stage::Failed
    }

    /// Appends the values of the step's parameters to a sentence. `link` is the words that
    /// introduce them, such as ", when".
    fn with_values(&self, sentence: String, link: &str, received: &Samples) -> String {
        let values = self.evidence.describe_values(received);
        if values.is_empty() {
            sentence
        } else {
            format!("{sentence}{link} {values}")
        }
    }
}

impl Verification {
    pub(super) fn new(steps: Vec<Step>, unchecked: Vec<String>) -> Self {
        let mut verification = Self {
            steps,
            received: Samples::new(),
            unchecked,
            status: Status::Pending { until: 0 },
        };
        verification.update_status();
        verification
    }

    /// A copy of this verification for a command that has just been executed.
    ///
    /// `latest` has the values from before the execution, and `pending` are the verifications of
    /// earlier commands that have not ended.
    pub fn begun<'a>(
        &self,
        latest: &LatestValues,
        pending: impl Iterator<Item = &'a Self>,
    ) -> Self {
        let awaited: Vec<&Change> = pending.flat_map(Self::awaited_changes).collect();
        let mut begun = self.clone();
        for step in &mut begun.steps {
            // A change counts from a baseline value, and must come on top of those that earlier
            // commands await. A `FailedVerifier` is the exception: a single step of an error
            // counter fails every command that watches it.
            let awaited = if step.detects_failure() {
                &[]
            } else {
                &awaited[..]
            };
            if let Evidence::Changes(change) = &mut step.evidence {
                change.set_baseline(latest, awaited);
            }
        }
        begun
    }

    /// How the verification stands.
    pub fn status(&self) -> &Status {
        &self.status
    }

    /// Takes in a packet that came `elapsed` after the execution. Packets must come in their order.
    pub fn receive(&mut self, packet: &DecodedPacket, elapsed: u64) -> &Status {
        if let Some(just_before) = elapsed.checked_sub(1) {
            self.advance(just_before);
        }
        if matches!(self.status, Status::Pending { .. }) {
            self.keep_values(packet);
            self.pass_steps(packet, elapsed);
        }
        &self.status
    }

    /// Moves time on, when every packet up to `elapsed` after the execution has been received.
    pub fn advance(&mut self, elapsed: u64) -> &Status {
        while let Status::Pending { until } = self.status
            && until <= elapsed
        {
            self.close_windows(until);
        }
        &self.status
    }

    /// The changes of parameters that must still come for the command to be verified.
    fn awaited_changes(&self) -> impl Iterator<Item = &Change> {
        self.steps.iter().filter_map(|step| match &step.evidence {
            Evidence::Changes(change) if step.is_waiting() && !step.detects_failure() => {
                Some(change)
            }
            _ => None,
        })
    }

    fn keep_values(&mut self, packet: &DecodedPacket) {
        for step in &mut self.steps {
            for parameter in step.evidence.parameters() {
                if let Some(sample) = packet.samples.get(&parameter.name) {
                    self.received.insert(parameter.name.clone(), sample.clone());
                }
            }
            if let Evidence::Changes(change) = &mut step.evidence
                && change.baseline.is_none()
            {
                change.baseline = packet.samples.get(&change.parameter.name).cloned();
            }
        }
    }

    /// Ends each step whose evidence telemetry shows, now that `packet` has come.
    fn pass_steps(&mut self, packet: &DecodedPacket, elapsed: u64) {
        for index in 0..self.steps.len() {
            if !self.passes(index, packet, elapsed) {
                continue;
            }
            let step = &mut self.steps[index];
            step.progress = Progress::Ended(elapsed);
            if step.detects_failure() {
                let sentence = format!(
                    "{} saw {} at {}",
                    step.title,
                    step.evidence,
                    in_seconds(elapsed)
                );
                self.status = Status::Failed(step.with_values(sentence, ", when", &self.received));
                return;
            }
        }
        self.update_status();
    }

    fn passes(&self, index: usize, packet: &DecodedPacket, elapsed: u64) -> bool {
        let step = &self.steps[index];
        // A `FailedVerifier` is watched from the moment of execution. It cannot wait for the
        // earlier verifiers to pass, because those of a failing command never do.
        let origin = if step.detects_failure() {
            Some(0)
        } else {
            self.window_origin(index)
        };
        let Some(origin) = origin else {
            return false;
        };
        if !step.is_waiting() || elapsed < origin.saturating_add(step.window.start) {
            return false;
        }
        let parameters = step.evidence.parameters();
        let is_relevant = parameters.is_empty()
            || parameters
                .iter()
                .any(|parameter| packet.samples.contains_key(&parameter.name));
        // If this packet has just passed the previous step, this step is tested too, as earlier
        // packets may have brought its values.
        let has_just_opened = origin == elapsed;
        (is_relevant || has_just_opened) && step.evidence.is_shown(packet, &self.received)
    }

    /// The time from which a step's window counts, once that is known.
    fn window_origin(&self, index: usize) -> Option<u64> {
        if index == 0 || !self.steps[index].window.follows_previous {
            return Some(0);
        }
        match self.steps[index - 1].progress {
            Progress::Waiting => None,
            Progress::Ended(time) => Some(time),
        }
    }

    /// The end of a step's window, if the step is still waiting and that time is known.
    fn deadline(&self, index: usize) -> Option<u64> {
        let step = &self.steps[index];
        if !step.is_waiting() {
            return None;
        }
        Some(self.window_origin(index)?.saturating_add(step.window.stop))
    }

    /// Ends each step whose window ends by `time` without its evidence.
    fn close_windows(&mut self, time: u64) {
        for index in 0..self.steps.len() {
            if self.deadline(index).is_none_or(|deadline| deadline > time) {
                continue;
            }
            let origin = self.window_origin(index).unwrap_or(0);
            let step = &mut self.steps[index];
            step.progress = Progress::Ended(time);
            if step.detects_failure() {
                continue;
            }
            if let Evidence::Changes(change) = &step.evidence
                && change.is_baseline_late
                && change.baseline.is_some()
            {
                // The baseline came from a packet after the command, so it may have included the
                // change already. That is no failure, but neither is it evidence.
                let cause = format!("no packet brought {} before the command", change.parameter);
                self.unchecked.push(cannot_be_checked(&step.title, cause));
                continue;
            }
            let sentence = format!(
                "{} expected {} between {} and {} after the command",
                step.title,
                step.evidence,
                in_seconds(origin.saturating_add(step.window.start)),
                in_seconds(time)
            );
            self.status =
                Status::Failed(step.with_values(sentence, "; at the end", &self.received));
            return;
        }
        self.update_status();
    }

    /// Sets the status of a command that has not failed.
    fn update_status(&mut self) {
        let next_deadline = (0..self.steps.len())
            .filter_map(|index| self.deadline(index))
            .min();
        self.status = if let Some(until) = next_deadline
            && !self.is_complete()
        {
            Status::Pending { until }
        } else if !self.unchecked.is_empty() {
            Status::Unverified(self.unchecked.join("; "))
        } else if self.steps.iter().all(Step::detects_failure) {
            Status::Unverified("its verifiers say only how it fails".into())
        } else {
            Status::Verified
        };
    }

    /// Whether telemetry has shown the command to be complete, after which it can no longer fail.
    fn is_complete(&self) -> bool {
        self.unchecked.is_empty()
            && self.steps.iter().any(|step| step.stage == Stage::Complete)
            && self
                .steps
                .iter()
                .all(|step| step.detects_failure() || !step.is_waiting())
    }
}

fn in_seconds(nanoseconds: u64) -> String {
    format!("{} s", flatsat_base::time::seconds(nanoseconds))
}
