//! What lets a processor be watched while it runs many instructions in one go.
//!
//! A *batch* is a run of instructions, interpreted or translated, of which the rest of the emulator
//! hears nothing until it is over. [`Instruments`] go along with a batch. Their [`Bound`]s end it
//! at the first instruction that takes a register out of a range, and their [`Counters`] count its
//! instructions for coverage and profiles.
//!
//! Each processor has its own numbers for the registers that can have bounds.

mod counters;
mod slots;
mod table;

pub use self::counters::{Counters, CountingPlan, CycleTime};
pub use self::slots::{LAST_ADDRESS_SLOT, REMAINDER_SLOT, Slot, SlotTable};
pub use self::table::{Count, Counts};

/// The range in which a register may move without ending a batch.
#[derive(Clone, Copy, Debug)]
pub struct Bound {
    /// The processor's number for the register.
    pub register: usize,
    /// The lowest value in the range.
    pub low: u32,
    /// The highest value in the range, less the lowest.
    pub span: u32,
    /// The last value that the register is known to have had within the range.
    pub value: u32,
}

impl Bound {
    /// Notes the register's value if that is within the range, and says whether it is.
    #[inline(always)]
    pub fn admit(&mut self, value: u32) -> bool {
        if value == self.value {
            return true;
        }
        let is_within = value.wrapping_sub(self.low) <= self.span;
        if is_within {
            self.value = value;
        }
        is_within
    }
}

/// An instruction that an interpreter has just run.
#[derive(Clone, Copy, Debug)]
pub struct Executed {
    /// The instruction's address.
    pub address: u32,
    /// The address to which it has led.
    pub next_address: u32,
    /// The cycles that it took.
    pub cycles: u64,
}

/// The bounds and the counters of one batch.
pub struct Instruments<'a> {
    /// The bounds on registers. One register may have several.
    pub bounds: &'a mut [Bound],
    /// The counters, if instructions are being counted.
    pub counters: Option<&'a mut Counters>,
    /// The cycles taken by the instruction that has put a register out of its bounds, if one has.
    /// That instruction is the last of the batch.
    pub breach: Option<u64>,
}

impl Instruments<'_> {
    /// Shows the bounds the present values of the registers, which `register` gives by their
    /// numbers. Says whether all are within their bounds.
    #[inline(always)]
    pub fn admit(&mut self, register: impl Fn(usize) -> u32) -> bool {
        let mut are_all_within = true;
        for bound in &mut *self.bounds {
            are_all_within &= bound.admit(register(bound.register));
        }
        are_all_within
    }

    /// An interpreter calls this after each instruction. Says whether the batch may go on.
    #[inline(always)]
    pub fn after_instruction(
        &mut self,
        executed: Executed,
        register: impl Fn(usize) -> u32,
    ) -> bool {
        if let Some(counters) = &mut self.counters {
            counters.count(executed);
        }
        self.after_part(executed.cycles, register)
    }

    /// Like [`Instruments::after_instruction`], for a later part of a long instruction, such as one
    /// word of a block move. Nothing is counted, so the instruction must have begun outside a
    /// batch, and its batch must end when it does.
    #[inline(always)]
    pub fn after_part(&mut self, cycles: u64, register: impl Fn(usize) -> u32) -> bool {
        let are_all_within = self.admit(register);
        if !are_all_within {
            self.breach = Some(cycles);
        }
        are_all_within
    }
}
