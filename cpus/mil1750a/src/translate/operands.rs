//! Emits the host code that reaches registers, memory and the condition status (MIL-STD-1750A, 4.3
//! and 4.4).
//!
//! An operand is one, two or three words, the most significant first. To *load* registers is to set
//! them, and to set the condition status from their new value.
//!
//! A `Val` is a number in the generated code, and an operator on it emits that operation. A method
//! that returns `None` leaves the instruction to the interpreter. So does `give_up_if`, but only
//! when its condition holds as the code runs. Generated code keeps the condition status as `CARRY`
//! and as `SIGN`, a number with the sign of the last result.

use flatsat_translator::Val;
use flatsat_translator::Width::{I8, I16, I32, I64};

use super::maps::{self, BLOCK_COUNT};
use super::{CARRY, InstructionTranslator, OVERFLOW_IS_PENDING, SIGN};
use crate::map::{BLOCK_WORDS, Reference};

// The lengths of operands, in words.
pub(super) const WORD: u16 = 1;
pub(super) const PAIR: u16 = 2;
pub(super) const TRIPLE: u16 = 3;

/// The `split` for the emitter's `note_parts`, which remembers the 32-bit integer that two words
/// were cut from. Joining them again then costs nothing.
const WHOLE_INTEGER: u8 = 0;

/// Where an instruction finds its operand: the addressing modes of 4.3.
#[derive(Clone, Copy)]
pub(super) enum Mode {
    /// In RB, and the registers after it.
    Register,
    /// In memory, at the second word plus any index register.
    Direct,
    /// In memory, at the address that lies at the direct address.
    Indirect,
    /// The second word plus any index register is itself the operand.
    Immediate,
    /// The second field stands for a constant from 1 to 16.
    ShortPositive,
    /// The second field stands for a constant from -1 to -16.
    ShortNegative,
}

