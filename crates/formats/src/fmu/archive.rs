//! The ZIP file of an FMU (FMI 2.0 section 2.3, FMI 3.0 section 2.5), checked and unpacked.

use std::env::consts::{ARCH, DLL_SUFFIX, OS};
use std::fs::{self, File};
use std::io::{self, Cursor, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use zip::ZipArchive;

use super::{Description, Version};
use crate::text::shown;
use flatsat_base::refuse;
use flatsat_base::{Error, Result, files};

const DESCRIPTION: &str = "modelDescription.xml";
const MAX_ENTRIES: usize = 50_000;
const MAX_UNPACKED_SIZE: u64 = 1 << 30;
const MAX_DESCRIPTION_SIZE: u64 = 64 << 20;

type Archive = ZipArchive<Cursor<Vec<u8>>>;

/// An FMU in a private folder, which goes when this does.
pub struct Unpacked {
    folder: TempDir,
    binary: String,
}

impl Unpacked {
    pub fn read(path: &Path) -> Result<(Description, Self)> {
        let about = |error: Error| error.about(path.display());
        let mut archive =
            ZipArchive::new(Cursor::new(files::read_bytes(path)?)).map_err(|cause| {
                about(Error::new(format!(
                    "this is no ZIP archive, as an FMU is: {cause}"
                )))
            })?;
        let names = checked_names(&mut archive).map_err(about)?;
        let text = description_text(&mut archive, &names).map_err(about)?;
        let description = Description::parse(&path.join(DESCRIPTION), &text)?;
        let binary = binary_for_host(&description, &names).map_err(about)?;
        let folder = unpack(&mut archive, &names).map_err(about)?;
        Ok((description, Self { folder, binary }))
    }

    pub fn binary(&self) -> PathBuf {
        self.folder.path().join(&self.binary)
    }

    pub fn resources(&self) -> PathBuf {
        self.folder.path().join("resources")
    }
}

/// The entries' paths, with forward slashes.
fn checked_names(archive: &mut Archive) -> Result<Vec<String>> {
    if archive.len() > MAX_ENTRIES {
        refuse!("it has more than the limit of {MAX_ENTRIES} entries");
    }
    let (mut names, mut size) = (Vec::new(), 0u64);
    for index in 0..archive.len() {
        let entry = archive
            .by_index_raw(index)
            .map_err(|cause| Error::new(format!("it is damaged: {cause}")))?;
        // Backslashes are forbidden, yet some tools write them.
        let name = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
        if name.starts_with('/')
            || name
                .split('/')
                .any(|part| part == ".." || cfg!(windows) && part.contains(':'))
        {
            refuse!("the path `{}` leaves the archive's folder", shown(&name));
        }
        if entry.is_symlink() {
            refuse!("`{}` is a link, which an FMU may not hold", shown(&name));
        }
        size = size.saturating_add(entry.size());
        names.push(name.trim_start_matches("./").to_owned());
    }
    if size > MAX_UNPACKED_SIZE {
        refuse!(
            "it would unpack to more than the limit of {} MiB",
            MAX_UNPACKED_SIZE >> 20
        );
    }
    Ok(names)
}

/// Copies an entry, and no more of it than the size that it declares, which is what the limits were held to.
fn copy(archive: &mut Archive, index: usize, to: &mut impl Write) -> io::Result<()> {
    let entry = archive.by_index(index)?;
    let size = entry.size();
    if io::copy(&mut entry.take(size + 1), to)? != size {
        return Err(io::Error::other(format!(
            "it is not of the {size} bytes that it declares"
        )));
    }
    Ok(())
}

fn cannot_unpack(name: &str, cause: &io::Error) -> Error {
    Error::new(format!("cannot unpack `{}`: {cause}", shown(name)))
}

fn description_text(archive: &mut Archive, names: &[String]) -> Result<String> {
    let Some(index) = names.iter().position(|name| name == DESCRIPTION) else {
        refuse!("it has no {DESCRIPTION}")
    };
    if archive
        .by_index_raw(index)
        .is_ok_and(|entry| entry.size() > MAX_DESCRIPTION_SIZE)
    {
        refuse!(
            "its {DESCRIPTION} is larger than the limit of {} MiB",
            MAX_DESCRIPTION_SIZE >> 20
        );
    }
    let mut bytes = Vec::new();
    copy(archive, index, &mut bytes).map_err(|cause| cannot_unpack(DESCRIPTION, &cause))?;
    Ok(files::decode(&bytes))
}

/// The names that this host's folder of binaries can have, the standard's first.
fn platforms(version: Version) -> Vec<String> {
    let system = if OS == "macos" { "darwin" } else { OS };
    let tuple = format!("{ARCH}-{system}");
    match version {
        // FMI 2 names no architecture, so tools borrow the later form for all but x86.
        Version::Two => vec![
            format!("{}{}", system.replace("windows", "win"), usize::BITS),
            tuple,
        ],
        Version::Three => vec![tuple],
    }
}

fn binary_for_host(description: &Description, names: &[String]) -> Result<String> {
    let path = |platform| format!("binaries/{platform}/{}{DLL_SUFFIX}", description.identifier);
    let wanted = Vec::from_iter(platforms(description.version).into_iter().map(path));
    if let Some(binary) = wanted.iter().rfind(|path| names.contains(path)) {
        return Ok(binary.clone());
    }
    let present = names
        .iter()
        .filter(|name| name.starts_with("binaries/") && !name.ends_with('/'));
    let present = Vec::from_iter(present.take(8).map(|name| shown(name))).join(", ");
    let present = if present.is_empty() {
        "none, and sources are not compiled"
    } else {
        &present
    };
    refuse!(
        "it has no binary for this host, which would be {}; it has {present}",
        shown(&wanted[0])
    )
}

fn unpack(archive: &mut Archive, names: &[String]) -> Result<TempDir> {
    let folder = tempfile::Builder::new().prefix("flatsat-fmu-").tempdir();
    let folder = folder
        .map_err(|cause| Error::new(format!("cannot make a folder to unpack it in: {cause}")))?;
    for (index, name) in names.iter().enumerate() {
        let path = folder.path().join(name);
        let mut write = || {
            if name.is_empty() || name.ends_with('/') {
                return fs::create_dir_all(&path);
            }
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            let mut options = File::options();
            // An FMU may run a program from among its resources, and few archives keep the modes.
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o700);
            copy(
                archive,
                index,
                &mut options.write(true).create_new(true).open(&path)?,
            )
        };
        write().map_err(|cause| cannot_unpack(name, &cause))?;
    }
    Ok(folder)
}
