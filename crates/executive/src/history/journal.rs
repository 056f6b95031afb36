//! The variables that monitors, events and hooks have captured, as they were before each call that changed them.

use std::collections::VecDeque;

use rhai::Dynamic;

use crate::callback::Callback;
use crate::convert::to_data;
use crate::host::Host;
use flatsat_base::time::{Nanos, exact_seconds};

/// Items in a value that is followed. It is copied at each call.
const MAX_ITEMS: usize = 4_096;

/// Items in all: some 16 MB.
const MAX_KEPT: usize = 1 << 20;

/// Items that an entry itself counts as.
const ENTRY_ITEMS: usize = 3;

struct Entry {
    time: Nanos,
    variable: Dynamic,
    value: Dynamic,
    items: usize,
}

#[derive(Default)]
pub struct Journal {
    entries: VecDeque<Entry>,
    items: usize,
    /// The last instant of which changes have been dropped.
    forgotten: Option<Nanos>,
}

/// How many items a value has, if not too many.
fn items(value: &Dynamic, room: usize) -> Option<usize> {
    fn sum<'a>(mut inner: impl Iterator<Item = &'a Dynamic>, room: usize) -> Option<usize> {
        inner.try_fold(1, |sum, item| {
            Some(sum + items(item, room.checked_sub(sum)?)?)
        })
    }
    if let Ok(array) = value.as_array_ref() {
        return sum(array.iter(), room);
    }
    let bytes = || {
        value.as_blob_ref().map_or(0, |it| it.len())
            + value.as_immutable_string_ref().map_or(0, |it| it.len())
    };
    value.as_map_ref().map_or_else(
        |_| Some(1 + bytes() / 16).filter(|&own| own <= room),
        |map| sum(map.values(), room),
    )
}

impl Host {
    /// Runs `call` of `function` at `time`, and notes what that does to its captured variables if history is kept.
    pub fn noting<T>(&self, function: &Callback, time: Nanos, call: impl FnOnce() -> T) -> T {
        if function.function.curry().is_empty() || self.journal.lock().is_none() {
            return call();
        }
        let entry = |(_, variable): (_, &Dynamic)| {
            let items = items(variable, MAX_ITEMS)? + ENTRY_ITEMS;
            Some(Entry {
                time,
                variable: variable.clone(),
                value: variable.flatten_clone(),
                items,
            })
        };
        let (before, result): (Vec<_>, _) =
            (function.captured().filter_map(entry).collect(), call());
        if let Some(journal) = &mut *self.journal.lock() {
            for entry in before
                .into_iter()
                .filter(|it| to_data(&it.variable).ok() != to_data(&it.value).ok())
            {
                journal.items += entry.items;
                journal.entries.push_back(entry);
            }
            while let Some(old) = journal.entries.pop_front_if(|_| journal.items > MAX_KEPT) {
                (journal.items, journal.forgotten) = (journal.items - old.items, Some(old.time));
            }
        }
        result
    }

    /// Swaps each change from `time` on with its variable's value: the latest first to go back, and else to return.
    pub(super) fn swap_captured(&self, time: Nanos, goes_back: bool) {
        let Some(journal) = &mut *self.journal.lock() else {
            return;
        };
        if let Some(forgotten) = journal
            .forgotten
            .filter(|&forgotten| goes_back && forgotten >= time)
        {
            let start = exact_seconds(self.since_zero(forgotten));
            self.console.warn(&format!(
                "the variables that monitors and events have captured go back only to {start} s"
            ));
        }
        let mut changes: Vec<_> = journal
            .entries
            .iter_mut()
            .filter(|entry| entry.time >= time)
            .collect();
        if goes_back {
            changes.reverse();
        }
        for Entry {
            variable, value, ..
        } in changes
        {
            if let Some(mut variable) = variable.write_lock::<Dynamic>() {
                std::mem::swap(&mut *variable, value);
            }
        }
    }

    /// Sets the captured variables back to `time` for good.
    pub(super) fn rewind_captured(&self, time: Nanos) {
        self.swap_captured(time, true);
        if let Some(journal) = &mut *self.journal.lock() {
            journal.entries.retain(|entry| entry.time < time);
            journal.items = journal.entries.iter().map(|entry| entry.items).sum();
            journal.forgotten.take_if(|forgotten| *forgotten >= time);
        }
    }
}
