//! A cell's memory: the contents of all its memory elements, and a trap flag beside each unit.
//!
//! A processor's address space is a window on it, in which a memory lies at the address where the processor sees it.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use bytemuck::{Pod, cast_slice, cast_slice_mut};

/// A processor's read goes through its port. It follows from [`ELSEWHERE`] and [`READ_WATCHED`].
const TRAP_READ: u8 = 1;
pub(super) const PROTECTED: u8 = 2;
pub(super) const WATCHED: u8 = 4;
/// The window does not show what the processor sees at this address.
pub(super) const ELSEWHERE: u8 = 8;
pub(super) const READ_WATCHED: u8 = 16;
/// Translated code depends on the unit.
pub(super) const CODE: u8 = 32;
/// A change to the unit is logged as an overwrite.
pub(super) const GUARDED: u8 = 64;

/// A number that no other memory has had, nor this one before. A copy gets its own.
struct Stamp(u64);

impl Default for Stamp {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// A run of 8-bit or 16-bit units.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Region {
    /// In units, from the start of the cell's memory.
    pub first: usize,
    pub size: usize,
    pub wide: bool,
}

impl Region {
    pub fn part(self, units: Range<usize>) -> Self {
        Self {
            first: self.first + units.start,
            size: units.len(),
            ..self
        }
    }

    pub fn units(self) -> Range<usize> {
        self.first..self.first + self.size
    }

    pub fn bytes(self) -> Range<usize> {
        let shift = u8::from(self.wide);
        self.first << shift..(self.first + self.size) << shift
    }
}

/// Both halves are words, so that they can be viewed as units of either width.
#[derive(Default)]
pub(super) struct Memory {
    contents: Vec<u16>,
    traps: Vec<u16>,
    /// It is renewed whenever a flag, or a unit flagged [`CODE`], may have changed.
    stamp: Stamp,
}

/// Bytes in a page of the host's. One that is never written costs it next to nothing, and most of a large memory is not.
const PAGE: usize = 4_096;

fn sparse_copy(words: &[u16]) -> Vec<u16> {
    static BLANK: [u16; PAGE / 2] = [0; _];
    let mut copy = vec![0; words.len()];
    for (to, from) in copy.chunks_mut(BLANK.len()).zip(words.chunks(BLANK.len())) {
        if *from != BLANK[..from.len()] {
            to.copy_from_slice(from);
        }
    }
    copy
}

impl Clone for Memory {
    fn clone(&self) -> Self {
        let [contents, traps] = [&self.contents, &self.traps].map(|words| sparse_copy(words));
        Self {
            contents,
            traps,
            stamp: Stamp::default(),
        }
    }
}

impl Memory {
    /// Adds `size` units of zeros, with no flags.
    pub fn allocate(&mut self, size: usize, wide: bool) -> Region {
        let words = self.contents.len();
        let (first, added) = if wide {
            (words, size)
        } else {
            (2 * words, size.div_ceil(2))
        };
        for all in [&mut self.contents, &mut self.traps] {
            // Unlike `resize`, the macro writes to no page.
            if all.is_empty() {
                *all = vec![0; added]
            } else {
                all.resize(words + added, 0)
            }
        }
        Region { first, size, wide }
    }

    pub fn size_in_bytes(&self) -> usize {
        2 * self.contents.len()
    }

    pub fn words(&self) -> &[u16] {
        &self.contents
    }

    pub fn words_mut(&mut self) -> &mut [u16] {
        self.stamp = Stamp::default();
        &mut self.contents
    }

    /// A region's contents and trap flags. `T` is its unit.
    #[inline]
    pub fn view<T: Pod>(&mut self, region: Region) -> (&mut [T], &[T]) {
        (
            &mut cast_slice_mut(&mut self.contents)[region.units()],
            &cast_slice(&self.traps)[region.units()],
        )
    }

    #[inline]
    pub fn code_view<T: Pod>(&mut self, region: Region) -> (&mut [T], &mut [T], u64) {
        let [contents, traps] = [&mut self.contents, &mut self.traps]
            .map(|all| &mut cast_slice_mut(all)[region.units()]);
        (contents, traps, self.stamp.0)
    }

    #[inline]
    pub fn get(&self, region: Region, address: usize) -> u16 {
        let at = region.first + address;
        if region.wide {
            self.contents[at]
        } else {
            cast_slice::<_, u8>(&self.contents)[at].into()
        }
    }

    #[inline]
    pub fn set(&mut self, region: Region, address: usize, value: u16) {
        if self.flags(region, address) & CODE != 0 && self.get(region, address) != value {
            self.set_flag(region.part(address..address + 1), CODE, false);
        }
        let at = region.first + address;
        if region.wide {
            self.contents[at] = value
        } else {
            cast_slice_mut(&mut self.contents)[at] = value as u8
        }
    }

    #[inline]
    pub fn flags(&self, region: Region, address: usize) -> u8 {
        let at = region.first + address;
        if region.wide {
            self.traps[at] as u8
        } else {
            cast_slice(&self.traps)[at]
        }
    }

    pub fn set_flag(&mut self, region: Region, flag: u8, on: bool) {
        self.stamp = Stamp::default();
        let change = |flags: u8| {
            let flags = if on { flags | flag } else { flags & !flag };
            flags & !TRAP_READ | u8::from(flags & (ELSEWHERE | READ_WATCHED) != 0)
        };
        if region.wide {
            self.traps[region.units()]
                .iter_mut()
                .for_each(|flags| *flags = change(*flags as u8).into());
        } else {
            cast_slice_mut(&mut self.traps)[region.units()]
                .iter_mut()
                .for_each(|flags| *flags = change(*flags));
        }
    }

    /// A region's contents, with the low byte of a word first on any host.
    pub fn export(&self, region: Region) -> Vec<u8> {
        if region.wide {
            self.contents[region.units()]
                .iter()
                .flat_map(|word| word.to_le_bytes())
                .collect()
        } else {
            cast_slice(&self.contents)[region.units()].to_vec()
        }
    }

    /// Takes back what [`Memory::export`] gave.
    pub fn import(&mut self, region: Region, bytes: &[u8]) {
        let own: &mut [u8] = &mut cast_slice_mut(self.words_mut())[region.bytes()];
        assert_eq!(own.len(), bytes.len());
        let changed = own
            .chunks_mut(PAGE)
            .zip(bytes.chunks(PAGE))
            .filter(|(to, from)| to != from);
        changed.for_each(|(to, from)| to.copy_from_slice(from));
        if region.wide && cfg!(target_endian = "big") {
            self.contents[region.units()]
                .iter_mut()
                .for_each(|word| *word = u16::from_le(*word));
        }
    }
}
