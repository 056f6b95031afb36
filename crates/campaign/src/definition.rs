//! A campaign's file: a script that calls `campaign` once.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use rhai::{Array, Dynamic, Engine, Map, NativeCallContext};
use serde::Serialize;

use super::Options;
use super::inputs::as_list;
use super::spread::{self, Scale, Spread};
use flatsat_base::refuse;
use flatsat_base::time::{Nanos, SECOND};
use flatsat_base::{Error, Result, SourceLocation, files};
use flatsat_executive::throwing;
use flatsat_executive::{
    Fields, Settings, Simulation, calling_line, calling_script, craft_beside, paths,
};
use flatsat_validate::Request;

pub const MAX_RUNS: u64 = 10_000_000;

/// That one run can have.
const MAX_FAULTS: u32 = 1_000;

const USUAL_LIMIT: Nanos = 3_600 * SECOND;

#[derive(Clone, Serialize)]
pub enum Harm {
    /// As `--fault` takes it, up to its `@`.
    Fault(Spread),
    /// One bit of these variables or addresses.
    Flip(String),
}

#[derive(Clone, Serialize)]
pub struct Fault {
    pub harm: Harm,
    pub at: Spread,
    pub clears: Option<Spread>,
    pub chance: f64,
    /// How many are drawn.
    pub count: u32,
}

#[derive(Clone, Serialize)]
pub enum Measure {
    Last(String),
    Least(String),
    Most(String),
}

impl Measure {
    pub fn path(&self) -> &String {
        let (Self::Last(path) | Self::Least(path) | Self::Most(path)) = self;
        path
    }
}

/// Its serde form goes into the campaign's identity, and so has no path that differs from one machine to the next.
#[derive(Serialize)]
pub struct Definition {
    /// The file that calls `campaign`.
    #[serde(skip)]
    pub file: PathBuf,
    #[serde(skip)]
    place: Option<SourceLocation>,
    /// It and those that it imports.
    #[serde(skip)]
    pub scripts: Vec<PathBuf>,
    /// What all runs have in common.
    #[serde(skip)]
    pub base: Request,
    #[serde(skip)]
    pub runs: Option<u64>,
    /// Host time for one run.
    #[serde(skip)]
    pub limit: Duration,
    pub seed: u64,
    pub same_noise: bool,
    pub sequences: Spread,
    pub set: BTreeMap<String, Spread>,
    pub poke: BTreeMap<String, Spread>,
    pub jitter: Option<[i64; 2]>,
    pub faults: Vec<Fault>,
    pub measures: BTreeMap<String, Measure>,
}

fn each<T>(map: Map, read: impl Fn(Dynamic) -> Result<T>) -> Result<BTreeMap<String, T>> {
    map.into_iter()
        .map(|(name, value)| {
            Ok((
                name.to_string(),
                read(value).map_err(|it| it.about(format!("`{name}`")))?,
            ))
        })
        .collect()
}

fn fault(value: Dynamic) -> Result<Fault> {
    let map = match value.flatten().try_cast_result::<Map>() {
        Ok(map) => map,
        Err(other) if other.is::<Fault>() => return Ok(other.cast()),
        Err(other) if other.is_string() => {
            let text = other.to_string();
            let (what, when) = text.rsplit_once('@').unwrap_or((&text, "0 s"));
            let parts = std::iter::once(what).chain(when.splitn(2, ','));
            ["fault", "at", "clears"]
                .into_iter()
                .zip(parts)
                .map(|(key, part)| (key.into(), part.into()))
                .collect()
        }
        Err(other) => Map::from([("fault".into(), other)]),
    };
    let mut fields = Fields::new(map, &["fault", "flip", "at", "clears", "chance", "count"])?;
    let harm = match (fields.read("fault", Spread::read)?, fields.text("flip")?) {
        (Some(fault), None) => Harm::Fault(fault),
        (None, Some(target)) => Harm::Flip(target),
        _ => refuse!("each has a `fault` or a `flip`"),
    };
    let clears = fields.read("clears", Spread::read)?;
    if clears.is_some() && matches!(harm, Harm::Flip(_)) {
        refuse!("a `flip` takes no `clears`");
    }
    let chance = |value: Dynamic| match value
        .as_float()
        .or(value.as_int().map(|whole| whole as f64))
    {
        Ok(chance @ 0.0..=1.0) => Ok(chance),
        _ => refuse!("it must be from 0 to 1"),
    };
    Ok(Fault {
        harm,
        at: fields
            .read("at", Spread::read)?
            .unwrap_or(Spread::Fixed("0 s".into())),
        clears,
        chance: fields.read("chance", chance)?.unwrap_or(1.0),
        count: fields.integer("count")?.unwrap_or(1),
    })
}

