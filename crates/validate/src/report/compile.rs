//! Makes the report of a flight from its state, and from the craft as it stands at the end.
//!
//! A *flight* is one run of the emulated spacecraft, the *craft*, under its flight rules. A
//! *waiver* is the user's written acceptance of one violation of a rule. A *shortfall* is something
//! that the flight ended too soon to show.

use flatsat_base::Result;
use flatsat_executive::{Craft, Simulation};

use super::{
    CommandEntry, Report, Seconds, StartingState, TimingEntry, Verdict, Violation, Warning,
};
use crate::commands::TrackedCommand;
use crate::flight::{Flight, FlightOutcome};
use crate::waivers::{self, Waiver};

impl Flight {
    pub(crate) fn into_report(
        mut self,
        simulation: &mut Simulation,
        waivers: &[Waiver],
    ) -> Result<Report> {
        self.checker.finish(&simulation.craft, self.now)?;
        let digest = simulation.craft.machine.digest()?;
        let instructions = total_instructions(&simulation.craft);

        // These two call the craft script's `clock` function. `lend` lets that function use the
        // simulation.
        let mut violations = simulation.lend(|| self.violations())?;
        // The report's events are the changes of device state, if those have been logged.
        let events = if self.logs_changes {
            simulation.lend(|| self.events())?
        } else {
            Vec::new()
        };

        let craft = &simulation.craft;
        let unused_waivers = waivers::apply(waivers, &mut violations, self.start);
        let incomplete = self.shortfalls(craft);
        let (limits, timings) = if self.checker.has_judged(craft) {
            (
                self.checker.limit_entries(),
                self.timing_entries(simulation),
            )
        } else {
            (Vec::new(), Vec::new())
        };
        let rule_names = self.checker.rule_set.names();
        Ok(Report {
            verdict: Verdict::of(&self.outcome, &violations, &incomplete),
            stopped: match &self.outcome {
                FlightOutcome::Flown => None,
                FlightOutcome::Interrupted => Some("interrupted".into()),
                FlightOutcome::Stopped(reason) => Some(reason.clone()),
            },
            incomplete,
            version: env!("CARGO_PKG_VERSION"),
            craft: self.chain.craft.display().to_string(),
            sequences: self
                .files
                .iter()
                .map(|file| file.display().to_string())
                .collect(),
            start: self.start,
            starting_state: StartingState {
                set: self.starting_values.iter().cloned().collect(),
                defaults: self.default_values.iter().cloned().collect(),
            },
            simulated_seconds: Seconds::from_nanos(self.now.max(0)),
            instructions,
            digest,
            rules: rule_names.into_iter().map(String::from).collect(),
            unexercised_rules: self.checker.unexercised_rules(craft),
            violations,
            warnings: self.all_warnings(),
            unchecked: self.unchecked(craft),
            unused_waivers,
            limits,
            timings,
            commands: self.command_entries(),
            events,
            plots: self.checker.plots.all,
            // The callers fill these two in.
            input_files: Vec::new(),
            command_line: None,
        })
    }

    fn violations(&self) -> Result<Vec<Violation>> {
        // Rules about the final state (`end_state`) are checked only if the flight reached its end,
        // and not if it was cut short.
        let end = (self.outcome == FlightOutcome::Flown).then_some(self.now);
        self.raw_violations(end)
            .iter()
            .map(|raw| self.describe(raw))
            .collect()
    }

    fn timing_entries(&self, simulation: &Simulation) -> Vec<TimingEntry> {
        let mut entries = self.checker.timing_entries(simulation);
        for deadline in &self.checker.rule_set.deadlines {
            entries.extend(deadline.timing_entry(self));
        }
        entries
    }

    pub(crate) fn command_entry(&self, command: &TrackedCommand) -> CommandEntry {
        let planned = &command.planned;
        CommandEntry {
            file: self.file_of(planned),
            line: planned.line,
            stem: planned.stem.clone(),
            arguments: planned.arguments.clone(),
            due: command.due.map(Seconds::from_nanos),
            executed: command.executed.map(Seconds::from_nanos),
            rejected: command
                .rejected
                .as_ref()
                .map(|rejection| rejection.reason.clone()),
        }
    }

    fn command_entries(&self) -> Vec<CommandEntry> {
        let mut commands: Vec<&TrackedCommand> =
            self.commands().map(|(_, command)| command).collect();
        commands.sort_by_key(|command| (command.planned.file, command.planned.line));
        commands
            .into_iter()
            .map(|command| self.command_entry(command))
            .collect()
    }

    fn all_warnings(&self) -> Vec<Warning> {
        let mut warnings = self.warnings.clone();
        warnings.extend(self.warnings_of_end());
        // These are about sequences that a step of another sequence has started.
        warnings.extend(self.check_starts().warnings);
        if self.unlisted_warnings > 0 {
            let message = format!("{} more warning(s) are not listed", self.unlisted_warnings);
            warnings.push(Warning::new(self.now, message));
        }
        warnings.sort_by_key(|warning| warning.time);
        warnings
    }
}

/// A processor that does not count its instructions adds none.
fn total_instructions(craft: &Craft) -> u64 {
    let mut total = 0;
    for (id, element) in craft.machine.elements().iter().enumerate() {
        if element.is_processor() {
            total += craft.instructions(id).unwrap_or(0);
        }
    }
    total
}
