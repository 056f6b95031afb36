//! Tracepoints: subscriptions to instructions, interrupts, accesses and messages.
//!
//! Each occurrence that a tracepoint sees is a [`Hit`]. A breakpoint is a tracepoint whose reaction
//! is to stop the craft.

use std::collections::BTreeMap;

use flatsat_base::{Error, Result, refuse};
use flatsat_kernel::{ElementId, Interest, Machine, Occurrence, ProbeId, Value};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::Hit;
use crate::craft::Craft;
use crate::scripting::Callback;

/// An element, and which of its occurrences are of interest.
pub type Target = (ElementId, Interest);

type NativeReaction = Box<dyn FnMut(&Hit) -> Result<()> + Send>;

/// What a tracepoint does with a hit. Those that call Rust are left out of checkpoints.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reaction {
    /// Stops the craft with a notice. If there is a function, the craft stops only for a hit for
    /// which that returns true. This also applies while the craft runs through its past.
    Stop(Option<Callback>),
    /// Calls a function with the hit.
    Call(Callback),
    /// Queues the hit's record for [`take_incidents`](super::Subscriptions::take_incidents), so
    /// that the run's rules can judge it.
    Keep,
    /// Calls Rust.
    #[serde(skip)]
    Native(NativeReaction),
    /// Stops the craft without a notice, where Rust says so. Like a breakpoint, it is not shown the
    /// instruction before which the craft was last stopped or stepped.
    #[serde(skip)]
    StopIf(Box<dyn FnMut(&Hit) -> bool + Send>),
}

/// A subscription to occurrences.
#[derive(Serialize, Deserialize)]
pub struct Tracepoint {
    /// What is watched, in words.
    pub label: String,
    /// The elements that are watched, and for what.
    pub targets: Vec<Target>,
    /// The variables whose values go with each hit: for each, its path as a script wrote it, and
    /// then its full path.
    pub shown: Vec<(String, String)>,
    /// What is done with each hit.
    pub reaction: Reaction,
    /// For a tracepoint that looks only for reads of memory that was never written: a bitmap for
    /// each memory, with a bit set for each address that has been written.
    pub written: Option<BTreeMap<ElementId, ByteBuf>>,
}

impl Tracepoint {
    /// A tracepoint whose hits bring no variables.
    pub fn new(label: impl Into<String>, targets: Vec<Target>, reaction: Reaction) -> Self {
        Self {
            label: label.into(),
            targets,
            shown: Vec::new(),
            reaction,
            written: None,
        }
    }

    /// Has each hit bring the values of these variables.
    pub fn showing(mut self, craft: &Craft, paths: &[String]) -> Result<Self> {
        for path in paths {
            let full_path = craft.machine.path_of(craft.handle(path)?);
            self.shown.push((path.clone(), full_path));
        }
        Ok(self)
    }

    pub(super) fn is_breakpoint(&self) -> bool {
        matches!(self.reaction, Reaction::Stop(_))
    }

    pub(super) fn stops(&self) -> bool {
        matches!(self.reaction, Reaction::Stop(_) | Reaction::StopIf(_))
    }

    pub(super) fn calls_rust(&self) -> bool {
        matches!(self.reaction, Reaction::Native(_) | Reaction::StopIf(_))
    }

    /// The script's function that is called with each hit, if there is one.
    pub(super) fn function(&self) -> Option<&Callback> {
        match &self.reaction {
            Reaction::Call(function) => Some(function),
            _ => None,
        }
    }

    /// Has the machine log the occurrences. Gives a probe for each target.
    pub(super) fn add_probes(&self, machine: &mut Machine) -> Result<Vec<ProbeId>> {
        let mut captures = Vec::new();
        for (_, full_path) in &self.shown {
            captures.push(machine.handle(full_path)?);
        }
        let element_count = machine.elements().len();
        if self.targets.iter().any(|(id, _)| *id >= element_count) {
            refuse!("`{}` watches an element that is not there", self.label);
        }
        let add_probe = |(element, interest): &Target| {
            machine.probe(*element, interest.clone(), captures.clone())
        };
        Ok(self.targets.iter().map(add_probe).collect())
    }

    /// Whether an occurrence counts as a hit. Every occurrence does, except for a tracepoint that
    /// looks for reads of unwritten memory. For that one, this also notes the access in
    /// [`Tracepoint::written`].
    pub(super) fn admits(&mut self, element: ElementId, occurrence: &Occurrence) -> bool {
        let Some(bitmaps) = &mut self.written else {
            return true;
        };
        let Some(bitmap) = bitmaps.get_mut(&element) else {
            return true;
        };
        let (Occurrence::Read { address, .. } | Occurrence::Write { address, .. }) = occurrence
        else {
            return true;
        };
        let Some(byte) = bitmap.get_mut(*address as usize / 8) else {
            return false;
        };
        let bit = 1 << (address % 8);
        let was_written = *byte & bit != 0;
        // A read sets the bit too, so that each address is reported once.
        *byte |= bit;
        // An address that holds something other than zero has been poked or loaded.
        !was_written && matches!(occurrence, Occurrence::Read { value: 0, .. })
    }
}

/// The value that came with a hit, of the variable that a tracepoint's function calls `path`.
/// `shown` is that tracepoint's [`Tracepoint::shown`].
pub(super) fn shown_value(shown: &[(String, String)], hit: &Hit, path: &str) -> Result<Value> {
    let written_paths = shown.iter().map(|(written_path, _)| written_path);
    for (written_path, value) in written_paths.clone().zip(&hit.values) {
        if written_path != path {
            continue;
        }
        return match value {
            Some(value) => Ok(value.clone()),
            // A *cell* is a group of elements that runs apart from the others.
            None => refuse!("`{path}` is in another cell, and cannot come with this hit"),
        };
    }
    Err(Error::unknown("variable", path, written_paths)
        .about("this monitor sees only the variables in its `show`"))
}
