//! Lookouts: the monitors of instructions, interrupts, accesses and messages, of which breakpoints are one kind.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::sync::Arc;

use rhai::Dynamic;
use serde::{Deserialize, Serialize};

use super::{Hit, MonitorId, Monitors};
use crate::callback::Callback;
use crate::host::{Host, Notice};
use crate::scene::with_values;
use crate::symbols::Directory;
use crate::world::World;
use flatsat_base::time::Nanos;
use flatsat_base::{Error, Result};
use flatsat_kernel::{
    ElementId, Entry, Interest, Machine, Occurrence, Policy, ProbeId, Record, Value,
};

/// Variables that a breakpoint's test has been seen to read, past which it is not worth taking more along.
const MAX_LEARNT: usize = 32;

pub type Target = (ElementId, Interest);

type NativeReaction = Box<dyn FnMut(&Hit) -> Result<()> + Send>;

/// What a lookout does with a hit.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reaction {
    /// Stops the craft, with a notice, if any test of the hit is true. It does so in the past too.
    Stop(Option<Callback>),
    /// Calls a function with the hit.
    Call(Callback),
    /// Keeps the record among the incidents, for a flight.
    Keep,
    /// Calls Rust.
    #[serde(skip)]
    Native(NativeReaction),
    /// Stops the craft without a word, where Rust says so. Like a breakpoint, it is not shown the instruction before
    /// which the craft was last stopped or stepped.
    #[serde(skip)]
    StopIf(Box<dyn FnMut(&Hit) -> bool + Send>),
}

#[derive(Serialize, Deserialize)]
pub struct Lookout {
    /// What it watches, in words.
    pub label: String,
    pub targets: Vec<Target>,
    /// The variables that go with each hit: each as a script wrote it, and in full.
    pub shown: Vec<(String, String)>,
    pub reaction: Reaction,
    /// Where only reads of what was never written are hits: for each memory, a bit for each address that was.
    pub written: Option<BTreeMap<ElementId, serde_bytes::ByteBuf>>,
    #[serde(skip)]
    probes: Vec<ProbeId>,
    /// It has seen what came before this.
    #[serde(skip)]
    pub(super) awake_from: Nanos,
}

/// A hit that has stopped the craft.
pub struct Stop {
    pub hit: Hit,
    /// Its test read a variable that did not come with it, and is still to be tried.
    is_unsure: bool,
}

#[derive(Default)]
pub struct Lookouts {
    pub(super) all: BTreeMap<MonitorId, Lookout>,
    feeds: BTreeMap<ProbeId, MonitorId>,
    pub(crate) directory: Arc<Directory>,
    /// The instant whose instructions have had their chance to stop the craft.
    pub(super) passed: Option<Nanos>,
    /// A processor, and its count before an instruction that is not to stop it.
    pub(crate) stepped: Option<(ElementId, u64)>,
}

impl Lookout {
    pub fn new(label: impl Into<String>, targets: Vec<Target>, reaction: Reaction) -> Self {
        Self {
            label: label.into(),
            targets,
            shown: Vec::new(),
            reaction,
            written: None,
            probes: Vec::new(),
            awake_from: 0,
        }
    }

    /// Has each hit bring the values of these variables.
    pub fn showing(mut self, world: &World, paths: &[String]) -> Result<Self> {
        for path in paths {
            self.shown
                .push((path.clone(), world.machine.path_of(world.handle(path)?)));
        }
        Ok(self)
    }

    pub(super) fn stops(&self) -> bool {
        matches!(self.reaction, Reaction::Stop(_) | Reaction::StopIf(_))
    }

    /// Whether an occurrence counts, for one that tells what has been written from what has not.
    pub(super) fn admits(&mut self, element: ElementId, occurrence: &Occurrence) -> bool {
        let (Some(written), Occurrence::Read { address, .. } | Occurrence::Write { address, .. }) = (
            self.written
                .as_mut()
                .and_then(|written| written.get_mut(&element)),
            occurrence,
        ) else {
            return true;
        };
        // A read marks it too, so that each address is told of once. What is not zero has been poked.
        let (byte, bit) = (written.get_mut(*address as usize / 8), 1 << (address % 8));
        byte.is_some_and(|byte| std::mem::replace(byte, *byte | bit) & bit == 0)
            && matches!(occurrence, Occurrence::Read { value: 0, .. })
    }

