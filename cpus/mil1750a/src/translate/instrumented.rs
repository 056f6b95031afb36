//! Translated code for a 1750A that is being watched or counted.
//!
//! Generated code keeps the condition status as `CARRY` and as `SIGN`, a number with the sign of the
//! last result. An *instruction map* is one mapping from the logical addresses of code to physical
//! ones.

use std::mem::offset_of;

use flatsat_cpu_common::instruments::Instruments;
use flatsat_translator::Width::I16;
use flatsat_translator::{
    Emitter, Flat, GuestAddress, RunReport, Thresholds, Val, Watchable, WindowedMemory,
};

use super::{CARRY, CARRY_BIT, GuestCpu, SIGN, Translator, flat_memory, sign_bits};
use crate::cpu::{Activity, Cpu};
use crate::execute::register;
use crate::model::Model;
use crate::status_word::{BELOW_CONDITION, CONDITION_SHIFT};

impl Translator {
    /// Does what [`Cpu::run_instrumented`] does, in the way of [`Translator::run`].
    #[inline]
    pub fn run_instrumented(
        &mut self,
        cpu: &mut Cpu,
        model: &Model,
        memory: &mut impl WindowedMemory<Unit = u16>,
        until: u64,
        thresholds: &Thresholds,
        instruments: &mut Instruments,
    ) -> RunReport {
        // A run that goes on with a `MOV` must end when that does, as the interpreter's will.
        if cpu.activity != Activity::Running {
            cpu.run_instrumented(model, flat_memory(memory), until, instruments);
            return RunReport::default();
        }
        let mut tables = None;
        if !cpu.map.is_transparent(model, cpu.sw) {
            tables = self.table_cache.tables_for(cpu, model);
            if tables.is_none() {
                // The program has used too many instruction maps, so this one is interpreted.
                cpu.run_instrumented(model, flat_memory(memory), until, instruments);
                return RunReport::default();
            }
        }
        let guest = &mut GuestCpu { cpu, model, tables };
        let memory = &mut Flat { owner: memory };
        self.regions
            .run_instrumented(guest, memory, until, thresholds, instruments)
    }
}

impl<W: WindowedMemory<Unit = u16>> Watchable<Flat<'_, W>> for GuestCpu<'_> {
    #[inline]
    fn register(&self, number: usize) -> u32 {
        self.cpu.register(number)
    }

    #[inline]
    fn interpret_instrumented(
        &mut self,
        memory: &mut Flat<W>,
        until: u64,
        instruments: &mut Instruments,
    ) {
        let memory = flat_memory(memory.owner);
        self.cpu
            .run_instrumented(self.model, memory, until, instruments);
    }

    fn register_after<'e>(
        emitter: &'e Emitter<'e>,
        number: usize,
        _: GuestAddress,
        destination: Val<'e>,
    ) -> Option<Val<'e>> {
        match number {
            register::IC => Some(destination.to(I16)),
            register::SW => {
                emitter.written(SIGN).or(emitter.written(CARRY))?;
                let rest = emitter.state(I16, offset_of!(Cpu, sw)) & i64::from(BELOW_CONDITION);
                let sign = sign_bits(emitter.get(SIGN)).to(I16) << i64::from(CONDITION_SHIFT);
                Some(emitter.get(CARRY).to(I16) << CARRY_BIT | sign | rest)
            }
            // Whatever would raise an interrupt is left to the interpreter.
            register::PI => None,
            _ => emitter.written(number),
        }
    }
}
