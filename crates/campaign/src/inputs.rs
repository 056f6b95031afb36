//! The inputs that make one run of a campaign differ from the others.
//!
//! They follow from the campaign's seed and the run's number alone. A fault is kept as text, in the
//! form that `--fault` takes: `TARGET@TIME`, or `TARGET@TIME,CLEARS`.
//!
//! A *fault* is a failure that is injected on purpose. `CLEARS` is how long it lasts. A *spread*
//! says how one input varies from run to run, and a *grid* is a spread that takes each of its
//! values in turn. *Time zero* is the instant at which the sequences start, after the craft's boot.

use std::collections::BTreeMap;

use flatsat_base::files;
use flatsat_base::time::{MICROSECOND, Nanos, parse_time, time_as_argument};
use flatsat_executive::failures::Words;
use flatsat_validate::{FlightSpec, Jitter};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::definition::{Definition, FaultSpread, FaultTarget};
use crate::random::RandomNumbers;
use crate::spread::Spread;
use crate::{Campaign, Options};

/// The values that were chosen for one run.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Inputs {
    /// The seed of the craft's random streams.
    pub seed: u64,
    /// The sequences to fly, as the campaign's file names them.
    pub sequences: Vec<String>,
    /// The craft's parameters, by name.
    pub set: BTreeMap<String, Json>,
    /// The values of variables at time zero, by path.
    pub poke: BTreeMap<String, Json>,
    /// The jitter of the commands, as `--jitter` takes it.
    pub jitter: Option<String>,
    /// The faults in time order, each as `--fault` takes it.
    pub faults: Vec<String>,
}

/// The inputs of a run, with what is needed to judge it.
pub struct DrawnInputs {
    pub inputs: Inputs,
    /// The faults whose times the author of the campaign chose, and which were not left to chance.
    pub faults_with_fixed_times: Vec<String>,
}

/// A JSON value as text. A string loses its quotes.
pub fn as_text(value: &Json) -> String {
    match value {
        Json::String(text) => text.clone(),
        _ => value.to_string(),
    }
}

/// The items of a JSON array as text. Any other value is taken for a list of one.
pub fn as_list(value: &Json) -> Vec<String> {
    match value {
        Json::Array(items) => items.iter().map(as_text).collect(),
        _ => vec![as_text(value)],
    }
}

/// Writes a fault as `--fault` takes it. A distribution can give any time, so the fault is made to
/// begin no earlier than time zero, and to last at least a microsecond.
pub fn format_fault(target: &str, at: &Json, clears: Option<&Json>) -> String {
    let at = format_time(at, 0);
    match clears {
        Some(clears) => format!("{target}@{at},{}", format_time(clears, MICROSECOND)),
        None => format!("{target}@{at}"),
    }
}

/// A value that is not a time is left as it is, to be refused when the fault is added.
fn format_time(value: &Json, minimum: Nanos) -> String {
    let text = as_text(value);
    match parse_time(&text) {
        Ok(time) => time_as_argument(time.max(minimum as i64)),
        Err(_) => text,
    }
}

/// The part of a fault that says what it breaks.
pub fn fault_target(fault: &str) -> &str {
    fault.rsplit_once('@').map_or(fault, |(target, _)| target)
}

/// When a fault begins, from time zero.
pub fn fault_time(fault: &str) -> Nanos {
    let Some((_, times)) = fault.rsplit_once('@') else {
        return 0;
    };
    let start = times.split_once(',').map_or(times, |(start, _)| start);
    parse_time(start).unwrap_or(0).max(0) as Nanos
}

/// Draws the values of one run.
struct Sampler<'a> {
    run_seed: u64,
    /// Selects the values of the grids. It starts as the run's number, and each grid takes its
    /// index out of it: see [`Spread::draw`].
    grid_position: u64,
    /// For each `flip` in the campaign's file, the words of memory or variables in which it may
    /// flip a bit.
    flip_targets: &'a BTreeMap<String, Words>,
}

