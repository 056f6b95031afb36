//! What every unit has: power, a reset, seeded noise, two failure modes, and registers that a processor or a 1553 bus
//! reaches.

use std::f64::consts::TAU;

use flatsat_mil1553::{Command, Subsystem, Terminal, TerminalOptions};
use glam::DVec3;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::ANY_SIZE;
use crate::mil1553::{Outgoing, announce, news, sender, stub};
use flatsat_base::Result;
use flatsat_base::time::{NEVER, Nanos};
use flatsat_kernel::{
    Access, At, Blueprint, Context, Element, Kind, Message, Options, Port, PortId, PortType,
    Restart, Value, ValueType, Variable, serde_state,
};

const POWER: PortId = 0;
const RESET: PortId = 1;
const BUS: PortId = 3;
const OWN_PORTS: PortId = 4;

const FROZEN: usize = 0;
const SILENT: usize = 1;
const OWN_FAILURES: usize = 2;

const READINGS: usize = 10;
const ORDERS: usize = 4;

/// The first register that takes an order, and how many registers there are.
const FIRST_ORDER: u32 = 16;
const REGISTERS: u32 = 32;

/// Word 0 is a status, whose bit 0 says that the unit is powered.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Readings([u16; READINGS]);

pub type Orders = [u16; ORDERS];

impl Readings {
    pub fn flag(&mut self, bit: u8, is_set: bool) {
        self.0[0] |= u16::from(is_set) << bit;
    }

    /// A signed word, which saturates.
    pub fn word(&mut self, position: usize, counts: f64) {
        self.0[position] = counts.round() as i16 as u16;
    }

    /// Two words, the high one first.
    pub fn long(&mut self, position: usize, counts: f64) {
        let counts = counts.round() as i32;
        self.0[position..][..2].copy_from_slice(&[(counts >> 16) as u16, counts as u16]);
    }
}

/// What a model can reach. Its ports and failure modes count from 0.
pub struct Io<'a, 'b> {
    cx: &'a mut Context<'b>,
    pub is_powered: bool,
    noise: f64,
}

impl Io<'_, '_> {
    pub fn now(&self) -> Nanos {
        self.cx.now()
    }

    pub fn has_failed(&self, mode: usize) -> bool {
        self.cx.has_failed(OWN_FAILURES + mode)
    }

    pub fn is_spliced(&self, port: PortId) -> bool {
        self.cx.is_spliced(OWN_PORTS + port)
    }

    pub fn drive(&mut self, port: PortId, value: Message) {
        self.cx.drive(OWN_PORTS + port, value);
    }

    pub fn send(&mut self, port: PortId, message: Message) {
        self.cx.send(OWN_PORTS + port, message);
    }

    /// Above 0, and below 1.
    pub fn uniform(&mut self) -> f64 {
        ((self.cx.random() >> 12) as f64 + 0.5) / (1u64 << 52) as f64
    }

    /// Two normal deviates from one draw, by Box and Muller's method.
    fn normals(&mut self) -> [f64; 2] {
        let bits = self.cx.random();
        let [size, turn] =
            [bits >> 32, bits & 0xFFFF_FFFF].map(|half| (half as f64 + 0.5) / (1u64 << 32) as f64);
        let (radius, (sine, cosine)) =
            (libm::sqrt(-2.0 * libm::log(size)), libm::sincos(TAU * turn));
        [radius * cosine, radius * sine]
    }

    /// A draw of the option `noise`.
    pub fn noise(&mut self) -> f64 {
        if self.noise == 0.0 {
            0.0
        } else {
            self.noise * self.normals()[0]
        }
    }

    pub fn noise_vector(&mut self) -> DVec3 {
        self.normal_vector(self.noise)
    }

    pub fn normal_vector(&mut self, deviation: f64) -> DVec3 {
        if deviation == 0.0 {
            return DVec3::ZERO;
        }
        let ([x, y], [z, _]) = (self.normals(), self.normals());
        DVec3::new(x, y, z) * deviation
    }
}

