//! A regression suite: a folder of sequences, each with its expected verdict, and of scripts that must run to their end.

mod selection;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::Value as Json;

use self::selection::{Role, Selection};
use super::flights::{Quiet, caught};
use super::inputs::as_text;
use super::pool::work_through;
use super::record::warnings_of;
use flatsat_base::refuse;
use flatsat_base::time::{SECOND, parse_duration};
use flatsat_base::{Error, Result, files};
use flatsat_debug as debug;
use flatsat_executive::{CRAFT_FILE, Environment, Settings, craft_beside};
use flatsat_formats::date::Date;
use flatsat_formats::junit::{Case, Outcome};
use flatsat_kernel as kernel;
use flatsat_validate::report::{Report, Verdict};
use flatsat_validate::{self as validate, Keeping, Request, prepare};

const SUITE_FILE: &str = "suite.toml";

/// How a sequence is flown, and what is expected of it. Its own table adds to the suite's lists, and overrides the rest.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Terms {
    craft: Option<String>,
    rules: Vec<PathBuf>,
    monitor: Vec<PathBuf>,
    waive: Vec<PathBuf>,
    library: Vec<PathBuf>,
    faults: Vec<String>,
    set: BTreeMap<String, Json>,
    from: Option<PathBuf>,
    state: Option<PathBuf>,
    start: Option<toml::Value>,
    epoch: Option<toml::Value>,
    duration: Option<String>,
    seed: Option<u64>,
    /// Just these rules are to be broken.
    broken: Option<BTreeSet<String>>,
    verdict: Option<Expected>,
    digest: Option<String>,
    /// These two are the suite's alone.
    skip: Vec<String>,
    sequences: BTreeMap<String, toml::Spanned<Terms>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Expected {
    Pass,
    Fail,
    Incomplete,
    /// It is to be refused before it is flown.
    Error,
}

/// What the command line decides.
pub struct Options {
    /// In place of the suite's.
    pub craft: Option<PathBuf>,
    pub machine: kernel::Settings,
    /// Host time for one test.
    pub limit: Duration,
    /// What each test is given, with a console of its own in place of this one.
    pub environment: Environment,
}

enum Test {
    Script(PathBuf),
    Sequence(Box<Request>, Box<Terms>),
}

/// How a test has come out.
pub struct TestResult {
    /// Its output has the two lists below.
    pub case: Case,
    pub warnings: Vec<String>,
    /// What its flight could not check.
    pub unchecked: Vec<String>,
}

pub struct Suite {
    /// Each with its path in the folder.
    tests: Vec<(String, Test)>,
    /// The other files of the folder, each with the reason why it is not run.
    pub passed_over: Vec<(String, &'static str)>,
    options: Options,
}

fn date(value: &toml::Value) -> Result<Date> {
    match value {
        toml::Value::String(text) => text.parse(),
        toml::Value::Datetime(date) => date.to_string().parse(),
        _ => refuse!("`start` and `epoch` are dates"),
    }
}

impl Terms {
    fn under(self, suite: &Self) -> Self {
        fn both<T: Clone>(first: &[T], second: &[T]) -> Vec<T> {
            [first, second].concat()
        }
        let all = suite.clone();
        Self {
            craft: self.craft.or(all.craft),
            rules: both(&all.rules, &self.rules),
            monitor: both(&all.monitor, &self.monitor),
            waive: both(&all.waive, &self.waive),
            library: both(&all.library, &self.library),
            faults: both(&all.faults, &self.faults),
            set: all.set.into_iter().chain(self.set).collect(),
            from: self.from.or(all.from),
            state: self.state.or(all.state),
            start: self.start.or(all.start),
            epoch: self.epoch.or(all.epoch),
            duration: self.duration.or(all.duration),
            seed: self.seed.or(all.seed),
            broken: self.broken.or(all.broken),
            verdict: self.verdict.or(all.verdict),
            digest: self.digest.or(all.digest),
            ..self
        }
    }

