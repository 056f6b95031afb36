//! `flatsat init`: writes an editable copy of a built-in craft.
//!
//! A *craft* is the model of a spacecraft: its Rhai scripts and its flight code.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::output;
use super::terminal::Terminal;
use flatsat_base::{Error, Result, files, refuse};
use flatsat_debug::testbed;
use flatsat_executive::{CRAFT_FILE, Environment, Settings, built_in_crafts, craft_path};

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder to write; no file in it is overwritten
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The built-in craft to copy
    #[arg(long, value_name = "CRAFT")]
    from: String,
}

/// A file that is to be written.
struct NewFile {
    path: PathBuf,
    contents: Vec<u8>,
}

pub fn run(Arguments { folder, from }: &Arguments, environment: &Environment) -> Result<ExitCode> {
    let crafts = built_in_crafts();
    let Some(craft) = crafts.iter().find(|name| name.eq_ignore_ascii_case(from)) else {
        return Err(Error::unknown("craft", from, &crafts));
    };
    let script = craft_path(craft.as_ref())?;
    let samples = sample_sequences(craft);

    // The copies keep their places relative to each other, so that their imports still hold.
    let copy_of = |built_in: &Path| folder.join(relative_path(built_in));
    let entry_path = folder.join(CRAFT_FILE);
    let mut new_files = vec![NewFile {
        path: entry_path.clone(),
        contents: entry_script(&script).into_bytes(),
    }];
    for source in files_of_craft(&script, environment)?.iter().chain(&samples) {
        new_files.push(NewFile {
            path: copy_of(source),
            contents: files::read_bytes(source)?,
        });
    }
    write_all_or_none(&new_files)?;

    let mut listing = String::new();
    for file in &new_files {
        listing += &format!("{}\n", file.path.display());
    }
    // The suggested command names the folder's craft.rhai, and not just the folder. A folder called
    // `galileo` would be taken for the built-in craft.
    if let Some(sample) = samples.first()
        && let Ok(paths) = shlex::try_join([
            &*entry_path.to_string_lossy(),
            &*copy_of(sample).to_string_lossy(),
        ])
    {
        listing += &format!("\nTry: flatsat validate {paths}\n");
    }
    output::print(&listing)?;
    Ok(ExitCode::SUCCESS)
}

/// A built-in file's path, without the prefix that marks it as built in.
fn relative_path(built_in: &Path) -> &Path {
    built_in.strip_prefix(files::BUILT_IN).unwrap_or(built_in)
}

/// The text of the folder's `craft.rhai`, which imports the copy of `script`.
fn entry_script(script: &Path) -> String {
    let import = relative_path(script).to_string_lossy().replace('\\', "/");
    format!("// The craft's own scripts begin here.\nimport \"{import}\";\n")
}

/// The built-in files that make up a craft, which are found by building it.
fn files_of_craft(script: &Path, environment: &Environment) -> Result<BTreeSet<PathBuf>> {
    let settings = Settings::new(environment.with_console(Terminal::for_log()));
    let mut simulation = testbed(settings).simulation;
    simulation.run_file(script)?;
    let files_read = simulation.scripts.files();

    // Some scripts and flight code are read only with a parameter set, so whole folders are taken.
    let folders: BTreeSet<_> = files_read.iter().map(|file| file.parent()).collect();
    let in_those_folders = files::built_in::paths().filter(|path| folders.contains(&path.parent()));
    Ok(in_those_folders.collect())
}

/// The built-in sequences for a craft, in the order of their paths.
fn sample_sequences(craft: &str) -> Vec<PathBuf> {
    let mut samples: Vec<_> = files::built_in::paths()
        .filter(|path| is_sample_for(craft, path))
        .collect();
    samples.sort();
    samples
}

/// A sample sequence names the crafts that it is for in its first line.
fn is_sample_for(craft: &str, path: &Path) -> bool {
    if path.extension() != Some("seqn".as_ref()) {
        return false;
    }
    let text = files::read_text(path).unwrap_or_default();
    let first_line = text.lines().next().unwrap_or_default();
    first_line.split([' ', ',', ':']).any(|word| word == craft)
}

fn write_all_or_none(new_files: &[NewFile]) -> Result<()> {
    for NewFile { path, .. } in new_files {
        if path.symlink_metadata().is_ok() {
            refuse!(
                "{} is there already, and nothing has been written",
                path.display()
            );
        }
    }
    let outcome = new_files.iter().try_for_each(write_with_folders);
    if outcome.is_err() {
        // The files that were written are removed, or they would make a second try fail. That is
        // safe, because none of them was there before.
        for file in new_files {
            let _ = std::fs::remove_file(&file.path);
        }
    }
    outcome
}

fn write_with_folders(NewFile { path, contents }: &NewFile) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder).map_err(|cause| files::cannot_write(folder, &cause))?;
    files::write(path, contents)
}
