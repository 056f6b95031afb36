//! Lowers *chains*, such as `this.channels[i].samples.push(x)`, to instructions.
//!
//! A chain has a *root*, here `this`, and *links*: properties, indices and method calls. Rhai first
//! evaluates all the indices and arguments, then the root, and then follows the links. Each
//! *segment*, which is the links up to and including a method call, becomes one instruction.
//!
//! A *slot* is a numbered place for a value. `count` notes the operations that Rhai would count
//! against its limit. A *fragment* is what Rhai evaluates if an instruction cannot do its work.

use std::sync::Arc;

use rhai::{BinaryExpr, Expr, OpAssignment, Position, Stmt};

use super::builder::Builder;
use super::expressions::may_change_variables;
use super::fragments::{FragmentDraft, is_closure};
use super::links::{Link, Root, operations_before_links, take_apart};
use super::names::Found;
use super::natives::builtin_named;
use super::statements::operator_of;
use super::{Lowered, Receiver};
use crate::scripted::compiler::code::{
    Action, Assignment, Builtin, BuiltinCall, Function, Operand, Path, RESULT, Role, Step,
};
use crate::scripting::Obstacle;

/// The methods of arrays that call a closure, and do not keep it.
const METHODS_WITH_CLOSURES: [&str; 16] = [
    "all",
    "dedup",
    "drain",
    "filter",
    "find",
    "find_map",
    "for_each",
    "index_of",
    "map",
    "reduce",
    "reduce_rev",
    "retain",
    "some",
    "sort",
    "sort_by",
    "zip",
];

impl Builder<'_, '_> {
    pub fn chain(&mut self, chain: &Expr) -> Lowered<Operand> {
        let (root, mut links) = take_apart(chain);
        self.evaluate_operands(root, &mut links)?;
        let mut rest = links.as_slice();
        let mut root = if self.is_element(root) {
            self.count(1);
            rest = &links[1..];
            Root::unnamed(self.member_of_element(&links[0])?)
        } else {
            self.root(root)?
        };
        while !rest.is_empty() {
            // An optional link may skip all the later ones, so Rhai gets them together.
            let method = rest.iter().position(|link| link.method().is_some());
            let length = match method {
                Some(method) if !rest.iter().any(Link::is_optional) => method + 1,
                _ => rest.len(),
            };
            root = Root::unnamed(self.segment(root, &rest[..length])?);
            rest = &rest[length..];
        }
        Ok(root.operand)
    }

    pub fn assign_to_chain(
        &mut self,
        chain: &Expr,
        assignment: &OpAssignment,
        value: Operand,
    ) -> Lowered {
        let (root, mut links) = take_apart(chain);
        if links.iter().any(|link| link.method().is_some()) {
            return self.decline("an assignment through a method", chain.position());
        }
        self.evaluate_operands(root, &mut links)?;
        let mut rest = links.as_slice();
        let root = if self.is_element(root) {
            self.count(1);
            rest = &links[1..];
            if rest.is_empty() {
                return self.assign_to_field(&links[0], assignment, value);
            }
            Root::unnamed(self.member_of_element(&links[0])?)
        } else {
            self.root(root)?
        };
        if root.operand.role != Role::Variable {
            return self.decline("an assignment to a constant", chain.position());
        }

        let mut draft = FragmentDraft::default();
        let sides = BinaryExpr {
            lhs: self.chain_in_fragment(&mut draft, root, rest)?,
            rhs: draft.copy(value, assignment.position()),
        };
        // Rhai counts the statement in place of the chain, and the assigned value as well.
        let mut counted = operations_before_links(rest) + 1;
        let mut action = Action::AskRhai;
        if let Some(path) = root.path(rest) {
            let operator = operator_of(assignment);
            let operations = rest.len() as u64 + u64::from(operator.is_some());
            self.count(operations);
            counted += operations;
            action = Action::Set(Box::new(Assignment {
                path,
                operator,
                value,
            }));
        }
        let statement = Stmt::Assignment((assignment.clone(), sides).into());
        let fragment = self.fragment(draft, FragmentDraft::statement(statement), counted);
        self.emit_to(RESULT, action, fragment);
        self.note_change(root.operand.slot);
        Ok(())
    }

