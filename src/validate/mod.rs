//! Validation: flying sequences on a craft, and judging them by its rules.
//!
//! It knows no spacecraft. A craft's script supplies the dictionary, the rules and the hooks.

mod chain;
mod checks;
mod flight;
mod flying;
mod fork;
mod judge;
mod library;
mod mission;
mod plan;
mod plots;
#[cfg(feature = "console")]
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
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use rhai::Engine;

use self::chain::{Forerunner, Legacy};
use self::checks::code::{self, CodeWatch};
use self::checks::effects::{self, Effects};
use self::flight::Flight;
pub use self::flying::{Keeping, end_flight, report_so_far, stop_flight, why_stopped};
pub use self::fork::Fork;
use self::judge::Judge;
use self::mission::{Mission, Progress};
pub use self::plan::{Jitter, MAX_FLIGHT};
use self::provenance::Roles;
pub use self::quitting::note_quit;
use self::report::Warning;
use self::rules::Rules;
pub use self::verdict::ShortfallCause;
use self::waivers::Waiver;
use crate::error::refuse;
use crate::executive::{Console, Executive, Host, Pilot, Settings, is_checkpoint};
use crate::formats::date::Date;
use crate::formats::dictionary::Dictionary;
use crate::formats::xtce::Xtce;
use crate::kernel::time::Nanos;
use crate::{Error, Result, kernel};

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

/// Registers the script functions of validation. With no flight they check their arguments and do no more.
pub fn register(engine: &mut Engine, host: &Arc<Host>) -> Arc<Mutex<Desk>> {
    let desk: Arc<Mutex<Desk>> = Arc::default();
    mission::register(engine, host, &desk);
    rules::register(engine, host, &desk);
    effects::register(engine, host, &desk);
    code::register(engine, host, &desk);
    station::register(engine, host, &desk);
    let own = desk.clone();
    host.set_reviver(Box::new(move |saved| {
        let mut flight: Flight = kernel::from_data(saved)?;
        flight.desk = own.clone();
        Ok(Box::new(flight))
    }));
    desk
}

/// A craft whose flight is ready. Whatever runs it also delivers its commands and applies its rules.
pub struct Validation {
    pub executive: Executive,
    waivers: Vec<Waiver>,
    roles: Roles,
    dictionary: Dictionary,
    /// How its commands come over a live link, once one has.
    uplink: OnceLock<Result<Arc<Xtce>>>,
}

/// The dictionary that a craft's scripts define.
pub fn dictionary_of(craft: &Path, settings: Settings, extend: fn(&mut Engine, &Arc<Host>)) -> Result<Dictionary> {
    let mut desk = Arc::<Mutex<Desk>>::default();
    let executive = Executive::new(settings, |engine, host| {
        desk = register(engine, host);
        extend(engine, host);
    });
    executive.run_file(craft).and_then(|()| executive.check_parameters())?;
    Ok(std::mem::take(&mut desk.lock().dictionary))
}

pub enum Built {
    Flight(Box<Validation>),
    /// A craft that takes no commands, and was given none.
    Bare(Executive),
}

impl Built {
    pub fn executive(&self) -> &Executive {
        match self {
            Self::Flight(validation) => &validation.executive,
            Self::Bare(executive) => executive,
        }
    }
}

fn no_mission(request: &Request) -> Error {
    Error::new(format!("{} never calls `mission`, so it cannot be given commands", request.craft.display()))
}

/// Builds the craft and plans its flight. `extend` registers more script functions.
pub fn prepare(
    request: &Request,
    console: Arc<dyn Console>,
    extend: fn(&mut Engine, &Arc<Host>),
) -> Result<Validation> {
    match build(request, console, extend)? {
        Built::Flight(validation) => Ok(*validation),
        Built::Bare(_) => Err(no_mission(request)),
    }
}

