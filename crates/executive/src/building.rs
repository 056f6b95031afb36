//! The script functions that build a craft: its elements, its splices, its schedule, and what it
//! does about faults of flight code.
//!
//! An *element* is one part of the craft, a *kind* is a type of element, and an *assembly* is a
//! named group of elements. A *splice* is a connection between two ports. A *tap* is an element
//! that is put into a splice to watch or alter what passes. The *schedule* says which elements the
//! host runs in turn and which in parallel. A *fault* here is a mistake of the flight code, such as
//! an illegal instruction, and not a failure that a user injects.

use flatsat_base::files::guard;
use flatsat_base::{Error, Result, refuse};
use flatsat_kernel::{FaultKind, Machine, Policy, Schedule, Splice, SpliceOptions};
use rhai::{Array, Dynamic, Engine, Map, NativeCallContext};
use serde_json::Value as Json;

use crate::assemblies;
use crate::caller::with_simulation;
use crate::craft::Craft;
use crate::scripting::convert::{MAX_NESTING, duration, to_options};
use crate::scripting::{Fields, ScriptResult, beside_script, calling_line};
use crate::simulation::Simulation;

/// How many bytes of the host's heap one byte of a craft's memory may need. Besides the byte itself
/// there are the flag that says whether its accesses are watched, a snapshot of it, and the copies
/// that are made while the craft is rewired.
pub(crate) const HEAP_PER_MEMORY_BYTE: usize = 8;

/// The policies of `on_fault`, by their names in scripts. `Tolerate` only warns, whereas the
/// default, `Policy::Warn`, counts as a violation while a sequence is being validated.
const POLICIES: [(&str, Policy); 4] = [
    ("ignore", Policy::Ignore),
    ("warn", Policy::Tolerate),
    ("halt", Policy::Halt),
    ("fail", Policy::Fail),
];

/// What `serial` and `parallel` give a script.
#[derive(Clone)]
struct ScheduleList {
    schedule: Schedule,
    /// How deep lists are nested in it.
    depth: usize,
}

fn with_craft<T>(action: impl FnOnce(&mut Craft) -> Result<T>) -> ScriptResult<T> {
    with_simulation(|simulation| {
        simulation.check_may_change()?;
        action(&mut simulation.craft)
    })
}

/// The body of a script function that changes the wiring, and so starts history anew.
fn rewiring(action: impl FnOnce(&mut Simulation) -> Result<()>) -> ScriptResult {
    with_simulation(|simulation| simulation.rewire(action))
}

/// Like [`rewiring`], for a function that needs only the craft.
fn rewiring_craft(action: impl FnOnce(&mut Craft) -> Result<()>) -> ScriptResult {
    rewiring(|simulation| action(&mut simulation.craft))
}

pub(crate) fn register(engine: &mut Engine) {
    engine.register_fn(
        "create",
        |context: NativeCallContext, kind: &str, name: &str| {
            rewiring(|simulation| create(simulation, &context, kind, name, Map::new()))
        },
    );
    engine.register_fn(
        "create",
        |context: NativeCallContext, kind: &str, name: &str, options: Map| {
            rewiring(|simulation| create(simulation, &context, kind, name, options))
        },
    );
    engine.register_fn("alias", |name: &str, path: &str| {
        with_craft(|craft| {
            let name = craft.full_name(name);
            let path = craft.full_name(path);
            craft.machine.alias(&name, &path)
        })
    });
    engine.register_fn("on_fault", |kind: &str, policy: &str| {
        with_craft(|craft| on_fault(craft, kind, policy, None))
    });
    engine.register_fn("on_fault", |kind: &str, policy: &str, name: &str| {
        with_craft(|craft| on_fault(craft, kind, policy, Some(name)))
    });
    register_splicing(engine);
    register_scheduling(engine);
}

