//! The figures that decide when code is hot enough to be translated.
//!
//! Translation is paid for beforehand. Each interpreted instruction earns one *credit*, and a
//! region costs about as many credits as the interpreter would run instructions in the time that
//! the region takes to compile. Code is compiled only once it has earned its own price. So a short
//! run compiles nothing, and no program, however it rewrites itself, spends much longer being
//! translated than being interpreted.
//!
//! A *region* is one host function that is compiled from the emulated program. Code that no region
//! covers is *cold*. To find what is worth compiling, a sample of the cold code is *traced*: run
//! one instruction at a time, to record the paths that it takes.

/// An instruction costs this many times less if it is compiled in the background. The guest's
/// thread still has to plan its region, and to write the function.
const BACKGROUND_DISCOUNT: u64 = 3;

/// How often code must have run before it is translated. It changes speed only, and never a result.
#[derive(Clone, Copy, Debug)]
pub struct Thresholds {
    /// The credits that are earned before anything is compiled.
    pub(crate) warm_up: u64,
    /// The credits that cold code earns between two traces.
    pub(crate) trace_interval: u64,
    /// The instructions in one trace.
    pub(crate) trace_length: u32,
    /// How often an instruction must have been traced to be hot.
    pub(crate) heat: u32,
    /// The most instructions in a region. The time to compile one grows faster than its size.
    pub(crate) region_size: usize,
    /// The credits that any region costs.
    pub(crate) region_cost: u64,
    /// The credits that each instruction adds to the cost of its region.
    pub(crate) instruction_cost: u64,
    /// Regions waste time by jumping to each other, and by leaving accesses to the interpreter.
    /// Each time that they have wasted so many credits, the region that ran last is blamed for all.
    pub(crate) waste_interval: u64,
}

impl Thresholds {
    /// Translates code once that is likely to save time.
    pub const DEFAULT: Self = Self {
        warm_up: 500_000,
        trace_interval: 8_000,
        trace_length: 128,
        heat: 16,
        region_size: 1_536,
        region_cost: 100_000,
        instruction_cost: 6_000,
        waste_interval: 10_007,
    };

    /// Translates whatever has run once. This is slow, and is for testing the translator.
    pub const EAGER: Self = Self {
        warm_up: 0,
        trace_interval: 0,
        trace_length: 1,
        heat: 1,
        region_size: 64,
        region_cost: 0,
        instruction_cost: 0,
        waste_interval: 200,
    };

    #[inline]
    pub(crate) fn is_eager(&self) -> bool {
        self.trace_interval == 0
    }

    /// The credits that one traced instruction stands for.
    pub(crate) fn credits_per_sample(&self) -> u64 {
        self.trace_interval / u64::from(self.trace_length)
    }

    /// The credits that a region of so many instructions costs.
    pub(crate) fn price(&self, instructions: usize, is_in_background: bool) -> u64 {
        let discount = if is_in_background {
            BACKGROUND_DISCOUNT
        } else {
            1
        };
        self.region_cost + self.instruction_cost * instructions as u64 / discount
    }
}
