//! Variables: the state that an element shows to scripts, monitors and loggers.
//!
//! To **peek** a variable is to read it without disturbing the craft. To **poke** it is to set it
//! from outside the craft.

use std::any::Any;
use std::ops::RangeInclusive;
use std::sync::Arc;

use flatsat_base::Result;
use flatsat_base::time::Nanos;

use crate::element::{Element, ElementId};
use crate::health::HealthField;
use crate::value::{Value, ValueType};

/// The most items that a peek of a whole array gives. As a list, the whole of a large memory would
/// take tens of gigabytes.
pub(crate) const MAX_LIST_ITEMS: u32 = 1 << 24;

/// Tells a variable's accessor which item is meant, and at which instant.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct At {
    /// The item's index. It is 0 unless the variable is an array.
    pub index: usize,
    /// The instant of the access.
    pub now: Nanos,
}

pub(crate) type Getter<T> = Arc<dyn Fn(&dyn Element, At) -> T + Send + Sync>;
pub(crate) type Setter = Arc<dyn Fn(&mut dyn Element, At, Value) + Send + Sync>;

/// A function that completes a starting state: the values that a user sets before a command
/// sequence is run. It takes a variable's starting value and the paths of all the variables that
/// the user has set. It gives the other paths and values that must be set to agree with that value.
pub type Implication = Arc<dyn Fn(Value, &[String]) -> Result<Vec<(String, Value)>> + Send + Sync>;

/// How a variable takes part in a starting state: the values that a user sets before a command
/// sequence is run.
#[derive(Clone, Default)]
pub struct StartingRules {
    /// The input port whose value the variable only repeats. See [`Variable::copy_of`].
    pub copied_port: Option<String>,
    /// Whether the variable is poked only to inject a fault, and is no ordinary state.
    pub is_fault_switch: bool,
    /// How far, besides rounding, the element may adjust a value that is poked.
    pub tolerance: f64,
    /// What else must be set along with the variable.
    pub implication: Option<Implication>,
}

/// What becomes of a processor's variable in a *batch*: a run of instructions of which the kernel
/// is not told one by one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum InBatches {
    /// Nothing is known, so a processor runs one instruction at a time while this is watched.
    MayChange,
    Unchanged,
    /// It is the register with this number, and a batch can be told to stop when it changes.
    Register(u16),
}

/// A variable as its element declares it.
#[derive(Clone)]
#[non_exhaustive]
pub struct Variable {
    /// The part of the variable's path after its element's name.
    pub name: String,
    /// A line that tells users what the variable means.
    pub help: String,
    /// The type of the variable, or of each item of an array.
    pub value_type: ValueType,
    /// The physical unit. It is empty where there is none.
    pub unit: String,
    /// The number of items, if the variable is an array.
    pub length: Option<u32>,
    /// The bounds of the value, where its type alone does not give them. An end may be infinite.
    pub range: Option<RangeInclusive<f64>>,
    /// Whether the value can change with no event, so that only sampling sees all of its changes.
    pub drifts: bool,
    /// How the variable takes part in a starting state.
    pub starting: Box<StartingRules>,
    pub(crate) source: Source,
    pub(crate) in_batches: InBatches,
}

/// Where a variable's value comes from.
#[derive(Clone)]
pub(crate) enum Source {
    /// The contents of a memory, which the cell holds.
    Contents,
    /// The element's health, which the kernel keeps.
    Health(HealthField),
    /// The element itself.
    Element {
        get: Getter<Value>,
        rate: Option<Getter<f64>>,
        set: Option<Setter>,
    },
}

const WRONG_ELEMENT: &str = "a variable belongs to the element that declared it";

fn getter<E: Element, T>(get: impl Fn(&E, At) -> T + Send + Sync + 'static) -> Getter<T> {
    Arc::new(move |element, at| {
        let element = (element as &dyn Any).downcast_ref().expect(WRONG_ELEMENT);
        get(element, at)
    })
}

