//! The port that makes a scripted element a MIL-STD-1553 remote terminal.
//!
//! A *scripted element* is a part of the craft whose behaviour a script defines. It asks for this
//! port with the key `terminal` of its definition. The protocol is native: decoding commands,
//! timing responses, and the status word. The script's functions are what the standard calls the
//! *subsystem*, which takes and supplies the data.

use flatsat_base::Result;
use flatsat_base::time::Nanos;
use flatsat_kernel::{Context, Data, Message, PortId, from_data, to_data};
use flatsat_mil1553::{Command, Subsystem, Terminal};

use super::terminal::{new_terminal, with_terminal_options};
use super::{Outgoing, decode_transmission, sender_id, stub_port};
use crate::bus_protocol::to_words;
use crate::scripted_port::{
    Argument, FunctionSignature, ScriptFunctions, ScriptedPort, ScriptedPortType,
};

pub(super) const SCRIPTED_TERMINAL: ScriptedPortType = ScriptedPortType {
    key: "terminal",
    functions: &FUNCTIONS,
    declare_port: |port| {
        let least_reply_delay = 0;
        stub_port().sends_in_reply(&[port], least_reply_delay)
    },
    declare_options: with_terminal_options,
    make: |options| {
        let terminal = new_terminal(options)?;
        Ok(Box::new(ScriptedTerminal { terminal }))
    },
};

const FUNCTIONS: [FunctionSignature; 4] = [
    // Takes a subaddress and the words that were sent to it.
    FunctionSignature {
        name: "receive",
        argument_count: 2,
    },
    // Takes a subaddress and a count, and gives the words to send.
    FunctionSignature {
        name: "transmit",
        argument_count: 2,
    },
    // Takes a mode code and any data word, and may give a word to send.
    FunctionSignature {
        name: "mode",
        argument_count: 2,
    },
    // Gives the subsystem's bits of the status word.
    FunctionSignature {
        name: "conditions",
        argument_count: 0,
    },
];

// The indexes into `FUNCTIONS`.
const RECEIVE: usize = 0;
const TRANSMIT: usize = 1;
const MODE: usize = 2;
const CONDITIONS: usize = 3;

/// The bits of a command word that hold a mode code (MIL-STD-1553B, 4.3.3.5.1.5).
const MODE_CODE_MASK: u16 = 0x1F;

#[derive(Clone)]
struct ScriptedTerminal {
    terminal: Terminal,
}

impl ScriptedPort for ScriptedTerminal {
    fn station(&self) -> Option<u8> {
        Some(self.terminal.options.address)
    }

    fn start(&mut self, cx: &mut Context) {
        self.terminal.sender = sender_id(cx);
    }

    fn reset(&mut self) {
        self.terminal.reset();
    }

    fn receive(&mut self, message: &Message) {
        if let Some(transmission) = decode_transmission(message) {
            self.terminal.hear(&transmission);
        }
    }

    fn advance(&mut self, port: PortId, script: &mut dyn ScriptFunctions, cx: &mut Context) {
        let now = cx.now();
        let mut subsystem = ScriptedSubsystem { script, cx };
        let mut responses = Outgoing::default();
        self.terminal.advance(now, &mut subsystem, &mut responses);
        responses.send(port, cx);
    }

    fn next_event(&self) -> Nanos {
        self.terminal.next_event()
    }

    fn state(&self) -> Result<Data> {
        to_data(&self.terminal)
    }

    fn set_state(&mut self, state: &Data) -> Result<()> {
        self.terminal = from_data(state)?;
        Ok(())
    }
}

/// The script's functions, as the terminal needs them during one call.
struct ScriptedSubsystem<'a, 'b> {
    script: &'a mut dyn ScriptFunctions,
    cx: &'a mut Context<'b>,
}

impl ScriptedSubsystem<'_, '_> {
    /// Calls `function`, if there is one, and puts the words that it returns at the start of
    /// `buffer`. If it returns fewer words than `buffer` has, or none, the rest of `buffer` is left
    /// as it is.
    fn ask(&mut self, function: usize, arguments: &[Argument], buffer: &mut [u16]) {
        let Some(answer) = self.script.ask(function, arguments, self.cx).transpose() else {
            return;
        };
        match answer.and_then(to_words) {
            Ok(words) => {
                let count = words.len().min(buffer.len());
                buffer[..count].copy_from_slice(&words[..count]);
            }
            Err(error) => {
                let error = error.about("the words that a terminal sends");
                self.script.reject_result(function, error, self.cx);
            }
        }
    }
}

impl Subsystem for ScriptedSubsystem<'_, '_> {
    fn receive(&mut self, command: Command, data: &[u16]) {
        let subaddress = Argument::Integer(command.subaddress().into());
        self.script
            .call(RECEIVE, &[subaddress, Argument::Words(data)], self.cx);
    }

    fn transmit(&mut self, command: Command, data: &mut [u16]) {
        let subaddress = Argument::Integer(command.subaddress().into());
        let count = Argument::Integer(data.len() as i64);
        self.ask(TRANSMIT, &[subaddress, count], data);
    }

    fn mode(&mut self, command: Command, data: Option<u16>) -> u16 {
        let code = Argument::Integer((command.0 & MODE_CODE_MASK).into());
        let data_word = match data {
            Some(word) => Argument::Integer(word.into()),
            None => Argument::Nothing,
        };
        let mut answer = [0];
        if command.is_transmit() && command.data_words() == 1 {
            self.ask(MODE, &[code, data_word], &mut answer);
        } else {
            self.script.call(MODE, &[code, data_word], self.cx);
        }
        answer[0]
    }

    fn conditions(&mut self) -> u16 {
        let mut bits = [0];
        self.ask(CONDITIONS, &[], &mut bits);
        bits[0]
    }

    /// A transfer in a direction for which the script has no function is illegal.
    fn is_legal(&mut self, command: Command) -> bool {
        if command.mode_code().is_some() {
            true
        } else if command.is_transmit() {
            self.script.has(TRANSMIT)
        } else {
            self.script.has(RECEIVE)
        }
    }
}
