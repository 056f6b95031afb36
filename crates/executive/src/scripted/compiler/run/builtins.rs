//! Those of Rhai's own functions that compiled code carries out itself, because devices use them
//! often.
//!
//! Each gives `None` for arguments of other types than the usual, and wherever Rhai would raise an
//! error. Rhai then makes the call. The *receiver* is the first argument, or what a method is
//! called on. A *slot* is a place in which compiled code keeps a value.

use std::fmt::Write;

use rhai::{Array, Blob, Dynamic, FLOAT, INT, Identifier, ImmutableString};

use super::Run;
use super::paths::length_of;
use crate::scripted::compiler::code::{Builtin, BuiltinCall, Change, Numeric, Path, Query, Slot};
use crate::scripted::compiler::value::{Scalar, SlotValue};

/// A larger `blob(length)` is left to the function that checks it against the limit of memory.
const MAX_BLOB_BYTES: usize = 1 << 16;

fn text_value(text: Identifier) -> SlotValue {
    SlotValue::Object(ImmutableString::from(text).into())
}

fn number_in(value: &SlotValue) -> Option<Scalar> {
    match *value {
        SlotValue::Integer(integer) => Some(Scalar::Integer(integer)),
        SlotValue::Real(real) => Some(Scalar::Real(real)),
        _ => None,
    }
}

fn as_real(number: Scalar) -> Option<FLOAT> {
    match number {
        Scalar::Integer(integer) => Some(integer as FLOAT),
        Scalar::Real(real) => Some(real),
        Scalar::Flag(_) => None,
    }
}

/// A function of one or two numbers whose result is a number.
#[inline]
fn compute(function: Numeric, first: Scalar, second: Option<Scalar>) -> Option<Scalar> {
    use Scalar::{Integer, Real};
    Some(match (function, first, second) {
        (Numeric::OfReal(function), Real(x), None) => Real(function(x)),
        (Numeric::OfTwoReals(function), Real(x), Some(Real(y))) => Real(function(x, y)),
        (Numeric::Abs, Integer(x), None) => Integer(x.checked_abs()?),
        (Numeric::Abs, Real(x), None) => Real(x.abs()),
        (Numeric::Min, Integer(x), Some(Integer(y))) => Integer(x.min(y)),
        (Numeric::Max, Integer(x), Some(Integer(y))) => Integer(x.max(y)),
        // With a NaN, Rhai gives the second number.
        (Numeric::Min, x, Some(y)) => {
            let (x, y) = (as_real(x)?, as_real(y)?);
            Real(if x <= y { x } else { y })
        }
        (Numeric::Max, x, Some(y)) => {
            let (x, y) = (as_real(x)?, as_real(y)?);
            Real(if x >= y { x } else { y })
        }
        (Numeric::ToInt, Integer(x), None) => Integer(x),
        (Numeric::ToInt, Real(x), None) if x.abs() < INT::MAX as FLOAT => Integer(x as INT),
        (Numeric::ToFloat, x, None) => Real(as_real(x)?),
        _ => return None,
    })
}

/// A function of one integer whose result is a text or a blob.
fn make_object(function: Numeric, number: Scalar) -> Option<SlotValue> {
    let Scalar::Integer(integer) = number else {
        return None;
    };
    match function {
        Numeric::ToHex => {
            let mut text = Identifier::new_const();
            write!(text, "{integer:x}").ok()?;
            Some(text_value(text))
        }
        Numeric::Blob => {
            let length = usize::try_from(integer).ok()?;
            if length > MAX_BLOB_BYTES {
                return None;
            }
            Some(SlotValue::Object(Dynamic::from_blob(vec![0; length])))
        }
        _ => None,
    }
}

/// The items from `start` on, of which there are at most `count`.
fn slice_of<T>(items: &[T], start: usize, count: usize) -> Option<&[T]> {
    let tail = items.get(start..)?;
    Some(&tail[..count.min(tail.len())])
}

