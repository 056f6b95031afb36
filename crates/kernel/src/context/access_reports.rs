//! Reports accesses to the probes that want them, and reports the accesses that are faults.
//!
//! A *route* is the entry of a port's address map that leads to one memory or device, its *target*.
//! An *event probe* logs the accesses at a target, and a *watch* logs each change of a variable. A
//! *fault* here is a mistake of the emulated software, such as a write to read-only memory.

use super::Context;
use crate::cell::AddressRoute;
use crate::log::FaultKind;
use crate::memory::flags::READ_WATCHED;
use crate::port::PortId;
use crate::probes::{Category, Occurrence};

impl Context<'_> {
    /// Shows any event probes a read of `size` addresses, from the target's `address` on.
    #[inline(always)]
    pub(super) fn report_any_read(
        &mut self,
        route: &AddressRoute,
        address: u32,
        size: u8,
        value: u64,
    ) {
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
    pub(super) fn report_memory_write(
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
    pub(super) fn report_any_write(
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
    pub(super) fn fault_unmapped(&mut self, verb: &str, port: PortId, address: u32) {
        let name = &self.element_plan().spec.ports[port].name;
        self.fault(FaultKind::Unmapped, address, || {
            format!("{verb} unmapped {name}")
        });
    }

    #[cold]
    pub(super) fn fault_protected(&mut self, route: &AddressRoute, address: u32) {
        let name = &self.plan.elements[route.target].name;
        self.fault(FaultKind::ReadOnly, address, || {
            format!("write to read-only `{name}`")
        });
    }
}
