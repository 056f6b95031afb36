//! What monitors remember, and how it is kept when the craft is saved, goes back, or flies another sequence.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::evaluate::{Evaluator, Reading, Timed, Timer};
use super::lookouts::{Lookout, Reaction};
use super::{Action, Monitor, MonitorId, Monitors};
use crate::callback::Callback;
use flatsat_base::Result;
use flatsat_base::refuse;
use flatsat_base::time::{NEVER, Nanos};
use flatsat_kernel::{Addresses, ElementId, Machine};

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Memory {
    /// For each input.
    pub readings: Vec<Reading>,
    pub condition: Option<Evaluator>,
    pub holds: bool,
    /// Its condition is false, and will become true when a `held_for` runs out.
    #[serde(default)]
    pub is_counting: bool,
    /// When its condition could next change with no variable changing.
    pub deadline: Nanos,
    /// It has seen what came before this, and sits still while the craft is there again.
    #[serde(skip)]
    pub awake_from: Nanos,
}

/// What some monitors remembered at one instant.
pub struct Memories {
    monitors: Vec<(MonitorId, Memory)>,
    lookouts: Vec<(MonitorId, Nanos)>,
}

impl Memories {
    /// Roughly.
    pub fn bytes(&self) -> usize {
        const PER_READING: usize = size_of::<Reading>() + 3 * size_of::<Evaluator>();
        self.monitors
            .iter()
            .map(|(_, it)| size_of::<(MonitorId, Memory)>() + PER_READING * it.readings.len())
            .sum()
    }
}

impl Monitor {
    /// Has it go on from the machine's instant, having missed what led there.
    pub(super) fn restart(&mut self, machine: &Machine) {
        let (now, memory) = (machine.now(), &mut self.memory);
        let reading = |&handle| Reading::new(machine.peek(handle), machine.rate(handle), now);
        (memory.readings, memory.awake_from) = (self.handles.iter().map(reading).collect(), now);
        memory.deadline = if memory.condition.is_some() {
            now
        } else {
            NEVER
        };
        if let Some(condition) = &mut memory.condition {
            condition.visit_timers(&self.inputs, false, &mut |_, _, timer| {
                *timer = Timer::default()
            });
            condition.start(&memory.readings, now);
        }
    }
}

impl Monitors {
    fn remembered(&self, is_wanted: impl Fn(&Monitor) -> bool) -> Vec<(MonitorId, Memory)> {
        self.all
            .iter()
            .filter(|(_, it)| is_wanted(it))
            .map(|(id, monitor)| (*id, monitor.memory.clone()))
            .collect()
    }

    /// What cannot be read off the machine: the memory of conditions.
    pub(crate) fn memories(&self) -> Memories {
        Memories {
            monitors: self.remembered(|it| it.memory.condition.is_some()),
            lookouts: Vec::new(),
        }
    }

    pub(crate) fn whole_state(&self) -> Memories {
        let lookouts = self
            .lookouts
            .all
            .iter()
            .map(|(id, lookout)| (*id, lookout.awake_from))
            .collect();
        Memories {
            monitors: self.remembered(|_| true),
            lookouts,
        }
    }

    pub(crate) fn put_back(&mut self, Memories { monitors, lookouts }: Memories) {
        for (id, memory) in monitors {
            self.all
                .entry(id)
                .and_modify(|monitor| monitor.memory = memory);
        }
        for (id, awake_from) in lookouts {
            self.lookouts
                .all
                .entry(id)
                .and_modify(|lookout| lookout.awake_from = awake_from);
        }
        self.find_deadline();
    }

    fn find_deadline(&mut self) {
        self.earliest_deadline = self.next_deadline();
    }

    fn restart_where(&mut self, machine: &Machine, is_lost: impl Fn(MonitorId, &Memory) -> bool) {
        self.all
            .iter_mut()
            .filter(|(id, it)| is_lost(**id, &it.memory))
            .for_each(|(_, monitor)| monitor.restart(machine));
        self.find_deadline();
    }

