//! Inputs: all that can be done to a craft from outside, between runs. The machine can keep a list
//! of them, so that a replay can do them again.
//!
//! To *poke* a variable is to set it. A *cell* is a group of elements that one thread runs
//! together. To *arrange* the craft is to rebuild its cells after a change of wiring, and to start
//! its new elements.

use flatsat_base::Result;

use super::Machine;
use crate::addresses::Addresses;
use crate::cell::layout::Location;
use crate::cell::{CellPlan, CellState, LocalId, StuckBit};
use crate::context::Context;
use crate::element::{Element, ElementId};
use crate::health::Restart;
use crate::message::Message;
use crate::value::Value;
use crate::variable::{At, Handle, Setter, Source};
use crate::wiring::End;

/// Something that is done to a craft from outside.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    /// See [`Machine::poke`].
    Poke(Handle, Value),
    /// See [`Machine::inject`].
    Inject(End, Message),
    /// See [`Machine::reset`].
    Reset(ElementId),
    /// See [`Machine::stick_bit`].
    StickBit(ElementId, StuckBit),
    /// See [`Machine::release_bit`].
    ReleaseBit(ElementId, u8, Addresses),
}

impl Machine {
    /// Sets a variable. A list sets consecutive items of an array, from the handle's index on.
    pub fn poke(&mut self, handle: Handle, value: Value) -> Result<()> {
        // A list can be a whole program, so it is copied only if inputs are being kept.
        let input = self
            .inputs
            .as_ref()
            .map(|_| Input::Poke(handle, self.as_stored(handle, value.clone())));
        let items = self.admit(handle, value)?;
        match self.variable(handle).source.clone() {
            Source::Contents => self.poke_contents(handle, items),
            Source::Element { set: Some(set), .. } => self.poke_element(handle, &set, items),
            // The kernel itself keeps whether an element is switched on, and its failures.
            Source::Health(field) => {
                self.arrange();
                self.act_on_cell(handle.element, |state, plan, local| {
                    state.set_health(plan, local, field, &items[0]);
                });
            }
            // This cannot happen: `admit`, above, refuses a variable that cannot be set.
            Source::Element { set: None, .. } => {}
        }
        if let Some(input) = input {
            self.keep_input(|| input);
        }
        Ok(())
    }

    /// What a poke of `value` leaves in a variable, where a memory's stuck bits keep their levels.
    fn as_stored(&self, handle: Handle, value: Value) -> Value {
        let kept = &self.instance(handle.element).kept;
        if kept.stuck_bits.is_empty() || !self.variable(handle).is_contents() {
            return value;
        }
        let Ok(mut units) = self.admit(handle, value.clone()) else {
            return value;
        };
        for (address, unit) in (handle.first_index() as u32..).zip(&mut units) {
            *unit = kept.with_stuck_bits(address, unit.integer() as u16).into();
        }
        match value {
            Value::List(_) => Value::List(units),
            _ => units.remove(0),
        }
    }

    /// A memory can be loaded before the craft is arranged, as no element is called for it.
    fn poke_contents(&mut self, handle: Handle, items: Vec<Value>) {
        self.act_on_cell(handle.element, |state, plan, local| {
            let writing_element = None;
            for (address, item) in (handle.first_index()..).zip(items) {
                state.store_unit(plan, local, address, item.integer() as u16, writing_element);
            }
            state.log_changes(plan, local);
        });
    }

    fn poke_element(&mut self, handle: Handle, set: &Setter, items: Vec<Value>) {
        self.arrange();
        self.act_on_cell(handle.element, |state, plan, local| {
            let now = state.now;
            if let Some(element) = &mut state.instances[local].element {
                for (index, item) in (handle.first_index()..).zip(items) {
                    set(&mut **element, At { index, now }, item);
                }
            }
            state.call(plan, local, |element, cx| element.poked(cx));
            // An element that is switched off is not called, and yet its variable has changed.
            state.log_changes(plan, local);
        });
    }

    /// Gives an input port a message from outside the craft, at the present instant.
    pub fn inject(&mut self, to: End, message: Message) {
        self.arrange();
        self.keep_input(|| Input::Inject(to, message.clone()));
        self.act_on_cell(to.element, |state, plan, local| {
            state.deliver(plan, local, to.port, message)
        });
    }

    /// Resets an element, and clears those of its failures that a reset is marked to clear.
    pub fn reset(&mut self, element: ElementId) {
        self.arrange();
        self.keep_input(|| Input::Reset(element));
        self.call_element(element, |element, cx| {
            cx.clear_failures(Restart::Reset);
            element.reset(cx);
        });
    }

    /// Does what an [`Input`] describes.
    pub fn apply_input(&mut self, input: Input) -> Result<()> {
        match input {
            Input::Poke(handle, value) => self.poke(handle, value)?,
            Input::Inject(to, message) => self.inject(to, message),
            Input::Reset(element) => self.reset(element),
            Input::StickBit(memory, stuck) => self.stick_bit(memory, stuck)?,
            Input::ReleaseBit(memory, bit, addresses) => {
                self.release_bit(memory, bit, &addresses)?
            }
        }
        Ok(())
    }

    /// Like [`Machine::apply_input`], but [`Machine::take_inputs`] will not give the input again.
    pub fn replay_input(&mut self, input: &Input) -> Result<()> {
        let kept_inputs = self.inputs.take();
        let outcome = self.apply_input(input.clone());
        self.inputs = kept_inputs;
        outcome
    }

    /// Gives the inputs since this was last called. None are kept before the first call.
    pub fn take_inputs(&mut self) -> Vec<Input> {
        self.inputs.replace(Vec::new()).unwrap_or_default()
    }

    pub(super) fn keep_input(&mut self, input: impl FnOnce() -> Input) {
        if let Some(inputs) = &mut self.inputs {
            inputs.push(input());
        }
    }

    /// Calls an element at the present instant, unless it is switched off.
    pub(super) fn call_element(
        &mut self,
        element: ElementId,
        action: impl FnOnce(&mut dyn Element, &mut Context),
    ) {
        self.act_on_cell(element, |state, plan, local| {
            state.call(plan, local, action);
        });
    }

    /// Acts on an element's cell at the present instant, and passes on what that sends and logs.
    pub(super) fn act_on_cell(
        &mut self,
        element: ElementId,
        action: impl FnOnce(&mut CellState, &CellPlan, LocalId),
    ) {
        let Location { cell: index, local } = self.locations[element];
        let cell = &mut self.cells[index];
        cell.begin_outside_event(self.now);
        action(&mut cell.state, &cell.plan, local);
        cell.state.finish_event(&cell.plan);
        self.records.append(&mut cell.state.log);
        self.deliver_outbox(index);
        // A replay from an earlier snapshot would not repeat this action.
        self.run_state.forget_replay_start();
    }
}
