//! Flying a validation to its end, with the checkpoints that it leaves or resumes from.

use std::path::{Path, PathBuf};

use super::flight::Flight;
use super::report::{Outcome, Report};
use super::{FlightHandle, Validation, Waiver};
use flatsat_base::refuse;
use flatsat_base::time::{NEVER, Nanos};
use flatsat_base::{Error, Result};
use flatsat_executive::checkpoint;
use flatsat_executive::{SequenceDriver, Simulation};

/// What a validation leaves behind, besides its report.
#[derive(Default)]
pub struct Keeping {
    /// A checkpoint to resume from if it is there, and the time of flight after which it is written anew.
    pub progress: Option<(PathBuf, Nanos)>,
    /// A checkpoint of the end.
    pub end: Option<PathBuf>,
    /// The log of inputs.
    pub inputs: Option<PathBuf>,
}

pub(super) fn with_flight<T>(
    handle: &FlightHandle,
    action: impl FnOnce(&mut Flight) -> T,
) -> Result<T> {
    handle
        .with(|flight| Ok(action(flight)))?
        .ok_or_else(|| Error::new("no sequence is being flown"))
}

fn report(
    simulation: &mut Simulation,
    handle: &FlightHandle,
    waivers: Vec<Waiver>,
) -> Result<Report> {
    with_flight(handle, |flight| flight.clone())?.judged_with(simulation, waivers)
}

/// The report of the flight up to the craft's instant, with no waivers.
pub fn report_so_far(simulation: &mut Simulation, handle: &FlightHandle) -> Result<Report> {
    simulation.as_of_now(|simulation| {
        let mut flight = with_flight(handle, |flight| flight.clone())?;
        if flight.outcome == Outcome::Flown && !flight.is_over() {
            flight.outcome = Outcome::Interrupted;
        }
        flight.judged_with(simulation, Vec::new())
    })
}

/// Ends any flight where it is, and gives its report, with no waivers.
pub fn end_flight(simulation: &mut Simulation, handle: &FlightHandle) -> Result<Option<Report>> {
    if !handle.has_flight() {
        return Ok(None);
    }
    with_flight(handle, |flight| flight.end_at(flight.now))?;
    report(simulation, handle, Vec::new()).map(Some)
}

impl Validation {
    /// For a flight that will have no report: shows the warnings that its planning gave.
    pub fn show_warnings(&self) -> Result<()> {
        let (simulation, handle) = (&self.simulation, &self.flight);
        let warnings = with_flight(handle, |flight| flight.warnings.clone())?;
        warnings
            .iter()
            .for_each(|warning| simulation.console.warn(&warning.to_string()));
        Ok(())
    }

    /// Flies to the end. Before each leg `watch` is told how much has been flown, and how much is expected.
    pub fn fly(
        &mut self,
        keeping: &Keeping,
        watch: &mut dyn FnMut(Nanos, Nanos),
    ) -> Result<Report> {
        let handle = &self.flight.clone();
        // They are read now, so that an edit during the flight is not taken for what was flown.
        let has_page = with_flight(handle, |flight| flight.judge.plots.are_drawn)?;
        let ingredients = if has_page {
            self.ingredients()?
        } else {
            Vec::new()
        };
        let simulation = &mut self.simulation;
        if let Some((file, _)) = keeping.progress.as_ref().filter(|(file, _)| file.exists()) {
            resume(simulation, handle, file)?;
        }
        with_flight(handle, |flight| flight.is_handed_on = keeping.end.is_some())?;
        if keeping.inputs.is_some() {
            simulation.keep_inputs()?;
        }
        let expected = with_flight(handle, |flight| flight.expected_length())?;
        let zero = simulation.zero();
        let next_save =
            |every: Nanos, now: Nanos| zero + (now.saturating_sub(zero) / every + 1) * every;
        while let Some(until) = simulation.next_leg_end()? {
            let flown = simulation.now().checked_sub(simulation.zero());
            let until = if flown.is_some() {
                until
            } else {
                until.min(simulation.zero())
            };
            watch(flown.unwrap_or(0), expected);
            let save_at = keeping
                .progress
                .as_ref()
                .map_or(NEVER, |(_, every)| next_save(*every, simulation.now()));
            let outcome = match simulation.run_until(until.min(save_at)) {
                Ok(_) if simulation.console.is_interrupted() => Some(Outcome::Interrupted),
                Ok(_) => simulation
                    .craft
                    .breakpoint_hit
                    .as_ref()
                    .map(|hit| Outcome::Stopped(format!("a breakpoint: {hit}"))),
                Err(error) if error.is_finding() => Some(Outcome::Stopped(error.to_string())),
                Err(error) => return Err(error),
            };
            let is_due = outcome.as_ref().map_or(simulation.now() == save_at, |it| {
                *it == Outcome::Interrupted
            });
            if is_due && let Some((file, _)) = &keeping.progress {
                save_progress(simulation, handle, file)?;
            }
            outcome
                .into_iter()
                .try_for_each(|outcome| with_flight(handle, |flight| flight.outcome = outcome))?;
        }
        keep(simulation, handle, keeping)?;
        let mut report = report(simulation, handle, self.waivers.clone())?;
        report.ingredients = ingredients;
        Ok(report)
    }
}

