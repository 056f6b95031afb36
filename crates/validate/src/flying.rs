//! Flies a prepared flight to its end, and writes the files that it is to leave behind. The flight
//! is run in *legs*: stretches between which it can be saved or stopped.
//!
//! A *flight* is one run of the emulated spacecraft, the *craft*, under its flight rules. *Time
//! zero* is the instant at which the sequences start, after the craft's boot.

use std::ops::ControlFlow;
use std::path::PathBuf;

use flatsat_base::time::Nanos;
use flatsat_base::{Error, Result};
use flatsat_executive::{Leg, Simulation, Supervisor, checkpoint, run_in_legs};

use crate::flight::FlightOutcome;
use crate::report::Report;
use crate::testbed::with_flight;
use crate::{FlightHandle, Time, Validation, resuming};

/// The files that a flight is to leave behind, besides its report.
#[derive(Default)]
pub struct SaveOptions {
    /// A checkpoint from which the same flight resumes if its process is killed.
    pub periodic: Option<PeriodicCheckpoint>,
    /// Where to save a checkpoint of the end, for a later flight to go on
    /// [`from`](crate::FlightSpec::from).
    pub end: Option<PathBuf>,
    /// Where to save the log of all that was done to the craft from outside.
    pub inputs: Option<PathBuf>,
}

/// A checkpoint that is written again and again during a flight, and is removed at its end. If the
/// file is there when the flight begins, the flight resumes from it.
pub struct PeriodicCheckpoint {
    /// Where the checkpoint is kept.
    pub file: PathBuf,
    /// The time of flight from one writing to the next.
    pub period: Nanos,
}

impl PeriodicCheckpoint {
    /// The first time after `now` that is a whole number of periods after time zero.
    fn next_time(&self, now: Time) -> Time {
        let period = Time::try_from(self.period).unwrap_or(Time::MAX).max(1);
        let periods = now.max(0) / period + 1;
        periods.saturating_mul(period)
    }
}

/// How far a flight has come.
#[derive(Clone, Copy, Debug)]
pub struct FlightProgress {
    /// The time since time zero. It is 0 during the boot.
    pub flown: Nanos,
    /// How long the whole flight is likely to be. It may turn out to be longer.
    pub expected: Nanos,
}

impl Validation {
    /// Flies to the end, and returns the report.
    pub fn fly(&mut self) -> Result<Report> {
        self.fly_with(&SaveOptions::default(), &mut |_| {})
    }

    /// Like [`Validation::fly`], and also saves what `options` asks for. `on_progress` is called at
    /// least once for each minute of flight.
    pub fn fly_with(
        &mut self,
        options: &SaveOptions,
        on_progress: &mut dyn FnMut(FlightProgress),
    ) -> Result<Report> {
        // The report's HTML page needs the input files. They are read now, so that an edit during
        // the flight is not taken for what was flown.
        let has_page = with_flight(&self.flight, |flight| flight.checker.plots.are_drawn)?;
        let input_files = if has_page {
            self.read_input_files()?
        } else {
            Vec::new()
        };

        if let Some(periodic) = &options.periodic
            && periodic.file.exists()
        {
            resuming::resume(&mut self.simulation, &self.flight, &periodic.file)?;
        }
        with_flight(&self.flight, |flight| {
            flight.is_handed_on = options.end.is_some()
        })?;
        if options.inputs.is_some() {
            self.simulation.keep_inputs()?;
        }

        let mut supervisor = ValidationSupervisor {
            simulation: &mut self.simulation,
            flight: &self.flight,
            periodic: options.periodic.as_ref(),
            next_checkpoint: Time::MAX,
            expected_length: with_flight(&self.flight, |flight| flight.expected_length())?,
            on_progress,
        };
        let end_without_flight = None;
        run_in_legs(&mut supervisor, end_without_flight)?;

        let flight = with_flight(&self.flight, |flight| flight.clone())?;
        self.save_files(options, &flight.outcome)?;
        let mut report = flight.into_report(&mut self.simulation, &self.waivers)?;
        report.input_files = input_files;
        Ok(report)
    }

