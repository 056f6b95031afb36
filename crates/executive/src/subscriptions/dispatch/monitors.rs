//! The monitors' part of an instant: new readings first, and then each monitor's condition and
//! action.
//!
//! A *monitor* watches variables, each through a *probe* that logs its changes. A *reading* is what
//! it last saw of one. Its *deadline* is the next instant at which its condition could change
//! through time alone. A condition is *counting* while it is false and only waits for a `held_for`
//! to run out.

use flatsat_base::Result;
use flatsat_base::time::{NEVER, Nanos};
use flatsat_kernel::{ProbeId, Value};
use rhai::{Array, Dynamic};

use super::Dispatcher;
use super::monitor_call::{MonitorCall, Requests, Visible};
use crate::caller;
use crate::scripting::convert::from_value;
use crate::subscriptions::monitor::{ConditionState, MonitorState};
use crate::subscriptions::{Action, Attached, Feed, SubscriptionId};

impl Dispatcher<'_> {
    /// Gives a logged value to the monitor that `probe` feeds. A monitor ignores what comes before
    /// its `awake_from`, which it saw before the craft went back in time.
    #[inline]
    pub(super) fn update_reading(&mut self, probe: ProbeId, value: &Value, rate: f64, now: Nanos) {
        let Some((feed, state)) = self.monitor_fed_by(probe, now) else {
            return;
        };
        state.readings[feed.position].change(value.clone(), rate, now);
        if !state.postpone_deadline(feed.position, now) {
            self.due_monitors.push(feed.id);
        }
    }

    /// Tells a monitor the value to which a register had come by changes that were not logged.
    pub(super) fn correct_reading(&mut self, probe: ProbeId, value: &Value, now: Nanos) {
        if let Some((feed, state)) = self.monitor_fed_by(probe, now) {
            state.readings[feed.position].value = value.clone();
        }
    }

    /// What `probe` feeds, and the state of that monitor, if it is awake at `now`.
    #[inline(always)]
    fn monitor_fed_by(&mut self, probe: ProbeId, now: Nanos) -> Option<(Feed, &mut MonitorState)> {
        let feed = *self.subscriptions.feeds.get(&probe)?;
        let attached = self.subscriptions.attached.get_mut(&feed.id)?;
        if attached.awake_from > now {
            return None;
        }
        Some((feed, &mut attached.monitor_mut()?.state))
    }

    /// Runs the monitors that have a new reading or a deadline at `now`, in the order in which
    /// they were added.
    #[inline(never)]
    pub(super) fn run_due_monitors(&mut self, now: Nanos) {
        if self.subscriptions.earliest_deadline <= now {
            let mut earliest_later = NEVER;
            for (id, deadline) in self.subscriptions.deadlines() {
                if deadline <= now {
                    self.due_monitors.push(id);
                } else {
                    earliest_later = earliest_later.min(deadline);
                }
            }
            self.subscriptions.earliest_deadline = earliest_later;
        }
        let mut due_monitors = std::mem::take(&mut self.due_monitors);
        if due_monitors.len() > 1 {
            due_monitors.sort_unstable();
            due_monitors.dedup();
        }
        for &id in &due_monitors {
            let mut requests = Requests::default();
            let result = self.run_monitor(id, now, &mut requests);
            // A monitor that has called `now()` may have kept times, which a later sequence must
            // not inherit.
            if requests.has_read_clock
                && let Some(monitor) = self.subscriptions.monitor_mut(id)
            {
                monitor.has_read_clock = true;
            }
            // This does what the function has asked for, such as a halt, and notes any error.
            self.grant(now, requests, result.err());
        }
        // The empty list keeps its capacity for the next instant.
        due_monitors.clear();
        self.due_monitors = due_monitors;
    }

    /// Evaluates any condition of a monitor, and takes the monitor's action if that is due.
    fn run_monitor(
        &mut self,
        id: SubscriptionId,
        now: Nanos,
        requests: &mut Requests,
    ) -> Result<()> {
        let subscriptions = &mut *self.subscriptions;
        let attached = subscriptions.attached.get_mut(&id);
        // An earlier monitor of this instant may have removed this one.
        let Some(monitor) = attached.and_then(Attached::monitor_mut) else {
            return Ok(());
        };
        let state = &mut monitor.state;
        let readings = &state.readings;
        let mut context = MonitorCall {
            now,
            zero: self.zero,
            visible: Visible::Readings(&monitor.inputs, readings),
            notices: self.notices,
            requests,
        };

        state.deadline = NEVER;
        let mut is_due = true;
        if let Some(evaluator) = &mut state.condition {
            let condition = ConditionState {
                evaluator,
                holds: &mut state.holds,
                is_counting: &mut state.is_counting,
                deadline: &mut state.deadline,
                stopwatch: state.stopwatch.as_deref_mut(),
            };
            let change = caller::within(&mut context, || condition.evaluate(readings, now))?;
            subscriptions.earliest_deadline = subscriptions.earliest_deadline.min(state.deadline);
            is_due = match monitor.action {
                Action::Report => change.has_flipped || change.has_counting_changed,
                Action::Follow => change.has_flipped || change.has_counting_changed || state.holds,
                _ => change.has_flipped && state.holds,
            };
        } else {
            state.holds = true;
        }
        // A silent dispatcher only brings the timers of conditions back to their earlier state.
        if !is_due || self.is_silent {
            return Ok(());
        }

        let journal = self.journal.as_deref_mut();
        // The action gets only the variables that the monitor was made with, which come first.
        let declared = &readings[..monitor.declared_count];
        let mut values = declared.iter().map(|reading| from_value(reading.at(now)));
        match &monitor.action {
            Action::Call(function) => context.call(function, &mut [], journal)?,
            Action::CallWithValue(function) => {
                let value = values.next().unwrap_or(Dynamic::UNIT);
                context.call(function, &mut [value], journal)?;
            }
            Action::CallWithList(function) => {
                let list: Array = values.collect();
                context.call(function, &mut [list.into()], journal)?;
            }
            Action::Native(action) => caller::within(&mut context, || action(now, readings))?,
            Action::AddEvent(function) => self.findings.triggered.push(function.clone()),
            Action::Report | Action::Follow => subscriptions.reports.push(monitor.report(id, now)),
        }
        Ok(())
    }
}
