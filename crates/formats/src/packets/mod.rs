//! CCSDS space packets (133.0-B-2, 4.1): their primary header, and finding them in a byte stream.
//!
//! The header's six bytes are three big-endian words:
//!
//! | Word | Bits |
//! |---|---|
//! | identification | version (3), type (1), secondary header flag (1), APID (11) |
//! | sequence control | sequence flags (2), sequence count (14) |
//! | length | the number of bytes after the header, less one (16) |
//!
//! The APID (application process identifier) says which source a packet comes from.

mod file;
mod framer;

use flatsat_base::{Result, refuse};

pub(crate) use self::file::PacketFile;
pub use self::framer::{Framer, Piece};

/// The number of bytes in the primary header.
pub const HEADER: usize = 6;

/// The number of bytes in the longest packet.
pub(crate) const MAX_PACKET_BYTES: usize = HEADER + (1 << 16);

/// The APID of idle packets, which only fill a link (4.1.3.3.4.4).
pub(crate) const IDLE_APID: u16 = 0x7FF;

const APID_MASK: u16 = 0x7FF;
const SEQUENCE_COUNT_MASK: u16 = 0x3FFF;

/// A packet's APID. `packet` must hold a whole header.
#[inline]
pub fn apid(packet: &[u8]) -> u16 {
    identification(packet) & APID_MASK
}

/// The header's first word: the version, type, secondary header flag and APID.
#[inline]
fn identification(packet: &[u8]) -> u16 {
    u16::from_be_bytes([packet[0], packet[1]])
}

/// A packet's number among those of its APID. `packet` must hold a whole header.
#[inline]
pub fn sequence_count(packet: &[u8]) -> u16 {
    u16::from_be_bytes([packet[2], packet[3]]) & SEQUENCE_COUNT_MASK
}

/// The length of the whole packet whose header begins `bytes`, or `None` if no header does.
#[inline]
pub fn length(bytes: &[u8]) -> Option<usize> {
    let header = bytes.first_chunk::<HEADER>()?;
    let version = header[0] >> 5;
    if version != 0 {
        return None;
    }
    let length_field = u16::from_be_bytes([header[4], header[5]]);
    Some(HEADER + 1 + usize::from(length_field))
}

/// Fills in a packet's length field. It fails if no space packet can have that length.
pub fn set_length(packet: &mut [u8]) -> Result<()> {
    if !(HEADER + 1..=MAX_PACKET_BYTES).contains(&packet.len()) {
        refuse!("a space packet has 7 to 65,542 bytes, not {}", packet.len());
    }
    let length_field = (packet.len() - HEADER - 1) as u16;
    packet[4..HEADER].copy_from_slice(&length_field.to_be_bytes());
    Ok(())
}
