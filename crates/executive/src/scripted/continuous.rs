//! The continuous states of a scripted element: fields of `this` that follow a differential
//! equation, such as a temperature.
//!
//! The script's function `rates` gives their derivatives, and a native integrator does the rest.
//!
//! A *scripted element* is a part of the craft whose behaviour a Rhai script defines. Its functions
//! keep their state in the map `this`. Its *definition* is the map that the script gives to
//! `define_element`.

use std::iter;
use std::sync::atomic::{AtomicU64, Ordering};

use flatsat_base::time::{Nanos, Period, SECOND};
use flatsat_base::{Error, Result, refuse};
use flatsat_dynamics::System;
use flatsat_dynamics::integrator::{Integrator, first_instant};
use flatsat_kernel::{Policy, Value};
use rhai::{Dynamic, Map};

use super::compiler::{FieldId, This};
use super::function::{Cost, ElementFunction};
use crate::caller::{CallContext, Caller};
use crate::scripting::convert::{paths, to_value};
use crate::scripting::{Callback, Fields, Origin};

const DEFAULT_METHOD: &str = "rk4";
const DEFAULT_TOLERANCE: f64 = 1e-10;

/// The part `continuous` of a definition.
pub(super) struct Continuous {
    /// The states among the fields of `this`.
    states: Vec<FieldId>,
    /// Gives a list of the states' derivatives, per second.
    pub rates: ElementFunction,
    /// Gives a number whose change of sign is a *crossing*.
    pub crossing: Option<ElementFunction>,
    /// Is called at the instant of a crossing.
    pub crossed: Option<ElementFunction>,
    /// Is called after each whole step.
    pub stepped: Option<ElementFunction>,
    /// Each element of the kind starts with a copy of this integrator.
    pub integrator: Integrator,
    /// The compiled calls of `rates` and `crossing` that `--stats` has not been told of. They wait
    /// here because a peek also makes such calls, and cannot reach the kernel's statistics.
    uncounted_calls: AtomicU64,
}

impl Continuous {
    /// `initial` has the fields of `this`, with their first values.
    pub fn read(origin: &Origin, map: Map, initial: &[(String, Dynamic)]) -> Result<Self> {
        let known = [
            "states",
            "rates",
            "step",
            "integrator",
            "tolerance",
            "stepped",
            "crossing",
            "crossed",
        ];
        let mut fields = Fields::new(map, &known)?;
        let names = fields.read("states", paths)?;
        let names = Fields::needed("states", names.filter(|names| !names.is_empty()))?;
        let mut states = Vec::new();
        for name in &names {
            let is_the_state =
                |(field, value): &(String, Dynamic)| field == name && value.is_float();
            let Some(position) = initial.iter().position(is_the_state) else {
                refuse!(
                    "`{name}` must be among `variables` or `state`, with a first value such as 0.0"
                );
            };
            states.push(FieldId(position));
        }

        let step = Period::parse(&Fields::needed("step", fields.text("step")?)?)?;
        let method = fields.text("integrator")?;
        let tolerance = fields.get("tolerance", "a number such as 1e-9")?;
        let integrator = Integrator::new(
            vec![0.0; states.len()],
            step,
            method.as_deref().unwrap_or(DEFAULT_METHOD),
            tolerance.unwrap_or(DEFAULT_TOLERANCE),
        )?;

        let rates = Fields::needed(
            "rates",
            ElementFunction::read(&mut fields, "rates", origin, Callback::NO_ARGUMENTS)?,
        )?;
        let crossing =
            ElementFunction::read(&mut fields, "crossing", origin, Callback::NO_ARGUMENTS)?;
        let crossed =
            ElementFunction::read(&mut fields, "crossed", origin, Callback::NO_ARGUMENTS)?;
        if crossing.is_some() != crossed.is_some() {
            refuse!("`crossing` and `crossed` go together");
        }
        Ok(Self {
            states,
            rates,
            crossing,
            crossed,
            stepped: ElementFunction::read(&mut fields, "stepped", origin, Callback::NO_ARGUMENTS)?,
            integrator,
            uncounted_calls: AtomicU64::new(0),
        })
    }

    /// Brings the states in `this` up to `now`.
    pub fn advance(&self, integrator: &mut Integrator, this: &mut This, now: Nanos) -> Result<()> {
        // `since` is the instant that the states have reached, or `None` if the integrator is
        // stopped.
        let start = match integrator.since() {
            Some(start) if start < now => start,
            _ => return Ok(()),
        };
        // The element's functions may have set the states since they were last integrated.
        for (&field, state) in self.states.iter().zip(&mut integrator.state) {
            *state = number_in(this, field).unwrap_or(f64::NAN);
        }
        let mut equations = Equations {
            continuous: self,
            this,
            start,
            outcome: Ok(()),
            compiled_calls: 0,
        };
        integrator.advance(&mut equations, now);
        self.note_calls(equations.compiled_calls);
        let outcome = equations.outcome;
        self.store(this, &integrator.state);
        outcome
    }

