//! Searching history, the latest part first.

use std::collections::VecDeque;
use std::ops::Range;

use super::travel::Onlooker;
use super::{History, Logged};
use crate::host::Host;
use crate::monitors::{Hit, Stop, Target};
use crate::world::World;
use flatsat_base::Result;
use flatsat_base::refuse;
use flatsat_base::time::{NEVER, Nanos};
use flatsat_kernel::{
    Addresses, Cause, ElementId, Entry, Handle, Input, Interest, Machine, ProbeId, Record, Value,
};

/// Who last wrote an address.
pub enum Writer {
    Element(Hit),
    /// A `poke` or a `load`, at this instant.
    Poke(Nanos),
}

/// It gets each record, and `None` at the end of a part, where it says whether it has had enough.
type Look<'a> = dyn FnMut(Option<&Record>, &[ProbeId]) -> Result<bool> + 'a;

impl History {
    /// Lets `action` move the craft, and puts it back.
    pub(super) fn excursion<T>(
        &mut self,
        machine: &mut Machine,
        action: impl FnOnce(&mut Self, &mut Machine) -> T,
    ) -> T {
        let untold: Vec<_> = machine.unreported_changes().collect();
        let here = self.frame(machine, None);
        let result = action(self, machine);
        machine.restore_snapshot(&here.snapshot);
        self.cursor = here.inputs;
        untold
            .into_iter()
            .for_each(|probe| machine.report_watch(probe));
        result
    }

    /// Replays the time `during`, as far as it is history, in parts, the latest first, until `look` has had enough.
    /// The probes that `post` adds are there meanwhile.
    fn search(
        &mut self,
        machine: &mut Machine,
        during: Range<Nanos>,
        post: &dyn Fn(&mut Machine) -> Vec<ProbeId>,
        look: &mut Look,
    ) -> Result<()> {
        self.excursion(machine, |history, machine| {
            let (start, mut end) = (during.start, during.end.min(machine.now()));
            while end > start.max(history.start()) {
                let last = history
                    .frames
                    .partition_point(|frame| frame.snapshot.now() < end)
                    - 1;
                let from = history.frames[last].snapshot.now().max(start);
                history.enter(machine, history.frame_for(from, |_| true).unwrap_or(0));
                history.replay(machine, from, None, &mut Onlooker(|_: &Record| {}))?;
                let (probes, mut looked) = (post(machine), Ok(false));
                let mut onlooker = Onlooker(|record: &Record| {
                    if looked.is_ok() {
                        looked = look(Some(record), &probes);
                    }
                });
                let replayed = history.replay(machine, end, None, &mut onlooker);
                probes.iter().for_each(|&probe| machine.remove_probe(probe));
                if replayed.and(looked).and_then(|_| look(None, &probes))? {
                    break;
                }
                end = from;
            }
            Ok(())
        })
    }
}

fn spy_on(machine: &mut Machine, targets: &[Target], captures: &[Handle]) -> Vec<ProbeId> {
    targets
        .iter()
        .map(|(element, interest)| machine.probe(*element, interest.clone(), captures.to_vec()))
        .collect()
}

impl Host {
    /// Runs one past instant again, with watches on `watched` and spies on `targets`. Gives the values that it began
    /// with, the watches, and the records of both. The craft stays where it is.
    pub fn replay_instant(
        &self,
        instant: Nanos,
        watched: &[Handle],
        targets: &[Target],
    ) -> Result<(Vec<Value>, Vec<ProbeId>, Vec<Record>)> {
        self.open_history()?;
        let World {
            history: Some(history),
            machine,
            ..
        } = &mut *self.world()?
        else {
            return Ok(Default::default());
        };
        history.excursion(machine, |history, machine| {
            history.go_to(machine, instant)?;
            let (values, mut records) = (watched.iter().map(|&handle| machine.peek(handle)).collect(), Vec::new());
            let watches: Vec<_> = watched.iter().map(|&handle| machine.watch(handle)).collect();
            let probes = [watches.clone(), spy_on(machine, targets, &[])].concat();
            let replayed = history.replay(machine, instant + 1, None, &mut records);
            probes.iter().for_each(|&probe| machine.remove_probe(probe));
            records.retain(|it| matches!(it.entry, Entry::Change { probe, .. } | Entry::Occurrence { probe, .. } if probes.contains(&probe)));
            replayed.map(|()| (values, watches, records))
        })
    }

