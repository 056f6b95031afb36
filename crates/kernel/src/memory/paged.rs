//! Paged memories, which cost only what has been written to them.
//!
//! A memory is divided into **pages** of 4 KiB. A page gets a **frame**, its room in one array that
//! all of the cell's paged memories share, when it is first written. Until then it reads as zeros.
//! A page that has been written since the last snapshot is **dirty**, and a snapshot looks at the
//! dirty pages alone.
//!
//! A *cell* is a group of elements that one thread runs together. A *unit* is what one address
//! holds: a byte or a 16-bit word. A *trap flag* marks an address whose accesses need the kernel's
//! attention, for example because it is protected or watched. A *page table* lets a 32-bit
//! processor reach frames directly, with no check of flags or dirtiness, so its entries are dropped
//! whenever such a check is needed again.

use std::ops::Range;

use super::PAGE_BYTES;
use super::flags::{CODE, FlagChange, FlagRanges};
use super::image::Image;
use super::paged_window::PageTable;

/// The frame of every page that has never been written. It holds zeros, and is never written.
const UNTOUCHED: u32 = 0;

/// The offset of a second frame of zeros. A page table cannot point at [`UNTOUCHED`], because there
/// an entry of 0 means that the page has no entry.
pub(super) const ZEROS_FOR_TABLES: u32 = PAGE_BYTES as u32;

struct PagedMemory {
    /// The bytes at each address: 1 or 2. Words are stored in the host's byte order.
    unit_bytes: usize,
    /// For each page: the offset of its frame in [`PagedStore::frames`], or [`UNTOUCHED`].
    frame_of: Vec<u32>,
    /// For each page: whether it is in `dirty_pages`.
    is_dirty: Vec<bool>,
    dirty_pages: Vec<usize>,
    /// The contents as of the last snapshot or restore. Only the dirty pages differ from it.
    last_image: Image,
    /// The trap flags, by the addresses of units and not of bytes.
    flags: FlagRanges,
}

/// All the paged memories of a cell, and the page tables through which its processors reach them.
/// A memory is named by its position here, and an `offset` counts bytes from its start.
#[derive(Default)]
pub struct PagedStore {
    pub(super) frames: Vec<u8>,
    memories: Vec<PagedMemory>,
    pub(super) tables: Vec<PageTable>,
}

impl PagedStore {
    /// Adds a memory of `length` bytes of zeros, and gives its position.
    pub fn add_memory(&mut self, length: usize, unit_bytes: usize) -> usize {
        if self.frames.is_empty() {
            self.frames = vec![0; ZEROS_FOR_TABLES as usize + PAGE_BYTES];
        }
        let pages = length.div_ceil(PAGE_BYTES);
        self.memories.push(PagedMemory {
            unit_bytes,
            frame_of: vec![UNTOUCHED; pages],
            is_dirty: vec![false; pages],
            dirty_pages: Vec::new(),
            last_image: Image::zeros(length),
            flags: FlagRanges::default(),
        });
        self.memories.len() - 1
    }

    /// Adds a page table with no entries, and gives its position.
    pub fn add_table(&mut self) -> usize {
        self.tables.push(PageTable::new());
        self.tables.len() - 1
    }

    pub fn memory_count(&self) -> usize {
        self.memories.len()
    }

    pub fn unit_bytes(&self, memory: usize) -> usize {
        self.memories[memory].unit_bytes
    }

    pub fn dirty_bytes(&self) -> usize {
        self.memories
            .iter()
            .map(|memory| memory.dirty_pages.len() * PAGE_BYTES)
            .sum()
    }

    /// The unit at `address`.
    pub fn get(&self, memory: usize, address: usize) -> u16 {
        let memory = &self.memories[memory];
        let offset = address * memory.unit_bytes;
        let position = memory.frame_of[offset / PAGE_BYTES] as usize + offset % PAGE_BYTES;
        if memory.unit_bytes == 1 {
            self.frames[position].into()
        } else {
            u16::from_ne_bytes([self.frames[position], self.frames[position + 1]])
        }
    }

    /// Sets the unit at `address`.
    pub fn set(&mut self, memory: usize, address: usize, value: u16) {
        if self.unit_bytes(memory) == 1 {
            self.write(memory, address, &[value as u8]);
        } else {
            self.write(memory, 2 * address, &value.to_ne_bytes());
        }
    }

    pub fn read(&self, memory: usize, mut offset: usize, mut bytes: &mut [u8]) {
        let frame_of = &self.memories[memory].frame_of;
        while !bytes.is_empty() {
            let in_page = offset % PAGE_BYTES;
            let (chunk, rest) = bytes.split_at_mut(bytes.len().min(PAGE_BYTES - in_page));
            let position = frame_of[offset / PAGE_BYTES] as usize + in_page;
            chunk.copy_from_slice(&self.frames[position..][..chunk.len()]);
            offset += chunk.len();
            bytes = rest;
        }
    }

