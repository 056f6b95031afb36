//! Embeds the built-in crafts, their flight code and the manual's tables of script functions.
//!
//! A *craft* is the model of a spacecraft, which is a Rhai script.

use std::path::Path;

use flatsat_base::files::built_in::{self, BuiltInFile};
use include_dir::{Dir, include_dir};

static SCRIPTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/scripts");
static FIRMWARE: Dir = include_dir!("$CARGO_MANIFEST_DIR/firmware-samples");

/// Embeds the pages of `docs/` that have these names.
macro_rules! manual_pages {
    ($($name:literal),*) => {
        [$(BuiltInFile {
            path: concat!("docs/", $name, ".md").into(),
            contents: include_bytes!(concat!("../docs/", $name, ".md")),
        }),*]
    };
}

/// Makes the embedded files readable by paths that begin with `built-in:`.
pub fn install() {
    built_in::install(list_files);
}

fn list_files() -> Vec<BuiltInFile> {
    // The shell's `help` reads these pages' tables, and lists the functions in this order.
    let mut files = Vec::from(manual_pages![
        "debugging",
        "images",
        "checkpoints",
        "traces",
        "scripting",
        "rules",
        "commanding",
        "verdicts",
        "mil1553",
        "dynamics",
        "units",
        "failures"
    ]);
    add_folder(&mut files, Path::new("scripts"), &SCRIPTS);
    add_folder(&mut files, Path::new("firmware-samples"), &FIRMWARE);
    files
}

/// Adds the files of an embedded folder and of its subfolders, with `root` before their paths.
fn add_folder(files: &mut Vec<BuiltInFile>, root: &Path, folder: &Dir<'static>) {
    for file in folder.files() {
        files.push(BuiltInFile {
            path: root.join(file.path()),
            contents: file.contents(),
        });
    }
    for subfolder in folder.dirs() {
        add_folder(files, root, subfolder);
    }
}
