//! Shows a processor's registers as text.

use flatsat_base::Result;
use flatsat_executive::Craft;
use flatsat_kernel::{ElementId, SWITCHED_ON, Value, ValueType, Variable};

const REGISTERS_PER_ROW: usize = 8;

/// A value as a debugger shows it: a register in hexadecimal, and anything else with its unit.
pub fn shown(variable: &Variable, value: &Value) -> String {
    match (variable.value_type, value) {
        (_, Value::List(items)) => {
            let items: Vec<String> = items.iter().map(|item| shown(variable, item)).collect();
            format!("[{}]", items.join(", "))
        }
        (ValueType::Unsigned { bits: 2.. }, Value::Integer(number)) => {
            let digits = hex_digits(variable);
            format!("0x{number:0digits$X}")
        }
        _ => format!("{value} {}", variable.unit).trim_end().into(),
    }
}

fn hex_digits(variable: &Variable) -> usize {
    match variable.value_type {
        ValueType::Unsigned { bits } => bits.div_ceil(4).into(),
        _ => 1,
    }
}

/// Rows of the general registers, and then rows of all the single registers and flags.
pub(super) fn view(craft: &Craft, processor: ElementId) -> Result<String> {
    let machine = &craft.machine;
    let element = &machine.elements()[processor];
    let general_name = craft.directory().listings[&processor]
        .architecture
        .general_registers();
    let mut general = Vec::new();
    let mut single = Vec::new();
    for variable in element.variables() {
        let name = &variable.name;
        // `SWITCHED_ON` is a variable that the kernel adds to an element, and is no register.
        let is_single = variable.length.is_none() && name != SWITCHED_ON;
        if !is_single && name != general_name {
            continue;
        }
        match machine.peek(machine.handle(&format!("{}.{name}", element.name))?) {
            Value::List(items) => {
                let digits = hex_digits(variable);
                for (index, item) in items.iter().enumerate() {
                    let label = format!("{name}[{index}]");
                    general.push(format!("{label:>5} {:0digits$X}", item.integer()));
                }
            }
            Value::Text(_) => {}
            value => single.push(format!("{name}={}", shown(variable, &value))),
        }
    }
    let rows = general
        .chunks(REGISTERS_PER_ROW)
        .chain(single.chunks(REGISTERS_PER_ROW));
    let rows: Vec<String> = rows.map(|row| row.join("  ")).collect();
    Ok(rows.join("\n"))
}