    /// Shows the warnings that planning has given. It is for a flight that will have no report.
    pub fn show_warnings(&self) -> Result<()> {
        for warning in with_flight(&self.flight, |flight| flight.warnings.clone())? {
            self.simulation.console.warn(&warning.to_string());
        }
        Ok(())
    }

    fn save_files(&mut self, options: &SaveOptions, outcome: &FlightOutcome) -> Result<()> {
        if let Some(file) = &options.inputs {
            self.simulation.save_inputs(file)?;
        }
        if let Some(file) = &options.end {
            if *outcome == FlightOutcome::Flown {
                checkpoint::save(&mut self.simulation, file)?;
            } else {
                let warning = format!("{} was not written, as the run ended early", file.display());
                self.simulation.console.warn(&warning);
            }
        }
        // Only an interrupted flight has anything left to resume.
        if let Some(PeriodicCheckpoint { file, .. }) = &options.periodic
            && *outcome != FlightOutcome::Interrupted
            && file.exists()
        {
            std::fs::remove_file(file).map_err(|cause| {
                Error::new(format!("cannot remove {}: {cause}", file.display()))
            })?;
        }
        Ok(())
    }
}

/// Between the legs of a flight: reports the progress, writes the periodic checkpoint, and notes
/// why the flight has ended early, if it has.
struct ValidationSupervisor<'a> {
    simulation: &'a mut Simulation,
    flight: &'a FlightHandle,
    periodic: Option<&'a PeriodicCheckpoint>,
    /// When the periodic checkpoint is next written.
    next_checkpoint: Time,
    expected_length: Nanos,
    on_progress: &'a mut dyn FnMut(FlightProgress),
}

impl ValidationSupervisor<'_> {
    fn now(&self) -> Time {
        self.simulation.since_zero(self.simulation.now())
    }

    /// The outcome of the flight if this leg has cut it short, or `None` if it can go on.
    fn early_end(&self, leg: Result<Leg>) -> Result<Option<FlightOutcome>> {
        match leg {
            Ok(_) if self.simulation.console.is_interrupted() => {
                Ok(Some(FlightOutcome::Interrupted))
            }
            Ok(_) => {
                let hit = self.simulation.craft.breakpoint_hit.as_ref();
                Ok(hit.map(|hit| FlightOutcome::Stopped(format!("a breakpoint: {hit}"))))
            }
            // A finding is something wrong with the craft, such as a failed assertion.
            Err(error) if error.is_finding() => Ok(Some(FlightOutcome::Stopped(error.to_string()))),
            Err(error) => Err(error),
        }
    }
}

impl Supervisor for ValidationSupervisor<'_> {
    fn simulations(&mut self) -> impl Iterator<Item = &mut Simulation> {
        std::iter::once(&mut *self.simulation)
    }

    fn plan_leg(&mut self, limit: Option<Time>) -> Result<Option<Time>> {
        // There is no limit once the flight has reached its end.
        let Some(limit) = limit else {
            return Ok(None);
        };
        let now = self.now();
        (self.on_progress)(FlightProgress {
            flown: now.max(0) as Nanos,
            expected: self.expected_length,
        });
        if let Some(periodic) = self.periodic {
            self.next_checkpoint = periodic.next_time(now);
        }
        // The boot is a leg of its own.
        let end_of_boot = if now < 0 { 0 } else { Time::MAX };
        Ok(Some(limit.min(end_of_boot).min(self.next_checkpoint)))
    }

    fn review_leg(&mut self, leg: Result<Leg>) -> Result<ControlFlow<()>> {
        let early_end = self.early_end(leg)?;
        // After Ctrl-C, the checkpoint is saved before the flight is marked as interrupted. So the
        // saved flight resumes as if nothing had happened.
        let is_checkpoint_due = match &early_end {
            Some(outcome) => *outcome == FlightOutcome::Interrupted,
            None => self.now() == self.next_checkpoint,
        };
        if is_checkpoint_due && let Some(periodic) = self.periodic {
            resuming::save(self.simulation, self.flight, &periodic.file)?;
        }
        let Some(outcome) = early_end else {
            return Ok(ControlFlow::Continue(()));
        };
        with_flight(self.flight, |flight| flight.outcome = outcome)?;
        Ok(ControlFlow::Break(()))
    }
}
