//! The toy processor as loaders, debuggers and traces see it.
//!
//! The toy processor is a made-up 32-bit one, which shows how to add a processor to Flatsat. A
//! *unit* is what one address holds, which is here a byte, though it is passed as a `u16`. A
//! *board* is the bare computer on which a program can be run without a script.

use flatsat::cpu::calls::Transfer;
use flatsat::cpu::disassembler::Instruction as Disassembly;
use flatsat::cpu::{Architecture, Board, ByteOrder, StopFlag};

use crate::cpu::{Code, INSTRUCTION_BYTES, Instruction, RESET_ADDRESS};

pub struct Toy32;

/// The instruction at the start of `units`, unless it is cut off.
fn instruction(units: &[u16]) -> Option<Instruction> {
    let code: Code = units.first_chunk()?.map(|unit| unit as u8);
    Some(Instruction::decode(code))
}

impl Architecture for Toy32 {
    fn name(&self) -> &'static str {
        "toy32"
    }

    fn unit_bits(&self) -> u32 {
        8
    }

    fn address_bits(&self) -> u32 {
        32
    }

    fn byte_order(&self) -> ByteOrder {
        ByteOrder::Big
    }

    fn program_counter(&self) -> &'static str {
        "pc"
    }

    fn longest_instruction(&self) -> u32 {
        INSTRUCTION_BYTES
    }

    fn decode(&self, _address: u32, units: &[u16]) -> Option<Disassembly> {
        let Some(instruction) = instruction(units) else {
            let operand = units.first()?.to_string();
            return Some(Disassembly {
                mnemonic: "BYTE",
                operand,
                length: 1,
                target: None,
            });
        };
        let (mnemonic, operand) = match instruction {
            Instruction::Halt => ("HALT", String::new()),
            Instruction::Add { register, constant } => {
                ("ADD", format!("R{register},{constant:#X}"))
            }
            Instruction::Load { register, pointer } => {
                ("LOAD", format!("R{register},[R{pointer}]"))
            }
            Instruction::Store { register, pointer } => {
                ("STORE", format!("R{register},[R{pointer}]"))
            }
            Instruction::Loop { counter, target } => (
                "LOOP",
                format!("R{counter},{}", self.format_address(target)),
            ),
            Instruction::Call { target } => ("CALL", self.format_address(target)),
            Instruction::Return => ("RETURN", String::new()),
        };
        let target = match instruction {
            Instruction::Loop { target, .. } | Instruction::Call { target } => Some(target),
            _ => None,
        };
        Some(Disassembly {
            mnemonic,
            operand,
            length: INSTRUCTION_BYTES as usize,
            target,
        })
    }

    fn is_conditional_branch(&self, units: &[u16]) -> bool {
        matches!(instruction(units), Some(Instruction::Loop { .. }))
    }

    fn transfer(&self, units: &[u16]) -> Option<Transfer> {
        match instruction(units)? {
            Instruction::Call { .. } => Some(Transfer::Call {
                return_offset: INSTRUCTION_BYTES,
            }),
            Instruction::Return => Some(Transfer::Return),
            _ => None,
        }
    }

    fn board(&self) -> Board {
        Board {
            ram_address: RESET_ADDRESS,
            ram_size: 1 << 20,
            start_register: "pc",
            stop_flags: &[StopFlag {
                flag: "idle",
                reason: "idle",
            }],
            ..Board::default()
        }
    }
}
