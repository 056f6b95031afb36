//! The health that the kernel keeps for every element: whether it is switched on, and which of its
//! failure modes are active. Users read and set it through variables that the kernel adds.
//!
//! A *failure mode* is a named way in which an element can break. To *poke* a variable is to set it
//! from outside the craft. `kept` is the state that the kernel keeps for an element, and
//! `kept.held` has the last value on each of its ports.

use flatsat_base::time::NEVER;
use serde::{Deserialize, Serialize};

use crate::blueprint::Spec;
use crate::cell::{CellPlan, CellState, LocalId};
use crate::context::Context;
use crate::message::Message;
use crate::port::{PortId, Role};
use crate::value::{Value, ValueType};
use crate::variable::{Source, Variable};

/// The most failure modes that an element can have, as each has a bit in a 32-bit mask.
pub(crate) const MAX_FAILURE_MODES: usize = u32::BITS as usize;

/// The name of the variable by which any element is switched off and on.
pub const SWITCHED_ON: &str = "switched_on";

/// The values of the variable that says what clears a failure.
const CLEARED_BY: &[&str] = &[NOTHING, POWER_CYCLE, RESET];
const NOTHING: &str = "never";
const POWER_CYCLE: &str = "power_cycle";
const RESET: &str = "reset";

/// A way of restarting an element, which may clear its failures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Restart {
    /// Clears the failures that are marked `reset`.
    Reset,
    /// Clears the failures that are marked `power_cycle`, and those that a reset clears.
    PowerCycle,
}

/// An element's health. The masks have a bit for each failure mode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Health {
    pub is_off: bool,
    failed: u32,
    clears_on_power_cycle: u32,
    clears_on_reset: u32,
}

/// The part of an element's health that a variable shows.
#[derive(Clone, Copy)]
pub(crate) enum HealthField {
    SwitchedOn,
    /// Whether the failure mode with this number is active.
    Failed(usize),
    /// What clears the failure mode with this number.
    ClearedBy(usize),
}

#[inline]
fn has_bit(mask: u32, bit: usize) -> bool {
    mask >> bit & 1 != 0
}

fn set_bit(mask: &mut u32, bit: usize, value: bool) {
    *mask = *mask & !(1 << bit) | u32::from(value) << bit;
}

impl Health {
    /// Whether nothing has been changed, in which case the health is left out of the saved state.
    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }

    pub fn get(&self, field: HealthField) -> Value {
        match field {
            HealthField::SwitchedOn => (!self.is_off).into(),
            HealthField::Failed(mode) => has_bit(self.failed, mode).into(),
            HealthField::ClearedBy(mode) if has_bit(self.clears_on_reset, mode) => RESET.into(),
            HealthField::ClearedBy(mode) if has_bit(self.clears_on_power_cycle, mode) => {
                POWER_CYCLE.into()
            }
            HealthField::ClearedBy(_) => NOTHING.into(),
        }
    }

    fn clear_failures(&mut self, restart: Restart) {
        let cleared = match restart {
            Restart::Reset => self.clears_on_reset,
            Restart::PowerCycle => self.clears_on_power_cycle,
        };
        self.failed &= !cleared;
    }
}

impl Spec {
    /// Adds two variables for each failure mode, and `switched_on` unless the element has its own.
    pub(crate) fn add_health_variables(&mut self) {
        let variable = |name: String, value_type, help: &str, field| {
            Variable::with_source(name, value_type, help, Source::Health(field))
        };
        for (number, mode) in self.failure_modes.iter().enumerate() {
            self.variables.push(variable(
                format!("failures.{}", mode.name),
                ValueType::FLAG,
                &mode.help,
                HealthField::Failed(number),
            ));
            self.variables.push(variable(
                format!("failures.{}.clears", mode.name),
                ValueType::Choice(CLEARED_BY),
                "What ends the failure of the same name",
                HealthField::ClearedBy(number),
            ));
        }
        if self
            .variables
            .iter()
            .all(|declared| declared.name != SWITCHED_ON)
        {
            self.variables.push(variable(
                SWITCHED_ON.into(),
                ValueType::FLAG,
                "The element takes part in the run",
                HealthField::SwitchedOn,
            ));
        }
    }
}

