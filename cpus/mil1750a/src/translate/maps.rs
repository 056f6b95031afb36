//! The memory map, flattened into tables that say where each logical block of 1K words lies.
//!
//! Code is translated anew for each *instruction map*, which is such a table for fetches. Generated
//! code looks its operands up in the tables for reads and writes as it runs.
//!
//! The tables serve the translator, which compiles the 1750A's code to host code. The *address
//! state* and the *key* are fields of the status word: the first selects the page registers, and
//! the second must fit a page's lock.

use crate::bus::LOGICAL_SPACE;
use crate::cpu::Cpu;
use crate::map::{BLOCK_WORDS, Destination, Reference};
use crate::model::Model;
use crate::status_word::{ADDRESS_STATE, PROCESSOR_STATE};

/// How many blocks the logical addresses have.
pub(super) const BLOCK_COUNT: usize = LOGICAL_SPACE / BLOCK_WORDS as usize;

/// The most instruction maps for which code is translated. Under any more it is interpreted.
const MAX_INSTRUCTION_MAPS: usize = 1_024;

/// How many sets of tables are kept: one for each address state.
const MAX_CACHED_TABLES: usize = 16;

/// For each logical block, the physical address of its first word, or [`NOT_IN_MEMORY`].
type BlockTable = [i32; BLOCK_COUNT];

/// The entry of a block that the map refuses, or sends to the start-up ROM.
const NOT_IN_MEMORY: i32 = -1;

/// The tables for one state of the memory map.
pub(super) struct BlockTables {
    /// The number of the instruction map, counted from 1.
    pub map_number: u32,
    instructions: BlockTable,
    /// The table for reads, and then the table for writes.
    pub operands: [BlockTable; 2],
}

/// Returns the physical address of a word of code, if it is in main memory. With no tables, that is
/// its logical address.
pub(super) fn instruction_address(tables: Option<&BlockTables>, address: u16) -> Option<u32> {
    let Some(tables) = tables else {
        return Some(address.into());
    };
    let block_start = tables.instructions[usize::from(address / BLOCK_WORDS)];
    if block_start == NOT_IN_MEMORY {
        return None;
    }
    Some(block_start as u32 + u32::from(address % BLOCK_WORDS))
}

/// All of the processor's state that the tables follow from.
#[derive(PartialEq, Eq)]
struct MapState {
    key_and_address_state: u16,
    instruction_pages: [u16; 16],
    operand_pages: [u16; 16],
    /// The half of the memory protect RAM that is for the processor.
    protect_ram: [[u16; 16]; 4],
    protect_ram_enabled: bool,
    startup_rom_enabled: bool,
}

impl MapState {
    fn of(cpu: &Cpu) -> Self {
        let map = &cpu.map;
        let address_state = usize::from(cpu.sw & ADDRESS_STATE);
        Self {
            key_and_address_state: cpu.sw & (PROCESSOR_STATE | ADDRESS_STATE),
            instruction_pages: map.instruction_pages[address_state],
            operand_pages: map.operand_pages[address_state],
            protect_ram: std::array::from_fn(|row| map.protect_ram[row]),
            protect_ram_enabled: map.protect_ram_enabled,
            startup_rom_enabled: map.startup_rom_enabled,
        }
    }
}

#[derive(Default)]
pub(super) struct TableCache {
    /// Every instruction map seen so far, in the order of their numbers.
    instruction_maps: Vec<BlockTable>,
    /// The tables that were built most recently, the latest last.
    recent: Vec<(MapState, BlockTables)>,
}

impl TableCache {
    /// Returns the tables for the processor's present memory map, or `None` if the map is new and
    /// [`MAX_INSTRUCTION_MAPS`] have been seen already.
    pub fn tables_for(&mut self, cpu: &Cpu, model: &Model) -> Option<&BlockTables> {
        let state = MapState::of(cpu);
        let cached = self
            .recent
            .iter()
            .rposition(|(cached_state, _)| *cached_state == state);
        let position = match cached {
            Some(position) => position,
            None => {
                let tables = self.build_tables(cpu, model)?;
                if self.recent.len() == MAX_CACHED_TABLES {
                    self.recent.remove(0);
                }
                self.recent.push((state, tables));
                self.recent.len() - 1
            }
        };
        let (_, tables) = &self.recent[position];
        Some(tables)
    }

    fn build_tables(&mut self, cpu: &Cpu, model: &Model) -> Option<BlockTables> {
        let instructions = block_table(cpu, model, Reference::Fetch);
        let index = match self
            .instruction_maps
            .iter()
            .position(|known| *known == instructions)
        {
            Some(index) => index,
            None if self.instruction_maps.len() == MAX_INSTRUCTION_MAPS => return None,
            None => {
                self.instruction_maps.push(instructions);
                self.instruction_maps.len() - 1
            }
        };
        Some(BlockTables {
            map_number: index as u32 + 1,
            instructions,
            operands: [
                block_table(cpu, model, Reference::Read),
                block_table(cpu, model, Reference::Write),
            ],
        })
    }
}

/// Builds the table for one kind of reference. Pages and protection apply to whole blocks, so if a
/// block's first word goes to main memory, the rest follow it.
fn block_table(cpu: &Cpu, model: &Model, reference: Reference) -> BlockTable {
    std::array::from_fn(|block| {
        let first_word = block as u16 * BLOCK_WORDS;
        match cpu.map.translate(model, cpu.sw, reference, first_word) {
            Destination::Memory(physical) => physical as i32,
            _ => NOT_IN_MEMORY,
        }
    })
}
