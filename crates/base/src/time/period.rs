//! The period of a clock, which need not be a whole number of nanoseconds.
//!
//! The time of each tick is computed from the tick's number, and not by adding up periods. So a
//! clock of 1/15 s or of 1.6128 MHz never drifts, however long it runs.

use serde::{Deserialize, Serialize};

use super::divider::Divider;
use super::quantity::{Quantity, Ratio};
use super::{DAY, ExactTime, MAX_TIME, NEVER, Nanos};
use crate::{Result, refuse};

/// The time between a clock's ticks, as an exact ratio of nanoseconds in its lowest terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "StoredPeriod", into = "StoredPeriod")]
pub struct Period {
    numerator: u64,
    denominator: u64,
    // Every event converts between ticks and time, so the divisions are prepared beforehand.
    by_numerator: Divider,
    by_denominator: Divider,
}

/// The part of a [`Period`] that is saved.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Period", expecting = "struct Period")]
struct StoredPeriod {
    numerator: u64,
    denominator: u64,
}

impl From<StoredPeriod> for Period {
    fn from(stored: StoredPeriod) -> Self {
        Self {
            numerator: stored.numerator,
            denominator: stored.denominator,
            by_numerator: Divider::new(stored.numerator),
            by_denominator: Divider::new(stored.denominator),
        }
    }
}

impl From<Period> for StoredPeriod {
    fn from(period: Period) -> Self {
        Self {
            numerator: period.numerator,
            denominator: period.denominator,
        }
    }
}

impl Period {
    /// Parses a frequency such as `1.6128 MHz`, or a period such as `1/15 s`.
    pub fn parse(text: &str) -> Result<Self> {
        let nanoseconds = Quantity::parse(text)?.as_period_in_nanoseconds()?;
        Self::from_ratio(nanoseconds).map_err(|error| error.about(format!("`{text}`")))
    }

    /// The period of a clock that ticks `tick_count` times in `duration`.
    pub fn new(duration: Nanos, tick_count: u64) -> Result<Self> {
        Self::from_ratio(Ratio {
            numerator: duration.into(),
            denominator: tick_count.into(),
        })
    }

    fn from_ratio(
        Ratio {
            numerator,
            denominator,
        }: Ratio,
    ) -> Result<Self> {
        if numerator == 0 || denominator == 0 {
            refuse!("a frequency or period must be above zero");
        }
        if numerator < denominator || numerator / denominator > MAX_TIME.into() {
            refuse!("a period must be from 1 ns (1 GHz) to {} d", MAX_TIME / DAY);
        }
        let divisor = greatest_common_divisor(numerator, denominator);
        let Ok(numerator) = u64::try_from(numerator / divisor) else {
            refuse!("too many digits")
        };
        // The denominator is no larger than the numerator, so it fits too.
        Ok(Self::from(StoredPeriod {
            numerator,
            denominator: (denominator / divisor) as u64,
        }))
    }

    /// The period in nanoseconds, as a numerator and a denominator.
    #[inline]
    pub fn as_fraction(self) -> (u64, u64) {
        (self.numerator, self.denominator)
    }

    /// The time of a tick, rounded down, where tick 0 is at time 0. It is [`NEVER`] if it is too
    /// late to be represented.
    #[inline]
    pub fn time_of(self, tick: u64) -> Nanos {
        // Dividing 128 bits is slow, so it is done only where the product is too large otherwise.
        if let Some(product) = tick.checked_mul(self.numerator)
            && let Some(time) = self.by_denominator.divide(product)
        {
            return time;
        }
        let product = u128::from(tick) * u128::from(self.numerator);
        (product / u128::from(self.denominator))
            .try_into()
            .unwrap_or(NEVER)
    }

    /// Like [`Period::time_of`], with the part of a nanosecond that it rounds away.
    pub fn exact_time_of(self, tick: u64) -> ExactTime {
        ExactTime::from_ratio(Ratio {
            numerator: u128::from(tick) * u128::from(self.numerator),
            // Only a damaged file can hold a denominator of 0.
            denominator: self.denominator.max(1).into(),
        })
    }

    /// The number of ticks before `time`, which is also the number of the first tick at or after
    /// it.
    #[inline]
    pub fn ticks_before(self, time: Nanos) -> u64 {
        if let Some(product) = time.checked_mul(self.denominator)
            && let Some(rounded_up) = product.checked_add(self.numerator.saturating_sub(1))
            && let Some(ticks) = self.by_numerator.divide(rounded_up)
        {
            return ticks;
        }
        let product = u128::from(time) * u128::from(self.denominator);
        product
            .div_ceil(self.numerator.into())
            .try_into()
            .unwrap_or(u64::MAX)
    }
}

/// Euclid's algorithm.
pub(super) fn greatest_common_divisor(first: u128, second: u128) -> u128 {
    if second == 0 {
        first
    } else {
        greatest_common_divisor(second, first % second)
    }
}
