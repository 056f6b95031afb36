//! Tests of the compiler of scripted elements. Each runs a script with its elements compiled, and
//! most compare that with a run in which Rhai interprets them.

mod cases;
mod random;
mod templates;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use flatsat_base::Result;
use flatsat_kernel::Engine;
use parking_lot::Mutex;

use crate::{Console, Environment, Notice, Settings, Simulation};

/// A console that keeps what is printed.
#[derive(Default)]
struct Transcript {
    lines: Mutex<Vec<String>>,
    /// What the console gives as the size of the heap, in bytes.
    heap_size: AtomicUsize,
}

impl Console for Transcript {
    fn print(&self, line: &str) {
        self.lines.lock().push(line.into());
    }

    fn notice(&self, notice: Notice) {
        self.print(&notice.to_string());
    }

    fn heap_size(&self) -> usize {
        self.heap_size.load(Ordering::Relaxed)
    }
}

/// A simulation in which to run scripts.
struct Bench {
    simulation: Simulation,
    environment: Environment,
    transcript: Arc<Transcript>,
    /// The path that the scripts are said to have.
    path: PathBuf,
}

impl Bench {
    fn new(engine: Engine) -> Self {
        Self::with_limits(engine, Path::new(""), |_| {})
    }

    /// A bench whose scripts import others from `folder`. `set_limits` may change Rhai's limits.
    fn with_limits(
        engine: Engine,
        folder: &Path,
        set_limits: impl FnOnce(&mut rhai::Engine),
    ) -> Self {
        let transcript = Arc::new(Transcript::default());
        let environment = Environment::new(transcript.clone());
        let mut settings = Settings::new(environment.clone());
        settings.machine.engine = engine;
        settings.machine.threads = 1;
        Self {
            simulation: Simulation::new(settings, set_limits),
            environment,
            transcript,
            path: folder.join("craft.rhai"),
        }
    }

    fn run(&mut self, script: &str) -> Result<()> {
        self.simulation.run_source(&self.path, script)
    }

    /// The lines that have been printed since this was last asked.
    fn take_lines(&self) -> Vec<String> {
        std::mem::take(&mut self.transcript.lines.lock())
    }

    fn compiled_calls(&self) -> u64 {
        self.simulation.craft.machine.stats().compiled_calls
    }

    fn interpreted_calls(&self) -> u64 {
        self.environment.script_calls.load(Ordering::Relaxed)
    }
}
