//! Renames the result of an earlier run, so that it cannot be taken for the result of this one.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::identity::follow_links;
use crate::{Error, Result};

const EXTENSION: &str = "superseded";

/// An earlier result that has been renamed.
#[derive(Clone)]
pub struct Superseded {
    /// The file's old name, as the command line gives it for the new result.
    pub name: PathBuf,
    /// The name that the file has now, such as `load.bin.superseded` or `load.bin.superseded-2`.
    pub new_name: PathBuf,
}

impl Superseded {
    /// Renames a file to `NAME.superseded`, or else to `NAME.superseded-2` and so on. It takes the
    /// first of these names that no file has and that `is_claimed` says no output has claimed. A
    /// symbolic link stays as it is, and the file to which it leads is renamed.
    pub(super) fn rename(name: &Path, mut is_claimed: impl FnMut(&Path) -> bool) -> Result<Self> {
        let file = follow_links(name);
        let mut new_name = file.with_added_extension(EXTENSION);
        let mut number = 1;
        while new_name.symlink_metadata().is_ok() || is_claimed(&new_name) {
            number += 1;
            new_name = file.with_added_extension(format!("{EXTENSION}-{number}"));
        }
        rename(&file, &new_name)?;
        Ok(Self {
            name: name.into(),
            new_name,
        })
    }

    /// Gives the file its old name again.
    pub(super) fn put_back(self) -> Result<()> {
        rename(&self.new_name, &follow_links(&self.name))
    }

    /// Removes the file, now that its successor has been written. The successor gets its
    /// permissions, as it would have if the file had been overwritten.
    pub(super) fn discard(self) -> io::Result<()> {
        if let Ok(metadata) = self.new_name.metadata() {
            // Some file systems have no permissions to set, which is no error.
            let _ = fs::set_permissions(&self.name, metadata.permissions());
            fs::remove_file(&self.new_name)?;
        }
        Ok(())
    }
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
