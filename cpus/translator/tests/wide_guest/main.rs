//! Runs a small 32-bit guest on a paged memory, and checks that it ends in the same state when it
//! is translated as when it is interpreted.
//!
//! The *guest* is a made-up processor. The translator compiles its code into host functions, called
//! *regions*. An access *traps* if the memory refuses it, as for a device, and that ends the run.

mod guest;
mod large;
mod memory;
mod threaded;

use flatsat_translator::{ByteOrder, Guest, Thresholds, Translator};

use crate::guest::{Cpu, INSTRUCTION_BYTES, Instruction};
use crate::memory::SparseMemory;

/// The code lies so high that its addresses are negative as 32-bit integers.
const CODE: u32 = 0xF000_0000;
const DATA: u32 = 0x8000_0000;

/// The registers that the programs use.
const POINTER: u8 = 0;
const VALUE: u8 = 1;
const COUNTER: u8 = 2;
const SUM: u8 = 3;

/// Enough cycles for any of the programs to halt.
const LONG_RUN: u64 = 100_000;

/// A guest with its memory, and a translator or none.
struct Computer {
    cpu: Cpu,
    memory: SparseMemory,
    translator: Option<Translator>,
    translated_instructions: u64,
}

impl Computer {
    fn new(program: &[Instruction], order: ByteOrder, translator: Option<Translator>) -> Self {
        let mut computer = Self {
            cpu: Cpu::new(CODE, order),
            memory: SparseMemory::default(),
            translator,
            translated_instructions: 0,
        };
        for (index, &instruction) in program.iter().enumerate() {
            computer.set_instruction(index, instruction);
        }
        computer
    }

    fn set_instruction(&mut self, index: usize, instruction: Instruction) {
        self.memory.poke(address_of(index), &instruction.encode());
    }

    /// Runs until a cycle, or until an instruction halts or traps.
    fn run(&mut self, until: u64) {
        match &mut self.translator {
            Some(translator) => {
                // With `EAGER`, any code that has run once is translated.
                let report =
                    translator.run(&mut self.cpu, &mut self.memory, until, &Thresholds::EAGER);
                self.translated_instructions += report.translated;
            }
            None => self.cpu.interpret(&mut self.memory, until),
        }
    }
}

fn address_of(index: usize) -> u32 {
    CODE + index as u32 * INSTRUCTION_BYTES
}

/// Calls `action` on an interpreted computer and on a translated one. It checks that they end in
/// the same state, and that more than half of the translated computer's instructions ran as host
/// code. Returns the translated computer.
#[track_caller]
fn run_both(program: &[Instruction], order: ByteOrder, action: impl Fn(&mut Computer)) -> Computer {
    let mut interpreted = Computer::new(program, order, None);
    let mut translated = Computer::new(program, order, Some(Translator::default()));
    action(&mut interpreted);
    action(&mut translated);
    assert_eq!(translated.cpu, interpreted.cpu);
    assert!(
        translated.memory.contents() == interpreted.memory.contents(),
        "the memories differ"
    );
    assert!(2 * translated.translated_instructions > translated.cpu.instructions);
    translated
}

// The indexes of three of the instructions of `store_and_load`.
const LOOP_START: usize = 2;
const STORE: usize = 3;
const HALT: usize = 7;

/// A loop of 500 turns that stores a changing value, loads it back and adds it to `SUM`.
fn store_and_load(first_address: u32, stride: u32, bytes: u8) -> Vec<Instruction> {
    vec![
        Instruction::AddConstant {
            register: POINTER,
            constant: first_address,
        },
        Instruction::AddConstant {
            register: COUNTER,
            constant: 500,
        },
        Instruction::AddConstant {
            register: VALUE,
            constant: 0x9A3C_5E71,
        },
        Instruction::Store {
            register: VALUE,
            pointer: POINTER,
            bytes,
        },
        Instruction::AddFromMemory {
            register: SUM,
            pointer: POINTER,
            bytes,
        },
        Instruction::AddConstant {
            register: POINTER,
            constant: stride,
        },
        Instruction::Loop {
            counter: COUNTER,
            target: address_of(LOOP_START),
        },
        Instruction::Halt,
    ]
}

#[test]
fn accesses_of_every_size_and_byte_order_match_the_interpreter() {
    for order in [ByteOrder::Big, ByteOrder::Little] {
        for bytes in [1, 2, 4, 8] {
            // With an odd stride most accesses are unaligned.
            let program = store_and_load(DATA, 11, bytes);
            let computer = run_both(&program, order, |computer| computer.run(LONG_RUN));
            assert_eq!(
                computer.cpu.pc,
                address_of(HALT),
                "{bytes} bytes, {order:?}"
            );
        }
    }
}

#[test]
fn an_access_may_run_on_into_the_next_page() {
    // A page has 0x1000 bytes. The accesses start 400 bytes before the end of one and move on by
    // one byte each turn, so seven of these 8-byte accesses lie across the boundary.
    let program = store_and_load(DATA + 0x1000 - 400, 1, 8);
    run_both(&program, ByteOrder::Big, |computer| computer.run(LONG_RUN));
}

#[test]
fn a_run_ends_at_the_same_instruction_for_any_budget() {
    let program = store_and_load(DATA, 4, 4);
    // Each budget is in cycles. Twelve in a row cover the loop's turn of ten cycles.
    for until in 1_000..1_012 {
        run_both(&program, ByteOrder::Big, |computer| computer.run(until));
    }
}

#[test]
fn memory_costs_only_the_pages_that_are_touched() {
    // The pointer goes through four addresses that are 1 GiB apart.
    let program = store_and_load(0x10, 1 << 30, 8);
    let computer = run_both(&program, ByteOrder::Little, |computer| {
        computer.run(LONG_RUN)
    });
    let code_pages = 1;
    assert_eq!(computer.memory.contents().len(), 4 + code_pages);
}

#[test]
fn a_run_stops_before_an_access_to_a_device() {
    let program = store_and_load(DATA, 16, 4);
    let device = DATA + 0x1000;
    let computer = run_both(&program, ByteOrder::Big, |computer| {
        computer.memory.map_device(device);
        computer.run(LONG_RUN);
    });
    assert_eq!(computer.cpu.pc, address_of(STORE));
    assert_eq!(computer.cpu.registers[usize::from(POINTER)], device.into());
}

#[test]
fn a_write_to_translated_code_drops_its_region() {
    let program = store_and_load(DATA, 4, 4);
    run_both(&program, ByteOrder::Big, |computer| {
        computer.run(1_000);
        computer.set_instruction(
            LOOP_START,
            Instruction::AddConstant {
                register: VALUE,
                constant: 1,
            },
        );
        computer.run(LONG_RUN);
    });
}
