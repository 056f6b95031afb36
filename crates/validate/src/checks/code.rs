//! The check `CODE_OVERWRITTEN`: from time zero on, something changes a unit of memory that holds
//! an instruction.
//!
//! Where the code lies is known from the images that have source, and from the script functions
//! `declare_code`, `find_code` and `declare_writable`.
//!
//! A *unit* is what one address holds, and an *image* is a program that is loaded into a memory.
//! *Time zero* is the instant at which the sequences start, after the craft's boot.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use flatsat_base::time::SECOND;
use flatsat_base::{Result, refuse};
use flatsat_elements::tap;
use flatsat_executive::symbols::{CodeOrigin, Program};
use flatsat_executive::{Craft, Simulation};
use flatsat_formats::text::counted;
use flatsat_kernel::{Addresses, ElementId, Overwrite};
use rhai::Engine;
use serde::{Deserialize, Serialize};

use super::{Blame, CODE_OVERWRITTEN, CheckViolation};
use crate::Time;
use crate::report::{Unchecked, UncheckedKind};
use crate::setup::{SharedSetup, with_setup};

/// Changes by one writer that are no further apart than this are one violation, such as the chunks
/// of a fill.
const LONGEST_GAP: Time = SECOND as Time;

/// How many of the latest patches a change may join. If more writers than this are at work at once,
/// their changes are reported piecemeal.
const OPEN_PATCHES: usize = 16;

/// Parts of memories: each is a memory's name, and addresses within that memory.
type MemoryParts = Vec<(String, Addresses)>;

/// What scripts have declared about the contents of memories.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct CodeDeclarations {
    code: MemoryParts,
    writable: MemoryParts,
}

impl CodeDeclarations {
    pub fn count(&self) -> usize {
        self.code.len() + self.writable.len()
    }
}

pub fn register(engine: &mut Engine, shared_setup: &SharedSetup) {
    let setup = shared_setup.clone();
    engine.register_fn("declare_code", move |target: &str| {
        with_setup(&setup, |setup, simulation| {
            let parts = declared_parts(simulation, target)?;
            let craft = &mut simulation.craft;
            for (name, addresses) in &parts {
                craft.add_code(
                    craft.machine.element(name)?,
                    addresses,
                    CodeOrigin::Declared,
                );
            }
            setup.code.code.extend(parts);
            Ok(())
        })
    });
    let setup = shared_setup.clone();
    engine.register_fn("declare_writable", move |target: &str| {
        with_setup(&setup, |setup, simulation| {
            setup
                .code
                .writable
                .extend(declared_parts(simulation, target)?);
            Ok(())
        })
    });
}

fn declared_parts(simulation: &Simulation, target: &str) -> Result<MemoryParts> {
    if simulation.has_flight() {
        refuse!("code is declared before the flight begins");
    }
    let mut parts = Vec::new();
    for (id, addresses) in simulation.craft.addressed(target)? {
        let element = &simulation.craft.machine.elements()[id];
        if element.memory_size().is_some() {
            parts.push((element.name.clone(), addresses));
        }
    }
    if parts.is_empty() {
        refuse!("`{target}` is in no memory");
    }
    Ok(parts)
}

/// The changes to code that a flight has seen.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct CodeCheck {
    declared: CodeDeclarations,
    /// When the check began.
    since: Option<Time>,
    patches: Vec<Patch>,
    /// How many changes the patches have in all.
    #[serde(rename = "changes")]
    pub change_count: usize,
    /// The memories and processors whose code cannot be found.
    pub unchecked: Vec<Unchecked>,
}

/// The part of a [`CodeCheck`] that changes as the flight goes on.
#[derive(Clone, Default)]
pub struct CodeState {
    patches: Vec<Patch>,
    change_count: usize,
}

impl CodeState {
    /// A count from which the state's size in memory is estimated.
    pub fn entry_count(&self) -> usize {
        self.change_count
    }
}

/// A run of changes to the code in one memory, by one writer, between two commands. Each is one
/// violation.
#[derive(Clone, Serialize, Deserialize)]
struct Patch {
    memory: ElementId,
    writer: Option<ElementId>,
    /// A description of the first change.
    #[serde(rename = "first")]
    first_change: String,
    /// The time of each change.
    times: Vec<Time>,
}

impl Patch {
    fn end(&self) -> Time {
        self.times.last().copied().unwrap_or_default()
    }

    fn violation(&self) -> CheckViolation {
        let message = match self.times.len() - 1 {
            0 => self.first_change.clone(),
            more => format!(
                "{}, and made {}",
                self.first_change,
                counted(more, "more change")
            ),
        };
        CheckViolation {
            check: CODE_OVERWRITTEN,
            start: self.times[0],
            end: Some(self.end()),
            blame: Blame::LastExecuted,
            message,
        }
    }
}

impl CodeCheck {
    pub fn new(declared: CodeDeclarations) -> Self {
        Self {
            declared,
            ..Self::default()
        }
    }

