//! Collects the changes in one of the two crafts of a comparison, as it runs.
//!
//! A *path* names a variable, a memory or a port that is compared. Variables are watched by
//! *monitors*, which get a *reading* of each new value. Writes and messages are watched by
//! *tracepoints*, which get a *hit* for each. A *poke* sets a value from outside the craft, and is
//! logged in the craft's *history*. A *moving* value changes at a steady rate between events.

use std::collections::BTreeMap;
use std::sync::Arc;

use flatsat_base::Result;
use flatsat_base::time::{Nanos, SECOND};
use flatsat_executive::subscriptions::{
    Action, Hit, Monitor, MonitorInput, Reaction, Reading, Tracepoint, Trigger,
};
use flatsat_executive::{Craft, Simulation};
use flatsat_kernel::{Addresses, Cause, ElementId, Interest, Occurrence, Value};
use parking_lot::Mutex;

use super::change::{Change, Key, ROUNDING, items};
use super::memories::UnequalAddresses;
use super::paths::{Compared, Kind};
use crate::breakpoints::Watched;

/// The subscriptions to one craft's compared paths.
pub struct Feed {
    log: Arc<Mutex<Log>>,
    memories: BTreeMap<ElementId, ComparedMemory>,
}

struct ComparedMemory {
    path_index: usize,
    addresses: Addresses,
}

/// What the subscriptions have seen since it was last taken.
struct Log {
    changes: Vec<Change>,
    /// The addresses at which the two crafts' memories differed from the start, and which this
    /// craft has not written since.
    unequal_addresses: UnequalAddresses,
}

impl Feed {
    /// Subscribes to each compared path. `unequal_addresses` are those at which the two crafts'
    /// memories differ from the start.
    pub fn new(
        simulation: &mut Simulation,
        compared_paths: &[Compared],
        unequal_addresses: &UnequalAddresses,
    ) -> Result<Self> {
        let time_zero = simulation.zero();
        let now = simulation.now();
        simulation.collected_pokes = Some(simulation.past()?.pokes_since(now));
        let craft = &mut simulation.craft;
        let mut feed = Self {
            log: Arc::new(Mutex::new(Log {
                changes: Vec::new(),
                unequal_addresses: unequal_addresses.clone(),
            })),
            memories: BTreeMap::new(),
        };
        for (path_index, compared) in compared_paths.iter().enumerate() {
            match compared.kind {
                Kind::Variable => feed.watch_variable(craft, path_index, compared, time_zero)?,
                Kind::Memory => feed.watch_memory(craft, path_index, compared)?,
                Kind::Messages => {
                    // A path that begins with `/` is absolute.
                    let full_path = format!("/{}", compared.path);
                    let reaction = feed.log_hits(path_index);
                    let tracepoint = Watched::Messages.tracepoint(craft, &full_path, reaction)?;
                    craft.subscribe(tracepoint)?;
                }
            }
        }
        Ok(feed)
    }

    fn log_hits(&self, path_index: usize) -> Reaction {
        let log = self.log.clone();
        Reaction::Native(Box::new(move |hit| {
            log.lock().add_hit(path_index, hit);
            Ok(())
        }))
    }

    fn watch_memory(
        &mut self,
        craft: &mut Craft,
        path_index: usize,
        compared: &Compared,
    ) -> Result<()> {
        let element = craft.machine.handle(&compared.path)?.element();
        let writes = Interest::Accesses {
            addresses: compared.items.clone(),
            reads: false,
            writes: true,
        };
        let reaction = self.log_hits(path_index);
        let targets = vec![(element, writes)];
        craft.subscribe(Tracepoint::new("a comparison", targets, reaction))?;
        let memory = ComparedMemory {
            path_index,
            addresses: compared.items.clone(),
        };
        self.memories.insert(element, memory);
        Ok(())
    }

    fn watch_variable(
        &self,
        craft: &mut Craft,
        path_index: usize,
        compared: &Compared,
        time_zero: Nanos,
    ) -> Result<()> {
        let handle = craft.machine.handle(&compared.path)?;
        let variable = Mutex::new(WatchedVariable {
            path_index,
            compared_items: compared.items.clone(),
            time_zero,
            value: craft.machine.peek(handle),
            rate: craft.machine.rate(handle),
            since: craft.machine.now(),
        });
        let log = self.log.clone();
        let action = Action::Native(Box::new(move |now: Nanos, readings: &[Reading]| {
            let changes = &mut log.lock().changes;
            variable.lock().update(now, &readings[0], changes);
            Ok(())
        }));
        let input = MonitorInput::new(craft, &format!("/{}", compared.path))?;
        craft.subscribe(Monitor::new(vec![input], Trigger::Change, action))?;
        Ok(())
    }

