//! The interpreter's second loop, for a processor that is being watched or counted. It shows each
//! instruction to the [`Instruments`], which may end the run.

use flatsat_cpu_common::instruments::{Executed, Instruments};

use super::{CYCLES_PER_INSTRUCTION, Execution};
use crate::bus::FlatMemory;
use crate::cpu::Cpu;

/// The numbers by which [`Instruments`] know the registers.
pub mod register {
    /// R0, which is followed by R1 to RF.
    pub const R0: usize = 0;
    /// The accumulator.
    pub const D: usize = 16;
    /// The carry.
    pub const DF: usize = 17;
    /// The saved X and P.
    pub const T: usize = 18;
    /// The flag that enables interrupts.
    pub const IE: usize = 19;
    /// The number of the register that is the program counter.
    pub const P: usize = 20;
    /// The number of the register that is the data pointer.
    pub const X: usize = 21;
    /// The program counter, which is the register that P selects.
    pub const PC: usize = 22;
}

impl Cpu {
    /// Returns the value of the register that has this `number` in [`register`].
    #[inline(always)]
    pub fn register(&self, number: usize) -> u32 {
        if let Some(&value) = self.r.get(number) {
            return value.into();
        }
        match number {
            register::D => self.d.into(),
            register::DF => self.df.into(),
            register::T => self.t.into(),
            register::IE => self.ie.into(),
            register::P => self.p.into(),
            register::X => self.x.into(),
            _ => self.pc().into(),
        }
    }

    /// Like [`Cpu::run`], and also stops after an instruction at which the `instruments` say so.
    pub fn run_instrumented(
        &mut self,
        memory: &mut FlatMemory<'_>,
        until: u64,
        instruments: &mut Instruments,
    ) {
        if !self.is_running() {
            return;
        }
        let budget = until.saturating_sub(self.cycles).min(i64::MAX as u64) as i64;
        let mut execution = Execution::new(self, memory, budget);
        while execution.budget > 0 {
            let address = execution.pc;
            let budget_before = execution.budget;
            if execution.execute_next().is_none() {
                // Undo the fetch, which is all that a declined instruction has done.
                execution.jump(address);
                break;
            }
            execution.budget -= CYCLES_PER_INSTRUCTION as i64;
            let executed = Executed {
                address: address.into(),
                next_address: execution.pc.into(),
                cycles: budget_before.abs_diff(execution.budget),
            };
            execution.write_back_registers();
            if !instruments.after_instruction(executed, |number| execution.cpu.register(number)) {
                break;
            }
        }
        execution.finish(budget);
    }
}