fn register_splicing(engine: &mut Engine) {
    engine.register_fn("splice", |first: &str, second: &str| {
        rewiring_craft(|craft| splice(craft, first, second, Map::new()))
    });
    engine.register_fn("splice", |first: &str, second: &str, options: Map| {
        rewiring_craft(|craft| splice(craft, first, second, options))
    });
    engine.register_fn("unsplice", |first: &str, second: &str| {
        rewiring_craft(|craft| unsplice(craft, first, second, Map::new()))
    });
    engine.register_fn("unsplice", |first: &str, second: &str, options: Map| {
        rewiring_craft(|craft| unsplice(craft, first, second, options))
    });
    engine.register_fn("tap", |name: &str, first: &str, second: &str| {
        rewiring_craft(|craft| tap(craft, name, first, second, Map::new()))
    });
    engine.register_fn(
        "tap",
        |name: &str, first: &str, second: &str, options: Map| {
            rewiring_craft(|craft| tap(craft, name, first, second, options))
        },
    );
    // This cuts the splice between two ports, and leads it through `inlet` and `outlet` instead.
    engine.register_fn(
        "interpose",
        |first: &str, second: &str, inlet: &str, outlet: &str| {
            rewiring_craft(|craft| {
                let [first, second, inlet, outlet] =
                    [first, second, inlet, outlet].map(|path| craft.full_name(path));
                let splice = craft.machine.find_splice(&first, &second)?;
                craft.machine.interpose(splice, &inlet, &outlet)
            })
        },
    );
}

fn register_scheduling(engine: &mut Engine) {
    engine.register_type_with_name::<ScheduleList>("Schedule");
    engine.register_fn("serial", |members: Array| {
        with_craft(|craft| schedule_list(craft, members, Schedule::Serial))
    });
    engine.register_fn("parallel", |members: Array| {
        with_craft(|craft| schedule_list(craft, members, Schedule::Parallel))
    });
    engine.register_fn("schedule", |list: ScheduleList| {
        with_craft(|craft| craft.machine.schedule(list.schedule, None))
    });
    // The *slice* is the longest simulated time until all elements stand at one instant again.
    engine.register_fn("schedule", |list: ScheduleList, slice: Dynamic| {
        with_craft(|craft| match duration(&slice)? {
            0 => refuse!("the slice must be above zero"),
            slice => craft.machine.schedule(list.schedule, Some(slice)),
        })
    });
}

/// Creates an element, or builds an assembly.
fn create(
    simulation: &mut Simulation,
    context: &NativeCallContext,
    kind: &str,
    name: &str,
    options: Map,
) -> Result<()> {
    let name = simulation.craft.full_name(name);
    let mut options = to_options(options)?;
    if let Some(recipe) = simulation.craft.assemblies.recipes.get(kind).cloned() {
        return assemblies::build(simulation, &recipe, &name, options);
    }

    for option in file_options(&mut simulation.craft, kind)? {
        if let Some(Json::String(file)) = options.get_mut(&option) {
            let path = beside_script(context, file);
            simulation.scripts.note_file(&path);
            // The element opens the file itself, so it must not be one of the command's outputs.
            for input in simulation.scripts.files() {
                guard::note_input(&input)?;
            }
            *file = path.to_string_lossy().into();
        }
    }

    let craft = &mut simulation.craft;
    let memory_before = craft.machine.memory_size();
    let element = craft.machine.create(kind, &name, options)?;
    let added_memory = craft.machine.memory_size() - memory_before;
    // Elements that Rust has created, such as taps, have no line of script.
    craft.creation_sites.resize(element, None);
    craft.creation_sites.push(calling_line(context));
    // The new memory must not count against the limit on what scripts allocate.
    simulation.excuse_heap(HEAP_PER_MEMORY_BYTE * added_memory);
    Ok(())
}

/// The options of a kind of element that name files. An unknown kind is refused.
fn file_options(craft: &mut Craft, kind: &str) -> Result<Vec<String>> {
    let registry = craft.machine.registry();
    if let Ok(kind) = registry.kind(kind) {
        return Ok(kind.file_options.clone());
    }
    let element_kinds = registry.kinds().map(|kind| &kind.name);
    let known = element_kinds.chain(craft.assemblies.recipes.keys());
    Err(Error::unknown("kind", kind, known))
}

fn splice(craft: &mut Craft, first: &str, second: &str, options: Map) -> Result<()> {
    let options = splice_options(options)
        .map_err(|error| error.about(format!("cannot splice `{first}` to `{second}`")))?;
    let first = craft.full_name(first);
    let second = craft.full_name(second);
    craft.machine.splice(&first, &second, options)
}

fn splice_options(options: Map) -> Result<SpliceOptions> {
    let mut fields = Fields::new(options, &["at", "size", "offset", "latency"])?;
    Ok(SpliceOptions {
        at: fields.integer("at")?,
        size: fields.integer("size")?,
        offset: fields.integer("offset")?,
        latency: fields.duration("latency")?,
    })
}

