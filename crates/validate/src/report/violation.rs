//! A violation as a report has it, and the waivers that a report lists.
//!
//! A *waiver* is the user's written acceptance of one violation of a rule. A *step* is a line of a
//! command sequence.

use std::collections::BTreeMap;
use std::fmt;

use flatsat_formats::date::Date;
use flatsat_kernel::Value;
use serde::Serialize;

use super::text::assignments;
use super::{Overrun, Seconds, date_as_text};

/// A time during which a flight rule or a built-in check was broken.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Violation {
    /// The name of the rule or of the check.
    pub rule: String,
    /// When the violation began.
    pub start: Seconds,
    /// When the violation ended, or when the run did.
    pub end: Seconds,
    /// The violation had not ended when the run did.
    pub open: bool,
    /// The date of the start.
    #[serde(serialize_with = "date_as_text")]
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub date: Date,
    /// The spacecraft clock's reading at the start, if the craft has a clock.
    pub clock: Option<String>,
    /// The sequence that has the step to blame.
    pub file: Option<String>,
    /// The line of that step.
    pub line: Option<usize>,
    /// The step on that line.
    pub command: Option<String>,
    /// What was wrong, in words.
    pub message: String,
    /// By how much a timing rule was broken.
    pub timing: Option<Overrun>,
    /// The rule's position among the flight's rules, several of which can share a name. A built-in
    /// check or a `command_deadline` has none.
    #[serde(skip)]
    pub(crate) rule_index: Option<usize>,
    /// The values of the variables that the rule shows, by their paths.
    pub values: BTreeMap<String, Value>,
    /// The worst value in each direction in which a variable could make the violation worse.
    #[serde(skip)]
    pub(crate) extremes: Vec<Extreme>,
    /// The waiver that accepts the violation.
    pub waiver: Option<WaiverEntry>,
    /// The command line that opens the shell just after the start.
    pub shell: Option<String>,
}

/// The furthest that a variable went past its bound in one violation.
pub(crate) struct Extreme {
    pub variable: String,
    /// Rounded as the report shows it, since a waiver's `worst` may be copied from there.
    pub value: f64,
    pub is_too_high: bool,
    /// The `file:line` of a command that came after the violation had begun, and after which the
    /// variable went further.
    pub worsened_by: Option<String>,
}

/// A waiver, as its file states it.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct WaiverEntry {
    /// The file of waivers.
    pub file: String,
    /// The line on which the waiver begins.
    pub line: usize,
    /// The rule that is waived.
    pub rule: String,
    /// Why the violation is acceptable.
    pub reason: String,
}

/// A waiver that accepts no violation.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct UnusedWaiver {
    /// The waiver itself.
    #[serde(flatten)]
    pub waiver: WaiverEntry,
    /// Why the waiver accepts no violation.
    pub cause: String,
}

impl Violation {
    /// Whether a waiver accepts the violation.
    pub fn is_waived(&self) -> bool {
        self.waiver.is_some()
    }

    /// When the violation was, such as `from 1.000 s to 2.500 s`.
    pub fn interval(&self) -> String {
        if self.open {
            format!("from {} s to the end", self.start)
        } else if self.end == self.start {
            format!("at {} s", self.start)
        } else {
            format!("from {} s to {} s", self.start, self.end)
        }
    }

    /// The start as a date, and on the spacecraft clock.
    pub(super) fn date_and_clock(&self) -> String {
        match &self.clock {
            Some(clock) => format!("{}, clock {clock}", self.date),
            None => self.date.to_string(),
        }
    }
}

/// Writes the violation's paragraph of the text report.
impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let waived = if self.is_waived() { " (waived)" } else { "" };
        writeln!(f, "{}{waived}: {}", self.rule, self.message)?;
        if let (Some(file), Some(line), Some(command)) = (&self.file, self.line, &self.command) {
            writeln!(f, "  line    {file}:{line}  {command}")?;
        }
        writeln!(
            f,
            "  when    {}; {}",
            self.interval(),
            self.date_and_clock()
        )?;
        if let Some(timing) = &self.timing {
            writeln!(f, "  timing  {}", timing.message)?;
        }
        if !self.values.is_empty() {
            writeln!(f, "  values  {}", assignments(&self.values).join(", "))?;
        }
        if let Some(command) = &self.shell {
            writeln!(f, "  shell   {command}")?;
        }
        if let Some(waiver) = &self.waiver {
            writeln!(
                f,
                "  waiver  {}:{}  {}",
                waiver.file, waiver.line, waiver.reason
            )?;
        }
        Ok(())
    }
}
