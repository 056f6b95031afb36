//! Conditions over variables and time, as scripts put them together, such as
//! `(value("power.watts") > 400).held_for("2 s")`. Flight rules and monitors are made of them.
//!
//! A condition is a tree with no state, and the module `evaluate` works out whether it holds. A
//! condition is refused here if it could never hold, or if one of its variables could change
//! without the condition seeing that. Otherwise a rule made from it would always pass, and nobody
//! would notice.

use std::cmp::Ordering;
use std::sync::Arc;

use flatsat_base::time::Nanos;
use flatsat_base::{Error, Result, refuse};
use flatsat_kernel::{Value, ValueType};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::MonitorInput;
use super::evaluate::Evaluator;
use crate::scripting::Callback;

/// The parts that one condition may have, which also bounds its depth.
const MAX_PARTS: usize = 1_000;

/// How a variable must stand against a value.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Comparison {
    /// `==`
    Equal,
    /// `!=`
    Unequal,
    /// `<`
    Below,
    /// `<=`
    AtMost,
    /// `>`
    Above,
    /// `>=`
    AtLeast,
}

impl Comparison {
    /// Whether it is true of a variable that stands in this `order` to the value.
    pub(super) fn accepts(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::Below => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Above => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        }
    }

    /// The same comparison with its two sides exchanged.
    pub(super) fn mirrored(self) -> Self {
        match self {
            Self::Equal | Self::Unequal => self,
            Self::Below => Self::Above,
            Self::AtMost => Self::AtLeast,
            Self::Above => Self::Below,
            Self::AtLeast => Self::AtMost,
        }
    }
}

/// An inequality within a condition.
pub struct Threshold<'a> {
    /// The variable that is compared.
    pub input: &'a MonitorInput,
    /// The number that it is compared with.
    pub value: f64,
    /// Whether the condition comes nearer to holding when the variable is above the value. It is
    /// true for `x > 5` and for `!(x < 5)`, and false for `x < 5`.
    pub holds_above: bool,
}

/// One node of a condition's tree.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Form {
    Compare(MonitorInput, Comparison, Value),
    Not(Condition),
    Both(Condition, Condition),
    Either(Condition, Condition),
    /// The inner condition has been true for at least so long.
    HeldFor(Condition, Nanos),
    /// The inner condition is true, or was less than so long ago.
    Within(Condition, Nanos),
    /// The inner condition becomes true at this very instant.
    Begins(Condition),
    UnchangedFor(MonitorInput, Nanos),
    /// A script's function of a list of the variables' values. It is called when one changes.
    Test(Vec<MonitorInput>, Callback),
}

impl Form {
    /// One of this node's variables that can change without the node seeing it, if there is one. A
    /// variable that `drifts` changes with time, and nothing is logged of that. One that `can_move`
    /// changes at a steady, logged rate.
    fn unseen_input(&self) -> Option<&MonitorInput> {
        match self {
            Self::Compare(input, ..) | Self::UnchangedFor(input, _) if input.drifts => Some(input),
            // Nothing can tell when a function of a moving value will change its answer.
            Self::Test(inputs, _) => inputs.iter().find(|input| input.drifts || input.can_move),
            _ => None,
        }
    }

    fn inner_part_count(&self) -> usize {
        match self {
            Self::Both(left, right) | Self::Either(left, right) => {
                left.part_count + right.part_count
            }
            Self::Not(inner)
            | Self::HeldFor(inner, _)
            | Self::Within(inner, _)
            | Self::Begins(inner) => inner.part_count,
            Self::Compare(..) | Self::UnchangedFor(..) | Self::Test(..) => 0,
        }
    }
}

/// A statement about variables and time that is true or false at each instant.
#[derive(Clone)]
pub struct Condition {
    pub(super) form: Arc<Form>,
    part_count: usize,
}

/// A node that has no conditions inside it.
struct Leaf<'a> {
    form: &'a Form,
    /// It lies under an odd number of `!`.
    is_negated: bool,
}

impl Condition {
    pub(super) fn new(form: Form) -> Result<Self> {
        if let Some(input) = form.unseen_input() {
            refuse!(
                "`{}` changes between events, where this condition would not see it: sample it \
                 with `on_period`",
                input.path
            );
        }
        let part_count = 1 + form.inner_part_count();
        if part_count > MAX_PARTS {
            refuse!("the condition is past the limit of {MAX_PARTS} parts");
        }
        Ok(Self {
            form: Arc::new(form),
            part_count,
        })
    }

    /// Compares a variable with a value. A comparison that could never be true is refused.
    pub fn compare(input: MonitorInput, comparison: Comparison, value: Value) -> Result<Self> {
        let path = input.path.clone();
        let condition = Self::bound(input, comparison, value.clone())?;
        if !condition.can_be(true) {
            refuse!("cannot compare `{path}` so with {value}: it would never be true");
        }
        Ok(condition)
    }

    /// Like [`Condition::compare`], for one side of a limit. A limit may lie at the very end of the
    /// variable's range, so here a comparison that can never be true is accepted.
    pub fn bound(input: MonitorInput, comparison: Comparison, value: Value) -> Result<Self> {
        check_comparable(&input, &value)
            .map_err(|error| error.about(format!("cannot compare `{}`", input.path)))?;
        Self::new(Form::Compare(input, comparison, value))
    }

    /// The condition that is true while this one is false.
    pub fn negated(self) -> Result<Self> {
        Self::new(Form::Not(self))
    }

    /// The condition that is true while both are.
    pub fn and(self, second: Self) -> Result<Self> {
        Self::new(Form::Both(self, second))
    }