impl Context<'_> {
    /// Whether a failure mode is active. `mode` is its position in
    /// [`Blueprint::failures`](crate::Blueprint::failures).
    #[inline]
    pub fn has_failed(&self, mode: usize) -> bool {
        has_bit(self.cell.instances[self.local].kept.health.failed, mode)
    }

    /// Clears the failures that this kind of restart is marked to clear. An element calls it when
    /// its own reset or power input restarts it.
    pub fn clear_failures(&mut self, restart: Restart) {
        self.cell.instances[self.local]
            .kept
            .health
            .clear_failures(restart);
        self.cell.clear_stuck_bits(self.plan, self.local, restart);
    }

    /// For each output that holds a value other than zero, sends `message_for` that value.
    fn resend_outputs(&mut self, message_for: fn(&Message) -> Message) {
        for (id, port) in self.element_plan().spec.ports.iter().enumerate() {
            if port.role == Role::Source
                && let Some(held) = &self.cell.instances[self.local].kept.held[id]
            {
                let message = message_for(held);
                self.send(id, message);
            }
        }
    }
}

impl CellState {
    /// Pokes one of an element's health variables.
    pub(crate) fn set_health(
        &mut self,
        plan: &CellPlan,
        local: LocalId,
        field: HealthField,
        value: &Value,
    ) {
        let health = &mut self.instances[local].kept.health;
        let is_set = value.integer() != 0;
        match field {
            HealthField::SwitchedOn if is_set && health.is_off => self.switch_on(plan, local),
            HealthField::SwitchedOn if !is_set && !health.is_off => self.switch_off(plan, local),
            HealthField::SwitchedOn => {}
            HealthField::Failed(mode) => {
                set_bit(&mut health.failed, mode, is_set);
                self.call(plan, local, |element, cx| element.poked(cx));
            }
            HealthField::ClearedBy(mode) => {
                set_bit(
                    &mut health.clears_on_power_cycle,
                    mode,
                    *value != NOTHING.into(),
                );
                set_bit(&mut health.clears_on_reset, mode, *value == RESET.into());
            }
        }
        self.log_changes(plan, local);
    }

    fn switch_off(&mut self, plan: &CellPlan, local: LocalId) {
        self.call(plan, local, |element, cx| {
            element.switched_off(cx);
            cx.resend_outputs(Message::zeroed);
        });
        self.instances[local].kept.health.is_off = true;
        if let Some(slot) = plan.elements[local].timer_slot {
            self.agenda.set(slot, NEVER);
        }
    }

    fn switch_on(&mut self, plan: &CellPlan, local: LocalId) {
        self.instances[local].kept.health.is_off = false;
        self.call(plan, local, |element, cx| {
            cx.clear_failures(Restart::PowerCycle);
            cx.resend_outputs(Message::clone);
            element.start(cx);
            element.reset(cx);
        });
        for (id, port) in plan.elements[local].spec.ports.iter().enumerate() {
            if port.role == Role::Sink
                && let Some(missed) = self.instances[local].kept.held[id].take()
            {
                self.deliver(plan, local, id, missed);
            }
        }
    }

    /// Keeps the last value on an input of an element that is switched off, for when it is on
    /// again. Pulses and bursts are lost.
    #[cold]
    pub(crate) fn hold_while_off(
        &mut self,
        plan: &CellPlan,
        local: LocalId,
        port: PortId,
        message: Message,
    ) {
        if plan.elements[local].spec.ports[port].carries.holds() {
            self.instances[local].kept.held[port] = Some(message);
        }
    }
}
