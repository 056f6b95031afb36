//! History: snapshots at intervals and the inputs between them, from which any past instant is had by replay.
//!
//! The *present* is the latest instant that the craft has reached. Before it, inputs come from the log, and the
//! monitors, events and flight that have seen that time already sit still. A new input there starts a new future.

mod branch;
mod input_log;
mod journal;
mod recall;
mod search;
mod travel;

use std::collections::VecDeque;
use std::sync::Arc;

use rhai::{Dynamic, Engine, INT, Map};

pub(super) use self::journal::Journal;
pub use self::search::Writer;
use super::convert::{Fields, duration};
use super::errors::Outcome;
use super::events::Fired;
use super::host::Host;
use super::monitors::{Memories, Monitors};
use flatsat_base::Result;
use flatsat_base::refuse;
use flatsat_base::time::{MAX_TIME, MILLISECOND, NEVER, Nanos, SECOND};
use flatsat_kernel::{Input, Machine, Snapshot, Value};

/// Often enough for a step back to feel immediate, and seldom enough to cost a few parts in a hundred.
pub const DEFAULT_PERIOD: Nanos = 15 * SECOND;
pub const DEFAULT_BUDGET: usize = 128 << 20;

/// Snapshots between two estimates of what the elements hold.
const WEIGHING_INTERVAL: u64 = 64;

/// Bytes that an event takes once it has been called, roughly.
const EVENT_BYTES: usize = 300;

struct Logged {
    time: Nanos,
    input: Input,
    /// An event or the flight made it, as the craft was about to run on from its instant.
    on_leaving: bool,
}

impl Logged {
    fn bytes(&self) -> usize {
        let inner = match &self.input {
            Input::Poke(_, Value::List(items)) => size_of_val(&**items),
            Input::Inject(_, message) => message.bytes().len(),
            _ => 0,
        };
        2 * size_of::<Self>() + inner
    }
}

struct Frame {
    snapshot: Snapshot,
    held_by_elements: usize,
    /// How many inputs came before it.
    inputs: usize,
    /// `None` for one that was taken in a replay.
    monitors: Option<Memories>,
}

impl Frame {
    fn bytes_beyond(&self, previous: Option<&Self>) -> usize {
        size_of::<Self>()
            + self.held_by_elements
            + self
                .snapshot
                .bytes_beyond(previous.map(|frame| &frame.snapshot))
            + self.monitors.as_ref().map_or(0, Memories::bytes)
    }
}

#[derive(Default)]
pub struct History {
    period: Nanos,
    budget: usize,
    /// The machine's revision that the frames fit.
    revision: u64,
    /// In order. There are none until the craft first runs.
    frames: Vec<Frame>,
    inputs: VecDeque<Logged>,
    /// How many inputs have been dropped from the front.
    forgotten: usize,
    /// How many inputs the machine has had, as it stands.
    cursor: usize,
    present: Nanos,
    pub(super) fired: VecDeque<Fired>,
    frame_bytes: usize,
    input_bytes: usize,
    snapshots_taken: u64,
    held_by_elements: usize,
    /// How many conditions the monitors had been given at the last frame.
    conditions: usize,
}

pub(super) fn register(engine: &mut Engine, host: &Arc<Host>) {
    let own = host.clone();
    let keep = move |period: Dynamic, options: Map| -> Outcome {
        let megabytes = Fields::new(options, &["megabytes"])?.integer::<u32>("megabytes")?;
        Ok(own.keep_history(
            duration(&period)?,
            megabytes.map_or(DEFAULT_BUDGET, |size| (size as usize) << 20),
        )?)
    };
    let (with_period, plain) = (keep.clone(), keep.clone());
    engine
        .register_fn("keep_history", keep)
        .register_fn("keep_history", move |period: Dynamic| {
            with_period(period, Map::new())
        })
        .register_fn("keep_history", move || {
            plain((DEFAULT_PERIOD as INT).into(), Map::new())
        });
    let own = host.clone();
    engine.register_fn("history", move || -> Outcome<Map> {
        let (start, present) = own.history_span()?;
        let world = own.world()?;
        let counts = world
            .history
            .as_ref()
            .map_or([0; 3], |it| [it.frames.len(), it.inputs.len(), it.bytes()]);
        let numbers = [start, present]
            .map(|instant| own.since_zero(instant))
            .into_iter()
            .chain(counts.map(|n| n as INT));
        let names = ["start", "present", "snapshots", "inputs", "bytes"];
        Ok(names
            .into_iter()
            .zip(numbers)
            .map(|(name, number)| (name.into(), number.into()))
            .collect())
    });
    input_log::register(engine, host);
    travel::register(engine, host);
}

