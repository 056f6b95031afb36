//! Reading the `inputs` and `outputs` in the map that a script gives to `define_element`. An input
//! has the role `Sink`, and an output the role `Source`. On an address port, the *master* is the
//! output that makes reads and writes, and the *target* is the input that answers them.

use flatsat_base::{Error, Result, refuse};
use flatsat_kernel::{ByteOrder, FULL_SPAN, Port, PortId, PortType, Role, WIDE_PORT};
use rhai::Dynamic;

use super::{REGISTERS, expand_shorthand};
use crate::scripted::function::ElementFunction;
use crate::scripting::convert::paths;
use crate::scripting::{Fields, Origin};

const TYPE_NAMES: [&str; 9] = [
    "pulse", "line", "word", "signal", "vector", "bytes", "dma", "bus", "address",
];

/// The bits of a word or an address port, unless it says otherwise.
const DEFAULT_WIDTH: u8 = 8;

/// The functions with which a port answers.
#[derive(Default)]
pub struct PortHandlers {
    /// Is called with each message that arrives. For a pulse it is called with no argument.
    pub receive: Option<ElementFunction>,
    /// For an address target: takes an address, and gives its value. On a 32-bit port it also
    /// takes the size in bytes.
    pub read: Option<ElementFunction>,
    /// For an address target: takes an address and a value, and on a 32-bit port the size.
    pub write: Option<ElementFunction>,
    /// For a 32-bit address master: the order in which its values lie in memory.
    pub byte_order: ByteOrder,
    /// The ports that `replies_to` lists, if the definition has that key. It is a promise that the
    /// element sends on this port only while it is answering one of those.
    pub replies_to: Option<Vec<PortId>>,
}

/// Reads one port from `source`, which is a map or just the name of a type. `port_names` has all of
/// the kind's ports except `registers`, the port that serves any registers that the kind defines.
pub(super) fn read_port(
    origin: &Origin,
    name: &str,
    role: Role,
    source: Dynamic,
    port_names: &[String],
) -> Result<(Port, PortHandlers)> {
    let map = expand_shorthand(source, "type");
    let type_name = Fields::needed("type", map.get("type"))?.to_string();
    let mut fields = Fields::new(map, &known_keys(&type_name, role))?;
    let carries = read_port_type(&type_name, &mut fields)?;

    let message_arguments = if carries == PortType::Pulse { 0 } else { 1 };
    let is_wide = carries.address_width() == Some(WIDE_PORT);
    let size_arguments = if is_wide { 1 } else { 0 };
    let mut handlers = PortHandlers {
        receive: ElementFunction::read(&mut fields, "receive", origin, message_arguments)?,
        read: ElementFunction::read(&mut fields, "read", origin, 1 + size_arguments)?,
        write: ElementFunction::read(&mut fields, "write", origin, 2 + size_arguments)?,
        byte_order: read_byte_order(&mut fields, &carries)?,
        replies_to: None,
    };
    let help = fields.text("help")?.unwrap_or_default();
    let mut port = Port::new(name, role, carries, help);
    port.required = fields.flag("required")?.unwrap_or(false);
    // Such an output depends on no input of the same instant, so it can break a loop of signals.
    if fields.flag("state")? == Some(true) {
        port = port.of_state();
    }
    if type_name == "address" {
        let size = fields.integer::<u64>("size")?;
        port.span = Fields::needed("size", size.filter(|&size| size > 0))?;
        if port.span > FULL_SPAN {
            refuse!("option `size` must be at most {FULL_SPAN}");
        }
    }
    if let Some(causes) = fields.read("replies_to", paths)? {
        let ids = causes.iter().map(|cause| port_id(cause, port_names));
        handlers.replies_to = Some(ids.collect::<Result<_>>()?);
    }
    Ok((port, handlers))
}

/// The keys that the map of a port of this type and role may have.
fn known_keys(type_name: &str, role: Role) -> Vec<&'static str> {
    let mut keys = vec!["type", "help", "required"];
    keys.extend_from_slice(match (type_name, role) {
        ("word", _) => &["width"],
        ("address", Role::Source) => &["width", "size", "byte_order"],
        ("address", Role::Sink) => &["width", "size", "read", "write"],
        ("signal", Role::Source) => &["unit", "state"],
        ("signal", Role::Sink) => &["unit"],
        ("vector", Role::Source) => &["unit", "length", "state"],
        ("vector", Role::Sink) => &["unit", "length"],
        ("bus", _) => &["protocol"],
        _ => &[],
    });
    keys.extend_from_slice(match (type_name, role) {
        ("address", _) => &[],
        // Messages go both ways on these.
        ("bus" | "dma", _) => &["receive", "replies_to"],
        (_, Role::Sink) => &["receive"],
        (_, Role::Source) => &["replies_to"],
    });
    keys
}

fn read_port_type(type_name: &str, fields: &mut Fields) -> Result<PortType> {
    Ok(match type_name {
        "pulse" => PortType::Pulse,
        "line" => PortType::Line,
        // A script's integers have 63 bits and a sign.
        "word" => match fields.integer("width")?.unwrap_or(DEFAULT_WIDTH) {
            width @ 1..=63 => PortType::Word { width },
            _ => refuse!("option `width` must be from 1 to 63"),
        },
        "signal" => PortType::Signal {
            unit: Fields::needed("unit", fields.text("unit")?)?,
        },
        "vector" => {
            let unit = Fields::needed("unit", fields.text("unit")?)?;
            let length = fields.integer("length")?.filter(|&length| length > 0);
            let length = Fields::needed("length", length)?;
            PortType::Vector { unit, length }
        }
        "bytes" => PortType::Bytes,
        "dma" => PortType::Dma,
        "bus" => PortType::Bus {
            protocol: Fields::needed("protocol", fields.text("protocol")?)?,
        },
        "address" => PortType::Address {
            width: read_address_width(fields)?,
        },
        _ => return Err(Error::unknown("type", type_name, TYPE_NAMES)),
    })
}

/// The width of an address port, or the bits in each register.
pub(super) fn read_address_width(fields: &mut Fields) -> Result<u8> {
    match fields.integer("width")?.unwrap_or(DEFAULT_WIDTH) {
        width @ (8 | 16 | WIDE_PORT) => Ok(width),
        _ => refuse!("option `width` must be 8, 16 or 32"),
    }
}

fn read_byte_order(fields: &mut Fields, carries: &PortType) -> Result<ByteOrder> {
    let Some(name) = fields.text("byte_order")? else {
        return Ok(ByteOrder::default());
    };
    if carries.address_width() != Some(WIDE_PORT) {
        refuse!("only a 32-bit port has a `byte_order`");
    }
    match name.as_str() {
        "big" => Ok(ByteOrder::Big),
        "little" => Ok(ByteOrder::Little),
        _ => Err(Error::unknown("byte order", &name, ["big", "little"])),
    }
}

fn port_id(name: &str, port_names: &[String]) -> Result<PortId> {
    match port_names.iter().position(|known| known == name) {
        Some(id) => Ok(id),
        // The port of the registers comes after all the others.
        None if name == REGISTERS => Ok(port_names.len()),
        None => Err(Error::unknown("port", name, port_names)),
    }
}
