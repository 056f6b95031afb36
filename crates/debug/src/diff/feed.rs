//! What one of two crafts does, as changes that can be set against the other's.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use parking_lot::Mutex;

use super::paths::{Compared, Kind};
use crate::breakpoints::Watched;
use flatsat_base::Result;
use flatsat_base::time::{Nanos, SECOND};
use flatsat_executive::subscriptions::Monitor;
use flatsat_executive::subscriptions::{
    Action, Hit, MonitorInput, Reaction, Reading, Tracepoint, Trigger,
};
use flatsat_executive::{Craft, Simulation};
use flatsat_kernel::{Addresses, Cause, Interest, Occurrence, Value};

/// The share by which two reckonings of a moving value may differ through rounding.
pub const ROUNDING: f64 = 1e-9;

/// A position among the paths that are compared, and an item there.
pub type Key = (usize, u32);

#[derive(Clone)]
pub struct Change {
    /// From time zero.
    pub time: i64,
    pub key: Key,
    pub value: Value,
    /// For a moving value: its change in a second from now on, and the faster of that and the one before.
    pub rate: f64,
    pub speed: f64,
    /// Known for a write or a message.
    pub cause: Option<Cause>,
}

#[derive(Default)]
struct Log {
    changes: Vec<Change>,
    /// The addresses at which the two memories differed from the start, and which have not been written since.
    unequal: BTreeSet<Key>,
}

pub struct Feed {
    log: Arc<Mutex<Log>>,
    /// For each memory by its path, its position and the addresses that are compared.
    memories: BTreeMap<String, (usize, Addresses)>,
    /// Pokes before this have been taken.
    taken_until: Nanos,
}

pub fn items(value: &Value) -> &[Value] {
    if let Value::List(items) = value {
        items
    } else {
        std::slice::from_ref(value)
    }
}

impl Feed {
    pub fn new(
        simulation: &mut Simulation,
        compared: &[Compared],
        unequal: &BTreeSet<Key>,
    ) -> Result<Self> {
        let (zero, craft) = (simulation.zero(), &mut simulation.craft);
        let log = Arc::new(Mutex::new(Log {
            changes: Vec::new(),
            unequal: unequal.clone(),
        }));
        let mut memories = BTreeMap::new();
        for (position, Compared { path, kind, items }) in compared.iter().enumerate() {
            let own = log.clone();
            let note = Reaction::Native(Box::new(move |hit| {
                own.lock().note(position, hit);
                Ok(())
            }));
            let lookout = match kind {
                Kind::Variable => {
                    watch(craft, (position, path, items.clone()), log.clone(), zero)?;
                    continue;
                }
                Kind::Messages => Watched::Messages.tracepoint(craft, &format!("/{path}"), note)?,
                Kind::Memory => {
                    memories.insert(path.clone(), (position, items.clone()));
                    let writes = Interest::Accesses {
                        addresses: items.clone(),
                        reads: false,
                        writes: true,
                    };
                    Tracepoint::new(
                        "a comparison",
                        vec![(craft.machine.handle(path)?.element(), writes)],
                        note,
                    )
                }
            };
            craft.subscribe(lookout)?;
        }
        Ok(Self {
            log,
            memories,
            taken_until: craft.machine.now(),
        })
    }

    /// The changes since this was last called, in time order.
    pub fn take(&mut self, simulation: &mut Simulation) -> Result<Vec<Change>> {
        let mut changes = std::mem::take(&mut self.log.lock().changes);
        let (pokes, craft) = (
            simulation.past()?.pokes_since(self.taken_until),
            &simulation.craft,
        );
        self.taken_until = craft.machine.now();
        let mut poked = Vec::new();
        for flatsat_executive::Poke {
            time,
            handle,
            value,
        } in pokes
            .into_iter()
            .filter(|poke| poke.time < self.taken_until)
        {
            let path = format!("{}.data", craft.machine.elements()[handle.element()].name);
            let Some((position, addresses)) = self
                .memories
                .get(&path)
                .filter(|_| craft.machine.variable(handle).is_contents())
            else {
                continue;
            };
            let units = (handle.index().unwrap_or(0)..)
                .zip(items(&value))
                .filter(|(address, _)| addresses.contains(*address));
            poked.extend(units.map(|(at, unit)| {
                Change::plain(
                    simulation.since_zero(time),
                    (*position, at),
                    unit.clone(),
                    Cause::Outside,
                )
            }));
        }
        changes.splice(..0, poked);
        changes.sort_by_key(|change| change.time);
        Ok(changes)
    }
}

impl Change {
    fn plain(time: i64, key: Key, value: Value, cause: Cause) -> Self {
        Self {
            time,
            key,
            value,
            rate: 0.0,
            speed: 0.0,
            cause: Some(cause),
        }
    }
}

impl Log {
    fn note(&mut self, position: usize, hit: &Hit) {
        let (item, value) = match hit.occurrence {
            Occurrence::Write {
                address,
                value,
                old,
                ..
            } if self.unequal.remove(&(position, address)) || old != Some(value) => {
                (address, value.into())
            }
            Occurrence::Sent { .. } | Occurrence::Announcement => {
                (0, Value::Text(hit.message().unwrap_or_default().into()))
            }
            _ => return,
        };
        self.changes.push(Change::plain(
            hit.nanoseconds,
            (position, item),
            value,
            hit.cause,
        ));
    }
}

fn watch(
    craft: &mut Craft,
    (position, path, wanted): (usize, &str, Addresses),
    log: Arc<Mutex<Log>>,
    zero: Nanos,
) -> Result<()> {
    let (handle, machine) = (craft.machine.handle(path)?, &craft.machine);
    let last = Mutex::new((machine.peek(handle), machine.rate(handle), machine.now()));
    let note = move |now: Nanos, readings: &[Reading]| {
        let (Reading { value, rate, .. }, mut last) = (&readings[0], last.lock());
        let (before, old_rate, since) = &*last;
        // A moving value is logged again whenever its element is called.
        let expected = before.real() + old_rate * (now - since) as f64 / SECOND as f64;
        if *rate != 0.0
            && rate == old_rate
            && (value.real() - expected).abs() <= ROUNDING * expected.abs().max(1.0)
        {
            return Ok(());
        }
        let pairs = (0..).zip(items(value).iter().zip(items(before)));
        let news = pairs.filter(|(item, (new, old))| {
            (new != old || rate != old_rate) && wanted.contains(*item)
        });
        let (time, rate, speed) = (
            now as i64 - zero as i64,
            *rate,
            rate.abs().max(old_rate.abs()),
        );
        let change = |(item, (new, _)): (u32, (&Value, _))| Change {
            time,
            key: (position, item),
            value: new.clone(),
            rate,
            speed,
            cause: None,
        };
        log.lock().changes.extend(news.map(change));
        *last = (value.clone(), rate, now);
        Ok(())
    };
    let inputs = vec![MonitorInput::new(craft, &format!("/{path}"))?];
    craft
        .subscribe(Monitor::new(
            inputs,
            Trigger::Change,
            Action::Native(Box::new(note)),
        ))
        .map(drop)
}