    /// `file` is the suite's, beside which its paths lie.
    fn request(&self, file: &Path, options: &Options) -> Result<Request> {
        let beside =
            |names: &[PathBuf]| Vec::from_iter(names.iter().map(|name| files::beside(file, name)));
        let own_craft = Some(file.with_file_name(CRAFT_FILE)).filter(|it| it.exists());
        let craft = options
            .craft
            .clone()
            .map(Ok)
            .or(self.craft.as_ref().map(|name| craft_beside(file, name)));
        Ok(Request {
            craft: craft.transpose()?.or(own_craft).unwrap_or_default(),
            extra_scripts: [beside(&self.rules), beside(&self.monitor)].concat(),
            waivers: beside(&self.waive),
            library: beside(&self.library),
            faults: self.faults.clone(),
            parameters: self
                .set
                .iter()
                .map(|(name, value)| (name.clone(), as_text(value)))
                .collect(),
            from: beside(self.from.as_slice()).pop(),
            state: beside(self.state.as_slice()).pop(),
            start: self.start.as_ref().map(date).transpose()?,
            epoch: self.epoch.as_ref().map(date).transpose()?,
            duration: self.duration.as_deref().map(parse_duration).transpose()?,
            machine: kernel::Settings {
                threads: 1,
                seed: self.seed.unwrap_or(0),
                ..options.machine
            },
            ..Request::default()
        })
    }

