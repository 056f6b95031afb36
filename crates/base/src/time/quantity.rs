//! Parses a number with a unit of time or of frequency, and keeps the number as an exact ratio.

use super::{DAY, MICROSECOND, MILLISECOND, SECOND};
use crate::{Error, Result, refuse};

/// Each unit of time, with its nanoseconds.
const TIME_UNITS: [(&str, u64); 8] = [
    ("ns", 1),
    ("us", MICROSECOND),
    ("µs", MICROSECOND),
    ("ms", MILLISECOND),
    ("s", SECOND),
    ("min", 60 * SECOND),
    ("h", 3_600 * SECOND),
    ("d", DAY),
];

/// Each unit of frequency, with its hertz.
const FREQUENCY_UNITS: [(&str, u64); 4] = [
    ("Hz", 1),
    ("kHz", 1_000),
    ("MHz", 1_000_000),
    ("GHz", 1_000_000_000),
];

#[derive(Clone, Copy)]
pub struct Ratio {
    pub numerator: u128,
    pub denominator: u128,
}

/// A number and a unit, as a user wrote them.
pub struct Quantity<'a> {
    /// The whole text, by which errors name it.
    text: &'a str,
    /// Both parts are below 2^64, so that multiplying either by a unit cannot overflow.
    number: Ratio,
    unit: &'a str,
}

impl<'a> Quantity<'a> {
    /// Parses text such as `1.5 s` or `1/15 s`. The unit is not checked yet.
    pub fn parse(text: &'a str) -> Result<Self> {
        let trimmed = text.trim();
        let digits = trimmed.trim_end_matches(char::is_alphabetic);
        let Some(number) = parse_ratio(digits) else {
            refuse!(
                "`{text}` is not a positive number of at most 19 digits with a unit, \
                 such as `1.5 s` or `1/15 s`"
            )
        };
        Ok(Self {
            text,
            number,
            unit: &trimmed[digits.len()..],
        })
    }

    /// The nanoseconds of a duration.
    pub fn as_nanoseconds(&self) -> Result<Ratio> {
        self.duration()
            .ok_or_else(|| self.unknown_unit(&TIME_UNITS))
    }

    /// The nanoseconds of a duration, or of one cycle of a frequency.
    pub fn as_period_in_nanoseconds(&self) -> Result<Ratio> {
        let period = self.cycle_of_frequency().or_else(|| self.duration());
        period.ok_or_else(|| self.unknown_unit(&[&TIME_UNITS[..], &FREQUENCY_UNITS].concat()))
    }

    fn duration(&self) -> Option<Ratio> {
        let unit_nanoseconds = self.unit_among(&TIME_UNITS)?;
        Some(Ratio {
            numerator: self.number.numerator * unit_nanoseconds,
            denominator: self.number.denominator,
        })
    }

    fn cycle_of_frequency(&self) -> Option<Ratio> {
        // Units may be in either case, but `mHz` must not be taken for `MHz`.
        if self.unit.starts_with('m') {
            return None;
        }
        let unit_hertz = self.unit_among(&FREQUENCY_UNITS)?;
        Some(Ratio {
            numerator: self.number.denominator * u128::from(SECOND),
            denominator: self.number.numerator * unit_hertz,
        })
    }

    /// The size of the quantity's unit, if that is one of `units`.
    fn unit_among(&self, units: &[(&str, u64)]) -> Option<u128> {
        let &(_, size) = units
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(self.unit))?;
        Some(size.into())
    }

    fn unknown_unit(&self, allowed_units: &[(&str, u64)]) -> Error {
        let text = self.text;
        if self.unit.is_empty() {
            return Error::new(format!("`{text}` needs a unit, as in `{} s`", text.trim()));
        }
        let names = allowed_units.iter().map(|(name, _)| name);
        Error::unknown("unit", self.unit, names).about(format!("`{text}`"))
    }
}

/// Parses a decimal number, or two with a slash between them.
fn parse_ratio(text: &str) -> Option<Ratio> {
    let (dividend, divisor) = text.split_once('/').unwrap_or((text, "1"));
    let dividend = parse_decimal(dividend)?;
    let divisor = parse_decimal(divisor)?;
    let numerator = dividend.numerator.checked_mul(divisor.denominator)?;
    let denominator = dividend.denominator.checked_mul(divisor.numerator)?;
    let fits = numerator <= u64::MAX.into() && denominator <= u64::MAX.into();
    if fits && denominator > 0 {
        Some(Ratio {
            numerator,
            denominator,
        })
    } else {
        None
    }
}

/// Parses a number such as `1_000`, `1.5` or `2.5e-3`.
fn parse_decimal(text: &str) -> Option<Ratio> {
    let text = text.trim().replace('_', "");
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    // The digits are read as a whole number, and the exponent is lowered by the number of decimals:
    // 2.5e-3 becomes 25e-4.
    let digits: u64 = format!("{whole}{fraction}").parse().ok()?;
    let decimals = i32::try_from(fraction.len()).ok()?;
    let exponent = exponent.parse::<i32>().ok()?.checked_sub(decimals)?;
    let power_of_ten = 10_u64.checked_pow(exponent.unsigned_abs())?;
    if exponent < 0 {
        Some(Ratio {
            numerator: digits.into(),
            denominator: power_of_ten.into(),
        })
    } else {
        Some(Ratio {
            numerator: digits.checked_mul(power_of_ten)?.into(),
            denominator: 1,
        })
    }
}
