//! The folder of sequences that `@ACTIVATE` and `@LOAD` name.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flatsat_base::refuse;
use flatsat_base::{Error, Result};
use flatsat_formats::sequence::{self, Sequence, is_sequence_extension, name_of};
use flatsat_formats::text::shown;

/// What a sequence's name on board may end in, once it has been compiled.
const COMPILED_EXTENSIONS: [&str; 2] = ["bin", "mod"];

/// Its files are read when a step first names a sequence.
pub struct Library {
    files: Vec<PathBuf>,
    /// Each name that has been looked for.
    found: BTreeMap<String, Result<Arc<Sequence>>>,
    read: BTreeMap<PathBuf, Result<Arc<Sequence>>>,
}

/// The name that a step means. Of a path on board that is the last part, without a sequence's extension.
fn wanted_name(name: &str) -> String {
    let path = Path::new(name);
    let is_compiled = |extension: &OsStr| {
        COMPILED_EXTENSIONS
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known))
    };
    if path.extension().is_some_and(is_compiled) {
        name_of(&path.with_extension(""))
    } else {
        name_of(path)
    }
}

impl Library {
    pub fn open(folders: &[PathBuf]) -> Result<Self> {
        let mut files = Vec::new();
        for folder in folders {
            let entries = std::fs::read_dir(folder).and_then(|all| {
                all.map(|entry| Ok(entry?.path()))
                    .collect::<Result<Vec<_>, _>>()
            });
            files.extend(entries.map_err(|cause| {
                Error::new(format!(
                    "cannot read the library {}: {cause}",
                    folder.display()
                ))
            })?);
        }
        files.retain(|file| file.is_file() && file.extension().is_some_and(is_sequence_extension));
        files.sort();
        files.dedup();
        Ok(Self {
            files,
            found: BTreeMap::new(),
            read: BTreeMap::new(),
        })
    }

    /// The one sequence whose file or id has the whole of this name.
    pub fn find(&mut self, name: &str) -> Result<Arc<Sequence>> {
        if let Some(found) = self.found.get(name) {
            return found.clone();
        }
        let found = self.search(name);
        self.found.insert(name.into(), found.clone());
        found
    }

    fn search(&mut self, name: &str) -> Result<Arc<Sequence>> {
        if self.files.is_empty() {
            refuse!(
                "`{}` is another sequence: give the folder that has it with --library",
                shown(name)
            );
        }
        let wanted = wanted_name(name);
        let mut matches = Vec::new();
        for file in &self.files {
            let sequence = self
                .read
                .entry(file.clone())
                .or_insert_with(|| sequence::read(file).map(Arc::new));
            if name_of(file) == wanted
                || sequence.as_ref().is_ok_and(|sequence| sequence.id == name)
            {
                matches.push(file);
            }
        }
        match matches[..] {
            [file] => self.read[file].clone(),
            [] => Err(Error::unknown(
                "sequence",
                &shown(name),
                self.files.iter().map(|file| name_of(file)),
            )),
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
