//! The starting state: the values that `--state` and `--poke` give variables at time zero.

mod json;
mod merge;
mod packets;
mod trial;

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value as Json;

use self::merge::{Merged, Setting, Source};
use super::Request;
use super::mission::Mission;
use flatsat_base::refuse;
use flatsat_base::{Error, Result};
use flatsat_executive::{Craft, Simulation, checkpoint::is_checkpoint, from_json, to_value};
use flatsat_formats::dictionary::Dictionary;
use flatsat_formats::text::shown;
use flatsat_kernel::{Handle, Machine, Value, ValueType, Variable};

/// Each variable's path and value.
pub type Settings = Vec<(String, Value)>;

/// A device may keep a number as a whole count of billionths, or in single precision.
const ABSOLUTE_ROUNDING: f64 = 2e-9;
const RELATIVE_ROUNDING: f64 = f32::EPSILON as f64;

/// A value as the user wrote it.
struct Written {
    path: String,
    value: Json,
    source: Source,
}

/// The settings of `--state`, those of `--poke`, and then those that the craft says go with them.
pub fn settings(
    request: &Request,
    simulation: &mut Simulation,
    mission: &Mission,
    dictionary: &Dictionary,
) -> Result<Settings> {
    if request.from.is_some() && (request.state.is_some() || !request.pokes.is_empty()) {
        refuse!(
            "a flight that goes on from another has that one's state, and takes no `poke` or `state`"
        );
    }
    let mut written = Vec::new();
    let mut lacking = Vec::new();
    if let Some(file) = &request.state {
        if is_checkpoint(file) {
            refuse!("{} is a checkpoint: give it with --from", file.display());
        }
        if file
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
        {
            written = json::read(file)?;
        } else {
            (written, lacking) = packets::read(file, simulation, mission, dictionary)?;
        }
    }
    for (path, value) in &request.pokes {
        written.push(Written {
            path: path.clone(),
            value: value.clone(),
            source: Source::Poke,
        });
    }

    let mut merged = merge(simulation, written)?;
    merged.add_implied(simulation)?;
    if let Some(file) = &request.state {
        check_none_lacking(file, &lacking, &merged, &simulation.craft)?;
    }
    trial::check_scripted(simulation, &merged)?;
    Ok(merged.settings())
}

fn merge(simulation: &Simulation, written: Vec<Written>) -> Result<Merged> {
    let mut merged = Merged::default();
    let mut errors = Vec::new();
    for Written {
        path,
        value,
        source,
    } in written
    {
        let craft = &simulation.craft;
        let value = from_json(&value).and_then(|value| to_value(&value));
        let setting = value.and_then(|value| Setting::new(craft, &path, value, source.clone()));
        if let Err(error) = setting.and_then(|setting| merged.add_given(setting)) {
            errors.push(source.blame(&path, error));
        }
    }
    Error::gather(errors).map(|()| merged)
}

/// Refuses packets that lack a value, unless it has been given in another way.
fn check_none_lacking(
    file: &Path,
    lacking: &[String],
    merged: &Merged,
    craft: &Craft,
) -> Result<()> {
    let mut missing = Vec::new();
    for path in lacking {
        let handle = craft
            .handle(path)
            .map_err(|error| error.about(file.display()))?;
        let count = if handle.index().is_some() {
            1
        } else {
            usize::MAX
        };
        if !craft
            .machine
            .items_from(handle)
            .take(count)
            .all(|item| merged.has(item))
        {
            missing.push(format!("`{path}`"));
        }
    }
    if !missing.is_empty() {
        refuse!(
            "the last packets of {} lack a settled value of {}: give each with --poke PATH=VALUE",
            file.display(),
            missing.join(", ")
        );
    }
    Ok(())
}

/// Sets the values, at time zero, and refuses any that do not hold.
pub fn apply(simulation: &mut Simulation, settings: &Settings) -> Result<()> {
    let mut errors = Vec::new();
    // Twice over, as a device may take a mode only once its power is on.
    for (path, value) in settings.iter().chain(settings) {
        simulation.change(|craft| {
            let handle = craft.handle(path)?;
            set(&mut craft.machine, handle, value)
        })?;
    }
    let craft = &simulation.craft;
    for (path, value) in settings {
        if let Err(error) = read_back(&craft.machine, craft.handle(path)?, value) {
            errors.push(error.about(format!(
                "the starting value of `{}` did not hold",
                shown(path)
            )));
        }
    }
    Error::gather(errors)
}

/// A variable that only shows something else is left alone, so that reading it back tells whether that has been set.
fn set(machine: &mut Machine, handle: Handle, value: &Value) -> Result<()> {
    if machine.variable(handle).is_writable() && machine.copied_source(handle).is_none() {
        machine.poke(handle, value.clone())?;
    }
    Ok(())
}

