//! What a comparison has found.

use std::fmt;

use serde::Serialize;

use crate::cause::Account;
use flatsat_base::time::exact_seconds;
use flatsat_kernel::Value;

/// Paths that a note names before it only counts them.
const NAMED: usize = 8;

#[derive(Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Report {
    pub same: bool,
    /// From time zero, how far they were compared.
    pub end_nanoseconds: i64,
    /// A halt has ended the comparison early.
    pub halted: bool,
    /// How many paths.
    pub compared: usize,
    /// In time order.
    pub differences: Vec<Difference>,
    pub unlisted: u64,
    /// Memories that differ from the start, each with the count of such addresses. That is no difference yet.
    pub unequal_memories: Vec<(String, usize)>,
    /// Paths that only one craft has.
    pub not_compared: Vec<String>,
    /// Where only the first is asked for: what brought it about in each craft that changed.
    pub causes: [Option<Account>; 2],
    #[serde(skip)]
    pub is_list: bool,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Difference {
    /// From time zero.
    pub nanoseconds: i64,
    pub path: String,
    /// `None` where that run has no such change or message.
    pub first: Option<Seen>,
    pub second: Option<Seen>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Seen {
    pub nanoseconds: i64,
    pub value: Value,
    #[serde(skip)]
    pub text: String,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, second] = [&self.first, &self.second].map(|seen| match seen {
            Some(seen) if seen.nanoseconds == self.nanoseconds => seen.text.clone(),
            Some(seen) => format!("{} at {} s", seen.text, exact_seconds(seen.nanoseconds)),
            None => "nothing".into(),
        });
        write!(
            f,
            "{}: {first} in the first, {second} in the second",
            self.path
        )
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (end, compared) = (exact_seconds(self.end_nanoseconds), self.compared);
        match self.differences.first() {
            None => writeln!(f, "No difference in {compared} paths up to {end} s.")?,
            Some(_) if self.is_list => {
                let count = self.differences.len() as u64 + self.unlisted;
                writeln!(
                    f,
                    "{count} difference{} in {compared} paths up to {end} s.",
                    if count == 1 { "" } else { "s" }
                )?;
            }
            Some(first) => writeln!(f, "They part at {} s.", exact_seconds(first.nanoseconds))?,
        }
        for difference in &self.differences {
            let time = if self.is_list {
                format!("{} s  ", exact_seconds(difference.nanoseconds))
            } else {
                String::new()
            };
            writeln!(f, "  {time}{difference}")?;
        }
        if self.unlisted > 0 {
            writeln!(f, "  and {} more", self.unlisted)?;
        }
        for (which, cause) in ["first", "second"].into_iter().zip(&self.causes) {
            cause
                .iter()
                .try_for_each(|cause| writeln!(f, "In the {which} it came of {cause}"))?;
        }
        if self.halted {
            writeln!(f, "A halt ended the comparison early.")?;
        }
        let memories: Vec<_> = self
            .unequal_memories
            .iter()
            .map(|(path, count)| format!("{path} ({count})"))
            .collect();
        for (heading, paths) in [
            ("Addresses that differed before the run", &memories),
            ("In one craft only", &self.not_compared),
        ] {
            let more = paths
                .len()
                .checked_sub(NAMED + 1)
                .map(|more| format!(" and {} more", more + 1))
                .unwrap_or_default();
            if !paths.is_empty() {
                writeln!(
                    f,
                    "{heading}: {}{more}",
                    paths[..paths.len().min(NAMED)].join(", ")
                )?;
            }
        }
        Ok(())
    }
}
