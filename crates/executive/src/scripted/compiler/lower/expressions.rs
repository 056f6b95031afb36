//! Lowers Rhai's expressions to instructions, except for calls and for chains such as `a.b[c]`.
//!
//! An *operand* is the slot in which an expression's value is found. For a variable or a constant
//! that is its own slot, so that reading one takes no instruction. `count` notes the operations
//! that Rhai would count against its limit. A *fragment* is what Rhai evaluates if an instruction
//! cannot do its work itself.

use rhai::{ASTNode, Dynamic, Expr, Position};

use super::builder::{Builder, Destination};
use super::fragments::{FragmentDraft, is_closure};
use super::{Lowered, MAX_EXPRESSIONS, holds_function};
use crate::scripted::compiler::code::{Action, Label, MapLiteral, Operand, Role};
use crate::scripting::constant_copies::copied_constant;

/// The operations that Rhai counts for a literal, such as an array of numbers. Gives `None` if the
/// expression is no literal.
fn operations_of_literal(expression: &Expr) -> Option<u64> {
    let parts: Option<u64> = match expression {
        Expr::Array(items, _) => items.iter().map(operations_of_literal).sum(),
        Expr::Map(map, _) => map
            .0
            .iter()
            .map(|(_, item)| operations_of_literal(item))
            .sum(),
        // A range of two numbers: Rhai counts each of those, and the call of the operator.
        Expr::FnCall(call, _) if call.is_operator_call() => {
            expression.get_literal_value(None).map(|_| 3)
        }
        Expr::InterpolatedString(..) => None,
        _ => expression.is_constant().then_some(0),
    };
    Some(1 + parts?)
}

/// Whether evaluating an expression could change a variable or a field.
pub(super) fn may_change_variables(expression: &Expr) -> bool {
    let mut is_harmless = |path_to_node: &[ASTNode]| match path_to_node.last() {
        Some(ASTNode::Expr(Expr::Stmt(_) | Expr::MethodCall(..))) => false,
        // Rhai passes a variable by reference if it is the first argument.
        Some(ASTNode::Expr(Expr::FnCall(call, _))) => {
            call.is_operator_call()
                || !matches!(
                    call.args.first(),
                    Some(Expr::Variable(..) | Expr::ThisPtr(_))
                )
        }
        _ => true,
    };
    !expression.walk(&mut Vec::new(), &mut is_harmless)
}

impl Builder<'_, '_> {
    pub fn expression(&mut self, expression: &Expr, destination: Destination) -> Lowered {
        if let Expr::Stmt(block) = expression {
            self.count(1);
            return self.block(block.statements(), destination);
        }
        let value = self.value(expression)?;
        self.deliver(value, destination);
        Ok(())
    }

    pub fn value(&mut self, expression: &Expr) -> Lowered<Operand> {
        self.compiler.expressions += 1;
        if self.compiler.expressions > MAX_EXPRESSIONS {
            return self.decline("the length of the kind's code", expression.position());
        }
        if is_closure(expression) {
            return self.decline("a closure", expression.position());
        }
        if let Some(operations) = operations_of_literal(expression)
            && let Some(value) = expression.get_literal_value(None)
        {
            self.count(operations);
            return self.literal(value, expression.position());
        }
        self.count(1);
        if let Some(constant) = copied_constant(expression) {
            // Rhai counts the array and the constant of `[global::NAME][0]`, and then the index.
            self.count(2);
            let value = self.variable(constant)?;
            self.count(1);
            return Ok(value);
        }
        match expression {
            Expr::Variable(..) | Expr::ThisPtr(_) => self.variable(expression),
            Expr::FnCall(call, position) => self.call(call, *position),
            Expr::Dot(..) | Expr::Index(..) => self.chain(expression),
            Expr::Array(items, _) => {
                let items = self.in_order(items.iter(), Self::value)?;
                Ok(self.emit_value(Action::MakeArray(items), None))
            }
            Expr::Map(map, _) => {
                let (entries, template) = &**map;
                let values = self.in_order(entries.iter().map(|(_, value)| value), Self::value)?;
                let keys = entries.iter().map(|(key, _)| key.name.clone());
                let literal = MapLiteral {
                    template: template.clone(),
                    entries: keys.zip(values).collect(),
                };
                Ok(self.emit_value(Action::MakeMap(literal.into()), None))
            }
            Expr::InterpolatedString(pieces, position) => self.interpolation(pieces, *position),
            Expr::And(terms, _) => self.logical_value(terms, false),
            Expr::Or(terms, _) => self.logical_value(terms, true),
            Expr::Coalesce(choices, _) => {
                let result = self.allocate();
                let end = self.new_label();
                for choice in choices.iter() {
                    self.expression(choice, Destination::Slot(result))?;
                    self.emit(Action::JumpUnlessUnit(result, end));
                }
                self.place_label(end);
                Ok(Operand::temporary(result))
            }
            Expr::Stmt(block) => {
                let result = self.allocate();
                self.block(block.statements(), Destination::Slot(result))?;
                Ok(Operand::temporary(result))
            }
            _ => self.decline("custom syntax", expression.position()),
        }
    }

