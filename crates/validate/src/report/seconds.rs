//! The times in a report, which are exact to the nanosecond and are shown as seconds.
//!
//! *Time zero* is the instant at which the sequences start, after the craft's boot.

use std::fmt;

use flatsat_base::time::SECOND;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A time from time zero, or a length of time. JSON has it as a number of seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(with = "f64", description = "Seconds from time zero.")
)]
pub struct Seconds {
    /// The exact value. It is negative before time zero.
    pub nanoseconds: i64,
}

impl Seconds {
    /// The time that is this many nanoseconds after time zero.
    pub fn from_nanos(nanoseconds: i64) -> Self {
        Self { nanoseconds }
    }

    /// The number of seconds.
    pub fn as_f64(self) -> f64 {
        self.nanoseconds as f64 / SECOND as f64
    }
}

/// Writes the number of seconds with three decimals, and no unit.
impl fmt::Display for Seconds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{:.3}", self.as_f64()))
    }
}

impl Serialize for Seconds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.serialize_f64(self.as_f64())
        } else {
            // A checkpoint keeps every nanosecond.
            serializer.serialize_i64(self.nanoseconds)
        }
    }
}

/// Reads the form that a checkpoint has.
impl<'de> Deserialize<'de> for Seconds {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        i64::deserialize(deserializer).map(Self::from_nanos)
    }
}
