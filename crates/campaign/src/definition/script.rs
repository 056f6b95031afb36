//! Reads a campaign's file, which is a Rhai script that calls `campaign` once.
//!
//! A *campaign* flies one emulated craft many times, and each of those flights is a numbered *run*.
//! A *spread* says how one input varies from run to run. A *fault* is a failure that is injected on
//! purpose. A *measure* is a value that is recorded for each run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use flatsat_base::time::{Nanos, SECOND};
use flatsat_base::{Error, Result, files, refuse};
use flatsat_executive::{
    Fields, Settings, Simulation, calling_line, calling_script, craft_beside, paths, throwing,
    to_json,
};
use flatsat_validate::FlightSpec;
use parking_lot::Mutex;
use rhai::{Array, Dynamic, Engine, Map, NativeCallContext};

use super::{Definition, FaultSpread, FaultTarget, Measure};
use crate::Options;
use crate::inputs::as_list;
use crate::spread::{self, Spread, ValueKind};

/// The most faults that one run can have.
const MAX_FAULTS: u64 = 1_000;

/// The host time that one run may take, unless the file gives a `limit`.
const DEFAULT_TIME_LIMIT: Nanos = 3_600 * SECOND;

/// The time of a fault for which none is given.
const DEFAULT_FAULT_TIME: &str = "0 s";

/// The fields of [`Definition`] and [`FlightSpec`] say what these keys mean.
const CAMPAIGN_KEYS: [&str; 20] = [
    "craft",
    "sequences",
    "rules",
    "monitor",
    "waive",
    "library",
    "from",
    "state",
    "start",
    "epoch",
    "duration",
    "runs",
    "seed",
    "same_noise",
    "limit",
    "set",
    "poke",
    "jitter",
    "faults",
    "measures",
];

const FAULT_KEYS: [&str; 6] = ["fault", "flip", "at", "clears", "chance", "count"];

impl Definition {
    /// Runs a campaign's file, and returns what it has passed to `campaign`.
    pub fn read(file: &Path, options: &Options) -> Result<Self> {
        let mut settings = Settings::new(options.environment.clone());
        settings.parameters = options.parameters.clone();
        let defined = Arc::default();
        let mut simulation = Simulation::new(settings, |engine| register(engine, &defined));
        simulation.run_file(file)?;
        simulation.scripts.check_parameters()?;
        let Some(definition) = defined.lock().take() else {
            refuse!("{} never calls `campaign`", file.display())
        };
        Ok(Self {
            scripts: simulation.scripts.files(),
            seed: options.seed.unwrap_or(definition.seed),
            ..definition
        })
    }

    /// Reads the argument of `campaign`.
    fn from_map(context: &NativeCallContext, map: Map) -> Result<Self> {
        let mut fields = Fields::new(map, &CAMPAIGN_KEYS)?;
        let file = calling_script(context);
        let flight = read_flight(&mut fields, &file)?;

        let faults = fields.read("faults", read_faults)?.unwrap_or_default();
        let fault_count: u64 = faults.iter().map(|fault| u64::from(fault.count)).sum();
        if fault_count > MAX_FAULTS {
            refuse!("a run is limited to {MAX_FAULTS} faults");
        }

        let no_sequences = Spread::Fixed(serde_json::json!([]));
        let sequences = fields
            .read("sequences", Spread::read)?
            .unwrap_or(no_sequences);
        let choices = sequences.examples();
        if flight.duration.is_none() && choices.iter().any(|names| as_list(names).is_empty()) {
            refuse!("a campaign needs `sequences`, or a `duration`");
        }

        Ok(Self {
            location: calling_line(context),
            scripts: Vec::new(),
            runs: fields.integer("runs")?,
            time_limit: Duration::from_nanos(
                fields.duration("limit")?.unwrap_or(DEFAULT_TIME_LIMIT),
            ),
            seed: fields.integer("seed")?.unwrap_or(0),
            same_noise: fields.flag("same_noise")?.unwrap_or(false),
            set: read_each_value(fields.map("set")?, Spread::read)?,
            poke: read_each_value(fields.map("poke")?, Spread::read)?,
            jitter: fields.read("jitter", read_jitter)?,
            measures: read_each_value(fields.map("measures")?, read_measure)?,
            faults,
            sequences,
            flight,
            file,
        })
    }
}

/// Reads the keys that are the same in all runs. Their paths are relative to the campaign's `file`.
fn read_flight(fields: &mut Fields, file: &Path) -> Result<FlightSpec> {
    let mut read_paths = |key| -> Result<Vec<PathBuf>> {
        let names = fields.read(key, paths)?.unwrap_or_default();
        Ok(names.iter().map(|name| files::beside(file, name)).collect())
    };
    Ok(FlightSpec {
        rules: read_paths("rules")?,
        monitors: read_paths("monitor")?,
        waivers: read_paths("waive")?,
        library: read_paths("library")?,
        craft: craft_beside(file, &Fields::needed("craft", fields.text("craft")?)?)?,
        from: fields.text("from")?.map(|name| files::beside(file, name)),
        state: fields.text("state")?.map(|name| files::beside(file, name)),
        start: fields.text("start")?.map(|date| date.parse()).transpose()?,
        epoch: fields.text("epoch")?.map(|date| date.parse()).transpose()?,
        duration: fields.duration("duration")?,
        ..FlightSpec::default()
    })
}

