//! Validation: flying sequences on a craft, and judging them by its rules.
//!
//! It knows no spacecraft. A craft's script supplies the dictionary, the rules and the hooks.

mod flight;
mod judge;
mod mission;
mod plan;
pub mod report;
mod rules;
mod tracker;
mod waivers;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;
use rhai::Engine;

use self::flight::Flight;
use self::mission::{Mission, Progress};
use self::report::{Report, Warning};
use self::rules::Rules;
use crate::error::refuse;
use crate::executive::{Console, Executive, Host, Notice, Settings};
use crate::formats::date::Date;
use crate::formats::dictionary::Dictionary;
use crate::kernel::time::Nanos;
use crate::{Error, Result, kernel};

/// Nanoseconds from time zero, the start of the sequence.
type Time = i64;

/// What to validate.
pub struct Request {
    pub craft: PathBuf,
    pub sequences: Vec<PathBuf>,
    /// Scripts of rules and monitors, run after the craft's.
    pub extra_scripts: Vec<PathBuf>,
    pub waivers: Vec<PathBuf>,
    pub start: Option<Date>,
    /// The date from which `E` tags count.
    pub epoch: Option<Date>,
    pub duration: Option<Nanos>,
    /// Whether the report lists every change of device state.
    pub events: bool,
    pub machine: kernel::Settings,
    pub parameters: BTreeMap<String, String>,
}

/// What a craft's scripts hand over.
#[derive(Default)]
pub struct Desk {
    dictionary: Dictionary,
    mission: Option<Mission>,
    /// The machine's instant at which the boot will be over.
    zero: Nanos,
    rules: Rules,
    /// What the hooks have seen commands do, by tag. `None` unless a sequence is being flown.
    progress: Option<Vec<(Time, u32, Progress)>>,
}

/// Registers the script functions of validation. Outside `validate` they check their arguments and do no more.
pub fn register(engine: &mut Engine, host: &Arc<Host>) -> Arc<Mutex<Desk>> {
    let desk = Arc::default();
    mission::register(engine, host, &desk);
    rules::register(engine, host, &desk);
    desk
}

/// Keeps the notices of a flight for its report.
struct Clerk {
    console: Arc<dyn Console>,
    notices: Mutex<Vec<Notice>>,
}

impl Console for Clerk {
    fn print(&self, line: &str) {
        self.console.print(line);
    }

    fn warn(&self, warning: &str) {
        self.console.warn(warning);
    }

    fn notice(&self, notice: Notice) {
        self.notices.lock().push(notice);
    }

    fn is_interrupted(&self) -> bool {
        self.console.is_interrupted()
    }

    fn heap_size(&self) -> usize {
        self.console.heap_size()
    }
}

/// Flies the request. `show_progress` is told now and then how much has been flown, and how much is expected.
pub fn validate(
    request: &Request,
    console: Arc<dyn Console>,
    show_progress: &mut dyn FnMut(Nanos, Nanos),
) -> Result<Report> {
    let clerk = Arc::new(Clerk { console, notices: Mutex::default() });
    let settings =
        Settings { machine: request.machine, parameters: request.parameters.clone(), console: clerk.clone() };
    let mut desk = Arc::default();
    let executive = Executive::new(settings, |engine, host| desk = register(engine, host));
    executive.run_file(&request.craft)?;
    let host = executive.host();
    let additions = || -> Result<usize> { Ok(host.world()?.additions() + desk.lock().rules.additions()) };
    let (mut errors, mut idle_scripts) = (Vec::new(), Vec::new());
    let mut last_to_run_it = &request.craft;
    for script in &request.extra_scripts {
        let (before, then) = (additions()?, host.world()?.machine.now());
        errors.extend(executive.run_file(script).err());
        idle_scripts.extend((additions()? == before).then_some(script));
        if host.world()?.machine.now() > then {
            last_to_run_it = script;
        }
    }
    // A script that failed may have left unstated a parameter or a rule that others name.
    let scripts_ran = errors.is_empty();
    errors.extend(executive.check_parameters().err().filter(|_| scripts_ran));
    host.world()?.prepare()?;

    let (dictionary, mission, rules) = {
        let mut desk = desk.lock();
        let Some(mission) = desk.mission.clone() else {
            refuse!("{} never calls `mission`, so it cannot be given commands", request.craft.display())
        };
        // The hooks correlate the craft's clock with time zero, so that cannot move.
        if host.world()?.machine.now() > desk.zero {
            refuse!(
                "{} has run the craft past the end of its boot; `validate` does the running",
                last_to_run_it.display()
            );
        }
        host.set_zero(desk.zero);
        (std::mem::take(&mut desk.dictionary), mission, std::mem::take(&mut desk.rules))
    };
    let (plan, waivers) = (plan::read(request, &dictionary, &mission, host), waivers::read(request, &rules));
    errors.extend(rules.check(&dictionary));
    errors.extend(plan.as_ref().err().cloned());
    errors.extend(waivers.as_ref().err().filter(|_| scripts_ran).cloned());
    Error::gather(errors)?;

    let mut flight = Flight::new(request, host, &desk, &clerk, &mission, plan?, rules)?;
    for script in idle_scripts {
        flight.warn(Warning::new(0, "this script adds no rule, monitor, event or element".into()).on(script, 1));
    }
    flight.fly(show_progress)?.judged_with(waivers?)
}
