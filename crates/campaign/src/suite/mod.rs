//! Regression suites. A suite is a folder of tests, of which there are two kinds.
//!
//! A *sequence* is flown, and must come out as the folder's `suite.toml` expects, which by default
//! is a pass. A Rhai *script* must run to its end with nothing halting its craft.
//!
//! To *fly* a sequence of commands is to run it on an emulated craft under the craft's flight
//! rules. A sequence's *table* is its own section of `suite.toml`.

mod config;
mod expectation;
mod running;
mod selection;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use flatsat_base::{Error, Result, files, refuse};
use flatsat_executive::Environment;
use flatsat_formats::junit::Case;
use flatsat_kernel::Engine;
use flatsat_validate::FlightSpec;
use parking_lot::Mutex;

use self::config::{SequenceTest, SuiteConfig};
use self::selection::{FileRole, Selection};
use crate::pool::for_each_in_parallel;
use crate::quiet_console::QuietConsole;

/// The file that says how a folder's sequences are flown, and what is expected of them.
const SUITE_FILE: &str = "suite.toml";

/// How a suite is to be run, apart from what its file says.
pub struct Options {
    /// The craft for the sequences, in place of the suite's.
    pub craft: Option<PathBuf>,
    /// How many tests are run at once.
    pub threads: usize,
    /// How processors run their code. It changes speed only.
    pub engine: Engine,
    /// The host time that one test may take.
    pub time_limit: Duration,
    /// The kinds of element, and the console from which an interruption comes.
    pub environment: Environment,
}

impl Options {
    /// The flight that every test starts from. Each test has one thread.
    fn default_flight(&self) -> FlightSpec {
        FlightSpec {
            threads: Some(1),
            engine: self.engine,
            ..FlightSpec::default()
        }
    }
}

struct Test {
    /// The path of the test's file within the suite's folder.
    name: String,
    kind: TestKind,
}

enum TestKind {
    Script(PathBuf),
    Sequence(Box<SequenceTest>),
}

/// How one test has come out.
pub struct TestResult {
    /// The test's name and outcome. Its output repeats the two lists below.
    pub case: Case,
    /// The warnings that the test gave, whatever its outcome.
    pub warnings: Vec<String>,
    /// What the test's flight could not check.
    pub unchecked: Vec<String>,
}

/// A file of the suite's folder that is not run.
pub struct SkippedFile {
    /// The path of the file within the folder.
    pub name: String,
    /// Why the file is not run.
    pub reason: &'static str,
}

/// The tests of a folder, ready to be run.
pub struct Suite {
    tests: Vec<Test>,
    skipped: Vec<SkippedFile>,
    options: Options,
}

impl Suite {
    /// Finds the tests in a folder and the folders below it, and reads its `suite.toml`, if it has
    /// one.
    pub fn open(folder: &Path, options: Options) -> Result<Self> {
        let config = SuiteConfig::read(folder, &options)?;
        let support_files = support_files(&config, &options);
        let selection = Selection {
            folder,
            skip_patterns: &config.skip_patterns,
            sequences_with_tables: config.tables.keys().map(PathBuf::as_path).collect(),
            support_files: &support_files,
        };
        let mut suite = Self {
            tests: Vec::new(),
            skipped: Vec::new(),
            options,
        };

        let roles = selection.roles()?;
        for (name, role) in &roles {
            suite.add_file(folder, name, *role, &config)?;
        }
        for (name, table) in &config.tables {
            if !roles.iter().any(|(found, _)| found == name) {
                let reason = "no file that the suite takes in has just that path";
                return Err(table_not_run_error(name, reason).or_at(&table.location));
            }
        }
        if suite.tests.is_empty() {
            refuse!("{} has no sequence and no script to test", folder.display());
        }
        suite.protect_inputs(folder, &config, support_files)?;
        Ok(suite)
    }

    /// Adds a file to the tests, or to the skipped files. `name` is its path within `folder`.
    fn add_file(
        &mut self,
        folder: &Path,
        name: &Path,
        role: FileRole,
        config: &SuiteConfig,
    ) -> Result<()> {
        let path = folder.join(name);
        let table = config.tables.get(name);
        let shown_name = name.display().to_string();
        let kind = match role {
            FileRole::Skipped(reason) => {
                if let Some(table) = table {
                    return Err(table_not_run_error(name, reason).or_at(&table.location));
                }
                self.skipped.push(SkippedFile {
                    name: shown_name,
                    reason,
                });
                return Ok(());
            }
            FileRole::Script => TestKind::Script(path),
            FileRole::Sequence => {
                let mut test = table
                    .map_or(&config.default_test, |table| &table.test)
                    .clone();
                if test.flight.craft.as_os_str().is_empty() {
                    refuse!(
                        "{} needs a craft: give --craft, or `craft` in {}",
                        path.display(),
                        config.file.display()
                    );
                }
                test.flight.sequences = vec![path];
                TestKind::Sequence(Box::new(test))
            }
        };
        self.tests.push(Test {
            name: shown_name,
            kind,
        });
        Ok(())
    }

