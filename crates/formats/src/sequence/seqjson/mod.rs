//! Reads SeqJSON, the JSON form of a SeqN sequence, and checks all that its schema 1.3.1 demands.
//!
//! The functions here report each fault to the [`Document`] and go on, so that one reading finds
//! them all. A function returns `None` when a fault has kept it from reading its value. Closing an
//! object reports each of its keys that has not been read.
//!
//! SeqN is JPL's text format of command sequences. A *step* is one item of a sequence, usually a
//! command, and its *tag* says when it is due. A *request* is a named group of steps. A step's
//! *models* are notes for planning tools, which are checked and dropped.

mod annotations;
mod document;
mod values;

use flatsat_base::Error;
use serde_json::Value as Json;

use self::document::{Document, Node, Object};
use super::builder::SequenceBuilder;
use super::time_tag::TimeTag;
use super::{Step, StepKind};

pub fn read(text: &str, builder: &mut SequenceBuilder) {
    let Some(mut document) = Document::open(text, builder) else {
        return;
    };
    let Some(mut root) = document.object(document.root(), "a sequence") else {
        return;
    };
    read_header(&mut document, &mut root);
    read_sections(&mut document, &mut root);
    document.close(root);
}

/// Reads the sequence's name, metadata and variables.
fn read_header<'a>(document: &mut Document<'a>, root: &mut Object<'a>) {
    if let Some(id) = document.required_string(root, "id") {
        document.builder.sequence.id = id;
    }
    if let Some(metadata) = document.required(root, "metadata") {
        // `lgo` is short for "load and go".
        let entries: Json = serde_json::from_str(metadata.text).unwrap_or_default();
        document.builder.sequence.starts_when_loaded = entries["lgo"] == true;
        annotations::check_metadata(document, metadata);
    }
    if let Some(parameters) = root.optional("parameters") {
        document.builder.sequence.parameters = annotations::read_variables(document, parameters);
    }
    if let Some(locals) = root.optional("locals") {
        annotations::read_variables(document, locals);
    }
}

/// The order of keys means nothing in JSON, so the sections are read in SeqN's order.
fn read_sections<'a>(document: &mut Document<'a>, root: &mut Object<'a>) {
    if let Some(steps) = root.optional("steps") {
        document.array(steps, read_timed_step);
    }
    if let Some(requests) = root.optional("requests") {
        document.array(requests, read_request);
    }
    if let Some(commands) = root.optional("immediate_commands") {
        document.array(commands, read_immediate_step);
    }
    if let Some(commands) = root.optional("hardware_commands") {
        document.array(commands, read_hardware_command);
    }
}

/// What has been read of a step before the keys that every step has.
struct PartialStep<'a> {
    /// It is `None` if the step's time was faulty.
    tag: Option<TimeTag>,
    kind: StepKind,
    args: Option<Node<'a>>,
}

fn read_timed_step<'a>(document: &mut Document<'a>, node: Node<'a>) -> Option<()> {
    const TYPES: [&str; 6] = [
        "command",
        "activate",
        "load",
        "ground_block",
        "ground_event",
        "note",
    ];
    let mut object = document.object(node, "a step")?;
    let time = document.required(&mut object, "time");
    let tag = time.and_then(|time| values::read_time(document, time));
    let kind = match document.required_type(&mut object, "step type", &TYPES)? {
        "activate" => StepKind::Activate(annotations::read_start_options(document, &mut object)),
        "load" => StepKind::Load(annotations::read_start_options(document, &mut object)),
        "ground_block" => StepKind::GroundBlock,
        "ground_event" => StepKind::GroundEvent,
        "note" => StepKind::Note,
        _ => match document.optional_string(&mut object, "return_assign_to") {
            Some(variable) => StepKind::Assignment(variable.into()),
            None => StepKind::Command,
        },
    };
    let args = take_arguments_and_models(document, &mut object, &kind);
    finish_step(document, object, PartialStep { tag, kind, args })
}

