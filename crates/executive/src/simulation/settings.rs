//! What the program around a simulation gives it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use flatsat_kernel::{Registry, SharedResources};

use super::notices::Console;
use super::peers::CosimPeers;
use crate::recording::Recordings;
use crate::scripting::InterpretedFunctions;

/// All that is needed to make a [`Simulation`](crate::Simulation).
#[derive(Clone)]
pub struct Settings {
    /// The seed, and how the machine uses the host.
    pub machine: flatsat_kernel::Settings,
    /// The values that scripts read with `parameter`, as `--set` gives them.
    pub parameters: BTreeMap<String, String>,
    /// The kinds of element, and the links to the world outside.
    pub environment: Environment,
}

impl Settings {
    /// Settings with the machine's defaults and no parameters.
    pub fn new(environment: Environment) -> Self {
        Self {
            machine: flatsat_kernel::Settings::default(),
            parameters: BTreeMap::new(),
            environment,
        }
    }
}

/// What a program offers its simulations, whichever craft they run.
#[derive(Clone)]
pub struct Environment {
    /// Where printed lines and warnings go.
    pub console: Arc<dyn Console>,
    /// The kinds of element that scripts can create, and that checkpoints can hold.
    pub kinds: Registry,
    /// The programs that advance in step with the craft. If this is `None`, a craft that needs such
    /// a program, through an element called a node, is refused when it runs.
    pub peers: Option<Arc<dyn CosimPeers>>,
    /// Completes the files of bus recordings and traces when the program's work ends. If this is
    /// `None`, a script that asks for either gets an error.
    pub recordings: Option<Arc<Recordings>>,
    /// Counts the calls that Rhai runs, of the functions of scripted elements, monitors, rules and
    /// events. Calls of compiled functions are counted in `resources`.
    pub script_calls: Arc<AtomicU64>,
    /// The functions of scripted elements that are not compiled, and the time that they take.
    pub interpreted_functions: InterpretedFunctions,
    /// What the simulations' machines share: caches of translated code, and the counts of
    /// instructions and host time that `--stats` prints.
    pub resources: SharedResources,
}

impl Environment {
    /// An environment with the built-in kinds, and neither peers nor recordings.
    pub fn new(console: Arc<dyn Console>) -> Self {
        Self {
            console,
            kinds: flatsat_elements::built_in_kinds(),
            peers: None,
            recordings: None,
            script_calls: Arc::default(),
            interpreted_functions: InterpretedFunctions::default(),
            resources: SharedResources::default(),
        }
    }

    /// The same environment with another console.
    #[must_use]
    pub fn with_console(&self, console: Arc<dyn Console>) -> Self {
        Self {
            console,
            ..self.clone()
        }
    }
}
