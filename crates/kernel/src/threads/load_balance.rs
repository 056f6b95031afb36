//! Shares jobs among threads, so that the threads have even loads and seldom need each other.
//!
//! A *job* is a list of cells that must stay on one thread, and a *cell* is a set of elements that
//! run together. A job's *load* is the host time that it takes for each simulated nanosecond. Two
//! jobs that send each other messages are *neighbours*. If they are on different threads, their
//! messages add to the loads of both threads.
//!
//! Finding the best shares is a hard problem, so this is a greedy search in three steps: join the
//! closest neighbours, give the resulting clusters to the threads, and then move single jobs for as
//! long as that helps.

use std::collections::BTreeSet;

use petgraph::unionfind::UnionFind;

use super::workload::{CellPair, Workload};
use crate::schedule::Phase;

/// The host nanoseconds that both threads lose when a cell sends to a cell of another thread.
const CROSSING_COST: f64 = 500.0;

/// Threads that send each other messages in both directions must stay in step, however few the
/// messages are. Two such jobs on different threads count as this share of the whole load.
const IN_STEP_SHARE: f64 = 0.02;

/// Neighbours are joined until they have this many times the load of an even share.
const MAX_JOINED_SHARE: f64 = 1.1;

/// The most times that every job is tried on every other thread.
const MAX_PASSES: usize = 4;

/// More threads are used only if they cut the time to less than this fraction.
const WORTH_MORE_THREADS: f64 = 0.9;

#[derive(Clone, Copy)]
struct Neighbour {
    job: usize,
    /// What the messages add to both threads' loads if the two jobs are apart.
    crossing_load: f64,
}

/// The jobs that may run at once, with their loads and neighbours.
pub struct Jobs {
    loads: Vec<f64>,
    neighbours: Vec<Vec<Neighbour>>,
}

impl Jobs {
    /// `active_pairs` are the cells that have lately sent to each other, however seldom.
    pub fn new(
        phase: &Phase,
        cell_count: usize,
        workload: &Workload,
        active_pairs: &[CellPair],
    ) -> Self {
        let mut job_of_cell = vec![None; cell_count];
        let mut loads = Vec::new();
        for (job, cells) in phase.iter().enumerate() {
            loads.push(cells.iter().map(|&cell| workload.load(cell)).sum());
            for &cell in cells {
                job_of_cell[cell] = Some(job);
            }
        }
        let mut jobs = Self::unconnected(loads);
        let jobs_of = |pair: CellPair| {
            let sender = job_of_cell[pair.sender]?;
            let receiver = job_of_cell[pair.receiver]?;
            (sender != receiver).then_some((sender, receiver))
        };
        for (pair, traffic) in workload.traffic() {
            if let Some((sender, receiver)) = jobs_of(pair) {
                jobs.connect(sender, receiver, CROSSING_COST * traffic);
            }
        }
        let active_jobs = BTreeSet::from_iter(active_pairs.iter().copied().filter_map(jobs_of));
        let in_step_load = IN_STEP_SHARE * jobs.total_load();
        for &(sender, receiver) in &active_jobs {
            if sender < receiver && active_jobs.contains(&(receiver, sender)) {
                jobs.connect(sender, receiver, in_step_load);
            }
        }
        jobs
    }

    fn unconnected(loads: Vec<f64>) -> Self {
        let neighbours = vec![Vec::new(); loads.len()];
        Self { loads, neighbours }
    }

    fn connect(&mut self, first: usize, second: usize, crossing_load: f64) {
        for (from, job) in [(first, second), (second, first)] {
            self.neighbours[from].push(Neighbour { job, crossing_load });
        }
    }

    /// The load of all the jobs on one thread.
    pub fn total_load(&self) -> f64 {
        self.loads.iter().sum()
    }

    /// The load of the busiest thread, if each job is on the thread that `thread_of` gives.
    pub fn highest_load(&self, thread_of: &[usize]) -> f64 {
        let threads = thread_of.iter().max().map_or(0, |last| last + 1);
        let loads = self.thread_loads(thread_of, threads);
        loads.into_iter().fold(0.0, f64::max)
    }

