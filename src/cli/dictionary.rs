//! `flatsat dictionary`: prints a craft's dictionary as XTCE.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use super::craft::{Terminal, setting};
use super::output;
use flatsat_base::Result;
use flatsat_base::refuse;
use flatsat_debug as debug;
use flatsat_executive::Environment;
use flatsat_executive::{Settings, built_in_crafts, craft_path};
use flatsat_formats::dictionary::Dictionary;
use flatsat_formats::xtce::Xtce;
use flatsat_validate as validate;

#[derive(clap::Args)]
pub struct Arguments {
    /// A craft, or a dictionary of AMPCS or F Prime
    craft: PathBuf,
    /// The space system's name [default: the craft's]
    #[arg(long)]
    name: Option<String>,
    /// Set a parameter that the script reads
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = setting)]
    parameters: Vec<(String, String)>,
}

fn is_craft(source: &Path) -> bool {
    match source.extension() {
        Some(extension) => extension.eq_ignore_ascii_case("rhai") || source.is_dir(),
        None => {
            source.is_dir()
                || !source.exists()
                || built_in_crafts().iter().any(|name| source == name)
        }
    }
}

/// A file of XTCE, or what `of_craft` takes from a craft's dictionary.
pub fn layouts(
    source: &Path,
    environment: &Environment,
    of_craft: fn(&Dictionary) -> Result<Arc<Xtce>>,
) -> Result<Arc<Xtce>> {
    if is_craft(source) {
        of_craft(&open(source, environment, &BTreeMap::new())?)
    } else {
        Xtce::read(source).map(Arc::new)
    }
}

/// That of a craft, or else that in a file.
pub fn open(
    source: &Path,
    environment: &Environment,
    parameters: &BTreeMap<String, String>,
) -> Result<Dictionary> {
    if !is_craft(source) {
        let mut dictionary = Dictionary::default();
        return dictionary.read(source).map(|()| dictionary);
    }
    let settings = Settings {
        machine: Default::default(),
        parameters: parameters.clone(),
        environment: environment.with_console(Terminal::new(false)),
    };
    validate::dictionary_of(&craft_path(source)?, settings, debug::register)
}

pub fn run(
    Arguments {
        craft,
        name,
        parameters,
    }: &Arguments,
    environment: &Environment,
) -> Result<ExitCode> {
    let dictionary = open(craft, environment, &parameters.iter().cloned().collect())?;
    if dictionary.lays_out_commands() {
        refuse!(
            "the commands of {} are in XTCE already: give the ground system that file",
            craft.display()
        );
    }
    let usual = craft
        .file_stem()
        .unwrap_or("craft".as_ref())
        .to_string_lossy();
    output::print(&dictionary.to_xtce(name.as_deref().unwrap_or(&usual))?)
        .map(|()| ExitCode::SUCCESS)
}
