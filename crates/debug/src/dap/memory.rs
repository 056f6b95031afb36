//! The debug adapter's requests that read and write memory as bytes.
//!
//! Where a processor's addresses hold 16-bit words, each word is two bytes in the processor's
//! order. A device's registers are never read, as that could disturb the device.
//!
//! [`Target`] is the craft that the editor is debugging. The editor sees each of its processors as
//! a thread. A *memory reference* is the text by which the editor names a byte of one thread. A
//! *unit* of memory is what one address holds: a byte or a 16-bit word. To *poke* is to set a
//! variable from outside the craft.

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use flatsat_base::{Error, Result};
use flatsat_cpu_common::{ByteOrder, Reference};

use super::references::{ByteAddress, bytes_per_unit};
use super::requests::{ReadMemoryArguments, WriteMemoryArguments};
use super::responses::Body;
use super::target::Target;
use crate::processor::{Processor, inspect};

/// The most bytes in one response. The protocol lets a server give fewer than were asked for.
const MAX_BYTES_READ: usize = 1 << 20;

/// The most unreadable bytes that one response counts.
const MAX_BYTES_SKIPPED: usize = 1 << 24;

/// Where a byte lies in memory.
struct BytePosition {
    /// The processor's own address of the byte or word that holds the byte.
    address: u32,
    /// How many bits the byte lies above the least significant bit at that address: 0 or 8.
    shift: i64,
}

impl BytePosition {
    /// It is `None` for a byte outside the range of all addresses.
    fn new(processor: Processor, byte: i64) -> Option<Self> {
        let width = bytes_per_unit(processor);
        let address = u32::try_from(byte.div_euclid(width)).ok()?;
        let index = byte % width;
        let shift = match processor.architecture().byte_order() {
            ByteOrder::Big => 8 * (width - 1 - index),
            ByteOrder::Little => 8 * index,
        };
        Some(Self { address, shift })
    }
}

fn read_byte(processor: Processor, byte: i64) -> Option<u8> {
    let position = BytePosition::new(processor, byte)?;
    let unit = processor.read(position.address, Reference::Operand)?;
    Some((unit >> position.shift) as u8)
}

/// A change to one byte of the memory variable at `path`.
struct BytePoke {
    path: String,
    shift: i64,
    value: u8,
}

impl BytePoke {
    /// It is `None` if there is no memory at that byte.
    fn new(processor: Processor, byte: i64, value: u8) -> Option<Self> {
        let BytePosition { address, shift } = BytePosition::new(processor, byte)?;
        let path = processor.path(address, Reference::Operand)?;
        Some(Self { path, shift, value })
    }
}

impl Target {
    pub fn read_memory(&self, arguments: ReadMemoryArguments) -> Result<Body> {
        let start = ByteAddress::parse(&arguments.memory_reference, arguments.offset)?;
        let end = start.byte + i64::from(arguments.count);
        let id = self.processor_of_thread(start.thread)?;
        inspect(&self.simulation, id, |processor| {
            let bytes: Vec<u8> = (start.byte..end)
                .take(MAX_BYTES_READ)
                .map_while(|byte| read_byte(processor, byte))
                .collect();
            let first_unread = start.byte + bytes.len() as i64;
            let unreadable_bytes = (first_unread..end)
                .take(MAX_BYTES_SKIPPED)
                .take_while(|&byte| read_byte(processor, byte).is_none())
                .count();
            Ok(Body::MemoryRead {
                address: start.reference(processor),
                data: BASE64_STANDARD.encode(&bytes),
                unreadable_bytes,
            })
        })
    }

    /// Writes all of the bytes, or none if any lies outside memory.
    pub fn write_memory(&mut self, arguments: WriteMemoryArguments) -> Result<Body> {
        let bytes = BASE64_STANDARD
            .decode(&arguments.data)
            .map_err(|cause| Error::new(format!("the data is not base64: {cause}")))?;
        let start = ByteAddress::parse(&arguments.memory_reference, arguments.offset)?;
        let id = self.processor_of_thread(start.thread)?;
        let pokes: Vec<BytePoke> = inspect(&self.simulation, id, |processor| {
            let pokes: Option<_> = (start.byte..)
                .zip(&bytes)
                .map(|(byte, &value)| BytePoke::new(processor, byte, value))
                .collect();
            pokes.ok_or_else(|| Error::new("not all of that is memory"))
        })?;
        self.simulation.change(|craft| {
            for BytePoke { path, shift, value } in pokes {
                let handle = craft.machine.handle(&path)?;
                let other_bits = craft.machine.peek(handle).integer() & !(0xFF << shift);
                let unit = other_bits | (i64::from(value) << shift);
                craft.machine.poke(handle, unit.into())?;
            }
            Ok(())
        })?;
        Ok(Body::MemoryWritten {
            bytes_written: bytes.len(),
        })
    }
}