/// Removes every splice between two ports, or only the one that begins at the address `at`.
fn unsplice(craft: &mut Craft, first: &str, second: &str, options: Map) -> Result<()> {
    let at: Option<u32> = Fields::new(options, &["at"])?.integer("at")?;
    let [first, second] = [first, second].map(|path| craft.full_name(path));
    let machine = &mut craft.machine;
    if machine.find_splice(&first, &second).is_err() {
        check_no_tap_between(machine, &first, &second)?;
    }
    let earliest = machine.splices()[machine.find_splice(&first, &second)?];
    let is_unwanted = |splice: &Splice| {
        let start = splice.mapping.map(|mapping| mapping.at);
        (splice.source, splice.sink) == (earliest.source, earliest.sink)
            && (at.is_none() || at == start)
    };
    if let Some(at) = at
        && !machine.splices().iter().any(is_unwanted)
    {
        refuse!("no splice between `{first}` and `{second}` begins at the address 0x{at:X}");
    }
    while let Some(position) = machine.splices().iter().position(is_unwanted) {
        machine.unsplice(position);
    }
    Ok(())
}

/// Refuses two ports that are joined through a tap, and says how to part them.
fn check_no_tap_between(machine: &Machine, first: &str, second: &str) -> Result<()> {
    let ends = (machine.port(first)?, machine.port(second)?);
    for splice in machine.splices() {
        let source = flatsat_elements::tap::source_behind(machine, splice.source);
        if ends == (source, splice.sink) || ends == (splice.sink, source) {
            refuse!(
                "`{first}` and `{second}` are joined through the tap `{}`: unsplice its `inlet` \
                 and its `outlet`, or set its `drop`",
                machine.elements()[splice.source.element].name
            );
        }
    }
    Ok(())
}

fn tap(craft: &mut Craft, name: &str, first: &str, second: &str, options: Map) -> Result<()> {
    let [name, first, second] = [name, first, second].map(|path| craft.full_name(path));
    let options = to_options(options)?;
    flatsat_elements::tap::insert(&mut craft.machine, &name, &first, &second, options)
}

/// Makes the value of `serial` or `parallel`. `members` are the names of elements, and other such
/// lists. `make_list` is `Schedule::Serial` or `Schedule::Parallel`.
fn schedule_list(
    craft: &Craft,
    members: Array,
    make_list: fn(Vec<Schedule>) -> Schedule,
) -> Result<ScheduleList> {
    let mut schedules = Vec::new();
    let mut inner_depth = 0;
    for member in members {
        match member.try_cast_result::<ScheduleList>() {
            Ok(list) if list.depth >= MAX_NESTING => {
                refuse!("the schedule is nested past the limit of {MAX_NESTING}");
            }
            Ok(list) => {
                inner_depth = inner_depth.max(list.depth);
                schedules.push(list.schedule);
            }
            Err(member) => match member.into_string() {
                Ok(name) => schedules.push(Schedule::Name(craft.full_name(&name).into())),
                Err(found) => refuse!("a schedule's list holds names and other lists, not {found}"),
            },
        }
    }
    Ok(ScheduleList {
        schedule: make_list(schedules),
        depth: inner_depth + 1,
    })
}

/// Sets the policy for a kind of fault: in the element or assembly `name`, or else everywhere.
fn on_fault(craft: &mut Craft, kind: &str, policy: &str, name: Option<&str>) -> Result<()> {
    let mut kinds = FaultKind::ALL.to_vec();
    kinds.retain(|known| kind == "any" || kind == known.name());
    if kinds.is_empty() {
        let names = FaultKind::ALL.map(FaultKind::name);
        return Err(Error::unknown("fault", kind, names.iter().chain(&["any"])));
    }
    let Some((_, policy)) = POLICIES.into_iter().find(|(known, _)| *known == policy) else {
        let names = POLICIES.map(|(known, _)| known);
        return Err(Error::unknown("policy", policy, names));
    };
    let elements = match name {
        Some(name) => Some(craft.group(name)?),
        None => None,
    };
    for kind in kinds {
        craft.machine.set_policy(kind, policy, elements.as_deref());
    }
    Ok(())
}
