//! The emitter's accesses to guest memory. An access that would trap makes the instruction give up.
//!
//! The *guest* is the emulated processor, and a *region* is a host function that has been compiled
//! from its hot code. An access *traps* if it needs more than a plain load or store, as for a
//! device or a watched address. To *give up* is to leave the instruction to the interpreter. The
//! memory is either a flat [`Window`], one array with trap flags beside it, or is reached through
//! page tables. A *unit* is what one address holds: a byte, or a 16-bit word.

use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value};

use super::{Emitter, HostPointer};
use crate::memory::sealed::Layout;
use crate::memory::{PAGE_BITS, Window};
use crate::value::Width::{I8, I32, I64};
use crate::value::{Val, Width};

const PAGE_BYTES: i64 = 1 << PAGE_BITS;

/// The order in which a guest keeps the bytes of a wider value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByteOrder {
    /// The most significant byte has the lowest address.
    Big,
    /// The least significant byte has the lowest address.
    Little,
}

impl ByteOrder {
    pub(super) const HOST: Self = if cfg!(target_endian = "big") {
        Self::Big
    } else {
        Self::Little
    };
}

/// The questions that a translation may ask about memory. The region is used only for as long as
/// the answers that it relies on still hold.
pub(crate) trait MemoryQueries {
    /// The unit at an address, unless reading it traps or it is often rewritten.
    fn code(&self, address: u32) -> Option<u16>;

    /// Whether an address can be read without a trap.
    fn is_readable(&self, address: u32) -> bool;

    /// Whether every address can be read without a trap.
    fn is_all_readable(&self) -> bool;
}

/// Where a value lies in the guest's memory.
#[derive(Clone, Copy)]
pub(super) struct Location<'e> {
    pub address: Val<'e>,
    pub width: Width,
    pub order: ByteOrder,
}

/// Emits the jump away from an access to plain memory, given the condition under which it traps.
type LeaveIf<'a, 'e> = &'a dyn Fn(Val<'e>);

/// A write that is held back until the end of its instruction.
pub(super) struct MemoryWrite<'e> {
    host_pointer: HostPointer<'e>,
    /// The value, with its bytes as they are to lie in the host's memory.
    value: Val<'e>,
}

impl<'e> Emitter<'e> {
    /// A unit of the instruction at a physical address, as a constant. It is `None` if the unit has
    /// to be read as the code runs.
    pub fn code(&self, address: u32) -> Option<u16> {
        self.memory.code(address)
    }

    /// Several bytes of an instruction, as [`Emitter::code`] gives them, in the order of addresses.
    pub fn code_bytes<const N: usize>(&self, address: u32) -> Option<[u8; N]> {
        let mut bytes = [0; N];
        for (offset, byte) in (0..).zip(&mut bytes) {
            *byte = self.code(address.wrapping_add(offset))? as u8;
        }
        Some(bytes)
    }

