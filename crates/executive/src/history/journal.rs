//! The journal of captured variables, which lets scripts' closures go back in time with the craft.
//!
//! The function of a monitor, an event or a hook can change the script variables that it has
//! captured, such as a count. Those live in Rhai, so a snapshot of the machine does not include
//! them. So the journal keeps the value that each had before every call that changed it, and going
//! back swaps those in.

use std::collections::VecDeque;

use flatsat_base::time::Nanos;
use rhai::Dynamic;

use crate::scripting::Callback;
use crate::scripting::convert::to_data;

/// The size of a value is counted in *items*: one for the value, and one for each number or other
/// value inside it. A variable with more items than this is left out of the journal, as it would be
/// copied at each call.
const MAX_ITEMS_IN_VARIABLE: usize = 4_096;

/// The items that the journal keeps in all, which take some 16 MB.
const MAX_ITEMS: usize = 1 << 20;

/// The items that an entry counts as, besides those of its value.
const ITEMS_PER_ENTRY: usize = 3;

/// The bytes of a text or a blob that count as one item.
const BYTES_PER_ITEM: usize = 16;

/// A captured variable, and the value that it had before a call.
pub(crate) struct JournalEntry {
    /// The instant of the call.
    time: Nanos,
    /// Shared with the script.
    variable: Dynamic,
    value: Dynamic,
    items: usize,
}

impl JournalEntry {
    fn swap_with_variable(&mut self) {
        if let Some(mut variable) = self.variable.write_lock::<Dynamic>() {
            std::mem::swap(&mut *variable, &mut self.value);
        }
    }
}

#[derive(Default)]
pub(crate) struct Journal {
    /// In the order of the calls.
    entries: VecDeque<JournalEntry>,
    items: usize,
    /// The last instant whose changes have been dropped to save memory.
    forgotten_until: Option<Nanos>,
}

impl Journal {
    /// Copies the variables that `function` has captured, before its call at `time`.
    pub fn values_before_call(&self, function: &Callback, time: Nanos) -> Vec<JournalEntry> {
        let mut entries = Vec::new();
        // Rhai holds a closure's captured variables as its curried arguments.
        if function.function.curry().is_empty() {
            return entries;
        }
        for (_, variable) in function.captured() {
            if let Some(items) = count_items(variable, MAX_ITEMS_IN_VARIABLE) {
                entries.push(JournalEntry {
                    time,
                    variable: variable.clone(),
                    value: variable.flatten_clone(),
                    items: items + ITEMS_PER_ENTRY,
                });
            }
        }
        entries
    }

    /// After the call, keeps the copies of the variables that it has changed.
    pub fn keep_changed(&mut self, before: Vec<JournalEntry>) {
        for entry in before {
            if to_data(&entry.variable).ok() != to_data(&entry.value).ok() {
                self.items += entry.items;
                self.entries.push_back(entry);
            }
        }
        while self.items > MAX_ITEMS
            && let Some(oldest) = self.entries.pop_front()
        {
            self.items -= oldest.items;
            self.forgotten_until = Some(oldest.time);
        }
    }

    /// If some of the changes from `time` on have been dropped: the instant of the last of those.
    pub fn gap_since(&self, time: Nanos) -> Option<Nanos> {
        self.forgotten_until.filter(|&instant| instant >= time)
    }

    /// Undoes the changes from `time` on. [`Journal::redo`] or [`Journal::forget`] has to follow.
    pub fn undo(&mut self, time: Nanos) {
        for entry in self.entries.iter_mut().rev() {
            if entry.time >= time {
                entry.swap_with_variable();
            }
        }
    }

    /// Makes again the changes from `time` on, which have been undone.
    pub fn redo(&mut self, time: Nanos) {
        for entry in &mut self.entries {
            if entry.time >= time {
                entry.swap_with_variable();
            }
        }
    }

    /// Drops the changes from `time` on, which have been undone.
    pub fn forget(&mut self, time: Nanos) {
        self.entries.retain(|entry| entry.time < time);
        self.items = self.entries.iter().map(|entry| entry.items).sum();
        if self.gap_since(time).is_some() {
            self.forgotten_until = None;
        }
    }
}

/// How many items a value has, or `None` if that is more than `limit`.
fn count_items(value: &Dynamic, limit: usize) -> Option<usize> {
    if let Ok(array) = value.as_array_ref() {
        return count_container(array.iter(), limit);
    }
    if let Ok(map) = value.as_map_ref() {
        return count_container(map.values(), limit);
    }
    let bytes = if let Ok(blob) = value.as_blob_ref() {
        blob.len()
    } else if let Ok(text) = value.as_immutable_string_ref() {
        text.len()
    } else {
        0
    };
    let items = 1 + bytes / BYTES_PER_ITEM;
    (items <= limit).then_some(items)
}

fn count_container<'a>(contents: impl Iterator<Item = &'a Dynamic>, limit: usize) -> Option<usize> {
    let mut items = 1;
    for value in contents {
        items += count_items(value, limit.checked_sub(items)?)?;
    }
    Some(items)
}
