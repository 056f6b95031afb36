//! The frame of every packet: its header, optional secondary header, filler and checksum.

use std::ops::Range;

pub const SYNC: [u8; 2] = [0x25, 0xEB];
pub const HEADER_BYTES: usize = 24;
const SECONDARY_BYTES: usize = 12;

/// The standard's limit for every packet but a setup record.
pub const MAX_PACKET_BYTES: usize = 512 << 10;
const MAX_SETUP_BYTES: usize = 128 << 20;

// Data types.
pub const SETUP: u8 = 0x01;
pub const TIME: u8 = 0x11;
pub const MIL1553: u8 = 0x19;

// Flags.
const HAS_SECONDARY: u8 = 0x80;
const CHECKSUM_32: u8 = 3;

/// The data type version of IRIG 106-07.
const VERSION: u8 = 3;

#[derive(Clone, Copy, Debug)]
pub struct Header {
    pub channel: u16,
    pub data_type: u8,
    pub rtc: u64,
    /// Of the whole packet, in bytes.
    pub length: usize,
    data_length: usize,
    flags: u8,
}

/// Up to eight bytes as a number.
pub fn number(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .rev()
        .fold(0, |number, &byte| number << 8 | u64::from(byte))
}

/// The sum of units of `N` bytes, in as many bytes.
fn sum<const N: usize>(bytes: &[u8]) -> u64 {
    let total = bytes
        .as_chunks::<N>()
        .0
        .iter()
        .fold(0, |total: u64, unit| total.wrapping_add(number(unit)));
    total & ((1 << (8 * N)) - 1)
}

fn ends_with_its_sum<const N: usize>(bytes: &[u8]) -> bool {
    bytes
        .split_last_chunk::<N>()
        .is_some_and(|(summed, stated)| sum::<N>(summed) == number(stated))
}

impl Header {
    /// Fails with what is wrong.
    pub fn parse(bytes: &[u8; HEADER_BYTES]) -> Result<Self, &'static str> {
        if !bytes.starts_with(&SYNC) {
            return Err("no sync pattern");
        }
        if !ends_with_its_sum::<2>(bytes) {
            return Err("wrong header checksum");
        }
        let header = Self {
            channel: number(&bytes[2..4]) as u16,
            length: number(&bytes[4..8]) as usize,
            data_length: number(&bytes[8..12]) as usize,
            flags: bytes[14],
            data_type: bytes[15],
            rtc: number(&bytes[16..22]),
        };
        let limit = if header.data_type == SETUP {
            MAX_SETUP_BYTES
        } else {
            MAX_PACKET_BYTES
        };
        let fits = header.data_length <= limit
            && header.data().end + header.checksum_bytes() <= header.length;
        if fits && header.length <= limit {
            Ok(header)
        } else {
            Err("impossible lengths")
        }
    }

    fn checksum_bytes(&self) -> usize {
        [0, 1, 2, 4][usize::from(self.flags & 3)]
    }

    /// Where the data lies in the packet.
    pub fn data(&self) -> Range<usize> {
        let start = HEADER_BYTES
            + if self.flags & HAS_SECONDARY != 0 {
                SECONDARY_BYTES
            } else {
                0
            };
        start..start + self.data_length
    }

    /// Checks the sums of the whole packet that this header opens.
    pub fn check(&self, packet: &[u8]) -> Result<(), &'static str> {
        let (secondary, body) = packet[HEADER_BYTES..].split_at(self.data().start - HEADER_BYTES);
        // The standard speaks of a sum of bytes, and common libraries sum words.
        if let Some((summed, stated)) = secondary.split_last_chunk::<2>()
            && ![
                sum::<2>(summed),
                summed.iter().copied().map(u64::from).sum(),
            ]
            .contains(&number(stated))
        {
            return Err("wrong secondary header checksum");
        }
        let holds = match self.checksum_bytes() {
            0 => true,
            1 => ends_with_its_sum::<1>(body),
            2 => ends_with_its_sum::<2>(body),
            _ => ends_with_its_sum::<4>(body),
        };
        if holds {
            Ok(())
        } else {
            Err("wrong data checksum")
        }
    }
}

/// A whole packet, with a 32-bit checksum.
pub fn encode(channel: u16, sequence: u8, data_type: u8, rtc: u64, data: &[u8]) -> Vec<u8> {
    let filled = HEADER_BYTES + data.len().next_multiple_of(4);
    let mut packet = Vec::with_capacity(filled + 4);
    packet.extend(SYNC);
    packet.extend(channel.to_le_bytes());
    packet.extend((filled as u32 + 4).to_le_bytes());
    packet.extend((data.len() as u32).to_le_bytes());
    packet.extend([VERSION, sequence, CHECKSUM_32, data_type]);
    packet.extend(&rtc.to_le_bytes()[..6]);
    packet.extend((sum::<2>(&packet) as u16).to_le_bytes());
    packet.extend(data);
    packet.resize(filled, 0);
    packet.extend((sum::<4>(&packet[HEADER_BYTES..]) as u32).to_le_bytes());
    packet
}
