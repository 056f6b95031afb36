//! A craft's dictionary: its commands with the arguments that each takes, and its telemetry
//! packets.
//!
//! Commands can be defined by a script, or read from a file in one of three formats: XTCE, the XML
//! of JPL's AMPCS ground system, or the JSON of the F Prime framework. All become the same
//! definitions, against which sequences are checked. A command's name is called its *stem*.
//!
//! Only XTCE says what bytes a command is. Any other dictionary can be written out as XTCE, with a
//! layout of Flatsat's choosing, for a ground system to use.

mod ampcs;
mod check;
mod commands;
mod defaults;
mod fprime;
mod from_script;
mod from_xtce;
mod packet;
mod received;
mod spec;
#[cfg(test)]
mod tests;
mod to_xtce;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flatsat_base::{Error, Result, files, refuse};
use serde_json::Value as Json;

use self::packet::Packet;
pub use self::received::Received;
use self::spec::CommandSpec;
use crate::text::shown;
use crate::xml::{Xml, tag};
use crate::xtce::Xtce;

/// XTCE that Flatsat generates from the dictionary has no file. Errors in it use this as the file
/// name.
const GENERATED_XTCE_NAME: &str = "the craft's dictionary as XTCE";

/// The name of the `<SpaceSystem>` in that generated XTCE.
const GENERATED_SYSTEM_NAME: &str = "craft";

/// The commands and the packets of a craft.
#[derive(Clone, Default)]
pub struct Dictionary {
    /// The commands, by their stems.
    commands: BTreeMap<String, CommandSpec>,
    /// The packets that scripts have defined, each with its name.
    packets: Vec<(String, Packet)>,
    /// The XTCE that lays out all the commands, if they come from XTCE.
    command_layouts: Option<Arc<Xtce>>,
    /// The file of XTCE that lays out all the packets, if they come from XTCE.
    pub packet_layouts: Option<PathBuf>,
}

impl Dictionary {
    /// Adds a command from a script's map of `args` and `help`, as `docs/dictionaries.md`
    /// describes.
    pub fn define(&mut self, stem: &str, definition: &Json) -> Result<()> {
        let command = from_script::read_command(definition)
            .map_err(|error| error.about(format!("command `{}`", shown(stem))))?;
        self.add_command(stem, command)
    }

    /// Adds a telemetry packet from a script's map of `apid`, `fields` and `help`.
    pub fn define_packet(&mut self, name: &str, definition: &Json) -> Result<()> {
        packet::check_name(name)?;
        let packet =
            Packet::read(definition).map_err(|error| error.about(format!("packet `{name}`")))?;
        for (earlier_name, earlier) in &self.packets {
            if earlier_name == name || earlier.apid == packet.apid {
                refuse!("the packet `{name}` has the name or the APID of `{earlier_name}`");
            }
        }
        if self.packet_layouts.is_some() {
            refuse!("`{name}` cannot be added to packets that come from XTCE");
        }
        self.packets.push((name.into(), packet));
        Ok(())
    }

    /// Adds the contents of a file: XTCE, an AMPCS command dictionary, or an F Prime dictionary.
    pub fn read(&mut self, path: &Path) -> Result<()> {
        let text = files::read_text(path)?;
        if text.trim_start().starts_with('{') {
            return fprime::read(path, &text, self);
        }
        let xml = Xml::parse(path, &text)?;
        let root = xml.root();
        match tag(root) {
            "command_dictionary" => ampcs::read(&xml, self),
            "SpaceSystem" => {
                let xtce = Xtce::from_xml(&xml)?;
                self.add_xtce(path, xtce)
                    .map_err(|error| error.or_at(&xml.location(root)))
            }
            unknown => {
                let message = format!(
                    "a dictionary in XML is a <SpaceSystem> or a <command_dictionary>, not a <{}>",
                    shown(unknown)
                );
                Err(xml.error(root, message))
            }
        }
    }

    /// Whether the dictionary describes any telemetry.
    pub fn has_packets(&self) -> bool {
        !self.packets.is_empty() || self.packet_layouts.is_some()
    }

    /// Whether the dictionary says what bytes its commands are, which only a dictionary from XTCE
    /// does.
    pub fn lays_out_commands(&self) -> bool {
        self.command_layouts.is_some()
    }

    /// The XTCE by which a ground system encodes the commands.
    pub fn uplink(&self) -> Result<Arc<Xtce>> {
        if let Some(layouts) = &self.command_layouts {
            return Ok(layouts.clone());
        }
        let text = self.to_xtce(GENERATED_SYSTEM_NAME)?;
        Ok(Arc::new(Xtce::parse(
            Path::new(GENERATED_XTCE_NAME),
            &text,
        )?))
    }

    /// The XTCE by which a ground system decodes the packets.
    pub fn downlink(&self) -> Result<Xtce> {
        let (path, text) = self.downlink_source()?;
        Xtce::parse(&path, &text)
    }

    /// The file name and the text of the XTCE from which [`Dictionary::downlink`] is parsed.
    pub fn downlink_source(&self) -> Result<(PathBuf, String)> {
        if let Some(path) = &self.packet_layouts {
            return Ok((path.clone(), files::read_text(path)?));
        }
        if self.packets.is_empty() {
            refuse!("the craft's dictionary has no packets");
        }
        let text = self.to_xtce(GENERATED_SYSTEM_NAME)?;
        Ok((GENERATED_XTCE_NAME.into(), text))
    }

    fn add_command(&mut self, stem: &str, command: CommandSpec) -> Result<()> {
        // In a sequence file, blanks separate words, and a word that begins with `@` is a
        // directive.
        let has_separator =
            stem.contains(|character: char| character.is_whitespace() || character.is_control());
        if stem.is_empty() || stem.starts_with('@') || has_separator {
            refuse!(
                "`{}` cannot be a command's stem, which is one word and no directive",
                shown(stem)
            );
        }
        if self.commands.contains_key(stem) {
            refuse!("the command `{stem}` is defined twice");
        }
        if self.command_layouts.is_some() {
            refuse!("`{stem}` cannot be added to commands that come from XTCE");
        }
        self.commands.insert(stem.into(), command);
        Ok(())
    }

    fn add_xtce(&mut self, path: &Path, xtce: Xtce) -> Result<()> {
        let brings_commands = !xtce.commands.is_empty();
        let brings_packets = xtce.parameters.iter().any(|parameter| parameter.is_sent);
        if (brings_commands && !self.commands.is_empty()) || (brings_packets && self.has_packets())
        {
            refuse!("XTCE cannot add to the commands or the packets that a craft has already");
        }
        if brings_packets {
            self.packet_layouts = Some(path.into());
        }
        if brings_commands {
            from_xtce::add_commands(&xtce, self)?;
            self.command_layouts = Some(Arc::new(xtce));
        }
        Ok(())
    }
}

/// Gives all the values, or else all the errors, where `collect` would stop at the first error.
fn collect_all<T>(results: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
    let mut values = Vec::new();
    let errors = results.into_iter().filter_map(|result| match result {
        Ok(value) => {
            values.push(value);
            None
        }
        Err(error) => Some(error),
    });
    Error::gather(errors)?;
    Ok(values)
}
