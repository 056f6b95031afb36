//! Instructions on single bits and bytes, and the logical operations.
//!
//! `ra` is the number of the accumulator. Bits are numbered from the most significant, which is 0.
//!
//! To `load` a register is to set it, and to set the condition status from its new value. An access
//! to memory fails with a [`Stop`] if it meets a fault or must be left to the slower path through
//! the bus.

use super::Execution;
use crate::access::{Access, Stop};
use crate::cpu::interrupt::bit;

const UPPER_BYTE: u16 = 0xFF00;
const LOWER_BYTE: u16 = 0x00FF;

impl<A: Access> Execution<'_, A> {
    /// SRM: replaces the bits of a memory word that `mask` selects with those of `value`.
    #[inline(always)]
    pub(super) fn store_masked(&mut self, address: u16, value: u16, mask: u16) -> Result<(), Stop> {
        let old = self.read(address)?;
        self.write(address, old & !mask | value & mask)
    }

    /// SB: sets a bit in memory.
    #[inline(always)]
    pub(super) fn set_bit(&mut self, address: u16, number: u16) -> Result<(), Stop> {
        self.store_masked(address, u16::MAX, bit(number))
    }

    /// RB: resets a bit in memory.
    #[inline(always)]
    pub(super) fn reset_bit(&mut self, address: u16, number: u16) -> Result<(), Stop> {
        self.store_masked(address, 0, bit(number))
    }

    /// TB: sets the condition status from one bit of `operand`, left in its place.
    #[inline(always)]
    pub(super) fn test_bit(&mut self, number: u16, operand: u16) {
        self.set_condition_from(operand & bit(number));
    }

    /// TSB: tests a bit in memory, and then sets it.
    #[inline(always)]
    pub(super) fn test_and_set_bit(&mut self, address: u16, number: u16) -> Result<(), Stop> {
        let old = self.read(address)?;
        self.write(address, old | bit(number))?;
        self.test_bit(number, old);
        Ok(())
    }

    /// LUB: loads the upper byte of `operand` into the lower byte of RA.
    #[inline(always)]
    pub(super) fn load_from_upper_byte(&mut self, ra: u16, operand: u16) {
        self.load_from_lower_byte(ra, operand >> 8);
    }

    /// LLB: loads the lower byte of `operand` into the lower byte of RA.
    #[inline(always)]
    pub(super) fn load_from_lower_byte(&mut self, ra: u16, operand: u16) {
        self.load(ra, self.register(ra) & UPPER_BYTE | operand & LOWER_BYTE);
    }

    /// STUB: stores the lower byte of RA into the upper byte of a memory word.
    #[inline(always)]
    pub(super) fn store_into_upper_byte(&mut self, address: u16, ra: u16) -> Result<(), Stop> {
        self.store_masked(address, self.register(ra) << 8, UPPER_BYTE)
    }

    /// STLB: stores the lower byte of RA into the lower byte of a memory word.
    #[inline(always)]
    pub(super) fn store_into_lower_byte(&mut self, address: u16, ra: u16) -> Result<(), Stop> {
        self.store_masked(address, self.register(ra), LOWER_BYTE)
    }

    #[inline(always)]
    pub(super) fn or(&mut self, ra: u16, operand: u16) {
        self.load(ra, self.register(ra) | operand);
    }

    #[inline(always)]
    pub(super) fn and(&mut self, ra: u16, operand: u16) {
        self.load(ra, self.register(ra) & operand);
    }

    #[inline(always)]
    pub(super) fn xor(&mut self, ra: u16, operand: u16) {
        self.load(ra, self.register(ra) ^ operand);
    }

    #[inline(always)]
    pub(super) fn nand(&mut self, ra: u16, operand: u16) {
        self.load(ra, !(self.register(ra) & operand));
    }
}
