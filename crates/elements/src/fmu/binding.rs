//! Binds the ports of an `fmu` element to the FMU's variables, and converts between their values.
//!
//! An FMU (Functional Mock-up Unit) is a model that another tool has exported as native code. An
//! *exposed* variable is one that the craft can see. A variable's value is a list of *items*: one
//! for a scalar, and several for an array.

use flatsat_base::{Result, refuse};
use flatsat_formats::fmu::{Causality, ScalarType};
use flatsat_kernel::{Message, Port, PortType, Value, ValueType};

use super::variable::{ExposedVariable, sign_extend};

/// One item of one exposed variable.
#[derive(Clone, Copy)]
pub struct ItemRef {
    /// The variable's index in the interface.
    pub variable: usize,
    /// The index within an array, or 0 for a scalar.
    pub index: usize,
}

/// A port, and the items that it carries.
pub struct PortBinding {
    pub port: Port,
    pub items: Vec<ItemRef>,
}

impl PortBinding {
    /// The port of the variable at `index`, if that is an input or output which a port can carry.
    pub fn of_variable(index: usize, variables: &[ExposedVariable]) -> Option<Self> {
        let variable = &variables[index];
        if !variable.is_input_or_output() {
            return None;
        }
        let port = declare_port(&variable.name, port_type(variable)?, variable);
        Some(Self {
            port,
            items: items_of(index, variables).collect(),
        })
    }

    /// A vector port that gathers the variables whose indices are `members`. If no `unit` is given,
    /// the members must agree on one.
    pub fn of_vector(
        name: &str,
        unit: Option<String>,
        members: &[usize],
        variables: &[ExposedVariable],
    ) -> Result<Self> {
        // One item beyond the limit is enough to refuse a vector, however large its members are.
        let all_items = members
            .iter()
            .flat_map(|&member| items_of(member, variables));
        let items: Vec<ItemRef> = all_items.take(usize::from(u8::MAX) + 1).collect();
        let Ok(length @ 1..) = u8::try_from(items.len()) else {
            refuse!("it must have from 1 to 255 items")
        };
        let members: Vec<&ExposedVariable> =
            members.iter().map(|&member| &variables[member]).collect();
        let first = members[0];
        let are_floats = members
            .iter()
            .all(|member| member.value_type() == ValueType::Real);
        let share_direction = members
            .iter()
            .all(|member| member.causality == first.causality);
        if !are_floats || !share_direction || !first.is_input_or_output() {
            refuse!("its items must be floats, and all inputs or all outputs");
        }
        if unit.is_none() && members.iter().any(|member| member.unit != first.unit) {
            refuse!("its items' units differ, so give it one in `units`");
        }
        let unit = unit.unwrap_or_else(|| first.unit.clone());
        let port = declare_port(name, PortType::Vector { unit, length }, first);
        Ok(Self { port, items })
    }

    /// The message for an output port, given the items of every variable. There is none if a number
    /// in it would not be finite.
    pub fn message(&self, values: &[Vec<Value>]) -> Option<Message> {
        let items = self
            .items
            .iter()
            .map(|item| &values[item.variable][item.index]);
        if !items.clone().all(|item| item.real().is_finite()) {
            return None;
        }
        let first = items.clone().next()?;
        Some(match self.port.carries {
            PortType::Signal { .. } => Message::Real(first.real()),
            PortType::Vector { .. } => Message::Vector(items.map(Value::real).collect()),
            PortType::Word { width } => {
                let mask = u64::MAX >> (64 - width);
                Message::Word(first.integer() as u64 & mask)
            }
            _ => Message::level(first.integer() != 0),
        })
    }
}

/// The item at `index` of a message that has come to an input, for a variable of `scalar_type`.
pub fn item_in_message(message: &Message, index: usize, scalar_type: ScalarType) -> Value {
    if let Message::Vector(items) = message {
        return items.get(index).copied().unwrap_or(0.0).into();
    }
    match scalar_type {
        ScalarType::Float { .. } => message.real().into(),
        ScalarType::Signed { bits } => sign_extend(message.word(), bits).into(),
        _ => message.word().into(),
    }
}

fn items_of(variable: usize, variables: &[ExposedVariable]) -> impl Iterator<Item = ItemRef> {
    (0..variables[variable].item_count()).map(move |index| ItemRef { variable, index })
}

/// No port can carry a string, or an array other than one of 1 to 255 floats.
fn port_type(variable: &ExposedVariable) -> Option<PortType> {
    let unit = variable.unit.clone();
    match (variable.scalar_type, variable.length) {
        (ScalarType::Float { .. }, None) => Some(PortType::Signal { unit }),
        (ScalarType::Float { .. }, Some(length @ 1..)) => Some(PortType::Vector {
            unit,
            length: length.try_into().ok()?,
        }),
        (ScalarType::Signed { bits } | ScalarType::Unsigned { bits }, None) => {
            Some(PortType::Word { width: bits })
        }
        (ScalarType::Boolean, None) => Some(PortType::Line),
        _ => None,
    }
}

/// A port with the direction and the help of `variable`.
fn declare_port(name: &str, port_type: PortType, variable: &ExposedVariable) -> Port {
    if variable.causality == Causality::Input {
        Port::input(name, port_type, &variable.help)
    } else {
        // An output changes only when the FMU takes a step, and never at once with an input. So it
        // may be part of a feedback loop that has no delay.
        Port::output(name, port_type, &variable.help)
            .of_state()
            .sends_on_timer()
    }
}
