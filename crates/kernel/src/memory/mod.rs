//! A cell's memory: the contents of all its memory elements, and their trap flags.
//!
//! A memory element's contents are stored in one of two ways:
//! - **Flat** ([`flat`]), if an 8-bit or 16-bit processor sees the memory. Such a processor has a
//!   window: one array for its whole address space, in which each memory lies at its address.
//! - **Paged** ([`paged`]), in all other cases. Only the pages that have been written take room. A
//!   32-bit processor reaches them through page tables ([`paged_window`]).
//!
//! A **trap flag** ([`flags`]) on an address sends accesses to it through the slow path, where
//! protection, probes and the invalidation of translated code are dealt with. Snapshots and saved
//! states hold contents as an [`Image`], which shares whatever has not changed.
//!
//! A *cell* is a group of elements that one thread runs together. A *unit* is what one address
//! holds: a byte or a 16-bit word. A *translator* compiles a processor's code to the host's, and
//! must learn when that code is overwritten.

pub(crate) mod flags;
mod flat;
mod image;
mod paged;
mod paged_window;

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use bytemuck::{Pod, cast_slice, cast_slice_mut};

use self::flags::{CODE, FlagChange, WRITE_TRAPS};
use self::flat::FlatStore;
pub(crate) use self::flat::Region;
pub(crate) use self::image::Image;
use self::paged::PagedStore;
pub(crate) use self::paged_window::PAGE_TABLE_BYTES;
pub use self::paged_window::{PageTables, PagedWindow};
use crate::blueprint::Storage;
use crate::cell::AddressRoute;

/// The most bytes that the memories of one craft can have together: 1 GiB.
pub const MAX_MEMORY_BYTES: usize = 1 << 30;

/// A page of a [`PagedWindow`] has 2 to this power bytes, which is 4 KiB.
pub const PAGE_BITS: u32 = 12;

const PAGE_BYTES: usize = 1 << PAGE_BITS;

/// Where a memory element's contents lie in its cell's [`Memory`].
#[derive(Clone, Copy, Debug)]
pub(crate) enum Backing {
    Flat(Region),
    /// The position among the cell's paged memories.
    Paged(usize),
}

/// A flat window as a translator needs it. See
/// [`Context::code_window`](crate::Context::code_window).
pub struct CodeWindow<'a, T> {
    /// What each address holds.
    pub units: &'a mut [T],
    /// The trap flags of each address. The translator sets the flag of value 32, which marks code,
    /// on each address that it translates.
    pub traps: &'a mut [T],
    /// A number that is new whenever a flag, or a unit that is flagged as code, may have changed.
    pub stamp: u64,
}

/// A number that tells a translator whether its code may be out of date. Each new stamp is unique
/// in the whole process: translated code outlives restores and rewirings, so a counter for each
/// memory could repeat a number that the translator has already seen.
struct Stamp(u64);

impl Default for Stamp {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// The contents and trap flags of one cell. Addresses here count units from the start of a memory.
#[derive(Default)]
pub(crate) struct Memory {
    flat: FlatStore,
    paged: PagedStore,
    /// The stamp is renewed whenever a flag, or a unit flagged [`CODE`], may have changed.
    stamp: Stamp,
}

impl Memory {
    /// Adds a flat window of `size` units of zeros.
    pub fn add_flat_window(&mut self, size: usize, unit_bytes: usize) -> Region {
        self.flat.allocate(size, unit_bytes)
    }

    /// Adds empty page tables for a 32-bit processor, and gives their number.
    pub fn add_paged_window(&mut self) -> usize {
        self.paged.add_table()
    }

    /// Adds a paged memory of zeros.
    pub fn add_paged(&mut self, storage: Storage) -> Backing {
        Backing::Paged(
            self.paged
                .add_memory(storage.size_in_bytes(), storage.unit_bytes()),
        )
    }

    #[inline]
    pub fn stamp(&self) -> u64 {
        self.stamp.0
    }

