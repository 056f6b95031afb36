//! Reads a starting state from the last packets of a downlink, by way of the craft's `state` hook.
//!
//! The *starting state* is the set of values that the user gives variables at time zero, when the
//! sequences start. The `state` *hook* is a function of the craft's script. It takes the latest
//! value of each telemetry parameter, and returns the values of variables.

use std::path::Path;

use flatsat_base::{Error, Result, refuse};
use flatsat_executive::{Simulation, from_json, to_json};
use flatsat_formats::dictionary::Dictionary;
use flatsat_formats::xtce::Packet;
use flatsat_formats::xtce::reading::{FileLayout, PacketReader};
use serde_json::{Map, Value as Json};

use super::{Source, StateFile, WrittenValue};
use crate::mission::Mission;

pub fn read(
    file: &Path,
    simulation: &mut Simulation,
    mission: &Mission,
    dictionary: &Dictionary,
) -> Result<StateFile> {
    let Some(hook) = &mission.state else {
        refuse!(
            "{} is taken for packets, as it is no .json file, and the craft's `mission` has no \
             `state` hook",
            file.display()
        );
    };
    let telemetry = from_json(&latest_values(file, simulation, dictionary)?)?;
    let returned = simulation
        .call(hook, &mut [telemetry])
        .map_err(|error| error.about(file.display()))?;
    let Json::Object(values) = to_json(&returned)? else {
        let error = Error::new("`state` must give a map from variables to values");
        return Err(hook.blame(error));
    };
    let mut state = StateFile::default();
    for (path, value) in values {
        add_value(&mut state, file, path, value);
    }
    Ok(state)
}

/// Adds what the hook has returned for a path. The keys of a nested map continue the path, and `()`
/// says that the packets lack the value.
fn add_value(state: &mut StateFile, file: &Path, path: String, value: Json) {
    match value {
        Json::Object(parts) => {
            for (key, part) in parts {
                add_value(state, file, format!("{path}.{key}"), part);
            }
        }
        Json::Null => state.missing_paths.push(path),
        value => state.values.push(WrittenValue {
            path,
            value,
            source: Source::Packets(file.into()),
        }),
    }
}

/// The last value of each parameter, by name.
fn latest_values(
    file: &Path,
    simulation: &Simulation,
    dictionary: &Dictionary,
) -> Result<Map<String, Json>> {
    let xtce = dictionary.downlink()?;
    let mut reader = PacketReader::open(
        file,
        FileLayout {
            xtce: &xtce,
            root: None,
            prefix: 0,
        },
    )?;
    let mut latest = Map::new();
    let mut keep_values = |_: &[u8], packet: &Packet| {
        for (parameter, field) in &packet.fields {
            let value = serde_json::to_value(&field.value).unwrap_or_default();
            latest.insert(xtce.parameters[*parameter].name.clone(), value);
        }
    };
    while reader.next(&mut keep_values)?.is_some() {}
    reader.finish(|warning| simulation.console.warn(&warning))?;
    if latest.is_empty() {
        refuse!("{} has no packets", file.display());
    }
    Ok(latest)
}
