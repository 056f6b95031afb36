//! Runs scripts and validations on behalf of a Rust program that embeds Flatsat.
//!
//! A *craft* is the model of a spacecraft, which a Rhai script builds from *elements* of various
//! *kinds*. A *validation* runs command sequences on it, and judges them by its flight rules.

use std::sync::Arc;
use std::thread;

use flatsat_base::{Error, Result};
use flatsat_executive::{Environment, Recordings, STACK_SIZES, Settings, Simulation};
use flatsat_kernel::Registry;
use flatsat_validate::FlightSpec;
use flatsat_validate::report::Report;

use crate::built_in_files;
use crate::cli::Terminal;

/// The default settings for a simulation whose scripts can create these kinds of element.
///
/// What the scripts print goes to standard output, and their warnings go to standard error. To
/// have them yourself, put a [`Console`](crate::Console) of your own in `environment.console`.
pub fn settings(kinds: Registry) -> Settings {
    Settings::new(Environment {
        kinds,
        ..Environment::new(Arc::new(Terminal::for_embedding()))
    })
}

/// Makes a simulation with an empty craft, and gives it to `action`.
///
/// The simulation has every script function of the `flatsat` program, and can import the built-in
/// crafts. Any traces and recordings that its scripts begin are completed once `action` returns.
///
/// `action` runs on a thread of its own, whose stack is large enough for the deepest script.
pub fn simulate<T: Send>(
    settings: Settings,
    action: impl FnOnce(&mut Simulation) -> Result<T> + Send,
) -> Result<T> {
    as_command(settings.environment, |environment| {
        let settings = Settings {
            environment,
            ..settings
        };
        action(&mut flatsat_debug::testbed(settings).simulation)
    })
}

/// Flies the sequences that `spec` names on its craft, and judges that flight, as
/// `flatsat validate` does.
///
/// A flight that breaks a rule is no error: its report has the verdict. An error says that some
/// input could not be used.
pub fn validate(spec: &FlightSpec, environment: Environment) -> Result<Report> {
    as_command(environment, |environment| {
        flatsat_validate::validate(spec, environment, flatsat_debug::register)
    })
}

/// Gives `action` what each command of the program has: the built-in files, a large stack, and
/// recordings that are completed at its end.
fn as_command<T: Send>(
    environment: Environment,
    action: impl FnOnce(Environment) -> Result<T> + Send,
) -> Result<T> {
    built_in_files::install();
    on_script_thread(|| {
        let bus_recording = None;
        Recordings::during(&environment.kinds, bus_recording, |recordings| {
            action(Environment {
                recordings: Some(recordings),
                ..environment.clone()
            })
        })
    })
}

/// Runs `action` on a thread whose stack is large enough for scripts, and waits for it.
pub(crate) fn on_script_thread<T: Send>(action: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let [large_stack, small_stack] = STACK_SIZES;
    // The host may refuse the large stack. A failed spawn would consume `action`, so the size is
    // tried first with a thread that does nothing.
    let trial = thread::Builder::new().stack_size(large_stack).spawn(|| {});
    let stack_size = match trial.map(thread::JoinHandle::join) {
        Ok(_) => large_stack,
        Err(_) => small_stack,
    };
    thread::scope(|scope| {
        let script_thread = thread::Builder::new()
            .stack_size(stack_size)
            .spawn_scoped(scope, action)
            .map_err(|cause| Error::new(format!("cannot start a thread: {cause}")))?;
        script_thread
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
