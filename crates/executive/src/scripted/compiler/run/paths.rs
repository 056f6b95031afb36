//! How compiled code reads and assigns a part of a value, such as `channels[i].gain` or
//! `status[4..8]`.
//!
//! A *path* is a root, which is in a slot, and the steps from there to the part. A *slot* is a
//! place in which compiled code keeps a value. Each function gives `None` if a step fails, or is of
//! a rare sort. Rhai then evaluates the path itself, and raises any error.

use std::mem;

use rhai::{Array, Blob, Dynamic, INT, ImmutableString, Map};

use super::Run;
use super::operators::{extra_operations, on_scalars};
use crate::scripted::compiler::code::{Assignment, Operator, Path, Role, Slot, Step};
use crate::scripted::compiler::value::{Scalar, SlotValue};

/// The position that `index` means among `length` items. A negative index counts from the end.
#[inline]
fn position_among(length: usize, index: INT) -> Option<usize> {
    let position = if index < 0 {
        length.checked_sub(index.unsigned_abs().try_into().ok()?)?
    } else {
        index.try_into().ok()?
    };
    (position < length).then_some(position)
}

/// The number of items in an array or a blob, or of characters in a text.
pub(super) fn length_of(value: &Dynamic) -> Option<INT> {
    let length = if let Some(items) = value.read_lock::<Array>() {
        items.len()
    } else if let Some(bytes) = value.read_lock::<Blob>() {
        bytes.len()
    } else {
        value.read_lock::<ImmutableString>()?.chars().count()
    };
    length.try_into().ok()
}