    pub(super) fn value(&self, hit: &Hit, path: &str) -> Result<Value> {
        match self
            .shown
            .iter()
            .zip(&hit.values)
            .find(|((own, _), _)| own == path)
        {
            Some((_, Some(value))) => Ok(value.clone()),
            Some((_, None)) => Err(Error::new(format!(
                "`{path}` is in another cell, and cannot come with this hit"
            ))),
            None => Err(
                Error::unknown("variable", path, self.shown.iter().map(|(own, _)| own))
                    .about("this monitor sees only the variables in its `show`"),
            ),
        }
    }

    /// The stop that a breakpoint's hit makes, unless its test is known to be false.
    pub(super) fn stop(&self, host: &Host, hit: Hit) -> Result<Option<Stop>> {
        let Reaction::Stop(Some(test)) = &self.reaction else {
            return Ok(Some(Stop {
                hit,
                is_unsure: false,
            }));
        };
        let is_unsure = Cell::new(false);
        let peek = |path: &str| self.value(&hit, path).inspect_err(|_| is_unsure.set(true));
        let holds = with_values(host, &|| hit.time, &peek, || {
            test.test([Dynamic::from(hit.clone())])
        });
        Ok((is_unsure.get() || holds?).then(|| Stop {
            hit,
            is_unsure: is_unsure.get(),
        }))
    }
}

impl Lookouts {
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// The processor that was last stepped, if the craft has not gone back since.
    pub fn last_stepped(&self) -> Option<ElementId> {
        self.stepped.map(|(processor, _)| processor)
    }

    /// Takes on what the same lookouts of an earlier flight have seen written.
    pub(crate) fn inherit(&mut self, earlier: &Self) {
        for lookout in self.all.values_mut().filter(|it| it.written.is_some()) {
            let same = earlier
                .all
                .values()
                .find(|it| it.written.is_some() && it.targets == lookout.targets);
            lookout.written = same.map_or(lookout.written.take(), |same| same.written.clone());
        }
    }

    /// The breakpoints and their numbers.
    pub fn breakpoints(&self) -> impl Iterator<Item = (MonitorId, &Lookout)> {
        self.all
            .iter()
            .filter(|(_, it)| matches!(it.reaction, Reaction::Stop(_)))
            .map(|(id, lookout)| (*id, lookout))
    }

    /// The lookout that a record is for.
    pub(super) fn fed_by(&mut self, probe: ProbeId) -> Option<(MonitorId, &mut Lookout)> {
        self.feeds
            .get(&probe)
            .and_then(|id| Some((*id, self.all.get_mut(id)?)))
    }

    pub(super) fn post(
        &mut self,
        machine: &mut Machine,
        id: MonitorId,
        mut lookout: Lookout,
    ) -> Result<()> {
        let captures = lookout
            .shown
            .iter()
            .map(|(_, path)| machine.handle(path))
            .collect::<Result<Vec<_>>>()?;
        if lookout
            .targets
            .iter()
            .any(|(element, _)| *element >= machine.elements().len())
        {
            return Err(Error::new(format!(
                "`{}` watches an element that is not there",
                lookout.label
            )));
        }
        let spy = |(element, interest): &Target| {
            machine.probe(*element, interest.clone(), captures.clone())
        };
        (lookout.probes, lookout.awake_from) =
            (lookout.targets.iter().map(spy).collect(), machine.now());
        self.feeds
            .extend(lookout.probes.iter().map(|&probe| (probe, id)));
        self.all.insert(id, lookout);
        Ok(())
    }

