//! The memory map as tables. Code is translated for its instruction map, and looks its operands up as it runs.

use crate::bus::LOGICAL_SPACE;
use crate::cpu::Cpu;
use crate::map::{BLOCK_WORDS, Destination, Reference};
use crate::model::Model;

pub(super) const BLOCKS: usize = LOGICAL_SPACE / BLOCK_WORDS as usize;

/// Instruction maps for which code is translated. Under any more it is interpreted.
const MAX_INSTRUCTION_MAPS: usize = 1_024;

/// Tables that are kept: one for each address state.
const MAX_RECENT: usize = 16;

/// For each logical block, where it lies in main memory, or -1.
type Table = [i32; BLOCKS];

pub(super) struct Tables {
    /// Of the instruction map, from 1.
    pub number: u32,
    instructions: Table,
    /// For reads, and for writes.
    pub operands: [Table; 2],
}

impl Tables {
    /// The physical address of an instruction's word.
    pub fn fetch(tables: Option<&Self>, address: u16) -> Option<u32> {
        let Some(tables) = tables else {
            return Some(address.into());
        };
        Some(
            u32::try_from(tables.instructions[usize::from(address / BLOCK_WORDS)]).ok()?
                + u32::from(address % BLOCK_WORDS),
        )
    }
}

/// All that the tables follow from.
#[derive(PartialEq, Eq)]
struct Key {
    key_and_state: u16,
    pages: [[u16; 16]; 2],
    protect_ram: [[u16; 16]; 4],
    enabled: [bool; 2],
}

#[derive(Default)]
pub(super) struct Maps {
    instruction_maps: Vec<Table>,
    /// The latest last.
    recent: Vec<(Key, Tables)>,
}

impl Maps {
    pub fn tables(&mut self, cpu: &Cpu, model: &Model) -> Option<&Tables> {
        let (map, state) = (&cpu.map, usize::from(cpu.sw & 15));
        let key = Key {
            key_and_state: cpu.sw & 0xFF,
            pages: [map.instruction_pages[state], map.operand_pages[state]],
            protect_ram: std::array::from_fn(|row| map.protect_ram[row]),
            enabled: [map.protect_ram_enabled, map.startup_rom_enabled],
        };
        if let Some(position) = self.recent.iter().rposition(|(own, _)| *own == key) {
            return Some(&self.recent[position].1);
        }
        // Where the first word of a block goes to main memory, the rest follow it.
        let table = |reference| {
            std::array::from_fn(|block| {
                match map.translate(model, cpu.sw, reference, block as u16 * BLOCK_WORDS) {
                    Destination::Memory(physical) => physical as i32,
                    _ => -1,
                }
            })
        };
        let instructions = table(Reference::Fetch);
        if self.instruction_maps.len() < MAX_INSTRUCTION_MAPS
            && !self.instruction_maps.contains(&instructions)
        {
            self.instruction_maps.push(instructions);
        }
        let number = self
            .instruction_maps
            .iter()
            .position(|own| *own == instructions)? as u32
            + 1;
        if self.recent.len() == MAX_RECENT {
            self.recent.remove(0);
        }
        self.recent.push((
            key,
            Tables {
                number,
                instructions,
                operands: [Reference::Read, Reference::Write].map(table),
            },
        ));
        self.recent.last().map(|(_, tables)| tables)
    }
}
