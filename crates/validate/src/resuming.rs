//! Saves a flight that is under way, and resumes it after its process has been killed.
//!
//! A checkpoint to resume from is marked as such, and holds a *fingerprint*: a hash of the flight's
//! description and of its files. So a flight never resumes from another flight's checkpoint, and
//! never removes a checkpoint that the user has saved.
//!
//! A *flight* is one run of the emulated spacecraft, the *craft*, under its flight rules. A
//! *checkpoint* is a file that holds the whole craft and its flight at one instant.

use std::path::Path;

use flatsat_base::{Result, files, refuse};
use flatsat_executive::{Simulation, checkpoint};
use sha2::{Digest, Sha256};

use crate::flight::Flight;
use crate::report::Seconds;
use crate::testbed::with_flight;
use crate::{FlightHandle, FlightSpec};

/// A hash of all that decides a flight, once its scripts have been run. Checkpoints hold it, so
/// what is hashed must not change.
pub fn fingerprint(spec: &FlightSpec, simulation: &Simulation) -> Result<String> {
    let options = (
        spec.start,
        spec.epoch,
        spec.duration,
        spec.keeps_events,
        spec.keeps_plots,
        &spec.parameters,
        spec.seed,
        &spec.faults,
        &spec.pokes,
        spec.jitter,
    );
    let mut hash = Sha256::new_with_prefix(format!("{options:?}"));
    for image in &spec.images {
        hash.update(format!("{image:?}"));
    }
    let files_of_scripts = simulation.scripts.files();
    for file in files_of_scripts
        .iter()
        .chain(&spec.sequences)
        .chain(&spec.from)
    {
        // A pipe cannot be read a second time.
        if files::can_be_read_twice(file) {
            hash.update(files::sha256(file)?);
        }
    }
    Ok(files::hexadecimal(&hash.finalize()))
}

/// Writes a checkpoint that a later run of the same flight may resume from, and then remove.
pub fn save(simulation: &mut Simulation, handle: &FlightHandle, file: &Path) -> Result<()> {
    with_flight(handle, |flight| flight.is_for_resuming = Some(true))?;
    let saved = checkpoint::save(simulation, file);
    with_flight(handle, |flight| flight.is_for_resuming = Some(false))?;
    saved
}

/// Puts the flight that `file` has in place of the simulation's, which has not begun yet.
pub fn resume(simulation: &mut Simulation, handle: &FlightHandle, file: &Path) -> Result<()> {
    let (restored, saved_flight) = handle.open_checkpoint(simulation, file)?;
    // A flight's `chain` is what it keeps for a run that goes on from one of its checkpoints.
    let fingerprint = with_flight(handle, |flight| flight.chain.fingerprint.clone())?;
    let name = file.display();

    // Checkpoints from Flatsat's first release do not say what they are for. One of those counts as
    // a saved state if its flight is over, and as a run to resume if not.
    let is_for_resuming = |flight: &Flight| flight.is_for_resuming.unwrap_or(!flight.is_over());
    let Some(mut saved_flight) = saved_flight.filter(is_for_resuming) else {
        refuse!(
            "{name} is a saved state, and not a run to resume: name another file with --checkpoint"
        );
    };
    if saved_flight.chain.fingerprint != fingerprint {
        refuse!("{name} is of a run with other files or options: remove it to start afresh");
    }
    if saved_flight.is_for_resuming.is_none() {
        let message =
            format!("{name} is of a release without the built-in checks, so the run starts afresh");
        simulation.console.print(&message);
        return Ok(());
    }
    if !simulation.traces.is_empty() {
        refuse!("a trace cannot be resumed: remove {name} to start afresh");
    }

    // The warnings from preparing this flight are dropped, as the saved flight has the same ones.
    simulation.notices.take();
    saved_flight.is_for_resuming = Some(false);
    handle.adopt(simulation, restored, Some(saved_flight))?;
    let time = Seconds::from_nanos(simulation.since_zero(simulation.now()));
    simulation
        .console
        .print(&format!("resuming from {name} at {time} s"));
    Ok(())
}
