//! The simulation: a craft, the scripts that build and watch it, its history, and any flight.
//!
//! A [`Simulation`] owns all of its state, and is changed through `&mut`. Each of its parts has one
//! job, and the files of this folder hold the operations that need several parts at once.
//!
//! The *craft* is the model of a spacecraft, and its *history* lets it go back in time. A *flight*
//! is a run of the craft in which a sequence of commands is delivered and rules are checked. The
//! *driver* is the object that delivers those commands.

pub(crate) mod driver;
mod functions;
mod interactive;
mod legs;
mod notices;
pub(crate) mod peers;
mod running;
mod settings;
mod stepping;
#[cfg(test)]
mod tests;
mod time_zero;

use std::path::Path;
use std::sync::Arc;

use flatsat_base::time::{ExactTime, Nanos};
use flatsat_base::{Error, Result, files};
use flatsat_kernel::Machine;
use rhai::{Dynamic, Engine};

use self::driver::DriverSlot;
use self::interactive::InteractiveState;
pub use self::interactive::{HistoryLoss, RunFailure};
pub use self::legs::{Leg, Supervisor, run_in_legs};
pub use self::notices::{Console, Notice, Notices};
pub use self::running::RunOutcome;
pub use self::settings::{Environment, Settings};
pub use self::stepping::{STEP_LIMIT, StepGoal};
pub use self::time_zero::TimeZero;
use crate::caller::{self, Caller};
use crate::craft::Craft;
use crate::history::History;
use crate::scripting::limits::{HeapAllowance, Limits};
use crate::scripting::{Callback, Scripts, Workspace};
use crate::traces::Traces;

/// A craft together with the script engine that builds, runs and watches it.
///
/// Two simulations share nothing but what their [`Environment`]s were given in common.
pub struct Simulation {
    /// The machine, and what scripts have attached to it. A restore replaces it.
    pub craft: Craft,
    /// The script engine, and the scripts that it has read.
    pub scripts: Arc<Scripts>,
    /// Where printed lines and warnings go.
    pub console: Arc<dyn Console>,
    /// The warnings and halts that a flight has yet to put in its report.
    pub notices: Notices,
    /// The files that are being written as the craft runs.
    pub traces: Traces,
    pub(crate) environment: Environment,
    pub(crate) history: Option<History>,
    pub(crate) driver: Option<Arc<dyn DriverSlot>>,
    /// The variables that closures had captured in each of the latest checkpoints.
    pub(crate) saved_captures: crate::checkpoint::SavedCaptures,
    /// The bytes of the heap that do not count against the scripts' limit of memory.
    pub(crate) heap_allowance: HeapAllowance,
    /// On whose behalf the simulation is being used, which decides what may be done to it.
    pub(crate) caller: Caller,
    /// The script's function that is being called for an event has asked for the run to end.
    pub(crate) has_event_halted: bool,
    /// A run ends early, as if it had reached its end, once the craft's wiring has been changed and
    /// the other events of that instant have been called.
    pub pauses_at_rewiring: bool,
    /// If this is set, each poke that history logs is added to it. History forgets its own log at a
    /// change of the wiring.
    pub collected_pokes: Option<Vec<crate::history::Poke>>,
    interactive: InteractiveState,
    time_zero: TimeZero,
}

impl Simulation {
    /// Makes a simulation with an empty craft. `extend` may register more script functions.
    pub fn new(settings: Settings, extend: impl FnOnce(&mut Engine)) -> Self {
        let environment = settings.environment;
        let console = environment.console.clone();
        let time_zero = TimeZero::default();
        let heap_allowance = HeapAllowance::default();
        let limits = Limits::new(console.clone(), heap_allowance.clone());
        let parameters = settings.parameters;
        let scripts = Scripts::new(parameters, &environment, limits, &time_zero, |engine| {
            caller::register(engine, &console, &time_zero);
            register_script_functions(engine);
            extend(engine);
        });
        let mut machine = Machine::new(environment.kinds.clone(), settings.machine);
        machine.use_resources(environment.resources.clone());
        Self {
            craft: Craft::new(machine),
            scripts,
            notices: Notices::new(console.clone()),
            traces: Traces::new(console.clone(), environment.recordings.clone()),
            console,
            environment,
            history: None,
            driver: None,
            saved_captures: Default::default(),
            heap_allowance,
            caller: Caller::Script,
            has_event_halted: false,
            pauses_at_rewiring: false,
            collected_pokes: None,
            interactive: InteractiveState::default(),
            time_zero,
        }
    }

