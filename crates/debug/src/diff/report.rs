//! What a comparison of two crafts has found, as JSON and as text.
//!
//! `flatsat diff` runs the crafts side by side. A *path* names a variable, a memory, a port or a
//! bus that is compared. *Time zero* is the instant at which the sequence starts, after the craft's
//! boot.

use std::fmt;

use flatsat_base::time::exact_seconds;
use flatsat_kernel::Value;
use serde::Serialize;

use crate::cause::Explanation;

/// The most paths that a note at the end of the text names. Any more are only counted.
const MAX_PATHS_IN_NOTE: usize = 8;

/// The result of a comparison.
#[derive(Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Report {
    /// Whether the crafts were compared to the end, and had no difference.
    pub same: bool,
    /// How far the crafts were compared, counted from time zero.
    pub end_nanoseconds: i64,
    /// Whether a halt ended the comparison early.
    pub halted: bool,
    /// How many paths were compared.
    pub compared: usize,
    /// The differences, in time order.
    pub differences: Vec<Difference>,
    /// How many more differences there were than are listed.
    pub unlisted: u64,
    /// The memories that differed before the run, each with its count of such addresses. Those
    /// addresses do not count as differences.
    pub unequal_memories: Vec<(String, usize)>,
    /// The paths that only one craft has.
    pub not_compared: Vec<String>,
    /// If only the first difference was asked for: its cause in each craft that changed.
    pub(super) causes: [Option<Explanation>; 2],
    /// Whether all differences were asked for, and not only the first.
    #[serde(skip)]
    pub(super) lists_all: bool,
}

/// One point at which the two crafts differ.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Difference {
    /// When the difference began, counted from time zero.
    pub nanoseconds: i64,
    /// The variable, address, port or bus that differs.
    pub path: String,
    /// The same address as a processor sees it, such as `cpu[0x4080]`, if that is another number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub processor_path: Option<String>,
    /// What the first craft did. It is null if that craft has no such change or message.
    pub first: Option<Observation>,
    /// What the second craft did. It is null if that craft has no such change or message.
    pub second: Option<Observation>,
}

/// One craft's side of a difference.
#[derive(Serialize)]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(rename = "Seen")
)]
pub struct Observation {
    /// When the craft had this value or sent this message, counted from time zero.
    pub nanoseconds: i64,
    /// The value, or the message as text.
    pub value: Value,
    /// The value as the text of the report shows it, with its unit.
    #[serde(skip)]
    pub(super) text: String,
}

impl fmt::Display for Difference {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let describe = |side: &Option<Observation>| match side {
            Some(side) if side.nanoseconds == self.nanoseconds => side.text.clone(),
            Some(side) => format!("{} at {} s", side.text, exact_seconds(side.nanoseconds)),
            None => "nothing".into(),
        };
        let path = self.processor_path.as_ref().unwrap_or(&self.path);
        let first = describe(&self.first);
        let second = describe(&self.second);
        write!(out, "{path}: {first} in the first, {second} in the second")
    }
}

impl Report {
    fn heading(&self) -> String {
        let end = exact_seconds(self.end_nanoseconds);
        let extent = match self.compared {
            1 => format!("in 1 path up to {end} s"),
            count => format!("in {count} paths up to {end} s"),
        };
        let Some(first) = self.differences.first() else {
            return format!("No difference {extent}.");
        };
        if !self.lists_all {
            return format!("They part at {} s.", exact_seconds(first.nanoseconds));
        }
        match self.differences.len() as u64 + self.unlisted {
            1 => format!("1 difference {extent}."),
            count => format!("{count} differences {extent}."),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}", self.heading())?;
        for difference in &self.differences {
            if self.lists_all {
                write!(out, "  {} s", exact_seconds(difference.nanoseconds))?;
            }
            writeln!(out, "  {difference}")?;
        }
        if self.unlisted > 0 {
            writeln!(out, "  and {} more", self.unlisted)?;
        }
        for (craft, cause) in ["first", "second"].into_iter().zip(&self.causes) {
            if let Some(cause) = cause {
                writeln!(out, "In the {craft} it came of {cause}")?;
            }
        }
        if self.halted {
            writeln!(out, "A halt ended the comparison early.")?;
        }
        let mut memories = Vec::new();
        for (path, address_count) in &self.unequal_memories {
            memories.push(format!("{path} ({address_count})"));
        }
        write_note(out, "Addresses that differed before the run", &memories)?;
        write_note(out, "In one craft only", &self.not_compared)
    }
}

/// Writes a line that lists some paths, unless there are none.
fn write_note(out: &mut fmt::Formatter<'_>, heading: &str, paths: &[String]) -> fmt::Result {
    if paths.is_empty() {
        return Ok(());
    }
    let (named, unnamed) = paths.split_at(paths.len().min(MAX_PATHS_IN_NOTE));
    write!(out, "{heading}: {}", named.join(", "))?;
    if !unnamed.is_empty() {
        write!(out, " and {} more", unnamed.len())?;
    }
    writeln!(out)
}