    /// The instant, the cause and the value of a variable's last change in history.
    pub fn last_change(&self, handle: Handle) -> Result<Option<(Nanos, Cause, Value)>> {
        self.open_history()?;
        let world = &mut *self.world()?;
        let (
            directory,
            World {
                history: Some(history),
                machine,
                ..
            },
        ) = (world.directory(), world)
        else {
            return Ok(None);
        };
        let is_poke =
            |logged: &&Logged| matches!(logged.input, Input::Poke(poked, _) if poked == handle);
        let poke = history
            .inputs
            .range(..history.cursor - history.forgotten)
            .rev()
            .find(is_poke)
            .map(|logged| logged.time);
        let mut last = None;
        let post = |machine: &mut Machine| {
            // Only an instruction that is flagged can be told as the cause of a register's change.
            let flagged = directory.listings.contains_key(&handle.element());
            let own = flagged.then(|| {
                machine.probe(
                    handle.element(),
                    Interest::Instructions(Addresses::all()),
                    Vec::new(),
                )
            });
            [machine.watch(handle)].into_iter().chain(own).collect()
        };
        history.search(
            machine,
            poke.unwrap_or(0)..NEVER,
            &post,
            &mut |record, probes| {
                if let Some(Record {
                    time,
                    cause,
                    entry: Entry::Change { probe, value, .. },
                    ..
                }) = record
                {
                    last = if *probe == probes[0] {
                        Some((*time, *cause, value.clone()))
                    } else {
                        last.take()
                    };
                }
                record.map_or_else(
                    || self.check_interrupt().map(|()| last.is_some()),
                    |_| Ok(false),
                )
            },
        )?;
        Ok(last.or(poke.map(|time| (time, Cause::Outside, machine.peek(handle)))))
    }

    /// The last `count` hits on `targets`, `during` that time, that `keep` accepts; the oldest first. Each has the values
    /// of `shown`. The craft stays where it is.
    pub fn look_back(
        &self,
        during: Range<Nanos>,
        targets: &[Target],
        shown: &[String],
        count: usize,
        keep: &mut dyn FnMut(&Hit) -> bool,
    ) -> Result<Vec<Hit>> {
        self.open_history()?;
        let world = &mut *self.world()?;
        let captures = shown
            .iter()
            .map(|path| world.handle(path))
            .collect::<Result<Vec<_>>>()?;
        let (
            directory,
            World {
                history: Some(history),
                machine,
                ..
            },
        ) = (world.directory(), world)
        else {
            return Ok(Vec::new());
        };
        let (mut found, mut part) = (VecDeque::new(), VecDeque::new());
        history.search(
            machine,
            during,
            &|machine| spy_on(machine, targets, &captures),
            &mut |record, probes| {
                match record {
                    Some(
                        record @ Record {
                            entry:
                                Entry::Occurrence {
                                    probe,
                                    record: sight,
                                },
                            ..
                        },
                    ) if probes.contains(probe) => {
                        part.extend(
                            Some(Hit::new(None, record, sight, &directory, self.zero()))
                                .filter(&mut *keep),
                        );
                        part.drain(..(part.len() + found.len()).saturating_sub(count));
                    }
                    Some(_) => {}
                    None => {
                        part.append(&mut found);
                        found = std::mem::take(&mut part);
                        self.check_interrupt()?;
                    }
                }
                Ok(found.len() >= count)
            },
        )?;
        Ok(found.into())
    }

    /// The instant at which a processor had run `count` instructions fewer, or 0 if that is before history.
    pub fn instructions_ago(&self, processor: ElementId, count: u64) -> Result<Nanos> {
        self.open_history()?;
        let (counter, done) = self.world()?.instructions(processor)?;
        let World {
            history: Some(history),
            machine,
            ..
        } = &mut *self.world()?
        else {
            return Ok(0);
        };
        history.excursion(machine, |history, machine| {
            let went =
                history.go_to_count(machine, (processor, counter, done.saturating_sub(count)));
            went.map(|went| if went { machine.now() } else { 0 })
        })
    }

    /// A processor's last `count` instructions, as far as history has them. The turns of an idle loop count as one.
    pub fn recent_instructions(&self, processor: ElementId, count: usize) -> Result<Vec<Hit>> {
        // Most often only these need be run one at a time.
        let start = self.instructions_ago(processor, count as u64)?;
        let everything = [(processor, Interest::Instructions(Addresses::all()))];
        let last = self.look_back(start..NEVER, &everything, &[], count, &mut |_| true)?;
        if last.len() == count {
            return Ok(last);
        }
        Ok([
            self.look_back(0..start, &everything, &[], count - last.len(), &mut |_| {
                true
            })?,
            last,
        ]
        .concat())
    }

