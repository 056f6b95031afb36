//! The table of a flight's events: every command that was executed and every change of device
//! state, in time order, as CSV.
//!
//! A *flight* is one run of the emulated spacecraft, the *craft*, under its flight rules. A *stem*
//! is a command's name without its arguments.

use std::io;

use flatsat_base::Result;
use flatsat_formats::text::as_cell;

use super::{Report, Seconds};
use crate::flight::Flight;
use crate::rules::rounded;

const HEADINGS: [&str; 8] = [
    "seconds", "date", "clock", "type", "name", "value", "file", "line",
];

pub(super) struct Event {
    time: Seconds,
    /// The spacecraft clock's reading, if the craft has a clock.
    clock: Option<String>,
    /// A command's stem, or a variable's path.
    name: String,
    /// A command's arguments, or a variable's new value.
    value: String,
    kind: EventKind,
}

enum EventKind {
    Command { file: String, line: usize },
    StateChange,
}

impl Flight {
    /// At one instant, the commands come before the changes.
    pub(super) fn events(&self) -> Result<Vec<Event>> {
        let mut events = Vec::new();
        for execution in &self.executions {
            let command = &self.command(execution.command).planned;
            events.push(Event {
                time: Seconds::from_nanos(execution.time),
                clock: self.mission.clock_at(execution.time)?,
                name: command.stem.clone(),
                value: command.arguments.clone(),
                kind: EventKind::Command {
                    file: self.file_of(command),
                    line: command.line,
                },
            });
        }
        for change in &self.checker.changes {
            events.push(Event {
                time: Seconds::from_nanos(change.time),
                clock: self.mission.clock_at(change.time)?,
                name: self.checker.rule_set.logged[change.variable].path.clone(),
                value: rounded(&change.value),
                kind: EventKind::StateChange,
            });
        }
        events.sort_by_key(|event| event.time);
        Ok(events)
    }
}

impl Report {
    /// Writes every executed command and every change of device state as CSV, in time order. The
    /// table is empty unless the flight was asked to [keep them](crate::FlightSpec::keeps_events).
    pub fn write_events(&self, sink: impl io::Write) -> io::Result<()> {
        let mut writer = csv::Writer::from_writer(sink);
        writer.write_record(HEADINGS)?;
        for event in &self.events {
            let seconds = format!("{:.9}", event.time.as_f64());
            let date = self.start.after(event.time.nanoseconds.into()).to_string();
            let clock = event.clock.as_deref().unwrap_or_default();
            let (kind, file, line) = match &event.kind {
                EventKind::Command { file, line } => ("command", file.as_str(), line.to_string()),
                EventKind::StateChange => ("state", "", String::new()),
            };
            let cells = [
                &seconds,
                &date,
                clock,
                kind,
                &event.name,
                &event.value,
                file,
                &line,
            ];
            writer.write_record(cells.map(as_cell))?;
        }
        writer.flush()
    }
}
