//! What the script functions share.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock, Weak};

use parking_lot::{Mutex, MutexGuard};
use rhai::{Engine, Shared};

use super::Settings;
use super::checkpoint::Remembered;
use super::history::Journal;
use super::parameters::Parameters;
use super::pilot::{Pilot, Reviver};
use super::recording::Recordings;
use super::scripts::Scripts;
use super::world::World;
use flatsat_base::files::guard;
use flatsat_base::time::{Nanos, SECOND};
use flatsat_base::{Error, Result};
use flatsat_kernel::{Machine, Policy};

/// The program around the executive.
pub trait Console: Send + Sync {
    /// A line that a script printed.
    fn print(&self, line: &str);

    fn notice(&self, notice: Notice);

    /// A breakpoint has stopped the craft.
    fn stopped(&self, notice: Notice) {
        self.notice(notice);
    }

    /// A fault in an input that could be used all the same.
    fn warn(&self, warning: &str) {
        self.print(&format!("warning: {warning}"));
    }

    /// Whether the user has asked for the run to stop.
    fn is_interrupted(&self) -> bool {
        false
    }

    /// Bytes that the process has allocated, by which a script that allocates without end is stopped.
    fn heap_size(&self) -> usize {
        0
    }
}

/// A monitor's warning, a guest's fault, or the reason for a halt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    /// Nanoseconds from time zero.
    pub time: i64,
    pub element: Option<String>,
    pub message: String,
    /// What it did to the run.
    pub policy: Policy,
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(element) = &self.element {
            write!(f, "`{element}` ")?;
        }
        write!(
            f,
            "at {} s: {}",
            self.time as f64 / SECOND as f64,
            self.message
        )
    }
}

pub struct Host {
    /// Locked while the craft runs, which keeps monitors and elements out of it.
    world: Mutex<World>,
    pub console: Arc<dyn Console>,
    pub(super) engine: Weak<Engine>,
    pub(super) parameters: Mutex<Parameters>,
    pub(super) files: Mutex<BTreeSet<PathBuf>>,
    /// The scripts imported so far; `None` while one is being run.
    pub(super) modules: Mutex<Vec<(PathBuf, Option<Shared<rhai::Module>>)>>,
    /// Bytes of the heap that are not the scripts' doing.
    pub(super) excused_heap: AtomicUsize,
    /// Those of the command that made it.
    pub(super) recordings: Option<Arc<Recordings>>,
    pub(super) scripts: Mutex<Scripts>,
    pub(super) remembered: Mutex<Remembered>,
    /// `None` while there is no history.
    pub(super) journal: Mutex<Option<Journal>>,
    pub(super) pilot: Mutex<Option<Box<dyn Pilot>>>,
    pub(super) reviver: OnceLock<Reviver>,
    /// Those that the pilot has yet to take; `None` where nobody will.
    pub(super) notices: Mutex<Option<Vec<Notice>>>,
    zero: AtomicU64,
}

impl Host {
    pub(super) fn new(settings: Settings, engine: Weak<Engine>) -> Self {
        Self {
            world: Mutex::new(World::new(Machine::new(
                flatsat_elements::built_in_kinds(),
                settings.machine,
            ))),
            console: settings.console,
            engine,
            parameters: Mutex::new(Parameters::new(settings.parameters)),
            files: Mutex::default(),
            modules: Mutex::default(),
            excused_heap: AtomicUsize::new(0),
            recordings: Recordings::current(),
            scripts: Mutex::default(),
            remembered: Mutex::default(),
            journal: Mutex::default(),
            pilot: Mutex::default(),
            reviver: OnceLock::new(),
            notices: Mutex::default(),
            zero: AtomicU64::new(0),
        }
    }

    pub fn world(&self) -> Result<MutexGuard<'_, World>> {
        self.world.try_lock().ok_or_else(|| {
            Error::new(
                "this cannot be done inside a monitor or a hunt, which only watches with `peek`, or an element, which \
                 has only `this` and its ports; `at` and `every` can act on the craft",
            )
        })
    }

    /// The machine's instant.
    pub fn now(&self) -> Result<Nanos> {
        Ok(self.world()?.machine.now())
    }

    /// Fails if the user has asked for the run to stop.
    pub fn check_interrupt(&self) -> Result<()> {
        if self.console.is_interrupted() {
            Err(Error::finding("interrupted"))
        } else {
            Ok(())
        }
    }

    /// The scripts and images read so far.
    pub fn files(&self) -> Vec<PathBuf> {
        self.files.lock().iter().cloned().collect()
    }

    pub fn note_file(&self, path: &Path) {
        // Some elements open their files themselves. The guard remembers a clash, and refuses to write the output.
        guard::note_input(path).ok();
        self.files.lock().insert(path.into());
    }

    /// The machine's instant from which scripts count time: the craft's creation, or a sequence's start.
    pub fn zero(&self) -> Nanos {
        self.zero.load(Ordering::Relaxed)
    }

    pub fn set_zero(&self, instant: Nanos) {
        self.zero.store(instant, Ordering::Relaxed);
    }

    /// A machine's instant as scripts and reports see it.
    pub fn since_zero(&self, instant: Nanos) -> i64 {
        instant as i64 - self.zero() as i64
    }

    /// Keeps `bytes` more of the heap from counting against the scripts' limit.
    pub fn excuse_heap(&self, bytes: usize) {
        self.excused_heap.fetch_add(bytes, Ordering::Relaxed);
    }
}