#[expect(unused_variables, reason = "the defaults ignore their arguments")]
pub trait Model: Clone + Send + Serialize + DeserializeOwned + 'static {
    /// Comes before anything that may change it.
    fn catch_up(&mut self, now: Nanos) {}

    /// Has it go on from `now`, and not from when it was last caught up.
    fn start(&mut self, now: Nanos) {}

    /// A reset, or a loss of power.
    fn reset(&mut self) {}

    fn input(&mut self, port: PortId, message: &Message, io: &mut Io) {}

    /// A register has been written.
    fn order(&mut self, register: usize, orders: &Orders, io: &mut Io) {}

    /// Comes after any change. It drives the outputs, and gives the instant at which to come again.
    fn settle(&mut self, io: &mut Io) -> Nanos {
        NEVER
    }

    /// Why the run cannot go on.
    fn take_fault(&mut self) -> Option<String> {
        None
    }

    fn measure(&mut self, readings: &mut Readings, io: &mut Io);
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Unit<M: Model> {
    inner: Inner<M>,
    terminal: Option<Terminal>,
    /// The level that last came to its `power`.
    is_fed: bool,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "")]
struct Inner<M: Model> {
    model: M,
    noise: f64,
    is_powered: bool,
    readings: Readings,
    orders: Orders,
    /// A bit for each order that has been poked, and is still to be taken.
    poked: u8,
    /// When the model wants to settle again.
    due: Nanos,
}

/// What a kind of unit says of itself.
pub struct Design<M> {
    pub model: M,
    pub ports: Vec<Port>,
    pub variables: Vec<Variable>,
    pub failures: &'static [(&'static str, &'static str)],
    /// The layout of its readings and orders.
    pub registers: &'static str,
}

/// `noise` says what that option is the deviation of.
pub fn kind<M: Model>(
    name: &str,
    help: &str,
    noise: &str,
    design: fn(&Options) -> Result<Design<M>>,
) -> Kind {
    let make = move |options: &Options| {
        let Design {
            model,
            ports,
            variables,
            failures,
            registers,
        } = design(options)?;
        let address = options
            .has("address")
            .then(|| options.integer("address", 0..=30))
            .transpose()?;
        let (noise, readings, orders) = (
            options.real("noise", ANY_SIZE)?,
            Readings::default(),
            Orders::default(),
        );
        let inner = Inner {
            model,
            noise,
            is_powered: false,
            readings,
            orders,
            poked: 0,
            due: NEVER,
        };
        let terminal = address.map(|address| Terminal::new(TerminalOptions::new(address)));
        let unit = Unit {
            inner,
            terminal,
            is_fed: false,
        };
        let common = [
            ("frozen", "Its readings stop changing"),
            ("silent", "It neither answers nor takes orders"),
        ];
        Ok(Blueprint::new(unit)
            .ports([
                Port::input(
                    "power",
                    PortType::Line,
                    "High while it is powered, as it is with no splice",
                ),
                Port::input("reset", PortType::Pulse, "Ends its orders"),
                Port::target(
                    "registers",
                    16,
                    REGISTERS.into(),
                    format!(
                        "Readings from 0, which a read of 0 takes anew; orders from 16. {registers}"
                    ),
                ),
                stub()
                    .sends_in_reply(&[BUS], 0)
                    .at_station(address.unwrap_or(63)),
            ])
            .ports(ports)
            .variables(variables)
            .variables(common_variables::<M>())
            .failures(common.iter().chain(failures).copied())
            .timer())
    };
    Kind::new(name, help, make)
        .option(
            "address",
            None::<u8>,
            "Its address on a 1553 bus, where any subaddress reaches its readings and orders",
        )
        .option("noise", 0.0, &format!("The standard deviation of {noise}"))
}

