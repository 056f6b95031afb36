//! Integer arithmetic and comparisons (MIL-STD-1750A, 5.55 to 5.93).
//!
//! `ra` is the number of the accumulator, or of the first register of a pair. Every instruction
//! here sets the condition status. One that overflows keeps the low bits of its result, and makes
//! the fixed point overflow interrupt pending (4.1.4).
//!
//! A *pair* is two consecutive registers that hold 32 bits. To `load` a register is to set it, and
//! to set the condition status from its new value. An access to memory fails with a [`Stop`] if it
//! meets a fault or must be left to the slower path through the bus.

use super::Execution;
use crate::access::{Access, Stop};
use crate::cpu::interrupt::FIXED_OVERFLOW;
use crate::status_word::condition::{CARRY, ZERO};

/// A one-word sum or difference.
#[derive(Clone, Copy)]
struct Sum {
    result: u16,
    /// For a difference, the carry means that there was no borrow (4.4.2.2).
    carry: bool,
    overflowed: bool,
}

#[inline(always)]
fn sum(left: u16, right: u16) -> Sum {
    let (result, carry) = left.overflowing_add(right);
    let (_, overflowed) = (left as i16).overflowing_add(right as i16);
    Sum {
        result,
        carry,
        overflowed,
    }
}

#[inline(always)]
fn difference(left: u16, right: u16) -> Sum {
    let (result, overflowed) = (left as i16).overflowing_sub(right as i16);
    Sum {
        result: result as u16,
        carry: left >= right,
        overflowed,
    }
}

