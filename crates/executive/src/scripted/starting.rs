//! `on_starting_value`, with which a craft's script says which other values go with a variable's.
//!
//! A user may start a run with a variable set, by `--state` or `--poke`. If the flight code or
//! another device keeps its own record of that variable, those records must be set to match. The
//! script's function returns them, as a map from paths to values. The kernel calls such a function
//! the variable's *implication*.

use std::sync::Arc;

use flatsat_base::{Error, Result, refuse};
use flatsat_kernel::Value;
use rhai::{Array, Dynamic, Engine, FnPtr, Map, NativeCallContext};

use crate::caller::with_simulation;
use crate::craft::Craft;
use crate::scripting::Callback;
use crate::scripting::convert::{from_value, to_value};

pub(super) fn register(engine: &mut Engine) {
    engine.register_fn(
        "on_starting_value",
        |context: NativeCallContext, path: &str, function: FnPtr| {
            with_simulation(|simulation| {
                // The arguments are the variable's value, and the paths that the user has set.
                let argument_count = 2;
                let function = Callback::new(simulation, &context, function, argument_count)?;
                attach(&mut simulation.craft, path, function)
            })
        },
    );
}

fn attach(craft: &mut Craft, path: &str, function: Callback) -> Result<()> {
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
        Arc::new(move |value, given_paths| implied_values(&function, value, given_paths)),
    );
    Ok(())
}

/// Asks `function` which values go with `value`. `given_paths` are all that the user has set.
fn implied_values(
    function: &Callback,
    value: Value,
    given_paths: &[String],
) -> Result<Vec<(String, Value)>> {
    let given_paths: Array = given_paths.iter().cloned().map(Dynamic::from).collect();
    let answer = function.call(None, [from_value(value), given_paths.into()])?;
    let Some(values) = answer.try_cast::<Map>() else {
        let message = "this function must give a map from variables to values";
        return Err(function.blame(Error::new(message)));
    };
    let mut implied = Vec::new();
    for (path, value) in values {
        let value =
            to_value(&value).map_err(|error| function.blame(error.about(format!("`{path}`"))))?;
        implied.push((path.into(), value));
    }
    Ok(implied)
}
