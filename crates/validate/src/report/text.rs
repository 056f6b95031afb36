//! The report as people read it.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use super::{Report, Seconds, StartingState, UnusedWaiver, Verdict, Violation, Warning};
use crate::judge::rounded;
use flatsat_formats::text::counted;
use flatsat_kernel::Value;

const ASSIGNMENTS_A_LINE: usize = 4;

/// Each variable as `path = value`.
pub(super) fn assignments(variables: &BTreeMap<String, Value>) -> Vec<String> {
    variables
        .iter()
        .map(|(path, value)| format!("{path} = {}", rounded(value)))
        .collect()
}

impl Display for Seconds {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{:.3}", self.real()))
    }
}

impl Display for Verdict {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Pass => "PASS",
            Self::Fail => "FAIL",
            Self::Incomplete => "INCOMPLETE",
        })
    }
}

impl Report {
    /// The verdict and the counts behind it, in one line.
    pub(super) fn summary(&self) -> String {
        let waived = self
            .violations
            .iter()
            .filter(|violation| violation.waiver.is_some())
            .count();
        let executed = self
            .commands
            .iter()
            .filter(|command| command.executed.is_some())
            .count();
        let mut parts = vec![counted(self.violations.len() - waived, "violation")];
        parts.extend((waived > 0).then(|| format!("{waived} waived")));
        let others = [
            (self.warnings.len(), "warning"),
            (self.unused_waivers.len(), "unused waiver"),
        ];
        parts.extend(
            others
                .into_iter()
                .filter(|(count, _)| *count > 0)
                .map(|(count, thing)| counted(count, thing)),
        );
        let commands = counted(self.commands.len(), "command");
        format!(
            "{}: {}; {executed} of {commands} executed",
            self.verdict,
            parts.join(", ")
        )
    }

    /// A sentence for each thing that the run could not check.
    pub(super) fn gaps(&self) -> Vec<String> {
        let mut gaps = Vec::from_iter(
            self.unchecked
                .iter()
                .map(|unchecked| unchecked.message.clone()),
        );
        if !self.unexercised_rules.is_empty() {
            gaps.push(format!(
                "the flight never exercised {}",
                self.unexercised_rules.join(", ")
            ));
        }
        gaps
    }

    fn write_starting_state(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let StartingState { set, defaults } = &self.starting_state;
        if !set.is_empty() || !defaults.is_empty() {
            writeln!(f, "\nStarting state")?;
        }
        for (heading, variables) in [("set", set), ("default", defaults)] {
            let assignments = assignments(variables);
            for (number, row) in assignments.chunks(ASSIGNMENTS_A_LINE).enumerate() {
                writeln!(
                    f,
                    "  {:<8} {}",
                    if number == 0 { heading } else { "" },
                    row.join(", ")
                )?;
            }
        }
        Ok(())
    }

    fn write_commands(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for commands in self.commands.chunk_by(|a, b| a.file == b.file) {
            writeln!(
                f,
                "\nCommands of {}\n  {:>6}  {:>12}  {:>12}  command",
                commands[0].file, "line", "due (s)", "executed (s)"
            )?;
            for command in commands {
                let [due, executed] = [command.due, command.executed]
                    .map(|time| time.map_or("never".into(), |time| time.to_string()));
                let row = format!(
                    "  {:>6}  {due:>12}  {executed:>12}  {} {}",
                    command.line, command.stem, command.arguments
                );
                writeln!(f, "{}", row.trim_end())?;
            }
        }
        Ok(())
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.summary())?;
        if let Some(reason) = &self.stopped {
            writeln!(f, "The run ended early: {reason}")?;
        }
        for shortfall in &self.incomplete {
            writeln!(f, "Incomplete: {}", shortfall.message)?;
        }
        writeln!(f, "\nCraft   {}\nStart   {}", self.craft, self.start)?;
        writeln!(
            f,
            "Flown   {} s, {} instructions",
            self.simulated_seconds, self.instructions
        )?;
        writeln!(
            f,
            "Rules   {}\nDigest  {}",
            self.rules.join(", "),
            self.digest
        )?;
        for violation in &self.violations {
            write!(f, "\n{violation}")?;
        }
        if !self.warnings.is_empty() || !self.unused_waivers.is_empty() {
            writeln!(f, "\nWarnings")?;
        }
        self.warnings
            .iter()
            .try_for_each(|warning| writeln!(f, "  {warning}"))?;
        for UnusedWaiver { waiver, cause } in &self.unused_waivers {
            writeln!(
                f,
                "  {}:{}: this waiver of {} is unused: {cause}",
                waiver.file, waiver.line, waiver.rule
            )?;
        }
        if !self.unchecked.is_empty() || !self.unexercised_rules.is_empty() {
            writeln!(f, "\nNot checked")?;
        }
        for line in self.gaps() {
            writeln!(f, "  {line}")?;
        }
        self.write_starting_state(f)?;
        self.write_commands(f)?;
        writeln!(f, "\n{}", self.summary())
    }
}

impl Violation {
    pub fn interval(&self) -> String {
        match self.open {
            true => format!("from {} s to the end", self.start),
            false if self.end == self.start => format!("at {} s", self.start),
            false => format!("from {} s to {} s", self.start, self.end),
        }
    }

    /// Its start as a date, and on the spacecraft clock.
    pub(super) fn calendar(&self) -> String {
        format!(
            "{}{}",
            self.date,
            self.clock
                .as_ref()
                .map(|clock| format!(", clock {clock}"))
                .unwrap_or_default()
        )
    }
}

impl Display for Violation {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{}{}: {}",
            self.rule,
            if self.waiver.is_some() {
                " (waived)"
            } else {
                ""
            },
            self.message
        )?;
        if let (Some(file), Some(line), Some(command)) = (&self.file, self.line, &self.command) {
            writeln!(f, "  line    {file}:{line}  {command}")?;
        }
        writeln!(f, "  when    {}; {}", self.interval(), self.calendar())?;
        if !self.values.is_empty() {
            writeln!(f, "  values  {}", assignments(&self.values).join(", "))?;
        }
        self.shell
            .iter()
            .try_for_each(|command| writeln!(f, "  shell   {command}"))?;
        self.waiver.iter().try_for_each(|waiver| {
            writeln!(
                f,
                "  waiver  {}:{}  {}",
                waiver.file, waiver.line, waiver.reason
            )
        })
    }
}

impl Display for Warning {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "at {} s: ", self.time)?;
        self.element
            .iter()
            .try_for_each(|element| write!(f, "`{element}`: "))?;
        f.write_str(&self.message)?;
        self.file
            .iter()
            .zip(self.line)
            .try_for_each(|(file, line)| write!(f, " ({file}:{line})"))
    }
}
