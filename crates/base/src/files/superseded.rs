//! The result of an earlier run, which has been renamed so that it cannot be taken for the result of this one.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::identity::follow_links;
use crate::{Error, Result};

const EXTENSION: &str = "superseded";

#[derive(Clone)]
pub struct Superseded {
    /// As the command names it.
    pub name: PathBuf,
    pub new_name: PathBuf,
}

fn rename(from: &Path, to: &Path) -> Result<()> {
    fs::rename(from, to).map_err(|cause| {
        Error::new(format!(
            "cannot rename {} to {}: {cause}",
            from.display(),
            to.display()
        ))
    })
}

impl Superseded {
    /// Gives the file the first name that no file has and that `is_free`. A symbolic link to it stays as it is.
    pub(super) fn rename(name: &Path, mut is_free: impl FnMut(&Path) -> bool) -> Result<Self> {
        let file = follow_links(name);
        let mut new_name = file.with_added_extension(EXTENSION);
        let mut number = 1;
        while new_name.symlink_metadata().is_ok() || !is_free(&new_name) {
            number += 1;
            new_name = file.with_added_extension(format!("{EXTENSION}-{number}"));
        }
        rename(&file, &new_name)?;
        Ok(Self {
            name: name.into(),
            new_name,
        })
    }

    pub(super) fn put_back(self) -> Result<()> {
        rename(&self.new_name, &follow_links(&self.name))
    }

    /// Removes it. Its successor gets its permissions, as a file that is overwritten keeps them.
    pub(super) fn discard(self) -> io::Result<()> {
        if let Ok(metadata) = self.new_name.metadata() {
            // Some file systems have no permissions to set.
            fs::set_permissions(&self.name, metadata.permissions()).ok();
            fs::remove_file(&self.new_name)?;
        }
        Ok(())
    }
}
