//! Breaking things: failure modes, switching elements off, and flipped bits.

use std::ops::Range;
use std::sync::Arc;

use rhai::{Dynamic, Engine, FnPtr, INT, Map, NativeCallContext};
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::convert::{Fields, duration, from_json};
use super::errors::Outcome;
use super::events::call_at;
use super::host::Host;
use super::world::World;
use flatsat_base::refuse;
use flatsat_base::time::{MICROSECOND, Nanos};
use flatsat_base::{Error, Result};
use flatsat_kernel::{Handle, SWITCHED_ON, Value, ValueType};

/// The mode that every element and assembly has.
const OFF: &str = "off";

/// The script function that a time-out calls.
const CLEAR: &str = "clear_failure";

#[derive(Serialize)]
pub struct FailureEntry {
    pub path: String,
    pub failed: bool,
    pub help: String,
}

/// The failure modes of all elements, or of one element or assembly.
pub fn failures(world: &World, under: Option<&str>) -> Result<Vec<FailureEntry>> {
    let entry = |variable: super::listing::VariableEntry| {
        let (element, mode) = variable
            .path
            .rsplit_once(".failures.")
            .filter(|(_, mode)| !mode.contains('.'))?;
        let failed = world
            .machine
            .peek(world.machine.handle(&variable.path).ok()?)
            .integer()
            != 0;
        Some(FailureEntry {
            path: format!("{element}.{mode}"),
            failed,
            help: variable.help,
        })
    };
    Ok(super::listing::variables(world, under)?
        .into_iter()
        .filter_map(entry)
        .collect())
}

/// The variables that a failure sets, and their value while it stands.
fn flags(world: &World, path: &str) -> Result<(Vec<String>, bool)> {
    let Some((owner, mode)) = path.trim().rsplit_once('.') else {
        refuse!("`{path}` is not a failure: write ELEMENT.MODE")
    };
    let (machine, owner) = (
        &world.machine,
        world.full_name(owner.trim_end_matches(".failures")),
    );
    if mode == OFF {
        let flag = |id: usize| format!("{}.{SWITCHED_ON}", machine.elements()[id].name);
        let group = machine.group(&owner)?;
        if group
            .iter()
            .all(|&id| machine.elements()[id].memory_size().is_some())
            && !group.is_empty()
        {
            refuse!(
                "`{owner}` is memory, which always answers: switch off its processor or assembly, or flip its bits"
            );
        }
        return Ok((group.into_iter().map(flag).collect(), false));
    }
    let element = &machine.elements()[machine.element(&owner)?];
    let modes = element
        .variables()
        .iter()
        .filter_map(|it| it.name.strip_prefix("failures."))
        .filter(|it| !it.contains('.'));
    if modes.clone().all(|known| known != mode) {
        return Err(Error::unknown("failure", mode, modes.chain([OFF]))
            .about(format!("`{}`", element.name)));
    }
    Ok((vec![format!("{}.failures.{mode}", element.name)], true))
}

fn poke(host: &Host, paths: &[String], value: Value) -> Result<()> {
    host.change(|world| {
        paths.iter().try_for_each(|path| {
            world
                .machine
                .poke(world.machine.handle(path)?, value.clone())
        })
    })
}

fn later(
    host: &Host,
    context: &NativeCallContext,
    instant: Nanos,
    function: &str,
    arguments: Vec<Dynamic>,
) -> Outcome {
    let mut function = FnPtr::new(function)?;
    function.set_curry(arguments);
    call_at(host, context, function, instant).map(drop)
}

fn set_failure(host: &Host, context: &NativeCallContext, path: &str, mut options: Map) -> Outcome {
    let mut fields = Fields::new(options.clone(), &["at", "clears"])?;
    let ((flags, value), clears) = (
        flags(&*host.world()?, path)?,
        fields.read("clears", Ok)?.unwrap_or("never".into()),
    );
    let is_remedy = ["never", "reset", "power_cycle"].contains(&clears.to_string().as_str());
    let wrong = |_| {
        Error::new(format!(
            "`clears` is never, reset, power_cycle or a duration, not `{clears}`"
        ))
    };
    let lasts = (!is_remedy)
        .then(|| duration(&clears).map_err(wrong))
        .transpose()?;
    if !value && is_remedy && clears.to_string() != "never" {
        refuse!("`{path}` can end only after a time");
    }
    // One failure has one path, whatever alias it was given by.
    let path = match &flags[..] {
        [flag] if value => format!("/{}", flag.replace(".failures.", ".")),
        _ => format!("/{}", host.world()?.full_name(path.trim())),
    };
    if let Some(time) = fields.duration("at")? {
        options.remove("at");
        return later(
            host,
            context,
            host.zero() + time,
            "set_failure",
            vec![path.into(), options.into()],
        );
    }
    let remedies = Vec::from_iter(
        flags
            .iter()
            .filter(|_| value)
            .map(|flag| format!("{flag}.clears")),
    );
    poke(
        host,
        &remedies,
        Value::Text(
            if is_remedy {
                clears.to_string()
            } else {
                "never".into()
            }
            .into(),
        ),
    )?;
    poke(host, &flags, value.into())?;
    // The time-out of an earlier setting must not end this one.
    let is_own = |argument: &Dynamic| argument.to_string() == path;
    host.world()?
        .events
        .cancel(|function| function.fn_name() == CLEAR && function.curry().iter().any(is_own));
    lasts.map_or(Ok(()), |lasts| {
        later(host, context, host.now()? + lasts, CLEAR, vec![path.into()])
    })
}

