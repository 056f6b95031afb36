//! A telemetry packet as a craft's script defines it: an APID, and a list of fields.

use flatsat_base::{Error, Result, refuse};
use serde::Deserialize;
use serde_json::Value as Json;

use crate::text::shown;

const MAX_APID: u16 = 0x7FF;

/// A spare field must have fewer bits than this, which is 64 KiB: all the data of the longest space
/// packet.
const SPARE_BITS_LIMIT: u32 = 1 << 19;

/// A CCSDS space packet. Its fields follow the primary header, with no gaps.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Packet {
    /// The application process identifier, which tells this packet from the others.
    pub apid: u16,
    #[serde(default)]
    pub help: String,
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Field {
    /// A field that has no name is spare: it only takes up room, and is not decoded.
    pub name: Option<String>,
    pub bits: u32,
    #[serde(default, rename = "type")]
    pub field_type: FieldType,
    /// The labels of the values, from 0 on.
    #[serde(default, rename = "values")]
    pub labels: Vec<String>,
    /// What one count is worth, in the field's unit.
    pub scale: Option<f64>,
    #[serde(default)]
    pub unit: String,
    #[serde(default)]
    pub help: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FieldType {
    #[default]
    Unsigned,
    Signed,
    Boolean,
    /// A float of IEEE 754.
    Float,
    /// A float of MIL-STD-1750A.
    Float1750a,
}

/// Refuses a name of a packet or a field unless it is valid both in scripts and in XTCE, the XML
/// format in which the dictionary is exported.
pub fn check_name(name: &str) -> Result<()> {
    let is_allowed = |character: char| character.is_ascii_alphanumeric() || character == '_';
    if name.is_empty() || !name.chars().all(is_allowed) {
        refuse!("`{}` must be made of letters, digits and `_`", shown(name));
    }
    Ok(())
}

impl Packet {
    /// Reads and checks the map that a script gives, after that map has been converted to JSON.
    pub fn read(definition: &Json) -> Result<Self> {
        let packet =
            Self::deserialize(definition).map_err(|cause| Error::new(cause.to_string()))?;
        if packet.apid > MAX_APID {
            refuse!("an APID is from 0 to {MAX_APID}");
        }
        for (field, position) in packet.fields.iter().zip(1..) {
            field.check(position)?;
        }
        Ok(packet)
    }
}

impl Field {
    /// `position` counts from 1, and names the field in an error.
    fn check(&self, position: usize) -> Result<()> {
        if let Some(name) = &self.name {
            check_name(name)?;
        }
        let has_possible_size = match self.field_type {
            FieldType::Float => matches!(self.bits, 16 | 32 | 64),
            FieldType::Float1750a => matches!(self.bits, 32 | 48),
            _ if self.name.is_none() => self.bits < SPARE_BITS_LIMIT,
            _ => matches!(self.bits, 1..=64),
        };
        if !has_possible_size {
            refuse!("field {position} cannot have {} bits", self.bits);
        }
        let can_have_labels = self.field_type == FieldType::Unsigned && self.scale.is_none();
        if !self.labels.is_empty() && !can_have_labels {
            refuse!("field {position} has `values`, so it is unsigned and has no `scale`");
        }
        Ok(())
    }
}
