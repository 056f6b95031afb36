//! The fields of command words and status words (4.3.3.5), and the mode codes.
//!
//! Numbers such as 4.3.3 are paragraphs of MIL-STD-1553.

use serde::{Deserialize, Serialize};

/// The address to which every terminal listens.
pub const BROADCAST: u8 = 31;

/// Where the terminal's address lies, in both command words and status words.
pub(crate) const ADDRESS_SHIFT: u32 = 11;
const TRANSMIT_SHIFT: u32 = 10;
const SUBADDRESS_SHIFT: u32 = 5;

/// The address, the subaddress and the count each have five bits.
const FIELD_MASK: u8 = 31;

/// The most data words that one command moves.
pub(crate) const MAX_DATA_WORDS: usize = 32;

/// Mode codes from this one up come with a data word.
const FIRST_MODE_CODE_WITH_DATA: u8 = 16;

/// The 16 bits of a command word (4.3.3.5.1).
///
/// | Bits | Field |
/// |---|---|
/// | 15-11 | the terminal's address, which a status word has in the same place |
/// | 10 | set if the terminal is to transmit, and clear if it is to receive |
/// | 9-5 | the subaddress; 0 and 31 mean a mode command |
/// | 4-0 | the count of data words, where 0 means 32, or the mode code |
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Command(pub u16);

impl Command {
    /// Packs the fields. `count` is a word count from 1 to 32, or a mode code.
    pub fn new(terminal: u8, transmit: bool, subaddress: u8, count: u8) -> Self {
        Self(
            u16::from(terminal & FIELD_MASK) << ADDRESS_SHIFT
                | u16::from(transmit) << TRANSMIT_SHIFT
                | u16::from(subaddress & FIELD_MASK) << SUBADDRESS_SHIFT
                | u16::from(count & FIELD_MASK),
        )
    }

    /// Returns the address of the terminal, or [`BROADCAST`].
    pub fn terminal(self) -> u8 {
        (self.0 >> ADDRESS_SHIFT) as u8
    }

    /// Returns whether the command is addressed to all terminals.
    pub fn is_broadcast(self) -> bool {
        self.terminal() == BROADCAST
    }

    /// Returns whether the terminal is to transmit, and not to receive.
    pub fn is_transmit(self) -> bool {
        self.0 & 1 << TRANSMIT_SHIFT != 0
    }

    /// Returns the subaddress field.
    pub fn subaddress(self) -> u8 {
        (self.0 >> SUBADDRESS_SHIFT) as u8 & FIELD_MASK
    }

    /// Returns the five bits that hold the word count or the mode code.
    pub(crate) fn count_field(self) -> u8 {
        self.0 as u8 & FIELD_MASK
    }

    /// Returns the mode code of a mode command, which has subaddress 0 or 31 (A.2.4.1).
    #[inline]
    pub fn mode_code(self) -> Option<u8> {
        match self.subaddress() {
            0 | 31 => Some(self.count_field()),
            _ => None,
        }
    }

    /// Returns how many data words go with the command, in either direction.
    #[inline]
    pub fn data_words(self) -> usize {
        match self.mode_code() {
            Some(code) => usize::from(code >= FIRST_MODE_CODE_WITH_DATA),
            None if self.count_field() == 0 => MAX_DATA_WORDS,
            None => usize::from(self.count_field()),
        }
    }

    /// Returns how many data words the terminal receives, which is none for a transmit command.
    #[inline]
    pub fn words_to_terminal(self) -> usize {
        if self.is_transmit() {
            0
        } else {
            self.data_words()
        }
    }

    /// Returns how many data words the terminal sends, which is none for a receive command.
    #[inline]
    pub fn words_from_terminal(self) -> usize {
        if self.is_transmit() {
            self.data_words()
        } else {
            0
        }
    }

    /// Returns whether this command, followed at once by `second`, begins a transfer between
    /// terminals (4.3.3.6.3).
    #[inline]
    pub fn pairs_with(self, second: Self) -> bool {
        let both_move_data = self.mode_code().is_none() && second.mode_code().is_none();
        both_move_data && !self.is_transmit() && second.is_transmit() && !second.is_broadcast()
    }

