//! A scripted element as the kernel sees it. Each event goes to the function that the definition
//! has for it, if there is one.
//!
//! A *scripted element* is a part of the craft whose behaviour a Rhai script defines. Its functions
//! keep their state in the map `this`. Its *definition* holds those functions. Its *continuous
//! states* are fields that an integrator advances, and a *crossing* is an instant at which a
//! function of them changes sign. `catch_up` brings the states up to the current instant, and
//! `plan_next_step` looks ahead for a crossing and sets the timer.

use flatsat_base::time::Nanos;
use flatsat_base::{Result, refuse};
use flatsat_dynamics::integrator::Integrator;
use flatsat_kernel::{
    Access, AccessSize, Context, Data, Element, FaultKind, Message, PortId, Restart, WIDE_PORT,
    from_data, to_data,
};
use rhai::{Dynamic, INT};
use serde::{Deserialize, Serialize};

use super::{ScriptedElement, Timer};
use crate::scripted::accesses::{fit_to_size, natural_size};
use crate::scripted::definition::{Definition, Register};
use crate::scripted::from_message;
use crate::scripting::Callback;
use crate::scripting::convert::{self, from_json, to_value};

/// The element's state, as checkpoints hold it and digests hash it.
#[derive(Serialize, Deserialize)]
struct State {
    this: Data,
    timers: Vec<Option<Timer>>,
    /// The state of any port whose protocol is handled by native code of the bus.
    #[serde(rename = "terminal")]
    bus_port: Option<Data>,
    /// The integrator, and the instant of the next crossing.
    #[serde(rename = "flow", default, skip_serializing_if = "Option::is_none")]
    continuous: Option<(Integrator, Option<Nanos>)>,
}

impl ScriptedElement {
    /// Calls a function in answer to a message or an access at `port`.
    fn answer(
        &mut self,
        port: PortId,
        function: Option<&Callback>,
        arguments: &mut [Dynamic],
        cx: &mut Context,
    ) -> Option<Dynamic> {
        self.answered_port = Some(port);
        let value = self.call(function, arguments, cx);
        self.answered_port = None;
        value
    }

    /// Calls a function that answers a read at `port`, and checks that its value fits `size`.
    fn answer_read(
        &mut self,
        port: PortId,
        size: AccessSize,
        function: Option<&Callback>,
        arguments: &mut [Dynamic],
        cx: &mut Context,
    ) -> Option<u64> {
        let function = function?;
        let value = self.answer(port, Some(function), arguments, cx)?;
        match to_value(&value).and_then(|value| fit_to_size(value, size)) {
            Ok(value) => Some(value),
            Err(error) => {
                cx.fail(function.blame(error.about("the result of `read`")));
                None
            }
        }
    }
}

fn size_argument(access: Access) -> Dynamic {
    Dynamic::from_int(access.size as INT)
}

/// Takes the last argument, the size of the access, away unless `port` is 32 bits wide.
fn without_narrow_size<'a>(
    arguments: &'a mut [Dynamic],
    definition: &Definition,
    port: PortId,
) -> &'a mut [Dynamic] {
    if definition.ports[port].carries.address_width() == Some(WIDE_PORT) {
        return arguments;
    }
    let count = arguments.len() - 1;
    &mut arguments[..count]
}

/// The register that an access at `port` is to. An access to anything but one whole register is
/// reported as a fault of the flight code, and gives `None`.
fn accessed_register<'a>(
    definition: &'a Definition,
    port: PortId,
    access: Access,
    cx: &mut Context,
) -> Option<&'a Register> {
    let register_size = definition.ports[port]
        .carries
        .address_width()
        .map(natural_size);
    if register_size == Some(access.size)
        && let Some(register) = definition.register_at(access.address)
    {
        return Some(register);
    }
    cx.fault(FaultKind::Unmapped, access.address, || {
        format!(
            "{}-byte access to other than one whole register",
            access.size.bytes()
        )
    });
    None
}

impl Element for ScriptedElement {
    fn start(&mut self, cx: &mut Context) {
        if let Some(bus_port) = &mut self.bus_port {
            bus_port.start(cx);
        }
        if let Some(integrator) = &mut self.integrator {
            integrator.start(cx.now());
        }
        let definition = self.definition.clone();
        self.call(definition.start.as_ref(), &mut [], cx);
        self.plan_next_step(cx);
    }

    fn switched_off(&mut self, cx: &mut Context) {
        self.catch_up(cx);
        if let Some(integrator) = &mut self.integrator {
            integrator.stop();
        }
        self.timers.fill(None);
    }

    fn reset(&mut self, cx: &mut Context) {
        if let Some(bus_port) = &mut self.bus_port {
            bus_port.reset();
        }
        let definition = self.definition.clone();
        self.call(definition.reset.as_ref(), &mut [], cx);
    }

