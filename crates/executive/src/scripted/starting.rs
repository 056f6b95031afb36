//! `on_starting_value`: a script says which other values go with a variable's starting value.

use std::sync::Arc;

use rhai::{Array, Dynamic, Engine, FnPtr, Map, NativeCallContext};

use crate::caller::with_simulation;
use crate::scripting::Callback;
use crate::scripting::convert::{from_value, to_value};
use flatsat_base::refuse;
use flatsat_base::{Error, Result};
use flatsat_kernel::Value;

pub fn register(engine: &mut Engine) {
    engine.register_fn(
        "on_starting_value",
        move |context: NativeCallContext, path: &str, function: FnPtr| {
            with_simulation(|simulation| {
                let function = Callback::new(simulation, &context, function, 2)?;
                let craft = &mut simulation.craft;
                let handle = craft.handle(path)?;
                let variable = craft.machine.variable(handle);
                if variable.is_contents() || handle.index().is_some() {
                    refuse!("`{path}` must be a whole variable, and not a memory");
                }
                if variable.starting.implication.is_some() {
                    refuse!("`{path}` has such a function already");
                }
                craft.machine.set_implication(
                    handle,
                    Arc::new(move |value, given| implied_values(&function, value, given)),
                );
                Ok(())
            })
        },
    );
}

fn implied_values(
    function: &Callback,
    value: Value,
    given: &[String],
) -> Result<Vec<(String, Value)>> {
    let given: Array = given.iter().cloned().map(Dynamic::from).collect();
    let Some(values) = function
        .call(None, [from_value(value), given.into()])?
        .try_cast::<Map>()
    else {
        return Err(function.blame(Error::new(
            "this function must give a map from variables to values",
        )));
    };
    let mut implied = Vec::new();
    for (path, value) in values {
        let value =
            to_value(&value).map_err(|error| function.blame(error.about(format!("`{path}`"))))?;
        implied.push((path.into(), value));
    }
    Ok(implied)
}
