//! Keeps track of how much work each cell has lately done, and of which cells talk to each other.
//! The cells are shared among threads by these figures.
//!
//! A *cell* is a set of elements that run together, and a *turn* is one run of a cell. A *slice* is
//! the part of a run between two instants at which all cells stand together. A *cost* is a cell's
//! own estimate of the host nanoseconds that it has taken. A cell's **load** is its host time for
//! each simulated nanosecond. The **traffic** from one cell to another is the number of its turns
//! that send the other anything.
//!
//! Costs are counted in every slice. Timing the turns and counting traffic take time, so only some
//! slices are **measured** in that way.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use flatsat_base::time::Nanos;

use crate::cell::{Cell, Cells};

/// The cost of the work over which the figures are averaged, roughly.
const AVERAGING_COST: f64 = 8e6;

/// A slice is measured once the run has cost this much for each turn that a slice has. Measuring a
/// turn takes about 60 ns, so it takes about 1 % of a run.
const COST_PER_MEASURED_TURN: u64 = 6_000;

/// The weight of the latest measurement in a [`CostFactor`].
const MEASUREMENT_WEIGHT: f64 = 0.25;

/// The host time that a cell has lately taken, divided by its cost. Costs need this correction
/// because the speed of translated code differs threefold from one program to the next.
#[derive(Clone, Copy)]
struct CostFactor(f64);

impl Default for CostFactor {
    fn default() -> Self {
        Self(1.0)
    }
}

impl CostFactor {
    /// A measurement during which the host held the cell up counts as at most twice the factor.
    fn add_measurement(&mut self, time: Duration, cost: u64) {
        let measured = time.as_nanos().max(1) as f64 / cost as f64;
        self.0 += MEASUREMENT_WEIGHT * (measured.min(2.0 * self.0) - self.0);
    }
}

/// Two cells, of which one sends to the other.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct CellPair {
    pub sender: usize,
    pub receiver: usize,
}

/// What has been found in a measured slice.
#[derive(Default)]
pub struct Measurements {
    /// For each cell: the host time of its turns.
    times: Vec<Duration>,
    /// A pair for each turn and each cell to which that turn has sent anything.
    talking_pairs: Vec<CellPair>,
    /// For each cell: the number of the last turn that sent it anything.
    last_turn_to_send: Vec<u64>,
    turns: u64,
}

impl Measurements {
    /// Runs a cell to its horizon, and notes how long that took and to whom it has sent.
    pub fn run_turn(&mut self, cell: &mut Cell) {
        let sender = cell.plan.index;
        let start = Instant::now();
        cell.run();
        *item_or_default(&mut self.times, sender) += start.elapsed();
        self.turns += 1;
        for message in &cell.state.outbox {
            let receiver = message.cell;
            let last_turn = item_or_default(&mut self.last_turn_to_send, receiver);
            if *last_turn != self.turns {
                *last_turn = self.turns;
                self.talking_pairs.push(CellPair { sender, receiver });
            }
        }
    }

    /// Adds the measurements of another thread, which is left with none.
    pub fn take_from(&mut self, other: &mut Self) {
        for (cell, time) in other.times.drain(..).enumerate() {
            *item_or_default(&mut self.times, cell) += time;
        }
        self.talking_pairs.append(&mut other.talking_pairs);
    }
}

/// The item at `index`. The list is first lengthened with default items if it is too short.
fn item_or_default<T: Default + Clone>(items: &mut Vec<T>, index: usize) -> &mut T {
    if items.len() <= index {
        items.resize(index + 1, T::default());
    }
    &mut items[index]
}

/// The recent work of a craft. Each sum in it fades as further work is done.
#[derive(Default)]
pub struct Workload {
    /// For each cell: the sum of its costs.
    costs: Vec<f64>,
    /// The simulated nanoseconds that those costs are for.
    simulated: f64,
    factors: Vec<CostFactor>,
    traffic: BTreeMap<CellPair, f64>,
    /// The simulated nanoseconds in which that traffic was counted.
    simulated_while_measured: f64,
    cost_since_measurement: u64,
    turns_in_last_slice: u64,
}

impl Workload {
    pub fn is_measurement_due(&self) -> bool {
        self.cost_since_measurement >= COST_PER_MEASURED_TURN * self.turns_in_last_slice
    }

    /// Takes in a slice that has covered `simulated` nanoseconds, and has had so many `turns` and
    /// the total `cost`.
    pub fn add_slice(&mut self, cells: &Cells, simulated: Nanos, turns: u64, cost: u64) {
        let fading = fading_after(cost);
        self.costs.resize(cells.len(), 0.0);
        self.factors.resize(cells.len(), CostFactor::default());
        for (cell, sum) in cells.iter().zip(&mut self.costs) {
            *sum = fading * *sum + cell.state.cost as f64;
        }
        self.simulated = fading * self.simulated + simulated as f64;
        self.cost_since_measurement += cost;
        self.turns_in_last_slice = turns;
    }

    /// Takes the measurements of the slice that was last added.
    pub fn add_measurements(
        &mut self,
        cells: &Cells,
        simulated: Nanos,
        measurements: &mut Measurements,
    ) {
        for (index, time) in measurements.times.drain(..).enumerate() {
            let cost = cells[index].state.cost;
            if cost > 0 {
                self.factors[index].add_measurement(time, cost);
            }
        }
        let fading = fading_after(self.cost_since_measurement);
        self.cost_since_measurement = 0;
        for sum in self.traffic.values_mut() {
            *sum *= fading;
        }
        for pair in measurements.talking_pairs.drain(..) {
            *self.traffic.entry(pair).or_default() += 1.0;
        }
        self.simulated_while_measured = fading * self.simulated_while_measured + simulated as f64;
    }

    /// A cell's load, which is 0 until it has run.
    pub fn load(&self, cell: usize) -> f64 {
        match self.costs.get(cell) {
            Some(cost) => self.factors[cell].0 * cost / self.simulated.max(1.0),
            None => 0.0,
        }
    }

    /// The traffic in each simulated nanosecond, for each pair of cells that has had any.
    pub fn traffic(&self) -> impl Iterator<Item = (CellPair, f64)> {
        let simulated = self.simulated_while_measured.max(1.0);
        let sums = self.traffic.iter();
        sums.map(move |(&pair, sum)| (pair, sum / simulated))
    }
}

/// The factor by which earlier figures fade, once work of this cost has been done.
fn fading_after(cost: u64) -> f64 {
    AVERAGING_COST / (AVERAGING_COST + cost as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cost_factor_follows_the_measurements_but_not_one_stall() {
        let mut factor = CostFactor::default();
        // The cell estimates 60 us but takes 15 us, so the factor settles at a quarter.
        for _ in 0..60 {
            factor.add_measurement(Duration::from_micros(15), 60_000);
        }
        assert!((factor.0 - 0.25).abs() < 0.001);
        // A stall counts as twice the factor, with a weight of a quarter: 0.25 * 1.25 = 0.3125.
        factor.add_measurement(Duration::from_millis(10), 60_000);
        assert!((factor.0 - 0.3125).abs() < 0.001);
    }
}
