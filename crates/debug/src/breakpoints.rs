//! The script functions that set breakpoints, and monitors of the same things.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use rhai::{Array, Dynamic, Engine, FnPtr, INT, Map, NativeCallContext};

use flatsat_base::refuse;
use flatsat_base::{Error, Result};
use flatsat_executive::subscriptions::{Reaction, SubscriptionId, Tracepoint};
use flatsat_executive::with_simulation;
use flatsat_executive::{Callback, Craft, Fields, Simulation, paths};
use flatsat_kernel::{Addresses, ElementId, Interest, Value};

/// What a breakpoint or a monitor looks out for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Watched {
    Reads,
    Writes,
    Accesses,
    Interrupts,
    Messages,
}

impl Watched {
    const ALL: [(&str, Self); 5] = [
        ("read", Self::Reads),
        ("write", Self::Writes),
        ("access", Self::Accesses),
        ("interrupt", Self::Interrupts),
        ("message", Self::Messages),
    ];

    /// A lookout on what `subject` names: addresses, a processor, or a port or bus.
    pub fn lookout(self, craft: &Craft, subject: &str, reaction: Reaction) -> Result<Tracepoint> {
        let label = format!("{} {subject}", Self::ALL[self as usize].0);
        let (reads, writes) = (self != Self::Writes, self != Self::Reads);
        let (targets, shown) = match self {
            Self::Reads | Self::Writes | Self::Accesses => {
                let accesses = |(element, addresses)| {
                    (
                        element,
                        Interest::Accesses {
                            addresses,
                            reads,
                            writes,
                        },
                    )
                };
                (
                    craft
                        .addressed(subject)?
                        .into_iter()
                        .map(accesses)
                        .collect(),
                    Vec::new(),
                )
            }
            Self::Interrupts => (
                vec![(craft.processor(subject)?, Interest::Interrupts)],
                Vec::new(),
            ),
            Self::Messages => match craft.machine.element(&craft.full_name(subject)) {
                Ok(bus) if let Some(protocol) = craft.directory().protocols.get(&bus) => (
                    vec![(bus, Interest::Announcements)],
                    protocol
                        .variables()
                        .iter()
                        .map(|name| format!("{subject}.{name}"))
                        .collect(),
                ),
                Ok(element) => (vec![(element, Interest::Messages(None))], Vec::new()),
                Err(_) => {
                    let end = craft.machine.port(&craft.full_name(subject))?;
                    if let flatsat_kernel::PortType::Address { .. } =
                        craft.machine.elements()[end.element].ports()[end.port].carries
                    {
                        refuse!("`{subject}` carries reads and writes, not messages");
                    }
                    (
                        vec![(end.element, Interest::Messages(Some(end.port)))],
                        Vec::new(),
                    )
                }
            },
        };
        Tracepoint::new(label, targets, reaction).showing(craft, &shown)
    }
}

/// A lookout on a processor's instructions at the addresses, symbols and source lines in `places`.
pub fn on_instructions(
    craft: &Craft,
    processor: ElementId,
    places: &str,
    reaction: Reaction,
) -> Result<Tracepoint> {
    let directory = craft.directory();
    let listing = &directory.listings[&processor];
    let addresses = listing.addresses(places)?;
    let last_address = listing.architecture.last_address();
    if addresses
        .ranges()
        .last()
        .is_some_and(|last| last.end - 1 > last_address)
    {
        refuse!("`{places}` is past a program's last address, {last_address:#X}");
    }
    let label = format!("{} at {places}", directory.names[processor]);
    Ok(Tracepoint::new(
        label,
        vec![(processor, Interest::Instructions(addresses))],
        reaction,
    ))
}

/// A breakpoint's test, from a Rhai expression that can use `hit`.
pub fn test_from_text(simulation: &Simulation, text: &str) -> Result<Callback> {
    simulation
        .scripts
        .compile_function("the condition", "hit", text)
}

