//! Builds a campaign's craft before any run is flown, to check that the campaign fits the craft.
//!
//! The survey also finds what the runs need to know of the craft: its failure modes, the words in
//! which a bit can be flipped, and the files that it reads. Parameters can change all three, so
//! the craft is built in several *variants*, with different values of the parameters.
//!
//! A campaign's *identity* is a hash of everything that decides its results, by which stored
//! results are matched to it. A *fault* is a failure that is injected on purpose. A *measure* is a
//! value that is recorded for each run.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use flatsat_base::{Error, Result, files, refuse};
use flatsat_executive::Craft;
use flatsat_executive::failures::{Words, add_fault, failures};
use flatsat_validate::{Validation, prepare};
use serde_json::Value as Json;

use crate::Options;
use crate::definition::{Definition, FaultSpread, FaultTarget, Measure};
use crate::inputs::{Inputs, as_list, as_text, format_fault};
use crate::quiet_console::QuietConsole;
use crate::record::FORMAT_VERSION;
use crate::spread::Spread;

/// Besides the craft of the first run, variants are built with other values of each parameter. This
/// limits both the values that are tried for one parameter, and the variants that are kept.
const MAX_VARIANTS: usize = 16;

/// The most values that are tried for each part of a fault: its target, time and duration.
const MAX_TRIED_VALUES: usize = 1_000;

/// The hexadecimal digits of the hash that are kept as the campaign's identity.
const IDENTITY_DIGITS: usize = 16;

/// What is known of a campaign's craft before any run.
pub struct Survey {
    /// A hash of everything that decides the campaign's results.
    pub identity: String,
    /// The SHA-256 of each file that the runs are known to read.
    pub files: BTreeMap<PathBuf, String>,
    /// The words that each `flip` can hit, by the text of the `flip`.
    pub flip_targets: BTreeMap<String, Words>,
}

impl Survey {
    /// Checks the definition, and replaces each `any_failure` and `every_failure` in it by the
    /// craft's failure modes.
    pub fn new(definition: &mut Definition, options: &Options) -> Result<Self> {
        let mut script_hashes = Vec::new();
        for script in &definition.scripts {
            script_hashes.push(files::sha256(script)?);
        }
        let mut variants = Variants::build(definition, options)?;

        let mut flip_targets = BTreeMap::new();
        for fault in &mut definition.faults {
            variants.list_failure_modes(&mut fault.target)?;
            variants.check_fault(fault, &mut flip_targets)?;
        }
        for (name, measure) in &definition.measures {
            let checked = variants.inspect(|craft| check_measure(measure, craft));
            checked.map_err(|error| error.about(format!("the measure `{name}`")))?;
        }

        // The identity has the hashes in their order, so that two files cannot change places. It
        // has no paths, as they differ from one machine to the next.
        let mut hashes = script_hashes;
        hashes.extend(variants.file_hashes.iter().map(|(_, hash)| hash.clone()));
        Ok(Self {
            identity: identity(definition, options, &hashes)?,
            files: variants.file_hashes.into_iter().collect(),
            flip_targets,
        })
    }

    /// A file of this run's craft that has changed since the survey, if there is one.
    pub fn changed_file_of(&self, validation: &Validation) -> Result<Option<PathBuf>> {
        for (file, hash) in validation.file_hashes()? {
            if self
                .files
                .get(&file)
                .is_some_and(|surveyed| *surveyed != hash)
            {
                return Ok(Some(file));
            }
        }
        Ok(None)
    }

    /// Any file of the survey that has changed or gone since, if there is one.
    pub fn any_changed_file(&self) -> Option<PathBuf> {
        for (file, hash) in &self.files {
            if files::sha256(file).as_ref() != Ok(hash) {
                return Some(file.clone());
            }
        }
        None
    }
}

/// Stored results are matched to their campaign by this hash, so its layout must not change.
fn identity(definition: &Definition, options: &Options, file_hashes: &[String]) -> Result<String> {
    let flight = &definition.flight;
    let start = flight.start.map(|date| date.to_string());
    let epoch = flight.epoch.map(|date| date.to_string());
    let hashed = (
        env!("CARGO_PKG_VERSION"),
        FORMAT_VERSION,
        definition,
        (flight.duration, start, epoch),
        &options.parameters,
        file_hashes,
    );
    let json = serde_json::to_vec(&hashed).map_err(|cause| Error::new(cause.to_string()))?;
    Ok(files::sha256_of(&json)[..IDENTITY_DIGITS].into())
}

fn check_measure(measure: &Measure, craft: &Craft) -> Result<()> {
    let path = measure.path();
    let handle = craft.handle(path)?;
    let is_array = craft.machine.variable(handle).length.is_some() && handle.index().is_none();
    if is_array && measure.is_extreme() {
        refuse!("`{path}` is an array: give an index");
    }
    Ok(())
}

/// One value for each name. A *spread* is the values that an input takes over the runs, and its
/// *examples* are all its listed values, or one from the middle of its distribution.
fn first_examples(spreads: &BTreeMap<String, Spread>) -> BTreeMap<String, Json> {
    let first = |(name, spread): (&String, &Spread)| (name.clone(), spread.first_example());
    spreads.iter().map(first).collect()
}

/// The craft, built with various values of its parameters.
#[derive(Default)]
struct Variants {
    /// Each variant, built and ready to fly.
    crafts: Vec<Validation>,
    /// The SHA-256 of each file of each build, in the order of the builds.
    file_hashes: Vec<(PathBuf, String)>,
    input_warnings: BTreeSet<String>,
}