    /// The condition that is true while either is.
    pub fn or(self, second: Self) -> Result<Self> {
        Self::new(Form::Either(self, second))
    }

    /// The condition that is true once this one has been for `time`.
    pub fn held_for(self, time: Nanos) -> Result<Self> {
        Self::new(Form::HeldFor(self, time))
    }

    /// Whether the condition can ever evaluate to `answer`, as far as its variables' types and
    /// ranges show.
    pub fn can_be(&self, answer: bool) -> bool {
        match (&*self.form, answer) {
            (Form::Compare(_, _, Value::Text(_)) | Form::UnchangedFor(..) | Form::Test(..), _) => {
                true
            }
            (Form::Compare(input, comparison, number), _) => {
                input.can_compare(*comparison, number.real(), answer)
            }
            (Form::Not(inner), _) => inner.can_be(!answer),
            (Form::Both(left, right), true) | (Form::Either(left, right), false) => {
                left.can_be(answer) && right.can_be(answer)
            }
            (Form::Both(left, right), false) | (Form::Either(left, right), true) => {
                left.can_be(answer) || right.can_be(answer)
            }
            (Form::Within(inner, _), _) => inner.can_be(answer),
            (Form::HeldFor(..) | Form::Begins(_), false) => true,
            // A beginning lasts only for an instant, so it cannot be held.
            (Form::HeldFor(inner, 1..), true) if matches!(*inner.form, Form::Begins(_)) => false,
            (Form::HeldFor(inner, _) | Form::Begins(inner), true) => inner.can_be(true),
        }
    }

    /// Returns the condition unchanged if it can ever hold. Otherwise it fails, as a rule or a
    /// monitor made from the condition would never fire.
    pub fn require_can_hold(self) -> Result<Self> {
        if !self.can_be(true) || self.contradicts_itself() {
            refuse!("this can never fire: its variables have no values that would make it");
        }
        Ok(self)
    }

    /// The variables that it names, each once.
    pub fn inputs(&self) -> Vec<MonitorInput> {
        let mut inputs = Vec::new();
        Evaluator::new(self, &mut inputs);
        inputs
    }

    /// The comparisons by `<`, `<=`, `>` and `>=` in the condition, except those of flags.
    pub fn thresholds(&self) -> Vec<Threshold<'_>> {
        let mut thresholds = Vec::new();
        for leaf in self.leaves() {
            let Form::Compare(input, comparison, value) = leaf.form else {
                continue;
            };
            let is_inequality = !matches!(comparison, Comparison::Equal | Comparison::Unequal);
            if is_inequality && input.is_quantity() {
                thresholds.push(Threshold {
                    input,
                    value: value.real(),
                    holds_above: comparison.accepts(Ordering::Greater) != leaf.is_negated,
                });
            }
        }
        thresholds
    }

    /// The numeric variables, other than flags, that the condition's scripted tests are given.
    pub fn tested_numbers(&self) -> Vec<&MonitorInput> {
        let mut numbers = Vec::new();
        for leaf in self.leaves() {
            if let Form::Test(inputs, _) = leaf.form {
                numbers.extend(inputs.iter().filter(|input| input.is_quantity()));
            }
        }
        numbers
    }

    /// The variables that the condition times with `unchanged_for`.
    pub fn timed_inputs(&self) -> Vec<&MonitorInput> {
        let mut inputs = Vec::new();
        for leaf in self.leaves() {
            if let Form::UnchangedFor(input, _) = leaf.form {
                inputs.push(input);
            }
        }
        inputs
    }

    /// The functions of the condition's scripted tests.
    pub fn tests(&self) -> Vec<&Callback> {
        let mut tests = Vec::new();
        for leaf in self.leaves() {
            if let Form::Test(_, function) = leaf.form {
                tests.push(function);
            }
        }
        tests
    }

    /// The leaves of the condition's tree, from left to right.
    fn leaves(&self) -> Vec<Leaf<'_>> {
        let mut leaves = Vec::new();
        self.gather_leaves(false, &mut leaves);
        leaves
    }

    fn gather_leaves<'a>(&'a self, is_negated: bool, leaves: &mut Vec<Leaf<'a>>) {
        match &*self.form {
            Form::Not(inner) => inner.gather_leaves(!is_negated, leaves),
            Form::Both(left, right) | Form::Either(left, right) => {
                left.gather_leaves(is_negated, leaves);
                right.gather_leaves(is_negated, leaves);
            }
            Form::HeldFor(inner, _) | Form::Within(inner, _) | Form::Begins(inner) => {
                inner.gather_leaves(is_negated, leaves);
            }
            form @ (Form::Compare(..) | Form::UnchangedFor(..) | Form::Test(..)) => {
                leaves.push(Leaf { form, is_negated });
            }
        }
    }
}

/// Refuses a value that is not of the variable's type, or not within its range.
fn check_comparable(input: &MonitorInput, value: &Value) -> Result<()> {
    if input.is_list {
        refuse!("it is an array: give an index");
    }
    // A number has no `choices`. For text they are its possible words, or empty if any will do.
    let Some(choices) = &input.choices else {
        let range = input.range.map(|(min, max)| min..=max);
        ValueType::Real.admit_within(range.as_ref(), value.clone())?;
        return Ok(());
    };
    if let Value::Text(word) = value
        && !choices.is_empty()
        && choices.iter().all(|choice| choice != word)
    {
        return Err(Error::unknown("value", word, choices));
    }
    ValueType::Text.admit(value.clone())?;
    Ok(())
}

impl Serialize for Condition {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Form::serialize(&self.form, serializer)
    }
}

impl<'de> Deserialize<'de> for Condition {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(Form::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}
