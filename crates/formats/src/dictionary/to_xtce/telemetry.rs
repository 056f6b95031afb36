//! Writes the packets that scripts have defined as XTCE's `<TelemetryMetaData>`.
//!
//! Each named field becomes a parameter, and a type of the same name. Each packet becomes a
//! container, whose base holds the primary header and whose restriction is the packet's APID.
//!
//! XTCE is the standard XML format for dictionaries of commands and telemetry. In it, a *parameter*
//! is a named value, and a *container* lists a packet's parameters. A container inherits those of
//! its *base*, and its *restriction* is the condition by which a packet is recognised. The APID is
//! the number in the header that says which packet this is.

use std::collections::BTreeSet;

use flatsat_base::{Result, refuse};

use super::element::Element;
use super::{enumeration_list, unit_set};
use crate::dictionary::packet::{Field, FieldType, Packet};

const HEADER_CONTAINER: &str = "CCSDS_PACKET";
const APID_PARAMETER: &str = "CCSDS_APID";

/// The fields of a space packet's primary header, each with its bits.
const HEADER_FIELDS: [(&str, u32); 7] = [
    ("CCSDS_VERSION", 3),
    ("CCSDS_TYPE", 1),
    ("CCSDS_SECONDARY_HEADER", 1),
    (APID_PARAMETER, 11),
    ("CCSDS_SEQUENCE_FLAGS", 2),
    ("CCSDS_SEQUENCE_COUNT", 14),
    ("CCSDS_LENGTH", 16),
];

/// The `<TelemetryMetaData>` for `packets`, each of which comes with its name.
pub fn metadata(packets: &[(String, Packet)]) -> Result<Element> {
    let header = HEADER_FIELDS.map(|(name, bits)| Field {
        name: Some(name.into()),
        bits,
        ..Field::default()
    });
    let mut types = Vec::new();
    let mut parameters = Vec::new();
    let mut names_so_far = BTreeSet::new();
    let packet_fields = packets.iter().flat_map(|(_, packet)| &packet.fields);
    for field in header.iter().chain(packet_fields) {
        let Some(name) = &field.name else {
            continue;
        };
        if !names_so_far.insert(name) {
            refuse!("two fields of the packets are called `{name}`");
        }
        types.push(parameter_type(name, field));
        parameters.push(
            Element::new("Parameter")
                .attribute("name", name)
                .attribute("parameterTypeRef", name)
                .attribute("shortDescription", &field.help),
        );
    }

    let header_container = Element::new("SequenceContainer")
        .attribute("name", HEADER_CONTAINER)
        .attribute("abstract", "true")
        .child(entry_list(&header));
    let containers = Element::new("ContainerSet")
        .child(header_container)
        .children(packets.iter().map(|(name, packet)| container(name, packet)));
    Ok(Element::new("TelemetryMetaData")
        .child(Element::new("ParameterTypeSet").children(types))
        .child(Element::new("ParameterSet").children(parameters))
        .child(containers))
}

fn parameter_type(name: &str, field: &Field) -> Element {
    let of_kind = |kind| {
        Element::new(kind)
            .attribute("name", name)
            .children(unit_set(&field.unit))
            .child(encoding(field))
    };
    match field.field_type {
        FieldType::Boolean => of_kind("BooleanParameterType"),
        FieldType::Unsigned if !field.labels.is_empty() => {
            of_kind("EnumeratedParameterType").child(enumeration_list((0..).zip(&field.labels)))
        }
        FieldType::Unsigned | FieldType::Signed if field.scale.is_none() => {
            of_kind("IntegerParameterType")
                .attribute("signed", field.field_type == FieldType::Signed)
                .attribute("sizeInBits", if field.bits > 32 { 64 } else { 32 })
        }
        _ => of_kind("FloatParameterType").attribute("sizeInBits", 64),
    }
}

fn encoding(field: &Field) -> Element {
    let (element_name, form) = match field.field_type {
        FieldType::Unsigned | FieldType::Boolean => ("IntegerDataEncoding", "unsigned"),
        FieldType::Signed => ("IntegerDataEncoding", "twosComplement"),
        FieldType::Float => ("FloatDataEncoding", "IEEE754_1985"),
        FieldType::Float1750a => ("FloatDataEncoding", "MILSTD_1750A"),
    };
    Element::new(element_name)
        .attribute("sizeInBits", field.bits)
        .attribute("encoding", form)
        .children(field.scale.map(scaling_calibrator))
}

fn scaling_calibrator(scale: f64) -> Element {
    let term = Element::new("Term")
        .attribute("coefficient", scale)
        .attribute("exponent", 1);
    Element::new("DefaultCalibrator").child(Element::new("PolynomialCalibrator").child(term))
}

/// Spare fields have no entries. Their bits become a gap before the next field that has a name.
fn entry_list(fields: &[Field]) -> Element {
    let mut entries = Vec::new();
    let mut spare_bits = 0;
    for field in fields {
        let Some(name) = &field.name else {
            spare_bits += u64::from(field.bits);
            continue;
        };
        let mut entry = Element::new("ParameterRefEntry").attribute("parameterRef", name);
        if spare_bits > 0 {
            let location = Element::new("LocationInContainerInBits")
                .attribute("referenceLocation", "previousEntry")
                .child(Element::with_text("FixedValue", spare_bits));
            entry = entry.child(location);
            spare_bits = 0;
        }
        entries.push(entry);
    }
    Element::new("EntryList").children(entries)
}

fn container(name: &str, packet: &Packet) -> Element {
    let has_its_apid = Element::new("Comparison")
        .attribute("parameterRef", APID_PARAMETER)
        .attribute("value", packet.apid);
    let base = Element::new("BaseContainer")
        .attribute("containerRef", HEADER_CONTAINER)
        .child(Element::new("RestrictionCriteria").child(has_its_apid));
    Element::new("SequenceContainer")
        .attribute("name", name)
        .attribute("shortDescription", &packet.help)
        .child(entry_list(&packet.fields))
        .child(base)
}
