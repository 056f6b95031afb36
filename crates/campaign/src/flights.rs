//! Flies one run of a campaign. Whatever goes wrong in the run becomes its result, and does not
//! stop the other runs.
//!
//! A *campaign* flies one emulated craft many times, and each of those flights is a numbered *run*.
//! A run's result is its *record*, which includes its *measures*: the values that the campaign asks
//! to have recorded. The *survey* holds the hashes that the craft's files had when the campaign
//! began.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use flatsat_base::{Error, ErrorCause, Result, files, refuse};
use flatsat_executive::Craft;
use flatsat_validate::report::Report;
use flatsat_validate::{Validation, prepare};
use serde_json::{Value as Json, json};

use crate::definition::Measure;
use crate::pool::catch_panic;
use crate::quiet_console::{QuietConsole, time_out_message};
use crate::{Campaign, Inputs, Record, Units, Verdict};

/// The outcome of flying one run.
pub struct FlownRun {
    /// The result, as it is stored.
    pub record: Record,
    /// The flight's full report. A run that had an error or timed out has none.
    pub report: Option<Report>,
}

/// Why a run has no report.
pub enum RunError {
    /// The run itself has failed. The error becomes its result.
    Failed(Error),
    /// A file has been edited since the campaign began. That ends the whole campaign.
    FileChanged(PathBuf),
}

impl From<Error> for RunError {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// One attempt at flying a run.
struct Attempt {
    /// The record so far, which has the run's files and measures.
    record: Record,
    report: Result<Report, RunError>,
    has_timed_out: bool,
}

impl Attempt {
    fn ran_out_of_memory(&self) -> bool {
        match &self.report {
            Err(RunError::Failed(error)) => error.has_cause(ErrorCause::OutOfMemory),
            _ => false,
        }
    }
}

impl Campaign {
    /// Flies a run with these inputs. It fails only if the whole campaign must end, because the
    /// user has interrupted it or has edited one of its files.
    pub fn fly(&self, run: u64, inputs: Inputs) -> Result<FlownRun> {
        let blank_record = Record::new(self.identity(), run, inputs);
        let mut attempt = {
            let _with_others = self.memory_lock.read();
            self.attempt(blank_record.clone(), self.options.threads)
        };
        // The heap is measured for the whole process, so another run may have used the memory.
        if attempt.ran_out_of_memory() && self.options.threads > 1 {
            let _alone = self.memory_lock.write();
            attempt = self.attempt(blank_record.clone(), 1);
        }
        if self.options.environment.console.is_interrupted() {
            return Err(Error::finding("interrupted"));
        }

        let without_report = |verdict, cause| FlownRun {
            record: blank_record.without_report(verdict, cause),
            report: None,
        };
        match attempt.report {
            Err(RunError::FileChanged(file)) => {
                refuse!("{} has changed while the campaign ran", file.display())
            }
            _ if attempt.has_timed_out => {
                let cause = time_out_message(self.definition.time_limit);
                Ok(without_report(Verdict::Timeout, cause))
            }
            Err(RunError::Failed(error)) => {
                let cause = self.with_relative_paths(&error.to_string());
                Ok(without_report(Verdict::Error, cause))
            }
            Ok(report) => {
                let mut record = attempt.record;
                // A fault that falls after the run's end counts against the run only if the
                // campaign's author chose its time.
                let fixed_faults = self.draw_inputs(run).faults_with_fixed_times;
                record.add_report(&report, &fixed_faults, |text| {
                    self.with_relative_paths(text)
                });
                Ok(FlownRun {
                    record,
                    report: Some(report),
                })
            }
        }
    }

    /// Flies the run once. `concurrent_runs` is the number of runs among which the growth of the
    /// process's heap is shared out.
    fn attempt(&self, mut record: Record, concurrent_runs: usize) -> Attempt {
        let time_limit = Some(self.definition.time_limit);
        let console = QuietConsole::new(
            &self.options.environment.console,
            time_limit,
            concurrent_runs,
        );
        let report = catch_panic(|| self.fly_and_measure(&mut record, &console));
        Attempt {
            record,
            report,
            has_timed_out: console.has_timed_out(),
        }
    }

    /// Flies the run whose inputs `record` has, and adds its files and its measures to `record`.
    fn fly_and_measure(
        &self,
        record: &mut Record,
        console: &Arc<QuietConsole>,
    ) -> Result<Report, RunError> {
        let mut validation = match self.resume_from_shared_checkpoint(&record.inputs, console) {
            Some(validation) => validation,
            None => self.build(&record.inputs, console.clone())?,
        };
        for file in validation.files() {
            if file.is_absolute() && !self.survey.files.contains_key(file) {
                let name = self.with_relative_paths(&file.display().to_string());
                record.files.insert(name, files::sha256(file)?);
            }
        }
        let report = validation.fly()?;
        for (name, measure) in &self.definition.measures {
            let value = take_measure(measure, &validation, &report)?;
            record.measures.insert(name.clone(), value);
        }
        record.units = Some(self.units_in(&validation.simulation.craft));
        Ok(report)
    }

    /// The units of the campaign's measures and starting values.
    fn units_in(&self, craft: &Craft) -> Units {
        let unit_of = |path: &str| {
            let unit = &craft.machine.variable(craft.handle(path).ok()?).unit;
            (!unit.is_empty()).then(|| unit.clone())
        };
        let mut units = Units::default();
        for (name, measure) in &self.definition.measures {
            if let Some(unit) = unit_of(measure.path()) {
                units.measures.insert(name.clone(), unit);
            }
        }
        for path in self.definition.poke.keys() {
            if let Some(unit) = unit_of(path) {
                units.poke.insert(path.clone(), unit);
            }
        }
        units
    }

    /// Builds the craft of a run, and checks that its files are as they were at the campaign's
    /// start.
    pub(crate) fn build(
        &self,
        inputs: &Inputs,
        console: Arc<QuietConsole>,
    ) -> Result<Validation, RunError> {
        let environment = self.options.environment.with_console(console);
        match prepare(
            &self.flight_spec(inputs),
            environment,
            flatsat_debug::register,
        ) {
            Ok(validation) => match self.survey.changed_file_of(&validation)? {
                Some(file) => Err(RunError::FileChanged(file)),
                None => Ok(validation),
            },
            Err(error) => match self.survey.any_changed_file() {
                Some(file) => Err(RunError::FileChanged(file)),
                None => Err(RunError::Failed(error)),
            },
        }
    }

    /// Makes the paths in `text` relative to the campaign's folder, so that a record is the same
    /// on every machine.
    pub(crate) fn with_relative_paths(&self, text: &str) -> String {
        let mut text = text.to_owned();
        let folders = self.definition.file.ancestors().skip(1);
        for (levels_up, folder) in folders.enumerate() {
            let is_root = Path::parent(folder).is_none();
            if !is_root {
                text = text.replace(&format!("{}/", folder.display()), &"../".repeat(levels_up));
            }
        }
        text
    }
}

/// The value of a measure, once the flight has ended.
fn take_measure(measure: &Measure, validation: &Validation, report: &Report) -> Result<Json> {
    let craft = &validation.simulation.craft;
    let handle = craft.handle(measure.path())?;
    let processor_address = craft.processor_addresses(measure.path());
    let path = processor_address.unwrap_or_else(|| craft.machine.path_of(handle));
    let range = || report.range_of(&path);
    Ok(match measure {
        Measure::Last(_) => json!(craft.machine.peek(handle)),
        Measure::Minimum(_) => range().map(|range| *range.start()).into(),
        Measure::Maximum(_) => range().map(|range| *range.end()).into(),
    })
}
