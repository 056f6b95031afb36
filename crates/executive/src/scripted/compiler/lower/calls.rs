//! Lowers calls and operators to instructions. In Rhai's syntax tree an operator is a call too.
//!
//! A call becomes one of four things: an operator or a *builtin* function that compiled code
//! carries out itself, a *service* of the element such as `send`, a call of a compiled function, or
//! just a *fragment*, which is a piece of the syntax tree that Rhai evaluates. `count` notes the
//! operations that Rhai would count against its limit.

use std::sync::Arc;

use rhai::{Expr, FnCallExpr, ImmutableString, Position};

use super::builder::Builder;
use super::fragments::FragmentDraft;
use super::names::Found;
use super::natives::{builtin_named, constant_named, operator_named, service_named};
use super::{Lowered, Receiver};
use crate::scripted::compiler::code::{
    Action, Builtin, BuiltinCall, ElementCall, Fragment, Function, Operand, Path, Role, ScriptCall,
    Service, Transfer,
};

/// The functions that Rhai treats as keywords, and that depend on the variables in reach or on
/// functions as values.
const KEYWORD_FUNCTIONS: [&str; 7] = [
    "Fn",
    "call",
    "curry",
    "eval",
    "is_def_fn",
    "is_def_var",
    "is_shared",
];

impl Builder<'_, '_> {
    /// Declines the function if a call depends on the variables in reach, or on functions as values.
    pub fn check_callable(&self, call: &FnCallExpr, position: Position) -> Lowered {
        if call.capture_parent_scope {
            return self.decline(format!("`{}!`", call.name), position);
        }
        if KEYWORD_FUNCTIONS.contains(&call.name.as_str()) {
            return self.decline(format!("`{}`", call.name), position);
        }
        Ok(())
    }

    /// Evaluates the arguments of a call that is not in the style of a method.
    pub fn arguments(&mut self, call: &FnCallExpr) -> Lowered<Vec<Operand>> {
        let Some(first @ (Expr::Variable(..) | Expr::ThisPtr(_))) = call.args.first() else {
            return self.in_order(call.args.iter(), Self::argument);
        };
        // Rhai passes such a first argument by reference, and so reads it after the others.
        self.count(1);
        let mut operands = self.in_order(call.args[1..].iter(), Self::argument)?;
        operands.insert(0, self.variable(first)?);
        Ok(operands)
    }

    pub fn call(&mut self, call: &FnCallExpr, position: Position) -> Lowered<Operand> {
        self.check_callable(call, position)?;
        let arguments = self.arguments(call)?;
        let mut draft = FragmentDraft::default();
        match self.find(call) {
            Found::Native => {
                if let Some(value) = self.native_call(call, &arguments, position) {
                    return Ok(value);
                }
            }
            Found::Script(callee) => match self.compiler.function(&callee, Receiver::Unbound) {
                Ok(function) => {
                    self.count_call(&function, call);
                    return Ok(self.call_compiled(function, None, &arguments, position));
                }
                Err(obstacle) => self.note_interpreted(&mut draft, &call.name, obstacle),
            },
            Found::Unknown => {}
        }
        let fragment = self.call_fragment(draft, call, &arguments, position, 0);
        let value = self.emit_value(Action::AskRhai, fragment);
        if let Some(changed) = passed_by_reference(call, &arguments) {
            self.note_change(changed.slot);
        }
        Ok(value)
    }

    /// The function that a call, or a method call, leads to.
    pub fn find(&mut self, call: &FnCallExpr) -> Found {
        let environments = &mut self.compiler.environments;
        let count = call.args.len();
        if call.hashes.is_native_only() && !call.is_qualified() {
            return Found::Native;
        }
        if !call.is_qualified() {
            return environments.find(self.environment, &call.name, count);
        }
        // Rhai is left to report a function that the module lacks.
        let callee =
            environments.find_qualified(self.environment, &call.namespace, &call.name, count);
        callee.map_or(Found::Unknown, Found::Script)
    }

