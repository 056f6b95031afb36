//! What one of two crafts does, as changes that can be set against the other's.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use parking_lot::Mutex;

use super::paths::{Compared, Kind};
use crate::breakpoints::Watched;
use flatsat_base::Result;
use flatsat_base::time::{Nanos, SECOND};
use flatsat_executive::monitors::{Action, Hit, Input, Lookout, Reaction, Reading, Trigger};
use flatsat_executive::{Host, World};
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
    pub fn new(host: &Host, compared: &[Compared], unequal: &BTreeSet<Key>) -> Result<Self> {
        let (world, zero) = (&mut *host.world()?, host.zero());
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
                    watch(world, (position, path, items.clone()), log.clone(), zero)?;
                    continue;
                }
                Kind::Messages => Watched::Messages.lookout(world, &format!("/{path}"), note)?,
                Kind::Memory => {
                    memories.insert(path.clone(), (position, items.clone()));
                    let writes = Interest::Accesses {
                        addresses: items.clone(),
                        reads: false,
                        writes: true,
                    };
                    Lookout::new(
                        "a comparison",
                        vec![(world.machine.handle(path)?.element(), writes)],
                        note,
                    )
                }
            };
            world.monitors.add_lookout(&mut world.machine, lookout)?;
        }
        Ok(Self {
            log,
            memories,
            taken_until: world.machine.now(),
        })
    }

    /// The changes since this was last called, in time order.
    pub fn take(&mut self, host: &Host) -> Result<Vec<Change>> {
        let mut changes = std::mem::take(&mut self.log.lock().changes);
        let (pokes, world) = (host.pokes_since(self.taken_until)?, host.world()?);
        self.taken_until = world.machine.now();
        let mut poked = Vec::new();
        for (time, handle, value) in pokes
            .into_iter()
            .filter(|(time, ..)| *time < self.taken_until)
        {
            let path = format!("{}.data", world.machine.elements()[handle.element()].name);
            let Some((position, addresses)) = self
                .memories
                .get(&path)
                .filter(|_| world.machine.variable(handle).is_contents())
            else {
                continue;
            };
            let units = (handle.index().unwrap_or(0)..)
                .zip(items(&value))
                .filter(|(address, _)| addresses.contains(*address));
            poked.extend(units.map(|(at, unit)| {
                Change::plain(
                    host.since_zero(time),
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
    world: &mut World,
    (position, path, wanted): (usize, &str, Addresses),
    log: Arc<Mutex<Log>>,
    zero: Nanos,
) -> Result<()> {
    let (handle, machine) = (world.machine.handle(path)?, &world.machine);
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
    let inputs = vec![Input::new(world, &format!("/{path}"))?];
    world
        .monitors
        .add(
            &mut world.machine,
            inputs,
            Trigger::Change,
            Action::Native(Box::new(note)),
        )
        .map(drop)
}
