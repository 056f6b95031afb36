//! How the 1802 runs many instructions in one go while it is watched or counted. The
//! [`Instruments`] test its watched registers, and count its instructions.

use flatsat_base::time::Nanos;
use flatsat_cdp1802::FlatMemory;
use flatsat_cpu_common::instruments::{CycleTime, Instruments};
use flatsat_kernel::Context;

use super::Cdp1802Element;
use crate::processor::Instrumented;

impl Instrumented for Cdp1802Element {
    #[inline]
    fn register(&self, number: usize) -> u32 {
        self.cpu.register(number)
    }

    #[inline]
    fn program_counter(&self) -> u32 {
        self.cpu.pc().into()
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
        let (bytes, traps) = cx.window::<u8>();
        if let (Some(bytes), Some(traps)) = (bytes.first_chunk_mut(), traps.first_chunk()) {
            self.cpu
                .run_instrumented(&mut FlatMemory { bytes, traps }, until, instruments);
        }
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
                translator.run_instrumented(&mut self.cpu, window, until, thresholds, instruments)
            });
    }
}
