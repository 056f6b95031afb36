//! Flying a validation to its end, with the checkpoints that it leaves or resumes from.

use std::any::Any;
use std::path::{Path, PathBuf};

use super::flight::Flight;
use super::report::{Outcome, Report};
use super::{Validation, Waiver};
use flatsat_base::refuse;
use flatsat_base::time::{NEVER, Nanos};
use flatsat_base::{Error, Result};
use flatsat_executive::{Host, Pilot};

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

pub(super) fn with_flight<T>(host: &Host, action: impl FnOnce(&mut Flight) -> T) -> Result<T> {
    host.with_pilot(|flight| Ok(action(flight)))?
        .ok_or_else(|| Error::new("no sequence is being flown"))
}

fn report(host: &Host, waivers: Vec<Waiver>) -> Result<Report> {
    with_flight(host, |flight| flight.clone())?.judged_with(host, waivers)
}

/// The report of the flight up to the craft's instant, with no waivers.
pub fn report_so_far(host: &Host) -> Result<Report> {
    host.as_of_now(|| {
        let mut flight = with_flight(host, |flight| flight.clone())?;
        if flight.outcome == Outcome::Flown && !flight.is_over() {
            flight.outcome = Outcome::Interrupted;
        }
        flight.judged_with(host, Vec::new())
    })
}

/// Why the craft has halted: at a breakpoint, or for whatever has stopped its flight.
pub fn why_stopped(host: &Host) -> Result<Option<String>> {
    let at_breakpoint = host
        .world()?
        .stop
        .as_ref()
        .map(|hit| format!("a breakpoint: {hit}"));
    let outcome = host.with_pilot(|flight: &mut Flight| Ok(flight.outcome.clone()))?;
    Ok(
        at_breakpoint.or(if let Some(Outcome::Stopped(reason)) = outcome {
            Some(reason)
        } else {
            None
        }),
    )
}

/// Has any flight count as cut short.
pub fn stop_flight(host: &Host, reason: String) -> Result<()> {
    let stop = |flight: &mut Flight| {
        flight.outcome = Outcome::Stopped(reason);
        Ok(())
    };
    host.with_pilot(stop).map(drop)
}

/// Ends any flight where it is, and gives its report, with no waivers.
pub fn end_flight(host: &Host) -> Result<Option<Report>> {
    host.has_pilot()
        .then(|| {
            with_flight(host, |flight| flight.end_at(flight.now))
                .and_then(|()| report(host, Vec::new()))
        })
        .transpose()
}

impl Validation {
    /// For a flight that will have no report: shows the warnings that its planning gave.
    pub fn show_warnings(&self) -> Result<()> {
        let host = self.executive.host();
        let warnings = with_flight(host, |flight| flight.warnings.clone())?;
        warnings
            .iter()
            .for_each(|warning| host.console.warn(&warning.to_string()));
        Ok(())
    }

    /// Flies to the end. Before each leg `watch` is told how much has been flown, and how much is expected.
    pub fn fly(&self, keeping: &Keeping, watch: &mut dyn FnMut(Nanos, Nanos)) -> Result<Report> {
        let host = self.executive.host();
        // They are read now, so that an edit during the flight is not taken for what was flown.
        let has_page = with_flight(host, |flight| flight.judge.plots.are_drawn)?;
        let ingredients = if has_page {
            self.ingredients()?
        } else {
            Vec::new()
        };
        if let Some((file, _)) = keeping.progress.as_ref().filter(|(file, _)| file.exists()) {
            resume(host, file)?;
        }
        with_flight(host, |flight| flight.is_handed_on = keeping.end.is_some())?;
        if keeping.inputs.is_some() {
            host.keep_inputs()?;
        }
        let expected = with_flight(host, |flight| flight.expected_length())?;
        let next_save = |every: Nanos, now: Nanos| {
            host.zero() + (now.saturating_sub(host.zero()) / every + 1) * every
        };
        while let Some(until) = host.next_look()? {
            let flown = host.now()?.checked_sub(host.zero());
            let until = if flown.is_some() {
                until
            } else {
                until.min(host.zero())
            };
            watch(flown.unwrap_or(0), expected);
            let save_at = keeping.progress.as_ref().map_or(Ok(NEVER), |(_, every)| {
                host.now().map(|now| next_save(*every, now))
            })?;
            let outcome = match host.run_until(until.min(save_at)) {
                Ok(_) if host.console.is_interrupted() => Some(Outcome::Interrupted),
                Ok(_) => host
                    .world()?
                    .stop
                    .as_ref()
                    .map(|hit| Outcome::Stopped(format!("a breakpoint: {hit}"))),
                Err(error) if error.is_finding() => Some(Outcome::Stopped(error.to_string())),
                Err(error) => return Err(error),
            };
            let is_due = outcome
                .as_ref()
                .map_or(host.now()? == save_at, |it| *it == Outcome::Interrupted);
            if is_due && let Some((file, _)) = &keeping.progress {
                save_progress(host, file)?;
            }
            outcome
                .into_iter()
                .try_for_each(|outcome| with_flight(host, |flight| flight.outcome = outcome))?;
        }
        keep(host, keeping)?;
        let mut report = report(host, self.waivers.clone())?;
        report.ingredients = ingredients;
        Ok(report)
    }
}

/// Writes a checkpoint that a later run may resume from, and then remove.
fn save_progress(host: &Host, file: &Path) -> Result<()> {
    with_flight(host, |flight| flight.is_progress = Some(true))?;
    let saved = host.save(file);
    with_flight(host, |flight| flight.is_progress = Some(false))?;
    saved
}

fn resume(host: &Host, file: &Path) -> Result<()> {
    let (restored, own) = (
        host.open_checkpoint(file)?,
        with_flight(host, |flight| flight.legacy.fingerprint.clone())?,
    );
    let saved = restored
        .pilot
        .as_deref()
        .and_then(|pilot| (pilot as &dyn Any).downcast_ref::<Flight>());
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
        host.console.print(&format!(
            "{file} is of a release without the built-in checks, so the run starts afresh"
        ));
        return Ok(());
    }
    if host.world()?.has_errands() {
        refuse!(
            "a trace cannot be resumed: remove {} to start afresh",
            file.display()
        );
    }
    host.take_notices();
    host.adopt(restored)?;
    with_flight(host, |flight| flight.is_progress = Some(false))?;
    let seconds = super::report::Seconds(host.since_zero(host.now()?));
    host.console
        .print(&format!("resuming from {} at {seconds} s", file.display()));
    Ok(())
}

fn keep(
    host: &Host,
    Keeping {
        progress,
        end,
        inputs,
    }: &Keeping,
) -> Result<()> {
    let outcome = with_flight(host, |flight| flight.outcome.clone())?;
    inputs.iter().try_for_each(|file| host.save_inputs(file))?;
    match end {
        Some(file) if outcome == Outcome::Flown => host.save(file)?,
        Some(file) => host.console.warn(&format!(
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
