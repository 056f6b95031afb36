//! Looking at a machine and changing it between runs.

use std::sync::Arc;

use super::cell::Cell;
use super::context::Context;
use super::element::{Element, ElementId};
use super::input::Input;
use super::log::{Entry, ProbeId};
use super::machine::Machine;
use super::port::Message;
use super::probes::Probe;
use super::spies::{Addresses, Interest, Spy};
use super::variable::{At, Handle, Implication, Source, Value};
use super::wiring::End;
use flatsat_base::Result;
use flatsat_base::refuse;
use flatsat_base::time::{Nanos, Period};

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

    pub(super) fn visit(
        &mut self,
        element: ElementId,
        action: impl FnOnce(&mut dyn Element, &mut Context),
    ) {
        self.act(element, |cell, local| {
            cell.live.call(&cell.plan, local, action);
        });
    }

    pub fn reset(&mut self, element: ElementId) {
        self.arrange();
        self.note_input(|| Input::Reset(element));
        self.visit(element, |element, cx| {
            cx.clear_failures(super::Restart::Reset);
            element.reset(cx);
        });
    }

    /// Gives an input port a message from outside the craft, now.
    pub fn inject(&mut self, to: End, message: Message) {
        self.arrange();
        self.note_input(|| Input::Inject(to, message.clone()));
        self.act(to.element, |cell, local| {
            cell.live.deliver(&cell.plan, local, to.port, message)
        });
    }

    /// A variable's value at exactly [`Machine::now`]. It never disturbs the machine.
    pub fn peek(&self, handle: Handle) -> Value {
        let (cell, local) = self.homes[handle.element];
        self.cells[cell]
            .live
            .peek(&self.cells[cell].plan, local, handle, self.now)
    }

    /// An element, if it is of this type and switched on.
    pub fn running<E: Element>(&self, element: ElementId) -> Option<&E> {
        let (cell, local) = self.homes[element];
        let resident = &self.cells[cell].live.residents[local];
        let element = resident
            .element
            .as_deref()
            .filter(|_| !resident.ledger.health.is_off)?;
        (element as &dyn std::any::Any).downcast_ref()
    }

    /// Whether any element has taken from its random stream.
    pub fn has_used_random(&self) -> bool {
        self.cells
            .iter()
            .flat_map(|cell| &cell.live.residents)
            .any(|resident| resident.ledger.random_draws > 0)
    }

    /// How much a variable is changing each second, if it moves steadily.
    pub fn rate(&self, handle: Handle) -> f64 {
        let (cell, local) = self.homes[handle.element];
        self.cells[cell]
            .live
            .rate(&self.cells[cell].plan, local, handle, self.now)
    }

    /// The items that a poke would set.
    pub fn admit(&self, handle: Handle, value: Value) -> Result<Vec<Value>> {
        if !self.variable(handle).is_writable() {
            refuse!("it can only be read");
        }
        self.fit(handle, value)
    }

    /// The items of a value, if it has the variable's type and shape.
    pub fn fit(&self, handle: Handle, value: Value) -> Result<Vec<Value>> {
        let (variable, first) = (self.variable(handle), handle.index.unwrap_or(0) as usize);
        let items = match (value, variable.length) {
            (Value::List(items), Some(length)) if first + items.len() <= length as usize => items,
            (Value::List(items), Some(length)) => {
                refuse!("{} items from {first} do not fit its {length}", items.len())
            }
            (_, Some(_)) if handle.index.is_none() => {
                refuse!("it is an array: give an index or a list")
            }
            (value, _) => vec![value],
        };
        items
            .into_iter()
            .map(|item| variable.value_type.admit(item))
            .collect()
    }

    /// The handle of each item of an array, from the handle's own on. A scalar has only its own.
    pub fn items_from(&self, handle: Handle) -> Box<dyn Iterator<Item = Handle>> {
        match self.variable(handle).length {
            Some(length) => {
                Box::new(
                    (handle.index.unwrap_or(0)..length).map(move |index| Handle {
                        index: Some(index),
                        ..handle
                    }),
                )
            }
            None => Box::new(std::iter::once(handle)),
        }
    }

    /// The handle of each of an element's variables.
    pub fn handles_of(&self, element: ElementId) -> impl Iterator<Item = Handle> + use<> {
        let count = self.elements()[element].variables().len();
        (0..count).map(move |variable| Handle {
            element,
            variable,
            index: None,
        })
    }

    /// The output port that a variable only repeats, if there is one.
    pub fn copied_source(&self, handle: Handle) -> Option<End> {
        let name = self.variable(handle).starting.copied_port.as_ref()?;
        let is_copied =
            |end: End| end.element == handle.element && self.wiring.port(end).name == *name;
        self.splices()
            .iter()
            .find(|splice| is_copied(splice.sink))
            .map(|splice| splice.source)
    }

    /// When an element's timer is next due.
    pub fn timer_of(&self, element: ElementId) -> Nanos {
        self.parts()
            .nth(element)
            .map_or(flatsat_base::time::NEVER, |part| part.timer)
    }

    /// Says what goes with a variable's starting value. It is no part of the machine's state.
    pub fn set_implication(&mut self, handle: Handle, implication: Implication) {
        self.wiring.elements[handle.element].spec.variables[handle.variable]
            .starting
            .implication = Some(implication);
    }

    /// Sets a variable. A list sets consecutive items of an array, from the handle's index on.
    pub fn poke(&mut self, handle: Handle, value: Value) -> Result<()> {
        let noted = self.inputs.is_some().then(|| value.clone());
        let (variable, first, items) = (
            self.variable(handle),
            handle.index.unwrap_or(0) as usize,
            self.admit(handle, value)?,
        );
        match variable.source.clone() {
            Source::Contents => self.act(handle.element, |cell, local| {
                for (address, item) in (first..).zip(items) {
                    cell.live
                        .poke_unit(&cell.plan, local, address, item.integer() as u16);
                }
                cell.live.log_changes(&cell.plan, local);
            }),
            Source::Element { set: Some(set), .. } => {
                self.arrange();
                self.act(handle.element, |cell, local| {
                    let (now, live) = (cell.live.now, &mut cell.live);
                    if let Some(element) = &mut live.residents[local].element {
                        (first..)
                            .zip(items)
                            .for_each(|(index, item)| set(&mut **element, At { index, now }, item));
                    }
                    live.call(&cell.plan, local, |element, cx| element.poked(cx));
                    live.log_changes(&cell.plan, local);
                });
            }
            Source::Health(field) => {
                self.arrange();
                self.act(handle.element, |cell, local| {
                    cell.live.set_health(&cell.plan, local, field, &items[0])
                });
            }
            Source::Element { set: None, .. } => {}
        }
        noted
            .into_iter()
            .for_each(|value| self.note_input(|| Input::Poke(handle, value)));
        Ok(())
    }

    /// Logs each change of a variable from now on.
    pub fn watch(&mut self, handle: Handle) -> ProbeId {
        self.add_probe(Probe::Watch(handle))
    }

    /// Logs a variable's value at `first` and at each period from then, as far as those are still to come.
    pub fn sample(&mut self, handle: Handle, first: Nanos, period: Period) -> ProbeId {
        self.add_probe(Probe::Sampler(handle, first, period))
    }

    /// Logs what occurs at an element from now on, each time with the values of `captures`.
    pub fn probe(
        &mut self,
        element: ElementId,
        interest: Interest,
        captures: Vec<Handle>,
    ) -> ProbeId {
        self.add_probe(Probe::Spy(Arc::new(Spy {
            element,
            interest,
            captures,
        })))
    }

    /// Logs each change to these addresses of a memory from now on, whoever makes it.
    pub fn guard(&mut self, memory: ElementId, addresses: Addresses) -> ProbeId {
        self.add_probe(Probe::Guard(memory, addresses.into()))
    }

    fn add_probe(&mut self, probe: Probe) -> ProbeId {
        let (id, (cell, local)) = (self.next_probe, self.homes[probe.element()]);
        self.next_probe += 1;
        self.cells[cell].add_probe(id, local, &probe, self.now);
        self.probes.insert(id, probe);
        self.runner.forget_snapshot();
        id
    }

    pub fn remove_probe(&mut self, id: ProbeId) {
        if let Some(probe) = self.probes.remove(&id) {
            let (cell, local) = self.homes[probe.element()];
            self.cells[cell].remove_probe(id, local, &probe);
            self.runner.forget_snapshot();
        }
    }

    /// Has each element's events counted and timed, on one thread.
    pub fn start_timing(&mut self) {
        self.crew.stopwatch = Some(Vec::new());
    }

    /// Ends that, and gives for each element its events and their host time.
    pub fn take_timing(&mut self) -> Vec<crate::ElementTiming> {
        let times = self.crew.stopwatch.take().unwrap_or_default().into_iter();
        times
            .map(|(events, host_time)| crate::ElementTiming { events, host_time })
            .collect()
    }

    /// The watches whose variables have changed since the last run, which the next one is still to tell.
    pub fn unreported_changes(&self) -> impl Iterator<Item = ProbeId> {
        self.records.iter().filter_map(|it| {
            if let Entry::Change { probe, .. } = it.entry {
                Some(probe)
            } else {
                None
            }
        })
    }

    /// Has the next run begin by telling a watch's value, as if it had just changed.
    pub fn report_watch(&mut self, probe: ProbeId) {
        if let Some(&Probe::Watch(handle)) = self.probes.get(&probe) {
            let entry = Entry::Change {
                probe,
                value: self.peek(handle),
                rate: self.rate(handle),
            };
            self.act(handle.element, |cell, _| {
                cell.live.record(handle.element, entry)
            });
        }
    }
}
