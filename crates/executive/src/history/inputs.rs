//! The log of inputs: each poke, injected message and reset that the machine got from outside.
//!
//! When the craft goes back in time, it restores a snapshot and is given the logged inputs again.
//! The *present* is the latest instant that the craft has reached, from which it may have gone
//! back.

use std::collections::VecDeque;
use std::sync::Arc;

use flatsat_base::SourceLocation;
use flatsat_base::time::{NEVER, Nanos};
use flatsat_kernel::{Input, Machine, Value};

/// When, within its instant, an input was given.
///
/// The craft *arrives* at an instant when a run stops there, and *departs* when it runs on. A craft
/// that goes back to an instant is given the inputs of the arrival there, but not yet those of the
/// departure. That is the state in which a run to that instant would have left it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum InputTiming {
    /// A script gave it, between runs.
    OnArrival,
    /// A scheduled script function, a co-simulated program or a sequence of commands gave it, as
    /// the craft was about to run on.
    OnDeparture,
}

/// Who gave an input.
#[derive(Clone, Default, PartialEq, Eq)]
pub enum InputSource {
    /// A script or a user, between runs.
    #[default]
    Script,
    /// A scheduled script function, with the line that scheduled it.
    Event(Option<Arc<SourceLocation>>),
    /// A fault, in the words in which it was given to `--fault` or `fault`.
    Fault(Arc<str>),
    /// A co-simulated program or a live link.
    Peer,
    /// The delivery of a sequence's commands.
    Sequence,
}

pub(super) struct LoggedInput {
    pub time: Nanos,
    pub input: Input,
    pub source: InputSource,
    timing: InputTiming,
}

impl LoggedInput {
    /// Roughly the memory that it takes, with the spare capacity of the log.
    fn bytes(&self) -> usize {
        let payload = match &self.input {
            Input::Poke(_, Value::List(items)) => size_of_val(&**items),
            Input::Inject(_, message) => message.bytes().len(),
            _ => 0,
        };
        2 * size_of::<Self>() + payload
    }
}

/// The inputs that history keeps. Every count of inputs here starts at the first input that was
/// ever logged, so it includes the inputs that have since been forgotten.
#[derive(Default)]
pub(super) struct InputLog {
    /// In the order in which they were given.
    kept: VecDeque<LoggedInput>,
    /// How many inputs have been dropped from the front.
    forgotten: usize,
    /// How many inputs the machine has had up to its current instant, which may be in the past.
    given: usize,
    bytes: usize,
    /// Who is acting on the craft, and so is the source of any input that is logged now.
    pub source: InputSource,
}

impl InputLog {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// How many inputs the machine has had up to its current instant, which may be in the past.
    pub fn given(&self) -> usize {
        self.given
    }

    /// How many inputs have been dropped from the front.
    pub fn forgotten(&self) -> usize {
        self.forgotten
    }

    /// Tells the log that the machine has been put back to a state that came after `given` inputs.
    pub fn seek(&mut self, given: usize) {
        self.given = given;
    }

    /// All inputs that are kept, up to the present.
    pub fn all(&self) -> &VecDeque<LoggedInput> {
        &self.kept
    }

    /// The inputs that are kept, and that the machine has had up to its current instant.
    pub fn so_far(&self) -> impl DoubleEndedIterator<Item = &LoggedInput> + ExactSizeIterator {
        self.kept.range(..self.given - self.forgotten)
    }

    /// How many inputs the machine has had once it has arrived at `instant`.
    pub fn given_on_arrival(&self, instant: Nanos) -> usize {
        let arrival = (instant, InputTiming::OnArrival);
        let is_given = |logged: &LoggedInput| (logged.time, logged.timing) <= arrival;
        self.forgotten + self.kept.partition_point(is_given)
    }

    /// The instant of the first input that the machine has yet to be given again, or [`NEVER`].
    pub fn next_instant(&self) -> Nanos {
        let next = self.kept.get(self.given - self.forgotten);
        next.map_or(NEVER, |logged| logged.time)
    }

    /// Logs inputs that the machine has just had at the present.
    pub fn append(&mut self, time: Nanos, inputs: Vec<Input>, mut timing: InputTiming) {
        // Once the departure has begun, whatever follows at that instant is part of it.
        if let Some(last) = self.kept.back()
            && last.time == time
        {
            timing = timing.max(last.timing);
        }
        for input in inputs {
            let logged = LoggedInput {
                time,
                input,
                source: self.source.clone(),
                timing,
            };
            self.bytes += logged.bytes();
            self.given += 1;
            self.kept.push_back(logged);
        }
    }

    /// Gives the machine the logged inputs of its instant, up to those of `latest_timing`.
    pub fn repeat_due(&mut self, machine: &mut Machine, latest_timing: InputTiming) {
        while let Some(logged) = self.kept.get(self.given - self.forgotten)
            && logged.time == machine.now()
            && logged.timing <= latest_timing
        {
            self.repeat_next(machine);
        }
    }

    /// Gives the machine logged inputs of its instant, until it has had `given` in all.
    pub fn repeat_until(&mut self, machine: &mut Machine, given: usize) {
        while self.given < given && self.next_instant() == machine.now() {
            self.repeat_next(machine);
        }
    }

    /// Gives the machine the next logged input, which must exist.
    fn repeat_next(&mut self, machine: &mut Machine) {
        // Errors and printed lines are dropped, because the user saw them when the input was first
        // given.
        let _ = machine.replay_input(&self.kept[self.given - self.forgotten].input);
        let _ = machine.take_reports();
        self.given += 1;
    }

    /// Drops the inputs that came after the machine's arrival at `now`, where it stands.
    ///
    /// A run can stop once a departure has begun. The result is the dropped inputs that a script
    /// gave at such a stop, if the machine has had them: unlike an event, nothing would repeat them.
    pub fn drop_after_arrival(&mut self, now: Nanos) -> Vec<Input> {
        let given_before = self.given;
        self.given = self.given_on_arrival(now);
        let mut script_inputs = Vec::new();
        let dropped_inputs = self.kept.drain(self.given - self.forgotten..);
        for (position, dropped) in (self.given..).zip(dropped_inputs) {
            self.bytes -= dropped.bytes();
            if position < given_before && dropped.source == InputSource::Script {
                script_inputs.push(dropped.input);
            }
        }
        script_inputs
    }

    /// Forgets the first `count` inputs that were ever logged.
    pub fn forget_first(&mut self, count: usize) {
        for dropped in self.kept.drain(..count - self.forgotten) {
            self.bytes -= dropped.bytes();
        }
        self.forgotten = count;
    }
}
