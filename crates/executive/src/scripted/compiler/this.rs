//! `this`: the fields in which a scripted element keeps its state.
//!
//! Rhai needs the fields in a map, whereas compiled code has each in a *slot*, a place in an array.
//! The values are moved from one to the other when Rhai runs after compiled code, or the reverse.
//! So an element whose functions are all compiled moves them once.

use std::cell::Cell;
use std::mem;
use std::sync::Arc;

use rhai::{Dynamic, Map};

use super::code::{Entry, Program, RESULT, Slot};
use super::run::{Run, Scratch};
use super::shortcuts::Progress;
use super::value::{Scalar, SlotValue};
use crate::caller::CallContext;
use crate::scripting::ScriptResult;

/// A field that every element of a kind has from its start, as an index among those fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FieldId(pub usize);

impl FieldId {
    /// These fields have the first slots after [`RESULT`], in their order.
    fn slot(self) -> Slot {
        RESULT + 1 + self.0
    }
}

impl Entry {
    /// Whether a call of the function can change a field.
    pub fn may_change(&self, field: FieldId) -> bool {
        self.function.changed.contains(&field.slot())
    }
}

/// The fields of one element, with the slots in which its compiled functions work.
pub struct This {
    program: Arc<Program>,
    /// `this` as Rhai sees it. While the values are in slots, their keys stay here with `()`.
    map: Dynamic,
    slots: Vec<SlotValue>,
    is_in_slots: bool,
    /// The fields have been copied since compiled code last checked the limit of memory.
    is_memory_check_due: Cell<bool>,
    scratch: Scratch,
}

/// A copy, as for a snapshot, can take the heap past the limit of memory. Rhai notices that at its
/// next operation. Compiled code checks only after it has allocated, so it has to be told.
impl Clone for This {
    fn clone(&self) -> Self {
        self.is_memory_check_due.set(true);
        Self {
            program: self.program.clone(),
            map: self.map.clone(),
            slots: self.slots.clone(),
            is_in_slots: self.is_in_slots,
            is_memory_check_due: Cell::new(true),
            scratch: Scratch::default(),
        }
    }
}

impl This {
    pub fn new(program: Arc<Program>, map: Dynamic) -> Self {
        Self {
            slots: program.first_values.clone(),
            program,
            map,
            is_in_slots: false,
            is_memory_check_due: Cell::new(true),
            scratch: Scratch::default(),
        }
    }

    /// Replaces all the fields.
    pub fn replace(&mut self, map: Dynamic) {
        *self.as_map() = map;
        self.is_memory_check_due.set(true);
    }

    /// `this` for Rhai to work on.
    pub fn as_map(&mut self) -> &mut Dynamic {
        if self.is_in_slots
            && let Ok(mut map) = self.map.as_map_mut()
        {
            for field in &self.program.fields {
                let value = mem::replace(&mut self.slots[field.slot], SlotValue::Absent);
                if matches!(value, SlotValue::Absent) {
                    continue;
                }
                let value = value.into_dynamic(&self.program.constants);
                match map.get_mut(&field.name) {
                    Some(entry) => *entry = value,
                    None => {
                        map.insert(field.name.clone(), value);
                    }
                }
            }
        }
        self.is_in_slots = false;
        &mut self.map
    }

    /// Shows `this` to `visit` as a map.
    pub fn inspect<T>(&self, visit: impl FnOnce(&Dynamic) -> T) -> T {
        if self.is_in_slots {
            visit(self.clone().as_map())
        } else {
            visit(&self.map)
        }
    }

    /// Makes `this` ready for compiled code. Returns false if it cannot be, because a function that
    /// Rhai ran has removed a declared field, or has stored a function.
    #[inline]
    pub fn prepare_slots(&mut self) -> bool {
        self.is_in_slots || self.move_into_slots()
    }

    fn move_into_slots(&mut self) -> bool {
        let Some(mut map) = self.map.write_lock::<Map>() else {
            return false;
        };
        let mut declared = self.program.fields.iter().filter(|field| field.is_declared);
        // `this.name()` would call a function in the field `name`, and not the script's.
        let holds_function = map.values().any(Dynamic::is_fnptr);
        if holds_function || !declared.all(|field| map.contains_key(&field.name)) {
            return false;
        }
        for field in &self.program.fields {
            if let Some(value) = map.get_mut(&field.name) {
                self.slots[field.slot] = value.take().into();
            }
        }
        forget_entries(&self.program, &mut self.slots);
        self.is_in_slots = true;
        true
    }

