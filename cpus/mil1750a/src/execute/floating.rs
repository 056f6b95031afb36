//! The floating point instructions, which apply the operations of [`crate::float`] to registers.
//!
//! `ra` is the number of the accumulator's first register. A 32-bit float takes two registers, and
//! an extended one takes three. Every instruction here sets the condition status.
//!
//! To `raise` an interrupt is to make it pending. Numbers such as 4.5.2 are paragraphs of
//! MIL-STD-1750A.

use std::cmp::Ordering;

use super::Execution;
use crate::access::Access;
use crate::float::{Extended, Flagged, Single, Triple};

impl<A: Access> Execution<'_, A> {
    /// Loads a 32-bit result, and raises its overflow or underflow.
    #[inline(always)]
    pub(super) fn load_float(&mut self, ra: u16, result: Flagged<Single>) {
        self.load_pair(ra, result.value.pack());
        self.raise(result.interrupt);
    }

    /// FA, FS, FM and FD: applies `operation` to the accumulator and a 32-bit operand.
    #[inline(always)]
    pub(super) fn apply_float(
        &mut self,
        ra: u16,
        operand: i32,
        operation: impl Fn(Single, Single) -> Flagged<Single>,
    ) {
        let accumulator = Single::unpack(self.register_pair(ra));
        self.load_float(ra, operation(accumulator, Single::unpack(operand)));
    }

    /// EFA, EFS, EFM and EFD: applies `operation` to the accumulator and an extended operand.
    #[inline(always)]
    pub(super) fn apply_extended(
        &mut self,
        ra: u16,
        operand: Triple,
        operation: impl Fn(Extended, Extended) -> Flagged<Extended>,
    ) {
        let accumulator = Extended::unpack(self.register_triple(ra));
        let result = operation(accumulator, Extended::unpack(operand));
        self.load_triple(ra, result.value.pack());
        self.raise(result.interrupt);
    }

    /// FC: compares the accumulator with a 32-bit float. `set_condition` compares its two
    /// arguments, so setting the ordering against `Equal` gives negative, zero or positive.
    #[inline(always)]
    pub(super) fn compare_float(&mut self, ra: u16, operand: i32) {
        let accumulator = Single::unpack(self.register_pair(ra));
        self.set_condition(
            accumulator.compare(Single::unpack(operand)),
            Ordering::Equal,
        );
    }

    /// EFC: compares the accumulator with an extended float, as FC does.
    #[inline(always)]
    pub(super) fn compare_extended(&mut self, ra: u16, operand: Triple) {
        let accumulator = Extended::unpack(self.register_triple(ra));
        self.set_condition(
            accumulator.compare(Extended::unpack(operand)),
            Ordering::Equal,
        );
    }

    /// FIX: converts a float to a 16-bit integer. On overflow the accumulator keeps its value, and
    /// the condition status is set from that (5.85).
    #[inline(always)]
    pub(super) fn float_to_integer(&mut self, ra: u16, operand: i32) {
        let integer = Single::unpack(operand).to_integer();
        let result = match integer {
            Some(integer) => integer as u16,
            None => self.register(ra),
        };
        self.load(ra, result);
        self.raise_overflow_if(integer.is_none());
    }

    /// EFIX: converts an extended float to a 32-bit integer, and overflows as FIX does (5.87).
    #[inline(always)]
    pub(super) fn extended_to_integer(&mut self, ra: u16, operand: Triple) {
        let integer = Extended::unpack(operand).to_integer();
        self.load_pair(ra, integer.unwrap_or(self.register_pair(ra)));
        self.raise_overflow_if(integer.is_none());
    }
}
