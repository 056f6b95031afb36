//! Lowers Rhai's statements to instructions, except for loops.
//!
//! Every statement has a value, which goes to a [`Destination`]. A *slot* is a numbered place for a
//! value, and a *label* is a place to jump to. `count` notes the operations that Rhai would count
//! against its limit. A *fragment* is what Rhai evaluates if an instruction cannot do its work.

use std::collections::HashMap;

use rhai::{
    ASTFlags, BinaryExpr, Expr, FlowControl, INT, OpAssignment, Position, Stmt,
    SwitchCasesCollection,
};

use super::Lowered;
use super::builder::{Builder, Destination};
use super::calls::operator_named;
use super::expressions::may_change_variables;
use super::fragments::Draft;
use crate::scripted::compiler::code::{Action, Cases, Label, Operand, Operator, RESULT, Role};
use crate::scripted::compiler::run::hash_of_case;
use crate::scripted::compiler::shortcuts::TABLE_LENGTH;

/// The operator of an assignment such as `+=`, or `None` for a plain `=`.
pub(super) fn operator_of(assignment: &OpAssignment) -> Option<Operator> {
    let (.., syntax) = assignment.get_op_assignment_info()?;
    operator_named(syntax)
}

impl Builder<'_, '_> {
    pub fn block(&mut self, statements: &[Stmt], destination: Destination) -> Lowered {
        let Some((last, leading)) = statements.split_last() else {
            self.deliver_unit(destination);
            return Ok(());
        };
        let (mark, environment) = (self.mark(), self.environment);
        for statement in leading {
            self.statement(statement, Destination::Discarded)?;
        }
        self.statement(last, destination)?;
        self.release(mark);
        self.environment = environment;
        Ok(())
    }

    fn statement(&mut self, statement: &Stmt, destination: Destination) -> Lowered {
        self.count(1);
        if let Stmt::Var(definition, flags, _) = statement {
            let (variable, value, _) = &**definition;
            let slot = self.allocate();
            let mark = self.mark();
            self.expression(value, Destination::Slot(slot))?;
            self.release(mark);
            let is_constant = flags.contains(ASTFlags::CONSTANT);
            let role = if is_constant {
                Role::Constant
            } else {
                Role::Variable
            };
            self.declare(&variable.name, Operand { slot, role });
            self.deliver_unit(destination);
            return Ok(());
        }

        let mark = self.mark();
        match statement {
            Stmt::Noop(_) => self.deliver_unit(destination),
            Stmt::Expr(expression) => self.expression(expression, destination)?,
            Stmt::Block(block) => self.block(block.statements(), destination)?,
            Stmt::FnCall(call, position) => {
                let value = self.call(call, *position)?;
                self.deliver(value, destination);
            }
            Stmt::Assignment(assignment) => {
                self.assignment(&assignment.0, &assignment.1)?;
                self.deliver_unit(destination);
            }
            Stmt::If(flow, _) => self.conditional(flow, destination)?,
            Stmt::Switch(switch, _) => self.switch(&switch.0, &switch.1, destination)?,
            Stmt::While(..) | Stmt::Do(..) | Stmt::For(..) => {
                self.any_loop(statement, destination)?;
            }
            Stmt::BreakLoop(value, flags, position) => {
                self.leave_round(value.as_deref(), *flags, *position)?;
            }
            // Rhai marks a `throw` as a `return` with this flag.
            Stmt::Return(value, flags, position) if flags.contains(ASTFlags::BREAK) => {
                self.throw(value.as_deref(), *position)?;
            }
            Stmt::Return(Some(value), ..) => self.expression(value, Destination::Returned)?,
            Stmt::Return(None, ..) => self.deliver_unit(Destination::Returned),
            Stmt::Import(import, position) => {
                self.import(statement, &import.0, &import.1.name, *position)?;
                self.deliver_unit(destination);
            }
            Stmt::TryCatch(_, position) => return self.decline("`try`", *position),
            _ => return self.decline("a closure", statement.position()),
        }
        self.release(mark);
        Ok(())
    }

    /// Ends one of several alternatives, whose code continues at `end`.
    fn end_alternative(&mut self, end: Label, destination: Destination) {
        if destination != Destination::Returned {
            self.emit(Action::Jump(end));
        }
    }

    fn conditional(&mut self, flow: &FlowControl, destination: Destination) -> Lowered {
        let (otherwise, end) = (self.new_label(), self.new_label());
        self.branch(&flow.expr, false, otherwise)?;
        self.block(flow.body.statements(), destination)?;
        if !flow.branch.is_empty() || destination != Destination::Discarded {
            self.end_alternative(end, destination);
        }
        self.place(otherwise);
        self.block(flow.branch.statements(), destination)?;
        self.place(end);
        Ok(())
    }

