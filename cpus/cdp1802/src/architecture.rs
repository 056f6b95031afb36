//! The CDP1802 as loaders, debuggers and traces see it.
//!
//! A *unit* is what one address holds, which here is a byte. `SEP` makes another register the
//! program counter.

use std::collections::BTreeMap;

use flatsat_cpu_common::assembler::{Target, hex};
use flatsat_cpu_common::calls::{CallStack, CallTracker, Transfer};
use flatsat_cpu_common::disassembler::Instruction;
use flatsat_cpu_common::flow::{FoundCode, ProgramReader};
use flatsat_cpu_common::{Architecture, Board, ByteOrder, StopFlag};

use crate::calls::SepConvention;
use crate::{ADDRESS_SPACE, assembler, disassembler};

/// The bytes of a long branch, which is the longest instruction.
const LONGEST_INSTRUCTION: usize = 3;

/// The [`Architecture`] of the RCA CDP1802.
#[derive(Clone, Copy, Debug)]
pub struct Cdp1802;

impl Architecture for Cdp1802 {
    fn name(&self) -> &'static str {
        "cdp1802"
    }

    fn unit_bits(&self) -> u32 {
        8
    }

    fn address_bits(&self) -> u32 {
        16
    }

    fn byte_order(&self) -> ByteOrder {
        ByteOrder::Big
    }

    fn program_counter(&self) -> &'static str {
        "pc"
    }

    fn longest_instruction(&self) -> u32 {
        LONGEST_INSTRUCTION as u32
    }

    fn decode(&self, address: u32, units: &[u16]) -> Option<Instruction> {
        let units = units.iter().take(LONGEST_INSTRUCTION);
        let bytes: Vec<u8> = units.map(|&unit| unit as u8).collect();
        disassembler::instruction(address as u16, &bytes)
    }

    fn format_address(&self, address: u32) -> String {
        hex(address.into(), 4)
    }

    fn is_conditional_branch(&self, units: &[u16]) -> bool {
        // The gaps are the opcodes that have no condition: BR, SKP, LBR, NOP and LSKP.
        let is_short_branch = matches!(units, [0x31..=0x37 | 0x39..=0x3F, ..]);
        let is_long_branch = matches!(units, [0xC1..=0xC3 | 0xC9..=0xCB, ..]);
        let is_long_skip = matches!(units, [0xC5..=0xC7 | 0xCC..=0xCF, ..]);
        is_short_branch || is_long_branch || is_long_skip
    }

    /// Only `RET` (0x70) and `DIS` (0x71) can be recognised from the opcode alone. Whether a `SEP`
    /// calls or returns depends on what went before it, which the call tracker follows.
    fn transfer(&self, units: &[u16]) -> Option<Transfer> {
        match units {
            [0x70 | 0x71, ..] => Some(Transfer::Resume),
            _ => None,
        }
    }

    fn call_tracker(&self, code: &BTreeMap<u32, u16>) -> Box<dyn CallTracker> {
        CallStack::new(self.address_bits()).tracked_by(SepConvention::new(code))
    }

    fn find_code(&self, entries: &[u32], read: ProgramReader) -> Option<FoundCode> {
        Some(crate::flow::find_code(entries, read))
    }

    fn assembler(&self) -> Option<&dyn Target> {
        Some(&assembler::AssemblerTarget)
    }

    fn board(&self) -> Board {
        Board {
            ram_size: ADDRESS_SPACE as u32,
            // A reset makes R0 the program counter.
            start_register: "r[0]",
            stop_flags: &[StopFlag {
                flag: "idle",
                reason: "idle",
            }],
            ..Board::default()
        }
    }
}
