//! The read-only files that are compiled into the program: the built-in crafts, their flight code,
//! and the pages of the manual that the shell's `help` reads.
//!
//! The top package embeds them and installs them here, so that editing one rebuilds only that
//! package. Scripts and reports name them by paths that begin with [`BUILT_IN`].

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::BUILT_IN;

/// One file that is compiled into the program.
pub struct BuiltInFile {
    /// The file's path below [`BUILT_IN`], such as `scripts/galileo/craft.rhai`.
    pub path: PathBuf,
    /// The file's bytes.
    pub contents: &'static [u8],
}

static FILES: OnceLock<Vec<BuiltInFile>> = OnceLock::new();

/// Makes the program's files readable. Only the first call has an effect.
pub fn install(list_files: fn() -> Vec<BuiltInFile>) {
    FILES.get_or_init(list_files);
}

/// All the files, in the order in which they were installed.
pub fn all() -> &'static [BuiltInFile] {
    FILES.get().map_or(&[], Vec::as_slice)
}

/// The full path of each file, beginning with [`BUILT_IN`].
pub fn paths() -> impl Iterator<Item = PathBuf> {
    all()
        .iter()
        .map(|file| Path::new(BUILT_IN).join(&file.path))
}

/// The bytes of the file at `path`, which is given without [`BUILT_IN`].
pub(super) fn contents(path: &Path) -> Option<&'static [u8]> {
    let file = all().iter().find(|file| file.path == path)?;
    Some(file.contents)
}
