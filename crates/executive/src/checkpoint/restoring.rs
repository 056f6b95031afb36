//! Restoring a checkpoint. The checkpoint is first read into a separate craft and checked. Only if
//! all of that succeeds does the new craft replace the simulation's.
//!
//! A *flight* is a run of the craft in which a sequence of commands is delivered and rules are
//! checked. If the checkpoint was saved during one, it also holds the state of the *driver*, the
//! object that delivers those commands.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use flatsat_base::time::Nanos;
use flatsat_base::{Result, files, refuse};
use flatsat_kernel::{Data, Machine, Registry, from_data};
use rhai::Dynamic;

use super::unpack::Unpacker;
use super::{Contents, ScriptValue, file};
use crate::building::HEAP_PER_MEMORY_BYTE;
use crate::caller::Caller;
use crate::craft::Craft;
use crate::history::Journal;
use crate::scripted;
use crate::simulation::Simulation;
use crate::simulation::driver::DriverState;
use crate::subscriptions::StoredSubscriptions;

/// A checkpoint's craft that has been read and checked.
pub struct Restored {
    /// The craft, at the instant at which it was saved.
    pub craft: Craft,
    /// Its time zero: the machine's instant from which scripts and reports count time.
    pub zero: Nanos,
    parameters: BTreeMap<String, String>,
}

impl Restored {
    /// The name of a parameter that the simulation's scripts have read, and that had a different
    /// value when the saved craft was built. Returns `None` if there is no such parameter.
    pub fn differing_parameter(&self, simulation: &Simulation) -> Option<String> {
        let parameters = &simulation.scripts.library.lock().parameters;
        parameters.first_differing(&self.parameters).cloned()
    }
}

/// Puts a checkpoint's craft in place of the simulation's, which is untouched if that fails.
pub fn restore(simulation: &mut Simulation, path: &Path) -> Result<()> {
    let log = simulation.close_log()?;
    let (restored, flight) = open(simulation, path, |saved| read_flight(simulation, saved))?;
    adopt(simulation, restored, flight)?;
    simulation.keep_closed_log(log);
    Ok(())
}

/// Restores what [`to_bytes`](super::to_bytes) gave, but with the simulation's own seed. Many
/// different runs can thus go on from one checkpoint.
pub fn restore_from_bytes(simulation: &mut Simulation, bytes: &[u8]) -> Result<()> {
    let (mut contents, checksum): (Contents, _) = file::read(bytes)?;
    contents.machine.seed = simulation.craft.machine.settings().seed;
    let (restored, flight) = unpack(simulation, contents, &checksum, |saved| {
        read_flight(simulation, saved)
    })?;
    adopt(simulation, restored, flight)
}

fn read_flight(simulation: &Simulation, saved: &Data) -> Result<DriverState> {
    match &simulation.driver {
        Some(driver) => driver.read(saved),
        None => refuse!("this program flies no sequences"),
    }
}

/// Reads a checkpoint, and leaves the simulation as it is. `read_flight` reads any flight in it.
pub(crate) fn open<F>(
    simulation: &Simulation,
    path: &Path,
    read_flight: impl FnOnce(&Data) -> Result<F>,
) -> Result<(Restored, Option<F>)> {
    // A script cannot restore while it is building an assembly, a named group of elements.
    simulation.craft.assemblies.check_idle()?;
    if simulation.caller != Caller::Script {
        refuse!("an event cannot restore the craft, as it is called in the middle of a run");
    }
    let bytes = files::read_bytes(path)?;
    file::read(&bytes)
        .and_then(|(contents, checksum)| unpack(simulation, contents, &checksum, read_flight))
        .map_err(|error| error.about(format!("cannot restore {}", path.display())))
}

