//! Applies the rules during a flight: starts a monitor for each, and keeps what the monitors see.
//!
//! How the monitors' reports become the intervals in which rules were broken is in
//! [`breaches`](super::breaches).
//!
//! A *monitor* watches some of the craft's variables, and reports when they change or meet a
//! condition. A *breach* is an interval during which a rule's condition held. A *limit* is a rule
//! that bounds one variable. A rule's *shown* variables are those whose values are reported with a
//! violation. A *span* is a time during which an activity, such as a slew, or a rule's timer kept
//! the flight from ending.

use std::collections::{BTreeMap, BTreeSet};

use flatsat_base::Result;
use flatsat_base::time::Nanos;
use flatsat_executive::Craft;
use flatsat_executive::subscriptions::{
    Action, Monitor, MonitorInput, Stopwatch, SubscriptionId, Timed, Timer, Trigger,
};
use flatsat_kernel::Value;
use serde::{Deserialize, Serialize};

use super::breaches::Breach;
use super::plots::Plots;
use super::severity::SeverityMeasure;
use super::spans::Spans;
use super::{Rule, RuleKind, RuleSet};
use crate::report::LimitEntry;
use crate::stored::stored_as_tuple;
use crate::{FlightSpec, Time};

/// What one of the checker's monitors watches.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MonitorPurpose {
    /// The condition of the rule that has this index.
    #[serde(rename = "broken")]
    Condition(usize),
    /// The `blame_from` condition of the rule that has this index. A violation is blamed on the
    /// last command before that condition became true.
    #[serde(rename = "blame")]
    BlameFrom(usize),
    /// The variable of the limit that has this index among the rules.
    #[serde(rename = "worst")]
    LimitedVariable(usize),
    /// The logged variable that has this index.
    Log(usize),
    /// The variable of the plot that has this index.
    Plot(usize),
}

/// A change of a logged variable.
#[derive(Clone)]
pub struct LoggedChange {
    pub time: Time,
    /// An index into the logged variables.
    pub variable: usize,
    pub value: Value,
}

stored_as_tuple!(LoggedChange {
    time,
    variable,
    value
});

/// A flight's rules, and all that has been seen of them so far.
#[derive(Clone, Serialize, Deserialize)]
pub struct RuleChecker {
    #[serde(rename = "rules")]
    pub rule_set: RuleSet,
    /// `None` until the monitors have been started.
    #[serde(rename = "duties")]
    pub(super) monitors: Option<BTreeMap<SubscriptionId, MonitorPurpose>>,
    /// Indexed like the rules.
    #[serde(rename = "gauges", default)]
    pub(super) severity_measures: Vec<Vec<SeverityMeasure>>,
    /// For each rule, its breach that still lasts.
    #[serde(rename = "open")]
    pub open_breaches: Vec<Option<Breach>>,
    /// For each rule, when its `blame_from` last became true.
    pub(super) blame_times: Vec<Option<Time>>,
    /// The breaches of all rules that have ended, in the order of their ends.
    #[serde(rename = "closed")]
    pub ended_breaches: Vec<Breach>,
    pub changes: Vec<LoggedChange>,
    #[serde(default)]
    pub plots: Plots,
    #[serde(default)]
    pub spans: Spans,
    /// The machine's instant at which the monitors were started.
    #[serde(default)]
    began: Nanos,
}

/// The part of a [`RuleChecker`] that changes as reports are judged.
#[derive(Clone, Default)]
pub struct RuleState {
    open_breaches: Vec<Option<Breach>>,
    blame_times: Vec<Option<Time>>,
    ended_breaches: Vec<Breach>,
    spans: Spans,
}

impl RuleState {
    pub fn entry_count(&self) -> usize {
        self.open_breaches.len() + self.ended_breaches.len() + self.spans.count()
    }
}

impl RuleChecker {
    pub fn new(mut rule_set: RuleSet, craft: &Craft, spec: &FlightSpec) -> Result<Self> {
        // If the scripts name no variables to log, those that the rules show are logged.
        if rule_set.logged.is_empty() {
            let mut by_handle = BTreeMap::new();
            for input in rule_set.rules.iter().flat_map(|rule| &rule.shown) {
                by_handle.insert(input.handle(&craft.machine)?, input.clone());
            }
            rule_set.logged = by_handle.into_values().collect();
        }
        let rule_count = rule_set.rules.len();
        Ok(Self {
            severity_measures: rule_set.rules.iter().map(Rule::severity_measures).collect(),
            rule_set,
            monitors: None,
            open_breaches: vec![None; rule_count],
            blame_times: vec![None; rule_count],
            ended_breaches: Vec::new(),
            changes: Vec::new(),
            plots: Plots::new(spec, craft)?,
            spans: Spans::default(),
            began: 0,
        })
    }