    /// A call of a function that is registered with Rhai, if there is an instruction for it.
    fn native_call(
        &mut self,
        call: &FnCallExpr,
        arguments: &[Operand],
        position: Position,
    ) -> Option<Operand> {
        let name = call.name.as_str();
        let mut changed = None;
        let action = match (name, arguments, operator_named(name)) {
            (_, [left, right], Some(operator)) => Action::Binary {
                operator,
                left: left.slot,
                right: right.slot,
            },
            ("-", [operand], _) => Action::Negate(operand.slot),
            ("!", [operand], _) => Action::Not(operand.slot),
            (_, [], _) if let Some(value) = constant_named(name) => {
                self.count(1);
                return Some(self.constant(value, Role::Literal));
            }
            _ if let Some(service) = service_named(name, arguments.len()) => {
                Action::Element(Box::new(ElementCall {
                    service,
                    named: self.named_by(service, arguments),
                    arguments: arguments.to_vec(),
                    position,
                }))
            }
            _ => {
                let function = builtin_named(name, arguments.len())?;
                if matches!(function, Builtin::Change(_)) {
                    // Anything but a variable is a copy here, even a field of `this`.
                    changed = Some(passed_by_reference(call, arguments)?);
                }
                let (root, steps) = (arguments[0].slot, Vec::new());
                Action::Builtin(Box::new(BuiltinCall {
                    function,
                    receiver: Path { root, steps },
                    arguments: arguments[1..].to_vec(),
                }))
            }
        };
        let fragment = self.native_call_fragment(call, arguments, position);
        let value = self.emit_value(action, fragment);
        if let Some(changed) = changed {
            self.note_change(changed.slot);
        }
        Some(value)
    }

    /// The index of the port, timer or failure mode that a constant first argument names.
    fn named_by(&self, service: Service, arguments: &[Operand]) -> Option<usize> {
        let compiler = &*self.compiler;
        let name = compiler.first_values[arguments.first()?.slot].object(&compiler.constants)?;
        service.find(compiler.names, &name.read_lock::<ImmutableString>()?)
    }

    /// Counts a call that an instruction carries out itself, and gives its fragment.
    pub fn native_call_fragment(
        &mut self,
        call: &FnCallExpr,
        arguments: &[Operand],
        position: Position,
    ) -> Option<Fragment> {
        self.count(1);
        self.call_fragment(FragmentDraft::default(), call, arguments, position, 1)
    }

    /// `counted_for_call` are the operations that compiled code has counted for the call itself.
    fn call_fragment(
        &self,
        mut draft: FragmentDraft,
        call: &FnCallExpr,
        arguments: &[Operand],
        position: Position,
        counted_for_call: u64,
    ) -> Option<Fragment> {
        let is_first_lent = passed_by_reference(call, arguments).is_some();
        let mut variables = Vec::new();
        for (&operand, argument) in arguments.iter().zip(&call.args) {
            if is_first_lent && variables.is_empty() {
                variables.push(draft.lend(operand, None, argument.position()));
            } else {
                variables.push(draft.copy(operand, argument.position()));
            }
        }
        let expression = Expr::FnCall(FragmentDraft::call(call, variables), position);
        // Rhai counts the expression, and each variable that stands for an argument.
        let counted = 1 + arguments.len() as u64 + counted_for_call;
        self.fragment(draft, expression, counted)
    }

    /// Counts the call of a script's function. Rhai skips an empty one, unless it is a module's.
    pub fn count_call(&mut self, function: &Function, call: &FnCallExpr) {
        if call.is_qualified() || !function.is_empty {
            self.count(1);
        }
    }

    /// Calls a compiled function. `receiver` is what it is called on, unless that is the element.
    pub fn call_compiled(
        &mut self,
        function: Arc<Function>,
        receiver: Option<Operand>,
        arguments: &[Operand],
        position: Position,
    ) -> Operand {
        let call = self.script_call(function, receiver, arguments, position);
        self.emit_value(Action::Call(call.into()), None)
    }

    /// Works out how a call hands each of its values to the function.
    pub fn script_call(
        &mut self,
        function: Arc<Function>,
        receiver: Option<Operand>,
        arguments: &[Operand],
        position: Position,
    ) -> ScriptCall {
        let (mut passed, mut lent) = (Vec::new(), Vec::new());
        if let (Some(from), Some(to)) = (receiver, function.receiver) {
            match from.role {
                Role::Variable => lent.push(Transfer { from, to }),
                _ => passed.push(Transfer { from, to }),
            }
        }
        for (&from, &to) in arguments.iter().zip(&function.parameters) {
            // Only a local variable is lent. The function could miss a field of `this` that is lent.
            let can_be_lent = from.role == Role::Variable
                && self.function.frame.contains(&from.slot)
                && !function.changed.contains(&to)
                && lent.iter().all(|earlier| earlier.from.slot != from.slot);
            if can_be_lent {
                lent.push(Transfer { from, to });
            } else {
                passed.push(Transfer { from, to });
            }
        }
        let changed = function.changed.iter();
        let changed_fields = changed.filter(|slot| !function.frame.contains(slot));
        self.function.changed.extend(changed_fields);
        ScriptCall {
            function,
            passed,
            lent,
            position,
        }
    }
}

/// The first argument of a call, if that is a variable which the function could change.
fn passed_by_reference(call: &FnCallExpr, arguments: &[Operand]) -> Option<Operand> {
    let is_variable = matches!(call.args.first()?, Expr::Variable(..) | Expr::ThisPtr(_));
    let first = *arguments.first()?;
    (is_variable && first.role == Role::Variable).then_some(first)
}
