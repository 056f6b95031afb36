//! Registers, addressing modes, and operands of one, two and three words (4.3, 4.4.1).

use super::{Execution, Word};
use crate::access::{Access, Outcome};
use crate::map::Reference;

/// An extended floating point number: its first two words, and its third.
pub(super) type Triple = (i32, u16);

#[inline(always)]
fn join(high: u16, low: u16) -> i32 {
    i32::from(high) << 16 | i32::from(low)
}

impl<A: Access> Execution<'_, A> {
    /// Register numbers wrap around.
    #[inline(always)]
    pub(super) fn r(&self, n: u16) -> u16 {
        self.cpu.r[usize::from(n & 15)]
    }

    #[inline(always)]
    pub(super) fn set(&mut self, n: u16, value: u16) {
        self.cpu.r[usize::from(n & 15)] = value;
    }

    #[inline(always)]
    pub(super) fn pair(&self, n: u16) -> i32 {
        join(self.r(n), self.r(n + 1))
    }

    #[inline(always)]
    pub(super) fn triple(&self, n: u16) -> Triple {
        (self.pair(n), self.r(n + 2))
    }

    /// Sets a register and, from it, the condition status.
    #[inline(always)]
    pub(super) fn load(&mut self, n: u16, value: u16) {
        self.set(n, value);
        self.test(value);
    }

    #[inline(always)]
    pub(super) fn load_pair(&mut self, n: u16, value: i32) {
        self.set(n, (value >> 16) as u16);
        self.set(n + 1, value as u16);
        self.compare(value, 0);
    }

    #[inline(always)]
    pub(super) fn load_triple(&mut self, n: u16, (high, low): Triple) {
        self.load_pair(n, high);
        self.set(n + 2, low);
        self.compare(i64::from(high) << 16 | i64::from(low), 0);
    }

    #[inline(always)]
    pub(super) fn fetch(&mut self) -> Outcome<u16> {
        let address = self.ic;
        self.ic = address.wrapping_add(1);
        self.access.read(self.cpu, Reference::Fetch, address)
    }

    #[inline(always)]
    fn indexed(&self, word: Word, address: u16) -> u16 {
        address.wrapping_add(if word.b() == 0 { 0 } else { self.r(word.b()) })
    }

    /// The address of modes D and DX, which is also the operand of IM and IMX.
    #[inline(always)]
    pub(super) fn direct(&mut self, word: Word) -> Outcome<u16> {
        let field = self.fetch()?;
        Ok(self.indexed(word, field))
    }

    /// The address of modes I and IX.
    #[inline(always)]
    pub(super) fn indirect(&mut self, word: Word) -> Outcome<u16> {
        let pointer = self.direct(word)?;
        self.read(pointer)
    }

    #[inline(always)]
    fn base(&self, word: Word) -> u16 {
        self.r(12 | word.0 >> 8)
    }

    /// The address of mode B.
    #[inline(always)]
    pub(super) fn based(&self, word: Word) -> u16 {
        self.base(word).wrapping_add(word.0 & 0xFF)
    }

    /// The address of mode BX.
    #[inline(always)]
    pub(super) fn based_indexed(&self, word: Word) -> u16 {
        self.indexed(word, self.base(word))
    }

    #[inline(always)]
    pub(super) fn read(&mut self, address: u16) -> Outcome<u16> {
        self.access.read(self.cpu, Reference::Read, address)
    }

    #[inline(always)]
    pub(super) fn read_pair(&mut self, address: u16) -> Outcome<i32> {
        Ok(join(
            self.read(address)?,
            self.read(address.wrapping_add(1))?,
        ))
    }

    #[inline(always)]
    pub(super) fn read_triple(&mut self, address: u16) -> Outcome<Triple> {
        Ok((
            self.read_pair(address)?,
            self.read(address.wrapping_add(2))?,
        ))
    }

    #[inline(always)]
    pub(super) fn write(&mut self, address: u16, value: u16) -> Outcome {
        self.access.write(self.cpu, address, value)
    }

    #[inline(always)]
    pub(super) fn reserve(&mut self, address: u16, count: u16) -> Outcome {
        for n in 0..count {
            self.access.reserve(self.cpu, address.wrapping_add(n))?;
        }
        Ok(())
    }

    /// Stores `count` registers, from `first` up.
    #[inline(always)]
    pub(super) fn store(&mut self, address: u16, first: u16, count: u16) -> Outcome {
        self.reserve(address, count)?;
        for n in 0..count {
            self.write(address.wrapping_add(n), self.r(first + n))?;
        }
        Ok(())
    }

    /// Replaces the bits of a memory word that `mask` selects.
    #[inline(always)]
    pub(super) fn store_masked(&mut self, address: u16, value: u16, mask: u16) -> Outcome {
        let old = self.read(address)?;
        self.write(address, old & !mask | value & mask)
    }
}
