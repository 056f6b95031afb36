//! The threads: resident workers, and the choice of the rounds that they share.
//!
//! A cell is handed over by value, so the thread that runs it owns it.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam::utils::CachePadded;
use parking_lot::Mutex;

use super::cell::Cell;
use super::deal::Dealer;
use super::engine::Stats;
use super::horizon::Round;
use super::payoff::{Effort, Payoff};
use super::rendezvous::Gate;
use super::schedule::Phase;
use flatsat_base::time::Nanos;

/// Host nanoseconds that other threads must take off the leader to be worth a rendezvous.
const LEAST_SHARED_COST: f64 = 6_000.0;

/// Host nanoseconds of work after which a cell that runs alone lets those that trail it start.
const LEAD_COST: f64 = 25_000.0;

/// Scripted elements recurse on the thread of their cell.
const WORKER_STACK: usize = 64 << 20;

/// Cells stay boxed so that handing one over moves a pointer.
pub(super) type Cells = Vec<Box<Cell>>;

#[derive(Default)]
struct Hand {
    cells: Cells,
    panic: Option<Box<dyn Any + Send>>,
}

/// Runs one thread's cells, and times each.
fn play_hand<'a>(cells: impl Iterator<Item = &'a mut Box<Cell>>) {
    let mut start = Instant::now();
    for cell in cells {
        let cost = cell.live.cost;
        cell.run();
        let before = std::mem::replace(&mut start, Instant::now());
        cell.live
            .slowness
            .note(start - before, cell.live.cost - cost);
    }
}

/// A worker's place. An empty hand tells it to leave.
#[derive(Default)]
struct Seat {
    dealt: Gate,
    played: Gate,
    hand: CachePadded<Mutex<Hand>>,
}

impl Seat {
    fn serve(&self) {
        for turn in 1.. {
            self.dealt.wait_for(turn);
            let mut hand = self.hand.lock();
            if hand.cells.is_empty() {
                return;
            }
            hand.panic = catch_unwind(AssertUnwindSafe(|| play_hand(hand.cells.iter_mut()))).err();
            drop(hand);
            self.played.raise();
        }
    }
}

struct Worker {
    seat: Arc<Seat>,
    turns: u64,
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.seat.hand.lock().cells.clear();
        self.seat.dealt.raise();
    }
}

/// The thread that calls it, which is the leader, and the workers.
#[derive(Default)]
pub(super) struct Crew {
    threads: usize,
    /// Shares every round that can be shared, however small.
    eager: bool,
    payoff: Payoff,
    /// Those of this slice.
    turns: u64,
    workers: Vec<Worker>,
    pool: Option<rayon::ThreadPool>,
    /// For each cell: host nanoseconds to a simulated one, lately.
    load: Vec<f64>,
    /// For each cell: its expected cost in this round, or 0 if it is not ready.
    expected: Vec<f64>,
    dealer: Dealer,
    spare: Cells,
    pub stats: Stats,
    /// For each element, once somebody has asked: its events, and the host time that they took.
    pub stopwatch: Option<Vec<(u64, Duration)>>,
}

impl Crew {
    pub fn new(threads: usize, eager: bool) -> Self {
        Self {
            threads,
            eager,
            ..Self::default()
        }
    }

    /// Takes in what the cells have spent on `elapsed` simulated nanoseconds, in `time` on the host. Gives the total.
    pub fn take_costs(&mut self, cells: &mut Cells, elapsed: Nanos, time: Duration) -> u64 {
        self.load.resize(cells.len(), 0.0);
        let costs = cells.iter_mut().zip(&mut self.load).map(|(cell, load)| {
            let cost = std::mem::take(&mut cell.live.cost);
            *load = (*load + cost as f64 / elapsed.max(1) as f64) / 2.0;
            cost
        });
        let cost = costs.sum();
        self.payoff.note(Effort {
            time,
            cost,
            turns: std::mem::take(&mut self.turns),
        });
        cost
    }

    /// Whether the next slice is to run in rounds, which threads can share, and not in turns.
    pub fn wants_rounds(&self) -> bool {
        self.threads > 1 && self.stopwatch.is_none() && (self.eager || self.payoff.wants_threads())
    }

    /// Runs one cell to its horizon.
    #[inline]
    pub fn run_turn(&mut self, cell: &mut Cell) {
        self.turns += 1;
        self.stats.rounds += 1;
        match &mut self.stopwatch {
            Some(stopwatch) => cell.run_timed(stopwatch),
            None => cell.run(),
        }
    }

