//! The random numbers from which the inputs of a run are drawn.
//!
//! They are not taken from one stream. Each input hashes the seed with its own name, so adding an
//! input to a campaign leaves the values of the other inputs as they were.

use sha2::{Digest, Sha256};

/// The bits of an `f64`'s significand. Any reader of JSON keeps an integer of this size exactly.
const SIGNIFICAND_BITS: u32 = 53;

/// Four independent random numbers. The methods take the index of the number to use, from 0 to 3.
pub struct RandomNumbers {
    words: [u64; 4],
}

impl RandomNumbers {
    /// The numbers that follow from a seed and the name of what they are for.
    pub fn new(seed: u64, purpose: &str) -> Self {
        let hash = Sha256::new_with_prefix(seed.to_le_bytes())
            .chain_update(purpose)
            .finalize();
        let (chunks, _) = hash.as_chunks();
        Self {
            words: std::array::from_fn(|index| u64::from_le_bytes(chunks[index])),
        }
    }

    /// A seed for further numbers, small enough to be written in JSON.
    pub fn seed(&self) -> u64 {
        self.top_bits(0)
    }

    /// A number from 0 up to, but not including, 1.
    pub fn fraction(&self, index: usize) -> f64 {
        self.top_bits(index) as f64 / (1_u64 << SIGNIFICAND_BITS) as f64
    }

    /// An integer from 0 up to, but not including, `limit`.
    pub fn below(&self, index: usize, limit: u64) -> u64 {
        ((u128::from(self.words[index]) * u128::from(limit)) >> u64::BITS) as u64
    }

    fn top_bits(&self, index: usize) -> u64 {
        self.words[index] >> (u64::BITS - SIGNIFICAND_BITS)
    }
}
