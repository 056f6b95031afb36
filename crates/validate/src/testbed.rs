//! A *testbed* is a simulation that has the script functions of validation, and a handle for a
//! flight. Any script can be run on one, whether or not a sequence is to be flown.
//!
//! A *flight* is one run of the emulated spacecraft, the *craft*, under its flight rules. The
//! script functions of validation are those that state commands and rules, such as `mission` and
//! `never`. A *waiver* is the user's written acceptance of one violation of a rule.

use std::path::Path;

use flatsat_base::{Error, Result};
use flatsat_executive::{DriverHandle, SequenceDriver, Settings, Simulation, with_simulation};
use flatsat_formats::dictionary::Dictionary;
use rhai::Engine;

use crate::checks::{code, effects};
use crate::flight::{Flight, FlightOutcome};
use crate::report::Report;
use crate::setup::SharedSetup;
use crate::{downlink, mission, rules};

/// A function that registers further script functions, such as those of the debugger.
pub type Extension = fn(&mut Engine);

/// A shared handle on a simulation's flight. It is empty while there is no flight. Clones refer to
/// the same flight.
pub type FlightHandle = DriverHandle<Flight>;

/// A simulation that has the script functions of validation, and can restore a flight from a
/// checkpoint. While it has no flight, those functions check their arguments and apply no rule.
pub struct Testbed {
    /// The simulation, whose craft is empty until a script is run on it.
    pub simulation: Simulation,
    /// The simulation's flight, if it has one.
    pub flight: FlightHandle,
    pub(crate) setup: SharedSetup,
}

impl Testbed {
    /// A testbed with an empty craft.
    pub fn new(settings: Settings, extension: Extension) -> Self {
        let setup = SharedSetup::default();
        let setup_of_flight = setup.clone();
        let flight =
            FlightHandle::new(move |flight| flight.complete_after_restore(setup_of_flight.clone()));
        let mut simulation = Simulation::new(settings, |engine| {
            register(engine, &setup, &flight);
            extension(engine);
        });
        flight.attach_to(&mut simulation);
        Self {
            simulation,
            flight,
            setup,
        }
    }

    /// Refuses each rule that `script` has stated itself, or has imported from a file other than
    /// its craft.
    ///
    /// This is for a script that has been run with no flight, where nothing checks those rules.
    /// Rules that come with the craft are allowed, as the script's author has not asked for them to
    /// be checked.
    pub fn refuse_rules_of(&self, script: &Path) -> Result<()> {
        self.setup.lock().refuse_rules_of(script)
    }
}

fn register(engine: &mut Engine, setup: &SharedSetup, flight: &FlightHandle) {
    mission::register(engine, setup, flight);
    rules::register(engine, setup);
    effects::register(engine, setup);
    code::register(engine, setup);
    downlink::register(engine, setup);
    let flight = flight.clone();
    engine.register_fn("report", move || {
        with_simulation(|simulation| {
            let report = report_so_far(simulation, &flight)?;
            Ok(report.to_string().trim_end().to_owned())
        })
    });
}

/// Runs a craft's script, and returns the dictionary that it defines.
pub fn dictionary_of(craft: &Path, settings: Settings, extension: Extension) -> Result<Dictionary> {
    let mut testbed = Testbed::new(settings, extension);
    testbed.simulation.run_file(craft)?;
    // This refuses any `--set` that no script has read.
    testbed.simulation.scripts.check_parameters()?;
    Ok(std::mem::take(&mut testbed.setup.lock().dictionary))
}

/// Calls `action` on the flight. It is an error if there is none.
pub(crate) fn with_flight<T>(
    handle: &FlightHandle,
    action: impl FnOnce(&mut Flight) -> T,
) -> Result<T> {
    let result = handle.with(|flight| Ok(action(flight)))?;
    result.ok_or_else(|| Error::new("no sequence is being flown"))
}

/// The report of the flight up to the craft's instant, with no waivers.
fn report_so_far(simulation: &mut Simulation, handle: &FlightHandle) -> Result<Report> {
    simulation.as_of_now(|simulation| {
        let mut flight = with_flight(handle, |flight| flight.clone())?;
        // `Flown` means only that nothing has cut the flight short so far.
        if flight.outcome == FlightOutcome::Flown && !flight.is_over() {
            flight.outcome = FlightOutcome::Interrupted;
        }
        flight.into_report(simulation, &[])
    })
}

/// Ends a live flight where it is, because its operator has quit, and returns its report with no
/// waivers. The flight counts as interrupted if it had more to show. Returns `None` if the
/// simulation has no flight.
pub fn end_flight(simulation: &mut Simulation, handle: &FlightHandle) -> Result<Option<Report>> {
    let ended = handle.with(|flight| {
        flight.note_quit();
        flight.end_at(flight.now);
        Ok(flight.clone())
    })?;
    match ended {
        Some(flight) => Ok(Some(flight.into_report(simulation, &[])?)),
        None => Ok(None),
    }
}
