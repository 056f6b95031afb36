//! How one compiled function calls another.
//!
//! Each function has its own *slots*, the places that hold its parameters and variables. Together
//! they are its *frame*. An argument is *passed* by copying it there, or *lent* by moving it there
//! and back. The *receiver* is what a method is called on. An *object* is a value that owns memory.

use std::mem;

use rhai::{EvalAltResult, Position};

use super::Run;
use crate::scripted::compiler::code::{Function, Operand, Path, RESULT, ScriptCall, Slot};
use crate::scripted::compiler::value::SlotValue;
use crate::scripting::ScriptResult;

impl Run<'_> {
    #[inline(never)]
    pub(super) fn call(&mut self, to: Slot, call: &ScriptCall) -> ScriptResult {
        self.pass_arguments(call)?;
        // `to` may be a variable that is lent, which must be back before it is overwritten.
        let result = if call.lent.is_empty() { to } else { RESULT };
        let outcome = self.run_with_loans(call, result);
        self.free_frame(&call.function);
        outcome?;
        if result != to {
            self.load(to, Operand::temporary(result));
        }
        Ok(())
    }

    /// Calls a method on the value at `path`. Gives `None` if that is no item of an array or a map.
    #[inline(never)]
    pub(super) fn call_on_part(
        &mut self,
        to: Slot,
        path: &Path,
        call: &ScriptCall,
    ) -> ScriptResult<Option<()>> {
        let Some(receiver) = call.function.receiver else {
            return Ok(None);
        };
        // The part cannot be taken out yet, because an argument may be a copy of it.
        let found = self.change_part(path.root, &path.steps, |_, _| Some(()));
        if found.is_none() {
            return Ok(None);
        }
        self.pass_arguments(call)?;
        let part = self.change_part(path.root, &path.steps, |_, part| Some(part.take()));
        self.put(receiver, part.unwrap_or_default().into());

        let outcome = self.run_with_loans(call, RESULT);

        let changed = mem::take(&mut self.slots[receiver]).into_dynamic(&self.program.constants);
        self.change_part(path.root, &path.steps, |_, part| {
            *part = changed;
            Some(())
        });
        self.free_frame(&call.function);
        outcome?;
        self.load(to, Operand::temporary(RESULT));
        Ok(Some(()))
    }

    #[inline(always)]
    fn pass_arguments(&mut self, call: &ScriptCall) -> ScriptResult {
        if self.depth >= self.program.max_call_depth {
            return Err(EvalAltResult::ErrorStackOverflow(call.position).into());
        }
        for transfer in &call.passed {
            self.load(transfer.to, transfer.from);
            // Each argument may be a copy of something large.
            self.check_limits_if_due()?;
        }
        Ok(())
    }

    /// Runs the function, and puts its value in `result`. What is lent comes back even if it fails.
    #[inline(always)]
    fn run_with_loans(&mut self, call: &ScriptCall, result: Slot) -> ScriptResult {
        let function = &*call.function;
        for transfer in &call.lent {
            if self.slots[transfer.from.slot].is_object() {
                self.slots.swap(transfer.from.slot, transfer.to);
            } else {
                self.load(transfer.to, transfer.from);
            }
        }
        self.depth += 1;
        let outcome = self.execute(function, 0, result);
        self.depth -= 1;
        for transfer in &call.lent {
            // A method may have changed its receiver, even if that is a number.
            if self.slots[transfer.to].is_object() || function.receiver == Some(transfer.to) {
                self.slots.swap(transfer.from.slot, transfer.to);
            }
        }
        outcome.map_err(|error| error_as_caller_sees_it(function, error, call.position))
    }

    /// Frees any objects that a function has left in its slots.
    #[inline]
    pub(super) fn free_frame(&mut self, function: &Function) {
        if !self.has_objects {
            return;
        }
        for &slot in &function.frame {
            if self.slots[slot].is_object() {
                self.slots[slot] = SlotValue::Unit;
            }
        }
    }
}

/// What Rhai makes of an error that leaves `function`, which was called at `position`.
#[cold]
pub(super) fn error_as_caller_sees_it(
    function: &Function,
    mut error: Box<EvalAltResult>,
    position: Position,
) -> Box<EvalAltResult> {
    if error.is_system_exception() || matches!(*error, EvalAltResult::Exit(..)) {
        error.set_position(position);
        return error;
    }
    let name = function.name.to_string();
    EvalAltResult::ErrorInFunctionCall(name, function.source.clone(), error, position).into()
}