/// Like [`prepare`], for a craft that may have no mission.
pub fn build(request: &Request, console: Arc<dyn Console>, extend: fn(&mut Engine, &Arc<Host>)) -> Result<Built> {
    if is_checkpoint(&request.craft) {
        refuse!("{} is a checkpoint: name its craft, and give it with --from", request.craft.display());
    }
    let settings = Settings { machine: request.machine, parameters: request.parameters.clone(), console };
    let mut desk = Arc::default();
    let executive = Executive::new(settings, |engine, host| {
        desk = register(engine, host);
        extend(engine, host);
    });
    let host = executive.host();
    host.keep_notices(true);
    executive.run_file(&request.craft)?;
    let own_files = host.files();
    let mut forerunner = request.from.as_deref().map(|file| Forerunner::read(host, file)).transpose()?;
    if let Some(forerunner) = &mut forerunner {
        forerunner.restore_saved_craft(host, &desk, &request.craft, &own_files)?;
    }
    let own_events = host.world()?.events.added();
    // Scripts may name an image's symbols.
    let load_images = || request.images.iter().try_for_each(|(memory, file)| host.load(memory, file));
    load_images()?;
    let (mut errors, idle_scripts) = run_extra_scripts(request, &executive, &desk)?;
    errors.extend(request.faults.iter().filter_map(|fault| executive.add_fault(fault).err()));
    // A script that failed may have left unstated a parameter or a rule that others name.
    let scripts_ran = errors.is_empty();
    errors.extend(executive.check_parameters().err().filter(|_| scripts_ran));
    host.world()?.prepare()?;

    let Some(mut mission) = desk.lock().mission.clone() else {
        if !request.sequences.is_empty()
            || request.from.is_some()
            || request.state.is_some()
            || !request.pokes.is_empty()
        {
            return Err(no_mission(request));
        }
        host.keep_notices(false);
        return Error::gather(errors).map(|()| Built::Bare(executive));
    };
    let (dictionary, dictionary_files, rules) = {
        let mut desk = desk.lock();
        host.set_zero(desk.zero);
        host.world()?.events.postpone_after(0, desk.zero);
        (
            std::mem::take(&mut desk.dictionary),
            Vec::from_iter(desk.dictionary_files.clone()),
            std::mem::take(&mut desk.rules),
        )
    };
    let is_saved_craft = forerunner.as_ref().is_some_and(Forerunner::is_saved_craft);
    let mut effects = Effects::new(std::mem::take(&mut desk.lock().effects), is_saved_craft);
    let code = CodeWatch::new(std::mem::take(&mut desk.lock().code));
    let usual_start = forerunner.as_ref().map_or(mission.epoch, |forerunner| forerunner.usual_start(&mission));
    let plan = plan::read(request, &mission, usual_start, host).and_then(|sequences| {
        forerunner.iter().try_for_each(|forerunner| forerunner.lead_to(sequences.start, &mut mission))?;
        mission.correlation.iter_mut().for_each(|correlation| correlation.zero = sequences.start);
        plan::make(request, sequences, &dictionary, &mission, &mut effects, host)
    });
    let waivers = waivers::read(request, plan.as_ref().map_or(&request.sequences, |plan| &plan.files), &rules);
    let state = start::settings(request, host, &mission, &dictionary);
    let library = plan.iter().flat_map(|plan| &plan.files[request.sequences.len()..]);
    library.chain(&request.state).for_each(|file| host.note_file(file));
    errors.extend(state.as_ref().err().cloned());
    errors.extend(rules.check(&dictionary));
    errors.extend(effects.check(&dictionary));
    errors.extend(plan.as_ref().err().cloned());
    errors.extend(waivers.as_ref().err().filter(|_| scripts_ran).cloned());
    Error::gather(errors)?;

    let legacy = Legacy::new(request, host, &mission, &rules, own_files)?;
    let judge = Judge::new(rules, &*host.world()?, request)?;
    let mut flight = Flight::new(desk, mission, plan?, judge, legacy);
    (flight.duration, flight.logs_changes, flight.state) = (request.duration, request.events, state?);
    flight.effects = effects;
    flight.code = code;
    for script in idle_scripts {
        flight.warn(Warning::new(0, "this script adds no rule, monitor, event or element".into()).on(script, 1));
    }
    if let Some(forerunner) = forerunner {
        forerunner.hand_over(host, &mut flight, own_events, &request.images)?;
        load_images()?;
    }
    flight.take_stock(host)?;
    let roles = provenance::roles(request, host, &flight, &dictionary_files)?;
    host.set_pilot(Box::new(flight))?;
    let validation = Validation { waivers: waivers?, roles, executive, dictionary, uplink: OnceLock::new() };
    Ok(Built::Flight(validation.into()))
}

/// Gives their errors, and those that added nothing.
fn run_extra_scripts<'a>(
    request: &'a Request,
    executive: &Executive,
    desk: &Mutex<Desk>,
) -> Result<(Vec<Error>, Vec<&'a Path>)> {
    let host = executive.host();
    let additions = || -> Result<usize> { Ok(host.world()?.additions() + desk.lock().additions()) };
    let (mut errors, mut idle_scripts) = (Vec::new(), Vec::new());
    let mut last_to_run_it = &request.craft;
    for script in &request.extra_scripts {
        let (before, then) = (additions()?, host.now()?);
        errors.extend(executive.run_file(script).err());
        idle_scripts.extend((additions()? == before).then_some(script.as_path()));
        if host.now()? > then {
            last_to_run_it = script;
        }
    }
    // The hooks correlate the craft's clock with time zero, so that cannot move.
    let desk = desk.lock();
    if desk.mission.is_some() && host.now()? > desk.zero {
        refuse!("{} has run the craft past the end of its boot; `validate` does the running", last_to_run_it.display());
    }
    Ok((errors, idle_scripts))
}