    /// Has the machine record each change to code from now on, unless it does so already.
    pub fn begin(&mut self, craft: &mut Craft, now: Time) {
        if self.since.is_some() {
            return;
        }
        self.since = Some(now);

        let mut code = code_of_images(&craft.programs);
        let mut memories_with_declared_code = BTreeSet::new();
        for (name, addresses) in &self.declared.code {
            if let Ok(memory) = craft.machine.element(name) {
                let known = code.entry(memory).or_default();
                *known = known.with(addresses);
                memories_with_declared_code.insert(memory);
            }
        }
        self.note_unknown_code(craft, &code, &memories_with_declared_code);

        for (name, addresses) in &self.declared.writable {
            if let Ok(memory) = craft.machine.element(name)
                && let Some(known) = code.get_mut(&memory)
            {
                *known = known.without(addresses);
            }
        }
        for (memory, addresses) in code {
            craft
                .subscriptions
                .guard_code(&mut craft.machine, memory, addresses);
        }
    }

    fn note_unknown_code(
        &mut self,
        craft: &Craft,
        code: &BTreeMap<ElementId, Addresses>,
        memories_with_declared_code: &BTreeSet<ElementId>,
    ) {
        for program in &craft.programs {
            let is_known =
                program.has_source() || program.code_origin >= Some(CodeOrigin::Followed);
            if is_known || memories_with_declared_code.contains(&program.memory) {
                continue;
            }
            let known = code.get(&program.memory).cloned().unwrap_or_default();
            if !program.loaded.without(&known).ranges().is_empty() {
                let memory = name_of(craft, program.memory);
                let file = program.file.display();
                let doubt = match program.code_origin {
                    Some(_) => "in which a jump that was not followed may reach more code",
                    None => "whose code cannot be told from its data",
                };
                let message = format!("`{memory}` holds {file}, {doubt}");
                self.unchecked
                    .push(Unchecked::new(UncheckedKind::Code, memory, message));
            }
        }
        // A listing has a processor's programs, and a map of the memories that it reaches.
        for (&processor, listing) in &craft.directory().listings {
            let reaches_code = listing
                .map
                .iter()
                .any(|(_, memory)| code.contains_key(memory));
            if listing.programs.is_empty() && !reaches_code {
                let name = name_of(craft, processor);
                let message =
                    format!("no image or declaration shows where the code of `{name}` lies");
                self.unchecked
                    .push(Unchecked::new(UncheckedKind::Code, name, message));
            }
        }
    }

    /// Takes in one change. `last_execution` is when a command was last executed before it.
    pub fn note_change(
        &mut self,
        craft: &Craft,
        time: Time,
        memory: ElementId,
        change: &Overwrite,
        last_execution: Option<Time>,
    ) {
        // A craft that has gone back into its boot may still be putting its code in place.
        if self.since.is_none_or(|since| time < since) {
            return;
        }
        self.change_count += 1;
        for patch in self.patches.iter_mut().rev().take(OPEN_PATCHES) {
            let is_same_work = patch.memory == memory && patch.writer == change.by;
            let has_command_between = last_execution.is_some_and(|executed| executed > patch.end());
            if is_same_work && !has_command_between && time - patch.end() <= LONGEST_GAP {
                patch.times.push(time);
                return;
            }
        }
        self.patches.push(Patch {
            memory,
            writer: change.by,
            first_change: describe_change(craft, memory, change),
            times: vec![time],
        });
    }

    pub fn violation_count(&self) -> usize {
        self.patches.len()
    }

    pub(super) fn violations(&self) -> impl Iterator<Item = CheckViolation> {
        self.patches.iter().map(Patch::violation)
    }

    pub fn state(&self) -> CodeState {
        CodeState {
            patches: self.patches.clone(),
            change_count: self.change_count,
        }
    }

    pub fn set_state(&mut self, state: CodeState) {
        self.patches = state.patches;
        self.change_count = state.change_count;
    }
}

/// The addresses of the instructions in each memory, as far as they have been told from data.
fn code_of_images(programs: &[Arc<Program>]) -> BTreeMap<ElementId, Addresses> {
    let mut code = BTreeMap::<ElementId, Addresses>::new();
    let is_told_apart =
        |program: &&Arc<Program>| program.has_source() || program.code_origin.is_some();
    for program in programs.iter().filter(is_told_apart) {
        let known = code.entry(program.memory).or_default();
        // A later image lies over the earlier ones.
        *known = known
            .without(&program.loaded)
            .with(&program.code_in_memory());
    }
    code
}

fn name_of(craft: &Craft, element: ElementId) -> &str {
    &craft.machine.elements()[element].name
}

fn describe_change(craft: &Craft, memory: ElementId, change: &Overwrite) -> String {
    let Overwrite {
        by,
        address,
        old,
        value,
    } = *change;
    let by = by.map(|writer| tap::master_behind(&craft.machine, writer));
    let writer = match by {
        Some(writer) => format!("`{}`", name_of(craft, writer)),
        None => "a poke or a fault".into(),
    };
    let mut latest_first = craft
        .programs
        .iter()
        .rev()
        .filter(|program| program.memory == memory);
    let source = match latest_first.find_map(|program| program.source_in_memory(address)) {
        Some(line) => format!(" ({line})"),
        None => String::new(),
    };
    let address = craft.directory().describe_own_address(memory, address, by);
    let memory = name_of(craft, memory);
    format!(
        "{writer} wrote 0x{value:02X} over 0x{old:02X} in the code of `{memory}` at \
         {address}{source}"
    )
}
