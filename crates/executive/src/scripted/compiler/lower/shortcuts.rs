//! Finds the *shortcuts* of a function's instructions: the quicker forms of those that work only on
//! numbers and flags.
//!
//! A shortcut may stand for the instructions that follow its own as well, if each hands its result
//! straight to the next. Those keep their own shortcuts, for when the code jumps to one of them or
//! runs it singly. A *slot* is a numbered place for a value.

use std::cmp::Ordering::{Equal, Greater, Less};

use rhai::INT;

use crate::scripted::compiler::code::{Action, Function, Instruction, Operator, Role, Slot, Step};
use crate::scripted::compiler::shortcuts::{
    ALL_BITS, Opcode, RETURN_UNIT, Shortcut, Shortcuts, order_bit,
};
use crate::scripted::compiler::value::SlotValue;

/// `first_values` is what each slot holds in a new element. An integer there is a constant.
pub(super) fn shortcuts_of(function: &Function, first_values: &[SlotValue]) -> Shortcuts {
    let mut finder = ShortcutFinder {
        function,
        first_values,
        tables: Vec::new(),
    };
    let mut list = Vec::new();
    for start in 0..function.code.len() {
        let shortcut = finder.shortcut_for(&function.code[start..]);
        let shortcut = shortcut.and_then(|shortcut| finder.with_successor(shortcut, start));
        list.push(shortcut.unwrap_or(MISSING));
    }
    let tables = finder.tables;
    Shortcuts { list, tables }
}

const MISSING: Shortcut = Shortcut {
    opcode: Opcode::Missing,
    span: 1,
    orders: 0,
    shift: 0,
    mask: ALL_BITS,
    operations: 0,
    left: 0,
    right: 0,
    to: 0,
    target: 0,
    following: 0,
};

struct ShortcutFinder<'a> {
    function: &'a Function,
    first_values: &'a [SlotValue],
    tables: Vec<u32>,
}

/// A slot or an index as shortcuts hold it.
fn narrow(number: usize) -> Option<u32> {
    number.try_into().ok()
}

/// Whether the result of `first` goes to the slot `read` of the next instruction, and nowhere else.
fn feeds(first: &Instruction, read: u32) -> bool {
    first.has_temporary_result && first.to == read as Slot
}

