//! Two crafts run side by side, and where they part. Every change is compared, so one that heals is found too.

mod feed;
mod lockstep;
mod matching;
mod paths;
mod report;

use std::collections::BTreeSet;

use self::feed::{Change, Key, items};
use self::matching::{Mismatch, first_of};
use self::paths::{Compared, Kind};
pub use self::report::{Difference, Report, Seen};
use super::cause::{Account, follow};
use super::views::shown;
use flatsat_base::Result;
use flatsat_base::time::Nanos;
use flatsat_executive::{Craft, DEFAULT_BUDGET, DEFAULT_PERIOD, Simulation};
use flatsat_kernel::{Cause, Value};

/// Differences in a list, and at the first instant; the rest are counted.
const MAX_LISTED: usize = 10_000;
const MAX_AT_FIRST: usize = 20;

pub struct Request {
    pub only: Vec<String>,
    pub ignore: Vec<String>,
    /// Lists every difference, by default in devices and buses alone.
    pub all: bool,
    pub tolerance: Nanos,
    /// For a craft that flies no sequence.
    pub duration: Option<Nanos>,
}

struct Comparison<'a> {
    hosts: [&'a mut Simulation; 2],
    compared: Vec<Compared>,
    report: Report,
}

pub fn diff(mut hosts: [&mut Simulation; 2], request: &Request) -> Result<Report> {
    let mut start = i64::MIN;
    for simulation in &mut hosts {
        simulation.keep_history(DEFAULT_PERIOD, DEFAULT_BUDGET)?;
        let present = simulation.past()?.present();
        start = start.max(simulation.since_zero(present));
    }
    hosts.iter_mut().try_for_each(|simulation| {
        simulation.go_to(simulation.zero().saturating_add_signed(start))
    })?;
    let (compared, not_compared) = paths::choose([&hosts[0].craft, &hosts[1].craft], request)?;
    let report = Report {
        compared: compared.len(),
        not_compared,
        is_list: request.all,
        ..Report::default()
    };
    let mut comparison = Comparison {
        hosts,
        compared,
        report,
    };
    let (unequal, at_start) = comparison.compare_states(start)?;
    let first = if request.all || at_start.is_empty() {
        comparison.run(request, start, &unequal, at_start)?
    } else {
        at_start
    };
    if !first.is_empty() {
        comparison.explain(first, start)?;
    }
    let report = comparison.report;
    Ok(Report {
        same: report.differences.is_empty() && !report.halted,
        ..report
    })
}

