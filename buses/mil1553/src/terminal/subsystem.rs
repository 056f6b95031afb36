//! The interface between a remote terminal and its subsystem, which is the standard's word for the
//! device that the terminal joins to the bus.
//!
//! Numbers such as 4.3.3 are paragraphs of MIL-STD-1553.

use crate::command::Command;

/// Why a terminal did not carry out a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The message had a bad word, a gap or a wrong word count (4.4.3.6).
    InvalidMessage,
    /// The message was well formed, but its command is undefined or not legal here (4.4.3.4).
    IllegalCommand,
}

/// The device behind a [`Terminal`](super::Terminal).
#[expect(unused_variables, reason = "the defaults ignore their arguments")]
pub trait Subsystem {
    /// Takes the data of a valid receive command.
    fn receive(&mut self, command: Command, data: &[u16]);

    /// Fills in the data for a transmit command. `data` starts as zeros.
    fn transmit(&mut self, command: Command, data: &mut [u16]);

    /// Called for each mode command that the terminal carries out, with its data word if it has
    /// one. Returns the word to send, for the mode codes that ask for one.
    fn mode(&mut self, command: Command, data: Option<u16>) -> u16 {
        0
    }

    /// Returns the bits of [`status::CONDITIONS`](crate::status::CONDITIONS) that are set now, and
    /// [`status::CONTROL_ACCEPTED`](crate::status::CONTROL_ACCEPTED) if the subsystem would take
    /// over the bus.
    fn conditions(&mut self) -> u16 {
        0
    }

    /// Returns whether the subsystem implements `command`.
    fn is_legal(&mut self, command: Command) -> bool {
        true
    }

    /// Called for each message that the terminal did not carry out.
    fn refused(&mut self, command: Command, reason: Refusal) {}
}
