//! Reads the alarms of an XTCE type: the ranges or labels that put a value at each level.
//!
//! XTCE is the XML format that describes a mission's telemetry packets and commands. An *alarm* is
//! a set of limits on a telemetry value, and its *levels* run from watch to severe. A *context*
//! alarm applies only while its condition holds. A [`TypeChain`] is a type's element with those of
//! the types that it inherits from. The methods here extend [`Reader`], which holds the parsed XML
//! and an index of its named definitions.

use flatsat_base::Result;

use super::types::TypeChain;
use super::{DESCRIPTIONS, Reader};
use crate::text::shown;
use crate::xml::{Node, child, items, tag};
use crate::xtce::alarm::{Alarm, AlarmRange, Level, Persistence};
use crate::xtce::model::Contextual;

const ALARM_PARTS: &[&str] = &["ContextMatch", "StaticAlarmRanges", "EnumerationAlarmList"];

impl<'a> Reader<'a> {
    /// Reads a type's alarms, with the default one last. It gives `None` if the type has none.
    pub(super) fn alarms(&self, chain: &TypeChain<'a>) -> Option<Result<Vec<Contextual<Alarm>>>> {
        chain.any_child(&["DefaultAlarm", "ContextAlarmList"])?;
        let nodes = chain
            .items("ContextAlarmList")
            .chain(chain.child("DefaultAlarm"));
        let alarms = nodes.map(|node| {
            Ok(Contextual {
                context: self.optional_condition(node, "ContextMatch")?,
                value: self.alarm(node)?,
            })
        });
        Some(alarms.collect())
    }

    fn alarm(&self, node: Node<'a>) -> Result<Alarm> {
        self.xml.allow_only(node, &[DESCRIPTIONS, ALARM_PARTS])?;
        // XTCE 1.2, `AlarmType`: without `minConformance`, it takes as many values to clear an
        // alarm as to raise it.
        let to_raise = self
            .xml
            .optional_number(node, "minViolations")?
            .unwrap_or(1);
        let to_clear = self
            .xml
            .optional_number(node, "minConformance")?
            .unwrap_or(to_raise);
        let default_level = node.attribute("defaultAlarmLevel").unwrap_or("normal");
        Ok(Alarm {
            ranges: self.alarm_ranges(node)?,
            label_levels: self.label_levels(node)?,
            default_level: self.level(node, default_level)?,
            persistence: Persistence { to_raise, to_clear },
        })
    }

    /// Each range's element is named for its level, as in `<WarningRange>`.
    fn alarm_ranges(&self, alarm: Node<'a>) -> Result<Vec<AlarmRange>> {
        let range_form =
            child(alarm, "StaticAlarmRanges").and_then(|list| list.attribute("rangeForm"));
        let mut ranges = Vec::new();
        for node in items(alarm, "StaticAlarmRanges") {
            if DESCRIPTIONS.contains(&tag(node)) {
                continue;
            }
            let level = self.level(node, tag(node).trim_end_matches("Range"))?;
            ranges.push(AlarmRange {
                // A value that violates a `<NormalRange>` gets the lowest level.
                level: level.unwrap_or(Level::Watch),
                interval: self.interval(node)?,
                is_violated_inside: range_form == Some("inside"),
            });
        }
        Ok(ranges)
    }

    fn label_levels(&self, alarm: Node<'a>) -> Result<Vec<(String, Option<Level>)>> {
        let mut label_levels = Vec::new();
        for node in items(alarm, "EnumerationAlarmList") {
            let label = match node.attribute("enumerationValue") {
                Some(label) => label,
                None => self.xml.required_attribute(node, "enumerationLabel")?,
            };
            let level = self.level(node, self.xml.required_attribute(node, "alarmLevel")?)?;
            label_levels.push((label.into(), level));
        }
        Ok(label_levels)
    }

    /// The level that `node` names. `normal` gives `None`.
    fn level(&self, node: Node, name: &str) -> Result<Option<Level>> {
        let level = Level::from_name(name);
        if level.is_none() && name != "normal" {
            return Err(self
                .xml
                .error(node, format!("`{}` is no level of alarm", shown(name))));
        }
        Ok(level)
    }
}
