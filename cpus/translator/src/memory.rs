//! The two forms that a guest's memory can take.
//!
//! A [`Window`] is one array with a flag beside each address. It is the faster form, and suits a
//! small address space. A [`PagedMemory`] spans 32 bits of byte addresses through page tables, so
//! it costs only the pages that are touched.
//!
//! The *guest* is the emulated processor, and a *region* is a host function that has been compiled
//! from its hot code. A *unit* is what one address holds: a byte, or a 16-bit word. An access
//! *traps* if it needs more than a plain load or store, as for a device or a watched address. Only
//! the memory's owner can make such an access, through a *port* of the processor.

use std::ops::BitOr;

use crate::emitter::ByteOrder;
use crate::port::{PortAccess, PortReply, Space};
use crate::value::Width;

/// The low bits of an address that lie within one page of a [`PagedMemory`].
pub const PAGE_BITS: u32 = 12;

/// The pages in a 32-bit address space.
pub const PAGE_COUNT: usize = 1 << (32 - PAGE_BITS);

/// A guest's memory: either a [`Flat`] one or a [`PagedMemory`].
pub trait Memory: sealed::Access {}

impl<M: sealed::Access> Memory for M {}

/// Generated code trusts these methods, so no other crate can name or implement them.
pub(crate) mod sealed {
    use crate::port::{PortAccess, PortReply};
    use crate::value::Width;

    /// How generated code reaches a memory.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub enum Layout {
        Flat { unit: Width },
        Paged,
    }

    /// The pointers by which a region finds memory.
    #[derive(PartialEq, Eq)]
    #[repr(C)]
    pub struct MemoryPointers {
        /// A window's units, or a paged memory's frames.
        pub contents: *mut u8,
        /// A window's trap flags, or a paged memory's table for reads.
        pub read_map: *const u8,
        /// A paged memory's table for writes. A window does not use it.
        pub write_map: *const u8,
    }

    pub trait Access {
        const LAYOUT: Layout;

        /// A number that is new whenever a trap or a unit that is marked as code has changed.
        fn stamp(&mut self) -> u64;

        /// The unit at an address, unless reading it traps.
        fn peek(&mut self, address: u32) -> Option<u16>;

        /// The unit at an address, unless fetching it as part of an instruction traps.
        fn peek_code(&mut self, address: u32) -> Option<u16> {
            self.peek(address)
        }

        /// Whether it is known that no read traps.
        fn is_all_readable(&mut self) -> bool;

        /// Notes that a translation depends on the unit at an address that [`Access::peek`] can
        /// read.
        fn mark_as_code(&mut self, address: u32);

        /// The pointers for one call of a region whose addresses lie below `span`.
        fn pointers(&mut self, span: usize) -> MemoryPointers;

        /// Makes an access that may trap, or refuses it and changes nothing.
        fn access_port(&mut self, access: &PortAccess) -> Option<PortReply>;

        /// Whether [`Access::access_port`] has made `pointers` out of date.
        fn has_moved(&mut self, pointers: &MemoryPointers, span: usize) -> bool;
    }
}

use sealed::{Access, Layout, MemoryPointers};

/// What one address of a [`Window`] holds: a `u8` or a `u16`.
pub trait Unit: Copy + Into<u16> + From<u8> + BitOr<Output = Self> {
    /// The width of the type.
    const WIDTH: Width;
}

impl Unit for u8 {
    const WIDTH: Width = Width::I8;
}

impl Unit for u16 {
    const WIDTH: Width = Width::I16;
}

/// Physical memory as one array, with trap flags beside each unit.
pub struct Window<'a, U> {
    /// The contents of each address.
    pub units: &'a mut [U],
    /// The flags of each address. A write traps if any flag but [`Window::TRAP_FETCH`] is set.
    pub traps: &'a mut [U],
    /// A number that tells the translator when to check its translations. The memory's owner must
    /// set it to a value that it has never had before whenever it changes a flag, or changes a unit
    /// that has the flag [`Window::CODE`].
    pub stamp: u64,
}

