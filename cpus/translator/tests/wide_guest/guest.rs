//! A processor with 32-bit addresses, four 64-bit registers and six instructions.
//!
//! It exists to test the translator, for which it is the *guest*. `step` interprets an instruction,
//! and `translate` emits host code that must do the same. An access *traps* if the memory refuses
//! it, as for a device.

use std::mem::offset_of;

use flatsat_translator::Width::{I8, I16, I32, I64};
use flatsat_translator::{
    ByteOrder, Emitter, Guest, GuestAddress, GuestPointers, PagedMemory, PortAccess, Space, Val,
    Width,
};

/// An instruction is an opcode, a register, a second register, a size, and a 32-bit constant.
pub const INSTRUCTION_BYTES: u32 = 8;

const CYCLES_PER_INSTRUCTION: u64 = 2;

#[derive(Clone, Copy)]
pub enum Instruction {
    Halt,
    AddConstant {
        register: u8,
        constant: u32,
    },
    /// Adds the 1, 2, 4 or 8 bytes at the address in the register `pointer`.
    AddFromMemory {
        register: u8,
        pointer: u8,
        bytes: u8,
    },
    Store {
        register: u8,
        pointer: u8,
        bytes: u8,
    },
    /// Takes 1 from the register `counter`, and jumps unless that leaves 0.
    Loop {
        counter: u8,
        target: u32,
    },
    /// Jumps to the 4-byte address that the register `pointer` points at, and advances the
    /// register. This is the inner interpreter of threaded code.
    Next {
        pointer: u8,
    },
}

impl Instruction {
    pub fn encode(self) -> Vec<u8> {
        let (fields, constant) = match self {
            Self::Halt => ([0; 4], 0),
            Self::AddConstant { register, constant } => ([1, register, 0, 0], constant),
            Self::AddFromMemory {
                register,
                pointer,
                bytes,
            } => ([2, register, pointer, bytes], 0),
            Self::Store {
                register,
                pointer,
                bytes,
            } => ([3, register, pointer, bytes], 0),
            Self::Loop { counter, target } => ([4, counter, 0, 0], target),
            Self::Next { pointer } => ([5, 0, pointer, 0], 0),
        };
        [fields, constant.to_be_bytes()].concat()
    }

