//! The figures that decide when code is hot enough to be translated.
//!
//! Translation is paid for beforehand. Each interpreted instruction earns one *credit*, and a
//! region costs about as many credits as the interpreter would run instructions in the time that
//! the region takes to compile. So a short run compiles nothing, and no program, however it
//! rewrites itself, spends much longer being translated than being interpreted.
//!
//! A *region* is one host function that is compiled from the emulated program. Before that, the
//! code is *traced*: run one instruction at a time, to record the paths that it takes.

/// How often code must have run before it is translated. It changes speed only, and never a result.
#[derive(Clone, Copy, Debug)]
pub struct Thresholds {
    /// The instructions that are interpreted before any code is looked at.
    pub(crate) warm_up: u64,
    /// The instructions that are interpreted from an address before it is traced.
    pub(crate) heat: u64,
    /// The instructions that are traced from an address before it is compiled.
    pub(crate) trace: u64,
    /// Tracing may be cut short, as when a run ends. Each attempt counts as at least this many
    /// instructions towards `trace`.
    pub(crate) shortest_trace: u64,
    /// The credits that any region costs.
    pub(crate) region_cost: u64,
    /// The credits that each instruction adds to the cost of its region.
    pub(crate) instruction_cost: u64,
}

impl Thresholds {
    /// Translates code once that is likely to save time.
    pub const DEFAULT: Self = Self {
        warm_up: 500_000,
        heat: 30_000,
        trace: 8_192,
        shortest_trace: 64,
        region_cost: 100_000,
        instruction_cost: 10_000,
    };

    /// Translates whatever has run once. This is slow, and is for testing the translator.
    pub const EAGER: Self = Self {
        warm_up: 0,
        heat: 0,
        trace: 40,
        shortest_trace: 40,
        region_cost: 0,
        instruction_cost: 0,
    };

    pub(crate) fn is_eager(&self) -> bool {
        self.heat == 0
    }
}
