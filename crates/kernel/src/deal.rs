//! The dealing of jobs to threads: evenly by measured time, and as before where that is nearly as even.

use std::time::Duration;

use super::schedule::Phase;

/// A new deal moves cells away from the caches that hold them, so it must cut the largest share to this part.
const WORTH_MOVING: f64 = 0.95;

/// The weight of a run in a cell's slowness.
const WEIGHT: f64 = 0.125;

/// The host time that a cell has lately taken, over its own estimate. Translated code differs threefold from one
/// program to the next, and cores differ too.
#[derive(Clone, Copy)]
pub(super) struct Slowness(f64);

impl Default for Slowness {
    fn default() -> Self {
        Self(1.0)
    }
}

impl Slowness {
    /// Takes in a run. One that compiled, or that the host held up, counts only for so much.
    pub fn note(&mut self, time: Duration, estimate: u64) {
        let seen = time.as_nanos().max(1) as f64 / estimate.max(1) as f64;
        self.0 += WEIGHT * (seen.min(2.0 * self.0) - self.0);
    }

    pub fn correct(self, estimate: f64) -> f64 {
        self.0 * estimate
    }
}

struct Job {
    /// In its phase.
    index: usize,
    cost: f64,
    thread: usize,
}

/// Thread 0 is the leader.
#[derive(Default)]
pub(super) struct Dealer {
    /// For each cell: the thread that runs it in this phase.
    pub thread_of: Vec<Option<usize>>,
    /// For each thread: the expected cost of its cells.
    pub shares: Vec<f64>,
    /// For each cell: the thread that its job was last dealt to.
    homes: Vec<usize>,
    jobs: Vec<Job>,
}

impl Dealer {
    /// `expected` has each cell's cost, or 0 if it is not ready.
    pub fn deal(&mut self, phase: &Phase, expected: &[f64], threads: usize) {
        self.homes.resize(expected.len(), 0);
        self.jobs.clear();
        for (index, cells) in phase.iter().enumerate() {
            let cost = cells.iter().map(|&cell| expected[cell]).sum();
            if cost > 0.0 {
                self.jobs.push(Job {
                    index,
                    cost,
                    thread: self.homes[cells[0]] % threads,
                });
            }
        }
        self.shares.resize(threads, 0.0);
        let as_before = self.add_up();
        let leader_has_none = self.shares[0] == 0.0;
        if self.spread() >= WORTH_MOVING * as_before && !leader_has_none {
            self.jobs
                .iter_mut()
                .for_each(|job| job.thread = self.homes[phase[job.index][0]] % threads);
            self.add_up();
        }
        self.thread_of.clear();
        self.thread_of.resize(expected.len(), None);
        for job in &self.jobs {
            for &cell in &phase[job.index] {
                self.homes[cell] = job.thread;
                self.thread_of[cell] = (expected[cell] > 0.0).then_some(job.thread);
            }
        }
    }

    /// Sums the threads' shares, and gives the largest.
    fn add_up(&mut self) -> f64 {
        self.shares.fill(0.0);
        self.jobs
            .iter()
            .for_each(|job| self.shares[job.thread] += job.cost);
        self.largest_share()
    }

    /// Gives each job, the costliest first, to the thread that has least. Gives the largest share.
    fn spread(&mut self) -> f64 {
        self.jobs
            .sort_unstable_by(|a, b| b.cost.total_cmp(&a.cost).then(a.index.cmp(&b.index)));
        let shares = &mut self.shares;
        shares.fill(0.0);
        for job in &mut self.jobs {
            job.thread = (0..shares.len())
                .min_by(|&a, &b| shares[a].total_cmp(&shares[b]))
                .unwrap_or(0);
            shares[job.thread] += job.cost;
        }
        self.largest_share()
    }

    fn largest_share(&self) -> f64 {
        self.shares.iter().copied().fold(0.0, f64::max)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn deal(dealer: &mut Dealer, costs: &[f64], threads: usize) -> Vec<Option<usize>> {
        dealer.deal(
            &(0..costs.len()).map(|cell| vec![cell]).collect(),
            costs,
            threads,
        );
        dealer.thread_of.clone()
    }

    #[test]
    fn cells_move_only_for_a_clear_gain() {
        let dealer = &mut Dealer::default();
        let first = deal(dealer, &[18.0, 48.0, 15.0, 18.0, 48.0, 15.0], 2);
        assert_eq!(dealer.shares, [81.0, 81.0]);
        assert_eq!(
            deal(dealer, &[17.0, 47.0, 16.0, 19.0, 50.0, 14.0], 2),
            first
        );
        assert_ne!(
            deal(dealer, &[18.0, 48.0, 15.0, 18.0, 114.0, 15.0], 2),
            first
        );
        assert_eq!(dealer.shares, [114.0, 114.0]);
    }

    #[test]
    fn a_lone_job_goes_to_the_leader_with_its_ready_cells() {
        let (mut dealer, phase) = (Dealer::default(), vec![vec![0], vec![1, 2, 3]]);
        dealer.deal(&phase, &[9.0, 1.0, 1.0, 1.0], 2);
        assert_eq!(dealer.thread_of, [Some(0), Some(1), Some(1), Some(1)]);
        dealer.deal(&phase, &[0.0, 0.0, 1.0, 1.0], 2);
        assert_eq!(dealer.thread_of, [None, None, Some(0), Some(0)]);
    }

    #[test]
    fn slowness_follows_the_runs_but_not_one_stall() {
        let mut slowness = Slowness::default();
        (0..60).for_each(|_| slowness.note(Duration::from_micros(15), 60_000));
        assert!((slowness.correct(60.0) - 15.0).abs() < 0.1);
        slowness.note(Duration::from_millis(10), 60_000);
        assert!((16.0..17.0).contains(&slowness.correct(60.0)));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        /// Graham's bound for list scheduling: the mean share and one job.
        #[test]
        fn every_deal_is_whole_and_nearly_even(
            rounds in prop::collection::vec((prop::collection::vec(0..50u8, 8), 1..5usize), 1..8),
        ) {
            let dealer = &mut Dealer::default();
            for (costs, threads) in rounds {
                let costs: Vec<_> = costs.into_iter().map(f64::from).collect();
                let mut shares = vec![0.0; threads];
                for (thread, cost) in deal(dealer, &costs, threads).into_iter().zip(&costs) {
                    prop_assert_eq!(thread.is_some(), *cost > 0.0);
                    shares[thread.unwrap_or(0)] += cost;
                }
                prop_assert_eq!(&shares, &dealer.shares);
                let bound = costs.iter().sum::<f64>() / threads as f64 + costs.iter().copied().fold(0.0, f64::max);
                prop_assert!(WORTH_MOVING * dealer.largest_share() <= bound);
            }
        }
    }
}
