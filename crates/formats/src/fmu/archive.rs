//! Checks and unpacks the ZIP archive of an FMU (FMI 2.0 section 2.3, FMI 3.0 section 2.5).
//!
//! Every path and size is checked before anything is written, so that a damaged archive can neither
//! write outside its folder nor fill the disk.
//!
//! An FMU (Functional Mock-up Unit) is a simulation model that another tool has exported by the FMI
//! standard. It holds an XML description, and a shared library for each platform.

use std::env::consts::{ARCH, DLL_SUFFIX, OS};
use std::fs::{self, File};
use std::io::{self, Cursor, Read, Write};
use std::path::{Path, PathBuf};

use flatsat_base::{Error, Result, files, refuse};
use tempfile::TempDir;
use zip::ZipArchive;

use super::{Description, Version};
use crate::text::shown;

const DESCRIPTION_FILE: &str = "modelDescription.xml";

const MIB: u64 = 1 << 20;
const MAX_ENTRIES: usize = 50_000;
const MAX_UNPACKED_BYTES: u64 = 1024 * MIB;
const MAX_DESCRIPTION_BYTES: u64 = 64 * MIB;

/// The most binaries for other platforms that an error lists.
const MAX_LISTED_BINARIES: usize = 8;

/// The files of an FMU in a temporary folder, which is removed when this value is dropped.
pub struct UnpackedFmu {
    folder: TempDir,
    /// The path of this host's shared library within the folder.
    binary: String,
}

impl UnpackedFmu {
    /// Reads the description of the FMU at `path`, and unpacks its files.
    pub fn read(path: &Path) -> Result<(Description, Self)> {
        let about_file = |error: Error| error.about(path.display());
        let mut archive = Archive::open(files::read_bytes(path)?).map_err(about_file)?;
        let text = archive.description_text().map_err(about_file)?;
        let description = Description::parse(&path.join(DESCRIPTION_FILE), &text)?;
        let binary = archive.binary_for_host(&description).map_err(about_file)?;
        let folder = archive.unpack().map_err(about_file)?;
        Ok((description, Self { folder, binary }))
    }

    /// The path of the model's shared library for this host.
    pub fn binary(&self) -> PathBuf {
        self.folder.path().join(&self.binary)
    }

    /// The path of the folder from which the model may read its own data files.
    pub fn resources(&self) -> PathBuf {
        self.folder.path().join("resources")
    }
}

type Zip = ZipArchive<Cursor<Vec<u8>>>;

/// A ZIP archive whose paths and declared sizes have been checked.
struct Archive {
    zip: Zip,
    /// The path of each entry, with forward slashes. A folder's path ends in a slash.
    paths: Vec<String>,
}

impl Archive {
    fn open(bytes: Vec<u8>) -> Result<Self> {
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(|cause| {
            Error::new(format!("this is no ZIP archive, as an FMU is: {cause}"))
        })?;
        if zip.len() > MAX_ENTRIES {
            refuse!("it has more than the limit of {MAX_ENTRIES} entries");
        }
        let mut paths = Vec::new();
        let mut total_bytes = 0u64;
        for index in 0..zip.len() {
            let entry = zip
                .by_index_raw(index)
                .map_err(|cause| Error::new(format!("it is damaged: {cause}")))?;
            // The standard forbids backslashes, yet some tools write them.
            let path = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
            if leaves_folder(&path) {
                refuse!("the path `{}` leaves the archive's folder", shown(&path));
            }
            if entry.is_symlink() {
                refuse!("`{}` is a link, which an FMU may not hold", shown(&path));
            }
            total_bytes = total_bytes.saturating_add(entry.size());
            paths.push(path.trim_start_matches("./").to_owned());
        }
        if total_bytes > MAX_UNPACKED_BYTES {
            refuse!(
                "it would unpack to more than the limit of {} MiB",
                MAX_UNPACKED_BYTES / MIB
            );
        }
        Ok(Self { zip, paths })
    }

    fn description_text(&mut self) -> Result<String> {
        let Some(index) = self.paths.iter().position(|path| path == DESCRIPTION_FILE) else {
            refuse!("it has no {DESCRIPTION_FILE}")
        };
        if self
            .zip
            .by_index_raw(index)
            .is_ok_and(|entry| entry.size() > MAX_DESCRIPTION_BYTES)
        {
            refuse!(
                "its {DESCRIPTION_FILE} is larger than the limit of {} MiB",
                MAX_DESCRIPTION_BYTES / MIB
            );
        }
        let mut bytes = Vec::new();
        copy_entry(&mut self.zip, index, &mut bytes)
            .map_err(|cause| cannot_unpack(DESCRIPTION_FILE, &cause))?;
        Ok(files::decode_text(&bytes))
    }

