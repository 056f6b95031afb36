//! The flight itself: delivering commands, running the craft, and gathering what happened.

use std::collections::BTreeMap;
use std::path::PathBuf;

use parking_lot::Mutex;
use rhai::Dynamic;

use super::judge::Judge;
use super::mission::{Mission, Progress};
use super::plan::{MAX_FLIGHT, Plan, identity};
use super::report::{Outcome, Warning};
use super::rules::Rules;
use super::tracker::Queue;
use super::{Clerk, Desk, Request, Time};
use crate::executive::Host;
use crate::formats::date::Date;
use crate::kernel::Policy;
use crate::kernel::time::{DAY, MILLISECOND, Nanos, SECOND};
use crate::{Error, Result};

/// The least time before a command that the craft had no room for is offered again.
const RETRY: Time = 250 * MILLISECOND as Time;

/// The longest run between two looks at the commands and the rules.
const LONGEST_LEG: Time = 60 * SECOND as Time;

/// Warnings kept for the report; the rest are counted.
const MAX_WARNINGS: usize = 10_000;

/// Violations and logged changes past which the flight is stopped, as each is kept for the report.
const MAX_BREACHES: usize = 100_000;
const MAX_CHANGES: usize = 5_000_000;

/// A queue and a position in it.
pub type CommandId = (usize, usize);

pub struct Flight<'a> {
    pub request: &'a Request,
    pub host: &'a Host,
    pub mission: &'a Mission,
    desk: &'a Mutex<Desk>,
    clerk: &'a Clerk,
    pub start: Date,
    pub files: Vec<PathBuf>,
    pub queues: Vec<Queue>,
    /// For each queue, when to offer its next command.
    offers: Vec<Time>,
    /// The last command delivered with each tag.
    tags: BTreeMap<u32, CommandId>,
    /// In time order.
    pub executions: Vec<(Time, CommandId)>,
    pub judge: Judge,
    pub warnings: Vec<Warning>,
    pub unlisted_warnings: usize,
    pub now: Time,
    pub outcome: Outcome,
}

impl<'a> Flight<'a> {
    pub fn new(
        request: &'a Request,
        host: &'a Host,
        desk: &'a Mutex<Desk>,
        clerk: &'a Clerk,
        mission: &'a Mission,
        plan: Plan,
        rules: Rules,
    ) -> Result<Self> {
        desk.lock().progress = Some(Vec::new());
        Ok(Self {
            request,
            host,
            mission,
            desk,
            clerk,
            start: plan.start,
            files: plan.files,
            offers: vec![Time::MIN; plan.queues.len()],
            queues: plan.queues.into_iter().map(Queue::new).collect(),
            tags: BTreeMap::new(),
            executions: Vec::new(),
            judge: Judge::new(rules),
            warnings: Vec::new(),
            unlisted_warnings: 0,
            now: host.since_zero(host.world()?.machine.now()),
            outcome: Outcome::Flown,
        })
    }

    pub fn fly(mut self, show_progress: &mut dyn FnMut(Nanos, Nanos)) -> Result<Self> {
        let last_due =
            self.queues.iter().filter_map(|queue| queue.commands.last()).map(|last| last.planned.earliest).max();
        let expected = self.request.duration.unwrap_or((last_due.unwrap_or(0).max(0) + self.mission.linger) as Nanos);
        self.take_stock();
        while self.outcome == Outcome::Flown {
            if self.now >= 0 {
                self.judge.begin(&mut *self.host.world()?, self.request.events);
            }
            let end = self.end();
            if end.is_some_and(|end| self.now >= end) {
                break;
            }
            let next_offer = self.deliver()?;
            // The end is at least `linger` after a command that is still to settle.
            let leg = self.now + LONGEST_LEG.min(if end.is_some() { Time::MAX } else { self.mission.linger });
            let until = leg.min(next_offer).min(if self.now < 0 { 0 } else { end.unwrap_or(Time::MAX) });
            match self.host.run_until(self.host.zero().saturating_add_signed(until)) {
                Ok(_) if self.host.console.is_interrupted() => self.outcome = Outcome::Interrupted,
                Ok(_) => {}
                Err(error) if error.is_finding() => self.outcome = Outcome::Stopped(error.to_string()),
                Err(error) => return Err(error),
            }
            let mut world = self.host.world()?;
            self.now = self.host.since_zero(world.machine.now());
            self.judge.take_sightings(&mut world, self.host);
            drop(world);
            self.take_stock();
            show_progress(self.now.max(0) as Nanos, expected);
        }
        Ok(self)
    }

