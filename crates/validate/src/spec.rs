//! The description of a flight: which craft flies which sequences, under which rules, from which
//! state, and for how long.
//!
//! Whatever flies a craft (the command line, a campaign, a suite, the debug adapter, or a Rust
//! program) first makes a [`FlightSpec`].
//!
//! A *flight* is one run of the emulated spacecraft, the *craft*, under its flight rules. *Time
//! zero* is the instant at which the sequences start, after the craft's boot.

use std::collections::BTreeMap;
use std::path::PathBuf;

use flatsat_base::time::Nanos;
use flatsat_base::{Result, files};
use flatsat_executive::{Environment, Settings, Simulation, craft_path, load_image};
use flatsat_formats::date::Date;
use flatsat_kernel::Engine;
use serde::{Deserialize, Serialize};

use crate::Jitter;

/// Everything that describes one flight.
///
/// In its serde form, the keys are named as in a campaign's file and in `suite.toml`. Dates,
/// durations and the jitter are written as text, and any key may be left out.
///
/// ```
/// use flatsat_validate::FlightSpec;
///
/// let spec: FlightSpec = toml::from_str(
///     r#"
///     craft = "craft.rhai"
///     sequences = ["flyby.seqn"]
///     faults = ["camera.off@20s"]
///     duration = "90 min"
///     "#,
/// )?;
/// assert_eq!(spec.duration, Some(90 * 60 * 1_000_000_000));
/// # Ok::<(), toml::de::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FlightSpec {
    /// The craft: the name of a built-in one, a script, or a folder with a `craft.rhai`.
    pub craft: PathBuf,
    /// The sequences to fly at once.
    pub sequences: Vec<PathBuf>,
    /// Scripts of further rules. They are run after the craft's script.
    pub rules: Vec<PathBuf>,
    /// Scripts of further monitors. They are run after the scripts of rules.
    #[serde(rename = "monitor")]
    pub monitors: Vec<PathBuf>,
    /// TOML files of waivers.
    #[serde(rename = "waive")]
    pub waivers: Vec<PathBuf>,
    /// Folders of the sequences that `@ACTIVATE` and `@LOAD` name.
    pub library: Vec<PathBuf>,
    /// The values that the craft's scripts read with `parameter`.
    #[serde(rename = "set")]
    pub parameters: BTreeMap<String, String>,
    /// Pairs of a memory's name and an image to load over its contents before the run.
    #[serde(rename = "load")]
    pub images: Vec<(String, PathBuf)>,

    /// A checkpoint of the end of an earlier flight, from which this flight goes on.
    pub from: Option<PathBuf>,
    /// A file of the values that variables have at time zero: JSON, or a downlink's packets.
    pub state: Option<PathBuf>,
    /// Pairs of a variable's path and its value at time zero. They override `state`.
    #[serde(rename = "poke")]
    pub pokes: Vec<(String, serde_json::Value)>,
    /// The date at which a sequence starts, unless its first step has a date.
    #[serde(with = "optional_text")]
    pub start: Option<Date>,
    /// The date from which the sequences' epoch-relative times, their `E` tags, count.
    #[serde(with = "optional_text")]
    pub epoch: Option<Date>,
    /// How long to fly from time zero. With none, the flight ends once the craft has come to rest
    /// after its last command.
    #[serde(with = "optional_duration")]
    pub duration: Option<Nanos>,

    /// The faults to inject, each as `--fault` takes it.
    pub faults: Vec<String>,
    /// The range from which each timed command is given a random delay.
    #[serde(with = "optional_text")]
    pub jitter: Option<Jitter>,
    /// The seed of the elements' random streams.
    pub seed: u64,

    /// The variables for which the report is to have a [range](crate::report::Report::range_of).
    pub measured: Vec<String>,
    /// Whether to keep every change of device state, for
    /// [`Report::write_events`](crate::report::Report::write_events).
    pub keeps_events: bool,
    /// Whether to keep plots and the hashes of files, for
    /// [`Report::write_html`](crate::report::Report::write_html).
    pub keeps_plots: bool,

    /// How processors run their code. It changes speed only.
    pub engine: Engine,
    /// How many threads to use, or `None` for one on each core. It changes speed only.
    pub threads: Option<usize>,
    /// The longest simulated time for which the parts of the craft may run apart, before all are
    /// brought to the same instant. It changes speed only.
    #[serde(with = "optional_duration")]
    pub slice: Option<Nanos>,
}

impl FlightSpec {
    /// A flight of one sequence on a craft, with everything else at its default.
    pub fn new(craft: impl Into<PathBuf>, sequence: impl Into<PathBuf>) -> Self {
        Self {
            craft: craft.into(),
            sequences: vec![sequence.into()],
            ..Self::default()
        }
    }

