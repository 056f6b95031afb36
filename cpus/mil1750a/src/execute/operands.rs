//! Registers, addressing modes, and operands of one, two and three words (MIL-STD-1750A, 4.3 and
//! 4.4.1).
//!
//! A *pair* is two consecutive registers or words, the more significant first, and a *triple* is
//! three. To *load* a register is to set it, and to set the condition status from its new value,
//! by comparing that with 0.
//!
//! IC is the instruction counter. `word.rb()` is the instruction's second 4-bit field.

use super::{Execution, InstructionWord};
use crate::access::{Access, Stop};
use crate::float::Triple;
use crate::map::Reference;

#[inline(always)]
fn join_words(high: u16, low: u16) -> i32 {
    i32::from(high) << 16 | i32::from(low)
}

impl<A: Access> Execution<'_, A> {
    /// Returns a register. Numbers wrap around, so R0 follows R15.
    #[inline(always)]
    pub(super) fn register(&self, number: u16) -> u16 {
        self.cpu.r[usize::from(number & 15)]
    }

    #[inline(always)]
    pub(super) fn set_register(&mut self, number: u16, value: u16) {
        self.cpu.r[usize::from(number & 15)] = value;
    }

    #[inline(always)]
    pub(super) fn register_pair(&self, first: u16) -> i32 {
        join_words(self.register(first), self.register(first + 1))
    }

    #[inline(always)]
    pub(super) fn register_triple(&self, first: u16) -> Triple {
        Triple {
            first_pair: self.register_pair(first),
            third_word: self.register(first + 2),
        }
    }

    #[inline(always)]
    pub(super) fn load(&mut self, number: u16, value: u16) {
        self.set_register(number, value);
        self.set_condition_from(value);
    }

    #[inline(always)]
    pub(super) fn load_pair(&mut self, first: u16, value: i32) {
        self.set_register(first, (value >> 16) as u16);
        self.set_register(first + 1, value as u16);
        self.set_condition(value, 0);
    }

    #[inline(always)]
    pub(super) fn load_triple(&mut self, first: u16, value: Triple) {
        self.load_pair(first, value.first_pair);
        self.set_register(first + 2, value.third_word);
        let all_48_bits = i64::from(value.first_pair) << 16 | i64::from(value.third_word);
        self.set_condition(all_48_bits, 0);
    }

    /// Reads the word at IC, and advances IC.
    #[inline(always)]
    pub(super) fn fetch(&mut self) -> Result<u16, Stop> {
        let address = self.ic;
        self.ic = address.wrapping_add(1);
        self.access.read(self.cpu, Reference::Fetch, address)
    }

    /// Adds the instruction's index register to `address`. A field of 0 means that there is none.
    #[inline(always)]
    fn add_index(&self, word: InstructionWord, address: u16) -> u16 {
        let index = if word.rb() == 0 {
            0
        } else {
            self.register(word.rb())
        };
        address.wrapping_add(index)
    }

    /// Fetches the second word, and returns it plus any index. That is the address of the direct
    /// modes D and DX, and the operand of the immediate modes IM and IMX.
    #[inline(always)]
    pub(super) fn direct_address(&mut self, word: InstructionWord) -> Result<u16, Stop> {
        let second_word = self.fetch()?;
        Ok(self.add_index(word, second_word))
    }

    /// Returns the address of the indirect modes I and IX, which lies at the direct address.
    #[inline(always)]
    pub(super) fn indirect_address(&mut self, word: InstructionWord) -> Result<u16, Stop> {
        self.read_direct(word)
    }

    /// Returns the address of mode B: a base register plus the instruction's low byte.
    #[inline(always)]
    pub(super) fn base_address(&self, word: InstructionWord) -> u16 {
        self.register(word.base_register())
            .wrapping_add(word.0 & 0xFF)
    }

    /// Returns the address of mode BX: a base register plus an index register.
    #[inline(always)]
    pub(super) fn base_indexed_address(&self, word: InstructionWord) -> u16 {
        self.add_index(word, self.register(word.base_register()))
    }

    #[inline(always)]
    pub(super) fn read(&mut self, address: u16) -> Result<u16, Stop> {
        self.access.read(self.cpu, Reference::Read, address)
    }

    #[inline(always)]
    pub(super) fn read_pair(&mut self, address: u16) -> Result<i32, Stop> {
        let high = self.read(address)?;
        let low = self.read(address.wrapping_add(1))?;
        Ok(join_words(high, low))
    }

    /// Reads the word at the instruction's direct address.
    #[inline(always)]
    pub(super) fn read_direct(&mut self, word: InstructionWord) -> Result<u16, Stop> {
        let address = self.direct_address(word)?;
        self.read(address)
    }

    /// Reads the word at the instruction's indirect address.
    #[inline(always)]
    pub(super) fn read_indirect(&mut self, word: InstructionWord) -> Result<u16, Stop> {
        let address = self.indirect_address(word)?;
        self.read(address)
    }

    /// Reads two words at the instruction's direct address.
    #[inline(always)]
    pub(super) fn read_direct_pair(&mut self, word: InstructionWord) -> Result<i32, Stop> {
        let address = self.direct_address(word)?;
        self.read_pair(address)
    }

    /// Reads three words at the instruction's direct address.
    #[inline(always)]
    pub(super) fn read_direct_triple(&mut self, word: InstructionWord) -> Result<Triple, Stop> {
        let address = self.direct_address(word)?;
        Ok(Triple {
            first_pair: self.read_pair(address)?,
            third_word: self.read(address.wrapping_add(2))?,
        })
    }

    #[inline(always)]
    pub(super) fn write(&mut self, address: u16, value: u16) -> Result<(), Stop> {
        self.access.write(self.cpu, address, value)
    }

    /// Fails if any of `count` words from `address` on cannot be written on the fast path, which
    /// goes straight to memory. The instruction has then changed nothing, and can be run again
    /// through the bus.
    #[inline(always)]
    pub(super) fn check_writes(&mut self, address: u16, count: u16) -> Result<(), Stop> {
        for offset in 0..count {
            self.access
                .check_write(self.cpu, address.wrapping_add(offset))?;
        }
        Ok(())
    }

    /// Stores `count` registers, from number `first` up.
    #[inline(always)]
    pub(super) fn store_registers(
        &mut self,
        address: u16,
        first: u16,
        count: u16,
    ) -> Result<(), Stop> {
        self.check_writes(address, count)?;
        for offset in 0..count {
            self.write(address.wrapping_add(offset), self.register(first + offset))?;
        }
        Ok(())
    }
}
