//! Floating point, in integer arithmetic and by the steps of MIL-STD-1750A (4.1.5 to 4.1.8).
//!
//! A number is a two's complement fraction, the mantissa, times two to the power of an 8-bit
//! exponent. It is *normalised* if the mantissa's top two bits differ, or the whole number is zero.
//! Results are truncated toward minus infinity, and not rounded.

use std::cmp::Ordering;

use crate::cpu::interrupt::{FLOAT_OVERFLOW, FLOAT_UNDERFLOW};

const MAX_EXPONENT: i32 = 127;
const MIN_EXPONENT: i32 = -128;

/// Rust cannot shift an `i64` by more than this. Longer shifts are cut down to it, which gives the
/// same result, as a mantissa has fewer bits.
const MAX_SHIFT: i32 = 63;

/// A number with a mantissa of `BITS` bits, the sign among them. Its value is
/// `mantissa * 2^(exponent + 1 - BITS)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Float<const BITS: u32> {
    mantissa: i64,
    exponent: i32,
}

/// A 32-bit float: 24 bits of mantissa, and then the exponent.
pub(crate) type Single = Float<24>;

/// A 48-bit float: a [`Single`], and then 16 more bits of mantissa.
pub(crate) type Extended = Float<40>;

/// The three words of an [`Extended`], as registers or memory hold them.
#[derive(Clone, Copy)]
pub(crate) struct Triple {
    pub first_pair: i32,
    pub third_word: u16,
}

/// The result of an operation, with the interrupt that it raises.
#[derive(Clone, Copy)]
pub(crate) struct Flagged<T> {
    pub value: T,
    /// [`FLOAT_OVERFLOW`], [`FLOAT_UNDERFLOW`] or 0.
    pub interrupt: u16,
}

/// Two mantissas that have been shifted to share an exponent.
struct Aligned {
    left: i64,
    right: i64,
    exponent: i32,
}

impl Single {
    #[inline(always)]
    pub fn unpack(bits: i32) -> Self {
        Self {
            mantissa: (bits >> 8).into(),
            exponent: (bits as i8).into(),
        }
    }

    #[inline(always)]
    pub fn pack(self) -> i32 {
        (self.mantissa as i32) << 8 | self.exponent & 0xFF
    }
}

impl Extended {
    #[inline(always)]
    pub fn unpack(words: Triple) -> Self {
        let upper = Single::unpack(words.first_pair);
        Self {
            mantissa: upper.mantissa << 16 | i64::from(words.third_word),
            exponent: upper.exponent,
        }
    }

    #[inline(always)]
    pub fn pack(self) -> Triple {
        let upper = Single {
            mantissa: self.mantissa >> 16,
            exponent: self.exponent,
        };
        Triple {
            first_pair: upper.pack(),
            third_word: self.mantissa as u16,
        }
    }
}

impl<const BITS: u32> Float<BITS> {
    const ZERO: Self = Self {
        mantissa: 0,
        exponent: 0,
    };

    /// The mantissa's bits other than its sign.
    const FRACTION_BITS: i32 = BITS as i32 - 1;

    #[inline(always)]
    fn without_interrupt(self) -> Flagged<Self> {
        Flagged {
            value: self,
            interrupt: 0,
        }
    }

    /// Returns the result for an exponent that is out of range, and `None` for one in range
    /// (4.1.7).
    #[inline(always)]
    fn check_exponent(exponent: i32, is_negative: bool) -> Option<Flagged<Self>> {
        if (MIN_EXPONENT..=MAX_EXPONENT).contains(&exponent) {
            return None;
        }
        std::hint::cold_path();
        if exponent < MIN_EXPONENT {
            Some(Flagged {
                value: Self::ZERO,
                interrupt: FLOAT_UNDERFLOW,
            })
        } else {
            Some(Self::overflow(is_negative))
        }
    }

    /// Returns the number of greatest magnitude that has the given sign.
    #[inline(always)]
    fn overflow(is_negative: bool) -> Flagged<Self> {
        let most_negative = -1 << Self::FRACTION_BITS;
        let mantissa = if is_negative {
            most_negative
        } else {
            !most_negative
        };
        Flagged {
            value: Self {
                mantissa,
                exponent: MAX_EXPONENT,
            },
            interrupt: FLOAT_OVERFLOW,
        }
    }

    /// Shifts a mantissa of any length to `BITS` bits, which truncates toward minus infinity
    /// (4.1.8), and adjusts the exponent to match.
    #[inline(always)]
    fn normalise(mantissa: i64, exponent: i32) -> Flagged<Self> {
        if mantissa == 0 {
            return Self::ZERO.without_interrupt();
        }
        // The mantissa is shifted left to the top of the `i64`, and then right to its place. The
        // exclusive or has its highest set bit where the mantissa's bits first differ from its
        // sign, so the left shift drops just the spare copies of the sign.
        let left_shift = (mantissa ^ mantissa << 1).leading_zeros();
        let right_shift = i64::BITS - BITS;
        let exponent = exponent + right_shift as i32 - left_shift as i32;
        if let Some(result) = Self::check_exponent(exponent, mantissa < 0) {
            return result;
        }
        let mantissa = mantissa << left_shift >> right_shift;
        Self { mantissa, exponent }.without_interrupt()
    }

