//! `flatsat command`: encodes one command by XTCE.
//!
//! XTCE is the XML format of a dictionary that lays out a spacecraft's commands and telemetry.

use std::path::PathBuf;
use std::process::ExitCode;

use super::craft::setting;
use super::{dictionary, output};
use flatsat_base::refuse;
use flatsat_base::{Result, files};
use flatsat_executive::Environment;
use flatsat_formats::dictionary::Dictionary;
use flatsat_formats::packets;
use flatsat_formats::text::shown;

#[derive(clap::Args)]
pub struct Arguments {
    /// A file of XTCE, or a craft
    #[arg(long, value_name = "FILE")]
    dictionary: PathBuf,
    /// The command's name, or its path such as /Demo/NO_OP
    name: String,
    /// The command's arguments. An array or an aggregate is JSON, and binary data is hexadecimal
    #[arg(value_name = "ARG=VALUE", value_parser = setting)]
    values: Vec<(String, String)>,
    /// Fill in the length field of a space packet
    #[arg(long)]
    set_length: bool,
}

pub fn run(arguments: &Arguments, environment: &Environment) -> Result<ExitCode> {
    let xtce = dictionary::layouts(&arguments.dictionary, environment, Dictionary::uplink)?;
    let mut values = serde_json::Map::new();
    for (name, value) in &arguments.values {
        if values.insert(name.clone(), value.as_str().into()).is_some() {
            refuse!("the argument `{}` is given twice", shown(name));
        }
    }
    let mut bytes = xtce.encode(xtce.command(&arguments.name)?, &values)?;
    if arguments.set_length {
        packets::set_length(&mut bytes)?;
    }
    output::print(&(files::hexadecimal(&bytes) + "\n"))?;
    Ok(ExitCode::SUCCESS)
}
