//! The script functions that build a craft.

use std::sync::Arc;

use rhai::{Array, Dynamic, Engine, Map, NativeCallContext};

use super::assemblies;
use super::convert::{Fields, MAX_NESTING, duration, to_options};
use super::errors::{Outcome, file_of, place_of};
use super::host::Host;
use flatsat_base::refuse;
use flatsat_base::time::Nanos;
use flatsat_base::{Error, Result, files};
use flatsat_elements as elements;
use flatsat_kernel::{FaultKind, Policy, Schedule, SpliceOptions};

/// Bytes of heap that a byte of a craft's memory may take: its trap flag, a snapshot, and copies while rewiring.
pub const HEAP_PER_BYTE: usize = 8;

const POLICIES: [(&str, Policy); 4] = [
    ("ignore", Policy::Ignore),
    ("warn", Policy::Tolerate),
    ("halt", Policy::Halt),
    ("fail", Policy::Fail),
];

/// A schedule as a script holds it.
#[derive(Clone)]
struct List {
    schedule: Schedule,
    depth: usize,
}

pub fn register(engine: &mut Engine, host: &Arc<Host>) {
    // Each function is registered with its last argument, and without.
    macro_rules! optional_last {
        ($name:ident, |$($argument:ident: $type:ty),*|, $last:ty) => {
            let own = host.clone();
            engine.register_fn(stringify!($name), move |context: NativeCallContext, $($argument: $type),*| -> Outcome {
                Ok($name(&own, &context, $($argument,)* Default::default())?)
            });
            let own = host.clone();
            engine.register_fn(stringify!($name), move |context: NativeCallContext, $($argument: $type,)* last: $last| -> Outcome {
                Ok($name(&own, &context, $($argument,)* last.into())?)
            });
        };
    }
    optional_last!(create, |kind: &str, name: &str|, Map);
    optional_last!(splice, |a: &str, b: &str|, Map);
    optional_last!(tap, |name: &str, a: &str, b: &str|, Map);
    optional_last!(schedule, |list: List|, Dynamic);
    optional_last!(on_fault, |kind: &str, policy: &str|, &str);

    let own = host.clone();
    engine.register_fn(
        "interpose",
        move |a: &str, b: &str, inlet: &str, outlet: &str| -> Outcome {
            let mut world = own.world()?;
            let [a, b, inlet, outlet] =
                [a, b, inlet, outlet].map(|path| world.assemblies.full_name(path));
            let splice = world.machine.find_splice(&a, &b)?;
            Ok(world.machine.interpose(splice, &inlet, &outlet)?)
        },
    );
    let own = host.clone();
    engine.register_fn("alias", move |name: &str, path: &str| -> Outcome {
        let mut world = own.world()?;
        let [name, path] = [name, path].map(|path| world.assemblies.full_name(path));
        Ok(world.machine.alias(&name, &path)?)
    });
    engine.register_type_with_name::<List>("Schedule");
    for (name, make) in [
        ("serial", Schedule::Serial as fn(_) -> _),
        ("parallel", Schedule::Parallel),
    ] {
        let own = host.clone();
        engine.register_fn(name, move |members: Array| -> Outcome<List> {
            Ok(list(&own, members, make)?)
        });
    }
}

fn create(
    host: &Host,
    context: &NativeCallContext,
    kind: &str,
    name: &str,
    options: Map,
) -> Result<()> {
    let mut world = host.world()?;
    let (name, mut options) = (world.assemblies.full_name(name), to_options(options)?);
    if let Some(assembly) = world.assemblies.recipes.get(kind).cloned() {
        drop(world);
        return assemblies::build(host, &assembly, &name, options);
    }
    if world.machine.registry().kind(kind).is_err() {
        let elements: Vec<_> = world
            .machine
            .registry()
            .kinds()
            .map(|kind| kind.name.clone())
            .collect();
        return Err(Error::unknown(
            "kind",
            kind,
            elements.iter().chain(world.assemblies.recipes.keys()),
        ));
    }
    for option in &world.machine.registry().kind(kind)?.file_options {
        if let Some(serde_json::Value::String(file)) = options.get_mut(option) {
            let path = files::beside(&file_of(context), &*file);
            host.note_file(&path);
            host.recordings
                .iter()
                .try_for_each(|recordings| recordings.spare_inputs(host))?;
            *file = path.to_string_lossy().into();
        }
    }
    let before = world.machine.memory_size();
    let element = world.machine.create(kind, &name, options)?;
    host.excuse_heap(HEAP_PER_BYTE * (world.machine.memory_size() - before));
    world.places.resize(element, None);
    world.places.push(place_of(context));
    Ok(())
}

