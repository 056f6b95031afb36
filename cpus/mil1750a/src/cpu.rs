//! The processor's state, and what it does between instructions: interrupts, timers and idling
//! (MIL-STD-1750A, 4.4 and 4.6).
//!
//! The *board* is everything around the processor, and is reached through a [`Bus`]. A *trap flag*
//! marks an address that only the board may access. A *discrete* is the standard's word for a
//! single signal line.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::access::{BoardAccess, DirectAccess, EMPTY_BLOCK_CACHE, MappedAccess, Stop};
use crate::bus::{Bus, FlatMemory};
use crate::execute::{Execution, InstructionWord};
use crate::map::{MemoryMap, Reference};
use crate::model::Model;
use crate::system::System;
use crate::timer::Timer;

/// The interrupts with a fixed meaning, as their bits in the pending and mask registers (table
/// VIII). A lower number has a higher priority.
pub mod interrupt {
    /// Power is failing. This interrupt can be neither masked nor disabled.
    pub const POWER_DOWN: u16 = bit(0);
    /// A bit of the fault register has been set. This interrupt can be masked, but not disabled.
    pub const MACHINE_ERROR: u16 = bit(1);
    /// A floating point result's exponent was too great.
    pub const FLOAT_OVERFLOW: u16 = bit(3);
    /// An integer result did not fit.
    pub const FIXED_OVERFLOW: u16 = bit(4);
    /// The interrupt of `BEX`, which can be neither masked nor disabled.
    pub const EXECUTIVE_CALL: u16 = bit(5);
    /// A floating point result's exponent was too small.
    pub const FLOAT_UNDERFLOW: u16 = bit(6);
    /// Timer A has overflowed.
    pub const TIMER_A: u16 = bit(7);
    /// Timer B has overflowed.
    pub const TIMER_B: u16 = bit(9);

    /// Returns the mask for a bit number. The standard numbers bits from the most significant,
    /// which is bit 0. Only the low four bits of `number` count.
    pub const fn bit(number: u16) -> u16 {
        0x8000 >> (number & 15)
    }
}

/// The interrupts of timers A and B.
const TIMER_INTERRUPTS: [u16; 2] = [interrupt::TIMER_A, interrupt::TIMER_B];

/// The time of one count of timers A and B, in nanoseconds.
const TIMER_PERIODS: [u64; 2] = [10_000, 100_000];

/// The opcode of the input and output instruction.
const XIO_OPCODE: u8 = 0x48;

/// How many unread bytes the console holds. Any more are lost.
const CONSOLE_CAPACITY: usize = 4_096;

/// The whole state of a 1750A, input pins included. Registers have the standard's names, and
/// instants are in nanoseconds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cpu {
    /// The general registers, R0 to R15.
    pub r: [u16; 16],
    /// The instruction counter, which holds the address of the next instruction.
    pub ic: u16,
    /// The status word: the condition status, the processor state and the address state.
    pub sw: u16,
    /// The pending interrupt register.
    pub pi: u16,
    /// The interrupt mask, in which a set bit lets an interrupt through.
    pub mk: u16,
    /// The fault register, which has a bit for each [`Fault`](crate::Fault).
    pub ft: u16,
    /// Interrupts are enabled. Taking one disables them.
    pub interrupts_enabled: bool,
    /// The interrupts that must wait until the next instruction has run.
    pub deferred: u16,
    /// The interrupts whose lines are high, and which therefore stay pending.
    pub levels: u16,
    /// The page registers and memory protection.
    pub map: MemoryMap,
    /// Timers A and B.
    pub timers: [Timer; 2],
    /// The trigger-go discrete: a watchdog output that falls unless software restarts it in time.
    pub go: bool,
    /// When the trigger-go discrete is to fall.
    pub go_deadline: Option<u64>,
    /// The normal power-up discrete, which a reset sets and `RNS` clears.
    pub normal_power_up: bool,
    /// The discrete that allows direct memory access.
    pub dma_enabled: bool,
    /// The discrete outputs, as `OD` last wrote them.
    pub discretes_out: u16,
    /// The discrete inputs, which `RDI` reads.
    pub discretes_in: u16,
    /// The bytes that the console has received and software has not read.
    pub console_in: VecDeque<u8>,
    /// What the processor is in the middle of.
    pub activity: Activity,
    /// How many periods of the clock have run.
    pub cycles: u64,
    /// How many instructions have run.
    pub instructions: u64,
}

