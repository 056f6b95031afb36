//! A script's function, kept to be called later from any thread.

use std::path::Path;
use std::sync::{Arc, Weak};

use rhai::{Dynamic, Engine, FnPtr, GlobalRuntimeState, Module, NativeCallContext, Position, Shared};

use super::convert::MAX_NESTING;
use super::errors::{explain, place_of};
use super::host::Host;
use super::limits;
use crate::error::refuse;
use crate::{Error, Place, Result};

#[derive(Clone)]
pub struct Callback {
    function: FnPtr,
    engine: Weak<Engine>,
    /// The functions, imports and constants that were in reach where it was handed over.
    surroundings: Arc<GlobalRuntimeState>,
    place: Option<Place>,
}

impl Callback {
    /// Keeps `function`, which must take `arguments` arguments.
    pub fn new(host: &Host, context: &NativeCallContext, function: FnPtr, arguments: usize) -> Result<Self> {
        let mut surroundings = context.global_runtime_state().clone();
        (surroundings.num_operations, surroundings.level) = Default::default();
        let arity_in = |module: &Shared<Module>| {
            let mut functions = module.iter_script_fn_info();
            functions.find_map(|(_, _, name, arity, _)| (name == function.fn_name()).then_some(arity))
        };
        // A closure that an imported function returned is defined in that function's script.
        if surroundings.lib.iter().find_map(arity_in).is_none() {
            let modules = host.modules.lock();
            let mut imported = modules.iter().filter_map(|(_, module)| module.as_ref());
            surroundings.lib.extend(imported.find(|module| arity_in(module).is_some()).cloned());
        }
        if let Some(arity) = surroundings.lib.iter().find_map(arity_in).filter(|_| function.is_anonymous())
            && arity != function.curry().len() + arguments
        {
            let takes = arity.saturating_sub(function.curry().len());
            refuse!("this function will be given {arguments} argument(s), but takes {takes}");
        }
        Ok(Self { function, engine: host.engine.clone(), surroundings: surroundings.into(), place: place_of(context) })
    }

    /// Gives the function its own copies of the variables that it captured, so that it shares nothing.
    pub fn isolated(mut self) -> Result<Self> {
        self.function.iter_curry_mut().try_for_each(|captured| isolate(captured, 0))?;
        Ok(self)
    }

    pub fn call(&self, this: Option<&mut Dynamic>, arguments: impl AsMut<[Dynamic]>) -> Result<Dynamic> {
        let engine = self.engine.upgrade().ok_or_else(|| Error::new("the script has ended"))?;
        let context = (&*engine, self.function.fn_name(), None, &*self.surroundings, Position::NONE).into();
        limits::note_progress();
        self.function.call_raw(&context, this, arguments).map(Dynamic::flatten).map_err(|error| {
            explain(&engine, *error, Path::new(self.surroundings.source().unwrap_or_default()), self.place.clone())
        })
    }

    /// An error in what the function returned, placed where it was handed over.
    pub fn blame(&self, error: Error) -> Error {
        self.place.iter().fold(error, Error::or_at)
    }
}

fn isolate(value: &mut Dynamic, depth: usize) -> Result<()> {
    if depth > MAX_NESTING {
        refuse!("a captured variable is nested past the limit of {MAX_NESTING}");
    }
    *value = value.flatten_clone();
    if let Some(mut function) = value.write_lock::<FnPtr>() {
        return function.iter_curry_mut().try_for_each(|item| isolate(item, depth + 1));
    }
    if let Ok(mut array) = value.as_array_mut() {
        return array.iter_mut().try_for_each(|item| isolate(item, depth + 1));
    }
    value.as_map_mut().map_or(Ok(()), |mut map| map.values_mut().try_for_each(|item| isolate(item, depth + 1)))
}
