//! The library: the folders of sequences that `@ACTIVATE` and `@LOAD` can name.
//!
//! A *sequence* is a file of timed commands. `@ACTIVATE` and `@LOAD` are the *steps*, or lines, by
//! which it starts another.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flatsat_base::{Error, Result, refuse};
use flatsat_formats::sequence::{self, Sequence, is_sequence_extension, name_of};
use flatsat_formats::text::shown;

/// The extensions that a sequence's name has on board, once the sequence has been compiled.
const COMPILED_EXTENSIONS: [&str; 2] = ["bin", "mod"];

/// The sequences of the library's folders. None is read until a step names one.
pub struct Library {
    files: Vec<PathBuf>,
    /// The outcome of each search so far, by the name that was looked for.
    by_name: BTreeMap<String, Result<Arc<Sequence>>>,
    /// The outcome of reading each file.
    by_file: BTreeMap<PathBuf, Result<Arc<Sequence>>>,
}

/// The name that a step means. A step may give a path on board, of which only the last part
/// counts, without the extension of a sequence.
fn bare_name(name: &str) -> String {
    let path = Path::new(name);
    let extension = path.extension().unwrap_or_default();
    if COMPILED_EXTENSIONS
        .iter()
        .any(|compiled| extension.eq_ignore_ascii_case(compiled))
    {
        name_of(&path.with_extension(""))
    } else {
        name_of(path)
    }
}

fn sequence_files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_file() && path.extension().is_some_and(is_sequence_extension) {
            files.push(path);
        }
    }
    Ok(files)
}

impl Library {
    pub fn open(folders: &[PathBuf]) -> Result<Self> {
        let mut files = Vec::new();
        for folder in folders {
            match sequence_files_in(folder) {
                Ok(found) => files.extend(found),
                Err(cause) => refuse!("cannot read the library {}: {cause}", folder.display()),
            }
        }
        files.sort();
        files.dedup();
        Ok(Self {
            files,
            by_name: BTreeMap::new(),
            by_file: BTreeMap::new(),
        })
    }

    /// The sequence whose file has this name, or which declares it as its id. It is an error unless
    /// there is exactly one.
    pub fn find(&mut self, name: &str) -> Result<Arc<Sequence>> {
        if let Some(found) = self.by_name.get(name) {
            return found.clone();
        }
        let found = self.search(name);
        self.by_name.insert(name.into(), found.clone());
        found
    }

    fn search(&mut self, name: &str) -> Result<Arc<Sequence>> {
        if self.files.is_empty() {
            refuse!(
                "`{}` is another sequence: give the folder that has it with --library",
                shown(name)
            );
        }
        let wanted_file_name = bare_name(name);
        let mut matches = Vec::new();
        for file in &self.files {
            let read_file = || sequence::read(file).map(Arc::new);
            let sequence = self.by_file.entry(file.clone()).or_insert_with(read_file);
            let has_id = sequence.as_ref().is_ok_and(|sequence| sequence.id == name);
            if has_id || name_of(file) == wanted_file_name {
                matches.push(file);
            }
        }
        match matches[..] {
            [file] => self.by_file[file].clone(),
            [] => {
                let known_names = self.files.iter().map(|file| name_of(file));
                Err(Error::unknown("sequence", &shown(name), known_names))
            }
            [first, second, ..] => {
                refuse!(
                    "both {} and {} are called `{}`",
                    first.display(),
                    second.display(),
                    shown(name)
                )
            }
        }
    }
}
