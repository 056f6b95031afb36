//! Translated code for an 1802 that is being watched or counted.
//!
//! A *guest address* is an instruction's address with P and X above it. Those are the numbers of the
//! registers that are the program counter and the data pointer.

use flatsat_cpu_common::instruments::Instruments;
use flatsat_translator::Width::I16;
use flatsat_translator::{
    Emitter, Flat, GuestAddress, RunReport, Thresholds, Val, Watchable, WindowedMemory,
};

use super::{P_SHIFT, Translator, X_SHIFT, p_of};
use crate::bus::FlatMemory;
use crate::cpu::Cpu;
use crate::execute::register;

impl Translator {
    /// Does what [`Cpu::run_instrumented`] does, in the way of [`Translator::run`].
    #[inline]
    pub fn run_instrumented(
        &mut self,
        cpu: &mut Cpu,
        memory: &mut impl WindowedMemory<Unit = u8>,
        until: u64,
        thresholds: &Thresholds,
        instruments: &mut Instruments,
    ) -> RunReport {
        let memory = &mut Flat { owner: memory };
        self.regions
            .run_instrumented(cpu, memory, until, thresholds, instruments)
    }
}

impl<W: WindowedMemory<Unit = u8>> Watchable<Flat<'_, W>> for Cpu {
    #[inline]
    fn register(&self, number: usize) -> u32 {
        Self::register(self, number)
    }

    #[inline]
    fn interpret_instrumented(
        &mut self,
        memory: &mut Flat<W>,
        until: u64,
        instruments: &mut Instruments,
    ) {
        let window = memory.owner.window();
        if let Some(bytes) = window.units.first_chunk_mut()
            && let Some(traps) = window.traps.first_chunk()
        {
            self.run_instrumented(&mut FlatMemory { bytes, traps }, until, instruments);
        }
    }

    fn register_after<'e>(
        emitter: &'e Emitter<'e>,
        number: usize,
        address: GuestAddress,
        destination: Val<'e>,
    ) -> Option<Val<'e>> {
        let selector = |shift: u32| {
            let value = destination >> i64::from(shift) & 15;
            let is_unchanged = value.known() == Some(address >> shift & 15);
            (!is_unchanged).then_some(value)
        };
        match number {
            register::P => selector(P_SHIFT),
            register::X => selector(X_SHIFT),
            register::PC => Some(destination.to(I16)),
            // The program counter is set as a register only when P is about to select another.
            _ if number == p_of(address) => emitter.written(number).or(Some(destination.to(I16))),
            _ => emitter.written(number),
        }
    }
}
