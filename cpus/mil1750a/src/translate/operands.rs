//! Registers, memory and the condition status (4.3, 4.4).

use flatsat_translator::Val;
use flatsat_translator::Width::{I8, I16, I32, I64};

use super::maps::{BLOCKS, Tables};
use super::{CARRY, Instruction, OVERFLOWED, SIGN};
use crate::map::BLOCK_WORDS;

/// The parts of one or two words that are their value as an integer, twice.
const INTEGER: u8 = 0;

/// An operand of one, two or three words, the most significant first.
pub(super) type Words<'e> = Vec<Val<'e>>;

impl<'e> Instruction<'_, 'e> {
    pub(super) fn constant(&self, word: u16) -> Val<'e> {
        self.e.constant(I16, word)
    }

    /// Register numbers wrap around.
    pub(super) fn r(&self, n: u16) -> Val<'e> {
        self.e.get(usize::from(n & 15))
    }

    pub(super) fn set(&self, n: u16, value: Val<'e>) {
        self.e.set(usize::from(n & 15), value);
    }

    pub(super) fn registers(&self, first: u16, count: u16) -> Words<'e> {
        (first..first + count).map(|n| self.r(n)).collect()
    }

    pub(super) fn set_registers(&self, first: u16, words: &[Val<'e>]) {
        (first..)
            .zip(words)
            .for_each(|(n, &word)| self.set(n, word));
    }

    /// Clears the carry, and sets the rest of the condition status from the sign of `value`.
    pub(super) fn test(&self, value: Val<'e>) {
        self.e.set(SIGN, value.signed(I64));
        self.e.set(CARRY, self.e.constant(I8, 0));
    }

    /// Words as one integer of 16 or 32 bits, or as 48 in 64.
    pub(super) fn integer(&self, words: &[Val<'e>]) -> Val<'e> {
        match *words {
            [high, low] => self
                .e
                .parts(INTEGER, words)
                .map_or_else(|| high.to(I32) << 16 | low.to(I32), |it| it[0]),
            [high, middle, low] => self.integer(&[high, middle]).signed(I64) << 16 | low.to(I64),
            _ => words[0],
        }
    }

    /// Sets registers and, from them, the condition status.
    pub(super) fn load(&self, first: u16, words: &[Val<'e>]) {
        self.set_registers(first, words);
        self.test(self.integer(words));
    }

    /// Loads the low `count` words, one or two, of an integer.
    pub(super) fn load_integer(&self, first: u16, count: usize, value: Val<'e>) {
        if count == 1 {
            return self.load(first, &[value.to(I16)]);
        }
        let (value, words) = (value.to(I32), [(value >> 16).to(I16), value.to(I16)]);
        self.e.note_parts(INTEGER, &words, [value; 2]);
        self.load(first, &words);
    }

    /// For an overflow that leaves the result as it is (4.1.4).
    pub(super) fn overflow_if(&self, overflowed: Val<'e>) {
        if self.place & OVERFLOWED == 0 {
            self.e.give_up_if(overflowed);
        }
    }

    /// The instruction's second word. One that the program keeps patching is read as data.
    pub(super) fn fetch(&mut self) -> Option<Val<'e>> {
        let (e, address) = (self.e, Tables::fetch(self.tables, self.next)?);
        self.next = self.next.wrapping_add(1);
        Some(e.code(address).map_or_else(
            || e.read(e.constant(I32, address)),
            |word| self.constant(word),
        ))
    }

    pub(super) fn indexed(&self, address: Val<'e>) -> Val<'e> {
        if self.word.rb() == 0 {
            address
        } else {
            self.r(self.word.rb()) + address
        }
    }

    /// The address of modes D and DX, which is also the operand of IM and IMX.
    pub(super) fn direct(&mut self) -> Option<Val<'e>> {
        let field = self.fetch()?;
        Some(self.indexed(field))
    }

    /// The address of modes I and IX.
    pub(super) fn indirect(&mut self) -> Option<Val<'e>> {
        let pointer = self.direct()?;
        Some(self.read(pointer, 1)[0])
    }

    fn physical(&self, address: Val<'e>, is_write: bool) -> Val<'e> {
        if self.tables.is_none() {
            return address;
        }
        let (address, first) = (address.to(I32), if is_write { BLOCKS as i64 } else { 0 });
        let block = self
            .e
            .table(I32, (address >> i64::from(BLOCK_WORDS.ilog2())) + first);
        self.e.give_up_if(block.lt(0));
        block + (address & i64::from(BLOCK_WORDS - 1))
    }

    pub(super) fn read(&self, address: Val<'e>, count: u16) -> Words<'e> {
        (0..count)
            .map(|n| self.e.read(self.physical(address + i64::from(n), false)))
            .collect()
    }

    pub(super) fn write(&self, address: Val<'e>, words: &[Val<'e>]) {
        (0..)
            .zip(words)
            .for_each(|(n, &word): (i64, _)| self.e.write(self.physical(address + n, true), word));
    }
}
