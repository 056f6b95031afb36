//! The folder of sequences that `@ACTIVATE` and `@LOAD` name.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::refuse;
use crate::formats::sequence::{self, Sequence};
use crate::formats::text::shown;
use crate::{Error, Result};

const EXTENSIONS: [&str; 4] = ["seqn", "txt", "json", "seq"];

/// A file is read when it is first needed.
pub struct Library {
    files: Vec<PathBuf>,
    read: BTreeMap<PathBuf, Result<Arc<Sequence>>>,
}

fn stem(path: &Path) -> String {
    path.file_prefix().unwrap_or_default().to_string_lossy().into_owned()
}

impl Library {
    pub fn open(folders: &[PathBuf]) -> Result<Self> {
        let mut files = Vec::new();
        for folder in folders {
            let entries = std::fs::read_dir(folder)
                .and_then(|all| all.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>, _>>());
            files.extend(
                entries
                    .map_err(|cause| Error::new(format!("cannot read the library {}: {cause}", folder.display())))?,
            );
        }
        let is_sequence = |own: &std::ffi::OsStr| EXTENSIONS.iter().any(|it| own.eq_ignore_ascii_case(it));
        files.retain(|file| file.is_file() && file.extension().is_some_and(is_sequence));
        files.sort();
        files.dedup();
        Ok(Self { files, read: BTreeMap::new() })
    }

    /// By the name of its file, or else by its id. A path on board stands for its last part.
    pub fn find(&mut self, name: &str) -> Result<Arc<Sequence>> {
        if self.files.is_empty() {
            refuse!("`{}` is another sequence: give the folder that has it with --library", shown(name));
        }
        let mut read = |file: &PathBuf| {
            self.read.entry(file.clone()).or_insert_with(|| sequence::read(file).map(Arc::new)).clone()
        };
        let wanted = stem(name.as_ref());
        let mut found = Vec::from_iter(self.files.iter().filter(|file| stem(file) == wanted));
        if found.is_empty() {
            found.extend(self.files.iter().filter(|file| read(file).is_ok_and(|it| it.id == name)));
        }
        match found[..] {
            [file] => read(file),
            [] => Err(Error::unknown("sequence", &shown(name), self.files.iter().map(|file| stem(file)))),
            [first, second, ..] => {
                refuse!("both {} and {} are called `{}`", first.display(), second.display(), shown(name))
            }
        }
    }
}
