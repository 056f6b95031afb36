//! The native evaluation of a condition, instant by instant.
//!
//! A [`Condition`] only describes. An [`Evaluator`] is a copy of its tree in which each part that
//! depends on time has a timer, and each variable is a position among a monitor's readings.
//!
//! A *reading* is the last logged value of a variable, with its rate of change. *Native* means in
//! Rust, without calling a script. Only a `test` part calls one.

use flatsat_base::Result;
use flatsat_base::time::{NEVER, Nanos};
use flatsat_kernel::Value;
use rhai::Array;
use serde::{Deserialize, Serialize};

use super::MonitorInput;
use super::Reading;
use super::condition::{Comparison, Condition, Form};
use crate::scripting::Callback;
use crate::scripting::convert::from_value;

/// The instant of an evaluation. It notes the earliest later instant that it is asked about, as
/// the condition has to be evaluated again then.
pub(super) struct Clock {
    now: Nanos,
    pub deadline: Nanos,
}

impl Clock {
    pub fn at(now: Nanos) -> Self {
        Self {
            now,
            deadline: NEVER,
        }
    }

    pub fn now(&self) -> Nanos {
        self.now
    }

    pub fn has_reached(&mut self, time: Nanos) -> bool {
        if self.now < time {
            self.deadline = self.deadline.min(time);
        }
        self.now >= time
    }
}

/// What a `held_for`, `within` or `begins` remembers of the condition inside it.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Timer {
    /// Whether the inner condition was true when it was last evaluated.
    pub held: Option<bool>,
    /// For `held_for`, when the inner condition became true. For `within`, when it last was true.
    pub since: Option<Nanos>,
}

/// What a timer is for.
#[derive(Clone, Copy)]
pub enum Timed<'a> {
    /// A `held_for`.
    Hold {
        /// The variable, where the inner condition is the state of one flag.
        flag: Option<&'a str>,
        /// The timer's running out brings the whole condition nearer to holding, and so a rule
        /// nearer to being broken. It is false for a `held_for` under a `!`.
        breaks_rule: bool,
        /// The inner condition has no test, so it can be evaluated before the craft runs.
        is_known: bool,
    },
    /// A `within`.
    Recency,
    /// A `begins`.
    Beginning,
    /// The last change of a variable, for `unchanged_for`.
    Change {
        /// The variable's full path.
        variable: &'a str,
    },
}

type TimerVisitor<'a> = dyn FnMut(String, Timed, &mut Timer) + 'a;

/// How a condition stands at one instant.
#[derive(Clone, Copy)]
pub(super) struct Truth {
    pub now: bool,
    /// What it will be once each `held_for` that is counting has run out, if no variable changes.
    pub eventually: bool,
}

impl Truth {
    pub fn negated(self) -> Self {
        Self {
            now: !self.now,
            eventually: !self.eventually,
        }
    }

    pub fn and(self, other: Self) -> Self {
        Self {
            now: self.now && other.now,
            eventually: self.eventually && other.eventually,
        }
    }

    pub fn or(self, other: Self) -> Self {
        Self {
            now: self.now || other.now,
            eventually: self.eventually || other.eventually,
        }
    }
}

impl From<bool> for Truth {
    fn from(holds: bool) -> Self {
        Self {
            now: holds,
            eventually: holds,
        }
    }
}

/// A condition that its owner evaluates, on readings of [`Condition::inputs`] in their order.
#[derive(Clone, Serialize, Deserialize)]
pub struct Evaluation {
    evaluator: Evaluator,
    /// The next instant at which the condition could change with no variable changing.
    pub deadline: Nanos,
}

impl Evaluation {
    /// Starts with no memory of the past.
    pub fn new(condition: &Condition) -> Self {
        Self {
            evaluator: Evaluator::new(condition, &mut Vec::new()),
            deadline: NEVER,
        }
    }

    /// Evaluates the condition at `now`, which is not before the last evaluation.
    pub fn holds(&mut self, readings: &[Reading], now: Nanos) -> Result<bool> {
        let mut clock = Clock::at(now);
        let truth = self.evaluator.evaluate(readings, &mut clock)?;
        self.deadline = clock.deadline;
        Ok(truth.now)
    }
}

/// A condition with its timers. Each `usize` is a position among the readings.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Evaluator {
    Compare(usize, Comparison, Value),
    Not(Box<Self>),
    Both(Box<[Self; 2]>),
    Either(Box<[Self; 2]>),
    HeldFor {
        inner: Box<Self>,
        length: Nanos,
        timer: Timer,
    },
    Within {
        inner: Box<Self>,
        length: Nanos,
        timer: Timer,
    },
    Begins {
        inner: Box<Self>,
        timer: Timer,
    },
    UnchangedFor(usize, Nanos),
    Test(Vec<usize>, Callback),
}

