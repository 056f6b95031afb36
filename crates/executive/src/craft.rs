//! The craft: the kernel's machine, together with what scripts have attached to it.
//!
//! The *machine* holds the *elements*, such as processors and memories, and runs them. A *kind* is
//! a type of element, and an *assembly* is a named group of elements. A *subscription* watches a
//! run: it is a monitor of variables, or a tracepoint such as a breakpoint.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use flatsat_base::{Result, SourceLocation, refuse};
use flatsat_kernel::{ElementId, Handle, Machine};

use crate::assemblies::Assemblies;
use crate::checkpoint::ScriptValue;
use crate::events::Events;
use crate::scripting::Callback;
use crate::subscriptions::{Hit, Subscription, SubscriptionId, Subscriptions};
use crate::symbols::{Directory, Program};

/// A machine with its subscriptions, events, programs and scripted kinds: what a checkpoint holds.
pub struct Craft {
    /// The elements and their state.
    pub machine: Machine,
    /// The monitors, breakpoints and traces that watch the machine.
    pub subscriptions: Subscriptions,
    /// The functions that are to be called at later instants.
    pub events: Events,
    /// If a breakpoint has stopped the craft here: the instruction, access or message that set it
    /// off.
    pub breakpoint_hit: Option<Hit>,
    /// The programs that have been loaded, in order.
    pub programs: Vec<Arc<Program>>,
    /// For each processor whose call stack a script supplies: the function that gives it.
    pub call_stacks: BTreeMap<ElementId, Callback>,
    /// The cached directory of the craft's names and symbols, with the revision of the machine's
    /// wiring for which it was made.
    pub(crate) directory: RefCell<Option<(u64, Arc<Directory>)>>,
    /// The definition of each kind that a script has defined.
    pub(crate) scripted_kinds: BTreeMap<String, ScriptValue>,
    pub(crate) assemblies: Assemblies,
    /// For each element, the line of script that created it.
    pub(crate) creation_sites: Vec<Option<SourceLocation>>,
    /// With `--record`, each new bus is added to the recording. This many of the elements have been
    /// checked so far for being a bus.
    pub(crate) offered_for_recording: usize,
    /// A series of random bit flips has begun.
    pub(crate) has_random_flips: bool,
    /// The machine is run by the simple scheduler that the real one is tested against.
    #[cfg(test)]
    pub(crate) uses_reference_scheduler: bool,
}

impl Craft {
    pub(crate) fn new(machine: Machine) -> Self {
        Self {
            machine,
            subscriptions: Subscriptions::default(),
            events: Events::default(),
            breakpoint_hit: None,
            programs: Vec::new(),
            call_stacks: BTreeMap::new(),
            directory: RefCell::default(),
            scripted_kinds: BTreeMap::new(),
            assemblies: Assemblies::default(),
            creation_sites: Vec::new(),
            offered_for_recording: 0,
            has_random_flips: false,
            #[cfg(test)]
            uses_reference_scheduler: false,
        }
    }

    /// Checks that the craft can run, and starts its new elements.
    pub fn prepare(&mut self) -> Result<()> {
        let creation_sites = &self.creation_sites;
        self.machine.prepare_with_locations(|element, error| {
            match creation_sites.get(element) {
                Some(Some(site)) => error.or_at(site),
                _ => error,
            }
        })?;
        self.start_loaded_modules()
    }

    /// Starts a monitor or a tracepoint at the craft's instant.
    pub fn subscribe(&mut self, subscription: impl Into<Subscription>) -> Result<SubscriptionId> {
        let mut subscription = subscription.into();
        subscription.follow_addresses(self)?;
        self.subscriptions.add(&mut self.machine, subscription)
    }

    /// Removes a subscription, if it is still there.
    pub fn unsubscribe(&mut self, id: SubscriptionId) {
        self.subscriptions.remove(id);
        self.subscriptions.remove_spent_probes(&mut self.machine);
    }