    fn judge(&self, flown: Result<Report>) -> Result<Outcome> {
        let usual = if self.broken.as_ref().is_some_and(|it| !it.is_empty()) {
            Expected::Fail
        } else {
            Expected::Pass
        };
        let (expected, report) = match (self.verdict.unwrap_or(usual), flown) {
            (Expected::Error, Err(_)) => return Ok(Outcome::Passed),
            (expected, flown) => (expected, flown?),
        };
        let standing = report.violations.iter().filter(|it| it.waiver.is_none());
        let broken = BTreeSet::from_iter(standing.map(|it| it.rule.clone()));
        let list = |rules: &BTreeSet<String>| {
            if rules.is_empty() {
                "no rule".into()
            } else {
                Vec::from_iter(rules.clone()).join(", ")
            }
        };
        let shortfalls = Vec::from_iter(
            report
                .incomplete
                .iter()
                .map(|shortfall| shortfall.message.as_str()),
        );
        let found = match (&report.stopped, report.verdict) {
            (Some(reason), _) => format!("it was stopped: {reason}"),
            (None, Verdict::Incomplete) => format!("it is incomplete: {}", shortfalls.join("; ")),
            (None, _) => format!("it breaks {}", list(&broken)),
        };
        let message = match (expected, report.verdict, &self.broken, &self.digest) {
            (Expected::Error, ..) => "it should be refused, and was flown".into(),
            (Expected::Pass, Verdict::Fail | Verdict::Incomplete, ..) => {
                format!("it should pass, but {found}")
            }
            (_, _, Some(rules), _) if *rules != broken || report.stopped.is_some() => {
                format!("it should break {}, but {found}", list(rules))
            }
            (Expected::Fail, Verdict::Pass | Verdict::Incomplete, ..) => {
                format!("it should fail, but {found}")
            }
            (Expected::Incomplete, Verdict::Pass | Verdict::Fail, ..) => {
                format!("it should be incomplete, but {found}")
            }
            (.., Some(digest)) if !digest.eq_ignore_ascii_case(&report.digest) => {
                format!("its digest has become {}", report.digest)
            }
            _ => return Ok(Outcome::Passed),
        };
        Ok(Outcome::Failed(
            message,
            report.violations.iter().map(ToString::to_string).collect(),
        ))
    }
}

fn not_run(name: &Path, reason: &str) -> Error {
    Error::new(format!(
        "`{}` has a table, and would not be run: {reason}",
        name.display()
    ))
}

/// The files that a request names, and those that its craft reads: none of them is a test.
fn helpers(request: &Request, options: &Options) -> Vec<PathBuf> {
    let console = Arc::new(Quiet::new(
        &options.environment.console,
        Some(options.limit),
        1,
    ));
    let settings = Settings {
        machine: request.machine,
        parameters: request.parameters.clone(),
        environment: options.environment.with_console(console),
    };
    let mut simulation = debug::testbed(settings).simulation;
    std::iter::once(&request.craft)
        .chain(&request.extra_scripts)
        .for_each(|script| drop(simulation.run_file(script)));
    let named = [
        &request.extra_scripts,
        &request.library,
        request.state.as_slice(),
        std::slice::from_ref(&request.craft),
    ];
    [named.concat(), simulation.scripts.files()]
        .concat()
        .iter()
        .filter_map(|path| path.canonicalize().ok())
        .collect()
}

/// What a test's reader should know of its flight, whatever was expected of it.
fn flight_warnings(report: &Report) -> Vec<String> {
    let mut warnings = Vec::new();
    for warning in warnings_of(report) {
        let time = warning.time.map(|time| format!("at {time:.3} s: "));
        warnings.push(format!("{}{warning}", time.unwrap_or_default()));
    }
    // An expected failure would otherwise hide that the rest of the sequence was not flown.
    if report.verdict == Verdict::Fail {
        warnings.extend(
            report
                .incomplete
                .iter()
                .map(|shortfall| shortfall.message.clone()),
        );
    }
    warnings
}

/// A script passes if it runs to its end, and nothing halts its craft.
fn run_script(
    file: &Path,
    machine: kernel::Settings,
    environment: Environment,
    console: &Arc<Quiet>,
) -> Result<Outcome> {
    let machine = kernel::Settings {
        threads: 1,
        ..machine
    };

    let settings = Settings {
        machine,
        parameters: BTreeMap::new(),
        environment,
    };
    let validate::Testbed {
        mut simulation,
        desk,
        ..
    } = debug::testbed(settings);
    match simulation.run_file(file) {
        Err(error) if error.is_finding() => {
            return Ok(Outcome::Failed(error.to_string(), String::new()));
        }
        ran => ran?,
    }
    desk.lock().refuse_rules_of(file)?;
    let halt = console.halt.lock().take();
    Ok(halt.map_or(Outcome::Passed, |halt| {
        Outcome::Failed(format!("it halted {halt}"), String::new())
    }))
}

impl Suite {
    pub fn open(folder: &Path, options: Options) -> Result<Self> {
        let file = folder.join(SUITE_FILE);
        let text = if file.exists() {
            files::read_text(&file)?
        } else {
            String::new()
        };
        let at = |offset: usize| flatsat_base::SourceLocation {
            file: file.clone(),
            line: 1 + text[..offset].matches('\n').count(),
        };
        let mut suite: Terms = toml::from_str(&text).map_err(|cause| {
            Error::new(cause.message()).or_at(&at(cause.span().map_or(0, |it| it.start)))
        })?;
        let (mut own, mut places) = (BTreeMap::new(), BTreeMap::new());
        for (name, terms) in std::mem::take(&mut suite.sequences) {
            let (place, terms) = (at(terms.span().start), terms.into_inner());
            if !folder.join(&name).is_file()
                || !terms.skip.is_empty()
                || !terms.sequences.is_empty()
            {
                return Err(Error::new(format!(
                    "`{name}` is no file of the folder, or has `skip` or `sequences`"
                ))
                .or_at(&place));
            }
            let terms = terms.under(&suite);
            let path = PathBuf::from_iter(
                Path::new(&name)
                    .components()
                    .filter(|part| part.as_os_str() != "."),
            );
            let request = terms
                .request(&file, &options)
                .map_err(|error| error.or_at(&place))?;
            if own.insert(path.clone(), (request, terms)).is_some() {
                return Err(Error::new(format!("`{name}` has two tables")).or_at(&place));
            }
            places.insert(path, place);
        }
        let usual = (
            suite
                .request(&file, &options)
                .map_err(|error| error.or_at(&at(0)))?,
            suite.clone(),
        );
        let mut setups = Vec::from_iter(own.values().chain([&usual]).map(|(request, _)| request));
        setups.dedup_by_key(|it| {
            (
                &it.craft,
                &it.extra_scripts,
                &it.library,
                &it.state,
                &it.parameters,
            )
        });
        let helpers = BTreeSet::from_iter(
            setups
                .into_iter()
                .flat_map(|request| helpers(request, &options)),
        );

        let named = own.keys().map(PathBuf::as_path).collect();
        let (mut tests, mut passed_over) = (Vec::new(), Vec::new());
        for (name, role) in (Selection {
            folder,
            skip: &suite.skip,
            named,
            helpers: &helpers,
        })
        .roles()?
        {
            let (path, shown_name) = (folder.join(&name), name.display().to_string());
            match (role, places.remove(&name)) {
                (Role::PassedOver(reason), Some(place)) => {
                    return Err(not_run(&name, reason).or_at(&place));
                }
                (Role::PassedOver(reason), None) => passed_over.push((shown_name, reason)),
                (Role::Script, _) => tests.push((shown_name, Test::Script(path))),
                (Role::Sequence, _) => {
                    let (request, terms) = own.get(&name).unwrap_or(&usual);
                    if request.craft.as_os_str().is_empty() {
                        refuse!(
                            "{} needs a craft: give --craft, or `craft` in {}",
                            path.display(),
                            file.display()
                        );
                    }
                    let request = Request {
                        sequences: vec![path],
                        ..request.clone()
                    };
                    tests.push((
                        shown_name,
                        Test::Sequence(request.into(), terms.clone().into()),
                    ));
                }
            }
        }
        if let Some((name, place)) = places.first_key_value() {
            return Err(
                not_run(name, "no file that the suite takes in has just that path").or_at(place),
            );
        }
        if tests.is_empty() {
            refuse!("{} has no sequence and no script to test", folder.display());
        }
        let named = own
            .values()
            .chain([&usual])
            .flat_map(|(request, _)| request.waivers.iter().chain(&request.from));
        let helpers = Vec::from_iter(helpers);
        let helpers = [files::sequences_in(&helpers), helpers].concat();
        let files = tests
            .iter()
            .map(|(name, _)| folder.join(name))
            .chain(named.cloned())
            .chain(helpers)
            .chain([file]);
        for file in files {
            files::guard::note_input(&file)?;
        }
        Ok(Self {
            tests,
            passed_over,
            options,
        })
    }

