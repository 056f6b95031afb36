//! A script's function, kept to be called later from any thread.

use std::path::Path;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Weak};

use flatsat_base::{Error, Result, SourceLocation, refuse};
use rhai::{
    Dynamic, EvalAltResult, FnPtr, GlobalRuntimeState, ImmutableString, NativeCallContext,
    Position, Shared,
};

use super::convert::MAX_NESTING;
use super::errors::{calling_line, explain};
use super::{Script, Scripts, definition_in, limits};
use crate::simulation::Simulation;

/// The place at which a script has passed functions to Flatsat, such as a call of `every`. It has
/// all that those functions can refer to, so that they can be called after the script has ended.
#[derive(Clone)]
pub struct Origin {
    /// It is weak, as the engine's own functions may hold callbacks.
    pub(crate) scripts: Weak<Scripts>,
    /// The functions, imports and constants that were in reach at that point.
    pub(crate) globals: Arc<GlobalRuntimeState>,
    pub(crate) location: Option<SourceLocation>,
}

impl Origin {
    /// The point from which the script function that has `context` is being called.
    pub fn new(simulation: &Simulation, context: &NativeCallContext) -> Self {
        let mut globals = context.global_runtime_state().clone();
        // The counts are reset, so that each later call gets the full limits on operations and
        // depth.
        globals.num_operations = 0;
        globals.level = 0;
        Self {
            scripts: Arc::downgrade(&simulation.scripts),
            globals: Arc::new(globals),
            location: calling_line(context),
        }
    }

    pub(crate) fn scripts(&self) -> Result<Arc<Scripts>> {
        let scripts = self.scripts.upgrade();
        scripts.ok_or_else(|| Error::new("the script has ended"))
    }

    fn definition_of(&self, function: &FnPtr) -> Option<&rhai::ScriptFuncDef> {
        let mut libraries = self.globals.lib.iter();
        libraries.find_map(|functions| Some(&**definition_in(functions, function.fn_name())?))
    }
}

/// A function or closure of a script, with all that it needs to be called later.
#[derive(Clone)]
pub struct Callback {
    pub(crate) function: FnPtr,
    pub(crate) origin: Origin,
}

impl Callback {
    /// The `argument_count` of a function that is called with no arguments.
    pub(crate) const NO_ARGUMENTS: usize = 0;

    /// Keeps `function`, which a script has passed to one of Flatsat's functions, such as `every`.
    /// It must take `argument_count` arguments.
    pub fn new(
        simulation: &Simulation,
        context: &NativeCallContext,
        function: FnPtr,
        argument_count: usize,
    ) -> Result<Self> {
        Self::from_origin(Origin::new(simulation, context), function, argument_count)
    }

    /// Like [`Callback::new`], for one of several functions that were handed over together.
    pub fn from_origin(mut origin: Origin, function: FnPtr, argument_count: usize) -> Result<Self> {
        // A closure that an imported function returned is defined in that function's script.
        if origin.definition_of(&function).is_none() {
            let scripts = origin.scripts()?;
            let module = scripts.library.lock().module_defining(function.fn_name());
            Arc::make_mut(&mut origin.globals).lib.extend(module);
        }
        if function.is_anonymous()
            && let Some(definition) = origin.definition_of(&function)
        {
            // A closure's parameters begin with the variables that it has captured.
            let captured_count = function.curry().len();
            if definition.params.len() != captured_count + argument_count {
                let takes = definition.params.len().saturating_sub(captured_count);
                refuse!(
                    "this function will be given {argument_count} argument(s), but takes {takes}"
                );
            }
        }
        Ok(Self { function, origin })
    }

    /// Makes [`Callback::blame`] give the line at which the function's body begins. That is for a
    /// function that is handed over among many others, so that the line of the call says little.
    /// `argument_count` is the number of arguments that it will be given.
    pub(crate) fn located_at_body(mut self, argument_count: usize) -> Self {
        if let Some(location) = self.location_of_body(argument_count) {
            self.origin.location = Some(location);
        }
        self
    }

