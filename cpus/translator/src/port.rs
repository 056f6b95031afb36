//! The accesses that translated code asks the owner of its memory to make.
//!
//! Translated code reaches plain memory by itself. For a device, or a watched or protected address,
//! it calls the memory's owner, which makes the access through one of the emulated processor's
//! *ports*. The translated code then goes on from where it was.

use crate::emitter::ByteOrder;
use crate::value::Width;

/// One of a processor's address spaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    /// The physical addresses of memory, and of the devices that are mapped among it.
    Memory,
    /// The addresses that input and output instructions reach.
    Io,
}

/// A read or a write that an instruction makes through a port.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PortAccess {
    /// The cycle at which the instruction starts.
    pub cycle: u64,
    /// The address of the instruction.
    pub instruction: u32,
    /// The space that `address` is in.
    pub space: Space,
    /// The address that is read or written.
    pub address: u32,
    /// The width of the value.
    pub width: Width,
    /// The order of the value's bytes, where it covers several addresses.
    pub order: ByteOrder,
    /// The value to write, or `None` for a read.
    pub written: Option<u64>,
}

/// What came of a [`PortAccess`].
#[derive(Clone, Copy, Debug)]
pub struct PortReply {
    /// The value that was read. It is ignored after a write.
    pub value: u64,
    /// The cycle before which the run's further instructions must start. A device may bring the end
    /// of the run forward, as by setting a timer. A cycle after the run's end changes nothing.
    pub until: u64,
    /// An input line of the processor that the access has changed, as when the read of a device
    /// withdraws its interrupt. The change must be one after which the next instruction still runs.
    pub changed_line: Option<LineLevel>,
}

/// The new level of one of the processor's input lines.
#[derive(Clone, Copy, Debug)]
pub struct LineLevel {
    /// The line's position in [`crate::Guest::INPUT_LINES`].
    pub line: usize,
    /// Whether the line is asserted.
    pub is_asserted: bool,
}

/// The part of a [`PortAccess`] that is known when its instruction is compiled. Generated code
/// passes it as one number.
#[derive(Clone, Copy)]
pub(crate) struct PortRequest {
    pub instruction: u32,
    pub space: Space,
    pub width: Width,
    pub order: ByteOrder,
    pub is_write: bool,
}

// The fields of a packed request, above the 32 bits of the instruction's address.
const IS_IO: u64 = 1 << 32;
const IS_BIG_ENDIAN: u64 = 1 << 33;
const IS_WRITE: u64 = 1 << 34;
const WIDTH_SHIFT: u32 = 35;

impl PortRequest {
    pub fn pack(self) -> u64 {
        let mut bits = u64::from(self.instruction);
        bits |= u64::from(self.width.bytes().ilog2()) << WIDTH_SHIFT;
        if self.space == Space::Io {
            bits |= IS_IO;
        }
        if self.order == ByteOrder::Big {
            bits |= IS_BIG_ENDIAN;
        }
        if self.is_write {
            bits |= IS_WRITE;
        }
        bits
    }
}

impl PortAccess {
    /// Makes the access from what [`PortRequest::pack`] gave, and what is known only as code runs.
    #[inline]
    pub(crate) fn unpack(request: u64, cycle: u64, address: u32, value: u64) -> Self {
        const WIDTHS: [Width; 4] = [Width::I8, Width::I16, Width::I32, Width::I64];
        Self {
            cycle,
            instruction: request as u32,
            space: match request & IS_IO {
                0 => Space::Memory,
                _ => Space::Io,
            },
            address,
            width: WIDTHS[(request >> WIDTH_SHIFT) as usize % WIDTHS.len()],
            order: match request & IS_BIG_ENDIAN {
                0 => ByteOrder::Little,
                _ => ByteOrder::Big,
            },
            written: (request & IS_WRITE != 0).then_some(value),
        }
    }
}
