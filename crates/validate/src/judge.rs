//! The rules at work: from what their monitors see to the intervals in which they were broken.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::gauges::Gauge;
use super::plots::Plots;
use super::rest::Spans;
use super::rules::{Form, Rule, Rules};
use super::{Request, Time};
use flatsat_base::Result;
use flatsat_base::time::Nanos;
use flatsat_executive::subscriptions::Monitor;
use flatsat_executive::subscriptions::{
    Action, MonitorInput, MonitorReport, SubscriptionId, Timed, Timer, Trigger,
};
use flatsat_executive::{Craft, Simulation};
use flatsat_kernel::Value;

/// Bytes of heap that a breach or a logged change takes, up to its report.
const HEAP_PER_ENTRY: usize = 1_000;

/// A time during which a rule's condition held.
#[derive(Clone, Serialize, Deserialize)]
pub struct Breach {
    pub rule: usize,
    pub start: Time,
    /// `None` while it lasts.
    pub end: Option<Time>,
    /// The command to blame is the last one executed by then.
    pub blamed: Time,
    /// Those of the rule's shown variables at the start; for a limit, the first is the worst.
    pub values: Vec<Value>,
    /// For each of the rule's gauges: the worst value so far, and when it was reached.
    #[serde(default)]
    pub furthest: Vec<(Time, f64)>,
}

/// What a monitor is there for, with the position of its rule, logged variable or plot.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Duty {
    Broken(usize),
    Blame(usize),
    /// The variable of a limit.
    Worst(usize),
    Log(usize),
    Plot(usize),
}

/// How a rule stood before a sighting.
#[derive(Clone)]
struct Before {
    time: Time,
    rule: usize,
    open: Option<Breach>,
    blame_time: Option<Time>,
    /// How many breaches of all rules had ended.
    closed: usize,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Judge {
    pub rules: Rules,
    duties: Option<BTreeMap<SubscriptionId, Duty>>,
    /// For each rule.
    #[serde(default)]
    gauges: Vec<Vec<Gauge>>,
    /// For each rule, its breach that still lasts.
    pub open: Vec<Option<Breach>>,
    /// For each rule, when its `blame_from` last became true.
    blame_times: Vec<Option<Time>>,
    pub closed: Vec<Breach>,
    /// Each with the position of its logged variable.
    pub changes: Vec<(Time, usize, Value)>,
    #[serde(default)]
    pub plots: Plots,
    #[serde(default)]
    pub spans: Spans,
    /// The machine's instant at which the monitors began.
    #[serde(default)]
    began: Nanos,
    /// It is kept while the craft has history.
    #[serde(skip)]
    past: Vec<Before>,
}

impl Judge {
    pub fn new(mut rules: Rules, craft: &Craft, request: &Request) -> Result<Self> {
        if rules.logged.is_empty() {
            let named = rules
                .rules
                .iter()
                .flat_map(|rule| &rule.shown)
                .map(|input| Ok((input.handle(&craft.machine)?, input.clone())));
            rules.logged = named
                .collect::<Result<BTreeMap<_, _>>>()?
                .into_values()
                .collect();
        }
        let (open, blame_times) = rules.rules.iter().map(|_| (None, None)).unzip();
        let plots = Plots::new(request, craft)?;
        let (closed, changes, past) = Default::default();
        Ok(Self {
            gauges: rules.rules.iter().map(Rule::gauges).collect(),
            rules,
            duties: None,
            open,
            blame_times,
            closed,
            changes,
            plots,
            spans: Spans::default(),
            began: 0,
            past,
        })
    }

    pub fn has_begun(&self) -> bool {
        self.duties.is_some()
    }