fn bits_of(world: &World, handle: Handle) -> Result<u8> {
    match world.machine.variable(handle) {
        variable if !variable.is_writable() => {
            refuse!("`{}` can only be read", world.machine.path_of(handle))
        }
        variable => match variable.value_type {
            ValueType::Unsigned { bits } => Ok(bits),
            _ => refuse!("`{}` is not made of bits", world.machine.path_of(handle)),
        },
    }
}

fn flip_bit(
    host: &Host,
    context: &NativeCallContext,
    path: &str,
    bit: INT,
    options: Map,
) -> Outcome {
    let (at, world) = (
        Fields::new(options, &["at"])?.duration("at")?,
        host.world()?,
    );
    let handle = world.handle(path)?;
    let (bits, value, path) = (
        bits_of(&world, handle)?,
        world.machine.peek(handle),
        world.machine.path_of(handle),
    );
    drop(world);
    let (Value::Integer(value), true) = (value, (0..bits.into()).contains(&bit)) else {
        refuse!("`{path}` is not one word with a bit {bit}; bits count from 0, the lowest")
    };
    match at {
        Some(time) => later(
            host,
            context,
            host.zero() + time,
            "flip_bit",
            vec![format!("/{path}").into(), bit.into()],
        ),
        None => Ok(poke(host, &[path], (value ^ 1 << bit).into())?),
    }
}

/// Variables, each with its bits and any range of its items: a register, an array, or any addresses in memories.
pub struct Words(Vec<(String, u8, Option<Range<u32>>)>);

impl Words {
    pub fn new(world: &World, target: &str) -> Result<Self> {
        if let Ok(handle) = world.handle(target) {
            let length = world
                .machine
                .variable(handle)
                .length
                .filter(|_| handle.index().is_none());
            return Ok(Self(vec![(
                world.machine.path_of(handle),
                bits_of(world, handle)?,
                length.map(|length| 0..length),
            )]));
        }
        let mut words = Vec::new();
        for (id, addresses) in world
            .addressed(target)?
            .into_iter()
            .filter(|(id, _)| world.machine.elements()[*id].memory_size().is_some())
        {
            let path = format!("{}.data", world.machine.elements()[id].name);
            let bits = bits_of(world, world.machine.handle(&path)?)?;
            words.extend(
                addresses
                    .ranges()
                    .iter()
                    .map(|range| (path.clone(), bits, Some(range.clone()))),
            );
        }
        if words.is_empty() {
            Err(Error::new(format!("`{target}` has no memory")))
        } else {
            Ok(Self(words))
        }
    }

    pub fn count(&self) -> u64 {
        self.0
            .iter()
            .map(|(.., items)| items.as_ref().map_or(1, |it| it.len() as u64))
            .sum()
    }

    /// The path and the bits of the one at a position below their count.
    pub fn word(&self, mut position: u64) -> (String, u8) {
        for (name, bits, items) in &self.0 {
            match items {
                Some(items) if position >= items.len() as u64 => position -= items.len() as u64,
                Some(items) => {
                    return (
                        format!("{name}[{}]", u64::from(items.start) + position),
                        *bits,
                    );
                }
                None => return (name.clone(), *bits),
            }
        }
        unreachable!("the position is below their count")
    }
}

/// Makes flip number `count` of a series, unless that is 0, and has the next one made at a random time.
fn flip_in_series(
    host: &Host,
    context: &NativeCallContext,
    target: &str,
    mean: Nanos,
    end: INT,
    count: INT,
) -> Outcome {
    let mut world = host.world()?;
    world.has_flipped = true;
    // Without the time, a later series would flip the same bits back.
    let hash = Sha256::digest(format!(
        "{} {target} {count} {}",
        world.machine.settings().seed,
        world.machine.now()
    ));
    let [place, bit, wait] = [0, 1, 2].map(|draw| u64::from_le_bytes(hash.as_chunks().0[draw]));
    let words = Words::new(&world, target)?;
    let (path, bits) = words.word(place % words.count());
    let bit = bit % u64::from(bits);
    let next = world.machine.now()
        + 1
        + (-libm::log(((wait >> 11) + 1) as f64 / (1u64 << 53) as f64) * mean as f64) as Nanos;
    drop(world);
    if count > 0 && host.since_zero(host.now()?) < end {
        flip_bit(host, context, &format!("/{path}"), bit as INT, Map::new())?;
    }
    if host.since_zero(host.now()?) >= end {
        return Ok(());
    }
    later(
        host,
        context,
        next,
        SERIES,
        vec![
            target.into(),
            (mean as INT).into(),
            end.into(),
            (count + 1).into(),
        ],
    )
}

