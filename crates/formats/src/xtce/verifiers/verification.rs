//! The verifiers of one executed command, as packets come and time passes.
//!
//! Every time is in nanoseconds since the execution, and a window includes both of its ends.

use serde::{Deserialize, Serialize};

use super::evidence::{Change, Evidence, Samples};
use crate::xtce::latest::{DecodedPacket, LatestValues};
use crate::xtce::model::{Stage, Window};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// The next window ends at `until`. If a packet passes a verifier meanwhile, another may end later.
    Pending { until: u64 },
    /// Every verifier was checked, and telemetry has shown the command's effect.
    Verified,
    /// With what was expected, and what was seen.
    Failed(String),
    /// Nothing failed, and yet the effect has not been shown. With the reason.
    Unverified(String),
}

/// It holds all that it needs, so it can be saved and go on without the dictionary.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verification {
    /// In the order of their stages, so that a `FailedVerifier` is last.
    steps: Vec<Step>,
    /// The latest values of the steps' parameters, from packets after the execution alone.
    received: Samples,
    /// Why it cannot end as verified.
    doubts: Vec<String>,
    status: Status,
}

/// A verifier that can be checked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub stage: Stage,
    pub title: String,
    pub evidence: Evidence,
    pub window: Window,
    pub progress: Progress,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Progress {
    Waiting,
    /// At this time it passed, or its window ended without failing the command.
    Ended(u64),
}

impl Verification {
    pub(super) fn new(steps: Vec<Step>, doubts: Vec<String>) -> Self {
        let mut verification = Self {
            steps,
            received: Samples::new(),
            doubts,
            status: Status::Pending { until: 0 },
        };
        verification.update_status();
        verification
    }