impl Run<'_> {
    #[inline]
    fn position(&self, step: &Step, length: usize) -> Option<usize> {
        match step {
            Step::Index(index) => position_among(length, self.integer(*index)?),
            Step::Property(_) => None,
        }
    }

    /// Calls `action` with the key that a step into a map has.
    #[inline]
    fn with_key<T>(&self, step: &Step, action: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        match step {
            Step::Property(name) => action(name),
            Step::Index(index) => action(&self.object(*index)?.read_lock::<ImmutableString>()?),
        }
    }

    /// Shows `visit` the part of `value` to which `steps` lead.
    pub(super) fn inspect_part<T>(
        &self,
        value: &Dynamic,
        steps: &[Step],
        visit: impl FnOnce(&Dynamic) -> Option<T>,
    ) -> Option<T> {
        let Some((step, rest)) = steps.split_first() else {
            return visit(value);
        };
        if let Some(map) = value.read_lock::<Map>() {
            let entry = self.with_key(step, |key| map.get(key))?;
            return self.inspect_part(entry, rest, visit);
        }
        let part = if let Step::Property(name) = step {
            if name != "len" {
                return None;
            }
            Scalar::Integer(length_of(value)?)
        } else if let Some(items) = value.read_lock::<Array>() {
            return self.inspect_part(&items[self.position(step, items.len())?], rest, visit);
        } else if let Some(bytes) = value.read_lock::<Blob>() {
            Scalar::Integer(bytes[self.position(step, bytes.len())?].into())
        } else {
            self.bit_field(step)?.read(value.as_int().ok()?)
        };
        self.inspect_part(&SlotValue::from(part).into_dynamic(&[]), rest, visit)
    }

    /// A copy of the value at a path.
    pub(super) fn read_path(&self, path: &Path) -> Option<SlotValue> {
        self.slots[path.root].inspect(&self.program.constants, |root| {
            self.inspect_part(root, &path.steps, |part| Some(SlotValue::copy_of(part)))
        })
    }

    #[inline(never)]
    pub(super) fn get(&mut self, to: Slot, path: &Path) -> Option<()> {
        if let Some(number) = self.number_in_array(path) {
            self.slots[to].set(number);
        } else {
            let value = self.read_path(path)?;
            self.put_new(to, value);
        }
        Some(())
    }

    /// Reads the most common sort of path quickly: one index into an array of numbers.
    #[inline(always)]
    pub(super) fn number_in_array(&self, path: &Path) -> Option<Scalar> {
        let [step] = path.steps.as_slice() else {
            return None;
        };
        let items = self.object(path.root)?.read_lock::<Array>()?;
        Scalar::number_of(&items[self.position(step, items.len())?])
    }

    /// Lets `change` work on the part of the value in `root` to which `steps` lead through arrays
    /// and maps.
    pub(super) fn change_part<T>(
        &mut self,
        root: Slot,
        steps: &[Step],
        change: impl FnOnce(&Self, &mut Dynamic) -> Option<T>,
    ) -> Option<T> {
        if matches!(self.slots[root], SlotValue::Constant(_)) {
            self.note_allocation();
        }
        // The value is taken out, so that the slots of the indices can be read meanwhile.
        let mut value = mem::take(&mut self.slots[root]).into_dynamic(&self.program.constants);
        let result = self.descend(&mut value, steps, change);
        self.put(root, value.into());
        result
    }

    fn descend<T>(
        &self,
        value: &mut Dynamic,
        steps: &[Step],
        change: impl FnOnce(&Self, &mut Dynamic) -> Option<T>,
    ) -> Option<T> {
        let Some((step, rest)) = steps.split_first() else {
            return change(self, value);
        };
        if let Some(mut items) = value.write_lock::<Array>() {
            let position = self.position(step, items.len())?;
            return self.descend(&mut items[position], rest, change);
        }
        let mut map = value.write_lock::<Map>()?;
        let map = &mut *map;
        let entry = self.with_key(step, move |key| map.get_mut(key))?;
        self.descend(entry, rest, change)
    }

    #[inline(never)]
    pub(super) fn set(&mut self, assignment: &Assignment) -> Option<()> {
        let Assignment { path, operator, .. } = assignment;
        let (last, leading) = path.steps.split_last()?;
        let mut value = self.fetch(assignment.value);
        let assigned = self.change_part(path.root, leading, |run, container| {
            run.set_item(container, last, *operator, &mut value)
        });
        if assigned.is_none() && assignment.value.role == Role::Temporary {
            // The value goes back to its slot, since Rhai will now carry out the assignment.
            self.slots[assignment.value.slot] = value;
        }
        if assigned? == Assigned::Object {
            self.note_allocation();
        }
        Some(())
    }

    /// Carries out the last step of an assignment. `value` is taken only if that succeeds.
    fn set_item(
        &self,
        container: &mut Dynamic,
        step: &Step,
        operator: Option<Operator>,
        value: &mut SlotValue,
    ) -> Option<Assigned> {
        if let Some(mut items) = container.write_lock::<Array>() {
            let position = self.position(step, items.len())?;
            return self.assign(&mut items[position], operator, value);
        }
        if let Some(mut map) = container.write_lock::<Map>() {
            return self.with_key(step, |key| self.assign(map.get_mut(key)?, operator, value));
        }
        let updated = |old: Scalar| match operator {
            Some(operator) => on_scalars(operator, &old.into(), value).map(SlotValue::from),
            None => (!value.is_object()).then(|| value.clone()),
        };
        if let Some(mut bytes) = container.write_lock::<Blob>() {
            let position = self.position(step, bytes.len())?;
            let SlotValue::Integer(byte) = updated(Scalar::Integer(bytes[position].into()))? else {
                return None;
            };
            bytes[position] = byte as u8;
            return Some(Assigned::Scalar);
        }
        let bits = self.bit_field(step)?;
        let mut integer = container.write_lock::<INT>()?;
        *integer = bits.write(*integer, &updated(bits.read(*integer))?)?;
        Some(Assigned::Scalar)
    }

    #[inline]
    fn assign(
        &self,
        item: &mut Dynamic,
        operator: Option<Operator>,
        value: &mut SlotValue,
    ) -> Option<Assigned> {
        let constants = &self.program.constants;
        let Some(operator) = operator else {
            let assigned = match value.object(constants) {
                Some(_) => Assigned::Object,
                None => Assigned::Scalar,
            };
            *item = mem::take(value).into_dynamic(constants);
            return Some(assigned);
        };
        let old = SlotValue::scalar_of(item)?;
        if extra_operations(&old, value) > 0 {
            return None;
        }
        *item = SlotValue::from(on_scalars(operator, &old, value)?).into_dynamic(constants);
        Some(Assigned::Scalar)
    }
}

/// What an assignment has stored. An object may take memory, which must then be checked.
#[derive(PartialEq, Eq)]
enum Assigned {
    Scalar,
    Object,
}
