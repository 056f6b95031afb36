//! The statistics of a campaign's summary: rates with their confidence intervals, and the
//! distribution of a number over the runs.
//!
//! A *campaign* flies one emulated craft many times, and each of those flights is a numbered *run*.
//! A *margin* is how far a variable stayed inside a rule's limits, and a *measure* is a value that
//! the campaign records for each run.

use std::fmt;

use serde::Serialize;

/// The 97.5 % point of the standard normal distribution, which bounds a 95 % interval.
const Z_95: f64 = 1.959_963_984_540_054;

const HISTOGRAM_BINS: usize = 24;

/// A count out of a total, with Wilson's score interval at 95 % confidence.
#[derive(Clone, Copy, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Rate {
    pub count: u64,
    #[serde(rename = "of")]
    pub total: u64,
    /// The lower bound of the interval, from 0 to 1.
    pub low: f64,
    /// The upper bound of the interval, from 0 to 1.
    pub high: f64,
}

impl Rate {
    pub fn new(count: u64, total: u64) -> Self {
        let hits = count as f64;
        let trials = total as f64;
        let z_squared = Z_95 * Z_95;
        let centre = hits + z_squared / 2.0;
        let half_width = Z_95 * (hits * (trials - hits) / trials.max(1.0) + z_squared / 4.0).sqrt();
        let as_fraction = |bound: f64| (bound / (trials + z_squared)).clamp(0.0, 1.0);
        Self {
            count,
            total,
            // Rounding would otherwise leave the bound just above zero.
            low: if count == 0 {
                0.0
            } else {
                as_fraction(centre - half_width)
            },
            high: as_fraction(centre + half_width),
        }
    }

    /// The count as a fraction of the total, or 0 if the total is 0.
    pub fn fraction(self) -> f64 {
        self.count as f64 / self.total.max(1) as f64
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} ({} to {})",
            percent(self.fraction()),
            percent(self.low),
            percent(self.high)
        )
    }
}

/// A fraction as a percentage with three significant digits, so that a rare failure is not
/// rounded to none.
pub fn percent(fraction: f64) -> String {
    format!("{} %", to_significant_digits(100.0 * fraction, 3))
}

/// Writes a rounded number. Only a very large or a very small one gets an exponent.
pub fn to_significant_digits(number: f64, digits: usize) -> String {
    let decimals = digits - 1;
    let rounded: f64 = format!("{number:.decimals$e}").parse().unwrap_or(number);
    if rounded == 0.0 || (1e-4..1e9).contains(&rounded.abs()) {
        rounded.to_string()
    } else {
        format!("{rounded:e}")
    }
}

/// A rounded number followed by its unit, which may be empty.
pub fn with_unit(number: f64, digits: usize, unit: &str) -> String {
    let number = to_significant_digits(number, digits);
    format!("{number} {unit}").trim_end().into()
}

/// The value that a margin or a measure had in one run.
#[derive(Clone, Copy)]
pub struct Sample {
    pub value: f64,
    pub run: u64,
}

/// How a number was spread over the runs. A percentile is the value of the nearest rank.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Distribution {
    /// The unit of the numbers. It may be empty.
    pub unit: String,
    /// How many runs had the number.
    pub runs: usize,
    pub min: f64,
    /// The 5th percentile.
    pub p5: f64,
    pub median: f64,
    /// The 95th percentile.
    pub p95: f64,
    pub max: f64,
    /// The number of the first run that had the minimum.
    pub min_run: u64,
    /// How many runs fall in each of the equal bins from the minimum to the maximum.
    pub histogram: [u64; HISTOGRAM_BINS],
}

impl Distribution {
    /// Returns `None` if there are no samples.
    pub fn new(mut samples: Vec<Sample>, unit: String) -> Option<Self> {
        samples.sort_by(|left, right| left.value.total_cmp(&right.value));
        let smallest = *samples.first()?;
        let min = smallest.value;
        let max = samples.last()?.value;
        let percentile =
            |percent: usize| samples[(percent * samples.len()).div_ceil(100) - 1].value;
        let mut histogram = [0; HISTOGRAM_BINS];
        for sample in &samples {
            // If all values are equal, this is not a number, which the cast turns into bin 0.
            let bin = (sample.value - min) / (max - min) * HISTOGRAM_BINS as f64;
            histogram[(bin as usize).min(HISTOGRAM_BINS - 1)] += 1;
        }
        Some(Self {
            unit,
            runs: samples.len(),
            min,
            p5: percentile(5),
            median: percentile(50),
            p95: percentile(95),
            max,
            min_run: smallest.run,
            histogram,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_interval(rate: Rate, low: f64, high: f64) {
        assert!((rate.low - low).abs() < 5e-5, "{rate}");
        assert!((rate.high - high).abs() < 5e-5, "{rate}");
    }

    /// The intervals are those of SciPy's `binomtest(count, total).proportion_ci(method="wilson")`.
    #[test]
    fn the_interval_is_wilsons() {
        assert_interval(Rate::new(81, 263), 0.2553, 0.3662);
        assert_interval(Rate::new(15, 148), 0.0624, 0.1605);
        assert_interval(Rate::new(0, 20), 0.0, 0.1611);
        assert_interval(Rate::new(1, 29), 0.0061, 0.1718);
    }

    #[test]
    fn with_no_runs_any_rate_is_possible() {
        assert_eq!(Rate::new(0, 0).to_string(), "0 % (0 % to 100 %)");
    }

    #[test]
    fn percentiles_are_by_rank() {
        // Run 0 has the value 200, and run 199 has the value 1.
        let samples = (0..200).map(|run| Sample {
            value: (200 - run) as f64,
            run,
        });
        let distribution = Distribution::new(samples.collect(), String::new()).unwrap();
        assert_eq!(distribution.min, 1.0);
        assert_eq!(distribution.p5, 10.0);
        assert_eq!(distribution.median, 100.0);
        assert_eq!(distribution.p95, 190.0);
        assert_eq!(distribution.max, 200.0);
        assert_eq!(distribution.min_run, 199);
        assert_eq!(distribution.histogram.iter().sum::<u64>(), 200);
    }
}
