//! Flying one run. Whatever goes wrong in it is its result.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::definition::Measure;
use super::{Campaign, Inputs, Record, Verdict};
use flatsat_base::{Error, Result, files};
use flatsat_debug as debug;
use flatsat_executive::{Console, Notice};
use flatsat_kernel::Policy;
use flatsat_validate::report::Report;
use flatsat_validate::{Keeping, Validation, prepare};

/// How many warnings and notices of one run are kept, of each.
const MAX_KEPT: usize = 100;

/// The console of one of many runs. It shows nothing, keeps the warnings, and interrupts the run at its limit.
pub struct Quiet {
    outer: Arc<dyn Console>,
    deadline: Option<Instant>,
    /// The process's heap at the start, and how many runs share it.
    heap: (usize, usize),
    /// Faults in inputs that could be used all the same.
    pub input_warnings: Mutex<Vec<String>>,
    /// The warnings of monitors and elements. A flight has them in its report too.
    pub run_warnings: Mutex<Vec<Notice>>,
    /// The first reason for which the craft has halted, breakpoints aside.
    pub halt: Mutex<Option<Notice>>,
}

impl Quiet {
    pub fn new(outer: &Arc<dyn Console>, limit: Option<Duration>, company: usize) -> Self {
        Self {
            outer: outer.clone(),
            deadline: limit.map(|limit| Instant::now() + limit),
            heap: (outer.heap_size(), company),
            input_warnings: Mutex::default(),
            run_warnings: Mutex::default(),
            halt: Mutex::default(),
        }
    }

    pub fn is_late(&self) -> bool {
        self.deadline
            .is_some_and(|deadline| Instant::now() > deadline)
    }
}

fn keep<T>(kept: &Mutex<Vec<T>>, item: T) {
    let mut kept = kept.lock();
    if kept.len() < MAX_KEPT {
        kept.push(item);
    }
}

impl Console for Quiet {
    fn print(&self, _: &str) {}

    fn notice(&self, notice: Notice) {
        if notice.policy == Policy::Warn {
            keep(&self.run_warnings, notice);
        } else {
            self.halt.lock().get_or_insert(notice);
        }
    }

    fn stopped(&self, _: Notice) {}

    fn warn(&self, warning: &str) {
        keep(&self.input_warnings, warning.into());
    }

    fn is_interrupted(&self) -> bool {
        self.outer.is_interrupted() || self.is_late()
    }

    fn heap_size(&self) -> usize {
        self.outer.heap_size().saturating_sub(self.heap.0) / self.heap.1
    }
}

/// A panic is a fault of Flatsat's own, which must not take other runs with it.
pub fn caught<T>(action: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(action))
        .unwrap_or_else(|_| Err(Error::new("Flatsat itself has failed")))
}

/// Why a run has no report.
pub enum Setback {
    Own(Error),
    /// A file has been edited since the campaign began, which ends it.
    Changed(PathBuf),
}

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        Self::Own(error)
    }
}

impl Campaign {
    pub(super) fn build(
        &self,
        inputs: &Inputs,
        console: Arc<Quiet>,
    ) -> Result<Validation, Setback> {
        match prepare(
            &self.request(inputs),
            self.options.environment.with_console(console),
            debug::register,
        ) {
            Ok(craft) => self
                .survey
                .changed_file(&craft)?
                .map_or(Ok(craft), |file| Err(Setback::Changed(file))),
            Err(error) => Err(self
                .survey
                .any_changed_file()
                .map_or(error.into(), Setback::Changed)),
        }
    }

    fn fly_with(&self, record: &mut Record, console: &Arc<Quiet>) -> Result<Report, Setback> {
        let mut craft = self
            .shared_start(&record.inputs, console)
            .map_or_else(|| self.build(&record.inputs, console.clone()), Ok)?;
        let other_files = craft
            .files()
            .filter(|file| file.is_absolute() && !self.survey.files.contains_key(*file));
        for file in other_files {
            record.files.insert(
                self.portable(&file.display().to_string()),
                files::sha256(file)?,
            );
        }
        let report = craft.fly(&Keeping::default(), &mut |_, _| {})?;
        let craft = &craft.simulation.craft;
        for (name, measure) in &self.definition.measures {
            let handle = craft.handle(measure.path())?;
            let extreme = |side: usize| {
                report
                    .extremes(&craft.machine.path_of(handle))
                    .map(|both| both[side])
                    .into()
            };
            let value = match measure {
                Measure::Last(_) => serde_json::json!(craft.machine.peek(handle)),
                Measure::Least(_) => extreme(0),
                Measure::Most(_) => extreme(1),
            };
            record.measures.insert(name.clone(), value);
        }
        Ok(report)
    }

    /// Gives the run's record, and its report if it got so far. It fails only if the whole campaign must end.
    pub fn fly(&self, run: u64, inputs: Inputs) -> Result<(Record, Option<Report>)> {
        let (blank, limit) = (
            Record::new(self.identity(), run, inputs),
            self.definition.limit,
        );
        let attempt = |company| {
            let (mut record, console) = (
                blank.clone(),
                Arc::new(Quiet::new(
                    &self.options.environment.console,
                    Some(limit),
                    company,
                )),
            );
            let flown = caught(|| Ok(self.fly_with(&mut record, &console)))
                .unwrap_or_else(|error| Err(error.into()));
            (record, flown, console.is_late())
        };
        let shared = self.company.read();
        let mut attempted = attempt(self.options.threads);
        drop(shared);
        // The memory may have been another run's.
        if matches!(&attempted.1, Err(Setback::Own(error)) if error.has_cause(flatsat_base::ErrorCause::OutOfMemory))
            && self.options.threads > 1
        {
            let _alone = self.company.write();
            attempted = attempt(1);
        }
        if self.options.environment.console.is_interrupted() {
            return Err(Error::finding("interrupted"));
        }
        Ok(match attempted {
            (_, Err(Setback::Changed(file)), _) => {
                return Err(Error::new(format!(
                    "{} has changed while the campaign ran",
                    file.display()
                )));
            }
            (_, _, true) => (
                blank.ended(
                    Verdict::Timeout,
                    format!("it passed its limit of {} s", limit.as_secs_f64()),
                ),
                None,
            ),
            (record, Ok(report), _) => {
                let (_, set_faults) = self.definition.draw(run, &self.survey.words);
                (
                    record.flown(&report, &set_faults, |text| self.portable(text)),
                    Some(report),
                )
            }
            (_, Err(Setback::Own(error)), _) => (
                blank.ended(Verdict::Error, self.portable(&error.to_string())),
                None,
            ),
        })
    }

    /// Text whose paths start from the campaign's folder, so that it is the same wherever the run was flown.
    fn portable(&self, text: &str) -> String {
        let folder = self
            .definition
            .file
            .parent()
            .into_iter()
            .flat_map(std::path::Path::ancestors);
        let folders = folder.filter(|it| it.parent().is_some()).zip(0..);
        folders.fold(text.into(), |text: String, (folder, up)| {
            text.replace(&format!("{}/", folder.display()), &"../".repeat(up))
        })
    }
}