    /// Returns whether the standard gives the command a meaning (table I). For example, a command
    /// that needs a response cannot be broadcast.
    #[inline]
    pub fn is_defined(self) -> bool {
        match self.mode_code() {
            None => !(self.is_transmit() && self.is_broadcast()),
            Some(mode::SYNCHRONIZE | mode::SELF_TEST..=mode::RESET) => self.is_transmit(),
            Some(
                mode::DYNAMIC_BUS_CONTROL
                | mode::TRANSMIT_STATUS
                | mode::TRANSMIT_VECTOR
                | mode::TRANSMIT_LAST_COMMAND
                | mode::TRANSMIT_BUILT_IN_TEST,
            ) => self.is_transmit() && !self.is_broadcast(),
            Some(
                mode::SYNCHRONIZE_WITH_DATA | mode::SHUT_DOWN_SELECTED | mode::OVERRIDE_SELECTED,
            ) => !self.is_transmit(),
            Some(_) => false,
        }
    }
}

/// The mode codes (table I).
pub mod mode {
    /// Offers the terminal control of the bus.
    pub const DYNAMIC_BUS_CONTROL: u8 = 0;
    /// Marks an instant, to which the terminal synchronizes.
    pub const SYNCHRONIZE: u8 = 1;
    /// Asks for the status word of the last message.
    pub const TRANSMIT_STATUS: u8 = 2;
    /// Starts the terminal's self test.
    pub const SELF_TEST: u8 = 3;
    /// Switches off the terminal's transmitter on the other channel.
    pub const SHUT_DOWN_TRANSMITTER: u8 = 4;
    /// Undoes [`SHUT_DOWN_TRANSMITTER`].
    pub const OVERRIDE_SHUTDOWN: u8 = 5;
    /// Keeps the terminal flag out of the status word.
    pub const INHIBIT_TERMINAL_FLAG: u8 = 6;
    /// Undoes [`INHIBIT_TERMINAL_FLAG`].
    pub const OVERRIDE_INHIBIT: u8 = 7;
    /// Puts the terminal in its power-up state.
    pub const RESET: u8 = 8;
    /// Asks for the vector word, which says what service the terminal requests.
    pub const TRANSMIT_VECTOR: u8 = 16;
    /// Does what [`SYNCHRONIZE`] does, and also gives the terminal a data word.
    pub const SYNCHRONIZE_WITH_DATA: u8 = 17;
    /// Asks for the last valid command word before this one.
    pub const TRANSMIT_LAST_COMMAND: u8 = 18;
    /// Asks for the result of the terminal's built-in test.
    pub const TRANSMIT_BUILT_IN_TEST: u8 = 19;
    /// Switches off the transmitter on the channel that the data word names.
    pub const SHUT_DOWN_SELECTED: u8 = 20;
    /// Undoes [`SHUT_DOWN_SELECTED`].
    pub const OVERRIDE_SELECTED: u8 = 21;
}

/// The bits of a status word (4.3.3.5.3).
pub mod status {
    /// The last message was invalid or illegal.
    pub const MESSAGE_ERROR: u16 = 0x0400;
    /// This bit is clear in a conforming status word. Some systems set it in every command word, to
    /// tell command words from status words.
    pub const INSTRUMENTATION: u16 = 0x0200;
    /// The terminal asks the controller for service.
    pub const SERVICE_REQUEST: u16 = 0x0100;
    /// The last valid command was a broadcast.
    pub const BROADCAST_RECEIVED: u16 = 0x0010;
    /// The terminal cannot move data to or from its subsystem.
    pub const BUSY: u16 = 0x0008;
    /// The subsystem has a fault.
    pub const SUBSYSTEM_FLAG: u16 = 0x0004;
    /// The terminal accepts the offer of [`DYNAMIC_BUS_CONTROL`](super::mode::DYNAMIC_BUS_CONTROL).
    pub const CONTROL_ACCEPTED: u16 = 0x0002;
    /// The terminal has a fault.
    pub const TERMINAL_FLAG: u16 = 0x0001;

    /// The bits that report a lasting condition of the terminal or its subsystem. The rest report
    /// on the last message.
    pub const CONDITIONS: u16 = SERVICE_REQUEST | BUSY | SUBSYSTEM_FLAG | TERMINAL_FLAG;
}
