//! A scripted element's variables, each of which is a field of `this`.
//!
//! A *scripted element* is a part of the craft whose behaviour a Rhai script defines. Its functions
//! keep their state in the map `this`. To *peek* a variable is to read it from outside, and to
//! *poke* is to set it. *Continuous states* are fields that an integrator advances in steps.

use flatsat_base::{Result, refuse};
use flatsat_kernel::{At, Value, ValueType, Variable};
use rhai::Dynamic;

use super::ScriptedElement;
use crate::scripted::definition::VariableDefinition;
use crate::scripting::convert::{from_value, to_value};

/// The kernel's declaration of a variable, with the functions that peek and poke it.
pub(super) fn declare(definition: &VariableDefinition) -> Variable {
    let name = definition.name.clone();
    // A peek cannot fail, so if the script has removed or spoilt the field, the error's text is
    // given as its value.
    let peek = move |element: &ScriptedElement, at| match element.field_at(&name, at) {
        Ok(value) => value,
        Err(error) => Value::Text(error.to_string().into()),
    };
    let value_type = definition.value_type;
    let mut variable =
        Variable::new(&definition.name, value_type, &definition.help, peek).unit(&definition.unit);
    variable.length = definition.length;
    variable.range = definition.range.clone();
    if definition.is_read_only {
        return variable;
    }

    let name = definition.name.clone();
    variable.writable(move |element: &mut ScriptedElement, at, value| {
        let value = if value_type == ValueType::FLAG {
            Dynamic::from_bool(value.integer() != 0)
        } else {
            from_value(value)
        };
        element.poke_field(&name, at, value);
    })
}

impl ScriptedElement {
    /// A field's value, or that of its item `index` if it is an array.
    pub(super) fn field(&self, name: &str, index: usize) -> Result<Value> {
        let fields = self.this.as_map_ref().ok();
        let Some(field) = fields.as_ref().and_then(|fields| fields.get(name)) else {
            refuse!("`this.{name}` is gone")
        };
        let Ok(items) = field.as_array_ref() else {
            return to_value(field);
        };
        match items.get(index) {
            Some(item) => to_value(item),
            None => refuse!("`this.{name}` has shrunk"),
        }
    }

    /// Sets a field, or its item `index` if it is an array.
    pub(super) fn set_field(&mut self, name: &str, index: usize, value: Dynamic) {
        let Ok(mut fields) = self.this.as_map_mut() else {
            return;
        };
        let Some(field) = fields.get_mut(name) else {
            return;
        };
        if let Ok(mut items) = field.as_array_mut()
            && let Some(item) = items.get_mut(index)
        {
            *item = value;
            return;
        }
        *field = value;
    }

    /// Fails if a variable has changed its type or left its range. Otherwise a rule on that
    /// variable could stop working with nobody noticing.
    pub(super) fn check_variables(&self) -> Result<()> {
        for variable in &self.definition.variables {
            for index in 0..variable.length.unwrap_or(1) {
                self.field(&variable.name, index as usize)
                    .and_then(|item| variable.check(item))
                    .map_err(|error| error.about(format!("`this.{}`", variable.name)))?;
            }
        }
        Ok(())
    }

    /// A field's value at an instant. If the instant is between two steps of the integrator, a copy
    /// of the element is advanced to it, so that peeking does not change the element.
    fn field_at(&self, name: &str, at: At) -> Result<Value> {
        let integrator = self.integrator.as_ref();
        if integrator.is_none_or(|integrator| integrator.lag(at.now) == 0.0) {
            return self.field(name, at.index);
        }
        let mut copy = self.clone();
        copy.advance_states(at.now)?;
        copy.field(name, at.index)
    }

    /// Sets a field from outside. The continuous states are first advanced to the instant of the
    /// poke, so that the new value affects them only from then on.
    fn poke_field(&mut self, name: &str, at: At, value: Dynamic) {
        // The script's `stepped` and `crossed` cannot be called from here. The integrator's pending
        // step is noted, so that they can be called afterwards.
        if self.interrupted_step.is_none() {
            self.interrupted_step = self.pending_step(at.now);
        }
        // An error here comes again at the next step, where it can be reported.
        let _ = self.advance_states(at.now);
        self.set_field(name, at.index, value);
    }
}
