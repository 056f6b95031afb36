//! The core of the toy processor: plain data that knows nothing of the kernel.
//!
//! It is big-endian, and has eight 32-bit registers. Each instruction takes one cycle and is eight
//! bytes long: an opcode, two register numbers, a zero, and a 32-bit constant.
//!
//! The toy processor is a made-up 32-bit one, which shows how to add a processor to Flatsat. An
//! access *traps* if it needs more than plain memory, such as a device. The *element*, which joins
//! this core to the kernel, then runs that instruction by a slower way.

use serde::{Deserialize, Serialize};

pub const INSTRUCTION_BYTES: u32 = 8;

/// The address of the first instruction after a reset.
pub const RESET_ADDRESS: u32 = 0xC000_0000;

/// The register in which `CALL` leaves its return address.
pub const LINK_REGISTER: usize = 7;

pub type Code = [u8; INSTRUCTION_BYTES as usize];

#[derive(Clone, Copy)]
pub enum Instruction {
    Halt,
    Add {
        register: usize,
        constant: u32,
    },
    /// Reads the word at the address in the register `pointer`.
    Load {
        register: usize,
        pointer: usize,
    },
    Store {
        register: usize,
        pointer: usize,
    },
    /// Takes 1 from the register `counter`, and jumps unless that leaves 0.
    Loop {
        counter: usize,
        target: u32,
    },
    Call {
        target: u32,
    },
    Return,
}

impl Instruction {
    pub fn encode(self) -> Vec<u8> {
        let ([opcode, first, second], constant) = match self {
            Self::Halt => ([0, 0, 0], 0),
            Self::Add { register, constant } => ([1, register, 0], constant),
            Self::Load { register, pointer } => ([2, register, pointer], 0),
            Self::Store { register, pointer } => ([3, register, pointer], 0),
            Self::Loop { counter, target } => ([4, counter, 0], target),
            Self::Call { target } => ([5, 0, 0], target),
            Self::Return => ([6, 0, 0], 0),
        };
        [
            [opcode as u8, first as u8, second as u8, 0],
            constant.to_be_bytes(),
        ]
        .concat()
    }

    pub fn decode(code: Code) -> Self {
        let [opcode, first, second, _, constant @ ..] = code;
        let register = usize::from(first % 8);
        let pointer = usize::from(second % 8);
        let constant = u32::from_be_bytes(constant);
        match opcode {
            1 => Self::Add { register, constant },
            2 => Self::Load { register, pointer },
            3 => Self::Store { register, pointer },
            4 => Self::Loop {
                counter: register,
                target: constant,
            },
            5 => Self::Call { target: constant },
            6 => Self::Return,
            _ => Self::Halt,
        }
    }
}

/// What the core reads and writes. An access gives `None` if it traps, and then does nothing.
pub trait Memory {
    fn read<const N: usize>(&mut self, address: u32) -> Option<[u8; N]>;

    fn write(&mut self, address: u32, word: [u8; 4]) -> Option<()>;
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Cpu {
    pub registers: [u32; 8],
    pub pc: u32,
    pub is_halted: bool,
    /// The instructions that have run, which is also the number of cycles.
    pub instructions: u64,
}

impl Default for Cpu {
    fn default() -> Self {
        Self {
            registers: [0; 8],
            pc: RESET_ADDRESS,
            is_halted: false,
            instructions: 0,
        }
    }
}

impl Cpu {
    /// Runs the instructions that start before cycle `until`. It stops before one that traps, and
    /// before a `HALT`, of which the element needs to know.
    pub fn run(&mut self, memory: &mut impl Memory, until: u64) {
        while self.instructions < until {
            match self.fetch(memory) {
                None | Some(Instruction::Halt) => return,
                Some(instruction) => {
                    if self.execute(instruction, memory).is_none() {
                        return;
                    }
                }
            }
        }
    }

    /// Runs one instruction, or changes nothing and gives `None` if it traps.
    pub fn step(&mut self, memory: &mut impl Memory) -> Option<()> {
        let instruction = self.fetch(memory)?;
        self.execute(instruction, memory)
    }

    fn fetch(&self, memory: &mut impl Memory) -> Option<Instruction> {
        memory.read(self.pc).map(Instruction::decode)
    }

    fn execute(&mut self, instruction: Instruction, memory: &mut impl Memory) -> Option<()> {
        let registers = &mut self.registers;
        let mut next = self.pc.wrapping_add(INSTRUCTION_BYTES);
        match instruction {
            Instruction::Halt => self.is_halted = true,
            Instruction::Add { register, constant } => {
                registers[register] = registers[register].wrapping_add(constant);
            }
            Instruction::Load { register, pointer } => {
                registers[register] = u32::from_be_bytes(memory.read(registers[pointer])?);
            }
            Instruction::Store { register, pointer } => {
                memory.write(registers[pointer], registers[register].to_be_bytes())?;
            }
            Instruction::Loop { counter, target } => {
                registers[counter] = registers[counter].wrapping_sub(1);
                if registers[counter] != 0 {
                    next = target;
                }
            }
            Instruction::Call { target } => {
                registers[LINK_REGISTER] = next;
                next = target;
            }
            Instruction::Return => next = registers[LINK_REGISTER],
        }
        self.pc = next;
        self.instructions += 1;
        Some(())
    }
}
