//! The entries of a report that do not change its verdict: warnings, and what could not be checked.
//!
//! The report is that of one run of command sequences on an emulated craft. A *stem* is a command's
//! name without its arguments. An *effect* is a state that the craft's script says a command must
//! bring about, such as an open shutter.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Seconds;
use crate::Time;

/// Something that the reader of a report should know, though it breaks no rule.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Warning {
    /// When the warning was given.
    pub time: Seconds,
    /// The element that gave the warning.
    pub element: Option<String>,
    /// The sequence or script that the warning is about.
    pub file: Option<String>,
    /// The line of that file.
    pub line: Option<usize>,
    /// The warning, in words.
    pub message: String,
}

impl Warning {
    pub(crate) fn new(time: Time, message: impl Into<String>) -> Self {
        Self {
            time: Seconds::from_nanos(time),
            element: None,
            file: None,
            line: None,
            message: message.into(),
        }
    }

    pub(crate) fn on_line(self, file: &Path, line: usize) -> Self {
        Self {
            file: Some(file.display().to_string()),
            line: Some(line),
            ..self
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "at {} s: ", self.time)?;
        if let Some(element) = &self.element {
            write!(f, "`{element}`: ")?;
        }
        f.write_str(&self.message)?;
        if let (Some(file), Some(line)) = (&self.file, self.line) {
            write!(f, " ({file}:{line})")?;
        }
        Ok(())
    }
}

/// Something that the run could not check.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Unchecked {
    /// The kind of thing that was not checked.
    pub kind: UncheckedKind,
    /// The stem, memory, processor or rule that was not checked. It is empty for events.
    pub name: String,
    /// What was not checked and why, in words.
    pub message: String,
}

impl Unchecked {
    pub(crate) fn new(kind: UncheckedKind, name: &str, message: String) -> Self {
        Self {
            kind,
            name: name.into(),
            message,
        }
    }
}

/// The kinds of thing that a run may be unable to check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum UncheckedKind {
    /// A command has no declared effect, or has one that cannot be judged.
    Effect,
    /// Code cannot be told from data, so nothing guards it against being overwritten.
    Code,
    /// A rule was not applied, or was applied without knowing what happened in earlier flights.
    Rule,
    /// Scripts had set events that were not yet due.
    Event,
}
