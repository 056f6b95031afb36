//! Shifts of one register or a pair (5.10 to 5.23).

use super::{Execution, Word};
use crate::access::Access;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shift {
    Logical,
    Arithmetic,
    Cyclic,
}

pub(super) const LEFT: i32 = 1;
pub(super) const RIGHT: i32 = -1;

impl<A: Access> Execution<'_, A> {
    /// Shifts `BITS` bits at register `n` left by `places`, or right if that is negative.
    #[inline(always)]
    fn shift<const BITS: u32>(&mut self, word: Word, n: u16, kind: Shift, places: i32) {
        let signed = if BITS == 16 {
            i64::from(self.r(n) as i16)
        } else {
            self.pair(n).into()
        };
        let (unsigned, size) = (signed as u64 & ((1 << BITS) - 1), places.unsigned_abs());
        let result = match kind {
            Shift::Cyclic => (unsigned << BITS | unsigned) >> (places.wrapping_neg() as u32 % BITS),
            Shift::Logical | Shift::Arithmetic if places >= 0 => unsigned << size,
            Shift::Logical => unsigned >> size,
            Shift::Arithmetic => (signed >> size) as u64,
        };
        if BITS == 16 {
            self.load(n, result as u16)
        } else {
            self.load_pair(n, result as i32)
        }
        self.spend_extra(word, size as u16);
        if kind == Shift::Arithmetic && places > 0 {
            // The sign has changed at some step if any bit that passed through it differs from it (5.19).
            self.overflow_if((signed << size) >> (BITS - 1) != signed >> (BITS - 1));
        }
    }

    /// With the count in the instruction.
    #[inline(always)]
    pub(super) fn shift_fixed<const BITS: u32>(&mut self, word: Word, kind: Shift, direction: i32) {
        self.shift::<BITS>(word, word.b(), kind, direction * i32::from(word.a() + 1));
    }

    /// With the count in a register. One that is too great overflows, and changes nothing else (5.18).
    #[inline(always)]
    pub(super) fn shift_variable<const BITS: u32>(&mut self, word: Word, kind: Shift) {
        let places = i32::from(self.r(word.b()) as i16);
        if places.unsigned_abs() > BITS {
            self.overflow_if(true)
        } else {
            self.shift::<BITS>(word, word.a(), kind, places)
        }
    }
}