impl Variable {
    /// A variable that can be read. `get` must give its value at exactly [`At::now`].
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
        Self::with_source(name.into(), value_type, &help.into(), source)
    }

    pub(crate) fn with_source(
        name: String,
        value_type: ValueType,
        help: &str,
        source: Source,
    ) -> Self {
        Self {
            name,
            help: help.into(),
            value_type,
            unit: String::new(),
            length: None,
            range: None,
            drifts: false,
            starting: Box::default(),
            in_batches: InBatches::MayChange,
            source,
        }
    }

    /// The variable `data` of a memory that has `size` addresses, each of so many `bits`.
    pub(crate) fn contents(size: u32, bits: u8) -> Self {
        let value_type = ValueType::Unsigned { bits };
        Self::with_source(
            "data".into(),
            value_type,
            "The memory's contents",
            Source::Contents,
        )
        .array(size)
    }

    /// Makes the variable an array. Its accessors are told the item in [`At::index`].
    #[must_use]
    pub fn array(self, length: u32) -> Self {
        Self {
            length: Some(length),
            ..self
        }
    }

    /// Gives the variable a physical unit.
    #[must_use]
    pub fn unit(self, unit: impl Into<String>) -> Self {
        Self {
            unit: unit.into(),
            ..self
        }
    }

    /// Declares bounds that the model never passes. Give an infinite bound for an open end.
    #[must_use]
    pub fn range(self, min: f64, max: f64) -> Self {
        Self {
            range: Some(min..=max),
            ..self
        }
    }

    /// Says that the variable only repeats what comes to an input port. While that port is
    /// connected, a starting state must set the value at the other end of the connection instead.
    #[must_use]
    pub fn copy_of(mut self, port: impl Into<String>) -> Self {
        self.starting.copied_port = Some(port.into());
        self
    }

    /// Says that the variable is poked only to inject a fault, so no starting state includes it.
    #[must_use]
    pub fn fault_switch(mut self) -> Self {
        self.starting.is_fault_switch = true;
        self
    }

    /// Lets the variable be poked. `poke` is given only values that fit the type.
    #[must_use]
    pub fn writable<E: Element>(
        mut self,
        poke: impl Fn(&mut E, At, Value) + Send + Sync + 'static,
    ) -> Self {
        if let Source::Element { set, .. } = &mut self.source {
            *set = Some(Arc::new(move |element, at, value| {
                let element = (element as &mut dyn Any)
                    .downcast_mut()
                    .expect(WRONG_ELEMENT);
                poke(element, at, value);
            }));
        }
        self
    }

    /// Says that the value moves steadily between its element's events. From its change
    /// `per_second`, monitors work out when it crosses a threshold.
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

    /// Says that the value changes between its element's events, as a free-running counter does.
    #[must_use]
    pub fn drifting(self) -> Self {
        Self {
            drifts: true,
            ..self
        }
    }

    /// Says that a processor's variable is the register that has this `number` in a
    /// [`Bound`](flatsat_cpu_common::instruments::Bound). The items of an array have the numbers
    /// from there on. The processor then keeps running in batches while the variable is watched.
    #[must_use]
    pub fn register(self, number: usize) -> Self {
        Self {
            in_batches: InBatches::Register(number as u16),
            ..self
        }
    }

    /// Says that a processor's variable changes only outside its batches: by a message, a timer, or
    /// an instruction that is run alone. The processor then keeps running in batches while the
    /// variable is watched.
    #[must_use]
    pub fn unchanged_in_batches(self) -> Self {
        Self {
            in_batches: InBatches::Unchanged,
            ..self
        }
    }

    /// Uses `item` to read the item at `index`, or to read a whole array into a list.
    #[inline]
    pub(crate) fn collect(&self, index: Option<u32>, item: impl Fn(usize) -> Value) -> Value {
        match (index, self.length) {
            (None, Some(length)) => {
                let count = length.min(MAX_LIST_ITEMS) as usize;
                Value::List((0..count).map(item).collect())
            }
            (index, _) => item(index.unwrap_or(0) as usize),
        }
    }

    /// Whether the variable has a rate, given by [`Variable::moving`].
    pub fn can_move(&self) -> bool {
        matches!(self.source, Source::Element { rate: Some(_), .. })
    }

    /// Whether the variable is the contents of a memory.
    pub fn is_contents(&self) -> bool {
        matches!(self.source, Source::Contents)
    }

    /// Whether the kernel added the variable, to fail the element or to switch it off.
    pub fn is_health(&self) -> bool {
        matches!(self.source, Source::Health(_))
    }

    /// Whether the variable can be poked.
    pub fn is_writable(&self) -> bool {
        !matches!(self.source, Source::Element { set: None, .. })
    }
}

/// The path of a variable, or of one item of an array, resolved once for quick use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Handle {
    pub(crate) element: ElementId,
    /// The variable's position among the element's variables.
    pub(crate) variable: usize,
    /// `None` for a scalar, and for the whole of an array.
    pub(crate) index: Option<u32>,
}

impl Handle {
    /// The element that has the variable.
    #[inline]
    pub fn element(self) -> ElementId {
        self.element
    }

    /// The index, if the handle names one item of an array.
    #[inline]
    pub fn index(self) -> Option<u32> {
        self.index
    }

    /// The handle of the whole variable, without any index.
    #[must_use]
    pub fn whole(self) -> Self {
        Self {
            index: None,
            ..self
        }
    }

    /// The index of the first item that the handle names.
    #[inline]
    pub(crate) fn first_index(self) -> usize {
        self.index.unwrap_or(0) as usize
    }
}
