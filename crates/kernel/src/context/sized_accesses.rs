//! Reads and writes of 1, 2, 4 or 8 bytes through a 32-bit master port.
//!
//! A *master* is the element that makes an access, and the *target* is the memory or device that
//! answers it. A *route* is the entry of the port's address map that leads to one target. A *fault*
//! here is a mistake of the emulated software, such as a write to read-only memory.

use super::Context;
use crate::access::{Access, AccessSize, WIDE_PORT};
use crate::cell::AddressRoute;
use crate::memory::Backing;
use crate::memory::flags::{RESTRICTED, WRITE_TRAPS, WRITE_WATCHED};
use crate::port::PortId;

impl<'a> Context<'a> {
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
        let addresses = first as u32..(first + size.bytes()) as u32;
        let kept = &self.cell.instances[route.target].kept;
        if flags & RESTRICTED != 0 && kept.is_protected(addresses) {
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
            // Stuck bits may have kept the memory from taking the value as it was written.
            let stored = self.read_memory(contents, target_access);
            self.report_memory_write(route, target_access.address, size as u8, stored, old);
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
}