fn common_variables<M: Model>() -> [Variable; 3] {
    const WORD: ValueType = ValueType::Unsigned { bits: 16 };
    [
        Variable::new(
            "powered",
            ValueType::FLAG,
            "It is powered",
            |it: &Unit<M>, _| it.inner.is_powered,
        ),
        Variable::new(
            "readings",
            WORD,
            "As they were last taken",
            |it: &Unit<M>, at| it.inner.readings.0[at.index],
        )
        .array(READINGS as u32),
        Variable::new("orders", WORD, "A poke gives one", |it: &Unit<M>, at| {
            it.inner.orders[at.index]
        })
        .array(ORDERS as u32)
        .writable(|it: &mut Unit<M>, at, value| {
            (it.inner.orders[at.index], it.inner.poked) =
                (value.integer() as u16, it.inner.poked | 1 << at.index)
        }),
    ]
}

/// A variable of a unit's model.
pub fn shown<M: Model, V>(
    name: &str,
    value_type: ValueType,
    help: &str,
    get: fn(&M, At) -> V,
) -> Variable
where
    V: Into<Value> + 'static,
{
    Variable::new(name, value_type, help, move |unit: &Unit<M>, at| {
        get(&unit.inner.model, at)
    })
}

pub fn real<M: Model>(name: &str, unit: &str, help: &str, get: fn(&M, At) -> f64) -> Variable {
    shown(name, ValueType::Real, help, get).unit(unit)
}

pub fn moving<M: Model>(variable: Variable, per_second: fn(&M) -> f64) -> Variable {
    variable.moving(move |unit: &Unit<M>, _| per_second(&unit.inner.model))
}

pub fn writable<M: Model>(variable: Variable, set: fn(&mut M, usize, f64)) -> Variable {
    variable.writable(move |unit: &mut Unit<M>, at, value| {
        unit.inner.model.catch_up(at.now);
        set(&mut unit.inner.model, at.index, value.real());
    })
}

impl<M: Model> Inner<M> {
    fn change(&mut self, cx: &mut Context, action: impl FnOnce(&mut M, &Orders, &mut Io)) {
        let io = &mut Io {
            is_powered: self.is_powered,
            noise: self.noise,
            cx,
        };
        self.model.catch_up(io.now());
        action(&mut self.model, &self.orders, io);
        self.due = self.model.settle(io);
        self.model
            .take_fault()
            .into_iter()
            .for_each(|fault| cx.notice(fault, flatsat_kernel::Policy::Fail));
    }

    fn is_deaf(&self, cx: &Context) -> bool {
        !self.is_powered || cx.has_failed(SILENT)
    }

    fn order(&mut self, register: usize, value: u16, cx: &mut Context) {
        if register < ORDERS && !self.is_deaf(cx) {
            self.orders[register] = value;
            self.change(cx, |model, orders, io| model.order(register, orders, io));
        }
    }

    fn measure(&mut self, cx: &mut Context) {
        if !cx.has_failed(FROZEN) {
            self.readings = Readings::default();
            self.readings.flag(0, true);
            self.model.measure(
                &mut self.readings,
                &mut Io {
                    is_powered: true,
                    noise: self.noise,
                    cx,
                },
            );
        }
    }

    fn reset(&mut self, cx: &mut Context) {
        self.orders = Orders::default();
        self.change(cx, |model, _, _| model.reset());
    }
}

