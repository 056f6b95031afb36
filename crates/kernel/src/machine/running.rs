//! Running a craft.
//!
//! A run is a series of **slices**. Within a slice the cells run ahead of each other as far as
//! their horizons allow. At its end they all stand at one instant, and the observer is shown the
//! log. A **halt** must leave the whole craft at one exact instant. If any cell has run past that,
//! all are restored from a snapshot and replayed up to it.
//!
//! A *cell* is a group of elements that one thread runs together. A cell's *horizon* is the
//! earliest instant at which another cell could affect it. The *observer* is the caller's reader of
//! the log. A thread runs its cells in *turns*, one at a time. A *cost* is an estimate of host
//! time, in nanoseconds.

use std::time::{Duration, Instant};

use flatsat_base::time::{self, DAY, MAX_TIME, MICROSECOND, MILLISECOND, NEVER, Nanos, SECOND};
use flatsat_base::{Error, Result, refuse};

use super::Machine;
use super::merging::merge_logs;
use super::snapshot::ReplayStart;
use crate::cell::layout::Location;
use crate::cell::{MAX_SLICE_COST, OUTSIDE_RANK, Stepping};
use crate::element::ElementId;
use crate::horizon::{self, LimitedCell};
use crate::log::{Entry, Observer, Record};

/// The length of the longest slice on one thread, unless the settings or [`Machine::schedule`]
/// bound the *lead*, which is how far a cell may run ahead of the others.
const DEFAULT_MAX_SLICE: Nanos = SECOND;

/// On several threads, a slice may be this many times as long. The threads keep within any bound on
/// the lead by waiting for each other, which costs far less than ending a slice.
const THREADED_SLICE_FACTOR: u64 = 64;

/// The length of a machine's first slice.
const FIRST_SLICE: Nanos = MILLISECOND;

/// The length of a slice in which a halt is expected at once. Whatever runs past a halt has to be
/// undone, so such a slice is short.
const SLICE_BEFORE_HALT: Nanos = 16 * MICROSECOND;

/// The host nanoseconds to aim for in a slice: long enough that bringing the cells together at its
/// end costs little, and short enough to keep the log small and a halt prompt.
const TARGET_SLICE_COST: u64 = 4 * MILLISECOND;

/// The host nanoseconds of work between two snapshots, which bounds the length of a replay.
const COST_BETWEEN_SNAPSHOTS: u64 = 50 * MILLISECOND;

/// The same while threads run ahead on a guess, as a wrong one leads to a replay.
const COST_BETWEEN_SNAPSHOTS_WHILE_SPECULATING: u64 = 12 * MILLISECOND;

/// A new snapshot is put off until the run has done this many host nanoseconds of work for each
/// byte that the snapshot must look at. That keeps the cost of snapshots near 1 % of a run.
const COST_PER_SNAPSHOT_BYTE: u64 = 20;

/// It is also put off until the run has done this many times the work of the last snapshot. That
/// matters where elements hold much data of their own, all of which a snapshot copies.
const COST_PER_SNAPSHOT_COST: u64 = 20;

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It got to the instant that was asked for.
    Reached,
    /// Something halted it. The craft stands one nanosecond after the event that halted it, or
    /// where the observer asked.
    Halted,
}

/// Where a processor that is being stepped halts the craft.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    /// The processor halts the craft in the instruction that brings its count of instructions to
    /// this number.
    pub instructions: u64,
    /// Whether the processor also halts the craft in an instruction that makes it stop and wait.
    pub or_wait: bool,
}

/// What a machine keeps from one run to the next. None of it changes the results of the simulation.
pub(super) struct RunState {
    /// Where a replay to a halt would start.
    replay_start: Option<ReplayStart>,
    cost_since_snapshot: u64,
    pub(super) was_halted_by_element: bool,
    /// The length of the next slice, which is adapted to the cost of the last.
    slice_length: Nanos,
}

impl Default for RunState {
    fn default() -> Self {
        Self {
            replay_start: None,
            cost_since_snapshot: 0,
            was_halted_by_element: false,
            slice_length: FIRST_SLICE,
        }
    }
}

impl RunState {
    /// Drops the snapshot from which a replay would start. This must be called whenever the craft
    /// changes in a way that a replay would not repeat, as when a variable is set from outside.
    pub(super) fn forget_replay_start(&mut self) {
        self.replay_start = None;
    }

