//! A 32-bit processor's fast way to its memories: page tables, which translated code can use too.
//!
//! A processor has one table for reads and one for writes, with an entry for each 4 KiB page of its
//! address space. An entry is filled by the first access to its page, and only if the whole page is
//! plain memory with no trap flag that matters. Entries are dropped again when a flag is set, and a
//! snapshot drops all the write entries so that pages are marked dirty anew. An access that finds
//! an entry therefore needs no other check.
//!
//! A *trap flag* marks an address whose accesses need the kernel's attention, for example because
//! it is protected or watched. A *frame* is the 4 KiB of host memory in which a page's bytes lie. A
//! page is *dirty* if it has been written since the last snapshot. A *probe* is a request to log
//! something during a run, such as each change of a variable.

use std::ops::Range;

use super::flags::{CODE, FlagChange, FlagRanges, READ_WATCHED, WRITE_TRAPS};
use super::paged::{PagedStore, ZEROS_FOR_TABLES};
use super::{Backing, PAGE_BITS, PAGE_BYTES};
use crate::cell::{AddressRoute, find_route};

/// The pages in a 32-bit address space.
const PAGES: usize = 1 << (32 - PAGE_BITS);

/// The size of one processor's two tables. The host maps only the parts that are used.
pub const PAGE_TABLE_BYTES: usize = 2 * PAGES * size_of::<u32>();

const NO_ENTRY: u32 = 0;

/// One processor's tables. An entry is the offset of a frame, or [`NO_ENTRY`].
pub struct PageTable {
    read: Vec<u32>,
    write: Vec<u32>,
    /// The pages whose read entry is a frame of their own.
    readable_pages: Vec<usize>,
    /// The pages whose read entry is the shared frame of zeros, as they have never been written.
    zero_pages: Vec<usize>,
    /// The pages that have a write entry.
    writable_pages: Vec<usize>,
    /// Flags on the processor's own addresses, for the probes on its instructions.
    flags: FlagRanges,
}

impl PageTable {
    pub fn new() -> Self {
        Self {
            read: vec![NO_ENTRY; PAGES],
            write: vec![NO_ENTRY; PAGES],
            readable_pages: Vec::new(),
            zero_pages: Vec::new(),
            writable_pages: Vec::new(),
            flags: FlagRanges::default(),
        }
    }

    fn add_read_entry(&mut self, page: usize, frame: u32) {
        if self.read[page] != NO_ENTRY {
            return;
        }
        self.read[page] = frame;
        if frame == ZEROS_FOR_TABLES {
            self.zero_pages.push(page);
        } else {
            self.readable_pages.push(page);
        }
    }

    fn add_write_entry(&mut self, page: usize, frame: u32) {
        if self.write[page] == NO_ENTRY {
            self.write[page] = frame;
            self.writable_pages.push(page);
        }
    }

    pub fn drop_zero_entries(&mut self) {
        for page in self.zero_pages.drain(..) {
            self.read[page] = NO_ENTRY;
        }
    }

    pub fn drop_write_entries(&mut self) {
        for page in self.writable_pages.drain(..) {
            self.write[page] = NO_ENTRY;
        }
    }

    pub fn drop_all_entries(&mut self) {
        self.drop_zero_entries();
        self.drop_write_entries();
        for page in self.readable_pages.drain(..) {
            self.read[page] = NO_ENTRY;
        }
    }

    pub fn change_flags(&mut self, addresses: Range<u64>, change: FlagChange) {
        self.flags.change(addresses, change);
        self.drop_all_entries();
    }
}

/// A [`PagedWindow`] as translated code needs it.
///
/// Each table has an entry for every value of `address >> PAGE_BITS`. An entry of 0 says that the
/// access must be left to [`PagedWindow::read`] or [`PagedWindow::write`], which may fill it. Any
/// other entry is the position in `frames` at which the whole page lies.
pub struct PageTables<'a> {
    /// The bytes of the pages.
    pub frames: &'a mut [u8],
    /// The entries for reads.
    pub read: &'a [u32],
    /// The entries for writes.
    pub write: &'a [u32],
}

/// A 32-bit processor's direct view of its memories. See
/// [`Context::paged_window`](crate::Context::paged_window).
///
/// It declines an access to a device, to an unmapped address, or to an address that has a trap
/// flag. The processor must then make that access through its port. Bytes are in the order of their
/// addresses, so the processor applies its own byte order.
pub struct PagedWindow<'a> {
    pub(super) store: &'a mut PagedStore,
    /// The position of the processor's tables in the store.
    pub(super) table: usize,
    /// What the processor's memory port reaches.
    pub(super) routes: &'a [AddressRoute],
    /// See [`Self::stamp`].
    pub(super) stamp: u64,
}

/// Consecutive bytes of one paged memory.
struct Extent {
    memory: usize,
    offsets: Range<usize>,
}

impl Extent {
    /// The number of the memory's page at which the extent starts, if it starts at one.
    fn aligned_page(&self) -> Option<usize> {
        let is_aligned = self.offsets.start.is_multiple_of(PAGE_BYTES);
        is_aligned.then_some(self.offsets.start / PAGE_BYTES)
    }
}

