//! The executive: Rhai scripts that build a craft, run it, and watch it.

mod assemblies;
pub mod board;
mod building;
mod buses;
mod callback;
mod checkpoint;
mod comparisons;
mod convert;
mod errands;
mod errors;
mod events;
pub mod failures;
mod growth;
mod history;
mod host;
mod imports;
mod limits;
pub mod listing;
mod loading;
mod logging;
mod maths;
pub mod monitors;
mod parameters;
mod partners;
mod pilot;
mod recording;
mod running;
mod scene;
mod scripted;
mod scripts;
pub mod symbols;
mod world;

#[cfg(test)]
mod one_answer;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use rhai::Engine;

pub use callback::{Callback, Origin, script_calls};
pub use checkpoint::file::seal;
pub use checkpoint::{Restored, address_of, check_destination, files_of_elements, is_checkpoint};
pub use convert::{
    Fields, duration, duration_with_unit, from_json, paths, to_data, to_json, to_value,
};
pub use errors::{Outcome, file_of, place_of};
pub use growth::fits_as_text;
pub use history::{DEFAULT_BUDGET, DEFAULT_PERIOD, Writer};
pub use host::{Console, Host, Notice};
pub use imports::{CRAFT_FILE, built_in_crafts, craft_beside, craft_name, craft_path};
pub use limits::{STACK_SIZES, is_out_of_memory};
pub use logging::LogLevel;
pub use partners::{Partners, set_partners};
pub use pilot::Pilot;
pub use recording::with_recordings;
pub use recording::{VARIABLES as RECORDED_VARIABLES, shown_message};
pub use running::{Rest, STEP_LIMIT};
pub use scene::{in_element, instant, pause, stop, with_values};
pub use scripts::Workspace;
pub use world::World;

use flatsat_base::Result;
use flatsat_kernel as kernel;

/// What the program around an executive decides.
pub struct Settings {
    pub machine: kernel::Settings,
    /// The values of `--set`.
    pub parameters: BTreeMap<String, String>,
    pub console: Arc<dyn Console>,
}

/// A script engine and the craft that its scripts build.
pub struct Executive {
    engine: Arc<Engine>,
    host: Arc<Host>,
}

impl Executive {
    /// `extend` registers the script functions of the program's uses of the executive.
    pub fn new(settings: Settings, extend: impl FnOnce(&mut Engine, &Arc<Host>)) -> Self {
        let mut made = None;
        let engine = Arc::new_cyclic(|weak| {
            let host = made.insert(Arc::new(Host::new(settings, weak.clone())));
            let mut engine = Engine::new();
            engine.set_fail_on_invalid_map_property(true);
            // The optimiser drops an `import` that ends a block, though that may add rules or monitors.
            engine.set_optimization_level(rhai::OptimizationLevel::None);
            let parts = [
                assemblies::register,
                building::register,
                buses::register,
                checkpoint::register,
                events::register,
                failures::register,
                history::register,
                imports::register,
                limits::register,
                listing::register,
                loading::register,
                logging::register,
                monitors::register,
                parameters::register,
                recording::register,
                running::register,
                scene::register,
                scripted::register,
                scripts::register,
            ];
            parts
                .iter()
                .for_each(|register| register(&mut engine, host));
            errors::register(&mut engine);
            growth::register(&mut engine);
            maths::register(&mut engine);
            comparisons::register(&mut engine);
            extend(&mut engine, host);
            engine
        });
        Self {
            engine,
            host: made.expect("the host is made with the engine"),
        }
    }

    pub fn run_file(&self, path: &Path) -> Result<()> {
        self.run_source(path, &flatsat_base::files::read_text(path)?)
    }

    /// Runs `source` as if it were the file at `path`.
    pub fn run_source(&self, path: &Path, source: &str) -> Result<()> {
        let (ast, _) = self.host.compile(path, source)?;
        self.host.note_file(path);
        match limits::settled(self.engine.run_ast(&ast)) {
            Ok(()) => Ok(()),
            Err(error) => Err(errors::explain(&self.engine, *error, path, None)),
        }
    }

    /// Refuses any `--set` that no script has read.
    pub fn check_parameters(&self) -> Result<()> {
        self.host.parameters.lock().check_all_read()
    }

    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    pub fn host(&self) -> &Arc<Host> {
        &self.host
    }
}