impl Variants {
    /// Builds the flight with the first value of each input, and then with one input changed at a
    /// time.
    fn build(definition: &Definition, options: &Options) -> Result<Self> {
        let Some(sequence_choices) = definition.sequences.listed_values() else {
            refuse!("`sequences` are names, a `grid` or `one_of`")
        };
        let first_inputs = Inputs {
            sequences: as_list(&sequence_choices[0]),
            set: first_examples(&definition.set),
            poke: first_examples(&definition.poke),
            ..Inputs::default()
        };
        let build = |inputs: &Inputs| {
            let time_limit = None;
            let concurrent_flights = 1;
            let console =
                QuietConsole::new(&options.environment.console, time_limit, concurrent_flights);
            let spec = definition.flight_spec(inputs, options);
            let environment = options.environment.with_console(console.clone());
            let craft = prepare(&spec, environment, flatsat_debug::register)?;
            Ok::<_, Error>((craft, console))
        };

        let mut variants = Self::default();
        for sequences in sequence_choices {
            let inputs = Inputs {
                sequences: as_list(sequences),
                ..first_inputs.clone()
            };
            let (craft, console) = build(&inputs)?;
            variants.note_files_and_warnings(&craft, &console)?;
            // Other sequences fly on the same craft, so only the first is kept.
            if variants.crafts.is_empty() {
                variants.crafts.push(craft);
            }
        }
        for (name, spread) in &definition.set {
            for value in spread.examples().into_iter().skip(1).take(MAX_VARIANTS) {
                let mut inputs = first_inputs.clone();
                inputs.set.insert(name.clone(), value);
                // A value that the craft refuses is an error only in the runs that have it.
                let Ok((craft, console)) = build(&inputs) else {
                    continue;
                };
                variants.note_files_and_warnings(&craft, &console)?;
                if variants.crafts.len() <= MAX_VARIANTS {
                    variants.crafts.push(craft);
                }
            }
        }
        for warning in &variants.input_warnings {
            options.environment.console.warn(warning);
        }
        Ok(variants)
    }

    fn note_files_and_warnings(
        &mut self,
        craft: &Validation,
        console: &QuietConsole,
    ) -> Result<()> {
        self.input_warnings
            .extend(console.input_warnings.lock().drain(..));
        self.file_hashes.extend(craft.file_hashes()?);
        Ok(())
    }

    /// Calls `look` on each variant, and returns the results that are not errors. If all are
    /// errors, it returns the first.
    fn inspect<T>(&self, look: impl Fn(&Craft) -> Result<T>) -> Result<Vec<T>> {
        let look_at = |variant: &Validation| look(&variant.simulation.craft);
        let results: Vec<Result<T>> = self.crafts.iter().map(look_at).collect();
        if results.iter().any(Result::is_ok) {
            Ok(results.into_iter().flatten().collect())
        } else {
            results.into_iter().collect()
        }
    }

    /// If the target stands for the craft's failure modes, replaces it by a list of the modes that
    /// any variant declares.
    fn list_failure_modes(&self, target: &mut FaultTarget) -> Result<()> {
        let FaultTarget::Named(Spread::Failures { under, is_grid }) = target else {
            return Ok(());
        };
        let declared = self.inspect(|craft| failures(craft, under.as_deref()))?;
        let mut seen = BTreeSet::new();
        let mut modes = Vec::new();
        for failure in declared.into_iter().flatten() {
            if seen.insert(failure.path.clone()) {
                modes.push(Json::from(failure.path));
            }
        }
        if modes.is_empty() {
            match under {
                Some(name) => refuse!("`{name}` declares no failure mode"),
                None => refuse!("the craft declares no failure mode"),
            }
        }
        let spread = if *is_grid {
            Spread::Grid(modes)
        } else {
            Spread::OneOf(modes)
        };
        *target = FaultTarget::Named(spread);
        Ok(())
    }

    /// Tries examples of a fault on the craft, changing one part of the fault at a time. For a bit
    /// flip, it also adds the words that can be hit to `flip_targets`.
    fn check_fault(
        &mut self,
        fault: &FaultSpread,
        flip_targets: &mut BTreeMap<String, Words>,
    ) -> Result<()> {
        let targets: Vec<String> = match &fault.target {
            FaultTarget::Named(names) => names.examples().iter().map(as_text).collect(),
            FaultTarget::BitFlip(target) => {
                let words = self
                    .inspect(|craft| Words::new(craft, target))?
                    .swap_remove(0);
                let (first_word, _) = words.word(0);
                let first_bit = format!("{first_word}.bit0");
                flip_targets.insert(target.clone(), words);
                vec![first_bit]
            }
        };
        let first_time = fault.at.first_example();
        // `clears` is how long the fault lasts, if it does not last to the end.
        let first_clears = fault.clears.as_ref().map(Spread::first_example);
        for target in targets.iter().take(MAX_TRIED_VALUES) {
            self.try_fault(&format_fault(target, &first_time, first_clears.as_ref()))?;
        }
        for time in fault.at.examples().iter().take(MAX_TRIED_VALUES) {
            self.try_fault(&format_fault(&targets[0], time, first_clears.as_ref()))?;
        }
        if let Some(durations) = &fault.clears {
            for clears in durations.examples().iter().take(MAX_TRIED_VALUES) {
                self.try_fault(&format_fault(&targets[0], &first_time, Some(clears)))?;
            }
        }
        Ok(())
    }

    /// Refuses a fault that no variant takes. A fault that only some variants take is an error in
    /// the runs of the others.
    fn try_fault(&mut self, fault: &str) -> Result<()> {
        let mut first_error = None;
        for variant in &mut self.crafts {
            match add_fault(&mut variant.simulation, fault) {
                Ok(()) => return Ok(()),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        match first_error {
            Some(error) => Err(error),
            None => Ok(()),
        }
    }
}