/// What the processor is doing between two steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Activity {
    /// It is about to fetch the instruction at IC.
    Running,
    /// It is between two words of the `MOV` whose instruction word this is.
    Moving(u16),
    /// It is in a branch to itself, which takes this many cycles each time round and is not fetched
    /// again.
    Idle(u32),
    /// It has stopped at a `BPT`.
    Breakpoint,
}

impl Cpu {
    /// Creates a processor in the reset state (table VI), with zeros where that is indeterminate.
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
            go_deadline: model.go_deadline(now),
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

    /// Resets the processor. The general registers, the input pins and the counts of cycles and
    /// instructions keep their values.
    pub fn reset(&mut self, model: &Model, now: u64) {
        *self = Self {
            r: self.r,
            pi: self.levels,
            levels: self.levels,
            discretes_in: self.discretes_in,
            cycles: self.cycles,
            instructions: self.instructions,
            ..Self::new(model, now)
        };
    }

    /// Sets bits of the fault register, which makes the machine error interrupt pending (4.4.2.3).
    pub fn set_faults(&mut self, bits: u16) {
        self.ft |= bits;
        if bits != 0 {
            self.pi |= interrupt::MACHINE_ERROR;
        }
    }

    /// Drives the line of interrupt `number`. While the line is high, the interrupt stays pending.
    pub fn set_level(&mut self, number: u16, is_high: bool) {
        if is_high {
            self.levels |= interrupt::bit(number);
        } else {
            self.levels &= !interrupt::bit(number);
        }
        self.pi |= self.levels;
    }

    /// Queues bytes for software to read from the console. Those that do not fit are lost.
    pub fn receive_console(&mut self, bytes: &[u8]) {
        let room = CONSOLE_CAPACITY.saturating_sub(self.console_in.len());
        self.console_in.extend(bytes.iter().take(room));
    }

    /// Clears pending interrupts, except those whose lines are high.
    pub(crate) fn clear_pending(&mut self, interrupts: u16) {
        self.pi = self.pi & !interrupts | self.levels;
    }

    /// Returns the interrupts that would be taken if they were pending (4.6.1.3).
    #[inline]
    fn accepted_interrupts(&self) -> u16 {
        let enabled = if self.interrupts_enabled {
            u16::MAX
        } else {
            interrupt::MACHINE_ERROR
        };
        self.mk & enabled | interrupt::POWER_DOWN | interrupt::EXECUTIVE_CALL
    }

    /// Returns the interrupts that are ready to be taken.
    #[inline]
    pub(crate) fn ready_interrupts(&self) -> u16 {
        self.pi & self.accepted_interrupts() & !self.deferred
    }

    /// Returns the number of the interrupt that the next step takes, if it takes one.
    #[inline]
    pub fn next_interrupt(&self) -> Option<u16> {
        let ready = self.ready_interrupts();
        if ready == 0 || self.activity == Activity::Breakpoint {
            return None;
        }
        Some(ready.leading_zeros() as u16)
    }

    /// Returns whether nothing but the counts will change until an interrupt comes, or the state is
    /// changed from outside.
    #[inline]
    pub fn is_waiting(&self) -> bool {
        match self.activity {
            Activity::Idle(_) => self.ready_interrupts() == 0,
            Activity::Breakpoint => true,
            Activity::Running | Activity::Moving(_) => false,
        }
    }

    /// Returns whether the next thing to do is an ordinary instruction, or the rest of one, which
    /// [`Cpu::run`] can do.
    #[inline]
    pub fn is_running(&self) -> bool {
        matches!(self.activity, Activity::Running | Activity::Moving(_))
            && self.deferred == 0
            && self.ready_interrupts() == 0
    }

    /// Returns whether the processor is idle, and its own timers will not end that.
    pub fn is_asleep(&self) -> bool {
        for (timer, timer_interrupt) in self.timers.iter().zip(TIMER_INTERRUPTS) {
            if timer.is_running() && self.accepted_interrupts() & timer_interrupt != 0 {
                return false;
            }
        }
        matches!(self.activity, Activity::Idle(_)) && self.ready_interrupts() == 0
    }

