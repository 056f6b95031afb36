//! The native evaluation of a condition, instant by instant.

use std::cmp::Ordering;

use rhai::Array;
use serde::{Deserialize, Serialize};

use super::condition::{Comparison, Condition, Form, Input};
use crate::callback::Callback;
use crate::convert::from_value;
use flatsat_base::Result;
use flatsat_base::time::{NEVER, Nanos, SECOND, seconds};
use flatsat_kernel::Value;

/// A variable as the log last gave it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Reading {
    pub value: Value,
    /// What it was before `since`.
    earlier: Value,
    /// Its change in a second.
    pub rate: f64,
    pub since: Nanos,
}

impl Reading {
    pub fn new(value: Value, rate: f64, since: Nanos) -> Self {
        Self {
            earlier: value.clone(),
            value,
            rate,
            since,
        }
    }

    pub fn change(&mut self, value: Value, rate: f64, now: Nanos) {
        if now != self.since {
            self.earlier = if self.rate == 0.0 {
                std::mem::replace(&mut self.value, 0u8.into())
            } else {
                self.at(now)
            };
        }
        (self.value, self.rate, self.since) = (value, rate, now);
    }

    /// Whether it is moving, or has had another value at or after `instant`.
    pub fn has_changed_since(&self, instant: Nanos) -> bool {
        self.rate != 0.0
            || self.since > instant
            || self.since == instant && self.earlier != self.value
    }

    /// Its value before anything happened at `now`.
    pub fn before(&self, now: Nanos) -> Value {
        if now == self.since {
            self.earlier.clone()
        } else {
            self.at(now)
        }
    }

    pub fn at(&self, now: Nanos) -> Value {
        if self.rate == 0.0 {
            self.value.clone()
        } else {
            (self.value.real() + self.rate * seconds(now - self.since)).into()
        }
    }

    /// How it stands against `other`. For a moving value, time decides, so that rounding cannot hide the crossing.
    fn order(&self, other: &Value, clock: &mut Clock) -> Option<Ordering> {
        let wait = (other.real() - self.value.real()) / self.rate * SECOND as f64;
        match (&self.value, other) {
            _ if self.rate != 0.0 && wait >= 0.0 => {
                let crossing = self.since.saturating_add(wait.round() as Nanos);
                let order = clock
                    .has_reached(crossing)
                    .cmp(&!clock.has_reached(crossing.saturating_add(1)));
                Some(if self.rate > 0.0 {
                    order
                } else {
                    order.reverse()
                })
            }
            (Value::Integer(a), Value::Integer(b)) => Some(a.cmp(b)),
            (Value::Text(a), Value::Text(b)) => Some(a.cmp(b)),
            (a, b) => a.real().partial_cmp(&b.real()),
        }
    }
}

/// The instant of an evaluation, and the next at which one of the times that it asked about comes.
pub(super) struct Clock {
    pub now: Nanos,
    pub deadline: Nanos,
}

impl Clock {
    fn has_reached(&mut self, time: Nanos) -> bool {
        if self.now < time {
            self.deadline = self.deadline.min(time);
        }
        self.now >= time
    }
}

/// What a part of a condition remembers of the part inside it.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Timer {
    /// Whether that was true when it was last evaluated.
    pub held: Option<bool>,
    /// Since when it has been true, or when it last was.
    pub since: Option<Nanos>,
}

/// What a timer is for.
#[derive(Clone, Copy)]
pub enum Timed<'a> {
    /// A `held_for`.
    Hold {
        /// The variable, where the state is that of one flag.
        flag: Option<&'a str>,
        /// Its running out brings the whole condition nearer to holding.
        breaks_rule: bool,
        /// Whether the state holds is known before the craft runs, as it has no test in it.
        is_known: bool,
    },
    /// A `within`.
    Recency,
    /// A `begins`.
    Beginning,
    /// The last change of a variable, for `unchanged_for`.
    Change { variable: &'a str },
}

