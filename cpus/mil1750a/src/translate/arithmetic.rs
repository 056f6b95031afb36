//! Fixed point arithmetic on one word or two, and shifts (5.10 to 5.23, 5.55 to 5.93).

use flatsat_translator::Val;
use flatsat_translator::Width::{I16, I32, I64};

use super::{CARRY, Instruction};
use crate::execute::shifts::Shift;

/// What is done with an accumulator and an operand, which is as long as it unless stated.
#[derive(Clone, Copy)]
pub(super) enum Operation {
    Load,
    Add,
    Subtract,
    Multiply,
    /// To a product of two words.
    MultiplyWide,
    /// With a remainder, if the operand is one word.
    Divide,
    /// Two words by one.
    DivideWide,
    Or,
    And,
    Xor,
    Nand,
    Compare,
}

impl<'e> Instruction<'_, 'e> {
    pub(super) fn fixed(&self, operation: Operation, a: u16, words: &[Val<'e>]) {
        let (count, operand) = (words.len(), self.integer(words));
        let own = || self.integer(&self.registers(a, count as u16));
        let load = |value| self.load_integer(a, count, value);
        match operation {
            Operation::Load => self.load(a, words),
            Operation::Add | Operation::Subtract => self.sum(operation, own(), operand, load),
            Operation::Multiply => {
                self.load_checked(a, count, own().signed(I64) * operand.signed(I64))
            }
            Operation::MultiplyWide => {
                self.load_integer(a, 2, own().signed(I32) * operand.signed(I32))
            }
            Operation::Divide => self.divide(a, count, own(), operand),
            Operation::DivideWide => {
                self.divide(a, 1, self.integer(&self.registers(a, 2)), operand)
            }
            Operation::Or => load(own() | operand),
            Operation::And => load(own() & operand),
            Operation::Xor => load(own() ^ operand),
            Operation::Nand => load(!(own() & operand)),
            Operation::Compare => self.test(own().signed(I64) - operand.signed(I64)),
        }
    }

    /// Adds or subtracts, and has `keep` store and test the result. The carry of a difference means no borrow.
    pub(super) fn sum(
        &self,
        operation: Operation,
        a: Val<'e>,
        b: Val<'e>,
        keep: impl FnOnce(Val<'e>),
    ) {
        let (result, carry, overflow) = if let Operation::Add = operation {
            let result = a + b;
            (result, result.below(a), (a ^ result) & (b ^ result))
        } else {
            let result = a - b;
            (result, a.below(b) ^ 1, (a ^ result) & (a ^ b))
        };
        self.overflow_if(overflow.lt(0));
        keep(result);
        self.e.set(CARRY, carry);
    }

    /// Loads `count` words of an exact result of 64 bits, which overflows if they do not hold it.
    pub(super) fn load_checked(&self, a: u16, count: usize, exact: Val<'e>) {
        self.overflow_if(
            exact
                .to(if count == 1 { I16 } else { I32 })
                .signed(I64)
                .ne(exact),
        );
        self.load_integer(a, count, exact);
    }

    fn divide(&self, a: u16, count: usize, dividend: Val<'e>, divisor: Val<'e>) {
        self.e.give_up_if(divisor.eq(0));
        let (dividend, divisor) = (dividend.signed(I64), divisor.signed(I64));
        let quotient = dividend.quotient(divisor);
        if count == 1 {
            self.set(a + 1, (dividend - quotient * divisor).to(I16));
        }
        self.load_checked(a, count, quotient);
    }

    /// 5.92.
    pub(super) fn compare_limits(&self, a: u16, limits: &[Val<'e>]) {
        let value = self.r(a);
        self.e.give_up_if(limits[0].gt(limits[1]));
        self.test(value.gt(limits[1]) - value.lt(limits[0]));
    }

    /// Shifts `count` registers from RB, by the count in the instruction.
    pub(super) fn shift_fixed(&self, count: u16, kind: Shift, is_left: bool) {
        let (n, places) = (self.word.rb(), i64::from(self.word.ra() + 1));
        let value = self.integer(&self.registers(n, count));
        let result = match kind {
            Shift::Cyclic => value.rotate_left(places),
            _ if is_left => value.to(I32) << places,
            Shift::Logical => value.to(I32) >> places,
            Shift::Arithmetic => value.signed(I32).shr_signed(places),
        };
        self.load_integer(n, count.into(), result);
        self.e.spend(self.extra() * places as u64);
    }

    /// Shifts `count` registers from RA left by RB, or right if that is negative.
    pub(super) fn shift_variable(&self, count: u16, kind: Shift) {
        let (a, bits, places) = (
            self.word.ra(),
            16 * i64::from(count),
            self.r(self.word.rb()).signed(I64),
        );
        let (value, size) = (self.integer(&self.registers(a, count)), places.abs());
        self.e.give_up_if(size.gt(bits));
        self.e
            .spend_varying(size * self.extra() as i64, self.extra() * bits as u64);
        let (signed, is_right) = (value.signed(I64), places.lt(0));
        match kind {
            Shift::Cyclic => self.load_integer(a, count.into(), value.rotate_left(places)),
            Shift::Logical => self.load_integer(
                a,
                count.into(),
                is_right.choose(value.to(I64) >> size, signed << size),
            ),
            Shift::Arithmetic => self.load_checked(
                a,
                count.into(),
                is_right.choose(signed.shr_signed(size), signed << size),
            ),
        }
    }
}
