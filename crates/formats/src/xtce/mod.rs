//! XTCE 1.1 and 1.2 (CCSDS 660.0-B-2): how a mission's packets and commands are laid out.
//!
//! What is not supported is kept as an error with its line, and raised when a packet or a command needs it.

mod alarm;
mod bits;
mod calibration;
mod commands;
mod decode;
mod encode;
mod fields;
mod floats;
mod identify;
mod latest;
mod model;
mod read;
pub mod reading;
mod value;
pub mod verifiers;

use std::path::Path;

pub use self::decode::{Decoder, Finding, Packet};
pub use self::model::{Command, HARDWARE_MARK, Meaning, Member, ParameterId, Shape, Type};
use self::model::{Container, Parameter};
pub use self::value::{Field, Value};
use super::text::shown;
use super::xml::Xml;
use flatsat_base::{Error, Result, files};

pub struct Xtce {
    pub parameters: Vec<Parameter>,
    containers: Vec<Container>,
    /// Those that are not abstract.
    pub commands: Vec<Command>,
}

impl Xtce {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(path, &files::read_text(path)?)
    }

    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        Self::of(&Xml::parse(path, text)?)
    }

    pub fn of<'a>(xml: &'a Xml<'a>) -> Result<Self> {
        read::space_system(xml)
    }

    /// By its name, or by its path if others share that.
    pub fn command(&self, name: &str) -> Result<&Command> {
        let named = |command: &&Command| command.name == name || command.path == name;
        let names = self.commands.iter().map(|it| {
            if name.contains('/') {
                &it.path
            } else {
                &it.name
            }
        });
        self.commands
            .iter()
            .find(named)
            .ok_or_else(|| Error::unknown("command", &shown(name), names))
    }
}
