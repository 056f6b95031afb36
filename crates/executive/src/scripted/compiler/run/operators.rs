//! Rhai's operators, as compiled code carries them out on *slots*, the places that hold its values.
//!
//! Each function gives `None` for an overflow, and for operands of rare types. Rhai then evaluates
//! the operator itself, and raises any error.

use std::fmt::Write;

use rhai::{Array, FLOAT, INT, Identifier, ImmutableString};

use super::Run;
use crate::scripted::compiler::code::{Operator, Slot};
use crate::scripted::compiler::value::{Scalar, SlotValue};

/// Longer interpolated strings are left to Rhai, which checks its limit of memory after each piece.
const MAX_INTERPOLATED_BYTES: usize = 1 << 16;

#[inline(always)]
fn on_integers(operator: Operator, left: INT, right: INT) -> Option<Scalar> {
    let integer = match operator {
        Operator::Add => left.checked_add(right)?,
        Operator::Subtract => left.checked_sub(right)?,
        Operator::Multiply => left.checked_mul(right)?,
        Operator::Divide => left.checked_div(right)?,
        Operator::Remainder => left.checked_rem(right)?,
        Operator::Power => left.checked_pow(right.try_into().ok()?)?,
        Operator::ShiftLeft => left.checked_shl(right.try_into().ok()?)?,
        Operator::ShiftRight => left.checked_shr(right.try_into().ok()?)?,
        Operator::And => left & right,
        Operator::Or => left | right,
        Operator::Xor => left ^ right,
        Operator::Equal => return Some(Scalar::Flag(left == right)),
        Operator::NotEqual => return Some(Scalar::Flag(left != right)),
        Operator::Less => return Some(Scalar::Flag(left < right)),
        Operator::LessOrEqual => return Some(Scalar::Flag(left <= right)),
        Operator::Greater => return Some(Scalar::Flag(left > right)),
        Operator::GreaterOrEqual => return Some(Scalar::Flag(left >= right)),
    };
    Some(Scalar::Integer(integer))
}

#[inline(always)]
fn on_reals(operator: Operator, left: FLOAT, right: FLOAT) -> Option<Scalar> {
    let real = match operator {
        Operator::Add => left + right,
        Operator::Subtract => left - right,
        Operator::Multiply => left * right,
        Operator::Divide => left / right,
        Operator::Remainder => left % right,
        Operator::Power => libm::pow(left, right),
        _ => return compare_reals(operator, left, right).map(Scalar::Flag),
    };
    // The sign of a NaN depends on the order in which the host's code takes the operands.
    (!real.is_nan()).then_some(Scalar::Real(real))
}

/// Rhai takes floats for equal if their relative difference is at most `FLOAT::EPSILON`.
#[inline]
fn compare_reals(operator: Operator, left: FLOAT, right: FLOAT) -> Option<bool> {
    let scale = if left * right == 0.0 {
        1.0
    } else {
        left.abs().max(right.abs())
    };
    if scale == 0.0 {
        return None;
    }
    let excess = (left - right) / scale;
    Some(match operator {
        Operator::Equal => excess.abs() <= FLOAT::EPSILON,
        Operator::NotEqual => excess.abs() > FLOAT::EPSILON,
        Operator::Greater => excess > FLOAT::EPSILON,
        Operator::GreaterOrEqual => excess > -FLOAT::EPSILON,
        Operator::Less => excess < -FLOAT::EPSILON,
        Operator::LessOrEqual => excess < FLOAT::EPSILON,
        _ => return None,
    })
}

/// The result of `==` or `!=` on operands that are equal or not, and `None` for other operators.
fn equality(operator: Operator, are_equal: bool) -> Option<Scalar> {
    match operator {
        Operator::Equal => Some(Scalar::Flag(are_equal)),
        Operator::NotEqual => Some(Scalar::Flag(!are_equal)),
        _ => None,
    }
}

#[inline(always)]
pub(super) fn on_scalars(
    operator: Operator,
    left: &SlotValue,
    right: &SlotValue,
) -> Option<Scalar> {
    use SlotValue::{Flag, Integer, Real, Unit};
    if let (&Integer(left), &Integer(right)) = (left, right) {
        return on_integers(operator, left, right);
    }
    let (left, right) = match (left, right) {
        (&Real(left), &Real(right)) => (left, right),
        (&Real(left), &Integer(right)) => (left, right as FLOAT),
        (&Integer(left), &Real(right)) => (left as FLOAT, right),
        (&Flag(left), &Flag(right)) => {
            return match operator {
                Operator::And => Some(Scalar::Flag(left & right)),
                Operator::Or => Some(Scalar::Flag(left | right)),
                Operator::Xor => Some(Scalar::Flag(left ^ right)),
                _ => equality(operator, left == right),
            };
        }
        (&Integer(integer), &Flag(flag)) | (&Flag(flag), &Integer(integer)) => {
            return equality(operator, integer == INT::from(flag));
        }
        (Unit, Unit) => return equality(operator, true),
        (Unit, Integer(_) | Real(_) | Flag(_)) | (Integer(_) | Real(_) | Flag(_), Unit) => {
            return equality(operator, false);
        }
        _ => return None,
    };
    on_reals(operator, left, right)
}

