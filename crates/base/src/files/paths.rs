//! Works with the paths of users' files and of the built-in ones, without reading any file.

use std::path::{Component, Path, PathBuf};

use super::BUILT_IN;

/// The path that `name` means when it is written in `referring_file`. A relative name counts from
/// that file's folder.
pub fn beside(referring_file: &Path, name: impl AsRef<Path>) -> PathBuf {
    let name = name.as_ref();
    let path = if name.starts_with(BUILT_IN) {
        name.to_owned()
    } else {
        referring_file.parent().unwrap_or(referring_file).join(name)
    };
    // The built-in folders have no `..` entry for the operating system to follow.
    if path.starts_with(BUILT_IN) {
        without_dots(&path)
    } else {
        path
    }
}

/// A path without its `.` and `..`, for showing to a user. The path stays as it is if a symbolic
/// link would make the shorter one lead to another file.
pub fn tidy(path: PathBuf) -> PathBuf {
    let shorter = without_dots(&path);
    match (shorter.canonicalize(), path.canonicalize()) {
        (Ok(shorter_target), Ok(target)) if shorter_target == target => shorter,
        _ => path,
    }
}

/// Drops each `.`, and each `..` with the name before it, without looking at the file system.
fn without_dots(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for component in path.components() {
        let can_go_up = result.file_name().is_some() && result != Path::new(BUILT_IN);
        match component {
            Component::CurDir => {}
            Component::ParentDir if can_go_up => {
                result.pop();
            }
            _ => result.push(component),
        }
    }
    result
}

/// Whether a file can be read a second time. An ordinary or built-in file can, and a pipe cannot.
pub fn can_be_read_twice(path: &Path) -> bool {
    path.is_file() || path.starts_with(BUILT_IN)
}

/// Lists every sequence file in the folders of a sequence library, including files that the run
/// will never read. The library is where one command sequence finds the others that it starts.
pub fn sequences_in(folders: &[PathBuf]) -> Vec<PathBuf> {
    const EXTENSIONS: [&str; 4] = ["seqn", "seq", "json", "txt"];
    let mut sequences = Vec::new();
    for folder in folders {
        // A folder that cannot be read is refused later, when the library is opened.
        let Ok(entries) = folder.read_dir() else {
            continue;
        };
        for entry in entries.flatten() {
            let path = entry.path();
            if has_extension_among(&path, &EXTENSIONS) {
                sequences.push(path);
            }
        }
    }
    sequences
}

/// Whether a path ends with one of these extensions, in either case.
pub(super) fn has_extension_among(path: &Path, extensions: &[&str]) -> bool {
    let extension = path.extension().unwrap_or_default();
    extensions
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}

/// Whether a path leads to a pipe or a device, or stands for one of the process's streams as
/// `/dev/stdout` does. Such a file is written to, and never replaced.
pub(super) fn is_stream(path: &Path) -> bool {
    let is_in_dev = path
        .parent()
        .is_some_and(|folder| folder == "/dev" || folder == "/dev/fd");
    // `/dev/stdout` is a link, which leads to an ordinary file if the stream is redirected to one.
    let is_standard_stream = is_in_dev && path.is_symlink();
    let is_special_file = path.exists() && !path.is_file() && !path.is_dir();
    is_standard_stream || is_special_file
}
