//! Keeps a `flatsat` command from overwriting one of its inputs, or writing two outputs to one
//! file. Either case is called a *clash*.
//!
//! Every read and write of [`crate::files`] reports to the guard, so it also knows the inputs that
//! come to light only when scripts run. A command *claims* each output as soon as it knows the
//! name, so that a clash is refused before any work is done. A *working file* is an output that the
//! command may also read back and write again, as a script does with its checkpoints.
//!
//! The functions here use the guard that [`Guard::watch`] has set for the thread. Outside that,
//! each call has a fresh guard that knows of no other file.

mod registry;

use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;

use self::registry::{Registry, Rewriting};
use super::BUILT_IN;
pub use super::superseded::Superseded;
use crate::{Error, Result};

scoped_tls_hkt::scoped_thread_local!(static CURRENT: Guard);

/// What an output holds. A working file may be claimed again, but only for the same content.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    /// The saved state of a simulation.
    Checkpoint,
    /// The log of a simulation's inputs, from which it can be replayed.
    InputLog,
    /// The results of a campaign, which is many runs of one command sequence.
    RunRecords,
    /// Anything else.
    Other,
}

/// The guard of one command. Its clones share what it knows.
#[derive(Clone, Default)]
pub struct Guard {
    registry: Arc<Mutex<Registry>>,
}

impl Guard {
    /// The guard of a new command. If the standard output is redirected to a file, that file counts
    /// as the command's first output.
    pub fn new() -> Self {
        let guard = Self::default();
        let standard_output = Path::new("/dev/stdout");
        if standard_output.is_file() {
            guard
                .registry
                .lock()
                .add_output(standard_output, Content::Other, Rewriting::Refused);
        }
        guard
    }

    /// The guard of the command that this thread works for, to be passed to its other threads.
    pub fn current() -> Self {
        if CURRENT.is_set() {
            CURRENT.with(Self::clone)
        } else {
            Self::default()
        }
    }

    /// Does `work` with this guard watching all that the thread reads and writes.
    pub fn watch<T>(&self, work: impl FnOnce() -> T) -> T {
        CURRENT.set(self, work)
    }

    /// The earlier results that [`set_aside`] renamed, and that no new result has replaced.
    pub fn superseded(&self) -> Vec<Superseded> {
        self.registry.lock().superseded()
    }
}

fn with_registry<T>(action: impl FnOnce(&mut Registry) -> T) -> T {
    action(&mut Guard::current().registry.lock())
}

/// Notes that the command reads a file. It fails if the file is claimed for an output that has yet
/// to be written, and that output will then be refused too.
pub fn note_input(path: &Path) -> Result<()> {
    if path.starts_with(BUILT_IN) {
        return Ok(());
    }
    with_registry(|registry| registry.note_input(path))
}

/// Claims a file for an output that is written once. A device such as `/dev/null` can be claimed
/// for any number of outputs.
pub fn claim(path: &Path, content: Content) -> Result<()> {
    with_registry(|registry| registry.claim(path, content, Rewriting::Refused))
}

/// Claims each of these files for an output that is written once, and reports every clash.
pub fn claim_all<P: AsRef<Path>>(paths: impl IntoIterator<Item = P>) -> Result<()> {
    let results = paths
        .into_iter()
        .map(|path| claim(path.as_ref(), Content::Other));
    Error::gather(results.filter_map(Result::err))
}

/// Claims a working file, unless it is claimed for the same content already.
pub fn claim_working_file(path: &Path, content: Content) -> Result<()> {
    with_registry(|registry| registry.claim(path, content, Rewriting::Allowed))
}

/// Fails if a script wants to write a file that is *reserved*: one that the command line has
/// already named for an output.
pub fn check_not_reserved(path: &Path) -> Result<()> {
    with_registry(|registry| registry.check_not_reserved(path))
}

/// Makes a claimed file a working file: the command may now read it, and write it many times.
pub fn allow_rewriting(path: &Path) -> Result<()> {
    with_registry(|registry| registry.allow_rewriting(path));
    Ok(())
}

/// Renames claimed files that an earlier run wrote, so that they cannot be taken for results of
/// this run, however it ends. Each is removed once its new version has been written.
///
/// The files belong together: if one turns out to be in a clash, all get their names back.
pub fn set_aside(paths: &[&Path]) -> Result<()> {
    with_registry(|registry| registry.set_aside(paths))
}

/// Refuses to replace an input, or an output that may be written only once and has been.
pub(super) fn check_write(path: &Path) -> Result<()> {
    with_registry(|registry| registry.check_write(path))
}

/// Notes that a file has been written, and removes any earlier version of it that was set aside.
pub(super) fn note_written(path: &Path) -> Result<()> {
    with_registry(|registry| registry.note_written(path))
}
