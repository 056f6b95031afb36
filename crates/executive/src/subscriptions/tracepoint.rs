//! Tracepoints: subscriptions to instructions, interrupts, accesses and messages.
//!
//! Each occurrence that a tracepoint sees is a [`Hit`]. A breakpoint is a tracepoint whose reaction
//! is to stop the craft.

use std::collections::BTreeMap;

use flatsat_base::{Error, Result, refuse};
use flatsat_kernel::{
    Addresses, ElementId, Interest, Machine, Occurrence, ProbeId, ProbeRecord, Value, WIDE_PORT,
};
use rhai::Dynamic;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::remapping::MappedAddresses;
use super::{Comparison, Condition, Hit, MonitorInput};
use crate::craft::Craft;
use crate::scripting::Callback;
use crate::scripting::convert::to_value;

/// A tracepoint for reads of unwritten memory has its probes narrowed once it has passed over this
/// many accesses.
const ACCESSES_BEFORE_NARROWING: usize = 1_000;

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
    /// For a breakpoint whose condition was given as text: that text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub condition_text: Option<String>,
    /// For a tracepoint that looks only for reads of memory that was never written: a bitmap for
    /// each memory, with a bit set for each address that has been written.
    pub written: Option<BTreeMap<ElementId, ByteBuf>>,
    /// The values that shown variables must have for an occurrence to count as a hit.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    required: Vec<RequiredValue>,
    /// For a tracepoint that counts interrupts: how many there have been since its last other
    /// occurrence. The interrupts themselves are no hits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) interrupts: Option<u32>,
    /// For a tracepoint on a processor's addresses, which a change of the wiring may lead elsewhere.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) mapped: Option<MappedAddresses>,
    /// The shown variables that are a processor's addresses, by their positions.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) shown_addresses: BTreeMap<usize, String>,
    /// The accesses to written memory that have been passed over since the probes were narrowed.
    #[serde(skip)]
    accesses_passed_over: usize,
}

#[derive(Serialize, Deserialize)]
struct RequiredValue {
    /// The variable's position among those that are shown.
    position: usize,
    value: Value,
}

impl RequiredValue {
    fn is_met(&self, values: &[Option<Value>]) -> bool {
        match (values.get(self.position), &self.value) {
            (Some(Some(Value::Real(value))), required) => *value == required.real(),
            (Some(Some(value)), Value::Real(required)) => value.real() == *required,
            (Some(Some(value)), required) => value == required,
            // The variable is in another cell. The hit is let through, so that a peek can say so.
            _ => true,
        }
    }
}

impl Tracepoint {
    /// A tracepoint whose hits bring no variables.
    pub fn new(label: impl Into<String>, targets: Vec<Target>, reaction: Reaction) -> Self {
        Self {
            label: label.into(),
            targets,
            shown: Vec::new(),
            reaction,
            condition_text: None,
            written: None,
            required: Vec::new(),
            interrupts: None,
            mapped: None,
            shown_addresses: BTreeMap::new(),
            accesses_passed_over: 0,
        }
    }

    /// Has each hit bring the values of these variables.
    pub fn showing(mut self, craft: &Craft, paths: &[String]) -> Result<Self> {
        for path in paths {
            let full_path = craft.machine.path_of(craft.handle(path)?);
            if let Some(address) = craft.processor_address(path) {
                self.shown_addresses.insert(self.shown.len(), address);
            }
            self.shown.push((path.clone(), full_path));
        }
        Ok(self)
    }

    /// Makes an occurrence count as a hit only if the variable at `path` has this `value`. Each hit
    /// brings that variable too.
    pub fn only_if(mut self, craft: &Craft, path: &str, value: &Dynamic) -> Result<Self> {
        let value = to_value(value)?;
        // This refuses a value that the variable cannot have. A variable that drifts is read at
        // the instant of the occurrence, so it needs no log of its changes.
        let mut input = MonitorInput::new(craft, path)?;
        input.drifts = false;
        Condition::compare(input, Comparison::Equal, value.clone())?;
        let position = self.shown.len();
        self.required.push(RequiredValue { position, value });
        self.showing(craft, &[path.into()])
    }

