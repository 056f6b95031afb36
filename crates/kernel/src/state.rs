//! A machine's state as plain data, and its digest.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::cell::{Envelope, Ledger};
use super::element::{Data, Element, ElementId};
use super::machine::Machine;
use super::wiring::Link;
use flatsat_base::refuse;
use flatsat_base::time::{DAY, MAX_TIME, NEVER, Nanos};
use flatsat_base::{Error, Result};

/// Everything that decides what a craft does next, given its wiring and seed. It holds nothing about the host,
/// the schedule or the observers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct State {
    now: Nanos,
    elements: Vec<ElementState>,
    messages: Vec<(Link, Envelope)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct ElementState {
    name: String,
    kind: String,
    own: Data,
    ledger: Ledger,
    timer: Option<Nanos>,
    #[serde(with = "serde_bytes")]
    contents: Vec<u8>,
}

impl State {
    /// The `earlier` state of a craft, with this one's for the elements that it lacks, which are yet to be started.
    /// `elements` and `splices` give the counterpart of each of the earlier craft's.
    pub(super) fn continued_from(
        mut self,
        earlier: Self,
        elements: &[ElementId],
        splices: &[usize],
    ) -> Self {
        for element in &mut self.elements {
            element.ledger.started = false;
            element.timer = None;
        }
        for (&counterpart, element) in elements.iter().zip(earlier.elements) {
            self.elements[counterpart] = element;
        }
        let renumbered = |(link, envelope): (Link, Envelope)| {
            (
                Link {
                    splice: splices[link.splice],
                    ..link
                },
                envelope,
            )
        };
        Self {
            now: earlier.now,
            messages: earlier.messages.into_iter().map(renumbered).collect(),
            ..self
        }
    }
}

impl Machine {
    /// The state as of [`Machine::now`].
    pub fn state(&self) -> Result<State> {
        self.state_by(|element| element.state(self.now))
    }

    fn state_by(&self, own_state: impl Fn(&dyn Element) -> Result<Data>) -> Result<State> {
        let mut elements = Vec::new();
        for (declaration, part) in self.elements().iter().zip(self.parts()) {
            let own = part
                .resident
                .element
                .map_or(Ok(Data::Null), |element| own_state(&*element));
            elements.push(ElementState {
                name: declaration.name.clone(),
                kind: declaration.kind.clone(),
                own: own.map_err(|error| error.about(format!("`{}`", declaration.name)))?,
                ledger: part.resident.ledger,
                timer: Some(part.timer).filter(|&time| time != NEVER),
                contents: part.contents,
            });
        }
        Ok(State {
            now: self.now,
            elements,
            messages: self.in_flight(),
        })
    }

    /// Takes on a state that came from a craft with the same wiring. On failure the machine is as it was.
    pub fn set_state(&mut self, state: &State) -> Result<()> {
        let mut parts: Vec<_> = self.parts().collect();
        if state.now > MAX_TIME {
            refuse!(
                "the state is of an instant past the limit of {} d",
                MAX_TIME / DAY
            );
        }
        if parts.len() != state.elements.len() {
            refuse!(
                "the state has {} elements, and the craft {}",
                state.elements.len(),
                parts.len()
            );
        }
        for ((declaration, part), saved) in
            self.elements().iter().zip(&mut parts).zip(&state.elements)
        {
            let own_shape = (
                &declaration.name,
                &declaration.kind,
                part.contents.len(),
                part.resident.ledger.held.len(),
            );
            if own_shape
                != (
                    &saved.name,
                    &saved.kind,
                    saved.contents.len(),
                    saved.ledger.held.len(),
                )
            {
                refuse!(
                    "the state of {} `{}` does not fit {} `{}`",
                    saved.kind,
                    saved.name,
                    declaration.kind,
                    declaration.name
                );
            }
            if let Some(element) = &mut part.resident.element {
                element
                    .set_state(&saved.own)
                    .map_err(|error| error.about(format!("`{}`", saved.name)))?;
            }
            part.resident.ledger = saved.ledger.clone();
            (part.timer, part.contents) = (saved.timer.unwrap_or(NEVER), saved.contents.clone());
        }
        self.now = state.now;
        self.records.clear();
        self.rewired();
        self.rebuild(parts, state.messages.clone());
        (self.arranged, self.arranged_splices) = (true, (0..self.splices().len()).collect());
        Ok(())
    }

    /// The SHA-256 of the state, in hexadecimal.
    pub fn digest(&self) -> Result<String> {
        let mut bytes = Vec::new();
        let state = self.state_by(|element| element.digested_state(self.now))?;
        ciborium::into_writer(&state, &mut bytes).map_err(|cause| Error::new(cause.to_string()))?;
        Ok(flatsat_base::files::hexadecimal(&Sha256::digest(bytes)))
    }
}
