//! A paged memory of 4 GiB, whose pages appear when they are first touched.
//!
//! It serves the translator's tests. A *frame* holds the bytes of one page, and the two tables tell
//! generated code where each page's frame is. An access *traps* if the memory refuses it. `stamp`
//! changes whenever translated code is overwritten, so that the translator checks its translations.
//! An access that traps can be made through the memory's *port*, if it has been given one.

use std::collections::{BTreeMap, BTreeSet};

use flatsat_translator::{
    ByteOrder, PAGE_BITS, PAGE_COUNT, PageTables, PagedMemory, PortAccess, PortReply,
};

const PAGE_BYTES: usize = 1 << PAGE_BITS;

type PageTable = Box<[u32; PAGE_COUNT]>;

pub struct SparseMemory {
    frames: Vec<u8>,
    /// The position in `frames` of each page that has been touched.
    frame_of_page: BTreeMap<usize, usize>,
    read_table: PageTable,
    write_table: PageTable,
    /// The pages in which every access traps.
    device_pages: BTreeSet<usize>,
    code_addresses: BTreeSet<u32>,
    stamp: u64,
    /// The accesses that have reached a device, or `None` if there is no port.
    pub port_log: Option<Vec<PortAccess>>,
    /// The cycle at which the present run is to end. A write to a device may bring it forward.
    pub end_of_run: u64,
}

impl Default for SparseMemory {
    fn default() -> Self {
        let empty_table = || vec![0; PAGE_COUNT].try_into().unwrap();
        Self {
            // No page may lie at position 0, which stands for no entry.
            frames: vec![0; PAGE_BYTES],
            frame_of_page: BTreeMap::new(),
            read_table: empty_table(),
            write_table: empty_table(),
            device_pages: BTreeSet::new(),
            code_addresses: BTreeSet::new(),
            stamp: 0,
            port_log: None,
            end_of_run: u64::MAX,
        }
    }
}

fn page_of(address: u32) -> usize {
    (address >> PAGE_BITS) as usize
}

fn addresses(first: u32, count: usize) -> impl Iterator<Item = u32> {
    (0..count as u32).map(move |offset| first.wrapping_add(offset))
}

impl SparseMemory {
    /// Makes a page that has not been touched a device's.
    pub fn map_device(&mut self, address: u32) {
        self.device_pages.insert(page_of(address));
    }

    /// Writes from outside the guest, even over code.
    pub fn poke(&mut self, first: u32, bytes: &[u8]) {
        for (address, &byte) in addresses(first, bytes.len()).zip(bytes) {
            if self.code_addresses.remove(&address) {
                self.stamp += 1;
            }
            *self.byte(address) = byte;
        }
    }

    /// The bytes of each page that has been touched.
    pub fn contents(&self) -> BTreeMap<usize, &[u8]> {
        let pages = self.frame_of_page.iter();
        pages
            .map(|(&page, &frame)| (page, &self.frames[frame..][..PAGE_BYTES]))
            .collect()
    }

    fn byte(&mut self, address: u32) -> &mut u8 {
        let page = page_of(address);
        let frame = *self.frame_of_page.entry(page).or_insert_with(|| {
            let frame = self.frames.len();
            self.frames.resize(frame + PAGE_BYTES, 0);
            self.read_table[page] = frame as u32;
            self.write_table[page] = frame as u32;
            frame
        });
        &mut self.frames[frame + address as usize % PAGE_BYTES]
    }

    fn is_device(&self, address: u32) -> bool {
        self.device_pages.contains(&page_of(address))
    }
}

// SAFETY: an entry is set only for a frame that has just been added, and no frame is ever removed.
#[expect(unsafe_code, reason = "generated code relies on it")]
unsafe impl PagedMemory for SparseMemory {
    fn read<const N: usize>(&mut self, first: u32) -> Option<[u8; N]> {
        let mut bytes = [0; N];
        for (address, byte) in addresses(first, N).zip(&mut bytes) {
            if self.is_device(address) {
                return None;
            }
            *byte = *self.byte(address);
        }
        Some(bytes)
    }

    fn write<const N: usize>(&mut self, first: u32, bytes: [u8; N]) -> bool {
        let traps = |address| self.is_device(address) || self.code_addresses.contains(&address);
        if addresses(first, N).any(traps) {
            return false;
        }
        self.poke(first, &bytes);
        true
    }

    fn mark_code(&mut self, address: u32) {
        self.code_addresses.insert(address);
        self.write_table[page_of(address)] = 0;
    }

    fn stamp(&mut self) -> u64 {
        self.stamp
    }

    fn tables(&mut self) -> PageTables<'_> {
        PageTables {
            frames: &mut self.frames,
            read: &self.read_table,
            write: &self.write_table,
        }
    }

    /// A device reads as the time. A write to it ends the run within as many cycles as its low
    /// byte.
    fn access_port(&mut self, access: &PortAccess) -> Option<PortReply> {
        let is_device = self.is_device(access.address);
        let port_log = self.port_log.as_mut()?;
        if is_device {
            port_log.push(*access);
        }
        match access.written {
            Some(value) if is_device => {
                self.end_of_run = self.end_of_run.min(access.cycle + value % 256);
            }
            Some(value) => {
                let mut bytes = value.to_le_bytes()[..access.width as usize / 8].to_vec();
                if access.order == ByteOrder::Big {
                    bytes.reverse();
                }
                self.poke(access.address, &bytes);
            }
            None => {}
        }
        Some(PortReply {
            value: access.cycle,
            until: self.end_of_run,
            changed_line: None,
        })
    }
}
