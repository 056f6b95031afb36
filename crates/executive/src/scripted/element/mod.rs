//! A scripted element at work: its state, and how its functions are called.
//!
//! The kernel gives an element one timer. A scripted element keeps that set to the earliest of its
//! own timers, its bus port's next event, and its integrator's next step or crossing.
//!
//! A *scripted element* is a part of the craft whose behaviour a Rhai script defines. Its functions
//! keep their state in the map `this`. It may have a *bus port*, whose protocol is handled by
//! native code of the bus. It may also have *continuous states*, fields that an integrator
//! advances. A *crossing* is an instant at which a function of those states changes sign.

mod events;
mod ports;
mod registers;
mod stepping;
mod variables;

use std::iter;
use std::sync::Arc;

use flatsat_base::Result;
use flatsat_base::time::{NEVER, Nanos};
use flatsat_dynamics::integrator::Integrator;
use flatsat_elements::scripted_port::ScriptedPort;
use flatsat_kernel::{Blueprint, Context, Kind, Options, PortId};
use rhai::Map;
use serde::{Deserialize, Serialize};

use self::ports::ElementContext;
use super::compiler::{Program, SlotValue, This};
use super::definition::{Definition, OPTIONS};
use super::function::{BegunCall, Cost, ElementFunction};
use crate::repetition::Repetition;
use crate::scripting::convert::from_json;

/// One of the element's timers that has been set.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Timer {
    due: Nanos,
    repeat: Option<Repetition>,
}

/// When the earliest of some timers is due.
fn earliest_of(timers: &[Option<Timer>]) -> Nanos {
    let instants = timers.iter().flatten().map(|timer| timer.due);
    instants.min().unwrap_or(NEVER)
}

#[derive(Clone)]
struct ScriptedElement {
    definition: Arc<Definition>,
    state: ElementState,
}

/// All that changes in an element. It is apart from the definition, so that a function can be
/// borrowed from the definition while that function changes the state.
#[derive(Clone)]
pub(super) struct ElementState {
    /// The fields that the element's functions know as `this`.
    pub this: This,
    /// All the variables were valid when they were last checked, and only compiled code, or a write
    /// to a register, has changed any since.
    has_valid_variables: bool,
    /// The setting of each timer, indexed like the definition's timers. `None` if it is not set.
    timers: Vec<Option<Timer>>,
    /// The element's side of a bus, if its definition has a bus port.
    pub bus_port: Option<Box<dyn ScriptedPort>>,
    /// What advances the element's continuous states, if it has any.
    integrator: Option<Integrator>,
    /// The instant of the next crossing of the continuous states, if that is before the next step.
    next_crossing: Option<Nanos>,
    /// A poke (setting a variable from outside) brings the continuous states up to date, but cannot
    /// call `stepped` or `crossed`. It leaves here the instant of the integrator's pending step, so
    /// that `catch_up` can make those calls afterwards.
    interrupted_step: Option<Nanos>,
}

/// A call that has been begun, and that needs the element's ports and timers, or Rhai, to go on.
struct UnfinishedCall<'a> {
    function: &'a ElementFunction,
    begun: BegunCall<'a>,
    /// The port whose message or access the element is answering.
    answered_port: Option<PortId>,
}

/// The kind of element that `definition` describes. `program` has its compiled functions.
pub(super) fn kind(name: &str, definition: Definition, program: Program) -> Kind {
    let program = Arc::new(program);
    let definition = Arc::new(definition);
    let shared_definition = definition.clone();
    let mut kind = Kind::new(name, &definition.help, move |options| {
        blueprint(&shared_definition, &program, options)
    });
    if let Some(bus_port) = &definition.bus_port {
        kind = (bus_port.port_type.declare_options)(kind);
    }
    for (option, default) in &definition.defaults {
        kind = kind.option(option, default.clone(), "");
    }
    kind
}

fn blueprint(
    definition: &Arc<Definition>,
    program: &Arc<Program>,
    options: &Options,
) -> Result<Blueprint> {
    let mut this = Map::new();
    for (name, first_value) in &definition.fields {
        this.insert(name.into(), first_value.clone());
    }
    this.insert(OPTIONS.into(), from_json(options.all())?);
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
    let state = ElementState {
        this: This::new(program.clone(), this.into()),
        has_valid_variables: false,
        timers: vec![None; definition.timers.len()],
        bus_port,
        integrator: continuous.map(|continuous| continuous.integrator.clone()),
        next_crossing: None,
        interrupted_step: None,
    };
    let element = ScriptedElement {
        definition: definition.clone(),
        state,
    };
    Ok(Blueprint::new(element)
        .ports(ports)
        .variables(definition.variables.iter().map(variables::declare))
        .failures(definition.failures.clone())
        .timer())
}

