//! What the [guard](super) knows of a command's inputs and outputs, and its rules about them.
//!
//! The guard refuses a *clash*: an output that would overwrite an input, or two outputs in one
//! file. A command *claims* each output before it writes it. A *working file* is an output that may
//! be read back and written again. An earlier run's result is *set aside* (renamed) until its
//! replacement has been written.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::{Content, Superseded};
use crate::files::cannot_write;
use crate::files::identity::{FileMap, folder_of, follow_links};
use crate::files::paths::{has_extension_among, is_stream};
use crate::{Error, Result, refuse};

/// An existing file with one of these extensions is never an output. This protects a user who
/// forgets the file name after an option: `--junit load.seqn` would otherwise overwrite the
/// sequence.
const SOURCE_EXTENSIONS: [&str; 3] = ["rhai", "seq", "seqn"];

/// Whether the command may read an output back, and write it more than once.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rewriting {
    Allowed,
    Refused,
}

struct Output {
    /// The kind of data that the file holds, such as a checkpoint.
    content: Content,
    rewriting: Rewriting,
    /// Whether the command line has named the file, so no script may write it.
    is_reserved: bool,
    is_written: bool,
}

#[derive(Default)]
pub struct Registry {
    inputs: FileMap<()>,
    /// The paths that are known to lead to inputs. A command that makes many runs reads the same
    /// files many times, and this saves it from asking the file system about each again.
    input_paths: HashSet<PathBuf>,
    outputs: FileMap<Output>,
    /// The earlier results that this command has renamed, in groups that belong together.
    superseded_groups: Vec<Vec<Superseded>>,
}

impl Registry {
    /// Notes that the command reads a file. It fails if the file is an output that has yet to be
    /// written, unless that is a working file.
    pub fn note_input(&mut self, path: &Path) -> Result<()> {
        if self.input_paths.contains(path) {
            return Ok(());
        }
        let Some((output_path, output)) = self.outputs.get(path) else {
            if path.is_file() {
                self.inputs.add(path, ());
                self.input_paths.insert(path.into());
            }
            return Ok(());
        };
        if output.is_written || output.rewriting == Rewriting::Allowed {
            return Ok(());
        }
        // The file is an input even though this read fails, as a script may catch the error.
        let output_path = output_path.to_owned();
        self.put_back(&output_path)?;
        self.inputs.add(path, ());
        Err(source_file_error(&output_path, path))
    }

    pub fn claim(&mut self, path: &Path, content: Content, rewriting: Rewriting) -> Result<()> {
        if is_stream(path) {
            return Ok(());
        }
        self.check_not_input(path)?;
        if let Some((earlier_path, earlier)) = self.outputs.get(path) {
            if rewriting == Rewriting::Allowed && earlier.content == content {
                return Ok(());
            }
            let earlier_path = earlier_path.to_owned();
            self.put_back(&earlier_path)?;
            return Err(two_outputs_error(path, &earlier_path));
        }
        let target = follow_links(path);
        if target.is_dir() || !folder_of(&target).is_dir() {
            refuse!(
                "cannot write {}: it is a folder, or its folder does not exist",
                path.display()
            );
        }
        if target.exists() && has_extension_among(&target, &SOURCE_EXTENSIONS) {
            return Err(source_file_error(path, path));
        }
        self.add_output(path, content, rewriting);
        Ok(())
    }

    /// Adds an output without any check, unless the file is an output already.
    pub fn add_output(&mut self, path: &Path, content: Content, rewriting: Rewriting) {
        let output = Output {
            content,
            rewriting,
            is_reserved: rewriting == Rewriting::Refused,
            is_written: false,
        };
        self.outputs.add(path, output);
    }

    pub fn check_not_reserved(&mut self, path: &Path) -> Result<()> {
        if let Some((output_path, output)) = self.outputs.get(path)
            && output.is_reserved
        {
            return Err(two_outputs_error(path, output_path));
        }
        Ok(())
    }

    pub fn allow_rewriting(&mut self, path: &Path) {
        if let Some((_, output)) = self.outputs.get(path) {
            output.rewriting = Rewriting::Allowed;
        }
    }

    pub fn check_write(&mut self, path: &Path) -> Result<()> {
        self.check_not_input(path)?;
        if let Some((output_path, output)) = self.outputs.get(path)
            && output.is_written
            && output.rewriting == Rewriting::Refused
        {
            return Err(two_outputs_error(path, output_path));
        }
        Ok(())
    }

    pub fn note_written(&mut self, path: &Path) -> Result<()> {
        // A file that was never claimed becomes a working file. For a claimed file, this call
        // records the new inode that the write has given it.
        self.add_output(path, Content::Other, Rewriting::Allowed);
        let Some((output_path, output)) = self.outputs.get(path) else {
            return Ok(());
        };
        output.is_written = true;
        for group in &mut self.superseded_groups {
            for file in group.extract_if(.., |file| file.name == output_path) {
                file.discard().map_err(|cause| cannot_write(path, &cause))?;
            }
        }
        Ok(())
    }

    pub fn set_aside(&mut self, paths: &[&Path]) -> Result<()> {
        let mut group = Vec::new();
        for path in paths {
            let file = Superseded::rename(path, |name| self.outputs.get(name).is_some())?;
            // The renamed file is registered as an input, so that no later output can overwrite it.
            self.inputs.add(&file.new_name, ());
            group.push(file);
        }
        self.superseded_groups.push(group);
        Ok(())
    }

    pub fn superseded(&self) -> Vec<Superseded> {
        self.superseded_groups.concat()
    }

    fn check_not_input(&mut self, path: &Path) -> Result<()> {
        match self.inputs.get(path) {
            Some((input_path, ())) => Err(source_file_error(path, input_path)),
            None => Ok(()),
        }
    }

    /// If the earlier version of an output was set aside, gives it its name back, and so too the
    /// files that belong with it. This is for an output that turns out to be in a clash.
    fn put_back(&mut self, output_path: &Path) -> Result<()> {
        let has_the_output =
            |group: &mut Vec<Superseded>| group.iter().any(|file| file.name == output_path);
        for file in self
            .superseded_groups
            .extract_if(.., has_the_output)
            .flatten()
        {
            file.put_back()?;
        }
        Ok(())
    }
}

fn source_file_error(output_path: &Path, input_path: &Path) -> Error {
    let file = both_names(output_path, input_path);
    Error::new(format!(
        "{file} is a source file, and will not be overwritten"
    ))
}

fn two_outputs_error(path: &Path, earlier_path: &Path) -> Error {
    let file = both_names(path, earlier_path);
    Error::new(format!("{file} is named for two outputs"))
}

/// Names a file that is in a clash, with its other path if the two differ.
fn both_names(path: &Path, other_path: &Path) -> String {
    if path == other_path {
        path.display().to_string()
    } else {
        format!("{} (the same as {})", path.display(), other_path.display())
    }
}
