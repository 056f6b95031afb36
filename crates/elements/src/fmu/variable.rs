//! A variable of an FMU that the craft can see, with its name and type in the kernel's terms.
//!
//! Every variable is treated as a list of *items*. A scalar has one, and an array has one for each
//! of its elements, in all dimensions together.
//!
//! An FMU (Functional Mock-up Unit) is a model that another tool has exported as native code. An
//! *exposed* variable is one that the craft can see. A *path* is the dotted name by which scripts
//! know it.

use std::collections::BTreeSet;

use flatsat_base::{Error, Result, refuse};
use flatsat_formats::fmu::{Causality, ModelVariable, ScalarType};
use flatsat_formats::text::{printable, shown};
use flatsat_kernel::{Value, ValueType};

/// The most items that all of an FMU's exposed variables can have together.
const MAX_ITEMS: u64 = 100_000;

/// The length in bytes to which a variable's name is cut.
const MAX_NAME_LENGTH: usize = 180;

pub struct ExposedVariable {
    /// The name in the craft's paths.
    pub name: String,
    pub help: String,
    pub unit: String,
    /// The number by which the FMU's functions know the variable.
    pub value_reference: u32,
    pub causality: Causality,
    pub scalar_type: ScalarType,
    /// The number of items, if the variable is an array.
    pub length: Option<u32>,
    /// The variable can change after the FMU's initialisation.
    varies: bool,
}

impl ExposedVariable {
    pub fn item_count(&self) -> usize {
        self.length.unwrap_or(1) as usize
    }

    pub fn is_input_or_output(&self) -> bool {
        matches!(self.causality, Causality::Input | Causality::Output)
    }

    /// Whether the craft can change the variable between steps.
    pub fn is_writable(&self) -> bool {
        match self.causality {
            Causality::Input => true,
            Causality::Parameter => self.varies,
            Causality::Output | Causality::FixedByModel | Causality::Local => false,
        }
    }

    /// Whether a step of the FMU can change the variable.
    pub fn is_computed(&self) -> bool {
        self.varies && !self.is_writable()
    }

    pub fn value_type(&self) -> ValueType {
        match self.scalar_type {
            ScalarType::Float { .. } => ValueType::Real,
            // The kernel's integers are signed, so an unsigned one of 64 bits may appear negative.
            ScalarType::Signed { .. } | ScalarType::Unsigned { bits: 64 } => ValueType::Integer,
            ScalarType::Unsigned { bits } => ValueType::Unsigned { bits },
            ScalarType::Boolean => ValueType::FLAG,
            ScalarType::Text => ValueType::Text,
        }
    }

    /// The items that the variable has until the FMU has been initialised.
    pub fn zeros(&self) -> Vec<Value> {
        let zero = match self.scalar_type {
            ScalarType::Float { .. } => Value::Real(0.0),
            ScalarType::Text => Value::from(""),
            _ => Value::Integer(0),
        };
        vec![zero; self.item_count()]
    }

    /// Converts `value` to an item of this variable. Fails if the FMU's type cannot hold it.
    pub fn admit(&self, value: Value) -> Result<Value> {
        let value = self.value_type().admit(value)?;
        if let ScalarType::Signed { bits } = self.scalar_type
            && sign_extend(value.integer() as u64, bits) != value.integer()
        {
            refuse!("`{value}` does not fit the type, which is a signed integer of {bits} bits");
        }
        if let ScalarType::Float { bits: 32 } = self.scalar_type
            && (value.real() as f32).is_infinite()
        {
            refuse!(
                "`{:e}` does not fit the type, which is a float of 32 bits",
                value.real()
            );
        }
        Ok(value)
    }
}

/// Reads the low `bits` of `word` as a number in two's complement.
pub fn sign_extend(word: u64, bits: u8) -> i64 {
    let unused_bits = 64 - bits;
    ((word << unused_bits) as i64) >> unused_bits
}

/// Exposes each of the model's `variables`, under a name that no other has.
pub fn expose(variables: &[&ModelVariable]) -> Result<Vec<ExposedVariable>> {
    let mut exposed = Vec::new();
    let mut total_items = 0u64;
    let mut taken_names = BTreeSet::new();
    for variable in variables {
        let scalar_type = match variable.scalar_type {
            Ok(scalar_type) => scalar_type,
            Err(what) => {
                return Err(error_at(
                    variable,
                    &format!("is {what}, which is not supported"),
                ));
            }
        };
        total_items = total_items.saturating_add(variable.length.unwrap_or(1).max(1));
        if total_items > MAX_ITEMS {
            let problem = format!("takes the FMU past its limit of {MAX_ITEMS} values");
            return Err(error_at(variable, &problem));
        }
        let help = if variable.help.is_empty() {
            &variable.name
        } else {
            &variable.help
        };
        exposed.push(ExposedVariable {
            name: claim_name(variable, &mut taken_names)?,
            help: printable(help),
            unit: printable(&variable.unit),
            value_reference: variable.value_reference,
            causality: variable.causality,
            scalar_type,
            length: variable.length.map(|length| length as u32),
            varies: variable.varies,
        });
    }
    Ok(exposed)
}

/// The name of a variable in paths. If that name is in `taken`, the variable's value reference is
/// appended to it. The result is added to `taken`.
fn claim_name(variable: &ModelVariable, taken: &mut BTreeSet<String>) -> Result<String> {
    let mut name = path_name(&variable.name);
    while !taken.insert(name.clone()) {
        name += &format!("_{}", variable.value_reference);
        if name.len() > 2 * MAX_NAME_LENGTH {
            return Err(error_at(variable, "is declared over and over"));
        }
    }
    Ok(name)
}

fn error_at(variable: &ModelVariable, problem: &str) -> Error {
    Error::new(format!("`{}` {problem}", shown(&variable.name))).or_at(&variable.location)
}

/// Turns an FMU's name into one that a path can hold: `body.der(w[1])` becomes `body.der_w_1`.
fn path_name(fmu_name: &str) -> String {
    let segments: Vec<String> = fmu_name.split('.').map(path_segment).collect();
    let name = segments.join(".");
    let shortened = &name[..name.floor_char_boundary(MAX_NAME_LENGTH)];
    shortened.trim_end_matches('.').into()
}

fn path_segment(segment: &str) -> String {
    let is_punctuation = |character: char| !character.is_alphanumeric() && character != '_';
    let words: Vec<&str> = segment
        .split(is_punctuation)
        .filter(|word| !word.is_empty())
        .collect();
    if words.is_empty() {
        "_".into()
    } else {
        words.join("_")
    }
}
