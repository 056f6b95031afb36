//! From logical to physical addresses: page registers, block protection and the start-up ROM
//! (MIL-STD-1750A, 4.5).
//!
//! With expanded memory, the top four bits of an address select a page of 4K words. The status
//! word's address state selects a group of 16 page registers for instructions, and another for
//! operands. A page register holds the physical page, a protection bit and a lock, which the status
//! word's key must fit.

use serde::{Deserialize, Serialize};

use crate::cpu::interrupt::bit;
use crate::model::Model;
use crate::status_word::{ADDRESS_STATE, access_key};

/// An address's page number lies above its 12 bits of offset.
const PAGE_SHIFT: u32 = 12;
const PAGE_OFFSET: u16 = (1 << PAGE_SHIFT) - 1;

// The fields of a page register.
const LOCK_SHIFT: u32 = 12;
/// Forbids execution in an instruction page (E), and writing in an operand page (W).
const PAGE_PROTECTED: u16 = 0x0800;
const PHYSICAL_PAGE: u16 = 0x00FF;

/// The bits of a page register that are not reserved.
pub(crate) const PAGE_REGISTER_BITS: u16 = 0xF << LOCK_SHIFT | PAGE_PROTECTED | PHYSICAL_PAGE;

/// The key that fits every lock, and the lock that every key fits (table VII).
const MASTER_KEY: u16 = 0;
const UNLOCKED: u16 = 15;

/// How many words one bit of the memory protect RAM covers.
pub(crate) const BLOCK_WORDS: u16 = 1_024;

/// How many words of the memory protect RAM cover the first 64K words of memory.
const PROTECT_WORDS_FOR_64K: usize = 4;

/// In the memory fault status register: the fault was in fetching an instruction.
const FAULT_IN_FETCH: u16 = 0x0010;

/// A group of page registers that maps each page to itself, and protects none.
const ONE_TO_ONE: [u16; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// The kind of a memory reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reference {
    /// Reads a word of an instruction.
    Fetch,
    /// Reads an operand.
    Read,
    /// Writes an operand.
    Write,
}

/// Where the map sends a reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Destination {
    /// This physical address in main memory.
    Memory(u32),
    /// This address in the start-up ROM.
    StartupRom(u32),
    /// Nowhere, because the key does not fit the page's lock.
    Locked,
    /// Nowhere, because the page or block is protected against this kind of reference.
    Protected,
}

/// The registers that decide where each memory reference goes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MemoryMap {
    /// The page registers for instructions, by address state and then by logical page.
    pub instruction_pages: [[u16; 16]; 16],
    /// The page registers for operands, by address state and then by logical page.
    pub operand_pages: [[u16; 16]; 16],
    /// The memory protect RAM's 128 words, in rows of 16. Each bit protects a block of 1K words
    /// against writes: in the first 64 words from the processor, and in the rest from DMA.
    pub protect_ram: [[u16; 16]; 8],
    /// Software has given `MPEN`. Until then all memory is protected (table VI).
    pub protect_ram_enabled: bool,
    /// The start-up ROM overlays reads of the lowest addresses.
    pub startup_rom_enabled: bool,
    /// The memory fault status register, which describes the last reference that failed (4.4.2.8).
    pub fault_status: u16,
}

/// Returns which page register maps `address`, counted through all groups: the address state of the
/// status word `sw` chooses a group of 16, and the address's page chooses one of those (4.5.2).
#[inline]
pub(crate) fn page_register_index(sw: u16, address: u16) -> usize {
    usize::from((sw & ADDRESS_STATE) << 4 | address >> PAGE_SHIFT)
}

/// Returns the physical address to which a page register maps `address` (4.5.2).
#[inline]
pub(crate) fn paged_address(page_register: u16, address: u16) -> u32 {
    u32::from(page_register & PHYSICAL_PAGE) << PAGE_SHIFT | u32::from(address & PAGE_OFFSET)
}

impl MemoryMap {
    /// Returns the map as a reset leaves it.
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

    /// Returns where a reference goes, under the key and address state of the status word `sw`.
    #[inline(always)]
    pub(crate) fn translate(
        &self,
        model: &Model,
        sw: u16,
        reference: Reference,
        address: u16,
    ) -> Destination {
        let mut physical = u32::from(address);
        if model.is_expanded() {
            let groups = match reference {
                Reference::Fetch => &self.instruction_pages,
                Reference::Read | Reference::Write => &self.operand_pages,
            };
            let page_register = groups.as_flattened()[page_register_index(sw, address)];
            let lock = page_register >> LOCK_SHIFT;
            let key = access_key(sw);
            if key != MASTER_KEY && key != lock && lock != UNLOCKED {
                return Destination::Locked;
            }
            if reference != Reference::Read && page_register & PAGE_PROTECTED != 0 {
                return Destination::Protected;
            }
            physical = paged_address(page_register, address);
        }
        if reference == Reference::Write {
            if model.block_protect && self.is_block_protected(physical) {
                return Destination::Protected;
            }
        } else if self.startup_rom_enabled && physical < model.startup_rom {
            return Destination::StartupRom(physical);
        }
        Destination::Memory(physical)
    }

    fn is_block_protected(&self, physical: u32) -> bool {
        if !self.protect_ram_enabled {
            return true;
        }
        let block = physical as usize / usize::from(BLOCK_WORDS);
        let protect_word = self.protect_ram.as_flattened()[block / 16];
        // Bit 0 is the most significant.
        protect_word & bit((block % 16) as u16) != 0
    }

    /// Returns whether every reference under `sw` is sure to go to main memory at its logical
    /// address, so that the map can be bypassed.
    #[inline]
    pub(crate) fn is_transparent(&self, model: &Model, sw: u16) -> bool {
        (!model.is_expanded() || self.pages_are_transparent(sw))
            && (!model.block_protect || self.first_64k_is_writable())
            && !self.startup_rom_enabled
    }

    fn pages_are_transparent(&self, sw: u16) -> bool {
        let address_state = usize::from(sw & ADDRESS_STATE);
        access_key(sw) == MASTER_KEY
            && self.instruction_pages[address_state] == ONE_TO_ONE
            && self.operand_pages[address_state] == ONE_TO_ONE
    }

    fn first_64k_is_writable(&self) -> bool {
        let protect_words = &self.protect_ram[0][..PROTECT_WORDS_FOR_64K];
        self.protect_ram_enabled && protect_words == [0; PROTECT_WORDS_FOR_64K]
    }

    /// Records the logical page, the kind and the address state of a reference that failed.
    pub(crate) fn set_fault_status(&mut self, sw: u16, reference: Reference, address: u16) {
        self.fault_status = address & !PAGE_OFFSET | sw & ADDRESS_STATE;
        if reference == Reference::Fetch {
            self.fault_status |= FAULT_IN_FETCH;
        }
    }
}
