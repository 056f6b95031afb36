//! Gets and sets the variables of an FMU's instance.
//!
//! The standard has a getter and a setter for each type, and each takes a C array of that type.
//! Here the array is always a buffer of one `u64` for each item, which is large enough and aligned
//! for any type. Items of a narrower type are packed at its start.
//!
//! An FMU (Functional Mock-up Unit) is a model that another tool has exported as a shared library,
//! by the FMI standard. A variable's value is a list of *items*: one for a scalar, and several for
//! an array. The macro `call!` calls the FMU's C function of a given name, with each argument
//! written as `value => C type`.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use flatsat_base::Result;
use flatsat_formats::fmu::ScalarType::{self, Boolean, Float, Signed, Text, Unsigned};
use flatsat_kernel::Value;

use super::Instance;
use super::abi::{CText, Pointer, Status, c_string, read_c_text};
use crate::fmu::variable::ExposedVariable;

impl Instance {
    /// The items of a variable.
    pub fn get(&mut self, variable: &ExposedVariable) -> Result<Vec<Value>> {
        let [getter, _] = self.getter_and_setter(variable.scalar_type);
        let mut buffer = vec![0; variable.item_count()];
        self.transfer(getter, variable, &mut buffer)?;
        let mut items = match self.c_type(variable.scalar_type) {
            Float { bits: 32 } => unpack::<f32, _>(&buffer, f64::from),
            Float { .. } => unpack::<f64, _>(&buffer, f64::from),
            Signed { bits: 8 } => unpack::<i8, _>(&buffer, i64::from),
            Signed { bits: 16 } => unpack::<i16, _>(&buffer, i64::from),
            Signed { bits: 32 } => unpack::<i32, _>(&buffer, i64::from),
            Unsigned { bits: 8 } => unpack::<u8, _>(&buffer, i64::from),
            Unsigned { bits: 16 } => unpack::<u16, _>(&buffer, i64::from),
            Unsigned { bits: 32 } => unpack::<u32, _>(&buffer, i64::from),
            Text => unpack(&buffer, |address: usize| {
                Value::Text(unsafe { read_c_text(address as CText) }.into())
            }),
            _ => unpack::<i64, _>(&buffer, i64::from),
        };
        if variable.scalar_type == Boolean {
            // In C any number but zero is true.
            for item in &mut items {
                *item = Value::from(item.integer() != 0);
            }
        }
        Ok(items)
    }

    /// Sets all the items of a variable. They must fit its type.
    pub fn set(&mut self, variable: &ExposedVariable, items: &[Value]) -> Result<()> {
        let [_, setter] = self.getter_and_setter(variable.scalar_type);
        let mut buffer = vec![0; variable.item_count()];
        let reals = items.iter().map(Value::real);
        let integers = items.iter().map(Value::integer);
        // The buffer points into these strings, so they must outlive the call.
        let mut strings = Vec::new();
        match self.c_type(variable.scalar_type) {
            Float { bits: 32 } => pack(&mut buffer, reals.map(|real| real as f32)),
            Float { .. } => pack(&mut buffer, reals),
            Signed { bits: 8 } | Unsigned { bits: 8 } => {
                pack(&mut buffer, integers.map(|integer| integer as u8))
            }
            Signed { bits: 16 } | Unsigned { bits: 16 } => {
                pack(&mut buffer, integers.map(|integer| integer as u16))
            }
            Signed { bits: 32 } | Unsigned { bits: 32 } => {
                pack(&mut buffer, integers.map(|integer| integer as u32))
            }
            Text => {
                for item in items {
                    strings.push(c_string(&item.to_string())?);
                }
                pack(
                    &mut buffer,
                    strings.iter().map(|string| string.as_ptr() as usize),
                );
            }
            _ => pack(&mut buffer, integers),
        }
        self.transfer(setter, variable, &mut buffer)
    }

    /// The type that items have in the C array. A Boolean is an `int` in FMI 2, and a byte in FMI
    /// 3.
    fn c_type(&self, scalar_type: ScalarType) -> ScalarType {
        match scalar_type {
            Boolean if self.is_fmi2() => Signed { bits: 32 },
            Boolean => Unsigned { bits: 8 },
            _ => scalar_type,
        }
    }

    fn getter_and_setter(&self, scalar_type: ScalarType) -> [&'static str; 2] {
        match scalar_type {
            Text => ["GetString", "SetString"],
            Boolean => ["GetBoolean", "SetBoolean"],
            Float { .. } if self.is_fmi2() => ["GetReal", "SetReal"],
            Signed { .. } | Unsigned { .. } if self.is_fmi2() => ["GetInteger", "SetInteger"],
            Float { bits: 32 } => ["GetFloat32", "SetFloat32"],
            Float { .. } => ["GetFloat64", "SetFloat64"],
            Signed { bits: 8 } => ["GetInt8", "SetInt8"],
            Signed { bits: 16 } => ["GetInt16", "SetInt16"],
            Signed { bits: 32 } => ["GetInt32", "SetInt32"],
            Signed { .. } => ["GetInt64", "SetInt64"],
            Unsigned { bits: 8 } => ["GetUInt8", "SetUInt8"],
            Unsigned { bits: 16 } => ["GetUInt16", "SetUInt16"],
            Unsigned { bits: 32 } => ["GetUInt32", "SetUInt32"],
            Unsigned { .. } => ["GetUInt64", "SetUInt64"],
        }
    }

    /// Calls a getter or a setter, which have the same signature, for one variable.
    fn transfer(
        &mut self,
        function_name: &'static str,
        variable: &ExposedVariable,
        buffer: &mut [u64],
    ) -> Result<()> {
        let references = [variable.value_reference];
        if self.is_fmi2() {
            call!(self, function_name,
                references.as_ptr() => *const u32,
                references.len() => usize,
                buffer.as_mut_ptr() => *mut u64
            )
        } else {
            call!(self, function_name,
                references.as_ptr() => *const u32,
                references.len() => usize,
                buffer.as_mut_ptr() => *mut u64,
                buffer.len() => usize
            )
        }
    }
}

/// Reads from the start of `buffer` as many items of type `T` as the buffer has words.
fn unpack<T: Pod, V: Into<Value>>(buffer: &[u64], convert: impl Fn(T) -> V) -> Vec<Value> {
    let items: &[T] = &cast_slice(buffer)[..buffer.len()];
    items.iter().map(|&item| convert(item).into()).collect()
}

/// Writes `items` at the start of `buffer`, as a C array.
fn pack<T: Pod>(buffer: &mut [u64], items: impl Iterator<Item = T>) {
    for (slot, item) in cast_slice_mut(buffer).iter_mut().zip(items) {
        *slot = item;
    }
}
