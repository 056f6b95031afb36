//! The interpreter's loop. It holds the one definition of each ordinary instruction, whichever way
//! that reaches memory. Interrupts, I/O and privileged instructions are in [`crate::system`].
//!
//! A fast run works on *flat memory*, a plain array, and cannot reach the *board*, which is
//! everything else around the processor. An access then *declines* an instruction that needs the
//! board, and the caller runs it again with the board. So an instruction makes all its reads, and
//! checks all its writes, before it changes anything.
//!
//! Everything is inlined into one loop, so that the fields of [`Execution`] stay in the host's
//! registers.
//!
//! Numbers such as 4.5.2 are paragraphs of MIL-STD-1750A.

mod arithmetic;
mod bits;
mod decode;
mod floating;
mod instrumented;
mod jumps;
mod operands;
pub(crate) mod shared_opcodes;
pub(crate) mod shifts;
mod transfers;

pub use self::instrumented::register;
use crate::access::{Access, Stop};
use crate::assembler::opcodes::FIRST_BASE;
use crate::cpu::{Activity, Cpu};
use crate::status_word::condition::{NEGATIVE, POSITIVE, ZERO};
use crate::status_word::{BELOW_CONDITION, CONDITION_SHIFT};
use crate::timing::{MOV_SLOT, Timing};

/// The instruction that does nothing. The other words with its opcode are `BPT`, or illegal.
pub(crate) const NOP: u16 = 0xFF00;

/// An instruction's first word: an 8-bit opcode and two 4-bit fields (4.2).
#[derive(Clone, Copy)]
pub(crate) struct InstructionWord(pub u16);

impl InstructionWord {
    #[inline(always)]
    pub fn opcode(self) -> u8 {
        (self.0 >> 8) as u8
    }

    /// Returns the first field. It is mostly the accumulator RA, and otherwise a bit number, a
    /// count or a condition.
    #[inline(always)]
    pub fn ra(self) -> u16 {
        self.0 >> 4 & 15
    }

    /// Returns the second field. It is mostly the operand register RB or the index register RX, and
    /// otherwise a small constant or an opcode extension.
    #[inline(always)]
    pub fn rb(self) -> u16 {
        self.0 & 15
    }

    /// Returns the number of the base register, which the opcode's two low bits select.
    #[inline(always)]
    pub fn base_register(self) -> u16 {
        FIRST_BASE | u16::from(self.opcode() & 3)
    }

    /// Returns how many registers lie from RA up to RB, wrapping around after R15.
    #[inline(always)]
    pub fn registers_from_ra_to_rb(self) -> u16 {
        (self.rb().wrapping_sub(self.ra()) & 15) + 1
    }
}

/// A run of instructions, with copies of the busiest registers.
pub(crate) struct Execution<'a, A> {
    cpu: &'a mut Cpu,
    timing: &'a Timing,
    access: A,
    /// The instruction counter, which is written back to `cpu` when the run ends.
    ic: u16,
    /// The condition status, as a number of four bits. It is written back to `cpu` when the run
    /// ends.
    condition: u32,
    /// The cycles left in which an instruction may start.
    budget: i64,
    /// The cycles that were taken from the budget to end the run early, and so were not spent.
    unspent_cycles: i64,
    completed_instructions: u64,
}

impl<'a, A: Access> Execution<'a, A> {
    #[inline(always)]
    fn new(cpu: &'a mut Cpu, timing: &'a Timing, access: A, budget: i64) -> Self {
        Self {
            ic: cpu.ic,
            condition: u32::from(cpu.sw >> CONDITION_SHIFT),
            cpu,
            timing,
            access,
            budget,
            unspent_cycles: 0,
            completed_instructions: 0,
        }
    }

    /// Runs the instructions that start within `budget` cycles, until one of them stops or makes an
    /// interrupt ready.
    #[inline(never)]
    pub fn run(cpu: &'a mut Cpu, timing: &'a Timing, access: A, budget: i64) -> Result<(), Stop> {
        let mut execution = Self::new(cpu, timing, access, budget);
        let outcome = loop {
            match execution
                .continue_move()
                .and_then(|()| execution.run_instructions())
            {
                // A `MOV` has begun, so go round to continue it.
                Err(Stop::Unfinished) => {}
                outcome => break outcome,
            }
        };
        execution.finish(budget);
        outcome
    }

