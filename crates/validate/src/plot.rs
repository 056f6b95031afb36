//! A variable's values over time, in a bounded number of points. Thinning keeps every peak.

use serde::{Deserialize, Serialize};

use flatsat_base::time::SECOND;
use flatsat_kernel::{Value, ValueType, Variable};

/// Texts that are told apart. The last stands for all the rest.
const MAX_WORDS: usize = 1_000;

/// What the two intervals on each side of time zero can hold, however long they are.
const LEAST_POINTS: usize = 8;

#[derive(Clone, Serialize, Deserialize)]
pub struct Plot {
    pub path: String,
    pub unit: String,
    /// For text: what each value stands for.
    words: Option<Vec<String>>,
    is_flag: bool,
    /// A value holds until the next. Otherwise a line joins the two.
    is_stepped: bool,
    capacity: usize,
    /// Nanoseconds from time zero, and the value from then on.
    points: Vec<(i64, f64)>,
    /// The last value's change in a second.
    rate: f64,
    /// Thinning has left the first, least, most and last of each 2^`coarseness` ns.
    coarseness: u32,
}

/// A plot as pages take it.
#[derive(Serialize)]
pub struct Series<'a> {
    path: &'a str,
    unit: &'a str,
    words: Option<&'a [String]>,
    flag: bool,
    stepped: bool,
    thinned: bool,
    seconds: Vec<f64>,
    values: Vec<f64>,
}

impl Plot {
    pub fn new(path: &str, variable: &Variable, capacity: usize) -> Self {
        Self {
            path: path.into(),
            unit: variable.unit.clone(),
            words: matches!(variable.value_type, ValueType::Text | ValueType::Choice(_))
                .then(Vec::new),
            is_flag: variable.value_type == ValueType::FLAG,
            is_stepped: !variable.can_move() && !variable.drifts,
            capacity,
            points: Vec::new(),
            rate: 0.0,
            coarseness: 0,
        }
    }

    pub fn points(&self) -> &[(i64, f64)] {
        &self.points
    }

    /// Adds the value that it takes at `time`, and from which it moves by `rate` each second.
    pub fn push(&mut self, time: i64, value: &Value, rate: f64) {
        let number = match (value, &mut self.words) {
            (Value::Text(text), Some(words)) => words
                .iter()
                .position(|word| word == text)
                .unwrap_or_else(|| {
                    if words.len() < MAX_WORDS {
                        words.push(if words.len() + 1 < MAX_WORDS {
                            text.to_string()
                        } else {
                            "other".into()
                        });
                    }
                    words.len() - 1
                }) as f64,
            _ => value.real(),
        };
        if let Some(&(since, last)) = self
            .points
            .last()
            .filter(|_| !self.is_stepped && self.rate.is_finite())
        {
            // A jump must not be drawn as a slope. Rounding is no jump.
            let reached = last + self.rate * (time - since) as f64 / SECOND as f64;
            self.points.extend(
                ((reached - number).abs() > 1e-6 * number.abs().max(1.0))
                    .then_some((time, reached)),
            );
        }
        self.rate = rate;
        self.push_point(time, number);
    }

    /// Adds a value that is joined to the last by a line, whatever their rates.
    pub fn push_sample(&mut self, time: i64, value: &Value) {
        self.rate = f64::NAN;
        self.push(time, value, f64::NAN);
    }

    fn push_point(&mut self, time: i64, number: f64) {
        if self.points.last() != Some(&(time, number)) {
            self.points.push((time, number));
        }
        if self.points.len() > self.capacity {
            self.thin(self.capacity / 2);
        }
    }

    /// Forgets what came from `time` on. What comes next is joined to the rest by a line.
    pub fn truncate(&mut self, time: i64) {
        self.points
            .truncate(self.points.partition_point(|point| point.0 < time));
        self.rate = f64::NAN;
    }

