//! The 16-bit registers of a sensor or an actuator: the *readings* that software takes from it, and
//! the *orders* that software gives it.
//!
//! Such a device is called a *unit*, and its *model* is the code that is particular to its kind. A
//! *count* is one step of a register's value.

use serde::{Deserialize, Serialize};

pub const READING_COUNT: usize = 10;
pub const ORDER_COUNT: usize = 4;

/// The address of the first order. The readings start at address 0.
pub const FIRST_ORDER_ADDRESS: u32 = 16;

/// The number of addresses that a unit takes up.
pub const ADDRESS_COUNT: u32 = 32;

/// The reading that holds the status bits.
const STATUS: usize = 0;

/// The status bit that says that the unit is powered. A model defines the other bits.
const POWERED_BIT: u8 = 0;

/// The word that was last written to each order register.
pub type Orders = [u16; ORDER_COUNT];

/// What a unit has last measured. Word 0 is the status, and the model defines the rest.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Readings {
    pub words: [u16; READING_COUNT],
}

impl Readings {
    /// Readings that say only that the unit is powered, for a model to fill in.
    pub fn of_powered_unit() -> Self {
        let mut readings = Self::default();
        readings.raise_status_bit(POWERED_BIT);
        readings
    }

    pub fn raise_status_bit(&mut self, bit: u8) {
        self.words[STATUS] |= 1 << bit;
    }

    /// Rounds `counts` to a signed 16-bit number, which saturates, and stores it at `index`.
    pub fn set_i16(&mut self, index: usize, counts: f64) {
        self.words[index] = counts.round() as i16 as u16;
    }

    /// Rounds `counts` to a signed 32-bit number, which saturates, and stores it in the two words
    /// from `index` on, with the high word first.
    pub fn set_i32(&mut self, index: usize, counts: f64) {
        let counts = counts.round() as i32;
        self.words[index] = (counts >> 16) as u16;
        self.words[index + 1] = counts as u16;
    }
}