    /// Starts the monitors, unless that has been done.
    pub fn begin(&mut self, craft: &mut Craft, now: Time, log: bool) -> Result<()> {
        if self.duties.is_some() {
            return Ok(());
        }
        self.began = craft.machine.now();
        let (duties, unfed) = (
            self.duties.insert(BTreeMap::new()),
            self.plots.begin(&self.rules, craft, now)?,
        );
        let mut add = |inputs: &[MonitorInput], trigger, action, duty| {
            let added = craft.subscribe(Monitor::new(inputs.to_vec(), trigger, action));
            added.map(|monitor| _ = duties.insert(monitor, duty))
        };
        for (position, rule) in self.rules.rules.iter().enumerate() {
            if let Some(condition) = &rule.blame_from {
                add(
                    &[],
                    Trigger::Condition(condition.clone()),
                    Action::Report,
                    Duty::Blame(position),
                )?;
            }
            // A limit's variable is followed all the time, for its plot.
            let is_limit = matches!(rule.form, Form::Limit { .. });
            let action = if is_limit || rule.gauges().is_empty() {
                Action::Report
            } else {
                Action::Follow
            };
            add(
                &rule.shown,
                Trigger::Condition(rule.broken.clone()),
                action,
                Duty::Broken(position),
            )?;
            if is_limit {
                add(
                    &rule.shown[..1],
                    Trigger::Change,
                    Action::Report,
                    Duty::Worst(position),
                )?;
            }
        }
        for (position, input) in self.rules.logged.iter().enumerate().filter(|_| log) {
            add(
                std::slice::from_ref(input),
                Trigger::Change,
                Action::Report,
                Duty::Log(position),
            )?;
        }
        for (position, input) in unfed {
            add(
                &[input],
                Trigger::Change,
                Action::Report,
                Duty::Plot(position),
            )?;
        }
        Ok(())
    }

    /// The monitors of the rules' conditions, each with its rule's position.
    fn condition_monitors(&self) -> impl Iterator<Item = (SubscriptionId, usize)> {
        self.duties
            .iter()
            .flatten()
            .filter_map(|(&monitor, duty)| match *duty {
                Duty::Broken(rule) | Duty::Blame(rule) => Some((monitor, rule)),
                Duty::Worst(_) | Duty::Log(_) | Duty::Plot(_) => None,
            })
    }

    /// Gives `visit` each timer of the rules, with its rule, and words for what it times.
    pub fn visit_timers(
        &self,
        craft: &mut Craft,
        visit: &mut dyn FnMut(&Rule, String, Timed, &mut Timer),
    ) {
        for (monitor, position) in self.condition_monitors() {
            let rule = &self.rules.rules[position];
            if let Some(monitor) = craft.subscriptions.monitor_mut(monitor) {
                monitor.visit_timers(&mut |words, timed, timer| visit(rule, words, timed, timer));
            }
        }
    }

    /// Whether a test of the rule at this position has called `now()`.
    pub fn has_read_clock(&self, craft: &Craft, position: usize) -> bool {
        self.condition_monitors().any(|(monitor, rule)| {
            rule == position
                && craft
                    .subscriptions
                    .monitor(monitor)
                    .is_some_and(Monitor::has_read_clock)
        })
    }

    /// The names of the rules that were never broken, and of whose states no variable changed.
    pub fn unexercised_rules(&self, craft: &Craft) -> Vec<String> {
        let rules = &self.rules.rules;
        let breaches = self.closed.iter().chain(self.open.iter().flatten());
        let mut exercised = BTreeSet::from_iter(breaches.map(|breach| &rules[breach.rule].name));
        for (&monitor, duty) in self.duties.iter().flatten() {
            let Duty::Broken(position) = *duty else {
                continue;
            };
            let rule = &rules[position];
            let mut readings = craft
                .subscriptions
                .monitor(monitor)
                .map_or(&[][..], Monitor::readings)
                .iter()
                .take(rule.state_inputs.unwrap_or(usize::MAX));
            if readings.any(|reading| reading.has_changed_since(self.began)) {
                exercised.insert(&rule.name);
            }
        }
        // Every flight that ends tries a rule of the end.
        let needs_exercise = |rule: &&Rule| matches!(rule.form, Form::Never | Form::Limit { .. });
        let names = BTreeSet::from_iter(rules.iter().filter(needs_exercise).map(|rule| &rule.name));
        names
            .difference(&exercised)
            .map(|&name| name.clone())
            .collect()
    }

    pub fn gauges(&self, rule: usize) -> &[Gauge] {
        self.gauges.get(rule).map_or(&[], Vec::as_slice)
    }

