//! The layout that every packet of an IRIG 106 Chapter 10 recording has: a header, an optional
//! secondary header, the data, filler up to a multiple of four bytes, and an optional checksum.
//!
//! | Bytes of the header | Field |
//! |---|---|
//! | 0, 1 | sync pattern |
//! | 2, 3 | channel |
//! | 4 to 7 | length of the packet |
//! | 8 to 11 | length of the data |
//! | 12 | data type version |
//! | 13 | sequence number |
//! | 14 | flags |
//! | 15 | data type |
//! | 16 to 21 | relative time counter |
//! | 22, 23 | checksum of the header |

use std::ops::Range;

/// The two bytes with which every packet, and so every recording, begins.
pub const SYNC: [u8; 2] = [0x25, 0xEB];
pub const HEADER_BYTES: usize = 24;
const SECONDARY_HEADER_BYTES: usize = 12;

/// The standard's limit for every packet but a setup record, which is the packet that describes the
/// recorder's channels.
pub const MAX_PACKET_BYTES: usize = 512 << 10;
const MAX_SETUP_BYTES: usize = 128 << 20;

// The values of the header's data type.
pub const SETUP_DATA: u8 = 0x01;
pub const TIME_DATA: u8 = 0x11;
pub const MIL1553_DATA: u8 = 0x19;

// The header's flags.
const HAS_SECONDARY_HEADER: u8 = 0x80;
const CHECKSUM_SIZE_MASK: u8 = 3;
const CHECKSUM_OF_32_BITS: u8 = 3;

/// The data type version of IRIG 106-07.
const DATA_TYPE_VERSION: u8 = 3;

/// What is wrong with a packet, in words for the user.
pub type Damage = &'static str;

#[derive(Clone, Copy, Debug)]
pub struct Header {
    pub channel: u16,
    pub data_type: u8,
    /// The relative time counter at the packet's first data.
    pub rtc: u64,
    pub packet_bytes: usize,
    data_bytes: usize,
    flags: u8,
}

/// Reads up to eight bytes as a little-endian number.
pub fn little_endian(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .rev()
        .fold(0, |number, &byte| number << 8 | u64::from(byte))
}

/// Adds up words of `WORD_BYTES` bytes each, and keeps as many bytes of the sum.
fn checksum<const WORD_BYTES: usize>(bytes: &[u8]) -> u64 {
    let (words, _) = bytes.as_chunks::<WORD_BYTES>();
    let mut sum = 0_u64;
    for word in words {
        sum = sum.wrapping_add(little_endian(word));
    }
    sum & ((1 << (8 * WORD_BYTES)) - 1)
}

fn ends_with_its_checksum<const WORD_BYTES: usize>(bytes: &[u8]) -> bool {
    match bytes.split_last_chunk::<WORD_BYTES>() {
        Some((summed, stated)) => checksum::<WORD_BYTES>(summed) == little_endian(stated),
        None => false,
    }
}

impl Header {
    pub fn parse(bytes: &[u8; HEADER_BYTES]) -> Result<Self, Damage> {
        if !bytes.starts_with(&SYNC) {
            return Err("no sync pattern");
        }
        if !ends_with_its_checksum::<2>(bytes) {
            return Err("wrong header checksum");
        }
        let header = Self {
            channel: little_endian(&bytes[2..4]) as u16,
            packet_bytes: little_endian(&bytes[4..8]) as usize,
            data_bytes: little_endian(&bytes[8..12]) as usize,
            flags: bytes[14],
            data_type: bytes[15],
            rtc: little_endian(&bytes[16..22]),
        };
        if !header.has_possible_lengths() {
            return Err("impossible lengths");
        }
        Ok(header)
    }

    fn has_possible_lengths(&self) -> bool {
        let limit = if self.data_type == SETUP_DATA {
            MAX_SETUP_BYTES
        } else {
            MAX_PACKET_BYTES
        };
        self.packet_bytes <= limit
            && self.data_bytes <= limit
            && self.data_range().end + self.checksum_bytes() <= self.packet_bytes
    }

    fn checksum_bytes(&self) -> usize {
        [0, 1, 2, 4][usize::from(self.flags & CHECKSUM_SIZE_MASK)]
    }

    /// Where the data lies in the packet.
    pub fn data_range(&self) -> Range<usize> {
        let mut start = HEADER_BYTES;
        if self.flags & HAS_SECONDARY_HEADER != 0 {
            start += SECONDARY_HEADER_BYTES;
        }
        start..start + self.data_bytes
    }

    /// Verifies the checksums of the secondary header and of the data, in the whole `packet` that
    /// begins with this header.
    pub fn verify_checksums(&self, packet: &[u8]) -> Result<(), Damage> {
        let data_start = self.data_range().start;
        let secondary_header = &packet[HEADER_BYTES..data_start];
        if let Some((summed, stated)) = secondary_header.split_last_chunk::<2>() {
            // The standard speaks of a sum of bytes, whereas common libraries sum words.
            let sum_of_bytes: u64 = summed.iter().copied().map(u64::from).sum();
            let stated = little_endian(stated);
            if stated != sum_of_bytes && stated != checksum::<2>(summed) {
                return Err("wrong secondary header checksum");
            }
        }
        let body = &packet[data_start..];
        let is_intact = match self.checksum_bytes() {
            0 => true,
            1 => ends_with_its_checksum::<1>(body),
            2 => ends_with_its_checksum::<2>(body),
            _ => ends_with_its_checksum::<4>(body),
        };
        if !is_intact {
            return Err("wrong data checksum");
        }
        Ok(())
    }
}

/// Builds a whole packet, with a 32-bit checksum and no secondary header.
pub fn encode(channel: u16, sequence_number: u8, data_type: u8, rtc: u64, data: &[u8]) -> Vec<u8> {
    let filler_end = HEADER_BYTES + data.len().next_multiple_of(4);
    let packet_bytes = filler_end + size_of::<u32>();
    let mut packet = Vec::with_capacity(packet_bytes);
    packet.extend(SYNC);
    packet.extend(channel.to_le_bytes());
    packet.extend((packet_bytes as u32).to_le_bytes());
    packet.extend((data.len() as u32).to_le_bytes());
    packet.extend([
        DATA_TYPE_VERSION,
        sequence_number,
        CHECKSUM_OF_32_BITS,
        data_type,
    ]);
    packet.extend(&rtc.to_le_bytes()[..6]);
    let header_checksum = checksum::<2>(&packet) as u16;
    packet.extend(header_checksum.to_le_bytes());
    packet.extend(data);
    packet.resize(filler_end, 0);
    let data_checksum = checksum::<4>(&packet[HEADER_BYTES..]) as u32;
    packet.extend(data_checksum.to_le_bytes());
    packet
}
