//! The flat windows of a cell's 8-bit and 16-bit processors.
//!
//! A window is an array with a unit for each of the processor's addresses, and a second array with
//! the trap flags of each. Processors and translated code write straight into it, so no page is
//! marked dirty: a snapshot finds the changes by comparing the whole window with the last snapshot.
//! That is cheap, because such windows are small.
//!
//! A *cell* is a group of elements that one thread runs together. A *unit* is what one address
//! holds: a byte or a 16-bit word. A *trap flag* marks an address whose accesses need the kernel's
//! attention, for example because it is protected or watched.

use std::ops::Range;

use bytemuck::{Pod, cast_slice, cast_slice_mut};

use super::flags::{FlagChange, NOT_IN_WINDOW, READ_WATCHED, TRAP_READ};
use super::image::Image;

/// A run of units in a [`FlatStore`]: a whole window, or a memory that lies in one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Region {
    /// The position of the first unit, counted in units from the start of the store.
    pub first: usize,
    /// The number of units.
    pub size: usize,
    /// Whether a unit is a 16-bit word, and not a byte.
    has_words: bool,
}

impl Region {
    /// The part of the region at `addresses`, which count from its start.
    #[inline]
    pub fn part(self, addresses: Range<usize>) -> Self {
        Self {
            first: self.first + addresses.start,
            size: addresses.len(),
            ..self
        }
    }

    pub fn unit_bytes(self) -> usize {
        if self.has_words { 2 } else { 1 }
    }

    #[inline]
    fn unit_range(self) -> Range<usize> {
        self.first..self.first + self.size
    }

    fn byte_range(self) -> Range<usize> {
        self.first * self.unit_bytes()..(self.first + self.size) * self.unit_bytes()
    }
}

/// All the flat windows of a cell, end to end. Both arrays are made of words, so that they are
/// aligned for units of either width.
#[derive(Default)]
pub struct FlatStore {
    contents: Vec<u16>,
    /// For each unit, its flags in a number of the same width.
    traps: Vec<u16>,
    /// The contents as of the last snapshot or restore.
    last_image: Image,
}

impl FlatStore {
    /// Adds `size` units of zeros, with no flags.
    pub fn allocate(&mut self, size: usize, unit_bytes: usize) -> Region {
        let first = self.size_in_bytes() / unit_bytes;
        let words = self.contents.len() + (size * unit_bytes).div_ceil(2);
        for array in [&mut self.contents, &mut self.traps] {
            if array.is_empty() {
                // Unlike `resize`, the macro lets the host leave untouched pages unmapped.
                *array = vec![0; words];
            } else {
                array.resize(words, 0);
            }
        }
        self.last_image = Image::zeros(self.size_in_bytes());
        Region {
            first,
            size,
            has_words: unit_bytes == 2,
        }
    }

    pub fn size_in_bytes(&self) -> usize {
        size_of_val(&*self.contents)
    }

    /// A region's units and trap flags. `T` is the type of a unit.
    #[inline]
    pub fn view<T: Pod>(&mut self, region: Region) -> (&mut [T], &mut [T]) {
        let units = &mut cast_slice_mut(&mut self.contents)[region.unit_range()];
        let traps = &mut cast_slice_mut(&mut self.traps)[region.unit_range()];
        (units, traps)
    }

    /// One unit of a region, and its trap flags.
    #[inline(always)]
    pub fn unit<T: Pod>(&mut self, region: Region, address: usize) -> (&mut T, T) {
        debug_assert!(address < region.size);
        let position = region.first + address;
        let flags = cast_slice(&self.traps)[position];
        (&mut cast_slice_mut(&mut self.contents)[position], flags)
    }

    #[inline]
    pub fn units<T: Pod>(&self, region: Region) -> &[T] {
        &cast_slice(&self.contents)[region.unit_range()]
    }

    pub fn bytes(&self, region: Region) -> &[u8] {
        &cast_slice(&self.contents)[region.byte_range()]
    }

    pub fn bytes_mut(&mut self, region: Region) -> &mut [u8] {
        &mut cast_slice_mut(&mut self.contents)[region.byte_range()]
    }

    #[inline]
    pub fn get(&self, region: Region, address: usize) -> u16 {
        unit_at(&self.contents, region, address)
    }

    #[inline]
    pub fn set(&mut self, region: Region, address: usize, value: u16) {
        let position = region.first + address;
        if region.has_words {
            self.contents[position] = value;
        } else {
            cast_slice_mut(&mut self.contents)[position] = value as u8;
        }
    }

    #[inline]
    pub fn flags(&self, region: Region, address: usize) -> u8 {
        unit_at(&self.traps, region, address) as u8
    }

    /// The flags that any unit of a region has.
    #[inline]
    pub fn flags_in(&self, region: Region) -> u8 {
        if region.has_words {
            self.traps[region.unit_range()]
                .iter()
                .fold(0, |all, flags| all | flags) as u8
        } else {
            let traps: &[u8] = cast_slice(&self.traps);
            traps[region.unit_range()]
                .iter()
                .fold(0, |all, flags| all | flags)
        }
    }

    /// Changes the flags of each unit of a region. `TRAP_READ` is kept set wherever either flag
    /// that traps a read is, so that a processor need test only one bit.
    pub fn change_flags(&mut self, region: Region, change: FlagChange) {
        let changed = |flags: u8| {
            let flags = change.apply(flags) & !TRAP_READ;
            if flags & (NOT_IN_WINDOW | READ_WATCHED) == 0 {
                flags
            } else {
                flags | TRAP_READ
            }
        };
        if region.has_words {
            for flags in &mut self.traps[region.unit_range()] {
                *flags = changed(*flags as u8).into();
            }
        } else {
            for flags in &mut cast_slice_mut(&mut self.traps)[region.unit_range()] {
                *flags = changed(*flags);
            }
        }
    }

    pub fn snapshot(&mut self) -> Image {
        let offset = 0;
        self.last_image.update(offset, cast_slice(&self.contents));
        self.last_image.clone()
    }

    pub fn restore(&mut self, image: &Image) {
        image.copy_into(cast_slice_mut(&mut self.contents));
        self.last_image = image.clone();
    }
}

#[inline]
fn unit_at(array: &[u16], region: Region, address: usize) -> u16 {
    let position = region.first + address;
    if region.has_words {
        array[position]
    } else {
        cast_slice::<_, u8>(array)[position].into()
    }
}
