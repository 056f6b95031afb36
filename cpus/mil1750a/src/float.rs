//! Floating point, in integer arithmetic and by the standard's steps (4.1.5 to 4.1.8).

use std::cmp::Ordering;

use crate::cpu::interrupt::{FLOAT_OVERFLOW, FLOAT_UNDERFLOW};

const MAX_EXPONENT: i32 = 127;
const MIN_EXPONENT: i32 = -128;

/// A number with a mantissa of `BITS` bits, the sign among them. Its value is mantissa x 2^(exponent + 1 - BITS).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Float<const BITS: u32> {
    mantissa: i64,
    exponent: i32,
}

pub(crate) type Single = Float<24>;
pub(crate) type Extended = Float<40>;

/// A result, and the interrupt that it raises or 0.
pub(crate) type Flagged<T> = (T, u16);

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
    /// From the first two words, which are laid out as a [`Single`], and the third.
    #[inline(always)]
    pub fn unpack((high, low): (i32, u16)) -> Self {
        let Single { mantissa, exponent } = Single::unpack(high);
        Self {
            mantissa: mantissa << 16 | i64::from(low),
            exponent,
        }
    }

    #[inline(always)]
    pub fn pack(self) -> (i32, u16) {
        (
            Single {
                mantissa: self.mantissa >> 16,
                exponent: self.exponent,
            }
            .pack(),
            self.mantissa as u16,
        )
    }
}

impl<const BITS: u32> Float<BITS> {
    const ZERO: Self = Self {
        mantissa: 0,
        exponent: 0,
    };
    const FRACTION_BITS: i32 = BITS as i32 - 1;

    /// The result for an exponent that is out of range (4.1.7).
    #[inline(always)]
    fn out_of_range(exponent: i32, negative: bool) -> Option<Flagged<Self>> {
        if (MIN_EXPONENT..=MAX_EXPONENT).contains(&exponent) {
            return None;
        }
        std::hint::cold_path();
        Some(if exponent < MIN_EXPONENT {
            (Self::ZERO, FLOAT_UNDERFLOW)
        } else {
            Self::overflow(negative)
        })
    }

    #[inline(always)]
    fn overflow(negative: bool) -> Flagged<Self> {
        let least = -1 << Self::FRACTION_BITS;
        (
            Self {
                mantissa: if negative { least } else { !least },
                exponent: MAX_EXPONENT,
            },
            FLOAT_OVERFLOW,
        )
    }

    /// Shifts a mantissa of any length to `BITS`, which truncates toward minus infinity (4.1.8).
    #[inline(always)]
    fn normalised(mantissa: i64, exponent: i32) -> Flagged<Self> {
        if mantissa == 0 {
            return (Self::ZERO, 0);
        }
        let spare = (mantissa ^ mantissa << 1).leading_zeros();
        let exponent = exponent + (64 - BITS) as i32 - spare as i32;
        Self::out_of_range(exponent, mantissa < 0).unwrap_or((
            Self {
                mantissa: mantissa << spare >> (64 - BITS),
                exponent,
            },
            0,
        ))
    }

    /// For a product or quotient of up to 81 bits. One that needs shortening keeps more than `BITS`.
    #[inline(always)]
    fn normalised_wide(mantissa: i128, exponent: i32) -> Flagged<Self> {
        const CUT: i32 = 20;
        let (mantissa, cut) =
            i64::try_from(mantissa).map_or(((mantissa >> CUT) as i64, CUT), |short| (short, 0));
        Self::normalised(mantissa, exponent + cut)
    }

    /// Both mantissas at the greater exponent, with no guard bits (5.60).
    #[inline(always)]
    fn aligned(self, other: Self) -> (i64, i64, i32) {
        let difference = self.exponent - other.exponent;
        if self.mantissa == 0 || difference < 0 && other.mantissa != 0 {
            (
                self.mantissa >> (-difference).clamp(0, 63),
                other.mantissa,
                other.exponent,
            )
        } else {
            (
                self.mantissa,
                other.mantissa >> difference.clamp(0, 63),
                self.exponent,
            )
        }
    }

    /// 5.60, 5.61.
    #[inline(always)]
    pub fn add(self, other: Self) -> Flagged<Self> {
        let (a, b, exponent) = self.aligned(other);
        Self::normalised(a + b, exponent)
    }

    /// 5.68, 5.69.
    #[inline(always)]
    pub fn subtract(self, other: Self) -> Flagged<Self> {
        let (a, b, exponent) = self.aligned(other);
        Self::normalised(a - b, exponent)
    }

    /// 5.74, 5.75. The exponent is checked before normalising too.
    #[inline(always)]
    pub fn multiply(self, other: Self) -> Flagged<Self> {
        let exponent = self.exponent + other.exponent;
        if let Some(result) = Self::out_of_range(exponent, self.mantissa ^ other.mantissa < 0) {
            return result;
        }
        Self::normalised_wide(
            i128::from(self.mantissa) * i128::from(other.mantissa),
            exponent - Self::FRACTION_BITS,
        )
    }

    /// 5.79, 5.80. The exponent is checked before normalising too.
    #[inline(always)]
    pub fn divide(self, other: Self) -> Flagged<Self> {
        let negative = self.mantissa ^ other.mantissa < 0;
        if other.mantissa == 0 {
            return Self::overflow(negative);
        }
        let exponent = if self.mantissa == 0 {
            0
        } else {
            self.exponent - other.exponent
        };
        if let Some(result) = Self::out_of_range(exponent, negative) {
            return result;
        }
        let (dividend, divisor) = (
            u128::from(self.mantissa.unsigned_abs()) << BITS,
            other.mantissa.unsigned_abs(),
        );
        // Rounding the size of a negative quotient up truncates it toward minus infinity.
        let dividend = dividend + u128::from(if negative { divisor - 1 } else { 0 });
        let size = match u64::try_from(dividend) {
            Ok(short) => (short / divisor).into(),
            Err(_) => (dividend / u128::from(divisor)) as i128,
        };
        Self::normalised_wide(if negative { -size } else { size }, exponent - 1)
    }

    /// 5.70.
    #[inline(always)]
    pub fn negate(self) -> Flagged<Self> {
        Self::normalised(-self.mantissa, self.exponent)
    }

    /// 5.62.
    #[inline(always)]
    pub fn absolute(self) -> Flagged<Self> {
        if self.mantissa < 0 {
            self.negate()
        } else {
            (self, 0)
        }
    }

    /// Exact, however far apart the exponents are (5.94, 5.95).
    #[inline(always)]
    pub fn compare(self, other: Self) -> Ordering {
        let scaled =
            |a: Self, b: Self| i128::from(a.mantissa) << (a.exponent - b.exponent).clamp(0, 63);
        scaled(self, other).cmp(&scaled(other, self))
    }

    /// 5.86, 5.88.
    #[inline(always)]
    pub fn from_integer(integer: i32) -> Self {
        Self::normalised(integer.into(), Self::FRACTION_BITS).0
    }

    /// Truncated toward zero, unless the exponent is too great for an integer of `BITS` - 8 bits (5.85, 5.87).
    #[inline(always)]
    pub fn to_integer(self) -> Option<i32> {
        let places = Self::FRACTION_BITS - self.exponent;
        (places >= 8)
            .then(|| ((self.mantissa.abs() >> places.min(63)) * self.mantissa.signum()) as i32)
    }
}
