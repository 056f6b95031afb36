//! A look at the craft before any run: what it can suffer, whether the campaign fits it, and which files it reads.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value as Json;

use super::Options;
use super::definition::{Definition, Fault, Harm, Measure};
use super::flights::Quiet;
use super::inputs::{Inputs, as_list, as_text, spell};
use super::record::VERSION;
use super::spread::Spread;
use flatsat_base::refuse;
use flatsat_base::{Error, Result, files};
use flatsat_debug as debug;
use flatsat_executive::Craft;
use flatsat_executive::failures::{Words, failures};
use flatsat_validate::{Validation, prepare};

/// Values of one input with which the craft is built, in case they bring in other files.
const MAX_VARIANTS: usize = 16;

/// Values of one part of a fault that are tried.
const MAX_TRIED: usize = 1_000;

pub struct Survey {
    pub identity: String,
    /// The SHA-256 of each that the runs are known to read.
    pub files: BTreeMap<PathBuf, String>,
    /// For each `flip`.
    pub words: BTreeMap<String, Words>,
}

fn first(spread: &Spread) -> Json {
    spread.examples().into_iter().next().unwrap_or_default()
}

/// Flights with no faults: one with each input's first value, and then each with one of them changed.
fn variants(definition: &Definition) -> Result<Vec<Inputs>> {
    let Some(sequences) = definition.sequences.listed() else {
        refuse!("`sequences` are names, a `grid` or `one_of`")
    };
    let firsts = |spreads: &BTreeMap<String, Spread>| {
        spreads
            .iter()
            .map(|(name, it)| (name.clone(), first(it)))
            .collect()
    };
    let (set, poke) = (firsts(&definition.set), firsts(&definition.poke));
    let base = Inputs {
        sequences: as_list(&sequences[0]),
        set,
        poke,
        ..Inputs::default()
    };
    let mut all = Vec::from_iter(sequences.iter().map(|it| Inputs {
        sequences: as_list(it),
        ..base.clone()
    }));
    for (name, spread) in &definition.set {
        for value in spread.examples().into_iter().skip(1).take(MAX_VARIANTS) {
            all.push_mut(base.clone()).set.insert(name.clone(), value);
        }
    }
    Ok(all)
}

/// What it gives for each of the crafts for which it can. It fails only if it does for all.
fn on_any<T>(crafts: &[Validation], look: impl Fn(&Craft) -> Result<T>) -> Result<Vec<T>> {
    let all = Vec::from_iter(crafts.iter().map(|craft| look(&craft.simulation.craft)));
    if all.iter().any(Result::is_ok) {
        Ok(all.into_iter().flatten().collect())
    } else {
        all.into_iter().collect()
    }
}