    pub fn state(&self) -> RuleState {
        RuleState {
            open_breaches: self.open_breaches.clone(),
            blame_times: self.blame_times.clone(),
            ended_breaches: self.ended_breaches.clone(),
            spans: self.spans.clone(),
        }
    }

    pub fn set_state(&mut self, state: RuleState) {
        self.open_breaches = state.open_breaches;
        self.blame_times = state.blame_times;
        self.ended_breaches = state.ended_breaches;
        self.spans = state.spans;
        // The default state does not know how many rules there are.
        let rule_count = self.rules().len();
        self.open_breaches.resize(rule_count, None);
        self.blame_times.resize(rule_count, None);
    }

    pub fn rules(&self) -> &[Rule] {
        &self.rule_set.rules
    }

    pub fn has_begun(&self) -> bool {
        self.monitors.is_some()
    }

    /// Whether the rules have been applied to any instant before the machine's. That is not so if
    /// the craft has gone back to where they began.
    pub fn has_judged(&self, craft: &Craft) -> bool {
        self.has_begun() && self.began < craft.machine.now()
    }

    /// Starts the monitors, unless that has been done.
    pub fn begin(&mut self, craft: &mut Craft, now: Time, logs_changes: bool) -> Result<()> {
        if self.has_begun() {
            return Ok(());
        }
        self.began = craft.machine.now();
        let purposes = self.monitors.insert(BTreeMap::new());
        let plots_to_feed = self.plots.begin(&self.rule_set, craft, now)?;

        let mut monitors = Vec::new();
        for (index, rule) in self.rule_set.rules.iter().enumerate() {
            monitors.extend(monitors_of_rule(index, rule));
        }
        if logs_changes {
            for (index, input) in self.rule_set.logged.iter().enumerate() {
                monitors.push((monitor_of_variable(input), MonitorPurpose::Log(index)));
            }
        }
        for (index, input) in plots_to_feed {
            monitors.push((monitor_of_variable(&input), MonitorPurpose::Plot(index)));
        }
        for (monitor, purpose) in monitors {
            purposes.insert(craft.subscribe(monitor)?, purpose);
        }
        Ok(())
    }

    /// The monitors that evaluate conditions, each with the index of its rule.
    fn condition_monitors(&self) -> impl Iterator<Item = (SubscriptionId, usize)> {
        self.monitors
            .iter()
            .flatten()
            .filter_map(|(&id, purpose)| match *purpose {
                MonitorPurpose::Condition(rule) | MonitorPurpose::BlameFrom(rule) => {
                    Some((id, rule))
                }
                _ => None,
            })
    }

    /// Calls `visit` for each timer in the rules' conditions, such as that of a `held_for`. It gets
    /// the rule, a description of what is timed, the kind of timer, and the timer.
    pub fn visit_timers(
        &self,
        craft: &mut Craft,
        visit: &mut dyn FnMut(&Rule, String, Timed, &mut Timer),
    ) {
        for (id, index) in self.condition_monitors() {
            let rule = &self.rules()[index];
            if let Some(monitor) = craft.subscriptions.monitor_mut(id) {
                monitor.visit_timers(&mut |description, timed, timer| {
                    visit(rule, description, timed, timer)
                });
            }
        }
    }

    /// The stopwatch of each rule with a timed condition, with the rule's index, brought up to the
    /// machine's instant. A flight from a checkpoint of Flatsat's first release has none.
    pub(super) fn stopwatches(&self, craft: &Craft) -> Vec<(usize, Stopwatch)> {
        let mut stopwatches = Vec::new();
        for (id, index) in self.condition_monitors() {
            if let Some(stopwatch) = craft.subscriptions.monitor(id).and_then(Monitor::stopwatch) {
                let mut stopwatch = stopwatch.clone();
                stopwatch.advance_to(craft.machine.now());
                stopwatches.push((index, stopwatch));
            }
        }
        stopwatches
    }

