//! The interpreter's second loop, for a processor that is being watched or counted. It shows each
//! instruction to the [`Instruments`], which may end the run.
//!
//! An interrupt can come between two words of a `MOV`, so the instruments cannot count it as a
//! whole. This loop therefore leaves the start of a `MOV` to [`Cpu::step`], and only goes on with
//! one that has begun.

use flatsat_cpu_common::instruments::{Executed, Instruments};

use super::{Execution, InstructionWord};
use crate::access::{Access, DirectAccess, EMPTY_BLOCK_CACHE, MappedAccess};
use crate::bus::FlatMemory;
use crate::cpu::{Activity, Cpu};
use crate::model::Model;
use crate::timing::{MOV_SLOT, Timing};

/// The numbers by which [`Instruments`] know the registers.
pub mod register {
    /// R0, which is followed by R1 to R15.
    pub const R0: usize = 0;
    /// The instruction counter.
    pub const IC: usize = 16;
    /// The status word.
    pub const SW: usize = 17;
    /// The pending interrupt register.
    pub const PI: usize = 18;
}

impl Cpu {
    /// Returns the value of the register that has this `number` in [`register`].
    #[inline(always)]
    pub fn register(&self, number: usize) -> u32 {
        if let Some(&value) = self.r.get(number) {
            return value.into();
        }
        match number {
            register::IC => self.ic.into(),
            register::SW => self.sw.into(),
            _ => self.pi.into(),
        }
    }

    /// Like [`Cpu::run`], and also stops after an instruction at which the `instruments` say so.
    pub fn run_instrumented(
        &mut self,
        model: &Model,
        memory: FlatMemory<'_>,
        until: u64,
        instruments: &mut Instruments,
    ) {
        if !self.is_running() {
            return;
        }
        let budget = until.saturating_sub(self.cycles).min(i64::MAX as u64) as i64;
        if let Some(words) = memory.words.first_chunk_mut()
            && let Some(traps) = memory.traps.first_chunk()
            && self.map.is_transparent(model, self.sw)
        {
            let access = DirectAccess { words, traps };
            run(self, &model.timing, access, budget, instruments);
        } else {
            let mut cache = EMPTY_BLOCK_CACHE;
            let access = MappedAccess {
                memory,
                model,
                cache: &mut cache,
            };
            run(self, &model.timing, access, budget, instruments);
        }
    }
}

#[inline(never)]
fn run(
    cpu: &mut Cpu,
    timing: &Timing,
    access: impl Access,
    budget: i64,
    instruments: &mut Instruments,
) {
    let mut execution = Execution::new(cpu, timing, access, budget);
    match execution.cpu.activity {
        Activity::Moving(word) => execution.move_instrumented(InstructionWord(word), instruments),
        _ => execution.run_instrumented(instruments),
    }
    execution.finish(budget);
}

impl<A: Access> Execution<'_, A> {
    /// A number that falls by one with each cycle that is spent.
    #[inline(always)]
    fn cycles_not_spent(&self) -> i64 {
        self.budget + self.unspent_cycles
    }

    #[inline(always)]
    fn run_instrumented(&mut self, instruments: &mut Instruments) {
        while self.budget > 0 {
            let address = self.ic;
            let cycles_before = self.cycles_not_spent();
            // No instruction is aborted here, as one that meets a fault is declined.
            let word = match self.fetch().map(InstructionWord) {
                Ok(word) if u16::from(word.opcode()) != MOV_SLOT && self.execute(word).is_ok() => {
                    word
                }
                _ => {
                    self.ic = address;
                    return;
                }
            };
            self.complete_instruction(self.timing.base(word.opcode().into()));
            let executed = Executed {
                address: address.into(),
                next_address: self.ic.into(),
                cycles: cycles_before.abs_diff(self.cycles_not_spent()),
            };
            self.write_back_registers();
            if !instruments.after_instruction(executed, |number| self.cpu.register(number)) {
                return;
            }
        }
    }

    /// Goes on with a `MOV` that has begun, word by word.
    #[inline(always)]
    fn move_instrumented(&mut self, word: InstructionWord, instruments: &mut Instruments) {
        while self.budget > 0 && self.cpu.activity != Activity::Running {
            let cycles_before = self.budget;
            let Ok(words_left) = self.move_word(word) else {
                return;
            };
            if words_left == 0 {
                // The base time was spent when the move began.
                self.complete_instruction(0);
                self.cpu.activity = Activity::Running;
                self.ic = self.ic.wrapping_add(1);
                self.write_back_registers();
            }
            let cycles = cycles_before.abs_diff(self.budget);
            if !instruments.after_part(cycles, |number| self.cpu.register(number)) {
                return;
            }
        }
    }
}
