//! The addresses on the test bench, and short ways to write commands, requests and faults. For
//! example, `receive(RT, 1, 3)` commands terminal `RT` to receive 3 words at subaddress 1.

use flatsat_mil1553::{
    Channel, Command, Fault, FaultKind, Nanos, Request, Transmission, Word, mode,
};

/// One microsecond.
pub const US: Nanos = 1_000;
/// One millisecond.
pub const MS: Nanos = 1_000_000;

/// The address of the remote terminal under test.
pub const RT: u8 = 5;
/// That terminal's status word with no flag set: only its address, in the top five bits.
pub const CLEAR: u16 = 0x2800;
/// The address of the second terminal.
pub const PEER: u8 = 9;
/// The second terminal's status word with no flag set.
pub const PEER_CLEAR: u16 = 0x4800;
/// An address at which there is no terminal.
pub const ABSENT: u8 = 20;

pub fn receive(terminal: u8, subaddress: u8, count: u8) -> Command {
    let is_transmit = false;
    Command::new(terminal, is_transmit, subaddress, count)
}

pub fn transmit(terminal: u8, subaddress: u8, count: u8) -> Command {
    let is_transmit = true;
    Command::new(terminal, is_transmit, subaddress, count)
}

/// Returns a mode command, with the direction that table I of MIL-STD-1553 gives it. Subaddress 0
/// marks a mode command, whose code takes the place of the word count.
pub fn mode_command(terminal: u8, code: u8) -> Command {
    match code {
        mode::SYNCHRONIZE_WITH_DATA | mode::SHUT_DOWN_SELECTED | mode::OVERRIDE_SELECTED => {
            receive(terminal, 0, code)
        }
        _ => transmit(terminal, 0, code),
    }
}

/// Returns a request to send `command` and `data` on channel A.
pub fn request(command: Command, data: &[u16]) -> Request {
    Request {
        channel: Channel::A,
        command,
        second: None,
        data: data.into(),
    }
}

/// Returns a request to send a command with no data on `channel`.
pub fn request_on(channel: Channel, command: Command) -> Request {
    Request {
        channel,
        ..request(command, &[])
    }
}

/// Returns a request for a transfer between terminals on channel A.
pub fn transfer_request(receive_command: Command, transmit_command: Command) -> Request {
    Request {
        second: Some(transmit_command),
        ..request(receive_command, &[])
    }
}

/// Returns the valid words of a command and its data.
pub fn command_words(command: Command, data: &[u16]) -> Vec<Word> {
    let mut words = vec![Word::command(command.0)];
    words.extend(data.iter().map(|&bits| Word::data(bits)));
    words
}

/// Returns the valid words of a response, which has the same syncs as a command and its data.
pub fn response_words(status: u16, data: &[u16]) -> Vec<Word> {
    command_words(Command(status), data)
}

/// Returns a fault in the word at position `word` of the next response.
pub fn response_fault(kind: FaultKind, word: usize) -> Fault {
    Fault {
        kind,
        channel: None,
        in_commands: false,
        terminal: None,
        word,
        count: Some(1),
    }
}

/// Returns a fault in the word at position `word` of the controller's next transmission.
pub fn command_fault(kind: FaultKind, word: usize) -> Fault {
    Fault {
        in_commands: true,
        ..response_fault(kind, word)
    }
}

pub fn encoded(transmission: &Transmission) -> Vec<u8> {
    let mut bytes = vec![0; transmission.encoded_size()];
    transmission.encode(&mut bytes);
    bytes
}
