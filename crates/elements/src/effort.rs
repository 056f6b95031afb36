//! What running a processor costs the host.

use flatsat_kernel::{Context, Engine};

/// Interpreted instructions cost about so many times as much as translated ones.
const TRANSLATION_GAIN: u64 = 5;

/// How long a run is interpreted before the translator is asked. Most runs between two device accesses are so short that
/// asking would cost more than it saved.
#[derive(Clone, Copy, Default)]
pub struct Lead {
    /// The last run met no device, so the next is likely to be long too.
    pub was_unbroken: bool,
}

impl Lead {
    #[inline]
    pub fn instructions(self, cx: &Context) -> u64 {
        match cx.engine() {
            Engine::Translator if cfg!(feature = "translator") && !self.was_unbroken => 64,
            Engine::Translator | Engine::Eager if cfg!(feature = "translator") => 0,
            _ => u64::MAX,
        }
    }
}

/// The counts at the start of a wake.
pub struct Effort {
    cycles: u64,
    instructions: u64,
    translated: u64,
}

impl Effort {
    /// Given the processor's counts, leaves out what was jumped over.
    #[inline]
    pub fn at((cycles, instructions): (u64, u64), cx: &mut Context) -> Self {
        let stats = cx.stats();
        Self {
            cycles: cycles.wrapping_sub(stats.polling_cycles),
            instructions: instructions.wrapping_sub(stats.skipped),
            translated: stats.translated,
        }
    }

    /// `cost` is the host nanoseconds of an interpreted instruction, and `shortest` its fewest cycles.
    #[inline]
    pub fn charge(self, counts: (u64, u64), cost: u64, shortest: u64, cx: &mut Context) {
        let end = Self::at(counts, cx);
        let translated = end.translated - self.translated;
        cx.stats().interpreted += end.instructions.wrapping_sub(self.instructions) - translated;
        // By cycles, as a long `MOV` is only one instruction.
        let work = end.cycles.wrapping_sub(self.cycles) / shortest;
        cx.charge(cost * (work.saturating_sub(translated) + translated / TRANSLATION_GAIN));
    }
}
