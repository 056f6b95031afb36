//! Reads and writes of one *unit*, which is the byte or word at one address, through a master port.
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

use super::Context;
use crate::cell::{AddressRoute, find_route};
use crate::log::{FaultKind, Overwrite};
use crate::memory::Backing;
use crate::memory::flags::{GUARDED, RESTRICTED, WRITE_WATCHED};
use crate::port::PortId;
use crate::probes::Category;

impl<'a> Context<'a> {
    /// The entry of the port's address map that has `address`, if anything answers there.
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
                let memory_address = route.target_address(address) as usize;
                Some(self.cell.memory.get(contents, memory_address))
            }
            Some(contents) => self.read_memory_unit(route, contents, address),
        }
    }

    // The functions that finish an access are never inlined into `checked_read` and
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
        let memory_address = route.target_address(address);
        let value = self.cell.memory.get(contents, memory_address as usize);
        self.report_any_read(route, memory_address, 1, value.into());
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
        let memory_address = route.target_address(address) as usize;
        let memory = &mut self.cell.memory;
        match memory.replace_if_plain(contents, memory_address, value) {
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
            return Err(FaultKind::ReadOnly);
        }
        Ok(())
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
        let memory_address = route.target_address(address);
        let flags = self.cell.memory.flags(contents, memory_address as usize);
        let mut stored = value;
        if flags & RESTRICTED != 0 {
            let kept = &self.cell.instances[route.target].kept;
            if kept.is_protected(memory_address..memory_address + 1) {
                return None;
            }
            stored = kept.with_stuck_bits(memory_address, value);
        }
        let old = self.cell.memory.get(contents, memory_address as usize);
        self.cell.changing_accesses += u64::from(old != stored);
        self.cell
            .memory
            .set(contents, memory_address as usize, stored);
        // A guarded address holds flight code. If the write has changed it, that is logged.
        if flags & GUARDED != 0 {
            let overwrite = Overwrite {
                by: Some(self.id()),
                address: memory_address,
                old,
                value: stored,
            };
            self.cell.log_overwrite(self.plan, route.target, overwrite);
        }
        if flags & WRITE_WATCHED != 0 {
            self.report_memory_write(route, memory_address, 1, stored.into(), old.into());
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
}
