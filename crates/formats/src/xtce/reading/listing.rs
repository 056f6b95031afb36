//! Writes decoded packets for `flatsat telemetry`, as text or as one line of JSON each.
//!
//! The packets were decoded by an XTCE dictionary, in which a *parameter* is a named value and a
//! *container* is a sort of packet. The APID is the number in a packet's header that says where it
//! comes from.

use std::borrow::Cow;
use std::io::{self, Write};

use crate::text::printable;
use crate::xtce::{Packet, Xtce};

/// The name of the field at `index` in a packet.
///
/// If a parameter is in the packet several times, its last field has the plain name, and the
/// earlier ones are `NAME#1`, `NAME#2` and so on.
pub fn field_name<'dict>(xtce: &'dict Xtce, packet: &Packet, index: usize) -> Cow<'dict, str> {
    let (id, _) = packet.fields[index];
    let name = xtce.parameters[id].name.as_str();
    let (up_to_here, later) = packet.fields.split_at(index + 1);
    if !packet.has_duplicates || later.iter().all(|(later_id, _)| *later_id != id) {
        return name.into();
    }
    let occurrence = up_to_here
        .iter()
        .filter(|(field_id, _)| *field_id == id)
        .count();
    format!("{name}#{occurrence}").into()
}

/// Writes the packets of one dictionary.
pub struct Lister<'dict> {
    xtce: &'dict Xtce,
    style: Style,
}

enum Style {
    Text,
    /// The JSON is written by hand, with each parameter's key escaped once in advance, because
    /// writing it takes most of the time of listing a large file.
    Json {
        keys: Vec<String>,
    },
}

/// A name as the key of a JSON object, with its colon.
fn json_key(name: &str) -> String {
    format!("{}:", serde_json::Value::from(name))
}

impl<'dict> Lister<'dict> {
    /// A lister that writes a line for each packet, and then a line for each of its fields.
    pub fn text(xtce: &'dict Xtce) -> Self {
        Self {
            xtce,
            style: Style::Text,
        }
    }

    /// A lister that writes each packet as a JSON object on one line.
    pub fn json(xtce: &'dict Xtce) -> Self {
        let keys = xtce
            .parameters
            .iter()
            .map(|parameter| json_key(&parameter.name))
            .collect();
        Self {
            xtce,
            style: Style::Json { keys },
        }
    }

    /// Appends one packet to `output`.
    pub fn write(&self, output: &mut Vec<u8>, apid: u16, packet: &Packet) -> io::Result<()> {
        match &self.style {
            Style::Text => self.write_text(output, apid, packet),
            Style::Json { keys } => self.write_json(output, apid, packet, keys),
        }
    }

    fn write_json(
        &self,
        output: &mut Vec<u8>,
        apid: u16,
        packet: &Packet,
        keys: &[String],
    ) -> io::Result<()> {
        output.extend(br#"{"apid":"#);
        serde_json::to_writer(&mut *output, &apid)?;
        output.extend(br#","container":"#);
        serde_json::to_writer(&mut *output, packet.container)?;

        output.extend(br#","values":{"#);
        for (index, (id, field)) in packet.fields.iter().enumerate() {
            if index > 0 {
                output.push(b',');
            }
            if packet.has_duplicates {
                output.extend(json_key(&field_name(self.xtce, packet, index)).as_bytes());
            } else {
                output.extend(keys[*id].as_bytes());
            }
            serde_json::to_writer(&mut *output, &field.value)?;
        }
        output.push(b'}');

        if !packet.alarms.is_empty() {
            output.extend(br#","alarms":{"#);
            for (index, (id, level)) in packet.alarms.iter().enumerate() {
                if index > 0 {
                    output.push(b',');
                }
                write!(output, "{}\"{}\"", keys[*id], level.name())?;
            }
            output.push(b'}');
        }
        output.write_all(b"}\n")
    }

    fn write_text(&self, output: &mut Vec<u8>, apid: u16, packet: &Packet) -> io::Result<()> {
        writeln!(output, "APID {apid}: {}", printable(packet.container))?;
        for (index, (id, field)) in packet.fields.iter().enumerate() {
            let name = field_name(self.xtce, packet, index);
            let unit = match &self.xtce.parameters[*id].value_type {
                Ok(value_type) => value_type.unit.as_str(),
                Err(_) => "",
            };
            let line = format!("  {name} = {} {unit}", field.value);
            output.extend(printable(line.trim_end()).as_bytes());
            if let Some((_, level)) = packet.alarms.iter().find(|(alarm_id, _)| alarm_id == id) {
                write!(output, " [{}]", level.name())?;
            }
            output.push(b'\n');
        }
        Ok(())
    }
}
