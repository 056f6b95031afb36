//! Variables: the state that an element shows to scripts, monitors and loggers.

use std::any::Any;
use std::borrow::Cow;
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::element::{Element, ElementId};
use flatsat_base::Result;
use flatsat_base::refuse;
use flatsat_base::time::Nanos;

/// The value of a variable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum Value {
    Integer(i64),
    Real(f64),
    Text(Cow<'static, str>),
    List(Vec<Value>),
}

impl Value {
    /// The value as an integer, or 0 if it is none.
    pub fn integer(&self) -> i64 {
        if let Self::Integer(integer) = self {
            *integer
        } else {
            0
        }
    }

    /// The value as a number, or NaN if it is none.
    pub fn real(&self) -> f64 {
        match self {
            Self::Integer(integer) => *integer as f64,
            Self::Real(real) => *real,
            _ => f64::NAN,
        }
    }
}

macro_rules! integer_values {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Value {
            fn from(integer: $integer) -> Self {
                Self::Integer(integer as i64)
            }
        }
    )*};
}
integer_values!(bool, u8, u16, u32, u64, usize, i64);

impl From<f64> for Value {
    fn from(real: f64) -> Self {
        Self::Real(real)
    }
}

impl From<&'static str> for Value {
    fn from(text: &'static str) -> Self {
        Self::Text(text.into())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(integer) => integer.fmt(f),
            Self::Real(real) => real.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::List(items) => write!(
                f,
                "[{}]",
                items
                    .iter()
                    .map(Self::to_string)
                    .collect::<Vec<_>>()
                    .join(", ")
            ),
        }
    }
}

/// What a variable, or each item of an array, can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueType {
    Unsigned {
        bits: u8,
    },
    Integer,
    Real,
    Text,
    /// One of these words.
    Choice(&'static [&'static str]),
}

impl ValueType {
    pub const FLAG: Self = Self::Unsigned { bits: 1 };

    /// `value` as this type, if it fits that and any `range`.
    pub fn admit_within(self, range: Option<&RangeInclusive<f64>>, value: Value) -> Result<Value> {
        let value = self.admit(value)?;
        let Some(range) = range.filter(|range| !range.contains(&value.real())) else {
            return Ok(value);
        };
        match (range.start(), range.end()) {
            (min, &f64::INFINITY) => refuse!("{value} is out of its range, which is {min} or more"),
            (&f64::NEG_INFINITY, max) => {
                refuse!("{value} is out of its range, which is {max} or less")
            }
            (min, max) => refuse!("{value} is out of its range, which is {min} to {max}"),
        }
    }

    /// `value` as this type, if it fits.
    pub fn admit(self, value: Value) -> Result<Value> {
        match (self, value) {
            (Self::Unsigned { bits }, Value::Integer(n))
                if n >= 0 && n.unbounded_shr(bits.into()) == 0 =>
            {
                Ok(n.into())
            }
            (Self::Integer, value @ Value::Integer(_)) | (Self::Text, value @ Value::Text(_)) => {
                Ok(value)
            }
            (Self::Real, value) if value.real().is_finite() => Ok(value.real().into()),
            (Self::Choice(words), Value::Text(word)) => {
                match words.iter().find(|known| **known == word) {
                    Some(&known) => Ok(known.into()),
                    None => Err(flatsat_base::Error::unknown("value", &word, words)),
                }
            }
            (_, Value::Text(text)) => {
                refuse!("the text `{text}` does not fit the type, which is {self}")
            }
            (Self::Unsigned { .. } | Self::Integer, Value::Real(real)) => {
                refuse!("the float `{real:?}` does not fit the type, which is {self}")
            }
            (_, value) => refuse!("`{value}` does not fit the type, which is {self}"),
        }
    }
}

impl fmt::Display for ValueType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unsigned { bits: 1 } => f.write_str("0 or 1"),
            Self::Unsigned { bits } => write!(f, "{bits} bits"),
            Self::Integer => f.write_str("integer"),
            Self::Real => f.write_str("number"),
            Self::Text => f.write_str("text"),
            Self::Choice(words) => f.write_str(&words.join("|")),
        }
    }
}

/// Which item of a variable is meant, and when.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct At {
    /// 0 unless the variable is an array.
    pub index: usize,
    pub now: Nanos,
}

pub(super) type Getter<T> = Arc<dyn Fn(&dyn Element, At) -> T + Send + Sync>;
type Setter = Arc<dyn Fn(&mut dyn Element, At, Value) + Send + Sync>;

/// From a variable's starting value, and the paths of all that were given, to the other values that go with it.
pub type Implication = Arc<dyn Fn(Value, &[String]) -> Result<Vec<(String, Value)>> + Send + Sync>;

/// What a starting state must know of a variable.
#[derive(Clone, Default)]
pub struct Starting {
    /// The input port whose value it only repeats, if that is spliced.
    pub copied_port: Option<String>,
    /// It is poked only to inject a fault, and is no part of the craft's ordinary state.
    pub is_fault_switch: bool,
    /// How far, besides rounding, the element may adjust a value that is poked.
    pub tolerance: f64,
    pub implication: Option<Implication>,
}

/// A variable as its element declares it.
#[derive(Clone)]
#[non_exhaustive]
pub struct Variable {
    pub name: String,
    pub help: String,
    pub value_type: ValueType,
    pub unit: String,
    /// The number of items, for an array.
    pub length: Option<u32>,
    /// The values that it, or each of its items, can have, where its type alone does not say. An end may be infinite.
    pub range: Option<RangeInclusive<f64>>,
    /// It can change with no event, so only sampling sees all of it.
    pub drifts: bool,
    pub starting: Box<Starting>,
    pub(super) source: Source,
}

