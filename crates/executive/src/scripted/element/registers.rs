//! Reads and writes of a scripted element's registers.
//!
//! A *scripted element* is a part of the craft whose behaviour a Rhai script defines. Its functions
//! keep their state in the map `this`. A *register* is a field of `this` that has an address. The
//! script may give it a function `read`, which answers in place of the field, and a function
//! `write`, which is called once the field has been set.

use std::iter;

use flatsat_kernel::{Access, Context, FaultKind, PortId};
use rhai::INT;

use super::ElementState;
use crate::scripted::accesses::natural_size;
use crate::scripted::compiler::SlotValue;
use crate::scripted::definition::{Definition, Register};

impl ElementState {
    #[inline(never)]
    pub(super) fn read_register(
        &mut self,
        definition: &Definition,
        port: PortId,
        access: Access,
        cx: &mut Context,
    ) -> u64 {
        let Some(register) = accessed_register(definition, port, access, cx) else {
            return 0;
        };
        if let Some(function) = &register.read
            && self.answer(definition, Some(port), Some(function), iter::empty(), cx)
            && let Some(value) = self.value_read(function, access.size, cx)
        {
            return value;
        }
        let value = self
            .field(register.field, 0)
            .map_or(0, |value| value.integer());
        // The element's functions may have left more bits in the field than the register has.
        value as u64 & access.size.mask()
    }

    #[inline(never)]
    pub(super) fn write_register(
        &mut self,
        definition: &Definition,
        port: PortId,
        access: Access,
        value: u64,
        cx: &mut Context,
    ) {
        let Some(register) = accessed_register(definition, port, access, cx) else {
            return;
        };
        if value > access.size.mask() {
            self.has_valid_variables = false;
        }
        let value = SlotValue::Integer(value as INT);
        self.this.set_item(register.field, 0, value.clone());
        self.answer(
            definition,
            Some(port),
            register.write.as_ref(),
            iter::once(value),
            cx,
        );
    }
}

/// The register that an access at `port` is to. An access to anything but one whole register is
/// reported as a fault of the flight code, and gives `None`.
fn accessed_register<'a>(
    definition: &'a Definition,
    port: PortId,
    access: Access,
    cx: &mut Context,
) -> Option<&'a Register> {
    let register_size = definition.ports[port]
        .carries
        .address_width()
        .map(natural_size);
    if register_size == Some(access.size)
        && let Some(register) = definition.register_at(access.address)
    {
        return Some(register);
    }
    cx.fault(FaultKind::Unmapped, access.address, || {
        format!(
            "{}-byte access to other than one whole register",
            access.size.bytes()
        )
    });
    None
}
