//! Emits the host code for integer arithmetic, logic and shifts (MIL-STD-1750A, 5.10 to 5.23 and
//! 5.55 to 5.93).
//!
//! `ra` is the number of the accumulator's first register, and a `length` counts words: one or two.
//! `word.ra()` and `word.rb()` are the instruction's first and second 4-bit fields.
//!
//! A `Val` is a number in the generated code, and an operator on it emits that operation. A method
//! that returns `None` leaves the instruction to the interpreter. So does `give_up_if`, but only
//! when its condition holds as the code runs. To `load` a register is to set it, and to set the
//! condition status from its new value.

use flatsat_translator::Val;
use flatsat_translator::Width::{I16, I32, I64};

use super::operands::{Mode, PAIR, WORD};
use super::{CARRY, InstructionTranslator};
use crate::execute::shifts::Shift;

/// What is done with an accumulator and an operand. They have the same length, unless stated.
#[derive(Clone, Copy)]
pub(super) enum Operation {
    Load,
    Add,
    Subtract,
    Multiply,
    /// Multiplies one word by one word, to a product of two.
    MultiplyWide,
    /// Divides, and keeps the remainder if the operand is one word.
    Divide,
    /// Divides two words by one word, and keeps the remainder.
    DivideWide,
    Or,
    And,
    Xor,
    Nand,
    Compare,
}

/// Which way a shift by a constant goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Left,
    Right,
}

/// A sum or a difference.
struct Sum<'e> {
    result: Val<'e>,
    /// For a difference, the carry means that there was no borrow.
    carry: Val<'e>,
}

