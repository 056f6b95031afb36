//! `flatsat dictionary`: prints a craft's dictionary as XTCE.
//!
//! A *dictionary* lists the commands that a spacecraft takes and the packets that it sends. XTCE is
//! the standard XML format for one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use super::craft::setting;
use super::output;
use super::terminal::Terminal;
use flatsat_base::{Result, refuse};
use flatsat_debug as debug;
use flatsat_executive::{Environment, Settings, built_in_crafts, craft_path};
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

/// Whether `source` names a craft, and not a file that holds a dictionary.
fn is_craft(source: &Path) -> bool {
    if source.is_dir() {
        return true;
    }
    match source.extension() {
        Some(extension) => extension.eq_ignore_ascii_case("rhai"),
        // A bare name that is no file is taken for a craft, so that the error for a misspelt name
        // suggests the nearest built-in craft.
        None => !source.exists() || built_in_crafts().iter().any(|name| source == name),
    }
}

/// The packet layouts in a file of XTCE, or those that `of_craft` takes from a craft's dictionary.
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

/// The command dictionary that a craft's scripts define, or that a file holds.
pub fn open(
    source: &Path,
    environment: &Environment,
    parameters: &BTreeMap<String, String>,
) -> Result<Dictionary> {
    if !is_craft(source) {
        let mut dictionary = Dictionary::default();
        dictionary.read(source)?;
        return Ok(dictionary);
    }
    let settings = Settings {
        machine: Default::default(),
        parameters: parameters.clone(),
        environment: environment.with_console(Terminal::for_log()),
    };
    validate::dictionary_of(&craft_path(source)?, settings, debug::register)
}

pub fn run(arguments: &Arguments, environment: &Environment) -> Result<ExitCode> {
    let craft = &arguments.craft;
    let parameters = arguments.parameters.iter().cloned().collect();
    let dictionary = open(craft, environment, &parameters)?;
    if dictionary.lays_out_commands() {
        refuse!(
            "the commands of {} are in XTCE already: give the ground system that file",
            craft.display()
        );
    }
    let file_stem = craft.file_stem().unwrap_or("craft".as_ref());
    let default_name = file_stem.to_string_lossy();
    let name = arguments.name.as_deref().unwrap_or(&default_name);
    output::print(&dictionary.to_xtce(name)?)?;
    Ok(ExitCode::SUCCESS)
}