#[inline]
fn page_of(address: u32) -> usize {
    (address >> PAGE_BITS) as usize
}

fn page_start(address: u32) -> u32 {
    address >> PAGE_BITS << PAGE_BITS
}

/// Where `length` bytes at `address` lie among the frames, if one entry of `table` covers them.
#[inline]
fn look_up(table: &[u32], address: u32, length: usize) -> Option<usize> {
    let entry = table[page_of(address)];
    let in_page = address as usize % PAGE_BYTES;
    if entry != NO_ENTRY && in_page + length <= PAGE_BYTES {
        Some(entry as usize + in_page)
    } else {
        None
    }
}

impl<'a> PagedWindow<'a> {
    /// Reads `N` bytes, or gives `None` if the read must go through the port.
    #[inline]
    pub fn read<const N: usize>(&mut self, address: u32) -> Option<[u8; N]> {
        if let Some(position) = look_up(&self.store.tables[self.table].read, address, N) {
            return self.store.frames[position..].first_chunk().copied();
        }
        let mut bytes = [0; N];
        self.read_without_entry(address, &mut bytes)
            .then_some(bytes)
    }

    /// Writes `N` bytes. Gives `false`, and writes nothing, if the write must go through the port.
    #[inline]
    #[must_use]
    pub fn write<const N: usize>(&mut self, address: u32, bytes: [u8; N]) -> bool {
        if let Some(position) = look_up(&self.store.tables[self.table].write, address, N) {
            self.store.frames[position..][..N].copy_from_slice(&bytes);
            return true;
        }
        self.write_without_entry(address, &bytes)
    }

    /// Says that translated code depends on `length` bytes at `address`. From now on, a change to
    /// one of them by anybody takes the mark off that byte and renews the [stamp](Self::stamp).
    pub fn mark_code(&mut self, address: u32, length: usize) {
        for address in (address..=u32::MAX).take(length) {
            if let Some(byte) = self.locate(address, 1)
                && self.store.flags_in(byte.memory, byte.offsets.clone()) & CODE == 0
            {
                self.store
                    .change_flags(byte.memory, byte.offsets, FlagChange::Set(CODE));
            }
        }
    }

    /// A number that is new whenever a trap flag, or a byte that is marked as code, may have
    /// changed. Translated code must then be checked against memory, and be marked again.
    #[inline]
    pub fn stamp(&self) -> u64 {
        self.stamp
    }

    /// The tables and frames, for translated code. The frames move when pages are first written.
    #[inline]
    pub fn into_tables(self) -> PageTables<'a> {
        let table = &self.store.tables[self.table];
        PageTables {
            frames: &mut self.store.frames,
            read: &table.read,
            write: &table.write,
        }
    }

    #[cold]
    fn read_without_entry(&mut self, address: u32, bytes: &mut [u8]) -> bool {
        let Some(extent) = self.readable(address, bytes.len()) else {
            return false;
        };
        self.store.read(extent.memory, extent.offsets.start, bytes);
        if let Some(whole_page) = self.readable(page_start(address), PAGE_BYTES)
            && let Some(page) = whole_page.aligned_page()
        {
            let frame = self.store.readable_frame(whole_page.memory, page);
            self.store.tables[self.table].add_read_entry(page_of(address), frame);
        }
        true
    }

    #[cold]
    fn write_without_entry(&mut self, address: u32, bytes: &[u8]) -> bool {
        let Some(extent) = self.writable(address, bytes.len()) else {
            return false;
        };
        self.store.write(extent.memory, extent.offsets.start, bytes);
        if let Some(whole_page) = self.writable(page_start(address), PAGE_BYTES)
            && let Some(page) = whole_page.aligned_page()
        {
            let frame = self.store.writable_frame(whole_page.memory, page);
            self.store.tables[self.table].add_write_entry(page_of(address), frame);
        }
        true
    }

    /// The bytes at `address`, if one memory holds them all.
    fn locate(&self, address: u32, length: usize) -> Option<Extent> {
        let route = find_route(self.routes, address)?;
        let Some(Backing::Paged(memory)) = route.contents else {
            return None;
        };
        let first = route.target_address(address) as usize;
        route.covers(address, length).then_some(Extent {
            memory,
            offsets: first..first + length,
        })
    }

    /// Like [`Self::locate`], if no probe wants to know of a read of the bytes.
    fn readable(&self, address: u32, length: usize) -> Option<Extent> {
        let extent = self.locate(address, length)?;
        let addresses = u64::from(address)..u64::from(address) + length as u64;
        let flags = self.store.flags_in(extent.memory, extent.offsets.clone())
            | self.store.tables[self.table].flags.any_in(addresses);
        (flags & READ_WATCHED == 0).then_some(extent)
    }

    /// Like [`Self::locate`], if no flag traps a write to the bytes.
    fn writable(&self, address: u32, length: usize) -> Option<Extent> {
        let extent = self.locate(address, length)?;
        let flags = self.store.flags_in(extent.memory, extent.offsets.clone());
        (flags & WRITE_TRAPS == 0).then_some(extent)
    }
}
