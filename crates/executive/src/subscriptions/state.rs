//! The state of subscriptions as plain data, and what becomes of it when the craft moves in time.
//!
//! While the craft is in its past, a subscription keeps the state that it had at the present, and
//! sleeps until the craft is back at its `awake_from`. Only when the future is given up does it
//! need its earlier state. That is rebuilt by restoring the states stored with a snapshot, and
//! replaying from there.
//!
//! A *subscription* is a monitor of variables, or a tracepoint such as a breakpoint. The *present*
//! is the latest instant that the craft has reached, from which it may have gone back. The future
//! is *given up* when the craft is changed in its past. A *silent* replay evaluates conditions, but
//! calls no actions.

use flatsat_base::time::Nanos;
use flatsat_kernel::Machine;

use super::evaluate::Evaluator;
use super::monitor::MonitorState;
use super::{Attached, Reading, Subscription, SubscriptionId, Subscriptions};

/// The states that some subscriptions had at one instant, in the order of their numbers.
#[derive(Clone, Default)]
pub(crate) struct SubscriptionStates(Vec<SubscriptionState>);

#[derive(Clone)]
struct SubscriptionState {
    id: SubscriptionId,
    awake_from: Nanos,
    monitor: Option<MonitorState>,
    /// For a tracepoint that counts interrupts, its count.
    interrupts: Option<u32>,
}

impl SubscriptionStates {
    /// Roughly how much memory the states take.
    pub fn bytes(&self) -> usize {
        // This allows for each variable's reading, and three nodes of a condition's tree.
        const BYTES_PER_READING: usize = size_of::<Reading>() + 3 * size_of::<Evaluator>();
        let monitors = self.0.iter().filter_map(|state| state.monitor.as_ref());
        let readings: usize = monitors.map(|monitor| monitor.readings.len()).sum();
        size_of_val(&*self.0) + BYTES_PER_READING * readings
    }

    fn get(&self, id: SubscriptionId) -> Option<&SubscriptionState> {
        let position = self.0.binary_search_by_key(&id, |state| state.id).ok()?;
        Some(&self.0[position])
    }
}

impl Attached {
    fn state(&self, id: SubscriptionId) -> SubscriptionState {
        SubscriptionState {
            id,
            awake_from: self.awake_from,
            monitor: self.monitor().map(|monitor| monitor.state.clone()),
            interrupts: self
                .tracepoint()
                .and_then(|tracepoint| tracepoint.interrupts),
        }
    }

    fn set_state(&mut self, state: SubscriptionState) {
        self.awake_from = state.awake_from;
        match (&mut self.subscription, state.monitor) {
            (Subscription::Monitor(monitor), Some(monitor_state)) => monitor.state = monitor_state,
            (Subscription::Monitor(_), None) => {}
            (Subscription::Tracepoint(tracepoint), _) => tracepoint.interrupts = state.interrupts,
        }
    }

    /// Has the subscription go on from the machine's instant, having missed what led there.
    fn restart(&mut self, machine: &Machine) {
        self.awake_from = machine.now();
        if let Some(monitor) = self.monitor_mut() {
            monitor.restart(machine);
        }
    }
}

impl Subscriptions {
    /// The states of all subscriptions.
    pub(crate) fn states(&self) -> SubscriptionStates {
        let all = self.attached.iter();
        SubscriptionStates(all.map(|(&id, attached)| attached.state(id)).collect())
    }

    /// The states that history stores with a snapshot: those of the monitors with a condition and
    /// of the tracepoints that count interrupts. All other states can be read off the machine.
    pub(crate) fn condition_states(&self) -> SubscriptionStates {
        let ids = self.conditional.iter();
        SubscriptionStates(ids.map(|&id| self.attached[&id].state(id)).collect())
    }

    /// Gives the subscriptions that are still there the states that were taken from them.
    pub(crate) fn restore(&mut self, states: SubscriptionStates) {
        for state in states.0 {
            if let Some(attached) = self.attached.get_mut(&state.id) {
                attached.set_state(state);
            }
        }
        self.earliest_deadline = self.next_deadline();
    }

    /// To be called when the machine has been put at another instant, having stood at `left_at`. If
    /// the machine has jumped forwards over time that a monitor has never seen, that monitor starts
    /// afresh.
    pub(crate) fn note_time_travel(&mut self, machine: &Machine, left_at: Nanos) {
        for attached in self.attached.values_mut() {
            attached.awake_from = attached.awake_from.max(left_at);
            if attached.monitor().is_some() && attached.awake_from < machine.now() {
                attached.restart(machine);
            }
        }
        self.earliest_deadline = self.next_deadline();
        // These two let the craft run on past the breakpoint at which it stood, and it has moved.
        self.passed = None;
        self.stepped = None;
    }

    /// Restarts the subscriptions that have seen later instants than the machine's. It is called
    /// when an input in the past has given up that future.
    pub(crate) fn wake_all(&mut self, machine: &Machine) {
        for attached in self.attached.values_mut() {
            if attached.awake_from > machine.now() || attached.monitor().is_none() {
                attached.restart(machine);
            }
        }
        self.earliest_deadline = self.next_deadline();
    }

    /// Prepares a silent replay from the machine's instant to `target`. The monitors that have seen
    /// past `target` get the `states` that were stored at the machine's instant. Any that has no
    /// state there sleeps on, until [`Subscriptions::wake_all`] after the replay.
    pub(crate) fn begin_replay(
        &mut self,
        machine: &Machine,
        states: &SubscriptionStates,
        target: Nanos,
    ) {
        for (&id, attached) in self.attached.iter_mut() {
            if attached.monitor().is_none() && !self.conditional.contains(&id) {
                continue;
            }
            if attached.awake_from <= target {
                // This monitor has seen nothing later than `target`, so its state is right already,
                // and it sleeps through the replay.
                attached.awake_from = target;
            } else if let Some(state) = states.get(id) {
                attached.set_state(state.clone());
                attached.awake_from = machine.now();
                let Some(monitor) = attached.monitor_mut() else {
                    continue;
                };
                // This has the condition evaluated at once.
                monitor.state.deadline = machine.now();
                monitor.catch_up_with(machine);
            }
        }
        self.earliest_deadline = self.next_deadline();
    }

    /// To be called when the machine has taken on the state of the craft that had the `earlier`
    /// subscriptions. The monitors start afresh, and a tracepoint for reads of unwritten memory
    /// takes on what its counterpart has seen written.
    pub(crate) fn continue_from(&mut self, earlier: &Self, machine: &Machine) {
        // These subscriptions have seen no time yet.
        let left_at = 0;
        self.note_time_travel(machine, left_at);
        for attached in self.attached.values_mut() {
            let Subscription::Tracepoint(tracepoint) = &mut attached.subscription else {
                continue;
            };
            // Only a tracepoint for reads of unwritten memory has `written`, its bitmaps of the
            // addresses that have been written.
            if tracepoint.written.is_none() {
                continue;
            }
            let counterpart = earlier
                .tracepoints()
                .find(|(_, old)| old.written.is_some() && old.targets == tracepoint.targets);
            if let Some((_, counterpart)) = counterpart {
                tracepoint.written = counterpart.written.clone();
            }
        }
    }
}