/// How a condition stands at one instant.
#[derive(Clone, Copy)]
pub(super) struct Truth {
    pub now: bool,
    /// What it will be once each `held_for` that is counting has run out, if no variable changes.
    pub eventually: bool,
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
    /// When it could next change with no variable changing.
    pub deadline: Nanos,
}

impl Evaluation {
    pub fn new(condition: &Condition) -> Self {
        Self {
            evaluator: Evaluator::new(condition, &mut Vec::new()),
            deadline: NEVER,
        }
    }

    pub fn holds(&mut self, readings: &[Reading], now: Nanos) -> Result<bool> {
        let mut clock = Clock {
            now,
            deadline: NEVER,
        };
        let truth = self.evaluator.evaluate(readings, &mut clock)?;
        self.deadline = clock.deadline;
        Ok(truth.now)
    }
}

/// A condition with the memory that its parts need. Numbers are positions among the monitor's readings.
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

impl Evaluator {
    /// Adds to `inputs` those of the condition's that it lacks.
    pub fn new(condition: &Condition, inputs: &mut Vec<Input>) -> Self {
        let mut position = |input: &Input| {
            inputs
                .iter()
                .position(|other| other.variable == input.variable)
                .unwrap_or_else(|| {
                    inputs.push(input.clone());
                    inputs.len() - 1
                })
        };
        match &*condition.form {
            Form::Compare(input, comparison, with) => {
                Self::Compare(position(input), *comparison, with.clone())
            }
            Form::UnchangedFor(input, length) => Self::UnchangedFor(position(input), *length),
            Form::Test(own, test) => Self::Test(own.iter().map(position).collect(), test.clone()),
            Form::Not(inner) => Self::Not(Self::new(inner, inputs).into()),
            Form::Both(a, b) => Self::Both([a, b].map(|part| Self::new(part, inputs)).into()),
            Form::Either(a, b) => Self::Either([a, b].map(|part| Self::new(part, inputs)).into()),
            Form::HeldFor(inner, length) => Self::HeldFor {
                inner: Self::new(inner, inputs).into(),
                length: *length,
                timer: Timer::default(),
            },
            Form::Within(inner, length) => Self::Within {
                inner: Self::new(inner, inputs).into(),
                length: *length,
                timer: Timer::default(),
            },
            Form::Begins(inner) => Self::Begins {
                inner: Self::new(inner, inputs).into(),
                timer: Timer::default(),
            },
        }
    }

    /// Shows it the state in which it was added, so that a change later in that same instant is a beginning.
    /// A test can be called only during a run, so a part that holds one starts at the end of the instant.
    pub fn start(&mut self, readings: &[Reading], now: Nanos) {
        if self.is_native() {
            // Only a test can fail.
            drop(self.evaluate(
                readings,
                &mut Clock {
                    now,
                    deadline: NEVER,
                },
            ));
        } else {
            self.parts()
                .iter_mut()
                .for_each(|part| part.start(readings, now));
        }
    }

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

    /// The position of the one flag on which it depends, with no memory.
    fn only_flag(&self, inputs: &[Input]) -> Option<usize> {
        match self {
            Self::Compare(input, ..) => inputs[*input].is_flag().then_some(*input),
            Self::Not(inner) => inner.only_flag(inputs),
            _ => None,
        }
    }

