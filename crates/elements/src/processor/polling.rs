//! Finds polling loops, and jumps over their iterations without running them.
//!
//! A processor is run for a *budget* of cycles, in which nothing outside it can change. So if its
//! core comes back to a state that it was in earlier in the budget, and has had no side effect on
//! the way, it will repeat the same loop until the budget ends. Now and then the run loop steps a
//! few instructions singly to *search* for such a loop. The pause between searches doubles each
//! time that one finds nothing.
//!
//! The *core* is the processor's registers and counts, as plain data that can be copied and
//! compared. A *step* runs a single instruction. A *side effect* is an access that changes, logs or
//! sends something.

use flatsat_kernel::{Context, Engine};

use super::{Core, Counts, StepReport};

/// The bounds on the pause between two searches, in instructions.
const SHORTEST_PAUSE: u64 = 256;
const LONGEST_PAUSE: u64 = 1 << 20;

/// The steps in one search, which finds any loop of up to half as many instructions.
const SEARCH_STEPS: u32 = 64;

/// A search is given up after this many steps with side effects. A loop's first iteration may have
/// some.
const MAX_SIDE_EFFECTS: u32 = 3;

/// When to search, and how far the present search has got.
#[derive(Clone, Copy, Default)]
pub(super) struct PollingDetector {
    /// The cycle at which the next search starts.
    due: u64,
    /// The length of the last pause, in instructions.
    pause: u64,
    steps: u32,
    steps_with_side_effects: u32,
}

/// A *mark* is a state that the core has been in during this budget, and may come back to.
pub(super) struct Mark<C> {
    core: C,
    /// The value of [`Context::side_effects`] at that time.
    side_effects: u64,
}

/// The limits on a jump over the iterations of a polling loop.
pub(super) struct JumpLimits {
    /// The cycle before which its instructions must start.
    pub until: u64,
    /// The most instructions that may be jumped over.
    pub instructions: u64,
    /// The fewest cycles that an instruction takes.
    pub shortest_instruction: u64,
}

impl PollingDetector {
    /// The cycle at which the next search starts, and from which instructions must therefore be
    /// stepped. The engine `Interpreter` never searches.
    #[inline]
    pub fn due(&self, cx: &Context) -> u64 {
        if cx.engine() == Engine::Interpreter {
            u64::MAX
        } else {
            self.due
        }
    }

    /// Examines one step of a search. If the step has completed an iteration of a polling loop, it
    /// jumps the core over as many further iterations as `limits` allow.
    #[cold]
    pub fn after_step<C: Core>(
        &mut self,
        core: &mut C,
        mark: &mut Option<Mark<C>>,
        step: StepReport,
        limits: JumpLimits,
        cx: &mut Context,
    ) {
        let cycles = core.counts().cycles;
        if let Some(earlier) = mark {
            if step.has_read_time || earlier.side_effects != cx.side_effects() {
                *mark = None;
                self.steps_with_side_effects += 1;
            } else if let Some(iteration) = loop_iteration(&mut earlier.core, core) {
                *mark = None;
                let skipped_instructions = jump(core, iteration, &limits, cx);
                if skipped_instructions >= SHORTEST_PAUSE {
                    // The jump has saved more than a search costs. The program is likely to be
                    // polling in the next budget too, so the next search starts at once.
                    *self = Self::default();
                } else {
                    self.pause_from(cycles, &limits);
                }
                return;
            }
        }

        self.steps += 1;
        if self.steps == SEARCH_STEPS || self.steps_with_side_effects == MAX_SIDE_EFFECTS {
            *mark = None;
            self.pause_from(cycles, &limits);
        } else if mark.is_none() || self.steps.is_power_of_two() {
            // Moving the mark at each power of two is Brent's way of finding a cycle.
            *mark = Some(Mark {
                core: core.clone(),
                side_effects: cx.side_effects(),
            });
        }
    }

    /// Ends the search at the cycle `cycles`, and doubles the pause before the next.
    fn pause_from(&mut self, cycles: u64, limits: &JumpLimits) {
        let pause = (2 * self.pause).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
        *self = Self {
            due: cycles + pause * limits.shortest_instruction,
            pause,
            ..Self::default()
        };
    }
}

/// The length of one iteration of a loop, if `core` differs from `earlier` only in its higher
/// counts.
fn loop_iteration<C: Core>(earlier: &mut C, core: &C) -> Option<Counts> {
    let before = earlier.counts();
    let now = core.counts();
    earlier.set_counts(now);
    let is_same_state = earlier == core;
    earlier.set_counts(before);
    if !is_same_state || now.instructions <= before.instructions {
        return None;
    }
    Some(Counts {
        cycles: now.cycles - before.cycles,
        instructions: now.instructions - before.instructions,
    })
}

/// Adds to the core's counts as many whole iterations as the limits allow, and gives the number of
/// instructions in those iterations.
fn jump(core: &mut impl Core, iteration: Counts, limits: &JumpLimits, cx: &mut Context) -> u64 {
    let counts = core.counts();
    let iterations_in_budget = limits.until.saturating_sub(counts.cycles) / iteration.cycles;
    let iterations = iterations_in_budget.min(limits.instructions / iteration.instructions);
    let skipped_cycles = iterations * iteration.cycles;
    let skipped_instructions = iterations * iteration.instructions;
    core.set_counts(Counts {
        cycles: counts.cycles + skipped_cycles,
        instructions: counts.instructions + skipped_instructions,
    });
    cx.count_skipped_iterations(iteration.instructions, iterations);
    cx.stats().polling_cycles += skipped_cycles;
    cx.stats().skipped += skipped_instructions;
    skipped_instructions
}
