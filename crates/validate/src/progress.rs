//! A flight as far as it had come at the craft's instant, for whoever is watching it.

use super::FlightHandle;
use super::flight::Flight;
use super::report::{CommandEntry, LimitEntry, Seconds, Violation};
use flatsat_base::Result;
use flatsat_executive::Simulation;
use flatsat_formats::date::Date;

#[derive(Default, serde::Serialize)]
pub struct Commands {
    total: usize,
    executed: usize,
    /// The position of the first that is still to come.
    next: usize,
    from: usize,
    commands: Vec<CommandEntry>,
}

fn look<T: Default>(
    simulation: &Simulation,
    handle: &FlightHandle,
    at: impl FnOnce(&Flight, i64) -> Result<T>,
) -> Result<T> {
    let now = simulation.since_zero(simulation.now());
    Ok(handle.with(|flight| at(flight, now))?.unwrap_or_default())
}

pub fn date(simulation: &Simulation, handle: &FlightHandle) -> Result<Option<Date>> {
    look(simulation, handle, |flight, now| {
        Ok(Some(flight.start.after(now.into())))
    })
}

pub fn limits(simulation: &Simulation, handle: &FlightHandle) -> Result<Vec<LimitEntry>> {
    look(simulation, handle, |flight, _| {
        Ok(flight.judge.plots.limits(&flight.judge.rules))
    })
}

/// `count` of them in the order of their times, from the position `from` or else from just before the next.
pub fn commands(
    simulation: &Simulation,
    handle: &FlightHandle,
    from: Option<usize>,
    count: usize,
) -> Result<Commands> {
    look(simulation, handle, |flight, now| {
        let queues = flight.queues.iter().flat_map(|queue| {
            queue
                .commands
                .iter()
                .zip(0..)
                .map(move |(it, n)| (it, n < queue.settled))
        });
        let mut all = Vec::from_iter(queues);
        all.sort_by_key(|(command, _)| command.planned.earliest);
        let is_past = |time: Option<i64>| time.is_some_and(|time| time <= now);
        let next = all
            .iter()
            .position(|(it, is_settled)| !(*is_settled && is_past(it.executed.or(it.due))));
        let next = next.unwrap_or(all.len());
        let from = from.unwrap_or((next - next % (count / 2).max(1)).saturating_sub(count / 4));
        let entry = |(command, _): &(&_, bool)| {
            let entry = flight.command_entry(command);
            let is_rejected = is_past(command.rejected.as_ref().map(|(time, _)| *time));
            let (executed, rejected) = (
                entry.executed.filter(|it| it.0 <= now),
                entry.rejected.filter(|_| is_rejected),
            );
            CommandEntry {
                executed,
                rejected,
                ..entry
            }
        };
        Ok(Commands {
            total: all.len(),
            executed: flight.executions.partition_point(|(time, _)| *time <= now),
            next,
            from,
            commands: all.iter().skip(from).take(count).map(entry).collect(),
        })
    })
}

/// How many violations have begun, and the last `count` of them. Rules of the end are not applied.
pub fn violations(
    simulation: &Simulation,
    handle: &FlightHandle,
    count: usize,
) -> Result<(usize, Vec<Violation>)> {
    look(simulation, handle, |flight, now| {
        let offences = flight.offences(false);
        let total = offences.partition_point(|(start, _)| *start <= now);
        let last = offences[total.saturating_sub(count)..total]
            .iter()
            .map(|offence| flight.describe(offence));
        let mut last = last.collect::<Result<Vec<_>>>()?;
        for violation in last.iter_mut().filter(|it| it.end.0 > now) {
            (violation.end, violation.open) = (Seconds(now), true);
        }
        Ok((total, last))
    })
}
