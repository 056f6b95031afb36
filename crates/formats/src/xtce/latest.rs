//! Values of parameters that outlive their packets, and can be saved with a flight.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Xtce;
use super::decode::{Decoder, Finding};
use super::model::Shape;
use super::value::{Field, Value};
use flatsat_base::Result;

/// The latest value of each parameter that a packet has brought, by name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LatestValues(pub(super) BTreeMap<String, Sample>);

/// What one packet brought.
#[derive(Debug)]
pub struct DecodedPacket {
    /// The names of its container, of that one's bases, and of those that they hold.
    pub(super) containers: BTreeSet<String>,
    pub(super) values: BTreeMap<String, Sample>,
}

/// A [`Field`] that borrows nothing from its dictionary.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    raw: Option<Stored>,
    value: Stored,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stored {
    Signed(i64),
    Unsigned(u64),
    /// Its bits, as JSON has no NaN.
    Float(u64),
    Boolean(bool, String),
    Label(String),
    Text(String),
    Bytes(Vec<u8>),
    List(Vec<Sample>),
    Record(Vec<(String, Sample)>),
}

impl LatestValues {
    /// Decodes a whole packet and keeps its values. One that is cut, malformed or unknown gives `None`.
    ///
    /// It fails if the packet needs what the dictionary gets wrong, or what is not supported.
    pub fn update(&mut self, xtce: &Xtce, bytes: &[u8]) -> Result<Option<DecodedPacket>> {
        let mut decoder = Decoder::new(xtce, None)?;
        for (id, parameter) in xtce
            .parameters
            .iter()
            .enumerate()
            .filter(|(_, parameter)| parameter.is_consulted)
        {
            if let Some(sample) = self.0.get(&parameter.name) {
                decoder.recall(id, sample.field());
            }
        }
        let packet = match decoder.decode(bytes) {
            Ok(packet) => packet,
            Err(Finding::Refused(error)) => return Err(error.clone()),
            Err(_) => return Ok(None),
        };
        let containers = packet
            .containers
            .iter()
            .map(|&id| xtce.containers[id].name.clone())
            .collect();
        let mut values = BTreeMap::new();
        for (id, field) in &packet.fields {
            let parameter = &xtce.parameters[*id];
            let is_array = parameter
                .value_type
                .as_ref()
                .is_ok_and(|found| matches!(found.shape, Shape::Array(..)));
            // Of a repeated entry, the last is the latest.
            let latest = match &field.value {
                Value::List(repetitions) if !is_array => repetitions.last(),
                _ => Some(field),
            };
            values.extend(latest.map(|field| (parameter.name.clone(), Sample::from(field))));
        }
        self.0.extend(values.clone());
        Ok(Some(DecodedPacket { containers, values }))
    }
}

impl From<&Field<'_>> for Sample {
    fn from(field: &Field) -> Self {
        Self {
            raw: field.raw.as_ref().map(Stored::from),
            value: Stored::from(&field.value),
        }
    }
}

impl Sample {
    pub fn field(&self) -> Field<'_> {
        Field {
            raw: self.raw.as_ref().map(Stored::value),
            value: self.value.value(),
        }
    }
}

impl From<&Value<'_>> for Stored {
    fn from(value: &Value) -> Self {
        match value {
            Value::Integer(integer) => {
                u64::try_from(*integer).map_or(Self::Signed(*integer as i64), Self::Unsigned)
            }
            Value::Float(float) => Self::Float(float.to_bits()),
            Value::Boolean(truth, word) => Self::Boolean(*truth, (*word).into()),
            Value::Label(label) => Self::Label((*label).into()),
            Value::Text(text) => Self::Text(text.clone()),
            Value::Bytes(bytes) => Self::Bytes(bytes.clone()),
            Value::List(items) => Self::List(items.iter().map(Sample::from).collect()),
            Value::Record(members) => Self::Record(
                members
                    .iter()
                    .map(|(name, field)| ((*name).into(), field.into()))
                    .collect(),
            ),
        }
    }
}

impl Stored {
    fn value(&self) -> Value<'_> {
        match self {
            Self::Signed(integer) => Value::Integer((*integer).into()),
            Self::Unsigned(integer) => Value::Integer((*integer).into()),
            Self::Float(bits) => Value::Float(f64::from_bits(*bits)),
            Self::Boolean(truth, word) => Value::Boolean(*truth, word),
            Self::Label(label) => Value::Label(label),
            Self::Text(text) => Value::Text(text.clone()),
            Self::Bytes(bytes) => Value::Bytes(bytes.clone()),
            Self::List(items) => Value::List(items.iter().map(Sample::field).collect()),
            Self::Record(members) => Value::Record(
                members
                    .iter()
                    .map(|(name, sample)| (name.as_str(), sample.field()))
                    .collect(),
            ),
        }
    }
}
