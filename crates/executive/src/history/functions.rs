//! The script functions that keep history, move through it, and save and replay its inputs.
//!
//! *History* lets a craft go back in time. It consists of snapshots, called frames, and of the
//! *inputs* between them: the pokes, injected messages and resets that came from outside. *Time
//! zero* is the instant from which scripts count time: the start of the sequence, if one is flown.
//! Earlier times are negative.

use flatsat_base::files::guard::{self, Content};
use flatsat_base::time::Nanos;
use flatsat_base::{Result, refuse};
use rhai::{Dynamic, Engine, INT, Map, NativeCallContext};

use super::{DEFAULT_BUDGET, DEFAULT_PERIOD, input_file};
use crate::caller::with_simulation;
use crate::scripting::convert::duration;
use crate::scripting::{Fields, beside_script};
use crate::simulation::Simulation;

pub(crate) fn register(engine: &mut Engine) {
    engine.register_fn("keep_history", || {
        with_simulation(|simulation| simulation.keep_history(DEFAULT_PERIOD, DEFAULT_BUDGET))
    });
    engine.register_fn("keep_history", |period: Dynamic| {
        with_simulation(|simulation| keep_history(simulation, &period, Map::new()))
    });
    engine.register_fn("keep_history", |period: Dynamic, options: Map| {
        with_simulation(|simulation| keep_history(simulation, &period, options))
    });
    engine.register_fn("history", || with_simulation(describe_history));
    engine.register_fn("step_back", |name: &str| {
        with_simulation(|simulation| {
            let processor = simulation.craft.processor(name)?;
            simulation.step_back_once(processor)
        })
    });
    engine.register_fn("step_back", |name: &str, count: INT| {
        with_simulation(|simulation| step_back(simulation, name, count))
    });
    engine.register_fn("go_to", |time: Dynamic| {
        with_simulation(|simulation| match time.as_int() {
            Ok(before_zero @ ..0) => simulation.go_to_time(before_zero),
            _ => simulation.go_to(simulation.zero() + duration(&time)?),
        })
    });
    engine.register_fn("save_inputs", |context: NativeCallContext, file: &str| {
        with_simulation(|simulation| {
            let path = beside_script(&context, file);
            guard::claim_working_file(&path, Content::InputLog)?;
            simulation.save_inputs(&path)
        })
    });
    engine.register_fn("replay", |context: NativeCallContext, file: &str| {
        with_simulation(|simulation| input_file::replay(simulation, &beside_script(&context, file)))
    });
}

fn keep_history(simulation: &mut Simulation, period: &Dynamic, options: Map) -> Result<()> {
    let mut fields = Fields::new(options, &["megabytes"])?;
    let budget = match fields.integer::<u32>("megabytes")? {
        Some(megabytes) => (megabytes as usize) << 20,
        None => DEFAULT_BUDGET,
    };
    simulation.keep_history(duration(period)?, budget)
}

fn describe_history(simulation: &mut Simulation) -> Result<Map> {
    let past = simulation.past()?;
    let since_zero = |instant: Nanos| instant as INT - past.zero as INT;
    let fields = [
        ("start", since_zero(past.start())),
        ("present", since_zero(past.present())),
        ("snapshots", past.history.frames.len() as INT),
        ("inputs", past.history.inputs.all().len() as INT),
        ("bytes", past.history.bytes() as INT),
    ];
    let entries = fields.map(|(name, number)| (name.into(), number.into()));
    Ok(Map::from(entries))
}

fn step_back(simulation: &mut Simulation, name: &str, count: INT) -> Result<()> {
    let Ok(count) = u64::try_from(count) else {
        refuse!("cannot step back {count} instructions")
    };
    let processor = simulation.craft.processor(name)?;
    simulation.step_back(processor, count)
}
