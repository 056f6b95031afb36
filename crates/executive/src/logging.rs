//! Log levels: how much of what an element says and does reaches the console.

use std::str::FromStr;
use std::sync::Arc;

use rhai::Engine;

use super::errors::Outcome;
use super::host::Host;
use super::monitors::{BUS_VARIABLES, Hit, Lookout, Reaction};
use super::world::World;
use flatsat_base::time::exact_seconds;
use flatsat_base::{Error, Result};
use flatsat_kernel::{Addresses, ElementId, Interest};

/// Each adds to the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LogLevel {
    /// Halts only. A report still lists the warnings.
    Off,
    Warn,
    /// What it prints.
    Info,
    /// Its messages and interrupts.
    Debug,
    /// Its instructions, and the accesses to it.
    Trace,
}

impl FromStr for LogLevel {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let all = [
            ("off", Self::Off),
            ("warn", Self::Warn),
            ("info", Self::Info),
            ("debug", Self::Debug),
            ("trace", Self::Trace),
        ];
        let found = all
            .into_iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
        found
            .map(|(_, level)| level)
            .ok_or_else(|| Error::unknown("log level", text, all.map(|(name, _)| name)))
    }
}

pub(super) fn register(engine: &mut Engine, host: &Arc<Host>) {
    let own = host.clone();
    engine.register_fn("log_level", move |name: &str, level: &str| -> Outcome {
        Ok(own.set_log_level(name, level.parse()?)?)
    });
}

impl Host {
    /// `name` is an element, an assembly, or `*` for all.
    pub fn set_log_level(&self, name: &str, level: LogLevel) -> Result<()> {
        let world = &mut *self.world()?;
        let all = 0..world.machine.elements().len();
        for element in if name == "*" {
            all.collect()
        } else {
            world.machine.group(&world.full_name(name))?
        } {
            let old = world
                .monitors
                .log_levels
                .remove(&element)
                .into_iter()
                .flat_map(|(_, lookouts)| lookouts);
            old.for_each(|id| world.monitors.dismiss(&mut world.machine, id));
            let lookout = (level >= LogLevel::Debug)
                .then(|| self.logger(world, element, level))
                .transpose()?;
            let added = lookout
                .map(|lookout| world.monitors.add_lookout(&mut world.machine, lookout))
                .transpose()?;
            world
                .monitors
                .log_levels
                .insert(element, (level, Vec::from_iter(added)));
        }
        Ok(())
    }

    fn logger(&self, world: &World, element: ElementId, level: LogLevel) -> Result<Lookout> {
        let (declaration, console) = (&world.machine.elements()[element], self.console.clone());
        let (mut interests, mut shown) = (
            vec![Interest::Messages(None), Interest::Interrupts],
            Vec::new(),
        );
        if declaration.kind == "mil1553_bus" {
            interests = vec![Interest::Announcements];
            shown.extend(BUS_VARIABLES.map(|variable| format!("/{}.{variable}", declaration.name)));
        } else if level == LogLevel::Trace && declaration.is_processor() {
            interests.push(Interest::Instructions(Addresses::all()));
        } else if level == LogLevel::Trace {
            interests.push(Interest::Accesses {
                addresses: Addresses::all(),
                reads: true,
                writes: true,
            });
        }
        let log = move |hit: &Hit| {
            console.print(&format!("{} s: {hit}", exact_seconds(hit.nanoseconds)));
            Ok(())
        };
        let targets = interests
            .into_iter()
            .map(|interest| (element, interest))
            .collect();
        Lookout::new("log", targets, Reaction::Native(Box::new(log))).showing(world, &shown)
    }
}
