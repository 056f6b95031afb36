//! What a craft sees of an FMU: which of its variables, on which ports, and with what start values.
//! That follows from the FMU's description and from the element's options.
//!
//! An FMU (Functional Mock-up Unit) is a model that another tool has exported as native code. An
//! *exposed* variable is one that the craft can see. A variable's value is a list of *items*: one
//! for a scalar, and several for an array.

use std::collections::{BTreeMap, BTreeSet};

use flatsat_base::{Error, Result, refuse};
use flatsat_formats::fmu::{Causality, Description, ModelVariable};
use flatsat_formats::text::shown;
use flatsat_kernel::{Options, Value};
use serde_json::Value as Json;

use super::binding::PortBinding;
use super::variable::{ExposedVariable, expose};

/// New items for some variables, by the variables' indices in [`Interface::variables`].
pub type Changes = BTreeMap<usize, Vec<Value>>;

pub struct Interface {
    pub variables: Vec<ExposedVariable>,
    /// One for each of the element's ports.
    pub bindings: Vec<PortBinding>,
    /// The values of the option `start`.
    pub start_values: Changes,
}

impl Interface {
    pub fn new(description: &Description, options: &Options) -> Result<Self> {
        let starts: BTreeMap<String, Json> = options.get("start")?;
        let locals: Vec<String> = options.get("locals")?;
        let units: BTreeMap<String, String> = options.get("units")?;
        let vectors: BTreeMap<String, Vec<String>> = options.get("vectors")?;

        let named_in_options = starts
            .keys()
            .chain(&locals)
            .chain(vectors.values().flatten());
        let selection = Selection::new(description, &named_in_options.collect());
        Error::gather(
            locals
                .iter()
                .filter_map(|name| selection.index_of(name).err()),
        )?;

        let mut variables = expose(&selection.variables)?;
        for (name, unit) in &units {
            if !vectors.contains_key(name) {
                let index = selection
                    .index_of(name)
                    .map_err(|error| error.about("option `units`"))?;
                variables[index].unit = unit.clone();
            }
        }

        let mut bindings = Vec::new();
        for index in 0..variables.len() {
            bindings.extend(PortBinding::of_variable(index, &variables));
        }
        for (name, member_names) in &vectors {
            let about_vector = |error: Error| error.about(format!("vector `{name}`"));
            let members = selection.indices_of(member_names).map_err(about_vector)?;
            let unit = units.get(name).cloned();
            bindings.push(
                PortBinding::of_vector(name, unit, &members, &variables).map_err(about_vector)?,
            );
        }

        let mut start_values = Changes::new();
        for (name, json) in &starts {
            let index = selection
                .index_of(name)
                .map_err(|error| error.about("option `start`"))?;
            let items = read_start_value(json, selection.variables[index], &variables[index])
                .map_err(|error| error.about(format!("the start of `{name}`")))?;
            start_values.insert(index, items);
        }
        Ok(Self {
            variables,
            bindings,
            start_values,
        })
    }
}

/// The variables of the model that are to be exposed.
struct Selection<'a> {
    description: &'a Description,
    variables: Vec<&'a ModelVariable>,
    /// The index in `variables` for each of the FMU's own names.
    indices: BTreeMap<&'a str, usize>,
}

impl<'a> Selection<'a> {
    /// Selects every input and output, every parameter of a supported type, and any other variable
    /// that an option names.
    fn new(description: &'a Description, named_in_options: &BTreeSet<&String>) -> Self {
        let mut variables = Vec::new();
        let mut indices = BTreeMap::new();
        for variable in &description.variables {
            let is_exposed_by_default = match variable.causality {
                Causality::Input | Causality::Output => true,
                Causality::Parameter | Causality::FixedByModel => variable.scalar_type.is_ok(),
                Causality::Local => false,
            };
            if is_exposed_by_default || named_in_options.contains(&variable.name) {
                indices.insert(variable.name.as_str(), variables.len());
                variables.push(variable);
            }
        }
        Self {
            description,
            variables,
            indices,
        }
    }

    fn index_of(&self, name: &str) -> Result<usize> {
        if let Some(&index) = self.indices.get(name) {
            return Ok(index);
        }
        let known_names = self
            .description
            .variables
            .iter()
            .map(|variable| shown(&variable.name));
        Err(Error::unknown("variable", name, known_names))
    }

    fn indices_of(&self, names: &[String]) -> Result<Vec<usize>> {
        names.iter().map(|name| self.index_of(name)).collect()
    }
}

/// Reads one value of the option `start`, which is a flat list for an array.
fn read_start_value(
    json: &Json,
    variable: &ModelVariable,
    exposed: &ExposedVariable,
) -> Result<Vec<Value>> {
    if !variable.takes_start {
        refuse!("it is constant, calculated or structural, and cannot be set");
    }
    let items = match json {
        Json::Array(items) => items.as_slice(),
        scalar => std::slice::from_ref(scalar),
    };
    if items.len() != exposed.item_count() {
        refuse!(
            "it takes {} values, not {}",
            exposed.item_count(),
            items.len()
        );
    }
    items
        .iter()
        .map(|item| exposed.admit(value_from_json(item)?))
        .collect()
}

fn value_from_json(json: &Json) -> Result<Value> {
    if let Json::Bool(flag) = *json {
        return Ok(flag.into());
    }
    serde_json::from_value(json.clone()).map_err(|_| Error::new(format!("`{json}` is no value")))
}