    /// An argument of a call. Rhai counts one operation for any literal there.
    pub fn argument(&mut self, expression: &Expr) -> Lowered<Operand> {
        match expression.get_literal_value(None) {
            Some(value) => {
                self.count(1);
                self.literal(value, expression.position())
            }
            None => self.value(expression),
        }
    }

    pub fn literal(&mut self, value: Dynamic, position: Position) -> Lowered<Operand> {
        if holds_function(&value) {
            return self.decline("a function as a value", position);
        }
        Ok(self.constant(value, Role::Literal))
    }

    /// Evaluates expressions from left to right with `lower`. A variable is copied if a later
    /// expression may change it.
    pub fn in_order<'e>(
        &mut self,
        expressions: impl Iterator<Item = &'e Expr>,
        lower: fn(&mut Self, &Expr) -> Lowered<Operand>,
    ) -> Lowered<Vec<Operand>> {
        let expressions: Vec<&Expr> = expressions.collect();
        let last_change = expressions.iter().copied().rposition(may_change_variables);
        let mut operands = Vec::new();
        for (index, expression) in expressions.into_iter().enumerate() {
            let mut operand = lower(self, expression)?;
            if last_change.is_some_and(|last_change| index < last_change) {
                operand = self.copy_if_variable(operand);
            }
            operands.push(operand);
        }
        Ok(operands)
    }

    /// A variable, a named constant or `this`. This counts no operation.
    pub fn variable(&mut self, expression: &Expr) -> Lowered<Operand> {
        let position = expression.position();
        let Expr::Variable(variable, ..) = expression else {
            return match self.function.receiver {
                Some(receiver) => Ok(Operand::variable(receiver)),
                None => self.decline("`this` as a whole", position),
            };
        };
        let (_, name, namespace, _) = &**variable;
        if namespace.is_empty() {
            return match self.variable_named(name) {
                Some(operand) => Ok(operand),
                None => self.decline(format!("the name `{name}`"), position),
            };
        }
        let role = Role::Constant;
        let key = (self.environment, format!("{namespace}::{name}"));
        if let Some(&slot) = self.compiler.named_constants.get(&key) {
            return Ok(Operand { slot, role });
        }
        let environments = &self.compiler.environments;
        let Some(value) = environments.constant(self.environment, namespace, name) else {
            // The constant is not defined yet, or may be defined again, so Rhai looks it up.
            let fragment = self.fragment(FragmentDraft::default(), expression.clone(), 1);
            let slot = self.emit_value(Action::AskRhai, fragment).slot;
            return Ok(Operand { slot, role });
        };
        let slot = self.literal(value, position)?.slot;
        self.compiler.named_constants.insert(key, slot);
        Ok(Operand { slot, role })
    }

    fn interpolation(&mut self, pieces: &[Expr], position: Position) -> Lowered<Operand> {
        let operands = self.in_order(pieces.iter(), Self::value)?;
        let mut draft = FragmentDraft::default();
        let mut variables = Vec::new();
        for (&operand, piece) in operands.iter().zip(pieces) {
            variables.push(draft.copy(operand, piece.position()));
        }
        let expression = Expr::InterpolatedString(variables.into(), position);
        let fragment = self.fragment(draft, expression, 1 + pieces.len() as u64);
        let slots = operands.iter().map(|operand| operand.slot).collect();
        Ok(self.emit_value(Action::Interpolate(slots), fragment))
    }

    /// The value of `&&` or `||`. `decisive` is the value of a term that makes the later ones
    /// needless: false for `&&`, and true for `||`.
    fn logical_value(&mut self, terms: &[Expr], decisive: bool) -> Lowered<Operand> {
        let result = self.allocate();
        let (decided, end) = (self.new_label(), self.new_label());
        for term in terms {
            self.branch(term, decisive, decided)?;
        }
        let otherwise = self.constant((!decisive).into(), Role::Literal);
        self.store(result, otherwise);
        self.emit(Action::Jump(end));
        self.place_label(decided);
        let value = self.constant(decisive.into(), Role::Literal);
        self.store(result, value);
        self.place_label(end);
        Ok(Operand::temporary(result))
    }

    /// Jumps to `target` if the value of `condition` is `when`.
    pub fn branch(&mut self, condition: &Expr, when: bool, target: Label) -> Lowered {
        let (terms, decisive) = match condition {
            Expr::And(terms, _) => (terms, false),
            Expr::Or(terms, _) => (terms, true),
            _ => {
                let scope = self.begin_scope();
                let action = Action::Branch {
                    condition: self.value(condition)?.slot,
                    when,
                    target,
                    position: condition.position(),
                };
                self.emit(action);
                self.end_scope(scope);
                return Ok(());
            }
        };
        self.count(1);
        let past = self.new_label();
        let decided = if when == decisive { target } else { past };
        for (index, term) in terms.iter().enumerate() {
            if index + 1 < terms.len() {
                self.branch(term, decisive, decided)?;
            } else {
                self.branch(term, when, target)?;
            }
        }
        self.place_label(past);
        Ok(())
    }
}