    fn poked(&mut self, cx: &mut Context) {
        self.catch_up(cx);
        let definition = self.definition.clone();
        self.call(definition.poked.as_ref(), &mut [], cx);
        self.plan_next_step(cx);
    }

    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        let definition = self.definition.clone();
        if let Some(declared) = &definition.bus_port
            && declared.id == port
            && let Some(bus_port) = &mut self.bus_port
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
        if message == Message::Pulse {
            self.answer(port, function, &mut [], cx);
        } else {
            self.answer(port, function, &mut [from_message(message)], cx);
        }
    }

    fn wake(&mut self, cx: &mut Context) {
        self.catch_up(cx);
        let definition = self.definition.clone();
        if let Some(bus_port) = &definition.bus_port {
            bus_port.advance(self, cx);
        }
        for (position, timer_definition) in definition.timers.iter().enumerate() {
            if let Some(timer) = self.timers[position]
                && timer.due <= cx.now()
            {
                self.timers[position] = timer
                    .repeat
                    .map(|repetition| Timer::repeating(repetition.after_one_more()));
                self.call(Some(&timer_definition.function), &mut [], cx);
            }
        }
        cx.wake_at(self.next_wake());
    }

    fn read(&mut self, port: PortId, access: Access, cx: &mut Context) -> u64 {
        let definition = self.definition.clone();
        // Every port has handlers, except the port of the registers.
        if let Some(handlers) = definition.handlers.get(port) {
            let arguments = &mut [INT::from(access.address).into(), size_argument(access)];
            let arguments = without_narrow_size(arguments, &definition, port);
            let answer = self.answer_read(port, access.size, handlers.read.as_ref(), arguments, cx);
            return answer.unwrap_or(0);
        }
        let Some(register) = accessed_register(&definition, port, access, cx) else {
            return 0;
        };
        let function = register.read.as_ref();
        if let Some(answer) = self.answer_read(port, access.size, function, &mut [], cx) {
            return answer;
        }
        // The element's functions may have left more bits in the field than the register has.
        match self.field(&register.name, 0) {
            Ok(value) => value.integer() as u64 & access.size.mask(),
            Err(_) => 0,
        }
    }

    /// An address is *steady* if reading it has no effect and its value changes only at the
    /// element's events. That holds only for a register that just shows a field of `this`. What a
    /// function would answer cannot be known, and continuous states may change the field at any
    /// time.
    fn is_steady(&self, port: PortId, address: u32) -> bool {
        let is_port_of_registers = port >= self.definition.handlers.len();
        let register = self.definition.register_at(address);
        is_port_of_registers
            && self.integrator.is_none()
            && register.is_some_and(|register| register.read.is_none())
    }

    fn write(&mut self, port: PortId, access: Access, value: u64, cx: &mut Context) {
        self.catch_up(cx);
        let definition = self.definition.clone();
        let value = Dynamic::from_int(value as INT);
        if let Some(handlers) = definition.handlers.get(port) {
            let arguments = &mut [
                INT::from(access.address).into(),
                value,
                size_argument(access),
            ];
            let arguments = without_narrow_size(arguments, &definition, port);
            self.answer(port, handlers.write.as_ref(), arguments, cx);
        } else if let Some(register) = accessed_register(&definition, port, access, cx) {
            self.set_field(&register.name, 0, value.clone());
            self.answer(port, register.write.as_ref(), &mut [value], cx);
        }
    }

    fn state(&self, _: Nanos) -> Result<Data> {
        let integrator = self.integrator.clone();
        let bus_port = self.bus_port.as_ref().map(|bus_port| bus_port.state());
        to_data(&State {
            this: convert::to_data(&self.this)?,
            timers: self.timers.clone(),
            bus_port: bus_port.transpose()?,
            continuous: integrator.map(|integrator| (integrator, self.next_crossing)),
        })
    }

    fn set_state(&mut self, state: &Data) -> Result<()> {
        let state: State = from_data(state)?;
        if state.timers.len() != self.timers.len()
            || state.continuous.is_some() != self.integrator.is_some()
        {
            refuse!("the state has other timers or continuous states");
        }
        match (&mut self.bus_port, &state.bus_port) {
            (Some(bus_port), Some(saved)) => bus_port.set_state(saved)?,
            (None, None) => {}
            _ => refuse!("the state has other ports"),
        }
        if let Some(integrator) = &mut self.integrator
            && let Some((saved, next_crossing)) = state.continuous
        {
            integrator.adopt(saved)?;
            self.next_crossing = next_crossing;
        }
        self.this = from_json(&state.this)?;
        self.timers = state.timers;
        Ok(())
    }
}
