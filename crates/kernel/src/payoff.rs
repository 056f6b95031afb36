//! Whether threads pay. No estimate knows what else the host is doing, so both ways are timed now and then.

use std::time::Duration;

/// The least host time over which a way is timed.
const SPELL: Duration = Duration::from_millis(2);

/// Spells between trials of the other way. Each trial that it loses makes the pause four times as long.
const FIRST_PAUSE: u32 = 4;
const LONGEST_PAUSE: u32 = 256;

/// The weight of a spell in the running average, which keeps one stall of the host from ending the use of threads.
const WEIGHT: f64 = 0.125;

/// The most of one thread's time that several may take, and still be worth their cores.
const WORTHWHILE: f64 = 0.95;

/// Host nanoseconds of work in an average turn of a cell, below which threads are not even tried.
const LEAST_TURN_COST: u64 = 2_000;

/// What has been done in some host time.
#[derive(Clone, Copy, Default)]
pub(super) struct Effort {
    pub time: Duration,
    /// The cells' own estimate of their work, in host nanoseconds.
    pub cost: u64,
    /// How often a cell was run while threads were not in use.
    pub turns: u64,
}

#[derive(Clone, Copy)]
enum Stage {
    /// With the spells that are left until the next trial.
    Settled(u32),
    /// The workers wake, and the host finds them cores.
    WarmingUp,
    OnTrial,
}

pub(super) struct Payoff {
    prefers_threads: bool,
    stage: Stage,
    pause: u32,
    spell: Effort,
    /// Host time for each unit of cost, lately, of the way that it prefers.
    slowness: Option<f64>,
}

impl Default for Payoff {
    fn default() -> Self {
        Self {
            prefers_threads: false,
            stage: Stage::Settled(0),
            pause: 1,
            spell: Effort::default(),
            slowness: None,
        }
    }
}

impl Payoff {
    pub fn wants_threads(&self) -> bool {
        self.prefers_threads == matches!(self.stage, Stage::Settled(_))
    }

    /// Takes in a slice, which was run as [`Payoff::wants_threads`] said.
    pub fn note(&mut self, slice: Effort) {
        let Effort { time, cost, turns } = self.spell;
        self.spell = Effort {
            time: time + slice.time,
            cost: cost + slice.cost,
            turns: turns + slice.turns,
        };
        if self.spell.time >= SPELL {
            let spell = std::mem::take(&mut self.spell);
            self.stage = self.after(spell);
        }
    }

    fn after(&mut self, spell: Effort) -> Stage {
        let slowness = spell.time.as_secs_f64() / spell.cost.max(1) as f64;
        match self.stage {
            Stage::Settled(left) => {
                let usual = self.slowness.unwrap_or(slowness);
                self.slowness = Some(usual + WEIGHT * (slowness.min(2.0 * usual) - usual));
                match left {
                    1.. => Stage::Settled(left - 1),
                    0 if self.prefers_threads => Stage::OnTrial,
                    0 if spell.cost >= LEAST_TURN_COST * spell.turns => Stage::WarmingUp,
                    0 => Stage::Settled(0),
                }
            }
            Stage::WarmingUp => Stage::OnTrial,
            Stage::OnTrial => {
                let usual = self.slowness.unwrap_or(slowness);
                let (shared, alone) = if self.prefers_threads {
                    (usual, slowness)
                } else {
                    (slowness, usual)
                };
                let threads_pay = shared < WORTHWHILE * alone;
                if threads_pay == self.prefers_threads {
                    self.pause = LONGEST_PAUSE.min(4 * self.pause);
                } else {
                    (self.prefers_threads, self.pause, self.slowness) =
                        (threads_pay, FIRST_PAUSE, Some(slowness));
                }
                Stage::Settled(self.pause)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many of 1,000 slices use threads, where those take `share` of one thread's time.
    fn shared_slices(payoff: &mut Payoff, share: f64, turns: u64) -> usize {
        let slice = |_: &u32| {
            let is_shared = payoff.wants_threads();
            let time = Duration::from_millis(4).mul_f64(if is_shared { share } else { 1.0 });
            payoff.note(Effort {
                time,
                cost: 4_000_000,
                turns: if is_shared { 0 } else { turns },
            });
            is_shared
        };
        (0..1_000).filter(slice).count()
    }

    #[test]
    fn threads_are_used_while_they_pay() {
        let mut payoff = Payoff::default();
        assert!(shared_slices(&mut payoff, 0.6, 100) > 980);
        assert!(shared_slices(&mut payoff, 1.5, 100) < 290);
        assert!(shared_slices(&mut payoff, 1.5, 100) < 20);
        assert!(shared_slices(&mut payoff, 0.6, 100) > 720);
    }

    #[test]
    fn short_turns_start_no_threads() {
        assert_eq!(shared_slices(&mut Payoff::default(), 0.6, 10_000), 0);
    }
}
