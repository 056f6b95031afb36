//! *Shortcuts*: a second, quicker form of the instructions that work only on numbers and flags.
//!
//! Most of a device's functions do no more than pick some bits out of an address or a field, and
//! compare or store them. A shortcut can stand for several instructions, as for all of
//! `if (address >> 3) & 7 == 1`. The loop that runs shortcuts needs nothing but the *slots*, which
//! hold the element's fields and its functions' variables. So a call that consists only of
//! shortcuts is spared all the preparation that ports, errors and Rhai need.
//!
//! Each instruction has a shortcut at the same index. One that cannot be taken, perhaps because a
//! value has another type or would overflow, changes nothing. Its instruction is then run instead.

use std::cmp::Ordering;
use std::hint::cold_path;

use rhai::{Array, Dynamic, FLOAT, INT};

use super::code::Slot;
use super::value::{Scalar, SlotValue};

/// The mask of an operand that is used as it is.
pub const ALL_BITS: INT = -1;

/// What a shortcut does. The comments name the fields of [`Shortcut`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Opcode {
    /// The instruction has no shortcut.
    Missing,
    /// Goes to `target`.
    Jump,
    /// Copies `left` to `to`.
    Load,
    /// Ends the function with the value `left`.
    Return,
    // Each of these puts `left` and `right`, combined, in `to`.
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
    /// Puts in `to` whether the order of `left` and `right` is among `orders`.
    Compare,
    /// Goes to `target` if the order of `left` and `right` is among `orders`.
    JumpOnOrder,
    JumpIfTrue,
    JumpIfFalse,
    JumpUnlessAbsent,
    /// Copies `left` to `to`, and goes to its entry in the table that begins at `target`.
    Switch,
    /// Puts the item `left` of the array `right` in `to`.
    Item,
    /// A round of a loop over integers: if `left` is below `right`, it is copied to `to` and
    /// advanced, and the code goes to `target`.
    Next,
}

impl Opcode {
    /// Whether the code may go on anywhere else than with the following instruction.
    pub fn may_jump(self) -> bool {
        matches!(
            self,
            Self::Jump
                | Self::Return
                | Self::JumpOnOrder
                | Self::JumpIfTrue
                | Self::JumpIfFalse
                | Self::JumpUnlessAbsent
                | Self::Switch
                | Self::Next
        )
    }
}

#[derive(Clone, Copy)]
pub struct Shortcut {
    pub opcode: Opcode,
    /// The number of instructions that it stands for, leaving out any jumps and returns after them.
    pub span: u8,
    /// For a comparison: the orders of its operands in which it holds, as bits of [`order_bit`].
    pub orders: u8,
    /// An integer in `left` is shifted right by this, and then masked with `mask`, before its use.
    pub shift: u8,
    pub mask: INT,
    /// The operations that Rhai would count for its instructions.
    pub operations: u32,
    /// The slot of the first operand.
    pub left: u32,
    /// The slot of the second operand.
    pub right: u32,
    /// The slot for the result.
    pub to: u32,
    /// The instruction to jump to. For [`Opcode::Switch`], an index into [`Shortcuts::tables`].
    pub target: u32,
    /// The instruction that comes next unless it jumps, or [`RETURN_UNIT`].
    pub following: u32,
}

/// In place of the index of an instruction: the function ends here, with the value `()`.
pub const RETURN_UNIT: u32 = u32::MAX;

/// The shortcuts of one function.
#[derive(Default)]
pub struct Shortcuts {
    pub list: Vec<Shortcut>,
    /// For each `switch`: the instructions to which the first [`TABLE_LENGTH`] integers lead.
    pub tables: Vec<u32>,
}

/// A `switch` finds the case of an integer from 0 up to this in a table.
pub const TABLE_LENGTH: usize = 256;

/// How far a function has got.
#[derive(Clone, Copy)]
pub struct Progress {
    /// The index of the next instruction, or [`Progress::RETURNED`].
    pub next: usize,
    /// The operations that Rhai would have counted since the kernel's call.
    pub operations: u64,
}

impl Progress {
    const RETURNED: usize = RETURN_UNIT as usize - 1;

    #[inline]
    pub fn has_returned(self) -> bool {
        self.next == Self::RETURNED
    }
}

