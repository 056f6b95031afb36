//! Conditions over variables and time, as scripts put them together.

use std::cmp::Ordering;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::error::refuse;
use crate::executive::callback::Callback;
use crate::executive::world::World;
use crate::kernel::time::Nanos;
use crate::kernel::{Handle, Machine, Value, ValueType};
use crate::{Error, Result};

/// Parts in one condition, which also bounds its depth.
const MAX_PARTS: usize = 1_000;

/// A variable that a monitor declares.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Input {
    /// As the script wrote it.
    pub path: String,
    /// Its path in full, with no alias in it.
    pub variable: String,
    /// For text: the words that it can be, or none where it can be any.
    words: Option<Vec<String>>,
    pub unit: String,
    is_list: bool,
    drifts: bool,
    can_move: bool,
}

impl Input {
    pub fn new(world: &World, path: &str) -> Result<Self> {
        let handle = world.handle(path)?;
        let variable = world.machine.variable(handle);
        let is_list = variable.length.is_some() && !path.trim_end().ends_with(']');
        Ok(Self {
            path: path.into(),
            variable: world.machine.path_of(handle),
            words: match variable.value_type {
                ValueType::Text => Some(Vec::new()),
                ValueType::Choice(words) => Some(words.iter().map(|&word| word.into()).collect()),
                _ => None,
            },
            unit: variable.unit.clone(),
            is_list,
            drifts: variable.drifts,
            can_move: variable.can_move(),
        })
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
    Compare(Input, Comparison, Value),
    Not(Condition),
    Both(Condition, Condition),
    Either(Condition, Condition),
    /// It has been true for at least so long.
    HeldFor(Condition, Nanos),
    /// It is true, or was less than so long ago.
    Within(Condition, Nanos),
    /// The instant at which it becomes true.
    Begins(Condition),
    UnchangedFor(Input, Nanos),
    /// A Rhai function of a list of values, called when one changes.
    Test(Vec<Input>, Callback),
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
            Form::Compare(input, ..) | Form::UnchangedFor(input, _) => Some(input).filter(|input| input.drifts),
            Form::Test(inputs, _) => inputs.iter().find(|input| input.drifts || input.can_move),
            _ => None,
        };
        if let Some(Input { path, .. }) = missed {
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
        Ok(Self { form: form.into(), parts })
    }

    /// A comparison that could never mean anything is refused, as it would pass in silence.
    pub fn compare(input: Input, comparison: Comparison, with: Value) -> Result<Self> {
        let with = match (&input.words, &with) {
            _ if input.is_list => Err(Error::new("it is an array: give an index")),
            (Some(words), Value::Text(word)) if !words.is_empty() && words.iter().all(|known| known != word) => {
                Err(Error::unknown("value", word, words))
            }
            (Some(_), _) => ValueType::Text.admit(with),
            _ => ValueType::Real.admit(with.clone()).map(|_| with),
        };
        let with = with.map_err(|error| error.about(format!("cannot compare `{}`", input.path)))?;
        Self::new(Form::Compare(input, comparison, with))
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
    pub fn inputs(&self) -> Vec<Input> {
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
