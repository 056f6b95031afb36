//! The craft, and what scripts have attached to it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::assemblies::Assemblies;
use super::checkpoint::Handed;
use super::errands::Errand;
use super::events::Events;
use super::history::History;
use super::monitors::{Hit, Monitors};
use super::symbols::{Directory, Program};
use flatsat_base::time::{NEVER, Nanos};
use flatsat_base::{Result, SourceLocation};
use flatsat_kernel::{ElementId, Handle, Machine};

pub struct World {
    pub machine: Machine,
    pub monitors: Monitors,
    pub events: Events,
    /// The breakpoint at which the craft stands, if it does.
    pub stop: Option<Hit>,
    /// What has been loaded, in order.
    pub programs: Vec<Arc<Program>>,
    /// With the machine's revision for which it was made.
    pub(super) directory: RefCell<Option<(u64, Arc<Directory>)>>,
    pub(super) history: Option<History>,
    pub(super) errands: Vec<Errand>,
    /// The definitions of the scripted kinds.
    pub(super) kinds: BTreeMap<String, Handed>,
    pub(super) assemblies: Assemblies,
    /// Where each element was created.
    pub(super) places: Vec<Option<SourceLocation>>,
    /// How many elements the recordings have looked at.
    pub(super) offered_for_recording: usize,
    /// A series of random flips has begun.
    pub(super) has_flipped: bool,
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
            stop: None,
            programs: Vec::new(),
            directory: RefCell::default(),
            history: None,
            errands: Vec::new(),
            kinds: BTreeMap::new(),
            assemblies: Assemblies::default(),
            places: Vec::new(),
            offered_for_recording: 0,
            has_flipped: false,
            #[cfg(test)]
            plain: false,
        }
    }

    /// How many elements, monitors and events scripts have added.
    pub fn additions(&self) -> usize {
        self.machine.elements().len()
            + self.monitors.added()
            + self.events.added()
            + self.errands.len()
    }

    /// The first instant at which the craft, an event, a monitor or the log of inputs may do something.
    pub fn next_happening(&self) -> Nanos {
        let own = self
            .machine
            .next_event()
            .min(self.events.next().unwrap_or(NEVER))
            .min(self.monitors.next_deadline());
        if self.is_in_the_past() {
            self.machine.now()
        } else {
            own
        }
    }

    /// A script's kind takes the place of a built-in one that is not in use, so that new built-in kinds break no script.
    pub(super) fn free_kind_name(&mut self, kind: &str) -> Result<()> {
        let is_in_use = self
            .machine
            .elements()
            .iter()
            .any(|element| element.kind == kind);
        if is_in_use || self.kinds.contains_key(kind) || self.assemblies.recipes.contains_key(kind)
        {
            return Err(flatsat_base::Error::new(format!(
                "there is already a kind called `{kind}`"
            )));
        }
        self.machine.registry().remove(kind);
        Ok(())
    }

    /// A name as a script wrote it, in full.
    pub fn full_name<'a>(&self, name: &'a str) -> std::borrow::Cow<'a, str> {
        self.assemblies.full_name(name)
    }

    /// A processor's count of instructions, and its value.
    pub fn instructions(&self, processor: ElementId) -> Result<(Handle, u64)> {
        let counter = self.machine.handle(&format!(
            "{}.instructions",
            self.machine.elements()[processor].name
        ))?;
        Ok((counter, self.machine.peek(counter).integer() as u64))
    }

    /// Whether the craft has been at a later instant, from which it has gone back.
    pub fn is_in_the_past(&self) -> bool {
        self.history
            .as_ref()
            .is_some_and(|history| self.machine.now() < history.present())
    }

    /// Lets a processor run its next instruction, even if that has a breakpoint: the user is looking at it already.
    pub fn stand_after_step(&mut self, processor: ElementId) -> Result<()> {
        self.monitors.lookouts.stepped = Some((processor, self.instructions(processor)?.1));
        Ok(())
    }

    /// Makes a restored craft as it was before it first ran, with only what the scripts that are `is_own` gave it.
    /// Its own scripts ran before any others.
    pub fn rewind_to_creation(&mut self, is_own: &dyn Fn(&Path) -> bool) -> Result<()> {
        let is_own_place =
            |place: &Option<SourceLocation>| place.as_ref().is_none_or(|place| is_own(&place.file));
        let elements = self
            .places
            .iter()
            .take_while(|place| is_own_place(place))
            .count();
        self.machine = self.machine.unstarted(elements)?;
        self.places.truncate(elements);
        self.programs.retain(|program| program.memory < elements);
        self.kinds
            .retain(|_, kind| is_own_place(&kind.origin.place));
        self.assemblies
            .recipes
            .retain(|_, recipe| is_own(recipe.build.file()));
        self.monitors = std::mem::take(&mut self.monitors)
            .moved_to(&mut self.machine, &|function| is_own(function.file()))?;
        self.events = Events::default();
        Ok(())
    }

    /// Takes on the state and the programs of a craft, to whose wiring this one may have added. The monitors start
    /// afresh.
    pub fn continue_from(&mut self, other: &Self) -> Result<()> {
        let counterparts = self.machine.continue_from(&other.machine)?;
        self.programs
            .retain(|program| !counterparts.contains(&program.memory));
        for program in &other.programs {
            self.programs.push(
                Program {
                    memory: counterparts[program.memory],
                    ..Program::clone(program)
                }
                .into(),
            );
        }
        self.monitors.jump(&self.machine, 0);
        self.monitors.lookouts.inherit(&other.monitors.lookouts);
        Ok(())
    }

    pub fn has_history(&self) -> bool {
        self.history.is_some()
    }

    /// Checks that the craft can run, and starts its new elements.
    pub fn prepare(&mut self) -> Result<()> {
        let places = &self.places;
        self.machine
            .prepare_with_locations(|element, error| match places.get(element) {
                Some(Some(place)) => error.or_at(place),
                _ => error,
            })
    }
}