#[derive(Clone)]
pub(super) enum Source {
    /// The element's range of its cell's memory.
    Contents,
    Health(super::health::Field),
    Element {
        get: Getter<Value>,
        rate: Option<Getter<f64>>,
        set: Option<Setter>,
    },
}

const OWN_ELEMENT: &str = "a variable belongs to the element that declared it";

fn getter<E: Element, T>(get: impl Fn(&E, At) -> T + Send + Sync + 'static) -> Getter<T> {
    Arc::new(move |element, at| get((element as &dyn Any).downcast_ref().expect(OWN_ELEMENT), at))
}

impl Variable {
    /// A variable that can be read. `get` gives its value at exactly `At::now`.
    pub fn new<E: Element, V: Into<Value>>(
        name: impl Into<String>,
        value_type: ValueType,
        help: impl Into<String>,
        get: impl Fn(&E, At) -> V + Send + Sync + 'static,
    ) -> Self {
        let source = Source::Element {
            get: getter(move |element, at| get(element, at).into()),
            rate: None,
            set: None,
        };
        Self::of(name.into(), value_type, &help.into(), source)
    }

    pub(super) fn of(name: String, value_type: ValueType, help: &str, source: Source) -> Self {
        Self {
            name,
            help: help.into(),
            value_type,
            unit: String::new(),
            length: None,
            range: None,
            drifts: false,
            starting: Box::default(),
            source,
        }
    }

    pub(super) fn contents(size: u32, width: u8) -> Self {
        Self::of(
            "data".into(),
            ValueType::Unsigned { bits: width },
            "The contents",
            Source::Contents,
        )
        .array(size)
    }

    #[must_use]
    pub fn array(self, length: u32) -> Self {
        Self {
            length: Some(length),
            ..self
        }
    }

    #[must_use]
    pub fn unit(self, unit: impl Into<String>) -> Self {
        Self {
            unit: unit.into(),
            ..self
        }
    }

    /// Declares bounds that the model never passes, in the variable's unit. Give an infinite one for an open end.
    #[must_use]
    pub fn range(self, min: f64, max: f64) -> Self {
        Self {
            range: Some(min..=max),
            ..self
        }
    }

    /// For a variable that only repeats what comes to an input port. While that is spliced, a starting state must set
    /// the port's source instead.
    #[must_use]
    pub fn copy_of(mut self, port: impl Into<String>) -> Self {
        self.starting.copied_port = Some(port.into());
        self
    }

    #[must_use]
    pub fn fault_switch(mut self) -> Self {
        self.starting.is_fault_switch = true;
        self
    }

    /// Lets the variable be poked. `poke` gets only values that fit the type.
    #[must_use]
    pub fn writable<E: Element>(
        mut self,
        poke: impl Fn(&mut E, At, Value) + Send + Sync + 'static,
    ) -> Self {
        if let Source::Element { set, .. } = &mut self.source {
            *set = Some(Arc::new(move |element, at, value| {
                poke(
                    (element as &mut dyn Any).downcast_mut().expect(OWN_ELEMENT),
                    at,
                    value,
                );
            }));
        }
        self
    }

    /// For a value that moves steadily between its element's events: its change in a second, from which
    /// monitors work out when it crosses a threshold.
    #[must_use]
    pub fn moving<E: Element>(
        mut self,
        per_second: impl Fn(&E, At) -> f64 + Send + Sync + 'static,
    ) -> Self {
        if let Source::Element { rate, .. } = &mut self.source {
            *rate = Some(getter(per_second));
        }
        self
    }

    /// For a value, such as a counter's, that changes between its element's events.
    #[must_use]
    pub fn drifting(self) -> Self {
        Self {
            drifts: true,
            ..self
        }
    }

    /// The item at `index`, or all of an array's.
    #[inline]
    pub(super) fn gather(&self, index: Option<u32>, item: impl Fn(usize) -> Value) -> Value {
        match (index, self.length) {
            (None, Some(length)) => Value::List((0..length as usize).map(item).collect()),
            (index, _) => item(index.unwrap_or(0) as usize),
        }
    }

    /// Whether it has a rate, given by [`Variable::moving`].
    pub fn can_move(&self) -> bool {
        matches!(self.source, Source::Element { rate: Some(_), .. })
    }

    /// Whether it is the contents of a memory.
    pub fn is_contents(&self) -> bool {
        matches!(self.source, Source::Contents)
    }

    /// Whether it is one of those by which any element is failed or switched off.
    pub fn is_health(&self) -> bool {
        matches!(self.source, Source::Health(_))
    }

    pub fn is_writable(&self) -> bool {
        !matches!(self.source, Source::Element { set: None, .. })
    }
}

/// A path, resolved once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Handle {
    pub(super) element: ElementId,
    pub(super) variable: usize,
    /// `None` for a scalar, and for the whole of an array.
    pub(super) index: Option<u32>,
}

impl Handle {
    pub fn element(self) -> ElementId {
        self.element
    }

    /// The item that it names, if it names one of an array.
    pub fn index(self) -> Option<u32> {
        self.index
    }

    /// The variable of which it may name one item.
    pub fn whole(self) -> Self {
        Self {
            index: None,
            ..self
        }
    }
}