    fn shorten_slices_to(&mut self, length: Nanos) {
        self.slice_length = self.slice_length.min(length);
    }
}

impl Machine {
    /// Runs everything that starts before `end`, unless something halts the craft first. The
    /// `observer` is shown the log as the run goes on. Returns an error if an element fails.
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
        self.run_state.shorten_slices_to(SLICE_BEFORE_HALT);
        let ending = self.run(end, Some((processor, goal)), observer);
        self.begin_slice(None);
        ending
    }

    /// Whether an element asked for the halt that ended the last run. The observer may have asked
    /// for the same halt.
    pub fn was_halted_by_element(&self) -> bool {
        self.run_state.was_halted_by_element
    }

    /// Takes what elements have printed and reported since the last run, which the next run would
    /// otherwise show. Fails if an element has failed since then.
    pub fn take_reports(&mut self) -> Result<Vec<Record>> {
        self.take_error()?;
        let is_report = |record: &mut Record| {
            !matches!(
                record.entry,
                Entry::Change { .. } | Entry::QuietValue { .. } | Entry::Occurrence { .. }
            )
        };
        Ok(self.records.extract_if(.., is_report).collect())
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
        self.take_error()?;
        while self.now < end {
            self.refresh_replay_start();
            self.begin_slice(goal);
            if self.run_and_observe_slice(end, observer)? == Ending::Halted {
                return Ok(Ending::Halted);
            }
        }
        Ok(Ending::Reached)
    }

    /// Runs one slice, which ends at `run_end` at the latest, and shows the observer its log.
    fn run_and_observe_slice(
        &mut self,
        run_end: Nanos,
        observer: &mut dyn Observer,
    ) -> Result<Ending> {
        let mut max_length = self.max_lead().unwrap_or(DEFAULT_MAX_SLICE);
        if self.executor.wants_threads() {
            max_length = max_length.saturating_mul(THREADED_SLICE_FACTOR);
        }
        let length = self.run_state.slice_length.min(max_length);
        // The time in which nothing happens does not count towards the slice.
        let first_event = self.next_event();
        let planned_end = first_event
            .max(self.now)
            .saturating_add(length)
            .min(run_end);

        let started = Instant::now();
        let is_speculating = self.executor.is_speculating();
        let end = match self.run_cells_until(planned_end) {
            Ok(end) => end,
            Err(_) if is_speculating => return self.undo_slice(),
            Err(error) => return Err(error),
        };
        self.adapt_slice_length(length, end.saturating_sub(first_event), started.elapsed());

        let mut halt_requests = self.cells.iter().filter_map(|cell| cell.state.halt_request);
        let element_halt = halt_requests.any(|instant| instant < end).then_some(end);
        let observer_halt = self.show_records(end, observer);
        let error = self.first_error(observer_halt.unwrap_or(NEVER));
        self.drop_shown_records(observer_halt);

        let halt = observer_halt.or(element_halt);
        self.run_state.was_halted_by_element = halt.is_some() && halt == element_halt;
        self.settle_at(halt.unwrap_or(end))?;
        let Some(halt) = halt else {
            return Ok(Ending::Reached);
        };
        // Another halt may come just as soon.
        let time_to_halt = halt.saturating_sub(first_event);
        self.run_state
            .shorten_slices_to(time_to_halt.max(SLICE_BEFORE_HALT));
        match error {
            Some(error) => Err(error),
            None => Ok(Ending::Halted),
        }
    }

    /// Goes back to the start of a slice in which a thread has run ahead of a message. The slice
    /// will be run again with no guess, so a port that has broken its promise is still found out.
    #[cold]
    fn undo_slice(&mut self) -> Result<Ending> {
        let cost_of_slice: u64 = self.cells.iter().map(|cell| cell.state.cost).sum();
        let lost = self.run_state.cost_since_snapshot + cost_of_slice;
        let phases = self.phases.as_deref().unwrap_or_default();
        self.executor
            .note_wrong_guess(&mut self.cells, phases, lost);
        self.replay_to(self.now)?;
        Ok(Ending::Reached)
    }

    /// The furthest that a cell may run ahead of the others, if the user has chosen that.
    fn max_lead(&self) -> Option<Nanos> {
        let chosen = self.settings.slice.or(self.schedule_slice);
        chosen.map(|lead| lead.max(1))
    }

    /// Clears what the cells asked for in the last slice, and gives a processor its goal, if any.
    pub(super) fn begin_slice(&mut self, goal: Option<(ElementId, Goal)>) {
        for cell in &mut self.cells {
            cell.state.halt_request = None;
            cell.state.early_slice_end = None;
            cell.state.cost_limit = MAX_SLICE_COST;
            cell.state.engine = self.settings.engine;
            // A processor that was being stepped is told that it has no goal now.
            if let Some(stepping) = cell.state.stepping.take() {
                cell.announce_goal(stepping.processor);
            }
        }
        if let Some((processor, goal)) = goal {
            let Location { cell, local } = self.locations[processor];
            self.cells[cell].state.stepping = Some(Stepping {
                processor: local,
                goal,
            });
            self.cells[cell].announce_goal(local);
        }
    }

    /// Takes a new snapshot for replays, if there is none or enough work has been done since.
    fn refresh_replay_start(&mut self) {
        let cost = self.run_state.cost_since_snapshot;
        let interval = if self.executor.is_speculating() {
            COST_BETWEEN_SNAPSHOTS_WHILE_SPECULATING
        } else {
            COST_BETWEEN_SNAPSHOTS
        };
        let is_due = cost > interval
            && cost > COST_PER_SNAPSHOT_COST * self.executor.snapshot_cost
            && cost > COST_PER_SNAPSHOT_BYTE * self.bytes_to_snapshot() as u64;
        if is_due || self.run_state.replay_start.is_none() {
            self.run_state.forget_replay_start();
            let start = Instant::now();
            self.run_state.replay_start = Some(self.replay_start());
            self.executor.snapshot_cost = start.elapsed().as_nanos() as u64;
            self.run_state.cost_since_snapshot = 0;
        }
    }

    /// Counts the work of a slice, and chooses the length of the next. The slice was planned to be
    /// `planned` nanoseconds long, and covered `simulated` of them in `host_time`.
    fn adapt_slice_length(&mut self, planned: Nanos, simulated: Nanos, host_time: Duration) {
        let phases = self.phases.as_deref().unwrap_or_default();
        let cost = self
            .executor
            .finish_slice(&mut self.cells, phases, simulated, host_time);
        self.run_state.cost_since_snapshot += cost;
        self.collect_stats();
        if cost > 2 * TARGET_SLICE_COST {
            let excess = cost / TARGET_SLICE_COST;
            self.run_state.slice_length = (planned.min(simulated) / excess).max(1);
        } else if cost < TARGET_SLICE_COST / 2 && simulated >= planned {
            self.run_state.slice_length = planned.saturating_mul(2);
        }
    }

    fn collect_stats(&mut self) {
        let mut slice_stats = std::mem::take(&mut self.executor.stats);
        for cell in &mut self.cells {
            slice_stats += std::mem::take(&mut cell.state.stats);
        }
        self.stats += slice_stats;
        self.resources.add_stats(slice_stats);
    }

    /// Runs until every cell is at `end`, or at an earlier end that a cell asks for. Gives that
    /// end.
    fn run_cells_until(&mut self, mut end: Nanos) -> Result<Nanos> {
        if self.executor.wants_threads() {
            let max_lead = self.max_lead().unwrap_or(NEVER);
            let progress = self.executor.run_on_threads(&mut self.cells, end, max_lead);
            if let Some(late_sender) = progress.late_sender {
                return Err(self.broken_promise(late_sender));
            }
            end = progress.end;
        }
        self.run_turns(end)
    }

    /// Runs one cell at a time. The next cell to run is the one to which the last message was sent.
    /// So a cell waits until it is needed, and can then run far in one go. If a cell has sent
    /// nothing, the next is the one that set its horizon.
    fn run_turns(&mut self, mut end: Nanos) -> Result<Nanos> {
        let mut preferred = 0;
        while let Some(LimitedCell { cell, limited_by }) =
            horizon::next_turn(&mut self.cells, preferred, |_| end)
        {
            self.executor.run_turn(&mut self.cells[cell]);
            preferred = match self.cells[cell].state.outbox.last() {
                Some(last_message) => last_message.cell,
                None => limited_by,
            };
            end = self.finish_turn(cell, end)?;
        }
        Ok(end)
    }

    /// Passes on the messages of a cell that has run. Gives the end of the slice: `end`, or an
    /// earlier instant that the cell asks for.
    #[inline(always)]
    pub(super) fn finish_turn(&mut self, cell: usize, end: Nanos) -> Result<Nanos> {
        if let Some(late_sender) = self.deliver_outbox(cell) {
            return Err(self.broken_promise(late_sender));
        }
        Ok(end.min(self.cells[cell].requested_end()))
    }

    #[cold]
    fn broken_promise(&self, late_sender: ElementId) -> Error {
        let sender = &self.wiring.elements[late_sender].name;
        Error::new(format!(
            "`{sender}` sent sooner than its port promised, so the run cannot be trusted"
        ))
    }

    /// Moves what a cell has sent into the inboxes of the other cells. If one of them has already
    /// run past a message's arrival, gives the element that sent that message.
    #[inline(always)]
    pub(super) fn deliver_outbox(&mut self, from: usize) -> Option<ElementId> {
        let mut late_sender = None;
        self.cells[from].reverse_outbox();
        while let Some(message) = self.cells[from].pop_outgoing() {
            if let Some(sender) = self.cells[message.cell].accept(message.slot, message.envelope) {
                late_sender = Some(sender);
            }
        }
        late_sender
    }

    /// Merges the cells' logs up to `end`, and shows them to the observer. Gives the instant at
    /// which the observer halts the craft, if it does.
    fn show_records(&mut self, end: Nanos, observer: &mut dyn Observer) -> Option<Nanos> {
        for cell in &mut self.cells {
            let log = &mut cell.state.log;
            // Only a halt or an early end leaves records beyond the slice, and those come last.
            while log.pop_if(|record| record.time >= end).is_some() {}
        }
        let logs = self.cells.iter_mut().map(|cell| &mut cell.state.log);
        merge_logs(&mut self.records, logs);
        let halt = observer.observe(&self.records, end)?;
        Some(halt.clamp(self.now, end))
    }

    /// Empties the log. The events after an observer's `halt` will be run and logged again, but
    /// what was done from outside will not, so those records stay.
    fn drop_shown_records(&mut self, halt: Option<Nanos>) {
        let Some(unseen_from) = halt else {
            return self.records.clear();
        };
        self.records
            .retain(|record| record.rank == OUTSIDE_RANK && record.time >= unseen_from);
    }

    /// The first error that an element has logged before `end`, with the element and the time.
    fn first_error(&self, end: Nanos) -> Option<Error> {
        for record in self.records.iter().take_while(|record| record.time < end) {
            if let Entry::Error(error) = &record.entry {
                let name = &self.wiring.elements[record.element].name;
                let seconds = time::seconds(record.time);
                return Some(error.clone().about(format!("`{name}` at {seconds} s")));
            }
        }
        None
    }

    /// Fails if an element has failed since the last run: in starting, or in being poked or reset.
    fn take_error(&mut self) -> Result<()> {
        let Some(error) = self.first_error(NEVER) else {
            return Ok(());
        };
        self.records
            .retain(|record| !matches!(record.entry, Entry::Error(_)));
        Err(error)
    }

    /// Leaves the whole craft at `time`, by a replay if any cell has run past that.
    fn settle_at(&mut self, time: Nanos) -> Result<()> {
        self.now = time;
        if self.cells.iter().all(|cell| cell.state.reached <= time) {
            return Ok(());
        }
        self.replay_to(time)
    }

    /// Restores the cells from the last snapshot, and runs them to `time` with nothing logged.
    fn replay_to(&mut self, time: Nanos) -> Result<()> {
        tracing::debug!(time, "replaying");
        let start = self.run_state.replay_start.take();
        self.rewind_cells(start.expect("a slice starts with a snapshot"));
        self.begin_slice(None);
        for cell in &mut self.cells {
            cell.state.is_replaying = true;
        }
        // A replay has no snapshot left to go back to, so it makes no guess.
        let outcome = if self.executor.is_speculating() {
            self.run_turns(time)
        } else {
            self.run_cells_until(time)
        };
        for cell in &mut self.cells {
            cell.state.is_replaying = false;
            cell.state.cost = 0;
            cell.state.log.clear();
        }
        outcome.map(drop)
    }
}
