//! Blobs, which are Rhai's arrays of bytes: looping over one, and reading one from a file.

use std::any::TypeId;

use flatsat_base::{Result, files, refuse};
use rhai::{Blob, Dynamic, Engine, Module, NativeCallContext};

use super::beside_script;
use crate::caller::with_simulation;
use crate::simulation::Simulation;

/// The largest file that a script can read. A few copies of it still fit the scripts' memory.
const MAX_FILE_MEBIBYTES: usize = 32;

pub(super) fn register(engine: &mut Engine) {
    // Rhai's own loop gives items of the type `u8`, which no operator takes together with an
    // integer, and which equal no case of a `switch`.
    let mut iterators = Module::new();
    iterators.set_iter(TypeId::of::<Blob>(), |blob| {
        let bytes = blob.into_blob().unwrap_or_default().into_iter();
        Box::new(bytes.map(|byte| Dynamic::from_int(byte.into())))
    });
    engine.register_global_module(iterators.into());

    engine.register_fn("read_bytes", |context: NativeCallContext, file: &str| {
        with_simulation(|simulation| read_bytes(simulation, &context, file))
    });
}

fn read_bytes(simulation: &Simulation, context: &NativeCallContext, file: &str) -> Result<Blob> {
    let path = beside_script(context, file);
    let mut bytes = files::read_bytes(&path)?;
    simulation.scripts.note_file(&path);
    if bytes.len() > MAX_FILE_MEBIBYTES << 20 {
        refuse!(
            "{} is larger than the limit of {MAX_FILE_MEBIBYTES} MiB for `read_bytes`",
            path.display()
        );
    }
    bytes.shrink_to_fit();
    Ok(bytes)
}
