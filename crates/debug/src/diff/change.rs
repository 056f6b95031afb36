//! A change in one of the two crafts of a comparison: a new value, a write to memory, or a message.
//!
//! `flatsat diff` runs two crafts side by side, and pairs their changes. A *path* is the name of a
//! variable, a memory or a port that is compared. *Time zero* is the instant at which the sequence
//! starts, after the craft's boot.

use flatsat_kernel::{Cause, Value};

/// The relative difference that rounding may cause between two calculations of a moving value. A
/// *moving* value is one that changes at a steady rate between events, such as an angle in a slew.
pub const ROUNDING: f64 = 1e-9;

/// What has changed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    /// The position of its path in the list of compared paths.
    pub path_index: usize,
    /// The item of an array, or the address in a memory. It is 0 for anything else.
    pub item: u32,
}

#[derive(Clone)]
pub struct Change {
    /// Nanoseconds from time zero.
    pub time: i64,
    pub key: Key,
    /// The new value, or a message as text.
    pub value: Value,
    /// For a steadily moving value, its change per second from now on.
    pub rate: f64,
    /// The greater of the absolute values of `rate` and of the rate before this change. It bounds
    /// how far the value can move within the time by which two paired changes may differ.
    pub speed: f64,
    /// What made the change. It is known at once for a write or a message. For a variable it is
    /// `None`, and is looked up in the craft's past if the report needs it.
    pub cause: Option<Cause>,
}

impl Change {
    /// A change to a value that does not move.
    pub fn new(time: i64, key: Key, value: Value, cause: Option<Cause>) -> Self {
        Self {
            time,
            key,
            value,
            rate: 0.0,
            speed: 0.0,
            cause,
        }
    }
}

/// The items of an array, or any other value as its own only item.
pub fn items(value: &Value) -> &[Value] {
    match value {
        Value::List(items) => items,
        single => std::slice::from_ref(single),
    }
}
