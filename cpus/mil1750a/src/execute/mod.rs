//! The one definition of each ordinary instruction, whichever way it reaches memory.
//!
//! An instruction makes all its reads, and reserves all its writes, before it changes anything. Everything is
//! inlined into one loop, so that the fields of [`Execution`] stay in the host's registers.

mod arithmetic;
mod decode;
mod operands;
pub(crate) mod shifts;
mod transfers;

use crate::access::{Access, Outcome, Stop};
use crate::cpu::{Activity, Cpu};
use crate::timing::{MOV, Timing};

/// The condition status, shifted down from the top of SW (4.4.2.2).
const CARRY: u32 = 8;
const POSITIVE: u32 = 4;
const ZERO: u32 = 2;
const NEGATIVE: u32 = 1;

/// An instruction's first word (4.2).
#[derive(Clone, Copy)]
pub(crate) struct Word(pub u16);

impl Word {
    #[inline(always)]
    pub fn opcode(self) -> u8 {
        (self.0 >> 8) as u8
    }

    /// The first register field, or what takes its place.
    #[inline(always)]
    pub fn a(self) -> u16 {
        self.0 >> 4 & 15
    }

    /// The second register field, or what takes its place.
    #[inline(always)]
    pub fn b(self) -> u16 {
        self.0 & 15
    }
}

pub(crate) struct Execution<'a, A> {
    cpu: &'a mut Cpu,
    timing: &'a Timing,
    access: A,
    ic: u16,
    cs: u32,
    /// Cycles left in which an instruction may start.
    budget: i64,
    /// What was taken from the budget to end the run early.
    forfeited: i64,
    completed: u64,
}

impl<'a, A: Access> Execution<'a, A> {
    /// Runs the instructions that start within `budget` cycles, until one of them stops or raises an interrupt.
    #[inline(never)]
    pub fn run(cpu: &'a mut Cpu, timing: &'a Timing, access: A, budget: i64) -> Outcome {
        let (ic, cs) = (cpu.ic, u32::from(cpu.sw >> 12));
        let mut this = Self {
            cpu,
            timing,
            access,
            ic,
            cs,
            budget,
            forfeited: 0,
            completed: 0,
        };
        let outcome = loop {
            match this.finish_move().and_then(|()| this.instructions()) {
                Err(Stop::Unfinished) => {}
                outcome => break outcome,
            }
        };
        let cpu = this.cpu;
        (cpu.ic, cpu.sw) = (this.ic, (this.cs as u16) << 12 | cpu.sw & 0x0FFF);
        cpu.cycles += (budget - this.forfeited - this.budget) as u64;
        cpu.instructions += this.completed;
        outcome
    }

    #[inline(always)]
    fn instructions(&mut self) -> Outcome {
        while self.budget > 0 {
            let start = self.ic;
            let outcome = match self.fetch() {
                Ok(word) => self
                    .execute(Word(word))
                    .map(|()| self.timing.base(word >> 8)),
                Err(stop) => Err(stop),
            };
            match outcome {
                Ok(cycles) => self.complete(cycles),
                Err(Stop::Aborted) => self.complete(self.timing.aborted()),
                Err(stop) => {
                    std::hint::cold_path();
                    self.ic = start;
                    return Err(stop);
                }
            }
        }
        Ok(())
    }

    /// Goes on with a `MOV` that has begun.
    #[inline(always)]
    fn finish_move(&mut self) -> Outcome {
        let Activity::Moving(word) = self.cpu.activity else {
            return Ok(());
        };
        while self.budget > 0 {
            match self.move_word(Word(word)) {
                Ok(1..) => continue,
                Ok(0) => self.complete(0),
                Err(Stop::Aborted) => self.complete(self.timing.extra(MOV)),
                Err(stop) => return Err(stop),
            }
            (self.cpu.activity, self.ic) = (Activity::Running, self.ic.wrapping_add(1));
            break;
        }
        Ok(())
    }

    #[inline(always)]
    fn complete(&mut self, cycles: u32) {
        self.budget -= i64::from(cycles);
        self.completed += 1;
    }

    /// Spends the instruction's extra time `count` times: for words moved, places shifted or a branch taken.
    #[inline(always)]
    fn spend_extra(&mut self, word: Word, count: u16) {
        self.budget -= i64::from(self.timing.extra(word.opcode().into())) * i64::from(count);
    }

    /// Makes interrupts pending, and ends the run after this instruction if one is to be taken (4.6.1.3).
    #[inline(always)]
    fn raise(&mut self, interrupts: u16) {
        if interrupts != 0 {
            std::hint::cold_path();
            self.cpu.pi |= interrupts;
            if self.cpu.requests() != 0 {
                self.forfeited += std::mem::take(&mut self.budget);
            }
        }
    }

    #[inline(always)]
    fn compare<T: Ord>(&mut self, a: T, b: T) {
        self.cs =
            ZERO + u32::from(a > b) * (POSITIVE - ZERO) - u32::from(a < b) * (ZERO - NEGATIVE);
    }

    /// Sets the condition status from a result.
    #[inline(always)]
    fn test(&mut self, result: u16) {
        self.compare(result as i16, 0);
    }
}
