//! The values over time that a flight keeps: those of each variable that has a limit, from which
//! the limit's margin follows, and those that are drawn on the report's page or are measured.
//!
//! A *flight* is one run of the emulated spacecraft, the *craft*, under its flight rules. A *limit*
//! is a rule that bounds one variable, and its *margin* is how far the variable stayed inside the
//! bounds. A *monitor* watches some of the craft's variables, and reports when they change or meet
//! a condition.

use std::collections::BTreeMap;

use flatsat_base::Result;
use flatsat_executive::Craft;
use flatsat_executive::subscriptions::MonitorInput;
use flatsat_kernel::Value;
use serde::{Deserialize, Serialize};

use super::{Rule, RuleKind, RuleSet};
use crate::plot::Plot;
use crate::report::{LimitEntry, Seconds};
use crate::{FlightSpec, Time};

/// The most points of a plot that is drawn.
const POINTS_IF_DRAWN: usize = 1 << 16;

/// The most points of a plot of which only the extremes are needed.
const POINTS_IF_NOT_DRAWN: usize = 256;

/// The most items of an array that are plotted.
const MAX_ARRAY_ITEMS: u32 = 16;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Plots {
    /// Whether the plots are to be drawn on a page.
    pub are_drawn: bool,
    /// The variables whose ranges have been asked for.
    measured: Vec<MonitorInput>,
    /// Each variable, and each address of a processor, has at most one plot.
    pub all: Vec<Plot>,
    /// The index of each limit's plot, by the index of its rule.
    #[serde(rename = "of_rules")]
    plot_of_limit: BTreeMap<usize, usize>,
}

impl Plots {
    pub fn new(spec: &FlightSpec, craft: &Craft) -> Result<Self> {
        let mut measured = Vec::new();
        for path in &spec.measured {
            measured.push(MonitorInput::new(craft, path)?);
        }
        Ok(Self {
            are_drawn: spec.keeps_plots,
            measured,
            ..Self::default()
        })
    }

    /// Begins each plot with its variable's present value. A limit's plot is fed by the limit's own
    /// monitor. The other plots need monitors, so their indices and variables are returned.
    pub fn begin(
        &mut self,
        rule_set: &RuleSet,
        craft: &Craft,
        now: Time,
    ) -> Result<Vec<(usize, MonitorInput)>> {
        let mut indices = BTreeMap::new();
        for (rule_index, rule) in rule_set.rules.iter().enumerate() {
            if rule.is_limit() {
                let limited_variable = &rule.shown[0];
                let plot = self.find_or_add(limited_variable, &mut indices, craft, now)?;
                self.plot_of_limit.insert(rule_index, plot);
            }
        }

        let mut variables = Vec::new();
        if self.are_drawn {
            // These are the variables that count as the devices' state.
            variables.extend_from_slice(&rule_set.logged);
        }
        variables.extend_from_slice(&self.measured);
        let mut need_monitors = Vec::new();
        for variable in &variables {
            for item in items_of(variable, craft)? {
                let next_index = self.all.len();
                if self.find_or_add(&item, &mut indices, craft, now)? == next_index {
                    need_monitors.push((next_index, item));
                }
            }
        }
        Ok(need_monitors)
    }

    /// The index of a variable's plot. `indices` has those of the plots so far.
    fn find_or_add(
        &mut self,
        input: &MonitorInput,
        indices: &mut BTreeMap<String, usize>,
        craft: &Craft,
        now: Time,
    ) -> Result<usize> {
        let machine = &craft.machine;
        let handle = input.present_handle(craft)?;
        let index = *indices
            .entry(input.identity().into())
            .or_insert(self.all.len());
        if index == self.all.len() {
            let capacity = if self.are_drawn {
                POINTS_IF_DRAWN
            } else {
                POINTS_IF_NOT_DRAWN
            };
            let mut plot = Plot::new(&input.variable, machine.variable(handle), capacity);
            plot.processor_address.clone_from(&input.processor_address);
            plot.push(now, &machine.peek(handle), machine.rate(handle));
            self.all.push(plot);
        }
        Ok(index)
    }

    /// Adds a value to the plot of the limit that has this index among the rules. `rate` is the
    /// steady change of the value in each second.
    pub fn push_for_limit(&mut self, rule: usize, time: Time, value: &Value, rate: f64) {
        if let Some(&plot) = self.plot_of_limit.get(&rule) {
            self.all[plot].push(time, value, rate);
        }
    }

    /// Adds the craft's present values, which are those of `now`, to all the plots.
    pub fn extend_to(&mut self, craft: &Craft, now: Time) {
        let machine = &craft.machine;
        for plot in &mut self.all {
            let handle = match &plot.processor_address {
                Some(address) => craft.handle(address),
                None => machine.handle(&plot.path),
            };
            if let Ok(handle) = handle {
                plot.push(now, &machine.peek(handle), machine.rate(handle));
            }
        }
    }

    /// How near each limit's variable has come to its bounds.
    pub fn limit_entries(&self, rules: &[Rule]) -> Vec<LimitEntry> {
        let entry = |(&rule, &plot): (&usize, &usize)| limit_entry(rules, rule, &self.all[plot]);
        self.plot_of_limit.iter().filter_map(entry).collect()
    }
}

/// The first items of an array, or else the variable itself.
fn items_of(input: &MonitorInput, craft: &Craft) -> Result<Vec<MonitorInput>> {
    let handle = input.handle(&craft.machine)?;
    match craft.machine.variable(handle).length {
        Some(length) if handle.index().is_none() => {
            // The leading `/` makes the path absolute.
            let item = |index| MonitorInput::new(craft, &format!("/{}[{index}]", input.variable));
            (0..length.min(MAX_ARRAY_ITEMS)).map(item).collect()
        }
        _ => Ok(vec![input.clone()]),
    }
}

fn limit_entry(rules: &[Rule], rule_index: usize, plot: &Plot) -> Option<LimitEntry> {
    let rule = &rules[rule_index];
    let RuleKind::Limit { min, max } = rule.kind else {
        return None;
    };
    let margin = |value: f64| {
        let above_min = value - min.unwrap_or(f64::MIN);
        let below_max = max.unwrap_or(f64::MAX) - value;
        above_min.min(below_max)
    };
    let points = plot.points().iter();
    let &(time, worst) =
        points.min_by(|(_, left), (_, right)| margin(*left).total_cmp(&margin(*right)))?;
    Some(LimitEntry {
        rule: rule.name.clone(),
        variable: plot.path.clone(),
        unit: plot.unit.clone(),
        min,
        max,
        worst,
        time: Seconds::from_nanos(time),
        margin: margin(worst),
        rule_index,
    })
}
