//! `CODE_OVERWRITTEN`: from time zero, somebody changes a unit of memory that holds an instruction.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use parking_lot::Mutex;
use rhai::Engine;
use serde::{Deserialize, Serialize};

use super::{Blame, CODE_OVERWRITTEN, Finding};
use crate::report::{Unchecked, UncheckedKind};
use crate::{Desk, Time};
use flatsat_base::refuse;
use flatsat_base::time::SECOND;
use flatsat_executive::Craft;
use flatsat_executive::symbols::Program;
use flatsat_executive::with_simulation;
use flatsat_formats::text::counted;
use flatsat_kernel::{Addresses, ElementId, Overwrite};

/// Changes by one writer that are no further apart than this are one violation, such as the chunks of a fill.
const LONGEST_GAP: Time = SECOND as Time;

/// How many of the latest violations a change may join. More writers than this at once are reported piecemeal.
const OPEN_PATCHES: usize = 16;

/// What scripts have said of memories, each by its name, with its own addresses.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Declarations {
    code: Vec<(String, Addresses)>,
    writable: Vec<(String, Addresses)>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct CodeWatch {
    declared: Declarations,
    /// When it began.
    since: Option<Time>,
    patches: Vec<Patch>,
    /// How many units they have changed in all.
    pub changes: usize,
    pub unchecked: Vec<Unchecked>,
}

/// A run of changes to the code in one memory, by one writer, between two commands.
#[derive(Clone, Serialize, Deserialize)]
struct Patch {
    memory: ElementId,
    writer: Option<ElementId>,
    /// The first change, in words.
    first: String,
    /// The time of each change.
    times: Vec<Time>,
}

pub fn register(engine: &mut Engine, desk: &Arc<Mutex<Desk>>) {
    for (function, is_code) in [("declare_code", true), ("declare_writable", false)] {
        let desk = desk.clone();
        engine.register_fn(function, move |target: &str| {
            with_simulation(|simulation| {
                if simulation.has_flight() {
                    refuse!("code is declared before the flight begins");
                }
                let craft = &simulation.craft;
                let mut memories = Vec::new();
                for (element, addresses) in craft.addressed(target)? {
                    let element = &craft.machine.elements()[element];
                    if element.memory_size().is_some() {
                        memories.push((element.name.clone(), addresses));
                    }
                }
                if memories.is_empty() {
                    refuse!("`{target}` is in no memory");
                }
                let declared = &mut desk.lock().code;
                if is_code {
                    declared.code.extend(memories)
                } else {
                    declared.writable.extend(memories)
                }
                Ok(())
            })
        });
    }
}

impl Declarations {
    pub fn count(&self) -> usize {
        self.code.len() + self.writable.len()
    }
}

/// Each memory's instructions, at its own addresses, as far as source shows them.
fn instructions(programs: &[Arc<Program>]) -> BTreeMap<ElementId, Addresses> {
    let mut all = BTreeMap::<ElementId, Addresses>::new();
    for program in programs.iter().filter(|program| program.has_source()) {
        let known = all.entry(program.memory).or_default();
        // A later image lies over the earlier ones.
        *known = known
            .without(&program.loaded)
            .with(&program.code_in_memory());
    }
    all
}

impl CodeWatch {
    pub fn new(declared: Declarations) -> Self {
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
        let in_machine = |declared: &[(String, Addresses)]| {
            let resolve = |(name, addresses): &(String, Addresses)| {
                Some((craft.machine.element(name).ok()?, addresses.clone()))
            };
            Vec::from_iter(declared.iter().filter_map(resolve))
        };
        let declared_code = in_machine(&self.declared.code);
        let writable = in_machine(&self.declared.writable);

        let mut code = instructions(&craft.programs);
        for (memory, addresses) in &declared_code {
            let known = code.entry(*memory).or_default();
            *known = known.with(addresses);
        }
        self.list_unknown_code(
            craft,
            &code,
            &declared_code.iter().map(|(memory, _)| *memory).collect(),
        );
        for (memory, addresses) in writable {
            code.entry(memory)
                .and_modify(|known| *known = known.without(&addresses));
        }
        for (memory, addresses) in code {
            craft
                .subscriptions
                .guard_code(&mut craft.machine, memory, addresses);
        }
    }

