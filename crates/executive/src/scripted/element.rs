//! A scripted element at work.

use std::sync::Arc;

use flatsat_mil1553::Terminal;
use rhai::{Dynamic, INT};
use serde::{Deserialize, Serialize};

use super::definition::{Definition, Shown};
use super::messages::{from_message, to_message};
use super::{Firing, Ports};
use crate::caller::{self, CallContext, Caller};
use crate::scripting::Callback;
use crate::scripting::convert::{self, from_json, from_value, to_value};
use flatsat_base::refuse;
use flatsat_base::time::{NEVER, Nanos, Period};
use flatsat_base::{Error, Result};
use flatsat_dynamics::integrator::Integrator;
use flatsat_elements::mil1553;
use flatsat_kernel::{
    Access, At, Blueprint, Context, Data, Element, Kind, Message, Policy, Port, PortId, PortType,
    Restart, Role, Value, ValueType, Variable, from_data, to_data,
};

/// Host nanoseconds for a call of a Rhai function, roughly.
const CALL_COST: u64 = 1_500;

pub fn kind(name: &str, definition: Definition) -> Kind {
    let definition = Arc::new(definition);
    let own = definition.clone();
    let kind = Kind::new(name, &definition.help, move |options| {
        let mut this = own.initial.clone();
        this.insert("options".into(), from_json(options.all())?);
        let terminal = own
            .terminal
            .as_ref()
            .map(|_| mil1553::terminal::new_terminal(options))
            .transpose()?;
        let mut ports = own.ports.clone();
        if let Some((handlers, terminal)) = own.terminal.as_ref().zip(terminal.as_ref()) {
            ports[handlers.port] = ports[handlers.port]
                .clone()
                .at_station(terminal.options.address);
        }
        let (timers, flow) = (
            vec![None; own.timers.len()],
            own.continuous.as_ref().map(|it| it.first.clone()),
        );
        let element = Scripted {
            definition: own.clone(),
            this: this.into(),
            timers,
            terminal,
            flow,
            crossing: None,
            owed_step: None,
            cause: None,
        };
        Ok(Blueprint::new(element)
            .ports(ports)
            .variables(own.variables.iter().map(variable))
            .failures(own.failures.clone())
            .timer())
    });
    let kind = if definition.terminal.is_some() {
        mil1553::terminal::with_terminal_options(kind)
    } else {
        kind
    };
    definition
        .defaults
        .iter()
        .fold(kind, |kind, (name, default)| {
            kind.option(name, default.clone(), "")
        })
}

