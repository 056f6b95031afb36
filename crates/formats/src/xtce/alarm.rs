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
    pub patience: Patience,
}

/// The values in a row that it takes to raise an alarm, and to clear it.
#[derive(Clone, Copy)]
pub struct Patience {
    pub to_raise: u32,
    pub to_clear: u32,
}

/// What one parameter's last values have come to.
#[derive(Clone, Default)]
pub struct Watch {
    violations: u32,
    /// The level, and the good values that it still takes to clear it.
    raised: Option<(&'static str, u32)>,
}

impl Watch {
    /// Takes in a value's own level, and gives that of the alarm.
    pub fn see(&mut self, found: Option<(&'static str, Patience)>) -> Option<&'static str> {
        self.violations = if found.is_some() {
            self.violations.saturating_add(1)
        } else {
            0
        };
        self.raised = match found {
            Some((level, patience))
                if self.violations >= patience.to_raise || self.raised.is_some() =>
            {
                Some((level, patience.to_clear))
            }
            _ => self
                .raised
                .filter(|(_, left)| *left > 1)
                .map(|(level, left)| (level, left - 1)),
        };
        self.raised.map(|(level, _)| level)
    }
}

impl Alarms {
    /// The level that a value is at.
    pub fn level(&self, value: &Value, known: &Known) -> Option<(usize, Patience)> {
        let (_, alarm) = self
            .0
            .iter()
            .find(|(context, _)| context.as_ref().is_none_or(|it| known.holds(it)))?;
        let of_label = |label: &str| {
            alarm
                .labels
                .iter()
                .find(|(listed, _)| listed == label)
                .map_or(alarm.other_labels, |(_, level)| *level)
        };
        let level = if let Value::Label(label) = value {
            of_label(label)
        } else if let (Value::Boolean(_, word), []) = (value, &*alarm.ranges) {
            of_label(word)
        } else if alarm.ranges.is_empty() {
            // XTCE 1.2, `defaultAlarmLevel`: a code that has no label matches no enumeration alarm.
            alarm.other_labels
        } else {
            let number = value.number()?;
            let broken = alarm
                .ranges
                .iter()
                .filter(|(_, range, is_inside)| range.contains(number) == *is_inside);
            broken.map(|(level, ..)| *level).max()
        };
        Some((level?, alarm.patience))
    }
}
