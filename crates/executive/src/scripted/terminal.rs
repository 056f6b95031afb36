//! A scripted element as a 1553 remote terminal: the protocol is native, and its functions are the subsystem.

use flatsat_mil1553::{Command, Subsystem};
use rhai::{Array, Dynamic, INT};

use super::element::Scripted;
use crate::buses::words;
use crate::scripting::Callback;
use flatsat_elements::mil1553::{Outgoing, send_transmission};
use flatsat_kernel::{Context, PortId};

/// The functions of `terminal` in a definition, and the port that it adds.
pub struct TerminalHandlers {
    pub port: PortId,
    pub receive: Option<Callback>,
    pub transmit: Option<Callback>,
    pub mode: Option<Callback>,
    pub conditions: Option<Callback>,
}

struct Functions<'a, 'b> {
    element: &'a mut Scripted,
    handlers: &'a TerminalHandlers,
    cx: &'a mut Context<'b>,
}

impl Functions<'_, '_> {
    /// Calls a function, and puts the words that it gives at the start of `into`. It may give none.
    fn ask(&mut self, function: Option<&Callback>, arguments: &mut [Dynamic], into: &mut [u16]) {
        let answer = self
            .element
            .call(function, arguments, self.cx)
            .filter(|answer| !answer.is_unit());
        let Some((function, answer)) = function.zip(answer) else {
            return;
        };
        match words(&answer) {
            Ok(words) => into
                .iter_mut()
                .zip(words)
                .for_each(|(place, word)| *place = word),
            Err(error) => self
                .cx
                .fail(function.blame(error.about("the words that a terminal sends"))),
        }
    }
}

fn number(number: impl Into<INT>) -> Dynamic {
    number.into().into()
}

impl Subsystem for Functions<'_, '_> {
    fn receive(&mut self, command: Command, data: &[u16]) {
        let data: Array = data.iter().copied().map(number).collect();
        self.element.call(
            self.handlers.receive.as_ref(),
            &mut [number(command.subaddress()), data.into()],
            self.cx,
        );
    }

    fn transmit(&mut self, command: Command, data: &mut [u16]) {
        self.ask(
            self.handlers.transmit.as_ref(),
            &mut [number(command.subaddress()), number(data.len() as u8)],
            data,
        );
    }

    fn mode(&mut self, command: Command, data: Option<u16>) -> u16 {
        let (mut arguments, mut word) = (
            [number(command.0 & 31), data.map_or(Dynamic::UNIT, number)],
            [0],
        );
        if command.is_transmit() && command.data_words() == 1 {
            self.ask(self.handlers.mode.as_ref(), &mut arguments, &mut word);
        } else {
            self.element
                .call(self.handlers.mode.as_ref(), &mut arguments, self.cx);
        }
        word[0]
    }

    fn conditions(&mut self) -> u16 {
        let mut bits = [0];
        self.ask(self.handlers.conditions.as_ref(), &mut [], &mut bits);
        bits[0]
    }

    /// A direction that has no function is illegal.
    fn is_legal(&mut self, command: Command) -> bool {
        let function = if command.is_transmit() {
            &self.handlers.transmit
        } else {
            &self.handlers.receive
        };
        command.mode_code().is_some() || function.is_some()
    }
}

/// Lets the element's terminal act on all that has happened, and sends what it answers.
pub fn advance(element: &mut Scripted, handlers: &TerminalHandlers, cx: &mut Context) {
    let Some(mut terminal) = element.terminal.take() else {
        return;
    };
    let mut out = Outgoing::new();
    terminal.advance(
        cx.now(),
        &mut Functions {
            element,
            handlers,
            cx,
        },
        &mut out,
    );
    out.iter()
        .for_each(|transmission| send_transmission(handlers.port, transmission, cx));
    element.terminal = Some(terminal);
}