    /// Runs the cells that are ready to their horizons.
    pub fn run_round(&mut self, cells: &mut Cells, round: &Round, phases: &[Phase]) {
        let ready = &round.ready;
        self.stats.rounds += 1;
        self.load.resize(cells.len(), 0.0);
        self.shorten_lead(cells, round);
        if !self.is_worth_sharing(cells, ready) {
            return ready.iter().for_each(|&(cell, _)| cells[cell].run());
        }
        self.stats.shared_rounds += 1;
        for phase in phases {
            self.dealer
                .deal(phase, &self.expected, self.workers.len() + 1);
            self.play(cells);
        }
    }

    fn expected_cost(&self, cells: &Cells, (cell, next): (usize, Nanos)) -> f64 {
        1.0 + self.load[cell] * (cells[cell].live.horizon - next) as f64
    }

    /// Stops a cell early if it has most of the round's work and holds back a busy one. They then run side by side, a
    /// round apart.
    fn shorten_lead(&self, cells: &mut Cells, round: &Round) {
        let total: f64 = round
            .ready
            .iter()
            .map(|&entry| self.expected_cost(cells, entry))
            .sum();
        let is_most = |cost: f64| cost > 2.0 * LEAD_COST && cost > 2.0 * (total - cost);
        if let Some(&(first, next)) = round
            .ready
            .iter()
            .find(|&&entry| is_most(self.expected_cost(cells, entry)))
            && round
                .held
                .iter()
                .any(|&(cell, by)| by == first && 4.0 * self.load[cell] > self.load[first])
        {
            cells[first]
                .live
                .stop_before(next + 1 + (LEAD_COST / self.load[first]) as Nanos);
        }
    }

    fn is_worth_sharing(&mut self, cells: &Cells, ready: &[(usize, Nanos)]) -> bool {
        if self.threads < 2 || ready.len() < 2 {
            return false;
        }
        let cost = |&entry: &(usize, Nanos)| self.expected_cost(cells, entry);
        let (total, largest) = ready
            .iter()
            .map(cost)
            .fold((0.0, 0.0), |(sum, most), cost| (sum + cost, cost.max(most)));
        if total - largest < LEAST_SHARED_COST && !self.eager {
            return false;
        }
        self.expected.clear();
        self.expected.resize(cells.len(), 0.0);
        for &entry in ready {
            self.expected[entry.0] = cells[entry.0]
                .live
                .slowness
                .correct(self.expected_cost(cells, entry));
        }
        self.hire(self.threads.min(cells.len()) - 1)
    }

    /// Starts workers, the first time that they pay. Says whether there are any.
    fn hire(&mut self, count: usize) -> bool {
        if self.workers.len() < count {
            self.workers.clear();
            let builder = rayon::ThreadPoolBuilder::new()
                .num_threads(count)
                .stack_size(WORKER_STACK);
            let pool = match builder
                .thread_name(|index| format!("flatsat-{index}"))
                .build()
            {
                Ok(pool) => self.pool.insert(pool),
                Err(cause) => {
                    tracing::warn!("running on one thread, as no other could be started: {cause}");
                    self.threads = 1;
                    return false;
                }
            };
            tracing::debug!(count, "starting workers");
            for _ in 0..count {
                let seat = Arc::<Seat>::default();
                self.workers.push(Worker {
                    seat: seat.clone(),
                    turns: 0,
                });
                pool.spawn(move || seat.serve());
            }
        }
        true
    }

    fn play(&mut self, cells: &mut Cells) {
        let Dealer {
            thread_of, shares, ..
        } = &self.dealer;
        std::mem::swap(cells, &mut self.spare);
        for (cell, thread) in self.spare.drain(..).zip(thread_of) {
            match thread {
                Some(thread @ 1..) => self.workers[thread - 1].seat.hand.lock().cells.push(cell),
                _ => cells.push(cell),
            }
        }
        for (worker, _) in self
            .workers
            .iter_mut()
            .zip(&shares[1..])
            .filter(|(_, share)| **share > 0.0)
        {
            worker.turns += 1;
            worker.seat.dealt.raise();
        }
        play_hand(
            cells
                .iter_mut()
                .filter(|cell| thread_of[cell.plan.index] == Some(0)),
        );
        for (worker, _) in self
            .workers
            .iter()
            .zip(&shares[1..])
            .filter(|(_, share)| **share > 0.0)
        {
            let start = Instant::now();
            worker.seat.played.wait_for(worker.turns);
            self.stats.waiting += start.elapsed();
            let mut hand = worker.seat.hand.lock();
            cells.append(&mut hand.cells);
            if let Some(panic) = hand.panic.take() {
                resume_unwind(panic);
            }
        }
        cells.sort_unstable_by_key(|cell| cell.plan.index);
    }
}
