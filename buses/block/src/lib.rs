//! A Galileo-like block-copy bus: transactions, frames and timing.
//!
//! A controller walks a list of [`Transaction`]s in its processor's memory. Each is one request on the bus, which a
//! terminal's adapter carries out in its own memory without troubling its processor. Only a read is answered.
//!
//! Galileo's bus copied blocks at 806.4 kHz; the layouts here are this project's own.

use serde::{Deserialize, Serialize};

/// The terminal number to which every adapter listens. A read of it is not answered.
pub const BROADCAST: u8 = 31;

/// Bytes of a transaction in the controller's list: operation and terminal, then four big-endian words.
pub const DESCRIPTOR_BYTES: usize = 9;

/// Bytes of a request before its data: the descriptor without the local address.
pub const HEADER_BYTES: usize = 7;

/// The top three bits of a descriptor's first byte. Any other value ends the list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Operation {
    /// Copies from the terminal's memory to the controller's.
    Read = 1,
    /// Copies from the controller's memory to the terminal's.
    Write = 2,
    /// Writes the low byte of the local address, over and over.
    Fill = 3,
}

/// What a terminal is asked to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Header {
    pub operation: Operation,
    /// 0 to 31.
    pub terminal: u8,
    /// In the terminal's memory.
    pub address: u16,
    pub count: u16,
    /// A label that the adapter shows after a write; 0 is none.
    pub tag: u16,
}

impl Header {
    #[inline]
    pub fn encode(&self) -> [u8; HEADER_BYTES] {
        let [[a, b], [c, d], [e, f]] = [self.address, self.count, self.tag].map(u16::to_be_bytes);
        [
            (self.operation as u8) << 5 | self.terminal & 31,
            a,
            b,
            c,
            d,
            e,
            f,
        ]
    }

    #[inline]
    fn decode(bytes: &[u8; HEADER_BYTES]) -> Option<Self> {
        let known = [Operation::Read, Operation::Write, Operation::Fill];
        let operation = known
            .into_iter()
            .find(|&operation| operation as u8 == bytes[0] >> 5)?;
        let word = |at: usize| u16::from_be_bytes([bytes[at], bytes[at + 1]]);
        Some(Self {
            operation,
            terminal: bytes[0] & 31,
            address: word(1),
            count: word(3),
            tag: word(5),
        })
    }

    /// Bytes of data that follow the header in a request.
    pub fn data_bytes(&self) -> usize {
        if self.operation == Operation::Read {
            0
        } else {
            self.count.into()
        }
    }

    /// Splits a request into its header and data, unless it is damaged.
    #[inline]
    pub fn of_request(request: &[u8]) -> Option<(Self, &[u8])> {
        let (header, data) = request.split_first_chunk()?;
        Self::decode(header)
            .filter(|header| header.data_bytes() == data.len())
            .map(|header| (header, data))
    }

    /// Whether the adapter of `terminal` carries the request out.
    pub fn is_for(&self, terminal: u8) -> bool {
        self.terminal == terminal || self.terminal == BROADCAST && self.operation != Operation::Read
    }
}

/// An entry in the controller's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Transaction {
    pub header: Header,
    /// In the controller's memory.
    pub local: u16,
}

impl Transaction {
    /// `None` is the end of the list.
    #[inline]
    pub fn decode(descriptor: &[u8; DESCRIPTOR_BYTES]) -> Option<Self> {
        let [header @ .., high, low] = descriptor;
        Some(Self {
            header: Header::decode(header)?,
            local: u16::from_be_bytes([*high, *low]),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_descriptor_is_a_header_and_a_local_address() {
        let transaction =
            Transaction::decode(&[0x43, 0x12, 0x34, 0, 2, 0x80, 0x01, 0xAB, 0xCD]).unwrap();
        let header = Header {
            operation: Operation::Write,
            terminal: 3,
            address: 0x1234,
            count: 2,
            tag: 0x8001,
        };
        assert_eq!(
            transaction,
            Transaction {
                header,
                local: 0xABCD
            }
        );
        assert_eq!(Transaction::decode(&[0; DESCRIPTOR_BYTES]), None);

        let request = [&header.encode()[..], &[7, 8]].concat();
        assert_eq!(Header::of_request(&request), Some((header, &[7, 8][..])));
        assert_eq!(Header::of_request(&request[..8]), None);
    }
}
