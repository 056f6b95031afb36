//! Conditions over variables and time, as scripts put them together.

use std::cmp::Ordering;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::craft::Craft;
use crate::scripting::Callback;
use flatsat_base::refuse;
use flatsat_base::time::Nanos;
use flatsat_base::{Error, Result};
use flatsat_kernel::{Handle, Machine, Value, ValueType};

/// Parts in one condition, which also bounds its depth.
const MAX_PARTS: usize = 1_000;

/// A variable that a monitor declares.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MonitorInput {
    /// As the script wrote it.
    pub path: String,
    /// Its path in full, with no alias in it.
    pub variable: String,
    /// For text: the words that it can be, or none where it can be any.
    pub(super) words: Option<Vec<String>>,
    pub unit: String,
    is_list: bool,
    drifts: bool,
    pub can_move: bool,
    /// For a number: the least and the most that it can be.
    #[serde(default)]
    pub(super) range: Option<(f64, f64)>,
    #[serde(default)]
    pub(super) is_whole: bool,
}

/// An inequality that helps to make a condition true.
pub struct Threshold<'a> {
    pub input: &'a MonitorInput,
    pub value: f64,
    /// The condition holds on this side of the value, and not on the other.
    pub holds_above: bool,
}

impl MonitorInput {
    pub fn new(craft: &Craft, path: &str) -> Result<Self> {
        let handle = craft.handle(path)?;
        let variable = craft.machine.variable(handle);
        let is_list = variable.length.is_some() && !path.trim_end().ends_with(']');
        let range_of_type = match variable.value_type {
            ValueType::Unsigned { bits } => Some((0.0, libm::ldexp(1.0, bits.into()) - 1.0)),
            _ => None,
        };
        Ok(Self {
            path: path.into(),
            variable: craft.machine.path_of(handle),
            words: match variable.value_type {
                ValueType::Text => Some(Vec::new()),
                ValueType::Choice(words) => Some(words.iter().map(|&word| word.into()).collect()),
                _ => None,
            },
            unit: variable.unit.clone(),
            is_list,
            drifts: variable.drifts,
            can_move: variable.can_move(),
            range: variable
                .range
                .as_ref()
                .map(|range| (*range.start(), *range.end()))
                .or(range_of_type),
            is_whole: matches!(
                variable.value_type,
                ValueType::Integer | ValueType::Unsigned { .. }
            ),
        })
    }

    pub(super) fn is_flag(&self) -> bool {
        self.is_whole && self.range == Some((0.0, 1.0))
    }

    /// Whether comparing it with a number can give this answer.
    fn can_compare(&self, comparison: Comparison, with: f64, answer: bool) -> bool {
        let (min, max) = self.range.unwrap_or((f64::NEG_INFINITY, f64::INFINITY));
        let can_equal = (min..=max).contains(&with) && (!self.is_whole || with.fract() == 0.0);
        let orders = [
            (Ordering::Less, min < with),
            (Ordering::Equal, can_equal),
            (Ordering::Greater, max > with),
        ];
        orders
            .into_iter()
            .any(|(order, is_possible)| is_possible && comparison.accepts(order) == answer)
    }

    pub fn handle(&self, machine: &Machine) -> Result<Handle> {
        machine.handle(&self.variable)
    }
}

/// How a variable must stand against a value.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Comparison {
    Equal,
    Unequal,
    Below,
    AtMost,
    Above,
    AtLeast,
}

impl Comparison {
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
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Form {
    Compare(MonitorInput, Comparison, Value),
    Not(Condition),
    Both(Condition, Condition),
    Either(Condition, Condition),
    /// It has been true for at least so long.
    HeldFor(Condition, Nanos),
    /// It is true, or was less than so long ago.
    Within(Condition, Nanos),
    /// The instant at which it becomes true.
    Begins(Condition),
    UnchangedFor(MonitorInput, Nanos),
    /// A Rhai function of a list of values, called when one changes.
    Test(Vec<MonitorInput>, Callback),
}

#[derive(Clone)]
pub struct Condition {
    pub(super) form: Arc<Form>,
    parts: usize,
}

impl Condition {
    pub(super) fn new(form: Form) -> Result<Self> {
        // A condition that could miss a value would pass in silence.
        let missed = match &form {
            Form::Compare(input, ..) | Form::UnchangedFor(input, _) => {
                Some(input).filter(|input| input.drifts)
            }
            Form::Test(inputs, _) => inputs.iter().find(|input| input.drifts || input.can_move),
            _ => None,
        };
        if let Some(MonitorInput { path, .. }) = missed {
            refuse!(
                "`{path}` changes between events, where this condition would not see it: sample it with `on_period`"
            );
        }
        let parts = 1 + match &form {
            Form::Both(a, b) | Form::Either(a, b) => a.parts + b.parts,
            Form::Not(a) | Form::HeldFor(a, _) | Form::Within(a, _) | Form::Begins(a) => a.parts,
            Form::Compare(..) | Form::UnchangedFor(..) | Form::Test(..) => 0,
        };
        if parts > MAX_PARTS {
            refuse!("the condition is past the limit of {MAX_PARTS} parts");
        }
        Ok(Self {
            form: form.into(),
            parts,
        })
    }