impl<'e> InstructionTranslator<'_, 'e> {
    /// Emits an instruction that applies `operation` to RA and its operand.
    pub(super) fn integer_instruction(
        &mut self,
        operation: Operation,
        mode: Mode,
        length: u16,
    ) -> Option<()> {
        let operand = self.operand(mode, length)?;
        self.apply_integer(operation, self.word.ra(), &operand);
        Some(())
    }

    /// Applies `operation` to the accumulator at `ra` and the operand `words`.
    pub(super) fn apply_integer(&self, operation: Operation, ra: u16, words: &[Val<'e>]) {
        let length = words.len() as u16;
        let operand = self.join(words);
        // This is a function, so that an operation that does not read the accumulator emits no
        // read.
        let accumulator = || self.joined_registers(ra, length);
        let load = |result| self.load_integer(ra, length, result);
        match operation {
            Operation::Load => self.load(ra, words),
            Operation::Add => self.load_sum(ra, length, self.sum(accumulator(), operand)),
            Operation::Subtract => {
                self.load_sum(ra, length, self.difference(accumulator(), operand))
            }
            Operation::Multiply => {
                self.load_exact(ra, length, accumulator().signed(I64) * operand.signed(I64));
            }
            Operation::MultiplyWide => {
                self.load_integer(ra, PAIR, accumulator().signed(I32) * operand.signed(I32));
            }
            Operation::Divide => self.divide(ra, length, accumulator(), operand),
            Operation::DivideWide => {
                self.divide(ra, WORD, self.joined_registers(ra, PAIR), operand)
            }
            Operation::Or => load(accumulator() | operand),
            Operation::And => load(accumulator() & operand),
            Operation::Xor => load(accumulator() ^ operand),
            Operation::Nand => load(!(accumulator() & operand)),
            Operation::Compare => {
                self.set_condition_from(accumulator().signed(I64) - operand.signed(I64))
            }
        }
    }

    /// Adds. The sum overflows if its sign differs from those of both operands.
    fn sum(&self, left: Val<'e>, right: Val<'e>) -> Sum<'e> {
        let result = left + right;
        let carry = result.below(left);
        self.give_up_on_overflow(((left ^ result) & (right ^ result)).lt(0));
        Sum { result, carry }
    }

    /// Subtracts. It is an overflow if the operands have different signs, and the result's sign is
    /// not that of `left`.
    fn difference(&self, left: Val<'e>, right: Val<'e>) -> Sum<'e> {
        let result = left - right;
        let carry = left.below(right) ^ 1;
        self.give_up_on_overflow(((left ^ result) & (left ^ right)).lt(0));
        Sum { result, carry }
    }

    fn load_sum(&self, ra: u16, length: u16, sum: Sum<'e>) {
        self.load_integer(ra, length, sum.result);
        self.emitter.set(CARRY, sum.carry);
    }

    /// INCM and DECM: adds 1 to 16 to a word in memory, or subtracts it.
    pub(super) fn adjust_memory(&mut self, operation: Operation) -> Option<()> {
        let address = self.direct_address()?;
        let old = self.read_word(address);
        let amount = self.constant(self.word.ra() + 1);
        let sum = match operation {
            Operation::Add => self.sum(old, amount),
            _ => self.difference(old, amount),
        };
        self.write(address, &[sum.result]);
        self.set_condition_from(sum.result);
        self.emitter.set(CARRY, sum.carry);
        Some(())
    }

    /// Loads `length` words of an exact 64-bit result, which overflows if they do not hold it.
    fn load_exact(&self, ra: u16, length: u16, exact: Val<'e>) {
        let truncated = exact.to(if length == WORD { I16 } else { I32 });
        self.give_up_on_overflow(truncated.signed(I64).ne(exact));
        self.load_integer(ra, length, exact);
    }

    /// ABS and DABS: loads RA with the absolute value of RB.
    pub(super) fn load_absolute(&self, length: u16) {
        let value = self.joined_registers(self.word.rb(), length).signed(I64);
        self.load_exact(self.word.ra(), length, value.abs());
    }

    /// NEG and DNEG: loads RA with the negative of RB.
    pub(super) fn load_negative(&self, length: u16) {
        let value = self.joined_registers(self.word.rb(), length).signed(I64);
        self.load_exact(self.word.ra(), length, -value);
    }

    /// Loads a quotient of `length` words. After one word, the next register gets the remainder.
    fn divide(&self, ra: u16, length: u16, dividend: Val<'e>, divisor: Val<'e>) {
        self.emitter.give_up_if(divisor.eq(0));
        // In 64 bits the host's division cannot overflow.
        let dividend = dividend.signed(I64);
        let divisor = divisor.signed(I64);
        let quotient = dividend.quotient(divisor);
        if length == WORD {
            self.set_register(ra + 1, (dividend - quotient * divisor).to(I16));
        }
        self.load_exact(ra, length, quotient);
    }

    /// CBL: compares RA with a lower and an upper limit (5.92). Limits that are the wrong way round
    /// are left to the interpreter.
    pub(super) fn compare_between_limits(&mut self) -> Option<()> {
        let limits = self.operand(Mode::Direct, PAIR)?;
        let lower = limits[0];
        let upper = limits[1];
        let value = self.register(self.word.ra());
        self.emitter.give_up_if(lower.gt(upper));
        self.set_condition_from(value.gt(upper) - value.lt(lower));
        Some(())
    }

    /// Shifts `length` registers from RB on by a count from 1 to 16, which the instruction's first
    /// field holds as 0 to 15. Only logical shifts go both ways.
    pub(super) fn shift_by_constant(&self, length: u16, kind: Shift, direction: Direction) {
        let rb = self.word.rb();
        let count = self.word.ra() + 1;
        let places = i64::from(count);
        let value = self.joined_registers(rb, length);
        let result = match kind {
            Shift::Logical if direction == Direction::Left => value.to(I32) << places,
            Shift::Logical => value.to(I32) >> places,
            Shift::Arithmetic => value.signed(I32).shr_signed(places),
            Shift::Cyclic => value.rotate_left(places),
        };
        self.load_integer(rb, length, result);
        self.spend_extra_time(count);
    }

    /// Shifts `length` registers from RA on to the left by RB, or to the right if that is negative.
    /// A count that is too great is left to the interpreter.
    pub(super) fn shift_by_register(&self, length: u16, kind: Shift) {
        let ra = self.word.ra();
        let bits = 16 * i64::from(length);
        let places = self.register(self.word.rb()).signed(I64);
        let value = self.joined_registers(ra, length);
        let distance = places.abs();
        self.emitter.give_up_if(distance.gt(bits));
        let cycles_per_place = self.extra_cycles();
        let most_cycles = cycles_per_place * bits as u64;
        self.emitter
            .spend_varying(distance * cycles_per_place as i64, most_cycles);

        let signed = value.signed(I64);
        let goes_right = places.lt(0);
        match kind {
            Shift::Cyclic => self.load_integer(ra, length, value.rotate_left(places)),
            Shift::Logical => {
                let result = goes_right.choose(value.to(I64) >> distance, signed << distance);
                self.load_integer(ra, length, result);
            }
            Shift::Arithmetic => {
                let result = goes_right.choose(signed.shr_signed(distance), signed << distance);
                self.load_exact(ra, length, result);
            }
        }
    }
}
