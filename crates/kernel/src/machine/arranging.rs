//! Getting a craft ready to run after its wiring has changed.
//!
//! To **arrange** the craft is to build its cells anew, move the elements and the messages in
//! flight into them, and start the elements that are new. To **prepare** it is also to check that
//! it can run. Both happen only when they are needed, as building a craft makes many changes.
//!
//! A *splice* connects two ports. It is *direct* if it has no latency, and *crossing* if it has
//! one. The elements that direct splices join form a *cell*, which one thread runs. The *schedule*
//! says which cells may run at once, and is flattened into *phases* that run one after another.

use flatsat_base::{Error, Result};

use super::Machine;
use crate::cell::layout::{self, DetachedElement, InboxLocation, Location};
use crate::cell::{Envelope, EventSource};
use crate::element::ElementId;
use crate::schedule::{NamedCells, Phase, Schedule};
use crate::wiring::Link;

impl Machine {
    /// Checks that the craft can run, and starts its new elements. Running the craft calls this, so
    /// a caller needs it only to get the errors sooner.
    pub fn prepare(&mut self) -> Result<()> {
        self.prepare_with_locations(|_, error| error)
    }

    /// Like [`Machine::prepare`]. `locate` can add, to the error about an element, where in a
    /// script that element was created.
    pub fn prepare_with_locations(
        &mut self,
        locate: impl Fn(ElementId, Error) -> Error,
    ) -> Result<()> {
        // The phases are set only at the end of this function, and any rewiring clears them.
        let is_prepared = self.phases.is_some();
        if is_prepared {
            return Ok(());
        }
        let mut errors = self.wiring.missing_splices();
        // A loop of direct signals must pass through an output that follows no input at once.
        errors.extend(self.wiring.unbroken_loop());
        Error::gather(
            errors
                .into_iter()
                .map(|(element, error)| locate(element, error)),
        )?;
        self.arrange();
        let phases = self.flatten_schedule(&self.schedule, &self.locations)?;
        self.executor.start_afresh(&self.cells, &phases);
        self.phases = Some(phases);
        Ok(())
    }

    /// Notes that the wiring has changed, so the craft must be arranged and prepared again.
    pub(super) fn note_rewiring(&mut self) {
        self.revision += 1;
        self.is_arranged = false;
        self.phases = None;
        self.run_state.forget_replay_start();
    }

    /// The phases of `schedule`, for elements that are at `locations`.
    pub(super) fn flatten_schedule(
        &self,
        schedule: &Schedule,
        locations: &[Location],
    ) -> Result<Vec<Phase>> {
        let cell_count = locations
            .iter()
            .map(|location| location.cell + 1)
            .max()
            .unwrap_or(0);
        schedule.phases(cell_count, &|name| {
            let mut cells = NamedCells::new();
            for id in self.group(name)? {
                cells.insert(locations[id].cell, self.wiring.elements[id].name.clone());
            }
            Ok(cells)
        })
    }

    /// Rebuilds the cells and starts the new elements, unless the wiring is unchanged since the
    /// last call.
    pub(super) fn arrange(&mut self) {
        if self.is_arranged {
            return;
        }
        self.is_arranged = true;
        self.rebuild_cells(
            self.detached_elements().collect(),
            self.messages_in_flight(),
        );
        let cut_ends = std::mem::take(&mut self.cut_ends);
        self.announce_cuts(&cut_ends);
        let has_new_splice = self.connect_new_splices();
        for id in self.wiring.flow_order() {
            let kernel_state = &mut self.instance_mut(id).kept;
            if !kernel_state.started {
                kernel_state.started = true;
                self.call_element(id, |element, cx| element.start(cx));
            } else if has_new_splice[id] {
                self.call_element(id, |element, cx| element.spliced(cx));
            }
        }
        self.zero_cut_inputs(cut_ends);
    }

    /// Sends over each new splice the present value of its source port, if that holds one. Returns,
    /// for each element, whether it has a new splice that carries messages.
    fn connect_new_splices(&mut self) -> Vec<bool> {
        let mut has_new_splice = vec![false; self.locations.len()];
        for position in 0..self.wiring.splices.len() {
            let splice = self.wiring.splices[position];
            let is_new = self.connected_splices.insert(position);
            let is_address_splice = splice.mapping.is_some();
            if !is_new || is_address_splice {
                continue;
            }
            let source = splice.source;
            let earlier_splices = self.wiring.splices[..position].iter();
            let index_at_source = earlier_splices
                .filter(|earlier| earlier.source == source)
                .count();
            self.call_element(source.element, |_, cx| {
                cx.send_held_value(source.port, index_at_source)
            });
            has_new_splice[source.element] = true;
            has_new_splice[splice.sink.element] = true;
        }
        has_new_splice
    }

    /// A copy of each element with all of its state, in the order of their creation.
    pub(super) fn detached_elements(&self) -> impl Iterator<Item = DetachedElement> {
        self.locations
            .iter()
            .map(|location| self.cells[location.cell].detached_copy(location.local))
    }

    /// The messages in flight, in an order that does not depend on the cells.
    pub(super) fn messages_in_flight(&self) -> Vec<(Link, Envelope)> {
        let mut messages = Vec::new();
        for cell in &self.cells {
            for (slot, queued) in cell.plan.slots.iter().zip(&cell.state.inboxes) {
                if let EventSource::Inbox(inbox) = slot.source {
                    messages.extend(queued.iter().map(|envelope| (inbox.link, envelope.clone())));
                }
            }
        }
        messages.sort_by_key(|(link, envelope)| (envelope.arrival, *link, envelope.count));
        messages
    }

    /// Builds the cells anew, with these elements and messages, and with the present probes.
    pub(super) fn rebuild_cells(
        &mut self,
        elements: Vec<DetachedElement>,
        messages: Vec<(Link, Envelope)>,
    ) {
        let all_counting = self.take_all_counting();
        // The old cells are freed first, so that a large memory is not held twice.
        self.cells.clear();
        self.locations = layout::locate_elements(&self.wiring);
        self.cells =
            layout::build_cells(&self.wiring, self.settings.seed, &self.locations, elements);
        self.give_resources_to_cells();
        let inboxes = layout::locate_inboxes(self.cells.iter().map(|cell| &cell.plan));
        for (link, envelope) in messages {
            if let Some(&InboxLocation { cell, slot }) = inboxes.get(&link) {
                self.cells[cell].state.enqueue(slot, envelope);
            }
        }
        for (processor, counting) in all_counting {
            let Location { cell, local } = self.locations[processor];
            self.cells[cell].state.probes.set_counting(local, counting);
        }
        for (&id, probe) in &self.probes {
            let Location { cell, local } = self.locations[probe.element()];
            self.cells[cell].add_probe(id, local, probe, self.now);
        }
        self.run_state.forget_replay_start();
        tracing::debug!(
            elements = self.locations.len(),
            cells = self.cells.len(),
            "arranged the craft"
        );
    }
}
