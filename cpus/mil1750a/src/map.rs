//! From logical to physical addresses: page registers, block protection and the start-up ROM (4.5).

use serde::{Deserialize, Serialize};

use crate::model::Model;

/// A page register's E or W bit.
const PAGE_PROTECTED: u16 = 0x0800;

/// The bits of a page register that are not reserved.
pub(crate) const PAGE_BITS: u16 = 0xF8FF;

/// Words that one bit of the memory protect RAM covers.
pub(crate) const BLOCK: u16 = 1_024;

const UNLOCKED: u16 = 15;

const ONE_TO_ONE: [u16; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reference {
    Fetch,
    Read,
    Write,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Destination {
    Memory(u32),
    StartupRom(u32),
    /// The key does not fit the page's lock.
    Locked,
    Protected,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MemoryMap {
    /// By address state, then page.
    pub instruction_pages: [[u16; 16]; 16],
    pub operand_pages: [[u16; 16]; 16],
    /// The memory protect RAM's 128 words, in rows of 16. The first 64 are for the processor and the rest for DMA.
    pub protect_ram: [[u16; 16]; 8],
    /// `MPEN` has been given. Until then all memory is protected (table VI).
    pub protect_ram_enabled: bool,
    pub startup_rom_enabled: bool,
    /// The memory fault status register (4.4.2.8).
    pub fault_status: u16,
}

/// Which page register maps `address`: the address state in the status word chooses a group of 16,
/// and the top four bits of the address choose one of those (4.5.2).
#[inline]
pub(crate) fn page_register_index(status_word: u16, address: u16) -> usize {
    usize::from((status_word & 15) << 4 | address >> 12)
}

/// The physical address to which a page register maps `address` (4.5.2).
#[inline]
pub(crate) fn paged_address(page_register: u16, address: u16) -> u32 {
    u32::from(page_register & 0xFF) << 12 | u32::from(address & 0xFFF)
}

impl MemoryMap {
    pub(crate) fn new(model: &Model) -> Self {
        Self {
            instruction_pages: [ONE_TO_ONE; 16],
            operand_pages: [ONE_TO_ONE; 16],
            protect_ram: [[0; 16]; 8],
            protect_ram_enabled: false,
            startup_rom_enabled: model.startup_rom != 0,
            fault_status: 0,
        }
    }

    /// Where a reference goes, under the key and address state of `sw`.
    pub(crate) fn translate(
        &self,
        model: &Model,
        sw: u16,
        reference: Reference,
        address: u16,
    ) -> Destination {
        let mut physical = u32::from(address);
        if model.is_expanded() {
            let set = if reference == Reference::Fetch {
                &self.instruction_pages
            } else {
                &self.operand_pages
            };
            let page = set.as_flattened()[page_register_index(sw, address)];
            let (lock, key) = (page >> 12, sw >> 4 & 15);
            if key != 0 && key != lock && lock != UNLOCKED {
                return Destination::Locked;
            }
            if reference != Reference::Read && page & PAGE_PROTECTED != 0 {
                return Destination::Protected;
            }
            physical = paged_address(page, address);
        }
        match reference {
            Reference::Write if model.block_protect && self.protects(physical) => {
                Destination::Protected
            }
            Reference::Fetch | Reference::Read
                if self.startup_rom_enabled && physical < model.startup_rom =>
            {
                Destination::StartupRom(physical)
            }
            _ => Destination::Memory(physical),
        }
    }

    fn protects(&self, physical: u32) -> bool {
        let block = physical as usize / usize::from(BLOCK);
        !self.protect_ram_enabled
            || self.protect_ram.as_flattened()[block / 16] & 0x8000 >> (block % 16) != 0
    }

    /// Whether every reference is sure to go to main memory at its logical address.
    pub(crate) fn is_transparent(&self, model: &Model, sw: u16) -> bool {
        let state = usize::from(sw & 15);
        let unpaged = || {
            self.instruction_pages[state] == ONE_TO_ONE && self.operand_pages[state] == ONE_TO_ONE
        };
        (!model.is_expanded() || sw & 0xF0 == 0 && unpaged())
            && (!model.block_protect
                || self.protect_ram_enabled && self.protect_ram[0][..4] == [0; 4])
            && !self.startup_rom_enabled
    }

    pub(crate) fn note_fault(&mut self, sw: u16, reference: Reference, address: u16) {
        self.fault_status =
            address & 0xF000 | u16::from(reference == Reference::Fetch) << 4 | sw & 15;
    }
}
