//! The element that is common to every sensor and actuator. It wraps a [`Model`] in a power input,
//! a reset, registers that a processor can address, and a MIL-STD-1553 terminal that reaches the
//! same registers.
//!
//! A *unit* is a sensor or an actuator. Software reads its *readings* (status and measurements) and
//! writes its *orders* (commands), which are both 16-bit registers. Its *model* is the physics that
//! sets its kind apart. To *poke* a variable is to set it from outside the craft. A *splice* is a
//! connection between two ports.

use std::collections::BTreeSet;

use flatsat_base::time::{NEVER, Nanos};
use flatsat_kernel::{Access, Context, Element, Message, Policy, PortId, Restart, serde_state};
use flatsat_mil1553::{Command, Subsystem, Terminal};
use serde::{Deserialize, Serialize};

use super::model::{Model, ModelContext};
use super::registers::{FIRST_ORDER_ADDRESS, ORDER_COUNT, Orders, Readings};
use crate::mil1553::{Outgoing, decode_transmission, sender_id};

// Port 2 is `registers`.
const POWER: PortId = 0;
const RESET: PortId = 1;
pub(super) const BUS: PortId = 3;
pub(super) const FIRST_MODEL_PORT: PortId = 4;

// Failure modes.
const FROZEN: usize = 0;
const SILENT: usize = 1;
pub(super) const FIRST_MODEL_FAILURE: usize = 2;

/// The address of the status. A read of it makes the unit take new readings.
const MEASURING_ADDRESS: u32 = 0;

#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) struct Unit<M: Model> {
    #[serde(rename = "inner")]
    pub device: Device<M>,
    /// Only a unit that has a bus address has a terminal.
    terminal: Option<Terminal>,
    /// The level that last came to the port `power`.
    #[serde(rename = "is_fed")]
    power_level: bool,
}

/// The model with its registers: all of a unit that lies behind its bus terminal.
#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) struct Device<M: Model> {
    pub model: M,
    #[serde(rename = "noise")]
    noise_deviation: f64,
    pub is_powered: bool,
    pub readings: Readings,
    pub orders: Orders,
    /// A bit for each order that has been poked, and is yet to be executed.
    #[serde(rename = "poked")]
    poked_orders: u8,
    /// The instant at which the model's outputs will next change by themselves.
    #[serde(rename = "due")]
    next_update: Nanos,
    /// The ports that have lost a splice. A unit that never had a source of power or fuel needs
    /// none, but one that has lost its source does.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    cut_ports: BTreeSet<PortId>,
}

impl<M: Model> Device<M> {
    /// Brings the model up to the present, makes `change` to it, and updates its outputs.
    fn change_model(
        &mut self,
        cx: &mut Context,
        change: impl FnOnce(&mut M, &Orders, &mut ModelContext),
    ) {
        let mut model_cx = ModelContext {
            is_powered: self.is_powered,
            noise_deviation: self.noise_deviation,
            cut_ports: &self.cut_ports,
            element: cx,
        };
        self.model.advance_to(model_cx.now());
        change(&mut self.model, &self.orders, &mut model_cx);
        self.next_update = self.model.update_outputs(&mut model_cx);
        if let Some(fault) = self.model.take_fault() {
            cx.notice(fault, Policy::Fail);
        }
    }

    /// Brings the model up to the present, and updates its outputs.
    fn update(&mut self, cx: &mut Context) {
        self.change_model(cx, |_, _, _| {});
    }

    /// Whether the unit answers software, and takes its orders.
    fn responds(&self, cx: &Context) -> bool {
        self.is_powered && !cx.has_failed(SILENT)
    }

    fn write_order(&mut self, register: usize, value: u16, cx: &mut Context) {
        if register < ORDER_COUNT && self.responds(cx) {
            self.orders[register] = value;
            self.change_model(cx, |model, orders, cx| {
                model.execute_order(register, orders, cx)
            });
        }
    }

    /// Stores an order that a script has poked. A variable's setter cannot drive ports, so the
    /// order is executed in the call of [`Element::poked`] that follows.
    pub fn poke_order(&mut self, register: usize, value: u16) {
        self.orders[register] = value;
        self.poked_orders |= 1 << register;
    }

    fn execute_poked_orders(&mut self, cx: &mut Context) {
        let poked_orders = std::mem::take(&mut self.poked_orders);
        for register in 0..ORDER_COUNT {
            if poked_orders & (1 << register) != 0 {
                self.write_order(register, self.orders[register], cx);
            }
        }
    }

    fn measure(&mut self, cx: &mut Context) {
        if cx.has_failed(FROZEN) {
            return;
        }
        self.readings = Readings::of_powered_unit();
        let mut model_cx = ModelContext {
            is_powered: true,
            noise_deviation: self.noise_deviation,
            cut_ports: &self.cut_ports,
            element: cx,
        };
        self.model.measure(&mut self.readings, &mut model_cx);
    }

    /// The reading or order at `address`. An address that has neither reads as zero.
    fn register(&self, address: u32) -> u16 {
        let word = match address.checked_sub(FIRST_ORDER_ADDRESS) {
            Some(order) => self.orders.get(order as usize),
            None => self.readings.words.get(address as usize),
        };
        word.copied().unwrap_or(0)
    }

    fn reset(&mut self, cx: &mut Context) {
        self.orders = Orders::default();
        self.change_model(cx, |model, _, _| model.reset());
    }
}