    /// The machine has been put at another instant, having stood at `from`.
    pub(crate) fn jump(&mut self, machine: &Machine, from: Nanos) {
        let marks = self
            .all
            .values_mut()
            .map(|monitor| &mut monitor.memory.awake_from);
        marks
            .chain(self.lookouts.all.values_mut().map(|it| &mut it.awake_from))
            .for_each(|it| *it = from.max(*it));
        self.restart_where(machine, |_, memory| memory.awake_from < machine.now());
        (self.lookouts.passed, self.lookouts.stepped) = (None, None);
    }

    /// The future that some have seen is no more, and there is no history by which to remind them.
    pub(crate) fn wake_all(&mut self, machine: &Machine) {
        self.restart_where(machine, |_, memory| memory.awake_from > machine.now());
        self.lookouts
            .all
            .values_mut()
            .for_each(|lookout| lookout.awake_from = machine.now());
    }

    /// Readies those that have seen past `now` for a replay up to it, from where the machine stands and `memories`
    /// were taken. Gives those for which nothing is known.
    pub(crate) fn begin_reminding(
        &mut self,
        machine: &Machine,
        now: Nanos,
        memories: Option<&Memories>,
    ) -> BTreeSet<MonitorId> {
        let (mut lost, known) = (
            BTreeSet::new(),
            memories.map_or(&[][..], |memories| &memories.monitors),
        );
        for (id, monitor) in &mut self.all {
            match known.binary_search_by_key(id, |(id, _)| *id) {
                _ if monitor.memory.awake_from <= now => monitor.memory.awake_from = now,
                Ok(position) => {
                    let from = machine.now();
                    monitor.memory = Memory {
                        awake_from: from,
                        deadline: from,
                        ..known[position].1.clone()
                    };
                    // A poke at that instant had still to be told.
                    for (reading, &handle) in
                        monitor.memory.readings.iter_mut().zip(&monitor.handles)
                    {
                        let (value, rate) = (machine.peek(handle), machine.rate(handle));
                        if rate != reading.rate || rate == 0.0 && value != reading.value {
                            reading.change(value, rate, from);
                        }
                    }
                }
                Err(_) => drop(lost.insert(*id)),
            }
        }
        self.find_deadline();
        lost
    }

    pub(crate) fn end_reminding(&mut self, machine: &Machine, lost: &BTreeSet<MonitorId>) {
        self.restart_where(machine, |id, _| lost.contains(&id));
        self.wake_all(machine);
    }

    /// Gives `visit` each timer of a monitor's condition, with words for what it times.
    pub fn visit_timers(
        &mut self,
        id: MonitorId,
        visit: &mut dyn FnMut(String, Timed, &mut Timer),
    ) {
        let Some(Monitor {
            memory:
                Memory {
                    condition: Some(condition),
                    readings,
                    ..
                },
            inputs,
            ..
        }) = self.all.get_mut(&id)
        else {
            return;
        };
        condition.visit_timers(inputs, false, visit);
        for (reading, input) in readings
            .iter_mut()
            .zip(inputs)
            .filter(|(reading, _)| reading.rate == 0.0)
        {
            let mut timer = Timer {
                held: None,
                since: Some(reading.since),
            };
            visit(
                format!("unchanged({})", input.variable),
                Timed::Change {
                    variable: &input.variable,
                },
                &mut timer,
            );
            reading.since = timer.since.unwrap_or(reading.since);
        }
    }

    /// A monitor's variables as it last saw them.
    pub fn readings(&self, id: MonitorId) -> &[Reading] {
        self.all
            .get(&id)
            .map_or(&[], |monitor| &monitor.memory.readings)
    }

    /// Whether a monitor's functions have called `now()`.
    pub fn has_read_clock(&self, id: MonitorId) -> bool {
        self.all
            .get(&id)
            .is_some_and(|monitor| monitor.has_read_clock)
    }

