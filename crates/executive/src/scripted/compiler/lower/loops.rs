//! Lowers Rhai's loops to instructions.
//!
//! A loop's value is that of the `break` that ends it, and otherwise `()`. A *round* is one run of
//! its body. A *slot* is a numbered place for a value, and a *label* is a place to jump to. `count`
//! notes the operations that Rhai would count against its limit. Every round counts at least one,
//! so that no loop can hang the host.

use rhai::{ASTFlags, Dynamic, Expr, FlowControl, Ident, Position, Stmt};

use super::Lowered;
use super::builder::{Builder, Destination, Loop};
use crate::scripted::compiler::code::{
    Action, Bounds, Iteration, Label, Operand, Operator, RESULT, Role,
};

impl Builder<'_, '_> {
    pub fn loop_statement(&mut self, statement: &Stmt, destination: Destination) -> Lowered {
        let this_loop = Loop {
            next_round: self.new_label(),
            end: self.new_label(),
            destination,
        };
        match statement {
            Stmt::While(flow, _) => self.while_loop(flow, this_loop)?,
            // Rhai marks `do ... until` with this flag.
            Stmt::Do(flow, flags, _) => {
                let repeats_when = !flags.contains(ASTFlags::NEGATED);
                // In Rhai, `continue` skips the condition of such a loop.
                self.place_label(this_loop.next_round);
                self.body(flow, this_loop)?;
                self.branch(&flow.expr, repeats_when, this_loop.next_round)?;
            }
            Stmt::For(parts, _) => {
                let (item, counter, flow) = &**parts;
                self.for_loop(item, counter.as_ref(), flow, this_loop)?;
            }
            _ => unreachable!("the statement is a loop"),
        }
        self.deliver_unit(destination);
        self.place_label(this_loop.end);
        Ok(())
    }

    fn body(&mut self, flow: &FlowControl, this_loop: Loop) -> Lowered {
        self.loops.push(this_loop);
        self.block(flow.body.statements(), Destination::Discarded)?;
        self.loops.pop();
        Ok(())
    }

    /// In a loop with no condition to evaluate, Rhai counts an operation for each round of a body
    /// that has no statements.
    fn count_empty_body(&mut self, flow: &FlowControl) {
        if flow.body.is_empty() {
            self.count(1);
        }
    }

    /// Jumps to the test at the end of a loop, and gives the label of the body, which comes next.
    fn begin_body(&mut self, this_loop: Loop) -> Label {
        let body = self.new_label();
        self.emit(Action::Jump(this_loop.next_round));
        self.place_label(body);
        body
    }

    fn while_loop(&mut self, flow: &FlowControl, this_loop: Loop) -> Lowered {
        // `loop` has the condition `()`. Rhai evaluates neither that nor `true`.
        if matches!(flow.expr, Expr::Unit(_) | Expr::BoolConstant(true, _)) {
            self.place_label(this_loop.next_round);
            self.count_empty_body(flow);
            self.body(flow, this_loop)?;
            self.emit(Action::Jump(this_loop.next_round));
            return Ok(());
        }
        let body = self.begin_body(this_loop);
        self.body(flow, this_loop)?;
        self.place_label(this_loop.next_round);
        self.branch(&flow.expr, true, body)
    }

    fn for_loop(
        &mut self,
        item: &Ident,
        counter: Option<&Ident>,
        flow: &FlowControl,
        this_loop: Loop,
    ) -> Lowered {
        let iteration = Iteration {
            source: self.allocate(),
            cursor: self.allocate(),
        };
        self.begin_iteration(&flow.expr, iteration)?;
        // The body may assign to the counter, so the rounds are counted in another slot.
        let rounds = Operand::variable(self.allocate());
        if counter.is_some() {
            let zero = self.constant(Dynamic::ZERO, Role::Literal);
            self.store(rounds.slot, zero);
        }

        let body = self.begin_body(this_loop);
        if let Some(counter) = counter {
            let slot = self.allocate();
            self.declare(&counter.name, Operand::variable(slot));
            self.store(slot, rounds);
            // The limit of operations comes long before an overflow, so this needs no fragment.
            let increment = Action::Update {
                operator: Operator::Add,
                target: rounds.slot,
                value: self.constant(Dynamic::ONE, Role::Literal).slot,
            };
            self.emit_to(RESULT, increment, None);
        }
        let slot = self.allocate();
        self.declare(&item.name, Operand::variable(slot));
        self.count_empty_body(flow);
        self.body(flow, this_loop)?;
        self.place_label(this_loop.next_round);
        let next = Action::Next(iteration, body, flow.expr.position());
        self.emit_to(slot, next, None);
        Ok(())
    }

    /// Evaluates what a `for` loop goes through.
    fn begin_iteration(&mut self, items: &Expr, iteration: Iteration) -> Lowered {
        if let Expr::FnCall(call, position) = items
            && matches!(call.name.as_str(), ".." | "..=")
        {
            self.count(1);
            let ends = self.arguments(call)?;
            let bounds = Bounds {
                start: ends[0].slot,
                end: ends[1].slot,
                includes_end: call.name == "..=",
            };
            let fragment = self.native_call_fragment(call, &ends, *position);
            let action = Action::BeginRange(bounds.into(), iteration);
            self.emit_to(iteration.source, action, fragment);
        } else {
            self.expression(items, Destination::Slot(iteration.source))?;
            self.emit(Action::BeginItems(iteration, items.start_position()));
        }
        Ok(())
    }

    /// `break`, which Rhai marks with the flag `BREAK`, or `continue`.
    pub fn leave_round(
        &mut self,
        value: Option<&Expr>,
        flags: ASTFlags,
        position: Position,
    ) -> Lowered {
        let Some(&innermost) = self.loops.last() else {
            return self.decline("`break` or `continue` outside a loop's body", position);
        };
        if !flags.contains(ASTFlags::BREAK) {
            self.emit(Action::Jump(innermost.next_round));
            return Ok(());
        }
        match value {
            Some(value) => self.expression(value, innermost.destination)?,
            None => self.deliver_unit(innermost.destination),
        }
        self.emit(Action::Jump(innermost.end));
        Ok(())
    }
}
