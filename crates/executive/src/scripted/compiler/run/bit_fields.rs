//! How compiled code reads and assigns bits of an integer, as in `status[3]` or `status[4..8]`.

use std::ops::{Range, RangeInclusive};

use rhai::INT;

use super::Run;
use crate::scripted::compiler::code::Step;
use crate::scripted::compiler::value::{Scalar, SlotValue};

/// The bits of an integer that an index selects.
#[derive(Clone, Copy)]
pub(super) struct BitField {
    shift: u32,
    /// The bits, in their place in the integer.
    mask: INT,
    /// The index is one integer, and the bit is read and written as a flag.
    is_flag: bool,
}

impl BitField {
    pub fn read(self, integer: INT) -> Scalar {
        if self.is_flag {
            Scalar::Flag(integer & self.mask != 0)
        } else {
            Scalar::Integer((integer & self.mask) >> self.shift)
        }
    }

    /// `integer` with these bits set to `value`.
    pub fn write(self, integer: INT, value: &SlotValue) -> Option<INT> {
        let bits = match *value {
            SlotValue::Flag(flag) if self.is_flag => flag.into(),
            SlotValue::Integer(bits) if !self.is_flag => bits,
            _ => return None,
        };
        Some(integer & !self.mask | (bits << self.shift) & self.mask)
    }
}

impl Run<'_> {
    /// The bits that a step into an integer selects, unless they are none or include its sign.
    pub(super) fn bit_field(&self, step: &Step) -> Option<BitField> {
        let Step::Index(index) = *step else {
            return None;
        };
        let (first, last) = if let Some(bit) = self.integer(index) {
            (bit, bit)
        } else if let Some(range) = self.object(index)?.read_lock::<Range<INT>>() {
            (range.start, range.end.checked_sub(1)?)
        } else {
            let range = self.object(index)?.read_lock::<RangeInclusive<INT>>()?;
            (*range.start(), *range.end())
        };
        let sign_bit = INT::from(INT::BITS) - 1;
        if first < 0 || last < first || last >= sign_bit {
            return None;
        }
        let up_to_last = INT::MAX >> (sign_bit - 1 - last);
        Some(BitField {
            shift: first as u32,
            mask: up_to_last >> first << first,
            is_flag: self.integer(index).is_some(),
        })
    }
}
