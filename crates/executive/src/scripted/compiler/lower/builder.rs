//! The state of one function while it is being lowered to instructions: its code so far, its
//! variables, and its *slots*, the numbered places that hold its values.
//!
//! Rhai counts *operations* against a limit: roughly one for each statement, expression and call.
//! The builder adds them up as it passes them, and the next instruction counts them at run time.

use std::collections::BTreeSet;
use std::mem;

use flatsat_base::SourceLocation;
use rhai::{Dynamic, ImmutableString, Position};

use super::names::Callee;
use super::shortcuts::shortcuts_of;
use super::{Compiler, Lowered, Receiver, statements_of};
use crate::scripted::compiler::code::{
    Action, Builtin, Fragment, Function, Instruction, Label, Operand, RESULT, Role, Slot,
};
use crate::scripted::compiler::shortcuts::Shortcuts;
use crate::scripted::compiler::value::SlotValue;
use crate::scripting::Obstacle;

/// Where the value of an expression or a statement goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Destination {
    Discarded,
    Slot(Slot),
    /// It is the function's value.
    Returned,
}

/// A loop that `break` and `continue` can refer to.
#[derive(Clone, Copy)]
pub(super) struct Loop {
    pub next_round: Label,
    pub end: Label,
    pub destination: Destination,
}

/// How many slots and variables were in use when a block or a statement began.
#[derive(Clone, Copy)]
pub(super) struct ScopeStart {
    slots_in_use: usize,
    variables: usize,
}

pub(super) struct Builder<'a, 'b> {
    pub compiler: &'a mut Compiler<'b>,
    callee: &'a Callee,
    pub receiver: Receiver,
    /// The index of the set of functions, imports and constants that is in reach.
    pub environment: usize,
    pub function: Function,
    /// The variables in reach, with the innermost last.
    variables: Vec<(ImmutableString, Operand)>,
    /// The slots of the function's frame are used like a stack, of this height.
    slots_in_use: usize,
    pub loops: Vec<Loop>,
    /// The operations that have been passed since the last instruction.
    uncounted: u64,
}

impl<'a, 'b> Builder<'a, 'b> {
    pub fn new(compiler: &'a mut Compiler<'b>, callee: &'a Callee, receiver: Receiver) -> Self {
        Self {
            compiler,
            callee,
            receiver,
            environment: callee.environment,
            function: Function {
                name: callee.definition.name.clone(),
                source: callee.source.clone(),
                is_empty: false,
                code: Vec::new(),
                shortcuts: Shortcuts::default(),
                labels: Vec::new(),
                parameters: Vec::new(),
                receiver: None,
                frame: Vec::new(),
                changed: BTreeSet::new(),
            },
            variables: Vec::new(),
            slots_in_use: 0,
            loops: Vec::new(),
            uncounted: 0,
        }
    }

    pub fn build(mut self) -> Lowered<Function> {
        let definition = &self.callee.definition;
        if self.receiver == Receiver::Value {
            self.function.receiver = Some(self.allocate());
        }
        for name in &definition.params {
            let slot = self.allocate();
            self.function.parameters.push(slot);
            self.declare(name, Operand::variable(slot));
        }
        let statements = statements_of(definition);
        self.function.is_empty = statements.is_empty();
        self.block(&statements, Destination::Returned)?;
        self.function.shortcuts = shortcuts_of(&self.function, &self.compiler.first_values);
        Ok(self.function)
    }

    pub fn location(&self, position: Position) -> Option<SourceLocation> {
        Some(SourceLocation {
            file: self.function.source.as_str().into(),
            line: position.line()?,
        })
    }

    /// Leaves the whole function to Rhai, because of a construct at `position`.
    pub fn decline<T>(&self, construct: impl Into<String>, position: Position) -> Lowered<T> {
        Err(Obstacle::new(construct, self.location(position)))
    }

    /// A slot that is free until the block or statement that is being lowered ends.
    pub fn allocate(&mut self) -> Slot {
        if self.slots_in_use == self.function.frame.len() {
            let slot = self.compiler.new_slot(SlotValue::Unit);
            self.function.frame.push(slot);
        }
        self.slots_in_use += 1;
        self.function.frame[self.slots_in_use - 1]
    }

    pub fn begin_scope(&self) -> ScopeStart {
        ScopeStart {
            slots_in_use: self.slots_in_use,
            variables: self.variables.len(),
        }
    }

    /// Gives up the slots and variables that have been added since `scope` began.
    pub fn end_scope(&mut self, scope: ScopeStart) {
        self.slots_in_use = scope.slots_in_use;
        self.variables.truncate(scope.variables);
    }

