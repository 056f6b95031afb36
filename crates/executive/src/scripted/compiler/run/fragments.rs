//! Has Rhai do the work of one instruction of compiled code.
//!
//! An instruction's *fragment* is the piece of the syntax tree that it was made from, with a
//! variable in the place of each operand. The operands are in *slots*, the places in which compiled
//! code keeps its values. Rhai takes over the counts of operations, calls and imports, and hands
//! them back afterwards.

use std::mem;

use flatsat_base::Error;
use rhai::{Caches, Dynamic, EvalContext, GlobalRuntimeState, Scope};

use super::Run;
use crate::caller;
use crate::scripted::compiler::code::{Binding, Fragment, Instruction, Role};
use crate::scripted::compiler::value::SlotValue;
use crate::scripting::{ScriptResult, limits, throw};

/// What Rhai needs to evaluate fragments. It is kept between calls, with the functions that Rhai
/// has looked up.
pub(super) struct Evaluator {
    globals: GlobalRuntimeState,
    caches: Caches,
    scope: Scope<'static>,
}

impl Run<'_> {
    /// Evaluates an instruction's fragment, and stores its value as the instruction would have.
    #[inline(never)]
    pub(super) fn ask_rhai(&mut self, instruction: &Instruction) -> ScriptResult {
        let fragment = instruction.fragment.as_deref();
        let fragment = fragment.expect("an instruction that can fail has a fragment");
        let environments = &self.program.environments;
        let evaluators = &mut self.scratch.evaluators;
        evaluators.resize_with(environments.len(), || None);
        let mut evaluator = match evaluators[fragment.environment].take() {
            Some(evaluator) => evaluator,
            None => Box::new(Evaluator {
                globals: environments[fragment.environment].clone(),
                caches: Caches::new(),
                scope: Scope::new(),
            }),
        };

        let outcome = self.evaluate(fragment, &mut evaluator);
        evaluator.scope.clear();
        self.scratch.evaluators[fragment.environment] = Some(evaluator);
        self.put(instruction.to, outcome?.flatten().into());
        self.note_allocation();
        Ok(())
    }

    fn evaluate(
        &mut self,
        fragment: &Fragment,
        evaluator: &mut Evaluator,
    ) -> ScriptResult<Dynamic> {
        let Some(scripts) = self.program.scripts.upgrade() else {
            return Err(throw(Error::new("the script has ended")));
        };
        let Evaluator {
            globals,
            caches,
            scope,
        } = evaluator;
        // A variable may be both copied and lent, as in `list.append(list)`, so the copies come
        // first.
        for binding in fragment.bindings.iter().filter(|binding| !binding.is_lent) {
            let value = self.fetch_dynamic(binding.operand);
            bind(scope, binding, value);
            // Each may be a copy of something large.
            self.check_limits_if_due()?;
        }
        for binding in fragment.bindings.iter().filter(|binding| binding.is_lent) {
            let value = mem::take(&mut self.slots[binding.operand.slot]);
            bind(scope, binding, value.into_dynamic(&self.program.constants));
        }

        // Rhai counts the fragment's operations again. Early in a call they can outnumber all that
        // have been counted, since a variable can cost more than the literal that it stands for.
        let shortfall = fragment.counted.saturating_sub(self.operations);
        globals.num_operations = self.operations.saturating_sub(fragment.counted);
        globals.level = self.depth;
        globals.num_modules_loaded = self.import_count;
        let mut evaluate = || {
            let no_this = None;
            let mut context = EvalContext::new(scripts.engine(), globals, caches, scope, no_this);
            context.eval_expression_tree(&(&fragment.expression).into())
        };
        let outcome = caller::within(self.context, || match &fragment.interpreted {
            Some(function) => function.time(evaluate),
            None => evaluate(),
        });
        self.operations = globals.num_operations.saturating_sub(shortfall);
        self.import_count = globals.num_modules_loaded;

        for binding in fragment.bindings.iter().filter(|binding| binding.is_lent) {
            let value = scope.get_mut(&binding.name).map(Dynamic::take);
            let value = SlotValue::from(value.unwrap_or_default().flatten());
            self.put(binding.operand.slot, value);
        }
        limits::check_last_operation(outcome)
    }

    /// An `import` whose module the compiler has found. Rhai carries it out once, since it notes
    /// the file and may refuse it. After that it only counts against the limit of imports.
    #[inline(never)]
    pub(super) fn import(&mut self, number: usize, instruction: &Instruction) -> ScriptResult {
        if !self.scratch.done_imports.contains(&number) {
            self.ask_rhai(instruction)?;
            self.scratch.done_imports.push(number);
        } else if self.import_count < self.program.max_imports {
            self.import_count += 1;
        } else {
            self.ask_rhai(instruction)?;
        }
        Ok(())
    }
}

fn bind(scope: &mut Scope, binding: &Binding, value: Dynamic) {
    let name = binding.name.as_str();
    if binding.operand.role == Role::Constant {
        scope.push_constant_dynamic(name, value);
        return;
    }
    // Pushing the value itself would walk through all its items, to mark each as writable.
    scope.push_dynamic(name, Dynamic::UNIT);
    if let Some(variable) = scope.get_mut(name) {
        *variable = value;
    }
}
