//! Limits the time that is spent on compiling, so that no run is much slower than if interpreted.
//!
//! Time is reckoned in *credits*, of which an interpreted instruction takes one. In a large program
//! with no hot spot, all the code becomes worth compiling at about the same moment. To compile it
//! all then would double the time of a run that ended just afterwards. So compiling may take only a
//! small share of the time that has gone on interpreting, and the time that translated code has
//! saved. Each piece that is compiled thus pays for the next.

use crate::thresholds::Thresholds;

/// Compiling may take one credit for every so many that go on interpreting.
const INTERPRETED_PER_CREDIT: u64 = 20;

/// One region may overdraw the budget by one credit for every so many that the program has run.
/// Without that, regions would be compiled as soon as they could be, and would all be small.
const RUN_PER_OVERDRAWN_CREDIT: u64 = 40;

/// A translated instruction is taken to save so many quarters of a credit.
const QUARTERS_SAVED: u64 = 3;

#[derive(Default)]
pub(crate) struct Budget {
    /// The credits that have gone on interpreting.
    pub interpreted: u64,
    /// The number of instructions that have run as host code.
    pub translated: u64,
    /// The credits that have gone on compiling.
    pub spent: u64,
}

impl Budget {
    /// The credits that may be spent now. A debt counts as none.
    pub fn balance(&self, thresholds: &Thresholds) -> u64 {
        let share = self.interpreted / INTERPRETED_PER_CREDIT;
        let saved = self.translated / 4 * QUARTERS_SAVED;
        (thresholds.allowance + share + saved).saturating_sub(self.spent)
    }

    /// The most credits that one region may take, provided that there is no debt.
    pub fn limit_for_region(&self, thresholds: &Thresholds) -> u64 {
        self.balance(thresholds) + (self.interpreted + self.translated) / RUN_PER_OVERDRAWN_CREDIT
    }
}
