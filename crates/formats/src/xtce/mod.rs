//! XTCE 1.1 and 1.2 (CCSDS 660.0-B-2), the XML dictionary that says how a mission's telemetry
//! packets and commands are laid out.
//!
//! In XTCE's words, a *parameter* is a named value in telemetry, and an *argument* is one in a
//! command. A *container* lists the *entries* of a packet, and may inherit those of a base
//! container. The bits of a field give its *raw* value, which a *calibrator* or an enumeration
//! turns into its *engineering* value.
//!
//! A definition that is faulty or not supported does not make the whole file unusable. It is kept
//! as an error with its line, which is raised only when a packet or a command needs the definition.

mod alarm;
mod bits;
mod calibration;
mod decode;
mod encode;
mod identify;
mod known;
mod meaning;
mod model;
mod numbers;
mod read;
pub mod reading;
mod value;
pub mod verifiers;

use std::path::Path;

use flatsat_base::{Error, Result, files};

pub use self::decode::{DecodeError, Decoder, Packet};
pub(crate) use self::meaning::{BooleanWords, Meaning};
use self::model::Container;
pub(crate) use self::model::HARDWARE_MARK;
pub use self::model::{Array, Command, Member, Parameter, ParameterId, Scalar, Shape, Type};
pub use self::value::{Field, Value};
use crate::text::shown;
use crate::xml::Xml;

/// The values of a command's arguments, by name.
pub type Arguments = serde_json::Map<String, serde_json::Value>;

/// An XTCE dictionary, with its references resolved.
pub struct Xtce {
    /// Every parameter, in the order of the file. A [`ParameterId`] is an index into this.
    pub parameters: Vec<Parameter>,
    containers: Vec<Container>,
    /// The commands that can be sent, which are those that are not abstract.
    pub commands: Vec<Command>,
}

impl Xtce {
    /// Reads a dictionary from a file.
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(path, &files::read_text(path)?)
    }

    /// Reads a dictionary from its text. `path` only names it in errors.
    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        Self::from_xml(&Xml::parse(path, text)?)
    }

    pub(crate) fn from_xml<'a>(xml: &'a Xml<'a>) -> Result<Self> {
        read::read_dictionary(xml)
    }

    /// Finds a command by its name, or by its path, such as `/Craft/Power/RESET`.
    pub fn command(&self, name: &str) -> Result<&Command> {
        let found = self
            .commands
            .iter()
            .find(|command| command.name == name || command.path == name);
        found.ok_or_else(|| {
            let is_path = name.contains('/');
            let choices = self.commands.iter().map(|command| {
                if is_path {
                    &command.path
                } else {
                    &command.name
                }
            });
            Error::unknown("command", &shown(name), choices)
        })
    }
}
