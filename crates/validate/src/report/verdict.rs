//! The verdict on a flight. Every command that gives a verdict takes it from here.
//!
//! A *flight* is one run of the emulated spacecraft, the *craft*, under its flight rules. A
//! *waiver* is the user's written acceptance of one violation of a rule. The *faults* here are
//! failures that are injected on purpose.

use std::fmt;

use serde::Serialize;

use super::Violation;
use crate::flight::FlightOutcome;

/// Whether a flight has shown its sequences to be safe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum Verdict {
    /// Everything was flown, took effect and came to rest, and every violation is waived.
    Pass,
    /// A violation has no waiver, or something stopped the run.
    Fail,
    /// Nothing is violated, but the run ended before it could show that the sequences are safe.
    Incomplete,
}

impl Verdict {
    pub(super) fn of(
        outcome: &FlightOutcome,
        violations: &[Violation],
        shortfalls: &[Shortfall],
    ) -> Self {
        let was_stopped = matches!(outcome, FlightOutcome::Stopped(_));
        if was_stopped || !violations.iter().all(Violation::is_waived) {
            Self::Fail
        } else if shortfalls.is_empty() {
            Self::Pass
        } else {
            Self::Incomplete
        }
    }

    /// Whether this is [`Verdict::Pass`].
    pub fn is_pass(self) -> bool {
        self == Self::Pass
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Pass => "PASS",
            Self::Fail => "FAIL",
            Self::Incomplete => "INCOMPLETE",
        })
    }
}

/// Something that the run ended too soon to show.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Shortfall {
    /// The kind of thing that was still to come.
    pub cause: ShortfallCause,
    /// What was still to come, in words.
    pub message: String,
}

impl Shortfall {
    pub(super) fn new(cause: ShortfallCause, message: impl Into<String>) -> Self {
        Self {
            cause,
            message: message.into(),
        }
    }
}

/// Why a run is incomplete.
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