    /// Gives each job's thread. The threads that are used are numbered from 0 with no gap, and are
    /// at most `max_threads`.
    pub fn share(&self, max_threads: usize) -> Vec<usize> {
        let max_threads = max_threads.min(self.loads.len());
        let mut best = vec![0; self.loads.len()];
        let mut threads = 1;
        while threads < max_threads {
            // Doubling keeps the search short on a host with many cores.
            threads = max_threads.min(2 * threads);
            let mut thread_of = self.assign_clusters(&self.join_neighbours(threads), threads);
            self.move_single_jobs(&mut thread_of, threads);
            if self.highest_load(&thread_of) < WORTH_MORE_THREADS * self.highest_load(&best) {
                best = thread_of;
            }
        }
        number_without_gaps(&mut best);
        best
    }

    /// Joins neighbours into clusters, those with the most traffic first. Gives, for each job, the
    /// job that stands for its cluster.
    fn join_neighbours(&self, threads: usize) -> Vec<usize> {
        let mut pairs = Vec::new();
        for (job, neighbours) in self.neighbours.iter().enumerate() {
            pairs.extend(neighbours.iter().map(|&neighbour| (job, neighbour)));
        }
        pairs.sort_by(|(_, left), (_, right)| right.crossing_load.total_cmp(&left.crossing_load));

        let max_load = MAX_JOINED_SHARE * self.total_load() / threads as f64;
        let mut clusters = UnionFind::new(self.loads.len());
        let mut cluster_loads = self.loads.clone();
        for (job, neighbour) in pairs {
            let first = clusters.find(job);
            let second = clusters.find(neighbour.job);
            let joined_load = cluster_loads[first] + cluster_loads[second];
            if joined_load <= max_load && clusters.union(first, second) {
                cluster_loads[clusters.find(first)] = joined_load;
            }
        }
        clusters.into_labeling()
    }

    /// Gives each cluster, the heaviest first, to the thread that has the least load so far.
    fn assign_clusters(&self, cluster_of: &[usize], threads: usize) -> Vec<usize> {
        let mut cluster_loads = vec![0.0; cluster_of.len()];
        for (&cluster, load) in cluster_of.iter().zip(&self.loads) {
            cluster_loads[cluster] += load;
        }
        let mut clusters = Vec::from_iter(0..cluster_of.len());
        clusters
            .sort_by(|&left, &right| f64::total_cmp(&cluster_loads[right], &cluster_loads[left]));

        let mut thread_loads = vec![0.0; threads];
        let mut thread_of_cluster = vec![0; cluster_of.len()];
        for cluster in clusters {
            let by_load = |&left: &usize, &right: &usize| {
                f64::total_cmp(&thread_loads[left], &thread_loads[right])
            };
            let thread = (0..threads).min_by(by_load).unwrap_or(0);
            thread_of_cluster[cluster] = thread;
            thread_loads[thread] += cluster_loads[cluster];
        }
        let thread_of = cluster_of.iter().map(|&cluster| thread_of_cluster[cluster]);
        thread_of.collect()
    }

    /// Moves a job wherever that lowers the sum of the squares of the threads' loads. That sum
    /// falls both with fewer crossing messages and with more even loads.
    fn move_single_jobs(&self, thread_of: &mut [usize], threads: usize) {
        let sum_of_squares = |loads: &[f64]| loads.iter().map(|load| load * load).sum::<f64>();
        let mut loads = self.thread_loads(thread_of, threads);
        let mut trial_loads = loads.clone();
        for _ in 0..MAX_PASSES {
            let mut has_moved = false;
            for job in 0..thread_of.len() {
                for thread in 0..threads {
                    if thread == thread_of[job] {
                        continue;
                    }
                    trial_loads.copy_from_slice(&loads);
                    self.add_job(&mut trial_loads, job, thread_of[job], thread_of, -1.0);
                    self.add_job(&mut trial_loads, job, thread, thread_of, 1.0);
                    if sum_of_squares(&trial_loads) < sum_of_squares(&loads) {
                        loads.copy_from_slice(&trial_loads);
                        thread_of[job] = thread;
                        has_moved = true;
                    }
                }
            }
            if !has_moved {
                return;
            }
        }
    }