impl<'e> InstructionTranslator<'_, 'e> {
    pub(super) fn constant(&self, word: u16) -> Val<'e> {
        self.emitter.constant(I16, word)
    }

    /// Returns a register. Numbers wrap around, so R0 follows R15.
    pub(super) fn register(&self, number: u16) -> Val<'e> {
        self.emitter.get(usize::from(number & 15))
    }

    pub(super) fn set_register(&self, number: u16, value: Val<'e>) {
        self.emitter.set(usize::from(number & 15), value);
    }

    pub(super) fn registers(&self, first: u16, count: u16) -> Vec<Val<'e>> {
        (first..first + count)
            .map(|number| self.register(number))
            .collect()
    }

    pub(super) fn set_registers(&self, first: u16, words: &[Val<'e>]) {
        for (number, &word) in (first..).zip(words) {
            self.set_register(number, word);
        }
    }

    /// Clears the carry, and sets the rest of the condition status from the sign of `value`.
    pub(super) fn set_condition_from(&self, value: Val<'e>) {
        self.emitter.set(SIGN, value.signed(I64));
        self.emitter.set(CARRY, self.emitter.constant(I8, 0));
    }

    /// Joins one, two or three words into an integer of 16, 32 or 64 bits.
    pub(super) fn join(&self, words: &[Val<'e>]) -> Val<'e> {
        match *words {
            [high, low] => match self.emitter.parts(WHOLE_INTEGER, words) {
                Some([whole, _]) => whole,
                None => high.to(I32) << 16 | low.to(I32),
            },
            [high, middle, low] => self.join(&[high, middle]).signed(I64) << 16 | low.to(I64),
            _ => words[0],
        }
    }

    /// Returns `count` registers as one integer.
    pub(super) fn joined_registers(&self, first: u16, count: u16) -> Val<'e> {
        self.join(&self.registers(first, count))
    }

    pub(super) fn load(&self, first: u16, words: &[Val<'e>]) {
        self.set_registers(first, words);
        self.set_condition_from(self.join(words));
    }

    /// Loads the low words of an integer. `length` is [`WORD`] or [`PAIR`].
    pub(super) fn load_integer(&self, first: u16, length: u16, value: Val<'e>) {
        if length == WORD {
            self.load(first, &[value.to(I16)]);
            return;
        }
        let whole = value.to(I32);
        let words = [(value >> 16).to(I16), value.to(I16)];
        // The emitter keeps two parts, and only one is needed here.
        self.emitter.note_parts(WHOLE_INTEGER, &words, [whole; 2]);
        self.load(first, &words);
    }

    /// Leaves the instruction to the interpreter if it overflows, unless that interrupt is pending
    /// already. This is for an overflow that keeps the low bits of the result (4.1.4).
    pub(super) fn give_up_on_overflow(&self, overflowed: Val<'e>) {
        if self.address & OVERFLOW_IS_PENDING == 0 {
            self.emitter.give_up_if(overflowed);
        }
    }

    /// Returns the instruction's second word. It is a constant, unless the program keeps patching
    /// it: then it is read as data.
    pub(super) fn fetch(&mut self) -> Option<Val<'e>> {
        let physical = maps::instruction_address(self.tables, self.next_ic)?;
        self.next_ic = self.next_ic.wrapping_add(1);
        Some(match self.emitter.code(physical) {
            Some(word) => self.constant(word),
            None => self.emitter.read(self.emitter.constant(I32, physical)),
        })
    }

    /// Adds the instruction's index register to `address`. A field of 0 means that there is none.
    pub(super) fn add_index(&self, address: Val<'e>) -> Val<'e> {
        match self.word.rb() {
            0 => address,
            index => self.register(index) + address,
        }
    }

    /// Fetches the second word, and returns it plus any index register.
    pub(super) fn direct_address(&mut self) -> Option<Val<'e>> {
        let second_word = self.fetch()?;
        Some(self.add_index(second_word))
    }

    /// Returns the address that lies at the direct address.
    pub(super) fn indirect_address(&mut self) -> Option<Val<'e>> {
        let pointer = self.direct_address()?;
        Some(self.read_word(pointer))
    }

    /// Returns the address of an operand in memory. `mode` is direct or indirect.
    pub(super) fn operand_address(&mut self, mode: Mode) -> Option<Val<'e>> {
        match mode {
            Mode::Indirect => self.indirect_address(),
            _ => self.direct_address(),
        }
    }

    /// Returns an operand of `length` words. A constant is always one word.
    pub(super) fn operand(&mut self, mode: Mode, length: u16) -> Option<Vec<Val<'e>>> {
        let rb = self.word.rb();
        Some(match mode {
            Mode::Register => self.registers(rb, length),
            Mode::Direct | Mode::Indirect => {
                let address = self.operand_address(mode)?;
                self.read(address, length)
            }
            Mode::Immediate => vec![self.direct_address()?],
            Mode::ShortPositive => vec![self.constant(rb + 1)],
            Mode::ShortNegative => vec![self.constant(!rb)],
        })
    }

    /// Looks a logical address up in the tables of where each block lies, if the memory is mapped.
    /// A block that is not in main memory has a negative entry, and leaves the instruction to the
    /// interpreter.
    fn physical_address(&self, address: Val<'e>, reference: Reference) -> Val<'e> {
        if self.tables.is_none() {
            return address;
        }
        // The table for writes follows the table for reads.
        let table_start = if reference == Reference::Write {
            BLOCK_COUNT as i64
        } else {
            0
        };
        let address = address.to(I32);
        let block = address >> i64::from(BLOCK_WORDS.ilog2());
        let block_start = self.emitter.table(I32, block + table_start);
        self.emitter.give_up_if(block_start.lt(0));
        block_start + (address & i64::from(BLOCK_WORDS - 1))
    }

    pub(super) fn read_word(&self, address: Val<'e>) -> Val<'e> {
        self.emitter
            .read(self.physical_address(address, Reference::Read))
    }

    pub(super) fn read(&self, address: Val<'e>, count: u16) -> Vec<Val<'e>> {
        if self.may_reach_device() {
            let physical = self.physical_address(address, Reference::Read);
            return vec![self.emitter.read_final(physical)];
        }
        (0..count)
            .map(|offset| self.read_word(address + i64::from(offset)))
            .collect()
    }

    pub(super) fn write(&self, address: Val<'e>, words: &[Val<'e>]) {
        for (offset, &word) in (0_i64..).zip(words) {
            let physical = self.physical_address(address + offset, Reference::Write);
            if self.may_reach_device() {
                self.emitter.write_final(physical, word);
            } else {
                self.emitter.write(physical, word);
            }
        }
    }
}
