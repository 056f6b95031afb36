//! The terminal as scripts see it: where their lines and warnings go, and the user's Ctrl-C.
//!
//! A *console* is where a simulation sends its output. A *notice* is a warning or a halt that the
//! craft has raised.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use flatsat_base::{Error, Result};
use flatsat_executive::{Console, Notice};
use flatsat_kernel::Policy;
use parking_lot::Mutex;

use super::output;

/// The exit status of a process that a second Ctrl-C has ended: 128 plus the number of SIGINT.
const INTERRUPTED_STATUS: i32 = 130;

/// The user has pressed Ctrl-C, and the program has not yet acted on it.
static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Reads how many bytes the process has allocated. Only the program's allocator knows.
static HEAP_GAUGE: OnceLock<fn() -> usize> = OnceLock::new();

pub fn set_heap_gauge(gauge: fn() -> usize) {
    HEAP_GAUGE.get_or_init(|| gauge);
}

/// The bytes that the process has allocated, by which a runaway script is stopped.
pub fn heap_size() -> usize {
    HEAP_GAUGE.get().map_or(0, |gauge| gauge())
}

/// Has the first Ctrl-C ask the run to stop, and the second end the process.
fn catch_interrupts() {
    let outcome = ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(INTERRUPTED_STATUS);
        }
    });
    // Any other error means that an earlier call has already set the handler, which is fine.
    if let Err(ctrlc::Error::System(cause)) = outcome {
        tracing::warn!("Ctrl-C will end the run without a report: {cause}");
    }
}

/// Forgets a Ctrl-C that has been acted on. Returns whether there was one.
pub fn clear_interrupt() -> bool {
    INTERRUPTED.swap(false, Ordering::Relaxed)
}

/// The console of a command's simulations. By default it writes everything to standard error.
#[derive(Default)]
pub struct Terminal {
    /// What scripts print is the command's result, and so goes to standard output.
    prints_are_results: bool,
    /// The monitors' notices are left for the command's report to list.
    hides_notices: bool,
    /// The first failure to write to standard output.
    write_failure: Mutex<Option<Error>>,
}

impl Terminal {
    /// For a command whose result is what its scripts print. It catches Ctrl-C.
    pub fn for_script_output() -> Arc<Self> {
        catch_interrupts();
        Arc::new(Self::for_embedding())
    }

    /// For a command that keeps standard output for a result of its own. It catches Ctrl-C.
    pub fn for_log() -> Arc<Self> {
        catch_interrupts();
        Arc::default()
    }

    /// For a command whose report lists the notices. It catches Ctrl-C.
    pub fn for_report() -> Arc<Self> {
        catch_interrupts();
        Arc::new(Self {
            hides_notices: true,
            ..Self::default()
        })
    }

    /// For another program's simulations. That program's Ctrl-C is left alone.
    pub fn for_embedding() -> Self {
        Self {
            prints_are_results: true,
            ..Self::default()
        }
    }

    /// Whether what a script prints can no longer be written, so that it has no reason to go on.
    fn has_lost_output(&self) -> bool {
        self.prints_are_results
            && (output::reader_has_gone() || self.write_failure.lock().is_some())
    }

    /// Fails if some of the output could not be written.
    pub fn finish(&self) -> Result<()> {
        match self.write_failure.lock().take() {
            Some(error) => Err(error),
            None => Ok(()),
        }
    }
}

impl Console for Terminal {
    fn print(&self, line: &str) {
        if !self.prints_are_results {
            output::log(line);
        } else if let Err(error) = output::print(&format!("{line}\n")) {
            self.write_failure.lock().get_or_insert(error);
        }
    }

    fn warn(&self, warning: &str) {
        output::warn(warning);
    }

    fn notice(&self, notice: Notice) {
        if self.hides_notices {
            return;
        }
        if notice.policy == Policy::Warn {
            output::warn(notice);
        } else {
            output::log(format_args!("halt: {notice}"));
        }
    }

    fn is_interrupted(&self) -> bool {
        INTERRUPTED.load(Ordering::Relaxed) || self.has_lost_output()
    }

    fn heap_size(&self) -> usize {
        heap_size()
    }
}
