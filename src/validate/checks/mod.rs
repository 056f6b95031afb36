//! The built-in checks, which apply to every craft. Each finds violations, which can be waived like a rule's.

pub mod code;
mod commands;
pub mod effects;
pub mod guest_faults;
mod starts;

use super::Time;
use super::flight::{CommandId, Flight};
use crate::Place;

/// A command is given up or rejected, on a craft that sets no deadline of its own.
pub const NOT_EXECUTED: &str = "COMMAND_NOT_EXECUTED";

const EARLY: &str = "COMMAND_EARLY";
const REPEATED: &str = "COMMAND_REPEATED";
const NO_EFFECT: &str = "COMMAND_NO_EFFECT";
const INCOMPLETE: &str = "COMMAND_INCOMPLETE";
const CODE_OVERWRITTEN: &str = "CODE_OVERWRITTEN";
const GUEST_FAULT: &str = "GUEST_FAULT";

/// The checks that no craft can replace.
pub const NAMES: [&str; 6] = [EARLY, REPEATED, NO_EFFECT, INCOMPLETE, CODE_OVERWRITTEN, GUEST_FAULT];

/// A violation of a built-in check.
pub struct Finding {
    pub check: &'static str,
    pub start: Time,
    /// `None` while it lasts.
    pub end: Option<Time>,
    pub blame: Blame,
    pub message: String,
}

/// The line that a finding is reported on.
pub enum Blame {
    Command(CommandId),
    /// A step that is no command, with its text.
    Step(Place, String),
    /// The last command that had been executed when it began, if there is one.
    LastExecuted,
}

impl Finding {
    fn instant(check: &'static str, time: Time, blame: Blame, message: String) -> Self {
        Self { check, start: time, end: Some(time), blame, message }
    }
}

impl Flight {
    /// What the built-in checks have found so far, in no order.
    pub fn findings(&self) -> Vec<Finding> {
        let mut findings = self.early_commands();
        findings.extend(self.repeated_commands());
        findings.extend(self.judge_starts().findings);
        findings.extend(self.missed_effects());
        findings.extend(self.broken_waits());
        findings.extend(self.code.findings());
        findings.extend(self.guest_faults.iter().map(guest_faults::GuestFault::finding));
        findings
    }
}
