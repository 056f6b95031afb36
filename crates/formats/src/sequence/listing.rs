//! A sequence's steps as text, in SeqN's notation whatever the format, and as JSON.

use std::fmt;

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::argument::Quoted;
use super::tag::Tag;
use super::{Format, Kind, Sequence, Step};
use crate::text::printable;

impl fmt::Display for Sequence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let format = match self.format {
            Format::SeqN => "SeqN",
            Format::SeqJson => "SeqJSON",
            Format::FPrime => "F Prime",
        };
        let count = self.steps.iter().filter(|step| !is_directive(step)).count();
        writeln!(
            f,
            "{}: {format}, {count} step{}",
            printable(&self.id),
            if count == 1 { "" } else { "s" }
        )?;
        self.steps
            .iter()
            .try_for_each(|step| write_step(f, step, ""))
    }
}

fn is_directive(step: &Step) -> bool {
    matches!(step.kind, Kind::Directive)
}

fn write_step(f: &mut fmt::Formatter<'_>, step: &Step, indent: &str) -> fmt::Result {
    let tag: &dyn fmt::Display = if is_directive(step) && step.tag == Tag::Missing {
        &""
    } else {
        &step.tag
    };
    write!(f, "{:>6}  {tag:<22}  {indent}", step.line)?;
    let name = Quoted(&step.name);
    match step.kind {
        Kind::Command | Kind::Assignment(_) | Kind::Directive => {
            f.write_str(&printable(&step.name))
        }
        Kind::Activate(_) => write!(f, "@ACTIVATE({name})"),
        Kind::Load(_) => write!(f, "@LOAD({name})"),
        Kind::GroundBlock => write!(f, "@GROUND_BLOCK({name})"),
        Kind::GroundEvent => write!(f, "@GROUND_EVENT({name})"),
        Kind::Note => write!(f, "@NOTE({name})"),
        Kind::Request(_) => write!(f, "@REQUEST_BEGIN({name})"),
    }?;
    step.args
        .iter()
        .try_for_each(|argument| write!(f, " {argument}"))?;
    if let Kind::Assignment(variable) = &step.kind {
        write!(f, " -> {}", printable(variable))?;
    }
    writeln!(f)?;
    match &step.kind {
        Kind::Request(steps) => steps.iter().try_for_each(|step| write_step(f, step, "  ")),
        _ => Ok(()),
    }
}

impl Serialize for Sequence {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (directives, steps): (Vec<_>, Vec<_>) =
            self.steps.iter().partition(|step| is_directive(step));
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("id", &self.id)?;
        map.serialize_entry("steps", &steps)?;
        if !directives.is_empty() {
            map.serialize_entry("directives", &directives)?;
        }
        map.end()
    }
}

impl Serialize for Step {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let is_immediate = self.tag == Tag::Immediate;
        let (kind, name_key) = match self.kind {
            Kind::Command | Kind::Assignment(_) => ("command", "stem"),
            Kind::Activate(_) => (
                if is_immediate {
                    "immediate_activate"
                } else {
                    "activate"
                },
                "sequence",
            ),
            Kind::Load(_) => (
                if is_immediate {
                    "immediate_load"
                } else {
                    "load"
                },
                "sequence",
            ),
            Kind::GroundBlock => ("ground_block", "name"),
            Kind::GroundEvent => ("ground_event", "name"),
            Kind::Note => ("note", "string_arg"),
            Kind::Request(_) => ("request", "name"),
            Kind::Directive => ("directive", "name"),
        };
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("type", kind)?;
        map.serialize_entry("line", &self.line)?;
        map.serialize_entry(name_key, &*self.name)?;
        map.serialize_entry("args", &self.args)?;
        map.serialize_entry("time", &Time::of(&self.tag))?;
        match self.tag {
            Tag::Immediate => map.serialize_entry("section", "immediate")?,
            Tag::Hardware => map.serialize_entry("section", "hardware")?,
            _ => {}
        }
        match &self.kind {
            Kind::Assignment(variable) => map.serialize_entry("return_assign_to", variable)?,
            Kind::Request(steps) => map.serialize_entry("steps", steps)?,
            _ => {}
        }
        map.end()
    }
}

#[derive(serde::Serialize)]
struct Time<'a> {
    from: &'static str,
    nanoseconds: i128,
    #[serde(skip_serializing_if = "Option::is_none")]
    ground_epoch: Option<&'a str>,
}

impl<'a> Time<'a> {
    fn of(tag: &'a Tag) -> Option<Self> {
        let (from, nanoseconds, ground_epoch) = match tag {
            Tag::Missing | Tag::Immediate | Tag::Hardware => return None,
            Tag::Absolute(date) => ("absolute", date.posix_nanoseconds(), None),
            Tag::PreviousStart(wait) => ("previous_start", (*wait).into(), None),
            Tag::PreviousEnd(wait) => ("previous_end", (*wait).into(), None),
            Tag::Epoch(offset) => ("epoch", (*offset).into(), None),
            Tag::Block(offset) => ("block", (*offset).into(), None),
            Tag::Ground(epoch) => ("epoch", epoch.1.into(), Some(&*epoch.0)),
        };
        Some(Self {
            from,
            nanoseconds,
            ground_epoch,
        })
    }
}
