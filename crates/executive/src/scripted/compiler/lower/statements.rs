//! Lowers Rhai's statements to instructions, except for loops and `switch`.
//!
//! Every statement has a value, which goes to a [`Destination`]. A *slot* is a numbered place for a
//! value, and a *label* is a place to jump to. `count` notes the operations that Rhai would count
//! against its limit. A *fragment* is what Rhai evaluates if an instruction cannot do its work.

use rhai::{ASTFlags, BinaryExpr, Expr, FlowControl, OpAssignment, Position, Stmt};

use super::Lowered;
use super::builder::{Builder, Destination};
use super::expressions::may_change_variables;
use super::fragments::FragmentDraft;
use super::natives::operator_named;
use crate::scripted::compiler::code::{Action, Label, Operand, Operator, RESULT, Role};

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
        let (scope, environment) = (self.begin_scope(), self.environment);
        for statement in leading {
            self.statement(statement, Destination::Discarded)?;
        }
        self.statement(last, destination)?;
        self.end_scope(scope);
        self.environment = environment;
        Ok(())
    }

    fn statement(&mut self, statement: &Stmt, destination: Destination) -> Lowered {
        self.count(1);
        if let Stmt::Var(definition, flags, _) = statement {
            let (variable, value, _) = &**definition;
            let slot = self.allocate();
            let scope = self.begin_scope();
            self.expression(value, Destination::Slot(slot))?;
            self.end_scope(scope);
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

        let scope = self.begin_scope();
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
                self.loop_statement(statement, destination)?;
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
        self.end_scope(scope);
        Ok(())
    }

    /// Ends one of several alternatives, whose code continues at `end`.
    pub fn end_alternative(&mut self, end: Label, destination: Destination) {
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
        self.place_label(otherwise);
        self.block(flow.branch.statements(), destination)?;
        self.place_label(end);
        Ok(())
    }

    fn assignment(&mut self, assignment: &OpAssignment, sides: &BinaryExpr) -> Lowered {
        let mut value = self.value(&sides.rhs)?;
        if matches!(sides.lhs, Expr::Dot(..) | Expr::Index(..)) {
            if may_change_variables(&sides.lhs) {
                value = self.copy_if_variable(value);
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
            let mut draft = FragmentDraft::default();
            let sides = BinaryExpr {
                lhs: draft.lend(target, None, assignment.position()),
                rhs: draft.copy(value, assignment.position()),
            };
            let statement = Stmt::Assignment((assignment.clone(), sides).into());
            // Rhai counts the statement, its two sides, and the call of the operator.
            let fragment = self.fragment(draft, FragmentDraft::statement(statement), 4);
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
        let mut draft = FragmentDraft::default();
        let thrown = match value {
            Some(value) => Some(Box::new(draft.copy(self.value(value)?, position))),
            None => None,
        };
        let counted = 1 + u64::from(thrown.is_some());
        let statement = Stmt::Return(thrown, ASTFlags::BREAK, position);
        let fragment = self.fragment(draft, FragmentDraft::statement(statement), counted);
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
        let fragment = self.fragment(
            FragmentDraft::default(),
            FragmentDraft::statement(statement.clone()),
            2,
        );
        self.compiler.import_statements += 1;
        let action = Action::Import(self.compiler.import_statements);
        self.emit_to(RESULT, action, fragment);
        self.environment = environment;
        Ok(())
    }
}
