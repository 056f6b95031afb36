//! Runs cells on one thread or on several, whichever is faster. No choice here changes the results
//! of the simulation.
//!
//! On one thread the cells run in **turns**: one cell at a time runs to its horizon. On several
//! they run in **rounds**: every cell that can run does so, and then messages are exchanged. The
//! thread that calls the machine is the **leader**, and the others are **workers**. A **cost** is
//! an estimate of host time, in nanoseconds.
//!
//! A *cell* is a group of elements that one thread runs together. A cell's *horizon* is the
//! earliest instant at which another cell could affect it. A *slice* is the part of a run between
//! two instants at which all cells stand together. A round is run in *phases*, each a set of cells
//! that the user's schedule lets run at once.

mod load_balance;
mod rendezvous;
mod tuning;
mod worker_pool;

// The rendezvous takes its primitives from here, so that a model checker can give it others.
use std::sync;
use std::time::Duration;

use flatsat_base::time::Nanos;

pub(crate) use self::load_balance::CostFactor;
use self::load_balance::LoadBalancer;
use self::tuning::{ThreadTuner, Work};
use self::worker_pool::WorkerPool;
use crate::cell::{Cell, Cells};
use crate::engine::{ElementTiming, Stats};
use crate::horizon::Round;
use crate::schedule::Phase;

/// The least cost that the workers must take over from the leader, for a round to be worth the time
/// that waking them and waiting for them takes.
const LEAST_SHARED_COST: f64 = 6_000.0;

/// The cost after which a cell that is running alone is stopped, so that the cells which are
/// waiting for it can start.
const LEAD_COST: f64 = 25_000.0;

/// A waiting cell counts as busy if its load (its cost for each simulated nanosecond) is more than
/// this fraction of the load of the cell that it waits for.
const BUSY_LOAD_RATIO: f64 = 0.25;

#[derive(Default)]
pub(crate) struct Executor {
    /// The most threads that may be used, the leader included.
    threads: usize,
    /// See [`Settings::share_every_round`](crate::Settings::share_every_round).
    share_every_round: bool,
    tuner: ThreadTuner,
    /// The turns that have been run in this slice.
    turns: u64,
    /// For each cell: its recent cost for each simulated nanosecond.
    loads: Vec<f64>,
    /// For each cell: its expected cost in this round, or 0 if it is not ready.
    expected_costs: Vec<f64>,
    balancer: LoadBalancer,
    workers: WorkerPool,
    /// The rounds and the waiting of this slice.
    pub stats: Stats,
    /// For each element: what its events have cost. It is `Some` while they are being timed.
    pub timings: Option<Vec<ElementTiming>>,
}

impl Executor {
    pub fn new(threads: usize, share_every_round: bool) -> Self {
        Self {
            threads,
            share_every_round,
            ..Self::default()
        }
    }

    /// Takes the costs of a slice from the cells, and gives their sum. The slice covered
    /// `simulated` nanoseconds in `host_time`.
    pub fn finish_slice(
        &mut self,
        cells: &mut Cells,
        simulated: Nanos,
        host_time: Duration,
    ) -> u64 {
        self.loads.resize(cells.len(), 0.0);
        let mut total_cost = 0;
        for (cell, load) in cells.iter_mut().zip(&mut self.loads) {
            let cost = std::mem::take(&mut cell.state.cost);
            *load = (*load + cost as f64 / simulated.max(1) as f64) / 2.0;
            total_cost += cost;
        }
        let turns = std::mem::take(&mut self.turns);
        self.tuner.add_slice(Work {
            host_time,
            cost: total_cost,
            turns,
        });
        total_cost
    }

    /// Whether the next slice is to run in rounds, and not in turns.
    pub fn wants_rounds(&self) -> bool {
        let can_share = self.threads > 1 && self.timings.is_none();
        can_share && (self.share_every_round || self.tuner.wants_threads())
    }

    /// Runs one cell to its horizon.
    #[inline]
    pub fn run_turn(&mut self, cell: &mut Cell) {
        self.turns += 1;
        self.stats.rounds += 1;
        match &mut self.timings {
            Some(timings) => cell.run_timed(timings),
            None => cell.run(),
        }
    }

    /// Runs the cells that are ready to their horizons.
    pub fn run_round(&mut self, cells: &mut Cells, round: &Round, phases: &[Phase]) {
        self.stats.rounds += 1;
        self.loads.resize(cells.len(), 0.0);
        self.shorten_lead(cells, round);
        if self.is_worth_sharing(cells, &round.ready) && self.start_workers(cells.len()) {
            self.run_shared_round(cells, &round.ready, phases);
        } else {
            for &cell in &round.ready {
                cells[cell].run();
            }
        }
    }

    fn run_shared_round(&mut self, cells: &mut Cells, ready: &[usize], phases: &[Phase]) {
        self.stats.shared_rounds += 1;
        self.expected_costs.clear();
        self.expected_costs.resize(cells.len(), 0.0);
        for &cell in ready {
            let estimate = self.expected_cost(&cells[cell]);
            self.expected_costs[cell] = cells[cell].state.cost_factor.correct(estimate);
        }
        for phase in phases {
            self.balancer
                .assign(phase, &self.expected_costs, self.workers.count() + 1);
            self.stats.waiting += self.workers.run(cells, &self.balancer.thread_of);
        }
    }

    /// The cost of running a ready cell to its horizon, by its recent load. It is above zero.
    fn expected_cost(&self, cell: &Cell) -> f64 {
        1.0 + self.loads[cell.plan.index] * (cell.state.horizon - cell.next_event()) as f64
    }

    /// Stops a cell early if it has most of the round's work while a busy cell waits for it, as a
    /// terminal waits for its bus controller. From the next round on the two can then run side by
    /// side, with the waiting cell one round behind.
    fn shorten_lead(&self, cells: &mut Cells, round: &Round) {
        let cost_of = |cell: usize| self.expected_cost(&cells[cell]);
        let total: f64 = round.ready.iter().map(|&cell| cost_of(cell)).sum();
        let dominates = |cost: f64| cost > 2.0 * LEAD_COST && cost > 2.0 * (total - cost);
        let Some(&ahead) = round.ready.iter().find(|&&cell| dominates(cost_of(cell))) else {
            return;
        };
        let load = self.loads[ahead];
        let holds_back_busy_cell = round.held_back.iter().any(|behind| {
            behind.limited_by == ahead && self.loads[behind.cell] > BUSY_LOAD_RATIO * load
        });
        if holds_back_busy_cell {
            let end = cells[ahead].next_event() + 1 + (LEAD_COST / load) as Nanos;
            cells[ahead].state.stop_before(end);
        }
    }

    fn is_worth_sharing(&self, cells: &Cells, ready: &[usize]) -> bool {
        if self.threads < 2 || ready.len() < 2 {
            return false;
        }
        let mut total = 0.0;
        let mut largest = 0.0;
        for &cell in ready {
            let cost = self.expected_cost(&cells[cell]);
            total += cost;
            largest = cost.max(largest);
        }
        self.share_every_round || total - largest >= LEAST_SHARED_COST
    }

    /// Starts the workers, the first time that they are needed. Says whether there are any.
    fn start_workers(&mut self, cell_count: usize) -> bool {
        let started = self.workers.grow_to(self.threads.min(cell_count) - 1);
        if let Err(cause) = &started {
            tracing::warn!("running on one thread, as no other could be started: {cause}");
            self.threads = 1;
        }
        started.is_ok()
    }
}
