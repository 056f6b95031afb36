//! Memory references: how the debug adapter names an address to an editor.
//!
//! The protocol counts bytes in one address space, but a craft has a space for each processor, and
//! some processors count 16-bit words. So a reference is a thread's number, followed by a byte's
//! address in six hexadecimal digits, or in ten for a processor whose addresses need them.
//!
//! An editor also asks for the rows of a disassembly before address 0, so addresses are signed.
//! Byte -1 of thread 2 has the reference 0x01FFFFFF, just below that thread's byte 0 at 0x02000000.
//! So the upper half of the references that begin with one thread's number belongs to the next
//! thread.

use flatsat_base::{Result, refuse};
use flatsat_kernel::{ElementId, whole_number};

use super::target::Target;
use crate::processor::{Processor, inspect};

/// How many low bits of a reference hold the byte's address. The narrow form serves a processor
/// that has less than 8 MiB of addresses, and the wide form serves any other.
const NARROW_ADDRESS_BITS: u32 = 24;
const WIDE_ADDRESS_BITS: u32 = 40;

/// A byte in the address space of one thread's processor. It may lie outside memory.
pub struct ByteAddress {
    pub thread: u64,
    pub byte: i64,
}

impl ByteAddress {
    /// The byte that lies `offset` bytes from a reference.
    pub fn parse(reference: &str, offset: i64) -> Result<Self> {
        let (Some(number), Ok(offset)) = (whole_number::<i64>(reference), i32::try_from(offset))
        else {
            refuse!("`{reference}` is not a memory reference")
        };
        let address_bits = if number < 1 << (WIDE_ADDRESS_BITS - 1) {
            NARROW_ADDRESS_BITS
        } else {
            WIDE_ADDRESS_BITS
        };
        // Rounding to the nearest thread gives a negative address its own thread.
        let thread = number.saturating_add(1 << (address_bits - 1)) >> address_bits;
        Ok(Self {
            thread: thread as u64,
            byte: number - (thread << address_bits) + i64::from(offset),
        })
    }

    /// The reference to this byte. `processor` is that of its thread.
    pub fn reference(&self, processor: Processor) -> String {
        let byte_count =
            processor.architecture().address_count() * bytes_per_unit(processor) as u64;
        let address_bits = if byte_count < 1 << (NARROW_ADDRESS_BITS - 1) {
            NARROW_ADDRESS_BITS
        } else {
            WIDE_ADDRESS_BITS
        };
        let number = ((self.thread as i64) << address_bits) + self.byte;
        format!("0x{number:08X}")
    }
}

/// How many bytes one of the processor's own addresses holds. That byte or word is called a *unit*.
pub fn bytes_per_unit(processor: Processor) -> i64 {
    (processor.architecture().unit_bits() / 8).into()
}

/// The reference to one of the processor's own addresses.
pub fn reference_to(thread: u64, processor: Processor, address: i64) -> String {
    let byte = address * bytes_per_unit(processor);
    ByteAddress { thread, byte }.reference(processor)
}

impl Target {
    /// The processor, and its own address, at `offset` bytes from a reference.
    pub fn address_of(&self, reference: &str, offset: i64) -> Result<(ElementId, i64)> {
        let ByteAddress { thread, byte } = ByteAddress::parse(reference, offset)?;
        let id = self.processor_of_thread(thread)?;
        inspect(&self.simulation, id, |processor| {
            Ok((id, byte.div_euclid(bytes_per_unit(processor))))
        })
    }

    /// The reference to an address of the processor `id`.
    pub fn reference_of(&self, id: ElementId, address: u32) -> Result<String> {
        inspect(&self.simulation, id, |processor| {
            Ok(reference_to(self.thread_of(id), processor, address.into()))
        })
    }
}
