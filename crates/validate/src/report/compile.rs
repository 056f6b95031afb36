//! From a finished flight to its report.

use std::collections::BTreeSet;

use super::{CommandEntry, Event, Outcome, Report, Seconds, StartingState, Verdict, Warning};
use crate::flight::Flight;
use crate::judge::rounded;
use crate::plan::Planned;
use crate::tracker::Tracked;
use crate::waivers::{self, Waiver};
use flatsat_base::Result;
use flatsat_executive::Simulation;

impl Flight {
    pub fn judged_with(
        mut self,
        simulation: &mut Simulation,
        waivers: Vec<Waiver>,
    ) -> Result<Report> {
        let unexercised_rules = self.judge.unexercised_rules(&simulation.craft);
        let unchecked = self.unchecked(&simulation.craft);
        let (instructions, digest) = {
            let craft = &simulation.craft;
            self.judge.finish(craft, self.now)?;
            let processors = craft
                .machine
                .elements()
                .iter()
                .filter(|element| element.is_processor());
            let counters = processors.filter_map(|element| {
                craft
                    .machine
                    .handle(&format!("{}.instructions", element.name))
                    .ok()
            });
            (
                counters
                    .map(|counter| craft.machine.peek(counter).integer() as u64)
                    .sum(),
                craft.machine.digest()?,
            )
        };
        let offences = self.offences(self.outcome == Outcome::Flown);
        let mut violations = simulation.lend(|| {
            offences
                .iter()
                .map(|offence| self.describe(offence))
                .collect::<Result<Vec<_>>>()
        })?;
        let unused_waivers = waivers::apply(&waivers, &mut violations, self.start);
        let incomplete = self.shortfalls(simulation.craft.events.faults_to_come());
        let stopped = match &self.outcome {
            Outcome::Flown => None,
            Outcome::Interrupted => Some("interrupted".into()),
            Outcome::Stopped(reason) => Some(reason.clone()),
        };
        Ok(Report {
            verdict: Verdict::of(&self.outcome, &violations, &incomplete),
            incomplete,
            version: env!("CARGO_PKG_VERSION"),
            stopped,
            craft: self.legacy.craft.display().to_string(),
            sequences: self
                .files
                .iter()
                .map(|file| file.display().to_string())
                .collect(),
            start: self.start,
            starting_state: StartingState {
                set: self.state.iter().cloned().collect(),
                defaults: self.defaults.iter().cloned().collect(),
            },
            simulated_seconds: Seconds(self.now.max(0)),
            instructions,
            digest,
            rules: self
                .judge
                .rules
                .names()
                .map(String::from)
                .collect::<BTreeSet<_>>()
                .into_iter()
                .collect(),
            violations,
            unused_waivers,
            unchecked,
            unexercised_rules,
            limits: self.judge.plots.limits(&self.judge.rules),
            plots: std::mem::take(&mut self.judge.plots.all),
            ingredients: Vec::new(),
            command_line: None,
            commands: self.command_entries(),
            events: if self.logs_changes {
                self.events()?
            } else {
                Vec::new()
            },
            warnings: self.all_warnings(),
        })
    }

    pub fn file_of(&self, command: &Planned) -> String {
        self.files[command.file].display().to_string()
    }

    pub fn command_entry(
        &self,
        Tracked {
            planned,
            due,
            executed,
            rejected,
            ..
        }: &Tracked,
    ) -> CommandEntry {
        CommandEntry {
            file: self.file_of(planned),
            line: planned.line,
            stem: planned.stem.clone(),
            arguments: planned.arguments.clone(),
            due: due.map(Seconds),
            executed: executed.map(Seconds),
            rejected: rejected.as_ref().map(|(_, reason)| reason.clone()),
        }
    }

    fn command_entries(&self) -> Vec<CommandEntry> {
        let mut commands: Vec<_> = self.commands().map(|(_, command)| command).collect();
        commands.sort_by_key(|command| (command.planned.file, command.planned.line));
        commands
            .into_iter()
            .map(|command| self.command_entry(command))
            .collect()
    }

    fn events(&self) -> Result<Vec<Event>> {
        let commands = self.executions.iter().map(|&(time, (queue, index))| {
            let command = &self.queues[queue].commands[index].planned;
            (
                time,
                command.stem.clone(),
                command.arguments.clone(),
                Some((self.file_of(command), command.line)),
            )
        });
        let logged = &self.judge.rules.logged;
        let changes = self.judge.changes.iter().map(|(time, variable, value)| {
            (*time, logged[*variable].path.clone(), rounded(value), None)
        });
        let event = |(time, name, value, source)| {
            Ok(Event {
                time: Seconds(time),
                clock: self.mission.clock_at(time)?,
                name,
                value,
                source,
            })
        };
        let mut events = commands
            .chain(changes)
            .map(event)
            .collect::<Result<Vec<_>>>()?;
        events.sort_by_key(|event| event.time);
        Ok(events)
    }

    fn all_warnings(&mut self) -> Vec<Warning> {
        let mut warnings = std::mem::take(&mut self.warnings);
        warnings.extend(self.standing_states());
        warnings.extend(self.judge_starts().warnings);
        if self.unlisted_warnings > 0 {
            warnings.push(Warning::new(
                self.now,
                format!("{} more warning(s) are not listed", self.unlisted_warnings),
            ));
        }
        warnings.sort_by_key(|warning| warning.time);
        warnings
    }
}
