//! The wrapper that adds a processor's [`Instruments`] to its translated code.
//!
//! The *guest* is the emulated processor, and a *region* is a host function that has been compiled
//! from its hot code. A *bound* is the range in which a watched register may move. An instruction
//! *gives up* by leaving the region before it has changed anything, so that the interpreter can run
//! it. It can no longer do so once it has used a *port*, which is the way to a device.

use std::mem::offset_of;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use flatsat_cpu_common::instruments::{Bound, Instruments};

use super::{InstrumentPointers, PathCounter, Watchable};
use crate::emitter::Emitter;
use crate::guest::{Guest, GuestAddress, GuestPointers};
use crate::memory::Memory;
use crate::value::Width::{I32, I64};
use crate::value::{Val, Width};

/// A guest with its instruments, for the length of one run.
pub(super) struct InstrumentedGuest<'a, 'b, G> {
    pub guest: &'a mut G,
    pub instruments: &'a mut Instruments<'b>,
    /// The length that the counters' array of slots must have for the regions so far.
    pub slot_count: &'a Arc<AtomicUsize>,
}

/// The new value of a register that an instruction may change, and the position of its bound.
struct Change<'e> {
    value: Val<'e>,
    bound: usize,
}

impl<G> InstrumentedGuest<'_, '_, G> {
    /// Tells the bounds where regions have moved the registers within them.
    #[inline]
    pub fn update_bounds<M: Memory>(&mut self)
    where
        G: Watchable<M>,
    {
        self.instruments.admit(|number| self.guest.register(number));
    }

    /// The watched registers that the instruction at `address`, just translated, may change.
    fn changes<'e, M: Memory>(
        &self,
        emitter: &'e Emitter<'e>,
        address: GuestAddress,
        next: Val<'e>,
    ) -> Vec<Change<'e>>
    where
        G: Watchable<M>,
    {
        let mut changes = Vec::new();
        if self.instruments.bounds.is_empty() {
            return changes;
        }
        let branch = emitter.effects.borrow().branch;
        let destination = match branch {
            Some(branch) => branch.condition.choose(branch.target.to(I64), next.to(I64)),
            None => next,
        };
        for (position, bound) in self.instruments.bounds.iter().enumerate() {
            if let Some(value) = G::register_after(emitter, bound.register, address, destination) {
                changes.push(Change {
                    value,
                    bound: position,
                });
            }
        }
        changes
    }

    /// Translates an instruction so that it gives up if it would take a register out of its bounds.
    fn translate_with_bounds<'e, M: Memory>(
        &self,
        emitter: &'e Emitter<'e>,
        address: GuestAddress,
    ) -> Option<Val<'e>>
    where
        G: Watchable<M>,
    {
        let next = self.guest.translate(emitter, address)?;
        let changes = self.changes(emitter, address, next);
        if changes.is_empty() {
            return Some(next);
        }
        if emitter.effects.borrow().uses_port {
            // Only the survey of an instruction comes here, and its code is thrown away. The
            // instruction is surveyed again as one that has never needed a port for memory.
            if !std::mem::take(&mut emitter.current.borrow_mut().has_trapped) {
                return None;
            }
            emitter.effects.take();
            return self.translate_with_bounds(emitter, address);
        }
        // With no port, even an access that the guest has called final can be undone.
        emitter.effects.borrow_mut().has_made_final_access = false;
        let bounds = emitter.computed(I64, emitter.arguments.bounds);
        for Change { value, bound } in changes {
            let field = |offset| emitter.load(I32, bounds, bound * size_of::<Bound>() + offset);
            let above_low = value.to(I32) - field(offset_of!(Bound, low));
            emitter.give_up_if(above_low.above(field(offset_of!(Bound, span))));
        }
        Some(next)
    }
}

// SAFETY: the wrapped guest answers for its own code. What is added reads bounds, whose number is
// the same for as long as the regions live, and adds to slots that `instrument_pointers` has made
// sure are in the array.
#[expect(unsafe_code, reason = "generated code relies on it")]
unsafe impl<M: Memory, G: Watchable<M>> Guest<M> for InstrumentedGuest<'_, '_, G> {
    const ADDRESS_BITS: u32 = G::ADDRESS_BITS;
    const MODE_SHIFT: u32 = G::MODE_SHIFT;
    const REGISTERS: &'static [Width] = G::REGISTERS;
    const INPUT_LINES: &'static [usize] = G::INPUT_LINES;

    #[inline]
    fn shortest_instruction(&self) -> u64 {
        self.guest.shortest_instruction()
    }

    #[inline]
    fn span(&self) -> usize {
        self.guest.span()
    }

    #[inline]
    fn cycles(&self) -> u64 {
        self.guest.cycles()
    }

    #[inline]
    fn instructions(&self) -> u64 {
        self.guest.instructions()
    }

    /// Once a register has left its bounds, the guest goes on neither here nor in the interpreter.
    /// So the run ends, as it does at a trap.
    #[inline]
    fn guest_address(&self) -> Option<GuestAddress> {
        if self.instruments.breach.is_some() {
            return None;
        }
        self.guest.guest_address()
    }

    #[inline]
    fn interpret(&mut self, memory: &mut M, until: u64) {
        if self.instruments.breach.is_none() {
            self.update_bounds();
            self.guest
                .interpret_instrumented(memory, until, self.instruments);
        }
    }

    #[inline]
    fn pointers(&mut self) -> GuestPointers {
        self.guest.pointers()
    }

    #[inline]
    fn instrument_pointers(&mut self) -> InstrumentPointers {
        let counter_slots = match &mut self.instruments.counters {
            Some(counters) => counters.slots(self.slot_count.load(Relaxed)).as_mut_ptr(),
            None => std::ptr::null_mut(),
        };
        InstrumentPointers {
            bounds: self.instruments.bounds.as_ptr(),
            counter_slots,
        }
    }

    #[inline]
    fn finish_region(&mut self, next: GuestAddress, cycles: u64, instructions: u64) {
        self.guest.finish_region(next, cycles, instructions);
        if let Some(counters) = &mut self.instruments.counters
            && instructions > 0
        {
            counters.note_counted_instructions();
        }
    }

    fn load_register<'e>(emitter: &'e Emitter<'e>, register: usize) -> Val<'e> {
        G::load_register(emitter, register)
    }

    fn store_register<'e>(emitter: &'e Emitter<'e>, register: usize, value: Val<'e>) {
        G::store_register(emitter, register, value);
    }

    fn translate<'e>(&self, emitter: &'e Emitter<'e>, address: GuestAddress) -> Option<Val<'e>> {
        let next = self.translate_with_bounds(emitter, address)?;
        let Some(counters) = &self.instruments.counters else {
            return Some(next);
        };
        let new_counter = || PathCounter::new(counters, G::ADDRESS_BITS, self.slot_count.clone());
        let counter = emitter.path_counter.get_or_init(new_counter);
        counter.can_count(emitter).then_some(next)
    }
}
