//! Keeps subscriptions on a processor's addresses when a change of the wiring leads those addresses
//! to other memories, as when a start-up ROM gives way to RAM.
//!
//! A *subscription* is a monitor of variables, or a tracepoint such as a breakpoint. Its *probes*
//! are in the memories and devices that it watches, and not in the processor. So one that was given
//! as `cpu[0x80]` remembers that text, and looks it up again after each change of the wiring.

use flatsat_base::{Result, refuse};
use flatsat_kernel::{Addresses, ElementId, Handle, Interest, Machine, ProbeId};
use serde::{Deserialize, Serialize};

use super::{Feed, Monitor, Reaction, Subscription, SubscriptionId, Subscriptions, Tracepoint};
use crate::craft::Craft;

/// The memories and devices that some addresses lead to, each with its own addresses.
type Reached = Vec<(ElementId, Addresses)>;

/// The addresses of a processor from which a tracepoint's targets were made.
#[derive(Serialize, Deserialize)]
pub(super) struct MappedAddresses {
    /// As [`Craft::processor_addresses`] gives them.
    text: String,
    reached: Reached,
    purpose: Purpose,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Purpose {
    /// The tracepoint watches accesses, wherever the addresses lead.
    Accesses { reads: bool, writes: bool },
    /// The tracepoint watches nothing, and fails the run if the addresses come to lead elsewhere.
    Fixed,
}

impl MappedAddresses {
    fn new(craft: &Craft, text: &str, purpose: Purpose) -> Option<Self> {
        let text = craft.processor_addresses(text)?;
        Some(Self {
            reached: craft.addressed(&text).ok()?,
            text,
            purpose,
        })
    }
}

impl Craft {
    /// If `text` names addresses as a processor sees them, this gives them as an absolute path with
    /// no symbols, such as `/cpu[0x80]`. The symbols may leave with the memory that holds their
    /// program.
    pub fn processor_addresses(&self, text: &str) -> Option<String> {
        let text = text.trim();
        let (name, index) = match text.strip_suffix(']').and_then(|text| text.split_once('[')) {
            Some((name, index)) => (name, Some(index)),
            None => (text, None),
        };
        if self.machine.handle(&self.full_name(name)).is_ok() {
            return None;
        }
        let processor = self.processor(name).ok()?;
        let directory = self.directory();
        let name = &directory.names[processor];
        let Some(index) = index else {
            return Some(format!("/{name}"));
        };
        let addresses = directory.listings[&processor].addresses(index).ok()?;
        Some(format!("/{name}[{}]", ranges_text(&addresses)))
    }

    /// Like [`Craft::processor_addresses`], for the path of a variable. Only a path with an index
    /// can be an address.
    pub(crate) fn processor_address(&self, path: &str) -> Option<String> {
        if !path.contains('[') {
            return None;
        }
        self.processor_addresses(path)
    }

    /// Moves the subscriptions to where their addresses now lead, if the wiring has changed.
    pub(crate) fn follow_rewiring(&mut self) -> Result<()> {
        let revision = Some(self.machine.revision());
        if self.subscriptions.followed_revision == revision {
            return Ok(());
        }
        let mut subscriptions = std::mem::take(&mut self.subscriptions);
        let outcome = subscriptions.follow_addresses(self);
        self.subscriptions = subscriptions;
        outcome?;
        self.subscriptions.followed_revision = revision;
        Ok(())
    }
}

/// Addresses as users write them between brackets.
pub(crate) fn ranges_text(addresses: &Addresses) -> String {
    let mut parts = Vec::new();
    for range in addresses.ranges() {
        parts.push(match range.len() {
            1 => format!("0x{:X}", range.start),
            _ => format!("0x{:X}..0x{:X}", range.start, range.end),
        });
    }
    parts.join(",")
}

/// The unit of memory to which a processor's watched address now leads.
pub(super) fn unit_at(craft: &Craft, address: &str) -> Result<Handle> {
    let Ok(handle) = craft.handle(address) else {
        refuse!(
            "`{}` is being watched, but a change of the wiring has left no memory there; watch \
             the memory by its own name",
            address.trim_start_matches('/')
        )
    };
    Ok(handle)
}

impl Subscription {
    /// Looks up the addresses of a subscription that has no probes yet. It may have been made long
    /// before it starts, as a flight rule is made before the craft's boot.
    pub(crate) fn follow_addresses(&mut self, craft: &Craft) -> Result<()> {
        match self {
            Self::Monitor(monitor) => _ = monitor.follow_addresses(craft)?,
            Self::Tracepoint(tracepoint) => _ = tracepoint.follow_addresses(craft)?,
        }
        Ok(())
    }
}

impl Monitor {
    /// Gives the positions of the inputs that have moved to another variable.
    fn follow_addresses(&mut self, craft: &Craft) -> Result<Vec<usize>> {
        let mut moves = Vec::new();
        for (position, input) in self.inputs.iter().enumerate() {
            if let Some(address) = &input.processor_address {
                let variable = craft.machine.path_of(unit_at(craft, address)?);
                if variable != input.variable {
                    moves.push((position, variable));
                }
            }
        }
        let mut moved = Vec::new();
        for (position, variable) in moves {
            self.inputs[position].variable = variable;
            moved.push(position);
        }
        Ok(moved)
    }
}

impl Tracepoint {
    /// Has a tracepoint on the accesses at `text` stay with those addresses, if they are a
    /// processor's.
    #[must_use]
    pub fn following(mut self, craft: &Craft, text: &str, reads: bool, writes: bool) -> Self {
        self.mapped = MappedAddresses::new(craft, text, Purpose::Accesses { reads, writes });
        self
    }

