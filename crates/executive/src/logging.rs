//! Log levels: how much of what an element says and does reaches the console.
//!
//! An *element* is one part of the craft, such as a processor. The two highest levels use a
//! *tracepoint*, which is called with a *hit* for each message, interrupt, instruction or access
//! that it watches.

use std::str::FromStr;
use std::sync::Arc;

use flatsat_base::time::exact_seconds;
use flatsat_base::{Error, Result};
use flatsat_elements::bus_protocol::announcing_protocol_of;
use flatsat_kernel::{Addresses, ElementId, Interest};
use rhai::Engine;

use crate::caller::with_simulation;
use crate::craft::Craft;
use crate::simulation::{Console, Simulation};
use crate::subscriptions::{Hit, Reaction, SubscriptionId, Tracepoint};

/// How much is shown of an element. Each level adds to the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LogLevel {
    /// Only the halts that the element causes. A report still lists its warnings.
    Off,
    /// Also the element's warnings.
    Warn,
    /// Also what the element prints. This is the default.
    Info,
    /// Also the element's messages and interrupts.
    Debug,
    /// Also each instruction of a processor, or each read and write of a memory or a device.
    Trace,
}

const LEVEL_NAMES: [(&str, LogLevel); 5] = [
    ("off", LogLevel::Off),
    ("warn", LogLevel::Warn),
    ("info", LogLevel::Info),
    ("debug", LogLevel::Debug),
    ("trace", LogLevel::Trace),
];

impl FromStr for LogLevel {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        for (name, level) in LEVEL_NAMES {
            if name.eq_ignore_ascii_case(text.trim()) {
                return Ok(level);
            }
        }
        let names = LEVEL_NAMES.map(|(name, _)| name);
        Err(Error::unknown("log level", text, names))
    }
}

/// The log level that an element has been given.
pub(crate) struct LogSetting {
    pub level: LogLevel,
    /// The tracepoint that prints what the levels from `Debug` on add.
    logger: Option<SubscriptionId>,
}

pub(crate) fn register(engine: &mut Engine) {
    engine.register_fn("log_level", |name: &str, level: &str| {
        with_simulation(|simulation| set_log_level(simulation, name, level.parse()?))
    });
}

/// Sets the log level of an element, of an assembly, or with the name `*` of all elements.
pub fn set_log_level(simulation: &mut Simulation, name: &str, level: LogLevel) -> Result<()> {
    let craft = &mut simulation.craft;
    let elements = if name == "*" {
        (0..craft.machine.elements().len()).collect()
    } else {
        craft.group(name)?
    };
    for element in elements {
        let old_setting = craft.subscriptions.log_settings.remove(&element);
        if let Some(old_logger) = old_setting.and_then(|setting| setting.logger) {
            craft.unsubscribe(old_logger);
        }
        let mut logger = None;
        if level >= LogLevel::Debug {
            let tracepoint = new_logger(craft, element, level, simulation.console.clone())?;
            logger = Some(craft.subscribe(tracepoint)?);
        }
        let setting = LogSetting { level, logger };
        craft.subscriptions.log_settings.insert(element, setting);
    }
    Ok(())
}

fn new_logger(
    craft: &Craft,
    element: ElementId,
    level: LogLevel,
    console: Arc<dyn Console>,
) -> Result<Tracepoint> {
    let declaration = &craft.machine.elements()[element];
    let any_port = None;
    let mut interests = vec![Interest::Messages(any_port), Interest::Interrupts];
    let mut shown = Vec::new();
    // A bus that announces each whole message is logged by those announcements. Its protocol names
    // the variables that describe the message.
    if let Some(protocol) = announcing_protocol_of(declaration) {
        interests = vec![Interest::Announcements];
        for variable in protocol.variables() {
            shown.push(format!("/{}.{variable}", declaration.name));
        }
    } else if level == LogLevel::Trace && declaration.is_processor() {
        interests.push(Interest::Instructions(Addresses::all()));
    } else if level == LogLevel::Trace {
        interests.push(Interest::Accesses {
            addresses: Addresses::all(),
            reads: true,
            writes: true,
        });
    }
    let print = move |hit: &Hit| {
        console.print(&format!("{} s: {hit}", exact_seconds(hit.nanoseconds)));
        Ok(())
    };
    let targets = interests.into_iter().map(|interest| (element, interest));
    Tracepoint::new("log", targets.collect(), Reaction::Native(Box::new(print)))
        .showing(craft, &shown)
}
