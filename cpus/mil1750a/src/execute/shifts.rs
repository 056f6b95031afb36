//! Shifts of one register or a pair (MIL-STD-1750A, 5.10 to 5.23). `BITS` is 16 for one register,
//! and 32 for a pair.
//!
//! `word.ra()` and `word.rb()` are the instruction's first and second 4-bit fields, which mostly
//! name the registers RA and RB. To `load` a register is to set it, and to set the condition status
//! from its new value.

use super::{Execution, InstructionWord};
use crate::access::Access;
use crate::cpu::interrupt::FIXED_OVERFLOW;

/// What a shift puts in the bits that it vacates.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shift {
    /// Zeros.
    Logical,
    /// Copies of the sign in a shift to the right, and zeros in a shift to the left.
    Arithmetic,
    /// The bits that leave at the other end.
    Cyclic,
}

// The sign of a shift's count in each direction.
pub(super) const LEFT: i32 = 1;
pub(super) const RIGHT: i32 = -1;

impl<A: Access> Execution<'_, A> {
    /// Shifts the register or pair at `register` left by `places`, or right if that is negative.
    #[inline(always)]
    fn shift<const BITS: u32>(
        &mut self,
        word: InstructionWord,
        register: u16,
        kind: Shift,
        places: i32,
    ) {
        let signed = if BITS == 16 {
            i64::from(self.register(register) as i16)
        } else {
            i64::from(self.register_pair(register))
        };
        let unsigned = signed as u64 & ((1 << BITS) - 1);
        let distance = places.unsigned_abs();
        let result = match kind {
            Shift::Cyclic => {
                // Any rotation is a shift to the right of two copies side by side.
                let places_right = places.wrapping_neg() as u32 % BITS;
                (unsigned << BITS | unsigned) >> places_right
            }
            Shift::Logical | Shift::Arithmetic if places >= 0 => unsigned << distance,
            Shift::Logical => unsigned >> distance,
            Shift::Arithmetic => (signed >> distance) as u64,
        };
        if BITS == 16 {
            self.load(register, result as u16);
        } else {
            self.load_pair(register, result as i32);
        }
        self.spend_extra_time(word, distance as u16);
        if kind == Shift::Arithmetic && places > 0 {
            // It is an overflow if the sign changes at any step of the shift (5.19). That is so if
            // any bit that is shifted into the sign's position differs from the original sign.
            let bits_through_sign = (signed << distance) >> (BITS - 1);
            let sign_bits = signed >> (BITS - 1);
            self.raise_overflow_if(bits_through_sign != sign_bits);
        }
    }

    /// Shifts RB by a count from 1 to 16, which the instruction's first field holds as 0 to 15.
    #[inline(always)]
    pub(super) fn shift_by_constant<const BITS: u32>(
        &mut self,
        word: InstructionWord,
        kind: Shift,
        direction: i32,
    ) {
        let count = i32::from(word.ra() + 1);
        self.shift::<BITS>(word, word.rb(), kind, direction * count);
    }

    /// Shifts RA by the signed count in RB. A count that is too great is an overflow, and changes
    /// nothing else (5.18).
    #[inline(always)]
    pub(super) fn shift_by_register<const BITS: u32>(
        &mut self,
        word: InstructionWord,
        kind: Shift,
    ) {
        let places = i32::from(self.register(word.rb()) as i16);
        if places.unsigned_abs() > BITS {
            self.raise(FIXED_OVERFLOW);
        } else {
            self.shift::<BITS>(word, word.ra(), kind, places);
        }
    }
}
