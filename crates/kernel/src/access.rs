//! Reads and writes through a master port.

use bytemuck::Pod;

use super::cell::AddressRoute;
use super::context::Context;
use super::element::Activity;
use super::log::{FaultKind, Overwrite};
use super::memory::{CODE, GUARDED, PROTECTED, READ_WATCHED, Region, WATCHED};
use super::port::PortId;
use super::spies::{Occurrence, Sort};
use flatsat_base::Error;

fn unit(address: u32) -> crate::Access {
    crate::Access::little_endian(address, crate::AccessSize::One)
}

impl<'a> Context<'a> {
    /// Reads through a master port, with an access's size and byte order.
    pub fn read_sized(&mut self, port: PortId, access: crate::Access) -> u64 {
        self.read(port, access.address).into()
    }

    /// Writes through a master port, with an access's size and byte order.
    pub fn write_sized(&mut self, port: PortId, access: crate::Access, value: u64) {
        self.write(port, access.address, value as u16);
    }

    /// For a processor: its whole address space as a flat array of units `T`, and a trap flag for each.
    /// Where a flag's lowest bit is set a read must go through [`Context::read`], and where any bit is set a write
    /// through [`Context::write`].
    #[inline]
    pub fn window<T: Pod>(&mut self) -> (&mut [T], &[T]) {
        self.live.memory.view(self.member().region)
    }