impl Run<'_> {
    #[inline(never)]
    pub(super) fn call_builtin(&mut self, to: Slot, call: &BuiltinCall) -> Option<()> {
        let receiver = &call.receiver;
        let result = match call.function {
            Builtin::Numeric(function) => {
                let first = self.first_number(receiver)?;
                let second = match call.arguments.first() {
                    Some(argument) => Some(number_in(&self.slots[argument.slot])?),
                    None => None,
                };
                if let Some(number) = compute(function, first, second) {
                    self.slots[to].set(number);
                    return Some(());
                }
                make_object(function, first)?
            }
            Builtin::Query(query) => {
                let root = self.object(receiver.root)?;
                self.inspect_part(root, &receiver.steps, |value| {
                    self.query(query, value, call)
                })?
            }
            Builtin::Change(change) => self.change(change, call)?,
        };
        self.put_new(to, result);
        Some(())
    }

    /// The receiver of a numeric function, if it is a number.
    #[inline(always)]
    fn first_number(&self, receiver: &Path) -> Option<Scalar> {
        if receiver.steps.is_empty() {
            return number_in(&self.slots[receiver.root]);
        }
        if let Some(item) = self.number_in_array(receiver) {
            return Some(item);
        }
        number_in(&self.read_path(receiver)?)
    }

    /// The argument at `index` as a position or a count. One that is left out is `usize::MAX`.
    fn size_argument(&self, call: &BuiltinCall, index: usize) -> Option<usize> {
        match call.arguments.get(index) {
            Some(argument) => self.integer(argument.slot)?.try_into().ok(),
            None => Some(usize::MAX),
        }
    }

    fn query(&self, query: Query, value: &Dynamic, call: &BuiltinCall) -> Option<SlotValue> {
        Some(match query {
            Query::Len => SlotValue::Integer(length_of(value)?),
            Query::IsEmpty => SlotValue::Flag(length_of(value)? == 0),
            Query::Contains => {
                let wanted = self.integer(call.arguments.first()?.slot)?;
                for item in value.read_lock::<Array>()?.iter() {
                    if item.as_int().ok()? == wanted {
                        return Some(SlotValue::Flag(true));
                    }
                }
                SlotValue::Flag(false)
            }
            Query::Extract => {
                let (start, count) = (self.size_argument(call, 0)?, self.size_argument(call, 1)?);
                SlotValue::Object(match value.read_lock::<Array>() {
                    Some(items) => Dynamic::from_array(slice_of(&items, start, count)?.to_vec()),
                    None => {
                        let bytes = value.read_lock::<Blob>()?;
                        Dynamic::from_blob(slice_of(&bytes, start, count)?.to_vec())
                    }
                })
            }
            Query::SubString => {
                let (start, count) = (self.size_argument(call, 0)?, self.size_argument(call, 1)?);
                let text = value.read_lock::<ImmutableString>()?;
                text_value(text.chars().skip(start).take(count).collect())
            }
        })
    }

    /// Changes an array or a blob, and gives the value of the call.
    fn change(&mut self, change: Change, call: &BuiltinCall) -> Option<SlotValue> {
        let receiver = &call.receiver;
        let root = self.object(receiver.root)?;
        let is_blob = self.inspect_part(root, &receiver.steps, |value| {
            (value.is_array() || value.is_blob()).then(|| value.is_blob())
        })?;
        let mut pushed = Dynamic::UNIT;
        if let Some(&argument) = call.arguments.first() {
            if is_blob && self.integer(argument.slot).is_none() {
                return None;
            }
            pushed = self.fetch_dynamic(argument);
            self.note_allocation();
        }
        self.change_part(receiver.root, &receiver.steps, |_, container| {
            if is_blob {
                let mut bytes = container.write_lock::<Blob>()?;
                let byte = pushed.as_int().unwrap_or_default() as u8;
                return Some(match change_list(change, &mut bytes, byte) {
                    Taken::Nothing => SlotValue::Unit,
                    Taken::Item(byte) => SlotValue::Integer(byte.into()),
                });
            }
            let mut items = container.write_lock::<Array>()?;
            Some(match change_list(change, &mut items, pushed) {
                Taken::Nothing => SlotValue::Unit,
                Taken::Item(item) => item.into(),
            })
        })
    }
}

/// What a change has taken out of a list.
enum Taken<T> {
    /// The change is not one that takes anything.
    Nothing,
    /// If the list was empty, this is the default of its type: 0 for a byte, and otherwise `()`.
    Item(T),
}

/// Changes an array or a blob. `pushed` is the item that `push` adds.
fn change_list<T: Default>(change: Change, list: &mut Vec<T>, pushed: T) -> Taken<T> {
    match change {
        Change::Push => list.push(pushed),
        Change::Clear => list.clear(),
        Change::Shift if !list.is_empty() => return Taken::Item(list.remove(0)),
        Change::Pop | Change::Shift => return Taken::Item(list.pop().unwrap_or_default()),
    }
    Taken::Nothing
}