impl Host {
    /// Starts history at the next run, or gives it another period and budget. `budget` is in bytes.
    pub fn keep_history(&self, period: Nanos, budget: usize) -> Result<()> {
        if period < MILLISECOND || budget == 0 {
            refuse!("history needs a period of at least 1 ms, and a budget of at least 1 megabyte");
        }
        let world = &mut *self.world()?;
        let history = world
            .history
            .get_or_insert_with(|| History::default().begun_again(&mut world.machine));
        self.journal.lock().get_or_insert_default();
        self.excuse_heap(2 * budget.saturating_sub(history.budget));
        (history.period, history.budget) = (period, budget);
        history.thin(world.machine.now());
        Ok(())
    }

    /// Starts the log of inputs. With no other use for history, that log is never given up.
    pub fn keep_inputs(&self) -> Result<()> {
        if !self.has_history()? {
            self.keep_history(MAX_TIME, DEFAULT_BUDGET << 8)?;
        }
        self.history_span().map(drop)
    }

    pub fn has_history(&self) -> Result<bool> {
        Ok(self.world()?.has_history())
    }

    /// The first instant to which the craft can go back, and the present.
    pub fn history_span(&self) -> Result<(Nanos, Nanos)> {
        self.open_history()?;
        let world = self.world()?;
        Ok(world
            .history
            .as_ref()
            .map_or((0, 0), |history| (history.start(), history.present)))
    }

    /// Takes a snapshot now, as the craft will be coming back here.
    pub fn snapshot_here(&self) -> Result<()> {
        self.travel(|history, machine| {
            let position = history
                .frames
                .partition_point(|frame| frame.snapshot.now() < machine.now());
            if history
                .frames
                .get(position)
                .is_none_or(|frame| frame.snapshot.now() > machine.now())
            {
                history.add_frame(machine, None, position);
            }
            Ok(())
        })
    }

    /// Brings history up to date, for a use of it.
    fn open_history(&self) -> Result<()> {
        if self.world()?.history.is_none() {
            refuse!("the craft has no history: call `keep_history` before it runs");
        }
        self.world()?.prepare()?;
        self.log_inputs(false)
    }
}

impl History {
    /// An empty history with the same period and budget.
    pub(super) fn begun_again(self, machine: &mut Machine) -> Self {
        machine.take_inputs();
        Self {
            period: self.period,
            budget: self.budget,
            present: machine.now(),
            ..Self::default()
        }
    }

    fn start(&self) -> Nanos {
        self.frames
            .first()
            .map_or(self.present, |frame| frame.snapshot.now())
    }

    fn bytes(&self) -> usize {
        self.frame_bytes + self.log_bytes()
    }

    fn log_bytes(&self) -> usize {
        self.input_bytes + EVENT_BYTES * self.fired.len()
    }

    pub(super) fn present(&self) -> Nanos {
        self.present
    }

    fn next_input(&self) -> Option<&Logged> {
        self.inputs.get(self.cursor - self.forgotten)
    }

    fn log(&mut self, time: Nanos, inputs: Vec<Input>, on_leaving: bool) {
        let on_leaving = on_leaving
            || self
                .inputs
                .back()
                .is_some_and(|last| last.time == time && last.on_leaving);
        for logged in inputs.into_iter().map(|input| Logged {
            time,
            input,
            on_leaving,
        }) {
            (self.input_bytes, self.cursor) = (self.input_bytes + logged.bytes(), self.cursor + 1);
            self.inputs.push_back(logged);
        }
    }

    /// Gives the machine the logged inputs of its instant: all if it is `leaving`, and else those that a run to that
    /// instant had after it. An element that fails in one did so the first time too.
    fn give_inputs(&mut self, machine: &mut Machine, leaving: bool) {
        let now = machine.now();
        while let Some(logged) = self
            .next_input()
            .filter(|it| it.time == now && (leaving || !it.on_leaving))
        {
            drop((machine.replay_input(&logged.input), machine.take_reports()));
            self.cursor += 1;
        }
    }

