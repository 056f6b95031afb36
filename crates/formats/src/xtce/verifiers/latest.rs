//! The latest value of each parameter, in a form that outlives its packet and can be checkpointed.
//!
//! A *parameter* is a named value of telemetry in an XTCE dictionary, and a *container* lists the
//! parameters of a packet. The values are kept so that a command's *verifiers*, which say what
//! telemetry must show after it, can be judged.

use std::collections::{BTreeMap, BTreeSet};

use flatsat_base::Result;
use serde::{Deserialize, Serialize};

use crate::xtce::{DecodeError, Decoder, Field, Parameter, Shape, Value, Xtce};

/// Values of parameters, by name.
pub(super) type Samples = BTreeMap<String, Sample>;

/// The latest value of each parameter that any packet has brought.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct LatestValues {
    pub(super) samples: Samples,
}

/// What one packet brought.
#[derive(Debug)]
pub struct DecodedPacket {
    /// The names of its container, of that container's bases, and of the containers that they hold.
    pub(super) containers: BTreeSet<String>,
    pub(super) samples: Samples,
}

impl LatestValues {
    /// Decodes a packet and keeps its values. A packet that is cut, malformed or unknown gives
    /// `None`.
    ///
    /// It fails if the packet needs a definition that is faulty or not supported.
    pub fn update(&mut self, xtce: &Xtce, bytes: &[u8]) -> Result<Option<DecodedPacket>> {
        let root_container = None;
        let mut decoder = Decoder::new(xtce, root_container)?;
        // The decoder is new, so give it the earlier values on which this packet's layout may
        // depend.
        for (id, parameter) in xtce.parameters.iter().enumerate() {
            if parameter.is_referenced
                && let Some(sample) = self.samples.get(&parameter.name)
            {
                decoder.restore_value(id, sample.to_field());
            }
        }
        let packet = match decoder.decode(bytes) {
            Ok(packet) => packet,
            Err(DecodeError::Refused(error)) => return Err(error.clone()),
            Err(_) => return Ok(None),
        };
        let containers = packet
            .containers
            .iter()
            .map(|&id| xtce.containers[id].name.clone())
            .collect();
        let mut samples = Samples::new();
        for (id, field) in &packet.fields {
            let parameter = &xtce.parameters[*id];
            if let Some(latest) = last_repetition(parameter, field) {
                samples.insert(parameter.name.clone(), Sample::from(latest));
            }
        }
        self.samples.extend(samples.clone());
        Ok(Some(DecodedPacket {
            containers,
            samples,
        }))
    }
}

/// The last repetition of a repeated entry, or the field itself if its entry is not repeated.
fn last_repetition<'a, 'dict>(
    parameter: &Parameter,
    field: &'a Field<'dict>,
) -> Option<&'a Field<'dict>> {
    let value_type = parameter.value_type.as_ref();
    let is_array = value_type.is_ok_and(|value_type| matches!(value_type.shape, Shape::Array(_)));
    match &field.value {
        Value::List(repetitions) if !is_array => repetitions.last(),
        _ => Some(field),
    }
}

/// A [`Field`] that borrows nothing from its dictionary.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Sample {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    raw: Option<OwnedValue>,
    value: OwnedValue,
}

/// A [`Value`] that borrows nothing from its dictionary.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum OwnedValue {
    Signed(i64),
    Unsigned(u64),
    /// A float is kept as its bits, because JSON has no NaN.
    Float(u64),
    Boolean(bool, String),
    Label(String),
    Text(String),
    Bytes(Vec<u8>),
    List(Vec<Sample>),
    Record(Vec<(String, Sample)>),
}

impl From<&Field<'_>> for Sample {
    fn from(field: &Field) -> Self {
        Self {
            raw: field.raw.as_ref().map(OwnedValue::from),
            value: OwnedValue::from(&field.value),
        }
    }
}

impl Sample {
    pub fn to_field(&self) -> Field<'_> {
        Field {
            raw: self.raw.as_ref().map(OwnedValue::to_value),
            value: self.value.to_value(),
        }
    }
}

impl From<&Value<'_>> for OwnedValue {
    fn from(value: &Value) -> Self {
        match value {
            Value::Integer(integer) => match u64::try_from(*integer) {
                Ok(unsigned) => Self::Unsigned(unsigned),
                Err(_) => Self::Signed(*integer as i64),
            },
            Value::Float(float) => Self::Float(float.to_bits()),
            Value::Boolean(truth, word) => Self::Boolean(*truth, (*word).into()),
            Value::Label(label) => Self::Label((*label).into()),
            Value::Text(text) => Self::Text(text.clone()),
            Value::Bytes(bytes) => Self::Bytes(bytes.clone()),
            Value::List(items) => Self::List(items.iter().map(Sample::from).collect()),
            Value::Record(members) => {
                let members = members
                    .iter()
                    .map(|(name, field)| ((*name).into(), field.into()));
                Self::Record(members.collect())
            }
        }
    }
}

impl OwnedValue {
    fn to_value(&self) -> Value<'_> {
        match self {
            Self::Signed(integer) => Value::Integer((*integer).into()),
            Self::Unsigned(integer) => Value::Integer((*integer).into()),
            Self::Float(bits) => Value::Float(f64::from_bits(*bits)),
            Self::Boolean(truth, word) => Value::Boolean(*truth, word),
            Self::Label(label) => Value::Label(label),
            Self::Text(text) => Value::Text(text.clone()),
            Self::Bytes(bytes) => Value::Bytes(bytes.clone()),
            Self::List(items) => Value::List(items.iter().map(Sample::to_field).collect()),
            Self::Record(members) => {
                let members = members
                    .iter()
                    .map(|(name, sample)| (name.as_str(), sample.to_field()));
                Value::Record(members.collect())
            }
        }
    }
}
