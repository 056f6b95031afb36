//! `flatsat command`: encodes one command by XTCE.

use std::path::PathBuf;
use std::process::ExitCode;

use super::craft::setting;
use super::output;
use crate::error::refuse;
use crate::formats::packets;
use crate::formats::text::shown;
use crate::formats::xtce::Xtce;
use crate::{Result, files};

#[derive(clap::Args)]
pub struct Arguments {
    /// The dictionary
    #[arg(long, value_name = "XML")]
    xtce: PathBuf,
    /// The command's name, or its path such as /Demo/NO_OP
    name: String,
    /// Its arguments. An array or an aggregate is JSON, and binary data is hexadecimal
    #[arg(value_name = "ARG=VALUE", value_parser = setting)]
    values: Vec<(String, String)>,
    /// Fill in the length field of a space packet
    #[arg(long)]
    set_length: bool,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let (xtce, mut values) = (Xtce::read(&arguments.xtce)?, serde_json::Map::new());
    for (name, value) in &arguments.values {
        if values.insert(name.clone(), value.as_str().into()).is_some() {
            refuse!("the argument `{}` is given twice", shown(name));
        }
    }
    let mut bytes = xtce.encode(xtce.command(&arguments.name)?, &values)?;
    if arguments.set_length {
        packets::set_length(&mut bytes)?;
    }
    output::print(&(files::hexadecimal(&bytes) + "\n")).map(|()| ExitCode::SUCCESS)
}