    /// Adds to the threads' `loads` all that comes of having `job` on `thread`. With a `sign` of
    /// -1, it takes that away.
    fn add_job(
        &self,
        loads: &mut [f64],
        job: usize,
        thread: usize,
        thread_of: &[usize],
        sign: f64,
    ) {
        loads[thread] += sign * self.loads[job];
        for neighbour in &self.neighbours[job] {
            let other_thread = thread_of[neighbour.job];
            if other_thread != thread {
                loads[thread] += sign * neighbour.crossing_load;
                loads[other_thread] += sign * neighbour.crossing_load;
            }
        }
    }

    fn thread_loads(&self, thread_of: &[usize], threads: usize) -> Vec<f64> {
        let mut loads = vec![0.0; threads];
        for (job, &thread) in thread_of.iter().enumerate() {
            loads[thread] += self.loads[job];
            for neighbour in &self.neighbours[job] {
                if thread_of[neighbour.job] != thread {
                    loads[thread] += neighbour.crossing_load;
                }
            }
        }
        loads
    }
}

/// Numbers the threads anew, in the order of their first jobs.
fn number_without_gaps(thread_of: &mut [usize]) {
    let mut seen = Vec::new();
    for thread in thread_of {
        match seen.iter().position(|earlier| earlier == thread) {
            Some(number) => *thread = number,
            None => {
                seen.push(*thread);
                *thread = seen.len() - 1;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn unconnected_jobs_are_shared_evenly() {
        let jobs = Jobs::unconnected(vec![18.0, 48.0, 15.0, 18.0, 48.0, 15.0]);
        // Each thread gets one job of each load: 48 + 18 + 15.
        assert_eq!(jobs.highest_load(&jobs.share(2)), 81.0);
    }

    #[test]
    fn each_of_two_strings_of_computers_gets_a_thread() {
        let mut jobs = Jobs::unconnected(vec![10.0; 6]);
        // The even jobs are one string, and the odd ones the other. The strings hardly talk.
        for (controller, terminal) in [(0, 2), (0, 4), (1, 3), (1, 5)] {
            jobs.connect(controller, terminal, 3.0);
        }
        jobs.connect(0, 1, 0.1);
        assert_eq!(jobs.share(2), [0, 1, 0, 1, 0, 1]);
    }

    #[test]
    fn jobs_that_talk_more_than_they_work_stay_on_one_thread() {
        let mut jobs = Jobs::unconnected(vec![10.0, 10.0]);
        jobs.connect(0, 1, 12.0);
        assert_eq!(jobs.share(8), [0, 0]);
    }

    #[test]
    fn no_thread_is_used_that_would_gain_nothing() {
        // The first job takes longer than all the others together.
        let jobs = Jobs::unconnected(vec![50.0, 10.0, 10.0, 10.0, 10.0]);
        assert_eq!(jobs.share(8), [0, 1, 1, 1, 1]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        /// The bound is Graham's for list scheduling: the mean load of a thread, plus one job.
        #[test]
        fn unconnected_jobs_are_shared_nearly_as_well_as_can_be(
            loads in prop::collection::vec(0..50u8, 1..12),
            threads in 1..7usize,
        ) {
            let jobs = Jobs::unconnected(loads.iter().copied().map(f64::from).collect());
            let thread_of = jobs.share(threads);
            prop_assert!(thread_of.iter().all(|&thread| thread < threads));
            let mean = jobs.total_load() / threads as f64;
            let largest_job = jobs.loads.iter().copied().fold(0.0, f64::max);
            prop_assert!(WORTH_MORE_THREADS * jobs.highest_load(&thread_of) <= mean + largest_job);
        }
    }
}