impl ElementState {
    /// Calls one of the element's functions that takes no arguments, if the script gives one. An error fails
    /// the run.
    fn call(
        &mut self,
        definition: &Definition,
        function: Option<&ElementFunction>,
        cx: &mut Context,
    ) {
        let answered_port = None;
        self.answer(definition, answered_port, function, iter::empty(), cx);
    }

    /// Calls a function, if there is one. `answered_port` is the port whose message or access causes
    /// the call, if any. Returns true if the function has given a value, which is then
    /// [`This::result`]. An error fails the run.
    #[inline(always)]
    pub fn answer(
        &mut self,
        definition: &Definition,
        answered_port: Option<PortId>,
        function: Option<&ElementFunction>,
        arguments: impl Iterator<Item = SlotValue>,
        cx: &mut Context,
    ) -> bool {
        let Some(function) = function else {
            return false;
        };
        self.catch_up(definition, cx);
        let begun = function.begin(&mut self.this, arguments);
        if let BegunCall::Compiled(_, progress) = begun
            && progress.has_returned()
            && definition.continuous.is_none()
        {
            let cost = Cost::compiled(progress.operations);
            return self.account_for_call(definition, function, cost, cx);
        }
        let call = UnfinishedCall {
            function,
            begun,
            answered_port,
        };
        self.finish(definition, call, cx)
    }

    /// The slow half of [`ElementState::answer`], which gives what that gives.
    #[inline(never)]
    fn finish(&mut self, definition: &Definition, call: UnfinishedCall, cx: &mut Context) -> bool {
        let function = call.function;
        let mut context = ElementContext {
            definition,
            timers: &mut self.timers,
            answered_port: call.answered_port,
            earliest_before: None,
            cx,
        };
        let outcome = function.finish(call.begun, &mut self.this, &mut context);
        if let Some(earliest_before) = context.earliest_before {
            self.update_kernel_timer(earliest_before, cx);
        }
        self.plan_next_step(definition, cx);
        match outcome {
            Ok(cost) => self.account_for_call(definition, function, cost, cx),
            Err(error) => {
                self.has_valid_variables = false;
                cx.fail(error);
                false
            }
        }
    }

    /// Counts the cost of a call that has given a value. Returns false, and fails the run, if the
    /// call has left a variable invalid.
    #[inline(always)]
    fn account_for_call(
        &mut self,
        definition: &Definition,
        function: &ElementFunction,
        cost: Cost,
        cx: &mut Context,
    ) -> bool {
        cx.charge(cost.nanoseconds);
        cx.stats().compiled_calls += u64::from(cost.is_compiled);
        if !self.has_valid_variables {
            return self.require_valid_variables(definition, cx);
        }
        // This runs after every call, and `Iterator::all` would not be inlined here.
        for &index in &function.changed_variables {
            if !self.is_surely_valid(&definition.variables[index]) {
                return self.require_valid_variables(definition, cx);
            }
        }
        true
    }

    /// Checks all the variables. Returns false, and fails the run, if one is invalid.
    #[cold]
    fn require_valid_variables(&mut self, definition: &Definition, cx: &mut Context) -> bool {
        let Err(error) = self.check_variables(definition) else {
            return true;
        };
        cx.fail(definition.blame(error));
        false
    }

    /// Sets the kernel's timer after a function has set some of the element's timers. Before
    /// the call, the earliest of those timers was due at `earliest_before`.
    fn update_kernel_timer(&self, earliest_before: Nanos, cx: &mut Context) {
        let wake = self.next_wake();
        let wake_before = earliest_before.min(self.next_wake_without_timers());
        // Setting the kernel's timer again at its own instant would put it off by a nanosecond.
        if wake != wake_before {
            cx.wake_at(wake);
        }
    }

    /// The next instant at which the element has something to do of its own accord.
    fn next_wake(&self) -> Nanos {
        earliest_of(&self.timers).min(self.next_wake_without_timers())
    }

    fn next_wake_without_timers(&self) -> Nanos {
        let mut earliest = self.next_crossing.unwrap_or(NEVER);
        if let Some(integrator) = &self.integrator {
            earliest = earliest.min(integrator.next_step());
        }
        if let Some(bus_port) = &self.bus_port {
            earliest = earliest.min(bus_port.next_event());
        }
        earliest
    }
}