impl Sampler<'_> {
    /// `purpose` names the input, and so selects its random numbers.
    fn draw(&mut self, spread: &Spread, purpose: &str) -> Json {
        let random = RandomNumbers::new(self.run_seed, purpose);
        spread.draw(&random, &mut self.grid_position)
    }

    /// Draws each value of the campaign's map that is called `key`.
    fn draw_map(
        &mut self,
        key: &str,
        spreads: &BTreeMap<String, Spread>,
    ) -> BTreeMap<String, Json> {
        let mut values = BTreeMap::new();
        for (name, spread) in spreads {
            values.insert(name.clone(), self.draw(spread, &format!("{key} {name}")));
        }
        values
    }

    /// Returns `None` if chance leaves the fault out of this run.
    fn draw_fault(&mut self, fault: &FaultSpread, purpose: &str) -> Option<String> {
        // The indices of the fault's own random numbers.
        const CHANCE: usize = 0;
        const WORD: usize = 1;
        const BIT: usize = 2;

        // The trailing space is hashed with the name, so removing it would change the draws.
        let random = RandomNumbers::new(self.run_seed, &format!("{purpose} "));
        let at = self.draw(&fault.at, &format!("{purpose} at"));
        let clears = fault
            .clears
            .as_ref()
            .map(|clears| self.draw(clears, &format!("{purpose} clears")));
        let target = match &fault.target {
            FaultTarget::Named(names) => as_text(&self.draw(names, &format!("{purpose} what"))),
            FaultTarget::BitFlip(target) => {
                let words = &self.flip_targets[target];
                let (path, bits) = words.word(random.below(WORD, words.count()));
                format!("{path}.bit{}", random.below(BIT, bits.into()))
            }
        };
        if random.fraction(CHANCE) >= fault.chance {
            return None;
        }
        Some(format_fault(&target, &at, clears.as_ref()))
    }
}

impl Definition {
    /// The flight of a run that has these inputs.
    pub fn flight_spec(&self, inputs: &Inputs, options: &Options) -> FlightSpec {
        let mut spec = self.flight.clone();
        for name in &inputs.sequences {
            spec.sequences
                .push(files::tidy(files::beside(&self.file, name)));
        }
        for (name, value) in &inputs.set {
            spec.parameters.insert(name.clone(), as_text(value));
        }
        for measure in self.measures.values() {
            if measure.is_extreme() {
                spec.measured.push(measure.path().into());
            }
        }
        spec.pokes = inputs.poke.clone().into_iter().collect();
        spec.jitter = inputs.jitter.as_ref().and_then(|text| text.parse().ok());
        spec.faults = inputs.faults.clone();
        spec.seed = inputs.seed;
        spec.engine = options.engine;
        // The campaign's threads each fly a run of their own.
        spec.threads = Some(1);
        spec
    }
}

impl Campaign {
    /// The inputs of the run that has this number.
    pub fn inputs(&self, run: u64) -> Inputs {
        self.draw_inputs(run).inputs
    }

    /// The flight of a run that has these inputs.
    pub fn flight_spec(&self, inputs: &Inputs) -> FlightSpec {
        self.definition.flight_spec(inputs, &self.options)
    }

    pub(crate) fn draw_inputs(&self, run: u64) -> DrawnInputs {
        let definition = &self.definition;
        let run_seed = RandomNumbers::new(definition.seed, &format!("run {run}")).seed();
        let mut sampler = Sampler {
            run_seed,
            grid_position: run,
            flip_targets: &self.survey.flip_targets,
        };

        // The faults are drawn first, so that their grids change fastest. Runs that differ only in
        // their faults then follow each other, and can share checkpoints.
        let mut faults = Vec::new();
        let mut faults_with_fixed_times = Vec::new();
        for (entry, spread) in definition.faults.iter().enumerate() {
            for repeat in 0..spread.count {
                let Some(fault) = sampler.draw_fault(spread, &format!("fault {entry} {repeat}"))
                else {
                    continue;
                };
                if !spread.at.is_random() {
                    faults_with_fixed_times.push(fault.clone());
                }
                faults.push(fault);
            }
        }
        faults.sort_by_cached_key(|fault| fault_time(fault));

        let poke = sampler.draw_map("poke", &definition.poke);
        let set = sampler.draw_map("set", &definition.set);
        let sequences = as_list(&sampler.draw(&definition.sequences, "sequences"));
        let jitter = definition.jitter.map(|[least, most]| Jitter {
            least,
            most,
            seed: Some(run_seed),
        });
        let inputs = Inputs {
            seed: if definition.same_noise {
                definition.seed
            } else {
                run_seed
            },
            sequences,
            set,
            poke,
            jitter: jitter.map(|jitter| jitter.to_string()),
            faults,
        };
        DrawnInputs {
            inputs,
            faults_with_fixed_times,
        }
    }
}
