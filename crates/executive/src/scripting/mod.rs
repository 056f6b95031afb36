//! The Rhai engine: how it is set up, how scripts are compiled and imported, and how values,
//! functions and errors cross between Rhai and Rust. The functions that act on the simulated
//! spacecraft are registered from outside this folder.

mod blobs;
mod bounded;
mod callback;
mod comparisons;
mod compiling;
pub(crate) mod constant_copies;
pub(crate) mod convert;
mod crc;
mod errors;
mod fields;
mod imports;
mod interpreted;
pub(crate) mod limits;
pub(crate) mod maths;
mod parameters;
mod workspace;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use flatsat_base::Result;
use flatsat_base::files::guard;
use parking_lot::Mutex;
use rhai::{AST, Dynamic, Engine, FnPtr};

pub use self::bounded::fits_as_text;
pub(crate) use self::callback::isolate;
pub use self::callback::{Callback, Origin};
pub(crate) use self::compiling::{Constants, ImportedScript, Preamble, Script, definition_in};
use self::errors::explain;
pub use self::errors::{
    ScriptResult, beside_script, calling_line, calling_script, throw, throwing,
};
pub use self::fields::Fields;
pub use self::imports::{CRAFT_FILE, built_in_crafts, craft_beside, craft_name, craft_path};
use self::imports::{Import, Resolver};
pub use self::interpreted::{InterpretedFunction, InterpretedFunctions, Obstacle};
use self::limits::Limits;
use self::parameters::Parameters;
pub use self::workspace::Workspace;
use crate::simulation::{Environment, TimeZero};

/// A simulation's script engine, with the scripts that it has read.
pub struct Scripts {
    engine: Engine,
    /// This is behind a lock because any script code may `import` a script or read a parameter,
    /// even an element's function on a worker thread. The lock is never held while a script runs.
    pub(crate) library: Arc<Mutex<Library>>,
    /// Counts the calls of [`Callback`]s.
    call_count: Arc<AtomicU64>,
    // The compiled functions of scripted elements use these three without going through the engine.
    pub(crate) interpreted_functions: InterpretedFunctions,
    pub(crate) limits: Limits,
    pub(crate) time_zero: TimeZero,
}

/// What scripts have read and defined.
#[derive(Default)]
pub(crate) struct Library {
    pub parameters: Parameters,
    /// The scripts, images and other files that have been read.
    files: BTreeSet<PathBuf>,
    /// What `import` has been asked for, in order.
    imports: Vec<Import>,
    /// The scripts that define functions. A checkpoint needs their text.
    pub scripts: Vec<Arc<Script>>,
    /// The scripts that have been made into modules, by `import` or by a restore.
    pub modules: Vec<ImportedScript>,
    /// The functions, imports and constants that the next script to run starts with.
    next_preamble: Option<Preamble>,
    /// The names of the constants that may get another value, because a script defines them twice,
    /// or because they were defined at a prompt.
    redefinable_constants: BTreeSet<String>,
}

impl Scripts {
    /// Sets up an engine, to which `register` adds the functions of the simulation.
    pub(crate) fn new(
        parameters: BTreeMap<String, String>,
        environment: &Environment,
        limits: Limits,
        time_zero: &TimeZero,
        register: impl FnOnce(&mut Engine),
    ) -> Arc<Self> {
        let library = Arc::new(Mutex::new(Library {
            parameters: Parameters::new(parameters),
            ..Library::default()
        }));
        Arc::new_cyclic(|scripts| {
            let mut engine = Engine::new();
            engine.set_fail_on_invalid_map_property(true);
            // The optimiser drops an `import` that ends a block, though its script may add rules.
            engine.set_optimization_level(rhai::OptimizationLevel::None);
            engine.set_module_resolver(Resolver(scripts.clone()));
            compiling::register(&mut engine, &library);
            parameters::register(&mut engine, &library);
            errors::register(&mut engine);
            bounded::register(&mut engine);
            blobs::register(&mut engine);
            crc::register(&mut engine);
            maths::register(&mut engine);
            comparisons::register(&mut engine);
            limits.register(&mut engine);
            register(&mut engine);
            Self {
                engine,
                library,
                call_count: environment.script_calls.clone(),
                interpreted_functions: environment.interpreted_functions.clone(),
                limits,
                time_zero: time_zero.clone(),
            }
        })
    }

    /// The engine, for a look at its functions or at how it parses a text. Scripts that act on the
    /// craft are run through the [`Simulation`](crate::Simulation).
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// The scripts, images and other files that have been read so far.
    pub fn files(&self) -> Vec<PathBuf> {
        self.library.lock().files.iter().cloned().collect()
    }

    /// Adds a file to those that have been read.
    pub fn note_file(&self, path: &Path) {
        // If this is also one of the command's outputs, `guard`, which keeps a command from
        // overwriting its own inputs, will refuse to write it.
        guard::note_input(path).ok();
        self.library.lock().files.insert(path.into());
    }

    /// Whether `global::NAME` could have another value later.
    pub(crate) fn may_redefine_constant(&self, name: &str) -> bool {
        self.library.lock().redefinable_constants.contains(name)
    }

    /// Refuses any `--set` that no script has read.
    pub fn check_parameters(&self) -> Result<()> {
        self.library.lock().parameters.check_all_read()
    }

    /// Runs `source` as if it were the file at `path`.
    pub(crate) fn run(&self, path: &Path, source: &str) -> Result<()> {
        let (ast, _) = self.compile(path, source)?;
        self.note_file(path);
        self.conclude(self.engine.run_ast(&ast), path)
    }

    /// Calls a registered function by its name.
    pub(crate) fn call_function(&self, name: &str, arguments: Vec<Dynamic>) -> Result<Dynamic> {
        // The call starts the limit on a script's host time afresh.
        limits::note_progress();
        let result = FnPtr::new(name)
            .and_then(|function| function.call::<Dynamic>(&self.engine, &AST::empty(), arguments));
        Ok(self.conclude(result, Path::new(name))?.flatten())
    }

    /// What Rhai gave for the script at `path`, with any error explained.
    fn conclude<T>(&self, result: ScriptResult<T>, path: &Path) -> Result<T> {
        // The script fails if its very last operation asked for too much memory.
        limits::check_last_operation(result)
            .map_err(|error| explain(&self.engine, *error, path, None))
    }
}
