//! A telemetry packet as a script defines it.

use serde::Deserialize;
use serde_json::Value;

use crate::text::shown;
use flatsat_base::refuse;
use flatsat_base::{Error, Result};

/// A space packet. Its fields follow the primary header, with no gaps.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Packet {
    pub apid: u16,
    #[serde(default)]
    pub help: String,
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Field {
    /// One with no name is spare.
    pub name: Option<String>,
    pub bits: u32,
    #[serde(default)]
    pub r#type: Form,
    /// Labels for the values from 0.
    #[serde(default)]
    pub values: Vec<String>,
    /// What a count is worth.
    pub scale: Option<f64>,
    #[serde(default)]
    pub unit: String,
    #[serde(default)]
    pub help: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    #[default]
    Unsigned,
    Signed,
    Boolean,
    Float,
    Float1750a,
}

pub fn check_name(name: &str) -> Result<()> {
    if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
        refuse!("`{}` must be made of letters, digits and `_`", shown(name));
    }
    Ok(())
}

impl Packet {
    pub fn read(definition: &Value) -> Result<Self> {
        let packet =
            Self::deserialize(definition).map_err(|cause| Error::new(cause.to_string()))?;
        if packet.apid > 0x7FF {
            refuse!("an APID is from 0 to 2047");
        }
        for (
            Field {
                name,
                bits,
                r#type: form,
                values,
                scale,
                ..
            },
            position,
        ) in packet.fields.iter().zip(1..)
        {
            name.as_deref().map_or(Ok(()), check_name)?;
            let fits = match form {
                Form::Float => [16, 32, 64].contains(bits),
                Form::Float1750a => [32, 48].contains(bits),
                _ => (1..=64).contains(bits) || name.is_none() && *bits < 1 << 19,
            };
            if !fits {
                refuse!("field {position} cannot have {bits} bits");
            }
            if !values.is_empty() && (*form != Form::Unsigned || scale.is_some()) {
                refuse!("field {position} has `values`, so it is unsigned and has no `scale`");
            }
        }
        Ok(packet)
    }
}