    /// Runs the script at `path`.
    pub fn run_file(&mut self, path: &Path) -> Result<()> {
        self.run_source(path, &files::read_text(path)?)
    }

    /// Runs `source` as if it were the file at `path`.
    pub fn run_source(&mut self, path: &Path, source: &str) -> Result<()> {
        let scripts = self.scripts.clone();
        self.lend(|| scripts.run(path, source))
    }

    /// Runs what was typed at a prompt, as if it went on from the earlier lines of `workspace`.
    /// Errors give `name` in place of a file's name.
    pub fn evaluate(
        &mut self,
        workspace: &mut Workspace,
        name: &str,
        text: &str,
    ) -> Result<Dynamic> {
        let scripts = self.scripts.clone();
        self.lend(|| workspace.evaluate(&scripts, name, text))
    }

    /// Calls a registered script function, such as `peek`, by its name.
    pub fn call_function(&mut self, name: &str, arguments: Vec<Dynamic>) -> Result<Dynamic> {
        let scripts = self.scripts.clone();
        self.lend(|| scripts.call_function(name, arguments))
    }

    /// Calls a script's function, which may act on the craft. History notes what the call does to
    /// the variables that the function has captured, so that going back can undo that.
    pub fn call(&mut self, function: &Callback, arguments: &mut [Dynamic]) -> Result<Dynamic> {
        let now = self.now();
        let before = match &self.history {
            Some(history) => history.journal.values_before_call(function, now),
            None => Vec::new(),
        };
        let no_this = None;
        let result = self.lend(|| function.call(no_this, arguments));
        if let Some(history) = &mut self.history {
            history.journal.keep_changed(before);
        }
        result
    }

    /// Runs `action`, during which script functions on this thread act on this simulation.
    pub fn lend<T>(&mut self, action: impl FnOnce() -> T) -> T {
        caller::within(self, action)
    }

    /// Runs `action` with the rights of `caller`.
    pub(crate) fn on_behalf_of<T>(
        &mut self,
        caller: Caller,
        action: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer_caller = std::mem::replace(&mut self.caller, caller);
        let result = action(self);
        self.caller = outer_caller;
        result
    }

    /// The machine's instant, which counts from the craft's creation.
    pub fn now(&self) -> Nanos {
        self.craft.machine.now()
    }

    /// The machine's instant, with any part of a nanosecond that the caller meant to add.
    pub(crate) fn exact_now(&self) -> ExactTime {
        let fractions = &self.craft.events.fractions;
        ExactTime {
            nanoseconds: self.now(),
            fraction: match self.caller {
                Caller::Event => fractions.of_current_event,
                _ => fractions.at(self.now()),
            },
        }
    }

    /// The machine's instant from which scripts and reports count time.
    pub fn zero(&self) -> Nanos {
        self.time_zero.get()
    }

    /// A handle by which time zero is moved, or read while the craft runs.
    pub fn time_zero(&self) -> &TimeZero {
        &self.time_zero
    }

    /// A machine's instant as scripts and reports see it: in nanoseconds from time zero.
    pub fn since_zero(&self, instant: Nanos) -> i64 {
        self.time_zero.since(instant)
    }

    /// Fails if the user has asked for the run to stop.
    pub fn check_interrupt(&self) -> Result<()> {
        check_interrupt(&*self.console)
    }

    /// Keeps `bytes` more of the heap from counting against the scripts' limit of memory.
    pub fn excuse_heap(&self, bytes: usize) {
        self.heap_allowance.add(bytes);
    }
}

impl Drop for Simulation {
    /// Passes any trace files that are still open to the environment's recordings, which outlive
    /// the simulation. They cannot be finished yet, because whether their files are kept depends on
    /// how the command ends, which is after the simulation has been dropped.
    fn drop(&mut self) {
        self.traces.hand_over_to_recordings(&mut self.craft);
    }
}

/// Fails if the user of `console` has asked for the run to stop.
pub(crate) fn check_interrupt(console: &dyn Console) -> Result<()> {
    if console.is_interrupted() {
        return Err(Error::finding("interrupted"));
    }
    Ok(())
}

/// Registers the executive's functions that act on a simulation.
fn register_script_functions(engine: &mut Engine) {
    functions::register(engine);
    crate::assemblies::register(engine);
    crate::building::register(engine);
    crate::buses::register(engine);
    crate::checkpoint::register(engine);
    crate::events::register(engine);
    crate::failures::register(engine);
    crate::history::register(engine);
    crate::listing::register(engine);
    crate::loading::register(engine);
    crate::logging::register(engine);
    crate::recording::register(engine);
    crate::scripted::register(engine);
    crate::subscriptions::register(engine);
}