/// A device as its bus terminal sees it. On every subaddress, the data words that the terminal
/// receives are orders and those that it transmits are fresh readings, both from register 0.
struct BusSubsystem<'a, 'b, M: Model> {
    device: &'a mut Device<M>,
    cx: &'a mut Context<'b>,
}

impl<M: Model> Subsystem for BusSubsystem<'_, '_, M> {
    fn receive(&mut self, _: Command, data: &[u16]) {
        for (register, &word) in data.iter().enumerate() {
            self.device.write_order(register, word, self.cx);
        }
    }

    fn transmit(&mut self, _: Command, data: &mut [u16]) {
        self.device.measure(self.cx);
        for (register, word) in data.iter_mut().enumerate() {
            *word = self
                .device
                .readings
                .words
                .get(register)
                .copied()
                .unwrap_or(0);
        }
    }
}

impl<M: Model> Unit<M> {
    pub fn new(model: M, noise_deviation: f64, terminal: Option<Terminal>) -> Self {
        let device = Device {
            model,
            noise_deviation,
            is_powered: false,
            readings: Readings::default(),
            orders: Orders::default(),
            poked_orders: 0,
            next_update: NEVER,
            cut_ports: BTreeSet::new(),
        };
        Self {
            device,
            terminal,
            power_level: false,
        }
    }

    /// The model and the terminal share the element's one timer.
    fn set_timer(&self, cx: &mut Context) {
        let terminal_event = self.terminal.as_ref().map_or(NEVER, Terminal::next_event);
        cx.keep_timer(self.device.next_update.min(terminal_event));
    }

    /// Any change of power resets the unit.
    fn set_power(&mut self, is_high: bool, cx: &mut Context) {
        self.power_level = is_high;
        if self.device.is_powered == is_high {
            return;
        }
        self.device.is_powered = is_high;
        if is_high {
            cx.clear_failures(Restart::PowerCycle);
        }
        self.reset(cx);
    }

    fn receive_from_bus(&mut self, message: &Message, cx: &mut Context) {
        if let Some(terminal) = &mut self.terminal
            && self.device.responds(cx)
            && let Some(transmission) = decode_transmission(message)
        {
            terminal.hear(&transmission);
            self.run_terminal(cx);
        }
    }

    /// Lets the terminal do what is due by now, and sends its responses.
    fn run_terminal(&mut self, cx: &mut Context) {
        let Some(terminal) = &mut self.terminal else {
            return;
        };
        let mut responses = Outgoing::default();
        let now = cx.now();
        terminal.advance(
            now,
            &mut BusSubsystem {
                device: &mut self.device,
                cx,
            },
            &mut responses,
        );
        responses.send(BUS, cx);
    }
}

impl<M: Model> Element for Unit<M> {
    fn start(&mut self, cx: &mut Context) {
        if let Some(terminal) = &mut self.terminal {
            terminal.sender = sender_id(cx);
        }
        let needs_source = cx.is_spliced(POWER) || self.device.cut_ports.contains(&POWER);
        self.device.is_powered = self.power_level || !needs_source;
        self.device.model.start(cx.now());
        self.poked(cx);
    }

    /// A unit is powered while `power` has no splice, so a new splice may take its power away.
    fn spliced(&mut self, cx: &mut Context) {
        if cx.is_spliced(POWER) {
            self.set_power(self.power_level, cx);
        }
        self.poked(cx);
    }

    fn unspliced(&mut self, port: PortId, _: &mut Context) {
        self.device.cut_ports.insert(port);
    }

    fn switched_off(&mut self, cx: &mut Context) {
        self.device.model.advance_to(cx.now());
        self.device.model.stop();
    }

    fn reset(&mut self, cx: &mut Context) {
        if let Some(terminal) = &mut self.terminal {
            terminal.reset();
        }
        self.device.reset(cx);
        self.set_timer(cx);
    }

    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        match port {
            POWER => self.set_power(message.word() != 0, cx),
            RESET => {
                if self.device.is_powered {
                    cx.clear_failures(Restart::Reset);
                }
                self.reset(cx);
            }
            BUS => self.receive_from_bus(&message, cx),
            _ => self.device.change_model(cx, |model, _, cx| {
                model.receive(port - FIRST_MODEL_PORT, &message, cx)
            }),
        }
        self.set_timer(cx);
    }

    fn wake(&mut self, cx: &mut Context) {
        if self.device.next_update <= cx.now() {
            self.device.update(cx);
        }
        self.run_terminal(cx);
        self.set_timer(cx);
    }

    fn read(&mut self, _: PortId, access: Access, cx: &mut Context) -> u64 {
        if !self.device.responds(cx) {
            return 0;
        }
        if access.address == MEASURING_ADDRESS {
            self.device.measure(cx);
        }
        self.device.register(access.address).into()
    }

    /// Whether a read changes nothing, so that a loop that polls the address may be skipped.
    fn is_steady(&self, _: PortId, address: u32) -> bool {
        address != MEASURING_ADDRESS
    }

    fn write(&mut self, _: PortId, access: Access, value: u64, cx: &mut Context) {
        if let Some(register) = access.address.checked_sub(FIRST_ORDER_ADDRESS) {
            self.device.write_order(register as usize, value as u16, cx);
        }
        self.set_timer(cx);
    }

    fn poked(&mut self, cx: &mut Context) {
        self.device.execute_poked_orders(cx);
        self.device.update(cx);
        self.set_timer(cx);
    }

    serde_state!();
}
