//! A scripted element's variables, each of which is a field of `this`.
//!
//! A *scripted element* is a part of the craft whose behaviour a Rhai script defines. Its functions
//! keep their state in the map `this`. To *peek* a variable is to read it from outside, and to
//! *poke* is to set it. *Continuous states* are fields that an integrator advances in steps.

use flatsat_base::{Result, refuse};
use flatsat_kernel::{At, Value, ValueType, Variable};
use rhai::{Array, Dynamic};

use super::{ElementState, ScriptedElement};
use crate::scripted::compiler::{FieldId, SlotValue};
use crate::scripted::definition::{Definition, VariableDefinition};
use crate::scripting::convert::{from_value, to_value};

/// The kernel's declaration of a variable, with the functions that peek and poke it.
pub(super) fn declare(definition: &VariableDefinition) -> Variable {
    let field = definition.field;
    // A peek cannot fail, so if the script has removed or spoilt the field, the error's text is
    // given as its value.
    let peek = move |element: &ScriptedElement, at| match element.field_at(field, at) {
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

    variable.writable(move |element: &mut ScriptedElement, at, value| {
        let value = if value_type == ValueType::FLAG {
            Dynamic::from_bool(value.integer() != 0)
        } else {
            from_value(value)
        };
        element.poke_field(field, at, value);
    })
}

impl ElementState {
    /// A field's value, or that of its item `index` if it is an array.
    pub(super) fn field(&self, field: FieldId, index: usize) -> Result<Value> {
        match self.this.slot_of(field) {
            Some(&SlotValue::Integer(integer)) => return Ok(integer.into()),
            Some(&SlotValue::Real(real)) => return Ok(real.into()),
            Some(&SlotValue::Flag(flag)) => return Ok(flag.into()),
            _ => {}
        }
        let name = || self.this.name_of(field);
        let value = self.this.inspect_field(field, |value| {
            let Some(items) = value.read_lock::<Array>() else {
                return to_value(value);
            };
            match items.get(index) {
                Some(item) => to_value(item),
                None => refuse!("`this.{}` has shrunk", name()),
            }
        });
        value.unwrap_or_else(|| refuse!("`this.{}` is gone", name()))
    }

    /// Fails if a variable has changed its type or left its range. Otherwise a rule on that
    /// variable could stop working with nobody noticing.
    pub(super) fn check_variables(&mut self, definition: &Definition) -> Result<()> {
        self.has_valid_variables = false;
        for variable in &definition.variables {
            if self.is_surely_valid(variable) {
                continue;
            }
            for index in 0..variable.length.unwrap_or(1) {
                self.field(variable.field, index as usize)
                    .and_then(|item| variable.check(item))
                    .map_err(|error| error.about(format!("`this.{}`", variable.name)))?;
            }
        }
        self.has_valid_variables = true;
        Ok(())
    }

    /// A quick test of a variable. If the variable fails it, only a full check can tell.
    #[inline(always)]
    pub(super) fn is_surely_valid(&self, variable: &VariableDefinition) -> bool {
        let value = self.this.slot_of(variable.field);
        value.is_some_and(|value| variable.surely_admits(value, self.this.constants()))
    }
}

impl ScriptedElement {
    /// A field's value at an instant. If the instant is between two steps of the integrator, a copy
    /// of the element is advanced to it, so that peeking does not change the element.
    fn field_at(&self, field: FieldId, at: At) -> Result<Value> {
        let integrator = self.state.integrator.as_ref();
        if integrator.is_none_or(|integrator| integrator.lag(at.now) == 0.0) {
            return self.state.field(field, at.index);
        }
        let mut copy = self.state.clone();
        copy.advance_states(&self.definition, at.now)?;
        copy.field(field, at.index)
    }

    /// Sets a field from outside. The continuous states are first advanced to the instant of the
    /// poke, so that the new value affects them only from then on.
    fn poke_field(&mut self, field: FieldId, at: At, value: Dynamic) {
        let state = &mut self.state;
        // The script's `stepped` and `crossed` cannot be called from here. The integrator's pending
        // step is noted, so that they can be called afterwards.
        if state.interrupted_step.is_none() {
            state.interrupted_step = state.pending_step(at.now);
        }
        // An error here comes again at the next step, where it can be reported.
        let _ = state.advance_states(&self.definition, at.now);
        state.this.set_item(field, at.index, value.into());
        state.has_valid_variables = false;
    }
}
