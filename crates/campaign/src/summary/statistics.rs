//! Rates with their confidence, and the spread of a number.

use std::fmt;

use serde::Serialize;

/// The normal distribution's 97.5 % point.
const Z: f64 = 1.959_963_984_540_054;

const BINS: usize = 24;

/// So many of so many, with Wilson's score interval at 95 %.
#[derive(Clone, Copy, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Rate {
    pub count: u64,
    pub of: u64,
    pub low: f64,
    pub high: f64,
}

impl Rate {
    pub fn new(count: u64, of: u64) -> Self {
        let (hits, all) = (count as f64, of as f64);
        let (centre, reach) = (
            hits + Z * Z / 2.0,
            Z * (hits * (all - hits) / all.max(1.0) + Z * Z / 4.0).sqrt(),
        );
        let [low, high] =
            [centre - reach, centre + reach].map(|bound| (bound / (all + Z * Z)).clamp(0.0, 1.0));
        Self {
            count,
            of,
            low: if count == 0 { 0.0 } else { low },
            high,
        }
    }

    pub fn share(self) -> f64 {
        self.count as f64 / self.of.max(1) as f64
    }
}

/// With three figures, so that a rare failure is not rounded to none.
pub fn percent(share: f64) -> String {
    format!("{} %", figure(100.0 * share, 3))
}

pub fn figure(number: f64, figures: usize) -> String {
    let rounded = format!("{number:.0$e}", figures - 1)
        .parse()
        .unwrap_or(number);
    if rounded != 0.0 && !(1e-4..1e9).contains(&f64::abs(rounded)) {
        format!("{rounded:e}")
    } else {
        rounded.to_string()
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} ({} to {})",
            percent(self.share()),
            percent(self.low),
            percent(self.high)
        )
    }
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Distribution {
    #[serde(rename = "min")]
    pub least: f64,
    pub p5: f64,
    pub median: f64,
    pub p95: f64,
    #[serde(rename = "max")]
    pub most: f64,
    /// The first run that had the least.
    #[serde(rename = "min_run")]
    pub least_run: u64,
    /// Runs in equal steps from the least to the most.
    pub histogram: [u64; BINS],
}

impl Distribution {
    /// Each value comes with its run. A percentile is the value of the nearest rank.
    pub fn new(mut values: Vec<(f64, u64)>) -> Option<Self> {
        values.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (&(least, least_run), &(most, _)) = (values.first()?, values.last()?);
        let [p5, median, p95] =
            [5, 50, 95].map(|percent| values[(percent * values.len()).div_ceil(100) - 1].0);
        let mut histogram = [0; BINS];
        values.iter().for_each(|it| {
            histogram[(((it.0 - least) / (most - least) * BINS as f64) as usize).min(BINS - 1)] += 1
        });
        Some(Self {
            least,
            p5,
            median,
            p95,
            most,
            least_run,
            histogram,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The intervals are those of SciPy's `binomtest(count, of).proportion_ci(method="wilson")`.
    #[test]
    fn the_interval_is_wilsons() {
        for (count, of, low, high) in [
            (81, 263, 0.2553, 0.3662),
            (15, 148, 0.0624, 0.1605),
            (0, 20, 0.0, 0.1611),
            (1, 29, 0.0061, 0.1718),
        ] {
            let rate = Rate::new(count, of);
            assert!(
                (rate.low - low).abs() < 5e-5 && (rate.high - high).abs() < 5e-5,
                "{rate}"
            );
        }
        assert_eq!(Rate::new(0, 0).to_string(), "0 % (0 % to 100 %)");
    }

    #[test]
    fn percentiles_are_by_rank() {
        let it = Distribution::new(
            (1..=200)
                .rev()
                .map(|value| (f64::from(value), value as u64 + 7))
                .collect(),
        )
        .unwrap();
        assert_eq!(
            ([it.least, it.p5, it.median, it.p95, it.most], it.least_run),
            ([1.0, 10.0, 100.0, 190.0, 200.0], 8)
        );
        assert_eq!(it.histogram.iter().sum::<u64>(), 200);
    }
}