    /// Silences one at once, and gives it with the probes that are still to be removed.
    pub(super) fn withdraw(&mut self, id: MonitorId) -> Option<(Lookout, Vec<ProbeId>)> {
        let mut lookout = self.all.remove(&id)?;
        let probes = std::mem::take(&mut lookout.probes);
        probes.iter().for_each(|probe| _ = self.feeds.remove(probe));
        Some((lookout, probes))
    }
}

impl Monitors {
    /// Starts a lookout at the present instant.
    pub fn add_lookout(&mut self, machine: &mut Machine, lookout: Lookout) -> Result<MonitorId> {
        self.lookouts.post(machine, self.next_id, lookout)?;
        self.next_id += 1;
        Ok(self.next_id - 1)
    }

    pub(crate) fn has_breakpoints(&self) -> bool {
        self.lookouts.breakpoints().next().is_some()
    }

    /// The stop that a record of a replay makes, if it is a breakpoint's.
    pub(crate) fn stop_at(
        &mut self,
        host: &Host,
        record: &Record,
        directory: &Arc<Directory>,
    ) -> Result<Option<Stop>> {
        let Entry::Occurrence {
            probe,
            record: sight,
        } = &record.entry
        else {
            return Ok(None);
        };
        match self.lookouts.fed_by(*probe) {
            Some((
                id,
                lookout @ Lookout {
                    reaction: Reaction::Stop(_),
                    ..
                },
            )) => lookout.stop(
                host,
                Hit::new(Some(id), record, sight, directory, host.zero()),
            ),
            _ => Ok(None),
        }
    }
}

impl Host {
    /// Tries the tests that are still open on the craft as it stands, and tells of the stops that hold. Says whether
    /// there are any.
    pub(crate) fn judge_stops(&self, stops: Vec<Stop>) -> Result<bool> {
        let mut any = false;
        for Stop { hit, is_unsure } in stops {
            let mut world = self.world()?;
            if hit.stop_instant() == hit.time {
                world.monitors.lookouts.passed = Some(hit.time);
            }
            let Some((id, lookout)) = hit
                .monitor
                .and_then(|id| Some((id, world.monitors.lookouts.all.get(&id)?)))
            else {
                continue;
            };
            let is_breakpoint = matches!(lookout.reaction, Reaction::Stop(_));
            if is_unsure && !self.test_in_place(&mut world, id, &hit)? {
                continue;
            }
            if is_breakpoint {
                let message = format!("breakpoint {id}: {hit}");
                self.console.stopped(Notice {
                    time: hit.nanoseconds,
                    element: None,
                    message,
                    policy: Policy::Halt,
                });
                world.stop.get_or_insert(hit);
            }
            any = true;
        }
        Ok(any)
    }

    /// Later hits bring along what the test reads, so that it need not stop the craft for each.
    fn test_in_place(&self, world: &mut World, id: MonitorId, hit: &Hit) -> Result<bool> {
        let Some(Lookout {
            reaction: Reaction::Stop(Some(test)),
            shown,
            ..
        }) = world.monitors.lookouts.all.get(&id)
        else {
            return Ok(true);
        };
        let learnt = RefCell::new(BTreeMap::new());
        let peek = |path: &str| {
            let handle = world.handle(path)?;
            if shown.len() < MAX_LEARNT && shown.iter().all(|(own, _)| own != path) {
                learnt
                    .borrow_mut()
                    .insert(path.to_owned(), world.machine.path_of(handle));
            }
            Ok(world.machine.peek(handle))
        };
        let holds = with_values(self, &|| hit.time, &peek, || {
            test.test([Dynamic::from(hit.clone())])
        })?;
        let (learnt, lookouts) = (learnt.take(), &mut world.monitors.lookouts);
        if !learnt.is_empty()
            && let Some((mut lookout, probes)) = lookouts.withdraw(id)
        {
            probes
                .into_iter()
                .for_each(|probe| world.machine.remove_probe(probe));
            lookout.shown.extend(learnt);
            lookouts.post(&mut world.machine, id, lookout)?;
        }
        Ok(holds)
    }
}

impl Stop {
    pub(super) fn sure(hit: Hit) -> Self {
        Self {
            hit,
            is_unsure: false,
        }
    }
}
