//! The processor's state, and what it does between instructions (4.4, 4.6).

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::access::{Board, Direct, Mapped, Stop};
use crate::bus::{Bus, FlatMemory};
use crate::execute::Execution;
use crate::map::MemoryMap;
use crate::model::Model;
use crate::system::System;
use crate::timer::Timer;

/// Interrupts with a fixed meaning, as their bits in PI and MK (table VIII).
pub mod interrupt {
    pub const POWER_DOWN: u16 = bit(0);
    pub const MACHINE_ERROR: u16 = bit(1);
    pub const FLOAT_OVERFLOW: u16 = bit(3);
    pub const FIXED_OVERFLOW: u16 = bit(4);
    pub const EXECUTIVE_CALL: u16 = bit(5);
    pub const FLOAT_UNDERFLOW: u16 = bit(6);
    pub const TIMER_A: u16 = bit(7);
    pub const TIMER_B: u16 = bit(9);

    /// The standard numbers bits from the most significant. Only the low four bits of `number` count.
    pub const fn bit(number: u16) -> u16 {
        0x8000 >> (number & 15)
    }
}

const TIMER_INTERRUPTS: [u16; 2] = [interrupt::TIMER_A, interrupt::TIMER_B];

/// In nanoseconds.
const TIMER_PERIODS: [u64; 2] = [10_000, 100_000];

/// Bytes that the console holds unread. Any more are lost.
const CONSOLE_CAPACITY: usize = 4_096;

/// The whole state of a 1750A, input pins included. Instants are in nanoseconds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cpu {
    pub r: [u16; 16],
    pub ic: u16,
    pub sw: u16,
    pub pi: u16,
    pub mk: u16,
    pub ft: u16,
    pub interrupts_enabled: bool,
    /// Interrupts that wait until the next instruction has run.
    pub deferred: u16,
    /// Interrupts whose lines are high, and which therefore stay pending.
    pub levels: u16,
    pub map: MemoryMap,
    /// Timers A and B.
    pub timers: [Timer; 2],
    /// The trigger-go discrete, and when it is to fall.
    pub go: bool,
    pub go_deadline: Option<u64>,
    pub normal_power_up: bool,
    pub dma_enabled: bool,
    pub discretes_out: u16,
    pub discretes_in: u16,
    pub console_in: VecDeque<u8>,
    pub activity: Activity,
    /// Periods of the clock.
    pub cycles: u64,
    pub instructions: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Activity {
    Running,
    /// Between two words of the `MOV` given.
    Moving(u16),
    /// In a branch to itself, which takes so many cycles a turn and is not fetched again.
    Idle(u32),
    /// Stopped at a `BPT`.
    Breakpoint,
}

impl Cpu {
    /// In the reset state (table VI), with zeros where that is indeterminate.
    pub fn new(model: &Model, now: u64) -> Self {
        Self {
            r: [0; 16],
            ic: 0,
            sw: 0,
            pi: 0,
            mk: 0,
            ft: 0,
            interrupts_enabled: false,
            deferred: 0,
            levels: 0,
            map: MemoryMap::new(model),
            timers: TIMER_PERIODS.map(|period| Timer::new(period, now)),
            go: true,
            go_deadline: model.go_timeout.map(|timeout| now.saturating_add(timeout)),
            normal_power_up: true,
            dma_enabled: false,
            discretes_out: 0,
            discretes_in: 0,
            console_in: VecDeque::new(),
            activity: Activity::Running,
            cycles: 0,
            instructions: 0,
        }
    }

    /// The general registers, the input pins and the counts outlast a reset.
    pub fn reset(&mut self, model: &Model, now: u64) {
        let Self {
            r,
            levels,
            discretes_in,
            cycles,
            instructions,
            ..
        } = *self;
        *self = Self {
            r,
            pi: levels,
            levels,
            discretes_in,
            cycles,
            instructions,
            ..Self::new(model, now)
        };
    }

    /// Sets bits of the fault register, which is a machine error (4.4.2.3).
    pub fn set_faults(&mut self, bits: u16) {
        self.ft |= bits;
        if bits != 0 {
            self.pi |= interrupt::MACHINE_ERROR;
        }
    }

    pub fn set_level(&mut self, number: u16, high: bool) {
        let bit = interrupt::bit(number);
        self.levels = if high {
            self.levels | bit
        } else {
            self.levels & !bit
        };
        self.pi |= self.levels;
    }

    pub fn receive_console(&mut self, bytes: &[u8]) {
        self.console_in.extend(
            bytes
                .iter()
                .take(CONSOLE_CAPACITY.saturating_sub(self.console_in.len())),
        );
    }

    pub(crate) fn clear_pending(&mut self, bits: u16) {
        self.pi = self.pi & !bits | self.levels;
    }