    /// The pokes that were made from `start` on, each with its instant.
    pub fn pokes_since(&self, start: Nanos) -> Result<Vec<(Nanos, Handle, Value)>> {
        self.open_history()?;
        let World {
            history: Some(History { inputs, .. }),
            ..
        } = &*self.world()?
        else {
            return Ok(Vec::new());
        };
        let poke = |logged: &Logged| match &logged.input {
            Input::Poke(handle, value) => Some((logged.time, *handle, value.clone())),
            _ => None,
        };
        Ok(inputs
            .range(inputs.partition_point(|logged| logged.time < start)..)
            .filter_map(poke)
            .collect())
    }

    /// The last write in history to any of the addresses that `text` names.
    pub fn last_write(&self, text: &str) -> Result<Option<Writer>> {
        self.open_history()?;
        let world = self.world()?;
        let addressed = world.addressed(text)?;
        let is_poke = |logged: &&Logged| {
            let Input::Poke(handle, value) = &logged.input else {
                return false;
            };
            let length = if let Value::List(items) = value {
                items.len() as u32
            } else {
                1
            };
            let mut poked = handle.index().unwrap_or(0)..handle.index().unwrap_or(0) + length;
            let addresses = addressed
                .iter()
                .find(|(element, _)| *element == handle.element());
            world.machine.variable(*handle).is_contents()
                && addresses.is_some_and(|(_, it)| poked.any(|at| it.contains(at)))
        };
        let inputs = world
            .history
            .iter()
            .flat_map(|history| history.inputs.range(..history.cursor - history.forgotten));
        let poke = inputs.rev().find(is_poke).map(|logged| logged.time);
        drop(world);
        let written = |(element, addresses)| {
            (
                element,
                Interest::Accesses {
                    addresses,
                    reads: false,
                    writes: true,
                },
            )
        };
        let targets: Vec<_> = addressed.into_iter().map(written).collect();
        let hit = self
            .look_back(poke.unwrap_or(0)..NEVER, &targets, &[], 1, &mut |_| true)?
            .pop();
        Ok(hit.map(Writer::Element).or(poke.map(Writer::Poke)))
    }

    /// Goes back to the last stop at a breakpoint before the craft's instant, and gives it. Where there is none, it
    /// goes to the start of history.
    pub fn reverse_continue(&self) -> Result<Option<Hit>> {
        self.open_history()?;
        if self.world()?.events.is_calling() {
            refuse!(
                "an event cannot move the craft in time, as it is called in the middle of a run"
            );
        }
        loop {
            let stops = self.last_stops()?;
            let Some(instant) = stops.first().map(|stop| stop.hit.stop_instant()) else {
                return self.go_to(self.history_span()?.0).map(|()| None);
            };
            self.go_to(instant)?;
            if self.judge_stops(stops)? {
                return Ok(self.world()?.stop.clone());
            }
        }
    }

    /// The hits on breakpoints that would last have stopped the craft before its instant, unless their tests say no.
    fn last_stops(&self) -> Result<Vec<Stop>> {
        let world = &mut *self.world()?;
        let (
            directory,
            World {
                history: Some(history),
                machine,
                monitors,
                ..
            },
        ) = (world.directory(), world)
        else {
            return Ok(Vec::new());
        };
        let (now, mut stops) = (machine.now(), Vec::<Stop>::new());
        if !monitors.has_breakpoints() {
            return Ok(stops);
        }
        history.search(machine, 0..NEVER, &|_| Vec::new(), &mut |record, _| {
            let Some(record) = record else {
                return self.check_interrupt().map(|()| !stops.is_empty());
            };
            if let Some(stop) = monitors
                .stop_at(self, record, &directory)?
                .filter(|it| it.hit.stop_instant() < now)
            {
                let instant = stop.hit.stop_instant();
                stops.retain(|other| other.hit.stop_instant() >= instant);
                if stops
                    .first()
                    .is_none_or(|other| other.hit.stop_instant() == instant)
                {
                    stops.push(stop);
                }
            }
            Ok(false)
        })?;
        Ok(stops)
    }
}
