//! What a hunt has found, as JSON and as text.
//!
//! A *hunt* runs a craft to find the first instant at which a user's Rhai expression is true. *Time
//! zero* is the instant at which the sequence starts, after the craft's boot.

use std::collections::BTreeMap;
use std::fmt;

use flatsat_base::time::exact_seconds;
use flatsat_kernel::Value;
use serde::Serialize;

use crate::cause::{CauseKind, Explanation};
use crate::listed::Executed;

/// The result of a hunt.
#[derive(Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Report {
    /// Whether the expression became true.
    pub found: bool,
    /// Whether something halted the craft before the expression became true.
    pub halted: bool,
    /// How far the craft ran, counted from time zero.
    pub end_nanoseconds: i64,
    /// When and why the expression became true.
    #[serde(flatten)]
    pub(super) explanation: Option<Explanation>,
    /// If the cause is an instruction: its processor's count of instructions once it has run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instructions: Option<u64>,
    /// That processor's last instructions, ending with the cause.
    pub recent: Vec<Executed>,
    /// The value of each variable that the expression read, just after it became true.
    pub values: BTreeMap<String, Value>,
    /// The variables that could not be watched, and were only sampled.
    pub sampled: Vec<String>,
}

impl Report {
    fn write_heading(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(explanation) = &self.explanation else {
            let end = exact_seconds(self.end_nanoseconds);
            return if self.halted {
                writeln!(out, "A halt ended the hunt at {end} s.")
            } else {
                writeln!(out, "Not found up to {end} s.")
            };
        };
        let time = exact_seconds(explanation.nanoseconds);
        if explanation.cause == CauseKind::Start {
            writeln!(
                out,
                "It is true already at {time} s, where the hunt starts."
            )
        } else {
            writeln!(out, "Found at {time} s. It came of {explanation}")
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_heading(out)?;
        for (path, value) in &self.values {
            writeln!(out, "  {path} = {value}")?;
        }
        if let Some(count) = self.instructions {
            writeln!(
                out,
                "\nThat is its instruction number {count}. The last ones were:"
            )?;
        }
        if let Some((cause, earlier)) = self.recent.split_last() {
            for instruction in earlier {
                writeln!(out, "  {}", instruction.listed)?;
            }
            writeln!(out, "> {}", cause.listed)?;
        }
        if !self.sampled.is_empty() {
            let paths = self.sampled.join(", ");
            writeln!(
                out,
                "\nThese were sampled, so a shorter state could be missed: {paths}"
            )?;
        }
        Ok(())
    }
}
