//! Checkpoints: a craft with all that scripts have attached to it, saved to a file and restored in any process.

pub mod file;
mod pack;
mod packed;
mod unpack;

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rhai::{Dynamic, Engine, NativeCallContext};
use serde::{Deserialize, Serialize};

pub use self::file::{check_destination, is_checkpoint};
pub use self::pack::address_of;
use super::assemblies::Assembly;
use super::callback::Origin;
use super::errors::{Outcome, file_of};
use super::events::Events;
use super::host::Host;
use super::monitors::Monitors;
use super::pilot::Pilot;
use super::scripted;
use super::symbols::Program;
use super::world::World;
use flatsat_base::refuse;
use flatsat_base::time::Nanos;
use flatsat_base::{Result, SourceLocation, files};
use flatsat_kernel::{Data, Machine, SavedMachine, from_data, to_data};

/// How many of its own checkpoints a script can restore with its variables still tied to its closures.
const REMEMBERED: usize = 64;

/// A value with functions in it, and where a script handed it over.
#[derive(Clone, Serialize, Deserialize)]
pub struct Handed {
    #[serde(
        serialize_with = "pack::pack_value",
        deserialize_with = "unpack::unpack_value"
    )]
    pub value: Dynamic,
    pub origin: Origin,
}

/// The captured variables of the latest checkpoints that this process has saved.
#[derive(Default)]
pub(super) struct Remembered(VecDeque<(file::Checksum, Vec<Dynamic>)>);

#[derive(Serialize, Deserialize)]
struct Contents {
    /// The version of Flatsat, for whoever looks into the file.
    written_by: String,
    zero: Nanos,
    parameters: BTreeMap<String, String>,
    machine: SavedMachine,
    /// The SHA-256 of each file that an element reads when it is made.
    files: BTreeMap<PathBuf, String>,
    places: Vec<Option<SourceLocation>>,
    programs: Vec<Program>,
    scripts: packed::Tables,
    /// The rest hold functions, which need `scripts`.
    kinds: Data,
    assemblies: Data,
    monitors: Data,
    events: Data,
    flight: Option<Data>,
}

/// A checkpoint that has been read and checked.
pub struct Restored {
    pub world: World,
    pub pilot: Option<Box<dyn Pilot>>,
    pub zero: Nanos,
    parameters: BTreeMap<String, String>,
}

pub(super) fn register(engine: &mut Engine, host: &Arc<Host>) {
    let own = host.clone();
    engine.register_fn(
        "save",
        move |context: NativeCallContext, file: &str| -> Outcome {
            let path = files::beside(&file_of(&context), file);
            files::guard::check_not_reserved(&path)?;
            Ok(own.save(&path)?)
        },
    );
    let own = host.clone();
    engine.register_fn(
        "restore",
        move |context: NativeCallContext, file: &str| -> Outcome {
            Ok(own.restore(&files::beside(&file_of(&context), file))?)
        },
    );
}

/// Those that they read when they are made.
pub fn files_of_elements(machine: &mut Machine) -> Result<Vec<PathBuf>> {
    let (registry, mut paths) = (machine.registry().clone(), Vec::new());
    for element in machine.elements() {
        for option in &registry.kind(&element.kind)?.file_options {
            paths.push(element.options.get::<PathBuf>(option)?);
        }
    }
    Ok(paths)
}

impl Host {
    pub fn save(&self, path: &Path) -> Result<()> {
        check_destination(path)?;
        let (contents, shared) = self
            .as_of_now(|| self.contents())
            .map_err(|error| error.about("cannot save"))?;
        let (bytes, checksum) = file::seal(&contents)?;
        files::write(path, &bytes)?;
        let remembered = &mut self.remembered.lock().0;
        remembered.truncate(REMEMBERED - 1);
        remembered.push_front((checksum, shared));
        Ok(())
    }

    /// What `save` would write.
    pub fn checkpoint(&self) -> Result<Vec<u8>> {
        Ok(file::seal(&self.as_of_now(|| self.contents())?.0)?.0)
    }

    /// Restores that, but keeps this craft's seed.
    pub fn restore_with_own_seed(&self, bytes: &[u8]) -> Result<()> {
        let settings = self.world()?.machine.settings();
        self.adopt(self.unpack(bytes, settings, Some(settings.seed))?)
    }

    /// Whether anything so far has depended on the seed.
    pub fn has_drawn(&self) -> Result<bool> {
        self.world()
            .map(|world| world.has_flipped || world.machine.has_used_random())
    }

    fn contents(&self) -> Result<(Contents, Vec<Dynamic>)> {
        self.take_stock()?;
        let world = &mut *self.world()?;
        world.assemblies.check_idle()?;
        let machine = world.machine.saved()?;
        world.monitors.note_untold(&world.machine);
        let ((kinds, assemblies, monitors, events, flight), scripts, shared) =
            pack::packing(self, || {
                let flight = self
                    .pilot()?
                    .as_ref()
                    .map(|pilot| pilot.saved())
                    .transpose()?;
                let (kinds, assemblies) =
                    (to_data(&world.kinds)?, to_data(&world.assemblies.recipes)?);
                Ok((
                    kinds,
                    assemblies,
                    to_data(&world.monitors)?,
                    to_data(&world.events)?,
                    flight,
                ))
            })?;
        let hashed = |path: PathBuf| files::sha256(&path).map(|hash| (path, hash));
        let contents = Contents {
            written_by: env!("CARGO_PKG_VERSION").into(),
            zero: self.zero(),
            parameters: self.parameters.lock().given().clone(),
            machine,
            files: files_of_elements(&mut world.machine)?
                .into_iter()
                .map(hashed)
                .collect::<Result<_>>()?,
            places: world.places.clone(),
            programs: world
                .programs
                .iter()
                .map(|program| Program::clone(program))
                .collect(),
            scripts,
            kinds,
            assemblies,
            monitors,
            events,
            flight,
        };
        Ok((contents, shared))
    }

