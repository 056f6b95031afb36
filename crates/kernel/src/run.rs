//! Running: slices of rounds, the release of the log, and exact halts by snapshot and replay.

use std::time::{Duration, Instant};

use super::crew::Cells;
use super::element::ElementId;
use super::horizon::{self, Ready, Round};
use super::log::{Entry, Observer, Record};
use super::machine::Machine;
use flatsat_base::refuse;
use flatsat_base::time::{DAY, MAX_TIME, MICROSECOND, MILLISECOND, NEVER, Nanos, SECOND};
use flatsat_base::{Error, Result};

const DEFAULT_SLICE: Nanos = SECOND;

/// The slice with which a run starts where a halt is expected at once.
const LEAST_STRIDE: Nanos = 16 * MICROSECOND;

/// Host nanoseconds to aim for in a slice: long enough to hide the rendezvous, and short enough to keep the log
/// small and a halt prompt.
const SLICE_COST: u64 = 4 * MILLISECOND;

/// Host nanoseconds of work between snapshots, which bounds a replay.
const SNAPSHOT_COST: u64 = 50 * MILLISECOND;

/// Host nanoseconds of work for each byte that a snapshot copies, to keep snapshots near one part in a hundred.
const SNAPSHOT_COST_PER_BYTE: u64 = 20;

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It got to the instant asked for.
    Reached,
    /// Something halted it. The craft stands one nanosecond after that, or where the observer asked.
    Halted,
}

/// Where a processor that is being stepped halts the craft.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    /// In the instruction that brings its count to this.
    pub instructions: u64,
    /// Also in an instruction that stops it to wait.
    pub or_wait: bool,
}

/// What a machine keeps from one run to the next. None of it changes an answer.
pub(super) struct Runner {
    snapshot: Option<Cells>,
    cost_since_snapshot: u64,
    /// The last run was halted by an element, whether or not by the observer too.
    halted_itself: bool,
    /// The length of the next slice, which follows the cost of the last.
    stride: Nanos,
    round: Round,
}

impl Default for Runner {
    fn default() -> Self {
        Self {
            snapshot: None,
            cost_since_snapshot: 0,
            halted_itself: false,
            stride: MILLISECOND,
            round: Round::default(),
        }
    }
}

impl Runner {
    /// To be called when the craft changes in a way that a replay would not repeat.
    pub fn forget_snapshot(&mut self) {
        self.snapshot = None;
    }
}

impl Machine {
    /// Runs everything that starts before `end`, unless something halts the craft first.
    pub fn run_until(&mut self, end: Nanos, observer: &mut dyn Observer) -> Result<Ending> {
        self.run(end, None, observer)
    }

    /// Like [`Machine::run_until`], but `processor` also halts the craft at its `goal`.
    pub fn run_to_goal(
        &mut self,
        processor: ElementId,
        goal: Goal,
        end: Nanos,
        observer: &mut dyn Observer,
    ) -> Result<Ending> {
        let declaration = &self.wiring.elements[processor];
        if !declaration.is_processor() {
            refuse!(
                "`{}` is a {}, not a processor",
                declaration.name,
                declaration.kind
            );
        }
        // The halt may come at once, and what the other cells run past it is wasted.
        self.runner.stride = self.runner.stride.min(LEAST_STRIDE);
        let ending = self.run(end, Some((processor, goal)), observer);
        self.set_goal(None);
        ending
    }

    fn run(
        &mut self,
        end: Nanos,
        goal: Option<(ElementId, Goal)>,
        observer: &mut dyn Observer,
    ) -> Result<Ending> {
        if end > MAX_TIME {
            refuse!("a craft runs for at most {} d", MAX_TIME / DAY);
        }
        self.prepare()?;
        self.release_errors()?;
        let slice = self
            .settings
            .slice
            .or(self.schedule_slice)
            .unwrap_or(DEFAULT_SLICE)
            .max(1);
        while self.now < end {
            self.keep_snapshot();
            self.set_goal(goal);
            let first_event = self.next_event();
            let stride = self.runner.stride.min(slice);
            let slice_end = first_event.max(self.now).saturating_add(stride).min(end);
            let started = Instant::now();
            let until = self.run_slice(slice_end)?;
            let own_halt = self
                .cells
                .iter()
                .filter_map(|cell| cell.live.halt)
                .find(|&halt| halt < until)
                .map(|_| until);
            self.pace(stride, until.saturating_sub(first_event), started.elapsed());
            let (observed_halt, error) = self.release(until, observer);
            let halt = observed_halt.or(own_halt);
            self.runner.halted_itself = halt.is_some() && halt == own_halt;
            self.stand_at(halt.unwrap_or(until))?;
            if let Some(halt) = halt {
                // Another may come as soon, and what the cells run past it is wasted.
                self.runner.stride = self
                    .runner
                    .stride
                    .min(halt.saturating_sub(first_event).max(LEAST_STRIDE));
                return error.map_or(Ok(Ending::Halted), Err);
            }
        }
        Ok(Ending::Reached)
    }

