//! `flatsat init`: writes an editable copy of a built-in craft.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::craft::Terminal;
use super::output;
use flatsat_base::refuse;
use flatsat_base::{Error, Result, files};
use flatsat_debug::testbed;
use flatsat_executive::Environment;
use flatsat_executive::{CRAFT_FILE, Settings, built_in_crafts, craft_path};
use flatsat_kernel as kernel;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder to write; no file in it is overwritten
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The built-in craft to copy
    #[arg(long, value_name = "CRAFT")]
    from: String,
}

pub fn run(Arguments { folder, from }: &Arguments, environment: &Environment) -> Result<ExitCode> {
    let crafts = built_in_crafts();
    let name = crafts
        .iter()
        .find(|name| name.eq_ignore_ascii_case(from))
        .ok_or_else(|| Error::unknown("craft", from, &crafts))?;
    let script = craft_path(name.as_ref())?;
    let settings = Settings {
        machine: kernel::Settings::default(),
        parameters: BTreeMap::new(),
        environment: environment.with_console(Terminal::new(false)),
    };
    let mut simulation = testbed(settings).simulation;
    simulation.run_file(&script)?;

    // A sample says in its first line which crafts it is for.
    let is_sample = |path: &PathBuf| {
        let heading = files::read_text(path)
            .unwrap_or_default()
            .lines()
            .next()
            .unwrap_or_default()
            .to_owned();
        path.extension()
            .is_some_and(|extension| extension == "seqn")
            && heading.split([' ', ',', ':']).any(|word| word == name)
    };
    let mut samples: Vec<_> = files::built_in::paths().filter(is_sample).collect();
    samples.sort();
    let relative = |path: &Path| {
        path.strip_prefix(files::BUILT_IN)
            .unwrap_or(path)
            .to_owned()
    };
    let entry = format!(
        "// The craft's own scripts begin here.\nimport \"{}\";\n",
        relative(&script).display()
    )
    .replace('\\', "/");
    let mut copies = vec![(folder.join(CRAFT_FILE), entry.into_bytes())];
    // Some of its scripts and flight code are read only with a parameter set.
    let read = simulation.scripts.files();
    let own = files::built_in::paths()
        .filter(|path| read.iter().any(|other| other.parent() == path.parent()));
    for path in BTreeSet::from_iter(read.iter().cloned().chain(own))
        .iter()
        .chain(&samples)
    {
        copies.push((folder.join(relative(path)), files::read_bytes(path)?));
    }
    if let Some((path, _)) = copies
        .iter()
        .find(|(path, _)| path.symlink_metadata().is_ok())
    {
        refuse!(
            "{} is there already, and nothing has been written",
            path.display()
        );
    }
    if let Err(error) = copies
        .iter()
        .try_for_each(|(path, contents)| write_with_folders(path, contents))
    {
        // None was there before, and any that stayed would have a second try refused.
        copies
            .iter()
            .for_each(|(path, _)| drop(std::fs::remove_file(path)));
        return Err(error);
    }
    let mut listing = String::from_iter(
        copies
            .iter()
            .map(|(path, _)| format!("{}\n", path.display())),
    );
    // A bare name would be taken for the built-in craft.
    let craft = folder.join(CRAFT_FILE);
    listing.extend(samples.first().and_then(|sample| {
        let paths = [craft, folder.join(relative(sample))].map(|path| path.display().to_string());
        Some(format!(
            "\nTry: flatsat validate {}\n",
            shlex::try_join(paths.iter().map(String::as_str)).ok()?
        ))
    }));
    output::print(&listing).map(|()| ExitCode::SUCCESS)
}

fn write_with_folders(path: &Path, contents: &[u8]) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder).map_err(|cause| files::cannot_write(folder, &cause))?;
    files::write(path, contents)
}
