//! A script's function, kept to be called later from any thread.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};

use rhai::{Dynamic, Engine, FnPtr, GlobalRuntimeState, NativeCallContext, Position};

use super::convert::MAX_NESTING;
use super::errors::{explain, place_of};
use super::host::Host;
use super::limits;
use super::scripts::definition_in;
use flatsat_base::refuse;
use flatsat_base::{Error, Result, SourceLocation};

static CALLS: AtomicU64 = AtomicU64::new(0);

/// How many kept functions the process has called: those of elements, monitors, rules and events.
pub fn script_calls() -> u64 {
    CALLS.load(Ordering::Relaxed)
}

/// Where functions were handed over.
#[derive(Clone)]
pub struct Origin {
    pub(super) engine: Weak<Engine>,
    /// The functions, imports and constants that were in reach there.
    pub(super) surroundings: Arc<GlobalRuntimeState>,
    pub(super) place: Option<SourceLocation>,
}

impl Origin {
    pub fn new(host: &Host, context: &NativeCallContext) -> Self {
        let mut surroundings = context.global_runtime_state().clone();
        (surroundings.num_operations, surroundings.level) = Default::default();
        Self {
            engine: host.engine.clone(),
            surroundings: surroundings.into(),
            place: place_of(context),
        }
    }
}

#[derive(Clone)]
pub struct Callback {
    pub(super) function: FnPtr,
    pub(super) origin: Origin,
}

impl Callback {
    /// Keeps `function`, which must take `arguments` arguments.
    pub fn new(
        host: &Host,
        context: &NativeCallContext,
        function: FnPtr,
        arguments: usize,
    ) -> Result<Self> {
        Self::from_origin(host, Origin::new(host, context), function, arguments)
    }

    pub fn from_origin(
        host: &Host,
        mut origin: Origin,
        function: FnPtr,
        arguments: usize,
    ) -> Result<Self> {
        // A closure that an imported function returned is defined in that function's script.
        if origin
            .surroundings
            .lib
            .iter()
            .all(|functions| definition_in(functions, function.fn_name()).is_none())
            && let Some(module) = host.scripts.lock().module_defining(function.fn_name())
        {
            Arc::make_mut(&mut origin.surroundings).lib.push(module);
        }
        let callback = Self { function, origin };
        if let Some(parameters) = callback
            .parameters()
            .filter(|_| callback.function.is_anonymous())
            && parameters.len() != callback.function.curry().len() + arguments
        {
            let takes = parameters
                .len()
                .saturating_sub(callback.function.curry().len());
            refuse!("this function will be given {arguments} argument(s), but takes {takes}");
        }
        Ok(callback)
    }

    /// Those of a closure begin with the variables that it captured.
    fn parameters(&self) -> Option<&[rhai::ImmutableString]> {
        let mut libraries = self.origin.surroundings.lib.iter();
        libraries
            .find_map(|functions| Some(&*definition_in(functions, self.function.fn_name())?.params))
    }

    /// The variables that it shares with its script, by name.
    pub fn captured(&self) -> impl Iterator<Item = (&str, &Dynamic)> {
        let names = self
            .parameters()
            .unwrap_or_default()
            .iter()
            .map(|name| name.as_str());
        names
            .zip(self.function.curry())
            .filter(|(_, value)| value.is_shared())
    }

    /// The script in which it was handed over.
    pub fn file(&self) -> &Path {
        Path::new(self.origin.surroundings.source().unwrap_or_default())
    }

    pub fn call(
        &self,
        this: Option<&mut Dynamic>,
        arguments: impl AsMut<[Dynamic]>,
    ) -> Result<Dynamic> {
        let Origin {
            engine,
            surroundings,
            place,
        } = &self.origin;
        let engine = engine
            .upgrade()
            .ok_or_else(|| Error::new("the script has ended"))?;
        let context = (
            &*engine,
            self.function.fn_name(),
            None,
            &**surroundings,
            Position::NONE,
        )
            .into();
        limits::note_progress();
        CALLS.fetch_add(1, Ordering::Relaxed);
        let called = limits::settled(self.function.call_raw(&context, this, arguments));
        called
            .map(Dynamic::flatten)
            .map_err(|error| explain(&engine, *error, self.file(), place.clone()))
    }

    /// Calls a function that must give true or false.
    pub fn test(&self, arguments: impl AsMut<[Dynamic]>) -> Result<bool> {
        let answer = self.call(None, arguments)?.as_bool();
        answer.map_err(|found| {
            self.blame(Error::new(format!(
                "a test must give true or false, not {found}"
            )))
        })
    }

    /// An error in what the function returned, placed where it was handed over.
    pub fn blame(&self, error: Error) -> Error {
        self.origin.place.iter().fold(error, Error::or_at)
    }
}

/// Gives the functions in `value` their own copies of the variables that they captured, so that it shares nothing.
pub(super) fn isolate(value: &mut Dynamic, depth: usize) -> Result<()> {
    if depth > MAX_NESTING {
        refuse!("a value is nested past the limit of {MAX_NESTING}");
    }
    *value = value.flatten_clone();
    if let Some(mut function) = value.write_lock::<FnPtr>() {
        return function
            .iter_curry_mut()
            .try_for_each(|item| isolate(item, depth + 1));
    }
    if let Ok(mut array) = value.as_array_mut() {
        return array
            .iter_mut()
            .try_for_each(|item| isolate(item, depth + 1));
    }
    value.as_map_mut().map_or(Ok(()), |mut map| {
        map.values_mut()
            .try_for_each(|item| isolate(item, depth + 1))
    })
}
