//! The guard of a command's files: no output may replace an input or another output.
//!
//! Every read and write of [`crate::files`] reports to it, so it also knows the inputs that come to light only when
//! scripts run. Outputs are claimed as soon as they are named, so that a clash is refused before any work is done.
//! Outside a command there is no guard, and everything is allowed.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use super::identity::{FileMap, folder_of, follow_links};
use super::superseded::Superseded;
use super::{BUILT_IN, cannot_write, is_stream};
use crate::refuse;
use crate::{Error, Result};

/// No output has one of these. An option whose file is forgotten takes the next argument, which may have.
const SOURCE_EXTENSIONS: [&str; 3] = ["rhai", "seq", "seqn"];

const STANDARD_OUTPUT: &str = "/dev/stdout";

scoped_tls_hkt::scoped_thread_local!(static CURRENT: Guard);

/// What an output holds, as far as that decides who else may write it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Checkpoint,
    InputLog,
    RunRecords,
    Other,
}

struct Output {
    content: Content,
    /// The command may read it back and write it anew, as a script does with its checkpoints.
    is_working_file: bool,
    /// The command line has named it, so no script may write it.
    is_reserved: bool,
    is_written: bool,
}

#[derive(Default)]
struct Ledger {
    inputs: FileMap<()>,
    /// The paths that are known to lead to inputs, so that a campaign's runs do not look each up again.
    input_paths: HashSet<PathBuf>,
    outputs: FileMap<Output>,
    /// Earlier results that this command has renamed. Those of one group belong together.
    superseded: Vec<Vec<Superseded>>,
}

#[derive(Clone, Default)]
pub struct Guard(Arc<Mutex<Ledger>>);

impl Guard {
    /// The guard of a new command. A file that its standard output is redirected to counts as its first output.
    pub fn new() -> Self {
        let guard = Self::default();
        if Path::new(STANDARD_OUTPUT).is_file() {
            let output = Output {
                content: Content::Other,
                is_working_file: false,
                is_reserved: true,
                is_written: false,
            };
            guard
                .0
                .lock()
                .outputs
                .add(Path::new(STANDARD_OUTPUT), output);
        }
        guard
    }

    /// The guard of the command that this thread works for, to be handed to its other threads.
    pub fn current() -> Self {
        if CURRENT.is_set() {
            CURRENT.with(Self::clone)
        } else {
            Self::default()
        }
    }

    /// Has it watch all that this thread reads and writes during `work`.
    pub fn watch<T>(&self, work: impl FnOnce() -> T) -> T {
        CURRENT.set(self, work)
    }

    /// The earlier results that were renamed, and have not been replaced by new ones.
    pub fn superseded(&self) -> Vec<Superseded> {
        self.0.lock().superseded.concat()
    }
}

fn with_ledger(action: impl FnOnce(&mut Ledger) -> Result<()>) -> Result<()> {
    action(&mut Guard::current().0.lock())
}

/// Names a file, with its other name if a clash is between two.
fn both_names(path: &Path, other: &Path) -> String {
    if path == other {
        path.display().to_string()
    } else {
        format!("{} (the same as {})", path.display(), other.display())
    }
}

fn is_a_source(name: impl std::fmt::Display) -> Error {
    Error::new(format!(
        "{name} is a source file, and will not be overwritten"
    ))
}

fn is_named_twice(name: impl std::fmt::Display) -> Error {
    Error::new(format!("{name} is named for two outputs"))
}

impl Ledger {
    fn check_not_input(&mut self, path: &Path) -> Result<()> {
        match self.inputs.get(path) {
            Some((input, ())) => Err(is_a_source(both_names(path, input))),
            None => Ok(()),
        }
    }

    fn claim(&mut self, path: &Path, content: Content, is_working_file: bool) -> Result<()> {
        if is_stream(path) {
            return Ok(());
        }
        self.check_not_input(path)?;
        if let Some((name, earlier)) = self.outputs.get(path) {
            if is_working_file && earlier.content == content {
                return Ok(());
            }
            let name = name.to_owned();
            self.put_back(&name)?;
            return Err(is_named_twice(both_names(path, &name)));
        }
        let target = follow_links(path);
        if target.is_dir() || !folder_of(&target).is_dir() {
            refuse!(
                "cannot write {}: it is a folder, or its folder does not exist",
                path.display()
            );
        }
        let extension = target.extension().unwrap_or_default();
        if target.exists()
            && SOURCE_EXTENSIONS
                .iter()
                .any(|source| extension.eq_ignore_ascii_case(source))
        {
            return Err(is_a_source(path.display()));
        }
        self.outputs.add(
            path,
            Output {
                content,
                is_working_file,
                is_reserved: !is_working_file,
                is_written: false,
            },
        );
        Ok(())
    }

