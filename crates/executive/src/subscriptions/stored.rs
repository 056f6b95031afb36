//! Subscriptions as a checkpoint stores them, and their attachment to another machine.
//!
//! A *subscription* is a monitor of variables, or a tracepoint such as a breakpoint. It is
//! *attached* to a machine by *probes*, which make the machine log what it watches.

use std::collections::BTreeMap;
use std::path::Path;

use flatsat_base::time::Nanos;
use flatsat_base::{Result, refuse};
use flatsat_kernel::{Addresses, Data, ElementId, Machine, to_data};
use serde::{Deserialize, Serialize};

use super::{Action, Monitor, Subscription, SubscriptionId, Subscriptions, Tracepoint};
use crate::scripting::Callback;

/// Subscriptions that are attached to no machine. For saving, `M` and `T` are references to the
/// live monitors and tracepoints, which cannot be cloned.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredSubscriptions<M = Monitor, T = Tracepoint> {
    monitors: BTreeMap<SubscriptionId, M>,
    #[serde(rename = "lookouts")]
    tracepoints: BTreeMap<SubscriptionId, T>,
    next_id: SubscriptionId,
    /// The variables that were poked after the last run, each by its monitor and its position
    /// there. The next run begins by reporting these changes.
    #[serde(rename = "untold")]
    unreported: Vec<(SubscriptionId, usize)>,
    /// The memories, and the addresses in them, of code whose overwriting is reported.
    #[serde(default)]
    guarded: Vec<(ElementId, Addresses)>,
    /// The instant at which a breakpoint last stopped the craft just before an instruction.
    passed: Option<Nanos>,
    /// The processor that was last stepped, and its count of instructions then.
    stepped: Option<(ElementId, u64)>,
}

impl Subscriptions {
    /// The stored form. Subscriptions that call Rust, which write traces and recordings, are left
    /// out.
    pub(crate) fn to_stored(&self, machine: &Machine) -> Result<Data> {
        let monitors = self
            .monitors()
            .filter(|(_, monitor)| !matches!(monitor.action, Action::Native(_)));
        let tracepoints = self
            .tracepoints()
            .filter(|(_, tracepoint)| !tracepoint.calls_rust());
        // `feeds` gives each probe's subscription, and the position of its variable there.
        let unreported = machine
            .unreported_changes()
            .filter_map(|probe| self.feeds.get(&probe))
            .map(|feed| (feed.id, feed.position));
        to_data(&StoredSubscriptions {
            monitors: monitors.collect(),
            tracepoints: tracepoints.collect(),
            next_id: self.next_id,
            unreported: unreported.collect(),
            guarded: self.guarded.clone(),
            passed: self.passed,
            stepped: self.stepped,
        })
    }

    /// Moves the subscriptions to another machine with the same wiring, where they start afresh. A
    /// subscription is kept only if it calls a script's function, and `is_kept_script` accepts that
    /// script.
    pub(crate) fn restarted_on(
        self,
        machine: &mut Machine,
        is_kept_script: &dyn Fn(&Path) -> bool,
    ) -> Result<Self> {
        let is_kept = |function: Option<&Callback>| {
            function.is_some_and(|function| is_kept_script(function.file()))
        };
        let mut kept: StoredSubscriptions = StoredSubscriptions {
            monitors: BTreeMap::new(),
            tracepoints: BTreeMap::new(),
            next_id: self.next_id,
            unreported: Vec::new(),
            guarded: Vec::new(),
            passed: None,
            stepped: None,
        };
        for (id, attached) in self.attached.into_entries() {
            match attached.subscription {
                Subscription::Monitor(mut monitor) if is_kept(monitor.function()) => {
                    monitor.restart(machine);
                    kept.monitors.insert(id, monitor);
                }
                Subscription::Tracepoint(tracepoint) if is_kept(tracepoint.function()) => {
                    kept.tracepoints.insert(id, tracepoint);
                }
                _ => {}
            }
        }
        kept.attach_to(machine)
    }
}

impl StoredSubscriptions {
    /// Gives the subscriptions their probes in `machine`.
    pub fn attach_to(self, machine: &mut Machine) -> Result<Subscriptions> {
        let mut subscriptions = Subscriptions {
            next_id: self.next_id,
            passed: self.passed,
            stepped: self.stepped,
            ..Subscriptions::default()
        };
        for (id, monitor) in self.monitors {
            subscriptions.attach(machine, id, monitor.into())?;
        }
        for (id, tracepoint) in self.tracepoints {
            if subscriptions.attached.contains_key(&id) {
                refuse!("two of its monitors have the number {id}");
            }
            subscriptions.attach(machine, id, tracepoint.into())?;
        }
        for (memory, addresses) in self.guarded {
            let element = machine.elements().get(memory);
            if element.is_none_or(|element| element.memory_size().is_none()) {
                refuse!("it guards code in a memory that is not there");
            }
            subscriptions.guard_code(machine, memory, addresses);
        }
        for (id, position) in self.unreported {
            if let Some(attached) = subscriptions.attached.get(&id)
                && attached.monitor().is_some()
                && let Some(&probe) = attached.probes.get(position)
            {
                machine.report_watch(probe);
            }
        }
        Ok(subscriptions)
    }
}