fn read_back(machine: &Machine, handle: Handle, value: &Value) -> Result<()> {
    let variable = machine.variable(handle);
    for (item, wanted) in machine
        .items_from(handle)
        .zip(machine.fit(handle, value.clone())?)
    {
        let found = machine.peek(item);
        if is_same(variable, &found, &wanted) {
            continue;
        }
        let subject = item
            .index()
            .map_or("it".into(), |index| format!("item {index}"));
        match machine.copied_source(handle) {
            Some(source) => {
                refuse!(
                    "{subject} is {found}, not {wanted}, as it only follows `{}`",
                    machine.path(source)
                )
            }
            None => refuse!("{subject} was set to {wanted}, and reads back as {found}"),
        }
    }
    Ok(())
}

fn is_same(variable: &Variable, found: &Value, wanted: &Value) -> bool {
    match (found, wanted) {
        (Value::Real(found), Value::Real(wanted)) => {
            (found - wanted).abs()
                <= variable.starting.tolerance
                    + ABSOLUTE_ROUNDING
                    + RELATIVE_ROUNDING * wanted.abs()
        }
        _ => found == wanted,
    }
}

/// The devices' variables that could have been set and were not, or only in part, with their present values.
pub fn left_at_default(craft: &Craft, settings: &Settings) -> Vec<(String, Value)> {
    let machine = &craft.machine;
    let mut set_items = BTreeSet::new();
    for (path, value) in settings {
        let count = if let Value::List(items) = value {
            items.len()
        } else {
            1
        };
        if let Ok(handle) = craft.handle(path) {
            set_items.extend(machine.items_from(handle).take(count));
        }
    }
    let mut left = Vec::new();
    for (element, declaration) in machine.elements().iter().enumerate() {
        if declaration.is_processor() {
            continue;
        }
        for handle in machine.handles_of(element) {
            if is_device_state(craft, handle)
                && !machine
                    .items_from(handle)
                    .all(|item| set_items.contains(&item))
            {
                left.push((machine.path_of(handle), machine.peek(handle)));
            }
        }
    }
    left
}

/// Whether an operator would think of a variable as part of the craft's state.
fn is_device_state(craft: &Craft, handle: Handle) -> bool {
    let variable = craft.machine.variable(handle);
    // Those of a built-in kind are a memory's contents, or a chip's registers and buffers.
    let is_register = matches!(variable.value_type, ValueType::Unsigned { bits: 2.. })
        && !craft.is_scripted(handle.element());
    variable.is_writable()
        && !is_register
        && !variable.is_health()
        && !variable.starting.is_fault_switch
        && craft.machine.copied_source(handle).is_none()
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::prepare;
    use flatsat_executive::{Console, Notice, craft_path};

    struct Silent;

    impl Console for Silent {
        fn print(&self, _: &str) {}

        fn notice(&self, _: Notice) {}
    }

    fn paths_left(craft: &str, dynamics: bool, settings: &Settings) -> Vec<String> {
        let parameters = [("dynamics".into(), dynamics.to_string())].into();
        let scripts = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../scripts");
        let request = Request {
            craft: craft_path(&scripts.join(craft)).unwrap(),
            parameters,
            ..Request::default()
        };
        let validation = prepare(
            &request,
            flatsat_executive::Environment::new(Arc::new(Silent)),
            |_| {},
        )
        .unwrap();
        let craft = &validation.simulation.craft;
        left_at_default(craft, settings)
            .into_iter()
            .map(|(path, _)| path)
            .collect()
    }

    #[test]
    fn the_defaults_are_those_of_devices_and_not_of_computers_or_buses() {
        let settings = vec![
            ("power.camera".into(), 1_i64.into()),
            ("platform.cone".into(), 100.0.into()),
        ];
        let loads = [
            "spectrometer",
            "magnetometer",
            "recorder",
            "transmitter",
            "heater_a",
            "heater_b",
        ];
        let mut expected = vec!["prime.output".to_owned()];
        expected.extend(loads.map(|load| format!("power.{load}")));
        expected.extend(["recorder.mode", "recorder.tape", "platform.clock"].map(String::from));
        assert_eq!(paths_left("galileo", false, &settings), expected);
    }

    #[test]
    fn an_array_that_is_set_only_in_part_is_left_at_its_default() {
        let rates = Value::List(vec![0.0.into(); 3]);
        let settings = vec![
            ("body.omega".into(), rates),
            ("gyro.bias[1]".into(), 0.0.into()),
        ];
        let left = paths_left("cassini", true, &settings);
        for (path, is_left) in [
            ("body.omega", false),
            ("gyro.bias", true),
            ("body.joints.wheel_x.torque", false),
        ] {
            assert_eq!(
                left.contains(&path.to_owned()),
                is_left,
                "{path} in {left:?}"
            );
        }
        assert!(left.len() < 35, "{left:?}");
    }
}
