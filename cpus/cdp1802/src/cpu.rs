//! The processor's state, and what it does between instructions: DMA, interrupts and idling (data
//! sheet, "Run-Mode State Transitions").
//!
//! The processor is the RCA CDP1802. A *trap flag* marks an address that only the [`Bus`] may
//! access, such as a device's.

use serde::{Deserialize, Serialize};

use crate::bus::{BoardAccess, Bus, FlatMemory};
use crate::execute::Execution;

/// The clock periods in one machine cycle. An instruction takes two or three machine cycles.
pub const CLOCKS_PER_CYCLE: u64 = 8;

/// The clock periods in the initialisation cycle that follows a reset.
pub const RESET_CLOCKS: u64 = 9;

/// R0 points at the next byte that DMA moves.
const DMA_POINTER: usize = 0;

/// An interrupt makes R1 the program counter, and R2 the data pointer.
const INTERRUPT_P: u8 = 1;
const INTERRUPT_X: u8 = 2;

/// The whole state of a CDP1802, input pins included. Registers have their data sheet names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cpu {
    /// The sixteen scratchpad registers, R0 to RF.
    pub r: [u16; 16],
    /// The accumulator.
    pub d: u8,
    /// The data flag, which is the carry.
    pub df: bool,
    /// The number of the register that is the program counter, 0 to 15.
    pub p: u8,
    /// The number of the register that is the data pointer, 0 to 15.
    pub x: u8,
    /// X and P as the last interrupt or `MARK` saved them, with X in the upper four bits.
    pub t: u8,
    /// Interrupts are enabled.
    pub ie: bool,
    /// The output flip-flop.
    pub q: bool,
    /// The input flags EF1 to EF4, where true is asserted.
    pub ef: [bool; 4],
    /// The interrupt line is asserted. It is a level, so taking the interrupt does not clear it.
    pub interrupt: bool,
    /// A byte that is waiting for a DMA-in cycle.
    pub dma_in: Option<u8>,
    /// A DMA-out cycle is requested.
    pub dma_out: bool,
    /// The processor is waiting in `IDL`.
    pub idle: bool,
    /// Nothing has run since the reset, so the next cycle cannot be an interrupt ("never an S3" in
    /// the data sheet, where S3 is the interrupt cycle).
    pub just_reset: bool,
    /// How many machine cycles have run, not counting the initialisation cycle after a reset.
    pub cycles: u64,
    /// How many instructions have run.
    pub instructions: u64,
    /// The processor is in the LOAD mode, in which it stays idle and serves only DMA.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub loading: bool,
}

/// What one [`Cpu::step`] did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// It ran an instruction.
    Instruction,
    /// It ran opcode `68`, which is no instruction on the 1802. That takes two cycles and changes
    /// only the program counter.
    Illegal,
    /// It stored the byte that was waiting in [`Cpu::dma_in`].
    DmaIn,
    /// It read this byte for a DMA-out request.
    DmaOut(u8),
    /// It took the interrupt.
    Interrupt,
    /// It spent one cycle in `IDL`.
    Idle,
}

impl Default for Cpu {
    /// Returns a processor that has just been reset, with zeros in the registers that a reset
    /// leaves undefined.
    fn default() -> Self {
        Self {
            r: [0; 16],
            d: 0,
            df: false,
            p: 0,
            x: 0,
            t: 0,
            ie: true,
            q: false,
            ef: [false; 4],
            interrupt: false,
            dma_in: None,
            dma_out: false,
            idle: false,
            just_reset: true,
            cycles: 0,
            instructions: 0,
            loading: false,
        }
    }
}

impl Cpu {
    /// Resets the processor, which then starts at address 0. Other registers keep their values.
    pub fn reset(&mut self) {
        self.r[0] = 0;
        self.p = 0;
        self.x = 0;
        self.ie = true;
        self.q = false;
        self.idle = false;
        self.just_reset = true;
    }

    /// Enters the LOAD mode, which holds the processor in `IDL` (data sheet, "Load").
    pub fn begin_loading(&mut self) {
        self.loading = true;
        self.idle = true;
        self.just_reset = false;
    }

    /// Returns the address of the next instruction.
    pub fn pc(&self) -> u16 {
        self.r[usize::from(self.p & 15)]
    }

    /// Returns whether the next cycle serves DMA or an interrupt.
    #[inline]
    pub fn has_request(&self) -> bool {
        self.dma_in.is_some() || self.dma_out || self.takes_interrupt()
    }

    #[inline]
    fn takes_interrupt(&self) -> bool {
        self.interrupt && self.ie && !self.just_reset && !self.loading
    }

    /// Returns whether the next thing to do is an ordinary instruction, which [`Cpu::run`] can do.
    #[inline]
    pub fn is_running(&self) -> bool {
        !(self.idle || self.just_reset || self.has_request())
    }

    /// Runs one instruction, or one cycle of DMA, interrupt or idling, in the data sheet's order of
    /// priority.
    #[inline]
    pub fn step(&mut self, bus: &mut impl Bus) -> Step {
        let step = if let Some(byte) = self.dma_in.take() {
            bus.write(self.next_dma_address(), byte);
            Step::DmaIn
        } else if self.dma_out {
            self.dma_out = false;
            Step::DmaOut(bus.read(self.next_dma_address()))
        } else if self.takes_interrupt() {
            self.t = self.x << 4 | self.p;
            self.x = INTERRUPT_X;
            self.p = INTERRUPT_P;
            self.ie = false;
            Step::Interrupt
        } else if self.idle {
            Step::Idle
        } else {
            self.just_reset = false;
            // A budget of one cycle lets exactly one instruction start.
            let was_illegal = Execution::run(self, &mut BoardAccess { bus }, 1);
            return if was_illegal {
                Step::Illegal
            } else {
                Step::Instruction
            };
        };
        self.cycles += 1;
        // DMA and interrupts both end an `IDL`, except in the LOAD mode.
        self.idle = step == Step::Idle || self.loading;
        self.just_reset = false;
        step
    }

    /// Returns the DMA pointer, and advances it.
    #[inline]
    fn next_dma_address(&mut self) -> u16 {
        let address = self.r[DMA_POINTER];
        self.r[DMA_POINTER] = address.wrapping_add(1);
        address
    }

    /// Runs the instructions that start before cycle `until`, for as long as they need only memory
    /// without trap flags. If it stops short of `until`, the next thing to do is a [`Cpu::step`].
    pub fn run(&mut self, memory: &mut FlatMemory<'_>, until: u64) {
        if self.is_running() {
            let budget = until.saturating_sub(self.cycles).min(i64::MAX as u64) as i64;
            // With a local copy, the two pointers can stay in the host's registers.
            let mut memory = FlatMemory {
                bytes: memory.bytes,
                traps: memory.traps,
            };
            Execution::run(self, &mut memory, budget);
        }
    }
}