    /// Whether an element asked for the halt that ended the last run.
    pub fn was_halted_by_element(&self) -> bool {
        self.runner.halted_itself
    }

    fn set_goal(&mut self, goal: Option<(ElementId, Goal)>) {
        for cell in &mut self.cells {
            (cell.live.halt, cell.live.cut, cell.live.engine) = (None, None, self.settings.engine);
            if let Some((local, _)) = cell.live.goal.take() {
                cell.announce_goal(local);
            }
        }
        if let Some((processor, goal)) = goal {
            let (cell, local) = self.homes[processor];
            self.cells[cell].live.goal = Some((local, goal));
            self.cells[cell].announce_goal(local);
        }
    }

    fn keep_snapshot(&mut self) {
        let worth = || SNAPSHOT_COST.max(SNAPSHOT_COST_PER_BYTE * self.memory_size() as u64);
        let spent = self.runner.cost_since_snapshot;
        if self.runner.snapshot.is_none() || spent > SNAPSHOT_COST && spent > worth() {
            self.runner.snapshot = None;
            (self.runner.snapshot, self.runner.cost_since_snapshot) = (Some(self.cells.clone()), 0);
        }
    }

    fn pace(&mut self, stride: Nanos, elapsed: Nanos, host_time: Duration) {
        let cost = self.crew.take_costs(&mut self.cells, elapsed, host_time);
        self.runner.cost_since_snapshot += cost;
        self.gather_stats();
        if cost > 2 * SLICE_COST {
            self.runner.stride = (stride.min(elapsed) / (cost / SLICE_COST)).max(1);
        } else if cost < SLICE_COST / 2 && elapsed >= stride {
            self.runner.stride = stride.saturating_mul(2);
        }
    }

    /// Runs until every cell is at `end`, which a cell's halt or cut brings forward. Gives the end.
    fn run_slice(&mut self, end: Nanos) -> Result<Nanos> {
        if self.crew.wants_rounds() {
            self.run_rounds(end)
        } else {
            self.run_turns(end)
        }
    }

    /// Runs one cell at a time. Following the messages leaves a cell alone until it is needed, when it can run far.
    fn run_turns(&mut self, mut end: Nanos) -> Result<Nanos> {
        let mut wanted = 0;
        while let Some(Ready { cell, held_by }) = horizon::open_turn(&mut self.cells, wanted, end) {
            self.crew.run_turn(&mut self.cells[cell]);
            wanted = self.cells[cell]
                .live
                .outbox
                .last()
                .map_or(held_by, |&(receiver, ..)| receiver);
            end = self.close(cell, end)?;
        }
        Ok(end)
    }

    /// Runs all the cells that can run, over and over, on several threads where there is enough to share.
    fn run_rounds(&mut self, mut end: Nanos) -> Result<Nanos> {
        let mut round = std::mem::take(&mut self.runner.round);
        loop {
            horizon::open_round(&mut self.cells, end, &mut round);
            if round.ready.is_empty() {
                self.runner.round = round;
                return Ok(end);
            }
            self.crew.run_round(
                &mut self.cells,
                &round,
                self.phases.as_deref().unwrap_or_default(),
            );
            for &(cell, _) in &round.ready {
                end = self.close(cell, end)?;
            }
        }
    }

    /// Passes on the messages of a cell that has run. Gives `end`, or the earlier one that the cell asks for.
    #[inline]
    fn close(&mut self, cell: usize, end: Nanos) -> Result<Nanos> {
        if let Some(late) = self.exchange(cell) {
            let sender = &self.wiring.elements[late].name;
            refuse!("`{sender}` sent sooner than its port promised, so the run cannot be trusted");
        }
        let live = &self.cells[cell].live;
        Ok(end
            .min(live.halt.map_or(NEVER, |halt| halt + 1))
            .min(live.cut.unwrap_or(NEVER)))
    }

    /// Delivers what a cell has sent to others. Gives the sender of a message that came too late to be right.
    #[inline(always)]
    pub(super) fn exchange(&mut self, from: usize) -> Option<ElementId> {
        if self.cells[from].live.outbox.is_empty() {
            return None;
        }
        let (mut outbox, mut late) = (std::mem::take(&mut self.cells[from].live.outbox), None);
        for (cell, slot, envelope) in outbox.drain(..) {
            let cell = &mut self.cells[cell];
            if envelope.arrival < cell.live.reached
                && let super::cell::EventSource::Lane { sender, .. } = cell.plan.slots[slot].source
            {
                late = Some(sender);
            }
            cell.live.enqueue(slot, envelope);
        }
        self.cells[from].live.outbox = outbox;
        late
    }

