//! The *subject* of a debugging command: a craft that may or may not fly sequences, or a
//! checkpoint.
//!
//! A *craft* is the model of a spacecraft, and a *checkpoint* is a file that holds one at some
//! instant. A *flight* is a run under the craft's flight rules, in which the commands of any
//! sequences are delivered.

use std::path::{Path, PathBuf};

use flatsat_base::{Result, refuse};
use flatsat_executive::checkpoint::{self, is_checkpoint};
use flatsat_executive::failures::add_fault;
use flatsat_executive::{Environment, Simulation, craft_path};
use flatsat_validate::{FlightSpec, Testbed, prepare};

use super::craft::RunOptions;
use super::flight_options::FlightOptions;

#[derive(clap::Args)]
pub struct Subject {
    /// A sequence for the craft to fly, as `validate` would
    #[arg(long = "sequence", value_name = "FILE")]
    sequences: Vec<PathBuf>,
    /// Fly the craft as `validate` would even with no sequence, for as long as --for says
    #[arg(long, requires = "duration")]
    fly: bool,
    #[command(flatten)]
    pub flight: FlightOptions,
    #[command(flatten)]
    pub options: RunOptions,
}

impl Subject {
    /// What the options describe. An empty path stands for no craft.
    pub fn spec(&self, craft: &Path) -> FlightSpec {
        self.flight.spec(craft, &self.sequences, &self.options)
    }

    /// Builds the craft of `spec` and prepares any flight, or restores its checkpoint.
    pub fn open(&self, spec: &FlightSpec, environment: Environment) -> Result<Simulation> {
        let mut simulation = if self.fly || asks_for_flight(spec) {
            if !spec.has_craft() || is_checkpoint(&spec.craft) {
                refuse!("{FLIGHT_NEEDS_CRAFT}");
            }
            let validation = prepare(spec, environment, flatsat_debug::register)?;
            validation.show_warnings()?;
            validation.simulation
        } else {
            open_without_new_flight(spec, environment)?.simulation
        };
        self.flight.set_log_levels(&mut simulation)?;
        Ok(simulation)
    }
}

const FLIGHT_NEEDS_CRAFT: &str =
    "a sequence needs a craft; a checkpoint to go on from is given with --from";

fn asks_for_flight(spec: &FlightSpec) -> bool {
    !spec.sequences.is_empty() || spec.from.is_some()
}

/// Runs the craft's script or restores the checkpoint, and then adds the images, scripts and
/// faults. A checkpoint goes on with the flight that it has, if it has one.
pub fn open_without_new_flight(spec: &FlightSpec, environment: Environment) -> Result<Testbed> {
    refuse_options_of_new_flight(spec)?;
    let mut testbed = flatsat_debug::testbed(spec.simulation_settings(environment));
    let simulation = &mut testbed.simulation;
    if is_checkpoint(&spec.craft) {
        checkpoint::restore(simulation, &spec.craft)?;
        if let Some(duration) = spec.duration {
            let end = simulation.since_zero(simulation.now() + duration);
            simulation.with_flight(|flight| flight.end_at(end))?;
        }
    } else if spec.has_craft() {
        simulation.run_file(&craft_path(&spec.craft)?)?;
    }
    spec.load_images(simulation)?;
    for script in spec.extra_scripts() {
        simulation.run_file(script)?;
    }
    for fault in &spec.faults {
        add_fault(simulation, fault)?;
    }
    // This refuses any `--set` that no script has read.
    simulation.scripts.check_parameters()?;
    Ok(testbed)
}

fn refuse_options_of_new_flight(spec: &FlightSpec) -> Result<()> {
    if asks_for_flight(spec) {
        refuse!("{FLIGHT_NEEDS_CRAFT}");
    }
    if spec.start.is_some() || spec.epoch.is_some() {
        refuse!("--start and --epoch are for a sequence, given with --sequence");
    }
    let has_starting_state = spec.state.is_some() || !spec.pokes.is_empty();
    if has_starting_state || spec.jitter.is_some() || !spec.library.is_empty() {
        refuse!(
            "--state, --poke, --jitter and --library are for a flight: give --sequence or --fly"
        );
    }
    Ok(())
}

/// Refuses a run that has no end, or that is at its end already.
pub fn check_run_has_end(spec: &FlightSpec, simulation: &Simulation) -> Result<()> {
    if spec.duration.is_none() && !simulation.has_flight() {
        refuse!("say how long to run with --for, or give the craft a --sequence");
    }
    // There is no next stretch, or leg, to run once the flight is over.
    if simulation.next_leg_end()?.is_none() {
        refuse!("the craft's flight has ended: say how much longer to run with --for");
    }
    Ok(())
}
