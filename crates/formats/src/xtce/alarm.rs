//! The alarms that an XTCE dictionary sets on telemetry.
//!
//! A value that breaks a limit is a *violation*. An alarm is raised only after enough violations in
//! a row, and cleared only after enough good values in a row.
//!
//! XTCE is the XML format that describes a mission's telemetry packets and commands. A *label* is
//! the name of an enumeration's value, and its *code* is the number that is sent. An *aggregate* is
//! a struct. A type can have several alarms, each with a *context*, which is the condition under
//! which that alarm applies.

use flatsat_base::Error;

use super::known::KnownValues;
use super::model::{Interval, Shape, Type};
use super::value::{Field, Value};

/// How bad a value is, from the least severe.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// The value is outside its type's valid ranges, so its limits are not checked.
    Invalid,
    Watch,
    Warning,
    Distress,
    Critical,
    Severe,
}

impl Level {
    /// The level that a dictionary names, in either case.
    pub fn from_name(name: &str) -> Option<Self> {
        let levels = [
            Self::Watch,
            Self::Warning,
            Self::Distress,
            Self::Critical,
            Self::Severe,
        ];
        levels
            .into_iter()
            .find(|level| level.name().eq_ignore_ascii_case(name))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Invalid => "invalid",
            Self::Watch => "watch",
            Self::Warning => "warning",
            Self::Distress => "distress",
            Self::Critical => "critical",
            Self::Severe => "severe",
        }
    }
}

/// The limits of one type, in one context. A level of `None` is normal.
pub struct Alarm {
    pub ranges: Vec<AlarmRange>,
    /// The level of each label that the dictionary lists.
    pub label_levels: Vec<(String, Option<Level>)>,
    /// The level of any other label, and of a code that has no label.
    pub default_level: Option<Level>,
    pub persistence: Persistence,
}

pub struct AlarmRange {
    pub level: Level,
    pub interval: Interval,
    /// If this is true, the values inside the interval are violations. Otherwise the values outside
    /// it are.
    pub is_violated_inside: bool,
}

/// How many values in a row it takes to raise an alarm, and to clear it.
#[derive(Clone, Copy)]
pub struct Persistence {
    pub to_raise: u32,
    pub to_clear: u32,
}

/// One value that breaks a limit.
#[derive(Clone, Copy)]
pub struct Violation {
    level: Level,
    persistence: Persistence,
}

impl Alarm {
    fn level_of(&self, value: &Value) -> Option<Level> {
        match value {
            Value::Label(label) => self.level_of_label(label),
            Value::Boolean(_, word) if self.ranges.is_empty() => self.level_of_label(word),
            // XTCE 1.2, `defaultAlarmLevel`: a code that has no label matches no enumeration alarm.
            _ if self.ranges.is_empty() => self.default_level,
            _ => {
                let number = value.number()?;
                let violated = self
                    .ranges
                    .iter()
                    .filter(|range| range.interval.contains(number) == range.is_violated_inside);
                violated.map(|range| range.level).max()
            }
        }
    }

    fn level_of_label(&self, label: &str) -> Option<Level> {
        match self.label_levels.iter().find(|(listed, _)| listed == label) {
            Some((_, level)) => *level,
            None => self.default_level,
        }
    }
}

/// Finds the worst violation in a field, or among its items and members. It fails if the field
/// needs an alarm whose definition in the dictionary is faulty.
pub fn worst_violation<'dict>(
    value_type: &'dict Type,
    field: &Field,
    known: &KnownValues,
) -> Result<Option<Violation>, &'dict Error> {
    let mut worst = None;
    let mut check_part = |part_type: &'dict Type, part: &Field| {
        let violation = worst_violation(part_type, part, known)?;
        worst = std::cmp::max_by_key(worst, violation, |found| found.map(|found| found.level));
        Ok::<(), &Error>(())
    };
    match (&value_type.shape, &field.value) {
        (Shape::Aggregate(members), Value::Record(fields)) => {
            for (member, (_, field)) in members.iter().zip(fields) {
                check_part(&member.value_type, field)?;
            }
        }
        (Shape::Array(array), Value::List(items)) => {
            for item in items {
                check_part(&array.item_type, item)?;
            }
        }
        (_, Value::List(repetitions)) => {
            for repetition in repetitions {
                check_part(value_type, repetition)?;
            }
        }
        _ => return scalar_violation(value_type, field, known),
    }
    Ok(worst)
}

fn scalar_violation<'dict>(
    value_type: &'dict Type,
    field: &Field,
    known: &KnownValues,
) -> Result<Option<Violation>, &'dict Error> {
    if !value_type.is_valid(field) {
        let at_once = Persistence {
            to_raise: 1,
            to_clear: 1,
        };
        return Ok(Some(Violation {
            level: Level::Invalid,
            persistence: at_once,
        }));
    }
    let Some(alarms) = &value_type.alarms else {
        return Ok(None);
    };
    let Some(alarm) = known.choose(alarms.as_ref()?) else {
        return Ok(None);
    };
    let level = alarm.level_of(&field.value);
    Ok(level.map(|level| Violation {
        level,
        persistence: alarm.persistence,
    }))
}

/// Follows the values of one parameter, to tell when its alarm is raised and cleared.
#[derive(Clone, Default)]
pub struct AlarmState {
    violations_in_a_row: u32,
    raised_level: Option<Level>,
    /// How many more good values it takes to clear the alarm that is raised.
    good_values_needed: u32,
}

impl AlarmState {
    /// Takes in the next value's violation, if it has one. Gives the level of the alarm after it.
    pub fn update(&mut self, violation: Option<Violation>) -> Option<Level> {
        if let Some(Violation { level, persistence }) = violation {
            self.violations_in_a_row = self.violations_in_a_row.saturating_add(1);
            if self.raised_level.is_some() || self.violations_in_a_row >= persistence.to_raise {
                self.raised_level = Some(level);
                self.good_values_needed = persistence.to_clear;
            }
        } else {
            self.violations_in_a_row = 0;
            self.good_values_needed = self.good_values_needed.saturating_sub(1);
            if self.good_values_needed == 0 {
                self.raised_level = None;
            }
        }
        self.raised_level
    }
}