    /// The first release's checkpoints have no spans, but they do have the states that stand.
    pub fn resume_spans(&mut self) {
        for breach in self.open.iter().flatten() {
            if let Form::WarnAtEnd = self.rules.rules[breach.rule].form {
                self.spans.note(breach.rule, breach.start, true);
            }
        }
    }

    /// Forgets what happened from `now` on.
    pub fn go_back(&mut self, craft: &Craft, now: Time) {
        while let Some(Before {
            rule,
            open,
            blame_time,
            closed,
            ..
        }) = self.past.pop_if(|before| before.time >= now)
        {
            (self.open[rule], self.blame_times[rule]) = (open, blame_time);
            self.closed.truncate(closed);
        }
        self.spans.go_back(now);
        self.changes.retain(|(time, ..)| *time < now);
        self.plots
            .all
            .iter_mut()
            .for_each(|plot| plot.truncate(now));
        self.plots.extend_to(craft, now);
    }

    /// Takes in what its monitors have seen, and gives back what others have.
    pub fn take_sightings(&mut self, simulation: &mut Simulation) -> Vec<MonitorReport> {
        let entries = self.entries();
        let is_for_rules = |sighting: &MonitorReport| {
            self.duties
                .as_ref()
                .is_some_and(|all| all.contains_key(&sighting.monitor))
        };
        let (sightings, others): (Vec<_>, _) = simulation
            .craft
            .subscriptions
            .take_reports()
            .into_iter()
            .partition(is_for_rules);
        for MonitorReport {
            monitor,
            time,
            holds,
            is_counting,
            mut values,
            rate,
        } in sightings
        {
            let time = simulation.since_zero(time);
            let duty = self
                .duties
                .as_ref()
                .and_then(|duties| duties.get(&monitor).copied());
            let changed = match duty {
                Some(Duty::Broken(rule) | Duty::Blame(rule)) => Some(rule),
                Some(Duty::Worst(rule)) if self.open[rule].is_some() => Some(rule),
                _ => None,
            };
            if let Some(rule) = changed.filter(|_| simulation.has_history()) {
                let (open, blame_time, closed) = (
                    self.open[rule].clone(),
                    self.blame_times[rule],
                    self.closed.len(),
                );
                self.past.push(Before {
                    time,
                    rule,
                    open,
                    blame_time,
                    closed,
                });
            }
            if let Some(Duty::Broken(rule)) = duty {
                let is_under_way = match self.rules.rules[rule].form {
                    Form::Activity { .. } | Form::WarnAtEnd => holds,
                    Form::Never => is_counting,
                    Form::Limit { .. } | Form::NotAtEnd => false,
                };
                self.spans.note(rule, time, is_under_way);
            }
            match duty {
                Some(Duty::Broken(rule)) if holds && self.open[rule].is_some() => {
                    for (shown, value) in values.iter().enumerate() {
                        self.consider_worst(rule, shown, time, value);
                    }
                }
                Some(Duty::Broken(rule)) if holds => {
                    let blamed = self.blame_times[rule].unwrap_or(time);
                    let furthest = self
                        .gauges(rule)
                        .iter()
                        .map(|gauge| (time, values[gauge.shown].real()))
                        .collect();
                    self.open[rule] = Some(Breach {
                        rule,
                        start: time,
                        end: None,
                        blamed,
                        values,
                        furthest,
                    });
                }
                Some(Duty::Broken(rule)) => {
                    let ended = self.open[rule].take().filter(|_| {
                        matches!(
                            self.rules.rules[rule].form,
                            Form::Never | Form::Limit { .. }
                        )
                    });
                    // An instant is true for one nanosecond.
                    let end = |breach: &Breach| {
                        if time - breach.start == 1 {
                            breach.start
                        } else {
                            time
                        }
                    };
                    self.closed.extend(ended.map(|breach| Breach {
                        end: Some(end(&breach)),
                        ..breach
                    }));
                }
                Some(Duty::Blame(rule)) if holds => self.blame_times[rule] = Some(time),
                Some(Duty::Worst(rule)) => {
                    self.plots.push_for_rule(rule, time, &values[0], rate);
                    self.consider_worst(rule, 0, time, &values[0]);
                }
                Some(Duty::Plot(position)) => self.plots.all[position].push(time, &values[0], rate),
                Some(Duty::Log(variable)) => {
                    self.changes.push((time, variable, values.swap_remove(0)))
                }
                Some(Duty::Blame(_)) | None => {}
            }
        }
        simulation.excuse_heap(HEAP_PER_ENTRY * (self.entries() - entries));
        others
    }