    /// Normalises a product or quotient of up to 81 bits.
    #[inline(always)]
    fn normalise_wide(mantissa: i128, exponent: i32) -> Flagged<Self> {
        // Dropping this many bits makes any such mantissa fit, and leaves it more than `BITS`.
        const DROPPED_BITS: i32 = 20;
        let (mantissa, dropped_bits) = match i64::try_from(mantissa) {
            Ok(mantissa) => (mantissa, 0),
            Err(_) => ((mantissa >> DROPPED_BITS) as i64, DROPPED_BITS),
        };
        Self::normalise(mantissa, exponent + dropped_bits)
    }

    /// Shifts both mantissas to the greater exponent, with no guard bits (5.60). A zero's exponent
    /// does not count.
    #[inline(always)]
    fn align(self, right: Self) -> Aligned {
        let difference = self.exponent - right.exponent;
        if self.mantissa == 0 || (difference < 0 && right.mantissa != 0) {
            Aligned {
                left: self.mantissa >> (-difference).clamp(0, MAX_SHIFT),
                right: right.mantissa,
                exponent: right.exponent,
            }
        } else {
            Aligned {
                left: self.mantissa,
                right: right.mantissa >> difference.clamp(0, MAX_SHIFT),
                exponent: self.exponent,
            }
        }
    }

    /// FA and EFA (5.60, 5.61).
    #[inline(always)]
    pub fn add(self, addend: Self) -> Flagged<Self> {
        let aligned = self.align(addend);
        Self::normalise(aligned.left + aligned.right, aligned.exponent)
    }

    /// FS and EFS (5.68, 5.69).
    #[inline(always)]
    pub fn subtract(self, subtrahend: Self) -> Flagged<Self> {
        let aligned = self.align(subtrahend);
        Self::normalise(aligned.left - aligned.right, aligned.exponent)
    }

    /// FM and EFM (5.74, 5.75). The exponent is checked before normalising, as well as after.
    #[inline(always)]
    pub fn multiply(self, multiplier: Self) -> Flagged<Self> {
        let is_negative = (self.mantissa ^ multiplier.mantissa) < 0;
        let exponent = self.exponent + multiplier.exponent;
        if let Some(result) = Self::check_exponent(exponent, is_negative) {
            return result;
        }
        let product = i128::from(self.mantissa) * i128::from(multiplier.mantissa);
        Self::normalise_wide(product, exponent - Self::FRACTION_BITS)
    }

    /// FD and EFD (5.79, 5.80). The exponent is checked before normalising, as well as after.
    /// Division by zero is an overflow.
    #[inline(always)]
    pub fn divide(self, divisor: Self) -> Flagged<Self> {
        let is_negative = (self.mantissa ^ divisor.mantissa) < 0;
        if divisor.mantissa == 0 {
            return Self::overflow(is_negative);
        }
        let exponent = if self.mantissa == 0 {
            0
        } else {
            self.exponent - divisor.exponent
        };
        if let Some(result) = Self::check_exponent(exponent, is_negative) {
            return result;
        }
        let denominator = divisor.mantissa.unsigned_abs();
        // Rounding the magnitude of a negative quotient up truncates it toward minus infinity.
        let rounding = if is_negative { denominator - 1 } else { 0 };
        let numerator = (u128::from(self.mantissa.unsigned_abs()) << BITS) + u128::from(rounding);
        // The host divides 64 bits much faster than 128.
        let magnitude = match u64::try_from(numerator) {
            Ok(numerator) => (numerator / denominator).into(),
            Err(_) => (numerator / u128::from(denominator)) as i128,
        };
        let quotient = if is_negative { -magnitude } else { magnitude };
        // The numerator was shifted by one place more than `FRACTION_BITS`.
        Self::normalise_wide(quotient, exponent - 1)
    }

    /// FNEG (5.70).
    #[inline(always)]
    pub fn negate(self) -> Flagged<Self> {
        Self::normalise(-self.mantissa, self.exponent)
    }

    /// FABS (5.62).
    #[inline(always)]
    pub fn absolute(self) -> Flagged<Self> {
        if self.mantissa < 0 {
            self.negate()
        } else {
            self.without_interrupt()
        }
    }

    /// FC and EFC (5.94, 5.95). The comparison is exact, however far apart the exponents are.
    #[inline(always)]
    pub fn compare(self, right: Self) -> Ordering {
        let difference = self.exponent - right.exponent;
        let left_scaled = i128::from(self.mantissa) << difference.clamp(0, MAX_SHIFT);
        let right_scaled = i128::from(right.mantissa) << (-difference).clamp(0, MAX_SHIFT);
        left_scaled.cmp(&right_scaled)
    }

    /// FLT and EFLT (5.86, 5.88).
    #[inline(always)]
    pub fn from_integer(integer: i32) -> Self {
        Self::normalise(integer.into(), Self::FRACTION_BITS).value
    }

    /// FIX and EFIX (5.85, 5.87), which truncate toward zero. Returns `None` if the exponent is too
    /// great for the integer, which has 16 bits for a [`Single`] and 32 for an [`Extended`].
    #[inline(always)]
    pub fn to_integer(self) -> Option<i32> {
        // The integer has 8 bits fewer than the mantissa: 16 against 24, or 32 against 40. So it
        // fits only if at least 8 bits of the mantissa lie after the binary point.
        const MIN_FRACTIONAL_BITS: i32 = 8;
        let fractional_bits = Self::FRACTION_BITS - self.exponent;
        if fractional_bits < MIN_FRACTIONAL_BITS {
            return None;
        }
        let magnitude = self.mantissa.abs() >> fractional_bits.min(MAX_SHIFT);
        Some((magnitude * self.mantissa.signum()) as i32)
    }
}
