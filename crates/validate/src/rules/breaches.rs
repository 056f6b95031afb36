//! Turns what the rules' monitors report into *breaches*: the intervals during which a rule's
//! condition held. The flight's report makes a violation of each breach that the rule's kind
//! forbids.
//!
//! A *monitor* watches some of the craft's variables, and reports when they change or meet a
//! condition. A rule's *shown* variables are those whose values are reported with a violation. A
//! *limit* is a rule that bounds one variable. A *severity measure* is a variable, with the
//! direction in which it makes a violation worse.

use flatsat_base::Result;
use flatsat_executive::subscriptions::{MonitorReport, Timing};
use flatsat_executive::{Craft, Observation, Simulation};
use flatsat_kernel::Value;
use serde::{Deserialize, Serialize};

use super::RuleKind;
use super::checker::{LoggedChange, MonitorPurpose, RuleChecker};
use crate::Time;
use crate::stored::stored_as_tuple;

/// The bytes of heap that a breach or a logged change takes until the flight is reported. The limit
/// on what scripts may allocate is raised by this much.
const HEAP_PER_ENTRY: usize = 1_000;

/// The position of the variable that a limit bounds, among the rule's shown variables.
const LIMITED_VARIABLE: usize = 0;

/// An interval during which a rule's condition held.
#[derive(Clone, Serialize, Deserialize)]
pub struct Breach {
    /// An index into the rules.
    pub rule: usize,
    pub start: Time,
    /// `None` while the breach lasts.
    pub end: Option<Time>,
    /// The command to blame is the last one that had been executed by this time.
    #[serde(rename = "blamed")]
    pub blame_time: Time,
    /// The values of the rule's shown variables at the start. For a limit, the first is the worst
    /// value so far instead.
    pub values: Vec<Value>,
    /// The worst value so far for each of the rule's severity measures.
    #[serde(rename = "furthest", default)]
    pub worst_values: Vec<WorstValue>,
    /// For a timing rule, the time that went furthest past its bound. It is known once the breach
    /// or the flight has ended.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub overrun: Option<Timing>,
}

/// The worst value that a variable has had during a breach, and when it first had it.
#[derive(Clone, Copy)]
pub struct WorstValue {
    pub time: Time,
    pub value: f64,
}

stored_as_tuple!(WorstValue { time, value });

impl RuleChecker {
    /// Takes in the reports of the checker's monitors, and returns those of other monitors.
    pub fn take_monitor_reports(&mut self, simulation: &mut Simulation) -> Vec<MonitorReport> {
        let entries_before = self.entry_count();
        let mut other_reports = Vec::new();
        for report in simulation.craft.subscriptions.take_reports() {
            let Some(purpose) = self.purpose_of(&report) else {
                other_reports.push(report);
                continue;
            };
            let time = simulation.since_zero(report.time);
            self.record(purpose, time, &report);
            if self.needs_judging(purpose) {
                simulation.log_observation(|| Observation::Report(report.clone()));
                self.judge(purpose, time, report);
            }
        }
        simulation.excuse_heap(HEAP_PER_ENTRY * (self.entry_count() - entries_before));
        other_reports
    }

    fn entry_count(&self) -> usize {
        self.ended_breaches.len() + self.changes.len()
    }

    /// What a report is for, if it comes from one of the checker's monitors.
    pub fn purpose_of(&self, report: &MonitorReport) -> Option<MonitorPurpose> {
        self.monitors.as_ref()?.get(&report.monitor).copied()
    }

    /// Adds a report's value to any plot or log of changes that it is for.
    fn record(&mut self, purpose: MonitorPurpose, time: Time, report: &MonitorReport) {
        match purpose {
            MonitorPurpose::LimitedVariable(rule) => {
                self.plots
                    .push_for_limit(rule, time, &report.values[0], report.rate);
            }
            MonitorPurpose::Plot(plot) => {
                self.plots.all[plot].push(time, &report.values[0], report.rate);
            }
            MonitorPurpose::Log(variable) => {
                let value = report.values[0].clone();
                self.changes.push(LoggedChange {
                    time,
                    variable,
                    value,
                });
            }
            MonitorPurpose::Condition(_) | MonitorPurpose::BlameFrom(_) => {}
        }
    }

    /// Whether a report for this purpose can change how a rule stands.
    fn needs_judging(&self, purpose: MonitorPurpose) -> bool {
        match purpose {
            MonitorPurpose::Condition(_) | MonitorPurpose::BlameFrom(_) => true,
            MonitorPurpose::LimitedVariable(rule) => self.open_breaches[rule].is_some(),
            MonitorPurpose::Plot(_) | MonitorPurpose::Log(_) => false,
        }
    }

    /// Updates how a rule stands.
    pub fn judge(&mut self, purpose: MonitorPurpose, time: Time, report: MonitorReport) {
        match purpose {
            MonitorPurpose::Condition(rule) => self.observe_condition(rule, time, report),
            // The last command before the rule's `blame_from` condition became true is blamed.
            MonitorPurpose::BlameFrom(rule) => {
                if report.holds {
                    self.blame_times[rule] = Some(time);
                }
            }
            MonitorPurpose::LimitedVariable(rule) => {
                self.update_worst(rule, LIMITED_VARIABLE, time, &report.values[0]);
            }
            MonitorPurpose::Plot(_) | MonitorPurpose::Log(_) => {}
        }
    }