fn variable(shown: &Shown) -> Variable {
    let (read, written, is_flag) = (
        shown.name.clone(),
        shown.name.clone(),
        shown.value_type == ValueType::FLAG,
    );
    let mut variable = Variable::new(
        &shown.name,
        shown.value_type,
        &shown.help,
        move |element: &Scripted, at| {
            element
                .field_at(&read, at)
                .unwrap_or_else(|error| Value::Text(error.to_string().into()))
        },
    );
    variable = variable.unit(&shown.unit);
    variable.length = shown.length;
    variable.range = shown.range.clone();
    if shown.is_read_only {
        return variable;
    }
    variable.writable(move |element: &mut Scripted, at, value| {
        element.owed_step = element.owed_step.or(element.pending_step(at.now));
        // An error here comes again at the next step.
        drop(element.advance(at.now));
        element.set_field(
            &written,
            at.index,
            if is_flag {
                (value.integer() != 0).into()
            } else {
                from_value(value)
            },
        );
    })
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Timer {
    due: Nanos,
    /// The first instant, the period, and how many times it has fired.
    repeat: Option<(Nanos, Period, u64)>,
}

#[derive(Serialize, Deserialize)]
struct State {
    this: Data,
    timers: Vec<Option<Timer>>,
    terminal: Option<Terminal>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    flow: Option<(Integrator, Option<Nanos>)>,
}

#[derive(Clone)]
pub struct Scripted {
    definition: Arc<Definition>,
    this: Dynamic,
    timers: Vec<Option<Timer>>,
    /// Its side of a 1553 bus, if it is a remote terminal.
    pub terminal: Option<Terminal>,
    /// Its continuous states, and the instant at which they will next cross.
    flow: Option<Integrator>,
    crossing: Option<Nanos>,
    /// During a poke, which has brought the states up to date: the step that they were on their way to.
    owed_step: Option<Nanos>,
    /// The port that it is answering, during such a call.
    cause: Option<PortId>,
}

impl Scripted {
    fn next_timer(&self) -> Nanos {
        self.timers
            .iter()
            .flatten()
            .map(|timer| timer.due)
            .chain(self.flow.as_ref().map(Integrator::next_step))
            .chain(self.crossing)
            .fold(
                self.terminal.as_ref().map_or(NEVER, Terminal::next_event),
                Nanos::min,
            )
    }

    fn answering<T>(
        &mut self,
        port: PortId,
        action: impl FnOnce(&mut Self, &Definition) -> T,
    ) -> T {
        self.cause = Some(port);
        let result = action(self, &self.definition.clone());
        self.cause = None;
        result
    }

    fn advance(&mut self, now: Nanos) -> Result<()> {
        let continuous = self.definition.continuous.as_ref().zip(self.flow.as_mut());
        continuous.map_or(Ok(()), |(continuous, flow)| {
            continuous.advance(flow, &mut self.this, now)
        })
    }

    /// The next step of continuous states that are behind `now`.
    fn pending_step(&self, now: Nanos) -> Option<Nanos> {
        self.flow
            .as_ref()
            .filter(|flow| flow.lag(now) > 0.0)
            .map(Integrator::next_step)
    }

    /// Brings any continuous states up to date, and calls the functions of a crossing or a step that is due.
    fn catch_up(&mut self, cx: &mut Context) {
        let Some(step) = self.owed_step.take().or(self.pending_step(cx.now())) else {
            return;
        };
        let crossing = self.crossing.take();
        let (advanced, definition) = (self.advance(cx.now()), self.definition.clone());
        match (
            advanced,
            self.flow.as_mut().and_then(Integrator::take_fault),
            &definition.continuous,
        ) {
            (Err(error), ..) => cx.fail(error),
            (_, Some(fault), _) => cx.notice(fault, Policy::Fail),
            (.., Some(continuous)) => {
                if let Err(error) = self.check_variables() {
                    cx.fail(continuous.rates.blame(error));
                }
                let cause = self.cause.take();
                if crossing == Some(cx.now()) {
                    self.call(continuous.crossed.as_ref(), &mut [], cx);
                }
                if step == cx.now() {
                    self.call(continuous.stepped.as_ref(), &mut [], cx);
                }
                self.cause = cause;
                self.plan(cx);
            }
            _ => {}
        }
    }

    /// Sets the timer of an element that has continuous states.
    fn plan(&mut self, cx: &mut Context) {
        if let Some((continuous, flow)) =
            self.definition.continuous.as_ref().zip(self.flow.as_ref())
        {
            self.crossing = continuous
                .next_crossing(flow, &self.this)
                .map_err(|error| cx.fail(error))
                .unwrap_or_default();
            cx.keep_timer(self.next_timer());
        }
    }

    fn field_at(&self, name: &str, at: At) -> Result<Value> {
        if self
            .flow
            .as_ref()
            .is_none_or(|flow| flow.lag(at.now) == 0.0)
        {
            return self.field(name, at.index);
        }
        let mut copy = self.clone();
        copy.advance(at.now)
            .and_then(|()| copy.field(name, at.index))
    }

    fn field(&self, name: &str, index: usize) -> Result<Value> {
        let this = self.this.as_map_ref().ok();
        let Some(field) = this.as_ref().and_then(|this| this.get(name)) else {
            refuse!("`this.{name}` is gone")
        };
        match field.as_array_ref() {
            Ok(items) => items.get(index).map_or_else(
                || Err(Error::new(format!("`this.{name}` has shrunk"))),
                to_value,
            ),
            Err(_) => to_value(field),
        }
    }

    fn set_field(&mut self, name: &str, index: usize, value: Dynamic) {
        if let Some(field) = self
            .this
            .as_map_mut()
            .ok()
            .as_mut()
            .and_then(|this| this.get_mut(name))
        {
            if let Some(item) = field
                .as_array_mut()
                .ok()
                .as_mut()
                .and_then(|items| items.get_mut(index))
            {
                return *item = value;
            }
            *field = value;
        }
    }

    /// A variable that has lost its type, or left its range, would make the rules on it pass in silence.
    fn check_variables(&self) -> Result<()> {
        self.definition.variables.iter().try_for_each(|shown| {
            let fits = |index| shown.check(self.field(&shown.name, index as usize)?);
            (0..shown.length.unwrap_or(1))
                .try_for_each(fits)
                .map_err(|error| error.about(format!("`this.{}`", shown.name)))
        })
    }

    /// Calls one of the element's functions, if it has it. An error halts the craft.
    pub fn call(
        &mut self,
        function: Option<&Callback>,
        arguments: &mut [Dynamic],
        cx: &mut Context,
    ) -> Option<Dynamic> {
        let function = function?;
        self.catch_up(cx);
        cx.charge(CALL_COST);
        let armed = self.next_timer();
        let mut call = Call {
            definition: &self.definition,
            timers: &mut self.timers,
            cause: self.cause,
            cx,
        };
        let result = caller::within(&mut call, || function.call(Some(&mut self.this), arguments));
        // Setting a timer again at its own instant would put it off by a nanosecond.
        if self.next_timer() != armed {
            cx.wake_at(self.next_timer());
        }
        self.plan(cx);
        let checked = result.and_then(|value| {
            self.check_variables()
                .map(|()| value)
                .map_err(|error| function.blame(error))
        });
        checked.map_err(|error| cx.fail(error)).ok()
    }

    /// Calls a function that answers a read of `port`.
    fn answer(
        &mut self,
        function: Option<&Callback>,
        arguments: &mut [Dynamic],
        port: &Port,
        cx: &mut Context,
    ) -> Option<u16> {
        let (value, function) = (self.call(function, arguments, cx)?, function?);
        let PortType::Address { width: bits } = port.carries else {
            return None;
        };
        let fitted = to_value(&value).and_then(|value| ValueType::Unsigned { bits }.admit(value));
        fitted
            .map_err(|error| cx.fail(function.blame(error.about("the result of `read`"))))
            .ok()
            .map(|word| word.integer() as u16)
    }
}

impl Element for Scripted {
    fn start(&mut self, cx: &mut Context) {
        self.terminal
            .iter_mut()
            .for_each(|terminal| terminal.sender = mil1553::sender_id(cx));
        self.flow.iter_mut().for_each(|flow| flow.start(cx.now()));
        self.call(self.definition.clone().start.as_ref(), &mut [], cx);
        self.plan(cx);
    }

    fn switched_off(&mut self, cx: &mut Context) {
        self.catch_up(cx);
        self.flow.iter_mut().for_each(Integrator::stop);
        self.timers.fill(None);
    }

    fn reset(&mut self, cx: &mut Context) {
        self.terminal.iter_mut().for_each(Terminal::reset);
        self.call(self.definition.clone().reset.as_ref(), &mut [], cx);
    }

    fn poked(&mut self, cx: &mut Context) {
        self.catch_up(cx);
        self.call(self.definition.clone().poked.as_ref(), &mut [], cx);
        self.plan(cx);
    }

    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        if let Some(terminal) = self.terminal.as_mut().filter(|_| {
            self.definition
                .terminal
                .as_ref()
                .is_some_and(|own| own.port == port)
        }) {
            mil1553::decode_transmission(&message).inspect(|update| terminal.hear(update));
            return self.wake(cx);
        }
        match (self.definition.ports[port].name.as_str(), &message) {
            ("power", Message::Word(1)) => cx.clear_failures(Restart::PowerCycle),
            ("reset", Message::Pulse) => cx.clear_failures(Restart::Reset),
            _ => {}
        }
        let count = usize::from(message != Message::Pulse);
        self.answering(port, |element, definition| {
            element.call(
                definition.handlers[port].receive.as_ref(),
                &mut [from_message(message)][..count],
                cx,
            );
        });
    }

    fn wake(&mut self, cx: &mut Context) {
        self.catch_up(cx);
        if let Some(handlers) = &self.definition.clone().terminal {
            super::terminal::advance(self, handlers, cx);
        }
        for (position, (_, function)) in self.definition.clone().timers.iter().enumerate() {
            if let Some(timer) = self.timers[position].take_if(|timer| timer.due <= cx.now()) {
                self.timers[position] = timer.repeat.map(|(origin, period, fired)| Timer {
                    due: origin.saturating_add(period.time_of(fired + 2)),
                    repeat: Some((origin, period, fired + 1)),
                });
                self.call(Some(function), &mut [], cx);
            }
        }
        cx.wake_at(self.next_timer());
    }

    fn read(&mut self, port: PortId, access: Access, cx: &mut Context) -> u64 {
        let address = access.address;
        u64::from(self.answering(port, |element, definition| {
            if let Some(handlers) = definition.handlers.get(port) {
                return element
                    .answer(
                        handlers.read.as_ref(),
                        &mut [INT::from(address).into()],
                        &definition.ports[port],
                        cx,
                    )
                    .unwrap_or(0);
            }
            let (name, handlers) = &definition.registers[address as usize];
            let answered =
                element.answer(handlers.read.as_ref(), &mut [], &definition.ports[port], cx);
            answered.unwrap_or_else(|| {
                element
                    .field(name, 0)
                    .map_or(0, |value| value.integer() as u16)
            })
        }))
    }

    /// A register that only shows a field. What a function would answer cannot be known.
    fn is_steady(&self, port: PortId, address: u32) -> bool {
        let is_plain = || {
            self.definition
                .registers
                .get(address as usize)
                .is_some_and(|(_, own)| own.read.is_none())
        };
        self.flow.is_none() && self.definition.handlers.get(port).is_none() && is_plain()
    }

    fn write(&mut self, port: PortId, access: Access, value: u64, cx: &mut Context) {
        let address = access.address;
        self.catch_up(cx);
        let value = Dynamic::from_int(value as INT);
        self.answering(port, |element, definition| {
            if let Some(handlers) = definition.handlers.get(port) {
                element.call(
                    handlers.write.as_ref(),
                    &mut [INT::from(address).into(), value],
                    cx,
                );
            } else {
                let (name, handlers) = &definition.registers[address as usize];
                element.set_field(name, 0, value.clone());
                element.call(handlers.write.as_ref(), &mut [value], cx);
            }
        });
    }

    fn state(&self, _: Nanos) -> Result<Data> {
        to_data(&State {
            this: convert::to_data(&self.this)?,
            timers: self.timers.clone(),
            terminal: self.terminal.clone(),
            flow: self.flow.clone().map(|flow| (flow, self.crossing)),
        })
    }

    fn set_state(&mut self, state: &Data) -> Result<()> {
        let State {
            this,
            timers,
            terminal,
            flow,
        } = from_data(state)?;
        if timers.len() != self.timers.len() || flow.is_some() != self.flow.is_some() {
            refuse!("the state has other timers or continuous states");
        }
        if let Some((own, (saved, crossing))) = self.flow.as_mut().zip(flow) {
            own.adopt(saved)?;
            self.crossing = crossing;
        }
        (self.this, self.timers, self.terminal) = (from_json(&this)?, timers, terminal);
        Ok(())
    }
}

