//! What the kernel keeps of every element's health: whether it is switched on, and which of its failure modes stand.

use serde::{Deserialize, Serialize};

use super::cell::{Live, Local, Plan};
use super::context::Context;
use super::element::Spec;
use super::port::{Message, PortId, Role};
use super::variable::{Source, Value, ValueType, Variable};
use flatsat_base::time::NEVER;

pub(super) const MAX_FAILURES: usize = u32::BITS as usize;

/// The variable that every element has.
pub const SWITCHED_ON: &str = "switched_on";

const CLEARINGS: &[&str] = &["never", "power_cycle", "reset"];

/// What has happened to an element that may end its failures. A power cycle is a reset too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Restart {
    Reset,
    PowerCycle,
}

/// The masks have a bit for each failure mode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Health {
    pub is_off: bool,
    failed: u32,
    clears_on_power_cycle: u32,
    clears_on_reset: u32,
}

#[derive(Clone, Copy)]
pub(super) enum Field {
    SwitchedOn,
    Failed(usize),
    Clears(usize),
}

impl Health {
    pub fn is_sound(&self) -> bool {
        *self == Self::default()
    }

    pub fn get(&self, field: Field) -> Value {
        match field {
            Field::SwitchedOn => (!self.is_off).into(),
            Field::Failed(mode) => (self.failed >> mode & 1).into(),
            Field::Clears(mode) => CLEARINGS[((self.clears_on_power_cycle >> mode & 1)
                + (self.clears_on_reset >> mode & 1))
                as usize]
                .into(),
        }
    }

    fn apply(&mut self, remedy: Restart) {
        self.failed &= !if remedy == Restart::Reset {
            self.clears_on_reset
        } else {
            self.clears_on_power_cycle
        };
    }
}

impl Spec {
    pub(super) fn add_health_variables(&mut self) {
        let variable = |name: String, value_type, help: &str, field| {
            Variable::of(name, value_type, help, Source::Health(field))
        };
        for (mode, (name, help)) in self.failures.iter().enumerate() {
            self.variables.extend([
                variable(
                    format!("failures.{name}"),
                    ValueType::FLAG,
                    help,
                    Field::Failed(mode),
                ),
                variable(
                    format!("failures.{name}.clears"),
                    ValueType::Choice(CLEARINGS),
                    "What ends that failure",
                    Field::Clears(mode),
                ),
            ]);
        }
        if self.variables.iter().all(|own| own.name != SWITCHED_ON) {
            self.variables.push(variable(
                SWITCHED_ON.into(),
                ValueType::FLAG,
                "It takes part in the run",
                Field::SwitchedOn,
            ));
        }
    }
}

impl Context<'_> {
    /// Whether one of the element's failure modes stands, by its position among those that it declared.
    #[inline]
    pub fn has_failed(&self, mode: usize) -> bool {
        self.live.residents[self.local].ledger.health.failed >> mode & 1 != 0
    }

    /// Ends those of the element's failures that this remedy is to end.
    pub fn clear_failures(&mut self, remedy: Restart) {
        self.live.residents[self.local].ledger.health.apply(remedy);
    }

    /// Sends what each output holds, or else the value at which it rests.
    fn repeat_outputs(&mut self, as_held: bool) {
        for (id, _) in self
            .member()
            .spec
            .ports
            .iter()
            .enumerate()
            .filter(|(_, port)| port.role == Role::Source)
        {
            if let Some(held) = self.live.residents[self.local].ledger.held[id].clone() {
                self.send(id, if as_held { held } else { held.at_rest() });
            }
        }
    }
}

impl Live {
    pub(super) fn set_health(&mut self, plan: &Plan, local: Local, field: Field, value: &Value) {
        let (health, is_set) = (
            &mut self.residents[local].ledger.health,
            value.integer() != 0,
        );
        let set = |mask: &mut u32, mode: usize, on: bool| {
            *mask = *mask & !(1 << mode) | u32::from(on) << mode
        };
        match field {
            Field::SwitchedOn if is_set != health.is_off => {}
            Field::SwitchedOn if is_set => self.switch_on(plan, local),
            Field::SwitchedOn => self.switch_off(plan, local),
            Field::Failed(mode) => {
                set(&mut health.failed, mode, is_set);
                self.call(plan, local, |element, cx| element.poked(cx));
            }
            Field::Clears(mode) => {
                set(
                    &mut health.clears_on_power_cycle,
                    mode,
                    *value != CLEARINGS[0].into(),
                );
                set(
                    &mut health.clears_on_reset,
                    mode,
                    *value == CLEARINGS[2].into(),
                );
            }
        }
        self.log_changes(plan, local);
    }

    fn switch_off(&mut self, plan: &Plan, local: Local) {
        self.call(plan, local, |element, cx| {
            element.switched_off(cx);
            cx.repeat_outputs(false);
        });
        self.residents[local].ledger.health.is_off = true;
        plan.members[local]
            .timer
            .into_iter()
            .for_each(|slot| self.due.set(slot, NEVER));
    }

    fn switch_on(&mut self, plan: &Plan, local: Local) {
        let health = &mut self.residents[local].ledger.health;
        health.is_off = false;
        health.apply(Restart::PowerCycle);
        self.call(plan, local, |element, cx| {
            cx.repeat_outputs(true);
            element.start(cx);
            element.reset(cx);
        });
        for (id, _) in plan.members[local]
            .spec
            .ports
            .iter()
            .enumerate()
            .filter(|(_, port)| port.role == Role::Sink)
        {
            if let Some(missed) = self.residents[local].ledger.held[id].take() {
                self.deliver(plan, local, id, missed);
            }
        }
    }

    /// Keeps the last value on an input of an element that is switched off.
    #[cold]
    pub(super) fn miss(&mut self, plan: &Plan, local: Local, port: PortId, message: Message) {
        if plan.members[local].spec.ports[port].carries.holds() {
            self.residents[local].ledger.held[port] = Some(message);
        }
    }
}
