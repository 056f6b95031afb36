//! The emitter's accesses that may reach a device without leaving the region.
//!
//! The *guest* is the emulated processor, and a *region* is a host function that has been compiled
//! from its hot code. An access *traps* if it needs more than a plain load or store, as for a
//! device or a watched address. The region can then call the memory's owner, which makes the access
//! through a *port*.
//!
//! Such an access cannot be undone, so the instruction can no longer *give up* (leave itself to the
//! interpreter). The guest therefore says which access is *final*: nothing follows it that could
//! give up. A call makes the code larger, so a final access to memory has one only if the
//! instruction has been seen to trap. Otherwise it gives up at a trap, like any other access.

use std::mem::offset_of;

use cranelift_codegen::ir::InstBuilder;

use super::access::Location;
use super::{ByteOrder, Emitter};
use crate::call::Frame;
use crate::host;
use crate::memory::sealed::Layout;
use crate::port::{PortRequest, Space};
use crate::value::Width::{I8, I64};
use crate::value::{Val, Width};

impl<'e> Emitter<'e> {
    /// Like [`Emitter::read`], for an instruction's final access. After it the instruction must not
    /// give up, and any further access must be final too.
    pub fn read_final(&'e self, address: Val<'e>) -> Val<'e> {
        self.read_memory_or_port(self.unit_at(address))
    }

    /// Like [`Emitter::write`], for an instruction's final access.
    pub fn write_final(&'e self, address: Val<'e>, value: Val<'e>) {
        self.write_memory_or_port(self.unit_at(address), value);
    }

    /// Like [`Emitter::read_sized`], for an instruction's final access.
    pub fn read_sized_final(&'e self, address: Val<'e>, width: Width, order: ByteOrder) -> Val<'e> {
        self.read_memory_or_port(self.bytes_at(address, width, order))
    }

    /// Like [`Emitter::write_sized`], for an instruction's final access.
    pub fn write_sized_final(&'e self, address: Val<'e>, value: Val<'e>, order: ByteOrder) {
        self.write_memory_or_port(self.bytes_at(address, value.width, order), value);
    }

    /// Reads an address of [`Space::Io`]. This is a final access.
    pub fn input(&'e self, address: Val<'e>, width: Width) -> Val<'e> {
        self.call_port(Space::Io, io_location(address, width), None)
    }

    /// Writes an address of [`Space::Io`]. This is a final access.
    pub fn output(&'e self, address: Val<'e>, value: Val<'e>) {
        self.call_port(Space::Io, io_location(address, value.width), Some(value));
    }

    fn read_memory_or_port(&'e self, location: Location<'e>) -> Val<'e> {
        if self.effects.borrow().uses_port {
            // The earlier access may have changed the traps, or moved the pages.
            return self.call_port(Space::Memory, location, None);
        }
        if !self.needs_port() {
            let value = self.read_plain(location, &|traps| self.give_up_if(traps));
            self.effects.borrow_mut().has_made_final_access = self.may_use_ports;
            return value;
        }
        self.store_changed_registers();
        let port_block = self.new_cold_block();
        let end_block = self.new_block();
        let value = self.add_parameter(end_block, location.width);
        let plain_value = self.read_plain(location, &|traps| self.branch_off_if(traps, port_block));
        self.jump(end_block, &[plain_value]);
        self.enter(port_block);
        self.jump(end_block, &[self.call_port(Space::Memory, location, None)]);
        self.enter(end_block);
        value
    }

    fn write_memory_or_port(&'e self, location: Location<'e>, value: Val<'e>) {
        let value = value.to(location.width);
        if self.effects.borrow().uses_port && self.layout == Layout::Paged {
            // The earlier access may have moved the pages.
            self.call_port(Space::Memory, location, Some(value));
            return;
        }
        if !self.needs_port() {
            self.hold_write(location, value);
            self.effects.borrow_mut().has_made_final_access = self.may_use_ports;
            return;
        }
        self.store_changed_registers();
        let port_block = self.new_cold_block();
        let end_block = self.new_block();
        let leave_if = |traps| self.branch_off_if(traps, port_block);
        self.commit_write(&self.prepare_write(location, value, &leave_if));
        self.jump(end_block, &[]);
        self.enter(port_block);
        self.call_port(Space::Memory, location, Some(value));
        self.jump(end_block, &[]);
        self.enter(end_block);
    }

    /// Whether a final access is to use a port if it traps, and not give up.
    fn needs_port(&self) -> bool {
        let is_needed =
            self.current.borrow().has_trapped || self.effects.borrow().has_made_final_access;
        self.may_use_ports && is_needed
    }

    /// Emits a call of the frame's function for ports, and gives the value that it has read. The
    /// fuel must be up to date, as the function tells the time by it.
    fn call_port(
        &'e self,
        space: Space,
        location: Location<'e>,
        written: Option<Val<'e>>,
    ) -> Val<'e> {
        if !self.may_use_ports {
            self.give_up_if(self.constant(I8, 1));
            return self.constant(location.width, 0);
        }
        let request = PortRequest {
            instruction: self.current.borrow().address,
            space,
            width: location.width,
            order: location.order,
            is_write: written.is_some(),
        };
        self.store_changed_registers();
        self.set_frame_field(offset_of!(Frame, fuel), self.fuel_left());
        let function = self
            .frame_field(I64, offset_of!(Frame, access_port))
            .value();
        let arguments = [
            self.arguments.frame,
            self.constant(I64, request.pack().cast_signed()).value(),
            location.address.to(I64).value(),
            written.unwrap_or(self.constant(I64, 0)).to(I64).value(),
        ];
        let result = {
            let mut builder = self.builder();
            let signature = host::signature(host::calling_convention(), arguments.len());
            let signature = builder.import_signature(signature);
            let call = builder.ins().call_indirect(signature, function, &arguments);
            builder.inst_results(call)[0]
        };
        // The access may have brought the end of the run forward.
        self.assign(self.fuel, self.frame_field(I64, offset_of!(Frame, fuel)));

        // Only an instruction's first access through a port can be refused.
        if !self.effects.borrow().uses_port {
            let is_refused = self.frame_field(I8, offset_of!(Frame, is_refused));
            self.branch_off_if(is_refused, self.give_up_block());
        }
        let mut effects = self.effects.borrow_mut();
        effects.uses_port = true;
        effects.has_made_final_access = true;
        self.computed(I64, result).to(location.width)
    }
}

fn io_location(address: Val<'_>, width: Width) -> Location<'_> {
    Location {
        address,
        width,
        order: ByteOrder::HOST,
    }
}
