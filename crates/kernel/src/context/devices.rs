//! The call of a device's element for a read or a write.
//!
//! A *route* is the entry of a port's address map that leads to one memory or device, its *target*.
//! A read is *steady* if it changes nothing, and would give the same value until the device is next
//! called for something else. Any other access adds to the cell's `changing_accesses`, by which a
//! processor can tell that a loop is not just polling.

use flatsat_base::Error;

use super::Context;
use crate::access::Access;
use crate::cell::AddressRoute;
use crate::element::Element;

impl Context<'_> {
    #[inline(always)]
    pub(super) fn read_device(&mut self, route: &AddressRoute, access: Access) -> u64 {
        self.call_device(route, |device, cx| {
            let is_steady = device.is_steady(route.port, access.address);
            let value = device.read(route.port, access, cx);
            if is_steady {
                cx.end_polling_at_timer();
            } else {
                cx.cell.changing_accesses += 1;
            }
            value
        })
    }

    /// For a device that has had a steady read: the value holds only until the device's timer
    /// fires, so a processor must not skip a polling loop past that. A processor stops for any
    /// other timer anyway, so this matters only if the device is *isolated*: it can reach no other
    /// element.
    #[inline(always)]
    fn end_polling_at_timer(&mut self) {
        let device = self.element_plan();
        if device.is_isolated
            && let Some(slot) = device.timer_slot
        {
            let cell = &mut *self.cell;
            cell.instruction_limit = cell.instruction_limit.min(cell.agenda[slot]);
        }
    }

    /// Writes to a device. `size` is the number of addresses that the access covers.
    #[inline(always)]
    pub(super) fn write_device(
        &mut self,
        route: &AddressRoute,
        access: Access,
        size: u8,
        value: u64,
    ) {
        self.report_any_write(route, access.address, size, value, None);
        self.cell.changing_accesses += 1;
        self.call_device(route, |device, cx| {
            device.write(route.port, access, value, cx);
        });
    }

    /// Calls the target of a route. Gives zero or `()` if that cannot be called.
    #[inline(always)]
    pub(super) fn call_device<T: Default>(
        &mut self,
        route: &AddressRoute,
        action: impl FnOnce(&mut dyn Element, &mut Context) -> T,
    ) -> T {
        let outcome = self.cell.call(self.plan, route.target, action);
        outcome.unwrap_or_else(|| {
            self.fail_if_reentered(route);
            T::default()
        })
    }

    /// Deals with a device that could not be called. If it is switched off, it simply does not
    /// answer. Otherwise it is in the middle of a call that has led to this very access, which is
    /// an error.
    #[cold]
    fn fail_if_reentered(&mut self, route: &AddressRoute) {
        if !self.cell.instances[route.target].kept.health.is_off {
            let name = &self.plan.elements[route.target].name;
            self.fail(Error::new(format!(
                "its access leads back into `{name}`, which is in the middle of one"
            )));
        }
    }
}
