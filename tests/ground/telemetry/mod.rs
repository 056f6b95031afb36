//! Tests of `flatsat telemetry`, which decodes a file of packets by an XTCE dictionary.
//!
//! The expected values are worked out from the standards' layouts, unless a test says otherwise.
//!
//! XTCE is the standard XML format for dictionaries of commands and telemetry. An *APID* is the
//! number in a packet's header that says which kind it is. `passes` asserts that a command
//! succeeded with no warning, and returns what it printed.

mod alarms;
mod comparing;
mod damage;
mod layouts;
mod values;

use serde_json::Value as Json;

use crate::{Folder, Output, from_hex};

/// The APID of the packets that the tests' dictionaries describe.
const KNOWN_APID: u8 = 5;

/// A space packet whose data is given in hexadecimal.
fn packet_of_apid(apid: u8, sequence_count: u8, data: &str) -> Vec<u8> {
    let data = from_hex(data);
    // 0xC0 is the sequence flags of an unsegmented packet. The last word is the data's length less
    // 1.
    let header = [0, apid, 0xC0, sequence_count, 0, data.len() as u8 - 1];
    [&header, &data[..]].concat()
}

fn numbered_packet(sequence_count: u8, data: &str) -> Vec<u8> {
    packet_of_apid(KNOWN_APID, sequence_count, data)
}

fn packet(data: &str) -> Vec<u8> {
    numbered_packet(0, data)
}

/// Decodes a file of packets to lines of JSON. The dictionary's file is `a.xml`.
fn decode(dictionary: &str, packets: &[u8]) -> Output {
    let folder = Folder::with(&[("a.xml", dictionary)]);
    folder.write("a.pkts", packets);
    folder.run("telemetry a.pkts --dictionary a.xml --json")
}

/// The values in the data of one packet, by name, without those of its header.
#[track_caller]
fn decode_data(dictionary: &str, data: &str) -> Json {
    let mut line: Json = serde_json::from_str(&decode(dictionary, &packet(data)).passes()).unwrap();
    let mut values = line["values"].take();
    for header_word in ["id", "count", "length"] {
        values.as_object_mut().unwrap().remove(header_word);
    }
    values
}

/// An integer type whose encoding has these attributes.
fn integer(attributes: &str) -> String {
    format!("<IntegerParameterType><IntegerDataEncoding {attributes}/></IntegerParameterType>")
}

fn unsigned(bits: u32) -> String {
    integer(&format!("sizeInBits='{bits}'"))
}

/// A float type whose encoding has these attributes.
fn float(attributes: &str) -> String {
    format!("<FloatParameterType><FloatDataEncoding {attributes}/></FloatParameterType>")
}

/// A float type that is sent as one byte, with this calibrator.
fn calibrated(calibrator: &str) -> String {
    let encoding = crate::xtce::calibrated_byte(calibrator);
    format!("<FloatParameterType>{encoding}</FloatParameterType>")
}

/// A string type whose encoding has these attributes, and this element for its size.
fn string(attributes: &str, size: &str) -> String {
    format!(
        "<StringParameterType>
          <StringDataEncoding {attributes}>{size}</StringDataEncoding>
        </StringParameterType>"
    )
}
