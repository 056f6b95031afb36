//! A scripted element at work: its state, and how its functions are called.
//!
//! The kernel gives an element one timer. A scripted element keeps that set to the earliest of its
//! own timers, its bus port's next event, and its integrator's next step or crossing.
//!
//! A *scripted element* is a part of the craft whose behaviour a Rhai script defines. Its functions
//! keep their state in the map `this`. It may have a *bus port*, whose protocol is handled by
//! native code of the bus. It may also have *continuous states*, fields that an integrator
//! advances. The script's function `stepped` is called after each step of the integrator, and
//! `crossed` at each *crossing*, where a function of the states changes sign.

mod events;
mod ports;
mod variables;

use std::sync::Arc;

use flatsat_base::Result;
use flatsat_base::time::{NEVER, Nanos};
use flatsat_dynamics::integrator::Integrator;
use flatsat_elements::scripted_port::ScriptedPort;
use flatsat_kernel::{Blueprint, Context, Kind, Options, Policy, PortId};
use rhai::Dynamic;
use serde::{Deserialize, Serialize};

use self::ports::ElementCall;
use super::definition::Definition;
use crate::caller;
use crate::repetition::Repetition;
use crate::scripting::Callback;
use crate::scripting::convert::from_json;

/// Roughly the host nanoseconds that a call of a Rhai function takes. The kernel uses such costs to
/// balance the elements among its threads.
const CALL_COST: u64 = 1_500;

/// One of the element's timers that has been set.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Timer {
    due: Nanos,
    repeat: Option<Repetition>,
}

#[derive(Clone)]
pub(super) struct ScriptedElement {
    definition: Arc<Definition>,
    /// The map that its functions know as `this`.
    this: Dynamic,
    /// The setting of each timer, indexed like the definition's timers. `None` if it is not set.
    timers: Vec<Option<Timer>>,
    /// Its side of a bus, if its definition has a bus port.
    pub bus_port: Option<Box<dyn ScriptedPort>>,
    /// What advances its continuous states, if it has any.
    integrator: Option<Integrator>,
    /// The instant of the next crossing of the continuous states, if that is before the next step.
    next_crossing: Option<Nanos>,
    /// A poke (setting a variable from outside) brings the continuous states up to date, but cannot
    /// call `stepped` or `crossed`. It leaves here the instant of the integrator's pending step, so
    /// that `catch_up` can make those calls afterwards.
    interrupted_step: Option<Nanos>,
    /// The port whose message or access the element is answering.
    answered_port: Option<PortId>,
}

/// The kind of element that `definition` describes.
pub(super) fn kind(name: &str, definition: Definition) -> Kind {
    let definition = Arc::new(definition);
    let shared_definition = definition.clone();
    let mut kind = Kind::new(name, &definition.help, move |options| {
        blueprint(&shared_definition, options)
    });
    if let Some(bus_port) = &definition.bus_port {
        kind = (bus_port.port_type.declare_options)(kind);
    }
    for (option, default) in &definition.defaults {
        kind = kind.option(option, default.clone(), "");
    }
    kind
}

fn blueprint(definition: &Arc<Definition>, options: &Options) -> Result<Blueprint> {
    let mut this = definition.initial.clone();
    this.insert("options".into(), from_json(options.all())?);
    let mut ports = definition.ports.clone();
    let mut bus_port = None;
    if let Some(declared) = &definition.bus_port {
        let new_port = (declared.port_type.make)(options)?;
        // A station is the element's address on the bus, which spares it the traffic of others.
        if let Some(station) = new_port.station() {
            ports[declared.id] = ports[declared.id].clone().at_station(station);
        }
        bus_port = Some(new_port);
    }
    let continuous = definition.continuous.as_ref();
    let element = ScriptedElement {
        definition: definition.clone(),
        this: this.into(),
        timers: vec![None; definition.timers.len()],
        bus_port,
        integrator: continuous.map(|continuous| continuous.integrator.clone()),
        next_crossing: None,
        interrupted_step: None,
        answered_port: None,
    };
    Ok(Blueprint::new(element)
        .ports(ports)
        .variables(definition.variables.iter().map(variables::declare))
        .failures(definition.failures.clone())
        .timer())
}

