//! What passes through a port, converted to and from a script's values.
//!
//! A *port* is a typed connector of a part of the craft. A *pulse* is a message with no value, and
//! a *burst* is a message of bytes.

use flatsat_base::{Result, refuse};
use flatsat_kernel::{Message, Port, PortType, Value, ValueType};
use rhai::{Array, Dynamic};

use crate::scripting::convert::to_value;

const MAX_BURST_BYTES: usize = 1 << 20;

/// A message as a script sees it.
pub fn from_message(message: Message) -> Dynamic {
    match message {
        Message::Pulse => Dynamic::UNIT,
        Message::Word(word) => (word as i64).into(),
        Message::Real(real) => real.into(),
        Message::Vector(items) => items.into_iter().collect(),
        Message::Burst(burst) => Dynamic::from_blob(burst.bytes.to_vec()),
    }
}

/// `value` as the message that `port` carries, if it fits.
pub fn to_message(port: &Port, value: &Dynamic) -> Result<Message> {
    if let Some(message) = usual_message(&port.carries, value) {
        return Ok(message);
    }
    convert(&port.carries, value)
        .map_err(|error| error.about(format!("port `{}` ({})", port.name, port.describe())))
}

/// A fast path for the values that are sent most often, which spares their conversion to a
/// [`Value`]. It gives `None` for any other value, whether or not that fits the port.
#[inline]
fn usual_message(carries: &PortType, value: &Dynamic) -> Option<Message> {
    let word = |bits: u8| {
        let word = u64::try_from(value.as_int().ok()?).ok()?;
        (word.unbounded_shr(bits.into()) == 0).then_some(Message::Word(word))
    };
    let real = |item: &Dynamic| item.as_float().ok().filter(|real| real.is_finite());
    match carries {
        PortType::Line => word(1),
        PortType::Word { width } => word(*width),
        PortType::Signal { .. } => real(value).map(Message::Real),
        PortType::Vector { length, .. } => {
            let items = value.read_lock::<Array>()?;
            if items.len() != usize::from(*length) {
                return None;
            }
            Some(Message::Vector(
                items.iter().map(real).collect::<Option<_>>()?,
            ))
        }
        _ => None,
    }
}

fn convert(carries: &PortType, value: &Dynamic) -> Result<Message> {
    Ok(match carries {
        PortType::Address { .. } => refuse!("it carries reads and writes, not messages"),
        PortType::Pulse if value.is_unit() => Message::Pulse,
        PortType::Pulse => refuse!("a pulse has no value"),
        // A request for a transfer out of memory has no byte of its own.
        PortType::Dma if value.is_unit() => Message::Word(0),
        PortType::Dma => Message::Word(to_unsigned(to_value(value)?, 8)?),
        PortType::Line => Message::Word(to_unsigned(to_value(value)?, 1)?),
        PortType::Word { width } => Message::Word(to_unsigned(to_value(value)?, *width)?),
        PortType::Signal { .. } => Message::Real(to_real(to_value(value)?)?),
        PortType::Vector { length, .. } => match to_value(value)? {
            Value::List(items) if items.len() == usize::from(*length) => {
                Message::Vector(items.into_iter().map(to_real).collect::<Result<_>>()?)
            }
            _ => refuse!("it takes a list of {length} numbers"),
        },
        PortType::Bytes | PortType::Bus { .. } => {
            let bytes = to_bytes(value)?;
            if bytes.len() > MAX_BURST_BYTES {
                refuse!("a burst is limited to {MAX_BURST_BYTES} bytes");
            }
            Message::burst(&bytes)
        }
    })
}

fn to_unsigned(value: Value, bits: u8) -> Result<u64> {
    Ok(ValueType::Unsigned { bits }.admit(value)?.integer() as u64)
}

fn to_real(value: Value) -> Result<f64> {
    Ok(ValueType::Real.admit(value)?.real())
}

/// The bytes of a blob, a text, a list of bytes, or a single byte.
fn to_bytes(value: &Dynamic) -> Result<Vec<u8>> {
    if let Ok(bytes) = value.as_blob_ref() {
        return Ok(bytes.clone());
    }
    let to_byte = |item: Value| Ok(to_unsigned(item, 8)? as u8);
    match to_value(value)? {
        Value::Text(text) => Ok(text.as_bytes().to_vec()),
        Value::List(items) => items.into_iter().map(to_byte).collect(),
        single => Ok(vec![to_byte(single)?]),
    }
}