    fn observe_condition(&mut self, rule: usize, time: Time, report: MonitorReport) {
        // A flight ends once the craft is at rest, so `spans` keeps the times when it is not. A
        // rule is counting while its condition has yet to last long enough to break it.
        let keeps_craft_from_rest = match self.rules()[rule].kind {
            RuleKind::Activity { .. } | RuleKind::WarnAtEnd => report.holds,
            RuleKind::Never => report.is_counting,
            RuleKind::Limit { .. } | RuleKind::NotAtEnd => false,
        };
        self.spans.note(rule, time, keeps_craft_from_rest);

        if !report.holds {
            self.end_breach(rule, time, report.overrun);
        } else if self.open_breaches[rule].is_none() {
            self.begin_breach(rule, time, report.values);
        } else {
            self.update_all_worst(rule, time, &report.values);
        }
    }

    fn begin_breach(&mut self, rule: usize, time: Time, values: Vec<Value>) {
        let mut worst_values = Vec::new();
        for measure in self.severity_measures(rule) {
            worst_values.push(WorstValue {
                time,
                value: values[measure.variable].real(),
            });
        }
        self.open_breaches[rule] = Some(Breach {
            rule,
            start: time,
            end: None,
            blame_time: self.blame_times[rule].unwrap_or(time),
            values,
            worst_values,
            overrun: None,
        });
    }

    fn end_breach(&mut self, rule: usize, time: Time, overrun: Option<Timing>) {
        let Some(mut breach) = self.open_breaches[rule].take() else {
            return;
        };
        // Unless a rule applies throughout the flight, only a breach that lasts to the end matters.
        if !self.rules()[rule].applies_throughout() {
            return;
        }
        // The condition of a single instant holds for one nanosecond.
        let is_single_instant = time - breach.start == 1;
        breach.end = Some(if is_single_instant {
            breach.start
        } else {
            time
        });
        breach.overrun = overrun;
        self.ended_breaches.push(breach);
    }

    /// Brings the plots, and the breaches that still last, up to the end of the flight.
    pub fn finish(&mut self, craft: &Craft, now: Time) -> Result<()> {
        self.plots.extend_to(craft, now);
        for (index, stopwatch) in self.stopwatches(craft) {
            if let Some(breach) = &mut self.open_breaches[index] {
                breach.overrun = stopwatch.overrun;
            }
        }
        for index in 0..self.open_breaches.len() {
            let rule = &self.rule_set.rules[index];
            let mut values = Vec::new();
            for input in &rule.shown {
                values.push(craft.machine.peek(input.present_handle(craft)?));
            }
            let is_rule_of_end = matches!(rule.kind, RuleKind::NotAtEnd | RuleKind::WarnAtEnd);
            match &mut self.open_breaches[index] {
                Some(breach) if is_rule_of_end => breach.values = values,
                _ => self.update_all_worst(index, now, &values),
            }
        }
        Ok(())
    }

    fn update_all_worst(&mut self, rule: usize, time: Time, values: &[Value]) {
        for (variable, value) in values.iter().enumerate() {
            self.update_worst(rule, variable, time, value);
        }
    }

    /// If the rule has an open breach, compares a new value of one of its shown variables with the
    /// worst so far.
    fn update_worst(&mut self, rule_index: usize, variable: usize, time: Time, value: &Value) {
        let Some(breach) = &mut self.open_breaches[rule_index] else {
            return;
        };
        let rule = &self.rule_set.rules[rule_index];
        // A value that moves steadily got there before whatever else happened at this instant.
        let time = if rule.shown[variable].can_move {
            time - 1
        } else {
            time
        };
        let measures = self.severity_measures.get(rule_index).into_iter().flatten();
        for (measure, worst) in measures.zip(&mut breach.worst_values) {
            if measure.variable == variable
                && measure.excess(value.real()) > measure.excess(worst.value)
            {
                *worst = WorstValue {
                    time,
                    value: value.real(),
                };
            }
        }
        if let RuleKind::Limit { min, max } = rule.kind
            && variable == LIMITED_VARIABLE
        {
            let excess = |value: &Value| {
                let below_min = min.unwrap_or(f64::MIN) - value.real();
                let above_max = value.real() - max.unwrap_or(f64::MAX);
                below_min.max(above_max)
            };
            if excess(value) > excess(&breach.values[0]) {
                breach.values[0] = value.clone();
            }
        }
    }

    /// Drops the logged changes and the plots' points from `now` on.
    pub fn cut_off_logs(&mut self, craft: &Craft, now: Time) {
        self.changes.retain(|change| change.time < now);
        for plot in &mut self.plots.all {
            plot.truncate(now);
        }
        self.plots.extend_to(craft, now);
    }
}