/// The position of a variable among `inputs`, to which it is added if it is not there.
fn position_among(inputs: &mut Vec<MonitorInput>, input: &MonitorInput) -> usize {
    let is_same = |known: &MonitorInput| known.identity() == input.identity();
    if let Some(position) = inputs.iter().position(is_same) {
        return position;
    }
    inputs.push(input.clone());
    inputs.len() - 1
}

impl Evaluator {
    /// Makes the evaluator of a condition. Any of the condition's variables that `inputs` lacks are
    /// added to it.
    pub fn new(condition: &Condition, inputs: &mut Vec<MonitorInput>) -> Self {
        match &*condition.form {
            Form::Compare(input, comparison, value) => {
                Self::Compare(position_among(inputs, input), *comparison, value.clone())
            }
            Form::UnchangedFor(input, length) => {
                Self::UnchangedFor(position_among(inputs, input), *length)
            }
            Form::Test(tested, function) => {
                let positions = tested.iter().map(|input| position_among(inputs, input));
                Self::Test(positions.collect(), function.clone())
            }
            Form::Not(inner) => Self::Not(Box::new(Self::new(inner, inputs))),
            Form::Both(left, right) => Self::Both(Box::new([
                Self::new(left, inputs),
                Self::new(right, inputs),
            ])),
            Form::Either(left, right) => Self::Either(Box::new([
                Self::new(left, inputs),
                Self::new(right, inputs),
            ])),
            Form::HeldFor(inner, length) => Self::HeldFor {
                inner: Box::new(Self::new(inner, inputs)),
                length: *length,
                timer: Timer::default(),
            },
            Form::Within(inner, length) => Self::Within {
                inner: Box::new(Self::new(inner, inputs)),
                length: *length,
                timer: Timer::default(),
            },
            Form::Begins(inner) => Self::Begins {
                inner: Box::new(Self::new(inner, inputs)),
                timer: Timer::default(),
            },
        }
    }

    /// Evaluates the condition once on the readings with which its monitor was added. `begins` can
    /// then see a change that comes later in that same instant. A scripted test can be called only
    /// during a run, so a part that contains one is first evaluated at the end of the instant
    /// instead.
    pub fn start(&mut self, readings: &[Reading], now: Nanos) {
        if self.is_native() {
            // Only a test can fail, and there is none.
            self.evaluate(readings, &mut Clock::at(now)).ok();
            return;
        }
        for part in self.parts() {
            part.start(readings, now);
        }
    }

    /// Makes the evaluator forget the past.
    pub fn clear_timers(&mut self) {
        if let Self::HeldFor { timer, .. }
        | Self::Within { timer, .. }
        | Self::Begins { timer, .. } = self
        {
            *timer = Timer::default();
        }
        for part in self.parts() {
            part.clear_timers();
        }
    }

    /// Evaluates every part every time, so that the parts with timers miss nothing.
    pub fn evaluate(&mut self, readings: &[Reading], clock: &mut Clock) -> Result<Truth> {
        Ok(match self {
            Self::Compare(position, comparison, value) => {
                let order = readings[*position].compare(value, clock);
                order.is_some_and(|order| comparison.accepts(order)).into()
            }
            Self::Not(inner) => inner.evaluate(readings, clock)?.negated(),
            Self::Both(parts) => {
                let left = parts[0].evaluate(readings, clock)?;
                left.and(parts[1].evaluate(readings, clock)?)
            }
            Self::Either(parts) => {
                let left = parts[0].evaluate(readings, clock)?;
                left.or(parts[1].evaluate(readings, clock)?)
            }
            Self::HeldFor {
                inner,
                length,
                timer,
            } => timer.held_for(inner.evaluate(readings, clock)?, *length, clock),
            Self::Within {
                inner,
                length,
                timer,
            } => timer.within(inner.evaluate(readings, clock)?, *length, clock),
            Self::Begins { inner, timer } => timer.begins(inner.evaluate(readings, clock)?, clock),
            Self::UnchangedFor(position, length) => {
                let reading = &readings[*position];
                (reading.rate == 0.0 && clock.has_reached(reading.since + *length)).into()
            }
            Self::Test(positions, function) => {
                let value = |&position: &usize| from_value(readings[position].at(clock.now));
                let values: Array = positions.iter().map(value).collect();
                function.test([values.into()])?.into()
            }
        })
    }