    /// The path of the shared library that this host can load.
    fn binary_for_host(&self, description: &Description) -> Result<String> {
        let candidates: Vec<String> = platform_folders(description.version)
            .iter()
            .map(|platform| {
                format!(
                    "binaries/{platform}/{}{DLL_SUFFIX}",
                    description.model_identifier
                )
            })
            .collect();
        // Prefer the last candidate, because its name includes the processor's architecture.
        if let Some(binary) = candidates.iter().rfind(|path| self.paths.contains(path)) {
            return Ok(binary.clone());
        }
        refuse!(
            "it has no binary for this host, which would be {}; it has {}",
            shown(&candidates[0]),
            self.list_binaries()
        )
    }

    /// The archive's binaries, as an error lists them.
    fn list_binaries(&self) -> String {
        let is_binary = |path: &&String| path.starts_with("binaries/") && !path.ends_with('/');
        let binaries = self.paths.iter().filter(is_binary);
        let listed: Vec<_> = binaries
            .take(MAX_LISTED_BINARIES)
            .map(|path| shown(path))
            .collect();
        if listed.is_empty() {
            return "none, and sources are not compiled".into();
        }
        listed.join(", ")
    }

    fn unpack(&mut self) -> Result<TempDir> {
        let folder = tempfile::Builder::new()
            .prefix("flatsat-fmu-")
            .tempdir()
            .map_err(|cause| {
                Error::new(format!("cannot make a folder to unpack it in: {cause}"))
            })?;
        for (index, path) in self.paths.iter().enumerate() {
            let destination = folder.path().join(path);
            let is_folder = path.is_empty() || path.ends_with('/');
            let outcome = if is_folder {
                fs::create_dir_all(&destination)
            } else {
                unpack_file(&mut self.zip, index, &destination)
            };
            outcome.map_err(|cause| cannot_unpack(path, &cause))?;
        }
        Ok(folder)
    }
}

/// Whether a path is absolute, goes up a folder, or names a Windows drive.
fn leaves_folder(path: &str) -> bool {
    let names_drive = cfg!(windows) && path.contains(':');
    path.starts_with('/') || names_drive || path.split('/').any(|part| part == "..")
}

/// The names that this host's folder under `binaries/` can have. The standard's name comes first.
fn platform_folders(version: Version) -> Vec<String> {
    let system = if OS == "macos" { "darwin" } else { OS };
    let fmi3_name = format!("{ARCH}-{system}");
    match version {
        // FMI 2's names have no architecture, so tools borrow FMI 3's for all but x86.
        Version::Fmi2 => {
            let fmi2_name = format!("{}{}", system.replace("windows", "win"), usize::BITS);
            vec![fmi2_name, fmi3_name]
        }
        Version::Fmi3 => vec![fmi3_name],
    }
}

fn unpack_file(zip: &mut Zip, index: usize, destination: &Path) -> io::Result<()> {
    if let Some(parent) = destination.parent() {
        fs::create_dir_all(parent)?;
    }
    let mut options = File::options();
    options.write(true).create_new(true);
    // Every file is made executable, because an FMU may run a program from among its resources,
    // and few archives keep their files' permissions.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o700);
    copy_entry(zip, index, &mut options.open(destination)?)
}

/// Copies an entry, and fails unless it has exactly its declared size. The limits were checked
/// against the declared sizes, so this enforces them.
fn copy_entry(zip: &mut Zip, index: usize, destination: &mut impl Write) -> io::Result<()> {
    let entry = zip.by_index(index)?;
    let declared_bytes = entry.size();
    let copied_bytes = io::copy(&mut entry.take(declared_bytes + 1), destination)?;
    if copied_bytes != declared_bytes {
        return Err(io::Error::other(format!(
            "it is not of the {declared_bytes} bytes that it declares"
        )));
    }
    Ok(())
}

fn cannot_unpack(path: &str, cause: &io::Error) -> Error {
    Error::new(format!("cannot unpack `{}`: {cause}", shown(path)))
}