    /// A tracepoint that fails the run if `text` comes to lead elsewhere. It is for a `user`, such
    /// as "a comparison", that cannot follow. There is none unless `text` has a processor's
    /// addresses in brackets.
    pub fn against_remapping(craft: &Craft, text: &str, user: &str) -> Option<Self> {
        let text = craft.processor_address(text)?;
        let mut tracepoint = Self::new(user, Vec::new(), Reaction::Native(Box::new(|_| Ok(()))));
        tracepoint.mapped = Some(MappedAddresses::new(craft, &text, Purpose::Fixed)?);
        Some(tracepoint)
    }

    /// Says whether the targets or the shown variables have changed.
    fn follow_addresses(&mut self, craft: &Craft) -> Result<bool> {
        let mut shown = self.shown.clone();
        for (&position, address) in &self.shown_addresses {
            if let Some((_, full_path)) = shown.get_mut(position) {
                *full_path = craft.machine.path_of(unit_at(craft, address)?);
            }
        }
        let have_targets_moved = self.move_targets(craft)?;
        let have_shown_moved = shown != self.shown;
        self.shown = shown;
        Ok(have_targets_moved || have_shown_moved)
    }

    fn move_targets(&mut self, craft: &Craft) -> Result<bool> {
        let Some(mapped) = &mut self.mapped else {
            return Ok(false);
        };
        // Where nothing answers, there are no accesses to see.
        let reached = craft.addressed(&mapped.text).unwrap_or_default();
        if reached == mapped.reached {
            return Ok(false);
        }
        let Purpose::Accesses { reads, mut writes } = mapped.purpose else {
            refuse!(
                "a change of the wiring has led `{}` elsewhere, and {} cannot follow; name the \
                 memories themselves",
                mapped.text.trim_start_matches('/'),
                self.label
            )
        };
        mapped.reached.clone_from(&reached);

        self.targets
            .retain(|(_, interest)| !matches!(interest, Interest::Accesses { .. }));
        for (element, mut addresses) in reached {
            // A tracepoint for reads of unwritten memory also notes the writes. It leaves out
            // devices, and whatever has been loaded.
            if let Some(bitmaps) = &mut self.written {
                if craft.machine.elements()[element].memory_size().is_none() {
                    continue;
                }
                writes = true;
                for program in &craft.programs {
                    if program.memory == element {
                        addresses = addresses.without(&program.loaded);
                    }
                }
                let end = addresses.ranges().last().map_or(0, |range| range.end);
                let bitmap = bitmaps.entry(element).or_default();
                let length = bitmap.len().max(end.div_ceil(8) as usize);
                bitmap.resize(length, 0);
            }
            let interest = Interest::Accesses {
                addresses,
                reads,
                writes,
            };
            self.targets.push((element, interest));
        }
        Ok(true)
    }
}

impl Subscriptions {
    fn follow_addresses(&mut self, craft: &mut Craft) -> Result<()> {
        let ids: Vec<SubscriptionId> = self.attached.iter().map(|(&id, _)| id).collect();
        for id in ids {
            let Some(attached) = self.attached.get_mut(&id) else {
                continue;
            };
            let mut probes = attached.probes.clone();
            match &mut attached.subscription {
                Subscription::Monitor(monitor) => {
                    for position in monitor.follow_addresses(craft)? {
                        probes[position] = monitor.probe_anew(&mut craft.machine, position)?;
                    }
                }
                Subscription::Tracepoint(tracepoint) => {
                    if tracepoint.follow_addresses(craft)? {
                        probes = tracepoint.add_probes(&mut craft.machine)?;
                    }
                }
            }
            let old_probes = std::mem::replace(&mut attached.probes, probes.clone());
            self.replace_probes(&mut craft.machine, id, &old_probes, &probes);
        }
        Ok(())
    }

    fn replace_probes(
        &mut self,
        machine: &mut Machine,
        id: SubscriptionId,
        old_probes: &[ProbeId],
        probes: &[ProbeId],
    ) {
        for probe in old_probes {
            if !probes.contains(probe) {
                self.feeds.remove(probe);
                machine.remove_probe(*probe);
            }
        }
        for (position, &probe) in probes.iter().enumerate() {
            if !old_probes.contains(&probe) {
                self.feeds.insert(probe, Feed { id, position });
            }
        }
    }
}
