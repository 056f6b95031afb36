//! A cell's agenda: when each of its slots is next due, with those that are due at all kept in order.

use std::ops::Index;

use flatsat_base::time::{NEVER, Nanos};

/// What follows the last slot.
const END: usize = usize::MAX;

#[derive(Clone, Copy)]
struct Item {
    time: Nanos,
    /// The slot that is due after this one.
    after: usize,
}

/// Few slots are due at once, and the first is the one that changes, so a linked list beats a scan and a heap.
#[derive(Clone)]
pub(super) struct Agenda {
    items: Vec<Item>,
    first: usize,
    soonest: Nanos,
}

impl Default for Agenda {
    fn default() -> Self {
        Self::new(0)
    }
}

impl Agenda {
    pub fn new(slots: usize) -> Self {
        Self {
            items: vec![
                Item {
                    time: NEVER,
                    after: END
                };
                slots
            ],
            first: END,
            soonest: NEVER,
        }
    }

    pub fn size_in_bytes(&self) -> usize {
        size_of_val(&*self.items)
    }

    /// The time of the next event.
    #[inline]
    pub fn soonest(&self) -> Nanos {
        self.soonest
    }

    /// The slot of the next event, if there is one.
    #[inline]
    pub fn first(&self) -> usize {
        self.first
    }

    /// The slots that are due, with their times: the earliest first, and of those the lowest.
    #[inline]
    pub fn pending(&self) -> impl Iterator<Item = (usize, Nanos)> {
        let mut next = self.first;
        std::iter::from_fn(move || {
            let item = self.items.get(next)?;
            Some((std::mem::replace(&mut next, item.after), item.time))
        })
    }

    #[inline(always)]
    pub fn set(&mut self, slot: usize, time: Nanos) {
        let old = self.items[slot];
        if old.time == time {
            return;
        }
        if self.first == slot {
            (self.first, self.soonest) = (
                old.after,
                self.items.get(old.after).map_or(NEVER, |item| item.time),
            );
        } else if old.time != NEVER {
            self.unlink(slot);
        }
        self.items[slot].time = time;
        if time < self.soonest {
            self.items[slot].after = self.first;
            (self.first, self.soonest) = (slot, time);
        } else if time != NEVER {
            self.link(slot, time);
        }
    }

    /// Takes out a slot other than the first.
    fn unlink(&mut self, slot: usize) {
        let mut before = self.first;
        while self.items[before].after != slot {
            before = self.items[before].after;
        }
        self.items[before].after = self.items[slot].after;
    }

    /// Puts in a slot that is due no sooner than the first.
    #[inline]
    fn link(&mut self, slot: usize, time: Nanos) {
        let (mut before, mut after) = (END, self.first);
        while let Some(item) = self.items.get(after)
            && (item.time, after) < (time, slot)
        {
            (before, after) = (after, item.after);
        }
        self.items[slot].after = after;
        *self
            .items
            .get_mut(before)
            .map_or(&mut self.first, |item| &mut item.after) = slot;
    }
}

impl Index<usize> for Agenda {
    type Output = Nanos;

    #[inline]
    fn index(&self, slot: usize) -> &Nanos {
        &self.items[slot].time
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn it_is_the_sorted_list_of_what_is_due(
            changes in prop::collection::vec((0..6usize, prop_oneof![0..5u64, Just(NEVER)]), 0..40),
        ) {
            let (mut agenda, mut times) = (Agenda::new(6), [NEVER; 6]);
            for (slot, time) in changes {
                agenda.set(slot, time);
                times[slot] = time;
                let mut sorted = Vec::from_iter(times.into_iter().enumerate().filter(|&(_, time)| time != NEVER));
                sorted.sort_by_key(|&(_, time)| time);
                prop_assert_eq!(agenda.soonest(), sorted.first().map_or(NEVER, |&(_, time)| time));
                prop_assert_eq!(Vec::from_iter(agenda.pending()), sorted);
            }
        }
    }
}