    /// Begins a call of a compiled function, once [`This::prepare_slots`] has succeeded, and runs it
    /// as far as its shortcuts go. Those need no ports, and cannot fail.
    #[inline(always)]
    pub fn begin(&mut self, entry: &Entry, arguments: impl Iterator<Item = SlotValue>) -> Progress {
        let slots = self.slots.as_mut_slice();
        for (slot, value) in &entry.captured {
            slots[*slot].clone_from(value);
        }
        let mut has_objects = false;
        for (argument, &slot) in arguments.zip(&entry.arguments) {
            if let SlotValue::Integer(integer) = argument {
                slots[slot].set(Scalar::Integer(integer));
            } else {
                has_objects |= argument.is_object();
                slots[slot] = argument;
            }
        }
        // Rhai counts the call itself.
        let start = Progress {
            next: 0,
            operations: 1,
        };
        // Shortcuts would leave an object in its slot after the call, and they check no limit.
        if has_objects || self.is_memory_check_due.get() {
            return start;
        }
        let (program, shortcuts) = (&*self.program, &entry.function.shortcuts);
        shortcuts.run(
            slots,
            &program.constants,
            start,
            program.first_check,
            RESULT,
        )
    }

    /// Runs the rest of a function that has not yet returned. Gives the number of operations that
    /// the call took, and leaves its value for [`This::result`].
    #[inline]
    pub fn finish(
        &mut self,
        entry: &Entry,
        progress: Progress,
        context: &mut dyn CallContext,
    ) -> ScriptResult<u64> {
        let mut run = Run::new(&self.program, &mut self.slots, &mut self.scratch, context);
        if self.is_memory_check_due.take() {
            run.note_allocation();
        }
        let outcome = run.finish(entry, progress);
        drop(run);
        if outcome.is_err() {
            // The function may have changed a map, and failed before it emptied that map's caches.
            forget_entries(&self.program, &mut self.slots);
        }
        outcome
    }

    /// The value of the function that was called last.
    #[inline]
    pub fn result(&self) -> &SlotValue {
        &self.slots[RESULT]
    }

    /// Shows `visit` the value of the function that was called last, in Rhai's form.
    pub fn inspect_result<T>(&self, visit: impl FnOnce(&Dynamic) -> T) -> T {
        self.result().inspect(&self.program.constants, visit)
    }

    /// Keeps the value of a function that Rhai has run.
    pub fn set_result(&mut self, value: Dynamic) {
        self.slots[RESULT] = value.into();
    }

    pub fn name_of(&self, field: FieldId) -> &str {
        &self.program.fields[field.0].name
    }

    /// A field's slot, unless the fields are in the map at present.
    #[inline]
    pub fn slot_of(&self, field: FieldId) -> Option<&SlotValue> {
        self.is_in_slots.then(|| &self.slots[field.slot()])
    }

    /// Shows a field to `visit`. Gives `None` if a function has removed the field.
    pub fn inspect_field<T>(&self, field: FieldId, visit: impl FnOnce(&Dynamic) -> T) -> Option<T> {
        if let Some(value) = self.slot_of(field) {
            return Some(value.inspect(&self.program.constants, visit));
        }
        let map = self.map.as_map_ref().ok()?;
        map.get(self.name_of(field)).map(visit)
    }

    /// The constants to which slots may refer.
    pub fn constants(&self) -> &[Dynamic] {
        &self.program.constants
    }

    /// Sets a field, or its item `index` if it is an array. A field that is gone stays gone.
    #[inline]
    pub fn set_item(&mut self, field: FieldId, index: usize, value: SlotValue) {
        if let Some(SlotValue::Integer(_)) = self.slot_of(field)
            && let SlotValue::Integer(integer) = value
        {
            self.slots[field.slot()].set(Scalar::Integer(integer));
        } else {
            self.set_item_in_map(field, index, value);
        }
    }

    fn set_item_in_map(&mut self, field: FieldId, index: usize, value: SlotValue) {
        let value = value.into_dynamic(self.constants());
        let name = self.program.fields[field.0].name.clone();
        let Ok(mut map) = self.as_map().as_map_mut() else {
            return;
        };
        let Some(field) = map.get_mut(&name) else {
            return;
        };
        if let Ok(mut items) = field.as_array_mut()
            && let Some(item) = items.get_mut(index)
        {
            *item = value;
            return;
        }
        *field = value;
    }

    /// Sets a field to a number, whatever it was, and even if it is gone.
    pub fn set_real(&mut self, field: FieldId, real: f64) {
        if self.is_in_slots {
            self.slots[field.slot()].set(Scalar::Real(real));
        } else if let Ok(mut map) = self.map.as_map_mut() {
            map.insert(self.program.fields[field.0].name.clone(), real.into());
        }
    }
}

/// Empties all the slots that cache entries of maps.
fn forget_entries(program: &Program, slots: &mut [SlotValue]) {
    for &cache in program.caches.values().flatten() {
        slots[cache] = SlotValue::Absent;
    }
}
