//! Lists the steps of a sequence: as text in SeqN's notation, whatever the file's format, and as
//! JSON.
//!
//! SeqN is the usual text format of sequences, and SeqJSON its form in JSON. A *directive* is a
//! SeqN word that begins with `@`, and a step's *time tag* says when the step is due. A *request*
//! is a named group of steps.

use std::fmt;

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::argument::quoted;
use super::time_tag::TimeTag;
use super::{Format, Sequence, Step, StepKind};
use crate::text::{counted, printable};

impl fmt::Display for Sequence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let format = match self.format {
            Format::SeqN => "SeqN",
            Format::SeqJson => "SeqJSON",
            Format::FPrime => "F Prime",
        };
        let step_count = self
            .steps
            .iter()
            .filter(|step| !is_unknown_directive(step))
            .count();
        writeln!(
            f,
            "{}: {format}, {}",
            printable(&self.id),
            counted(step_count, "step")
        )?;
        for step in &self.steps {
            write_step(f, step, "")?;
        }
        Ok(())
    }
}

fn is_unknown_directive(step: &Step) -> bool {
    matches!(step.kind, StepKind::UnknownDirective)
}

fn write_step(f: &mut fmt::Formatter<'_>, step: &Step, indent: &str) -> fmt::Result {
    // An unknown directive may need no time tag, so the listing does not say that its tag is
    // missing.
    let tag: &dyn fmt::Display = if is_unknown_directive(step) && step.tag == TimeTag::Missing {
        &""
    } else {
        &step.tag
    };
    write!(f, "{:>6}  {tag:<22}  {indent}", step.line)?;
    match directive_for(&step.kind) {
        Some(directive) => write!(f, "{directive}({})", quoted(&step.name))?,
        None => f.write_str(&printable(&step.name))?,
    }
    for argument in &step.args {
        write!(f, " {argument}")?;
    }
    if let StepKind::Assignment(variable) = &step.kind {
        write!(f, " -> {}", printable(variable))?;
    }
    writeln!(f)?;
    if let StepKind::Request(inner_steps) = &step.kind {
        for inner_step in inner_steps {
            write_step(f, inner_step, "  ")?;
        }
    }
    Ok(())
}

/// The SeqN directive with which a kind of step is written, if it needs one before its name.
fn directive_for(kind: &StepKind) -> Option<&'static str> {
    match kind {
        StepKind::Command | StepKind::Assignment(_) | StepKind::UnknownDirective => None,
        StepKind::Activate(_) => Some("@ACTIVATE"),
        StepKind::Load(_) => Some("@LOAD"),
        StepKind::GroundBlock => Some("@GROUND_BLOCK"),
        StepKind::GroundEvent => Some("@GROUND_EVENT"),
        StepKind::Note => Some("@NOTE"),
        StepKind::Request(_) => Some("@REQUEST_BEGIN"),
    }
}

impl Serialize for Sequence {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (directives, steps): (Vec<_>, Vec<_>) = self
            .steps
            .iter()
            .partition(|step| is_unknown_directive(step));
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("id", &self.id)?;
        map.serialize_entry("steps", &steps)?;
        if !directives.is_empty() {
            map.serialize_entry("directives", &directives)?;
        }
        map.end()
    }
}

/// The listing uses SeqJSON's words for a step's type, and for the key that holds its name.
impl Serialize for Step {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let is_immediate = self.tag == TimeTag::Immediate;
        let step_type = match self.kind {
            StepKind::Command | StepKind::Assignment(_) => "command",
            StepKind::Activate(_) if is_immediate => "immediate_activate",
            StepKind::Activate(_) => "activate",
            StepKind::Load(_) if is_immediate => "immediate_load",
            StepKind::Load(_) => "load",
            StepKind::GroundBlock => "ground_block",
            StepKind::GroundEvent => "ground_event",
            StepKind::Note => "note",
            StepKind::Request(_) => "request",
            StepKind::UnknownDirective => "directive",
        };
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("type", step_type)?;
        map.serialize_entry("line", &self.line)?;
        map.serialize_entry(self.kind.name_key(), &*self.name)?;
        map.serialize_entry("args", &self.args)?;
        map.serialize_entry("time", &JsonTime::of(&self.tag))?;
        match self.tag {
            TimeTag::Immediate => map.serialize_entry("section", "immediate")?,
            TimeTag::Hardware => map.serialize_entry("section", "hardware")?,
            _ => {}
        }
        match &self.kind {
            StepKind::Assignment(variable) => map.serialize_entry("return_assign_to", variable)?,
            StepKind::Request(inner_steps) => map.serialize_entry("steps", inner_steps)?,
            _ => {}
        }
        map.end()
    }
}

/// A time tag as the listing in JSON has it.
#[derive(serde::Serialize)]
struct JsonTime<'a> {
    /// What the time counts from. An absolute time counts from 1970, as POSIX time does.
    from: &'static str,
    nanoseconds: i128,
    #[serde(skip_serializing_if = "Option::is_none")]
    ground_epoch: Option<&'a str>,
}

impl<'a> JsonTime<'a> {
    fn of(tag: &'a TimeTag) -> Option<Self> {
        let (from, nanoseconds) = match tag {
            TimeTag::Missing | TimeTag::Immediate | TimeTag::Hardware => return None,
            TimeTag::Absolute(date) => ("absolute", date.posix_nanoseconds()),
            TimeTag::PreviousStart(wait) => ("previous_start", i128::from(*wait)),
            TimeTag::PreviousEnd(wait) => ("previous_end", i128::from(*wait)),
            TimeTag::Epoch(offset) => ("epoch", i128::from(*offset)),
            // A `block` time counts from the start of the sequence.
            TimeTag::Block(offset) => ("block", i128::from(*offset)),
            TimeTag::Ground(time) => ("epoch", i128::from(time.offset)),
        };
        let ground_epoch = match tag {
            TimeTag::Ground(time) => Some(&*time.epoch_name),
            _ => None,
        };
        Some(Self {
            from,
            nanoseconds,
            ground_epoch,
        })
    }
}