/// Writes a checkpoint that a later run may resume from, and then remove.
fn save_progress(simulation: &mut Simulation, handle: &FlightHandle, file: &Path) -> Result<()> {
    with_flight(handle, |flight| flight.is_progress = Some(true))?;
    let saved = checkpoint::save(simulation, file);
    with_flight(handle, |flight| flight.is_progress = Some(false))?;
    saved
}

fn resume(simulation: &mut Simulation, handle: &FlightHandle, file: &Path) -> Result<()> {
    let ((restored, saved), own) = (
        handle.open_checkpoint(simulation, file)?,
        with_flight(handle, |flight| flight.legacy.fingerprint.clone())?,
    );

    let Some(saved) =
        saved.filter(|flight| flight.is_progress.unwrap_or_else(|| !flight.is_over()))
    else {
        refuse!(
            "{} is a saved state, and not a run to resume: name another file with --checkpoint",
            file.display()
        );
    };
    if saved.legacy.fingerprint != own {
        refuse!(
            "{} is of a run with other files or options: remove it to start afresh",
            file.display()
        );
    }
    if saved.is_progress.is_none() {
        let file = file.display();
        simulation.console.print(&format!(
            "{file} is of a release without the built-in checks, so the run starts afresh"
        ));
        return Ok(());
    }
    if !simulation.traces.is_empty() {
        refuse!(
            "a trace cannot be resumed: remove {} to start afresh",
            file.display()
        );
    }
    simulation.notices.take();
    handle.adopt(simulation, restored, Some(saved))?;
    with_flight(handle, |flight| flight.is_progress = Some(false))?;
    let seconds = super::report::Seconds(simulation.since_zero(simulation.now()));
    simulation
        .console
        .print(&format!("resuming from {} at {seconds} s", file.display()));
    Ok(())
}

fn keep(
    simulation: &mut Simulation,
    handle: &FlightHandle,
    Keeping {
        progress,
        end,
        inputs,
    }: &Keeping,
) -> Result<()> {
    let outcome = with_flight(handle, |flight| flight.outcome.clone())?;
    inputs
        .iter()
        .try_for_each(|file| simulation.past()?.save_inputs(file))?;
    match end {
        Some(file) if outcome == Outcome::Flown => checkpoint::save(simulation, file)?,
        Some(file) => simulation.console.warn(&format!(
            "{} was not written, as the run ended early",
            file.display()
        )),
        None => {}
    }
    match progress
        .as_ref()
        .filter(|(file, _)| outcome != Outcome::Interrupted && file.exists())
    {
        Some((file, _)) => std::fs::remove_file(file)
            .map_err(|cause| Error::new(format!("cannot remove {}: {cause}", file.display()))),
        None => Ok(()),
    }
}
