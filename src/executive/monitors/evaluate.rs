//! The native evaluation of a condition, instant by instant.

use std::cmp::Ordering;

use rhai::Array;

use super::condition::{Comparison, Condition, Form, Input};
use crate::executive::callback::Callback;
use crate::executive::convert::from_value;
use crate::kernel::Value;
use crate::kernel::time::{NEVER, Nanos, SECOND, seconds};
use crate::{Error, Result};

/// A variable as the log last gave it.
pub(super) struct Reading {
    pub input: Input,
    pub value: Value,
    /// Its change in a second.
    pub rate: f64,
    pub since: Nanos,
}

impl Reading {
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
                let order = clock.has_reached(crossing).cmp(&!clock.has_reached(crossing.saturating_add(1)));
                Some(if self.rate > 0.0 { order } else { order.reverse() })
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

/// A condition with the memory that its parts need. Numbers are positions among the monitor's readings.
pub(super) enum Evaluator {
    Compare(usize, Comparison, Value),
    Not(Box<Self>),
    Both(Box<[Self; 2]>),
    Either(Box<[Self; 2]>),
    HeldFor { inner: Box<Self>, length: Nanos, since: Option<Nanos> },
    Within { inner: Box<Self>, length: Nanos, held: bool, until: Nanos },
    Begins { inner: Box<Self>, held: Option<bool> },
    UnchangedFor(usize, Nanos),
    Test(Vec<usize>, Callback),
}

impl Evaluator {
    /// Adds to `inputs` those of the condition's that it lacks.
    pub fn new(condition: &Condition, inputs: &mut Vec<Input>) -> Self {
        let mut position = |input: &Input| {
            inputs.iter().position(|other| other.handle == input.handle).unwrap_or_else(|| {
                inputs.push(input.clone());
                inputs.len() - 1
            })
        };
        match &*condition.form {
            Form::Compare(input, comparison, with) => Self::Compare(position(input), *comparison, with.clone()),
            Form::UnchangedFor(input, length) => Self::UnchangedFor(position(input), *length),
            Form::Test(own, test) => Self::Test(own.iter().map(position).collect(), test.clone()),
            Form::Not(inner) => Self::Not(Self::new(inner, inputs).into()),
            Form::Both(a, b) => Self::Both([a, b].map(|part| Self::new(part, inputs)).into()),
            Form::Either(a, b) => Self::Either([a, b].map(|part| Self::new(part, inputs)).into()),
            Form::HeldFor(inner, length) => {
                Self::HeldFor { inner: Self::new(inner, inputs).into(), length: *length, since: None }
            }
            Form::Within(inner, length) => {
                Self::Within { inner: Self::new(inner, inputs).into(), length: *length, held: false, until: 0 }
            }
            Form::Begins(inner) => Self::Begins { inner: Self::new(inner, inputs).into(), held: None },
        }
    }

    /// Shows it the state in which it was added, so that a change later in that same instant is a beginning.
    /// A test can be called only during a run, so a part that holds one starts at the end of the instant.
    pub fn start(&mut self, readings: &[Reading], now: Nanos) {
        if self.is_native() {
            // Only a test can fail.
            drop(self.holds(readings, &mut Clock { now, deadline: NEVER }));
        } else {
            self.parts().iter_mut().for_each(|part| part.start(readings, now));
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

    /// Every part is evaluated every time, so that those which remember miss nothing.
    pub fn holds(&mut self, readings: &[Reading], clock: &mut Clock) -> Result<bool> {
        Ok(match self {
            Self::Compare(reading, comparison, with) => readings[*reading].order(with, clock).is_some_and(*comparison),
            Self::Not(inner) => !inner.holds(readings, clock)?,
            Self::Both(parts) => parts[0].holds(readings, clock)? & parts[1].holds(readings, clock)?,
            Self::Either(parts) => parts[0].holds(readings, clock)? | parts[1].holds(readings, clock)?,
            Self::HeldFor { inner, length, since } => {
                *since = inner.holds(readings, clock)?.then(|| since.unwrap_or(clock.now));
                since.is_some_and(|since| clock.has_reached(since + *length))
            }
            Self::Within { inner, length, held, until } => {
                if std::mem::replace(held, inner.holds(readings, clock)?) {
                    *until = clock.now + *length;
                }
                *held || !clock.has_reached(*until)
            }
            Self::Begins { inner, held } => {
                let holds = inner.holds(readings, clock)?;
                held.replace(holds) == Some(false) && holds && !clock.has_reached(clock.now + 1)
            }
            Self::UnchangedFor(reading, length) => {
                let reading = &readings[*reading];
                reading.rate == 0.0 && clock.has_reached(reading.since + *length)
            }
            Self::Test(own, test) => {
                let values: Array = own.iter().map(|&reading| from_value(readings[reading].at(clock.now))).collect();
                let answer = test.call(None, [values.into()])?.as_bool();
                answer
                    .map_err(|found| test.blame(Error::new(format!("a test must give true or false, not {found}"))))?
            }
        })
    }
}
