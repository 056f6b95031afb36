//! Times that need not be whole nanoseconds, and that add up with no error of rounding.

use serde::{Deserialize, Serialize};

use super::period::greatest_common_divisor;
use super::quantity::{Quantity, Ratio};
use super::{DAY, MAX_TIME, Nanos};
use crate::{Result, refuse};

/// A part of a nanosecond, in its lowest terms. It is at least 0, and below 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fraction {
    numerator: u64,
    /// It is 0 if the numerator is.
    denominator: u64,
}

impl Fraction {
    /// Whether it is no time at all.
    pub fn is_zero(&self) -> bool {
        self.numerator == 0 || self.denominator == 0
    }

    /// The sum of two fractions, unless their common denominator has more than 64 bits.
    fn checked_add(self, other: Self) -> Option<Ratio> {
        let divisor = greatest_common_divisor(self.denominator.into(), other.denominator.into());
        let denominator = (self.denominator / divisor as u64).checked_mul(other.denominator)?;
        let scaled = |fraction: Self| {
            u128::from(fraction.numerator) * u128::from(denominator / fraction.denominator)
        };
        Some(Ratio {
            numerator: scaled(self).checked_add(scaled(other))?,
            denominator: denominator.into(),
        })
    }
}

/// An instant or a duration, with the part of a nanosecond that rounding it down would lose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExactTime {
    /// The time, rounded down.
    pub nanoseconds: Nanos,
    /// The rest of it.
    pub fraction: Fraction,
}

impl ExactTime {
    /// Parses a duration such as `20 us`, `1/15 s` or `7 d`.
    pub fn parse(text: &str) -> Result<Self> {
        let time = Self::from_ratio(Quantity::parse(text)?.as_nanoseconds()?);
        if time.nanoseconds > MAX_TIME {
            refuse!("`{text}` is longer than the limit of {} d", MAX_TIME / DAY);
        }
        Ok(time)
    }

    /// The denominator must fit 64 bits, and be above 0.
    pub(super) fn from_ratio(nanoseconds: Ratio) -> Self {
        let whole = nanoseconds.numerator / nanoseconds.denominator;
        let remainder = nanoseconds.numerator % nanoseconds.denominator;
        let mut time = Self::from(Nanos::try_from(whole).unwrap_or(Nanos::MAX));
        if remainder > 0 {
            let divisor = greatest_common_divisor(remainder, nanoseconds.denominator);
            time.fraction = Fraction {
                numerator: (remainder / divisor) as u64,
                denominator: (nanoseconds.denominator / divisor) as u64,
            };
        }
        time
    }

    /// The time that is `duration` later. The sum is exact, unless the common denominator of the
    /// two fractions has more than 64 bits. This time's own fraction is then dropped.
    #[must_use]
    pub fn plus(self, duration: Self) -> Self {
        let nanoseconds = self.nanoseconds.saturating_add(duration.nanoseconds);
        let with_fraction = |fraction| Self {
            nanoseconds,
            fraction,
        };
        if duration.fraction.is_zero() {
            return with_fraction(self.fraction);
        }
        if !self.fraction.is_zero()
            && let Some(sum) = self.fraction.checked_add(duration.fraction)
        {
            return Self::from_ratio(sum).plus(nanoseconds.into());
        }
        with_fraction(duration.fraction)
    }
}

impl From<Nanos> for ExactTime {
    fn from(nanoseconds: Nanos) -> Self {
        Self {
            nanoseconds,
            fraction: Fraction::default(),
        }
    }
}