    /// Has each hit bring the number of interrupts that `processor` has taken since the occurrence
    /// before it.
    #[must_use]
    pub fn counting_interrupts(mut self, processor: ElementId) -> Self {
        self.targets.push((processor, Interest::Interrupts));
        self.interrupts = Some(0);
        self
    }

    /// A breakpoint's condition, in words for a list of breakpoints.
    pub fn condition(&self) -> Option<String> {
        let Reaction::Stop(Some(function)) = &self.reaction else {
            return None;
        };
        Some(match (&self.condition_text, &function.origin.location) {
            (Some(text), _) => text.clone(),
            (None, Some(location)) => format!("the function at {location}"),
            (None, None) => "a script's function".into(),
        })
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
        let mut probes = Vec::new();
        for (element, interest) in &self.targets {
            let is_only_counted = self.interrupts.is_some() && *interest == Interest::Interrupts;
            let captures = if is_only_counted {
                Vec::new()
            } else {
                captures.clone()
            };
            probes.push(machine.probe(*element, interest.clone(), captures));
        }
        Ok(probes)
    }

    /// For a tracepoint that counts interrupts: counts this occurrence if it is one. Otherwise it
    /// gives the count, and starts it again.
    pub(super) fn count_interrupts(&mut self, occurrence: &Occurrence) -> Option<u32> {
        let count = self.interrupts.as_mut()?;
        if let Occurrence::Interrupt { .. } = occurrence {
            *count = count.saturating_add(1);
            return None;
        }
        Some(std::mem::take(count))
    }

    /// Whether what a probe has seen at `element` counts as a hit.
    pub(super) fn admits(&mut self, element: ElementId, seen: &ProbeRecord) -> bool {
        if self.interrupts.is_some() && matches!(seen.occurrence, Occurrence::Interrupt { .. }) {
            return false;
        }
        if !self.admits_access(element, &seen.occurrence) {
            self.accesses_passed_over += 1;
            return false;
        }
        self.required
            .iter()
            .all(|required| required.is_met(&seen.values))
    }

    /// Whether enough accesses have been passed over to pay for [`Tracepoint::narrow_probes`], which
    /// goes through the bitmaps.
    pub(super) fn wants_narrowing(&self) -> bool {
        if self.accesses_passed_over < ACCESSES_BEFORE_NARROWING {
            return false;
        }
        let bitmaps = self.written.iter().flat_map(BTreeMap::values);
        self.accesses_passed_over >= bitmaps.map(|bitmap| bitmap.len()).sum()
    }

    /// For a tracepoint that looks for reads of unwritten memory: stops its `probes` from watching
    /// the addresses that have been written, so that those are used at full speed.
    pub(super) fn narrow_probes(&mut self, machine: &mut Machine, probes: &[ProbeId]) {
        let Some(bitmaps) = &self.written else {
            return;
        };
        self.accesses_passed_over = 0;
        for ((memory, interest), &probe) in self.targets.iter().zip(probes) {
            // An access to a wide memory covers several addresses, of which only the first is noted.
            let mut ports = machine.elements()[*memory].ports().iter();
            let is_wide = ports.any(|port| port.carries.address_width() == Some(WIDE_PORT));
            if let Interest::Accesses { addresses, .. } = interest
                && let Some(bitmap) = bitmaps.get(memory)
                && !is_wide
            {
                machine.narrow_probe(probe, addresses.without(&addresses_in(bitmap)));
            }
        }
    }

    /// For a tracepoint that looks for reads of unwritten memory: notes an access in
    /// [`Tracepoint::written`], and says whether it is such a read. For any other it gives true.
    fn admits_access(&mut self, element: ElementId, occurrence: &Occurrence) -> bool {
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

/// The addresses whose bits are set in a bitmap.
fn addresses_in(bitmap: &[u8]) -> Addresses {
    let mut ranges = Vec::new();
    for (first, &byte) in (0..u32::MAX - 8).step_by(8).zip(bitmap) {
        for bit in 0..8 {
            if byte & 1 << bit != 0 {
                ranges.push(first + bit..first + bit + 1);
            }
        }
    }
    ranges.into_iter().collect()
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
