//! The processor's state, and what it does between instructions (data sheet, "Run-Mode State Transitions").

use serde::{Deserialize, Serialize};

use crate::bus::{Board, Bus, FlatMemory};
use crate::execute::Execution;

pub const CLOCKS_PER_CYCLE: u64 = 8;

/// Clocks in the initialisation cycle that follows a reset.
pub const RESET_CLOCKS: u64 = 9;

/// The whole state of a CDP1802, input pins included.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cpu {
    pub r: [u16; 16],
    pub d: u8,
    pub df: bool,
    /// Which register is the program counter, 0 to 15.
    pub p: u8,
    /// Which register is the data pointer, 0 to 15.
    pub x: u8,
    pub t: u8,
    pub ie: bool,
    pub q: bool,
    /// EF1 to EF4; true is asserted.
    pub ef: [bool; 4],
    /// The interrupt line, which is a level.
    pub interrupt: bool,
    /// A byte waiting for a DMA-in cycle.
    pub dma_in: Option<u8>,
    /// A DMA-out cycle is requested.
    pub dma_out: bool,
    /// Waiting in `IDL`.
    pub idle: bool,
    /// Nothing has run since the reset, so the next cycle is "never an S3".
    pub just_reset: bool,
    /// Machine cycles run, without the one after reset.
    pub cycles: u64,
    pub instructions: u64,
}

/// What one [`Cpu::step`] did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Instruction,
    /// Opcode `68`, which is no instruction on the 1802. It takes two cycles and changes only the program counter.
    Illegal,
    DmaIn,
    DmaOut(u8),
    Interrupt,
    /// One cycle in `IDL`.
    Idle,
}

impl Default for Cpu {
    /// Just reset, with zeros in the registers that a reset leaves undefined.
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
        }
    }
}

impl Cpu {
    pub fn reset(&mut self) {
        (self.r[0], self.p, self.x) = (0, 0, 0);
        (self.ie, self.q, self.idle, self.just_reset) = (true, false, false, true);
    }

    /// The address of the next instruction.
    pub fn pc(&self) -> u16 {
        self.r[usize::from(self.p & 15)]
    }

    /// Whether the next cycle serves DMA or an interrupt.
    #[inline]
    pub fn has_request(&self) -> bool {
        self.dma_in.is_some() || self.dma_out || (self.interrupt && self.ie && !self.just_reset)
    }

    /// Whether the next thing is an instruction like any other.
    #[inline]
    pub fn is_running(&self) -> bool {
        !(self.idle || self.just_reset || self.has_request())
    }

    /// Runs one instruction, or one cycle of DMA, interrupt or idling, in the data sheet's order of priority.
    #[inline]
    pub fn step(&mut self, bus: &mut impl Bus) -> Step {
        let step = if let Some(byte) = self.dma_in.take() {
            bus.write(self.r[0], byte);
            self.r[0] = self.r[0].wrapping_add(1);
            Step::DmaIn
        } else if std::mem::take(&mut self.dma_out) {
            let byte = bus.read(self.r[0]);
            self.r[0] = self.r[0].wrapping_add(1);
            Step::DmaOut(byte)
        } else if self.has_request() {
            self.t = self.x << 4 | self.p;
            (self.x, self.p, self.ie) = (2, 1, false);
            Step::Interrupt
        } else if self.idle {
            Step::Idle
        } else {
            self.just_reset = false;
            let illegal = Execution::run(self, &mut Board(bus), 1);
            return if illegal {
                Step::Illegal
            } else {
                Step::Instruction
            };
        };
        self.cycles += 1;
        self.idle = step == Step::Idle;
        self.just_reset = false;
        step
    }

    /// Runs the instructions that start before cycle `until`, for as long as they need only untrapped memory.
    /// Where it stops short of `until`, the next thing to do is a [`Cpu::step`].
    pub fn run(&mut self, memory: &mut FlatMemory<'_>, until: u64) {
        if self.is_running() {
            let budget = until.saturating_sub(self.cycles).min(i64::MAX as u64) as i64;
            Execution::run(
                self,
                &mut FlatMemory {
                    bytes: memory.bytes,
                    traps: memory.traps,
                },
                budget,
            );
        }
    }
}
