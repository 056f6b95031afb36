//! The CDP1802 as loaders, debuggers and traces see it.
//!
//! A *unit* is what one address holds, which here is a byte. `SEP` makes another register the
//! program counter.

use std::collections::BTreeMap;

use flatsat_cpu_common::assembler::{Target, hex};
use flatsat_cpu_common::calls::{CallStack, CallTracker, Execution, Transfer};
use flatsat_cpu_common::disassembler::Instruction;
use flatsat_cpu_common::flow::{FoundCode, ProgramReader};
use flatsat_cpu_common::{Architecture, Board, ByteOrder, Registers, StopFlag};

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

    /// A pause is not among these states, as slow memories and devices pause a processor briefly.
    fn held_in(&self, registers: &dyn Registers) -> Option<&'static str> {
        match registers.choice("mode")?.as_str() {
            "reset" => Some("reset"),
            "load" => Some("the LOAD mode"),
            _ => None,
        }
    }

    /// `IDL` ends at a request for DMA, at a reset, or at an interrupt if those are enabled.
    fn can_be_woken_by(&self, port: &str, registers: &dyn Registers) -> bool {
        match port {
            "clear" | "wait" => true,
            _ if registers.choice("mode").is_some_and(|mode| mode != "run") => false,
            "interrupt" => registers.register("ie") == Some(1),
            "ef1" | "ef2" | "ef3" | "ef4" => false,
            _ => true,
        }
    }

    fn successors(&self, execution: &Execution) -> Option<Vec<u32>> {
        let instruction = self.decode(execution.address, execution.units)?;
        let after = |bytes: u32| (execution.address + bytes) % ADDRESS_SPACE as u32;
        let next = after(instruction.length as u32);
        let opcode = *execution.units.first()?;
        // `execution.register` is P, the number of the register that is the program counter.
        let counter = execution.register?;
        let names_counter = i64::from(opcode & 15) == counter;
        match opcode {
            // BR and LBR.
            0x30 | 0xC0 => Some(vec![instruction.target?]),
            // SKP and LSKP.
            0x38 => Some(vec![after(2)]),
            0xC8 => Some(vec![after(3)]),
            // The long skips that have a condition.
            0xC5..=0xC7 | 0xCC..=0xCF => Some(vec![after(1), after(3)]),
            _ if self.is_conditional_branch(execution.units) => {
                Some(vec![next, instruction.target?])
            }
            // In RCA's standard call, SEP R4 is followed by the subroutine's address.
            0xD4 if counter == 3 => Some(vec![after(1), after(3)]),
            // RET, DIS and any other SEP may return.
            0x70 | 0x71 | 0xD0..=0xDF => None,
            // INC, DEC, LDA, PLO and PHI of the program counter are jumps.
            0x10..=0x2F | 0x40..=0x4F | 0xA0..=0xBF if names_counter => None,
            // IRX, OUT and LDXA skip a byte if X equals P. But a BR or LBR there is taken for code,
            // as that is how many loops end.
            0x60..=0x67 | 0x72 if !matches!(execution.units, [_, 0x30 | 0xC0, ..]) => {
                Some(vec![next, after(2)])
            }
            _ => Some(vec![next]),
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
