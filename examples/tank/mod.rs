//! A kind of element that is written in Rust, and that all the examples use: a tank with a valve.

use flatsat::Result;
use flatsat::kernel::time::{Nanos, Period};
use flatsat::kernel::{
    Access, Blueprint, Context, Data, Element, Kind, Message, Options, Port, PortId, PortType,
    Registry, ValueType, Variable, from_data, to_data,
};
use serde::{Deserialize, Serialize};

// The addresses of the tank's two registers.
const LEVEL_REGISTER: u32 = 0;
const VALVE_REGISTER: u32 = 1;

const REGISTER_BITS: u8 = 8;
const REGISTER_COUNT: u64 = 2;

/// The built-in kinds, and the kind `draining_tank`.
pub fn kinds() -> Result<Registry> {
    let tank = Kind::new("draining_tank", "A tank with a gauge and a valve", build)
        .required_option("litres", "What the tank holds at the start")
        .option("period", "1 ms", "The time in which a litre drains");
    let mut kinds = flatsat::built_in_kinds();
    kinds.register(tank)?;
    Ok(kinds)
}

/// Makes one tank from the options that a craft gives it, and declares its ports and variables.
fn build(options: &Options) -> Result<Blueprint> {
    let tank = Tank {
        litres: options.integer("litres", 0..=255)?,
        is_open: false,
        period: options.period("period")?,
    };
    let ports = [
        Port::target(
            "registers",
            REGISTER_BITS,
            REGISTER_COUNT,
            "The level, and the valve",
        ),
        Port::input("valve", PortType::Line, "Opens the valve while it is high"),
    ];
    let litres = Variable::new(
        "litres",
        ValueType::Integer,
        "What is left",
        |tank: &Tank, _| tank.litres,
    );
    Ok(Blueprint::new(tank)
        .ports(ports)
        .variables([litres.unit("l")])
        // This lets the tank ask to be woken, with `wake_at`.
        .timer())
}

/// A tank that loses a litre in each period while its valve is open.
#[derive(Clone, Serialize, Deserialize)]
struct Tank {
    litres: u8,
    is_open: bool,
    period: Period,
}

impl Tank {
    fn set_valve(&mut self, is_open: bool, cx: &mut Context) {
        if is_open == self.is_open {
            return;
        }
        self.is_open = is_open;
        let action = if is_open { "opened" } else { "closed" };
        cx.print(format!("valve {action} at {} l", self.litres));
        cx.wake_at(cx.now() + self.period.time_of(1));
    }
}

impl Element for Tank {
    fn read(&mut self, _: PortId, access: Access, _: &mut Context) -> u64 {
        if access.address == LEVEL_REGISTER {
            self.litres.into()
        } else {
            self.is_open.into()
        }
    }

    fn write(&mut self, _: PortId, access: Access, value: u64, cx: &mut Context) {
        if access.address == VALVE_REGISTER {
            self.set_valve(value != 0, cx);
        }
    }

    /// Only the port `valve` gets messages.
    fn receive(&mut self, _: PortId, message: Message, cx: &mut Context) {
        self.set_valve(message.word() != 0, cx);
    }

    fn wake(&mut self, cx: &mut Context) {
        if self.is_open && self.litres > 0 {
            self.litres -= 1;
            cx.wake_at(cx.now() + self.period.time_of(1));
        }
    }

    fn state(&self, _: Nanos) -> Result<Data> {
        to_data(self)
    }

    fn set_state(&mut self, state: &Data) -> Result<()> {
        *self = from_data(state)?;
        Ok(())
    }
}