    /// Puts a checkpoint's craft in place of this one, which is untouched if that fails.
    pub fn restore(&self, path: &Path) -> Result<()> {
        let restored = self.open_checkpoint(path)?;
        self.adopt(restored)
    }

    /// Puts a checkpoint's craft in place of this one.
    pub fn adopt(
        &self,
        Restored {
            mut world,
            pilot,
            zero,
            parameters,
        }: Restored,
    ) -> Result<()> {
        let (mut own, mut own_pilot) = (self.world()?, self.pilot()?);
        self.end_errands(&mut own, "a restore")?;
        self.journal
            .lock()
            .iter_mut()
            .for_each(|journal| *journal = Default::default());
        // Kinds that only the script has defined stay.
        for (name, handed) in &own.kinds {
            if world.free_kind_name(name).is_ok() {
                scripted::define(self, &mut world, name, handed.clone())?;
            }
        }
        for (name, recipe) in std::mem::take(&mut own.assemblies.recipes) {
            if world.free_kind_name(&name).is_ok() {
                world.assemblies.recipes.insert(name, recipe);
            }
        }
        let memory = world
            .machine
            .memory_size()
            .saturating_sub(own.machine.memory_size());
        self.excuse_heap(super::building::HEAP_PER_BYTE * memory);
        world.history = own
            .history
            .take()
            .map(|history| history.begun_again(&mut world.machine));
        (*own, *own_pilot) = (world, pilot);
        self.keep_notices(own_pilot.is_some());
        self.set_zero(zero);
        self.parameters.lock().add(parameters);
        Ok(())
    }

    /// A parameter that this craft has read, and of which a checkpoint's craft had another value.
    pub fn other_parameter(&self, restored: &Restored) -> Option<String> {
        self.parameters
            .lock()
            .differing(&restored.parameters)
            .cloned()
    }

    /// Reads a checkpoint, beside the craft.
    pub fn open_checkpoint(&self, path: &Path) -> Result<Restored> {
        let world = self.world()?;
        world.assemblies.check_idle()?;
        if world.events.is_calling() || self.pilot().is_err() {
            refuse!("an event cannot restore the craft, as it is called in the middle of a run");
        }
        let (settings, bytes) = (world.machine.settings(), files::read_bytes(path)?);
        drop(world);
        self.unpack(&bytes, settings, None)
            .map_err(|error| error.about(format!("cannot restore {}", path.display())))
    }

    fn unpack(
        &self,
        bytes: &[u8],
        settings: flatsat_kernel::Settings,
        seed: Option<u64>,
    ) -> Result<Restored> {
        let (mut contents, checksum): (Contents, _) = file::read(bytes)?;
        contents.machine.seed = seed.unwrap_or(contents.machine.seed);
        for (path, hash) in &contents.files {
            if files::sha256(path)? != *hash {
                refuse!("{} has changed since it was saved", path.display());
            }
        }
        let remembered = self
            .remembered
            .lock()
            .0
            .iter()
            .find(|(own, _)| *own == checksum)
            .map(|(_, it)| it.clone());
        let fresh = || {
            contents
                .scripts
                .shared
                .iter()
                .map(|_| Dynamic::UNIT.into_shared())
                .collect()
        };
        let mut shared: Vec<Dynamic> = remembered.unwrap_or_else(fresh);
        let ((kinds, recipes, monitors, events, pilot), values) =
            unpack::unpacking(self, &contents.scripts, &shared, || {
                let kinds: BTreeMap<String, Handed> = from_data(&contents.kinds)?;
                let recipes: BTreeMap<String, Assembly> = from_data(&contents.assemblies)?;
                let (monitors, events): (Monitors, Events) =
                    (from_data(&contents.monitors)?, from_data(&contents.events)?);
                Ok((
                    kinds,
                    recipes,
                    monitors,
                    events,
                    contents
                        .flight
                        .as_ref()
                        .map(|it| self.revive_pilot(it))
                        .transpose()?,
                ))
            })?;
        let mut world = World::new(Machine::new(flatsat_elements::built_in_kinds(), settings));
        kinds
            .into_iter()
            .try_for_each(|(name, handed)| scripted::define(self, &mut world, &name, handed))?;
        world.machine = Machine::restored(
            &contents.machine,
            world.machine.registry().clone(),
            settings,
        )?;
        (world.assemblies.recipes, world.monitors, world.events) = (recipes, monitors, events);
        (world.places, world.programs) = (
            contents.places,
            contents.programs.into_iter().map(Arc::new).collect(),
        );
        world.monitors.attach(&mut world.machine)?;
        for (variable, value) in shared.iter_mut().zip(values) {
            if let Some(mut variable) = variable.write_lock::<Dynamic>() {
                *variable = value;
            }
        }
        Ok(Restored {
            world,
            pilot,
            zero: contents.zero,
            parameters: contents.parameters,
        })
    }
}
