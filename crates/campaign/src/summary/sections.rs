//! The parts of a campaign's summary that read the same on a terminal and on a page: the headline,
//! and the headings and rows of the tables.
//!
//! A heading that begins with `#` is that of a column of numbers, which is aligned to the right.
//!
//! A *margin* is how far a variable stayed inside a rule's limits, and a *measure* is a value that
//! the campaign records for each run. A run is *judged* unless it is incomplete only because a
//! random fault was drawn for a time after its end. A *suspect* is an input with which runs fail
//! more often than chance would explain.

use flatsat_formats::text::counted;

use super::statistics::{Distribution, Rate, percent, with_unit};
use super::{BrokenRule, MessageCount, Summary};

/// The significant digits with which a margin or a measure is shown.
pub const VALUE_DIGITS: usize = 5;

pub const DISTRIBUTION_HEADINGS: [&str; 8] = [
    "Name",
    "#Runs",
    "#Least",
    "#5 %",
    "#Median",
    "#95 %",
    "#Most",
    "#Run of the least",
];

/// A table of three columns of plain text, with its title.
pub struct Table {
    pub title: &'static str,
    pub headings: [&'static str; 3],
    pub rows: Vec<[String; 3]>,
}

impl Table {
    fn of_messages(title: &'static str, heading: &'static str, counts: &[MessageCount]) -> Self {
        let row = |count: &MessageCount| {
            [
                count.runs.to_string(),
                count.example.to_string(),
                count.message.replace('\n', "; "),
            ]
        };
        Self {
            title,
            headings: ["#Runs", "#First", heading],
            rows: counts.iter().map(row).collect(),
        }
    }
}

/// The cells that go under [`DISTRIBUTION_HEADINGS`].
pub fn distribution_row(name: &str, distribution: &Distribution) -> [String; 8] {
    let show = |value| with_unit(value, VALUE_DIGITS, &distribution.unit);
    [
        name.into(),
        distribution.runs.to_string(),
        show(distribution.min),
        show(distribution.p5),
        show(distribution.median),
        show(distribution.p95),
        show(distribution.max),
        distribution.min_run.to_string(),
    ]
}

impl BrokenRule {
    /// How many runs broke the rule, and what share of the judged runs that is.
    pub(super) fn frequency(&self) -> String {
        format!(
            "{}, {}",
            counted(self.rate.count as usize, "run"),
            self.rate
        )
    }
}

impl Summary {
    pub(super) fn verdict(&self) -> &'static str {
        if self.failed + self.errors + self.timeouts > 0 {
            "FAIL"
        } else if self.has_passed() {
            "PASS"
        } else {
            "INCOMPLETE"
        }
    }

    /// The verdict and the counts behind it, in one line.
    pub(super) fn headline(&self) -> String {
        let mut counts = vec![
            (self.failed, "failed"),
            (self.incomplete, "incomplete"),
            (self.errors, "had an error"),
            (self.timeouts, "passed their limit"),
            (self.missing, "not flown"),
        ];
        // These two counts overlap, so only one is shown.
        if self.not_judged > 0 {
            counts.push((
                self.not_judged,
                "not judged, as a drawn fault fell after the end",
            ));
        } else {
            counts.push((self.ended_before_a_fault, "ended before a fault was due"));
        }
        let mut headline = format!(
            "{}: {} of {} runs passed",
            self.verdict(),
            self.passed,
            self.runs
        );
        for (count, label) in counts {
            if count > 0 {
                headline += &format!(", {count} {label}");
            }
        }
        headline
    }

    /// What was flown, such as `Flying a.seqn, b.seqn on galileo`. `show` writes a file's name.
    pub(super) fn subject_line(&self, show: impl Fn(&str) -> String) -> String {
        /// The most sequences that are named.
        const MAX_NAMED: usize = 20;

        let mut names: Vec<String> = self
            .sequences
            .iter()
            .take(MAX_NAMED)
            .map(|name| show(name))
            .collect();
        if names.is_empty() {
            names.push("no sequence".into());
        } else if self.sequences.len() > MAX_NAMED {
            names.push(format!("and {} more", self.sequences.len() - MAX_NAMED));
        }
        let sequences = names.join(", ");
        match &self.craft {
            Some(craft) => format!("Flying {sequences} on {}", show(craft)),
            None => format!("Flying {sequences}"),
        }
    }

    pub(super) fn failure_rate_line(&self) -> String {
        let rate = self.failure_rate;
        if rate.total == 0 {
            return "No run was judged".into();
        }
        format!(
            "Failure rate {}; {} to {} at 95 % confidence",
            percent(rate.fraction()),
            percent(rate.low),
            percent(rate.high)
        )
    }

    /// The command line that flies again the run chosen as the example of a broken rule.
    pub(super) fn replay_command(&self, broken: &BrokenRule) -> String {
        let mut command = format!("flatsat campaign {} --replay {}", self.file, broken.example);
        // To shrink a run is to reduce it to the faults and values that it needs to break the rule.
        if broken.shrunk.is_some() {
            let rule = shlex::try_quote(&broken.rule).unwrap_or_default();
            command += &format!(" --shrink {rule}");
        }
        command
    }

    /// The tables of messages and of suspect inputs. A table with no rows is left out.
    pub(super) fn tables(&self) -> Vec<Table> {
        let show = |rate: Rate| {
            format!(
                "{} of {} ({})",
                rate.count,
                rate.total,
                percent(rate.fraction())
            )
        };
        let mut suspect_rows = Vec::new();
        for suspect in &self.suspects {
            suspect_rows.push([
                suspect.input.clone(),
                show(suspect.with),
                show(suspect.without),
            ]);
        }
        let mut tables = vec![
            Table::of_messages("Runs with no report", "Cause", &self.causes),
            Table::of_messages("Warnings", "Warning", &self.warnings),
            Table::of_messages("Not checked", "What", &self.unchecked),
            Table {
                title: "Inputs that go with failing",
                headings: ["Input", "#Fail with it", "#Fail otherwise"],
                rows: suspect_rows,
            },
        ];
        tables.retain(|table| !table.rows.is_empty());
        tables
    }
}
