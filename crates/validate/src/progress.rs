//! Views of a flight that is under way, for a display such as the console.
//!
//! Each view is of the craft's instant, which may be in the flight's past. A simulation that has no
//! flight gives empty views.
//!
//! A *flight* is one run of the emulated spacecraft, the *craft*, under its flight rules. The
//! craft's *instant* is the simulated time at which it stands, and the user can take it back.

use std::ops::Range;

use flatsat_base::Result;
use flatsat_executive::Simulation;
use flatsat_formats::date::Date;
use serde::Serialize;

use crate::commands::TrackedCommand;
use crate::flight::Flight;
use crate::report::{CommandEntry, Seconds, Violation};
use crate::rules::RuleKind;
use crate::{FlightHandle, Time};

/// One page of the list of a flight's commands, which is in the order of their planned times.
#[derive(Default, Serialize)]
pub struct CommandPage {
    /// How many commands the flight has.
    total: usize,
    /// How many of them have been executed.
    executed: usize,
    /// The position in the list of the first command that is still to come.
    next: usize,
    /// The position in the list of the page's first command.
    from: usize,
    /// The files of all the flight's sequences.
    files: Vec<String>,
    commands: Vec<CommandProgress>,
}

#[derive(Serialize)]
struct CommandProgress {
    #[serde(flatten)]
    entry: CommandEntry,
    /// Why the flight no longer waits for a command that has not been executed.
    abandoned: Option<Abandonment>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Abandonment {
    /// The command has been overdue for too long.
    GivenUp,
    /// The failure of an earlier command has ended its sequence.
    Cancelled,
}

/// A command's execution.
#[derive(Serialize)]
pub struct ExecutedCommand {
    /// The time from time zero.
    pub nanoseconds: i64,
    /// The command as its sequence has it.
    pub command: String,
}

/// The bounds that a `limit` rule sets on a variable.
#[derive(Serialize)]
pub struct Limit {
    rule: String,
    variable: String,
    min: Option<f64>,
    max: Option<f64>,
}

/// A violation that has begun, and has yet to be put into words.
pub struct BegunViolation {
    /// In nanoseconds from time zero.
    pub start: i64,
    /// The violation lasts at the craft's instant.
    pub is_standing: bool,
}

/// Calls `view` with the flight and the craft's time.
fn view_flight<T: Default>(
    simulation: &Simulation,
    handle: &FlightHandle,
    view: impl FnOnce(&Flight, Time) -> Result<T>,
) -> Result<T> {
    let now = simulation.since_zero(simulation.now());
    Ok(handle.with(|flight| view(flight, now))?.unwrap_or_default())
}

/// The date of the craft's instant.
pub fn date(simulation: &Simulation, handle: &FlightHandle) -> Result<Option<Date>> {
    view_flight(simulation, handle, |flight, now| {
        Ok(Some(flight.start.after(now.into())))
    })
}

/// The bounds of all the limits, which are known before the rules begin to be checked.
pub fn limits(simulation: &Simulation, handle: &FlightHandle) -> Result<Vec<Limit>> {
    view_flight(simulation, handle, |flight, _| {
        let mut limits = Vec::new();
        for rule in flight.checker.rules() {
            if let RuleKind::Limit { min, max } = rule.kind {
                limits.push(Limit {
                    rule: rule.name.clone(),
                    variable: rule.shown[0].variable.clone(),
                    min,
                    max,
                });
            }
        }
        Ok(limits)
    })
}

/// The command that had last been sent with a tag by `time`, as its sequence has it. A *tag* is the
/// serial number by which the craft knows a command, and is used again in a long flight.
pub fn command_with_tag(handle: &FlightHandle, tag: u32, time: i64) -> Result<Option<String>> {
    let found = handle.with(|flight| {
        let with_tag = flight
            .commands()
            .filter(|(id, _)| flight.mission.tag(id.queue, id.index) == tag)
            .map(|(_, command)| command);
        let latest = with_tag
            .filter(|command| command.delivered.is_some_and(|sent| sent <= time))
            .max_by_key(|command| command.delivered);
        Ok(latest.map(command_text))
    })?;
    Ok(found.flatten())
}

/// The commands that the craft has executed `during` a time, in the order of their executions.
pub fn executed_commands(
    handle: &FlightHandle,
    during: Range<i64>,
) -> Result<Vec<ExecutedCommand>> {
    let found = handle.with(|flight| {
        let mut commands = Vec::new();
        for execution in &flight.executions {
            if during.contains(&execution.time) {
                commands.push(ExecutedCommand {
                    nanoseconds: execution.time,
                    command: command_text(flight.command(execution.command)),
                });
            }
        }
        Ok(commands)
    })?;
    Ok(found.unwrap_or_default())
}

fn command_text(command: &TrackedCommand) -> String {
    let text = format!("{} {}", command.planned.stem, command.planned.arguments);
    text.trim_end().to_owned()
}

/// A page of up to `count` commands. It begins at the position `from`, or else a little before the
/// next command.
pub fn commands(
    simulation: &Simulation,
    handle: &FlightHandle,
    from: Option<usize>,
    count: usize,
) -> Result<CommandPage> {
    view_flight(simulation, handle, |flight, now| {
        let mut all: Vec<&TrackedCommand> = flight.commands().map(|(_, command)| command).collect();
        all.sort_by_key(|command| command.planned.earliest);
        let is_done = |command: &TrackedCommand| is_settled_by(flight, command, now);
        let next = all.iter().take_while(|command| is_done(command)).count();
        // The page moves on by half its length at a time, so that the list does not shift with
        // every command. A quarter of it is kept for commands that are done.
        let half_page = (count / 2).max(1);
        let next_rounded_down = next - next % half_page;
        let done_commands_shown = count / 4;
        let from = from.unwrap_or(next_rounded_down.saturating_sub(done_commands_shown));

        let mut commands = Vec::new();
        for command in all.iter().skip(from).take(count) {
            commands.push(progress_as_of(flight, command, now));
        }
        let files = flight.files.iter().map(|file| file.display().to_string());
        Ok(CommandPage {
            total: all.len(),
            executed: flight.executions_up_to(now).len(),
            next,
            from,
            files: files.collect(),
            commands,
        })
    })
}

/// Whether a command has been executed, given up or cancelled by `now`.
fn is_settled_by(flight: &Flight, command: &TrackedCommand, now: Time) -> bool {
    if command.executed.is_some_and(|time| time <= now) {
        return true;
    }
    command.all_due().is_some() && command.settled_time(&flight.mission) <= now
}

/// A command's entry, without what has become of the command after `now`.
fn progress_as_of(flight: &Flight, command: &TrackedCommand, now: Time) -> CommandProgress {
    let mut entry = flight.command_entry(command);
    if command.executed.is_some_and(|time| time > now) {
        entry.executed = None;
    }
    if command
        .rejected
        .as_ref()
        .is_some_and(|rejection| rejection.time > now)
    {
        entry.rejected = None;
    }
    let abandoned = if entry.executed.is_some() || !is_settled_by(flight, command, now) {
        None
    } else if command.cancelled.is_some() {
        Some(Abandonment::Cancelled)
    } else {
        Some(Abandonment::GivenUp)
    };
    CommandProgress { entry, abandoned }
}

/// The violations that have begun, in the order of their starts. Rules about the state in which the
/// flight ends (`end_state`) are not checked here.
pub fn begun_violations(
    simulation: &Simulation,
    handle: &FlightHandle,
) -> Result<Vec<BegunViolation>> {
    view_flight(simulation, handle, |flight, now| {
        let all = flight.raw_violations_so_far();
        let begun = all.iter().take_while(|raw| raw.start <= now);
        let summaries = begun.map(|raw| BegunViolation {
            start: raw.start,
            is_standing: raw.end.is_none_or(|end| end > now),
        });
        Ok(summaries.collect())
    })
}

/// Puts into words the violations at some `positions` of the list that [`begun_violations`] gives.
pub fn violations(
    simulation: &mut Simulation,
    handle: &FlightHandle,
    positions: &[usize],
) -> Result<Vec<Violation>> {
    let now = simulation.since_zero(simulation.now());
    let described = handle.with(|flight| {
        let all = flight.raw_violations_so_far();
        let mut violations = Vec::new();
        for raw in positions.iter().filter_map(|&position| all.get(position)) {
            // `describe` calls the craft's script for a clock reading, and `lend` lets that script
            // reach the simulation.
            let mut violation = simulation.lend(|| flight.describe(raw))?;
            if violation.end.nanoseconds > now {
                violation.end = Seconds::from_nanos(now);
                violation.open = true;
            }
            violations.push(violation);
        }
        Ok(violations)
    })?;
    Ok(described.unwrap_or_default())
}
