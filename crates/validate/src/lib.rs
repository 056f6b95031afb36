//! Validation: flying sequences on a craft, and judging them by its rules.
//!
//! It knows no spacecraft. A craft's script supplies the dictionary, the rules and the hooks.

mod chain;
mod checks;
mod delivery;
mod flight;
mod flying;
mod fork;
mod gauges;
mod judge;
mod library;
mod mission;
mod plan;
pub mod plot;
mod plots;
mod preparation;
pub mod progress;
mod provenance;
mod quitting;
pub mod report;
mod rest;
mod rules;
mod start;
mod stated_rules;
mod station;
mod tracker;
pub mod verdict;
mod waivers;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use rhai::Engine;

use self::checks::{code, effects};
use self::flight::Flight;
pub use self::flying::{Keeping, end_flight, report_so_far};
pub use self::fork::Fork;
use self::mission::{Mission, Progress};
pub use self::plan::{Jitter, MAX_FLIGHT};
pub use self::preparation::{build, prepare};
use self::provenance::Roles;
pub use self::quitting::note_quit;
use self::rules::Rules;
pub use self::station::Uplink;
pub use self::verdict::ShortfallCause;
use self::waivers::Waiver;
use flatsat_base::Result;
use flatsat_base::time::Nanos;
use flatsat_executive::{DriverHandle, Settings, Simulation, with_simulation};
use flatsat_formats::date::Date;
use flatsat_formats::dictionary::Dictionary;

use flatsat_kernel as kernel;

/// Nanoseconds from time zero, the start of the sequence.
type Time = i64;

/// What to validate.
#[derive(Clone, Default)]
pub struct Request {
    pub craft: PathBuf,
    pub sequences: Vec<PathBuf>,
    /// Scripts of rules and monitors, run after the craft's.
    pub extra_scripts: Vec<PathBuf>,
    /// Folders of sequences that others start.
    pub library: Vec<PathBuf>,
    /// What variables are set to at time zero: JSON, or packets.
    pub state: Option<PathBuf>,
    /// More of those, each by its path.
    pub pokes: Vec<(String, serde_json::Value)>,
    /// Each memory, with an image to put over what it holds.
    pub images: Vec<(String, PathBuf)>,
    pub jitter: Option<Jitter>,
    /// Variables whose least and most the report is to have.
    pub measured: Vec<String>,
    /// Each as `--fault` takes it.
    pub faults: Vec<String>,
    pub waivers: Vec<PathBuf>,
    /// A checkpoint of an earlier flight, from which this one goes on.
    pub from: Option<PathBuf>,
    pub start: Option<Date>,
    /// The date from which `E` tags count.
    pub epoch: Option<Date>,
    pub duration: Option<Nanos>,
    /// Whether the report lists every change of device state.
    pub events: bool,
    /// Whether the report is to be a page, with plots and hashes.
    pub page: bool,
    pub machine: kernel::Settings,
    pub parameters: BTreeMap<String, String>,
}

/// What a craft's scripts hand over.
#[derive(Default)]
pub struct Desk {
    dictionary: Dictionary,
    /// Those that have added to it.
    dictionary_files: BTreeSet<PathBuf>,
    mission: Option<Mission>,
    /// The outermost import that was running when `mission` was called, and when each rule was stated.
    mission_import: Option<PathBuf>,
    rule_imports: Vec<Option<PathBuf>>,
    /// The machine's instant at which the boot will be over.
    zero: Nanos,
    rules: Rules,
    effects: Vec<effects::Declaration>,
    code: code::Declarations,
    /// What the hooks have seen commands do, each with its instant and tag, that the flight has yet to take in.
    progress: Vec<(Nanos, u32, Progress)>,
    /// The flight needs to hear of that at once.
    is_waiting: bool,
}

impl Desk {
    /// How many rules and declarations scripts have added.
    fn additions(&self) -> usize {
        self.rules.additions() + self.effects.len() + self.code.count()
    }
}

/// Where a simulation's flight is kept, if it has one.
pub type FlightHandle = DriverHandle<Flight>;

/// A simulation that has the script functions of validation, and can restore a flight.
pub struct Testbed {
    pub simulation: Simulation,
    pub flight: FlightHandle,
    pub desk: Arc<Mutex<Desk>>,
}

impl Testbed {
    /// `extend` registers more script functions. With no flight, those of validation check their
    /// arguments and do no more.
    pub fn new(settings: Settings, extend: fn(&mut Engine)) -> Self {
        let desk: Arc<Mutex<Desk>> = Arc::default();
        let flights_desk = desk.clone();
        let flight = FlightHandle::new(move |flight| {
            flight.revive();
            flight.desk = flights_desk.clone();
        });
        let mut simulation = Simulation::new(settings, |engine| {
            register(engine, &desk, &flight);
            extend(engine);
        });
        flight.attach_to(&mut simulation);
        Self {
            simulation,
            flight,
            desk,
        }
    }
}

fn register(engine: &mut Engine, desk: &Arc<Mutex<Desk>>, flight: &FlightHandle) {
    mission::register(engine, desk, flight);
    rules::register(engine, desk);
    effects::register(engine, desk);
    code::register(engine, desk);
    station::register(engine, desk);
    let flight = flight.clone();
    engine.register_fn("report", move || {
        with_simulation(|simulation| {
            let report = report_so_far(simulation, &flight)?;
            Ok(report.to_string().trim_end().to_owned())
        })
    });
}

/// A craft whose flight is ready. Whatever runs it also delivers its commands and applies its rules.
pub struct Validation {
    pub simulation: Simulation,
    pub flight: FlightHandle,
    waivers: Vec<Waiver>,
    roles: Roles,
    dictionary: Arc<Dictionary>,
}

/// The dictionary that a craft's scripts define.
pub fn dictionary_of(
    craft: &Path,
    settings: Settings,
    extend: fn(&mut Engine),
) -> Result<Dictionary> {
    let Testbed {
        mut simulation,
        desk,
        ..
    } = Testbed::new(settings, extend);
    simulation.run_file(craft)?;
    simulation.scripts.check_parameters()?;
    Ok(std::mem::take(&mut desk.lock().dictionary))
}

pub enum Built {
    Flight(Box<Validation>),
    /// A craft that takes no commands, and was given none.
    Bare(Box<Testbed>),
}

impl Built {
    pub fn simulation(&mut self) -> &mut Simulation {
        match self {
            Self::Flight(validation) => &mut validation.simulation,
            Self::Bare(testbed) => &mut testbed.simulation,
        }
    }

    pub fn into_simulation(self) -> Simulation {
        match self {
            Self::Flight(validation) => validation.simulation,
            Self::Bare(testbed) => testbed.simulation,
        }
    }

    pub fn flight(&self) -> &FlightHandle {
        match self {
            Self::Flight(validation) => &validation.flight,
            Self::Bare(testbed) => &testbed.flight,
        }
    }
}
