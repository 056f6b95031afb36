//! A Galileo-like block-copy bus: the layout of its transactions and requests.
//!
//! A controller walks a list of [`Transaction`]s in its processor's memory, each of which is stored
//! as a *descriptor*. For each it sends one *request* on the bus: a [`Header`], followed by any
//! data. A terminal's adapter carries the request out in the terminal's memory, without involving
//! the terminal's processor. Only a read is answered.
//!
//! Galileo's bus copied blocks at 806.4 kHz; the layouts here are this project's own.

#![warn(missing_docs)]

use serde::{Deserialize, Serialize};

/// The terminal number to which every adapter listens. No adapter answers a read that is addressed
/// to this number.
pub const BROADCAST: u8 = 31;

/// The size of a descriptor: a header, and then the local address as a big-endian word.
pub const DESCRIPTOR_BYTES: usize = 9;

/// The size of a header: a byte for the operation and terminal, and then the address, count and tag
/// as big-endian words.
pub const HEADER_BYTES: usize = 7;

/// A header's first byte has the operation in its top three bits, and the terminal in the rest.
const OPERATION_SHIFT: u32 = 5;
const TERMINAL_MASK: u8 = 31;

/// What a transaction does. A descriptor with any other value in this field ends the list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Operation {
    /// Copies from the terminal's memory to the controller's.
    Read = 1,
    /// Copies from the controller's memory to the terminal's.
    Write = 2,
    /// Fills a block of the terminal's memory with the low byte of the local address.
    Fill = 3,
}

/// The start of a request, which says what a terminal is asked to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
// The alignment lets a header be moved as one word, which spares the host a stall.
#[repr(align(8))]
pub struct Header {
    /// What to do with the block.
    pub operation: Operation,
    /// The terminal's number from 0 to 30, or [`BROADCAST`].
    pub terminal: u8,
    /// The block's address in the terminal's memory.
    pub address: u16,
    /// The block's length in bytes.
    pub count: u16,
    /// A number by which the terminal's software can tell what has arrived: the adapter shows it to
    /// its processor after a write. 0 means no tag.
    pub tag: u16,
}

impl Header {
    /// Returns the header's bytes.
    #[inline]
    pub fn encode(&self) -> [u8; HEADER_BYTES] {
        let mut bytes = [0; HEADER_BYTES];
        bytes[0] = (self.operation as u8) << OPERATION_SHIFT | self.terminal & TERMINAL_MASK;
        bytes[1..3].copy_from_slice(&self.address.to_be_bytes());
        bytes[3..5].copy_from_slice(&self.count.to_be_bytes());
        bytes[5..7].copy_from_slice(&self.tag.to_be_bytes());
        bytes
    }

    /// Reads a header. Returns `None` if its operation is unknown.
    #[inline]
    fn decode(bytes: &[u8; HEADER_BYTES]) -> Option<Self> {
        let code = bytes[0] >> OPERATION_SHIFT;
        let operations = [Operation::Read, Operation::Write, Operation::Fill];
        let operation = operations
            .into_iter()
            .find(|&operation| operation as u8 == code)?;
        let word_at = |offset: usize| u16::from_be_bytes([bytes[offset], bytes[offset + 1]]);
        Some(Self {
            operation,
            terminal: bytes[0] & TERMINAL_MASK,
            address: word_at(1),
            count: word_at(3),
            tag: word_at(5),
        })
    }

    /// Returns how many bytes of data follow the header in a request.
    pub fn data_bytes(&self) -> usize {
        match self.operation {
            Operation::Read => 0,
            Operation::Write | Operation::Fill => self.count.into(),
        }
    }

    /// Splits a request into its header and data. Returns `None` if the operation is unknown, or
    /// the request's length is not what its header says.
    #[inline]
    pub fn of_request(request: &[u8]) -> Option<(Self, &[u8])> {
        let (header_bytes, data) = request.split_first_chunk()?;
        let header = Self::decode(header_bytes)?;
        if header.data_bytes() != data.len() {
            return None;
        }
        Some((header, data))
    }

    /// Returns whether the adapter of `terminal` carries the request out.
    pub fn is_for(&self, terminal: u8) -> bool {
        let is_for_all = self.terminal == BROADCAST && self.operation != Operation::Read;
        self.terminal == terminal || is_for_all
    }
}

/// An entry in the controller's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Transaction {
    /// What the terminal is asked to do.
    pub header: Header,
    /// The block's address in the controller's memory.
    pub local: u16,
}

impl Transaction {
    /// Reads a descriptor. Returns `None` if the descriptor marks the end of the list.
    #[inline]
    pub fn decode(descriptor: &[u8; DESCRIPTOR_BYTES]) -> Option<Self> {
        let [header @ .., local_high, local_low] = descriptor;
        Some(Self {
            header: Header::decode(header)?,
            local: u16::from_be_bytes([*local_high, *local_low]),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEADER: Header = Header {
        operation: Operation::Write,
        terminal: 3,
        address: 0x1234,
        count: 2,
        tag: 0x8001,
    };

    #[test]
    fn a_descriptor_is_a_header_and_a_local_address() {
        // 0x43 is operation 2 (write) in the top three bits, and terminal 3 in the rest.
        let descriptor = [0x43, 0x12, 0x34, 0, 2, 0x80, 0x01, 0xAB, 0xCD];
        let transaction = Transaction::decode(&descriptor).unwrap();
        assert_eq!(transaction.header, HEADER);
        assert_eq!(transaction.local, 0xABCD);
    }

    #[test]
    fn a_descriptor_of_zeros_ends_the_list() {
        assert_eq!(Transaction::decode(&[0; DESCRIPTOR_BYTES]), None);
    }

    #[test]
    fn a_request_must_have_as_much_data_as_its_header_says() {
        let data: &[u8] = &[7, 8];
        let request = [&HEADER.encode(), data].concat();
        assert_eq!(Header::of_request(&request), Some((HEADER, data)));
        assert_eq!(Header::of_request(&request[..request.len() - 1]), None);
    }
}
