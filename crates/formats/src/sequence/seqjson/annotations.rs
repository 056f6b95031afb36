//! Reads the parts of SeqJSON that are not steps: declarations of variables, metadata, models, and
//! the options of a step that starts another sequence.
//!
//! Metadata and models are meant for ground tools. Their form is checked, and they are dropped.
//!
//! SeqJSON is the JSON format of command sequences, and a *step* is one item of a sequence, usually
//! a command. A *model* tells a planning tool what value a step gives to one of that tool's
//! variables. Each function reports what is wrong to the [`Document`], and goes on. Its `close`
//! reports each key of an object that has not been read.

use serde_json::Value as Json;

use super::document::{Document, JsonType, Node, Object};
use crate::sequence::StartOptions;
use crate::sequence::parameter::{Parameter, VARIABLE_TYPES};

pub fn check_metadata<'a>(document: &mut Document<'a>, node: Node<'a>) {
    if document.expect_type(node, JsonType::Object).is_some() {
        let depth = 0;
        document.check_free_form(node, depth);
    }
}

pub fn check_model<'a>(document: &mut Document<'a>, node: Node<'a>) -> Option<()> {
    let mut object = document.object(node, "a model")?;
    document.required_string(&mut object, "variable");
    document.required_string(&mut object, "offset");
    let value = document.required(&mut object, "value");
    document.close(object);
    let value = value?;
    let value_type = value.json_type();
    if !matches!(
        value_type,
        JsonType::String | JsonType::Number | JsonType::Boolean
    ) {
        let rule = format!("of a model is a string, a number or a boolean, not {value_type}");
        document.report_rule(value, rule);
    }
    Some(())
}

/// Takes the `epoch` and the `engine` of a step that starts or loads a sequence. The epoch is the
/// date from which that sequence counts its times, and the engine is the slot on board that runs
/// it.
pub fn read_start_options<'a>(
    document: &mut Document<'a>,
    step: &mut Object<'a>,
) -> Box<StartOptions> {
    let mut options = StartOptions::default();
    if let Some(name) = document.optional_string(step, "epoch")
        && !name.is_empty()
    {
        options.epoch = Some(name.into());
    }
    if let Some(engine) = step.optional("engine") {
        // JSON Schema counts 2.0 as an integer.
        match engine.text.parse::<f64>() {
            Ok(number) if number.fract() == 0.0 => options.engine = Some(number as i64),
            _ => document.report_rule(engine, "needs an integer"),
        }
    }
    Box::new(options)
}

/// Reads the array of a sequence's parameters, or of its local variables.
pub fn read_variables<'a>(document: &mut Document<'a>, node: Node<'a>) -> Vec<Parameter> {
    document.report_if_empty_array(node);
    document.array(node, |document, declaration| {
        check_declaration(document, declaration);
        // If any of these steps fails, `check_declaration` has already reported the reason.
        let json: Json = serde_json::from_str(declaration.text).ok()?;
        let name = json["name"].as_str()?;
        Parameter::from_json(name.into(), declaration.text).ok()
    })
}

/// Checks a variable's declaration against the schema, and notes the variable's name.
fn check_declaration<'a>(document: &mut Document<'a>, node: Node<'a>) {
    let Some(mut object) = document.object(node, "a variable") else {
        return;
    };
    if let Some(name) = document.required(&mut object, "name")
        && let Some(name) = read_identifier(document, name)
    {
        document.builder.sequence.variable_names.insert(name);
    }
    document.optional_string(&mut object, "sc_name");
    let variable_type = document.required_type(&mut object, "variable type", &VARIABLE_TYPES);
    let is_enum = variable_type == Some("ENUM");
    let enum_name = if is_enum {
        document.required(&mut object, "enum_name")
    } else {
        object.optional("enum_name")
    };
    let values = object.optional("allowable_values");
    let ranges = object.optional("allowable_ranges");
    document.close(object);

    let value_type = match variable_type {
        Some("STRING" | "ENUM") => JsonType::String,
        Some(_) => JsonType::Number,
        None => return,
    };
    if let Some(enum_name) = enum_name {
        if is_enum {
            read_identifier(document, enum_name);
        } else {
            document.report_rule(enum_name, "is only for an ENUM variable");
        }
    }
    if let Some(values) = values {
        document.array(values, |document, value| {
            document.expect_type(value, value_type)
        });
    }
    if let Some(ranges) = ranges {
        if value_type == JsonType::Number {
            document.array(ranges, check_range);
        } else {
            document.report_rule(ranges, "is only for an INT, UINT or FLOAT variable");
        }
    }
}

fn check_range<'a>(document: &mut Document<'a>, node: Node<'a>) -> Option<()> {
    let mut object = document.object(node, "a range")?;
    for key in ["min", "max"] {
        if let Some(bound) = document.required(&mut object, key) {
            document.expect_type(bound, JsonType::Number);
        }
    }
    document.close(object);
    Some(())
}

fn read_identifier<'a>(document: &mut Document<'a>, node: Node<'a>) -> Option<String> {
    let name = document.string(node)?;
    let is_valid = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if !is_valid {
        document.report_rule(node, "is a letter followed by letters, digits or `_`");
        return None;
    }
    Some(name)
}
