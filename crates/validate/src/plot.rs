//! A variable's values over time, kept in a bounded number of points.
//!
//! When a plot has too many points, it is *thinned*: time is cut into equal intervals, and only the
//! first, the lowest, the highest and the last point of each are kept. So no peak is ever lost.
//! The plot notes where it has dropped points, since a line through those that are left there does
//! not show what the variable did.

use flatsat_base::time::SECOND;
use flatsat_kernel::{Value, ValueType, Variable};
use serde::{Deserialize, Serialize};

/// The most values of a text variable that are told apart. The last stands for all further ones.
const MAX_LABELS: usize = 1_000;

/// Thinning cannot go below this: four points in one interval on each side of time zero.
const MIN_POINTS: usize = 8;

/// A value that is further than this fraction from where its rate would have taken it has jumped.
const JUMP_TOLERANCE: f64 = 1e-6;

/// A time in nanoseconds from time zero (the end of the craft's boot), and the value from then on.
pub type Point = (i64, f64);

/// The values of one variable over time.
#[derive(Clone, Serialize, Deserialize)]
pub struct Plot {
    /// The variable's path.
    pub path: String,
    /// If the variable was named by a processor's address: that address, which the plot follows
    /// through a change of the wiring.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub processor_address: Option<String>,
    /// The variable's unit, which may be empty.
    pub unit: String,
    /// For a text variable: the texts that it has had. A point's value is an index into these.
    #[serde(rename = "words")]
    labels: Option<Vec<String>>,
    is_flag: bool,
    /// Each value holds until the next point. Otherwise a line joins the two points.
    is_stepped: bool,
    /// The number of points above which the plot is thinned.
    capacity: usize,
    points: Vec<Point>,
    /// How much the last value changes in a second, or NaN if that is not known.
    rate: f64,
    /// The intervals of thinning are two to this power nanoseconds long.
    coarseness: u32,
    /// The first and the last time of each stretch in which points have been dropped, in time order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    thinned_spans: Vec<[i64; 2]>,
}

/// A plot in the form in which the scripts of the report's page and of the console read it.
#[derive(Serialize)]
pub struct Series<'a> {
    path: &'a str,
    unit: &'a str,
    words: Option<&'a [String]>,
    flag: bool,
    stepped: bool,
    thinned: bool,
    /// The stretches of time, in seconds, in which points have been dropped.
    outlined: Vec<[f64; 2]>,
    seconds: Vec<f64>,
    values: Vec<f64>,
}

impl Plot {
    /// An empty plot of a variable, which is to have at most `capacity` points.
    pub fn new(path: &str, variable: &Variable, capacity: usize) -> Self {
        let is_text = matches!(variable.value_type, ValueType::Text | ValueType::Choice(_));
        Self {
            path: path.into(),
            processor_address: None,
            unit: variable.unit.clone(),
            labels: is_text.then(Vec::new),
            is_flag: variable.value_type == ValueType::FLAG,
            // Between events, a variable may move at a known rate or drift in some other way.
            is_stepped: !variable.can_move() && !variable.drifts,
            capacity,
            points: Vec::new(),
            rate: 0.0,
            coarseness: 0,
            thinned_spans: Vec::new(),
        }
    }

    /// The points, in time order.
    pub fn points(&self) -> &[Point] {
        &self.points
    }

    /// Adds the value that the variable takes at `time`, and from which it moves on by `rate` in
    /// each second.
    pub fn push(&mut self, time: i64, value: &Value, rate: f64) {
        let number = match (value, &mut self.labels) {
            (Value::Text(text), Some(labels)) => label_index(labels, text) as f64,
            _ => value.real(),
        };
        // A jump must not be drawn as a slope, so the value just before it gets a point too.
        if !self.is_stepped
            && self.rate.is_finite()
            && let Some(&(last_time, last_value)) = self.points.last()
        {
            let reached = last_value + self.rate * (time - last_time) as f64 / SECOND as f64;
            if (reached - number).abs() > JUMP_TOLERANCE * number.abs().max(1.0) {
                self.points.push((time, reached));
            }
        }
        self.rate = rate;
        if self.points.last() != Some(&(time, number)) {
            self.points.push((time, number));
        }
        if self.points.len() > self.capacity {
            self.thin(self.capacity / 2);
        }
    }

    /// Adds a value that is joined to the last one by a line, whatever their rates.
    pub fn push_sample(&mut self, time: i64, value: &Value) {
        self.rate = f64::NAN;
        self.push(time, value, f64::NAN);
    }

    /// Forgets the points from `time` on. The next value is joined to the others by a line.
    pub fn truncate(&mut self, time: i64) {
        self.points.truncate(self.count_before(time));
        self.thinned_spans.retain(|&[start, _]| start < time);
        if let Some([_, end]) = self.thinned_spans.last_mut() {
            *end = time.min(*end);
        }
        self.rate = f64::NAN;
    }

    /// A copy of the points from the last one before `from`, up to but not including `to`.
    pub fn part(&self, from: i64, to: i64) -> Self {
        let first = self.count_before(from).saturating_sub(1);
        let end = self.count_before(to);
        let mut thinned_spans = self.thinned_spans.clone();
        thinned_spans.retain(|&[span_start, span_end]| span_start < to && span_end >= from);
        Self {
            thinned_spans,
            path: self.path.clone(),
            processor_address: self.processor_address.clone(),
            unit: self.unit.clone(),
            labels: self.labels.clone(),
            points: self.points[first..end].to_vec(),
            rate: if end == self.points.len() {
                self.rate
            } else {
                f64::NAN
            },
            ..*self
        }
    }

