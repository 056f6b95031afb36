//! History: snapshots at intervals and the inputs between them, from which a replay can rebuild any
//! past instant.
//!
//! The *present* is the latest instant that the craft has reached. Before the present, inputs come
//! from the log, and the monitors, events and flight sit still, as they have seen that time
//! already. A new input in the past gives up the old future, and starts a new one.
//!
//! An *input* is a poke, an injected message or a reset that the machine got from outside. A
//! *frame* is a snapshot with what else is needed to go on from it. A *flight* is a run of the
//! craft in which a sequence of commands is delivered and rules are checked. Its *checks* are the
//! part that judges the run, and *observations* are what they are given to judge. *Subscriptions*
//! are the monitors, breakpoints and traces that watch the machine.

mod attribution;
mod branch;
mod functions;
mod input_file;
mod inputs;
mod journal;
mod observations;
mod past;
mod replay;
mod rewiring;
mod search;
mod steps;
mod travel;

use std::collections::VecDeque;
use std::sync::Arc;

use flatsat_base::time::{MAX_TIME, MILLISECOND, NEVER, Nanos, SECOND};
use flatsat_base::{Result, refuse};
use flatsat_kernel::{Machine, Snapshot};

pub use self::attribution::GivenInput;
pub(crate) use self::functions::register;
use self::inputs::InputLog;
pub use self::inputs::InputSource;
pub(crate) use self::inputs::InputTiming;
pub(crate) use self::journal::Journal;
pub use self::observations::Observation;
use self::observations::{ChecksCopy, ObservationLog};
pub use self::past::Past;
use self::rewiring::EarlierLogs;
pub use self::search::{InstantReplay, LastChange, Poke, Writer};
use self::steps::StepLog;
use crate::events::FiredEvent;
use crate::simulation::Simulation;
use crate::simulation::driver::DriverSlot;
use crate::subscriptions::{SubscriptionStates, Subscriptions};

/// The time between snapshots: often enough for a step back to feel immediate, and seldom enough to
/// slow a run by only a few per cent.
pub const DEFAULT_PERIOD: Nanos = 15 * SECOND;

/// The bytes that history may take.
pub const DEFAULT_BUDGET: usize = 128 << 20;

/// The budget of a history that is kept only for its log of inputs, which must never be given up.
const INPUT_LOG_BUDGET: usize = DEFAULT_BUDGET << 8;

/// The number of snapshots between two estimates of the bytes that the elements hold.
const SNAPSHOTS_BETWEEN_ESTIMATES: u64 = 64;

/// Roughly the bytes that an event takes once it has been called.
const BYTES_PER_FIRED_EVENT: usize = 300;

/// A snapshot of the machine, with what else is needed to go on from it.
struct Frame {
    snapshot: Snapshot,
    /// How many inputs the machine had been given.
    inputs_before: usize,
    /// `None` for a frame taken in the past, where the subscriptions are not as of its instant.
    subscriptions: Option<SubscriptionStates>,
    /// The state of the flight's checks at this frame or an earlier one. `None` before any flight.
    checks: Option<Arc<ChecksCopy>>,
    /// The bytes of the frame apart from the machine's memory.
    overhead_bytes: usize,
    /// The bytes that the frame adds to the one before it, with which it shares unchanged pages.
    bytes: usize,
}

impl Frame {
    fn instant(&self) -> Nanos {
        self.snapshot.now()
    }
}

/// The observers whose state is stored with a frame.
#[derive(Clone, Copy)]
pub(crate) struct Observers<'a> {
    pub subscriptions: &'a Subscriptions,
    pub flight: Option<&'a dyn DriverSlot>,
}

#[derive(Default)]
pub(crate) struct History {
    period: Nanos,
    /// In bytes.
    budget: usize,
    /// The revision of the machine's wiring that the frames fit. It is `None` while history has yet
    /// to be given a complete first frame.
    revision: Option<u64>,
    /// In time order. There are none until the craft first runs.
    frames: Vec<Frame>,
    frame_bytes: usize,
    inputs: InputLog,
    earlier_logs: EarlierLogs,
    observations: ObservationLog,
    steps: StepLog,
    present: Nanos,
    /// The events (scripts' timed calls) that have been called for the last time, in time order.
    pub fired_events: VecDeque<FiredEvent>,
    /// The earlier values of the variables that scripts' closures have captured.
    pub journal: Journal,
    snapshots_taken: u64,
    bytes_held_by_elements: usize,
    /// How many monitors with a condition had been added at the last frame.
    conditions_added: usize,
}