    fn location_of_body(&self, argument_count: usize) -> Option<SourceLocation> {
        let name = self.function.fn_name();
        let parameter_count = self.function.curry().len() + argument_count;
        let mut libraries = self.origin.globals.lib.iter().rev();
        let definition =
            libraries.find_map(|functions| functions.get_script_fn(name, parameter_count))?;
        let has_definition = |script: &&Arc<Script>| {
            let candidate = script.functions.get_script_fn(name, parameter_count);
            candidate.is_some_and(|candidate| Shared::ptr_eq(candidate, definition))
        };
        let scripts = self.origin.scripts.upgrade()?;
        let library = scripts.library.lock();
        Some(SourceLocation {
            file: library.scripts.iter().find(has_definition)?.path.clone(),
            line: definition.body.start_position().line()?,
        })
    }

    /// The variables that the function shares with its script, by name.
    pub fn captured(&self) -> impl Iterator<Item = (&str, &Dynamic)> {
        let names: &[ImmutableString] = match self.origin.definition_of(&self.function) {
            Some(definition) => &definition.params,
            None => &[],
        };
        names
            .iter()
            .map(ImmutableString::as_str)
            .zip(self.function.curry())
            .filter(|(_, value)| value.is_shared())
    }

    /// The function's definition, unless it is one of Rust's or of an imported module's.
    pub fn definition(&self) -> Option<&rhai::ScriptFuncDef> {
        self.origin.definition_of(&self.function)
    }

    /// The names of the scripts' functions that the function can call with no module's name.
    pub fn script_functions_in_reach(&self) -> Vec<String> {
        let mut names = Vec::new();
        for functions in &self.origin.globals.lib {
            for (.., definition) in functions.iter_script_fn_info() {
                names.push(definition.name.to_string());
            }
        }
        names
    }

    /// The script in which the function was handed over.
    pub fn file(&self) -> &Path {
        Path::new(self.origin.globals.source().unwrap_or_default())
    }

    /// Calls the function. It can act on the craft only through the context that the caller has put
    /// in a thread-local variable, with [`Simulation::lend`] or
    /// [`with_values`](crate::with_values).
    pub fn call(
        &self,
        this: Option<&mut Dynamic>,
        arguments: impl AsMut<[Dynamic]>,
    ) -> Result<Dynamic> {
        let scripts = self.origin.scripts()?;
        let engine = scripts.engine();
        let name = self.function.fn_name();
        let source = None;
        let context = (engine, name, source, &*self.origin.globals, Position::NONE).into();
        limits::note_progress();
        scripts.call_count.fetch_add(1, Ordering::Relaxed);
        let result = self.function.call_raw(&context, this, arguments);
        match limits::check_last_operation(result) {
            Ok(value) => Ok(value.flatten()),
            Err(error) => Err(self.explain(*error)),
        }
    }

    /// Converts an error that a call of the function has ended with into one of Flatsat's.
    #[cold]
    pub(crate) fn explain(&self, error: EvalAltResult) -> Error {
        let location = self.origin.location.clone();
        match self.origin.scripts() {
            Ok(scripts) => explain(scripts.engine(), error, self.file(), location),
            Err(ended) => ended,
        }
    }

    /// Calls a function that must give true or false.
    pub fn test(&self, arguments: impl AsMut<[Dynamic]>) -> Result<bool> {
        self.call(None, arguments)?.as_bool().map_err(|found| {
            let message = format!("a test must give true or false, not {found}");
            self.blame(Error::new(message))
        })
    }

    /// Gives an error the script's line at which this function was passed to Flatsat. It is for
    /// errors about what the function has returned, which have no line of their own.
    pub fn blame(&self, error: Error) -> Error {
        match &self.origin.location {
            Some(location) => error.or_at(location),
            None => error,
        }
    }
}

/// Gives the closures in `value` their own copies of the variables that they have captured, so that
/// `value` shares nothing with any script.
pub(crate) fn isolate(value: &mut Dynamic) -> Result<()> {
    isolate_at_depth(value, 0)
}

fn isolate_at_depth(value: &mut Dynamic, depth: usize) -> Result<()> {
    if depth > MAX_NESTING {
        refuse!("a value is nested past the limit of {MAX_NESTING}");
    }
    *value = value.flatten_clone();
    if let Some(mut function) = value.write_lock::<FnPtr>() {
        for captured in function.iter_curry_mut() {
            isolate_at_depth(captured, depth + 1)?;
        }
    }
    if let Ok(mut array) = value.as_array_mut() {
        for item in array.iter_mut() {
            isolate_at_depth(item, depth + 1)?;
        }
    }
    if let Ok(mut map) = value.as_map_mut() {
        for item in map.values_mut() {
            isolate_at_depth(item, depth + 1)?;
        }
    }
    Ok(())
}
