//! Decides which files of a suite's folder are tests, and gives a reason for each file that is not.
//!
//! A *suite* is a folder of regression tests, which its `suite.toml` configures. A *sequence* is a
//! file of timed commands. A sequence's *table* is its own section of `suite.toml`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use flatsat_base::{Error, Result, refuse};
use walkdir::WalkDir;
use wildmatch::WildMatch;

use super::SUITE_FILE;
use crate::Store;

const SEQUENCE_EXTENSIONS: [&str; 3] = ["seqn", "seq", "json"];

/// What a suite does with a file.
#[derive(Clone, Copy)]
pub enum FileRole {
    Sequence,
    Script,
    /// The file is not run, for this reason.
    Skipped(&'static str),
}

/// What is needed to tell the tests of a folder from its other files.
pub struct Selection<'a> {
    pub folder: &'a Path,
    /// The patterns that `skip` lists in the suite's file.
    pub skip_patterns: &'a [String],
    /// The sequences that have a table in the suite's file, by their paths within the folder.
    pub sequences_with_tables: BTreeSet<&'a Path>,
    /// The canonical paths of the files and folders that serve the tests, such as the craft.
    pub support_files: &'a BTreeSet<PathBuf>,
}

impl Selection<'_> {
    /// Lists each file by its path within the folder, in order, with its role. A hidden folder, or
    /// a folder of a campaign's results, has one entry for all that it holds.
    pub fn roles(&self) -> Result<Vec<(PathBuf, FileRole)>> {
        let suite_file = self.folder.join(SUITE_FILE);
        let mut roles = Vec::new();
        let mut entries = WalkDir::new(self.folder)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter();
        while let Some(entry) = entries.next() {
            let entry =
                entry.map_err(|cause| Error::new(format!("cannot read the suite: {cause}")))?;
            let path = entry.path();
            let is_folder = entry.file_type().is_dir();
            if entry.depth() == 0 || path == suite_file {
                continue;
            }
            let name = self.name_of(path).to_owned();
            if entry.file_name().as_encoded_bytes().starts_with(b".") {
                roles.push((name, FileRole::Skipped("it is hidden")));
            } else if Store::exists(path) {
                roles.push((name, FileRole::Skipped("it has a campaign's results")));
            } else if let Some(reason) = self.reason_to_skip(path) {
                for name in self.names_of_files_under(path) {
                    roles.push((name, FileRole::Skipped(reason)));
                }
            } else if is_folder {
                // The walk goes on into the folder.
                continue;
            } else if path.ends_with(SUITE_FILE) {
                refuse!(
                    "{} is a suite of its own: test its folder, and `skip` that in {}",
                    path.display(),
                    suite_file.display()
                );
            } else {
                roles.push((name, self.role_of_file(path)));
            }
            if is_folder {
                entries.skip_current_dir();
            }
        }
        Ok(roles)
    }

    /// The path within the suite's folder.
    fn name_of<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(self.folder).unwrap_or(path)
    }

    /// The names of all the files in a folder and below it, or the name of a single file.
    fn names_of_files_under(&self, path: &Path) -> Vec<PathBuf> {
        let mut names = Vec::new();
        for entry in WalkDir::new(path).sort_by_file_name().into_iter().flatten() {
            if !entry.path().is_dir() {
                names.push(self.name_of(entry.path()).to_owned());
            }
        }
        names
    }

    /// Why a file is no test, or why nothing in a folder is.
    fn reason_to_skip(&self, path: &Path) -> Option<&'static str> {
        let name = self.name_of(path);
        let matches_name =
            |pattern: &String| WildMatch::new(pattern).matches(&name.to_string_lossy());
        let is_support = path
            .canonicalize()
            .is_ok_and(|canonical| self.support_files.contains(&canonical));
        if self.skip_patterns.iter().any(matches_name) {
            Some("`skip` names it")
        } else if is_support && path.is_dir() {
            // A library is a folder of the sequences that other sequences start.
            Some("it is in a library")
        } else if is_support && !self.sequences_with_tables.contains(name) {
            Some("it is part of a craft, or one of the suite's rules, monitors or states")
        } else {
            None
        }
    }

    fn role_of_file(&self, path: &Path) -> FileRole {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let has_table = self.sequences_with_tables.contains(self.name_of(path));
        if has_table || SEQUENCE_EXTENSIONS.iter().any(|known| extension == *known) {
            FileRole::Sequence
        } else if extension == "rhai" {
            FileRole::Script
        } else {
            FileRole::Skipped("it is not named as a sequence or a script is")
        }
    }
}