impl Simulation {
    /// Starts history at the next run, or gives it another period and budget. `budget` is in bytes.
    pub fn keep_history(&mut self, period: Nanos, budget: usize) -> Result<()> {
        if period < MILLISECOND || budget == 0 {
            refuse!("history needs a period of at least 1 ms, and a budget of at least 1 megabyte");
        }
        let machine = &mut self.craft.machine;
        let history = self.history.get_or_insert_with(|| {
            let mut history = History::default();
            history.start_anew(machine);
            history
        });
        // The estimates of what history holds are rough, so twice its budget is exempted from the
        // limit on what scripts allocate.
        self.heap_allowance
            .add(2 * budget.saturating_sub(history.budget));
        history.period = period;
        history.budget = budget;
        history.keep_to_budget(machine.now());
        Ok(())
    }

    /// Starts the log of inputs. If history is not being kept yet, it gets so long a period and so
    /// large a budget that the start of the log is not dropped.
    pub fn keep_inputs(&mut self) -> Result<()> {
        if !self.has_history() {
            self.keep_history(MAX_TIME, INPUT_LOG_BUDGET)?;
        }
        // This makes the craft's instant the start of history, if the craft has yet to run.
        self.past()?;
        Ok(())
    }

    /// Whether history is being kept.
    pub fn has_history(&self) -> bool {
        self.history.is_some()
    }

    /// Whether the craft has been at a later instant, from which it has gone back.
    pub fn is_in_the_past(&self) -> bool {
        match &self.history {
            Some(history) => self.now() < history.present,
            None => false,
        }
    }
}

impl History {
    /// Forgets the past, and keeps only the period, the budget, the journal and the earlier logs.
    pub fn start_anew(&mut self, machine: &mut Machine) {
        // This drops the inputs so far, and has the machine keep those that follow.
        machine.take_inputs();
        *self = Self {
            period: self.period,
            budget: self.budget,
            present: machine.now(),
            journal: std::mem::take(&mut self.journal),
            earlier_logs: std::mem::take(&mut self.earlier_logs),
            ..Self::default()
        };
    }

    pub fn present(&self) -> Nanos {
        self.present
    }

    /// Whether the craft has gone back to before some of its inputs.
    pub fn has_inputs_ahead(&self) -> bool {
        self.inputs.next_instant() < NEVER
    }

    /// The first instant to which the craft can go back.
    fn start(&self) -> Nanos {
        self.frames.first().map_or(self.present, Frame::instant)
    }

    fn bytes(&self) -> usize {
        self.frame_bytes + self.log_bytes()
    }

    fn log_bytes(&self) -> usize {
        self.inputs.bytes()
            + self.observations.bytes()
            + BYTES_PER_FIRED_EVENT * self.fired_events.len()
    }

    /// To be called when the machine has run. It moves the present on if the machine has passed it,
    /// and gives the machine any logged inputs that are due.
    pub fn arrive(&mut self, machine: &mut Machine) {
        self.present = self.present.max(machine.now());
        let latest_timing = if machine.now() == self.present {
            InputTiming::OnDeparture
        } else {
            InputTiming::OnArrival
        };
        self.inputs.repeat_due(machine, latest_timing);
    }

