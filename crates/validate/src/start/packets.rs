//! A starting state from the last packets of a downlink, by way of the craft's `state` hook.

use std::path::Path;

use serde_json::{Map, Value as Json};

use super::Written;
use super::merge::Source;
use crate::mission::Mission;
use flatsat_base::refuse;
use flatsat_base::{Error, Result};
use flatsat_executive::{Simulation, from_json, to_json};
use flatsat_formats::dictionary::Dictionary;
use flatsat_formats::xtce::reading::{Format, Reading};
use flatsat_formats::xtce::{Field, Packet};

/// The values that the packets give, and the paths of those that the hook says they lack.
pub fn read(
    file: &Path,
    simulation: &mut Simulation,
    mission: &Mission,
    dictionary: &Dictionary,
) -> Result<(Vec<Written>, Vec<String>)> {
    let Some(hook) = &mission.state else {
        refuse!(
            "{} is taken for packets, as it is no .json file, and the craft's `mission` has no `state` hook",
            file.display()
        )
    };
    let latest = latest_values(file, simulation, dictionary)?;
    let answer = simulation
        .call(hook, &mut [from_json(&latest)?])
        .map_err(|error| error.about(file.display()))?;
    let Json::Object(values) = to_json(&answer)? else {
        return Err(hook.blame(Error::new(
            "`state` must give a map from variables to values",
        )));
    };
    let mut written = Vec::new();
    let mut lacking = Vec::new();
    let mut waiting: Vec<_> = values.into_iter().rev().collect();
    while let Some((path, value)) = waiting.pop() {
        match value {
            Json::Object(parts) => {
                waiting.extend(
                    parts
                        .into_iter()
                        .rev()
                        .map(|(part, value)| (format!("{path}.{part}"), value)),
                );
            }
            Json::Null => lacking.push(path),
            value => written.push(Written {
                path,
                value,
                source: Source::Packets(file.into()),
            }),
        }
    }
    Ok((written, lacking))
}

/// The last value of each parameter, by name.
fn latest_values(
    file: &Path,
    simulation: &Simulation,
    dictionary: &Dictionary,
) -> Result<Map<String, Json>> {
    let xtce = dictionary.downlink()?;
    let mut latest = Map::new();
    let mut reading = Reading::open(
        file,
        Format {
            xtce: &xtce,
            root: None,
            prefix: 0,
        },
    )?;
    let mut keep = |_: &[u8], packet: &Packet| {
        for (parameter, Field { value, .. }) in &packet.fields {
            let value = serde_json::to_value(value).unwrap_or_default();
            latest.insert(xtce.parameters[*parameter].name.clone(), value);
        }
    };
    while reading.next(&mut keep)?.is_some() {}
    reading.finish(|warning| simulation.console.warn(&warning))?;
    if latest.is_empty() {
        refuse!("{} has no packets", file.display());
    }
    Ok(latest)
}