    /// Whether the root of a chain is the element's own `this`, whose fields have slots.
    fn is_element(&self, root: &Expr) -> bool {
        matches!(root, Expr::ThisPtr(_)) && self.receiver == Receiver::Element
    }

    fn root<'e>(&mut self, root: &'e Expr) -> Lowered<Root<'e>> {
        let mut operand = self.value(root)?;
        let name = match root {
            Expr::Variable(variable, ..) => Some(variable.1.as_str()),
            Expr::ThisPtr(_) => None,
            // In `(this.list).push(1)` the method works on a copy.
            _ => {
                if operand.role != Role::Temporary {
                    operand = self.emit_value(Action::Load(operand), None);
                }
                None
            }
        };
        Ok(Root { operand, name })
    }

    /// Evaluates the indices and arguments of all the links.
    fn evaluate_operands(&mut self, root: &Expr, links: &mut [Link]) -> Lowered {
        // Rhai counts nothing here for a lone link that has nothing to evaluate.
        if let [only] = links {
            if only.is_index() {
                if let Some(index) = only.part.get_literal_value(None) {
                    only.operands = vec![Some(self.literal(index, only.part.position())?)];
                    return Ok(());
                }
            } else if only.method().is_none_or(|call| call.args.is_empty()) {
                return Ok(());
            }
        }
        // A variable must be copied if it could change before its link's turn comes.
        let mut may_change = may_change_variables(root);
        for (index, link) in links.iter().enumerate() {
            let is_last = index + 1 == links.len();
            may_change |= match link.method() {
                Some(call) => !is_last || call.args.iter().any(may_change_variables),
                None => may_change_variables(link.part),
            };
        }
        for link in links {
            self.count(1);
            let expressions = match link.method() {
                Some(call) => call.args.as_slice(),
                None if link.is_index() => std::slice::from_ref(link.part),
                None => &[],
            };
            for expression in expressions {
                if let Some(call) = link.method()
                    && is_closure(expression)
                    && METHODS_WITH_CLOSURES.contains(&call.name.as_str())
                {
                    link.operands.push(None);
                    continue;
                }
                let mut operand = match link.method() {
                    Some(_) => self.argument(expression)?,
                    None => self.value(expression)?,
                };
                if may_change {
                    operand = self.copy_if_variable(operand);
                }
                link.operands.push(Some(operand));
            }
        }
        Ok(())
    }

    /// The field that the first link after `this` names, or the value of the method that it calls.
    fn member_of_element(&mut self, link: &Link) -> Lowered<Operand> {
        let position = link.part.position();
        if let Some(name) = link.property() {
            self.count(1);
            let field = self.compiler.field(name);
            let slot = field.slot;
            if !field.is_declared {
                self.emit(Action::Require(slot, name.clone(), position));
            }
            return Ok(Operand::variable(slot));
        }
        let (Some(call), Some(arguments)) = (link.method(), link.values()) else {
            return self.decline("`this` as a whole", position);
        };
        self.check_callable(call, position)?;
        let Found::Script(callee) = self.find(call) else {
            return self.decline(format!("`this.{}`", call.name), position);
        };
        let function = self.compiler.function(&callee, Receiver::Element)?;
        self.count_call(&function, call);
        Ok(self.call_compiled(function, None, &arguments, position))
    }

    fn assign_to_field(
        &mut self,
        link: &Link,
        assignment: &OpAssignment,
        value: Operand,
    ) -> Lowered {
        let Some(name) = link.property() else {
            return self.decline("`this` as a whole", link.part.position());
        };
        self.count(1);
        let field = self.compiler.field(name);
        let slot = field.slot;
        if !field.is_declared && assignment.is_op_assignment() {
            self.emit(Action::Create(slot));
        }
        self.assign(Operand::variable(slot), assignment, value);
        Ok(())
    }

    /// Adds the instruction for one segment, and gives the operand that holds its value.
    fn segment(&mut self, root: Root, links: &[Link]) -> Lowered<Operand> {
        let mut draft = FragmentDraft::default();
        let mut may_change_root = false;
        for link in links {
            if let Some(call) = link.method() {
                self.check_callable(call, link.part.position())?;
                may_change_root = true;
            }
        }
        let action = match root.path(links) {
            Some(path) => Some(Action::Get(path)),
            None => self.method_action(&mut draft, root, links),
        };
        if let Some(Action::Builtin(call)) = &action {
            may_change_root = matches!(call.function, Builtin::Change(_));
        }

        // Rhai counts one operation for each link, except for the call of an empty function.
        let operations = match &action {
            None => 0,
            Some(Action::Call(call) | Action::CallOnPart(_, call)) if call.function.is_empty => {
                links.len() as u64 - 1
            }
            Some(_) => links.len() as u64,
        };
        self.count(operations);
        let expression = self.chain_in_fragment(&mut draft, root, links)?;
        let counted = operations_before_links(links) + operations;
        let fragment = self.fragment(draft, expression, counted);
        let action = action.unwrap_or(Action::AskRhai);
        if let Some(keys) = self.keys_of_entry(root, links) {
            let cache = self.compiler.cache(root.operand.slot, keys);
            let cached = self.new_label();
            self.emit(Action::JumpUnlessAbsent(cache, cached));
            self.emit_to(cache, action, fragment);
            self.place_label(cached);
            return Ok(Operand::variable(cache));
        }
        let value = self.emit_value(action, fragment);
        if may_change_root {
            self.note_change(root.operand.slot);
        }
        Ok(value)
    }

    /// The action for a segment that ends in a method call, unless only Rhai can make that call.
    fn method_action(
        &mut self,
        draft: &mut FragmentDraft,
        root: Root,
        links: &[Link],
    ) -> Option<Action> {
        let (last, leading) = links.split_last()?;
        let (call, position) = (last.method()?, last.part.position());
        let is_constant = root.operand.role == Role::Constant;
        // The path of what the method is called on, and the arguments, if compiled code has them.
        let operands = if last.is_optional() {
            None
        } else {
            root.path(leading).zip(last.values())
        };
        let location = self.location(position);

        let obstacle = match self.find(call) {
            Found::Native => {
                let (receiver, arguments) = operands?;
                let function = builtin_named(&call.name, 1 + arguments.len())?;
                // Rhai is left to refuse a change to a constant, and it counts `extract` as a change.
                let is_change = matches!(function, Builtin::Change(_)) || call.name == "extract";
                if is_constant && is_change {
                    return None;
                }
                return Some(Action::Builtin(Box::new(BuiltinCall {
                    function,
                    receiver,
                    arguments,
                })));
            }
            Found::Script(callee) => {
                let compiled = self.compiler.function(&callee, Receiver::Value);
                match (compiled, operands) {
                    (Ok(function), Some((path, arguments))) if !is_constant => {
                        return Some(self.method_call(function, root, path, &arguments, position));
                    }
                    (Ok(_), _) => Obstacle::new("a call on a constant, or after `?.`", location),
                    (Err(obstacle), _) => obstacle,
                }
            }
            Found::Unknown => Obstacle::new("a declaration for one type", location),
        };
        self.note_interpreted(draft, &call.name, obstacle);
        None
    }

    /// The call of a compiled function as a method of the value at `path`, which begins at `root`.
    fn method_call(
        &mut self,
        function: Arc<Function>,
        root: Root,
        path: Path,
        arguments: &[Operand],
        position: Position,
    ) -> Action {
        if path.steps.is_empty() {
            let call = self.script_call(function, Some(root.operand), arguments, position);
            return Action::Call(call.into());
        }
        let mut call = self.script_call(function, None, arguments, position);
        // An argument may be the root itself, which cannot be lent while the method has its part.
        call.passed.append(&mut call.lent);
        Action::CallOnPart(path.into(), call.into())
    }

    /// For an entry such as `this.options.gain`, the keys that lead to it from the field. Such an
    /// entry is looked up once, and is then cached in a slot until the field changes.
    fn keys_of_entry(&self, root: Root, links: &[Link]) -> Option<Vec<String>> {
        if !self.compiler.map_fields.contains(&root.operand.slot) {
            return None;
        }
        let key = |link: &Link| match link.step()? {
            Step::Property(name) => Some(name.to_string()),
            Step::Index(_) => None,
        };
        links.iter().map(key).collect()
    }
}
