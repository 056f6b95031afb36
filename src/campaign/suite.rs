//! A regression suite: a folder of sequences, each with its expected verdict, and of scripts that must run to their end.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::Value as Json;
use wildmatch::WildMatch;

use super::flights::{Quiet, caught};
use super::inputs::as_text;
use super::pool::work_through;
use super::store::Store;
use crate::error::refuse;
use crate::executive::{CRAFT_FILE, Console, Settings, craft_beside};
use crate::formats::date::Date;
use crate::formats::junit::{Case, Outcome};
use crate::kernel::time::{SECOND, parse_duration};
use crate::validate::report::{Report, Verdict};
use crate::validate::{Keeping, Request, prepare};
use crate::{Error, Result, debug, files, kernel};

const SUITE_FILE: &str = "suite.toml";

const SEQUENCES: [&str; 3] = ["seqn", "seq", "json"];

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
    pub console: Arc<dyn Console>,
}

enum Test {
    Script(PathBuf),
    Sequence(Box<Request>, Box<Terms>),
}

pub struct Suite {
    /// Each with its path in the folder.
    tests: Vec<(String, Test)>,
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
        let beside = |names: &[PathBuf]| Vec::from_iter(names.iter().map(|name| files::beside(file, name)));
        let own_craft = Some(file.with_file_name(CRAFT_FILE)).filter(|it| it.exists());
        let craft = options.craft.clone().map(Ok).or(self.craft.as_ref().map(|name| craft_beside(file, name)));
        Ok(Request {
            craft: craft.transpose()?.or(own_craft).unwrap_or_default(),
            extra_scripts: [beside(&self.rules), beside(&self.monitor)].concat(),
            waivers: beside(&self.waive),
            library: beside(&self.library),
            faults: self.faults.clone(),
            parameters: self.set.iter().map(|(name, value)| (name.clone(), as_text(value))).collect(),
            from: beside(self.from.as_slice()).pop(),
            state: beside(self.state.as_slice()).pop(),
            start: self.start.as_ref().map(date).transpose()?,
            epoch: self.epoch.as_ref().map(date).transpose()?,
            duration: self.duration.as_deref().map(parse_duration).transpose()?,
            machine: kernel::Settings { threads: 1, seed: self.seed.unwrap_or(0), ..options.machine },
            ..Request::default()
        })
    }

    fn judge(&self, flown: Result<Report>) -> Result<Outcome> {
        let usual = if self.broken.as_ref().is_some_and(|it| !it.is_empty()) { Expected::Fail } else { Expected::Pass };
        let (expected, report) = match (self.verdict.unwrap_or(usual), flown) {
            (Expected::Error, Err(_)) => return Ok(Outcome::Passed),
            (expected, flown) => (expected, flown?),
        };
        let standing = report.violations.iter().filter(|it| it.waiver.is_none());
        let broken = BTreeSet::from_iter(standing.map(|it| it.rule.clone()));
        let list = |rules: &BTreeSet<String>| {
            if rules.is_empty() { "no rule".into() } else { Vec::from_iter(rules.clone()).join(", ") }
        };
        let found = report
            .stopped
            .as_ref()
            .map_or(format!("it breaks {}", list(&broken)), |it| format!("it was stopped: {it}"));
        let message = match (expected, report.verdict, &self.broken, &self.digest) {
            (Expected::Error, ..) => "it should be refused, and was flown".into(),
            (Expected::Pass, Verdict::Fail | Verdict::Incomplete, ..) => format!("it should pass, but {found}"),
            (_, _, Some(rules), _) if *rules != broken || report.stopped.is_some() => {
                format!("it should break {}, but {found}", list(rules))
            }
            (Expected::Fail, Verdict::Pass | Verdict::Incomplete, ..) => format!("it should fail, but {found}"),
            (.., Some(digest)) if !digest.eq_ignore_ascii_case(&report.digest) => {
                format!("its digest has become {}", report.digest)
            }
            _ => return Ok(Outcome::Passed),
        };
        Ok(Outcome::Failed(message, report.violations.iter().map(ToString::to_string).collect()))
    }
}

/// The files that a request names, and those that its craft reads: none of them is a test.
fn helpers(request: &Request, options: &Options) -> Vec<PathBuf> {
    let console = Arc::new(Quiet::new(&options.console, Some(options.limit), 1));
    let settings = Settings { machine: request.machine, parameters: request.parameters.clone(), console };
    let executive = debug::executive(settings);
    std::iter::once(&request.craft).chain(&request.extra_scripts).for_each(|script| drop(executive.run_file(script)));
    let named =
        [&request.extra_scripts, &request.library, request.state.as_slice(), std::slice::from_ref(&request.craft)];
    [named.concat(), executive.host().files()].concat().iter().filter_map(|path| path.canonicalize().ok()).collect()
}