    fn entries(&self) -> usize {
        self.closed.len() + self.changes.len() + self.past.len()
    }

    /// Brings the breaches that still last up to the end of the run.
    pub fn finish(&mut self, craft: &Craft, now: Time) -> Result<()> {
        self.plots.extend_to(craft, now);
        for position in 0..self.open.len() {
            let Rule { form, shown, .. } = &self.rules.rules[position];
            let values = shown
                .iter()
                .map(|input| Ok(craft.machine.peek(input.handle(&craft.machine)?)));
            let values: Vec<_> = values.collect::<Result<_>>()?;
            match (form, &mut self.open[position]) {
                (Form::NotAtEnd | Form::WarnAtEnd, Some(breach)) => breach.values = values,
                _ => {
                    for (shown, value) in values.iter().enumerate() {
                        self.consider_worst(position, shown, now, value);
                    }
                }
            }
        }
        Ok(())
    }

    /// Holds a value of one of a rule's shown variables against the worst of its breach, if it has one that lasts.
    fn consider_worst(&mut self, position: usize, shown: usize, time: Time, value: &Value) {
        let Some(breach) = &mut self.open[position] else {
            return;
        };
        let rule = &self.rules.rules[position];
        // A value that moves steadily got there before whatever happened at this instant.
        let time = if rule.shown[shown].can_move {
            time - 1
        } else {
            time
        };
        for (gauge, furthest) in self
            .gauges
            .get(position)
            .into_iter()
            .flatten()
            .zip(&mut breach.furthest)
        {
            if gauge.shown == shown && gauge.excess(value.real()) > gauge.excess(furthest.1) {
                *furthest = (time, value.real());
            }
        }
        if let (Form::Limit { min, max }, 0) = (&rule.form, shown) {
            let excess =
                |value: f64| (min.unwrap_or(f64::MIN) - value).max(value - max.unwrap_or(f64::MAX));
            if excess(value.real()) > excess(breach.values[0].real()) {
                breach.values[0] = value.clone();
            }
        }
    }
}

impl Rule {
    /// What a breach with these values of the shown variables says.
    pub fn describe(&self, values: &[Value]) -> String {
        let shown = || self.shown.iter().zip(values);
        match (&self.message, &self.form) {
            (Some(message), _) => shown().fold(message.clone(), |text, (input, value)| {
                text.replace(&format!("{{{}}}", input.path), &rounded(value))
            }),
            (None, Form::Limit { min, max }) => {
                let bound = max
                    .filter(|&max| values[0].real() >= max)
                    .or(*min)
                    .or(*max)
                    .unwrap_or_default();
                let unit = &self.shown[0].unit;
                format!(
                    "{}, limit {}",
                    quantity(&values[0], unit),
                    quantity(&bound.into(), unit)
                )
            }
            (None, Form::WarnAtEnd) => self.name.clone(),
            (None, form) => {
                let states: Vec<_> = shown()
                    .map(|(input, value)| {
                        format!("{} is {}", input.path, quantity(value, &input.unit))
                    })
                    .collect();
                format!(
                    "{}{}",
                    states.join(", "),
                    if matches!(form, Form::NotAtEnd) {
                        " at the end"
                    } else {
                        ""
                    }
                )
            }
        }
    }
}

/// A value as people read it, without the noise in a float's last digits.
pub fn rounded(value: &Value) -> String {
    match value {
        Value::Real(real) => format!("{real:.8e}").parse().unwrap_or(*real).to_string(),
        Value::List(items) => format!("[{}]", Vec::from_iter(items.iter().map(rounded)).join(", ")),
        other => other.to_string(),
    }
}

pub fn quantity(value: &Value, unit: &str) -> String {
    format!("{} {unit}", rounded(value)).trim_end().into()
}