    /// Keeps those whose path has one of these in it.
    pub fn narrow(&mut self, parts: &[String]) -> Result<()> {
        if let Some(part) = parts
            .iter()
            .find(|&part| self.tests.iter().all(|(name, _)| !name.contains(part)))
        {
            refuse!("no test has `{part}` in its name");
        }
        let is_left_out =
            |name: &str| !parts.is_empty() && parts.iter().all(|part| !name.contains(part));
        for (name, _) in self.tests.extract_if(.., |(name, _)| is_left_out(name)) {
            self.passed_over
                .push((name, "the command line names others"));
        }
        Ok(())
    }

    fn run_one(&self, name: &str, test: &Test) -> TestResult {
        let Options {
            machine,
            limit,
            environment,
            ..
        } = &self.options;
        let (began, console) = (
            Instant::now(),
            Arc::new(Quiet::new(
                &environment.console,
                Some(*limit),
                machine.threads,
            )),
        );
        let mut warnings = Vec::new();
        let mut unchecked = Vec::new();
        let outcome = caught(|| match test {
            Test::Script(file) => {
                let outcome = run_script(
                    file,
                    *machine,
                    environment.with_console(console.clone()),
                    &console,
                );
                warnings.extend(console.run_warnings.lock().iter().map(ToString::to_string));
                outcome
            }
            Test::Sequence(request, terms) => {
                let craft = prepare(
                    request,
                    environment.with_console(console.clone()),
                    debug::register,
                );
                if craft.is_err() && terms.verdict == Some(Expected::Error) {
                    // The refusal must be the sequence's, and not that of a craft or a script that is amiss.
                    let bare = Request {
                        sequences: Vec::new(),
                        duration: Some(SECOND),
                        ..(**request).clone()
                    };
                    prepare(
                        &bare,
                        environment.with_console(console.clone()),
                        debug::register,
                    )?;
                }
                let flown =
                    craft.and_then(|mut craft| craft.fly(&Keeping::default(), &mut |_, _| {}));
                warnings.extend(flown.iter().flat_map(flight_warnings));
                unchecked.extend(
                    flown
                        .iter()
                        .flat_map(|report| &report.unchecked)
                        .map(|gap| gap.message.clone()),
                );
                terms.judge(flown)
            }
        });
        let outcome = match outcome {
            _ if console.is_late() => {
                Outcome::Error(format!("it passed its limit of {} s", limit.as_secs_f64()))
            }
            outcome => outcome.unwrap_or_else(|error| Outcome::Error(error.to_string())),
        };
        let warnings = [console.input_warnings.lock().clone(), warnings].concat();
        let mut output = String::from_iter(warnings.iter().map(|warning| format!("{warning}\n")));
        output.extend(unchecked.iter().map(|gap| format!("not checked: {gap}\n")));
        let case = Case {
            name: name.into(),
            outcome,
            output,
            seconds: Some(began.elapsed().as_secs_f64()),
        };
        TestResult {
            case,
            warnings,
            unchecked,
        }
    }

    /// Gives them in the order of their names. `tell` hears of each as it ends.
    pub fn run(&self, tell: impl Fn(&TestResult) + Sync) -> Result<Vec<TestResult>> {
        let results = Mutex::new(BTreeMap::new());
        work_through(
            self.options.machine.threads,
            self.tests.iter().enumerate(),
            |(position, (name, test))| {
                let result = self.run_one(name, test);
                if self.options.environment.console.is_interrupted() {
                    return Err(Error::finding("interrupted"));
                }
                tell(results.lock().entry(position).or_insert(result));
                Ok(())
            },
        )?;
        Ok(results.into_inner().into_values().collect())
    }
}
