//! The limits that a dictionary sets on telemetry.

use super::model::{Condition, Interval};
use super::value::{Known, Value};

/// From the least severe.
pub const LEVELS: [&str; 5] = ["watch", "warning", "distress", "critical", "severe"];

/// The first that has no context, or whose context holds, applies.
pub struct Alarms(pub Vec<(Option<Condition>, Alarm)>);

pub struct Alarm {
    /// Each level with its range, and whether the alarm is for values inside that.
    pub ranges: Vec<(usize, Interval, bool)>,
    /// A label with no level is normal.
    pub labels: Vec<(String, Option<usize>)>,
    pub other_labels: Option<usize>,
    /// Values in a row that it takes.
    pub least_violations: u32,
}

impl Alarms {
    /// The level that a value is at, and how many such values in a row make an alarm.
    pub fn level(&self, value: &Value, known: &Known) -> Option<(usize, u32)> {
        let (_, alarm) = self.0.iter().find(|(context, _)| context.as_ref().is_none_or(|it| known.holds(it)))?;
        let level = if let Value::Label(label) = value {
            alarm.labels.iter().find(|(own, _)| own == label).map_or(alarm.other_labels, |(_, level)| *level)
        } else {
            let number = value.number()?;
            let broken = alarm.ranges.iter().filter(|(_, range, is_inside)| range.contains(number) == *is_inside);
            broken.map(|(level, ..)| *level).max()
        };
        Some((level?, alarm.least_violations))
    }
}
