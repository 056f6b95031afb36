//! Assigns the jobs of a phase to threads, evenly by their expected costs. A job is a list of cells
//! that one thread runs. Jobs stay on their last threads where that is nearly as even.
//!
//! A *cell* is a group of elements that one thread runs together. A *phase* is a set of jobs that
//! may run at once. A *cost* is an estimate of host time.

use std::time::Duration;

use crate::schedule::Phase;

/// The number of the *leader*: the thread that has called the simulation, and hands work to the
/// others.
pub const LEADER: usize = 0;

/// Moving cells takes them away from the caches that hold them. So a new assignment is used only if
/// it cuts the busiest thread's cost to less than this fraction of what it was.
const WORTH_MOVING: f64 = 0.95;

/// The weight of the latest run in a [`CostFactor`].
const RUN_WEIGHT: f64 = 0.125;

/// The host time that a cell has lately taken, divided by the cell's own estimate of that time.
/// Estimates need this correction because the speed of translated code differs threefold from one
/// program to the next, and the host's cores differ too.
#[derive(Clone, Copy)]
pub struct CostFactor(f64);

impl Default for CostFactor {
    fn default() -> Self {
        Self(1.0)
    }
}

impl CostFactor {
    /// Updates the factor with one run of the cell. A run that compiled code, or that the host held
    /// up, counts as at most twice the present factor.
    pub fn add_run(&mut self, time: Duration, estimate: u64) {
        let measured = time.as_nanos().max(1) as f64 / estimate.max(1) as f64;
        self.0 += RUN_WEIGHT * (measured.min(2.0 * self.0) - self.0);
    }

    /// The host time to expect where the cell's own estimate is `estimate`.
    pub fn correct(self, estimate: f64) -> f64 {
        self.0 * estimate
    }
}

/// A job that has a cell which is ready to run.
struct ReadyJob {
    /// The job's position in its phase.
    index: usize,
    cost: f64,
    previous_thread: usize,
    thread: usize,
}

#[derive(Default)]
pub struct LoadBalancer {
    /// For each cell: the thread that runs it in this phase, if it runs.
    pub thread_of: Vec<Option<usize>>,
    /// For each thread: the expected cost of its jobs.
    thread_costs: Vec<f64>,
    /// For each cell: the thread to which its job was last assigned.
    previous_thread_of: Vec<usize>,
    jobs: Vec<ReadyJob>,
}

impl LoadBalancer {
    /// Fills in [`LoadBalancer::thread_of`]. `costs` has each cell's cost, or 0 if it is not ready.
    pub fn assign(&mut self, phase: &Phase, costs: &[f64], threads: usize) {
        self.list_ready_jobs(phase, costs, threads);
        self.thread_costs.resize(threads, 0.0);
        self.keep_previous_threads();
        let cost_as_before = self.highest_thread_cost();
        let leader_would_idle = self.thread_costs[LEADER] == 0.0;
        self.spread_evenly();
        let is_clear_gain = self.highest_thread_cost() < WORTH_MOVING * cost_as_before;
        if !is_clear_gain && !leader_would_idle {
            self.keep_previous_threads();
        }
        self.thread_of.clear();
        self.thread_of.resize(costs.len(), None);
        for job in &self.jobs {
            for &cell in &phase[job.index] {
                self.previous_thread_of[cell] = job.thread;
                if costs[cell] > 0.0 {
                    self.thread_of[cell] = Some(job.thread);
                }
            }
        }
    }

    fn list_ready_jobs(&mut self, phase: &Phase, costs: &[f64], threads: usize) {
        self.previous_thread_of.resize(costs.len(), LEADER);
        self.jobs.clear();
        for (index, cells) in phase.iter().enumerate() {
            let cost = cells.iter().map(|&cell| costs[cell]).sum();
            if cost > 0.0 {
                let previous_thread = self.previous_thread_of[cells[0]] % threads;
                self.jobs.push(ReadyJob {
                    index,
                    cost,
                    previous_thread,
                    thread: previous_thread,
                });
            }
        }
    }

    fn keep_previous_threads(&mut self) {
        self.thread_costs.fill(0.0);
        for job in &mut self.jobs {
            job.thread = job.previous_thread;
            self.thread_costs[job.thread] += job.cost;
        }
    }

