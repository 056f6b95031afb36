//! A cell's agenda: the time at which each slot (a source of events) is next due.
//!
//! The slots that are due at all form a linked list, sorted by time and then by slot number. Few
//! are due at once, and the first is the one that changes, so this beats both a scan and a heap.
//!
//! A *cell* is a group of elements that one thread runs together. Its slots are its timers,
//! processors, inboxes of messages and samplers.

use std::ops::Index;

use flatsat_base::time::{NEVER, Nanos};

/// What the last slot in the list has as its `next`.
const END_OF_LIST: usize = usize::MAX;

#[derive(Clone, Copy)]
struct Entry {
    time: Nanos,
    /// The slot that is due after this one.
    next: usize,
}

#[derive(Clone)]
pub struct Agenda {
    /// An entry for each slot, whether or not the slot is due.
    entries: Vec<Entry>,
    first_slot: usize,
    /// A copy of the first slot's time, or [`NEVER`].
    first_time: Nanos,
}

impl Default for Agenda {
    fn default() -> Self {
        Self::new(0)
    }
}

impl Agenda {
    /// An agenda in which none of the slots is due.
    pub fn new(slots: usize) -> Self {
        Self {
            entries: vec![
                Entry {
                    time: NEVER,
                    next: END_OF_LIST
                };
                slots
            ],
            first_slot: END_OF_LIST,
            first_time: NEVER,
        }
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.entries)
    }

    /// The time of the next event, or [`NEVER`].
    #[inline]
    pub fn next_time(&self) -> Nanos {
        self.first_time
    }

    /// The slot of the next event. If there is none, it is a number higher than any slot.
    #[inline]
    pub fn next_slot(&self) -> usize {
        self.first_slot
    }

    /// The slots that are due, with their times, in the order in which they will run.
    #[inline]
    pub fn pending(&self) -> impl Iterator<Item = (usize, Nanos)> {
        let mut next = self.first_slot;
        std::iter::from_fn(move || {
            let slot = next;
            let entry = self.entries.get(slot)?;
            next = entry.next;
            Some((slot, entry.time))
        })
    }

    /// Takes the next event off the agenda. There must be one.
    #[inline(always)]
    pub fn remove_first(&mut self) {
        let first = &mut self.entries[self.first_slot];
        first.time = NEVER;
        let next = first.next;
        self.first_slot = next;
        self.first_time = self.entries.get(next).map_or(NEVER, |entry| entry.time);
    }

    /// Sets the time at which a slot is next due. [`NEVER`] takes it off the list.
    #[inline(always)]
    pub fn set(&mut self, slot: usize, time: Nanos) {
        let entry = &mut self.entries[slot];
        if entry.time == time {
            return;
        }
        if entry.time == NEVER && time < self.first_time {
            // Most slots that are set become the next event.
            *entry = Entry {
                time,
                next: self.first_slot,
            };
            self.first_slot = slot;
            self.first_time = time;
        } else {
            self.reschedule(slot, time);
        }
    }

    /// Moves a slot from its place in the list, if it has one, to its place for `time`.
    #[inline(never)]
    fn reschedule(&mut self, slot: usize, time: Nanos) {
        let entries = &mut self.entries[..];
        let mut first_slot = self.first_slot;
        let old = entries[slot];
        if first_slot == slot {
            first_slot = old.next;
        } else if old.time != NEVER {
            let mut previous = first_slot;
            while entries[previous].next != slot {
                previous = entries[previous].next;
            }
            entries[previous].next = old.next;
        }

        let mut next = first_slot;
        if time != NEVER {
            let mut previous = END_OF_LIST;
            while let Some(entry) = entries.get(next)
                && entry.time <= time
                && (entry.time < time || next < slot)
            {
                previous = next;
                next = entry.next;
            }
            match entries.get_mut(previous) {
                Some(entry) => entry.next = slot,
                None => first_slot = slot,
            }
        }
        entries[slot] = Entry { time, next };
        self.first_slot = first_slot;
        self.first_time = entries.get(first_slot).map_or(NEVER, |entry| entry.time);
    }
}

/// Gives the time at which a slot is next due.
impl Index<usize> for Agenda {
    type Output = Nanos;

    #[inline]
    fn index(&self, slot: usize) -> &Nanos {
        &self.entries[slot].time
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const SLOTS: usize = 6;

    proptest! {
        #[test]
        fn the_agenda_is_the_sorted_list_of_what_is_due(
            changes in prop::collection::vec((0..SLOTS, prop_oneof![0..5u64, Just(NEVER)]), 0..40),
        ) {
            let mut agenda = Agenda::new(SLOTS);
            let mut times = [NEVER; SLOTS];
            for (slot, time) in changes {
                agenda.set(slot, time);
                times[slot] = time;
                let mut expected = Vec::from_iter(times.into_iter().enumerate());
                expected.retain(|&(_, time)| time != NEVER);
                expected.sort_by_key(|&(_, time)| time);
                prop_assert_eq!(Some(agenda.next_time()), times.into_iter().min());
                prop_assert_eq!(Vec::from_iter(agenda.pending()), expected);
            }
        }
    }
}