impl Comparison<'_> {
    /// The addresses at which the memories differ, and the other variables that do.
    fn compare_states(&mut self, time: i64) -> Result<(BTreeSet<Key>, Vec<Mismatch>)> {
        let (worlds, mut unequal, mut mismatches) = (
            [&self.hosts[0].craft, &self.hosts[1].craft],
            BTreeSet::new(),
            Vec::new(),
        );
        for (position, it) in self
            .compared
            .iter()
            .enumerate()
            .filter(|(_, it)| it.kind != Kind::Messages)
        {
            let peek = |craft: &Craft| {
                craft
                    .machine
                    .handle(&it.path)
                    .map(|handle| craft.machine.peek(handle))
            };
            let (first, second) = (peek(worlds[0])?, peek(worlds[1])?);
            let pairs = (0..)
                .zip(items(&first).iter().zip(items(&second)))
                .filter(|(item, (a, b))| a != b && it.items.contains(*item));
            if it.kind == Kind::Memory {
                let count = pairs
                    .map(|(address, _)| unequal.insert((position, address)))
                    .count();
                self.report
                    .unequal_memories
                    .extend((count > 0).then(|| (it.path.clone(), count)));
            } else {
                let change = |item, value: &Value| Change {
                    time,
                    key: (position, item),
                    value: value.clone(),
                    rate: 0.0,
                    speed: 0.0,
                    cause: None,
                };
                mismatches.extend(
                    pairs.map(|(item, (a, b))| [a, b].map(|value| Some(change(item, value)))),
                );
            }
        }
        Ok((unequal, mismatches))
    }

    fn path(&self, (position, item): Key) -> Result<String> {
        let (Compared { path, kind, .. }, craft) = (&self.compared[position], &self.hosts[0].craft);
        Ok(match kind {
            Kind::Memory => format!("{path}[0x{item:04X}]"),
            Kind::Variable
                if craft
                    .machine
                    .variable(craft.machine.handle(path)?)
                    .length
                    .is_some() =>
            {
                format!("{path}[{item}]")
            }
            _ => path.clone(),
        })
    }

    fn seen(
        &self,
        side: usize,
        Change {
            time,
            key,
            value,
            rate,
            ..
        }: Change,
    ) -> Result<Seen> {
        let (Compared { path, kind, .. }, machine) =
            (&self.compared[key.0], &self.hosts[side].craft.machine);
        let text = if *kind == Kind::Messages {
            value.to_string()
        } else {
            shown(machine.variable(machine.handle(path)?), &value)
        };
        Ok(Seen {
            nanoseconds: time,
            value,
            text: if rate == 0.0 {
                text
            } else {
                format!("{text} moving by {rate} each second")
            },
        })
    }

    fn list(&mut self, mismatches: Vec<Mismatch>, most: usize) -> Result<()> {
        let room = most - self.report.differences.len();
        self.report.unlisted += mismatches.len().saturating_sub(room) as u64;
        for mismatch in mismatches.into_iter().take(room) {
            let Some(&Change { time, key, .. }) = first_of(&mismatch) else {
                continue;
            };
            let [first, second] = [0, 1].map(|side| {
                mismatch[side]
                    .clone()
                    .map(|it| self.seen(side, it))
                    .transpose()
            });
            self.report.differences.push(Difference {
                nanoseconds: time,
                path: self.path(key)?,
                first: first?,
                second: second?,
            });
        }
        Ok(())
    }

    /// Takes both crafts back to the first instant of the mismatches, and lists those with their causes.
    fn explain(&mut self, mut mismatches: Vec<Mismatch>, start: i64) -> Result<()> {
        let time = mismatches
            .first()
            .and_then(first_of)
            .map_or(start, |change| change.time);
        mismatches.retain(|mismatch| first_of(mismatch).is_some_and(|change| change.time == time));
        (self.report.end_nanoseconds, self.report.halted) = (time, false);
        for side in 0..2 {
            let simulation = &mut *self.hosts[side];
            let instant = simulation.zero().saturating_add_signed(time);
            if simulation.now() == instant {
                continue;
            }
            simulation.go_to(instant + 1)?;
            let own = mismatches
                .iter()
                .filter_map(|mismatch| mismatch[side].as_ref())
                .filter(|change| change.time == time);
            let own = own.min_by_key(|change| change.cause.is_none());
            self.report.causes[side] = own
                .map(|change| self.cause(side, change, instant))
                .transpose()?;
            for mismatch in mismatches
                .iter_mut()
                .take(MAX_AT_FIRST)
                .filter(|mismatch| mismatch[side].is_none())
            {
                let Some(key) = first_of(mismatch)
                    .map(|it| it.key)
                    .filter(|key| self.compared[key.0].kind != Kind::Messages)
                else {
                    continue;
                };
                let (path, machine) = (self.path(key)?, &self.hosts[side].craft.machine);
                let (value, rate) = (
                    machine.peek(machine.handle(&path)?),
                    machine.rate(machine.handle(&path)?),
                );
                mismatch[side] = Some(Change {
                    time,
                    key,
                    value,
                    rate,
                    speed: 0.0,
                    cause: None,
                });
            }
        }
        self.list(mismatches, MAX_AT_FIRST)
    }

    fn cause(&mut self, side: usize, change: &Change, instant: Nanos) -> Result<Account> {
        let path = self.path(change.key)?;
        let simulation = &mut *self.hosts[side];
        let cause = match change.cause {
            Some(cause) => cause,
            None => {
                let handle = simulation.craft.machine.handle(&path)?;
                simulation
                    .past()?
                    .last_change(handle)?
                    .map_or(Cause::Outside, |change| change.cause)
            }
        };
        follow(simulation, instant, cause)?.account(simulation, instant)
    }
}
