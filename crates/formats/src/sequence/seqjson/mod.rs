//! SeqJSON's steps, read with every demand of schema 1.3.1.

mod annotations;
mod values;

use super::draft::Draft;
use super::json::{Document, Node, Object};
use super::tag::Tag;
use super::{Kind, Step};
use flatsat_base::Error;

pub fn read(text: &str, draft: &mut Draft) {
    if let Some((mut document, root)) = Document::open(text, draft) {
        sequence(&mut document, root);
    }
}

fn sequence<'a>(document: &mut Document<'a>, root: Node<'a>) -> Option<()> {
    let mut object = document.object(root, "a sequence")?;
    if let Some(id) = document.required_string(&mut object, "id") {
        document.draft.sequence.id = id;
    }
    if let Some(metadata) = document.required(&mut object, "metadata") {
        let entries = serde_json::from_str::<serde_json::Value>(metadata.text);
        document.draft.sequence.starts_when_loaded =
            entries.is_ok_and(|entries| entries["lgo"] == true);
        annotations::metadata(document, metadata);
    }
    for key in ["parameters", "locals"] {
        let Some(variables) = object.optional(key) else {
            continue;
        };
        document.refuse_if_empty(variables);
        let declared = document.items(variables, |document, node| {
            annotations::declaration(document, node);
            annotations::parameter(node)
        });
        document
            .draft
            .sequence
            .parameters
            .extend(declared.into_iter().filter(|_| key == "parameters"));
    }
    // The order of keys means nothing in JSON, so the sections come in SeqN's order.
    type ReadStep<'a> = fn(&mut Document<'a>, Node<'a>) -> Option<()>;
    let sections: [(_, ReadStep); 4] = [
        ("steps", step),
        ("requests", request),
        ("immediate_commands", immediate),
        ("hardware_commands", hardware),
    ];
    for (key, read) in sections {
        if let Some(section) = object.optional(key) {
            document.items(section, read);
        }
    }
    document.close(object);
    Some(())
}

fn step<'a>(document: &mut Document<'a>, node: Node<'a>) -> Option<()> {
    const TYPES: [&str; 6] = [
        "command",
        "activate",
        "load",
        "ground_block",
        "ground_event",
        "note",
    ];
    let mut object = document.object(node, "a step")?;
    let tag = document
        .required(&mut object, "time")
        .and_then(|time| values::time(document, time));
    let kind = document.required(&mut object, "type")?;
    let kind = match document.choice(kind, "step type", &TYPES)? {
        "activate" => Kind::Activate(annotations::start_options(document, &mut object)),
        "load" => Kind::Load(annotations::start_options(document, &mut object)),
        "ground_block" => Kind::GroundBlock,
        "ground_event" => Kind::GroundEvent,
        "note" => Kind::Note,
        _ => match document.optional_string(&mut object, "return_assign_to") {
            Some(variable) => Kind::Assignment(variable.into()),
            None => Kind::Command,
        },
    };
    action(document, object, tag, kind)
}

fn immediate<'a>(document: &mut Document<'a>, node: Node<'a>) -> Option<()> {
    const TYPES: [&str; 3] = ["immediate_command", "immediate_activate", "immediate_load"];
    let mut object = document.object(node, "an immediate command")?;
    let kind = match object.optional("type") {
        Some(kind) => document.choice(kind, "immediate command type", &TYPES)?,
        None => "immediate_command",
    };
    let kind = match kind {
        "immediate_activate" => Kind::Activate(annotations::start_options(document, &mut object)),
        "immediate_load" => Kind::Load(annotations::start_options(document, &mut object)),
        _ => Kind::Command,
    };
    action(document, object, Some(Tag::Immediate), kind)
}

/// Reads what a timed or immediate step does.
fn action<'a>(
    document: &mut Document<'a>,
    mut object: Object<'a>,
    tag: Option<Tag>,
    kind: Kind,
) -> Option<()> {
    let (name_key, args) = match kind {
        Kind::Activate(_) | Kind::Load(_) => ("sequence", object.optional("args")),
        Kind::GroundBlock | Kind::GroundEvent => ("name", object.optional("args")),
        Kind::Note => ("string_arg", None),
        _ => ("stem", document.required(&mut object, "args")),
    };
    if let Some(models) = object.optional("models") {
        document.items(models, annotations::model);
    }
    finish(document, object, tag, kind, name_key, args)
}

fn hardware<'a>(document: &mut Document<'a>, node: Node<'a>) -> Option<()> {
    let object = document.object(node, "a hardware command")?;
    finish(
        document,
        object,
        Some(Tag::Hardware),
        Kind::Command,
        "stem",
        None,
    )
}

fn request<'a>(document: &mut Document<'a>, node: Node<'a>) -> Option<()> {
    let mut object = document.object(node, "a request")?;
    if let Some(kind) = document.required(&mut object, "type") {
        document.choice(kind, "request type", &["request"]);
    }
    let tag = match (object.optional("time"), object.optional("ground_epoch")) {
        (Some(time), None) => values::time(document, time),
        (None, Some(epoch)) => values::ground_epoch(document, epoch),
        _ => document.report(
            node,
            Err(Error::new(
                "a request needs exactly one of `time` and `ground_epoch`",
            )),
        ),
    };
    let first = document.draft.sequence.steps.len();
    if let Some(steps) = document.required(&mut object, "steps") {
        document.refuse_if_empty(steps);
        document.items(steps, step);
    }
    let steps = document.draft.sequence.steps.drain(first..).collect();
    finish(document, object, tag, Kind::Request(steps), "name", None)
}

/// Reads the keys that every kind of step has, refuses any others, and adds the step.
fn finish<'a>(
    document: &mut Document<'a>,
    mut object: Object<'a>,
    tag: Option<Tag>,
    kind: Kind,
    name_key: &'static str,
    args: Option<Node<'a>>,
) -> Option<()> {
    let line = document.line(object.node);
    let name = document.required_string(&mut object, name_key);
    let args = args
        .map(|args| document.items(args, values::argument))
        .unwrap_or_default()
        .into();
    document.optional_string(&mut object, "description");
    if let Some(metadata) = object.optional("metadata") {
        annotations::metadata(document, metadata);
    }
    document.close(object);
    let name = document.draft.word(&name?);
    document.draft.push(Step {
        line,
        tag: tag?,
        kind,
        name,
        args,
    });
    Some(())
}