    pub fn write(&mut self, memory: usize, mut offset: usize, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let page = offset / PAGE_BYTES;
            let in_page = offset % PAGE_BYTES;
            let (chunk, rest) = bytes.split_at(bytes.len().min(PAGE_BYTES - in_page));
            // Loading zeros, as a padded program does, takes no room.
            let is_untouched = self.memories[memory].frame_of[page] == UNTOUCHED;
            if !is_untouched || chunk.iter().any(|&byte| byte != 0) {
                let position = self.writable_frame(memory, page) as usize + in_page;
                self.frames[position..][..chunk.len()].copy_from_slice(chunk);
            }
            offset += chunk.len();
            bytes = rest;
        }
    }

    /// The frame from which a page table may read a page.
    pub(super) fn readable_frame(&self, memory: usize, page: usize) -> u32 {
        match self.memories[memory].frame_of[page] {
            UNTOUCHED => ZEROS_FOR_TABLES,
            frame => frame,
        }
    }

    /// Marks a page dirty, and gives its frame.
    #[inline]
    pub(super) fn writable_frame(&mut self, memory: usize, page: usize) -> u32 {
        let paged = &mut self.memories[memory];
        if !paged.is_dirty[page] {
            paged.is_dirty[page] = true;
            paged.dirty_pages.push(page);
        }
        self.ensure_frame(memory, page)
    }

    /// The frame of a page, which is given one if it has none.
    #[inline]
    fn ensure_frame(&mut self, memory: usize, page: usize) -> u32 {
        if self.memories[memory].frame_of[page] == UNTOUCHED {
            self.memories[memory].frame_of[page] = self.allocate_frame();
        }
        self.memories[memory].frame_of[page]
    }

    #[cold]
    fn allocate_frame(&mut self) -> u32 {
        // A page table may still point at the frame of zeros for the page that is getting this
        // frame, so every such entry is dropped.
        for table in &mut self.tables {
            table.drop_zero_entries();
        }
        let frame = self.frames.len();
        self.frames.resize(frame + PAGE_BYTES, 0);
        // A craft's memory is limited to 1 GiB, so the offset fits.
        frame as u32
    }

    /// The flags that any unit at `addresses` has.
    pub fn flags_in(&self, memory: usize, addresses: Range<usize>) -> u8 {
        self.memories[memory]
            .flags
            .any_in(addresses.start as u64..addresses.end as u64)
    }

    pub fn change_flags(&mut self, memory: usize, addresses: Range<usize>, change: FlagChange) {
        self.memories[memory]
            .flags
            .change(addresses.start as u64..addresses.end as u64, change);
        for table in &mut self.tables {
            match change {
                // Only a write can make translated code out of date, so reads need no check.
                FlagChange::Set(CODE) => table.drop_write_entries(),
                FlagChange::Set(_) => table.drop_all_entries(),
                FlagChange::Clear(_) => {}
            }
        }
    }

    /// The contents of a memory. Its dirty pages stay dirty.
    pub fn current_image(&self, memory: usize) -> Image {
        let memory = &self.memories[memory];
        let mut image = memory.last_image.clone();
        for &page in &memory.dirty_pages {
            let offset = page * PAGE_BYTES;
            let length = PAGE_BYTES.min(image.length() - offset);
            image.update(
                offset,
                &self.frames[memory.frame_of[page] as usize..][..length],
            );
        }
        image
    }

    /// The contents of a memory. Its pages are all clean afterwards.
    pub fn snapshot(&mut self, memory: usize) -> Image {
        let image = self.current_image(memory);
        let memory = &mut self.memories[memory];
        memory.last_image = image.clone();
        for page in memory.dirty_pages.drain(..) {
            memory.is_dirty[page] = false;
        }
        // The next write to each page must find no entry in a page table, so that it marks the page
        // dirty again.
        for table in &mut self.tables {
            table.drop_write_entries();
        }
        image
    }

    /// Sets a memory's contents, by copying the blocks in which `image` differs from them.
    pub fn restore(&mut self, memory: usize, image: &Image) {
        let current = self.snapshot(memory);
        image.visit_changes(&current, |offset, block| {
            let frame = self.ensure_frame(memory, offset / PAGE_BYTES) as usize;
            self.frames[frame + offset % PAGE_BYTES..][..block.len()].copy_from_slice(block);
        });
        self.memories[memory].last_image = image.clone();
    }
}
