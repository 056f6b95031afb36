//! Reads the times and the arguments of SeqJSON's steps.
//!
//! A function that gives `None` has reported the fault to the [`Document`].
//!
//! SeqJSON is the JSON format of command sequences, and a *step* is one item of a sequence. A
//! *repeat group* is a set of arguments that a command takes any number of times. A *ground epoch*
//! is a date that the ground system knows by name.

use super::document::{Document, JsonType, Node};
use crate::sequence::time_tag::{self, GroundTime, TimeTag};
use crate::sequence::{Argument, number};

const TIME_TYPES: [&str; 5] = [
    "ABSOLUTE",
    "COMMAND_RELATIVE",
    "EPOCH_RELATIVE",
    "BLOCK_RELATIVE",
    "COMMAND_COMPLETE",
];

const ARGUMENT_TYPES: [&str; 6] = ["repeat", "number", "string", "boolean", "hex", "symbol"];

/// Where an argument stands. A repeat group may not stand within another.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Nesting {
    TopLevel,
    InRepeatGroup,
}

/// Reads a time such as `{"type": "COMMAND_RELATIVE", "tag": "00:00:10"}`.
pub fn read_time<'a>(document: &mut Document<'a>, node: Node<'a>) -> Option<TimeTag> {
    let mut object = document.object(node, "a time")?;
    let time_type = document.required_type(&mut object, "time type", &TIME_TYPES);
    let tag_node = match time_type {
        None | Some("COMMAND_COMPLETE") => object.optional("tag"),
        Some(_) => document.required(&mut object, "tag"),
    };
    document.close(object);

    let time_type = time_type?;
    if time_type == "COMMAND_COMPLETE" {
        if let Some(tag_node) = tag_node {
            document.report_rule(tag_node, "is not allowed with COMMAND_COMPLETE");
            return None;
        }
        return Some(TimeTag::PreviousEnd(0));
    }
    let tag_node = tag_node?;
    let text = document.string(tag_node)?;
    let tag = match time_type {
        "ABSOLUTE" => time_tag::parse_date(&text).map(TimeTag::Absolute),
        "COMMAND_RELATIVE" => time_tag::parse_wait(&text).map(TimeTag::PreviousStart),
        "EPOCH_RELATIVE" => time_tag::parse_offset(&text).map(TimeTag::Epoch),
        _ => time_tag::parse_offset(&text).map(TimeTag::Block),
    };
    document.ok_or_report(tag_node, tag)
}

/// Reads the `ground_epoch` of a request, which is a named group of steps. The schema neither
/// requires a key here nor forbids others.
pub fn read_ground_epoch<'a>(document: &mut Document<'a>, node: Node<'a>) -> Option<TimeTag> {
    let mut object = document.object(node, "a ground epoch")?;
    let name = document
        .optional_string(&mut object, "name")
        .unwrap_or_default();
    let offset = match document.optional_string(&mut object, "delta") {
        Some(delta) => document.ok_or_report(node, time_tag::parse_offset(&delta))?,
        None => 0,
    };
    let epoch_name = document.builder.intern(&name);
    Some(TimeTag::Ground(Box::new(GroundTime { epoch_name, offset })))
}

/// Reads an argument such as `{"type": "number", "name": "gain", "value": 2}`.
pub fn read_argument<'a>(document: &mut Document<'a>, node: Node<'a>) -> Option<Argument> {
    read_nested_argument(document, node, Nesting::TopLevel)
}

fn read_nested_argument<'a>(
    document: &mut Document<'a>,
    node: Node<'a>,
    nesting: Nesting,
) -> Option<Argument> {
    count_value(document, node)?;
    let mut object = document.object(node, "an argument")?;
    let name = document.optional_string(&mut object, "name");
    let type_node = document.required(&mut object, "type");
    let value_node = document.required(&mut object, "value");
    document.close(object);

    let argument_type = document.choice(type_node?, "argument type", &ARGUMENT_TYPES)?;
    let value_node = value_node?;
    if argument_type == "repeat" && nesting == Nesting::InRepeatGroup {
        document.report_rule(node, "of a repeat may not hold another repeat");
        return None;
    }
    let value = read_value(document, argument_type, value_node)?;
    match name {
        Some(name) => Some(Argument::named(document.builder.intern(&name), value)),
        None => Some(value),
    }
}

/// Reads the `value` of an argument whose type is one of [`ARGUMENT_TYPES`].
fn read_value<'a>(
    document: &mut Document<'a>,
    argument_type: &str,
    node: Node<'a>,
) -> Option<Argument> {
    match argument_type {
        "repeat" => Some(Argument::List(document.array(node, read_repetition).into())),
        "boolean" => {
            document.expect_type(node, JsonType::Boolean)?;
            Some(Argument::Boolean(node.text == "true"))
        }
        "number" => {
            document.expect_type(node, JsonType::Number)?;
            document.ok_or_report(node, number::parse(node.text))
        }
        "hex" => read_hex(document, node),
        "symbol" => {
            let name = document.string(node)?;
            Some(Argument::Variable(document.builder.intern(&name)))
        }
        _ => {
            let text = document.string(node)?;
            Some(Argument::String(document.builder.intern(&text)))
        }
    }
}

/// Reads one repetition of a repeat group, which is an array of arguments.
fn read_repetition<'a>(document: &mut Document<'a>, node: Node<'a>) -> Option<Argument> {
    count_value(document, node)?;
    let members = document.array(node, |document, member| {
        read_nested_argument(document, member, Nesting::InRepeatGroup)
    });
    Some(Argument::Tuple(members.into()))
}

fn read_hex<'a>(document: &mut Document<'a>, node: Node<'a>) -> Option<Argument> {
    let text = document.string(node)?;
    let digits = text.strip_prefix("0x").unwrap_or_default();
    let is_upper_case_hex = digits
        .bytes()
        .all(|digit| matches!(digit, b'0'..=b'9' | b'A'..=b'F'));
    if digits.is_empty() || !is_upper_case_hex {
        let rule = "of a hex argument is `0x` and upper-case digits, as in \"0x1F\"";
        document.report_rule(node, rule);
        return None;
    }
    document.ok_or_report(node, number::parse(&text))
}

/// Counts a value towards the file's limit, and gives `None` if it has passed that.
fn count_value(document: &mut Document, node: Node) -> Option<()> {
    let result = document.builder.count_value();
    document.ok_or_report(node, result)
}