    /// Completes a name that a script wrote. While the assembly `cds` is being built, `ram` becomes
    /// `cds.ram`.
    pub fn full_name<'a>(&self, name: &'a str) -> Cow<'a, str> {
        self.assemblies.full_name(name)
    }

    /// The element that a script has named, or all the elements of the assembly that it has named.
    pub fn group(&self, name: &str) -> Result<Vec<ElementId>> {
        self.machine.group(&self.full_name(name))
    }

    /// Whether an element is of a kind that a script has defined.
    pub fn is_scripted(&self, element: ElementId) -> bool {
        let kind = &self.machine.elements()[element].kind;
        self.scripted_kinds.contains_key(kind)
    }

    /// How many instructions a processor has run.
    pub fn instructions(&self, processor: ElementId) -> Result<u64> {
        let counter = self.instruction_counter(processor)?;
        Ok(self.machine.peek(counter).integer() as u64)
    }

    pub(crate) fn instruction_counter(&self, processor: ElementId) -> Result<Handle> {
        let name = &self.machine.elements()[processor].name;
        self.machine.handle(&format!("{name}.instructions"))
    }

    /// Notes that the user has stepped a processor to where it stands. A breakpoint on its next
    /// instruction then lets it pass, as the user is looking at that instruction already.
    pub fn note_step(&mut self, processor: ElementId) -> Result<()> {
        self.subscriptions.stepped = Some((processor, self.instructions(processor)?));
        Ok(())
    }

    /// How many elements, subscriptions and events scripts have added.
    pub fn additions(&self) -> usize {
        self.machine.elements().len()
            + self.subscriptions.added()
            + self.events.added()
            + self.events.pending_trace_events()
    }

    /// Whether anything so far has depended on the seed.
    pub fn has_used_seed(&self) -> bool {
        self.has_random_flips || self.machine.has_used_random()
    }

    /// Makes a name available for a kind or an assembly that a script defines.
    ///
    /// If a built-in kind has that name and no element uses it, the built-in kind is removed. So a
    /// release that adds a built-in kind does not break a script that has defined the same name.
    pub(crate) fn free_kind_name(&mut self, kind: &str) -> Result<()> {
        let elements = self.machine.elements();
        if elements.iter().any(|element| element.kind == kind)
            || self.scripted_kinds.contains_key(kind)
            || self.assemblies.recipes.contains_key(kind)
        {
            refuse!("there is already a kind called `{kind}`");
        }
        self.machine.registry().remove(kind);
        Ok(())
    }

    /// Puts a restored craft back to its state before it first ran, and removes all that was added
    /// by scripts other than the craft's, such as files of rules. `is_craft_script` says whether a
    /// file is one of the craft's scripts, which all ran before the others.
    pub fn rewind_to_creation(&mut self, is_craft_script: &dyn Fn(&Path) -> bool) -> Result<()> {
        let is_kept = |site: &Option<SourceLocation>| match site {
            Some(site) => is_craft_script(&site.file),
            None => true,
        };
        let sites = self.creation_sites.iter();
        let element_count = sites.take_while(|site| is_kept(site)).count();
        self.machine = self.machine.fresh_copy(element_count)?;
        self.creation_sites.truncate(element_count);
        self.programs
            .retain(|program| program.memory < element_count);
        self.call_stacks
            .retain(|_, function| is_craft_script(function.file()));
        self.scripted_kinds
            .retain(|_, definition| is_kept(&definition.origin.location));
        self.assemblies
            .recipes
            .retain(|_, recipe| is_craft_script(recipe.build.file()));
        self.subscriptions = std::mem::take(&mut self.subscriptions)
            .restarted_on(&mut self.machine, is_craft_script)?;
        self.events = Events::default();
        Ok(())
    }

    /// Takes on the state and the programs of an earlier craft, to whose wiring this one may have
    /// added. The monitors start afresh.
    pub fn continue_from(&mut self, earlier: &Self) -> Result<()> {
        // For each element of the earlier craft, its number in this one.
        let counterparts = self.machine.continue_from(&earlier.machine)?;
        self.programs
            .retain(|program| !counterparts.contains(&program.memory));
        for program in &earlier.programs {
            let mut program = Program::clone(program);
            program.memory = counterparts[program.memory];
            self.programs.push(Arc::new(program));
        }
        self.subscriptions
            .continue_from(&earlier.subscriptions, &self.machine);
        Ok(())
    }
}