    /// Rhai tries the arms whose case equals the value, then those whose range holds it, and then
    /// the default arm. Each may have a *guard*, a condition that must be true as well.
    fn switch(
        &mut self,
        value: &Expr,
        switch: &SwitchCasesCollection,
        destination: Destination,
    ) -> Lowered {
        let arms = &switch.expressions;
        let mut value = self.value(value)?;
        if arms.iter().any(|arm| may_change_variables(&arm.lhs)) {
            value = self.snapshot(value);
        }
        let arm_labels: Vec<Label> = arms.iter().map(|_| self.new_label()).collect();
        let (to_ranges, end) = (self.new_label(), self.new_label());

        let mut by_hash = HashMap::new();
        // Each list of arms whose guards must be tried, with the label of the code that does so.
        let mut guarded: Vec<(&[usize], Label)> = Vec::new();
        for (&hash, case) in &switch.cases {
            let candidates = case.blocks.as_slice();
            let known = guarded.iter().find(|(known, _)| *known == candidates);
            let label = match (candidates, known) {
                (&[first, ..], _) if is_unguarded(&arms[first]) => arm_labels[first],
                (_, Some(&(_, label))) => label,
                (_, None) => {
                    let label = self.new_label();
                    guarded.push((candidates, label));
                    label
                }
            };
            by_hash.insert(hash, label);
        }
        let label_of = |integer: INT| by_hash.get(&hash_of_case(&integer.into())).copied();
        let small_integers = (0..TABLE_LENGTH as INT).map(label_of);
        let cases = Cases {
            by_small_integer: small_integers
                .map(|label| label.unwrap_or(to_ranges))
                .collect(),
            by_hash,
            otherwise: to_ranges,
        };
        self.emit(Action::Switch(value.slot, cases.into()));

        for (candidates, label) in guarded {
            self.place(label);
            for &arm in candidates {
                self.try_arm(&arms[arm], arm_labels[arm])?;
            }
            self.emit(Action::Jump(to_ranges));
        }
        self.place(to_ranges);
        for range in &switch.ranges {
            let next = self.new_label();
            self.emit(Action::JumpUnlessWithin(
                value.slot,
                range.clone().into(),
                next,
            ));
            self.try_arm(&arms[range.index()], arm_labels[range.index()])?;
            self.place(next);
        }
        if switch.def_case.is_none() {
            self.deliver_unit(destination);
            self.end_alternative(end, destination);
        }

        let others = (0..arms.len()).filter(|&arm| Some(arm) != switch.def_case);
        for arm in switch.def_case.into_iter().chain(others) {
            let mark = self.mark();
            self.place(arm_labels[arm]);
            self.expression(&arms[arm].rhs, destination)?;
            self.end_alternative(end, destination);
            self.release(mark);
        }
        self.place(end);
        Ok(())
    }

    /// Jumps to `label` if an arm's guard is true.
    fn try_arm(&mut self, arm: &BinaryExpr, label: Label) -> Lowered {
        // Rhai counts no operation for a guard that is a literal.
        match arm.lhs {
            Expr::BoolConstant(true, _) => self.emit(Action::Jump(label)),
            Expr::BoolConstant(false, _) => {}
            _ => self.branch(&arm.lhs, true, label)?,
        }
        Ok(())
    }

    fn assignment(&mut self, assignment: &OpAssignment, sides: &BinaryExpr) -> Lowered {
        let mut value = self.value(&sides.rhs)?;
        if matches!(sides.lhs, Expr::Dot(..) | Expr::Index(..)) {
            if may_change_variables(&sides.lhs) {
                value = self.snapshot(value);
            }
            return self.assign_to_chain(&sides.lhs, assignment, value);
        }
        self.count(1);
        let target = self.variable(&sides.lhs)?;
        if target.role != Role::Variable {
            return self.decline("an assignment to a constant", sides.lhs.position());
        }
        self.assign(target, assignment, value);
        Ok(())
    }

    /// An assignment to a whole variable or field.
    pub fn assign(&mut self, target: Operand, assignment: &OpAssignment, value: Operand) {
        if let Some(operator) = operator_of(assignment) {
            let mut draft = Draft::default();
            let sides = BinaryExpr {
                lhs: draft.lend(target, None, assignment.position()),
                rhs: draft.copy(value, assignment.position()),
            };
            let statement = Stmt::Assignment((assignment.clone(), sides).into());
            // Rhai counts the statement, its two sides, and the call of the operator.
            let fragment = self.fragment(draft, Draft::statement(statement), 4);
            let action = Action::Update {
                operator,
                target: target.slot,
                value: value.slot,
            };
            self.count(1);
            self.emit_to(RESULT, action, fragment);
        } else {
            self.store(target.slot, value);
        }
        self.note_change(target.slot);
    }

    fn throw(&mut self, value: Option<&Expr>, position: Position) -> Lowered {
        let mut draft = Draft::default();
        let thrown = match value {
            Some(value) => Some(Box::new(draft.copy(self.value(value)?, position))),
            None => None,
        };
        let counted = 1 + u64::from(thrown.is_some());
        let statement = Stmt::Return(thrown, ASTFlags::BREAK, position);
        let fragment = self.fragment(draft, Draft::statement(statement), counted);
        self.emit_to(RESULT, Action::AskRhai, fragment);
        Ok(())
    }

    fn import(
        &mut self,
        statement: &Stmt,
        path: &Expr,
        alias: &str,
        position: Position,
    ) -> Lowered {
        let Expr::StringConstant(path, _) = path else {
            return self.decline("an `import` of a computed name", position);
        };
        let environments = &mut self.compiler.environments;
        let Some(environment) = environments.import(self.environment, path, alias) else {
            return self.decline("an `import` of a script that has yet to run", position);
        };
        // Rhai counts the statement and the name.
        self.count(1);
        let fragment = self.fragment(Draft::default(), Draft::statement(statement.clone()), 2);
        self.compiler.import_statements += 1;
        let action = Action::Import(self.compiler.import_statements);
        self.emit_to(RESULT, action, fragment);
        self.environment = environment;
        Ok(())
    }
}

fn is_unguarded(arm: &BinaryExpr) -> bool {
    matches!(arm.lhs, Expr::BoolConstant(true, _))
}