fn measure(value: Dynamic) -> Result<Measure> {
    value
        .flatten()
        .try_cast()
        .ok_or_else(|| Error::new("a measure is `last_of`, `min_of` or `max_of` a variable"))
}

fn jitter(value: Dynamic) -> Result<[i64; 2]> {
    match Spread::read(value)? {
        Spread::Uniform(Scale::Time, from, to) => Ok([from as i64, to as i64]),
        _ => refuse!("give it as `uniform(\"-1 s\", \"2 s\")`"),
    }
}

impl Definition {
    fn new(context: &NativeCallContext, given: Map) -> Result<Self> {
        let of_flight = [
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
        ];
        let own = [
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
        let (mut fields, file) = (
            Fields::new(given, &[of_flight, own].concat())?,
            calling_script(context),
        );
        let mut list = |key| {
            Ok::<_, Error>(Vec::from_iter(
                fields
                    .read(key, paths)?
                    .iter()
                    .flatten()
                    .map(|it| files::beside(&file, it)),
            ))
        };
        let (extra_scripts, waivers, library) = (
            [list("rules")?, list("monitor")?].concat(),
            list("waive")?,
            list("library")?,
        );
        let base = Request {
            craft: craft_beside(&file, &Fields::needed("craft", fields.text("craft")?)?)?,
            extra_scripts,
            waivers,
            library,
            from: fields.text("from")?.map(|name| files::beside(&file, name)),
            state: fields.text("state")?.map(|name| files::beside(&file, name)),
            start: fields.text("start")?.map(|date| date.parse()).transpose()?,
            epoch: fields.text("epoch")?.map(|date| date.parse()).transpose()?,
            duration: fields.duration("duration")?,
            ..Request::default()
        };
        let list = |value: Dynamic| {
            value
                .flatten()
                .try_cast_result::<Array>()
                .unwrap_or_else(|one| vec![one])
        };
        let faults: Option<Vec<_>> = fields.read("faults", |value| {
            list(value).into_iter().map(fault).collect()
        })?;
        if faults
            .iter()
            .flatten()
            .map(|it| u64::from(it.count))
            .sum::<u64>()
            > MAX_FAULTS.into()
        {
            refuse!("a run is limited to {MAX_FAULTS} faults");
        }
        let sequences = fields
            .read("sequences", Spread::read)?
            .unwrap_or(Spread::Fixed(Vec::<String>::new().into()));
        if base.duration.is_none() && sequences.examples().iter().any(|it| as_list(it).is_empty()) {
            refuse!("a campaign needs `sequences`, or a `duration`");
        }
        Ok(Self {
            place: calling_line(context),
            scripts: Vec::new(),
            runs: fields.integer("runs")?,
            limit: Duration::from_nanos(fields.duration("limit")?.unwrap_or(USUAL_LIMIT)),
            seed: fields.integer("seed")?.unwrap_or(0),
            same_noise: fields.flag("same_noise")?.unwrap_or(false),
            set: each(fields.map("set")?, Spread::read)?,
            poke: each(fields.map("poke")?, Spread::read)?,
            jitter: fields.read("jitter", jitter)?,
            faults: faults.unwrap_or_default(),
            measures: each(fields.map("measures")?, measure)?,
            sequences,
            base,
            file,
        })
    }

    pub fn read(file: &Path, options: &Options) -> Result<Self> {
        let (parameters, environment, defined) = (
            options.parameters.clone(),
            options.environment.clone(),
            Arc::default(),
        );
        let settings = Settings {
            machine: flatsat_kernel::Settings::default(),
            parameters,
            environment,
        };
        let mut simulation = Simulation::new(settings, |engine| register(engine, &defined));
        simulation
            .run_file(file)
            .and_then(|()| simulation.scripts.check_parameters())?;
        let Some(definition) = defined.lock().take() else {
            refuse!("{} never calls `campaign`", file.display())
        };
        Ok(Self {
            scripts: simulation.scripts.files(),
            seed: options.seed.unwrap_or(definition.seed),
            ..definition
        })
    }

    /// Puts an error on the line that calls `campaign`, unless it has one of its own.
    pub fn blame(&self, error: Error) -> Error {
        self.place.iter().fold(error, Error::or_at)
    }

    fn spreads(&self) -> impl Iterator<Item = &Spread> {
        let of_faults = self.faults.iter().flat_map(
            |Fault {
                 harm,
                 at,
                 clears,
                 count,
                 ..
             }| {
                let what = if let Harm::Fault(what) = harm {
                    Some(what)
                } else {
                    None
                };
                (0..*count).flat_map(move |_| what.into_iter().chain([at]).chain(clears))
            },
        );
        self.set
            .values()
            .chain(self.poke.values())
            .chain([&self.sequences])
            .chain(of_faults)
    }

    pub fn grid_points(&self) -> Result<u64> {
        let points = self
            .spreads()
            .filter_map(Spread::grid_points)
            .fold(1, u64::saturating_mul);
        if points > MAX_RUNS {
            Err(self.blame(Error::new(format!(
                "the grid has more than {MAX_RUNS} points"
            ))))
        } else {
            Ok(points)
        }
    }

    pub fn is_drawn(&self) -> bool {
        self.jitter.is_some()
            || self
                .faults
                .iter()
                .any(|it| it.chance < 1.0 || matches!(it.harm, Harm::Flip(_)))
            || self
                .spreads()
                .any(|it| !matches!(it, Spread::Fixed(_) | Spread::Grid(_)))
    }
}

fn register(engine: &mut Engine, defined: &Arc<Mutex<Option<Definition>>>) {
    spread::register(engine);
    let every = |under: Option<&str>, times: Array| {
        throwing(|| {
            if times.is_empty() {
                refuse!("the list of times is empty");
            }
            let at = Spread::Grid(
                times
                    .iter()
                    .map(flatsat_executive::to_json)
                    .collect::<Result<_>>()?,
            );
            let harm = Harm::Fault(Spread::Failures {
                under: under.map(String::from),
                is_grid: true,
            });
            Ok(Fault {
                harm,
                at,
                clears: None,
                chance: 1.0,
                count: 1,
            })
        })
    };
    let defined = defined.clone();
    engine
        .register_fn("every_failure", move |times: Array| every(None, times))
        .register_fn("every_failure", move |under: &str, times: Array| {
            every(Some(under), times)
        })
        .register_fn("last_of", |path: &str| Measure::Last(path.into()))
        .register_fn("min_of", |path: &str| Measure::Least(path.into()))
        .register_fn("max_of", |path: &str| Measure::Most(path.into()))
        .register_fn("campaign", move |context: NativeCallContext, given: Map| {
            throwing(|| {
                if defined
                    .lock()
                    .replace(Definition::new(&context, given)?)
                    .is_some()
                {
                    refuse!("a file calls `campaign` once");
                }
                Ok(())
            })
        });
}