    /// The part from the last point before `from`, and before `to`.
    pub fn part(&self, from: i64, to: i64) -> Self {
        let [first, end] =
            [from, to].map(|time| self.points.partition_point(|point| point.0 < time));
        let (path, unit, words) = (self.path.clone(), self.unit.clone(), self.words.clone());
        let rate = if end == self.points.len() {
            self.rate
        } else {
            f64::NAN
        };
        Self {
            path,
            unit,
            words,
            points: self.points[first.saturating_sub(1)..end].to_vec(),
            rate,
            ..*self
        }
    }

    pub fn thin(&mut self, count: usize) {
        while self.points.len() > count.max(LEAST_POINTS) {
            let mut kept = Vec::new();
            for interval in self
                .points
                .chunk_by(|a, b| a.0 >> self.coarseness == b.0 >> self.coarseness)
            {
                let by = |sign: f64| {
                    (0..interval.len())
                        .min_by(|&a, &b| (sign * interval[a].1).total_cmp(&(sign * interval[b].1)))
                };
                let mut positions = [
                    0,
                    by(1.0).unwrap_or(0),
                    by(-1.0).unwrap_or(0),
                    interval.len() - 1,
                ];
                positions.sort_unstable();
                kept.extend(
                    positions
                        .chunk_by(|a, b| a == b)
                        .map(|same| interval[same[0]]),
                );
            }
            self.coarseness += u32::from(kept.len() > count.max(LEAST_POINTS));
            self.points = kept;
        }
    }

    pub fn series(&self) -> Series<'_> {
        let (seconds, values) = self
            .points
            .iter()
            .map(|&(time, value)| (time as f64 / SECOND as f64, value))
            .unzip();
        let Self {
            path,
            unit,
            is_flag: flag,
            is_stepped: stepped,
            ..
        } = self;
        let (words, thinned) = (self.words.as_deref(), self.coarseness > 0);
        Series {
            path,
            unit,
            words,
            flag: *flag,
            stepped: *stepped,
            thinned,
            seconds,
            values,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn plot(capacity: usize, is_stepped: bool) -> Plot {
        let (path, unit, words, is_flag, points, rate, coarseness) = Default::default();
        Plot {
            path,
            unit,
            words,
            is_flag,
            is_stepped,
            capacity,
            points,
            rate,
            coarseness,
        }
    }

    #[test]
    fn a_moving_value_that_is_poked_jumps() {
        let mut plot = plot(100, false);
        for (seconds, value, rate) in [(0, 10.0, 2.0), (5, 20.0, 0.0), (8, 50.0, 0.0)] {
            plot.push(seconds * SECOND as i64, &value.into(), rate);
        }
        let Series {
            seconds, values, ..
        } = plot.series();
        assert_eq!(
            (seconds, values),
            (vec![0.0, 5.0, 8.0, 8.0], vec![10.0, 20.0, 20.0, 50.0])
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(8), ..ProptestConfig::with_cases(64) })]

        #[test]
        fn thinning_keeps_the_extremes_of_every_interval(
            steps in prop::collection::vec((0..5_000_i64, -1e6..1e6), 1..2_000),
            capacity in 16..200_usize,
        ) {
            let (mut plot, mut time, mut all) = (plot(capacity, true), -100_000, Vec::new());
            for (step, value) in steps {
                time += step;
                all.push((time, value));
                plot.push(time, &Value::Real(value), 0.0);
            }
            prop_assert!(plot.points.len() <= capacity && plot.points.last() == all.last());
            for interval in all.chunk_by(|a, b| a.0 >> plot.coarseness == b.0 >> plot.coarseness) {
                let order = |a: &&(i64, f64), b: &&(i64, f64)| a.1.total_cmp(&b.1);
                let extremes = [interval.iter().min_by(order), interval.iter().max_by(order)];
                prop_assert!(extremes.iter().flatten().all(|point| plot.points.contains(point)));
            }
        }
    }
}
