//! Which files of a suite's folder are tests, and why each other one is not.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use wildmatch::WildMatch;

use super::SUITE_FILE;
use crate::store::Store;
use flatsat_base::refuse;
use flatsat_base::{Error, Result};

const SEQUENCES: [&str; 3] = ["seqn", "seq", "json"];

pub enum Role {
    Sequence,
    Script,
    /// A file that is not run, with the reason.
    PassedOver(&'static str),
}

pub struct Selection<'a> {
    pub folder: &'a Path,
    /// The patterns of `skip`.
    pub skip: &'a [String],
    /// The sequences that have a table of their own, by their paths in the folder.
    pub named: BTreeSet<&'a Path>,
    /// The canonical paths of the files and folders that serve the tests.
    pub helpers: &'a BTreeSet<PathBuf>,
}

impl Selection<'_> {
    fn name<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(self.folder).unwrap_or(path)
    }

    /// Why a file is no test, or why nothing in a folder is.
    fn reason_to_leave_out(&self, path: &Path) -> Option<&'static str> {
        let name = self.name(path);
        let is_helper = path
            .canonicalize()
            .is_ok_and(|file| self.helpers.contains(&file));
        if self
            .skip
            .iter()
            .any(|pattern| WildMatch::new(pattern).matches(&name.to_string_lossy()))
        {
            Some("`skip` names it")
        } else if is_helper && path.is_dir() {
            Some("it is in a library")
        } else if is_helper && !self.named.contains(name) {
            Some("it is part of a craft, or one of the suite's rules, monitors or states")
        } else {
            None
        }
    }

    fn role_of_file(&self, path: &Path) -> Role {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        if self.named.contains(self.name(path)) || SEQUENCES.iter().any(|known| extension == *known)
        {
            Role::Sequence
        } else if extension == "rhai" {
            Role::Script
        } else {
            Role::PassedOver("it is not named as a sequence or a script is")
        }
    }

    /// Each file by its path in the folder, in order. A hidden folder, or one of results, stands for all that it holds.
    pub fn roles(&self) -> Result<Vec<(PathBuf, Role)>> {
        let suite_file = self.folder.join(SUITE_FILE);
        let mut roles = Vec::new();
        let mut entries = WalkDir::new(self.folder)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter();
        while let Some(entry) = entries.next() {
            let entry =
                entry.map_err(|cause| Error::new(format!("cannot read the suite: {cause}")))?;
            let (path, is_folder) = (entry.path(), entry.file_type().is_dir());
            if entry.depth() == 0 || path == suite_file {
                continue;
            }
            let name = self.name(path).to_owned();
            if entry.file_name().as_encoded_bytes().starts_with(b".") {
                roles.push((name, Role::PassedOver("it is hidden")));
            } else if Store::exists(path) {
                roles.push((name, Role::PassedOver("it has a campaign's results")));
            } else if let Some(reason) = self.reason_to_leave_out(path) {
                let inside = WalkDir::new(path).sort_by_file_name().into_iter().flatten();
                for file in inside.filter(|inner| !inner.path().is_dir()) {
                    roles.push((self.name(file.path()).into(), Role::PassedOver(reason)));
                }
            } else if is_folder {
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
}
