//! The verdict on a flight. Every command that gives one takes it from here.

use serde::Serialize;

use super::report::{Outcome, Violation};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum Verdict {
    /// Everything was flown, took effect and came to rest, and every violation is waived.
    Pass,
    /// A violation stands, or something stopped the run.
    Fail,
    /// Nothing is violated, but the run ended before it could show that the sequence is safe.
    Incomplete,
}

/// Something that the run ended too soon to show.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Shortfall {
    pub cause: ShortfallCause,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum ShortfallCause {
    /// The user stopped the run.
    Interrupted,
    /// Commands had not been flown.
    Commands,
    /// Faults were not yet due.
    Faults,
    /// The craft was not at rest, or a command's effect was still to come.
    Activity,
}

impl Verdict {
    pub(super) fn of(
        outcome: &Outcome,
        violations: &[Violation],
        shortfalls: &[Shortfall],
    ) -> Self {
        let is_stopped = matches!(outcome, Outcome::Stopped(_));
        if is_stopped
            || violations
                .iter()
                .any(|violation| violation.waiver.is_none())
        {
            Self::Fail
        } else if shortfalls.is_empty() {
            Self::Pass
        } else {
            Self::Incomplete
        }
    }

    pub fn is_pass(self) -> bool {
        self == Self::Pass
    }
}

impl Shortfall {
    pub(super) fn new(cause: ShortfallCause, message: impl Into<String>) -> Self {
        Self {
            cause,
            message: message.into(),
        }
    }
}
