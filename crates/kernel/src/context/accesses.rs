//! Single reads and writes through a master port.
//!
//! The port's address map leads either to a memory, whose contents the cell holds, or to a device,
//! whose element is called. This is the slow path for a processor: it deals with every trap flag.
//!
//! A *master* is the element that makes an access, and the *target* is the memory or device that
//! answers it. A *cell* is a group of elements that one thread runs together. A *trap flag* marks
//! an address whose accesses need the kernel's attention, for example because it is protected or
//! watched. A *fault* here is a mistake of the guest (the emulated software), such as a write to
//! read-only memory. An *event probe* logs the instructions, accesses or messages at an element.
//!
//! `changing_accesses` counts the accesses that may have changed something. By it a processor can
//! tell that a loop is only polling.

use flatsat_base::Error;

use super::Context;
use crate::access::{Access, AccessSize, WIDE_PORT};
use crate::cell::{AddressRoute, find_route};
use crate::element::Element;
use crate::log::{FaultKind, Overwrite};
use crate::memory::Backing;
use crate::memory::flags::{GUARDED, PROTECTED, READ_WATCHED, WRITE_TRAPS, WRITE_WATCHED};
use crate::port::PortId;
use crate::probes::{Category, Occurrence};

impl<'a> Context<'a> {
    #[inline]
    pub(super) fn route(&self, port: PortId, address: u32) -> Option<&'a AddressRoute> {
        find_route(&self.element_plan().address_maps[port], address)
    }

    /// Reads one unit: a word through a 16-bit port, and a byte through any other. A read of an
    /// address that nothing answers is a fault, and gives zero.
    #[inline]
    pub fn read(&mut self, port: PortId, address: u32) -> u16 {
        self.checked_read(port, address).unwrap_or(0)
    }

    /// Like [`Context::read`], but gives `None` after a fault, which has been reported already.
    pub fn checked_read(&mut self, port: PortId, address: u32) -> Option<u16> {
        let Some(route) = self.route(port, address) else {
            self.fault_unmapped("read of", port, address);
            return None;
        };
        let probes = &self.cell.probes;
        match route.contents {
            None => self.read_device_unit(route, address),
            Some(contents @ Backing::Flat(_))
                if !probes.has_event_probe(route.target, Category::Accesses) =>
            {
                let in_memory = route.target_address(address) as usize;
                Some(self.cell.memory.get(contents, in_memory))
            }
            Some(contents) => self.read_memory_unit(route, contents, address),
        }
    }

    // The four functions that finish an access are kept apart from `checked_read` and
    // `checked_write`, which then need not save any of the host's registers.
    #[inline(never)]
    fn read_device_unit(&mut self, route: &AddressRoute, address: u32) -> Option<u16> {
        let access = route.unit_access(address);
        let value = self.read_device(route, access) as u16;
        self.report_any_read(route, access.address, 1, value.into());
        Some(value)
    }

    #[inline(never)]
    fn read_memory_unit(
        &mut self,
        route: &AddressRoute,
        contents: Backing,
        address: u32,
    ) -> Option<u16> {
        let in_memory = route.target_address(address);
        let value = self.cell.memory.get(contents, in_memory as usize);
        self.report_any_read(route, in_memory, 1, value.into());
        Some(value)
    }

    /// Writes one unit. A write to an address that nothing answers, or that is protected, is a
    /// fault and changes nothing.
    #[inline]
    pub fn write(&mut self, port: PortId, address: u32, value: u16) {
        _ = self.checked_write(port, address, value);
    }

    /// Like [`Context::write`], and gives the kind of any fault, which has been reported already.
    pub fn checked_write(
        &mut self,
        port: PortId,
        address: u32,
        value: u16,
    ) -> Result<(), FaultKind> {
        let Some(route) = self.route(port, address) else {
            self.fault_unmapped("write to", port, address);
            return Err(FaultKind::Unmapped);
        };
        let Some(contents) = route.contents else {
            return self.write_device_unit(route, address, value);
        };
        let in_memory = route.target_address(address) as usize;
        match self
            .cell
            .memory
            .replace_if_plain(contents, in_memory, value)
        {
            Some(old) => {
                self.cell.changing_accesses += u64::from(old != value);
                Ok(())
            }
            None => self.write_memory_unit(route, contents, address, value),
        }
    }

    #[inline(never)]
    fn write_device_unit(
        &mut self,
        route: &AddressRoute,
        address: u32,
        value: u16,
    ) -> Result<(), FaultKind> {
        self.write_device(route, route.unit_access(address), 1, value.into());
        Ok(())
    }

    #[inline(never)]
    fn write_memory_unit(
        &mut self,
        route: &AddressRoute,
        contents: Backing,
        address: u32,
        value: u16,
    ) -> Result<(), FaultKind> {
        let outcome = self.try_write_memory_unit(route, contents, address, value);
        if outcome.is_none() {
            self.fault_protected(route, address);
        }
        outcome.ok_or(FaultKind::ReadOnly)
    }

    /// Changes nothing and gives `None` if the address is protected.
    #[inline(never)]
    fn try_write_memory_unit(
        &mut self,
        route: &AddressRoute,
        contents: Backing,
        address: u32,
        value: u16,
    ) -> Option<()> {
        let in_memory = route.target_address(address);
        let flags = self.cell.memory.flags(contents, in_memory as usize);
        if flags & PROTECTED != 0 {
            return None;
        }
        let old = self.cell.memory.get(contents, in_memory as usize);
        self.cell.changing_accesses += u64::from(old != value);
        self.cell.memory.set(contents, in_memory as usize, value);
        // A guarded address holds flight code. If the write has changed it, that is logged.
        if flags & GUARDED != 0 {
            let overwrite = Overwrite {
                by: Some(self.id()),
                address: in_memory,
                old,
                value,
            };
            self.cell.log_overwrite(self.plan, route.target, overwrite);
        }
        if flags & WRITE_WATCHED != 0 {
            self.report_memory_write(route, in_memory, 1, value.into(), old.into());
        }
        Some(())
    }

    /// For a processor's translated code: like [`Context::read`], but it changes nothing and gives
    /// `None` where that would be a fault. It is quicker, as it does not find out whether the read
    /// could be part of a polling loop.
    #[inline(always)]
    pub fn try_read(&mut self, port: PortId, address: u32) -> Option<u16> {
        let route = self.route(port, address)?;
        if let Some(contents) = route.contents {
            return self.read_memory_unit(route, contents, address);
        }
        let access = route.unit_access(address);
        self.cell.changing_accesses += 1;
        let value = self.call_device(route, |device, cx| device.read(route.port, access, cx));
        let value = value as u16;
        self.report_any_read(route, access.address, 1, value.into());
        Some(value)
    }

    /// For a processor's translated code: like [`Context::write`], but it changes nothing and gives
    /// `None` where that would be a fault.
    #[inline(always)]
    pub fn try_write(&mut self, port: PortId, address: u32, value: u16) -> Option<()> {
        let route = self.route(port, address)?;
        match route.contents {
            None => self.write_device(route, route.unit_access(address), 1, value.into()),
            Some(contents) => self.try_write_memory_unit(route, contents, address, value)?,
        }
        Some(())
    }

    /// Reads 1, 2, 4 or 8 bytes through a 32-bit port. The address need not be aligned, but a
    /// single splice (a connection to one target) must reach all the bytes; if none does, the read
    /// is a fault and gives zero.
    ///
    /// Through an 8-bit or 16-bit port this is the same as [`Context::read`], whatever the size.
    pub fn read_sized(&mut self, port: PortId, access: Access) -> u64 {
        if !self.is_wide(port) {
            return self.read(port, access.address).into();
        }
        let Some((route, access)) = self.route_sized("read of", port, access) else {
            return 0;
        };
        let value = match route.contents {
            Some(contents) => self.read_memory(contents, access),
            None => self.read_device(route, access) & access.size.mask(),
        };
        self.report_any_read(route, access.address, access.size as u8, value);
        value
    }

    /// Writes the low 1, 2, 4 or 8 bytes of `value` through a 32-bit port. If no single splice
    /// reaches all the bytes, or if any is protected, the write is a fault and changes nothing.
    ///
    /// Through an 8-bit or 16-bit port this is the same as [`Context::write`], whatever the size.
    pub fn write_sized(&mut self, port: PortId, access: Access, value: u64) {
        if !self.is_wide(port) {
            return self.write(port, access.address, value as u16);
        }
        let Some((route, target_access)) = self.route_sized("write to", port, access) else {
            return;
        };
        let size = access.size;
        let value = value & size.mask();
        let Some(contents) = route.contents else {
            return self.write_device(route, target_access, size as u8, value);
        };
        let first = target_access.address as usize;
        let flags = self
            .cell
            .memory
            .flags_in(contents, first..first + size.bytes());
        if flags & PROTECTED != 0 {
            return self.fault_protected(route, access.address);
        }
        let old = self.read_memory(contents, target_access);
        self.cell.changing_accesses += u64::from(old != value);
        let bytes = &access.encode(value)[..size.bytes()];
        if flags & WRITE_TRAPS == 0 {
            return self.cell.memory.write_units(contents, first, bytes);
        }
        let writer = Some(self.id());
        for (address, &byte) in (first..).zip(bytes) {
            self.cell
                .store_unit(self.plan, route.target, address, byte.into(), writer);
        }
        if flags & WRITE_WATCHED != 0 {
            self.report_memory_write(route, target_access.address, size as u8, value, old);
        }
    }

    /// Whether a port takes accesses of any [`AccessSize`].
    fn is_wide(&self, port: PortId) -> bool {
        self.element_plan().spec.ports[port].carries.address_width() == Some(WIDE_PORT)
    }

    /// The route that reaches all the bytes of an access, and the access as the target sees it. If
    /// there is no such route, it reports a fault that begins with `verb`.
    fn route_sized(
        &mut self,
        verb: &str,
        port: PortId,
        access: Access,
    ) -> Option<(&'a AddressRoute, Access)> {
        if let Some(route) = self.route(port, access.address)
            && route.covers(access.address, access.size.bytes())
        {
            let address = route.target_address(access.address);
            return Some((route, Access { address, ..access }));
        }
        self.fault_unmapped(verb, port, access.address);
        None
    }

    /// The value at several byte addresses of a memory.
    fn read_memory(&self, contents: Backing, access: Access) -> u64 {
        let mut bytes = [0; AccessSize::Eight as usize];
        let used = &mut bytes[..access.size.bytes()];
        self.cell
            .memory
            .read_units(contents, access.address as usize, used);
        access.decode(bytes)
    }

    #[inline(always)]
    fn read_device(&mut self, route: &AddressRoute, access: Access) -> u64 {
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
    /// fires, so a processor must not skip a polling loop past that.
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

    /// Calls the target of a route. Gives zero or `()` if that cannot be called.
    #[inline(always)]
    fn call_device<T: Default>(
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

    /// `size` is the number of addresses that the access covers.
    #[inline(always)]
    fn write_device(&mut self, route: &AddressRoute, access: Access, size: u8, value: u64) {
        self.report_any_write(route, access.address, size, value, None);
        self.cell.changing_accesses += 1;
        self.call_device(route, |device, cx| {
            device.write(route.port, access, value, cx);
        });
    }

    /// Shows any event probes a read of `size` addresses, from the target's `address` on.
    #[inline(always)]
    fn report_any_read(&mut self, route: &AddressRoute, address: u32, size: u8, value: u64) {
        let probes = &self.cell.probes;
        if probes.has_event_probe(route.target, Category::Accesses) {
            self.report_read(route, address, size, value);
        }
    }

    #[cold]
    fn report_read(&mut self, route: &AddressRoute, address: u32, size: u8, value: u64) {
        if let Some(contents) = route.contents {
            let addresses = address as usize..address as usize + usize::from(size);
            if self.cell.memory.flags_in(contents, addresses) & READ_WATCHED == 0 {
                return;
            }
        }
        let occurrence = Occurrence::Read {
            by: self.id(),
            address,
            size,
            value,
        };
        self.cell.report(self.plan, route.target, &occurrence, None);
    }

    /// Shows event probes and watches a write to `size` addresses, from the memory's `address` on.
    #[inline]
    fn report_memory_write(
        &mut self,
        route: &AddressRoute,
        address: u32,
        size: u8,
        value: u64,
        old: u64,
    ) {
        self.report_any_write(route, address, size, value, Some(old));
        let addresses = address..address + u32::from(size);
        self.cell.log_changes_at(self.plan, route.target, addresses);
    }

    /// Shows any event probes a write. `old` is what a memory held before it.
    #[inline(always)]
    fn report_any_write(
        &mut self,
        route: &AddressRoute,
        address: u32,
        size: u8,
        value: u64,
        old: Option<u64>,
    ) {
        let probes = &self.cell.probes;
        if probes.has_event_probe(route.target, Category::Accesses) {
            std::hint::cold_path();
            let occurrence = Occurrence::Write {
                by: self.id(),
                address,
                size,
                value,
                old,
            };
            self.cell.report(self.plan, route.target, &occurrence, None);
        }
    }

    #[cold]
    fn fault_unmapped(&mut self, verb: &str, port: PortId, address: u32) {
        let name = &self.element_plan().spec.ports[port].name;
        self.fault(FaultKind::Unmapped, address, || {
            format!("{verb} unmapped {name}")
        });
    }

    #[cold]
    fn fault_protected(&mut self, route: &AddressRoute, address: u32) {
        let name = &self.plan.elements[route.target].name;
        self.fault(FaultKind::ReadOnly, address, || {
            format!("write to read-only `{name}`")
        });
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