impl ShortcutFinder<'_> {
    /// Sets `following` in the shortcut of the instruction `start`. If a jump or the return of `()`
    /// comes next, and the shortcut cannot jump itself, then it does the work of that instruction too.
    fn with_successor(&self, mut shortcut: Shortcut, start: usize) -> Option<Shortcut> {
        let following = start + usize::from(shortcut.span);
        shortcut.following = narrow(following)?;
        let Some(successor) = self.function.code.get(following) else {
            return Some(shortcut);
        };
        if shortcut.opcode.may_jump() {
            return Some(shortcut);
        }
        shortcut.following = match successor.action {
            Action::Jump(label) => narrow(self.function.labels[label])?,
            Action::Return(value)
                if value.role == Role::Literal
                    && matches!(self.first_values[value.slot], SlotValue::Unit) =>
            {
                RETURN_UNIT
            }
            _ => return Some(shortcut),
        };
        let operations = u64::from(shortcut.operations) + successor.operations;
        shortcut.operations = operations.try_into().ok()?;
        Some(shortcut)
    }

    /// The shortcut for the first instruction of `code`.
    fn shortcut_for(&mut self, code: &[Instruction]) -> Option<Shortcut> {
        let Some(selection) = self.bit_selection(code) else {
            return self.with_branch(code);
        };
        // The selected bits become the left operand of what follows, if that uses them.
        let (selecting, rest) = code.split_at(selection.span.into());
        match self.with_branch(rest) {
            Some(user)
                if feeds(selecting.last()?, user.left)
                    && !matches!(
                        user.opcode,
                        Opcode::Jump | Opcode::JumpIfTrue | Opcode::JumpIfFalse
                    ) =>
            {
                Some(Shortcut {
                    left: selection.left,
                    shift: selection.shift,
                    mask: selection.mask,
                    span: selection.span + user.span,
                    operations: selection.operations.checked_add(user.operations)?,
                    ..user
                })
            }
            _ if selection.span > 1 => Some(selection),
            _ => self.with_branch(code),
        }
    }

    /// The shortcut for `x >> constant`, `x & constant` or `(x >> constant) & constant`, if `code`
    /// begins with one of those.
    fn bit_selection(&self, code: &[Instruction]) -> Option<Shortcut> {
        let first = code.first()?;
        let mut selection = Shortcut {
            opcode: Opcode::Load,
            operations: first.operations.try_into().ok()?,
            to: narrow(first.to)?,
            ..MISSING
        };
        if let Some((left, mask)) = self.with_constant(first, Operator::And) {
            return Some(Shortcut {
                left,
                mask,
                ..selection
            });
        }
        let (left, shift) = self.with_constant(first, Operator::ShiftRight)?;
        selection.left = left;
        if !(0..INT::BITS.into()).contains(&shift) {
            return None;
        }
        selection.shift = shift as u8;
        if let Some(second) = code.get(1)
            && let Some((shifted, mask)) = self.with_constant(second, Operator::And)
            && feeds(first, shifted)
        {
            selection.mask = mask;
            selection.span = 2;
            selection.to = narrow(second.to)?;
            selection.operations = (first.operations + second.operations).try_into().ok()?;
        }
        Some(selection)
    }

    /// The left operand and the constant, if an instruction applies `wanted` to those two.
    fn with_constant(&self, instruction: &Instruction, wanted: Operator) -> Option<(u32, INT)> {
        if let Action::Binary {
            operator,
            left,
            right,
        } = instruction.action
            && operator == wanted
            && let SlotValue::Integer(constant) = self.first_values[right]
        {
            return Some((narrow(left)?, constant));
        }
        None
    }

    /// The shortcut for the first instruction of `code`, together with any jump on its result.
    fn with_branch(&mut self, code: &[Instruction]) -> Option<Shortcut> {
        let first = code.first()?;
        let mut shortcut = self.for_one_instruction(first)?;
        if shortcut.opcode == Opcode::Compare
            && let Some(second) = code.get(1)
            && let Action::Branch {
                condition,
                when,
                target,
                ..
            } = second.action
            && feeds(first, narrow(condition)?)
        {
            shortcut.opcode = Opcode::JumpOnOrder;
            shortcut.span = 2;
            shortcut.target = narrow(self.function.labels[target])?;
            shortcut.operations = (first.operations + second.operations).try_into().ok()?;
            if !when {
                shortcut.orders = !shortcut.orders;
            }
        }
        Some(shortcut)
    }

    fn for_one_instruction(&mut self, instruction: &Instruction) -> Option<Shortcut> {
        let labels = &self.function.labels;
        let to = narrow(instruction.to)?;
        let operations = instruction.operations.try_into().ok()?;
        let with_operands = |opcode, left: Slot, right: Slot| {
            Some(Shortcut {
                opcode,
                left: narrow(left)?,
                right: narrow(right)?,
                to,
                operations,
                ..MISSING
            })
        };
        let with_operand = |opcode, left: Slot| with_operands(opcode, left, left);
        let going_to = |shortcut: Shortcut, target: usize| {
            let target = narrow(target)?;
            Some(Shortcut { target, ..shortcut })
        };
        let binary = |operator, left, right| {
            let (opcode, orders) = opcode_of(operator)?;
            Some(Shortcut {
                orders,
                ..with_operands(opcode, left, right)?
            })
        };
        match instruction.action {
            Action::Load(operand) => with_operand(Opcode::Load, operand.slot),
            Action::Return(operand) => with_operand(Opcode::Return, operand.slot),
            Action::Binary {
                operator,
                left,
                right,
            } => binary(operator, left, right),
            Action::Update {
                operator,
                target,
                value,
            } => Some(Shortcut {
                to: narrow(target)?,
                ..binary(operator, target, value)?
            }),
            Action::Get(ref path) => match path.steps[..] {
                [Step::Index(index)] => with_operands(Opcode::Item, index, path.root),
                _ => None,
            },
            Action::Jump(label) => {
                going_to(with_operand(Opcode::Jump, instruction.to)?, labels[label])
            }
            Action::Branch {
                condition,
                when,
                target,
                ..
            } => {
                let opcode = if when {
                    Opcode::JumpIfTrue
                } else {
                    Opcode::JumpIfFalse
                };
                going_to(with_operand(opcode, condition)?, labels[target])
            }
            Action::JumpUnlessAbsent(cache, label) => going_to(
                with_operand(Opcode::JumpUnlessAbsent, cache)?,
                labels[label],
            ),
            Action::Next(iteration, body, _) => {
                let next = with_operands(Opcode::Next, iteration.cursor, iteration.source)?;
                going_to(next, labels[body])
            }
            Action::Switch(value, ref cases) => {
                let table = self.tables.len();
                for &label in &cases.by_small_integer {
                    self.tables.push(narrow(labels[label])?);
                }
                // The code for ranges and guards will look for the value in its own slot.
                let switch = Shortcut {
                    to: narrow(value)?,
                    ..with_operand(Opcode::Switch, value)?
                };
                going_to(switch, table)
            }
            _ => None,
        }
    }
}

/// The opcode for an operator, and for a comparison the orders in which it is true.
fn opcode_of(operator: Operator) -> Option<(Opcode, u8)> {
    let opcode = match operator {
        Operator::Add => Opcode::Add,
        Operator::Subtract => Opcode::Subtract,
        Operator::Multiply => Opcode::Multiply,
        Operator::Divide => Opcode::Divide,
        Operator::Remainder => Opcode::Remainder,
        Operator::ShiftLeft => Opcode::ShiftLeft,
        Operator::ShiftRight => Opcode::ShiftRight,
        Operator::And => Opcode::And,
        Operator::Or => Opcode::Or,
        Operator::Xor => Opcode::Xor,
        Operator::Power => return None,
        Operator::Equal => return Some((Opcode::Compare, order_bit(Equal))),
        Operator::NotEqual => return Some((Opcode::Compare, !order_bit(Equal))),
        Operator::Less => return Some((Opcode::Compare, order_bit(Less))),
        Operator::GreaterOrEqual => return Some((Opcode::Compare, !order_bit(Less))),
        Operator::Greater => return Some((Opcode::Compare, order_bit(Greater))),
        Operator::LessOrEqual => return Some((Opcode::Compare, !order_bit(Greater))),
    };
    Some((opcode, 0))
}