    fn end(&self) -> Option<Time> {
        let last = || self.queues.iter().try_fold(0, |last, queue| Some(queue.finished()?.max(last)));
        self.request.duration.map(|duration| duration as Time).or_else(|| Some(last()? + self.mission.linger))
    }

    /// Offers the craft a command from each queue in turn until it takes no more. Says when to offer again.
    fn deliver(&mut self) -> Result<Time> {
        loop {
            let mut any = false;
            for queue in 0..self.queues.len() {
                any |= self.offer(queue)?;
            }
            if !any {
                return Ok((0..self.queues.len())
                    .filter_map(|queue| self.next_offer(queue))
                    .min()
                    .unwrap_or(Time::MAX));
            }
            // The hook itself may have reported on a command.
            self.take_stock();
        }
    }

    fn next_offer(&self, queue: usize) -> Option<Time> {
        let due = self.queues[queue].next_due(self.mission)?;
        Some(if self.mission.stored { self.offers[queue] } else { self.offers[queue].max(due).max(0) })
    }

    fn offer(&mut self, number: usize) -> Result<bool> {
        if self.next_offer(number).is_none_or(|time| time > self.now) {
            return Ok(false);
        }
        let queue = &mut self.queues[number];
        let mut command = identity(self.mission, number, queue.delivered);
        command.insert("bytes".into(), Dynamic::from_blob(queue.commands[queue.delivered].planned.bytes.clone()));
        let answer = self.mission.deliver.call(None, [command.into()])?;
        let taken = answer.as_bool().or(answer.as_unit().map(|()| true)).map_err(|found| {
            self.mission
                .deliver
                .blame(Error::new(format!("`deliver` must give false where there is no room, not {found}")))
        })?;
        if taken {
            self.tags.insert(self.mission.tag(number, queue.delivered), (number, queue.delivered));
            queue.delivered += 1;
        } else {
            self.offers[number] = queue.next_room().max(self.now + RETRY);
        }
        Ok(taken)
    }

    /// Takes in what the hooks and monitors have reported.
    fn take_stock(&mut self) {
        let reports = self.desk.lock().progress.replace(Vec::new()).unwrap_or_default();
        for (time, tag, progress) in reports {
            self.note(time, tag, progress);
        }
        self.queues.iter_mut().for_each(|queue| queue.advance(self.now, self.mission));
        let notices = std::mem::take(&mut *self.clerk.notices.lock());
        for notice in notices {
            if notice.policy != Policy::Warn && self.outcome == Outcome::Flown {
                self.outcome = Outcome::Stopped(format!("halted {notice}"));
            }
            self.warn(Warning::new(notice.time, notice.message).by(notice.element));
        }
        if self.now > MAX_FLIGHT as Time + self.mission.give_up + self.mission.linger {
            self.outcome = Outcome::Stopped(format!("a flight is limited to {} d", MAX_FLIGHT / DAY));
        }
        let kept = [
            (self.judge.closed.len(), MAX_BREACHES, "violations"),
            (self.judge.changes.len(), MAX_CHANGES, "changes for --events"),
        ];
        if let Some((_, limit, what)) = kept.into_iter().find(|(count, limit, _)| count > limit) {
            self.outcome = Outcome::Stopped(format!("it has passed its limit of {limit} {what}"));
        }
    }

    fn note(&mut self, time: Time, tag: u32, progress: Progress) {
        let Some(&(queue, index)) = self.tags.get(&tag) else {
            let news = match progress {
                Progress::Rejected(reason) => format!("rejected a command ({reason})"),
                _ => "reports on a command".into(),
            };
            return self.warn(Warning::new(time, format!("the craft {news} whose tag, {tag}, was never sent")));
        };
        let is_execution = matches!(progress, Progress::Executed);
        if !self.queues[queue].note(index, time, progress) {
            let planned = &self.queues[queue].commands[index].planned;
            let warning = Warning::new(time, format!("{} was executed again", planned.stem));
            self.warn(warning.on(&self.files[planned.file], planned.line));
        } else if is_execution {
            self.executions.push((time, (queue, index)));
        }
    }

    pub fn warn(&mut self, warning: Warning) {
        if self.warnings.len() < MAX_WARNINGS { self.warnings.push(warning) } else { self.unlisted_warnings += 1 }
    }
}