    /// Gives the changes since the last call, in time order.
    pub fn take(&self, simulation: &mut Simulation) -> Vec<Change> {
        let logged = std::mem::take(&mut self.log.lock().changes);
        // At one instant pokes come first, and the sort keeps that order.
        let mut changes = self.take_pokes(simulation);
        changes.extend(logged);
        changes.sort_by_key(|change| change.time);
        changes
    }

    /// Gives the pokes into compared memory since the last call. A poke is not a write by an
    /// element, so no tracepoint sees it, and the simulation collects it instead. Those of the
    /// present instant are left for the next call.
    fn take_pokes(&self, simulation: &mut Simulation) -> Vec<Change> {
        let machine = &simulation.craft.machine;
        let collected = simulation.collected_pokes.get_or_insert_default();
        let earlier_count = collected.partition_point(|poke| poke.time < machine.now());
        let pokes: Vec<_> = collected.drain(..earlier_count).collect();
        let mut changes = Vec::new();
        for poke in pokes {
            if !machine.variable(poke.handle).is_contents() {
                continue;
            }
            let Some(memory) = self.memories.get(&poke.handle.element()) else {
                continue;
            };
            let time = simulation.since_zero(poke.time);
            let first_address = poke.handle.index().unwrap_or(0);
            for (address, unit) in (first_address..).zip(items(&poke.value)) {
                if memory.addresses.contains(address) {
                    let key = Key {
                        path_index: memory.path_index,
                        item: address,
                    };
                    changes.push(Change::new(time, key, unit.clone(), Some(Cause::Outside)));
                }
            }
        }
        changes
    }
}

impl Log {
    fn add_hit(&mut self, path_index: usize, hit: &Hit) {
        let mut key = Key {
            path_index,
            item: 0,
        };
        let value = match hit.occurrence {
            Occurrence::Write {
                address,
                size,
                value,
                old,
                ..
            } => {
                key.item = address;
                // Writing the value that is there already is normally no change. The exception is
                // the first write to an address at which the two crafts' memories differed from the
                // start. The same write would change the other craft's memory, so it is logged here
                // too, to give that change its counterpart.
                let mut was_unequal = false;
                for item in address..address + u32::from(size) {
                    was_unequal |= self.unequal_addresses.remove(Key { path_index, item });
                }
                if old == Some(value) && !was_unequal {
                    return;
                }
                value.into()
            }
            Occurrence::Sent { .. } | Occurrence::Announcement => {
                Value::Text(hit.message().unwrap_or_default().into())
            }
            _ => return,
        };
        let change = Change::new(hit.nanoseconds, key, value, Some(hit.cause));
        self.changes.push(change);
    }
}

/// A variable that is compared, with what was last logged of it.
struct WatchedVariable {
    path_index: usize,
    compared_items: Addresses,
    time_zero: Nanos,
    value: Value,
    /// The value's change per second.
    rate: f64,
    /// The machine's instant at which it had that value.
    since: Nanos,
}

impl WatchedVariable {
    /// Adds a change for each compared item that a reading shows to have changed.
    fn update(&mut self, now: Nanos, reading: &Reading, changes: &mut Vec<Change>) {
        if self.is_same_motion(now, reading) {
            return;
        }
        let new_and_old = items(&reading.value).iter().zip(items(&self.value));
        for (item, (new, old)) in (0..).zip(new_and_old) {
            let has_changed = new != old || reading.rate != self.rate;
            if has_changed && self.compared_items.contains(item) {
                changes.push(Change {
                    time: now as i64 - self.time_zero as i64,
                    key: Key {
                        path_index: self.path_index,
                        item,
                    },
                    value: new.clone(),
                    rate: reading.rate,
                    // This bounds how far the value can move within the tolerance of time.
                    speed: reading.rate.abs().max(self.rate.abs()),
                    cause: None,
                });
            }
        }
        self.value = reading.value.clone();
        self.rate = reading.rate;
        self.since = now;
    }

    /// Whether a reading only shows a moving value going on at its old rate. Such a value is read
    /// anew whenever its element is called, and that must not count as a change.
    fn is_same_motion(&self, now: Nanos, reading: &Reading) -> bool {
        let expected = self.value.real() + self.rate * (now - self.since) as f64 / SECOND as f64;
        let error = (reading.value.real() - expected).abs();
        reading.rate != 0.0
            && reading.rate == self.rate
            && error <= ROUNDING * expected.abs().max(1.0)
    }
}
