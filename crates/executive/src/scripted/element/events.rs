//! A scripted element as the kernel sees it. Each event goes to the function that the definition
//! has for it, if there is one.
//!
//! A *scripted element* is a part of the craft whose behaviour a Rhai script defines. Its functions
//! keep their state in the map `this`. Its *definition* holds those functions. Its *continuous
//! states* are fields that an integrator advances, and a *crossing* is an instant at which a
//! function of them changes sign. `catch_up` brings the states up to the current instant, and
//! `plan_next_step` looks ahead for a crossing and sets the timer.

use std::iter;

use flatsat_base::time::Nanos;
use flatsat_base::{Result, refuse};
use flatsat_dynamics::integrator::Integrator;
use flatsat_kernel::{
    Access, AccessSize, Context, Data, Element, Message, PortId, Restart, from_data, to_data,
};
use rhai::INT;
use serde::{Deserialize, Serialize};

use super::{ElementState, ScriptedElement, Timer};
use crate::scripted::accesses::{bits_of, fit_to_size};
use crate::scripted::compiler::SlotValue;
use crate::scripted::from_message;
use crate::scripted::function::ElementFunction;
use crate::scripting::convert::{self, from_json, to_value};

/// The element's state, as checkpoints hold it and digests hash it.
#[derive(Serialize, Deserialize)]
struct SavedState {
    this: Data,
    timers: Vec<Option<Timer>>,
    /// The state of any port whose protocol is handled by native code of the bus.
    #[serde(rename = "terminal")]
    bus_port: Option<Data>,
    /// The integrator, and the instant of the next crossing.
    #[serde(rename = "flow", default, skip_serializing_if = "Option::is_none")]
    continuous: Option<(Integrator, Option<Nanos>)>,
}

impl ElementState {
    /// The value that `function` has just given for a read. The run fails unless it fits `size`.
    #[inline(always)]
    pub(super) fn value_read(
        &self,
        function: &ElementFunction,
        size: AccessSize,
        cx: &mut Context,
    ) -> Option<u64> {
        if let SlotValue::Integer(integer) = *self.this.result()
            && let Some(bits) = bits_of(integer, size)
        {
            return Some(bits);
        }
        self.unusual_value_read(function, size, cx)
    }

    #[cold]
    fn unusual_value_read(
        &self,
        function: &ElementFunction,
        size: AccessSize,
        cx: &mut Context,
    ) -> Option<u64> {
        let value = self.this.inspect_result(to_value);
        match value.and_then(|value| fit_to_size(value, size)) {
            Ok(value) => Some(value),
            Err(error) => {
                cx.fail(function.blame(error.about("the result of `read`")));
                None
            }
        }
    }
}

impl Element for ScriptedElement {
    fn start(&mut self, cx: &mut Context) {
        let Self { definition, state } = self;
        if let Some(bus_port) = &mut state.bus_port {
            bus_port.start(cx);
        }
        if let Some(integrator) = &mut state.integrator {
            integrator.start(cx.now());
        }
        state.call(definition, definition.start.as_ref(), cx);
        state.plan_next_step(definition, cx);
    }

    fn switched_off(&mut self, cx: &mut Context) {
        let Self { definition, state } = self;
        state.catch_up(definition, cx);
        if let Some(integrator) = &mut state.integrator {
            integrator.stop();
        }
        state.timers.fill(None);
    }

    fn reset(&mut self, cx: &mut Context) {
        let Self { definition, state } = self;
        if let Some(bus_port) = &mut state.bus_port {
            bus_port.reset();
        }
        state.call(definition, definition.reset.as_ref(), cx);
    }

