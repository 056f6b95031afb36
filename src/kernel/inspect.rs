//! Looking at a machine and changing it between runs.

use super::cell::Cell;
use super::context::Context;
use super::element::{Element, ElementId};
use super::log::ProbeId;
use super::machine::Machine;
use super::port::Message;
use super::probes::Probe;
use super::time::Period;
use super::variable::{At, Handle, Source, Value};
use super::wiring::End;
use crate::Result;
use crate::error::refuse;

impl Machine {
    /// Acts on an element's cell at the present instant, and passes on what it sends and logs.
    fn act(&mut self, element: ElementId, action: impl FnOnce(&mut Cell, usize)) {
        let (index, local) = self.homes[element];
        let cell = &mut self.cells[index];
        cell.stand_at(self.now);
        action(cell, local);
        cell.live.settle(&cell.plan);
        self.records.append(&mut cell.live.log);
        self.exchange(index);
        self.runner.forget_snapshot();
    }

    pub(super) fn visit(&mut self, element: ElementId, action: impl FnOnce(&mut dyn Element, &mut Context)) {
        self.act(element, |cell, local| {
            cell.live.call(&cell.plan, local, action);
        });
    }

    pub fn reset(&mut self, element: ElementId) {
        self.arrange();
        self.visit(element, |element, cx| element.reset(cx));
    }

    /// Gives an input port a message from outside the craft, now.
    pub fn inject(&mut self, to: End, message: Message) {
        self.arrange();
        self.visit(to.element, |element, cx| element.receive(to.port, message, cx));
    }

    /// A variable's value at exactly [`Machine::now`]. It never disturbs the machine.
    pub fn peek(&self, handle: Handle) -> Value {
        let (cell, local) = self.homes[handle.element];
        self.cells[cell].live.peek(&self.cells[cell].plan, local, handle, self.now)
    }

    /// How much a variable is changing each second, if it moves steadily.
    pub fn rate(&self, handle: Handle) -> f64 {
        let (cell, local) = self.homes[handle.element];
        self.cells[cell].live.rate(&self.cells[cell].plan, local, handle, self.now)
    }

    /// Sets a variable. A list sets consecutive items of an array, from the handle's index on.
    pub fn poke(&mut self, handle: Handle, value: Value) -> Result<()> {
        let variable = self.variable(handle);
        let first = handle.index.unwrap_or(0) as usize;
        let items = match (value, variable.length) {
            (Value::List(items), Some(length)) if first + items.len() <= length as usize => items,
            (Value::List(items), Some(length)) => refuse!("{} items from {first} do not fit its {length}", items.len()),
            (_, Some(_)) if handle.index.is_none() => refuse!("it is an array: give an index or a list"),
            (value, _) => vec![value],
        };
        let items = items.into_iter().map(|item| variable.value_type.admit(item)).collect::<Result<Vec<_>>>()?;
        match variable.source.clone() {
            Source::Contents => self.act(handle.element, |cell, local| {
                for (address, item) in (first..).zip(items) {
                    cell.live.memory.set(cell.plan.members[local].region, address, item.integer() as u16);
                }
                cell.live.log_changes(&cell.plan, local);
            }),
            Source::Element { set: Some(set), .. } => {
                self.arrange();
                self.visit(handle.element, |element, cx| {
                    for (index, item) in (first..).zip(items) {
                        set(element, At { index, now: cx.now() }, item);
                    }
                    element.poked(cx);
                });
            }
            Source::Element { set: None, .. } => refuse!("it can only be read"),
        }
        Ok(())
    }

    /// Logs each change of a variable from now on.
    pub fn watch(&mut self, handle: Handle) -> ProbeId {
        self.add_probe(Probe { handle, sampling: None })
    }

    /// Logs a variable's value now, and at each period from now.
    pub fn sample(&mut self, handle: Handle, period: Period) -> ProbeId {
        self.add_probe(Probe { handle, sampling: Some((self.now, period)) })
    }

    fn add_probe(&mut self, probe: Probe) -> ProbeId {
        let (id, (cell, local)) = (self.next_probe, self.homes[probe.handle.element]);
        self.next_probe += 1;
        self.probes.insert(id, probe);
        self.cells[cell].add_probe(id, local, probe, self.now);
        self.runner.forget_snapshot();
        id
    }

    pub fn remove_probe(&mut self, id: ProbeId) {
        if let Some(probe) = self.probes.remove(&id) {
            let (cell, local) = self.homes[probe.handle.element];
            self.cells[cell].remove_probe(id, local, probe);
            self.runner.forget_snapshot();
        }
    }
}