#[inline(always)]
pub fn order_bit(order: Ordering) -> u8 {
    1 << (order as i8 + 1)
}

impl Shortcuts {
    /// Takes shortcuts until the function returns its value in `result`, or the next shortcut cannot
    /// be taken, or it would bring the count of operations above `max_operations`.
    #[inline(never)]
    pub fn run(
        &self,
        slots: &mut [SlotValue],
        constants: &[Dynamic],
        mut progress: Progress,
        max_operations: u64,
        result: Slot,
    ) -> Progress {
        while let Some(shortcut) = self.list.get(progress.next) {
            let operations = progress.operations + u64::from(shortcut.operations);
            if operations > max_operations {
                break;
            }
            let Some(next) = self.take(shortcut, slots, constants, result) else {
                break;
            };
            progress = Progress { next, operations };
        }
        if progress.next == RETURN_UNIT as usize {
            slots[result] = SlotValue::Unit;
            progress.next = Progress::RETURNED;
        }
        progress
    }

    /// Takes one shortcut if it can, and gives the index of the next.
    #[inline(always)]
    fn take(
        &self,
        shortcut: &Shortcut,
        slots: &mut [SlotValue],
        constants: &[Dynamic],
        result: Slot,
    ) -> Option<usize> {
        let to = shortcut.to as Slot;
        let following = shortcut.following as usize;
        let jump_if = |condition: bool| {
            if condition {
                return Some(shortcut.target as usize);
            }
            // This makes the host's code branch. With a conditional move, the host could not start
            // on the next shortcut until this one is done.
            cold_path();
            Some(following)
        };
        let shift = |count: INT| u32::try_from(count).ok();
        match shortcut.opcode {
            Opcode::Missing => return None,
            Opcode::Jump => return jump_if(true),
            Opcode::Load => shortcut.copy_left(slots, to)?,
            Opcode::Return => {
                shortcut.copy_left(slots, result)?;
                return Some(Progress::RETURNED);
            }
            Opcode::Add => shortcut.on_numbers(slots, INT::checked_add, |x, y| x + y)?,
            Opcode::Subtract => shortcut.on_numbers(slots, INT::checked_sub, |x, y| x - y)?,
            Opcode::Multiply => shortcut.on_numbers(slots, INT::checked_mul, |x, y| x * y)?,
            Opcode::Divide => shortcut.on_numbers(slots, INT::checked_div, |x, y| x / y)?,
            Opcode::Remainder => shortcut.on_integers(slots, INT::checked_rem)?,
            Opcode::ShiftLeft => shortcut.on_integers(slots, |x, y| x.checked_shl(shift(y)?))?,
            Opcode::ShiftRight => shortcut.on_integers(slots, |x, y| x.checked_shr(shift(y)?))?,
            Opcode::And => shortcut.on_integers(slots, |x, y| Some(x & y))?,
            Opcode::Or => shortcut.on_integers(slots, |x, y| Some(x | y))?,
            Opcode::Xor => shortcut.on_integers(slots, |x, y| Some(x ^ y))?,
            Opcode::Compare => store(slots, to, Scalar::Flag(shortcut.is_in_order(slots)?))?,
            Opcode::JumpOnOrder => return jump_if(shortcut.is_in_order(slots)?),
            Opcode::JumpIfTrue => return jump_if(flag(slots, shortcut.left)?),
            Opcode::JumpIfFalse => return jump_if(!flag(slots, shortcut.left)?),
            Opcode::JumpUnlessAbsent => {
                let cache = slots.get(shortcut.left as Slot)?;
                return jump_if(!matches!(cache, SlotValue::Absent));
            }
            Opcode::Switch => {
                let value = shortcut.left_integer(slots)?;
                let index = usize::try_from(value).ok().filter(|&i| i < TABLE_LENGTH)?;
                let target = *self.tables.get(shortcut.target as usize + index)?;
                store(slots, to, Scalar::Integer(value))?;
                return Some(target as usize);
            }
            Opcode::Item => {
                let index = usize::try_from(shortcut.left_integer(slots)?).ok()?;
                let array = slots.get(shortcut.right as Slot)?.object(constants)?;
                match number_at(array, index)? {
                    Scalar::Integer(integer) => store(slots, to, Scalar::Integer(integer))?,
                    other => store(slots, to, other)?,
                }
            }
            Opcode::Next => {
                let next = integer(slots, shortcut.left)?;
                if next >= integer(slots, shortcut.right)? {
                    return Some(following);
                }
                store(slots, to, Scalar::Integer(next))?;
                store(slots, shortcut.left as Slot, Scalar::Integer(next + 1))?;
                return jump_if(true);
            }
        }
        Some(following)
    }
}