/// Reads each value of a map, and names its key in any error.
fn read_each_value<T>(map: Map, read: fn(Dynamic) -> Result<T>) -> Result<BTreeMap<String, T>> {
    let mut values = BTreeMap::new();
    for (name, value) in map {
        let value = read(value).map_err(|error| error.about(format!("`{name}`")))?;
        values.insert(name.to_string(), value);
    }
    Ok(values)
}

/// Reads one fault, or a list of them.
fn read_faults(value: Dynamic) -> Result<Vec<FaultSpread>> {
    match value.flatten().try_cast_result::<Array>() {
        Ok(list) => list.into_iter().map(read_fault).collect(),
        Err(single) => Ok(vec![read_fault(single)?]),
    }
}

/// Reads a fault in any of its forms: a map, the result of `every_failure`, text as `--fault`
/// takes it, or a spread of names.
fn read_fault(value: Dynamic) -> Result<FaultSpread> {
    let map = match value.flatten().try_cast_result::<Map>() {
        Ok(map) => map,
        Err(fault) if fault.is::<FaultSpread>() => return Ok(fault.cast()),
        Err(text) if text.is_string() => fault_text_as_map(&text.to_string()),
        Err(names) => Map::from([("fault".into(), names)]),
    };
    let mut fields = Fields::new(map, &FAULT_KEYS)?;
    let target = match (fields.read("fault", Spread::read)?, fields.text("flip")?) {
        (Some(names), None) => FaultTarget::Named(names),
        (None, Some(words)) => FaultTarget::BitFlip(words),
        _ => refuse!("each has a `fault` or a `flip`"),
    };
    let clears = fields.read("clears", Spread::read)?;
    if clears.is_some() && matches!(target, FaultTarget::BitFlip(_)) {
        refuse!("a `flip` takes no `clears`");
    }
    let default_time = Spread::Fixed(DEFAULT_FAULT_TIME.into());
    Ok(FaultSpread {
        target,
        at: fields.read("at", Spread::read)?.unwrap_or(default_time),
        clears,
        chance: fields.read("chance", read_probability)?.unwrap_or(1.0),
        count: fields.integer("count")?.unwrap_or(1),
    })
}

/// Splits `NAME[@TIME[,CLEARS]]` into the keys of a fault's map.
fn fault_text_as_map(text: &str) -> Map {
    let (name, times) = text.rsplit_once('@').unwrap_or((text, DEFAULT_FAULT_TIME));
    let mut map = Map::from([("fault".into(), name.into())]);
    for (key, time) in ["at", "clears"].into_iter().zip(times.splitn(2, ',')) {
        map.insert(key.into(), time.into());
    }
    map
}

fn read_probability(value: Dynamic) -> Result<f64> {
    let integer = value.as_int().map(|integer| integer as f64);
    match value.as_float().or(integer) {
        Ok(probability @ 0.0..=1.0) => Ok(probability),
        _ => refuse!("it must be from 0 to 1"),
    }
}

fn read_measure(value: Dynamic) -> Result<Measure> {
    let measure = value.flatten().try_cast();
    measure.ok_or_else(|| Error::new("a measure is `last_of`, `min_of` or `max_of` a variable"))
}

/// Reads the least and the most by which a command is moved in time, in nanoseconds.
fn read_jitter(value: Dynamic) -> Result<[i64; 2]> {
    match Spread::read(value)? {
        Spread::Uniform(ValueKind::Time, least, most) => Ok([least as i64, most as i64]),
        _ => refuse!("give it as `uniform(\"-1 s\", \"2 s\")`"),
    }
}

/// A grid of each failure mode of the craft, or of the part `under`, at each of the `times`.
fn every_failure(under: Option<&str>, times: &Array) -> Result<FaultSpread> {
    if times.is_empty() {
        refuse!("the list of times is empty");
    }
    let modes = Spread::Failures {
        under: under.map(String::from),
        is_grid: true,
    };
    Ok(FaultSpread {
        target: FaultTarget::Named(modes),
        at: Spread::Grid(times.iter().map(to_json).collect::<Result<_>>()?),
        clears: None,
        chance: 1.0,
        count: 1,
    })
}

/// Registers the functions of a campaign's script. `campaign` leaves its argument in `defined`.
fn register(engine: &mut Engine, defined: &Arc<Mutex<Option<Definition>>>) {
    spread::register(engine);
    let defined = defined.clone();
    let campaign = move |context: NativeCallContext, map: Map| {
        throwing(|| {
            let definition = Definition::from_map(&context, map)?;
            if defined.lock().replace(definition).is_some() {
                refuse!("a file calls `campaign` once");
            }
            Ok(())
        })
    };
    engine
        .register_fn("every_failure", |times: Array| {
            throwing(|| every_failure(None, &times))
        })
        .register_fn("every_failure", |under: &str, times: Array| {
            throwing(|| every_failure(Some(under), &times))
        })
        .register_fn("last_of", |path: &str| Measure::Last(path.into()))
        .register_fn("min_of", |path: &str| Measure::Minimum(path.into()))
        .register_fn("max_of", |path: &str| Measure::Maximum(path.into()))
        .register_fn("campaign", campaign);
}