    /// To be called before the machine runs. Takes a snapshot if one is due, and gives the instant
    /// by which the machine has to return for [`History::arrive`].
    ///
    /// `observers` is `None` while the machine is in the past, because their state is then that of
    /// a later instant and must not be stored.
    pub fn depart(&mut self, machine: &mut Machine, observers: Option<Observers>) -> Nanos {
        let now = machine.now();
        self.inputs.repeat_due(machine, InputTiming::OnDeparture);

        let position = self.frames.partition_point(|frame| frame.instant() <= now);
        let mut last_frame = self.frames[..position].last().map_or(0, Frame::instant);
        // A new condition's timers can be rebuilt only from a frame that holds them.
        let has_new_conditions = observers.is_some_and(|observers| {
            observers.subscriptions.conditions_added() != self.conditions_added
        });
        if now - last_frame >= self.period || has_new_conditions {
            self.add_frame(machine, observers, position);
            last_frame = now;
        }

        // A craft in which nothing happens needs no more snapshots.
        let next_frame = last_frame
            .saturating_add(self.period)
            .max(machine.next_event());
        let end_of_past = if now < self.present {
            self.present
        } else {
            NEVER
        };
        next_frame.min(self.inputs.next_instant()).min(end_of_past)
    }

    /// Takes a snapshot, which is to have `position` among the frames.
    fn add_frame(&mut self, machine: &mut Machine, observers: Option<Observers>, position: usize) {
        if self
            .snapshots_taken
            .is_multiple_of(SNAPSHOTS_BETWEEN_ESTIMATES)
        {
            self.bytes_held_by_elements = machine.bytes_held_by_elements();
        }
        self.snapshots_taken += 1;
        let subscriptions = observers.map(|observers| observers.subscriptions);
        if let Some(subscriptions) = subscriptions {
            self.conditions_added = subscriptions.conditions_added();
        }
        let states = subscriptions.map(Subscriptions::condition_states);
        let state_bytes = states.as_ref().map_or(0, SubscriptionStates::bytes);
        let flight = observers.and_then(|observers| observers.flight);
        let (checks, check_bytes) = self.checks_for_frame(flight, position, machine.now());
        let frame = Frame {
            snapshot: machine.snapshot(),
            inputs_before: self.inputs.given(),
            subscriptions: states,
            checks,
            overhead_bytes: size_of::<Frame>()
                + self.bytes_held_by_elements
                + state_bytes
                + check_bytes,
            bytes: 0,
        };
        self.frames.insert(position, frame);
        self.measure_frame(position);
        self.measure_frame(position + 1);
        self.keep_to_budget(machine.now());
    }

    fn remove_frame(&mut self, position: usize) {
        self.frame_bytes -= self.frames.remove(position).bytes;
        self.measure_frame(position);
    }

    /// Works out the bytes of the frame at `position`, if there is one, whose predecessor is new.
    fn measure_frame(&mut self, position: usize) {
        let Some((earlier, [frame, ..])) = self.frames.split_at_mut_checked(position) else {
            return;
        };
        let previous = earlier.last().map(|previous| &previous.snapshot);
        self.frame_bytes -= frame.bytes;
        frame.bytes = frame.overhead_bytes + frame.snapshot.bytes_beyond(previous);
        self.frame_bytes += frame.bytes;
    }

    /// Drops frames until history fits its budget, so that they lie ever further apart away from
    /// `now`. The start of history is given up only where the logs take half of the budget.
    fn keep_to_budget(&mut self, now: Nanos) {
        while self.bytes() > self.budget && self.frames.len() > 2 {
            if self.log_bytes() > self.budget / 2 && self.frames[1].instant() < now {
                self.forget_first_frame();
            } else {
                self.remove_frame(self.least_useful_frame(now));
            }
        }
    }

    /// The position of the inner frame that would leave the smallest gap, for its distance from
    /// `now`.
    fn least_useful_frame(&self, now: Nanos) -> usize {
        let usefulness = |position: usize| {
            let gap = self.frames[position + 1].instant() - self.frames[position - 1].instant();
            let distance = self.frames[position].instant().abs_diff(now) + self.period;
            gap as f64 / distance as f64
        };
        let inner_positions = 1..self.frames.len() - 1;
        inner_positions
            .min_by(|&left, &right| usefulness(left).total_cmp(&usefulness(right)))
            .unwrap_or(1)
    }

    fn forget_first_frame(&mut self) {
        self.remove_frame(0);
        self.inputs.forget_first(self.frames[0].inputs_before);
        if let Some(copy) = &self.frames[0].checks {
            self.observations.forget_before(copy.position);
        }
        let start = self.start();
        let too_old = self
            .fired_events
            .partition_point(|fired| fired.instant < start);
        self.fired_events.drain(..too_old);
    }
}