    /// The interrupts that would be taken if they were pending (4.6.1.3).
    #[inline]
    fn accepted(&self) -> u16 {
        let enabled = if self.interrupts_enabled {
            u16::MAX
        } else {
            interrupt::MACHINE_ERROR
        };
        self.mk & enabled | interrupt::POWER_DOWN | interrupt::EXECUTIVE_CALL
    }

    /// The interrupts that are ready to be taken.
    #[inline]
    pub(crate) fn requests(&self) -> u16 {
        self.pi & self.accepted() & !self.deferred
    }

    /// The number of the interrupt that the next step takes.
    #[inline]
    pub fn next_interrupt(&self) -> Option<u16> {
        (self.requests() != 0 && self.activity != Activity::Breakpoint)
            .then(|| self.requests().leading_zeros() as u16)
    }

    /// Whether nothing but the counts will change until an interrupt comes or somebody intervenes.
    #[inline]
    pub fn is_waiting(&self) -> bool {
        match self.activity {
            Activity::Idle(_) => self.requests() == 0,
            activity => activity == Activity::Breakpoint,
        }
    }

    /// Whether the next thing is an instruction like any other, or the rest of one.
    #[inline]
    pub fn is_running(&self) -> bool {
        matches!(self.activity, Activity::Running | Activity::Moving(_))
            && self.deferred | self.requests() == 0
    }

    /// Whether it is idle, and its own timers will not end that.
    pub fn is_asleep(&self) -> bool {
        let will_interrupt =
            |(timer, bit): (&Timer, u16)| timer.is_running() && self.accepted() & bit != 0;
        matches!(self.activity, Activity::Idle(_))
            && self.requests() == 0
            && !self.timers.iter().zip(TIMER_INTERRUPTS).any(will_interrupt)
    }

    /// The counts of cycles and instructions, once an idle processor has made the turns that start before `cycle`.
    pub fn counts_at(&self, cycle: u64) -> (u64, u64) {
        let Activity::Idle(turn) = self.activity else {
            return (self.cycles, self.instructions);
        };
        let turns = cycle.saturating_sub(self.cycles).div_ceil(turn.into());
        (
            self.cycles + turns * u64::from(turn),
            self.instructions + turns,
        )
    }

    /// Makes it fetch its next instruction from IC, whatever it was doing.
    pub fn resume(&mut self, now: u64) {
        if self.activity == Activity::Breakpoint {
            self.timers
                .iter_mut()
                .for_each(|timer| timer.set_frozen(false, now));
        }
        self.activity = Activity::Running;
    }

    /// When a timer or the trigger-go counter next runs out. The board calls [`Cpu::expire_timers`] then.
    pub fn next_expiry(&self) -> Option<u64> {
        self.timers
            .iter()
            .filter_map(Timer::next_overflow)
            .chain(self.go_deadline)
            .min()
    }

    pub fn expire_timers(&mut self, now: u64) {
        for (timer, bit) in self.timers.iter_mut().zip(TIMER_INTERRUPTS) {
            if timer.take_overflow(now) {
                self.pi |= bit;
            }
        }
        if self
            .go_deadline
            .take_if(|deadline| *deadline <= now)
            .is_some()
        {
            self.go = false;
        }
    }

    /// Takes an interrupt, or runs one instruction or one word of a `MOV`. At a breakpoint it does nothing.
    pub fn step(&mut self, model: &Model, bus: &mut impl Bus) {
        let requests = self.requests();
        match self.activity {
            Activity::Breakpoint => {}
            _ if requests != 0 => {
                System::new(self, model, bus).interrupt(requests.leading_zeros() as u16)
            }
            Activity::Idle(_) => (self.cycles, self.instructions) = self.counts_at(self.cycles + 1),
            Activity::Running | Activity::Moving(_) => {
                self.deferred = 0;
                if let Err(Stop::System(word)) =
                    Execution::run(self, &model.timing, Board { bus, model }, 1)
                {
                    System::new(self, model, bus).execute(word);
                }
            }
        }
    }

    /// Runs the instructions that start before cycle `until`, for as long as they need only untrapped memory.
    /// Where it stops short of `until`, the next thing to do is a [`Cpu::step`].
    pub fn run(&mut self, model: &Model, FlatMemory { words, traps }: FlatMemory<'_>, until: u64) {
        if !self.is_running() {
            return;
        }
        let budget = until.saturating_sub(self.cycles).min(i64::MAX as u64) as i64;
        // Whatever stopped it has changed nothing, and will stop the step too.
        let _ = match (words.first_chunk_mut(), traps.first_chunk()) {
            (Some(words), Some(traps)) if self.map.is_transparent(model, self.sw) => {
                Execution::run(self, &model.timing, Direct { words, traps }, budget)
            }
            _ => {
                let (memory, translations) = (FlatMemory { words, traps }, &mut [[0; _]; _]);
                Execution::run(
                    self,
                    &model.timing,
                    Mapped {
                        memory,
                        model,
                        translations,
                    },
                    budget,
                )
            }
        };
    }
}
