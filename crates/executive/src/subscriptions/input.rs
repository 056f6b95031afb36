//! The variables that monitors and conditions declare, with what is known of their values.
//!
//! A *monitor* watches variables of the craft. It learns of their changes from the machine's *log*,
//! and never reads the running machine.

use std::cmp::Ordering;

use flatsat_base::Result;
use flatsat_kernel::{Handle, Machine, ValueType};
use serde::{Deserialize, Serialize};

use super::Comparison;
use super::remapping::unit_at;
use crate::craft::Craft;

/// A variable that a monitor or a condition declares. Scripts know this type as `Variable`.
///
/// It names the variable by its path, so it can be saved, and used with another machine.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MonitorInput {
    /// The path as the script wrote it.
    pub path: String,
    /// The path in full, with no alias in it.
    pub variable: String,
    /// If the path is a processor's address: that address as an absolute path. A change of the
    /// wiring may lead it to another variable.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub processor_address: Option<String>,
    /// What kind of value the variable has. `None` means a number. An empty list means any text.
    /// Any other list has the words that the variable can be, such as `stop` and `record`.
    #[serde(rename = "words")]
    pub(super) choices: Option<Vec<String>>,
    /// The unit of a number; empty if it has none.
    pub unit: String,
    /// The path names a whole array.
    pub(super) is_list: bool,
    /// The value changes with time itself, in a way that the log does not show.
    pub(super) drifts: bool,
    /// The value can move at a steady rate, which the log shows.
    pub can_move: bool,
    /// For a number: the least and the most that it can be.
    #[serde(default)]
    pub(super) range: Option<(f64, f64)>,
    /// The value is a whole number.
    #[serde(default)]
    pub(super) is_whole: bool,
}

impl MonitorInput {
    /// The variable of `craft` that a script calls `path`.
    pub fn new(craft: &Craft, path: &str) -> Result<Self> {
        let handle = craft.handle(path)?;
        craft.machine.check_readable(handle)?;
        let variable = craft.machine.variable(handle);
        let choices = match variable.value_type {
            ValueType::Text => Some(Vec::new()),
            ValueType::Choice(words) => Some(words.iter().map(|&word| word.into()).collect()),
            _ => None,
        };
        let range = match (&variable.range, variable.value_type) {
            (Some(range), _) => Some((*range.start(), *range.end())),
            (None, ValueType::Unsigned { bits }) => {
                Some((0.0, libm::ldexp(1.0, bits.into()) - 1.0))
            }
            (None, _) => None,
        };
        Ok(Self {
            path: path.into(),
            variable: craft.machine.path_of(handle),
            processor_address: craft.processor_address(path),
            choices,
            unit: variable.unit.clone(),
            is_list: variable.length.is_some() && !path.trim_end().ends_with(']'),
            drifts: variable.drifts,
            can_move: variable.can_move(),
            range,
            is_whole: matches!(
                variable.value_type,
                ValueType::Integer | ValueType::Unsigned { .. }
            ),
        })
    }

    /// Finds the variable in a machine.
    pub fn handle(&self, machine: &Machine) -> Result<Handle> {
        machine.handle(&self.variable)
    }

    /// Finds the variable to which the path leads as the craft is wired now.
    pub fn present_handle(&self, craft: &Craft) -> Result<Handle> {
        match &self.processor_address {
            Some(address) => unit_at(craft, address),
            None => self.handle(&craft.machine),
        }
    }

    /// A text that two inputs share only if they have the same value however the craft is wired.
    pub fn identity(&self) -> &str {
        self.processor_address.as_ref().unwrap_or(&self.variable)
    }

    pub(super) fn is_flag(&self) -> bool {
        self.is_whole && self.range == Some((0.0, 1.0))
    }

    /// Whether it is a single number, and no flag.
    pub(super) fn is_quantity(&self) -> bool {
        self.choices.is_none() && !self.is_list && !self.is_flag()
    }

    /// The least and the most that a number can be.
    pub(super) fn bounds(&self) -> (f64, f64) {
        self.range.unwrap_or((f64::NEG_INFINITY, f64::INFINITY))
    }

    /// Whether the variable has any value whose comparison with `number` gives `answer`.
    pub(super) fn can_compare(&self, comparison: Comparison, number: f64, answer: bool) -> bool {
        let (min, max) = self.bounds();
        let can_equal = (min..=max).contains(&number) && (!self.is_whole || number.fract() == 0.0);
        let gives_answer = |order: Ordering| comparison.accepts(order) == answer;
        (min < number && gives_answer(Ordering::Less))
            || (can_equal && gives_answer(Ordering::Equal))
            || (max > number && gives_answer(Ordering::Greater))
    }
}
