//! One of the functions that a scripted element's definition gives, such as a port's `receive`. It
//! runs as compiled code if it can, and otherwise in Rhai.
//!
//! A *scripted element* is a part of the craft whose behaviour a Rhai script defines. Its functions
//! keep their state in `this`. Its *variables* are the fields of `this` that others can see.

use std::sync::Arc;

use flatsat_base::{Error, Result};
use rhai::Dynamic;

use super::compiler::{Compiler, Entry, Progress, SlotValue, This};
use super::definition::VariableDefinition;
use crate::caller::{self, CallContext};
use crate::scripting::{
    Callback, Fields, InterpretedFunction, InterpretedFunctions, Obstacle, Origin, limits,
};

// Roughly the host nanoseconds that calls take. The kernel uses such costs to balance the elements
// among its threads. Compiled code takes a further nanosecond for each of its operations.
const INTERPRETED_CALL_COST: u64 = 1_500;
const COMPILED_CALL_COST: u64 = 10;

pub(super) struct ElementFunction {
    callback: Callback,
    argument_count: usize,
    compiled: Option<Entry>,
    /// Counts the calls that Rhai runs.
    interpreted: Option<Arc<InterpretedFunction>>,
    /// The indices of the element's variables that a call could change.
    pub changed_variables: Vec<usize>,
}

/// A call that has been begun.
pub(super) enum Begun<'a> {
    /// Compiled code has run this far.
    Compiled(&'a Entry, Progress),
    /// Rhai is to run the whole function, with these arguments.
    ForRhai(Vec<Dynamic>),
}

/// What a call has cost.
pub(super) struct Cost {
    pub nanoseconds: u64,
    pub is_compiled: bool,
}

impl Cost {
    #[inline]
    pub fn compiled(operations: u64) -> Self {
        Self {
            nanoseconds: COMPILED_CALL_COST + operations,
            is_compiled: true,
        }
    }
}

impl ElementFunction {
    pub fn new(callback: Callback, argument_count: usize) -> Self {
        Self {
            callback: callback.located_at_body(argument_count),
            argument_count,
            compiled: None,
            interpreted: None,
            changed_variables: Vec::new(),
        }
    }

    /// The function under `key` in a map of the definition, if there is one.
    pub fn read(
        fields: &mut Fields,
        key: &str,
        origin: &Origin,
        argument_count: usize,
    ) -> Result<Option<Self>> {
        let callback = fields.callback(key, origin, argument_count)?;
        Ok(callback.map(|callback| Self::new(callback, argument_count)))
    }

    /// Compiles the function if there is a `compiler`, and if that takes it. `name` is how
    /// `--stats` lists it otherwise.
    pub fn prepare(
        &mut self,
        name: &str,
        compiler: Option<&mut Compiler>,
        variables: &[VariableDefinition],
        records: &InterpretedFunctions,
    ) {
        let unlocated = |construct: &str| Obstacle {
            construct: construct.into(),
            location: None,
        };
        let obstacle = match compiler.map(|c| c.compile(&self.callback, self.argument_count)) {
            Some(Ok(entry)) => {
                self.compiled = Some(entry);
                // Even a compiled function runs in Rhai while `this` does not fit its code.
                unlocated("a removed field, or a function, in `this`")
            }
            Some(Err(obstacle)) => obstacle,
            None => unlocated("`--engine interpreter`"),
        };
        self.interpreted = Some(records.record(name, obstacle));
        for (index, variable) in variables.iter().enumerate() {
            let entry = self.compiled.as_ref();
            if entry.is_none_or(|entry| entry.may_change(variable.field)) {
                self.changed_variables.push(index);
            }
        }
    }

    /// Begins a call, and runs as much of it as needs no [`CallContext`], which may be all.
    ///
    /// The function gets only as many of `arguments` as it was declared with: those of a narrow
    /// port get no size, for example.
    #[inline(always)]
    pub fn begin(&self, this: &mut This, arguments: impl Iterator<Item = SlotValue>) -> Begun<'_> {
        if let Some(entry) = &self.compiled
            && this.prepare_slots()
        {
            return Begun::Compiled(entry, this.begin(entry, arguments));
        }
        let arguments = arguments.take(self.argument_count);
        Begun::ForRhai(
            arguments
                .map(|value| value.into_dynamic(this.constants()))
                .collect(),
        )
    }

    /// Completes a call, whose value [`This::result`] then gives.
    #[inline]
    pub fn finish(
        &self,
        begun: Begun,
        this: &mut This,
        context: &mut dyn CallContext,
    ) -> Result<Cost> {
        let (entry, progress) = match begun {
            Begun::Compiled(entry, progress) => (entry, progress),
            Begun::ForRhai(arguments) => return self.interpret(this, arguments, context),
        };
        if progress.has_returned() {
            return Ok(Cost::compiled(progress.operations));
        }
        limits::note_progress();
        match this.finish(entry, progress, context) {
            Ok(operations) => Ok(Cost::compiled(operations)),
            Err(error) => Err(self.callback.explain(*error)),
        }
    }

    #[inline(never)]
    fn interpret(
        &self,
        this: &mut This,
        arguments: Vec<Dynamic>,
        context: &mut dyn CallContext,
    ) -> Result<Cost> {
        let call = || self.callback.call(Some(this.as_map()), arguments);
        let value = caller::within(context, || match &self.interpreted {
            Some(record) => record.time(call),
            None => call(),
        })?;
        this.set_result(value);
        Ok(Cost {
            nanoseconds: INTERPRETED_CALL_COST,
            is_compiled: false,
        })
    }

    /// Gives an error about the function's value the line at which the function begins.
    pub fn blame(&self, error: Error) -> Error {
        self.callback.blame(error)
    }
}