    /// Whether a craft is named. A shell can be opened with none, but a flight needs one.
    pub fn has_craft(&self) -> bool {
        !self.craft.as_os_str().is_empty()
    }

    /// The scripts of rules and of monitors, in the order in which they are run.
    pub fn extra_scripts(&self) -> impl Iterator<Item = &PathBuf> {
        self.rules.iter().chain(&self.monitors)
    }

    /// The files that this description names, and the sequences of its libraries. The files that
    /// its scripts import are known only once those have been run.
    pub fn input_files(&self) -> Vec<PathBuf> {
        let mut inputs = self.sequences.clone();
        inputs.extend(self.extra_scripts().cloned());
        inputs.extend(self.from.clone());
        inputs.extend(self.state.clone());
        match craft_path(&self.craft) {
            Ok(script) => inputs.push(script),
            // A file that is no craft may be a program that `diff --cpu` runs alone.
            Err(_) if self.craft.is_file() => inputs.push(self.craft.clone()),
            // A craft that does not exist is refused when it is built.
            Err(_) => {}
        }
        inputs.extend(self.images.iter().map(|(_, image)| image.clone()));
        inputs.extend(files::sequences_in(&self.library));
        inputs.extend_from_slice(&self.waivers);
        inputs
    }

    /// The settings of a simulation that is to run this flight's scripts.
    pub fn simulation_settings(&self, environment: Environment) -> Settings {
        let mut settings = Settings::new(environment);
        settings.parameters = self.parameters.clone();
        if let Some(threads) = self.threads {
            settings.machine.threads = threads.max(1);
        }
        settings.machine.slice = self.slice.filter(|&slice| slice > 0);
        settings.machine.seed = self.seed;
        settings.machine.engine = self.engine;
        settings
    }

    /// Loads the [`images`](Self::images) into a simulation's craft.
    pub fn load_images(&self, simulation: &mut Simulation) -> Result<()> {
        for (memory, file) in &self.images {
            load_image(simulation, memory, file)?;
        }
        Ok(())
    }
}

/// Stores an optional value as the text that the command line takes for it.
mod optional_text {
    use std::fmt::Display;
    use std::str::FromStr;

    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    pub fn serialize<T: Display, S: Serializer>(
        value: &Option<T>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        value.as_ref().map(T::to_string).serialize(serializer)
    }

    pub fn deserialize<'de, T: FromStr<Err: Display>, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Option<T>, D::Error> {
        let text = Option::<String>::deserialize(deserializer)?;
        let parsed = text.as_deref().map(T::from_str).transpose();
        parsed.map_err(de::Error::custom)
    }
}

/// Stores an optional number of nanoseconds as text with a unit, such as `90 min`.
mod optional_duration {
    use flatsat_base::time::{Nanos, parse_duration, time_as_argument};
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    pub fn serialize<S: Serializer>(
        duration: &Option<Nanos>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        let text = duration.map(|duration| time_as_argument(duration as i64));
        text.serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Option<Nanos>, D::Error> {
        let text = Option::<String>::deserialize(deserializer)?;
        let parsed = text.as_deref().map(parse_duration).transpose();
        parsed.map_err(de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_description_is_the_same_after_being_written_and_read() {
        let spec = FlightSpec {
            parameters: [("dynamics".into(), "true".into())].into(),
            images: vec![("ram".into(), "patch.hex".into())],
            pokes: vec![("tank.level".into(), json!(99.5))],
            start: Some("2031-02-03T04:05:06.5".parse().unwrap()),
            duration: Some(1_500_000_001),
            // The 7 is the seed of the delays.
            jitter: Some("-1s..2s,7".parse().unwrap()),
            seed: 9,
            engine: Engine::Interpreter,
            ..FlightSpec::new("galileo", "flyby.seqn")
        };
        let written = serde_json::to_value(&spec).unwrap();
        assert_eq!(written["jitter"], "-1s..2s,7");
        assert_eq!(written["engine"], "interpreter");
        assert_eq!(serde_json::from_value::<FlightSpec>(written).unwrap(), spec);
    }

    #[test]
    fn an_unknown_key_or_a_wrong_duration_is_refused() {
        let error_of = |json| {
            serde_json::from_value::<FlightSpec>(json)
                .unwrap_err()
                .to_string()
        };
        assert!(error_of(json!({ "sequenecs": [] })).contains("unknown field `sequenecs`"));
        assert!(error_of(json!({ "duration": "soon" })).contains("soon"));
    }
}
