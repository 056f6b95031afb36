//! Reading users' files and the built-in ones, and writing results whole.

pub mod built_in;
pub mod guard;
mod identity;
mod superseded;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Component, Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use sha2::{Digest, Sha256};

use crate::refuse;
use crate::{Error, Result};

/// The folder under which the embedded `scripts` and `firmware-samples` appear.
pub const BUILT_IN: &str = "built-in:";

/// How to get back a built-in craft that has changed since something was made on it.
pub const EARLIER_CRAFT: &str = "If that was a built-in craft, `flatsat init DIR --from CRAFT` of the release that made it gives the earlier craft";

/// The largest file that is read, in bytes.
pub const MAX_FILE_SIZE: u64 = 256 << 20;

/// The path of `name` as written in the file `from`.
pub fn beside(from: &Path, name: impl AsRef<Path>) -> PathBuf {
    let name = name.as_ref();
    let path = if name.starts_with(BUILT_IN) {
        name.into()
    } else {
        from.parent().unwrap_or(from).join(name)
    };
    // Embedded folders have no `..` entry to follow.
    if path.starts_with(BUILT_IN) {
        without_dots(&path)
    } else {
        path
    }
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components().filter(|&part| part != Component::CurDir) {
        if part != Component::ParentDir
            || plain == Path::new(BUILT_IN)
            || plain.file_name().is_none()
        {
            plain.push(part);
        } else {
            plain.pop();
        }
    }
    plain
}

/// A shorter path to the same file, for showing.
pub fn tidy(path: PathBuf) -> PathBuf {
    let plain = without_dots(&path);
    if plain
        .canonicalize()
        .is_ok_and(|file| path.canonicalize().is_ok_and(|own| own == file))
    {
        plain
    } else {
        path
    }
}

/// Reads an input of the command.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    guard::note_input(path)?;
    read_working_file(path)
}

/// Reads a file in which the command keeps its own records, and which it may therefore replace.
pub fn read_working_file(path: &Path) -> Result<Vec<u8>> {
    if let Ok(inner) = path.strip_prefix(BUILT_IN) {
        let Some(bytes) = built_in::contents(inner) else {
            refuse!("there is no file {}", path.display())
        };
        return Ok(bytes.to_vec());
    }
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_SIZE + 1).read_to_end(&mut bytes))
        .map_err(|cause| Error::new(format!("cannot read {}: {cause}", path.display())))?;
    if bytes.len() as u64 > MAX_FILE_SIZE {
        refuse!(
            "{} is larger than the limit of {} MiB",
            path.display(),
            MAX_FILE_SIZE >> 20
        );
    }
    Ok(bytes)
}

/// The first bytes of an ordinary file, by which to tell what it is. Anything else gives none.
pub fn opening(path: &Path, length: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    if path.is_file() {
        File::open(path)
            .and_then(|file| file.take(length).read_to_end(&mut bytes))
            .ok();
    }
    bytes
}

/// The SHA-256 of an input of any size, in hexadecimal.
pub fn sha256(path: &Path) -> Result<String> {
    guard::note_input(path)?;
    let mut hasher = Sha256::new();
    if path.starts_with(BUILT_IN) {
        hasher.update(read_bytes(path)?);
    } else {
        let unreadable = |cause| Error::new(format!("cannot read {}: {cause}", path.display()));
        let mut reader = BufReader::new(File::open(path).map_err(unreadable)?);
        while let bytes @ [_, ..] = reader.fill_buf().map_err(unreadable)? {
            hasher.update(bytes);
            let length = bytes.len();
            reader.consume(length);
        }
    }
    Ok(hexadecimal(&hasher.finalize()))
}

/// The files of these folders that a library offers, whether or not a flight comes to read them.
pub fn sequences_in(folders: &[PathBuf]) -> Vec<PathBuf> {
    let mut sequences = Vec::new();
    // A folder that cannot be read is refused when the library is opened.
    for entry in folders
        .iter()
        .flat_map(std::fs::read_dir)
        .flatten()
        .flatten()
    {
        let path = entry.path();
        let extension = path.extension().unwrap_or_default();
        if ["seqn", "seq", "json", "txt"]
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known))
        {
            sequences.push(path);
        }
    }
    sequences
}

/// Whether a file can be read a second time, as a pipe cannot.
pub fn is_kept(path: &Path) -> bool {
    path.is_file() || path.starts_with(BUILT_IN)
}

pub fn sha256_of(bytes: &[u8]) -> String {
    hexadecimal(&Sha256::digest(bytes))
}

pub fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Bytes as text, without any byte-order mark.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

pub fn read_text(path: &Path) -> Result<String> {
    Ok(decode(&read_bytes(path)?))
}

/// Whether a path leads to a pipe or a device, or stands for one of the process's streams as /dev/stdout does.
fn is_stream(path: &Path) -> bool {
    let is_in_dev = path
        .parent()
        .is_some_and(|folder| folder == "/dev" || folder == "/dev/fd");
    is_in_dev && path.is_symlink() || path.exists() && !path.is_file() && !path.is_dir()
}

/// A file that is written so that a failure leaves no part of it under its name, and any old file whole.
pub enum Destination {
    /// It gets its name when it is committed, and is removed if it is dropped before.
    File(AtomicWriteFile, PathBuf),
    /// A pipe or a device such as /dev/stdout, which must be written to, not replaced.
    Stream(File),
    /// Standard output.
    Standard,
}

impl Destination {
    pub fn open(path: &Path) -> Result<Self> {
        let opened = if is_stream(path) {
            File::options().append(true).open(path).map(Self::Stream)
        } else {
            guard::check_write(path)?;
            AtomicWriteFile::open(identity::follow_links(path))
                .map(|file| Self::File(file, path.into()))
        };
        opened.map_err(|cause| cannot_write(path, &cause))
    }

    pub fn commit(self) -> io::Result<()> {
        let Self::File(file, path) = self else {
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
            Self::File(file, _) => file.write(bytes),
            Self::Stream(stream) => stream.write(bytes),
            Self::Standard => io::stdout().write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn cannot_write(path: &Path, cause: &io::Error) -> Error {
    if let Some(refusal) = cause
        .get_ref()
        .and_then(|inner| inner.downcast_ref::<Error>())
    {
        return refusal.clone();
    }
    Error::new(format!("cannot write {}: {cause}", path.display()))
}

/// Writes a whole [`Destination`].
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut file = Destination::open(path)?;
    file.write_all(bytes)
        .and_then(|()| file.commit())
        .map_err(|cause| cannot_write(path, &cause))
}
