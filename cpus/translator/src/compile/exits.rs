//! Emits the ways out of a region: back to Rust, or through the jump table to any region's entry.
//!
//! A *region* is a host function that has been compiled from the emulated program's hot code, and
//! its *entries* are the addresses at which it can be started. A *pinned* register is one that the
//! region keeps in a host variable. The *fuel* is the time that is left, as [`crate::call`]
//! explains.

use std::mem::offset_of;

use cranelift_codegen::ir::{Block, InstBuilder};

use crate::call::{Frame, OUT_OF_FUEL};
use crate::emitter::Emitter;
use crate::host;
use crate::jump_table::{HASH_FACTOR, HASH_SHIFT, Slot, VACANT};
use crate::value::Val;
use crate::value::Width::{I32, I64};

/// The two blocks to which all paths out of a region lead. The fuel must be up to date there, and
/// the registers that are not pinned must have been stored.
#[derive(Clone, Copy)]
pub(super) struct Exits<'e> {
    emitter: &'e Emitter<'e>,
    return_block: Block,
    /// The parameter of `return_block`.
    result: Val<'e>,
    look_up_block: Block,
    /// The parameter of `look_up_block`.
    target: Val<'e>,
}

impl<'e> Exits<'e> {
    pub fn new(emitter: &'e Emitter<'e>) -> Self {
        let return_block = emitter.new_cold_block();
        let look_up_block = emitter.new_block();
        Self {
            emitter,
            return_block,
            result: emitter.add_parameter(return_block, I64),
            look_up_block,
            target: emitter.add_parameter(look_up_block, I64),
        }
    }

    /// Ends the current block, and returns `result` to Rust.
    pub fn return_with(&self, result: Val<'e>) {
        self.emitter.jump(self.return_block, &[result.to(I64)]);
    }

    /// Ends the current block, and goes on at the guest address `target` if a region can.
    pub fn look_up(&self, target: Val<'e>) {
        self.emitter.jump(self.look_up_block, &[target.to(I64)]);
    }

    /// Emits the two blocks, once all the jumps to them have been emitted. Given the block that
    /// jumps to this region's entries by their numbers, a look-up reaches those without leaving.
    pub fn emit(&self, switch_block: Option<Block>) {
        let emitter = self.emitter;
        emitter.enter(self.look_up_block);
        let slot = self.find_slot();
        let fuel_needed = emitter.load(I64, slot, offset_of!(Slot, fuel_needed));
        self.return_if(emitter.fuel_left().lt(fuel_needed), OUT_OF_FUEL);

        let entry = emitter.load(I32, slot, offset_of!(Slot, entry));
        let region = emitter.load(I32, slot, offset_of!(Slot, region));
        let this_region = emitter.frame_field(I32, offset_of!(Frame, path.last));
        if let Some(switch_block) = switch_block {
            let chain_block = emitter.new_cold_block();
            emitter.branch_off_if(region.ne(this_region), chain_block);
            emitter.jump(switch_block, &[entry]);
            emitter.enter(chain_block);
        }
        let chains = emitter.frame_field(I32, offset_of!(Frame, path.chains));
        emitter.set_frame_field(offset_of!(Frame, path.chains), chains + 1);
        emitter.set_frame_field(offset_of!(Frame, path.previous), this_region);
        emitter.set_frame_field(offset_of!(Frame, path.last), region);
        self.chain(emitter.load(I64, slot, offset_of!(Slot, function)), entry);

        emitter.enter(self.return_block);
        emitter.store_pinned_registers();
        emitter.set_frame_field(offset_of!(Frame, fuel), emitter.fuel_left());
        emitter.builder().ins().return_(&[self.result.value()]);
    }

    /// Searches the jump table for the target, and gives the pointer to its slot. The generated
    /// code returns to Rust if there is none.
    fn find_slot(&self) -> Val<'e> {
        let emitter = self.emitter;
        let probe_block = emitter.new_block();
        let hash = emitter.add_parameter(probe_block, I64);
        let product = self.target * HASH_FACTOR.cast_signed();
        emitter.jump(probe_block, &[product >> i64::from(HASH_SHIFT)]);

        emitter.builder().switch_to_block(probe_block);
        let position = hash & emitter.frame_field(I64, offset_of!(Frame, slot_mask));
        let slots = emitter.frame_field(I64, offset_of!(Frame, slots));
        let slot = slots + position * size_of::<Slot>() as i64;
        let address = emitter.load(I64, slot, offset_of!(Slot, address));
        let found_block = emitter.new_block();
        let mismatch_block = emitter.new_cold_block();
        emitter.fork(address.eq(self.target), found_block, mismatch_block);

        emitter.enter(mismatch_block);
        let no_reason = 0;
        self.return_if(address.eq(VACANT.cast_signed()), no_reason);
        emitter.jump(probe_block, &[position + 1]);
        emitter.builder().seal_block(probe_block);

        emitter.enter(found_block);
        slot
    }

    /// Returns the target to Rust if `condition` is not zero, with the bits of `reason` set.
    fn return_if(&self, condition: Val<'e>, reason: u64) {
        let emitter = self.emitter;
        let leave_block = emitter.new_cold_block();
        let next_block = emitter.new_block();
        emitter.fork(condition, leave_block, next_block);
        emitter.enter(leave_block);
        self.return_with(self.target | reason.cast_signed());
        emitter.enter(next_block);
    }

    /// Ends the current block with a tail call of a region.
    fn chain(&self, function: Val<'e>, entry: Val<'e>) {
        let emitter = self.emitter;
        emitter.store_pinned_registers();
        let arguments = [
            emitter.arguments.frame,
            emitter.fuel_left().value(),
            entry.to(I64).value(),
        ];
        let function = function.value();
        let mut builder = emitter.builder();
        let signature = builder.import_signature(host::region_signature());
        builder
            .ins()
            .return_call_indirect(signature, function, &arguments);
    }
}
