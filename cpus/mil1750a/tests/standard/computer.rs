//! A computer for the tests: a processor, a board of plain memory, and a program from source text.
//!
//! The processor is a MIL-STD-1750A. `BPT` is its breakpoint instruction, which stops it. MK, SW
//! and IC are the interrupt mask, the status word and the instruction counter.

use std::ops::Range;

use flatsat_mil1750a::assembler::{Source, assemble};
use flatsat_mil1750a::{Activity, Bus, Cpu, Fault, LOGICAL_SPACE, Model};

/// The bits of the fault register by number (4.4.2.3), so that the tests do not rest on the values
/// of the code that they test.
pub mod fault_bit {
    pub const MEMORY_PROTECTION: u16 = 0x8000;
    pub const ILLEGAL_IO: u16 = 0x0400;
    pub const ILLEGAL_ADDRESS: u16 = 0x0080;
    pub const ILLEGAL_INSTRUCTION: u16 = 0x0040;
    pub const PRIVILEGED_INSTRUCTION: u16 = 0x0020;
    pub const ADDRESS_STATE: u16 = 0x0010;
}

/// The address at which every program starts.
pub const START: u16 = 0x100;

/// The handler of interrupt n is a `BPT` at this address plus n.
pub const HANDLERS: u16 = 0xA00;

pub const BPT: u16 = 0xFFFF;

/// What each word of the start-up ROM holds: `LISP R1,7`.
pub const ROM_WORD: u16 = 0x8216;

/// The clock runs at 10 MHz.
const NANOSECONDS_PER_CYCLE: u64 = 100;

/// The output commands that the board answers. It answers the same ones with the top bit set as
/// input commands, each with the complement of the command.
const DEVICE_COMMANDS: Range<u16> = 0x100..0x200;

/// Returns where interrupt `number` stores the old MK, SW and IC.
pub fn linkage_area(number: u16) -> usize {
    0x800 + 16 * usize::from(number)
}

/// Returns where interrupt `number` finds the new MK, SW and IC.
pub fn service_area(number: u16) -> usize {
    0x900 + 16 * usize::from(number)
}

#[derive(Clone, Default, PartialEq)]
pub struct Board {
    pub memory: Vec<u16>,
    now: u64,
    /// The command and word of each output that the board has answered.
    pub outputs: Vec<(u16, u16)>,
    pub console: Vec<u8>,
    /// The faults that the processor has reported.
    pub reports: Vec<Fault>,
}

impl Board {
    pub fn store(&mut self, address: usize, words: &[u16]) {
        self.memory[address..address + words.len()].copy_from_slice(words);
    }
}

impl Bus for Board {
    fn now(&self) -> u64 {
        self.now
    }

    fn read(&mut self, address: u32) -> Result<u16, Fault> {
        self.memory
            .get(address as usize)
            .copied()
            .ok_or(Fault::IllegalAddress)
    }

    fn write(&mut self, address: u32, value: u16) -> Result<(), Fault> {
        let word = self
            .memory
            .get_mut(address as usize)
            .ok_or(Fault::IllegalAddress)?;
        *word = value;
        Ok(())
    }

    fn read_startup_rom(&mut self, _: u32) -> Result<u16, Fault> {
        Ok(ROM_WORD)
    }

    fn input(&mut self, command: u16) -> Result<u16, Fault> {
        if !DEVICE_COMMANDS.contains(&(command & 0x7FFF)) {
            return Err(Fault::IllegalIo);
        }
        Ok(!command)
    }

    fn output(&mut self, command: u16, value: u16) -> Result<(), Fault> {
        if !DEVICE_COMMANDS.contains(&command) {
            return Err(Fault::IllegalIo);
        }
        self.outputs.push((command, value));
        Ok(())
    }

    fn console_output(&mut self, bytes: [u8; 2]) {
        self.console.extend(bytes);
    }

    fn report(&mut self, fault: Fault, _: u16, _: u16) {
        self.reports.push(fault);
    }
}

/// An interrupt that the processor has taken.
#[derive(Debug, PartialEq)]
pub struct TakenInterrupt {
    pub number: u16,
    /// The value of IC that was saved.
    pub return_address: u16,
}

#[derive(Clone)]
pub struct Computer {
    pub model: Model,
    pub cpu: Cpu,
    pub board: Board,
}

impl Computer {
    /// Creates a computer whose memory is all zeros: 64K words, or 128K with expanded memory.
    pub fn blank(model: Model) -> Self {
        let size = if model.is_expanded() {
            2 * LOGICAL_SPACE
        } else {
            LOGICAL_SPACE
        };
        let board = Board {
            memory: vec![0; size],
            ..Board::default()
        };
        Self {
            cpu: Cpu::new(&model, board.now),
            model,
            board,
        }
    }

    /// Creates a computer of the default model. See [`Computer::with_model`].
    pub fn new(program: &str) -> Self {
        Self::with_model(Model::default(), program)
    }

    /// Creates a computer that is about to run `program` from [`START`]. The program's statements
    /// are separated by `|`, and a `BPT` is added after them. Each interrupt's handler is a `BPT`.
    pub fn with_model(model: Model, program: &str) -> Self {
        const VECTOR_TABLE: usize = 0x20;
        let mut computer = Self::blank(model);
        let board = &mut computer.board;
        for number in 0..16 {
            let pointers = [linkage_area(number) as u16, service_area(number) as u16];
            board.store(VECTOR_TABLE + 2 * usize::from(number), &pointers);
            board.store(service_area(number), &[0, 0, HANDLERS + number]);
            board.store(usize::from(HANDLERS + number), &[BPT]);
        }

        let statements = program.replace('|', "\n");
        let source = Source {
            file: "a.asm".into(),
            text: format!(" org {START}\n {statements}\n bpt"),
        };
        let mut no_includes = |_: &_, name: &str| Err(format!("there is no {name}"));
        let assembly = assemble(&source, &Default::default(), &mut no_includes).unwrap();
        for segment in assembly.segments {
            board.store(segment.address as usize, &segment.units);
        }
        computer.cpu.ic = START;
        computer
    }

    pub fn step(&mut self) {
        self.board.now = NANOSECONDS_PER_CYCLE * self.cpu.cycles;
        self.cpu.expire_timers(self.board.now);
        self.cpu.step(&self.model, &mut self.board);
    }

    pub fn after_steps(mut self, count: usize) -> Self {
        for _ in 0..count {
            self.step();
        }
        self
    }

    /// Runs until a `BPT`, which must come within 10,000 steps.
    #[track_caller]
    pub fn run(self) -> Self {
        let computer = self.after_steps(10_000);
        assert_eq!(computer.cpu.activity, Activity::Breakpoint);
        computer
    }

    /// Returns the interrupt in whose handler the processor stands, if it is in any.
    pub fn taken_interrupt(&self) -> Option<TakenInterrupt> {
        let number = self.cpu.ic.checked_sub(HANDLERS)?;
        let return_address = self.board.memory[linkage_area(number) + 2];
        Some(TakenInterrupt {
            number,
            return_address,
        })
    }

    #[track_caller]
    pub fn assert_interrupted(&self, expected: TakenInterrupt) {
        assert_eq!(self.taken_interrupt(), Some(expected));
    }
}
