//! The figures that decide when code is hot enough to be translated.
//!
//! Translation is paid for beforehand. Each interpreted instruction earns one *credit*, and a
//! region costs about as many credits as the interpreter would run instructions in the time that
//! the region takes to compile. Code is compiled only once it has earned its own price. So a short
//! run compiles nothing. [`crate::budget`] also limits the time that all regions take together.
//!
//! A *region* is one host function that is compiled from the emulated program. Code that no region
//! covers is *cold*. To find what is worth compiling, a sample of the cold code is *traced*: run
//! one instruction at a time, to record the paths that it takes.

use crate::host::Effort;
use crate::jump_table::{HASH_FACTOR, HASH_SHIFT};

/// An instruction costs this many times less if it is compiled in the background. The guest's
/// thread still has to plan its region, and to write the function.
const BACKGROUND_DISCOUNT: u64 = 3;

/// An instruction costs this percentage of the full price if its code is not optimised.
const QUICK_PERCENTAGE: u64 = 67;

/// After a choice, the next waits for the price of one instruction for every so many hot ones.
const INSTRUCTIONS_PER_WAIT: u64 = 12;

/// Tracing is slow, and code that stays cold for long is large or rare. So traces grow further apart
/// by one interval each time that so many intervals have passed, up to the greatest weight.
const INTERVALS_PER_TRACE_WEIGHT: u64 = 128;
const MAX_TRACE_WEIGHT: u64 = 8;

/// A smaller region is left too often, so one of this size is compiled even if the budget does not
/// cover all of its price.
const MIN_AFFORDABLE_SIZE: u64 = 384;

/// How often code must have run before it is translated. It changes speed only, and never a result.
#[derive(Clone, Copy, Debug)]
pub struct Thresholds {
    /// The credits that are earned before anything is compiled.
    pub(crate) warm_up: u64,
    /// The credits that may be spent on compiling from the start. They are enough for a program's
    /// busiest loops, and take about as long as starting a process does.
    pub(crate) allowance: u64,
    /// The credits that cold code earns between two traces of weight 1.
    pub(crate) trace_interval: u64,
    /// The instructions in one trace.
    pub(crate) trace_length: u32,
    /// How often an instruction must have been traced to be hot, by the weights of the traces.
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
        allowance: 2_000_000,
        trace_interval: 8_000,
        trace_length: 128,
        heat: 16,
        region_size: 1_536,
        region_cost: 100_000,
        instruction_cost: 6_000,
        waste_interval: 10_007,
    };

    /// Decides as the default does, but for programs and runs that are far smaller. This is for
    /// testing the translator.
    pub const SCALED_DOWN: Self = Self {
        warm_up: 1_000,
        allowance: 2_000,
        trace_interval: 128,
        trace_length: 32,
        heat: 4,
        region_size: 96,
        region_cost: 100,
        instruction_cost: 60,
        waste_interval: 1_009,
    };

    /// Translates whatever has run once. This is slow, and is for testing the translator.
    pub const EAGER: Self = Self {
        warm_up: 0,
        allowance: 1,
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

    /// The number of intervals between two traces, once so many credits have been earned.
    #[inline]
    pub(crate) fn trace_weight(&self, credits_earned: u64) -> u32 {
        if self.is_eager() {
            return 1;
        }
        let intervals = credits_earned / self.trace_interval;
        (1 + intervals / INTERVALS_PER_TRACE_WEIGHT).min(MAX_TRACE_WEIGHT) as u32
    }

    /// The credits that will have been earned when the trace after the present one is due.
    pub(crate) fn next_trace(&self, credits_earned: u64) -> u64 {
        let weight = u64::from(self.trace_weight(credits_earned));
        let next = credits_earned + weight * self.trace_interval;
        if weight == 1 {
            return next;
        }
        // Evenly spaced traces could keep step with the program's frame, and never see some of it.
        let scrambled = credits_earned.wrapping_mul(HASH_FACTOR) >> HASH_SHIFT;
        next - self.trace_interval / 2 + scrambled % self.trace_interval
    }

    /// The fewest credits between two choices among so many hot instructions. It keeps the time for
    /// choosing a small part of the whole.
    pub(crate) fn wait_after_choice(&self, hot_instructions: usize) -> u64 {
        hot_instructions as u64 * self.instruction_cost / INSTRUCTIONS_PER_WAIT
    }

    /// The credits that one instruction stands for in a trace of weight 1.
    pub(crate) fn credits_per_sample(&self) -> u64 {
        self.trace_interval / u64::from(self.trace_length)
    }

    /// The credits that a region of so many instructions costs.
    pub(crate) fn price(&self, instructions: usize, effort: Effort, is_in_background: bool) -> u64 {
        self.region_cost + self.instruction_price(effort, is_in_background) * instructions as u64
    }

    /// The most instructions in a region for which so many credits may be spent.
    pub(crate) fn affordable_size(&self, credits: u64, is_in_background: bool) -> usize {
        let instruction_price = self.instruction_price(Effort::Quick, is_in_background);
        let size = (credits / instruction_price.max(1)).max(MIN_AFFORDABLE_SIZE);
        size.min(self.region_size as u64) as usize
    }

    fn instruction_price(&self, effort: Effort, is_in_background: bool) -> u64 {
        let price = match effort {
            Effort::Full => self.instruction_cost,
            Effort::Quick => self.instruction_cost * QUICK_PERCENTAGE / 100,
        };
        if is_in_background {
            price / BACKGROUND_DISCOUNT
        } else {
            price
        }
    }
}
