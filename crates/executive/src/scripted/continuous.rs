//! Continuous states of an element in Rhai.

use rhai::{Dynamic, Map};

use crate::caller::{self, CallContext, Caller};
use crate::scripting::Fields;
use crate::scripting::convert::{paths, to_value};
use crate::scripting::{Callback, Origin};
use flatsat_base::refuse;
use flatsat_base::time::{Nanos, Period, SECOND};
use flatsat_base::{Error, Result};
use flatsat_dynamics::System;
use flatsat_dynamics::integrator::{Integrator, first_instant};
use flatsat_kernel::{Policy, Value};

pub struct Continuous {
    /// Fields of `this`.
    states: Vec<String>,
    pub rates: Callback,
    /// An event is where its value changes sign.
    crossing: Option<Callback>,
    pub crossed: Option<Callback>,
    pub stepped: Option<Callback>,
    pub first: Integrator,
}

/// The element's equations, on its own `this`.
struct Equations<'a> {
    continuous: &'a Continuous,
    this: &'a mut Dynamic,
    start: Nanos,
    error: Option<Error>,
}

/// What its equations can reach: only the time.
struct Moment(Nanos);

impl CallContext for Moment {
    fn caller(&self) -> Caller {
        Caller::Element
    }

    fn now(&self) -> Nanos {
        self.0
    }

    fn print(&mut self, _: &str) {}

    fn report(&mut self, _: &str, _: Policy) -> Result<()> {
        Ok(())
    }

    fn peek(&self, _: &str) -> Result<Value> {
        refuse!("an element cannot peek: it has only `this` and its ports")
    }
}

impl System for Equations<'_> {
    fn rates(&mut self, time: f64, state: &[f64], rates: &mut [f64]) {
        let (function, now) = (
            &self.continuous.rates,
            self.start + (time * SECOND as f64).round() as Nanos,
        );
        rates.fill(0.0);
        if self.error.is_some() {
            return;
        }
        self.continuous.store(self.this, state);
        match caller::within(&mut Moment(now), || function.call(Some(self.this), []))
            .and_then(|it| to_value(&it))
        {
            Ok(Value::List(items)) if items.len() == rates.len() => rates
                .iter_mut()
                .zip(items)
                .for_each(|(rate, it)| *rate = it.real()),
            Ok(_) => {
                self.error = Some(function.blame(Error::new(
                    "`rates` must give a list with a number for each state",
                )))
            }
            Err(error) => self.error = Some(function.blame(error)),
        }
    }
}

impl Continuous {
    pub fn read(origin: &Origin, map: Map, initial: &Map) -> Result<Self> {
        let mut fields = Fields::new(
            map,
            &[
                "states",
                "rates",
                "step",
                "integrator",
                "tolerance",
                "stepped",
                "crossing",
                "crossed",
            ],
        )?;
        let states = Fields::needed(
            "states",
            fields
                .read("states", paths)?
                .filter(|states| !states.is_empty()),
        )?;
        if let Some(name) = states
            .iter()
            .find(|name| !initial.get(name.as_str()).is_some_and(Dynamic::is_float))
        {
            refuse!(
                "`{name}` must be among `variables` or `state`, with a first value such as 0.0"
            );
        }
        let (step, integrator) = (
            Period::parse(&Fields::needed("step", fields.text("step")?)?)?,
            fields.text("integrator")?,
        );
        let tolerance = fields
            .get("tolerance", "a number such as 1e-9")?
            .unwrap_or(1e-10);
        let first = Integrator::new(
            vec![0.0; states.len()],
            step,
            integrator.as_deref().unwrap_or("rk4"),
            tolerance,
        )?;
        let mut function = |key| fields.callback(key, origin, 0);
        let (rates, crossing, crossed) = (
            Fields::needed("rates", function("rates")?)?,
            function("crossing")?,
            function("crossed")?,
        );
        if crossing.is_some() != crossed.is_some() {
            refuse!("`crossing` and `crossed` go together");
        }
        Ok(Self {
            states,
            rates,
            crossing,
            crossed,
            stepped: function("stepped")?,
            first,
        })
    }

    fn store(&self, this: &mut Dynamic, state: &[f64]) {
        if let Ok(mut this) = this.as_map_mut() {
            self.states
                .iter()
                .zip(state)
                .for_each(|(name, &value)| _ = this.insert(name.into(), value.into()));
        }
    }

    /// Brings the states in `this` up to `now`.
    pub fn advance(&self, flow: &mut Integrator, this: &mut Dynamic, now: Nanos) -> Result<()> {
        let Some(start) = flow.since().filter(|&since| since < now) else {
            return Ok(());
        };
        for (name, state) in self.states.iter().zip(&mut flow.state) {
            let value = this
                .as_map_ref()
                .ok()
                .and_then(|this| to_value(this.get(name.as_str())?).ok());
            *state = value.map_or(f64::NAN, |value| value.real());
        }
        let mut equations = Equations {
            continuous: self,
            this,
            start,
            error: None,
        };
        flow.advance(&mut equations, now);
        let error = equations.error;
        self.store(this, &flow.state);
        error.map_or(Ok(()), Err)
    }

    /// The first instant, up to the next step, at which `crossing` has changed its sign.
    pub fn next_crossing(&self, flow: &Integrator, this: &Dynamic) -> Result<Option<Nanos>> {
        let (Some(function), Some(now)) = (&self.crossing, flow.since()) else {
            return Ok(None);
        };
        let is_negative = |time| {
            let mut this = this.clone();
            self.advance(&mut flow.clone(), &mut this, time)?;
            let value = caller::within(&mut Moment(time), || function.call(Some(&mut this), []))?
                .as_float();
            value.map(|value| value < 0.0).map_err(|found| {
                function.blame(Error::new(format!(
                    "`crossing` must give a number such as 0.0, not {found}"
                )))
            })
        };
        let (side, end) = (is_negative(now)?, flow.next_step());
        Ok((is_negative(end)? != side)
            .then(|| first_instant(now, end, |time| is_negative(time) != Ok(side))))
    }
}
