//! The starting state: the values that `--state` and `--poke` give variables at time zero.
//!
//! The values are read and merged when the flight is prepared. At time zero they are set and then
//! read back, so that a value which does not hold is refused.
//!
//! *Time zero* is the instant at which the sequences start, after the craft's boot. An *item* is
//! one index of an array, or the whole of any other variable.

mod json;
mod merge;
mod packets;
mod trial;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use flatsat_base::{Error, Result, SourceLocation, refuse};
use flatsat_executive::checkpoint::is_checkpoint;
use flatsat_executive::{Craft, Simulation, from_json, to_value};
use flatsat_formats::dictionary::Dictionary;
use flatsat_formats::text::shown;
use flatsat_kernel::{Handle, Machine, Value, ValueType, Variable};

use self::merge::{Assignment, MergedState};
use crate::FlightSpec;
use crate::mission::Mission;

/// Each variable's path and value.
pub type StartingValues = Vec<(String, Value)>;

/// A device may keep a number as a whole count of billionths, or in single precision. So a value
/// that is read back may differ by this much from the one that was set.
const ABSOLUTE_ROUNDING: f64 = 2e-9;
const RELATIVE_ROUNDING: f64 = f32::EPSILON as f64;

/// A value as the user has written it.
struct WrittenValue {
    path: String,
    value: serde_json::Value,
    source: Source,
}

/// Where a value was given.
#[derive(Clone)]
enum Source {
    /// A line of a JSON file.
    Line(SourceLocation),
    /// A file of packets.
    Packets(PathBuf),
    Poke,
}

impl Source {
    /// A value of a higher priority overrides one of a lower, as `--poke` overrides `--state`.
    fn priority(&self) -> u8 {
        match self {
            Self::Line(_) | Self::Packets(_) => 0,
            Self::Poke => 1,
        }
    }

    /// Adds to an error which value it is about, and where that was given.
    fn explain(&self, path: &str, error: Error) -> Error {
        let path = shown(path);
        // A craft's refusal is located in its script, but the user's line matters more.
        let error = error.with_locations_in_messages();
        match self {
            Self::Line(location) => error.about(format!("cannot set `{path}`")).or_at(location),
            Self::Packets(file) => error.about(format!("{}: cannot set `{path}`", file.display())),
            Self::Poke => error.about(format!("cannot poke `{path}`")),
        }
    }
}

/// What a file of `--state` has.
#[derive(Default)]
struct StateFile {
    values: Vec<WrittenValue>,
    /// The paths of the variables that its packets should have shown, and did not.
    missing_paths: Vec<String>,
}

/// The values of `--state`, those of `--poke`, and then those that the craft says go with them.
pub fn read(
    spec: &FlightSpec,
    simulation: &mut Simulation,
    mission: &Mission,
    dictionary: &Dictionary,
) -> Result<StartingValues> {
    if spec.from.is_some() && (spec.state.is_some() || !spec.pokes.is_empty()) {
        refuse!(
            "a flight that goes on from another has that one's state, and takes no `poke` or \
             `state`"
        );
    }
    let StateFile {
        mut values,
        missing_paths,
    } = match &spec.state {
        Some(file) => read_state_file(file, simulation, mission, dictionary)?,
        None => StateFile::default(),
    };
    for (path, value) in &spec.pokes {
        values.push(WrittenValue {
            path: path.clone(),
            value: value.clone(),
            source: Source::Poke,
        });
    }

    let mut state = merge(&simulation.craft, &values)?;
    state.add_implied(simulation)?;
    if let Some(file) = &spec.state {
        refuse_missing_values(file, &missing_paths, &state, &simulation.craft)?;
    }
    let assignments = state.assignments_in_force();
    // A script's element may take a value and then not keep it, so it is tried on a copy of the
    // craft.
    trial::check_scripted_elements(simulation, &assignments)?;
    let values = assignments.into_iter();
    Ok(values
        .map(|(assignment, value)| (assignment.path.clone(), value))
        .collect())
}

