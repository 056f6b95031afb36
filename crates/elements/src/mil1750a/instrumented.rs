//! How the 1750A runs many instructions in one go while it is watched or counted. The
//! [`Instruments`] test its watched registers, and count its instructions.

use flatsat_base::time::Nanos;
use flatsat_cpu_common::instruments::{CycleTime, Instruments};
use flatsat_kernel::Context;
use flatsat_mil1750a::FlatMemory;

use super::Mil1750aElement;
use crate::processor::Instrumented;

impl Instrumented for Mil1750aElement {
    #[inline]
    fn register(&self, number: usize) -> u32 {
        self.cpu.register(number)
    }

    #[inline]
    fn program_counter(&self) -> u32 {
        self.cpu.ic.into()
    }

    #[inline]
    fn start_of(&self, cycle: u64) -> Nanos {
        self.clock.start_of(cycle)
    }

    #[inline]
    fn cycle_time(&self, cycle: u64) -> (CycleTime, u64) {
        self.clock.cycle_time(cycle)
    }

    #[inline]
    fn interpret_instrumented(
        &mut self,
        until: u64,
        instruments: &mut Instruments,
        cx: &mut Context,
    ) {
        let (words, traps) = cx.window::<u16>();
        self.cpu
            .run_instrumented(&self.model, FlatMemory { words, traps }, until, instruments);
    }

    #[cfg(feature = "translator")]
    #[inline]
    fn run_translated_instrumented(
        &mut self,
        until: u64,
        instruments: &mut Instruments,
        cx: &mut Context,
    ) {
        let ports = super::translated::TranslatedPorts;
        self.translator
            .run_on_window(ports, &self.clock, cx, |translator, window, thresholds| {
                translator.run_instrumented(
                    &mut self.cpu,
                    &self.model,
                    window,
                    until,
                    thresholds,
                    instruments,
                )
            });
    }
}
