//! Reading users' files and the built-in ones, and writing results whole.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Component, Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use include_dir::{Dir, include_dir};
use sha2::{Digest, Sha256};

use crate::error::refuse;
use crate::{Error, Result};

/// The folder under which the embedded `scripts` and `firmware-samples` appear.
pub const BUILT_IN: &str = "built-in:";

/// The largest file that is read, in bytes.
pub const MAX_FILE_SIZE: u64 = 256 << 20;

static SCRIPTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/scripts");
static FIRMWARE: Dir = include_dir!("$CARGO_MANIFEST_DIR/firmware-samples");
static FOLDERS: [(&str, &Dir); 2] = [("scripts", &SCRIPTS), ("firmware-samples", &FIRMWARE)];

fn built_in(path: &Path) -> Option<&'static [u8]> {
    let (folder, rest) =
        FOLDERS.into_iter().find_map(|(name, folder)| Some((folder, path.strip_prefix(name).ok()?)))?;
    Some(folder.get_file(rest)?.contents())
}

/// The paths of all the built-in files.
pub fn built_in_paths() -> impl Iterator<Item = PathBuf> {
    fn walk(folder: &'static Dir) -> Vec<&'static Path> {
        folder.files().map(|file| file.path()).chain(folder.dirs().flat_map(walk)).collect()
    }
    let under = |(name, folder)| walk(folder).into_iter().map(move |path| Path::new(BUILT_IN).join(name).join(path));
    FOLDERS.into_iter().flat_map(under)
}

/// The path of `name` as written in the file `from`.
pub fn beside(from: &Path, name: impl AsRef<Path>) -> PathBuf {
    let name = name.as_ref();
    let path = if name.starts_with(BUILT_IN) { name.into() } else { from.parent().unwrap_or(from).join(name) };
    // Embedded folders have no `..` entry to follow.
    if path.starts_with(BUILT_IN) { without_dots(&path) } else { path }
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components().filter(|&part| part != Component::CurDir) {
        if part != Component::ParentDir || plain == Path::new(BUILT_IN) || plain.file_name().is_none() {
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
    if plain.canonicalize().is_ok_and(|file| path.canonicalize().is_ok_and(|own| own == file)) { plain } else { path }
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    if let Ok(inner) = path.strip_prefix(BUILT_IN) {
        let Some(bytes) = built_in(inner) else { refuse!("there is no file {}", path.display()) };
        return Ok(bytes.to_vec());
    }
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_SIZE + 1).read_to_end(&mut bytes))
        .map_err(|cause| Error::new(format!("cannot read {}: {cause}", path.display())))?;
    if bytes.len() as u64 > MAX_FILE_SIZE {
        refuse!("{} is larger than the limit of {} MiB", path.display(), MAX_FILE_SIZE >> 20);
    }
    Ok(bytes)
}

/// The SHA-256 of a file of any size, in hexadecimal.
pub fn sha256(path: &Path) -> Result<String> {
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

/// A file that is written so that a failure leaves no part of it under its name, and any old file whole.
pub enum Destination {
    /// It gets its name when it is committed, and is removed if it is dropped before.
    File(AtomicWriteFile),
    /// A pipe or a device such as /dev/stdout, which must be written to, not replaced.
    Stream(File),
    /// Standard output.
    Standard,
}

impl Destination {
    pub fn open(path: &Path) -> Result<Self> {
        let is_standard_stream = path.starts_with("/dev") && path.is_symlink();
        let opened = if is_standard_stream || path.is_symlink() && !path.exists() || path.exists() && !path.is_file() {
            File::options().append(true).create(true).open(path).map(Self::Stream)
        } else {
            AtomicWriteFile::open(path.canonicalize().as_deref().unwrap_or(path)).map(Self::File)
        };
        opened.map_err(|cause| cannot_write(path, &cause))
    }

    pub fn commit(self) -> io::Result<()> {
        if let Self::File(file) = self { file.commit() } else { Ok(()) }
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::File(file) => file.write(bytes),
            Self::Stream(stream) => stream.write(bytes),
            Self::Standard => io::stdout().write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn cannot_write(path: &Path, cause: &io::Error) -> Error {
    Error::new(format!("cannot write {}: {cause}", path.display()))
}

/// Writes a whole [`Destination`].
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut file = Destination::open(path)?;
    file.write_all(bytes).and_then(|()| file.commit()).map_err(|cause| cannot_write(path, &cause))
}

/// Refuses, before any work is done, results that have no folder to go to, or would replace an input or each other.
pub fn check_results<'a>(results: impl IntoIterator<Item = &'a Path>, inputs: &[PathBuf]) -> Result<()> {
    let resolved = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    let inputs: Vec<_> = inputs.iter().filter_map(|path| resolved(path)).collect();
    let mut written = Vec::new();
    // A device such as /dev/null can take any number of results.
    for path in results.into_iter().filter(|path| path.is_file() || path.is_dir() || !path.exists()) {
        let Some(file) = resolved(path) else { continue };
        if inputs.contains(&file) {
            refuse!("{} is a source file, and will not be overwritten", path.display());
        }
        if written.contains(&file) {
            refuse!("{} is named for two outputs", path.display());
        }
        if file.is_dir() || !file.parent().is_some_and(Path::is_dir) {
            refuse!("cannot write {}: it is a folder, or its folder does not exist", path.display());
        }
        written.push(file);
    }
    Ok(())
}
