//! Writes a result atomically. If the writing fails, no partial file appears under the result's
//! name, and any old file of that name is left as it was.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use super::guard;
use super::identity::follow_links;
use super::paths::is_stream;
use crate::{Error, Result};

/// Where an output goes. Write to it, and then call [`Destination::commit`].
pub enum Destination {
    /// A temporary file. It gets its name when it is committed, and is removed if it is dropped
    /// first.
    File {
        /// The temporary file.
        file: AtomicWriteFile,
        /// The name that the command gave the output.
        path: PathBuf,
    },
    /// A pipe or a device such as `/dev/stdout`, which must be written to and not replaced.
    Stream(File),
    /// The standard output of the process.
    StandardOutput,
}

impl Destination {
    /// Opens an output. It fails if the file is one that the [`guard`] does not let be replaced,
    /// such as an input of the running command.
    pub fn open(path: &Path) -> Result<Self> {
        let to_error = |cause| cannot_write(path, &cause);
        if is_stream(path) {
            let stream = File::options().append(true).open(path).map_err(to_error)?;
            return Ok(Self::Stream(stream));
        }
        guard::check_write(path)?;
        // A symbolic link stays as it is, and the file to which it leads is replaced.
        let file = AtomicWriteFile::open(follow_links(path)).map_err(to_error)?;
        Ok(Self::File {
            file,
            path: path.into(),
        })
    }

    /// Gives a file its name, in place of any old file. Pass an error to [`cannot_write`].
    pub fn commit(self) -> io::Result<()> {
        let Self::File { file, path } = self else {
            return Ok(());
        };
        // A script may have read the old file since this one was opened.
        guard::check_write(&path).map_err(io::Error::other)?;
        file.commit()?;
        guard::note_written(&path).map_err(io::Error::other)
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::File { file, .. } => file.write(bytes),
            Self::Stream(stream) => stream.write(bytes),
            Self::StandardOutput => io::stdout().write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The error for an output that could not be written. [`Destination::commit`] wraps a refusal by
/// the guard in an `io::Error`. If `cause` is such a wrapper, the guard's own error is returned.
pub fn cannot_write(path: &Path, cause: &io::Error) -> Error {
    if let Some(inner) = cause.get_ref()
        && let Some(refusal) = inner.downcast_ref::<Error>()
    {
        return refusal.clone();
    }
    Error::new(format!("cannot write {}: {cause}", path.display()))
}

/// Writes a whole file, by way of a [`Destination`].
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let to_error = |cause| cannot_write(path, &cause);
    let mut destination = Destination::open(path)?;
    destination.write_all(bytes).map_err(to_error)?;
    destination.commit().map_err(to_error)
}