impl ScriptedElement {
    /// Calls one of the element's functions, if it has it, and gives the function's value. An error
    /// fails the run, and gives `None`.
    pub fn call(
        &mut self,
        function: Option<&Callback>,
        arguments: &mut [Dynamic],
        cx: &mut Context,
    ) -> Option<Dynamic> {
        let function = function?;
        self.catch_up(cx);
        cx.charge(CALL_COST);
        let wake_before = self.next_wake();
        let mut context = ElementCall {
            definition: &self.definition,
            timers: &mut self.timers,
            answered_port: self.answered_port,
            cx,
        };
        let result = caller::within(&mut context, || {
            function.call(Some(&mut self.this), arguments)
        });
        // Setting the kernel's timer again at its own instant would put it off by a nanosecond.
        if self.next_wake() != wake_before {
            cx.wake_at(self.next_wake());
        }
        self.plan_next_step(cx);

        let error = match result {
            Ok(value) => match self.check_variables() {
                Ok(()) => return Some(value),
                Err(error) => function.blame(error),
            },
            Err(error) => error,
        };
        cx.fail(error);
        None
    }

    /// The next instant at which the element has something to do of its own accord.
    fn next_wake(&self) -> Nanos {
        let mut earliest = self.next_crossing.unwrap_or(NEVER);
        for timer in self.timers.iter().flatten() {
            earliest = earliest.min(timer.due);
        }
        if let Some(integrator) = &self.integrator {
            earliest = earliest.min(integrator.next_step());
        }
        if let Some(bus_port) = &self.bus_port {
            earliest = earliest.min(bus_port.next_event());
        }
        earliest
    }

    /// Brings any continuous states up to `now`, and calls none of the element's functions for it.
    fn advance_states(&mut self, now: Nanos) -> Result<()> {
        match (&self.definition.continuous, &mut self.integrator) {
            (Some(continuous), Some(integrator)) => {
                continuous.advance(integrator, &mut self.this, now)
            }
            _ => Ok(()),
        }
    }

    /// If the element has continuous states that are behind `now`: the instant of their next step.
    fn pending_step(&self, now: Nanos) -> Option<Nanos> {
        let integrator = self.integrator.as_ref()?;
        (integrator.lag(now) > 0.0).then(|| integrator.next_step())
    }

    /// Brings any continuous states up to date, and calls `crossed` and `stepped` if they are due.
    fn catch_up(&mut self, cx: &mut Context) {
        let now = cx.now();
        let Some(step) = self.interrupted_step.take().or(self.pending_step(now)) else {
            return;
        };
        let definition = self.definition.clone();
        let Some(continuous) = &definition.continuous else {
            return;
        };
        let crossing = self.next_crossing.take();
        let advanced = self.advance_states(now);
        let fault = self.integrator.as_mut().and_then(Integrator::take_fault);
        if let Err(error) = advanced {
            cx.fail(error);
            return;
        }
        if let Some(fault) = fault {
            cx.notice(fault, Policy::Fail);
            return;
        }
        if let Err(error) = self.check_variables() {
            cx.fail(continuous.rates.blame(error));
        }

        // The element may be catching up because a message has arrived. But what `crossed` and
        // `stepped` send is no reply to that message, and must not be checked against an output's
        // `replies_to`, the list of the ports in answer to which it may send.
        let answered_port = self.answered_port.take();
        if crossing == Some(now) {
            self.call(continuous.crossed.as_ref(), &mut [], cx);
        }
        if step == now {
            self.call(continuous.stepped.as_ref(), &mut [], cx);
        }
        self.answered_port = answered_port;
        self.plan_next_step(cx);
    }

    /// For an element with continuous states: looks ahead for a crossing, and sets the timer.
    fn plan_next_step(&mut self, cx: &mut Context) {
        let (Some(continuous), Some(integrator)) = (&self.definition.continuous, &self.integrator)
        else {
            return;
        };
        self.next_crossing = match continuous.next_crossing(integrator, &self.this) {
            Ok(crossing) => crossing,
            Err(error) => {
                cx.fail(error);
                None
            }
        };
        cx.keep_timer(self.next_wake());
    }
}
