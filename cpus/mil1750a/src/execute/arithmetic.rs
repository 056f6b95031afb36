//! Fixed and floating point arithmetic on the accumulator `a` (5.55 to 5.95).

use std::cmp::Ordering;

use super::operands::Triple;
use super::{CARRY, Execution, ZERO};
use crate::access::{Access, Outcome};
use crate::cpu::interrupt::FIXED_OVERFLOW;
use crate::float::{Extended, Flagged, Single};

/// A sum or difference, its carry, and whether it overflowed.
pub(super) type Sum<T> = (T, bool, bool);

#[inline(always)]
pub(super) fn sum(a: u16, b: u16) -> Sum<u16> {
    let (result, carry) = a.overflowing_add(b);
    (result, carry, (a as i16).overflowing_add(b as i16).1)
}

/// The carry means that there was no borrow (4.4.2.2).
#[inline(always)]
pub(super) fn difference(a: u16, b: u16) -> Sum<u16> {
    (
        a.wrapping_sub(b),
        a >= b,
        (a as i16).overflowing_sub(b as i16).1,
    )
}

impl<A: Access> Execution<'_, A> {
    #[inline(always)]
    pub(super) fn overflow_if(&mut self, overflowed: bool) {
        if overflowed {
            self.raise(FIXED_OVERFLOW);
        }
    }

    #[inline(always)]
    fn note_sum(&mut self, carry: bool, overflowed: bool) {
        self.cs |= u32::from(carry) * CARRY;
        self.overflow_if(overflowed);
    }

    #[inline(always)]
    pub(super) fn add(&mut self, a: u16, operand: u16) {
        let (result, carry, overflowed) = sum(self.r(a), operand);
        self.load(a, result);
        self.note_sum(carry, overflowed);
    }

    #[inline(always)]
    pub(super) fn subtract(&mut self, a: u16, operand: u16) {
        let (result, carry, overflowed) = difference(self.r(a), operand);
        self.load(a, result);
        self.note_sum(carry, overflowed);
    }

    /// `INCM` and `DECM`.
    #[inline(always)]
    pub(super) fn adjust(
        &mut self,
        address: u16,
        by: u16,
        operation: impl Fn(u16, u16) -> Sum<u16>,
    ) -> Outcome {
        let (result, carry, overflowed) = operation(self.read(address)?, by);
        self.write(address, result)?;
        self.test(result);
        self.note_sum(carry, overflowed);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn add_pair(&mut self, a: u16, operand: i32) {
        let old = self.pair(a);
        let (result, overflowed) = old.overflowing_add(operand);
        self.load_pair(a, result);
        self.note_sum((result as u32) < old as u32, overflowed);
    }

    #[inline(always)]
    pub(super) fn subtract_pair(&mut self, a: u16, operand: i32) {
        let old = self.pair(a);
        let (result, overflowed) = old.overflowing_sub(operand);
        self.load_pair(a, result);
        self.note_sum(old as u32 >= operand as u32, overflowed);
    }

    /// Keeps the low bits of a result that may have overflowed (4.1.4).
    #[inline(always)]
    pub(super) fn load_checked(&mut self, a: u16, (result, overflowed): (i16, bool)) {
        self.load(a, result as u16);
        self.overflow_if(overflowed);
    }

    #[inline(always)]
    pub(super) fn load_pair_checked(&mut self, a: u16, (result, overflowed): (i32, bool)) {
        self.load_pair(a, result);
        self.overflow_if(overflowed);
    }

    #[inline(always)]
    pub(super) fn multiply_short(&mut self, a: u16, operand: u16) {
        self.load_checked(a, (self.r(a) as i16).overflowing_mul(operand as i16));
    }

    #[inline(always)]
    pub(super) fn multiply(&mut self, a: u16, operand: u16) {
        self.load_pair(a, i32::from(self.r(a) as i16) * i32::from(operand as i16));
    }

    #[inline(always)]
    pub(super) fn multiply_pair(&mut self, a: u16, operand: i32) {
        self.load_pair_checked(a, self.pair(a).overflowing_mul(operand));
    }

    #[inline(always)]
    pub(super) fn divide_short(&mut self, a: u16, operand: u16) {
        self.divide_with_remainder(a, (self.r(a) as i16).into(), operand);
    }

    #[inline(always)]
    pub(super) fn divide(&mut self, a: u16, operand: u16) {
        self.divide_with_remainder(a, self.pair(a), operand);
    }

    /// Division by zero gives zeros (4.1.4).
    #[inline(always)]
    fn divide_with_remainder(&mut self, a: u16, dividend: i32, divisor: u16) {
        let divisor = i32::from(divisor as i16);
        let (quotient, remainder) = if divisor == 0 {
            (0, 0)
        } else {
            (
                dividend.wrapping_div(divisor),
                dividend.wrapping_rem(divisor),
            )
        };
        self.set(a + 1, remainder as u16);
        self.load_checked(
            a,
            (
                quotient as i16,
                divisor == 0 || i16::try_from(quotient).is_err(),
            ),
        );
    }

    #[inline(always)]
    pub(super) fn divide_pair(&mut self, a: u16, operand: i32) {
        self.load_pair_checked(
            a,
            if operand == 0 {
                (0, true)
            } else {
                self.pair(a).overflowing_div(operand)
            },
        );
    }

    #[inline(always)]
    pub(super) fn or(&mut self, a: u16, operand: u16) {
        self.load(a, self.r(a) | operand);
    }

    #[inline(always)]
    pub(super) fn and(&mut self, a: u16, operand: u16) {
        self.load(a, self.r(a) & operand);
    }

    #[inline(always)]
    pub(super) fn xor(&mut self, a: u16, operand: u16) {
        self.load(a, self.r(a) ^ operand);
    }

    #[inline(always)]
    pub(super) fn nand(&mut self, a: u16, operand: u16) {
        self.load(a, !(self.r(a) & operand));
    }

    #[inline(always)]
    pub(super) fn compare_word(&mut self, a: u16, operand: u16) {
        self.compare(self.r(a) as i16, operand as i16);
    }

    #[inline(always)]
    pub(super) fn compare_pair(&mut self, a: u16, operand: i32) {
        self.compare(self.pair(a), operand);
    }

    /// 5.92.
    #[inline(always)]
    pub(super) fn compare_limits(&mut self, a: u16, limits: i32) {
        let (value, lower, upper) = (self.r(a) as i16, (limits >> 16) as i16, limits as i16);
        match () {
            () if lower > upper => self.cs = CARRY,
            () if (lower..=upper).contains(&value) => self.cs = ZERO,
            () => self.compare(value, lower),
        }
    }

    #[inline(always)]
    pub(super) fn load_single(&mut self, a: u16, (result, interrupt): Flagged<Single>) {
        self.load_pair(a, result.pack());
        self.raise(interrupt);
    }

    #[inline(always)]
    pub(super) fn single(
        &mut self,
        a: u16,
        operand: i32,
        operation: impl Fn(Single, Single) -> Flagged<Single>,
    ) {
        self.load_single(
            a,
            operation(Single::unpack(self.pair(a)), Single::unpack(operand)),
        );
    }

    #[inline(always)]
    pub(super) fn extended(
        &mut self,
        a: u16,
        operand: Triple,
        operation: impl Fn(Extended, Extended) -> Flagged<Extended>,
    ) {
        let (result, interrupt) =
            operation(Extended::unpack(self.triple(a)), Extended::unpack(operand));
        self.load_triple(a, result.pack());
        self.raise(interrupt);
    }

    #[inline(always)]
    pub(super) fn compare_single(&mut self, a: u16, operand: i32) {
        self.compare(
            Single::unpack(self.pair(a)).compare(Single::unpack(operand)),
            Ordering::Equal,
        );
    }

    #[inline(always)]
    pub(super) fn compare_extended(&mut self, a: u16, operand: Triple) {
        self.compare(
            Extended::unpack(self.triple(a)).compare(Extended::unpack(operand)),
            Ordering::Equal,
        );
    }

    /// On overflow the accumulator keeps its value, and the condition status is set from that (5.85).
    #[inline(always)]
    pub(super) fn fix(&mut self, a: u16, operand: i32) {
        let integer = Single::unpack(operand).to_integer();
        self.load_checked(
            a,
            integer.map_or((self.r(a) as i16, true), |integer| (integer as i16, false)),
        );
    }

    #[inline(always)]
    pub(super) fn fix_extended(&mut self, a: u16, operand: Triple) {
        let integer = Extended::unpack(operand).to_integer();
        self.load_pair_checked(
            a,
            integer.map_or((self.pair(a), true), |integer| (integer, false)),
        );
    }
}