    /// Gives each job, the costliest first, to the thread that has least so far.
    fn spread_evenly(&mut self) {
        self.jobs.sort_unstable_by(|left, right| {
            right
                .cost
                .total_cmp(&left.cost)
                .then(left.index.cmp(&right.index))
        });
        let thread_costs = &mut self.thread_costs;
        thread_costs.fill(0.0);
        for job in &mut self.jobs {
            let by_cost =
                |&left: &usize, &right: &usize| thread_costs[left].total_cmp(&thread_costs[right]);
            job.thread = (0..thread_costs.len()).min_by(by_cost).unwrap_or(LEADER);
            thread_costs[job.thread] += job.cost;
        }
    }

    fn highest_thread_cost(&self) -> f64 {
        self.thread_costs.iter().copied().fold(0.0, f64::max)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Assigns a phase in which each cell is a job, and gives each cell's thread.
    fn assign(balancer: &mut LoadBalancer, costs: &[f64], threads: usize) -> Vec<Option<usize>> {
        let phase = (0..costs.len()).map(|cell| vec![cell]).collect();
        balancer.assign(&phase, costs, threads);
        balancer.thread_of.clone()
    }

    #[test]
    fn cells_move_only_for_a_clear_gain() {
        let balancer = &mut LoadBalancer::default();
        let first = assign(balancer, &[18.0, 48.0, 15.0, 18.0, 48.0, 15.0], 2);
        // Each thread gets one cell of each cost: 48 + 18 + 15.
        assert_eq!(balancer.thread_costs, [81.0, 81.0]);
        let after_small_change = assign(balancer, &[17.0, 47.0, 16.0, 19.0, 50.0, 14.0], 2);
        assert_eq!(after_small_change, first);
        let after_large_change = assign(balancer, &[18.0, 48.0, 15.0, 18.0, 114.0, 15.0], 2);
        assert_ne!(after_large_change, first);
        // One thread gets the costliest cell, and the other the rest: 48 + 2 * 18 + 2 * 15.
        assert_eq!(balancer.thread_costs, [114.0, 114.0]);
    }

    #[test]
    fn a_lone_job_goes_to_the_leader_with_its_ready_cells() {
        let mut balancer = LoadBalancer::default();
        let phase = vec![vec![0], vec![1, 2, 3]];
        balancer.assign(&phase, &[9.0, 1.0, 1.0, 1.0], 2);
        assert_eq!(
            balancer.thread_of,
            [Some(LEADER), Some(1), Some(1), Some(1)]
        );
        balancer.assign(&phase, &[0.0, 0.0, 1.0, 1.0], 2);
        assert_eq!(balancer.thread_of, [None, None, Some(LEADER), Some(LEADER)]);
    }

    #[test]
    fn the_cost_factor_follows_the_runs_but_not_one_stall() {
        let mut factor = CostFactor::default();
        // The cell estimates 60 us but takes 15 us, so the factor settles at a quarter.
        for _ in 0..60 {
            factor.add_run(Duration::from_micros(15), 60_000);
        }
        assert!((factor.correct(60.0) - 15.0).abs() < 0.1);
        // A stall counts as twice the factor, with a weight of an eighth: 15 * 1.125 = 16.9.
        factor.add_run(Duration::from_millis(10), 60_000);
        assert!((16.0..17.0).contains(&factor.correct(60.0)));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        /// The bound is Graham's for list scheduling: the mean cost of a thread, plus one job.
        #[test]
        fn every_assignment_is_complete_and_nearly_even(
            rounds in prop::collection::vec((prop::collection::vec(0..50u8, 8), 1..5usize), 1..8),
        ) {
            let balancer = &mut LoadBalancer::default();
            for (costs, threads) in rounds {
                let costs: Vec<_> = costs.into_iter().map(f64::from).collect();
                let mut thread_costs = vec![0.0; threads];
                for (thread, cost) in assign(balancer, &costs, threads).into_iter().zip(&costs) {
                    prop_assert_eq!(thread.is_some(), *cost > 0.0);
                    thread_costs[thread.unwrap_or(LEADER)] += cost;
                }
                prop_assert_eq!(&thread_costs, &balancer.thread_costs);
                let mean = costs.iter().sum::<f64>() / threads as f64;
                let largest_job = costs.iter().copied().fold(0.0, f64::max);
                prop_assert!(WORTH_MOVING * balancer.highest_thread_cost() <= mean + largest_job);
            }
        }
    }
}
