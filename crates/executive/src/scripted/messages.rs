//! What passes through a port, as a script sees it.

use rhai::{Blob, Dynamic};

use crate::scripting::convert::to_value;
use flatsat_base::Result;
use flatsat_base::refuse;
use flatsat_kernel::{Message, Port, PortType, Value, ValueType};

/// Bytes in one burst.
const MAX_BURST: usize = 1 << 20;

pub fn from_message(message: Message) -> Dynamic {
    match message {
        Message::Pulse => Dynamic::UNIT,
        Message::Word(word) => (word as i64).into(),
        Message::Real(real) => real.into(),
        Message::Vector(items) => items.into_iter().collect(),
        Message::Burst(burst) => Dynamic::from_blob(burst.bytes.to_vec()),
    }
}

/// `value` as what `port` carries, if it fits.
pub fn to_message(port: &Port, value: Dynamic) -> Result<Message> {
    convert(&port.carries, value)
        .map_err(|error| error.about(format!("port `{}` ({})", port.name, port.describe())))
}

fn convert(carries: &PortType, value: Dynamic) -> Result<Message> {
    let unsigned = |bits, value: Value| {
        ValueType::Unsigned { bits }
            .admit(value)
            .map(|word| word.integer() as u64)
    };
    Ok(match carries {
        PortType::Address { .. } => refuse!("it carries reads and writes, not messages"),
        PortType::Pulse if value.is_unit() => Message::Pulse,
        PortType::Pulse => refuse!("a pulse has no value"),
        PortType::Dma if value.is_unit() => Message::Word(0),
        PortType::Dma => Message::Word(unsigned(8, to_value(&value)?)?),
        PortType::Line => Message::Word(unsigned(1, to_value(&value)?)?),
        PortType::Word { width } => Message::Word(unsigned(*width, to_value(&value)?)?),
        PortType::Signal { .. } => Message::Real(ValueType::Real.admit(to_value(&value)?)?.real()),
        PortType::Vector { length, .. } => match to_value(&value)? {
            Value::List(items) if items.len() == usize::from(*length) => Message::Vector(
                items
                    .into_iter()
                    .map(|item| Ok(ValueType::Real.admit(item)?.real()))
                    .collect::<Result<_>>()?,
            ),
            _ => refuse!("it takes a list of {length} numbers"),
        },
        PortType::Bytes | PortType::Bus { .. } => {
            let bytes = match value
                .try_cast_result::<Blob>()
                .map_err(|other| to_value(&other))
            {
                Ok(bytes) => bytes,
                Err(other) => match other? {
                    Value::Text(text) => text.as_bytes().to_vec(),
                    Value::List(items) => items
                        .into_iter()
                        .map(|item| Ok(unsigned(8, item)? as u8))
                        .collect::<Result<_>>()?,
                    byte => vec![unsigned(8, byte)? as u8],
                },
            };
            if bytes.len() > MAX_BURST {
                refuse!("a burst is limited to {MAX_BURST} bytes");
            }
            Message::burst(&bytes)
        }
    })
}
