//! Reads and writes of consecutive units through a master port, as DMA and bus adapters make them.
//!
//! A block is copied at once if one memory holds all of it, and no trap flag needs to see its
//! addresses one by one. Otherwise each unit is a single access.
//!
//! A *unit* is what one address holds: a byte or a 16-bit word. A *master port* is one through
//! which an element makes accesses. A *trap flag* marks an address whose accesses need the kernel's
//! attention, for example because it is protected or watched.

use std::ops::Range;

use bytemuck::Pod;

use super::Context;
use crate::memory::Backing;
use crate::memory::flags::{READ_WATCHED, WRITE_TRAPS};
use crate::port::PortId;

/// Consecutive units of one memory.
pub(super) struct Block {
    /// Where the memory's contents are stored.
    pub contents: Backing,
    /// The memory's own address of the first unit.
    pub first: usize,
    pub length: usize,
}

impl Block {
    #[inline]
    fn addresses(&self) -> Range<usize> {
        self.first..self.first + self.length
    }
}

impl Context<'_> {
    /// Reads consecutive bytes through an 8-bit or 32-bit port. Addresses wrap at the port's end.
    #[inline(always)]
    pub fn read_block(&mut self, port: PortId, address: u32, bytes: &mut [u8]) {
        if !self.try_copy_out(port, address, bytes) {
            self.read_singly(port, address, bytes, |unit| unit as u8);
        }
    }

    /// Writes consecutive bytes through an 8-bit or 32-bit port. Addresses wrap at the port's end.
    pub fn write_block(&mut self, port: PortId, address: u32, bytes: &[u8]) {
        self.write_consecutive(port, address, bytes);
    }

    /// Reads consecutive words through a 16-bit port. Addresses wrap at the port's end.
    #[inline]
    pub fn read_words(&mut self, port: PortId, address: u32, words: &mut [u16]) {
        if !self.try_copy_out(port, address, words) {
            self.read_singly(port, address, words, |unit| unit);
        }
    }

    /// Writes consecutive words through a 16-bit port. Addresses wrap at the port's end.
    #[inline]
    pub fn write_words(&mut self, port: PortId, address: u32, words: &[u16]) {
        self.write_consecutive(port, address, words);
    }

    /// The `length` units from `address` on, if one memory holds them all.
    #[inline(always)]
    pub(super) fn block(&self, port: PortId, address: u32, length: usize) -> Option<Block> {
        let route = self.route(port, address)?;
        let first = route.target_address(address) as usize;
        let block = Block {
            contents: route.contents?,
            first,
            length,
        };
        route.covers(address, length).then_some(block)
    }

    /// Copies a block out of a memory at once, unless it spans several targets or a probe is
    /// watching reads of it. Returns whether it has copied the block.
    #[inline(always)]
    fn try_copy_out<T: Pod>(&mut self, port: PortId, address: u32, units: &mut [T]) -> bool {
        let Some(block) = self.block(port, address, units.len()) else {
            return false;
        };
        let memory = &self.cell.memory;
        if self.cell.probes.has_any_event_probe()
            && memory.flags_in(block.contents, block.addresses()) & READ_WATCHED != 0
        {
            return false;
        }
        memory.read_units(block.contents, block.first, units);
        true
    }

    #[inline(never)]
    fn read_singly<T>(
        &mut self,
        port: PortId,
        first: u32,
        units: &mut [T],
        narrow: impl Fn(u16) -> T,
    ) {
        for (address, unit) in self.wrapping_addresses(port, first).zip(units) {
            *unit = narrow(self.read(port, address));
        }
    }

    #[inline]
    fn write_consecutive<T: Pod + Into<u16>>(&mut self, port: PortId, first: u32, units: &[T]) {
        if let Some(block) = self.block(port, first, units.len())
            && self.cell.memory.flags_in(block.contents, block.addresses()) & WRITE_TRAPS == 0
        {
            return self
                .cell
                .memory
                .write_units(block.contents, block.first, units);
        }
        for (address, &unit) in self.wrapping_addresses(port, first).zip(units) {
            self.write(port, address, unit.into());
        }
    }

    #[inline]
    fn wrapping_addresses(&self, port: PortId, first: u32) -> impl Iterator<Item = u32> + use<> {
        let span = self.element_plan().spec.ports[port].span;
        (u64::from(first)..).map(move |address| (address % span) as u32)
    }
}
