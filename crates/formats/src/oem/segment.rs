//! One segment of an ephemeris, and the interpolation between its states.
//!
//! An *ephemeris* is a table of a body's path, and a *segment* is one run of its rows. A *state* is
//! a position in m and a velocity in m/s. The *epoch* is the date from which the reader of the file
//! was told to count times.

use std::ops::RangeInclusive;

use super::State;

/// In a [`State`], each velocity comes this many places after its position.
const AXES: usize = 3;

/// The state at one instant.
pub struct Point {
    /// Nanoseconds from the epoch.
    pub time: i64,
    pub state: State,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Interpolation {
    /// Each of the six components has a polynomial of its own.
    Lagrange,
    /// Each axis has one polynomial, which matches both the positions and the velocities.
    Hermite,
}

pub struct Segment {
    /// The points in the order of time. There are at least two, as `Ephemeris::read` refuses a
    /// segment with fewer.
    pub points: Vec<Point>,
    pub interpolation: Interpolation,
    /// The degree of the interpolating polynomials.
    pub degree: usize,
    /// The times for which the segment may be asked for a state. Points outside them only help to
    /// interpolate near the ends.
    pub useable_times: RangeInclusive<i64>,
}

/// A polynomial's value at one instant, and its rate of change per second.
struct Evaluation {
    value: f64,
    slope: f64,
}

impl Segment {
    pub fn covers(&self, time: i64) -> bool {
        let first = &self.points[0];
        let last = &self.points[self.points.len() - 1];
        (first.time..=last.time).contains(&time) && self.useable_times.contains(&time)
    }

    pub fn interpolate(&self, time: i64) -> State {
        let nodes = self.nodes_around(time);
        let mut state = State::default();
        for axis in 0..AXES {
            let position = evaluate_polynomial(&nodes, axis, time);
            state[axis] = position.value;
            state[axis + AXES] = match self.interpolation {
                Interpolation::Hermite => position.slope,
                Interpolation::Lagrange => evaluate_polynomial(&nodes, axis + AXES, time).value,
            };
        }
        state
    }

    /// The points through which the polynomials for `time` pass. Hermite's method takes each twice.
    fn nodes_around(&self, time: i64) -> Vec<&Point> {
        let nodes_per_point = match self.interpolation {
            Interpolation::Lagrange => 1,
            Interpolation::Hermite => 2,
        };
        let points_for_degree = (self.degree + 1).div_ceil(nodes_per_point);
        let point_count = points_for_degree.max(2).min(self.points.len());
        let points_up_to_time = self.points.partition_point(|point| point.time <= time);
        let centred_start = points_up_to_time.saturating_sub(point_count / 2);
        let start = centred_start.min(self.points.len() - point_count);
        self.points[start..start + point_count]
            .iter()
            .flat_map(|point| std::iter::repeat_n(point, nodes_per_point))
            .collect()
    }
}

/// Evaluates the polynomial through one component of the nodes, by Newton's divided differences.
fn evaluate_polynomial(nodes: &[&Point], component: usize, time: i64) -> Evaluation {
    let mut differences: Vec<f64> = nodes.iter().map(|node| node.state[component]).collect();
    for order in 1..nodes.len() {
        for row in (order..nodes.len()).rev() {
            let span_seconds = (nodes[row].time - nodes[row - order].time) as f64 / 1e9;
            differences[row] = if span_seconds == 0.0 {
                // The divided difference over a point that is taken twice is the derivative there.
                nodes[row].state[component + AXES]
            } else {
                (differences[row] - differences[row - 1]) / span_seconds
            };
        }
    }

    // Horner's rule gives the value, and its derivative alongside.
    let mut value = 0.0;
    let mut slope = 0.0;
    for (difference, node) in differences.iter().zip(nodes).rev() {
        let seconds_to_node = (node.time - time) as f64 / 1e9;
        slope = value - seconds_to_node * slope;
        value = difference - seconds_to_node * value;
    }
    Evaluation { value, slope }
}