    /// Registers every file that the suite reads as an input, so that no output can overwrite one.
    fn protect_inputs(
        &self,
        folder: &Path,
        config: &SuiteConfig,
        support_files: BTreeSet<PathBuf>,
    ) -> Result<()> {
        let mut inputs: Vec<PathBuf> = self
            .tests
            .iter()
            .map(|test| folder.join(&test.name))
            .collect();
        for flight in config.flights() {
            inputs.extend(flight.waivers.iter().cloned());
            // `from` is the checkpoint of an earlier flight, from which this one goes on.
            inputs.extend(flight.from.clone());
        }
        let support_files: Vec<PathBuf> = support_files.into_iter().collect();
        inputs.extend(files::sequences_in(&support_files));
        inputs.extend(support_files);
        inputs.push(config.file.clone());
        for file in inputs {
            files::guard::note_input(&file)?;
        }
        Ok(())
    }

    /// The files of the folder that are not run.
    pub fn skipped(&self) -> &[SkippedFile] {
        &self.skipped
    }

    /// Keeps only the tests whose names contain one of `patterns`. With no patterns it keeps all.
    pub fn keep_matching(&mut self, patterns: &[String]) -> Result<()> {
        if patterns.is_empty() {
            return Ok(());
        }
        for pattern in patterns {
            if !self.tests.iter().any(|test| test.name.contains(pattern)) {
                refuse!("no test has `{pattern}` in its name");
            }
        }
        let matches = |test: &Test| patterns.iter().any(|pattern| test.name.contains(pattern));
        for test in self.tests.extract_if(.., |test| !matches(test)) {
            self.skipped.push(SkippedFile {
                name: test.name,
                reason: "the command line names others",
            });
        }
        Ok(())
    }

    /// Runs the tests, and returns their results in the order of their names. `on_result` is
    /// called as each test ends.
    pub fn run(&self, on_result: impl Fn(&TestResult) + Sync) -> Result<Vec<TestResult>> {
        let results = Mutex::new(BTreeMap::new());
        let numbered_tests = self.tests.iter().enumerate();
        for_each_in_parallel(self.options.threads, numbered_tests, |(position, test)| {
            let result = test.run(&self.options);
            if self.options.environment.console.is_interrupted() {
                return Err(Error::finding("interrupted"));
            }
            // The lock also keeps the lines that `on_result` prints for two tests apart.
            let mut results = results.lock();
            on_result(&result);
            results.insert(position, result);
            Ok(())
        })?;
        Ok(results.into_inner().into_values().collect())
    }
}

fn table_not_run_error(name: &Path, reason: &str) -> Error {
    Error::new(format!(
        "`{}` has a table, and would not be run: {reason}",
        name.display()
    ))
}

/// The canonical paths of the files and folders that serve the suite's flights, and so are no tests
/// themselves: crafts and what they import, rules, monitors, starting states, and libraries (the
/// folders of the sequences that other sequences start).
fn support_files(config: &SuiteConfig, options: &Options) -> BTreeSet<PathBuf> {
    let mut flights: Vec<&FlightSpec> = config.flights().collect();
    flights.dedup_by(|flight, previous| has_same_support_files(flight, previous));

    let mut paths = Vec::new();
    for flight in flights {
        paths.push(flight.craft.clone());
        paths.extend(flight.extra_scripts().cloned());
        paths.extend(flight.library.iter().cloned());
        paths.extend(flight.state.clone());
        paths.extend(files_read_by_scripts(flight, options));
    }
    paths
        .iter()
        .filter_map(|path| path.canonicalize().ok())
        .collect()
}

fn has_same_support_files(left: &FlightSpec, right: &FlightSpec) -> bool {
    left.craft == right.craft
        && left.extra_scripts().eq(right.extra_scripts())
        && left.library == right.library
        && left.state == right.state
        && left.parameters == right.parameters
}

/// Runs a flight's scripts, only to see which files they read.
fn files_read_by_scripts(flight: &FlightSpec, options: &Options) -> Vec<PathBuf> {
    let concurrent_flights = 1;
    let console = QuietConsole::new(
        &options.environment.console,
        Some(options.time_limit),
        concurrent_flights,
    );
    let settings = flight.simulation_settings(options.environment.with_console(console));
    let mut simulation = flatsat_debug::testbed(settings).simulation;
    for script in std::iter::once(&flight.craft).chain(flight.extra_scripts()) {
        // An error in a script is reported by the tests that use it.
        let _ = simulation.run_file(script);
    }
    simulation.scripts.files()
}