fn splice(host: &Host, _: &NativeCallContext, a: &str, b: &str, options: Map) -> Result<()> {
    let read = || -> Result<_> {
        let mut fields = Fields::new(options, &["at", "size", "offset", "latency"])?;
        let (at, size, offset) = (
            fields.integer("at")?,
            fields.integer("size")?,
            fields.integer("offset")?,
        );
        Ok(SpliceOptions {
            at,
            size,
            offset,
            latency: fields.duration("latency")?,
        })
    };
    let options = read().map_err(|error| error.about(format!("cannot splice `{a}` to `{b}`")))?;
    let mut world = host.world()?;
    let [a, b] = [a, b].map(|path| world.assemblies.full_name(path));
    world.machine.splice(&a, &b, options)
}

fn tap(
    host: &Host,
    _: &NativeCallContext,
    name: &str,
    a: &str,
    b: &str,
    options: Map,
) -> Result<()> {
    let mut world = host.world()?;
    let [name, a, b] = [name, a, b].map(|path| world.assemblies.full_name(path));
    elements::tap::insert(&mut world.machine, &name, &a, &b, to_options(options)?)
}

fn list(host: &Host, members: Array, make: fn(Vec<Schedule>) -> Schedule) -> Result<List> {
    let world = host.world()?;
    let member = |member: Dynamic| match member
        .try_cast_result::<List>()
        .map_err(Dynamic::into_string)
    {
        Ok(list) if list.depth < MAX_NESTING => Ok(list),
        Ok(_) => refuse!("the schedule is nested past the limit of {MAX_NESTING}"),
        Err(Ok(name)) => Ok(List {
            schedule: Schedule::Name(world.assemblies.full_name(&name).into()),
            depth: 0,
        }),
        Err(Err(found)) => refuse!("a schedule's list holds names and other lists, not {found}"),
    };
    let members = members
        .into_iter()
        .map(member)
        .collect::<Result<Vec<_>>>()?;
    let depth = 1 + members.iter().map(|member| member.depth).max().unwrap_or(0);
    Ok(List {
        schedule: make(members.into_iter().map(|member| member.schedule).collect()),
        depth,
    })
}

fn schedule(host: &Host, _: &NativeCallContext, list: List, slice: Option<Dynamic>) -> Result<()> {
    let slice: Option<Nanos> = slice.as_ref().map(duration).transpose()?;
    if slice == Some(0) {
        refuse!("the slice must be above zero");
    }
    host.world()?.machine.schedule(list.schedule, slice)
}

fn on_fault(
    host: &Host,
    _: &NativeCallContext,
    kind: &str,
    policy: &str,
    name: Option<&str>,
) -> Result<()> {
    let kinds: Vec<_> = FaultKind::ALL
        .into_iter()
        .filter(|known| [known.name(), "any"].contains(&kind))
        .collect();
    if kinds.is_empty() {
        return Err(Error::unknown(
            "fault",
            kind,
            FaultKind::ALL.map(FaultKind::name).iter().chain(&["any"]),
        ));
    }
    let Some((_, policy)) = POLICIES.into_iter().find(|(known, _)| *known == policy) else {
        return Err(Error::unknown(
            "policy",
            policy,
            POLICIES.map(|(known, _)| known),
        ));
    };
    let mut world = host.world()?;
    let elements = name
        .map(|name| world.machine.group(&world.assemblies.full_name(name)))
        .transpose()?;
    kinds
        .into_iter()
        .for_each(|kind| world.machine.set_policy(kind, policy, elements.as_deref()));
    Ok(())
}
