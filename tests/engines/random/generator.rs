//! The random choices from which a test program is made. They repeat for a seed.
//!
//! A program's code begins at [`CODE_START`], and its data lies above that, up to [`DATA_END`].

use flatsat::kernel::Value;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// Code begins just below a multiple of 256, so that most programs cross a page of the 1802.
pub const CODE_START: u32 = 0xE0;
const DATA_START: u32 = 0x180;
pub const DATA_END: u32 = 0x300;

/// Numbers at the edges of the ranges of words and of shift counts.
const EDGE_VALUES: [u32; 10] = [0, 1, 2, 15, 16, 0x4000, 0x7FFF, 0x8000, 0xFFF0, 0xFFFF];

pub struct Generator {
    numbers: ChaCha8Rng,
    /// How many bytes or words of code the program has.
    code_length: u32,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        let mut numbers = ChaCha8Rng::seed_from_u64(seed);
        let code_length = 8 + numbers.next_u32() % 72;
        Self {
            numbers,
            code_length,
        }
    }

    /// Returns the address that follows the program's code.
    pub fn code_end(&self) -> usize {
        (CODE_START + self.code_length) as usize
    }

    pub fn below(&mut self, end: u32) -> u32 {
        self.numbers.next_u32() % end
    }

    /// Returns true once in `count` calls, on average.
    pub fn one_in(&mut self, count: u32) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }

    pub fn four_bytes(&mut self) -> [u8; 4] {
        self.numbers.next_u32().to_le_bytes()
    }

    pub fn code_address(&mut self) -> u32 {
        CODE_START + self.below(self.code_length)
    }

    pub fn data_address(&mut self) -> u32 {
        DATA_START + self.below(DATA_END - DATA_START)
    }

    /// Returns a word for a register or for memory. It mostly means something to an instruction.
    pub fn word(&mut self) -> u16 {
        let word = match self.below(8) {
            0 => self.code_address(),
            1..=3 => self.data_address(),
            4 => self.pick(&EDGE_VALUES),
            // The first word of a normalized float of the 1750A.
            5 => 0x4000 + self.below(0x8000),
            // The second word of a float, with an exponent from -4 to 3.
            6 => {
                let mantissa_byte = self.below(256);
                let exponent = self.below(8).wrapping_sub(4) & 0xFF;
                mantissa_byte << 8 | exponent
            }
            _ => self.below(0x10000),
        };
        word as u16
    }
}

/// Returns `words` as the value of an array, such as a memory's data or a processor's registers.
pub fn array_value(words: &[u16]) -> Value {
    Value::List(words.iter().copied().map(Value::from).collect())
}
