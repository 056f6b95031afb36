//! Reads `suite.toml`, which says how a suite's sequences are flown and what is expected of them.
//!
//! The keys at the top of the file apply to every sequence. A table `[sequences."NAME"]` has the
//! same keys for one sequence: it adds to the lists at the top, and overrides the other values.
//!
//! A *suite* is a folder of regression tests. A *sequence* is a file of timed commands, and to
//! *fly* it is to run it on an emulated craft under the craft's flight rules.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use flatsat_base::time::parse_duration;
use flatsat_base::{Error, Result, SourceLocation, files, refuse};
use flatsat_executive::{CRAFT_FILE, craft_beside};
use flatsat_formats::date::Date;
use flatsat_validate::FlightSpec;
use serde::Deserialize;
use serde_json::Value as Json;

use super::expectation::{Expectation, ExpectedVerdict};
use super::{Options, SUITE_FILE};
use crate::inputs::as_text;

/// The keys of the top of the file, or of one sequence's table, as they are written. Those from
/// `craft` to `seed` are options of `flatsat validate`, which [`FlightSpec`] describes.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Keys {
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
    /// The rules that must be broken. No other rule may be.
    broken: Option<BTreeSet<String>>,
    verdict: Option<ExpectedVerdict>,
    /// The hash of the state in which the flight must end.
    digest: Option<String>,
    /// Allowed only at the top of the file.
    skip: Vec<String>,
    /// Allowed only at the top of the file.
    sequences: BTreeMap<String, toml::Spanned<Keys>>,
}

/// How a sequence is flown, and what is expected of it.
#[derive(Clone)]
pub struct SequenceTest {
    pub flight: FlightSpec,
    pub expectation: Expectation,
}

/// The test that one `[sequences."NAME"]` describes.
pub struct SequenceTable {
    pub test: SequenceTest,
    pub location: SourceLocation,
}

/// The contents of `suite.toml`. A folder with no such file is read as if it had an empty one.
pub struct SuiteConfig {
    pub file: PathBuf,
    /// The patterns of the files that are not run.
    pub skip_patterns: Vec<String>,
    /// The test for a sequence that has no table.
    pub default_test: SequenceTest,
    /// By the path of the sequence within the suite's folder.
    pub tables: BTreeMap<PathBuf, SequenceTable>,
}

impl SuiteConfig {
    pub fn read(folder: &Path, options: &Options) -> Result<Self> {
        let file = folder.join(SUITE_FILE);
        let text = if file.exists() {
            files::read_text(&file)?
        } else {
            String::new()
        };
        let location_of = |offset: usize| SourceLocation {
            file: file.clone(),
            line: 1 + text[..offset].matches('\n').count(),
        };
        let top: Keys = toml::from_str(&text).map_err(|cause| {
            let offset = cause.span().map_or(0, |span| span.start);
            Error::new(cause.message()).or_at(&location_of(offset))
        })?;

        let mut tables = BTreeMap::new();
        for (name, table) in &top.sequences {
            let location = location_of(table.span().start);
            let refusal = |message: String| Error::new(message).or_at(&location);
            let keys = table.get_ref();
            if !folder.join(name).is_file() || !keys.skip.is_empty() || !keys.sequences.is_empty() {
                let message =
                    format!("`{name}` is no file of the folder, or has `skip` or `sequences`");
                return Err(refusal(message));
            }
            let test = SequenceTest::new(&[&top, keys], &file, options)
                .map_err(|error| error.or_at(&location))?;
            let components = Path::new(name).components();
            let path: PathBuf = components
                .filter(|part| *part != Component::CurDir)
                .collect();
            if tables.contains_key(&path) {
                return Err(refusal(format!("`{name}` has two tables")));
            }
            tables.insert(path, SequenceTable { test, location });
        }

        let default_test = SequenceTest::new(&[&top], &file, options)
            .map_err(|error| error.or_at(&location_of(0)))?;
        Ok(Self {
            file,
            skip_patterns: top.skip,
            default_test,
            tables,
        })
    }

    /// The flight of each table, and then the default flight.
    pub fn flights(&self) -> impl Iterator<Item = &FlightSpec> {
        let of_tables = self.tables.values().map(|table| &table.test.flight);
        of_tables.chain([&self.default_test.flight])
    }
}

impl SequenceTest {
    /// Applies each set of keys in turn. Their paths are relative to `suite_file`.
    fn new(layers: &[&Keys], suite_file: &Path, options: &Options) -> Result<Self> {
        let mut test = Self {
            flight: options.default_flight(),
            expectation: Expectation::default(),
        };
        test.flight.craft = choose_craft(layers, suite_file, options)?;
        for keys in layers {
            keys.apply_to_flight(&mut test.flight, suite_file)?;
            keys.apply_to_expectation(&mut test.expectation);
        }
        Ok(test)
    }
}

/// The craft of the command line, or else of the suite's file, or else of the suite's folder. The
/// path is empty if there is none, which is an error only if there is a sequence to fly.
fn choose_craft(layers: &[&Keys], suite_file: &Path, options: &Options) -> Result<PathBuf> {
    if let Some(craft) = &options.craft {
        return Ok(craft.clone());
    }
    if let Some(name) = layers.iter().rev().find_map(|keys| keys.craft.as_ref()) {
        return craft_beside(suite_file, name);
    }
    let craft_of_folder = suite_file.with_file_name(CRAFT_FILE);
    Ok(if craft_of_folder.exists() {
        craft_of_folder
    } else {
        PathBuf::new()
    })
}

impl Keys {
    fn apply_to_flight(&self, flight: &mut FlightSpec, suite_file: &Path) -> Result<()> {
        let resolve = |name: &PathBuf| files::beside(suite_file, name);
        flight.rules.extend(self.rules.iter().map(resolve));
        flight.monitors.extend(self.monitor.iter().map(resolve));
        flight.waivers.extend(self.waive.iter().map(resolve));
        flight.library.extend(self.library.iter().map(resolve));
        flight.faults.extend_from_slice(&self.faults);
        for (name, value) in &self.set {
            flight.parameters.insert(name.clone(), as_text(value));
        }
        if let Some(from) = &self.from {
            flight.from = Some(resolve(from));
        }
        if let Some(state) = &self.state {
            flight.state = Some(resolve(state));
        }
        if let Some(start) = &self.start {
            flight.start = Some(read_date(start)?);
        }
        if let Some(epoch) = &self.epoch {
            flight.epoch = Some(read_date(epoch)?);
        }
        if let Some(duration) = &self.duration {
            flight.duration = Some(parse_duration(duration)?);
        }
        if let Some(seed) = self.seed {
            flight.seed = seed;
        }
        Ok(())
    }

    fn apply_to_expectation(&self, expectation: &mut Expectation) {
        if self.verdict.is_some() {
            expectation.verdict = self.verdict;
        }
        if self.broken.is_some() {
            expectation.broken_rules.clone_from(&self.broken);
        }
        if self.digest.is_some() {
            expectation.digest.clone_from(&self.digest);
        }
    }
}

fn read_date(value: &toml::Value) -> Result<Date> {
    match value {
        toml::Value::String(text) => text.parse(),
        toml::Value::Datetime(date) => date.to_string().parse(),
        _ => refuse!("`start` and `epoch` are dates"),
    }
}
