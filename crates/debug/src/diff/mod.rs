//! Two crafts run side by side, and where they part. Every change is compared, so one that heals is found too.

mod feed;
mod matching;
mod paths;
mod report;

use std::collections::BTreeSet;

use self::feed::{Change, Feed, Key, items};
use self::matching::{Matcher, Mismatch, first_of};
use self::paths::{Compared, Kind};
pub use self::report::{Difference, Report, Seen};
use super::cause::{Account, follow};
use super::views::shown;
use flatsat_base::Result;
use flatsat_base::time::{MAX_TIME, MILLISECOND, NEVER, Nanos, SECOND};
use flatsat_executive::{Craft, DEFAULT_BUDGET, DEFAULT_PERIOD, Simulation};
use flatsat_kernel::{Cause, Ending, Value};

/// Differences in a list, and at the first instant; the rest are counted.
const MAX_LISTED: usize = 10_000;
const MAX_AT_FIRST: usize = 20;

/// Changes of one craft to aim for between two comparisons.
const CHANGES_IN_A_LEG: usize = 20_000;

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

    /// How far from time zero they can run without passing the end; `None` once both are there.
    fn next_look(&self, request: &Request, start: i64, now: i64) -> Result<Option<i64>> {
        let mut looks = Vec::new();
        for simulation in &self.hosts {
            let own_end = request
                .duration
                .map(|duration| start + duration as i64)
                .filter(|&end| end > now);
            looks.extend(simulation.next_leg_end()?.and_then(|look| {
                if look == NEVER {
                    own_end
                } else {
                    Some(simulation.since_zero(look))
                }
            }));
        }
        Ok(looks.into_iter().min())
    }

    /// Runs both to the end and lists the mismatches, or to the first instant that has any and gives those.
    fn run(
        &mut self,
        request: &Request,
        start: i64,
        unequal: &BTreeSet<Key>,
        mut found: Vec<Mismatch>,
    ) -> Result<Vec<Mismatch>> {
        let mut feeds = [
            Feed::new(self.hosts[0], &self.compared, unequal)?,
            Feed::new(self.hosts[1], &self.compared, unequal)?,
        ];
        let (tolerance, mut now, mut leg) = (request.tolerance as i64, start, MILLISECOND as i64);
        // A quiet processor can become busy at any moment, and each of its instructions makes several changes.
        let craft = &self.hosts[0].craft;
        let is_of_processor = |it: &Compared| {
            craft
                .machine
                .handle(&it.path)
                .is_ok_and(|it| craft.machine.elements()[it.element()].is_processor())
        };
        let longest = if self.compared.iter().any(is_of_processor) {
            SECOND / 10
        } else {
            10 * SECOND
        } as i64;
        let (mut matcher, mut end) = (Matcher::new(tolerance), None);
        loop {
            let look = self.next_look(request, start, now)?;
            // What comes just before the end may have its counterpart just after.
            let last = if look.is_none() || end.is_some() {
                *end.get_or_insert(now) + 2 * tolerance
            } else {
                look.unwrap_or(now)
            };
            let quiet_until = self.hosts.iter().try_fold(i64::MAX, |until, simulation| {
                Ok::<_, flatsat_base::Error>(
                    until.min(simulation.since_zero(simulation.next_activity().min(MAX_TIME))),
                )
            })?;
            let is_quiet = self.hosts.iter().all(|simulation| !simulation.has_flight());
            now = last.min(if is_quiet { quiet_until.max(now) } else { now } + leg);
            let mut is_halted = false;
            for simulation in &mut self.hosts {
                if simulation.run_until(simulation.zero().saturating_add_signed(now))?
                    == Ending::Halted
                {
                    (now, is_halted) = (simulation.since_zero(simulation.now()), true);
                }
                simulation.check_interrupt()?;
            }
            let changes = [feeds[0].take(self.hosts[0])?, feeds[1].take(self.hosts[1])?];
            let most = changes[0].len().max(changes[1].len());
            leg = if most > CHANGES_IN_A_LEG {
                leg / 2 + 1
            } else {
                longest.min(2 * leg)
            };
            let settled = end.filter(|_| is_halted).unwrap_or(now - 2 * tolerance);
            (self.report.end_nanoseconds, self.report.halted) =
                (settled.max(start), is_halted && end.is_none());
            found.extend(matcher.advance(changes, settled));
            if !request.all && !found.is_empty() {
                return Ok(found);
            }
            self.list(std::mem::take(&mut found), MAX_LISTED)?;
            if is_halted || end.is_some() && now == last {
                return Ok(found);
            }
        }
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