    pub fn declare(&mut self, name: &ImmutableString, operand: Operand) {
        self.variables.push((name.clone(), operand));
    }

    pub fn variable_named(&self, name: &str) -> Option<Operand> {
        let (_, operand) = self.variables.iter().rfind(|(known, _)| known == name)?;
        Some(*operand)
    }

    /// The operand for a value that is known now.
    pub fn constant(&mut self, value: Dynamic, role: Role) -> Operand {
        let slot = self.compiler.constant_slot(value);
        Operand { slot, role }
    }

    /// Notes operations that Rhai would count at this point. The next instruction counts them.
    pub fn count(&mut self, operations: u64) {
        self.uncounted += operations;
    }

    /// Adds an instruction that has no result.
    pub fn emit(&mut self, action: Action) {
        self.emit_to(RESULT, action, None);
    }

    pub fn emit_to(&mut self, to: Slot, action: Action, fragment: Option<Fragment>) {
        self.function.code.push(Instruction {
            action,
            to,
            has_temporary_result: false,
            operations: mem::take(&mut self.uncounted),
            fragment: fragment.map(Box::new),
        });
    }

    /// Adds an instruction, and gives the operand that holds its result.
    pub fn emit_value(&mut self, action: Action, fragment: Option<Fragment>) -> Operand {
        let to = self.allocate();
        self.emit_to(to, action, fragment);
        if let Some(instruction) = self.function.code.last_mut() {
            instruction.has_temporary_result = true;
        }
        Operand::temporary(to)
    }

    pub fn new_label(&mut self) -> Label {
        self.function.labels.push(usize::MAX);
        self.function.labels.len() - 1
    }

    /// Makes a label stand for the next instruction.
    pub fn place_label(&mut self, label: Label) {
        // A jump to the label must not count the operations of the code that runs into it.
        if self.uncounted > 0 {
            self.emit(Action::Jump(label));
        }
        self.function.labels[label] = self.function.code.len();
    }

    /// Notes that the code may change the value in a slot.
    pub fn note_change(&mut self, slot: Slot) {
        self.function.changed.insert(slot);
        if self.compiler.map_fields.contains(&slot) {
            self.emit(Action::ForgetEntries(slot));
        }
    }

    /// Adds any instruction that is needed to bring a value to its destination.
    pub fn deliver(&mut self, mut value: Operand, destination: Destination) {
        match destination {
            Destination::Discarded => {}
            Destination::Slot(to) => self.store(to, value),
            Destination::Returned => {
                // A local variable is no longer needed, so it is moved. A parameter may only have
                // been lent, and a constant must be copied to lose Rhai's read-only mark.
                let function = &self.function;
                if value.role == Role::Variable
                    && function.frame.contains(&value.slot)
                    && !function.parameters.contains(&value.slot)
                    && function.receiver != Some(value.slot)
                {
                    value.role = Role::Temporary;
                }
                self.emit(Action::Return(value));
            }
        }
    }

    pub fn deliver_unit(&mut self, destination: Destination) {
        if destination != Destination::Discarded {
            let unit = self.constant(Dynamic::UNIT, Role::Literal);
            self.deliver(unit, destination);
        }
    }

    /// Puts a value in the slot `to`. If the last instruction has just made the value, that
    /// instruction is changed to write to `to`, and none is added.
    pub fn store(&mut self, to: Slot, value: Operand) {
        let function = &mut self.function;
        let is_jumped_to = function.labels.contains(&function.code.len());
        if value.role == Role::Temporary
            && !is_jumped_to
            && let Some(last) = function.code.last_mut()
            && last.to == value.slot
            && (self.uncounted == 0 || has_no_effect(&last.action))
        {
            last.to = to;
            last.has_temporary_result = false;
            last.operations += mem::take(&mut self.uncounted);
        } else {
            self.emit_to(to, Action::Load(value), None);
        }
    }

    /// A copy of a variable's present value, for use after code that may change the variable.
    pub fn copy_if_variable(&mut self, operand: Operand) -> Operand {
        if operand.role != Role::Variable {
            return operand;
        }
        self.emit_value(Action::Load(operand), None)
    }
}

/// Whether an action only computes a value, so that nobody can tell if the operations that follow
/// it are counted before it.
fn has_no_effect(action: &Action) -> bool {
    match action {
        Action::Binary { .. } | Action::Negate(_) | Action::Not(_) | Action::Get(_) => true,
        Action::Builtin(call) => !matches!(call.function, Builtin::Change(_)),
        _ => false,
    }
}