    fn poked(&mut self, cx: &mut Context) {
        let Self { definition, state } = self;
        state.catch_up(definition, cx);
        state.call(definition, definition.poked.as_ref(), cx);
        state.plan_next_step(definition, cx);
    }

    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        let Self { definition, state } = self;
        if let Some(declared) = &definition.bus_port
            && declared.id == port
            && let Some(bus_port) = &mut state.bus_port
        {
            bus_port.receive(&message);
            self.wake(cx);
            return;
        }
        // Inputs called `power` and `reset` are special. They also end the failures that were set
        // with `clears: "power_cycle"` or `clears: "reset"`.
        match (definition.ports[port].name.as_str(), &message) {
            ("power", Message::Word(1)) => cx.clear_failures(Restart::PowerCycle),
            ("reset", Message::Pulse) => cx.clear_failures(Restart::Reset),
            _ => {}
        }
        let function = definition.handlers[port].receive.as_ref();
        let value = match message {
            Message::Word(word) => SlotValue::Integer(word as INT),
            other => from_message(other).into(),
        };
        state.answer(definition, Some(port), function, iter::once(value), cx);
    }

    fn wake(&mut self, cx: &mut Context) {
        let Self { definition, state } = self;
        state.catch_up(definition, cx);
        if let Some(bus_port) = &definition.bus_port {
            bus_port.advance(definition, state, cx);
        }
        for (position, function) in definition.timers.iter().enumerate() {
            if let Some(timer) = state.timers[position]
                && timer.due <= cx.now()
            {
                state.timers[position] = timer
                    .repeat
                    .map(|repetition| Timer::repeating(repetition.after_one_more()));
                state.call(definition, Some(function), cx);
            }
        }
        cx.wake_at(state.next_wake());
    }

    fn read(&mut self, port: PortId, access: Access, cx: &mut Context) -> u64 {
        let Self { definition, state } = self;
        // Every port has handlers, except the port of the registers.
        let Some(handlers) = definition.handlers.get(port) else {
            return state.read_register(definition, port, access, cx);
        };
        let Some(function) = &handlers.read else {
            return 0;
        };
        let arguments = [access.address.into(), access.size as INT];
        let arguments = arguments.into_iter().map(SlotValue::Integer);
        if !state.answer(definition, Some(port), Some(function), arguments, cx) {
            return 0;
        }
        state.value_read(function, access.size, cx).unwrap_or(0)
    }

    /// An address is *steady* if reading it has no effect and its value changes only at the
    /// element's events. That holds only for a register that just shows a field of `this`. What a
    /// function would answer cannot be known, and continuous states may change the field at any
    /// time.
    fn is_steady(&self, port: PortId, address: u32) -> bool {
        let is_port_of_registers = port >= self.definition.handlers.len();
        if !is_port_of_registers || self.state.integrator.is_some() {
            return false;
        }
        let register = self.definition.register_at(address);
        register.is_some_and(|register| register.read.is_none())
    }

    fn write(&mut self, port: PortId, access: Access, value: u64, cx: &mut Context) {
        let Self { definition, state } = self;
        state.catch_up(definition, cx);
        let Some(handlers) = definition.handlers.get(port) else {
            return state.write_register(definition, port, access, value, cx);
        };
        let arguments = [access.address.into(), value as INT, access.size as INT];
        let arguments = arguments.into_iter().map(SlotValue::Integer);
        state.answer(
            definition,
            Some(port),
            handlers.write.as_ref(),
            arguments,
            cx,
        );
    }

    fn state(&self, _: Nanos) -> Result<Data> {
        let integrator = self.state.integrator.clone();
        let bus_port = self
            .state
            .bus_port
            .as_ref()
            .map(|bus_port| bus_port.state());
        to_data(&SavedState {
            this: self.state.this.inspect(convert::to_data)?,
            timers: self.state.timers.clone(),
            bus_port: bus_port.transpose()?,
            continuous: integrator.map(|integrator| (integrator, self.state.next_crossing)),
        })
    }

    fn set_state(&mut self, state: &Data) -> Result<()> {
        let state: SavedState = from_data(state)?;
        if state.timers.len() != self.state.timers.len()
            || state.continuous.is_some() != self.state.integrator.is_some()
        {
            refuse!("the state has other timers or continuous states");
        }
        match (&mut self.state.bus_port, &state.bus_port) {
            (Some(bus_port), Some(saved)) => bus_port.set_state(saved)?,
            (None, None) => {}
            _ => refuse!("the state has other ports"),
        }
        if let Some(integrator) = &mut self.state.integrator
            && let Some((saved, next_crossing)) = state.continuous
        {
            integrator.adopt(saved)?;
            self.state.next_crossing = next_crossing;
        }
        self.state.this.replace(from_json(&state.this)?);
        self.state.has_valid_variables = false;
        self.state.timers = state.timers;
        Ok(())
    }
}
