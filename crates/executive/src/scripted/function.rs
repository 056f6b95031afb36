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
use crate::scripting::{Callback, Fields, InterpretedFunction, Obstacle, Origin, limits};

// Roughly the host nanoseconds that calls take. The kernel uses such costs to balance the elements
// among its threads. Compiled code takes a further nanosecond for each of its operations.
const INTERPRETED_CALL_COST: u64 = 1_500;
const COMPILED_CALL_COST: u64 = 10;

pub(super) struct ElementFunction {
    callback: Callback,
    argument_count: usize,
    compiled: Option<Entry>,
    /// Counts the calls that Rhai runs.
    pub interpreted: Option<Arc<InterpretedFunction>>,
    /// The indices of the element's variables that a call could change.
    pub changed_variables: Vec<usize>,
}

/// A call that has been begun.
pub(super) enum BegunCall<'a> {
    /// Compiled code has run this far.
    Compiled(&'a Entry, Progress),
    /// Rhai is to run the whole function, with these arguments.
    ForRhai(Vec<Dynamic>),
}

/// What a call has cost the host.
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

    /// Compiles the function if it can be compiled. Gives the reason for which Rhai will run it.
    /// Even a compiled function has one, since it runs in Rhai while `this` does not fit its code.
    pub fn compile(&mut self, compiler: &mut Compiler) -> Obstacle {
        match compiler.compile(&self.callback, self.argument_count) {
            Ok(entry) => {
                self.compiled = Some(entry);
                Obstacle::new("a removed field, or a function, in `this`", None)
            }
            Err(obstacle) => obstacle,
        }
    }

    /// Notes which of the element's `variables` a call could change. Unless the function is
    /// compiled, that is all of them.
    pub fn find_changed_variables(&mut self, variables: &[VariableDefinition]) {
        let entry = self.compiled.as_ref();
        for (index, variable) in variables.iter().enumerate() {
            if entry.is_none_or(|entry| entry.may_change(variable.field)) {
                self.changed_variables.push(index);
            }
        }
    }

    /// Begins a call, and runs as much of it as needs no [`CallContext`], which may be all.
    ///
    /// The function gets only as many of `arguments` as it was declared with. For example, the
    /// `read` of an 8-bit port gets no size.
    #[inline(always)]
    pub fn begin(
        &self,
        this: &mut This,
        arguments: impl Iterator<Item = SlotValue>,
    ) -> BegunCall<'_> {
        if let Some(entry) = &self.compiled
            && this.prepare_slots()
        {
            return BegunCall::Compiled(entry, this.begin(entry, arguments));
        }
        let arguments = arguments.take(self.argument_count);
        let arguments = arguments.map(|value| value.into_dynamic(this.constants()));
        BegunCall::ForRhai(arguments.collect())
    }

    /// Completes a call, whose value [`This::result`] then gives.
    #[inline]
    pub fn finish(
        &self,
        begun: BegunCall,
        this: &mut This,
        context: &mut dyn CallContext,
    ) -> Result<Cost> {
        let (entry, progress) = match begun {
            BegunCall::Compiled(entry, progress) => (entry, progress),
            BegunCall::ForRhai(arguments) => return self.interpret(this, arguments, context),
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
