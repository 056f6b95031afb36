//! The toy processor's instructions once more, for the translator. A processor can do without this.
//!
//! The toy processor is a made-up 32-bit one, which shows how to add a processor to Flatsat. The
//! *translator* compiles instructions that run often to host code, one *region* of them at a time.
//! The *guest* is the emulated processor. An `Emitter` builds the host code, and a `Val` is a value
//! that this code will compute.

use std::mem::offset_of;

use flatsat::processor::translator::Width::I32;
use flatsat::processor::translator::{
    ByteOrder, Emitter, Guest, GuestAddress, GuestPointers, PagedMemory, Val, Width,
};

use crate::cpu::{Cpu, INSTRUCTION_BYTES, Instruction, LINK_REGISTER, Memory};

/// The translator's memory, as the interpreter needs it.
struct PlainMemory<'a, M> {
    pages: &'a mut M,
}

impl<M: PagedMemory> Memory for PlainMemory<'_, M> {
    fn read<const N: usize>(&mut self, address: u32) -> Option<[u8; N]> {
        self.pages.read(address)
    }

    fn write(&mut self, address: u32, word: [u8; 4]) -> Option<()> {
        self.pages.write(address, word).then_some(())
    }
}

fn register_offset(register: usize) -> usize {
    offset_of!(Cpu, registers) + size_of::<u32>() * register
}

// SAFETY: the only state that is touched is the registers, for which any value is valid.
#[expect(unsafe_code, reason = "generated code relies on it")]
unsafe impl<M: PagedMemory> Guest<M> for Cpu {
    const ADDRESS_BITS: u32 = 32;
    const REGISTERS: &'static [Width] = &[I32; 8];

    /// Every instruction takes one cycle.
    fn shortest_instruction(&self) -> u64 {
        1
    }

    /// The number of addresses that the guest can reach.
    fn span(&self) -> usize {
        1 << 32
    }

    fn cycles(&self) -> u64 {
        self.instructions
    }

    fn instructions(&self) -> u64 {
        self.instructions
    }

    fn guest_address(&self) -> Option<GuestAddress> {
        Some(self.pc.into())
    }

    fn interpret(&mut self, pages: &mut M, until: u64) {
        self.run(&mut PlainMemory { pages }, until);
    }

    fn pointers(&mut self) -> GuestPointers {
        GuestPointers {
            state: std::ptr::from_mut(self).cast(),
            // The generated code reads no lookup table.
            tables: std::ptr::null(),
        }
    }

    fn finish_region(&mut self, next: GuestAddress, _cycles: u64, instructions: u64) {
        self.pc = next as u32;
        self.instructions += instructions;
    }

    fn load_register<'e>(emitter: &'e Emitter<'e>, register: usize) -> Val<'e> {
        emitter.state(I32, register_offset(register))
    }

    fn store_register<'e>(emitter: &'e Emitter<'e>, register: usize, value: Val<'e>) {
        emitter.set_state(register_offset(register), value);
    }

    fn translate<'e>(&self, emitter: &'e Emitter<'e>, address: GuestAddress) -> Option<Val<'e>> {
        let pc = address as u32;
        let mut next = emitter.constant(I32, pc.wrapping_add(INSTRUCTION_BYTES));
        match Instruction::decode(emitter.code_bytes(pc)?) {
            Instruction::Halt => return None,
            Instruction::Add { register, constant } => {
                emitter.set(register, emitter.get(register) + i64::from(constant));
            }
            Instruction::Load { register, pointer } => {
                emitter.set(
                    register,
                    emitter.read_sized_final(emitter.get(pointer), I32, ByteOrder::Big),
                );
            }
            Instruction::Store { register, pointer } => {
                emitter.write_sized_final(
                    emitter.get(pointer),
                    emitter.get(register),
                    ByteOrder::Big,
                );
            }
            Instruction::Loop { counter, target } => {
                emitter.set(counter, emitter.get(counter) - 1);
                // It branches unless the counter is zero, and a branch takes 0 extra cycles.
                emitter.branch(emitter.get(counter), emitter.constant(I32, target), 0_u64);
            }
            Instruction::Call { target } => {
                emitter.set(LINK_REGISTER, next);
                next = emitter.constant(I32, target);
            }
            Instruction::Return => next = emitter.get(LINK_REGISTER),
        }
        emitter.spend(1_u64);
        Some(next)
    }
}
