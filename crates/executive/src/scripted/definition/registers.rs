//! Reading the `registers` in the map that a script gives to `define_element`. The element's
//! functions keep their state in the map `this`. Each register is a field of `this`, and also a
//! *variable*, which can be read and set from outside.

use flatsat_base::Result;
use flatsat_kernel::{Port, ValueType, WIDE_PORT};
use rhai::{Array, Dynamic};

use super::ports::read_address_width;
use super::{Definition, REGISTERS, VariableDefinition, expand_shorthand};
use crate::scripted::compiler::FieldId;
use crate::scripted::function::ElementFunction;
use crate::scripting::{Callback, Fields, Origin};

/// A field of `this` that a processor can read and write at an address.
pub struct Register {
    pub name: String,
    pub field: FieldId,
    /// Gives the value of a read, in place of the field.
    pub read: Option<ElementFunction>,
    /// Is called with the value of a write, once the field has been set to it.
    pub write: Option<ElementFunction>,
}

impl Definition {
    /// Adds any registers, and the port that serves them.
    pub(super) fn add_registers(&mut self, origin: &Origin, fields: &mut Fields) -> Result<()> {
        let width = read_address_width(fields)?;
        let registers: Array = fields.get(REGISTERS, "a list")?.unwrap_or_default();
        if registers.is_empty() {
            return Ok(());
        }
        for source in registers {
            self.add_register(origin, source, width)?;
        }
        self.register_stride = if width == WIDE_PORT { 4 } else { 1 };
        let stride = u64::from(self.register_stride);
        let mut address_list = Vec::new();
        for (position, register) in (0..).zip(&self.registers) {
            let address = position * stride;
            address_list.push(format!("{address}: {}", register.name));
        }
        let span = self.registers.len() as u64 * stride;
        let help = address_list.join(". ");
        self.ports.push(Port::target(REGISTERS, width, span, help));
        Ok(())
    }

    /// The register that starts at `address`, if one does.
    #[inline]
    pub fn register_at(&self, address: u32) -> Option<&Register> {
        // The stride is a power of two, so no division is needed.
        let index = address.checked_shr(self.register_stride.trailing_zeros())?;
        if index * self.register_stride != address {
            return None;
        }
        self.registers.get(index as usize)
    }

    fn add_register(&mut self, origin: &Origin, source: Dynamic, width: u8) -> Result<()> {
        let known = ["name", "value", "help", "read", "write"];
        let mut fields = Fields::new(expand_shorthand(source, "name"), &known)?;
        let name = Fields::needed("name", fields.text("name")?)?;
        let value_type = ValueType::Unsigned { bits: width };
        let first_value = fields.integer::<i64>("value")?.unwrap_or(0);
        value_type
            .admit(first_value.into())
            .map_err(|error| error.about(format!("register `{name}`")))?;
        let field = self.add_field(&name, first_value.into())?;

        let help = fields.text("help")?;
        let help = help.unwrap_or_else(|| format!("Register {}", self.registers.len()));
        self.variables
            .push(VariableDefinition::plain(&name, field, value_type, help));
        // `write` is given one argument, the value that was written.
        self.registers.push(Register {
            name,
            field,
            read: ElementFunction::read(&mut fields, "read", origin, Callback::NO_ARGUMENTS)?,
            write: ElementFunction::read(&mut fields, "write", origin, 1)?,
        });
        Ok(())
    }
}