    /// Gives `visit` each timer, with a text that names what it times. The text leaves out the
    /// timer's own length, so it finds the same timer in a rule whose limit has been changed.
    pub fn visit_timers(&mut self, inputs: &[MonitorInput], visit: &mut TimerVisitor) {
        self.describe_and_visit(inputs, false, visit);
    }

    /// Visits the timers in this part of the condition, and returns the text that describes the
    /// part. `is_negated` says that it lies under an odd number of `!`.
    fn describe_and_visit(
        &mut self,
        inputs: &[MonitorInput],
        is_negated: bool,
        visit: &mut TimerVisitor,
    ) -> String {
        let are_parts_negated = is_negated != matches!(self, Self::Not(_));
        let mut part_texts = Vec::new();
        for part in self.parts() {
            part_texts.push(part.describe_and_visit(inputs, are_parts_negated, visit));
        }
        let parts = part_texts.join(", ");
        let variable = |position: usize| inputs[position].variable.as_str();
        match self {
            Self::Compare(position, comparison, value) => {
                format!("{} {comparison:?} {value}", variable(*position))
            }
            Self::Not(_) => format!("not({parts})"),
            Self::Both(_) => format!("both({parts})"),
            Self::Either(_) => format!("either({parts})"),
            Self::HeldFor {
                inner,
                length,
                timer,
            } => {
                let hold = Timed::Hold {
                    flag: inner.only_flag(inputs).map(variable),
                    breaks_rule: !is_negated,
                    is_known: inner.is_native(),
                };
                visit(format!("held_for({parts})"), hold, timer);
                format!("held_for({parts}, {length})")
            }
            Self::Within { length, timer, .. } => {
                visit(format!("within({parts})"), Timed::Recency, timer);
                format!("within({parts}, {length})")
            }
            Self::Begins { timer, .. } => {
                visit(format!("begins({parts})"), Timed::Beginning, timer);
                format!("begins({parts}, 0)")
            }
            Self::UnchangedFor(position, length) => {
                format!("unchanged_for({}, {length})", variable(*position))
            }
            Self::Test(positions, _) => {
                let variables: Vec<_> = positions.iter().copied().map(variable).collect();
                format!("test({variables:?})")
            }
        }
    }

    /// Whether it can be evaluated without calling a script.
    fn is_native(&mut self) -> bool {
        !matches!(self, Self::Test(..)) && self.parts().iter_mut().all(Self::is_native)
    }

    fn parts(&mut self) -> &mut [Self] {
        match self {
            Self::Both(parts) | Self::Either(parts) => &mut **parts,
            Self::Not(inner)
            | Self::HeldFor { inner, .. }
            | Self::Within { inner, .. }
            | Self::Begins { inner, .. } => std::slice::from_mut(&mut **inner),
            Self::Compare(..) | Self::UnchangedFor(..) | Self::Test(..) => &mut [],
        }
    }

    /// If this part only asks whether one flag is set or clear: the position of that flag.
    fn only_flag(&self, inputs: &[MonitorInput]) -> Option<usize> {
        match self {
            Self::Compare(position, ..) if inputs[*position].is_flag() => Some(*position),
            Self::Not(inner) => inner.only_flag(inputs),
            _ => None,
        }
    }
}

impl Timer {
    /// `inner` has been true for at least `length`.
    fn held_for(&mut self, inner: Truth, length: Nanos, clock: &mut Clock) -> Truth {
        let mut has_run_out = false;
        if inner.now {
            let since = *self.since.get_or_insert(clock.now);
            has_run_out = clock.has_reached(since + length);
        } else {
            self.since = None;
        }
        Truth {
            now: has_run_out,
            eventually: inner.eventually,
        }
    }

    /// `inner` is true, or was less than `length` ago.
    fn within(&mut self, inner: Truth, length: Nanos, clock: &mut Clock) -> Truth {
        if self.held == Some(true) {
            self.since = Some(clock.now);
        }
        self.held = Some(inner.now);
        if inner.now {
            return true.into();
        }
        match self.since {
            Some(last_true) => (!clock.has_reached(last_true + length)).into(),
            None => false.into(),
        }
    }

    /// `inner` has become true at this very instant.
    fn begins(&mut self, inner: Truth, clock: &mut Clock) -> Truth {
        let has_begun = self.held == Some(false) && inner.now;
        self.held = Some(inner.now);
        if has_begun {
            // A beginning lasts one nanosecond, after which it has to be evaluated again.
            clock.deadline = clock.deadline.min(clock.now + 1);
        }
        Truth {
            now: has_begun,
            eventually: has_begun || (inner.eventually && !inner.now),
        }
    }
}
