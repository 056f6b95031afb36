//! The parts of SeqJSON that are no steps: declarations, metadata and models.

use crate::sequence::json::{Document, Node, Object, Type};
use crate::sequence::parameter::Parameter;
use crate::sequence::{StartOptions, VARIABLE_TYPES};

pub fn metadata<'a>(document: &mut Document<'a>, node: Node<'a>) -> Option<()> {
    document.expect(node, Type::Object)?;
    document.free_form(node, 0)
}

pub fn model<'a>(document: &mut Document<'a>, node: Node<'a>) -> Option<()> {
    let mut object = document.object(node, "a model")?;
    document.required_string(&mut object, "variable");
    document.required_string(&mut object, "offset");
    let value = document.required(&mut object, "value");
    document.close(object);
    match value?.kind() {
        Type::String | Type::Number | Type::Boolean => Some(()),
        other => document.refuse(
            value?,
            format!("of a model is a string, a number or a boolean, not {other}"),
        ),
    }
}

pub fn start_options<'a>(
    document: &mut Document<'a>,
    object: &mut Object<'a>,
) -> Box<StartOptions> {
    let epoch = document
        .optional_string(object, "epoch")
        .filter(|name| !name.is_empty())
        .map(Into::into);
    let engine = object.optional("engine").and_then(|engine| {
        // JSON Schema counts 2.0 as an integer.
        match engine.text.parse::<f64>() {
            Ok(number) if number.fract() == 0.0 => Some(number as i64),
            _ => document.refuse(engine, "needs an integer"),
        }
    });
    Box::new(StartOptions { engine, epoch })
}

/// What a declaration says, which [`declaration`] has judged.
pub fn parameter(node: Node) -> Option<Parameter> {
    let json: serde_json::Value = serde_json::from_str(node.text).ok()?;
    Parameter::from_json(json["name"].as_str()?.into(), node.text).ok()
}

pub fn declaration<'a>(document: &mut Document<'a>, node: Node<'a>) -> Option<()> {
    let mut object = document.object(node, "a variable")?;
    let name = document
        .required(&mut object, "name")
        .and_then(|name| identifier(document, name));
    document.draft.sequence.variables.extend(name);
    document.optional_string(&mut object, "sc_name");
    let kind = document.required(&mut object, "type");
    let kind = kind.and_then(|kind| document.choice(kind, "variable type", &VARIABLE_TYPES));
    let is_enum = kind == Some("ENUM");
    let enum_name = if is_enum {
        document.required(&mut object, "enum_name")
    } else {
        object.optional("enum_name")
    };
    let (values, ranges) = (
        object.optional("allowable_values"),
        object.optional("allowable_ranges"),
    );
    document.close(object);

    let value_type = if matches!(kind?, "STRING" | "ENUM") {
        Type::String
    } else {
        Type::Number
    };
    if let Some(name) = enum_name {
        if is_enum {
            identifier(document, name)
        } else {
            document.refuse(name, "is only for an ENUM variable")
        };
    }
    if let Some(values) = values {
        document.items(values, |document, value| {
            document.expect(value, value_type).map(drop)
        });
    }
    if value_type == Type::String {
        return document.refuse(ranges?, "is only for an INT, UINT or FLOAT variable");
    }
    document.items(ranges?, range);
    Some(())
}

fn range<'a>(document: &mut Document<'a>, node: Node<'a>) -> Option<()> {
    let mut object = document.object(node, "a range")?;
    for key in ["min", "max"] {
        if let Some(bound) = document.required(&mut object, key) {
            document.expect(bound, Type::Number);
        }
    }
    document.close(object);
    Some(())
}

fn identifier<'a>(document: &mut Document<'a>, node: Node<'a>) -> Option<String> {
    let name = document.string(node)?;
    let is_valid = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if is_valid {
        Some(name)
    } else {
        document.refuse(node, "is a letter followed by letters, digits or `_`")
    }
}
