//! Inputs: all that can be done to a craft from outside between runs, in a form that can be logged and done again.

use super::element::ElementId;
use super::machine::Machine;
use super::port::Message;
use super::variable::{Handle, Value};
use super::wiring::End;
use flatsat_base::Result;

#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    Poke(Handle, Value),
    Inject(End, Message),
    Reset(ElementId),
}

impl Machine {
    pub(super) fn note_input(&mut self, input: impl FnOnce() -> Input) {
        if let Some(inputs) = &mut self.inputs {
            inputs.push(input());
        }
    }

    /// Gives the inputs since it was last called. None are kept before the first call.
    pub fn take_inputs(&mut self) -> Vec<Input> {
        self.inputs.replace(Vec::new()).unwrap_or_default()
    }

    pub fn apply_input(&mut self, input: Input) -> Result<()> {
        match input {
            Input::Poke(handle, value) => return self.poke(handle, value),
            Input::Inject(to, message) => self.inject(to, message),
            Input::Reset(element) => self.reset(element),
        }
        Ok(())
    }

    /// Gives an input again, without noting it.
    pub fn replay_input(&mut self, input: &Input) -> Result<()> {
        let noted = self.inputs.take();
        let done = self.apply_input(input.clone());
        self.inputs = noted;
        done
    }
}