/// What an element's function can reach.
struct Call<'a, 'b> {
    definition: &'a Definition,
    timers: &'a mut [Option<Timer>],
    cause: Option<PortId>,
    cx: &'a mut Context<'b>,
}

impl<'a> Call<'a, '_> {
    fn port(&self, name: &str) -> Result<(PortId, &'a Port)> {
        let ports = &self.definition.ports;
        let found = ports.iter().enumerate().find(|(_, port)| port.name == name);
        found.ok_or_else(|| Error::unknown("port", name, ports.iter().map(|port| &port.name)))
    }
}

impl CallContext for Call<'_, '_> {
    fn caller(&self) -> Caller {
        Caller::Element
    }

    fn now(&self) -> Nanos {
        self.cx.now()
    }

    fn print(&mut self, line: &str) {
        self.cx.print(line.into());
    }

    fn report(&mut self, message: &str, policy: Policy) -> Result<()> {
        self.cx.notice(message.into(), policy);
        Ok(())
    }

    fn peek(&self, _: &str) -> Result<Value> {
        refuse!("an element cannot peek: it has only `this` and its ports")
    }

    fn ports(&mut self) -> Option<&mut dyn Ports> {
        Some(self)
    }
}

impl Ports for Call<'_, '_> {
    fn send(&mut self, name: &str, value: Dynamic, delay: Nanos) -> Result<()> {
        let (id, port) = self.port(name)?;
        let is_bus = matches!(port.carries, PortType::Bus { .. });
        if port.role == Role::Sink && !is_bus && port.carries != PortType::Dma {
            refuse!("`{name}` is an input");
        }
        if delay > 0 && !is_bus {
            refuse!("only a bus can send after a delay; `set_timer` delays anything");
        }
        // The kernel notices a broken promise only where the receiver happens to have run ahead.
        if let (Some(cause), Some(promised)) =
            (self.cause, &self.definition.handlers[id].replies_to)
            && !promised.contains(&cause)
        {
            refuse!(
                "`{name}` is sent in reply to `{}`, which its `replies_to` lacks",
                self.definition.ports[cause].name
            );
        }
        let message = to_message(port, value)?;
        if port.carries.holds() {
            self.cx.drive(id, message)
        } else {
            self.cx.send_after(id, delay, message)
        }
        Ok(())
    }

