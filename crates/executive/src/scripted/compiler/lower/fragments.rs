//! Makes *fragments*: the pieces of Rhai's syntax tree that Rhai evaluates when an instruction of
//! compiled code cannot do its work itself.
//!
//! By then the instruction's operands have been evaluated. So in the fragment a variable stands for
//! each operand. That variable has the position of the expression that it replaces, since errors
//! give that position.

use std::sync::Arc;

use rhai::{
    ASTFlags, BinaryExpr, Expr, FnCallExpr, ImmutableString, Namespace, Position, Stmt, StmtBlock,
};

use super::Lowered;
use super::builder::Builder;
use super::links::{Link, Root};
use crate::scripted::compiler::code::{Binding, Fragment, Operand, Role};
use crate::scripting::{InterpretedFunction, Obstacle};

/// A fragment that is being made.
#[derive(Default)]
pub(super) struct FragmentDraft {
    bindings: Vec<Binding>,
    pub interpreted: Option<Arc<InterpretedFunction>>,
}

impl FragmentDraft {
    /// A variable that stands for a copy of an operand.
    pub fn copy(&mut self, operand: Operand, position: Position) -> Expr {
        // No variable of a script can have such a name.
        let name = format!("#{}", self.bindings.len());
        self.bind(name.into(), operand, false, position)
    }

    /// A variable that stands for the operand itself, so that a method can change it in place.
    /// `name` is its name in the script, if it has one. Errors give that name.
    pub fn lend(&mut self, operand: Operand, name: Option<&str>, position: Position) -> Expr {
        let is_lent = operand.role == Role::Variable;
        self.bind(name.unwrap_or("#").into(), operand, is_lent, position)
    }

    fn bind(
        &mut self,
        name: ImmutableString,
        operand: Operand,
        is_lent: bool,
        position: Position,
    ) -> Expr {
        if self.bindings.iter().all(|known| known.name != name) {
            self.bindings.push(Binding {
                name: name.clone(),
                operand,
                is_lent,
            });
        }
        // With no index and no namespace, Rhai looks the variable up by its name.
        let hash = 0;
        let variable = (None, name, Namespace::NONE, hash);
        Expr::Variable(variable.into(), None, position)
    }

    /// `call` with other arguments.
    pub fn call(call: &FnCallExpr, arguments: impl IntoIterator<Item = Expr>) -> Box<FnCallExpr> {
        Box::new(FnCallExpr {
            namespace: call.namespace.clone(),
            name: call.name.clone(),
            hashes: call.hashes,
            args: arguments.into_iter().collect(),
            capture_parent_scope: false,
            op_token: call.op_token.clone(),
        })
    }

    /// A statement as an expression. Rhai counts no operation for the block around it.
    pub fn statement(statement: Stmt) -> Expr {
        Expr::Stmt(StmtBlock::new([statement], Position::NONE, Position::NONE).into())
    }
}

/// Whether an expression is a closure, such as `|item| item * scale`.
pub(super) fn is_closure(expression: &Expr) -> bool {
    match expression {
        Expr::DynamicConstant(value, _) => value.is_fnptr(),
        Expr::Stmt(block) => matches!(block.statements().first(), Some(Stmt::Share(_))),
        _ => false,
    }
}

impl Builder<'_, '_> {
    /// Completes a fragment. `counted` are the operations that Rhai will count for `expression`,
    /// and that the compiled code counts too.
    pub fn fragment(
        &self,
        draft: FragmentDraft,
        expression: Expr,
        counted: u64,
    ) -> Option<Fragment> {
        Some(Fragment {
            expression,
            bindings: draft.bindings,
            environment: self.environment,
            counted,
            interpreted: draft.interpreted,
        })
    }

    /// Notes for `--stats` that a fragment makes Rhai run the script's function `name`.
    pub fn note_interpreted(&self, draft: &mut FragmentDraft, name: &str, obstacle: Obstacle) {
        let functions = &self.compiler.scripts.interpreted_functions;
        draft.interpreted = Some(functions.record(name, obstacle));
    }

    /// A closure that is given to the method `method`, as a part of a fragment. The fragment is
    /// lent the variables that the closure captures.
    fn closure(
        &mut self,
        draft: &mut FragmentDraft,
        closure: &Expr,
        method: &str,
    ) -> Lowered<Expr> {
        let location = self.location(closure.position());
        let obstacle = Obstacle::new(format!("a call by `{method}`"), location);
        self.note_interpreted(draft, "a closure", obstacle);
        let mut closure = closure.clone();
        if let Expr::Stmt(block) = &mut closure
            && let Some(Stmt::Share(captured)) = block.statements_mut().first_mut()
        {
            for (variable, index) in captured.iter_mut() {
                let Some(operand) = self.variable_named(&variable.name) else {
                    return self.decline(format!("the name `{}`", variable.name), variable.pos);
                };
                draft.lend(operand, Some(&variable.name), variable.pos);
                self.function.changed.insert(operand.slot);
                // The variable is in another place than the parser has noted.
                *index = None;
            }
        }
        Ok(closure)
    }

    /// A chain such as `list[i].push(x)` in Rhai's form, with variables of `draft` for its root and
    /// for the operands of its links.
    pub fn chain_in_fragment(
        &mut self,
        draft: &mut FragmentDraft,
        root: Root,
        links: &[Link],
    ) -> Lowered<Expr> {
        // The parts between the dots and brackets. Rhai nests them to the right.
        let mut parts = vec![draft.lend(root.operand, root.name, Position::NONE)];
        for link in links {
            parts.push(self.link_in_fragment(draft, link)?);
        }
        let mut chain = parts.pop().unwrap_or_default();
        for (link, lhs) in links.iter().zip(parts).rev() {
            let sides = Box::new(BinaryExpr { lhs, rhs: chain });
            let flags = link.joint.options() & ASTFlags::NEGATED;
            chain = if link.is_index() {
                Expr::Index(sides, flags, link.joint.position())
            } else {
                Expr::Dot(sides, flags, link.joint.position())
            };
        }
        Ok(chain)
    }

    /// One link of such a chain: its property, its index, or its method call.
    fn link_in_fragment(&mut self, draft: &mut FragmentDraft, link: &Link) -> Lowered<Expr> {
        let Some(call) = link.method() else {
            return Ok(match link.operands.first() {
                Some(&Some(index)) => draft.copy(index, link.part.start_position()),
                _ => link.part.clone(),
            });
        };
        let mut arguments = Vec::new();
        for (operand, argument) in link.operands.iter().zip(&call.args) {
            arguments.push(match *operand {
                Some(operand) => draft.copy(operand, argument.position()),
                None => self.closure(draft, argument, &call.name)?,
            });
        }
        let call = FragmentDraft::call(call, arguments);
        Ok(Expr::MethodCall(call, link.part.position()))
    }
}
