//! What a flight keeps of the variables that have limits, and of those that its page plots.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::report::{LimitEntry, Seconds};
use super::rules::{Form, Rules};
use super::{Request, Time};
use crate::plot::Plot;
use flatsat_base::Result;
use flatsat_executive::Craft;
use flatsat_executive::subscriptions::MonitorInput;
use flatsat_kernel::Value;

/// Points of a plot that is drawn, and of one of which only the extremes are wanted.
const DRAWN: usize = 1 << 16;
const UNDRAWN: usize = 256;

/// Items of a logged array that are drawn.
const DRAWN_ITEMS: u32 = 16;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Plots {
    pub are_drawn: bool,
    measured: Vec<MonitorInput>,
    pub all: Vec<Plot>,
    /// The position of each limit's plot, by that of its rule.
    of_rules: BTreeMap<usize, usize>,
}

impl Plots {
    pub fn new(request: &Request, craft: &Craft) -> Result<Self> {
        let measured = request
            .measured
            .iter()
            .map(|path| MonitorInput::new(craft, path))
            .collect::<Result<_>>()?;
        Ok(Self {
            are_drawn: request.page,
            measured,
            ..Self::default()
        })
    }

    /// Gives the positions and the variables of those that no limit feeds.
    pub fn begin(
        &mut self,
        rules: &Rules,
        craft: &Craft,
        now: Time,
    ) -> Result<Vec<(usize, MonitorInput)>> {
        let mut positions = BTreeMap::new();
        let (all, capacity) = (&mut self.all, if self.are_drawn { DRAWN } else { UNDRAWN });
        let mut open = |input: &MonitorInput| -> Result<(usize, bool)> {
            let (handle, count) = (input.handle(&craft.machine)?, all.len());
            let position = *positions.entry(handle).or_insert(count);
            if position == count {
                let plot = all.push_mut(Plot::new(
                    &input.variable,
                    craft.machine.variable(handle),
                    capacity,
                ));
                plot.push(now, &craft.machine.peek(handle), craft.machine.rate(handle));
            }
            Ok((position, position == count))
        };
        for (position, rule) in rules
            .rules
            .iter()
            .enumerate()
            .filter(|(_, it)| matches!(it.form, Form::Limit { .. }))
        {
            self.of_rules.insert(position, open(&rule.shown[0])?.0);
        }
        let mut unfed = Vec::new();
        for input in rules
            .logged
            .iter()
            .filter(|_| self.are_drawn)
            .chain(&self.measured)
        {
            let handle = input.handle(&craft.machine)?;
            let item = |index| MonitorInput::new(craft, &format!("/{}[{index}]", input.variable));
            let items = match craft
                .machine
                .variable(handle)
                .length
                .filter(|_| handle.index().is_none())
            {
                Some(length) => (0..length.min(DRAWN_ITEMS))
                    .map(item)
                    .collect::<Result<_>>()?,
                None => vec![input.clone()],
            };
            for item in items {
                let (position, is_new) = open(&item)?;
                unfed.extend(is_new.then_some((position, item)));
            }
        }
        Ok(unfed)
    }

    pub fn push_for_rule(&mut self, rule: usize, time: Time, value: &Value, rate: f64) {
        self.of_rules
            .get(&rule)
            .into_iter()
            .for_each(|&position| self.all[position].push(time, value, rate));
    }

    /// Adds the craft's values, which are those of `now`.
    pub fn extend_to(&mut self, craft: &Craft, now: Time) {
        for plot in &mut self.all {
            let handle = craft.machine.handle(&plot.path);
            handle
                .into_iter()
                .for_each(|it| plot.push(now, &craft.machine.peek(it), craft.machine.rate(it)));
        }
    }

    pub fn limits(&self, rules: &Rules) -> Vec<LimitEntry> {
        let entry = |(&rule, &position): (&usize, &usize)| {
            let (rule, plot) = (&rules.rules[rule], &self.all[position]);
            let Form::Limit { min, max } = rule.form else {
                return None;
            };
            let margin =
                |value: f64| (value - min.unwrap_or(f64::MIN)).min(max.unwrap_or(f64::MAX) - value);
            let &(time, worst) = plot
                .points()
                .iter()
                .min_by(|a, b| margin(a.1).total_cmp(&margin(b.1)))?;
            let (rule, variable, unit) = (rule.name.clone(), plot.path.clone(), plot.unit.clone());
            Some(LimitEntry {
                rule,
                variable,
                unit,
                min,
                max,
                worst,
                time: Seconds(time),
                margin: margin(worst),
            })
        };
        self.of_rules.iter().filter_map(entry).collect()
    }
}
