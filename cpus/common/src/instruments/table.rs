//! The counts of a processor's instructions by address, in a form that is quick to add to and to
//! copy.
//!
//! Addresses are grouped in *pages*, and a page takes room only once code in it has run.

use std::collections::BTreeMap;
use std::ops::AddAssign;

const PAGE_ADDRESSES: u32 = 256;

/// The number of pages that are found without a search. That is all of a 16-bit address space.
const RECENT_PAGES: usize = 256;

/// What has been counted for one instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Count {
    /// How often the instruction has run.
    pub runs: u64,
    /// For a conditional branch, how often it did not go straight on.
    pub jumps: u64,
    /// The nanoseconds from its start to the start of the next instruction, in total. That includes
    /// any wait, DMA or taking of an interrupt in between. The time may have been counted at
    /// another instruction of the same [section](super::CountingPlan::sections).
    pub time: u64,
}

/// The sums wrap, so that a count can be corrected by adding a negative amount.
impl AddAssign for Count {
    #[inline]
    fn add_assign(&mut self, added: Self) {
        self.runs = self.runs.wrapping_add(added.runs);
        self.jumps = self.jumps.wrapping_add(added.jumps);
        self.time = self.time.wrapping_add(added.time);
    }
}

/// The counts of the instructions that have run, by address.
pub type Counts = BTreeMap<u32, Count>;

#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    pub count: Count,
    /// For a conditional branch, the address that comes next if the branch is not taken.
    pub straight_on: Option<u32>,
}

#[derive(Clone, Copy)]
struct RecentPage {
    page: u32,
    /// The position of the page's first entry.
    first_entry: u32,
}

#[derive(Clone)]
pub(super) struct CountTable {
    entries: Vec<Entry>,
    /// The position of each page's first entry, by the page's number.
    pages: BTreeMap<u32, u32>,
    /// Some of `pages`, each at the position that the low bits of its number give.
    recent_pages: [RecentPage; RECENT_PAGES],
}

impl Default for CountTable {
    fn default() -> Self {
        let no_page = RecentPage {
            page: u32::MAX,
            first_entry: 0,
        };
        Self {
            entries: Vec::new(),
            pages: BTreeMap::new(),
            recent_pages: [no_page; RECENT_PAGES],
        }
    }
}

impl CountTable {
    /// The entry of an address. A new page takes its conditional branches from `branches`.
    #[inline(always)]
    pub fn entry(&mut self, address: u32, branches: &BTreeMap<u32, u32>) -> &mut Entry {
        let page = address / PAGE_ADDRESSES;
        let mut recent = self.recent_pages[page as usize % RECENT_PAGES];
        if recent.page != page {
            recent = self.find_page(page, branches);
        }
        &mut self.entries[(recent.first_entry + address % PAGE_ADDRESSES) as usize]
    }

    #[cold]
    fn find_page(&mut self, page: u32, branches: &BTreeMap<u32, u32>) -> RecentPage {
        let first_entry = *self.pages.entry(page).or_insert_with(|| {
            let first_entry = self.entries.len() as u32;
            for offset in 0..PAGE_ADDRESSES {
                self.entries.push(Entry {
                    count: Count::default(),
                    straight_on: branches.get(&(page * PAGE_ADDRESSES + offset)).copied(),
                });
            }
            first_entry
        });
        let recent = RecentPage { page, first_entry };
        self.recent_pages[page as usize % RECENT_PAGES] = recent;
        recent
    }

    /// Adds all that the table holds to `counts`.
    pub fn add_to(&self, counts: &mut Counts) {
        for (&page, &first_entry) in &self.pages {
            for offset in 0..PAGE_ADDRESSES {
                let count = self.entries[(first_entry + offset) as usize].count;
                if count != Count::default() {
                    *counts.entry(page * PAGE_ADDRESSES + offset).or_default() += count;
                }
            }
        }
    }
}
