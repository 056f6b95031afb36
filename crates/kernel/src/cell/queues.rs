//! Quick ways to put messages and records into queues, and to take them out.
//!
//! A plain `push` may have to allocate, so the compiler first builds the item on the stack, field
//! by field, and then copies it. A host processor stalls on a wide load that follows narrow stores
//! to the same bytes. If the queue is known to have room, the item is built in its place in the
//! queue.

use std::collections::VecDeque;

use crate::message::Message;

/// A queue that can make sure of room for one more item.
pub trait WithRoom {
    /// Gives the queue, with room for an item, which should be built in the call that pushes it.
    fn with_room(&mut self) -> &mut Self;
}

impl<T> WithRoom for Vec<T> {
    #[inline(always)]
    fn with_room(&mut self) -> &mut Self {
        // Unlike an `if`, the loop shows the compiler that there is room after it.
        while self.len() == self.capacity() {
            grow_list(self);
        }
        self
    }
}

impl<T> WithRoom for VecDeque<T> {
    #[inline(always)]
    fn with_room(&mut self) -> &mut Self {
        while self.len() == self.capacity() {
            grow_ring(self);
        }
        self
    }
}

#[cold]
#[inline(never)]
fn grow_list<T>(list: &mut Vec<T>) {
    list.reserve(1);
}

#[cold]
#[inline(never)]
fn grow_ring<T>(ring: &mut VecDeque<T>) {
    ring.reserve(1);
}

/// Takes a message out of an item that is still in its queue, and leaves a pulse, which owns
/// nothing. Popping the item would copy the message in two overlapping parts, which stalls the next
/// copy. The item is then to be removed by [`discard_front`] or [`discard_last`].
#[inline(always)]
pub fn take_message(place: &mut Message) -> Message {
    std::mem::replace(place, Message::Pulse)
}

/// Removes the first item of a queue without dropping it. Its message must own nothing.
#[inline(always)]
pub fn discard_front<T>(queue: &mut VecDeque<T>) {
    std::mem::forget(queue.pop_front());
}

/// Removes the last item of a list without dropping it. Its message must own nothing.
#[inline(always)]
pub fn discard_last<T>(list: &mut Vec<T>) {
    std::mem::forget(list.pop());
}