/// Lists the failure modes that it asks for, and checks that the craft can suffer it.
fn fit(
    Fault {
        harm, at, clears, ..
    }: &mut Fault,
    crafts: &mut [Validation],
    words: &mut BTreeMap<String, Words>,
) -> Result<()> {
    if let Harm::Fault(Spread::Failures { under, is_grid }) = harm {
        let (declared, mut seen) = (
            on_any(crafts, |craft| failures(craft, under.as_deref()))?,
            BTreeSet::new(),
        );
        let paths = declared.into_iter().flatten().map(|it| it.path);
        let modes = Vec::from_iter(
            paths
                .filter(|path| seen.insert(path.clone()))
                .map(Json::from),
        );
        if modes.is_empty() {
            refuse!(
                "{} declares no failure mode",
                under
                    .as_ref()
                    .map_or("the craft".into(), |name| format!("`{name}`"))
            );
        }
        *harm = Harm::Fault(if *is_grid {
            Spread::Grid(modes)
        } else {
            Spread::OneOf(modes)
        });
    }
    let harms = match harm {
        Harm::Fault(what) => Vec::from_iter(what.examples().iter().map(as_text)),
        Harm::Flip(target) => {
            let own = words
                .entry(target.clone())
                .insert_entry(on_any(crafts, |craft| Words::new(craft, target))?.swap_remove(0));
            vec![format!("{}.bit0", own.get().word(0).0)]
        }
    };
    let (time, remedy) = (first(at), clears.as_ref().map(first));
    let of_harms = harms
        .iter()
        .take(MAX_TRIED)
        .map(|what| spell(what, &time, remedy.as_ref()));
    let of_times = at
        .examples()
        .into_iter()
        .take(MAX_TRIED)
        .map(|at| spell(&harms[0], &at, remedy.as_ref()));
    let of_remedies = clears
        .iter()
        .flat_map(Spread::examples)
        .take(MAX_TRIED)
        .map(|it| spell(&harms[0], &time, Some(&it)));
    // What only some values of a parameter have is an error in the runs that lack it.
    let suffered = |fault: String| {
        let mut first_error = None;
        for craft in crafts.iter_mut() {
            match flatsat_executive::failures::add_fault(&mut craft.simulation, &fault) {
                Ok(()) => return Ok(()),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        first_error.map_or(Ok(()), Err)
    };
    of_harms
        .chain(of_times)
        .chain(of_remedies)
        .try_for_each(suffered)
}

impl Survey {
    pub fn make(definition: &mut Definition, options: &Options) -> Result<Self> {
        Self::look(definition, options).map_err(|error| definition.blame(error))
    }

    fn look(definition: &mut Definition, options: &Options) -> Result<Self> {
        let (mut crafts, mut words, mut files) = (Vec::new(), BTreeMap::new(), BTreeMap::new());
        // In their order, so that two files cannot change places. Their paths differ from one machine to the next.
        let mut hashes = definition
            .scripts
            .iter()
            .map(|file| files::sha256(file))
            .collect::<Result<Vec<_>>>()?;
        let mut warnings = BTreeSet::new();
        for (position, inputs) in variants(definition)?.iter().enumerate() {
            let console = Arc::new(Quiet::new(&options.environment.console, None, 1));
            match prepare(
                &definition.request(inputs, options),
                options.environment.with_console(console.clone()),
                debug::register,
            ) {
                Ok(craft) => {
                    warnings.extend(console.input_warnings.lock().drain(..));
                    let own = craft.hashes()?;
                    hashes.extend(own.iter().map(|(_, hash)| hash.clone()));
                    files.extend(own);
                    // Another sequence makes no other craft.
                    let is_other =
                        position == 0 || position >= definition.sequences.examples().len();
                    crafts.extend((is_other && crafts.len() <= MAX_VARIANTS).then_some(craft));
                }
                // A value that the craft refuses is an error in the runs that have it.
                Err(_) if position >= definition.sequences.examples().len() => {}
                Err(error) => return Err(error),
            }
        }
        for warning in &warnings {
            options.environment.console.warn(warning);
        }
        definition
            .faults
            .iter_mut()
            .try_for_each(|fault| fit(fault, &mut crafts, &mut words))?;
        for (name, measure) in &definition.measures {
            let path = measure.path();
            let check = |craft: &Craft| {
                let handle = craft.handle(path)?;
                let is_array =
                    craft.machine.variable(handle).length.is_some() && handle.index().is_none();
                if is_array && !matches!(measure, Measure::Last(_)) {
                    refuse!("`{path}` is an array: give an index");
                }
                Ok(())
            };
            on_any(&crafts, check).map_err(|error| error.about(format!("the measure `{name}`")))?;
        }
        let base = &definition.base;
        let flight = (
            base.duration,
            base.start.map(|it| it.to_string()),
            base.epoch.map(|it| it.to_string()),
        );
        let all = (
            env!("CARGO_PKG_VERSION"),
            VERSION,
            &*definition,
            flight,
            &options.parameters,
            hashes,
        );
        let all = serde_json::to_vec(&all).map_err(|cause| Error::new(cause.to_string()))?;
        Ok(Self {
            identity: files::sha256_of(&all)[..16].into(),
            files,
            words,
        })
    }

    /// Names a file of a craft that is not as it was.
    pub fn changed_file(&self, craft: &Validation) -> Result<Option<PathBuf>> {
        let differs = |(file, hash): &(PathBuf, String)| {
            self.files.get(file).is_some_and(|known| known != hash)
        };
        Ok(craft
            .hashes()?
            .into_iter()
            .find(differs)
            .map(|(file, _)| file))
    }

    /// Names any of its files that is not as it was.
    pub fn any_changed_file(&self) -> Option<PathBuf> {
        self.files
            .iter()
            .find(|(file, hash)| files::sha256(file).as_ref() != Ok(hash))
            .map(|(file, _)| file.clone())
    }
}