impl<U> Window<'_, U> {
    /// The flag that makes a read trap.
    pub const TRAP_READ: u8 = 1;

    /// The flag that makes the fetch of an instruction trap, and no read or write of data.
    pub const TRAP_FETCH: u8 = 128;

    /// The flag of a unit that a translation depends on. The translator sets it, and the memory's
    /// owner clears it when it changes the unit.
    pub const CODE: u8 = 32;
}

impl<U: Unit> Window<'_, U> {
    fn traps_reads(flags: U) -> bool {
        flags.into() & u16::from(Self::TRAP_READ) != 0
    }
}

/// The owner of a memory that is seen through a [`Window`].
///
/// # Safety
/// The window's arrays must neither move nor shrink during [`WindowedMemory::access_port`].
#[expect(unsafe_code, reason = "generated code relies on it")]
pub unsafe trait WindowedMemory {
    /// What one address holds.
    type Unit: Unit;

    /// The memory as it is now.
    fn window(&mut self) -> Window<'_, Self::Unit>;

    /// The window's stamp. An owner may have a quicker way to find it.
    #[inline]
    fn stamp(&mut self) -> u64 {
        self.window().stamp
    }

    /// Makes an access that traps, for translated code. It may instead give `None` and change
    /// nothing, which leaves the instruction to the interpreter, but only for the first such access
    /// of an instruction.
    fn access_port(&mut self, _access: &PortAccess) -> Option<PortReply> {
        None
    }
}

// SAFETY: a bare window makes no access through a port.
#[expect(unsafe_code, reason = "generated code relies on it")]
unsafe impl<U: Unit> WindowedMemory for Window<'_, U> {
    type Unit = U;

    #[inline]
    fn window(&mut self) -> Window<'_, U> {
        Window {
            units: self.units,
            traps: self.traps,
            stamp: self.stamp,
        }
    }
}

/// A [`WindowedMemory`] as a guest's [`Memory`].
pub struct Flat<'a, W> {
    /// The owner of the window.
    pub owner: &'a mut W,
}

impl<W: WindowedMemory> Access for Flat<'_, W> {
    const LAYOUT: Layout = Layout::Flat {
        unit: W::Unit::WIDTH,
    };

    #[inline]
    fn stamp(&mut self) -> u64 {
        self.owner.stamp()
    }

    fn peek_code(&mut self, address: u32) -> Option<u16> {
        let flags: u16 = (*self.owner.window().traps.get(address as usize)?).into();
        if flags & u16::from(Window::<u8>::TRAP_FETCH) != 0 {
            return None;
        }
        self.peek(address)
    }

    fn peek(&mut self, address: u32) -> Option<u16> {
        let window = self.owner.window();
        let flags = *window.traps.get(address as usize)?;
        if Window::traps_reads(flags) {
            return None;
        }
        Some(window.units[address as usize].into())
    }

    fn is_all_readable(&mut self) -> bool {
        let traps = self.owner.window().traps;
        // With no early exit, the loop is vectorised.
        let all_flags = traps
            .iter()
            .fold(W::Unit::from(0), |all, &flags| all | flags);
        !Window::traps_reads(all_flags)
    }

    fn mark_as_code(&mut self, address: u32) {
        let flags = &mut self.owner.window().traps[address as usize];
        *flags = *flags | Window::<W::Unit>::CODE.into();
    }

    #[inline]
    fn pointers(&mut self, span: usize) -> MemoryPointers {
        let window = self.owner.window();
        assert!(span <= window.units.len().min(window.traps.len()));
        MemoryPointers {
            contents: window.units.as_mut_ptr().cast(),
            read_map: window.traps.as_ptr().cast(),
            write_map: std::ptr::null(),
        }
    }

    #[inline(always)]
    fn access_port(&mut self, access: &PortAccess) -> Option<PortReply> {
        self.owner.access_port(access)
    }

    #[inline]
    fn has_moved(&mut self, _pointers: &MemoryPointers, _span: usize) -> bool {
        false
    }
}

/// The tables through which generated code reaches a [`PagedMemory`].
///
/// Each table has an entry for each page. An entry is the position of the page in `frames`, or 0 to
/// leave any instruction that touches the page to the interpreter.
pub struct PageTables<'a> {
    /// The contents of the pages that have been touched.
    pub frames: &'a mut [u8],
    /// The table for reads.
    pub read: &'a [u32; PAGE_COUNT],
    /// The table for writes.
    pub write: &'a [u32; PAGE_COUNT],
}