impl<A: Access> Execution<'_, A> {
    #[inline(always)]
    pub(super) fn raise_overflow_if(&mut self, overflowed: bool) {
        if overflowed {
            self.raise(FIXED_OVERFLOW);
        }
    }

    /// Adds the carry to a condition status that has just been set, and raises any overflow.
    #[inline(always)]
    fn set_carry_and_overflow(&mut self, carry: bool, overflowed: bool) {
        self.condition |= u32::from(carry) * CARRY;
        self.raise_overflow_if(overflowed);
    }

    #[inline(always)]
    fn load_sum(&mut self, ra: u16, sum: Sum) {
        self.load(ra, sum.result);
        self.set_carry_and_overflow(sum.carry, sum.overflowed);
    }

    #[inline(always)]
    fn store_sum(&mut self, address: u16, sum: Sum) -> Result<(), Stop> {
        self.write(address, sum.result)?;
        self.set_condition_from(sum.result);
        self.set_carry_and_overflow(sum.carry, sum.overflowed);
        Ok(())
    }

    /// Loads what one of Rust's `overflowing_` operations returned.
    #[inline(always)]
    pub(super) fn load_overflowing(&mut self, ra: u16, (result, overflowed): (i16, bool)) {
        self.load(ra, result as u16);
        self.raise_overflow_if(overflowed);
    }

    /// Loads a pair with what one of Rust's `overflowing_` operations returned.
    #[inline(always)]
    pub(super) fn load_pair_overflowing(&mut self, ra: u16, (result, overflowed): (i32, bool)) {
        self.load_pair(ra, result);
        self.raise_overflow_if(overflowed);
    }

    /// A: RA + operand -> RA.
    #[inline(always)]
    pub(super) fn add(&mut self, ra: u16, operand: u16) {
        self.load_sum(ra, sum(self.register(ra), operand));
    }

    /// S: RA - operand -> RA.
    #[inline(always)]
    pub(super) fn subtract(&mut self, ra: u16, operand: u16) {
        self.load_sum(ra, difference(self.register(ra), operand));
    }

    /// INCM: adds `amount` to a word in memory.
    #[inline(always)]
    pub(super) fn increment_memory(&mut self, address: u16, amount: u16) -> Result<(), Stop> {
        let old = self.read(address)?;
        self.store_sum(address, sum(old, amount))
    }

    /// DECM: subtracts `amount` from a word in memory.
    #[inline(always)]
    pub(super) fn decrement_memory(&mut self, address: u16, amount: u16) -> Result<(), Stop> {
        let old = self.read(address)?;
        self.store_sum(address, difference(old, amount))
    }

    /// DA: adds 32 bits to a pair.
    #[inline(always)]
    pub(super) fn add_pair(&mut self, ra: u16, operand: i32) {
        let old = self.register_pair(ra);
        let (result, overflowed) = old.overflowing_add(operand);
        let carry = (result as u32) < old as u32;
        self.load_pair(ra, result);
        self.set_carry_and_overflow(carry, overflowed);
    }

    /// DS: subtracts 32 bits from a pair.
    #[inline(always)]
    pub(super) fn subtract_pair(&mut self, ra: u16, operand: i32) {
        let old = self.register_pair(ra);
        let (result, overflowed) = old.overflowing_sub(operand);
        let no_borrow = old as u32 >= operand as u32;
        self.load_pair(ra, result);
        self.set_carry_and_overflow(no_borrow, overflowed);
    }

    /// MS: multiplies RA by a word, with a 16-bit product.
    #[inline(always)]
    pub(super) fn multiply_short(&mut self, ra: u16, operand: u16) {
        self.load_overflowing(
            ra,
            (self.register(ra) as i16).overflowing_mul(operand as i16),
        );
    }

    /// M: multiplies RA by a word, with a 32-bit product in the pair at RA.
    #[inline(always)]
    pub(super) fn multiply(&mut self, ra: u16, operand: u16) {
        self.load_pair(
            ra,
            i32::from(self.register(ra) as i16) * i32::from(operand as i16),
        );
    }

    /// DM: multiplies a pair by 32 bits, with a 32-bit product.
    #[inline(always)]
    pub(super) fn multiply_pair(&mut self, ra: u16, operand: i32) {
        self.load_pair_overflowing(ra, self.register_pair(ra).overflowing_mul(operand));
    }

    /// DV: divides RA by a word.
    #[inline(always)]
    pub(super) fn divide_short(&mut self, ra: u16, operand: u16) {
        self.divide_with_remainder(ra, (self.register(ra) as i16).into(), operand);
    }

    /// D: divides the pair at RA by a word.
    #[inline(always)]
    pub(super) fn divide(&mut self, ra: u16, operand: u16) {
        self.divide_with_remainder(ra, self.register_pair(ra), operand);
    }

    /// Puts the quotient in RA, and the remainder in the next register. Division by zero gives
    /// zeros, and is an overflow (4.1.4).
    #[inline(always)]
    fn divide_with_remainder(&mut self, ra: u16, dividend: i32, divisor: u16) {
        let divisor = i32::from(divisor as i16);
        let mut quotient = 0;
        let mut remainder = 0;
        if divisor != 0 {
            quotient = dividend.wrapping_div(divisor);
            remainder = dividend.wrapping_rem(divisor);
        }
        self.set_register(ra + 1, remainder as u16);
        self.load(ra, quotient as u16);
        self.raise_overflow_if(divisor == 0 || i16::try_from(quotient).is_err());
    }

    /// DD: divides a pair by 32 bits, and keeps no remainder. Division by zero gives zero, and is
    /// an overflow.
    #[inline(always)]
    pub(super) fn divide_pair(&mut self, ra: u16, operand: i32) {
        if operand == 0 {
            self.load_pair(ra, 0);
            self.raise(FIXED_OVERFLOW);
        } else {
            self.load_pair_overflowing(ra, self.register_pair(ra).overflowing_div(operand));
        }
    }

    /// C: compares RA with a word.
    #[inline(always)]
    pub(super) fn compare(&mut self, ra: u16, operand: u16) {
        self.set_condition(self.register(ra) as i16, operand as i16);
    }

    /// DC: compares a pair with 32 bits.
    #[inline(always)]
    pub(super) fn compare_pair(&mut self, ra: u16, operand: i32) {
        self.set_condition(self.register_pair(ra), operand);
    }

    /// CBL: compares RA with a lower and an upper limit (5.92). The condition is negative below
    /// them, zero between them and positive above them, or only carry if they are the wrong way
    /// round.
    #[inline(always)]
    pub(super) fn compare_between_limits(&mut self, ra: u16, limits: i32) {
        let value = self.register(ra) as i16;
        let lower = (limits >> 16) as i16;
        let upper = limits as i16;
        if lower > upper {
            self.condition = CARRY;
        } else if (lower..=upper).contains(&value) {
            self.condition = ZERO;
        } else {
            self.set_condition(value, lower);
        }
    }
}
