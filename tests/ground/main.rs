//! Tests of what a ground system and its operators do with the `flatsat` binary: dictionaries,
//! packets, live links, and the files that go into and come out of a flight.

mod clock_kernels;
mod commands;
mod dictionaries;
mod downlink;
mod inheritance;
mod library;
mod live;
mod operators;
mod quitting;
mod telemetry;
mod xtce;

#[path = "../common/folder.rs"]
mod folder;

use folder::{Folder, Output};

/// The bytes that hexadecimal digits stand for. Blanks between them are ignored.
fn from_hex(text: &str) -> Vec<u8> {
    let digits = text.replace(char::is_whitespace, "");
    let offsets = (0..digits.len()).step_by(2);
    offsets
        .map(|offset| u8::from_str_radix(&digits[offset..offset + 2], 16).unwrap())
        .collect()
}

/// The length of the whole space packet that begins with `header`.
fn packet_length(header: &[u8]) -> usize {
    const HEADER_BYTES: usize = 6;
    let length_field = u16::from_be_bytes([header[4], header[5]]);
    HEADER_BYTES + usize::from(length_field) + 1
}