    fn access(&mut self, name: &str, address: INT, value: Option<INT>) -> Result<INT> {
        let (id, port) = self.port(name)?;
        let (&PortType::Address { width: bits }, Role::Source) = (&port.carries, port.role) else {
            refuse!("`{name}` ({}) is not an address master", port.describe())
        };
        let Some(address) = u32::try_from(address)
            .ok()
            .filter(|&address| u64::from(address) < port.span)
        else {
            refuse!("`{name}` has no address {address}")
        };
        let Some(value) = value else {
            return Ok(self.cx.read(id, address).into());
        };
        self.cx.write(
            id,
            address,
            ValueType::Unsigned { bits }.admit(value.into())?.integer() as u16,
        );
        Ok(value)
    }

    fn set_timer(&mut self, name: &str, firing: Firing) -> Result<()> {
        let names = self.definition.timers.iter().map(|(name, _)| name);
        let position = names
            .clone()
            .position(|known| known == name)
            .ok_or_else(|| Error::unknown("timer", name, names))?;
        let now = self.cx.now();
        self.timers[position] = match firing {
            Firing::Never => None,
            Firing::After(delay) => Some(Timer {
                due: now + delay.max(1),
                repeat: None,
            }),
            Firing::Every(period) => Some(Timer {
                due: now + period.time_of(1),
                repeat: Some((now, period, 0)),
            }),
        };
        Ok(())
    }

    fn has_failed(&self, mode: &str) -> Result<bool> {
        let names = self.definition.failures.iter().map(|(name, _)| name);
        let position = names
            .clone()
            .position(|known| known == mode)
            .ok_or_else(|| Error::unknown("failure", mode, names))?;
        Ok(self.cx.has_failed(position))
    }

    fn random(&mut self) -> u64 {
        self.cx.random()
    }
}