    /// A comparison that could never be true is refused, as it would pass in silence.
    pub fn compare(input: MonitorInput, comparison: Comparison, with: Value) -> Result<Self> {
        let refusal = format!(
            "cannot compare `{}` so with {with}: it would never be true",
            input.path
        );
        let condition = Self::bound(input, comparison, with)?;
        if condition.can_be(true) {
            Ok(condition)
        } else {
            Err(Error::new(refusal))
        }
    }

    /// Like [`Condition::compare`], for one side of a limit, which may lie at the very end of the variable's range.
    pub fn bound(input: MonitorInput, comparison: Comparison, with: Value) -> Result<Self> {
        let with = match (&input.words, &with) {
            _ if input.is_list => Err(Error::new("it is an array: give an index")),
            (Some(words), Value::Text(word))
                if !words.is_empty() && words.iter().all(|known| known != word) =>
            {
                Err(Error::unknown("value", word, words))
            }
            (Some(_), _) => ValueType::Text.admit(with),
            _ => {
                let range = input.range.map(|(min, max)| min..=max);
                ValueType::Real
                    .admit_within(range.as_ref(), with.clone())
                    .map(|_| with)
            }
        };
        let with = with.map_err(|error| error.about(format!("cannot compare `{}`", input.path)))?;
        Self::new(Form::Compare(input, comparison, with))
    }

    /// Whether it can ever have this value, as far as the types and ranges of its variables show.
    pub fn can_be(&self, answer: bool) -> bool {
        match &*self.form {
            Form::Compare(_, _, Value::Text(_)) | Form::UnchangedFor(..) | Form::Test(..) => true,
            Form::Compare(input, comparison, with) => {
                input.can_compare(*comparison, with.real(), answer)
            }
            Form::Not(inner) => inner.can_be(!answer),
            Form::Both(a, b) if answer => a.can_be(true) && b.can_be(true),
            Form::Either(a, b) if !answer => a.can_be(false) && b.can_be(false),
            Form::Both(a, b) | Form::Either(a, b) => a.can_be(answer) || b.can_be(answer),
            // A beginning lasts only for an instant.
            Form::HeldFor(inner, 1..) if matches!(*inner.form, Form::Begins(_)) => !answer,
            Form::HeldFor(inner, _) => !answer || inner.can_be(true),
            Form::Within(inner, _) => inner.can_be(answer),
            Form::Begins(inner) => !answer || inner.can_be(true),
        }
    }

    /// Refuses a condition that can never hold, for a rule or a monitor that would never fire.
    pub fn able_to_hold(self) -> Result<Self> {
        if !self.can_be(true) || self.contradicts_itself() {
            refuse!("this can never fire: its variables have no values that would make it");
        }
        Ok(self)
    }

    /// Gives `visit` each part that has no others in it, and whether that part is negated.
    fn visit_leaves<'a>(&'a self, is_negated: bool, visit: &mut dyn FnMut(&'a Form, bool)) {
        match &*self.form {
            Form::Not(inner) => inner.visit_leaves(!is_negated, visit),
            Form::Both(a, b) | Form::Either(a, b) => {
                a.visit_leaves(is_negated, visit);
                b.visit_leaves(is_negated, visit);
            }
            Form::HeldFor(inner, _) | Form::Within(inner, _) | Form::Begins(inner) => {
                inner.visit_leaves(is_negated, visit)
            }
            leaf @ (Form::Compare(..) | Form::UnchangedFor(..) | Form::Test(..)) => {
                visit(leaf, is_negated)
            }
        }
    }

    /// Its inequalities on numbers that are no flags.
    pub fn thresholds(&self) -> Vec<Threshold<'_>> {
        let mut thresholds = Vec::new();
        self.visit_leaves(false, &mut |leaf, is_negated| {
            let Form::Compare(input, comparison, with) = leaf else {
                return;
            };
            let accepts_above = comparison.accepts(Ordering::Greater);
            if accepts_above != comparison.accepts(Ordering::Less)
                && input.words.is_none()
                && !input.is_flag()
            {
                thresholds.push(Threshold {
                    input,
                    value: with.real(),
                    holds_above: accepts_above != is_negated,
                });
            }
        });
        thresholds
    }

    /// The numbers that its tests are given, flags aside.
    pub fn tested_numbers(&self) -> Vec<&MonitorInput> {
        let mut numbers = Vec::new();
        self.visit_leaves(false, &mut |leaf, _| {
            if let Form::Test(inputs, _) = leaf {
                numbers.extend(
                    inputs.iter().filter(|input| {
                        input.words.is_none() && !input.is_list && !input.is_flag()
                    }),
                );
            }
        });
        numbers
    }

    /// The script's functions in it.
    pub fn tests(&self) -> Vec<&Callback> {
        let mut tests = Vec::new();
        self.visit_leaves(false, &mut |leaf, _| {
            if let Form::Test(_, test) = leaf {
                tests.push(test);
            }
        });
        tests
    }

    pub fn negated(self) -> Result<Self> {
        Self::new(Form::Not(self))
    }

    pub fn and(self, other: Self) -> Result<Self> {
        Self::new(Form::Both(self, other))
    }

    pub fn or(self, other: Self) -> Result<Self> {
        Self::new(Form::Either(self, other))
    }

    pub fn held_for(self, time: Nanos) -> Result<Self> {
        Self::new(Form::HeldFor(self, time))
    }

    /// The variables that it names, each once.
    pub fn inputs(&self) -> Vec<MonitorInput> {
        let mut inputs = Vec::new();
        super::evaluate::Evaluator::new(self, &mut inputs);
        inputs
    }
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
