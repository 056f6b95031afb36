//! `--state`: the values that variables have at time zero, from JSON or from the last packets of a downlink.

use std::path::Path;

use serde_json::{Map, Value as Json};

use super::Request;
use super::mission::Mission;
use crate::error::refuse;
use crate::executive::{Host, from_json, is_checkpoint, to_json, to_value};
use crate::formats::dictionary::Dictionary;
use crate::formats::text::shown;
use crate::formats::xtce::reading::{Format, Reading};
use crate::kernel::Value;
use crate::{Error, Place, Result, files};

/// Each variable's path and value.
pub type Settings = Vec<(String, Value)>;

/// Those of `--state`, and then those of `--poke`.
pub fn settings(request: &Request, host: &Host, mission: &Mission, dictionary: &Dictionary) -> Result<Settings> {
    let mut all = request.state.as_deref().map_or(Ok(Vec::new()), |file| read(file, host, mission, dictionary))?;
    if request.from.is_some() && !request.pokes.is_empty() {
        refuse!("a flight that goes on from another has that one's state, and takes no `poke`");
    }
    for (path, value) in &request.pokes {
        let value =
            setting(host, path, value).map_err(|error| error.about(format!("cannot poke `{}`", shown(path))))?;
        all.push((path.clone(), value));
    }
    Ok(all)
}

/// Sets the values, at time zero.
pub fn apply(host: &Host, settings: &Settings) -> Result<()> {
    // Twice over, as a device may take a mode only once its power is on.
    for (path, value) in settings.iter().chain(settings) {
        host.change(|world| world.machine.poke(world.handle(path)?, value.clone()))?;
    }
    Ok(())
}

fn read(path: &Path, host: &Host, mission: &Mission, dictionary: &Dictionary) -> Result<Settings> {
    if is_checkpoint(path) {
        refuse!("{} is a checkpoint: give it with --from", path.display());
    }
    let (text, given) = if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
        let text = files::read_text(path)?;
        let given = serde_json::from_str(&text)
            .map_err(|cause| Error::at(path, cause.line().max(1), format!("expected a JSON object: {cause}")))?;
        (text, given)
    } else {
        (String::new(), from_packets(path, host, mission, dictionary)?)
    };
    let (mut settings, mut errors, mut waiting) =
        (Settings::new(), Vec::new(), Vec::from_iter(given.into_iter().map(|(key, value)| (key.clone(), key, value))));
    while let Some((name, key, value)) = waiting.pop() {
        if let Json::Object(parts) = value {
            waiting.extend(parts.into_iter().map(|(part, value)| (format!("{name}.{part}"), part, value)));
            continue;
        }
        let placed = |error: Error| match text.lines().position(|line| line.contains(&format!("\"{key}\""))) {
            Some(line) => error.or_at(&Place { file: path.into(), line: line + 1 }),
            None => error.about(path.display()),
        };
        match setting(host, &name, &value) {
            Ok(value) => settings.push((name, value)),
            Err(error) => errors.push(placed(error.about(format!("cannot set `{}`", shown(&name))))),
        }
    }
    settings.reverse();
    Error::gather(errors.into_iter().rev()).map(|()| settings)
}

fn setting(host: &Host, name: &str, value: &Json) -> Result<Value> {
    let (world, value) = (host.world()?, to_value(&from_json(value)?)?);
    world.machine.admit(world.handle(name)?, value.clone()).map(|_| value)
}

fn from_packets(path: &Path, host: &Host, mission: &Mission, dictionary: &Dictionary) -> Result<Map<String, Json>> {
    let Some(hook) = &mission.state else {
        refuse!(
            "{} is taken for packets, as it is no .json file, and the craft's `mission` has no `state` hook",
            path.display()
        )
    };
    let (xtce, mut latest) = (dictionary.downlink()?, Map::new());
    let mut reading = Reading::open(path, Format { xtce: &xtce, root: None, prefix: 0 })?;
    let mut keep = |_: &[u8], packet: &crate::formats::xtce::Packet| {
        let value = |(id, field): &(usize, crate::formats::xtce::Field)| {
            (xtce.parameters[*id].name.clone(), serde_json::to_value(&field.value).unwrap_or_default())
        };
        latest.extend(packet.fields.iter().map(value));
    };
    while reading.next(&mut keep)?.is_some() {}
    reading.finish(|warning| host.console.warn(&warning))?;
    if latest.is_empty() {
        refuse!("{} has no packets", path.display());
    }
    match to_json(&hook.call(None, [from_json(&latest)?])?)? {
        Json::Object(settings) => Ok(settings),
        _ => Err(hook.blame(Error::new("`state` must give a map from variables to values"))),
    }
}