/// A memory of bytes with 32-bit addresses, which holds only the pages that have been touched.
///
/// The memory's owner keeps a page out of a table for as long as an access to any of its bytes
/// needs attention. So a page that holds translated code has no entry for writes.
///
/// # Safety
/// Each entry of [`PagedMemory::tables`] that is not 0 must be the position of a whole page within
/// the frames.
#[expect(unsafe_code, reason = "generated code relies on it")]
pub unsafe trait PagedMemory {
    /// Reads `N` bytes, in the order of their addresses. It gives `None` if the read traps.
    fn read<const N: usize>(&mut self, address: u32) -> Option<[u8; N]>;

    /// Writes `N` bytes, and gives `true`. If the write traps, it changes nothing and gives
    /// `false`. A write to a byte that is marked as code must trap.
    fn write<const N: usize>(&mut self, address: u32, bytes: [u8; N]) -> bool;

    /// Notes that a translation depends on the byte at an address.
    fn mark_code(&mut self, address: u32);

    /// A number that tells the translator when to check its translations. It must take a value that
    /// it has never had before whenever a trap, or a byte that is marked as code, has changed.
    fn stamp(&mut self) -> u64;

    /// The tables, which hold until any other method is called.
    fn tables(&mut self) -> PageTables<'_>;

    /// Makes an access that traps, as [`WindowedMemory::access_port`] does.
    fn access_port(&mut self, _access: &PortAccess) -> Option<PortReply> {
        None
    }
}

impl<M: PagedMemory> Access for M {
    const LAYOUT: Layout = Layout::Paged;

    #[inline]
    fn stamp(&mut self) -> u64 {
        PagedMemory::stamp(self)
    }

    fn peek(&mut self, address: u32) -> Option<u16> {
        let [byte] = self.read(address)?;
        Some(byte.into())
    }

    fn is_all_readable(&mut self) -> bool {
        false
    }

    fn mark_as_code(&mut self, address: u32) {
        self.mark_code(address);
    }

    #[inline]
    fn pointers(&mut self, _span: usize) -> MemoryPointers {
        let tables = self.tables();
        MemoryPointers {
            contents: tables.frames.as_mut_ptr(),
            read_map: tables.read.as_ptr().cast(),
            write_map: tables.write.as_ptr().cast(),
        }
    }

    /// Generated code also asks for an access to plain memory whose page has no entry. So this
    /// first tries the access as the interpreter would, which may fill the entry.
    #[inline]
    fn access_port(&mut self, access: &PortAccess) -> Option<PortReply> {
        let plain_value = match (access.space, access.width) {
            (Space::Io, _) => None,
            (Space::Memory, Width::I8) => access_plain_bytes::<1>(self, access),
            (Space::Memory, Width::I16) => access_plain_bytes::<2>(self, access),
            (Space::Memory, Width::I32) => access_plain_bytes::<4>(self, access),
            (Space::Memory, Width::I64) => access_plain_bytes::<8>(self, access),
        };
        match plain_value {
            Some(value) => Some(PortReply {
                value,
                until: u64::MAX,
                changed_line: None,
            }),
            None => PagedMemory::access_port(self, access),
        }
    }

    #[inline]
    fn has_moved(&mut self, pointers: &MemoryPointers, span: usize) -> bool {
        self.pointers(span) != *pointers
    }
}

/// Makes an access of `N` bytes and gives its value, unless it traps.
fn access_plain_bytes<const N: usize>(
    memory: &mut impl PagedMemory,
    access: &PortAccess,
) -> Option<u64> {
    // This turns bytes in the order of their addresses into little-endian ones, and back.
    let reorder = |mut bytes: [u8; N]| {
        if access.order == ByteOrder::Big {
            bytes.reverse();
        }
        bytes
    };
    if let Some(value) = access.written {
        let low_bytes = *value.to_le_bytes().first_chunk()?;
        let is_written = memory.write(access.address, reorder(low_bytes));
        return is_written.then_some(value);
    }
    let mut value_bytes = [0; size_of::<u64>()];
    value_bytes[..N].copy_from_slice(&reorder(memory.read(access.address)?));
    Some(u64::from_le_bytes(value_bytes))
}