/// Addresses as text, from a number, a range, text, or a list of those.
pub fn places(value: Dynamic) -> Result<String> {
    let one = |item: Dynamic| {
        let is_range = item.is::<Range<INT>>() || item.is::<RangeInclusive<INT>>();
        if !(is_range || item.is_int() || item.is_string()) {
            refuse!(
                "a place is an address, a range, a symbol or FILE:LINE, not {}",
                item.type_name()
            );
        }
        Ok(item.to_string())
    };
    let items = value
        .flatten()
        .try_cast_result::<Array>()
        .unwrap_or_else(|single| vec![single]);
    Ok(items
        .into_iter()
        .map(|item| one(item.flatten()))
        .collect::<Result<Vec<_>>>()?
        .join(","))
}

fn stop(simulation: &Simulation, context: &NativeCallContext, test: Dynamic) -> Result<Reaction> {
    let test = match test.flatten().try_cast_result::<FnPtr>() {
        Ok(function) => Some(Callback::new(simulation, context, function, 1)?),
        Err(text) if text.is_string() => Some(test_from_text(simulation, &text.to_string())?),
        Err(nothing) if nothing.is_unit() => None,
        Err(other) => {
            refuse!("a breakpoint's condition is text or a function of the hit, not `{other}`")
        }
    };
    Ok(Reaction::Stop(test))
}

fn post(
    simulation: &mut Simulation,
    make: impl FnOnce(&Craft) -> Result<Tracepoint>,
) -> Result<INT> {
    let craft = &mut simulation.craft;
    let lookout = make(craft)?;
    Ok(craft.subscribe(lookout)? as INT)
}

fn with_options(
    craft: &Craft,
    lookout: Tracepoint,
    options: Map,
    is_of_reads: bool,
) -> Result<Tracepoint> {
    let mut fields = Fields::new(
        options,
        &["show", "unwritten"][..1 + usize::from(is_of_reads)],
    )?;
    let mut lookout = lookout.showing(craft, &fields.read("show", paths)?.unwrap_or_default())?;
    if fields.flag("unwritten")? == Some(true) {
        let mut written = BTreeMap::new();
        lookout
            .targets
            .retain(|(element, _)| craft.machine.elements()[*element].memory_size().is_some());
        for (memory, interest) in &mut lookout.targets {
            if let Interest::Accesses {
                addresses, writes, ..
            } = interest
            {
                (*addresses, *writes) = (unwritten(craft, *memory, addresses)?, true);
                let end = addresses.ranges().last().map_or(0, |last| last.end);
                written.insert(*memory, vec![0; end.div_ceil(8) as usize].into());
            }
        }
        lookout.written = Some(written);
    }
    Ok(lookout)
}

/// Those of `addresses` that nothing has been loaded into, and that still hold zero.
fn unwritten(craft: &Craft, memory: ElementId, addresses: &Addresses) -> Result<Addresses> {
    let contents = craft
        .machine
        .handle(&format!("{}.data", craft.machine.elements()[memory].name))?;
    let Value::List(units) = craft.machine.peek(contents) else {
        return Ok(Addresses::default());
    };
    let programs = craft
        .programs
        .iter()
        .filter(|program| program.memory == memory);
    let loaded: Addresses = programs
        .flat_map(|program| program.loaded.ranges())
        .cloned()
        .collect();
    let blank = (0..).zip(units).filter(|(at, unit)| {
        unit.integer() == 0 && addresses.contains(*at) && !loaded.contains(*at)
    });
    Ok(blank.map(|(at, _)| at..at + 1).collect())
}