fn read_state_file(
    file: &Path,
    simulation: &mut Simulation,
    mission: &Mission,
    dictionary: &Dictionary,
) -> Result<StateFile> {
    if is_checkpoint(file) {
        refuse!("{} is a checkpoint: give it with --from", file.display());
    }
    let extension = file.extension().unwrap_or_default();
    if extension.eq_ignore_ascii_case("json") {
        return Ok(StateFile {
            values: json::read(file)?,
            missing_paths: Vec::new(),
        });
    }
    packets::read(file, simulation, mission, dictionary)
}

fn merge(craft: &Craft, values: &[WrittenValue]) -> Result<MergedState> {
    let mut state = MergedState::default();
    let mut add = |written: &WrittenValue| {
        let value = to_value(&from_json(&written.value)?)?;
        state.add_given(Assignment::new(
            craft,
            &written.path,
            value,
            written.source.clone(),
        )?)
    };
    let mut errors = Vec::new();
    for written in values {
        if let Err(error) = add(written) {
            errors.push(written.source.explain(&written.path, error));
        }
    }
    Error::gather(errors)?;
    Ok(state)
}

/// Refuses packets that lack a value, unless that has been given in another way.
fn refuse_missing_values(
    file: &Path,
    missing_paths: &[String],
    state: &MergedState,
    craft: &Craft,
) -> Result<()> {
    let mut still_missing = Vec::new();
    for path in missing_paths {
        let handle = craft
            .handle(path)
            .map_err(|error| error.about(file.display()))?;
        let is_given = match handle.index() {
            Some(_) => state.has(handle),
            None => craft.machine.items_from(handle).all(|item| state.has(item)),
        };
        if !is_given {
            still_missing.push(format!("`{path}`"));
        }
    }
    if !still_missing.is_empty() {
        refuse!(
            "the last packets of {} lack a settled value of {}: give each with --poke PATH=VALUE",
            file.display(),
            still_missing.join(", ")
        );
    }
    Ok(())
}

/// Sets the values, at time zero, and refuses any that do not hold.
pub fn apply(simulation: &mut Simulation, values: &StartingValues) -> Result<()> {
    // Each is set twice, as a device may take a mode only once its power is on.
    for (path, value) in values.iter().chain(values) {
        simulation.change(|craft| {
            let handle = craft.handle(path)?;
            set_variable(&mut craft.machine, handle, value)
        })?;
    }
    let craft = &simulation.craft;
    let mut errors = Vec::new();
    for (path, value) in values {
        if let Err(error) = read_back(&craft.machine, craft.handle(path)?, value) {
            let subject = format!("the starting value of `{}` did not hold", shown(path));
            errors.push(error.about(subject));
        }
    }
    Error::gather(errors)
}

/// A variable that is read-only, or is a copy of another, is not written. Reading it back later
/// then tells whether its source has been given the right value.
fn set_variable(machine: &mut Machine, handle: Handle, value: &Value) -> Result<()> {
    if machine.variable(handle).is_writable() && machine.copied_source(handle).is_none() {
        machine.poke(handle, value.clone())?;
    }
    Ok(())
}

/// Fails unless the variable has this value.
fn read_back(machine: &Machine, handle: Handle, value: &Value) -> Result<()> {
    let variable = machine.variable(handle);
    let wanted_items = machine.fit(handle, value.clone())?;
    for (item, wanted) in machine.items_from(handle).zip(wanted_items) {
        let found = machine.peek(item);
        if is_same_value(variable, &found, &wanted) {
            continue;
        }
        let subject = match item.index() {
            Some(index) => format!("item {index}"),
            None => "it".into(),
        };
        if let Some(source) = machine.copied_source(handle) {
            let source = machine.path(source);
            refuse!("{subject} is {found}, not {wanted}, as it only follows `{source}`");
        }
        refuse!("{subject} was set to {wanted}, and reads back as {found}");
    }
    Ok(())
}