    /// The instant of the first crossing up to the integrator's next step, if there is one.
    pub fn next_crossing(&self, integrator: &Integrator, this: &This) -> Result<Option<Nanos>> {
        let (Some(function), Some(now)) = (&self.crossing, integrator.since()) else {
            return Ok(None);
        };
        let is_negative_at = |time: Nanos| {
            let mut this = this.clone();
            self.advance(&mut integrator.clone(), &mut this, time)?;
            let cost = call_at(function, &mut this, time)?;
            self.note_calls(u64::from(cost.is_compiled));
            match this.inspect_result(Dynamic::as_float) {
                Ok(value) => Ok(value < 0.0),
                Err(found) => Err(function.blame(Error::new(format!(
                    "`crossing` must give a number such as 0.0, not {found}"
                )))),
            }
        };
        let is_negative_now = is_negative_at(now)?;
        let end = integrator.next_step();
        if is_negative_at(end)? == is_negative_now {
            return Ok(None);
        }
        // An error counts as a crossing, so that the element stops at the instant where it begins.
        let has_crossed = |time: Nanos| is_negative_at(time) != Ok(is_negative_now);
        Ok(Some(first_instant(now, end, has_crossed)))
    }

    fn note_calls(&self, compiled_calls: u64) {
        self.uncounted_calls
            .fetch_add(compiled_calls, Ordering::Relaxed);
    }

    /// The number of compiled calls of `rates` and `crossing`, by all the elements of the kind,
    /// since this was last asked.
    pub fn take_compiled_calls(&self) -> u64 {
        self.uncounted_calls.swap(0, Ordering::Relaxed)
    }

    fn store(&self, this: &mut This, state: &[f64]) {
        for (&field, &value) in self.states.iter().zip(state) {
            this.set_real(field, value);
        }
    }
}

fn number_in(this: &This, field: FieldId) -> Option<f64> {
    Some(this.inspect_field(field, to_value)?.ok()?.real())
}

/// An element's equations, as the integrator sees them.
struct Equations<'a> {
    continuous: &'a Continuous,
    this: &'a mut This,
    /// The instant from which the integrator counts its seconds.
    start: Nanos,
    /// The integrator cannot be stopped, so after an error it gets rates of zero.
    outcome: Result<()>,
    compiled_calls: u64,
}

impl Equations<'_> {
    fn ask_for_rates(&mut self, now: Nanos, rates: &mut [f64]) -> Result<()> {
        let cost = call_at(&self.continuous.rates, self.this, now)?;
        self.compiled_calls += u64::from(cost.is_compiled);
        match self.this.inspect_result(to_value)? {
            Value::List(items) if items.len() == rates.len() => {
                for (rate, item) in rates.iter_mut().zip(items) {
                    *rate = item.real();
                }
                Ok(())
            }
            _ => refuse!("`rates` must give a list with a number for each state"),
        }
    }
}

impl System for Equations<'_> {
    fn rates(&mut self, time: f64, state: &[f64], rates: &mut [f64]) {
        rates.fill(0.0);
        if self.outcome.is_err() {
            return;
        }
        let now = self.start + (time * SECOND as f64).round() as Nanos;
        self.continuous.store(self.this, state);
        if let Err(error) = self.ask_for_rates(now, rates) {
            self.outcome = Err(self.continuous.rates.blame(error));
        }
    }
}

/// Calls `rates` or `crossing` on a trial state. The integrator tries states that the element may
/// never really have, so the call must have no effect on the craft.
fn call_at(function: &ElementFunction, this: &mut This, now: Nanos) -> Result<Cost> {
    let begun = function.begin(this, iter::empty());
    function.finish(begun, this, &mut TimeOnly { now })
}

/// The context of a call of `rates` or `crossing`. It has only the time, and drops what is printed.
struct TimeOnly {
    now: Nanos,
}

impl CallContext for TimeOnly {
    fn caller(&self) -> Caller {
        Caller::Element
    }

    fn now(&self) -> Nanos {
        self.now
    }

    fn print(&mut self, _: &str) {}

    fn report(&mut self, _: &str, _: Policy) -> Result<()> {
        Ok(())
    }

    fn peek(&self, _: &str) -> Result<Value> {
        refuse!("an element cannot peek: it has only `this` and its ports")
    }
}
