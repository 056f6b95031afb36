//! Converts between numbers and the bit patterns that stand for them in a packet.
//!
//! Throughout, `field` holds a pattern in its low `bits` bits.

use std::ops::RangeInclusive;

use flatsat_base::{Result, refuse};

use super::bits::low_bits_mask;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IntegerForm {
    Unsigned,
    TwosComplement,
    OnesComplement,
    SignMagnitude,
    /// Binary-coded decimal, with a byte to each digit, or four bits if it is packed.
    Decimal {
        digit_bits: u32,
    },
}

impl IntegerForm {
    /// Gives `None` if a decimal digit is above 9.
    #[inline]
    pub fn decode(self, field: u64, bits: u32) -> Option<i128> {
        let field = i128::from(field);
        let sign_bit = 1 << (bits - 1);
        match self {
            Self::Decimal { digit_bits } => decode_decimal(field, bits, digit_bits),
            _ if field & sign_bit == 0 => Some(field),
            Self::Unsigned => Some(field),
            Self::TwosComplement => Some(field - 2 * sign_bit),
            Self::OnesComplement => Some(field - 2 * sign_bit + 1),
            Self::SignMagnitude => Some(sign_bit - field),
        }
    }

    pub fn encode(self, number: i128, bits: u32) -> Result<u64> {
        let range = self.range(bits);
        if !range.contains(&number) {
            refuse!(
                "{number} does not fit its {bits} bits, which hold {} to {}",
                range.start(),
                range.end()
            );
        }
        let sign_bit = 1 << (bits - 1);
        let field = match self {
            Self::Decimal { digit_bits } => encode_decimal(number, bits, digit_bits),
            Self::OnesComplement if number < 0 => number - 1,
            Self::SignMagnitude if number < 0 => sign_bit - number,
            _ => number,
        };
        Ok(field as u64 & low_bits_mask(bits))
    }

    /// The numbers that a field of so many bits can hold.
    fn range(self, bits: u32) -> RangeInclusive<i128> {
        let half = 1_i128 << (bits - 1);
        match self {
            Self::Unsigned => 0..=2 * half - 1,
            Self::TwosComplement => -half..=half - 1,
            Self::OnesComplement | Self::SignMagnitude => 1 - half..=half - 1,
            Self::Decimal { digit_bits } => 0..=10_i128.pow(bits / digit_bits) - 1,
        }
    }
}

fn decode_decimal(field: i128, bits: u32, digit_bits: u32) -> Option<i128> {
    let digit_mask = (1 << digit_bits) - 1;
    let mut number = 0;
    for place in (0..bits.div_ceil(digit_bits)).rev() {
        let digit = (field >> (place * digit_bits)) & digit_mask;
        if digit > 9 {
            return None;
        }
        number = 10 * number + digit;
    }
    Some(number)
}

fn encode_decimal(number: i128, bits: u32, digit_bits: u32) -> i128 {
    let mut field = 0;
    for place in 0..bits / digit_bits {
        let digit = number / 10_i128.pow(place) % 10;
        field |= digit << (place * digit_bits);
    }
    field
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FloatForm {
    /// IEEE 754, in 16, 32 or 64 bits.
    Ieee754,
    /// MIL-STD-1750A (4.1.5, 4.1.6), in 32 or 48 bits.
    Mil1750a,
}

impl FloatForm {
    #[inline]
    pub fn decode(self, field: u64, bits: u32) -> f64 {
        match (self, bits) {
            (Self::Ieee754, 16) => half::f16::from_bits(field as u16).to_f64(),
            (Self::Ieee754, 32) => f32::from_bits(field as u32).into(),
            (Self::Ieee754, _) => f64::from_bits(field),
            (Self::Mil1750a, _) => decode_1750a(field, bits),
        }
    }

    /// Rounds to the nearest number that the field can hold. Gives `None` if `number` is too large.
    pub fn encode(self, number: f64, bits: u32) -> Option<u64> {
        let field = match (self, bits) {
            (Self::Ieee754, 16) => half::f16::from_f64(number).to_bits().into(),
            (Self::Ieee754, 32) => (number as f32).to_bits().into(),
            (Self::Ieee754, _) => number.to_bits(),
            (Self::Mil1750a, _) => encode_1750a(number, bits)?,
        };
        if self.decode(field, bits).is_finite() {
            Some(field)
        } else {
            None
        }
    }
}

/// MIL-STD-1750A's extended float has the high 24 bits of its mantissa, 8 bits of exponent, and the
/// mantissa's low 16 bits. Both are in two's complement. The 32-bit float lacks the last 16 bits.
const EXTENDED_1750A_BITS: u32 = 48;

#[inline]
fn decode_1750a(field: u64, bits: u32) -> f64 {
    /// The mantissa is a fraction, with so many bits after its sign.
    const FRACTION_BITS: i32 = 39;
    let extended = field << (EXTENDED_1750A_BITS - bits);
    let first_32_bits = (extended >> 16) as i32;
    let high_mantissa = i64::from(first_32_bits >> 8);
    let low_mantissa = (extended & 0xFFFF) as i64;
    let exponent = i32::from(first_32_bits as i8);
    let mantissa = high_mantissa << 16 | low_mantissa;
    libm::ldexp(mantissa as f64, exponent - FRACTION_BITS)
}

fn encode_1750a(number: f64, bits: u32) -> Option<u64> {
    const SIGN_AND_EXPONENT_BITS: u32 = 9;
    let (fraction, mut exponent) = libm::frexp(number);
    // `unity` is the integer mantissa that would stand for 1.0.
    let unity = 1_i64 << (bits - SIGN_AND_EXPONENT_BITS);
    let mut mantissa = libm::round(fraction * unity as f64) as i64;
    // A normalized mantissa lies in [1/2, 1) or in [-1, -1/2).
    if mantissa == unity {
        mantissa = unity / 2;
        exponent += 1;
    } else if mantissa == -unity / 2 {
        mantissa = -unity;
        exponent -= 1;
    }
    if exponent < i8::MIN.into() {
        return Some(0);
    }
    let exponent = u64::from(i8::try_from(exponent).ok()? as u8);
    let missing_bits = EXTENDED_1750A_BITS - bits;
    let mantissa = (mantissa << missing_bits) as u64;
    let high_mantissa = (mantissa >> 16) & 0xFF_FFFF;
    let low_mantissa = mantissa & 0xFFFF;
    let extended = high_mantissa << 24 | exponent << 16 | low_mantissa;
    Some(extended >> missing_bits)
}