    /// The monitors that call a function which `is_kept`, begun anew on another machine with the same wiring.
    pub(crate) fn moved_to(
        self,
        machine: &mut Machine,
        is_kept: &dyn Fn(&Callback) -> bool,
    ) -> Result<Self> {
        let mut moved = Self {
            next_id: self.next_id,
            ..Self::default()
        };
        for (id, mut monitor) in self.all {
            if monitor.action.function().is_some_and(is_kept) {
                monitor.probes.clear();
                monitor.restart(machine);
                moved.all.insert(id, monitor);
            }
        }
        for (id, lookout) in self.lookouts.all {
            if matches!(&lookout.reaction, Reaction::Call(function) if is_kept(function)) {
                moved.lookouts.all.insert(id, lookout);
            }
        }
        moved.attach(machine)?;
        Ok(moved)
    }

    /// Marks the readings that a poke has changed since the last run, for a checkpoint.
    pub(crate) fn note_untold(&mut self, machine: &Machine) {
        self.untold = machine
            .unreported_changes()
            .filter_map(|probe| self.feeds.get(&probe).copied())
            .collect();
    }

    /// Gives restored monitors their probes.
    pub(crate) fn attach(&mut self, machine: &mut Machine) -> Result<()> {
        for (id, monitor) in std::mem::take(&mut self.all) {
            self.post(machine, id, monitor)?;
        }
        for (id, lookout) in std::mem::take(&mut self.lookouts.all) {
            self.lookouts.post(machine, id, lookout)?;
        }
        for (memory, addresses) in std::mem::take(&mut self.guarded) {
            if machine
                .elements()
                .get(memory)
                .is_none_or(|element| element.memory_size().is_none())
            {
                refuse!("it guards code in a memory that is not there");
            }
            self.guard_code(machine, memory, addresses);
        }
        let untold = self
            .untold
            .iter()
            .filter_map(|(id, position)| self.all.get(id)?.probes.get(*position));
        untold.for_each(|&probe| machine.report_watch(probe));
        Ok(())
    }
}

/// Those that call Rust, which write traces and recordings, are left out.
#[derive(Serialize, Deserialize)]
struct Saved<M, L> {
    monitors: BTreeMap<MonitorId, M>,
    lookouts: BTreeMap<MonitorId, L>,
    next_id: MonitorId,
    untold: Vec<(MonitorId, usize)>,
    #[serde(default)]
    guarded: Vec<(ElementId, Addresses)>,
    passed: Option<Nanos>,
    stepped: Option<(usize, u64)>,
}

impl Serialize for Monitors {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let monitors = self
            .all
            .iter()
            .filter(|(_, monitor)| !matches!(monitor.action, Action::Native(_)));
        let lookouts = self.lookouts.all.iter().filter(|(_, it)| {
            matches!(
                it.reaction,
                Reaction::Stop(_) | Reaction::Call(_) | Reaction::Keep
            )
        });
        let saved = Saved {
            monitors: monitors.map(|(id, monitor)| (*id, monitor)).collect(),
            lookouts: lookouts.map(|(id, lookout)| (*id, lookout)).collect(),
            next_id: self.next_id,
            untold: self.untold.clone(),
            guarded: self.guarded.clone(),
            passed: self.lookouts.passed,
            stepped: self.lookouts.stepped,
        };
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Monitors {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Saved::<Monitor, Lookout> {
            monitors: all,
            lookouts,
            next_id,
            untold,
            guarded,
            passed,
            stepped,
        } = Saved::deserialize(deserializer)?;
        let mut monitors = Self {
            all,
            next_id,
            untold,
            guarded,
            ..Self::default()
        };
        (
            monitors.lookouts.all,
            monitors.lookouts.passed,
            monitors.lookouts.stepped,
        ) = (lookouts, passed, stepped);
        Ok(monitors)
    }
}
