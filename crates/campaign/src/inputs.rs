//! What makes one run differ from the others. It follows from the campaign's seed and the run's number alone.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::definition::{Definition, Fault, Harm, Measure};
use super::spread::{Dice, Spread};
use super::{Campaign, Options};
use flatsat_base::files;
use flatsat_base::time::{MICROSECOND, Nanos, parse_time, time_as_argument};
use flatsat_executive::failures::Words;
use flatsat_kernel as kernel;
use flatsat_validate::{Jitter, Request};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Inputs {
    /// That of the craft's random streams.
    pub seed: u64,
    /// As the campaign's file names them.
    pub sequences: Vec<String>,
    pub set: BTreeMap<String, Json>,
    pub poke: BTreeMap<String, Json>,
    /// These two are as their options take them.
    pub jitter: Option<String>,
    pub faults: Vec<String>,
}

/// Text without its quotes.
pub fn as_text(value: &Json) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), String::from)
}

pub fn as_list(value: &Json) -> Vec<String> {
    value.as_array().map_or_else(
        || vec![as_text(value)],
        |items| items.iter().map(as_text).collect(),
    )
}

/// A fault as `--fault` takes it. A time that was drawn before time zero is time zero, and it lasts at least a microsecond.
pub fn spell(what: &str, at: &Json, clears: Option<&Json>) -> String {
    let at_least = |least: Nanos, time: &Json| {
        parse_time(&as_text(time)).map_or_else(
            |_| as_text(time),
            |time| time_as_argument(time.max(least as i64)),
        )
    };
    let remedy = clears.map(|it| format!(",{}", at_least(MICROSECOND, it)));
    format!("{what}@{}{}", at_least(0, at), remedy.unwrap_or_default())
}

/// What a fault harms, and when.
pub fn parts(fault: &str) -> (&str, Nanos) {
    let (what, rest) = fault.rsplit_once('@').unwrap_or((fault, ""));
    (
        what,
        parse_time(rest.split(',').next().unwrap_or(rest)).map_or(0, |time| time.max(0) as Nanos),
    )
}

impl Definition {
    /// A run's inputs, and those of its faults whose times are set and not drawn. `words` are those that each `flip`
    /// can hit.
    pub fn draw(&self, run: u64, words: &BTreeMap<String, Words>) -> (Inputs, Vec<String>) {
        let (seed, mut position) = (Dice::new(self.seed, &format!("run {run}")).seed(), run);
        let mut value = |spread: &Spread, purpose: String| {
            spread.value(&Dice::new(seed, &purpose), &mut position)
        };
        // The faults' grids turn fastest, so that runs which share a beginning come together.
        let (mut faults, mut set_faults) = (Vec::new(), Vec::new());
        for (
            number,
            Fault {
                harm,
                at,
                clears,
                chance,
                count,
            },
        ) in self.faults.iter().enumerate()
        {
            let is_time_set = matches!(at, Spread::Fixed(_) | Spread::Grid(_));
            for turn in 0..*count {
                let purpose = |part: &str| format!("fault {number} {turn} {part}");
                let (dice, at) = (Dice::new(seed, &purpose("")), value(at, purpose("at")));
                let clears = clears
                    .as_ref()
                    .map(|clears| value(clears, purpose("clears")));
                let what = match harm {
                    Harm::Fault(what) => as_text(&value(what, purpose("what"))),
                    Harm::Flip(target) => {
                        let (path, bits) = words[target].word(dice.below(1, words[target].count()));
                        format!("{path}.bit{}", dice.below(2, bits.into()))
                    }
                };
                if dice.share(0) < *chance {
                    let fault = spell(&what, &at, clears.as_ref());
                    if is_time_set {
                        set_faults.push(fault.clone());
                    }
                    faults.push(fault);
                }
            }
        }
        faults.sort_by_cached_key(|fault| parts(fault).1);
        let [poke, set] = [("poke", &self.poke), ("set", &self.set)].map(|(key, spreads)| {
            spreads
                .iter()
                .map(|(name, spread)| (name.clone(), value(spread, format!("{key} {name}"))))
                .collect()
        });
        let inputs = Inputs {
            seed: if self.same_noise { self.seed } else { seed },
            sequences: as_list(&value(&self.sequences, "sequences".into())),
            set,
            poke,
            jitter: self.jitter.map(|[least, most]| {
                Jitter {
                    least,
                    most,
                    seed: Some(seed),
                }
                .to_string()
            }),
            faults,
        };
        (inputs, set_faults)
    }

    pub fn request(&self, inputs: &Inputs, options: &Options) -> Request {
        let extreme = |measure: &&Measure| !matches!(measure, Measure::Last(_));
        Request {
            sequences: inputs
                .sequences
                .iter()
                .map(|name| files::tidy(files::beside(&self.file, name)))
                .collect(),
            parameters: inputs
                .set
                .iter()
                .map(|(name, value)| (name.clone(), as_text(value)))
                .collect(),
            pokes: inputs.poke.clone().into_iter().collect(),
            jitter: inputs
                .jitter
                .as_ref()
                .and_then(|jitter| jitter.parse().ok()),
            faults: inputs.faults.clone(),
            measured: self
                .measures
                .values()
                .filter(extreme)
                .map(Measure::path)
                .cloned()
                .collect(),
            machine: kernel::Settings {
                threads: 1,
                seed: inputs.seed,
                engine: options.engine,
                ..self.base.machine
            },
            ..self.base.clone()
        }
    }
}

impl Campaign {
    pub fn inputs(&self, run: u64) -> Inputs {
        self.definition.draw(run, &self.survey.words).0
    }

    /// What `validate` would be asked for those inputs.
    pub fn request(&self, inputs: &Inputs) -> Request {
        self.definition.request(inputs, &self.options)
    }
}