fn is_same_value(variable: &Variable, found: &Value, wanted: &Value) -> bool {
    let (Value::Real(found), Value::Real(wanted)) = (found, wanted) else {
        return found == wanted;
    };
    let tolerance =
        variable.starting.tolerance + ABSOLUTE_ROUNDING + RELATIVE_ROUNDING * wanted.abs();
    (found - wanted).abs() <= tolerance
}

/// The devices' variables that could have been set and were not, or only in part, with their
/// present values.
pub fn left_at_default(craft: &Craft, values: &StartingValues) -> StartingValues {
    let machine = &craft.machine;
    let mut set_items = BTreeSet::new();
    for (path, value) in values {
        let count = match value {
            Value::List(items) => items.len(),
            _ => 1,
        };
        if let Ok(handle) = craft.handle(path) {
            set_items.extend(machine.items_from(handle).take(count));
        }
    }

    let mut defaults = Vec::new();
    for (id, element) in machine.elements().iter().enumerate() {
        if element.is_processor() {
            continue;
        }
        for handle in machine.handles_of(id) {
            let is_wholly_set = || {
                machine
                    .items_from(handle)
                    .all(|item| set_items.contains(&item))
            };
            if is_device_state(craft, handle) && !is_wholly_set() {
                defaults.push((machine.path_of(handle), machine.peek(handle)));
            }
        }
    }
    defaults
}

/// Whether an operator would think of a variable as part of the craft's state.
fn is_device_state(craft: &Craft, handle: Handle) -> bool {
    let variable = craft.machine.variable(handle);
    // In a built-in element, a word is a memory's contents, or a chip's register or buffer.
    let is_word = matches!(variable.value_type, ValueType::Unsigned { bits: 2.. });
    let is_register = is_word && !craft.is_scripted(handle.element());
    // Health variables and fault switches serve only to fail an element or to switch it off.
    variable.is_writable()
        && !is_register
        && !variable.is_health()
        && !variable.starting.is_fault_switch
        && craft.machine.copied_source(handle).is_none()
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use flatsat_executive::{Console, Environment, Notice};

    use super::*;
    use crate::prepare;

    struct SilentConsole;

    impl Console for SilentConsole {
        fn print(&self, _: &str) {}

        fn notice(&self, _: Notice) {}
    }

    fn paths_left_at_default(
        craft: &str,
        has_dynamics: bool,
        values: &StartingValues,
    ) -> Vec<String> {
        let scripts = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../scripts");
        let spec = FlightSpec {
            craft: scripts.join(craft),
            parameters: [("dynamics".into(), has_dynamics.to_string())].into(),
            ..FlightSpec::default()
        };
        let environment = Environment::new(Arc::new(SilentConsole));
        let validation = prepare(&spec, environment, |_| {}).unwrap();
        let defaults = left_at_default(&validation.simulation.craft, values);
        defaults.into_iter().map(|(path, _)| path).collect()
    }

    #[test]
    fn the_defaults_are_those_of_devices_and_not_of_computers_or_buses() {
        let values = vec![
            ("power.camera".into(), 1_i64.into()),
            ("platform.cone".into(), 100.0.into()),
        ];
        let expected = [
            "prime.output",
            "power.spectrometer",
            "power.magnetometer",
            "power.recorder",
            "power.transmitter",
            "power.heater_a",
            "power.heater_b",
            "recorder.mode",
            "recorder.tape",
            "platform.clock",
        ];
        assert_eq!(paths_left_at_default("galileo", false, &values), expected);
    }

    #[test]
    fn an_array_that_is_set_only_in_part_is_left_at_its_default() {
        let rates = Value::List(vec![0.0.into(); 3]);
        let values = vec![
            ("body.omega".into(), rates),
            ("gyro.bias[1]".into(), 0.0.into()),
        ];
        let paths = paths_left_at_default("cassini", true, &values);
        let is_listed = |path: &str| paths.iter().any(|listed| listed == path);
        assert!(is_listed("gyro.bias"), "{paths:?}");
        assert!(!is_listed("body.omega"), "{paths:?}");
        assert!(!is_listed("body.joints.wheel_x.torque"), "{paths:?}");
        assert!(paths.len() < 35, "{paths:?}");
    }
}
