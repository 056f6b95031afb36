//! Breaking things on purpose: failure modes, switching elements off, and flipped or stuck bits.
//!
//! All of these but stuck bits are *pokes*: they set variables of the craft from outside. History
//! logs both, and repeats them when the past is replayed. A failure that is asked for at a later
//! time becomes an event, which calls the same script function again when that time has come.

mod flips;
mod modes;
mod stuck;

use flatsat_base::Result;
use flatsat_base::time::Nanos;
use flatsat_kernel::Value;
use rhai::{Dynamic, Engine, FnPtr, Map, NativeCallContext};

pub use self::flips::Words;
pub use self::modes::{FailureEntry, failures};
use self::stuck::StuckText;
use crate::caller::with_simulation;
use crate::events::call_at;
use crate::scripting::calling_script;
use crate::simulation::Simulation;

/// The name of the one-line script that adds the failure of a command-line option.
const OPTION_SCRIPT: &str = "--fault";

pub(crate) fn register(engine: &mut Engine) {
    modes::register(engine);
    flips::register(engine);
    engine.register_fn("fault", |context: NativeCallContext, text: &str| {
        with_simulation(|simulation| {
            let events_before = simulation.craft.events.added();
            fault(simulation, &context, text)?;
            simulation
                .craft
                .events
                .name_fault_after(events_before, text);
            Ok(())
        })
    });
}

/// Injects the failure that the option `--fault` describes as `WHAT[@TIME][,MORE]`. `WHAT` is
/// `ELEMENT.MODE`, `VARIABLE.bitN`, `ADDRESSES.bitN=LEVEL` or `TARGET.flips`, which flips bits at
/// random. `MORE` is what clears a failure, or the mean time between flips.
pub fn add_fault(simulation: &mut Simulation, text: &str) -> Result<()> {
    // An event must belong to some script, so this runs a one-line script that calls `fault`.
    let script = format!("fault({})", serde_json::Value::from(text));
    let events_before = simulation.craft.events.added();
    simulation
        .run_source(OPTION_SCRIPT.as_ref(), &script)
        .map_err(|error| error.without_locations().about(format!("--fault {text}")))?;
    simulation.craft.events.mark_as_faults_after(events_before);
    Ok(())
}

/// The parts of `WHAT[@TIME][,MORE]`.
struct FaultText<'a> {
    what: &'a str,
    time: Option<&'a str>,
    more: Option<&'a str>,
}

impl<'a> FaultText<'a> {
    fn parse(text: &'a str) -> Self {
        // A list of addresses in brackets may have commas of its own.
        let brackets_end = text.rfind(']').unwrap_or(0);
        let split_off = |text: &'a str, separator: char| match text[brackets_end..].find(separator)
        {
            Some(offset) => {
                let (before, after) = text.split_at(brackets_end + offset);
                (before, Some(after[1..].trim()))
            }
            None => (text, None),
        };
        let (text, more) = split_off(text, ',');
        let (what, time) = split_off(text, '@');
        Self {
            what: what.trim_end(),
            time,
            more,
        }
    }
}

fn fault(simulation: &mut Simulation, context: &NativeCallContext, text: &str) -> Result<()> {
    let FaultText { what, time, more } = FaultText::parse(text);
    // With no time, the failure begins now, but not before the zero of the scripts' clock.
    let at: Dynamic = match time {
        Some(time) => time.into(),
        None => simulation.since_zero(simulation.now()).max(0).into(),
    };
    let mut options = Map::from([("at".into(), at)]);

    // A script's next poke or peek must find a bit stuck, if the fault is due now. The option's
    // fault is always an event, by which a flight knows of it.
    let is_stuck_bit = StuckText::parse(what).is_some_and(|text| text.has_level());
    let is_due = time.is_none() && simulation.now() >= simulation.zero();
    if is_stuck_bit && is_due && calling_script(context).as_os_str() != OPTION_SCRIPT {
        options.remove("at");
    }

    let (target, mode) = what.rsplit_once('.').unwrap_or_default();
    let bit = mode.strip_prefix("bit").and_then(|bit| bit.parse().ok());
    match (bit, more) {
        (Some(bit), None) => flips::flip_bit(simulation, context, target, bit, options),
        (_, Some(mean)) if mode == "flips" => {
            flips::flip_bits(simulation, context, target, &mean.into(), options)
        }
        _ => {
            if let Some(clears) = more {
                options.insert("clears".into(), clears.into());
            }
            modes::set_failure(simulation, context, what, options)
        }
    }
}

/// Gives each of the variables at the full `paths` the same value.
fn poke_all(simulation: &mut Simulation, paths: &[String], value: &Value) -> Result<()> {
    simulation.change(|craft| {
        for path in paths {
            let handle = craft.machine.handle(path)?;
            craft.machine.poke(handle, value.clone())?;
        }
        Ok(())
    })
}

/// Has the script function `name` called as an event at `instant`. A checkpoint stores a pending
/// event by that name, so renaming the function would break saved checkpoints.
fn call_later(
    simulation: &mut Simulation,
    context: &NativeCallContext,
    instant: Nanos,
    name: &'static str,
    arguments: Vec<Dynamic>,
) -> Result<()> {
    let mut function = FnPtr::new(name).expect("a script function's name is valid");
    function.set_curry(arguments);
    call_at(simulation, context, function, instant)?;
    Ok(())
}