    /// To be called when the craft has run.
    pub(super) fn arrive(&mut self, machine: &mut Machine) {
        self.present = self.present.max(machine.now());
        self.give_inputs(machine, machine.now() == self.present);
    }

    /// To be called before the craft runs. Takes a snapshot if one is due, and gives the instant at which to call
    /// [`History::arrive`]. `monitors` is `None` where they are not as of the machine's instant.
    pub(super) fn leave(&mut self, machine: &mut Machine, monitors: Option<&Monitors>) -> Nanos {
        let now = machine.now();
        self.give_inputs(machine, true);
        let position = self
            .frames
            .partition_point(|frame| frame.snapshot.now() <= now);
        let mut last = self.frames[..position]
            .last()
            .map_or(0, |frame| frame.snapshot.now());
        let has_new_timers =
            monitors.is_some_and(|monitors| monitors.conditions_added() != self.conditions);
        if now - last >= self.period || has_new_timers {
            self.add_frame(machine, monitors, position);
            last = now;
        }
        // A craft in which nothing happens needs no more snapshots.
        let next_frame = last.saturating_add(self.period).max(machine.next_event());
        let next_input = self.next_input().map_or(NEVER, |logged| logged.time);
        next_frame.min(next_input).min(if now < self.present {
            self.present
        } else {
            NEVER
        })
    }

    fn frame(&mut self, machine: &mut Machine, monitors: Option<&Monitors>) -> Frame {
        if self.snapshots_taken.is_multiple_of(WEIGHING_INTERVAL) {
            self.held_by_elements = machine.bytes_held_by_elements();
        }
        self.snapshots_taken += 1;
        Frame {
            snapshot: machine.snapshot(),
            held_by_elements: self.held_by_elements,
            inputs: self.cursor,
            monitors: monitors.map(Monitors::memories),
        }
    }

    fn add_frame(&mut self, machine: &mut Machine, monitors: Option<&Monitors>, position: usize) {
        let frame = self.frame(machine, monitors);
        self.conditions = monitors.map_or(self.conditions, Monitors::conditions_added);
        self.frame_bytes -= self.bytes_added_by(position);
        self.frames.insert(position, frame);
        self.frame_bytes += self.bytes_added_by(position) + self.bytes_added_by(position + 1);
        self.thin(machine.now());
    }

    fn remove_frame(&mut self, position: usize) {
        self.frame_bytes -= self.bytes_added_by(position) + self.bytes_added_by(position + 1);
        self.frames.remove(position);
        self.frame_bytes += self.bytes_added_by(position);
    }

    /// The bytes that the frame at `position`, if there is one, does not share with the one before.
    fn bytes_added_by(&self, position: usize) -> usize {
        let previous = position
            .checked_sub(1)
            .and_then(|before| self.frames.get(before));
        self.frames
            .get(position)
            .map_or(0, |frame| frame.bytes_beyond(previous))
    }

    /// Keeps to the budget, with snapshots that lie ever further apart away from `now`. Only where the log takes half
    /// of it is the start given up.
    fn thin(&mut self, now: Nanos) {
        while self.bytes() > self.budget && self.frames.len() > 2 {
            if self.log_bytes() > self.budget / 2 && self.frames[1].snapshot.now() < now {
                self.forget_start();
                continue;
            }
            let loss = |three: &[Frame]| {
                let [before, own, after] = [0, 1, 2].map(|position| three[position].snapshot.now());
                (after - before) as f64 / (own.abs_diff(now) + self.period) as f64
            };
            let least = self
                .frames
                .windows(3)
                .map(loss)
                .enumerate()
                .min_by(|a, b| a.1.total_cmp(&b.1));
            self.remove_frame(1 + least.map_or(0, |(position, _)| position));
        }
    }

    fn forget_start(&mut self) {
        self.remove_frame(0);
        let dropped = self.inputs.drain(..self.frames[0].inputs - self.forgotten);
        self.input_bytes -= dropped.map(|logged| logged.bytes()).sum::<usize>();
        self.forgotten = self.frames[0].inputs;
        let start = self.start();
        self.fired
            .drain(..self.fired.partition_point(|fired| fired.instant < start));
    }
}