impl Shortcut {
    #[inline(always)]
    fn left_integer(&self, slots: &[SlotValue]) -> Option<INT> {
        Some(integer(slots, self.left)?.wrapping_shr(self.shift.into()) & self.mask)
    }

    /// Whether `left` is used as it is, and so need not be an integer.
    #[inline(always)]
    fn is_left_whole(&self) -> bool {
        self.span == 1
    }

    #[inline(always)]
    fn copy_left(&self, slots: &mut [SlotValue], to: Slot) -> Option<()> {
        if let Some(integer) = self.left_integer(slots) {
            return store(slots, to, Scalar::Integer(integer));
        }
        match *slots.get(self.left as Slot)? {
            _ if !self.is_left_whole() => None,
            SlotValue::Unit => slots.get_mut(to)?.try_replace(SlotValue::Unit),
            SlotValue::Real(real) => store(slots, to, Scalar::Real(real)),
            SlotValue::Flag(flag) => store(slots, to, Scalar::Flag(flag)),
            SlotValue::Constant(index) => {
                slots.get_mut(to)?.try_replace(SlotValue::Constant(index))
            }
            _ => None,
        }
    }

    #[inline(always)]
    fn on_integers(
        &self,
        slots: &mut [SlotValue],
        operator: impl Fn(INT, INT) -> Option<INT>,
    ) -> Option<()> {
        let result = operator(self.left_integer(slots)?, integer(slots, self.right)?)?;
        store(slots, self.to as Slot, Scalar::Integer(result))
    }

    #[inline(always)]
    fn on_numbers(
        &self,
        slots: &mut [SlotValue],
        on_integers: impl Fn(INT, INT) -> Option<INT>,
        on_reals: impl Fn(FLOAT, FLOAT) -> FLOAT,
    ) -> Option<()> {
        use SlotValue::{Integer, Real};
        let result = match (
            slots.get(self.left as Slot)?,
            slots.get(self.right as Slot)?,
        ) {
            (Integer(_), Integer(_)) => return self.on_integers(slots, on_integers),
            _ if !self.is_left_whole() => return None,
            (&Real(left), &Real(right)) => on_reals(left, right),
            (&Real(left), &Integer(right)) => on_reals(left, right as FLOAT),
            // Rhai counts one more operation for `integer += real`.
            (&Integer(left), &Real(right)) if self.to != self.left => {
                on_reals(left as FLOAT, right)
            }
            _ => return None,
        };
        // The sign of a NaN depends on the order in which the host's code takes the operands.
        if result.is_nan() {
            return None;
        }
        store(slots, self.to as Slot, Scalar::Real(result))
    }

    #[inline(always)]
    fn is_in_order(&self, slots: &[SlotValue]) -> Option<bool> {
        let order = self.left_integer(slots)?.cmp(&integer(slots, self.right)?);
        Some(self.orders & order_bit(order) != 0)
    }
}

#[inline(always)]
fn integer(slots: &[SlotValue], slot: u32) -> Option<INT> {
    match *slots.get(slot as Slot)? {
        SlotValue::Integer(integer) => Some(integer),
        _ => None,
    }
}

#[inline(always)]
fn flag(slots: &[SlotValue], slot: u32) -> Option<bool> {
    match *slots.get(slot as Slot)? {
        SlotValue::Flag(flag) => Some(flag),
        _ => None,
    }
}

#[inline(always)]
fn store(slots: &mut [SlotValue], to: Slot, value: Scalar) -> Option<()> {
    slots.get_mut(to)?.try_replace(value.into())
}

/// An item of an array, if it is a number.
#[inline(always)]
fn number_at(array: &Dynamic, index: usize) -> Option<Scalar> {
    // The test spares the code that would lock a value which closures share.
    if array.is_shared() {
        return None;
    }
    Scalar::number_of(array.read_lock::<Array>()?.get(index)?)
}