    /// Gives `visit` each timer, with words for what it times, and returns words for the whole.
    pub fn visit_timers(
        &mut self,
        inputs: &[Input],
        is_negated: bool,
        visit: &mut dyn FnMut(String, Timed, &mut Timer),
    ) -> String {
        let are_parts_negated = is_negated != matches!(self, Self::Not(_));
        let parts = self
            .parts()
            .iter_mut()
            .map(|part| part.visit_timers(inputs, are_parts_negated, visit));
        let parts = Vec::from_iter(parts).join(", ");
        let mut timed = |name: &str, length: Nanos, timed: Timed, timer: &mut Timer| {
            visit(format!("{name}({parts})"), timed, timer);
            format!("{name}({parts}, {length})")
        };
        match self {
            Self::Compare(input, comparison, with) => {
                format!("{} {comparison:?} {with}", inputs[*input].variable)
            }
            Self::Not(_) => format!("not({parts})"),
            Self::Both(_) => format!("both({parts})"),
            Self::Either(_) => format!("either({parts})"),
            Self::HeldFor {
                inner,
                length,
                timer,
            } => {
                let flag = inner
                    .only_flag(inputs)
                    .map(|input| inputs[input].variable.as_str());
                let hold = Timed::Hold {
                    flag,
                    breaks_rule: !is_negated,
                    is_known: inner.is_native(),
                };
                timed("held_for", *length, hold, timer)
            }
            Self::Within { length, timer, .. } => timed("within", *length, Timed::Recency, timer),
            Self::Begins { timer, .. } => timed("begins", 0, Timed::Beginning, timer),
            Self::UnchangedFor(input, length) => {
                format!("unchanged_for({}, {length})", inputs[*input].variable)
            }
            Self::Test(own, _) => format!(
                "test({:?})",
                Vec::from_iter(own.iter().map(|&it| &inputs[it].variable))
            ),
        }
    }

    /// Every part is evaluated every time, so that those which remember miss nothing.
    pub fn evaluate(&mut self, readings: &[Reading], clock: &mut Clock) -> Result<Truth> {
        Ok(match self {
            Self::Compare(reading, comparison, with) => readings[*reading]
                .order(with, clock)
                .is_some_and(|order| comparison.accepts(order))
                .into(),
            Self::Not(inner) => {
                let inner = inner.evaluate(readings, clock)?;
                Truth {
                    now: !inner.now,
                    eventually: !inner.eventually,
                }
            }
            Self::Both(parts) => {
                let left = parts[0].evaluate(readings, clock)?;
                let right = parts[1].evaluate(readings, clock)?;
                Truth {
                    now: left.now && right.now,
                    eventually: left.eventually && right.eventually,
                }
            }
            Self::Either(parts) => {
                let left = parts[0].evaluate(readings, clock)?;
                let right = parts[1].evaluate(readings, clock)?;
                Truth {
                    now: left.now || right.now,
                    eventually: left.eventually || right.eventually,
                }
            }
            Self::HeldFor {
                inner,
                length,
                timer: Timer { since, .. },
            } => {
                let inner = inner.evaluate(readings, clock)?;
                *since = inner.now.then(|| since.unwrap_or(clock.now));
                Truth {
                    now: since.is_some_and(|since| clock.has_reached(since + *length)),
                    ..inner
                }
            }
            Self::Within {
                inner,
                length,
                timer: Timer { held, since },
            } => {
                if held.replace(inner.evaluate(readings, clock)?.now) == Some(true) {
                    *since = Some(clock.now);
                }
                (*held == Some(true)
                    || since.is_some_and(|since| !clock.has_reached(since + *length)))
                .into()
            }
            Self::Begins {
                inner,
                timer: Timer { held, .. },
            } => {
                let inner = inner.evaluate(readings, clock)?;
                let now = held.replace(inner.now) == Some(false)
                    && inner.now
                    && !clock.has_reached(clock.now + 1);
                Truth {
                    now,
                    eventually: now || inner.eventually && !inner.now,
                }
            }
            Self::UnchangedFor(reading, length) => {
                let reading = &readings[*reading];
                (reading.rate == 0.0 && clock.has_reached(reading.since + *length)).into()
            }
            Self::Test(own, test) => {
                let values: Array = own
                    .iter()
                    .map(|&reading| from_value(readings[reading].at(clock.now)))
                    .collect();
                test.test([values.into()])?.into()
            }
        })
    }
}