fn unpack<F>(
    simulation: &Simulation,
    contents: Contents,
    checksum: &file::Checksum,
    read_flight: impl FnOnce(&Data) -> Result<F>,
) -> Result<(Restored, Option<F>)> {
    for (path, hash) in &contents.files {
        if files::sha256(path)? != *hash {
            refuse!("{} has changed since it was saved", path.display());
        }
    }
    // If this simulation saved the checkpoint itself, the restored closures capture the running
    // script's own variables again. Otherwise they get new variables.
    let mut captured: Vec<Dynamic> = match simulation.saved_captures.find(checksum) {
        Some(variables) => variables.to_vec(),
        None => {
            let new_variable = |_| Dynamic::UNIT.into_shared();
            contents.scripts.shared.iter().map(new_variable).collect()
        }
    };

    let unpacker = Unpacker::new(&simulation.scripts, &contents.scripts, &captured)?;
    let captured_values = unpacker.captured_values()?;
    let kinds: BTreeMap<String, ScriptValue> = unpacker.unpacking(|| from_data(&contents.kinds))?;
    let recipes = unpacker.unpacking(|| from_data(&contents.assemblies))?;
    let subscriptions: StoredSubscriptions =
        unpacker.unpacking(|| from_data(&contents.subscriptions))?;
    let events = unpacker.unpacking(|| from_data(&contents.events))?;
    let call_stacks: Vec<_> = match &contents.call_stacks {
        Some(saved) => unpacker.unpacking(|| from_data(saved))?,
        None => Vec::new(),
    };
    let flight = match &contents.flight {
        Some(saved) => Some(unpacker.unpacking(|| read_flight(saved))?),
        None => None,
    };

    // The scripted kinds have to be in the registry before the machine's elements are made.
    let settings = simulation.craft.machine.settings();
    let environment = &simulation.environment;
    let mut craft = Craft::new(Machine::new(environment.kinds.clone(), settings));
    for (name, definition) in kinds {
        scripted::define(&mut craft, &environment.kinds, &name, definition)?;
    }
    let registry = craft.machine.registry().clone();
    craft.machine = Machine::restored(&contents.machine, registry, settings)?;
    craft.machine.use_resources(environment.resources.clone());
    craft.subscriptions = subscriptions.attach_to(&mut craft.machine)?;
    craft.assemblies.recipes = recipes;
    craft.events = events;
    craft.call_stacks = call_stacks.into_iter().collect();
    craft.creation_sites = contents.creation_sites;
    craft.programs = contents.programs.into_iter().map(Arc::new).collect();

    // The variables may be those of the running script, so they are set only when all else is done.
    for (variable, value) in captured.iter_mut().zip(captured_values) {
        if let Some(mut variable) = variable.write_lock::<Dynamic>() {
            *variable = value;
        }
    }
    let restored = Restored {
        craft,
        zero: contents.zero,
        parameters: contents.parameters,
    };
    Ok((restored, flight))
}

/// Puts a checkpoint's craft and flight in place of the simulation's.
pub(crate) fn adopt(
    simulation: &mut Simulation,
    restored: Restored,
    flight: Option<DriverState>,
) -> Result<()> {
    let mut craft = restored.craft;
    let old_craft = &mut simulation.craft;
    simulation.traces.end_all(old_craft, "a restore")?;
    carry_over_definitions(old_craft, &mut craft, &simulation.environment.kinds)?;

    let old_memory = old_craft.machine.memory_size();
    let added_memory = craft.machine.memory_size().saturating_sub(old_memory);
    // The craft's memories must not count against the limit on what scripts allocate.
    simulation.excuse_heap(HEAP_PER_MEMORY_BYTE * added_memory);
    if let Some(history) = &mut simulation.history {
        history.start_anew(&mut craft.machine);
        history.journal = Journal::default();
    }
    simulation.craft = craft;
    simulation.time_zero().set(restored.zero);
    simulation.forget_later_stops();

    if let Some(flight) = flight {
        flight.restore();
        simulation.notices.start_keeping();
        let stop = simulation.with_flight(|flight| flight.stop_reason())?;
        simulation.notices.set_stop_before_history(stop.flatten());
    } else {
        if let Some(driver) = &simulation.driver {
            driver.clear();
        }
        simulation.notices.stop_keeping();
    }
    let parameters = &mut simulation.scripts.library.lock().parameters;
    parameters.add_saved(restored.parameters);
    Ok(())
}

/// Copies the kinds and assemblies that the running script has defined into the restored craft.
/// Where the checkpoint defines one of the same name, the checkpoint's is kept, as
/// `free_kind_name` fails for a name that is taken.
fn carry_over_definitions(
    old_craft: &Craft,
    craft: &mut Craft,
    native_kinds: &Registry,
) -> Result<()> {
    for (name, definition) in &old_craft.scripted_kinds {
        if craft.free_kind_name(name).is_ok() {
            scripted::define(craft, native_kinds, name, definition.clone())?;
        }
    }
    for (name, recipe) in &old_craft.assemblies.recipes {
        if craft.free_kind_name(name).is_ok() {
            let recipes = &mut craft.assemblies.recipes;
            recipes.insert(name.clone(), recipe.clone());
        }
    }
    Ok(())
}