struct Face<'a, 'b, M: Model>(&'a mut Inner<M>, &'a mut Context<'b>);

impl<M: Model> Subsystem for Face<'_, '_, M> {
    fn receive(&mut self, _: Command, data: &[u16]) {
        data.iter()
            .enumerate()
            .for_each(|(register, &word)| self.0.order(register, word, self.1));
    }

    fn transmit(&mut self, _: Command, data: &mut [u16]) {
        self.0.measure(self.1);
        data.iter_mut().enumerate().for_each(|(position, word)| {
            *word = self.0.readings.0.get(position).copied().unwrap_or(0)
        });
    }
}

impl<M: Model> Unit<M> {
    fn arm(&self, cx: &mut Context) {
        let due = self
            .inner
            .due
            .min(self.terminal.as_ref().map_or(NEVER, Terminal::next_event));
        cx.keep_timer(due);
    }

    fn set_power(&mut self, is_high: bool, cx: &mut Context) {
        self.is_fed = is_high;
        if std::mem::replace(&mut self.inner.is_powered, is_high) != is_high {
            if is_high {
                cx.clear_failures(Restart::PowerCycle);
            }
            self.reset(cx);
        }
    }

    fn serve_bus(&mut self, cx: &mut Context) {
        let (Some(terminal), mut out) = (&mut self.terminal, Outgoing::new()) else {
            return;
        };
        terminal.advance(cx.now(), &mut Face(&mut self.inner, cx), &mut out);
        out.iter()
            .for_each(|transmission| announce(BUS, transmission, cx));
    }
}

impl<M: Model> Element for Unit<M> {
    fn start(&mut self, cx: &mut Context) {
        self.terminal
            .iter_mut()
            .for_each(|terminal| terminal.sender = sender(cx));
        self.inner.is_powered = self.is_fed || !cx.is_spliced(POWER);
        self.inner.model.start(cx.now());
        self.poked(cx);
    }

    fn spliced(&mut self, cx: &mut Context) {
        if cx.is_spliced(POWER) {
            self.set_power(self.is_fed, cx);
        }
        self.poked(cx);
    }

    fn switched_off(&mut self, cx: &mut Context) {
        self.inner.model.catch_up(cx.now());
        self.inner.model.start(NEVER);
    }

    fn reset(&mut self, cx: &mut Context) {
        self.terminal.iter_mut().for_each(Terminal::reset);
        self.inner.reset(cx);
        self.arm(cx);
    }

    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        match port {
            POWER => self.set_power(message.word() != 0, cx),
            RESET => {
                if self.inner.is_powered {
                    cx.clear_failures(Restart::Reset);
                }
                self.reset(cx);
            }
            BUS => {
                if let Some((terminal, news)) = self
                    .terminal
                    .as_mut()
                    .filter(|_| !self.inner.is_deaf(cx))
                    .zip(news(&message))
                {
                    terminal.hear(&news);
                    self.serve_bus(cx);
                }
            }
            _ => self.inner.change(cx, |model, _, io| {
                model.input(port - OWN_PORTS, &message, io)
            }),
        }
        self.arm(cx);
    }

    fn wake(&mut self, cx: &mut Context) {
        if self.inner.due <= cx.now() {
            self.inner.change(cx, |_, _, _| {});
        }
        self.serve_bus(cx);
        self.arm(cx);
    }

    fn read(&mut self, _: PortId, access: Access, cx: &mut Context) -> u64 {
        let address = access.address;
        if self.inner.is_deaf(cx) {
            return 0;
        }
        if address == 0 {
            self.inner.measure(cx);
        }
        let order = address
            .checked_sub(FIRST_ORDER)
            .and_then(|order| self.inner.orders.get(order as usize));
        self.inner
            .readings
            .0
            .get(address as usize)
            .or(order)
            .copied()
            .map_or(0, u64::from)
    }

    fn is_steady(&self, _: PortId, address: u32) -> bool {
        address != 0
    }

    fn write(&mut self, _: PortId, access: Access, value: u64, cx: &mut Context) {
        let address = access.address;
        let value = value as u16;
        address
            .checked_sub(FIRST_ORDER)
            .into_iter()
            .for_each(|order| self.inner.order(order as usize, value, cx));
        self.arm(cx);
    }

    fn poked(&mut self, cx: &mut Context) {
        let poked = std::mem::take(&mut self.inner.poked);
        (0..ORDERS)
            .filter(|order| poked >> order & 1 != 0)
            .for_each(|order| self.inner.order(order, self.inner.orders[order], cx));
        self.inner.change(cx, |_, _, _| {});
        self.arm(cx);
    }

    serde_state!();
}