    fn count_before(&self, time: i64) -> usize {
        self.points
            .partition_point(|&(point_time, _)| point_time < time)
    }

    /// Thins the plot, with ever longer intervals, until it has no more than `max_points`.
    pub fn thin(&mut self, max_points: usize) {
        let max_points = max_points.max(MIN_POINTS);
        while self.points.len() > max_points {
            let mut kept = Vec::new();
            for interval in intervals(&self.points, self.coarseness) {
                let count_before = kept.len();
                keep_outline(interval, &mut kept);
                if kept.len() - count_before < interval.len() {
                    let (start, _) = interval[0];
                    let (end, _) = interval[interval.len() - 1];
                    self.thinned_spans.push([start, end]);
                }
            }
            join_overlapping(&mut self.thinned_spans);
            if kept.len() > max_points {
                self.coarseness += 1;
            }
            self.points = kept;
        }
    }

    /// The plot in the form that pages read.
    pub fn series(&self) -> Series<'_> {
        let in_seconds = |&(time, value): &Point| (time as f64 / SECOND as f64, value);
        let (seconds, values) = self.points.iter().map(in_seconds).unzip();
        Series {
            path: &self.path,
            unit: &self.unit,
            words: self.labels.as_deref(),
            flag: self.is_flag,
            stepped: self.is_stepped,
            thinned: self.coarseness > 0,
            outlined: self
                .thinned_spans
                .iter()
                .map(|span| span.map(|time| time as f64 / SECOND as f64))
                .collect(),
            seconds,
            values,
        }
    }
}

/// The index of a text among the labels, to which it is added if there is room.
fn label_index(labels: &mut Vec<String>, text: &str) -> usize {
    if let Some(index) = labels.iter().position(|label| label == text) {
        return index;
    }
    if labels.len() + 1 < MAX_LABELS {
        labels.push(text.into());
    } else if labels.len() < MAX_LABELS {
        labels.push("other".into());
    }
    labels.len() - 1
}

/// Sorts spans of time, and makes one of any that overlap.
fn join_overlapping(spans: &mut Vec<[i64; 2]>) {
    spans.sort_unstable();
    spans.dedup_by(|[start, end], [_, earlier_end]| {
        let overlaps = *start <= *earlier_end;
        if overlaps {
            *earlier_end = (*earlier_end).max(*end);
        }
        overlaps
    });
}

/// Groups points by the interval of two to the power `coarseness` nanoseconds that they fall in.
fn intervals(points: &[Point], coarseness: u32) -> impl Iterator<Item = &[Point]> {
    points.chunk_by(move |(time, _), (next_time, _)| time >> coarseness == next_time >> coarseness)
}

/// Adds the first, the lowest, the highest and the last of `points` to `kept`, in their order.
fn keep_outline(points: &[Point], kept: &mut Vec<Point>) {
    let mut lowest = 0;
    let mut highest = 0;
    let value_at = |index: usize| points[index].1;
    for index in 1..points.len() {
        if value_at(index).total_cmp(&value_at(lowest)).is_lt() {
            lowest = index;
        }
        if value_at(index).total_cmp(&value_at(highest)).is_gt() {
            highest = index;
        }
    }
    let outline = [0, lowest, highest, points.len() - 1];
    for (index, point) in points.iter().enumerate() {
        if outline.contains(&index) {
            kept.push(*point);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn empty_plot(capacity: usize) -> Plot {
        Plot {
            processor_address: None,
            path: String::new(),
            unit: String::new(),
            labels: None,
            is_flag: false,
            is_stepped: false,
            capacity,
            points: Vec::new(),
            rate: 0.0,
            coarseness: 0,
            thinned_spans: Vec::new(),
        }
    }

    #[test]
    fn a_moving_value_that_is_poked_jumps() {
        let second = SECOND as i64;
        let mut plot = empty_plot(100);
        // The value rises by 2 in each second, stops at 20, and is then poked.
        plot.push(0, &Value::Real(10.0), 2.0);
        plot.push(5 * second, &Value::Real(20.0), 0.0);
        plot.push(8 * second, &Value::Real(50.0), 0.0);
        let series = plot.series();
        assert_eq!(series.seconds, [0.0, 5.0, 8.0, 8.0]);
        assert_eq!(series.values, [10.0, 20.0, 20.0, 50.0]);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(8),
            ..ProptestConfig::with_cases(64)
        })]

        #[test]
        fn thinning_keeps_the_extremes_of_every_interval(
            steps in prop::collection::vec((0..5_000_i64, -1e6..1e6), 1..2_000),
            capacity in 16..200_usize,
        ) {
            let mut plot = Plot { is_stepped: true, ..empty_plot(capacity) };
            let mut all_points = Vec::new();
            let mut time = -100_000;
            for (delay, value) in steps {
                time += delay;
                all_points.push((time, value));
                plot.push(time, &Value::Real(value), 0.0);
            }

            prop_assert!(plot.points.len() <= capacity);
            prop_assert_eq!(plot.points.last(), all_points.last());
            prop_assert!(plot.thinned_spans.len() <= capacity);
            for (time, value) in &all_points {
                let is_noted = plot.thinned_spans.iter().any(|[start, end]| (start..=end).contains(&time));
                prop_assert!(is_noted || plot.points.contains(&(*time, *value)));
            }
            let by_value = |(_, left): &&Point, (_, right): &&Point| left.total_cmp(right);
            for interval in intervals(&all_points, plot.coarseness) {
                prop_assert!(plot.points.contains(interval.iter().min_by(by_value).unwrap()));
                prop_assert!(plot.points.contains(interval.iter().max_by(by_value).unwrap()));
            }
        }
    }
}
