//! Floating point fields: IEEE 754, and MIL-STD-1750A (4.1.5, 4.1.6).

use super::model::FloatForm;

#[inline]
pub fn decode(field: u64, bits: u32, form: FloatForm) -> f64 {
    match (form, bits) {
        (FloatForm::Ieee754, 16) => half::f16::from_bits(field as u16).to_f64(),
        (FloatForm::Ieee754, 32) => f32::from_bits(field as u32).into(),
        (FloatForm::Ieee754, _) => f64::from_bits(field),
        (FloatForm::Mil1750a, _) => {
            let extended = field << (48 - bits);
            let mantissa =
                i64::from((extended >> 16) as i32 >> 8) << 16 | (extended & 0xFFFF) as i64;
            libm::ldexp(mantissa as f64, i32::from((extended >> 16) as i8) - 39)
        }
    }
}

/// To the nearest that the field can hold. `None` where it is too large.
pub fn encode(number: f64, bits: u32, form: FloatForm) -> Option<u64> {
    let field = match (form, bits) {
        (FloatForm::Ieee754, 16) => half::f16::from_f64(number).to_bits().into(),
        (FloatForm::Ieee754, 32) => (number as f32).to_bits().into(),
        (FloatForm::Ieee754, _) => number.to_bits(),
        (FloatForm::Mil1750a, _) => encode_1750a(number, bits)?,
    };
    decode(field, bits, form).is_finite().then_some(field)
}

fn encode_1750a(number: f64, bits: u32) -> Option<u64> {
    let (fraction, exponent) = libm::frexp(number);
    let one = 1_i64 << (bits - 9);
    // A mantissa lies in [1/2, 1) or in [-1, -1/2).
    let (mantissa, exponent) = match libm::round(fraction * one as f64) as i64 {
        mantissa if mantissa == one => (one / 2, exponent + 1),
        mantissa if mantissa == -one / 2 => (-one, exponent - 1),
        mantissa => (mantissa, exponent),
    };
    if exponent < i8::MIN.into() {
        return Some(0);
    }
    let (mantissa, exponent) = (
        (mantissa << (48 - bits)) as u64,
        i8::try_from(exponent).ok()? as u8,
    );
    Some(
        ((mantissa >> 16 & 0xFF_FFFF) << 24 | u64::from(exponent) << 16 | mantissa & 0xFFFF)
            >> (48 - bits),
    )
}
