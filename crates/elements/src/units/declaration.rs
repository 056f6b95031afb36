//! Turns a [`Model`] into a kind of element, by adding the options, ports, variables and failure
//! modes that every sensor and actuator has.
//!
//! A *unit* is a sensor or an actuator. Software reads its *readings* (status and measurements) and
//! writes its *orders* (commands), which are both 16-bit registers. Its *model* is the physics that
//! sets its kind apart. To *poke* a variable is to set it from outside the craft.

use flatsat_base::Result;
use flatsat_kernel::{At, Blueprint, Kind, Options, Port, PortType, Value, ValueType, Variable};
use flatsat_mil1553::{Terminal, TerminalOptions};

use super::NOT_NEGATIVE;
use super::element::{BUS, Unit};
use super::model::Model;
use super::registers::{ADDRESS_COUNT, ORDER_COUNT, READING_COUNT};
use crate::mil1553::stub_port;

/// The name and the help of each failure mode that every unit has.
const COMMON_FAILURES: [(&str, &str); 2] = [
    ("frozen", "The unit's readings stop changing"),
    ("silent", "The unit neither answers nor takes orders"),
];

/// The station number (by which the kernel chooses a message's receivers) that a unit's port `bus`
/// has if the unit has no bus address. Terminal addresses end at 31, so no message is ever sent to
/// this station.
const UNUSED_STATION: u8 = 63;

/// A new model, with what it adds to the declarations that every unit has.
pub struct ModelBlueprint<M> {
    pub model: M,
    pub ports: Vec<Port>,
    pub variables: Vec<Variable>,
    /// The name and the help of each failure mode.
    pub failures: &'static [(&'static str, &'static str)],
    /// What the readings and orders mean, for the help of the port `registers`.
    pub register_help: &'static str,
}

/// A kind of unit. `noisy_quantity` ends the help of the option `noise`, which starts with "The
/// standard deviation of the noise in".
pub fn unit_kind<M: Model>(
    name: &str,
    help: &str,
    noisy_quantity: &str,
    make_model: fn(&Options) -> Result<ModelBlueprint<M>>,
) -> Kind {
    let make = move |options: &Options| make_unit(make_model(options)?, options);
    let address_help = "The unit's address on a 1553 bus. On any subaddress, it transmits its \
                        readings and receives its orders";
    Kind::new(name, help, make)
        .option("address", None::<u8>, address_help)
        .option(
            "noise",
            0.0,
            &format!("The standard deviation of the noise in {noisy_quantity}"),
        )
}

fn make_unit<M: Model>(blueprint: ModelBlueprint<M>, options: &Options) -> Result<Blueprint> {
    let bus_address = if options.has("address") {
        Some(options.integer("address", 0..=30)?)
    } else {
        None
    };
    let terminal = bus_address.map(|address| Terminal::new(TerminalOptions::new(address)));
    let noise_deviation = options.real("noise", NOT_NEGATIVE)?;
    Ok(
        Blueprint::new(Unit::new(blueprint.model, noise_deviation, terminal))
            .ports(common_ports(blueprint.register_help, bus_address))
            .ports(blueprint.ports)
            .variables(blueprint.variables)
            .variables(common_variables::<M>())
            .failures(COMMON_FAILURES)
            .failures(blueprint.failures.iter().copied())
            .timer(),
    )
}

fn common_ports(register_help: &str, bus_address: Option<u8>) -> [Port; 4] {
    let register_help = format!(
        "The readings start at address 0, and the orders at address 16. Reading 0 is the status, \
         and a read of it measures anew. {register_help}"
    );
    // The kernel is promised that `bus` sends only on the timer, or in reply to what it hears.
    let least_reply_delay = 0;
    [
        Port::input(
            "power",
            PortType::Line,
            "High while the unit is powered. With no splice, the unit is always powered",
        ),
        Port::input(
            "reset",
            PortType::Pulse,
            "A pulse resets the unit, which cancels its orders",
        ),
        Port::target("registers", 16, ADDRESS_COUNT.into(), register_help),
        stub_port()
            .sends_in_reply(&[BUS], least_reply_delay)
            .at_station(bus_address.unwrap_or(UNUSED_STATION)),
    ]
}

fn common_variables<M: Model>() -> [Variable; 3] {
    const WORD: ValueType = ValueType::Unsigned { bits: 16 };
    let is_powered = |unit: &Unit<M>, _| unit.device.is_powered;
    let reading = |unit: &Unit<M>, at: At| unit.device.readings.words[at.index];
    let order = |unit: &Unit<M>, at: At| unit.device.orders[at.index];
    [
        Variable::new(
            "powered",
            ValueType::FLAG,
            "The unit is powered",
            is_powered,
        ),
        Variable::new(
            "readings",
            WORD,
            "The readings, as they were last measured",
            reading,
        )
        .array(READING_COUNT as u32),
        Variable::new(
            "orders",
            WORD,
            "The orders, as they were last written. A poke gives the unit that order",
            order,
        )
        .array(ORDER_COUNT as u32)
        .writable(|unit: &mut Unit<M>, at, value| {
            unit.device.poke_order(at.index, value.integer() as u16)
        }),
    ]
}

/// A variable that `get` reads from a unit's model.
pub fn model_variable<M: Model, V: Into<Value> + 'static>(
    name: &str,
    value_type: ValueType,
    help: &str,
    get: fn(&M, At) -> V,
) -> Variable {
    Variable::new(name, value_type, help, move |unit: &Unit<M>, at| {
        get(&unit.device.model, at)
    })
}

/// A physical quantity that `get` reads from a unit's model.
pub fn real_variable<M: Model>(
    name: &str,
    unit: &str,
    help: &str,
    get: fn(&M, At) -> f64,
) -> Variable {
    model_variable(name, ValueType::Real, help, get).unit(unit)
}

/// Declares that a model's variable changes steadily between events, by `per_second`.
pub fn with_rate<M: Model>(variable: Variable, per_second: fn(&M) -> f64) -> Variable {
    variable.moving(move |unit: &Unit<M>, _| per_second(&unit.device.model))
}

/// Lets a model's variable be poked. `set` is given the index, which is 0 unless the variable is an
/// array, and the value.
pub fn with_setter<M: Model>(variable: Variable, set: fn(&mut M, usize, f64)) -> Variable {
    variable.writable(move |unit: &mut Unit<M>, at, value| {
        unit.device.model.advance_to(at.now);
        set(&mut unit.device.model, at.index, value.real());
    })
}
