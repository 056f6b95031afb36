//! Views of a flight that is under way, for a display such as the console.
//!
//! Each view is of the craft's instant, which may be in the flight's past. A simulation that has no
//! flight gives empty views.
//!
//! A *flight* is one run of the emulated spacecraft, the *craft*, under its flight rules. The
//! craft's *instant* is the simulated time at which it stands, and the user can take it back.

use flatsat_base::Result;
use flatsat_executive::Simulation;
use flatsat_formats::date::Date;
use serde::Serialize;

use crate::commands::{CommandId, TrackedCommand};
use crate::flight::Flight;
use crate::report::{CommandEntry, LimitEntry, Seconds, Violation};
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
    commands: Vec<CommandEntry>,
}

/// The latest of a flight's violations.
#[derive(Default)]
pub struct LatestViolations {
    /// How many violations have begun in all.
    pub total: usize,
    /// The last of those, in the order of their starts.
    pub violations: Vec<Violation>,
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

/// How near each limit has come to being broken, in all that has been flown.
pub fn limits(simulation: &Simulation, handle: &FlightHandle) -> Result<Vec<LimitEntry>> {
    view_flight(simulation, handle, |flight, _| {
        Ok(flight.checker.limit_entries())
    })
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
        let mut all: Vec<(CommandId, &TrackedCommand)> = flight.commands().collect();
        all.sort_by_key(|(_, command)| command.planned.earliest);
        // A command is settled once it and all before it are executed, given up or cancelled.
        let is_done = |&(id, command): &(CommandId, &TrackedCommand)| {
            let time = command.executed.or(command.due);
            flight.is_settled(id) && time.is_some_and(|time| time <= now)
        };
        let next = all.iter().take_while(|entry| is_done(entry)).count();
        // The page moves on by half its length at a time, so that the list does not shift with
        // every command. A quarter of it is kept for commands that are done.
        let half_page = (count / 2).max(1);
        let next_rounded_down = next - next % half_page;
        let done_commands_shown = count / 4;
        let from = from.unwrap_or(next_rounded_down.saturating_sub(done_commands_shown));

        let mut commands = Vec::new();
        for (_, command) in all.iter().skip(from).take(count) {
            commands.push(entry_as_of(flight, command, now));
        }
        Ok(CommandPage {
            total: all.len(),
            executed: flight.executions_up_to(now).len(),
            next,
            from,
            commands,
        })
    })
}

/// A command's entry, without what has become of the command after `now`.
fn entry_as_of(flight: &Flight, command: &TrackedCommand, now: Time) -> CommandEntry {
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
    entry
}

/// How many violations have begun, of those that [`violations`] lists.
pub fn violation_count(simulation: &Simulation, handle: &FlightHandle) -> Result<usize> {
    view_flight(simulation, handle, |flight, now| {
        let all = flight.raw_violations_so_far();
        Ok(all.partition_point(|violation| violation.start <= now))
    })
}

/// The last `count` violations that have begun. Rules about the state in which the flight ends
/// (`end_state`) are not checked here.
pub fn violations(
    simulation: &mut Simulation,
    handle: &FlightHandle,
    count: usize,
) -> Result<LatestViolations> {
    let now = simulation.since_zero(simulation.now());
    let latest = handle.with(|flight| {
        let all = flight.raw_violations_so_far();
        let total = all.partition_point(|violation| violation.start <= now);
        let mut violations = Vec::new();
        for raw in &all[total.saturating_sub(count)..total] {
            // `describe` calls the craft's script for a clock reading, and `lend` lets that script
            // reach the simulation.
            let mut violation = simulation.lend(|| flight.describe(raw))?;
            if violation.end.nanoseconds > now {
                violation.end = Seconds::from_nanos(now);
                violation.open = true;
            }
            violations.push(violation);
        }
        Ok(LatestViolations { total, violations })
    })?;
    Ok(latest.unwrap_or_default())
}
