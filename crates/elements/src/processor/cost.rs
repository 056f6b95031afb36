//! Estimates what a run of a processor has cost the host, so that the kernel can balance its
//! threads.
//!
//! A *run* is one call of the processor's run loop. An instruction is either interpreted, or
//! *translated* (compiled to the host's code), or skipped as part of a polling loop that is known
//! to change nothing.

use flatsat_kernel::Context;

use super::Counts;

/// An interpreted instruction costs about this many times as much as a translated one.
const TRANSLATION_GAIN: u64 = 5;

/// A processor's counts at one moment, leaving out the polling loops that were jumped over, because
/// those cost the host nothing.
pub(super) struct CostMeter {
    cycles: u64,
    instructions: u64,
    translated_instructions: u64,
}

impl CostMeter {
    /// Notes the counts at the start of a run.
    #[inline]
    pub fn start(counts: Counts, cx: &mut Context) -> Self {
        let stats = cx.stats();
        // Only differences are used, so it does no harm if these wrap.
        Self {
            cycles: counts.cycles.wrapping_sub(stats.polling_cycles),
            instructions: counts.instructions.wrapping_sub(stats.skipped),
            translated_instructions: stats.translated,
        }
    }

    /// Tells the kernel the host time that the run has taken, by an estimate from the `counts` at
    /// its end.
    ///
    /// `instruction_cost` is in host nanoseconds, and `shortest_instruction` in cycles.
    #[inline]
    pub fn charge(
        self,
        counts: Counts,
        instruction_cost: u64,
        shortest_instruction: u64,
        cx: &mut Context,
    ) {
        let end = Self::start(counts, cx);
        let translated = end.translated_instructions - self.translated_instructions;
        let executed = end.instructions.wrapping_sub(self.instructions);
        cx.stats().interpreted += executed - translated;
        // Work is measured by cycles, because a long block move is only one instruction.
        let work = end.cycles.wrapping_sub(self.cycles) / shortest_instruction;
        let weighted_work = work.saturating_sub(translated) + translated / TRANSLATION_GAIN;
        cx.charge(instruction_cost * weighted_work);
    }
}