    /// A flat window's units and trap flags. `T` is the type of a unit.
    #[inline]
    pub fn flat_window<T: Pod>(&mut self, window: Region) -> CodeWindow<'_, T> {
        let (units, traps) = self.flat.view(window);
        CodeWindow {
            units,
            traps,
            stamp: self.stamp.0,
        }
    }

    /// A 32-bit processor's view of memory through the page tables numbered `table`. `routes` say
    /// which memory or device each range of its addresses reaches.
    #[inline]
    pub fn paged_window<'a>(
        &'a mut self,
        table: usize,
        routes: &'a [AddressRoute],
    ) -> PagedWindow<'a> {
        PagedWindow {
            store: &mut self.paged,
            table,
            routes,
            stamp: self.stamp.0,
        }
    }

    #[inline]
    pub fn get(&self, backing: Backing, address: usize) -> u16 {
        match backing {
            Backing::Flat(region) => self.flat.get(region, address),
            Backing::Paged(memory) => self.paged.get(memory, address),
        }
    }

    /// Sets one unit, whatever its flags. Translated code that depends on the unit is invalidated.
    #[inline(always)]
    pub fn set(&mut self, backing: Backing, address: usize, value: u16) {
        if self.flags(backing, address) & CODE != 0 && self.get(backing, address) != value {
            self.change_flags(backing, address..address + 1, FlagChange::Clear(CODE));
        }
        match backing {
            Backing::Flat(region) => self.flat.set(region, address, value),
            Backing::Paged(memory) => self.paged.set(memory, address, value),
        }
    }

    /// Sets a unit of a flat memory and gives its old value, unless a flag traps writes to it.
    #[inline(always)]
    pub fn replace_if_plain(
        &mut self,
        backing: Backing,
        address: usize,
        value: u16,
    ) -> Option<u16> {
        let Backing::Flat(region) = backing else {
            return None;
        };
        if self.flat.flags(region, address) & WRITE_TRAPS != 0 {
            return None;
        }
        let old = self.flat.get(region, address);
        self.flat.set(region, address, value);
        Some(old)
    }

    /// One unit of a flat window, and its trap flags. `T` is the type of a unit.
    #[inline(always)]
    pub fn window_unit<T: Pod>(&mut self, window: Region, address: usize) -> (&mut T, T) {
        self.flat.unit(window, address)
    }

    /// Copies consecutive units out. `T` is the type of a unit.
    #[inline]
    pub fn read_units<T: Pod>(&self, backing: Backing, first: usize, units: &mut [T]) {
        match backing {
            Backing::Flat(region) => {
                units.copy_from_slice(self.flat.units(region.part(first..first + units.len())));
            }
            Backing::Paged(memory) => {
                self.paged
                    .read(memory, first * size_of::<T>(), cast_slice_mut(units));
            }
        }
    }

    /// Copies consecutive units in. None of their addresses may be flagged [`CODE`].
    #[inline]
    pub fn write_units<T: Pod>(&mut self, backing: Backing, first: usize, units: &[T]) {
        match backing {
            Backing::Flat(region) => {
                let (contents, _) = self.flat.view(region.part(first..first + units.len()));
                contents.copy_from_slice(units);
            }
            Backing::Paged(memory) => {
                self.paged
                    .write(memory, first * size_of::<T>(), cast_slice(units));
            }
        }
    }

    #[inline(always)]
    pub fn flags(&self, backing: Backing, address: usize) -> u8 {
        match backing {
            Backing::Flat(region) => self.flat.flags(region, address),
            Backing::Paged(memory) => self.paged.flags_in(memory, address..address + 1),
        }
    }

    /// The flags that any of `addresses` has.
    #[inline]
    pub fn flags_in(&self, backing: Backing, addresses: Range<usize>) -> u8 {
        match backing {
            Backing::Flat(region) => self.flat.flags_in(region.part(addresses)),
            Backing::Paged(memory) => self.paged.flags_in(memory, addresses),
        }
    }

    /// Sets or clears flags. Addresses past the end of the memory do no harm.
    pub fn change_flags(&mut self, backing: Backing, addresses: Range<usize>, change: FlagChange) {
        self.stamp = Stamp::default();
        match backing {
            Backing::Flat(region) => {
                let clipped = addresses.start.min(region.size)..addresses.end.min(region.size);
                self.flat.change_flags(region.part(clipped), change);
            }
            Backing::Paged(memory) => self.paged.change_flags(memory, addresses, change),
        }
    }

    /// Sets or clears flags on a 32-bit processor's addresses, whatever they reach.
    pub fn change_window_flags(&mut self, table: usize, addresses: Range<u64>, change: FlagChange) {
        self.stamp = Stamp::default();
        self.paged.tables[table].change_flags(addresses, change);
    }

    /// One memory's contents, with the low byte of a word first on any host.
    pub fn export(&self, backing: Backing) -> Image {
        let image = match backing {
            Backing::Flat(region) => Image::from_bytes(self.flat.bytes(region)),
            Backing::Paged(memory) => self.paged.current_image(memory),
        };
        self.swap_if_big_endian(backing, image)
    }

    /// Puts what [`Memory::export`] gave into a memory that is still all zeros.
    pub fn import(&mut self, backing: Backing, image: Image) {
        let image = self.swap_if_big_endian(backing, image);
        match backing {
            Backing::Flat(region) => image.copy_into_zeros(self.flat.bytes_mut(region)),
            Backing::Paged(memory) => self.paged.restore(memory, &image),
        }
    }

    /// Converts an image of words between the host's byte order and little-endian.
    fn swap_if_big_endian(&self, backing: Backing, image: Image) -> Image {
        let unit_bytes = match backing {
            Backing::Flat(region) => region.unit_bytes(),
            Backing::Paged(memory) => self.paged.unit_bytes(memory),
        };
        if cfg!(target_endian = "little") || unit_bytes == 1 {
            return image;
        }
        let mut bytes = image.to_bytes();
        for word in bytes.chunks_exact_mut(2) {
            word.swap(0, 1);
        }
        Image::from_bytes(&bytes)
    }

    /// The bytes that the next snapshot must look at: the flat windows, and the dirty pages.
    pub fn bytes_to_snapshot(&self) -> usize {
        self.flat.size_in_bytes() + self.paged.dirty_bytes()
    }

    pub fn snapshot(&mut self) -> MemorySnapshot {
        let paged = (0..self.paged.memory_count()).map(|memory| self.paged.snapshot(memory));
        MemorySnapshot {
            paged: paged.collect(),
            flat: self.flat.snapshot(),
        }
    }

    /// Puts the contents back as they were. The flags stay as they are.
    pub fn restore(&mut self, snapshot: &MemorySnapshot) {
        self.stamp = Stamp::default();
        self.flat.restore(&snapshot.flat);
        for (memory, image) in snapshot.paged.iter().enumerate() {
            self.paged.restore(memory, image);
        }
    }
}

/// The contents of a cell's memory at one instant.
#[derive(Clone)]
pub(crate) struct MemorySnapshot {
    flat: Image,
    paged: Vec<Image>,
}

impl MemorySnapshot {
    /// The bytes of heap that this snapshot does not share with `previous`.
    pub fn bytes_beyond(&self, previous: Option<&Self>) -> usize {
        let mut bytes = size_of_val(&*self.paged);
        bytes += self
            .flat
            .bytes_beyond(previous.map(|previous| &previous.flat));
        for (memory, image) in self.paged.iter().enumerate() {
            bytes += image.bytes_beyond(previous.and_then(|previous| previous.paged.get(memory)));
        }
        bytes
    }

    /// The unit that `address` held, in a memory whose units have `unit_bytes` bytes.
    pub fn get(&self, backing: Backing, unit_bytes: usize, address: usize) -> u16 {
        let (image, first) = match backing {
            Backing::Flat(region) => (&self.flat, region.first),
            Backing::Paged(memory) => (&self.paged[memory], 0),
        };
        let offset = (first + address) * unit_bytes;
        if unit_bytes == 1 {
            image.byte(offset).into()
        } else {
            u16::from_ne_bytes([image.byte(offset), image.byte(offset + 1)])
        }
    }
}
