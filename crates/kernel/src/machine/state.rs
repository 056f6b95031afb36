//! A craft's state as plain data, and its digest.
//!
//! The digest hashes the names and the order of the fields here, and checkpoints store them. So
//! neither may change.
//!
//! The *digest* is a hash of the whole state, by which runs are compared. A *splice* is a
//! connection between two ports.

use std::io;

use flatsat_base::files::hexadecimal;
use flatsat_base::time::{DAY, MAX_TIME, NEVER, Nanos};
use flatsat_base::{Error, Result, refuse};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Machine;
use super::contents::Contents;
use crate::cell::layout::DetachedElement;
use crate::cell::{Envelope, KeptState};
use crate::element::{Data, Element, ElementId};
use crate::port::Port;
use crate::wiring::{Declaration, Link};

/// Everything that decides what a craft does next, given its wiring and its seed. It holds nothing
/// about the host, the schedule or the observers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct State {
    now: Nanos,
    elements: Vec<ElementState>,
    /// The messages in flight.
    messages: Vec<(Link, Envelope)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct ElementState {
    name: String,
    kind: String,
    /// What [`Element::state`] gave.
    #[serde(rename = "own")]
    data: Data,
    /// What the kernel keeps on the element's behalf, such as the values on its ports.
    #[serde(rename = "ledger")]
    kept: KeptState,
    /// When the element's timer is due.
    timer: Option<Nanos>,
    contents: Contents,
}

impl ElementState {
    /// Gives this state to an element. Fails if it was saved from an element of another name, kind
    /// or shape.
    fn apply(&self, declaration: &Declaration, detached: &mut DetachedElement) -> Result<()> {
        let ports = declaration.ports();
        let unsaved_ports = ports.get(self.kept.held.len()..);
        let fits = self.name == declaration.name
            && self.kind == declaration.kind
            && self.contents.image.length() == detached.contents.length()
            && unsaved_ports.is_some_and(|ports| ports.iter().all(|port| port.is_saved_when_used));
        if !fits {
            refuse!(
                "the state of {} `{}` does not fit {} `{}`",
                self.kind,
                self.name,
                declaration.kind,
                declaration.name
            );
        }
        if let Some(element) = &mut detached.instance.element {
            element
                .set_state(&self.data)
                .map_err(|error| error.about(format!("`{}`", self.name)))?;
        }
        detached.instance.kept = self.kept.clone();
        detached.instance.kept.held.resize(ports.len(), None);
        detached.timer = self.timer.unwrap_or(NEVER);
        detached.contents = self.contents.image.clone();
        Ok(())
    }
}

/// Drops the last entries of `held`, for as long as they are zeros on ports that are
/// [saved only when they are used](Port::saved_when_used).
fn without_unused_ports(mut kept: KeptState, ports: &[Port]) -> KeptState {
    while let Some(None) = kept.held.last()
        && ports[kept.held.len() - 1].is_saved_when_used
    {
        kept.held.pop();
    }
    kept
}

impl State {
    /// Merges the `earlier` state of a smaller craft into this state. The elements that the smaller
    /// craft lacks keep their present state, and are marked as not yet started. `elements` and
    /// `splices` give, for each element and splice of the smaller craft, its position in this
    /// craft.
    pub(super) fn continued_from(
        mut self,
        earlier: Self,
        elements: &[ElementId],
        splices: &[usize],
    ) -> Self {
        for element in &mut self.elements {
            element.kept.started = false;
            element.timer = None;
        }
        for (&position, element) in elements.iter().zip(earlier.elements) {
            self.elements[position] = element;
        }
        self.now = earlier.now;
        self.messages = earlier.messages;
        for (link, _) in &mut self.messages {
            link.splice = splices[link.splice];
        }
        self
    }
}

/// Hashes what is written to it, so that a large state need not be held as bytes.
struct HashWriter(Sha256);

impl io::Write for HashWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Machine {
    /// The craft's state as of [`Machine::now`].
    pub fn state(&self) -> Result<State> {
        self.collect_state(|element| element.state(self.now))
    }

    /// The SHA-256 of the craft's state as CBOR, in hexadecimal. Two runs that have the same digest
    /// have reached the same state.
    pub fn digest(&self) -> Result<String> {
        let state = self.collect_state(|element| element.digested_state(self.now))?;
        let mut writer = HashWriter(Sha256::new());
        ciborium::into_writer(&state, &mut writer)
            .map_err(|cause| Error::new(cause.to_string()))?;
        Ok(hexadecimal(&writer.0.finalize()))
    }

    fn collect_state(&self, data_of: impl Fn(&dyn Element) -> Result<Data>) -> Result<State> {
        // The size of the whole craft helps to decide whether a memory is stored with its zeros.
        let craft_bytes = self.wiring.memory_bytes();
        let mut elements = Vec::new();
        for (declaration, detached) in self.elements().iter().zip(self.detached_elements()) {
            let data = match &detached.instance.element {
                Some(element) => data_of(&**element),
                None => Ok(Data::Null),
            };
            elements.push(ElementState {
                name: declaration.name.clone(),
                kind: declaration.kind.clone(),
                data: data.map_err(|error| error.about(format!("`{}`", declaration.name)))?,
                kept: without_unused_ports(detached.instance.kept, declaration.ports()),
                timer: (detached.timer != NEVER).then_some(detached.timer),
                contents: Contents::new(detached.contents, declaration.spec.storage, craft_bytes),
            });
        }
        Ok(State {
            now: self.now,
            elements,
            messages: self.messages_in_flight(),
        })
    }

    /// Takes on a state that came from a craft with the same wiring. If that fails, the machine is
    /// as it was.
    pub fn set_state(&mut self, state: &State) -> Result<()> {
        if state.now > MAX_TIME {
            refuse!(
                "the state is of an instant past the limit of {} d",
                MAX_TIME / DAY
            );
        }
        let count = self.elements().len();
        if count != state.elements.len() {
            refuse!(
                "the state has {} elements, and the craft {count}",
                state.elements.len()
            );
        }
        let mut elements: Vec<_> = self.detached_elements().collect();
        for (id, saved) in state.elements.iter().enumerate() {
            saved.apply(&self.wiring.elements[id], &mut elements[id])?;
        }
        self.now = state.now;
        self.records.clear();
        self.note_rewiring();
        self.rebuild_cells(elements, state.messages.clone());
        // The state already has the effects of starting each element and connecting each splice,
        // so neither is to be done again.
        self.is_arranged = true;
        self.cut_ends.clear();
        self.connected_splices = (0..self.splices().len()).collect();
        Ok(())
    }
}