    /// The verification of an execution. `latest` is from before that, and `pending` are those of earlier commands.
    pub fn begun<'a>(
        &self,
        latest: &LatestValues,
        pending: impl Iterator<Item = &'a Self>,
    ) -> Self {
        let awaited = Vec::from_iter(pending.flat_map(Self::awaited_changes));
        let mut begun = self.clone();
        for step in &mut begun.steps {
            if let Evidence::Changes(change) = &mut step.evidence {
                // One step of a count of failures is enough to fail.
                change.begin(
                    latest,
                    awaited
                        .iter()
                        .copied()
                        .filter(|_| step.stage != Stage::Failed),
                );
            }
        }
        begun
    }

    fn awaited_changes(&self) -> impl Iterator<Item = &Change> {
        self.steps.iter().filter_map(|step| match &step.evidence {
            Evidence::Changes(change)
                if step.progress == Progress::Waiting && step.stage != Stage::Failed =>
            {
                Some(change)
            }
            _ => None,
        })
    }

    /// Once it is not pending, it never changes.
    pub fn status(&self) -> &Status {
        &self.status
    }

    /// Takes in a packet that came `elapsed` after the execution. Packets must be given in their order.
    pub fn receive(&mut self, packet: &DecodedPacket, elapsed: u64) -> &Status {
        if let Some(just_before) = elapsed.checked_sub(1) {
            self.advance(just_before);
        }
        if !matches!(self.status, Status::Pending { .. }) {
            return &self.status;
        }
        self.keep_values(packet);
        for index in 0..self.steps.len() {
            if !self.is_shown(index, packet, elapsed) {
                continue;
            }
            let step = &mut self.steps[index];
            step.progress = Progress::Ended(elapsed);
            if step.stage == Stage::Failed {
                let sentence = format!(
                    "{} saw {} at {}",
                    step.title,
                    step.evidence,
                    seconds(elapsed)
                );
                self.status = Status::Failed(with_values(sentence, ", when", step, &self.received));
                return &self.status;
            }
        }
        self.update_status();
        &self.status
    }

    /// Says that every packet up to `elapsed` after the execution has been given.
    pub fn advance(&mut self, elapsed: u64) -> &Status {
        while let Status::Pending { until } = self.status
            && until <= elapsed
        {
            self.close_windows(until);
        }
        &self.status
    }

    fn keep_values(&mut self, packet: &DecodedPacket) {
        for step in &mut self.steps {
            for parameter in step.evidence.parameters() {
                if let Some(sample) = packet.values.get(&parameter.name) {
                    self.received.insert(parameter.name.clone(), sample.clone());
                }
            }
            if let Evidence::Changes(change) = &mut step.evidence
                && change.from.is_none()
            {
                change.from = packet.values.get(&change.parameter.name).cloned();
            }
        }
    }

    /// The time from which a step's window counts, once that is known.
    fn origin(&self, index: usize) -> Option<u64> {
        if !self.steps[index].window.follows_previous || index == 0 {
            return Some(0);
        }
        match self.steps[index - 1].progress {
            Progress::Waiting => None,
            Progress::Ended(time) => Some(time),
        }
    }

    /// The end of a step's window, if it is still waiting and that is known.
    fn deadline(&self, index: usize) -> Option<u64> {
        let step = self
            .steps
            .get(index)
            .filter(|step| step.progress == Progress::Waiting)?;
        Some(self.origin(index)?.saturating_add(step.window.stop))
    }

    fn is_shown(&self, index: usize, packet: &DecodedPacket, elapsed: u64) -> bool {
        let step = &self.steps[index];
        // A command that fails never passes its other verifiers, so a failure cannot wait for those.
        let origin = if step.stage == Stage::Failed {
            Some(0)
        } else {
            self.origin(index)
        };
        let Some(start) = origin.map(|origin| origin.saturating_add(step.window.start)) else {
            return false;
        };
        let parameters = step.evidence.parameters();
        let is_news = parameters.is_empty()
            || parameters
                .iter()
                .any(|parameter| packet.values.contains_key(&parameter.name));
        // Values that came while a step waited for the one before it count as soon as that has passed.
        let has_just_opened = origin == Some(elapsed);
        step.progress == Progress::Waiting
            && start <= elapsed
            && (is_news || has_just_opened)
            && step.evidence.is_shown(packet, &self.received)
    }

    fn close_windows(&mut self, time: u64) {
        for index in 0..self.steps.len() {
            if self.deadline(index).is_none_or(|deadline| deadline > time) {
                continue;
            }
            let start = self
                .origin(index)
                .unwrap_or(0)
                .saturating_add(self.steps[index].window.start);
            let step = &mut self.steps[index];
            step.progress = Progress::Ended(time);
            match &step.evidence {
                _ if step.stage == Stage::Failed => {}
                // The first value may have had the change in it already.
                Evidence::Changes(change) if change.lacks_start && change.from.is_some() => {
                    let cause =
                        format!("no packet brought {} before the command", change.parameter);
                    self.doubts
                        .push(format!("{} cannot be checked: {cause}", step.title));
                }
                evidence => {
                    let window = format!(
                        "between {} and {} after the command",
                        seconds(start),
                        seconds(time)
                    );
                    let sentence = format!("{} expected {evidence} {window}", step.title);
                    self.status =
                        Status::Failed(with_values(sentence, "; at the end", step, &self.received));
                    return;
                }
            }
        }
        self.update_status();
    }

    fn update_status(&mut self) {
        let expected = Vec::from_iter(self.steps.iter().filter(|step| step.stage != Stage::Failed));
        // A command that is complete can no longer fail.
        let is_complete = self.doubts.is_empty()
            && expected.iter().any(|step| step.stage == Stage::Complete)
            && expected
                .iter()
                .all(|step| step.progress != Progress::Waiting);
        let next_deadline = (0..self.steps.len())
            .filter_map(|index| self.deadline(index))
            .min();
        self.status = match next_deadline {
            Some(until) if !is_complete => Status::Pending { until },
            _ if !self.doubts.is_empty() => Status::Unverified(self.doubts.join("; ")),
            _ if expected.is_empty() => {
                Status::Unverified("its verifiers say only how it fails".into())
            }
            _ => Status::Verified,
        };
    }
}

fn with_values(sentence: String, link: &str, step: &Step, received: &Samples) -> String {
    match step.evidence.observed(received) {
        observed if observed.is_empty() => sentence,
        observed => format!("{sentence}{link} {observed}"),
    }
}

fn seconds(nanoseconds: u64) -> String {
    format!("{} s", nanoseconds as f64 / 1e9)
}
