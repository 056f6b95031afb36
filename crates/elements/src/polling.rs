//! Jumping over polling loops.
//!
//! Within a budget nothing acts on a processor. So one that comes back to a state that it was in, and has left no trace
//! on the way, goes round the same way until the budget ends. Now and then a few instructions are run singly to look for
//! that, at pauses that double for as long as it is in vain.

use flatsat_kernel::{Context, Engine};

/// Instructions between two looks.
const LEAST_PAUSE: u64 = 256;
const LONGEST_PAUSE: u64 = 1 << 20;

/// Instructions in a look, which finds any loop of half as many.
const LOOK: u32 = 64;

/// Traces after which a look is given up. The first turn of a loop may leave some.
const MAX_TRACES: u32 = 3;

/// A processor's state.
pub trait Counted: Clone + PartialEq {
    /// Its cycles and instructions.
    fn counts(&mut self) -> (&mut u64, &mut u64);
}

/// When to look. It changes speed only.
#[derive(Clone, Copy, Default)]
pub struct Polling {
    /// The cycle from which instructions are run singly.
    due: u64,
    pause: u64,
    steps: u32,
    traces: u32,
}

/// A state of this budget that the processor may come back to, and [`Context::traces`] then.
pub type Mark<C> = Option<(C, u64)>;

/// How far a processor may be moved on.
pub struct Bounds {
    /// The cycle before which its instructions must start.
    pub until: u64,
    pub instructions: u64,
    /// The fewest cycles that an instruction takes.
    pub shortest: u64,
}

impl Polling {
    /// The cycle from which it must see each instruction.
    #[inline]
    pub fn due(&self, cx: &Context) -> u64 {
        if cx.engine() == Engine::Interpreter {
            u64::MAX
        } else {
            self.due
        }
    }

    /// To be called after each step from [`Polling::due`] on. `read_clock` says that the step asked for the time.
    #[cold]
    pub fn look<C: Counted>(
        &mut self,
        cpu: &mut C,
        mark: &mut Mark<C>,
        read_clock: bool,
        bounds: Bounds,
        cx: &mut Context,
    ) {
        let (cycles, instructions) = counts(cpu);
        if mark
            .take_if(|(_, traces)| read_clock || *traces != cx.side_effects())
            .is_some()
        {
            self.traces += 1;
        }
        if let Some((earlier, _)) = mark {
            let (then, before) = counts(earlier);
            if is_same_but_for_counts(earlier, cpu) && instructions > before {
                let (turn, length) = (cycles - then, instructions - before);
                let turns =
                    (bounds.until.saturating_sub(cycles) / turn).min(bounds.instructions / length);
                set_counts(cpu, (cycles + turns * turn, instructions + turns * length));
                cx.stats().polling_cycles += turns * turn;
                cx.stats().skipped += turns * length;
                *mark = None;
                // It is likely to be polling still in the next budget.
                let has_paid = turns * length >= LEAST_PAUSE;
                return if has_paid {
                    *self = Self::default()
                } else {
                    self.rest(cycles, bounds.shortest)
                };
            }
        }
        self.steps += 1;
        if self.steps == LOOK || self.traces == MAX_TRACES {
            *mark = None;
            self.rest(cycles, bounds.shortest);
        } else if mark.is_none() || self.steps.is_power_of_two() {
            *mark = Some((cpu.clone(), cx.side_effects()));
        }
    }

    fn rest(&mut self, cycles: u64, shortest: u64) {
        let pause = (2 * self.pause).clamp(LEAST_PAUSE, LONGEST_PAUSE);
        *self = Self {
            due: cycles + pause * shortest,
            pause,
            steps: 0,
            traces: 0,
        };
    }
}

fn counts(cpu: &mut impl Counted) -> (u64, u64) {
    let (cycles, instructions) = cpu.counts();
    (*cycles, *instructions)
}

fn set_counts(cpu: &mut impl Counted, new: (u64, u64)) {
    let (cycles, instructions) = cpu.counts();
    (*cycles, *instructions) = new;
}

fn is_same_but_for_counts<C: Counted>(earlier: &mut C, cpu: &mut C) -> bool {
    let own = counts(earlier);
    set_counts(earlier, counts(cpu));
    let is_same = earlier == cpu;
    set_counts(earlier, own);
    is_same
}
