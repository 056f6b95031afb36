//! What stands behind the parts on the test bench: a subsystem for each terminal, and the RAM that
//! a bus chip shares with its processor.
//!
//! The bench is a MIL-STD-1553 bus. A *subsystem* is the device that takes and supplies a
//! terminal's data.

use std::collections::BTreeMap;

use flatsat_mil1553::{Command, Refusal, SharedRam, Subsystem, mode};

/// The subaddress from which a [`Device`] sends back what it last received there.
pub const WRAP_AROUND: u8 = 30;
/// The subaddress that a [`Device`] does not implement.
pub const ILLEGAL: u8 = 13;
/// A [`Device`]'s vector word.
pub const VECTOR: u16 = 0x7EC7;
/// A [`Device`]'s built-in-test word.
pub const BUILT_IN_TEST: u16 = 0x0B17;
/// The first word of [`pattern`].
pub const FIRST_DATA: u16 = 0xD000;

/// Returns the data that a [`Device`] sends from any subaddress but [`WRAP_AROUND`].
pub fn pattern(count: u8) -> Vec<u16> {
    (FIRST_DATA..).take(count.into()).collect()
}

/// A subsystem that records all that it is told.
#[derive(Default)]
pub struct Device {
    /// Each receive command, with its data.
    pub received: Vec<(Command, Vec<u16>)>,
    /// Each mode code, with its data word.
    pub modes: Vec<(u8, Option<u16>)>,
    pub refused: Vec<(Command, Refusal)>,
    /// The status bits that the device reports.
    pub conditions: u16,
    wrap_around_data: [u16; 32],
}

impl Subsystem for Device {
    fn receive(&mut self, command: Command, data: &[u16]) {
        if command.subaddress() == WRAP_AROUND {
            self.wrap_around_data[..data.len()].copy_from_slice(data);
        }
        self.received.push((command, data.to_vec()));
    }

    fn transmit(&mut self, command: Command, data: &mut [u16]) {
        if command.subaddress() == WRAP_AROUND {
            data.copy_from_slice(&self.wrap_around_data[..data.len()]);
        } else {
            data.copy_from_slice(&pattern(data.len() as u8));
        }
    }

    fn mode(&mut self, command: Command, data: Option<u16>) -> u16 {
        let code = command.mode_code().unwrap();
        self.modes.push((code, data));
        if code == mode::TRANSMIT_VECTOR {
            VECTOR
        } else {
            BUILT_IN_TEST
        }
    }

    fn conditions(&mut self) -> u16 {
        self.conditions
    }

    fn is_legal(&mut self, command: Command) -> bool {
        command.subaddress() != ILLEGAL
    }

    fn refused(&mut self, command: Command, reason: Refusal) {
        self.refused.push((command, reason));
    }
}

/// 64K words that start as zeros.
#[derive(Default)]
pub struct Ram {
    written: BTreeMap<u16, u16>,
}

impl Ram {
    /// Returns `count` words from `address` on.
    pub fn words(&mut self, address: u16, count: usize) -> Vec<u16> {
        let mut words = vec![0; count];
        self.read_block(address, &mut words);
        words
    }
}

impl SharedRam for Ram {
    fn read(&mut self, address: u16) -> u16 {
        self.written.get(&address).copied().unwrap_or(0)
    }

    fn write(&mut self, address: u16, value: u16) {
        self.written.insert(address, value);
    }
}