    /// Undoes the renaming of a file that turns out to be in a clash, and that of the files that belong with it.
    fn put_back(&mut self, output: &Path) -> Result<()> {
        let has_output = |group: &mut Vec<Superseded>| group.iter().any(|file| file.name == output);
        for file in self.superseded.extract_if(.., has_output).flatten() {
            file.put_back()?;
        }
        Ok(())
    }
}

/// Notes that the command reads a file. It fails if that is one of its outputs, which then will not be written.
pub fn note_input(path: &Path) -> Result<()> {
    if path.starts_with(BUILT_IN) {
        return Ok(());
    }
    with_ledger(|ledger| {
        if ledger.input_paths.contains(path) {
            return Ok(());
        }
        match ledger.outputs.get(path) {
            Some((_, output)) if output.is_working_file || output.is_written => Ok(()),
            Some((name, _)) => {
                let name = name.to_owned();
                ledger.put_back(&name)?;
                ledger.inputs.add(path, ());
                Err(is_a_source(both_names(&name, path)))
            }
            None => {
                if path.is_file() {
                    ledger.inputs.add(path, ());
                    ledger.input_paths.insert(path.into());
                }
                Ok(())
            }
        }
    })
}

/// Claims a file for an output that is written once. A device such as /dev/null can take any number of outputs.
pub fn claim(path: &Path, content: Content) -> Result<()> {
    with_ledger(|ledger| ledger.claim(path, content, false))
}

/// Claims each of these files, and reports every clash.
pub fn claim_all<P: AsRef<Path>>(paths: impl IntoIterator<Item = P>) -> Result<()> {
    Error::gather(
        paths
            .into_iter()
            .filter_map(|path| claim(path.as_ref(), Content::Other).err()),
    )
}

/// Claims a file that may be read back and written anew, unless it is claimed for the same content already.
pub fn claim_working_file(path: &Path, content: Content) -> Result<()> {
    with_ledger(|ledger| ledger.claim(path, content, true))
}

/// Refuses a script's output that is one of the command's own.
pub fn check_not_reserved(path: &Path) -> Result<()> {
    with_ledger(|ledger| match ledger.outputs.get(path) {
        Some((name, output)) if output.is_reserved => Err(is_named_twice(both_names(path, name))),
        _ => Ok(()),
    })
}

/// Lets the command read a claimed file from now on, and write it any number of times.
pub fn allow_rewriting(path: &Path) -> Result<()> {
    with_ledger(|ledger| {
        if let Some((_, output)) = ledger.outputs.get(path) {
            output.is_working_file = true;
        }
        Ok(())
    })
}

/// Renames claimed files that an earlier run wrote, so that they cannot be taken for the results of this one, however
/// it ends. Each is removed once its new version has been written.
pub fn set_aside(paths: &[&Path]) -> Result<()> {
    with_ledger(|ledger| {
        let mut group = Vec::new();
        for path in paths {
            let is_free = |name: &Path| ledger.outputs.get(name).is_none();
            let file = Superseded::rename(path, is_free)?;
            // No later output may take the new name.
            ledger.inputs.add(&file.new_name, ());
            group.push(file);
        }
        ledger.superseded.push(group);
        Ok(())
    })
}

/// Refuses to replace an input, or an output that has been written already.
pub(super) fn check_write(path: &Path) -> Result<()> {
    with_ledger(|ledger| {
        ledger.check_not_input(path)?;
        match ledger.outputs.get(path) {
            Some((name, output)) if output.is_written && !output.is_working_file => {
                Err(is_named_twice(both_names(path, name)))
            }
            _ => Ok(()),
        }
    })
}

pub(super) fn note_written(path: &Path) -> Result<()> {
    with_ledger(|ledger| {
        ledger.outputs.add(
            path,
            Output {
                content: Content::Other,
                is_working_file: true,
                is_reserved: false,
                is_written: true,
            },
        );
        let Some((name, output)) = ledger.outputs.get(path) else {
            return Ok(());
        };
        output.is_written = true;
        for group in &mut ledger.superseded {
            for file in group.extract_if(.., |file| file.name == name) {
                file.discard().map_err(|cause| cannot_write(path, &cause))?;
            }
        }
        Ok(())
    })
}
