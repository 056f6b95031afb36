//! A scripted element as a MIL-STD-1553 remote terminal.
//!
//! The protocol is native: decoding commands, timing responses, and the status word. The element's
//! functions are what the standard calls the subsystem, which takes and supplies the data.
//!
//! A *scripted element* is a part of the craft whose behaviour a Rhai script defines. Its
//! *definition* is the map that the script gives to `define_element`.

use flatsat_base::Result;
use flatsat_elements::mil1553::{Outgoing, send_transmission};
use flatsat_kernel::{Context, PortId};
use flatsat_mil1553::{Command, Subsystem};
use rhai::{Array, Dynamic, INT, Map};

use super::element::ScriptedElement;
use crate::buses::words;
use crate::scripting::{Callback, Fields, Origin};

/// The bits of a command word that hold a mode code (MIL-STD-1553B, 4.3.3.5.1.5).
const MODE_CODE_MASK: u16 = 0x1F;

/// The functions of `terminal` in a definition.
pub(super) struct TerminalHandlers {
    /// The port by which the element is on the bus.
    pub port: PortId,
    /// Takes a subaddress and the words that were sent to it.
    receive: Option<Callback>,
    /// Takes a subaddress and a count, and gives the words to send.
    transmit: Option<Callback>,
    /// Takes a mode code and any data word, and may give a word to send.
    mode: Option<Callback>,
    /// Gives the subsystem's bits of the status word.
    conditions: Option<Callback>,
}

impl TerminalHandlers {
    pub fn read(origin: &Origin, map: Map, port: PortId) -> Result<Self> {
        let mut fields = Fields::new(map, &["receive", "transmit", "mode", "conditions"])?;
        // Each number is a count of arguments. The fields of this struct say what those are.
        Ok(Self {
            port,
            receive: fields.callback("receive", origin, 2)?,
            transmit: fields.callback("transmit", origin, 2)?,
            mode: fields.callback("mode", origin, 2)?,
            conditions: fields.callback("conditions", origin, Callback::NO_ARGUMENTS)?,
        })
    }

    /// Lets the element's terminal act on all that has happened, and sends what it answers.
    pub fn advance(&self, element: &mut ScriptedElement, cx: &mut Context) {
        // The terminal is taken out, as its subsystem is the rest of the element.
        let Some(mut terminal) = element.terminal.take() else {
            return;
        };
        let now = cx.now();
        let mut subsystem = ScriptedSubsystem {
            element,
            handlers: self,
            cx,
        };
        let mut outgoing = Outgoing::new();
        terminal.advance(now, &mut subsystem, &mut outgoing);
        for transmission in outgoing.iter() {
            send_transmission(self.port, transmission, cx);
        }
        element.terminal = Some(terminal);
    }
}

struct ScriptedSubsystem<'a, 'b> {
    element: &'a mut ScriptedElement,
    handlers: &'a TerminalHandlers,
    cx: &'a mut Context<'b>,
}

impl ScriptedSubsystem<'_, '_> {
    /// Calls `function`, if there is one, and puts the words that it returns at the start of
    /// `buffer`. If it returns fewer words than `buffer` has, or none, the rest of `buffer` is left
    /// as it is.
    fn ask(&mut self, function: Option<&Callback>, arguments: &mut [Dynamic], buffer: &mut [u16]) {
        let answer = self.element.call(function, arguments, self.cx);
        let (Some(function), Some(answer)) = (function, answer) else {
            return;
        };
        if answer.is_unit() {
            return;
        }
        match words(&answer) {
            Ok(words) => {
                let count = words.len().min(buffer.len());
                buffer[..count].copy_from_slice(&words[..count]);
            }
            Err(error) => {
                let error = error.about("the words that a terminal sends");
                self.cx.fail(function.blame(error));
            }
        }
    }
}

fn integer(number: impl Into<INT>) -> Dynamic {
    Dynamic::from_int(number.into())
}

impl Subsystem for ScriptedSubsystem<'_, '_> {
    fn receive(&mut self, command: Command, data: &[u16]) {
        let data: Array = data.iter().copied().map(integer).collect();
        let arguments = &mut [integer(command.subaddress()), data.into()];
        self.element
            .call(self.handlers.receive.as_ref(), arguments, self.cx);
    }

    fn transmit(&mut self, command: Command, data: &mut [u16]) {
        let arguments = &mut [integer(command.subaddress()), integer(data.len() as INT)];
        self.ask(self.handlers.transmit.as_ref(), arguments, data);
    }

    fn mode(&mut self, command: Command, data: Option<u16>) -> u16 {
        let code = integer(command.0 & MODE_CODE_MASK);
        let arguments = &mut [code, data.map_or(Dynamic::UNIT, integer)];
        let function = self.handlers.mode.as_ref();
        let mut answer = [0];
        if command.is_transmit() && command.data_words() == 1 {
            self.ask(function, arguments, &mut answer);
        } else {
            self.element.call(function, arguments, self.cx);
        }
        answer[0]
    }

    fn conditions(&mut self) -> u16 {
        let mut bits = [0];
        self.ask(self.handlers.conditions.as_ref(), &mut [], &mut bits);
        bits[0]
    }

    /// A transfer in a direction for which the element has no function is illegal.
    fn is_legal(&mut self, command: Command) -> bool {
        if command.mode_code().is_some() {
            true
        } else if command.is_transmit() {
            self.handlers.transmit.is_some()
        } else {
            self.handlers.receive.is_some()
        }
    }
}