    fn decode(code: [u8; INSTRUCTION_BYTES as usize]) -> Self {
        let [opcode, register, pointer, bytes, constant @ ..] = code;
        let constant = u32::from_be_bytes(constant);
        match opcode {
            1 => Self::AddConstant { register, constant },
            2 => Self::AddFromMemory {
                register,
                pointer,
                bytes,
            },
            3 => Self::Store {
                register,
                pointer,
                bytes,
            },
            4 => Self::Loop {
                counter: register,
                target: constant,
            },
            5 => Self::Next { pointer },
            _ => Self::Halt,
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Cpu {
    pub registers: [u64; 4],
    pub pc: u32,
    pub instructions: u64,
    pub cycles: u64,
    order: ByteOrder,
}

impl Cpu {
    pub fn new(pc: u32, order: ByteOrder) -> Self {
        Self {
            registers: [0; 4],
            pc,
            instructions: 0,
            cycles: 0,
            order,
        }
    }

    /// Runs one instruction, or changes nothing and gives `None` if that halts or traps.
    fn step(&mut self, memory: &mut impl PagedMemory) -> Option<()> {
        let mut next = self.pc + INSTRUCTION_BYTES;
        match Instruction::decode(memory.read(self.pc)?) {
            Instruction::Halt => return None,
            Instruction::AddConstant { register, constant } => self.add(register, constant.into()),
            Instruction::AddFromMemory {
                register,
                pointer,
                bytes,
            } => {
                let address = self.register(pointer) as u32;
                let value = match bytes {
                    1 => self.load::<1>(memory, address),
                    2 => self.load::<2>(memory, address),
                    4 => self.load::<4>(memory, address),
                    _ => self.load::<8>(memory, address),
                };
                self.add(register, value?);
            }
            Instruction::Store {
                register,
                pointer,
                bytes,
            } => {
                let address = self.register(pointer) as u32;
                let is_stored = match bytes {
                    1 => memory.write(address, self.low_bytes::<1>(register)),
                    2 => memory.write(address, self.low_bytes::<2>(register)),
                    4 => memory.write(address, self.low_bytes::<4>(register)),
                    _ => memory.write(address, self.low_bytes::<8>(register)),
                };
                if !is_stored {
                    return None;
                }
            }
            Instruction::Loop { counter, target } => {
                // The sum wraps, so this takes away 1.
                self.add(counter, u64::MAX);
                if self.register(counter) != 0 {
                    next = target;
                }
            }
            Instruction::Next { pointer } => {
                next = self.load::<4>(memory, self.register(pointer) as u32)? as u32;
                self.add(pointer, 4);
            }
        }
        self.finish_instruction(next);
        Some(())
    }

    /// Runs an instruction that has trapped, through the memory's port. Gives `None` if it halts.
    pub fn step_through_port(&mut self, memory: &mut impl PagedMemory) -> Option<()> {
        let access = |pointer, bytes, written| PortAccess {
            cycle: self.cycles,
            instruction: self.pc,
            space: Space::Memory,
            address: self.register(pointer) as u32,
            width: width_of(bytes),
            order: self.order,
            written,
        };
        match Instruction::decode(memory.read(self.pc)?) {
            Instruction::AddFromMemory {
                register,
                pointer,
                bytes,
            } => {
                let reply = memory.access_port(&access(pointer, bytes, None))?;
                self.add(register, reply.value & mask_of(bytes));
            }
            Instruction::Store {
                register,
                pointer,
                bytes,
            } => {
                let value = self.register(register) & mask_of(bytes);
                memory.access_port(&access(pointer, bytes, Some(value)))?;
            }
            _ => return None,
        }
        self.finish_instruction(self.pc + INSTRUCTION_BYTES);
        Some(())
    }

    fn finish_instruction(&mut self, next: u32) {
        self.pc = next;
        self.cycles += CYCLES_PER_INSTRUCTION;
        self.instructions += 1;
    }

    fn register(&self, number: u8) -> u64 {
        self.registers[usize::from(number)]
    }

    fn add(&mut self, register: u8, value: u64) {
        self.registers[usize::from(register)] = self.register(register).wrapping_add(value);
    }

    fn load<const N: usize>(&self, memory: &mut impl PagedMemory, address: u32) -> Option<u64> {
        let mut bytes: [u8; N] = memory.read(address)?;
        if self.order == ByteOrder::Little {
            bytes.reverse();
        }
        Some(
            bytes
                .into_iter()
                .fold(0, |value, byte| value << 8 | u64::from(byte)),
        )
    }

    fn low_bytes<const N: usize>(&self, register: u8) -> [u8; N] {
        let mut bytes = *self.register(register).to_le_bytes().first_chunk().unwrap();
        if self.order == ByteOrder::Big {
            bytes.reverse();
        }
        bytes
    }
}

fn width_of(bytes: u8) -> Width {
    match bytes {
        1 => I8,
        2 => I16,
        4 => I32,
        _ => I64,
    }
}

fn mask_of(bytes: u8) -> u64 {
    u64::MAX >> (64 - width_of(bytes) as u32)
}

fn register_offset(register: usize) -> usize {
    offset_of!(Cpu, registers) + size_of::<u64>() * register
}

// SAFETY: the only state that is touched is the registers, for which any value is valid.
#[expect(unsafe_code, reason = "generated code relies on it")]
unsafe impl<M: PagedMemory> Guest<M> for Cpu {
    const ADDRESS_BITS: u32 = 32;
    const REGISTERS: &'static [Width] = &[I64; 4];

    fn shortest_instruction(&self) -> u64 {
        CYCLES_PER_INSTRUCTION
    }

    fn span(&self) -> usize {
        1 << 32
    }

    fn cycles(&self) -> u64 {
        self.cycles
    }

    fn instructions(&self) -> u64 {
        self.instructions
    }

    fn guest_address(&self) -> Option<GuestAddress> {
        Some(self.pc.into())
    }

    fn interpret(&mut self, memory: &mut M, until: u64) {
        while self.cycles < until && self.step(memory).is_some() {}
    }

    fn pointers(&mut self) -> GuestPointers {
        GuestPointers {
            state: std::ptr::from_mut(self).cast(),
            tables: std::ptr::null(),
        }
    }

    /// Takes in how far a *region*, a function of translated code, has run.
    fn finish_region(&mut self, next: GuestAddress, cycles: u64, instructions: u64) {
        self.pc = next as u32;
        self.cycles += cycles;
        self.instructions += instructions;
    }

    fn load_register<'e>(emitter: &'e Emitter<'e>, register: usize) -> Val<'e> {
        emitter.state(I64, register_offset(register))
    }

    fn store_register<'e>(emitter: &'e Emitter<'e>, register: usize, value: Val<'e>) {
        emitter.set_state(register_offset(register), value);
    }

    fn translate<'e>(&self, emitter: &'e Emitter<'e>, address: GuestAddress) -> Option<Val<'e>> {
        let pc = address as u32;
        let get = |register: u8| emitter.get(register.into());
        let set = |register: u8, value| emitter.set(register.into(), value);
        emitter.spend(CYCLES_PER_INSTRUCTION);
        match Instruction::decode(emitter.code_bytes(pc)?) {
            Instruction::Halt => return None,
            Instruction::AddConstant { register, constant } => {
                set(register, get(register) + i64::from(constant));
            }
            Instruction::AddFromMemory {
                register,
                pointer,
                bytes,
            } => {
                let value = emitter.read_sized_final(get(pointer), width_of(bytes), self.order);
                set(register, get(register) + value.to(I64));
            }
            Instruction::Store {
                register,
                pointer,
                bytes,
            } => {
                emitter.write_sized_final(
                    get(pointer),
                    get(register).to(width_of(bytes)),
                    self.order,
                );
            }
            Instruction::Loop { counter, target } => {
                set(counter, get(counter) - 1);
                let extra_cycles = 0_u64;
                emitter.branch(get(counter), emitter.constant(I32, target), extra_cycles);
            }
            Instruction::Next { pointer } => {
                let target = emitter.read_sized(get(pointer), I32, self.order);
                set(pointer, get(pointer) + 4);
                return Some(target);
            }
        }
        Some(emitter.constant(I32, pc + INSTRUCTION_BYTES))
    }
}
