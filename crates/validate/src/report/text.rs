//! A report as text for a terminal, and the sentences that its other forms share with that.
//!
//! The report is that of one run of command sequences on an emulated craft, under its flight rules.
//! A *waiver* is the user's written acceptance of one violation of a rule. A rule is *unexercised*
//! if the state that it is about never changed.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use flatsat_formats::text::{aligned, counted};
use flatsat_kernel::Value;

use super::{Report, Seconds, StartingState, UnusedWaiver};
use crate::rules::rounded;

const ASSIGNMENTS_PER_LINE: usize = 4;

/// Each variable as `path = value`.
pub(super) fn assignments(variables: &BTreeMap<String, Value>) -> Vec<String> {
    let assignment = |(path, value)| format!("{path} = {}", rounded(value));
    variables.iter().map(assignment).collect()
}

fn time_or_never(time: Option<Seconds>) -> String {
    match time {
        Some(time) => time.to_string(),
        None => "never".into(),
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.headline())?;
        if let Some(reason) = &self.stopped {
            writeln!(f, "The run ended early: {reason}")?;
        }
        for shortfall in &self.incomplete {
            writeln!(f, "Incomplete: {}", shortfall.message)?;
        }
        writeln!(f, "\nCraft   {}", self.craft)?;
        writeln!(f, "Start   {}", self.start)?;
        writeln!(
            f,
            "Flown   {} s, {} instructions",
            self.simulated_seconds, self.instructions
        )?;
        writeln!(f, "Rules   {}", self.rules.join(", "))?;
        writeln!(f, "Digest  {}", self.digest)?;
        for violation in &self.violations {
            write!(f, "\n{violation}")?;
        }
        self.write_warnings(f)?;
        self.write_unchecked(f)?;
        self.write_margins(f)?;
        self.write_starting_state(f)?;
        self.write_commands(f)?;
        // The list of commands may have scrolled the first headline out of sight.
        writeln!(f, "\n{}", self.headline())
    }
}

impl Report {
    /// The verdict and the counts behind it, in one line.
    pub(super) fn headline(&self) -> String {
        let unwaived = self.unwaived_violations().count();
        let waived = self.violations.len() - unwaived;
        let mut counts = vec![counted(unwaived, "violation")];
        if waived > 0 {
            counts.push(format!("{waived} waived"));
        }
        if !self.warnings.is_empty() {
            counts.push(counted(self.warnings.len(), "warning"));
        }
        if !self.unused_waivers.is_empty() {
            counts.push(counted(self.unused_waivers.len(), "unused waiver"));
        }
        let executed = self
            .commands
            .iter()
            .filter(|command| command.executed.is_some())
            .count();
        let commands = counted(self.commands.len(), "command");
        format!(
            "{}: {}; {executed} of {commands} executed",
            self.verdict,
            counts.join(", ")
        )
    }

    /// A sentence for each thing that the run could not check, the unexercised rules included.
    pub(super) fn unchecked_messages(&self) -> Vec<String> {
        let mut messages = Vec::new();
        for unchecked in &self.unchecked {
            messages.push(unchecked.message.clone());
        }
        if !self.unexercised_rules.is_empty() {
            let rules = self.unexercised_rules.join(", ");
            messages.push(format!("the flight never exercised {rules}"));
        }
        messages
    }

    fn write_warnings(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if !self.warnings.is_empty() || !self.unused_waivers.is_empty() {
            writeln!(f, "\nWarnings")?;
        }
        for warning in &self.warnings {
            writeln!(f, "  {warning}")?;
        }
        for UnusedWaiver { waiver, cause } in &self.unused_waivers {
            writeln!(
                f,
                "  {}:{}: this waiver of {} is unused: {cause}",
                waiver.file, waiver.line, waiver.rule
            )?;
        }
        Ok(())
    }

    fn write_unchecked(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let messages = self.unchecked_messages();
        if !messages.is_empty() {
            writeln!(f, "\nNot checked")?;
        }
        for message in messages {
            writeln!(f, "  {message}")?;
        }
        Ok(())
    }

    fn write_margins(&self, f: &mut Formatter<'_>) -> fmt::Result {
        const MARGIN_COLUMN: usize = 1;
        const WORST_COLUMN: usize = 3;

        let margins = self.margin_rows();
        if margins.is_empty() {
            return Ok(());
        }
        let mut rows = vec![["rule", "margin", "state", "worst", "limit", "of"].map(String::from)];
        for row in margins {
            let standing = row.standing.word().into();
            rows.push([
                row.rule,
                row.margin,
                standing,
                row.worst,
                row.bounds,
                row.subject,
            ]);
        }
        writeln!(f, "\nMargins")?;
        let is_number = |column| [MARGIN_COLUMN, WORST_COLUMN].contains(&column);
        for line in aligned(&rows, is_number).lines() {
            writeln!(f, "  {line}")?;
        }
        Ok(())
    }

    fn write_starting_state(&self, f: &mut Formatter<'_>) -> fmt::Result {
        // `set` has what the user set or implied, and `defaults` what else could have been set.
        let StartingState { set, defaults } = &self.starting_state;
        if !set.is_empty() || !defaults.is_empty() {
            writeln!(f, "\nStarting state")?;
        }
        for (heading, variables) in [("set", set), ("default", defaults)] {
            for (row_number, row) in assignments(variables)
                .chunks(ASSIGNMENTS_PER_LINE)
                .enumerate()
            {
                let label = if row_number == 0 { heading } else { "" };
                writeln!(f, "  {label:<8} {}", row.join(", "))?;
            }
        }
        Ok(())
    }

    fn write_commands(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for commands in self
            .commands
            .chunk_by(|command, next| command.file == next.file)
        {
            writeln!(f, "\nCommands of {}", commands[0].file)?;
            writeln!(
                f,
                "  {:>6}  {:>12}  {:>12}  command",
                "line", "due (s)", "executed (s)"
            )?;
            for command in commands {
                let row = format!(
                    "  {:>6}  {:>12}  {:>12}  {} {}",
                    command.line,
                    time_or_never(command.due),
                    time_or_never(command.executed),
                    command.stem,
                    command.arguments
                );
                writeln!(f, "{}", row.trim_end())?;
            }
        }
        Ok(())
    }
}