/// The operations that an assignment such as `target += value` takes beyond the usual. Rhai has no
/// `+=` for an integer and a float, and tries `+` next.
#[inline]
pub(super) fn extra_operations(target: &SlotValue, value: &SlotValue) -> u64 {
    match (target, value) {
        (SlotValue::Integer(_), SlotValue::Real(_)) => 1,
        _ => 0,
    }
}

impl Run<'_> {
    #[inline(always)]
    pub(super) fn binary(
        &mut self,
        operator: Operator,
        to: Slot,
        left: Slot,
        right: Slot,
    ) -> Option<()> {
        match on_scalars(operator, &self.slots[left], &self.slots[right]) {
            Some(result) => self.slots[to].set(result),
            None => self.binary_on_objects(operator, to, left, right)?,
        }
        Some(())
    }

    #[inline(never)]
    fn binary_on_objects(
        &mut self,
        operator: Operator,
        to: Slot,
        left: Slot,
        right: Slot,
    ) -> Option<()> {
        let left = self.object(left)?;
        let result = if matches!(self.slots[right], SlotValue::Unit) {
            if !(left.is_array() || left.is_map() || left.is_blob() || left.is_string()) {
                return None;
            }
            equality(operator, false)?.into()
        } else {
            let left = left.read_lock::<ImmutableString>()?;
            let right = self.object(right)?.read_lock::<ImmutableString>()?;
            if operator == Operator::Add {
                SlotValue::Object((&*left + &*right).into())
            } else {
                equality(operator, *left == *right)?.into()
            }
        };
        self.put_new(to, result);
        Some(())
    }

    #[inline(always)]
    pub(super) fn update(&mut self, operator: Operator, target: Slot, value: Slot) -> Option<()> {
        let (old, operand) = (&self.slots[target], &self.slots[value]);
        let extra = extra_operations(old, operand);
        if extra > 0 && self.operations + extra > self.program.max_operations {
            return None;
        }
        match on_scalars(operator, old, operand) {
            Some(result) => {
                self.operations += extra;
                self.slots[target].set(result);
                Some(())
            }
            None if operator == Operator::Add => self.append(target, value),
            None => None,
        }
    }

    /// `+=` on two texts or two arrays.
    #[inline(never)]
    fn append(&mut self, target: Slot, value: Slot) -> Option<()> {
        let constants = &self.program.constants;
        let [target, value] = self.slots.get_disjoint_mut([target, value]).ok()?;
        let added = value.object(constants)?;
        if let SlotValue::Constant(index) = *target {
            *target = SlotValue::Object(constants[index].clone());
            self.has_objects = true;
        }
        let SlotValue::Object(object) = target else {
            return None;
        };
        if let Some(added) = added.read_lock::<ImmutableString>() {
            *object.write_lock::<ImmutableString>()? += &*added;
        } else {
            let added = added.read_lock::<Array>()?;
            object.write_lock::<Array>()?.extend_from_slice(&added);
        }
        self.note_allocation();
        Some(())
    }

    #[inline]
    pub(super) fn negate(&mut self, to: Slot, operand: Slot) -> Option<()> {
        let result = match self.slots[operand] {
            SlotValue::Integer(integer) => Scalar::Integer(integer.checked_neg()?),
            SlotValue::Real(real) => Scalar::Real(-real),
            _ => return None,
        };
        self.slots[to].set(result);
        Some(())
    }

    #[inline]
    pub(super) fn not(&mut self, to: Slot, operand: Slot) -> Option<()> {
        let SlotValue::Flag(flag) = self.slots[operand] else {
            return None;
        };
        self.slots[to].set(Scalar::Flag(!flag));
        Some(())
    }

    /// Joins texts, integers and flags into one text.
    #[inline(never)]
    pub(super) fn interpolate(&mut self, to: Slot, pieces: &[Slot]) -> Option<()> {
        let mut text = Identifier::new_const();
        // Rhai counts a call of `to_string` for each piece that is not text.
        let mut conversions = 0;
        for &piece in pieces {
            match self.slots[piece] {
                SlotValue::Integer(integer) => write!(text, "{integer}").ok()?,
                SlotValue::Flag(flag) => write!(text, "{flag}").ok()?,
                _ => {
                    let piece = self.object(piece)?.read_lock::<ImmutableString>()?;
                    if text.len() + piece.len() > MAX_INTERPOLATED_BYTES {
                        return None;
                    }
                    text.push_str(&piece);
                    continue;
                }
            }
            conversions += 1;
        }
        self.operations += conversions;
        self.put_new(to, SlotValue::Object(ImmutableString::from(text).into()));
        Some(())
    }
}
