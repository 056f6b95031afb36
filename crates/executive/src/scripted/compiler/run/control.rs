//! How compiled code decides where to go next: conditions, `switch` and `for`.
//!
//! A *slot* is a place in which compiled code keeps a value, and a *label* is a place to jump to.
//! A loop over integers, an array or a blob keeps its state in two slots. For any other value, such
//! as a text or `range(0, 10, 2)`, one of Rhai's own iterators gives the items.

use std::hash::{BuildHasher, Hash, Hasher};
use std::mem;
use std::ops::Range;
use std::sync::LazyLock;

use rhai::packages::{BasicIteratorPackage, Package};
use rhai::{
    Array, Blob, Dynamic, Engine, EvalAltResult, GlobalRuntimeState, INT, Map, Module, Position,
    RangeCase,
};

use super::Run;
use crate::scripted::compiler::code::{Bounds, Cases, Instruction, Iteration, Label, Slot};
use crate::scripted::compiler::value::{Scalar, SlotValue};
use crate::scripting::ScriptResult;

/// Rhai's iterators. An engine does not show its own, but those of an imported module can be had.
static ITERATORS: LazyLock<GlobalRuntimeState> = LazyLock::new(|| {
    let mut module = Module::new();
    BasicIteratorPackage::init(&mut module);
    module.build_index();
    let mut globals = Engine::new_raw().new_global_runtime_state();
    globals.push_import("iterators", module);
    globals
});

/// One of Rhai's iterators, and the loop to which it gives items.
pub(super) struct RhaiIterator {
    /// The slot [`Iteration::source`] of that loop.
    source: Slot,
    items: Box<dyn Iterator<Item = ScriptResult<Dynamic>>>,
}

/// The hash under which Rhai's syntax tree keeps the case of a `switch` that equals `value`.
pub fn hash_of_case(value: &Dynamic) -> u64 {
    let mut hasher = match *rhai::config::hashing::get_hashing_seed() {
        Some(seed @ [a, b, c, d]) if seed != [0; 4] => {
            ahash::RandomState::with_seeds(a, b, c, d).build_hasher()
        }
        _ => ahash::AHasher::default(),
    };
    value.hash(&mut hasher);
    hasher.finish()
}

/// Whether `value` is of a sort that a case can be. Hashing a value of another sort could panic.
fn can_be_case(value: &Dynamic) -> bool {
    if let Some(items) = value.read_lock::<Array>() {
        return items.iter().all(can_be_case);
    }
    if let Some(map) = value.read_lock::<Map>() {
        return map.values().all(can_be_case);
    }
    !value.is_variant() && !value.is_fnptr()
}

/// An item of an array, or a byte of a blob as an integer.
fn item_of_list(list: &Dynamic, index: usize) -> Option<SlotValue> {
    if let Some(items) = list.read_lock::<Array>() {
        return items.get(index).map(SlotValue::copy_of);
    }
    let byte = *list.read_lock::<Blob>()?.get(index)?;
    Some(SlotValue::Integer(byte.into()))
}

