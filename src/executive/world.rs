//! The craft, and what scripts have attached to it.

use super::assemblies::Assemblies;
use super::events::Events;
use super::monitors::Monitors;
use crate::kernel::{Handle, Machine};
use crate::{Place, Result};

pub struct World {
    pub machine: Machine,
    pub monitors: Monitors,
    pub(super) events: Events,
    pub(super) assemblies: Assemblies,
    /// Where each element was created.
    pub(super) places: Vec<Option<Place>>,
    /// How many elements the recordings have looked at.
    pub(super) offered_for_recording: usize,
    /// Runs by the plain scheduler that the real one is tested against.
    #[cfg(test)]
    pub(super) plain: bool,
}

impl World {
    pub(super) fn new(machine: Machine) -> Self {
        Self {
            machine,
            monitors: Monitors::default(),
            events: Events::default(),
            assemblies: Assemblies::default(),
            places: Vec::new(),
            offered_for_recording: 0,
            #[cfg(test)]
            plain: false,
        }
    }

    /// How many elements, monitors and events scripts have added.
    pub fn additions(&self) -> usize {
        self.machine.elements().len() + self.monitors.added() + self.events.added()
    }

    /// Resolves a variable's path as a script wrote it.
    pub fn handle(&self, path: &str) -> Result<Handle> {
        self.machine.handle(&self.assemblies.full_name(path))
    }

    /// Checks that the craft can run, and starts its new elements.
    pub fn prepare(&mut self) -> Result<()> {
        let places = &self.places;
        self.machine.prepare_placing(|element, error| match places.get(element) {
            Some(Some(place)) => error.or_at(place),
            _ => error,
        })
    }
}