/// The script function that the events of a series call.
const SERIES: &str = "flatsat_flip_in_series";

fn flip_bits(
    host: &Host,
    context: &NativeCallContext,
    target: &str,
    mean: Dynamic,
    options: Map,
) -> Outcome {
    let (mut fields, mean) = (Fields::new(options, &["at", "end"])?, duration(&mean)?);
    if mean < MICROSECOND {
        refuse!("flips must be at least 1 us apart, on average");
    }
    let target = format!("/{}", host.world()?.full_name(target.trim()));
    Words::new(&*host.world()?, &target)?;
    let start = fields
        .duration("at")?
        .map_or(host.now(), |time| Ok(host.zero() + time))?;
    let end = fields.duration("end")?.map_or(INT::MAX, |end| end as INT);
    later(
        host,
        context,
        start,
        SERIES,
        vec![
            target.into(),
            (mean as INT).into(),
            end.into(),
            Dynamic::from_int(0),
        ],
    )
}

/// Reads `WHAT[@TIME][,MORE]`, as `--fault` takes it.
fn fault(host: &Host, context: &NativeCallContext, text: &str) -> Outcome {
    let (head, tail) = text.split_at(text.rfind(']').unwrap_or(0));
    let (tail, more) = tail
        .split_once(',')
        .map_or((tail, None), |(tail, more)| (tail, Some(more.trim())));
    let (tail, at) = tail
        .split_once('@')
        .map_or((tail, None), |(tail, at)| (tail, Some(at.trim())));
    let now = host.since_zero(host.now()?).max(0);
    let (what, mut options) = (
        format!("{head}{}", tail.trim_end()),
        Map::from([("at".into(), at.map_or(now.into(), |at| at.into()))]),
    );
    let (target, mode) = what.rsplit_once('.').unwrap_or_default();
    match (
        mode.strip_prefix("bit").and_then(|bit| bit.parse().ok()),
        more,
    ) {
        (Some(bit), None) => flip_bit(host, context, target, bit, options),
        (_, Some(mean)) if mode == "flips" => {
            flip_bits(host, context, target, mean.into(), options)
        }
        _ => {
            options.extend(more.map(|clears| ("clears".into(), clears.into())));
            set_failure(host, context, &what, options)
        }
    }
}

pub(super) fn register(engine: &mut Engine, host: &Arc<Host>) {
    // Each function is registered with its options, and without.
    macro_rules! with_options {
        ($name:ident, $($argument:ident: $type:ty),*) => {
            let own = host.clone();
            let call = move |context: NativeCallContext, $($argument: $type,)* options: Map| $name(&own, &context, $($argument,)* options);
            engine.register_fn(stringify!($name), call.clone());
            engine.register_fn(stringify!($name), move |context: NativeCallContext, $($argument: $type),*| call(context, $($argument,)* Map::new()));
        };
    }
    with_options!(set_failure, path: &str);
    with_options!(flip_bit, path: &str, bit: INT);
    with_options!(flip_bits, target: &str, mean: Dynamic);
    let own = host.clone();
    engine.register_fn(
        SERIES,
        move |context: NativeCallContext, target: &str, mean: INT, end: INT, count: INT| {
            flip_in_series(
                &own,
                &context,
                target,
                mean.unsigned_abs().min(flatsat_base::time::MAX_TIME),
                end,
                count,
            )
        },
    );
    let own = host.clone();
    engine.register_fn("fault", move |context: NativeCallContext, text: &str| {
        fault(&own, &context, text)
    });
    for (name, suffix, stands) in [
        (CLEAR, "", false),
        ("switch_off", ".off", true),
        ("switch_on", ".off", false),
    ] {
        let own = host.clone();
        engine.register_fn(name, move |path: &str| -> Outcome {
            let (flags, value) = flags(&*own.world()?, &format!("{path}{suffix}"))?;
            Ok(poke(&own, &flags, (value == stands).into())?)
        });
    }
    let own = host.clone();
    let listed = move |under: Option<&str>| -> Outcome<Dynamic> {
        Ok(from_json(&failures(&*own.world()?, under)?)?)
    };
    let all = listed.clone();
    engine
        .register_fn("failures", move || all(None))
        .register_fn("failures", move |under: &str| listed(Some(under)));
}

impl super::Executive {
    /// Does what `--fault` asks.
    pub fn add_fault(&self, text: &str) -> Result<()> {
        let script = format!("fault({})", serde_json::Value::from(text));
        let before = self.host().world()?.events.added();
        self.run_source("--fault".as_ref(), &script)
            .map_err(|error| error.unplaced().about(format!("--fault {text}")))?;
        self.host().world()?.events.put_last_after(before);
        Ok(())
    }
}