impl Run<'_> {
    /// The flag in a slot. Any other value is an error at `position`.
    #[inline(always)]
    pub(super) fn condition(&self, slot: Slot, position: Position) -> ScriptResult<bool> {
        match self.slots[slot] {
            SlotValue::Flag(flag) => Ok(flag),
            _ => self.unusual_condition(slot, position),
        }
    }

    #[cold]
    fn unusual_condition(&self, slot: Slot, position: Position) -> ScriptResult<bool> {
        let flag = self.slots[slot].inspect(&self.program.constants, Dynamic::as_bool);
        flag.map_err(|found| {
            EvalAltResult::ErrorMismatchDataType("bool".into(), found.into(), position).into()
        })
    }

    #[inline]
    pub(super) fn is_unit(&self, slot: Slot) -> bool {
        match &self.slots[slot] {
            SlotValue::Unit => true,
            SlotValue::Object(object) => object.is_unit(),
            _ => false,
        }
    }

    #[inline(never)]
    pub(super) fn is_within(&self, slot: Slot, range: &RangeCase) -> bool {
        self.slots[slot].inspect(&self.program.constants, |value| range.contains(value))
    }

    #[inline]
    pub(super) fn choose_case(&self, slot: Slot, cases: &Cases) -> Label {
        if let Some(integer) = self.integer(slot)
            && let Ok(index) = usize::try_from(integer)
            && let Some(&label) = cases.by_small_integer.get(index)
        {
            return label;
        }
        self.choose_case_by_hash(slot, cases)
    }

    #[inline(never)]
    fn choose_case_by_hash(&self, slot: Slot, cases: &Cases) -> Label {
        self.slots[slot].inspect(&self.program.constants, |value| {
            if can_be_case(value)
                && let Some(&label) = cases.by_hash.get(&hash_of_case(value))
            {
                return label;
            }
            cases.otherwise
        })
    }

    #[inline(never)]
    pub(super) fn begin_range(
        &mut self,
        bounds: &Bounds,
        iteration: Iteration,
        instruction: &Instruction,
    ) -> ScriptResult {
        if let Some(start) = self.integer(bounds.start)
            && let Some(end) = self.integer(bounds.end)
            && let Some(end) = end.checked_add(bounds.includes_end.into())
        {
            self.count_through(start..end, iteration);
            return Ok(());
        }
        // This puts the range in the iteration's source, or fails.
        self.ask_rhai(instruction)?;
        self.begin_items(iteration, Position::NONE)
    }

    fn count_through(&mut self, range: Range<INT>, iteration: Iteration) {
        self.slots[iteration.cursor].set(Scalar::Integer(range.start));
        self.slots[iteration.source].set(Scalar::Integer(range.end));
    }

    #[inline(never)]
    pub(super) fn begin_items(&mut self, iteration: Iteration, position: Position) -> ScriptResult {
        let Iteration { source, cursor } = iteration;
        let is_list = |value: &Dynamic| value.is_array() || value.is_blob();
        if self.object(source).is_some_and(is_list) {
            self.slots[cursor].set(Scalar::Integer(0));
            return Ok(());
        }
        let value = mem::take(&mut self.slots[source]).into_dynamic(&self.program.constants);
        let Some(iterate) = ITERATORS.get_iter(value.type_id()) else {
            return Err(EvalAltResult::ErrorFor(position).into());
        };
        let iterators = self.iterators.get_or_insert_default();
        iterators.retain(|earlier| earlier.source != source);
        let items = iterate(value);
        iterators.push(RhaiIterator { source, items });
        // The iterator may hold a copy of a constant.
        self.note_allocation();
        Ok(())
    }

    /// Puts a loop's next item in `to`. Returns false if none is left.
    #[inline(always)]
    pub(super) fn next_item(
        &mut self,
        to: Slot,
        iteration: Iteration,
        position: Position,
    ) -> ScriptResult<bool> {
        let (Some(next), Some(end)) = (
            self.integer(iteration.cursor),
            self.integer(iteration.source),
        ) else {
            return self.next_item_of_object(to, iteration, position);
        };
        if next >= end {
            return Ok(false);
        }
        self.slots[to].set(Scalar::Integer(next));
        self.slots[iteration.cursor].set(Scalar::Integer(next + 1));
        Ok(true)
    }

    #[inline(never)]
    fn next_item_of_object(
        &mut self,
        to: Slot,
        iteration: Iteration,
        position: Position,
    ) -> ScriptResult<bool> {
        let item = match (
            self.object(iteration.source),
            self.integer(iteration.cursor),
        ) {
            (Some(source), Some(index)) => {
                let item = item_of_list(source, index as usize);
                self.slots[iteration.cursor].set(Scalar::Integer(index + 1));
                item
            }
            _ => self.next_from_rhai(iteration.source, position)?,
        };
        let Some(item) = item else {
            return Ok(false);
        };
        self.put_new(to, item);
        Ok(true)
    }

    fn next_from_rhai(
        &mut self,
        source: Slot,
        position: Position,
    ) -> ScriptResult<Option<SlotValue>> {
        let mut iterators = self.iterators.iter_mut().flatten();
        let iterator = iterators.find(|iterator| iterator.source == source);
        match iterator.and_then(|iterator| iterator.items.next()) {
            None => Ok(None),
            Some(Ok(item)) => Ok(Some(item.flatten().into())),
            Some(Err(mut error)) => {
                if error.position().is_none() {
                    error.set_position(position);
                }
                Err(error)
            }
        }
    }
}