pub(super) fn register(engine: &mut Engine) {
    let break_at = move |context: NativeCallContext, name: &str, at: Dynamic, test: Dynamic| {
        with_simulation(|simulation| {
            let reaction = stop(simulation, &context, test)?;
            post(simulation, |craft| {
                on_instructions(craft, craft.processor(name)?, &places(at)?, reaction)
            })
        })
    };
    engine.register_fn("break_at", break_at);
    engine.register_fn(
        "break_at",
        move |context: NativeCallContext, name: &str, at: Dynamic| {
            break_at(context, name, at, Dynamic::UNIT)
        },
    );
    let on_execute =
        move |context: NativeCallContext, name: &str, at: Dynamic, options: Map, action: FnPtr| {
            with_simulation(|simulation| {
                let reaction = Reaction::Call(Callback::new(simulation, &context, action, 1)?);
                post(simulation, |craft| {
                    with_options(
                        craft,
                        on_instructions(craft, craft.processor(name)?, &places(at)?, reaction)?,
                        options,
                        false,
                    )
                })
            })
        };
    engine.register_fn("on_execute", on_execute);
    engine.register_fn(
        "on_execute",
        move |context: NativeCallContext, name: &str, at: Dynamic, action: FnPtr| {
            on_execute(context, name, at, Map::new(), action)
        },
    );
    for (name, watched) in Watched::ALL {
        register_watched(engine, name, watched);
    }
    register_stops(engine);
}

fn register_watched(engine: &mut Engine, name: &str, watched: Watched) {
    let break_on = move |context: NativeCallContext, subject: &str, test: Dynamic| {
        with_simulation(|simulation| {
            let reaction = stop(simulation, &context, test)?;
            post(simulation, |craft| {
                watched.lookout(craft, subject, reaction)
            })
        })
    };
    engine.register_fn(format!("break_on_{name}"), break_on);
    engine.register_fn(
        format!("break_on_{name}"),
        move |context: NativeCallContext, subject: &str| break_on(context, subject, Dynamic::UNIT),
    );
    let on = move |context: NativeCallContext, subject: &str, options: Map, action: FnPtr| {
        with_simulation(|simulation| {
            let reaction = Reaction::Call(Callback::new(simulation, &context, action, 1)?);
            post(simulation, |craft| {
                with_options(
                    craft,
                    watched.lookout(craft, subject, reaction)?,
                    options,
                    watched == Watched::Reads,
                )
            })
        })
    };
    engine.register_fn(format!("on_{name}"), on);
    engine.register_fn(
        format!("on_{name}"),
        move |context: NativeCallContext, subject: &str, action: FnPtr| {
            on(context, subject, Map::new(), action)
        },
    );
}

fn register_stops(engine: &mut Engine) {
    engine.register_fn("breakpoints", move || {
        with_simulation(|simulation| {
            let entry = |(id, lookout): (SubscriptionId, &Tracepoint)| {
                Map::from([
                    ("number".into(), (id as INT).into()),
                    ("watches".into(), lookout.label.as_str().into()),
                ])
                .into()
            };
            Ok(simulation
                .craft
                .subscriptions
                .breakpoints()
                .map(entry)
                .collect::<Array>())
        })
    });
    engine.register_fn("remove_breakpoint", move |number: INT| {
        with_simulation(|simulation| {
            let found = simulation
                .craft
                .subscriptions
                .breakpoints()
                .map(|(id, _)| id)
                .find(|&id| id as INT == number);
            simulation.craft.unsubscribe(
                found.ok_or_else(|| Error::new(format!("there is no breakpoint {number}")))?,
            );
            Ok(())
        })
    });
    engine.register_fn("last_stop", move || {
        with_simulation(|simulation| {
            Ok(simulation
                .craft
                .breakpoint_hit
                .clone()
                .map_or(Dynamic::UNIT, Dynamic::from))
        })
    });
    engine.register_fn("run_back", move || {
        with_simulation(|simulation| {
            let stop = simulation.reverse_continue()?;
            if stop.is_none() {
                simulation
                    .console
                    .warn("no breakpoint was hit before; the craft is at the start of history");
            }
            Ok(stop.is_some())
        })
    });
}