    /// Whether a script's function in a condition of the rule that has this index has called
    /// `now()`.
    pub fn has_read_clock(&self, craft: &Craft, index: usize) -> bool {
        let has_read_clock = |id| {
            craft
                .subscriptions
                .monitor(id)
                .is_some_and(Monitor::has_read_clock)
        };
        self.condition_monitors()
            .any(|(id, rule)| rule == index && has_read_clock(id))
    }

    /// The breaches that have ended, followed by those that still last.
    pub fn all_breaches(&self) -> impl Iterator<Item = &Breach> {
        self.ended_breaches
            .iter()
            .chain(self.open_breaches.iter().flatten())
    }

    /// The names of the rules that the flight says nothing about: they were never broken, and no
    /// variable of the state that they are about ever changed.
    pub fn unexercised_rules(&self, craft: &Craft) -> Vec<String> {
        let rules = self.rules();
        // Rules about the final state are left out, as every flight that ends puts them to the
        // test.
        let candidates = rules.iter().filter(|rule| rule.applies_throughout());
        let mut names: BTreeSet<&String> = candidates.map(|rule| &rule.name).collect();
        for breach in self.all_breaches() {
            names.remove(&rules[breach.rule].name);
        }
        for (&id, purpose) in self.monitors.iter().flatten() {
            if let MonitorPurpose::Condition(index) = *purpose
                && let Some(monitor) = craft.subscriptions.monitor(id)
            {
                // The first `state_inputs` variables are those of that state. `None` means all.
                let state_inputs = rules[index].state_inputs.unwrap_or(usize::MAX);
                let mut state_readings = monitor.readings().iter().take(state_inputs);
                if state_readings.any(|reading| reading.has_changed_since(self.began)) {
                    names.remove(&rules[index].name);
                }
            }
        }
        names.into_iter().cloned().collect()
    }

    /// The variables and directions in which a violation of the rule can get worse. There are none
    /// if the flight was restored from a checkpoint of Flatsat's first release.
    pub fn severity_measures(&self, rule: usize) -> &[SeverityMeasure] {
        self.severity_measures.get(rule).map_or(&[], Vec::as_slice)
    }

    /// How near each limit's variable has come to its bounds.
    pub fn limit_entries(&self) -> Vec<LimitEntry> {
        self.plots.limit_entries(self.rules())
    }

    /// A checkpoint from Flatsat's first release has no spans. That release had no activities, so
    /// only the spans of `warn_at_end` conditions are needed, and they are rebuilt from the
    /// checkpoint's open breaches.
    pub fn restore_spans(&mut self) {
        for breach in self.open_breaches.iter().flatten() {
            if let RuleKind::WarnAtEnd = self.rule_set.rules[breach.rule].kind {
                let is_under_way = true;
                self.spans.note(breach.rule, breach.start, is_under_way);
            }
        }
    }
}

fn monitors_of_rule(index: usize, rule: &Rule) -> Vec<(Monitor, MonitorPurpose)> {
    let mut monitors = Vec::new();
    if let Some(condition) = &rule.blame_from {
        let monitor = Monitor::new(
            Vec::new(),
            Trigger::Condition(condition.clone()),
            Action::Report,
        );
        monitors.push((monitor, MonitorPurpose::BlameFrom(index)));
    }
    // While a rule is broken, its variables are followed to find their worst values. A limit's
    // variable is followed all the time instead, by a second monitor, for its plot.
    let needs_following = !rule.is_limit() && !rule.severity_measures().is_empty();
    let action = if needs_following {
        Action::Follow
    } else {
        Action::Report
    };
    let mut monitor = Monitor::new(
        rule.shown.clone(),
        Trigger::Condition(rule.condition.clone()),
        action,
    );
    if rule.applies_throughout() && !rule.condition.timed_parts().is_empty() {
        monitor = monitor.with_stopwatch();
    }
    monitors.push((monitor, MonitorPurpose::Condition(index)));
    if rule.is_limit() {
        monitors.push((
            monitor_of_variable(&rule.shown[0]),
            MonitorPurpose::LimitedVariable(index),
        ));
    }
    monitors
}

fn monitor_of_variable(input: &MonitorInput) -> Monitor {
    Monitor::new(vec![input.clone()], Trigger::Change, Action::Report)
}