impl Suite {
    pub fn open(folder: &Path, options: Options) -> Result<Self> {
        let file = folder.join(SUITE_FILE);
        let text = if file.exists() { files::read_text(&file)? } else { String::new() };
        let at = |offset: usize| crate::Place { file: file.clone(), line: 1 + text[..offset].matches('\n').count() };
        let mut suite: Terms = toml::from_str(&text)
            .map_err(|cause| Error::new(cause.message()).or_at(&at(cause.span().map_or(0, |it| it.start))))?;
        let mut own = BTreeMap::new();
        for (name, terms) in std::mem::take(&mut suite.sequences) {
            let (place, terms) = (at(terms.span().start), terms.into_inner());
            if !folder.join(&name).is_file() || !terms.skip.is_empty() || !terms.sequences.is_empty() {
                return Err(Error::new(format!("`{name}` is no file of the folder, or has `skip` or `sequences`"))
                    .or_at(&place));
            }
            let terms = terms.under(&suite);
            own.insert(
                PathBuf::from(name).components().filter(|it| it.as_os_str() != ".").collect::<PathBuf>(),
                (terms.request(&file, &options).map_err(|it| it.or_at(&place))?, terms),
            );
        }
        let usual = (suite.request(&file, &options).map_err(|error| error.or_at(&at(0)))?, suite.clone());
        let mut setups = Vec::from_iter(own.values().chain([&usual]).map(|(request, _)| request));
        setups.dedup_by_key(|it| (&it.craft, &it.extra_scripts, &it.library, &it.state, &it.parameters));
        let helpers = BTreeSet::from_iter(setups.into_iter().flat_map(|request| helpers(request, &options)));

        let is_wanted = |entry: &walkdir::DirEntry| {
            let name = entry.path().strip_prefix(folder).unwrap_or(entry.path());
            let is_helper =
                entry.path().canonicalize().is_ok_and(|it| helpers.contains(&it)) && !own.contains_key(name);
            let is_skipped = suite.skip.iter().any(|pattern| WildMatch::new(pattern).matches(&name.to_string_lossy()));
            entry.depth() == 0
                || !(is_helper
                    || is_skipped
                    || Store::exists(entry.path())
                    || entry.file_name().as_encoded_bytes().starts_with(b"."))
        };
        let mut tests = Vec::new();
        for entry in
            walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_wanted)
        {
            let path = entry.map_err(|cause| Error::new(format!("cannot read the suite: {cause}")))?.into_path();
            let (name, extension) =
                (path.strip_prefix(folder).unwrap_or(&path), path.extension().unwrap_or_default().to_ascii_lowercase());
            let test = match own.get(name).or(SEQUENCES.iter().any(|it| extension == *it).then_some(&usual)) {
                _ if path.is_dir() => continue,
                _ if path.ends_with(SUITE_FILE) && path != file => {
                    refuse!(
                        "{} is a suite of its own: test its folder, and `skip` that in {}",
                        path.display(),
                        file.display()
                    )
                }
                Some((request, _)) if request.craft.as_os_str().is_empty() => {
                    refuse!("{} needs a craft: give --craft, or `craft` in {}", path.display(), file.display())
                }
                Some((request, terms)) => Test::Sequence(
                    Request { sequences: vec![path.clone()], ..request.clone() }.into(),
                    terms.clone().into(),
                ),
                None if extension == "rhai" => Test::Script(path.clone()),
                None => continue,
            };
            tests.push((name.display().to_string(), test));
        }
        if tests.is_empty() {
            refuse!("{} has no sequence and no script to test", folder.display());
        }
        let named = own.values().chain([&usual]).flat_map(|(request, _)| request.waivers.iter().chain(&request.from));
        let helpers = Vec::from_iter(helpers);
        let helpers = [files::sequences_in(&helpers), helpers].concat();
        let files = tests.iter().map(|(name, _)| folder.join(name)).chain(named.cloned()).chain(helpers).chain([file]);
        for file in files {
            files::guard::note_input(&file)?;
        }
        Ok(Self { tests, options })
    }

    /// Keeps those whose path has one of these in it.
    pub fn narrow(&mut self, parts: &[String]) -> Result<()> {
        if let Some(part) = parts.iter().find(|&part| self.tests.iter().all(|(name, _)| !name.contains(part))) {
            refuse!("no test has `{part}` in its name");
        }
        self.tests.retain(|(name, _)| parts.is_empty() || parts.iter().any(|part| name.contains(part)));
        Ok(())
    }

    fn run_one(&self, name: &str, test: &Test) -> Case {
        let Options { machine, limit, console, .. } = &self.options;
        let (began, console) = (Instant::now(), Arc::new(Quiet::new(console, Some(*limit), machine.threads)));
        let outcome = caught(|| match test {
            Test::Script(file) => {
                let machine = kernel::Settings { threads: 1, ..*machine };
                match debug::executive(Settings { machine, parameters: BTreeMap::new(), console: console.clone() })
                    .run_file(file)
                {
                    Err(error) if error.is_finding() => Ok(Outcome::Failed(error.to_string(), String::new())),
                    ran => ran.map(|()| Outcome::Passed),
                }
            }
            Test::Sequence(request, terms) => {
                let craft = prepare(request, console.clone(), debug::register);
                if craft.is_err() && terms.verdict == Some(Expected::Error) {
                    // The refusal must be the sequence's, and not that of a craft or a script that is amiss.
                    let bare = Request { sequences: Vec::new(), duration: Some(SECOND), ..(**request).clone() };
                    prepare(&bare, console.clone(), debug::register)?;
                }
                terms.judge(craft.and_then(|craft| craft.fly(&Keeping::default(), &mut |_, _| {})))
            }
        });
        let outcome = match outcome {
            _ if console.is_late() => Outcome::Error(format!("it passed its limit of {} s", limit.as_secs_f64())),
            outcome => outcome.unwrap_or_else(|error| Outcome::Error(error.to_string())),
        };
        Case { name: name.into(), outcome, output: String::new(), seconds: Some(began.elapsed().as_secs_f64()) }
    }

    /// Gives them in the order of their names. `tell` hears of each as it ends.
    pub fn run(&self, tell: impl Fn(&Case) + Sync) -> Result<Vec<Case>> {
        let cases = Mutex::new(BTreeMap::new());
        work_through(self.options.machine.threads, self.tests.iter().enumerate(), |(position, (name, test))| {
            let case = self.run_one(name, test);
            if self.options.console.is_interrupted() {
                return Err(Error::finding("interrupted"));
            }
            tell(cases.lock().entry(position).or_insert(case));
            Ok(())
        })?;
        Ok(cases.into_inner().into_values().collect())
    }
}