fn read_immediate_step<'a>(document: &mut Document<'a>, node: Node<'a>) -> Option<()> {
    const TYPES: [&str; 3] = ["immediate_command", "immediate_activate", "immediate_load"];
    let mut object = document.object(node, "an immediate command")?;
    let step_type = match object.optional("type") {
        Some(step_type) => document.choice(step_type, "immediate command type", &TYPES)?,
        None => "immediate_command",
    };
    let kind = match step_type {
        "immediate_activate" => {
            StepKind::Activate(annotations::read_start_options(document, &mut object))
        }
        "immediate_load" => StepKind::Load(annotations::read_start_options(document, &mut object)),
        _ => StepKind::Command,
    };
    let args = take_arguments_and_models(document, &mut object, &kind);
    let step = PartialStep {
        tag: Some(TimeTag::Immediate),
        kind,
        args,
    };
    finish_step(document, object, step)
}

/// Takes the keys that timed and immediate steps share. It checks the models, and gives the
/// arguments to be read later.
fn take_arguments_and_models<'a>(
    document: &mut Document<'a>,
    object: &mut Object<'a>,
    kind: &StepKind,
) -> Option<Node<'a>> {
    let args = match kind {
        StepKind::Command | StepKind::Assignment(_) => document.required(object, "args"),
        StepKind::Note => None,
        _ => object.optional("args"),
    };
    if let Some(models) = object.optional("models") {
        document.array(models, annotations::check_model);
    }
    args
}

fn read_hardware_command<'a>(document: &mut Document<'a>, node: Node<'a>) -> Option<()> {
    let object = document.object(node, "a hardware command")?;
    let step = PartialStep {
        tag: Some(TimeTag::Hardware),
        kind: StepKind::Command,
        args: None,
    };
    finish_step(document, object, step)
}

fn read_request<'a>(document: &mut Document<'a>, node: Node<'a>) -> Option<()> {
    let mut object = document.object(node, "a request")?;
    document.required_type(&mut object, "request type", &["request"]);
    let tag = match (object.optional("time"), object.optional("ground_epoch")) {
        (Some(time), None) => values::read_time(document, time),
        (None, Some(epoch)) => values::read_ground_epoch(document, epoch),
        _ => {
            let message = "a request needs exactly one of `time` and `ground_epoch`";
            document.report(node, Error::new(message));
            None
        }
    };
    let first_step_index = document.builder.sequence.steps.len();
    if let Some(steps) = document.required(&mut object, "steps") {
        document.report_if_empty_array(steps);
        document.array(steps, read_timed_step);
    }
    let kind = StepKind::Request(document.builder.take_steps_from(first_step_index));
    finish_step(
        document,
        object,
        PartialStep {
            tag,
            kind,
            args: None,
        },
    )
}

/// Reads the keys that every kind of step has, reports any others, and adds the step.
fn finish_step<'a>(
    document: &mut Document<'a>,
    mut object: Object<'a>,
    step: PartialStep<'a>,
) -> Option<()> {
    let line = document.line_of(object.node);
    let name = document.required_string(&mut object, step.kind.name_key());
    let args = match step.args {
        Some(args) => document.array(args, values::read_argument),
        None => Vec::new(),
    };
    document.optional_string(&mut object, "description");
    if let Some(metadata) = object.optional("metadata") {
        annotations::check_metadata(document, metadata);
    }
    document.close(object);
    let name = document.builder.intern(&name?);
    document.builder.push_step(Step {
        line,
        tag: step.tag?,
        kind: step.kind,
        name,
        args: args.into(),
    });
    Some(())
}

impl StepKind {
    /// The key under which SeqJSON has the name of a step of this kind.
    pub(super) fn name_key(&self) -> &'static str {
        match self {
            Self::Command | Self::Assignment(_) => "stem",
            Self::Activate(_) | Self::Load(_) => "sequence",
            Self::Note => "string_arg",
            Self::GroundBlock | Self::GroundEvent | Self::Request(_) | Self::UnknownDirective => {
                "name"
            }
        }
    }
}
