//! A campaign's summary as text for a terminal.
//!
//! A *campaign* flies one emulated craft many times, and each of those flights is a numbered *run*.
//! A *margin* is how far a variable stayed inside a rule's limits, and a *measure* is a value that
//! the campaign records for each run. To *shrink* a run is to find the least of its injected faults
//! and varied values that still break the same rule.

use std::fmt;

use flatsat_formats::text::aligned;

use super::Summary;
use super::sections::{DISTRIBUTION_HEADINGS, distribution_row};

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.headline())?;
        writeln!(f, "{}", self.failure_rate_line())?;
        writeln!(f, "{}", self.subject_line(str::to_owned))?;
        for broken in &self.rules {
            let message = broken.message.as_deref().unwrap_or_default();
            writeln!(f, "\n{}: {}", broken.rule, broken.frequency())?;
            writeln!(f, "  run {}: {message}", broken.example)?;
            if let Some(timing) = &broken.timing {
                writeln!(f, "  {timing}")?;
            }
            for need in broken.shrunk.iter().flat_map(|shrunk| &shrunk.needs) {
                writeln!(f, "  {need}")?;
            }
            writeln!(f, "  {}", self.replay_command(broken))?;
        }
        for table in self.tables() {
            write_table(f, table.title, table.headings, table.rows)?;
        }
        for (title, distributions) in [("Margins", &self.margins), ("Measures", &self.measures)] {
            if !distributions.is_empty() {
                let rows = distributions
                    .iter()
                    .map(|(name, distribution)| distribution_row(name, distribution));
                write_table(f, title, DISTRIBUTION_HEADINGS, rows)?;
            }
        }
        Ok(())
    }
}

/// Writes aligned columns under a title. A heading that begins with `#` is of a column of numbers.
fn write_table<const COLUMNS: usize>(
    f: &mut fmt::Formatter<'_>,
    title: &str,
    headings: [&str; COLUMNS],
    rows: impl IntoIterator<Item = [String; COLUMNS]>,
) -> fmt::Result {
    let mut all_rows = vec![headings.map(|heading| heading.trim_start_matches('#').to_lowercase())];
    all_rows.extend(rows);
    let is_numeric = |column: usize| headings[column].starts_with('#');
    writeln!(f, "\n{title}")?;
    for line in aligned(&all_rows, is_numeric).lines() {
        writeln!(f, "  {line}")?;
    }
    Ok(())
}
