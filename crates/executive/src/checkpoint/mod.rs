//! Checkpoints: a craft with all that scripts have attached to it, saved to a file and restored in
//! any process.
//!
//! Scripts' functions are the hard part. A closure is stored as its script's text, its position
//! there, and the values that it has captured. `pack` and `unpack` do that, `packed` has the stored
//! form, and `file` the envelope around it all.
//!
//! A *flight* is a run of the craft in which a sequence of commands is delivered and rules are
//! checked. A checkpoint that is saved during a flight holds the state of the flight too.

mod file;
mod pack;
mod packed;
mod restoring;
mod unpack;

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};

use flatsat_base::time::Nanos;
use flatsat_base::{Result, SourceLocation, files};
use flatsat_kernel::{Data, Machine, SavedMachine, to_data};
use rhai::{Dynamic, Engine, NativeCallContext};
use serde::{Deserialize, Serialize};

use self::file::Checksum;
pub use self::file::{check_destination, is_checkpoint, seal};
use self::pack::Packer;
pub use self::pack::address_of;
pub use self::restoring::{Restored, restore, restore_from_bytes};
pub(crate) use self::restoring::{adopt, open};
use crate::caller::with_simulation;
use crate::scripting::{Origin, beside_script};
use crate::simulation::Simulation;
use crate::symbols::Program;

/// How many of a simulation's latest checkpoints [`SavedCaptures`] remembers.
const MAX_SAVED_CAPTURES: usize = 64;

/// A script's value that may have functions in it, and the place in the script that passed it to
/// Flatsat.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ScriptValue {
    #[serde(
        serialize_with = "pack::pack_value",
        deserialize_with = "unpack::unpack_value"
    )]
    pub value: Dynamic,
    pub origin: Origin,
}

/// For each of the latest checkpoints that a simulation has saved, the captured variables in it.
///
/// When a script restores one of these, the restored closures capture the very same variables, so
/// that the script still sees what its monitors count.
#[derive(Default)]
pub(crate) struct SavedCaptures(VecDeque<(Checksum, Vec<Dynamic>)>);

impl SavedCaptures {
    fn add(&mut self, checksum: Checksum, variables: Vec<Dynamic>) {
        self.0.truncate(MAX_SAVED_CAPTURES - 1);
        self.0.push_front((checksum, variables));
    }

    fn find(&self, checksum: &Checksum) -> Option<&[Dynamic]> {
        let (_, variables) = self.0.iter().find(|(saved, _)| saved == checksum)?;
        Some(variables)
    }
}

/// What a checkpoint holds.
#[derive(Serialize, Deserialize)]
struct Contents {
    /// The version of Flatsat, for whoever looks into the file.
    written_by: String,
    /// Time zero, the machine's instant from which scripts and reports count time.
    zero: Nanos,
    parameters: BTreeMap<String, String>,
    machine: SavedMachine,
    /// The SHA-256 of each file that an element reads when it is created.
    files: BTreeMap<PathBuf, String>,
    /// For each element, the line of script that created it.
    #[serde(rename = "places")]
    creation_sites: Vec<Option<SourceLocation>>,
    programs: Vec<Program>,
    scripts: packed::Tables,
    // The fields below hold scripts' functions, which refer to the tables in `scripts`. So they
    // stay undecoded `Data` until those tables have been unpacked.
    kinds: Data,
    assemblies: Data,
    #[serde(rename = "monitors")]
    subscriptions: Data,
    events: Data,
    flight: Option<Data>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    call_stacks: Option<Data>,
}

pub(crate) fn register(engine: &mut Engine) {
    engine.register_fn("save", |context: NativeCallContext, file: &str| {
        with_simulation(|simulation| {
            let path = beside_script(&context, file);
            files::guard::check_not_reserved(&path)?;
            save(simulation, &path)
        })
    });
    engine.register_fn("restore", |context: NativeCallContext, file: &str| {
        with_simulation(|simulation| restore(simulation, &beside_script(&context, file)))
    });
}

/// Writes a checkpoint of the craft's instant.
pub fn save(simulation: &mut Simulation, path: &Path) -> Result<()> {
    check_destination(path)?;
    let (contents, captured) = simulation
        .as_of_now(gather_contents)
        .map_err(|error| error.about("cannot save"))?;
    let (bytes, checksum) = seal(&contents).map_err(|error| error.about("cannot save"))?;
    files::write(path, &bytes)?;
    simulation.saved_captures.add(checksum, captured);
    Ok(())
}

/// The bytes that [`save`] would write.
pub fn to_bytes(simulation: &mut Simulation) -> Result<Vec<u8>> {
    let (contents, _) = simulation.as_of_now(gather_contents)?;
    let (bytes, _) = seal(&contents)?;
    Ok(bytes)
}

/// The files that a machine's elements read when they are created.
pub fn files_of_elements(machine: &mut Machine) -> Result<Vec<PathBuf>> {
    let registry = machine.registry().clone();
    let mut paths = Vec::new();
    for element in machine.elements() {
        for option in &registry.kind(&element.kind)?.file_options {
            paths.push(element.options.get::<PathBuf>(option)?);
        }
    }
    Ok(paths)
}

/// Collects what a checkpoint holds. It also returns the variables that the stored closures have
/// captured.
fn gather_contents(simulation: &mut Simulation) -> Result<(Contents, Vec<Dynamic>)> {
    simulation.drive(|flight, simulation| flight.collect_reports(simulation))?;
    let zero = simulation.zero();
    let craft = &mut simulation.craft;
    craft.assemblies.check_idle()?;
    let machine = craft.machine.saved()?;

    // The order of these decides the positions in the tables, and so the file's bytes.
    let packer = Packer::new(&simulation.scripts);
    let flight = match &simulation.driver {
        Some(slot) => packer.packing(|| slot.write())?,
        None => None,
    };
    let kinds = packer.packing(|| to_data(&craft.scripted_kinds))?;
    let assemblies = packer.packing(|| to_data(&craft.assemblies.recipes))?;
    let subscriptions = packer.packing(|| craft.subscriptions.to_stored(&craft.machine))?;
    let events = packer.packing(|| to_data(&craft.events))?;
    let mut call_stacks = None;
    if !craft.call_stacks.is_empty() {
        let functions = Vec::from_iter(&craft.call_stacks);
        call_stacks = Some(packer.packing(|| to_data(&functions))?);
    }
    let (scripts, captured) = packer.finish()?;

    let mut file_hashes = BTreeMap::new();
    for path in files_of_elements(&mut craft.machine)? {
        let hash = files::sha256(&path)?;
        file_hashes.insert(path, hash);
    }
    let programs = craft.programs.iter();
    let parameters = simulation
        .scripts
        .library
        .lock()
        .parameters
        .values()
        .clone();
    let contents = Contents {
        written_by: env!("CARGO_PKG_VERSION").into(),
        zero,
        parameters,
        machine,
        files: file_hashes,
        creation_sites: craft.creation_sites.clone(),
        programs: programs.map(|program| Program::clone(program)).collect(),
        scripts,
        kinds,
        assemblies,
        subscriptions,
        events,
        flight,
        call_stacks,
    };
    Ok((contents, captured))
}