    /// Shows the observer what happened before `until`. Gives where it halts, and an element's error before that.
    fn release(
        &mut self,
        until: Nanos,
        observer: &mut dyn Observer,
    ) -> (Option<Nanos>, Option<Error>) {
        for cell in &mut self.cells {
            cell.live.log.retain(|record| record.time < until);
            self.records.append(&mut cell.live.log);
        }
        self.records
            .sort_by_cached_key(|record| u128::from(record.time) << 32 | u128::from(record.rank));
        let halt = observer
            .observe(&self.records, until)
            .map(|time| time.clamp(self.now, until));
        let error = self.first_error(halt.unwrap_or(NEVER));
        // What was done between runs will not be done again.
        self.records
            .retain(|record| record.rank == 0 && halt.is_some_and(|halt| record.time >= halt));
        (halt, error)
    }

    fn first_error(&self, end: Nanos) -> Option<Error> {
        self.records
            .iter()
            .take_while(|record| record.time < end)
            .find_map(|record| match &record.entry {
                Entry::Error(error) => {
                    let (name, seconds) = (
                        &self.wiring.elements[record.element].name,
                        flatsat_base::time::seconds(record.time),
                    );
                    Some(error.clone().about(format!("`{name}` at {seconds} s")))
                }
                _ => None,
            })
    }

    /// Fails if an element has failed since the last run, in starting or in being poked or reset.
    fn release_errors(&mut self) -> Result<()> {
        let error = self.first_error(NEVER);
        self.records
            .retain(|record| !matches!(record.entry, Entry::Error(_)));
        error.map_or(Ok(()), Err)
    }

    /// Takes what elements have printed and reported since the last run, which the next would otherwise show.
    pub fn take_reports(&mut self) -> Result<Vec<Record>> {
        self.release_errors()?;
        Ok(self
            .records
            .extract_if(.., |record| {
                !matches!(
                    record.entry,
                    Entry::Change { .. } | Entry::Occurrence { .. }
                )
            })
            .collect())
    }

    /// Leaves the whole craft at `time`, going back if any cell has run past that.
    fn stand_at(&mut self, time: Nanos) -> Result<()> {
        self.now = time;
        if self.cells.iter().all(|cell| cell.live.reached <= self.now) {
            return Ok(());
        }
        tracing::debug!(time, "replaying to a halt");
        self.cells = self
            .runner
            .snapshot
            .take()
            .expect("a slice starts with a snapshot");
        self.set_goal(None);
        self.cells
            .iter_mut()
            .for_each(|cell| cell.live.replaying = true);
        self.run_slice(self.now)?;
        for cell in &mut self.cells {
            (cell.live.replaying, cell.live.cost) = (false, 0);
            cell.live.log.clear();
        }
        Ok(())
    }

    /// The plain scheduler that [`Machine::run_until`] must agree with: one event or instruction at a time, the
    /// earliest of the whole craft first, with no horizons, threads or snapshots.
    #[cfg(feature = "reference-scheduler")]
    pub fn run_reference(
        &mut self,
        end: Nanos,
        goal: Option<(ElementId, Goal)>,
        observer: &mut dyn Observer,
    ) -> Ending {
        self.prepare().unwrap();
        self.set_goal(goal);
        self.runner.halted_itself = false;
        let earliest = |cells: &Cells| {
            let next = cells
                .iter()
                .filter(|cell| cell.next().1 != NEVER)
                .map(|cell| {
                    (
                        cell.next().1,
                        cell.plan.slots[cell.next().0].rank,
                        cell.plan.index,
                    )
                });
            next.min().unwrap_or((NEVER, 0, 0))
        };
        while self.now < end {
            let instant = if self.records.is_empty() {
                earliest(&self.cells).0.min(end - 1)
            } else {
                self.now
            };
            // An observer can halt at an instant that has no event.
            if let Some(halt) = observer.observe(&[], instant) {
                self.now = halt;
                return Ending::Halted;
            }
            while let (time, _, index) = earliest(&self.cells)
                && time == instant
            {
                let cell = &mut self.cells[index];
                cell.live.horizon = instant + 1;
                cell.event(cell.next().0, instant);
                self.records.append(&mut cell.live.log);
                assert_eq!(self.exchange(index), None);
            }
            self.now = instant + 1;
            let halt = observer.observe(&std::mem::take(&mut self.records), self.now);
            self.runner.halted_itself = self.cells.iter().any(|cell| cell.live.halt.is_some());
            if halt.is_some() || self.runner.halted_itself {
                return Ending::Halted;
            }
        }
        Ending::Reached
    }
}