    fn list_unknown_code(
        &mut self,
        craft: &Craft,
        code: &BTreeMap<ElementId, Addresses>,
        declared: &BTreeSet<ElementId>,
    ) {
        let name = |element: ElementId| craft.machine.elements()[element].name.as_str();
        for program in &craft.programs {
            let known = code.get(&program.memory).cloned().unwrap_or_default();
            let is_known = program.has_source() || declared.contains(&program.memory);
            if !is_known && !program.loaded.without(&known).ranges().is_empty() {
                let (memory, file) = (name(program.memory), program.file.display());
                let message =
                    format!("`{memory}` holds {file}, whose code cannot be told from its data");
                self.unchecked
                    .push(Unchecked::new(UncheckedKind::Code, memory, message));
            }
        }
        for (&processor, listing) in &craft.directory().listings {
            let reaches_code = listing
                .map
                .iter()
                .any(|(_, memory)| code.contains_key(memory));
            if listing.programs.is_empty() && !reaches_code {
                let message = format!(
                    "no image or declaration shows where the code of `{}` lies",
                    name(processor)
                );
                self.unchecked.push(Unchecked::new(
                    UncheckedKind::Code,
                    name(processor),
                    message,
                ));
            }
        }
    }

    /// Takes in one change. `last_execution` is the time of the last command that had been executed by then.
    pub fn note(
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
        self.changes += 1;
        let is_continued = |patch: &&mut Patch| {
            let last = patch.end();
            (patch.memory, patch.writer) == (memory, change.by)
                && time - last <= LONGEST_GAP
                && last_execution.is_none_or(|executed| executed <= last)
        };
        match self
            .patches
            .iter_mut()
            .rev()
            .take(OPEN_PATCHES)
            .find(is_continued)
        {
            Some(patch) => patch.times.push(time),
            None => {
                let first = describe(craft, memory, change);
                self.patches.push(Patch {
                    memory,
                    writer: change.by,
                    first,
                    times: vec![time],
                });
            }
        }
    }

    pub fn violations(&self) -> usize {
        self.patches.len()
    }

    /// Forgets what happened from `now` on.
    pub fn go_back(&mut self, now: Time) {
        for patch in &mut self.patches {
            patch.times.retain(|&time| time < now);
        }
        self.patches.retain(|patch| !patch.times.is_empty());
        self.changes = self.patches.iter().map(|patch| patch.times.len()).sum();
    }

    pub(super) fn findings(&self) -> impl Iterator<Item = Finding> {
        self.patches.iter().map(|patch| {
            let message = match patch.times.len() - 1 {
                0 => patch.first.clone(),
                more => format!("{}, and made {}", patch.first, counted(more, "more change")),
            };
            let (start, end) = (patch.times[0], Some(patch.end()));
            Finding {
                check: CODE_OVERWRITTEN,
                start,
                end,
                blame: Blame::LastExecuted,
                message,
            }
        })
    }
}

impl Patch {
    fn end(&self) -> Time {
        self.times.last().copied().unwrap_or_default()
    }
}

fn describe(
    craft: &Craft,
    memory: ElementId,
    &Overwrite {
        by,
        address,
        old,
        value,
    }: &Overwrite,
) -> String {
    let name = |element: ElementId| &craft.machine.elements()[element].name;
    let writer = by.map_or("a poke or a fault".into(), |writer| {
        format!("`{}`", name(writer))
    });
    let mut programs = craft
        .programs
        .iter()
        .rev()
        .filter(|program| program.memory == memory);
    let source = programs.find_map(|program| program.source_in_memory(address));
    let source = source.map(|line| format!(" ({line})")).unwrap_or_default();
    format!(
        "{writer} wrote 0x{value:02X} over 0x{old:02X} in the code of `{}` at 0x{address:04X}{source}",
        name(memory)
    )
}
