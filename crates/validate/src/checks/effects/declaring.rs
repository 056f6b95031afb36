//! The script function `command_effect`, and the working out of a command's effects from what it
//! has declared.
//!
//! An *effect* is a state that the craft's script says a command must bring about, such as an open
//! shutter. A *stem* is a command's name without its arguments.

use flatsat_base::{Error, Result, SourceLocation, refuse};
use flatsat_executive::subscriptions::MonitorInput;
use flatsat_executive::{
    Callback, Fields, ScriptResult, calling_line, duration_with_unit, from_json, with_simulation,
};
use flatsat_formats::dictionary::Dictionary;
use rhai::{Array, Dynamic, Engine, FnPtr, Map, NativeCallContext};
use serde::{Deserialize, Serialize};

use super::{Effect, EffectCheck};
use crate::Time;
use crate::plan::Arguments;
use crate::setup::SharedSetup;

/// One call of `command_effect`.
#[derive(Clone, Serialize, Deserialize)]
pub struct EffectDeclaration {
    stem: String,
    /// Takes a command's arguments and returns its effects. `None` if the command's execution is
    /// all that it does.
    function: Option<Callback>,
    #[serde(rename = "place")]
    location: Option<SourceLocation>,
}

pub fn register(engine: &mut Engine, shared_setup: &SharedSetup) {
    let setup = shared_setup.clone();
    engine.register_fn(
        "command_effect",
        move |context: NativeCallContext, stem: &str| declare(&setup, &context, stem, None),
    );
    let setup = shared_setup.clone();
    engine.register_fn(
        "command_effect",
        move |context: NativeCallContext, stem: &str, function: FnPtr| {
            declare(&setup, &context, stem, Some(function))
        },
    );
}

fn declare(
    setup: &SharedSetup,
    context: &NativeCallContext,
    stem: &str,
    function: Option<FnPtr>,
) -> ScriptResult {
    with_simulation(|simulation| {
        if simulation.has_flight() {
            refuse!("effects are declared before the flight begins");
        }
        let argument_count = 1;
        let function = match function {
            Some(function) => Some(Callback::new(
                simulation,
                context,
                function,
                argument_count,
            )?),
            None => None,
        };
        let location = calling_line(context);
        setup.lock().effects.push(EffectDeclaration {
            stem: stem.into(),
            function,
            location,
        });
        Ok(())
    })
}

impl EffectCheck {
    /// An error for each declaration whose stem the dictionary lacks.
    pub fn unknown_stems(&self, dictionary: &Dictionary) -> Vec<Error> {
        let mut errors = Vec::new();
        for declaration in &self.declarations {
            if dictionary.stems().any(|stem| stem == declaration.stem) {
                continue;
            }
            let error = Error::unknown("stem", &declaration.stem, dictionary.stems());
            errors.push(match &declaration.location {
                Some(location) => error.or_at(location),
                None => error,
            });
        }
        errors
    }

    /// Works out a command's effects, and returns the index of their list. Returns `None` if none
    /// are declared.
    pub fn plan(&mut self, stem: &str, arguments: &Arguments) -> Result<Option<usize>> {
        if !self
            .declarations
            .iter()
            .any(|declaration| declaration.stem == stem)
        {
            return Ok(None);
        }
        let command = format!("{stem} {}", serde_json::json!(arguments));
        if let Some(&index) = self.lists_by_command.get(&command) {
            return Ok(Some(index));
        }
        let Some(mut list) = self.call_declarations(stem, arguments)? else {
            return Ok(None);
        };
        for effect in &mut list {
            for input in effect.state.inputs() {
                effect.variables.push(self.index_of_variable(input));
            }
        }
        let index = self.lists.len();
        self.lists.push(list);
        // These are the variables that the new effects time with `unchanged_for`.
        self.note_timed_variables(index);
        self.lists_by_command.insert(command, index);
        Ok(Some(index))
    }

    /// Calls the stem's declared functions, and returns the effects that they give. If the craft
    /// comes from another release's checkpoint, it may lack a variable that a function names. A
    /// function's error then gives `None`.
    fn call_declarations(&self, stem: &str, arguments: &Arguments) -> Result<Option<Vec<Effect>>> {
        let declarations = self
            .declarations
            .iter()
            .filter(|declaration| declaration.stem == stem);
        let mut effects = Vec::new();
        for function in declarations.filter_map(|declaration| declaration.function.as_ref()) {
            let returned = match function.call(None, [from_json(arguments)?]) {
                Ok(returned) => returned,
                Err(_) if self.is_for_saved_craft => return Ok(None),
                Err(error) => return Err(error),
            };
            let items = returned
                .try_cast_result::<Array>()
                .unwrap_or_else(|single| vec![single]);
            for item in items {
                let effect = Effect::from_script(item);
                effects.push(effect.map_err(|error| function.blame(error.about(stem)))?);
            }
        }
        Ok(Some(effects))
    }

    /// Adds a variable to the watched ones, unless it is among them, and returns its index.
    fn index_of_variable(&mut self, input: MonitorInput) -> usize {
        if let Some(&index) = self.variables_by_path.get(input.identity()) {
            return index;
        }
        let index = self.variables.len();
        self.variables_by_path
            .insert(input.identity().into(), index);
        self.variables.push(input);
        index
    }
}

impl Effect {
    fn from_script(value: Dynamic) -> Result<Self> {
        let Some(map) = value.flatten().try_cast::<Map>() else {
            refuse!(
                "an effect is a map with a `state` and the time `within` which it comes about, or \
                 a list of those"
            );
        };
        // `occupies` names what the command keeps busy until the state has come about.
        let mut fields = Fields::new(map, &["state", "within", "occupies"])?;
        let state = Fields::needed("state", fields.get("state", "a condition")?)?;
        let within = fields.read("within", |time| duration_with_unit(&time))?;
        Ok(Self {
            state,
            within: Fields::needed("within", within)? as Time,
            occupies: fields.text("occupies")?,
            variables: Vec::new(),
        })
    }
}