    /// Reads the unit at a physical address.
    pub fn read(&'e self, address: Val<'e>) -> Val<'e> {
        self.read_plain(self.unit_at(address), &|traps| self.give_up_if(traps))
    }

    /// Writes the unit at a physical address, at the end of the instruction.
    pub fn write(&'e self, address: Val<'e>, value: Val<'e>) {
        self.hold_write(self.unit_at(address), value);
    }

    /// Reads 1, 2, 4 or 8 bytes at a physical address, which need not be aligned.
    ///
    /// # Panics
    /// If the guest's memory is not a [`crate::PagedMemory`].
    pub fn read_sized(&'e self, address: Val<'e>, width: Width, order: ByteOrder) -> Val<'e> {
        let location = self.bytes_at(address, width, order);
        self.read_plain(location, &|traps| self.give_up_if(traps))
    }

    /// Writes as many bytes as `value` is wide, at the end of the instruction. The physical address
    /// need not be aligned.
    ///
    /// # Panics
    /// If the guest's memory is not a [`crate::PagedMemory`].
    pub fn write_sized(&'e self, address: Val<'e>, value: Val<'e>, order: ByteOrder) {
        self.hold_write(self.bytes_at(address, value.width, order), value);
    }

    pub(super) fn unit_at(&self, address: Val<'e>) -> Location<'e> {
        let width = match self.layout {
            Layout::Flat { unit } => unit,
            Layout::Paged => I8,
        };
        Location {
            address,
            width,
            order: ByteOrder::HOST,
        }
    }

    pub(super) fn bytes_at(
        &self,
        address: Val<'e>,
        width: Width,
        order: ByteOrder,
    ) -> Location<'e> {
        assert!(self.layout == Layout::Paged, "a window is reached by units");
        Location {
            address,
            width,
            order,
        }
    }

    /// Emits a read of plain memory, after any tests for a trap.
    pub(super) fn read_plain(
        &'e self,
        location: Location<'e>,
        leave_if: LeaveIf<'_, 'e>,
    ) -> Val<'e> {
        let Location { address, width, .. } = location;
        let host_pointer = if self.layout == Layout::Paged {
            self.look_up(self.arguments.read_map, location, leave_if)
        } else {
            let cannot_trap = match address.known() {
                Some(address) => self.memory.is_readable(address as u32),
                None => self.memory.is_all_readable(),
            };
            if !cannot_trap {
                let flags = self.load_item(self.arguments.read_map, width, address);
                leave_if(flags & i64::from(Window::<u8>::TRAP_READ));
            }
            self.item_pointer(self.arguments.contents, width, address)
        };
        let base = host_pointer.base.value();
        let value =
            self.builder()
                .ins()
                .load(width.host_type(), unaligned(), base, host_pointer.offset);
        reorder(self.computed(width, value), location.order)
    }

    /// Emits the tests for a trap that come before a write, and gives the write to plain memory.
    pub(super) fn prepare_write(
        &'e self,
        location: Location<'e>,
        value: Val<'e>,
        leave_if: LeaveIf<'_, 'e>,
    ) -> MemoryWrite<'e> {
        let Location { address, width, .. } = location;
        let host_pointer = if self.layout == Layout::Paged {
            self.look_up(self.arguments.write_map, location, leave_if)
        } else {
            // A window has one set of flags for reads and writes.
            let flags = self.load_item(self.arguments.read_map, width, address);
            leave_if(flags & i64::from(!Window::<u8>::TRAP_FETCH));
            self.item_pointer(self.arguments.contents, width, address)
        };
        MemoryWrite {
            host_pointer,
            value: reorder(value.to(width), location.order),
        }
    }

    /// Finds an access in a page table, and gives the host's pointer to it. The access counts as
    /// trapping if the page has no entry, or if it runs on into the next page.
    fn look_up(
        &'e self,
        page_table: Value,
        location: Location<'e>,
        leave_if: LeaveIf<'_, 'e>,
    ) -> HostPointer<'e> {
        let address = location.address.to(I32);
        let offset = address & (PAGE_BYTES - 1);
        if location.width != I8 {
            leave_if(offset.above(PAGE_BYTES - i64::from(location.width.bytes())));
        }
        let entry = self.load_item(page_table, I32, address >> i64::from(PAGE_BITS));
        leave_if(entry.eq(0));
        let frame = self.computed(I64, self.arguments.contents) + entry.to(I64);
        self.item_pointer(frame.value(), I8, offset)
    }

    pub(super) fn hold_write(&'e self, location: Location<'e>, value: Val<'e>) {
        let write = self.prepare_write(location, value, &|traps| self.give_up_if(traps));
        self.effects.borrow_mut().memory_writes.push(write);
    }

    pub(super) fn commit_write(&self, write: &MemoryWrite<'e>) {
        let base = write.host_pointer.base.value();
        let value = write.value.value();
        self.builder()
            .ins()
            .store(unaligned(), value, base, write.host_pointer.offset);
    }
}

/// The flags of an access to host memory that cannot fault, but need not be aligned.
fn unaligned() -> MemFlagsData {
    MemFlagsData::new().with_notrap()
}

/// Changes a value between the host's byte order and the guest's.
fn reorder(value: Val<'_>, order: ByteOrder) -> Val<'_> {
    if order == ByteOrder::HOST {
        value
    } else {
        value.swap_bytes()
    }
}