    #[inline]
    fn route(&self, port: PortId, address: u32) -> Option<&'a AddressRoute> {
        let map = &self.member().maps[port];
        map.iter()
            .find(|route| address < route.addresses.end)
            .filter(|route| route.addresses.start <= address)
    }

    /// Reads one unit. An address that nothing answers is a fault, and reads as zero.
    #[inline]
    pub fn read(&mut self, port: PortId, address: u32) -> u16 {
        let Some(route) = self.route(port, address) else {
            self.unmapped("read of", port, address);
            return 0;
        };
        let inner = address - route.addresses.start;
        let (by, address) = (self.member().id, route.offset + inner);
        let value = match route.contents {
            Some(contents) => self.live.memory.get(contents, inner as usize),
            None => {
                let value = self.live.call(self.plan, route.target, |target, cx| {
                    cx.live.traces += u64::from(!target.is_steady(route.port, address));
                    target.read(route.port, self::unit(address), cx) as u16
                });
                value.unwrap_or_else(|| self.looped(route))
            }
        };
        let is_flagged =
            |contents| self.live.memory.flags(contents, inner as usize) & READ_WATCHED != 0;
        if self.live.probes.has_spy(route.target, Sort::Accesses)
            && route.contents.is_none_or(is_flagged)
        {
            self.live.spied(
                self.plan,
                route.target,
                &Occurrence::Read {
                    by,
                    address,
                    size: 1,
                    value: value.into(),
                },
                None,
            );
        }
        value
    }

    /// For a processor: the units of an instruction, where its program's addresses are those of its port.
    pub(super) fn code_at(&self, address: u32) -> Option<[u16; 8]> {
        let (Activity::Processor(port), None) =
            (self.member().spec.activity, self.member().spec.page)
        else {
            return None;
        };
        let unit = |address| {
            self.block(port, address, 1)
                .map(|unit| self.live.memory.get(unit, 0))
        };
        unit(address)?;
        Some(std::array::from_fn(|index| {
            unit(address + index as u32).unwrap_or(0)
        }))
    }

    /// Writes one unit. An address that nothing answers, or that is protected, is a fault, and keeps its value.
    #[inline]
    pub fn write(&mut self, port: PortId, address: u32, value: u16) {
        let Some(route) = self.route(port, address) else {
            return self.unmapped("write to", port, address);
        };
        let inner = address - route.addresses.start;
        let (by, at) = (self.member().id, route.offset + inner);
        let Some(contents) = route.contents else {
            self.occur(route.target, Sort::Accesses, || Occurrence::Write {
                by,
                address: at,
                size: 1,
                value: value.into(),
                old: None,
            });
            self.live.traces += 1;
            let done = self.live.call(self.plan, route.target, |target, cx| {
                target.write(route.port, unit(at), value.into(), cx)
            });
            return done.unwrap_or_else(|| self.looped(route));
        };
        let flags = self.live.memory.flags(contents, inner as usize);
        if flags & PROTECTED != 0 {
            let name = &self.plan.members[route.target].name;
            return self.fault(FaultKind::ReadOnly, address, || {
                format!("write to read-only `{name}`")
            });
        }
        let old = self.live.memory.get(contents, inner as usize);
        self.live.traces += u64::from(old != value);
        self.live.memory.set(contents, inner as usize, value);
        if flags & GUARDED != 0 {
            self.live.log_overwrite(
                self.plan,
                route.target,
                Overwrite {
                    by: Some(by),
                    address: at,
                    old,
                    value,
                },
            );
        }
        if flags & WATCHED != 0 {
            self.occur(route.target, Sort::Accesses, || Occurrence::Write {
                by,
                address: at,
                size: 1,
                value: value.into(),
                old: Some(old.into()),
            });
            self.live.log_changes_at(self.plan, route.target, at);
        }
    }

    /// Reads consecutive words through a 16-bit port, wrapping at the end of its addresses.
    #[inline]
    pub fn read_words(&mut self, port: PortId, address: u32, words: &mut [u16]) {
        match self
            .block(port, address, words.len())
            .filter(|_| self.live.probes.spies.is_empty())
        {
            Some(block) => words.copy_from_slice(self.live.memory.view(block).0),
            None => self
                .addresses(port, address)
                .zip(words)
                .for_each(|(at, word)| *word = self.read(port, at)),
        }
    }

    /// Writes consecutive words through a 16-bit port, wrapping at the end of its addresses.
    #[inline]
    pub fn write_words(&mut self, port: PortId, address: u32, words: &[u16]) {
        if let Some(block) = self.block(port, address, words.len()) {
            let (contents, traps) = self.live.memory.view::<u16>(block);
            if traps.iter().all(|&flags| flags == 0) {
                return contents.copy_from_slice(words);
            }
        }
        self.addresses(port, address)
            .zip(words)
            .for_each(|(at, &word)| self.write(port, at, word));
    }

    /// Whether anything answers an address. For a master whose guest is to learn of a fault.
    #[inline]
    pub fn is_mapped(&self, port: PortId, address: u32) -> bool {
        self.route(port, address).is_some()
    }

    /// Whether an address is in a memory that refuses writes to it.
    #[inline]
    pub fn is_protected(&self, port: PortId, address: u32) -> bool {
        self.block(port, address, 1)
            .is_some_and(|unit| self.live.memory.flags(unit, 0) & PROTECTED != 0)
    }

    /// The memory behind `length` addresses, if one memory holds them all.
    #[inline(always)]
    fn block(&self, port: PortId, address: u32, length: usize) -> Option<Region> {
        let route = self.route(port, address)?;
        let (contents, first) = (route.contents?, (address - route.addresses.start) as usize);
        (first + length <= contents.size).then(|| contents.part(first..first + length))
    }

    #[inline]
    fn addresses(&self, port: PortId, first: u32) -> impl Iterator<Item = u32> + use<> {
        let span = self.member().spec.ports[port].span;
        (first..).map(move |address| (u64::from(address) % span) as u32)
    }

    /// Reads consecutive bytes through an 8-bit port, wrapping at the end of its addresses.
    #[inline(always)]
    pub fn read_block(&mut self, port: PortId, address: u32, bytes: &mut [u8]) {
        if let Some(block) = self.block(port, address, bytes.len()) {
            let (contents, traps) = self.live.memory.view::<u8>(block);
            if self.live.probes.spies.is_empty()
                || traps.iter().all(|flags| flags & READ_WATCHED == 0)
            {
                return bytes.copy_from_slice(contents);
            }
        }
        self.read_singly(port, address, bytes);
    }

    #[inline(never)]
    fn read_singly(&mut self, port: PortId, address: u32, bytes: &mut [u8]) {
        for (address, byte) in self.addresses(port, address).zip(bytes) {
            *byte = self.read(port, address) as u8;
        }
    }

    /// Writes consecutive bytes through an 8-bit port, wrapping at the end of its addresses.
    pub fn write_block(&mut self, port: PortId, address: u32, bytes: &[u8]) {
        if let Some(block) = self.block(port, address, bytes.len()) {
            let (contents, traps) = self.live.memory.view::<u8>(block);
            if traps.iter().fold(0, |all, flags| all | flags)
                & (PROTECTED | WATCHED | CODE | GUARDED)
                == 0
            {
                return contents.copy_from_slice(bytes);
            }
        }
        for (address, &byte) in self.addresses(port, address).zip(bytes) {
            self.write(port, address, byte.into());
        }
    }

    #[cold]
    fn unmapped(&mut self, access: &str, port: PortId, address: u32) {
        let name = &self.member().spec.ports[port].name;
        self.fault(FaultKind::Unmapped, address, || {
            format!("{access} unmapped {name}")
        });
    }

    #[cold]
    fn looped<T: Default>(&mut self, route: &AddressRoute) -> T {
        let name = &self.plan.members[route.target].name;
        if !self.live.residents[route.target].ledger.health.is_off {
            self.fail(Error::new(format!(
                "its access leads back into `{name}`, which is in the middle of one"
            )));
        }
        T::default()
    }
}