    /// Returns what the counts of cycles and of instructions will be at `cycle`. An idle processor
    /// does not really run its branch to itself, so this adds each turn of that branch that would
    /// start before `cycle`.
    #[inline]
    pub fn counts_at(&self, cycle: u64) -> (u64, u64) {
        let Activity::Idle(branch_cycles) = self.activity else {
            return (self.cycles, self.instructions);
        };
        let branch_cycles = u64::from(branch_cycles);
        let branches = cycle.saturating_sub(self.cycles).div_ceil(branch_cycles);
        (
            self.cycles + branches * branch_cycles,
            self.instructions + branches,
        )
    }

    /// Makes the processor fetch its next instruction from IC, whatever it was doing.
    pub fn resume(&mut self, now: u64) {
        if self.activity == Activity::Breakpoint {
            for timer in &mut self.timers {
                timer.unfreeze(now);
            }
        }
        self.activity = Activity::Running;
    }

    /// Returns when a timer or the trigger-go counter next runs out. The board calls
    /// [`Cpu::expire_timers`] then.
    #[inline]
    pub fn next_expiry(&self) -> Option<u64> {
        let [timer_a, timer_b] = &self.timers;
        let next_overflow = timer_a.next_overflow().min(timer_b.next_overflow());
        let expiry = next_overflow.min(self.go_deadline.unwrap_or(u64::MAX));
        (expiry != u64::MAX).then_some(expiry)
    }

    /// Makes the interrupt of each timer that has overflowed by `now` pending, and lets the
    /// trigger-go discrete fall if its time has come.
    pub fn expire_timers(&mut self, now: u64) {
        for (timer, timer_interrupt) in self.timers.iter_mut().zip(TIMER_INTERRUPTS) {
            if timer.take_overflow(now) {
                self.pi |= timer_interrupt;
            }
        }
        if self.go_deadline.is_some_and(|deadline| deadline <= now) {
            self.go_deadline = None;
            self.go = false;
        }
    }

    /// Takes an interrupt, or runs one instruction or one word of a `MOV`. At a breakpoint it does
    /// nothing.
    #[inline]
    pub fn step(&mut self, model: &Model, bus: &mut impl Bus) {
        if let Some(number) = self.next_interrupt() {
            System::new(self, model, bus).take_interrupt(number);
            return;
        }
        match self.activity {
            Activity::Breakpoint => {}
            Activity::Idle(branch_cycles) => {
                self.cycles += u64::from(branch_cycles);
                self.instructions += 1;
            }
            Activity::Running | Activity::Moving(_) => {
                self.deferred = 0;
                // Rare instructions, such as I/O, `BEX` and `LST`, are left to `System`.
                if let Err(Stop::System(word)) = self.step_ordinary(model, bus) {
                    System::new(self, model, bus).execute(word);
                }
            }
        }
    }

    /// Runs one ordinary instruction, or one word of a `MOV`, through the board.
    #[inline]
    fn step_ordinary(&mut self, model: &Model, bus: &mut impl Bus) -> Result<(), Stop> {
        let mut board = BoardAccess { bus, model };
        // Most instructions that need the board are `XIO`. Looking for that first spares the time
        // that starting the interpreter takes.
        if self.activity == Activity::Running
            && let Some(word) = board.peek_under(self, self.sw, Reference::Fetch, self.ic)
            && InstructionWord(word).opcode() == XIO_OPCODE
        {
            return Err(Stop::System(word));
        }
        // A budget of one cycle lets exactly one instruction start.
        Execution::run(self, &model.timing, board, 1)
    }

    /// Runs the instructions that start before cycle `until`, for as long as they need only memory
    /// without trap flags. If it stops short of `until`, the next thing to do is a [`Cpu::step`].
    pub fn run(&mut self, model: &Model, memory: FlatMemory<'_>, until: u64) {
        if !self.is_running() {
            return;
        }
        let budget = until.saturating_sub(self.cycles).min(i64::MAX as u64) as i64;
        // The map is bypassed if it changes no address and the memory covers all 64K words. The
        // reason for a stop is not needed: the instruction has changed nothing, and the next step
        // will run it.
        if let Some(words) = memory.words.first_chunk_mut()
            && let Some(traps) = memory.traps.first_chunk()
            && self.map.is_transparent(model, self.sw)
        {
            _ = Execution::run(self, &model.timing, DirectAccess { words, traps }, budget);
        } else {
            let mut cache = EMPTY_BLOCK_CACHE;
            let access = MappedAccess {
                memory,
                model,
                cache: &mut cache,
            };
            _ = Execution::run(self, &model.timing, access, budget);
        }
    }
}