    /// Brings the processor up to date at the end of a run that began with `budget`.
    #[inline(always)]
    fn finish(&mut self, budget: i64) {
        self.write_back_registers();
        self.cpu.cycles += (budget - self.unspent_cycles - self.budget) as u64;
        self.cpu.instructions += self.completed_instructions;
    }

    #[inline(always)]
    fn write_back_registers(&mut self) {
        self.cpu.ic = self.ic;
        self.cpu.sw = (self.condition as u16) << CONDITION_SHIFT | self.cpu.sw & BELOW_CONDITION;
    }

    /// Runs instructions while there is budget. After a stop, IC is at the stopped instruction.
    #[inline(always)]
    fn run_instructions(&mut self) -> Result<(), Stop> {
        while self.budget > 0 {
            let start = self.ic;
            match self.fetch_and_execute() {
                Ok(cycles) => self.complete_instruction(cycles),
                // An instruction that meets a fault is over, and the next one follows.
                Err(Stop::Aborted) => self.complete_instruction(self.timing.aborted()),
                Err(stop) => {
                    std::hint::cold_path();
                    self.ic = start;
                    return Err(stop);
                }
            }
        }
        Ok(())
    }

    /// Runs the instruction at IC. Returns its base time in cycles.
    #[inline(always)]
    fn fetch_and_execute(&mut self) -> Result<u32, Stop> {
        let word = InstructionWord(self.fetch()?);
        self.execute(word)?;
        Ok(self.timing.base(word.opcode().into()))
    }

    /// Goes on with a `MOV` that has begun, if there is one, until it ends or the budget does.
    #[inline(always)]
    fn continue_move(&mut self) -> Result<(), Stop> {
        let Activity::Moving(word) = self.cpu.activity else {
            return Ok(());
        };
        while self.budget > 0 {
            match self.move_word(InstructionWord(word)) {
                Ok(words_left) if words_left > 0 => continue,
                // The base time was spent when the move began.
                Ok(_) => self.complete_instruction(0),
                // A fault ends the move, and takes the time of one word.
                Err(Stop::Aborted) => self.complete_instruction(self.timing.extra(MOV_SLOT)),
                Err(stop) => return Err(stop),
            }
            self.cpu.activity = Activity::Running;
            self.ic = self.ic.wrapping_add(1);
            break;
        }
        Ok(())
    }

    #[inline(always)]
    fn complete_instruction(&mut self, cycles: u32) {
        self.budget -= i64::from(cycles);
        self.completed_instructions += 1;
    }

    /// Spends the base time of a *slot*, which is an instruction's index in the timing table.
    #[inline(always)]
    fn spend_base_time(&mut self, slot: u16) {
        self.budget -= i64::from(self.timing.base(slot));
    }

    /// Spends the instruction's extra time `count` times: for words moved, places shifted or a
    /// branch taken.
    #[inline(always)]
    fn spend_extra_time(&mut self, word: InstructionWord, count: u16) {
        self.budget -= i64::from(self.timing.extra(word.opcode().into())) * i64::from(count);
    }

    /// Makes interrupts pending, and ends the run after this instruction if one is to be taken
    /// (4.6.1.3).
    #[inline(always)]
    fn raise(&mut self, interrupts: u16) {
        if interrupts != 0 {
            std::hint::cold_path();
            self.cpu.pi |= interrupts;
            if self.cpu.ready_interrupts() != 0 {
                self.unspent_cycles += self.budget;
                self.budget = 0;
            }
        }
    }

    /// Sets the condition status to positive, zero or negative as `left` is greater than, equal to
    /// or less than `right`, and clears the carry.
    #[inline(always)]
    fn set_condition<T: Ord>(&mut self, left: T, right: T) {
        // Arithmetic takes the place of branches, which the host would often mispredict.
        let if_greater = u32::from(left > right) * (POSITIVE - ZERO);
        let if_less = u32::from(left < right) * (ZERO - NEGATIVE);
        self.condition = ZERO + if_greater - if_less;
    }

    /// Sets the condition status from the sign of a one-word result.
    #[inline(always)]
    fn set_condition_from(&mut self, result: u16) {
        self.set_condition(result as i16, 0);
    }
}
