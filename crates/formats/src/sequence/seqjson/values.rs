//! SeqJSON's times and arguments.

use crate::sequence::json::{Document, Node, Type};
use crate::sequence::tag::{self, Tag};
use crate::sequence::{Argument, number};

pub fn time<'a>(document: &mut Document<'a>, node: Node<'a>) -> Option<Tag> {
    const TYPES: [&str; 5] = [
        "ABSOLUTE",
        "COMMAND_RELATIVE",
        "EPOCH_RELATIVE",
        "BLOCK_RELATIVE",
        "COMMAND_COMPLETE",
    ];
    let mut object = document.object(node, "a time")?;
    let kind = document
        .required(&mut object, "type")
        .and_then(|kind| document.choice(kind, "time type", &TYPES));
    let is_timed = kind.is_some_and(|kind| kind != "COMMAND_COMPLETE");
    let tag = if is_timed {
        document.required(&mut object, "tag")
    } else {
        object.optional("tag")
    };
    document.close(object);
    if kind? == "COMMAND_COMPLETE" {
        return tag.map_or(Some(Tag::PreviousEnd(0)), |tag| {
            document.refuse(tag, "is not allowed with COMMAND_COMPLETE")
        });
    }
    let text = document.string(tag?)?;
    let parsed = match kind? {
        "ABSOLUTE" => tag::date(&text).map(Tag::Absolute),
        "COMMAND_RELATIVE" => tag::duration(&text).map(Tag::PreviousStart),
        "EPOCH_RELATIVE" => tag::offset(&text).map(Tag::Epoch),
        _ => tag::offset(&text).map(Tag::Block),
    };
    document.report(tag?, parsed)
}

/// The schema neither requires a key here nor forbids others.
pub fn ground_epoch<'a>(document: &mut Document<'a>, node: Node<'a>) -> Option<Tag> {
    let mut object = document.object(node, "a ground epoch")?;
    let name = document
        .optional_string(&mut object, "name")
        .unwrap_or_default();
    let delta = document.optional_string(&mut object, "delta");
    let offset = document.report(node, delta.map_or(Ok(0), |delta| tag::offset(&delta)))?;
    Some(Tag::Ground(Box::new((document.draft.word(&name), offset))))
}

const ARGUMENT_TYPES: [&str; 6] = ["repeat", "number", "string", "boolean", "hex", "symbol"];

pub fn argument<'a>(document: &mut Document<'a>, node: Node<'a>) -> Option<Argument> {
    typed_value(document, node, false)
}

fn typed_value<'a>(
    document: &mut Document<'a>,
    node: Node<'a>,
    in_repeat: bool,
) -> Option<Argument> {
    let counted = document.draft.count_value();
    document.report(node, counted)?;
    let mut object = document.object(node, "an argument")?;
    let name = document.optional_string(&mut object, "name");
    let (kind, value) = (
        document.required(&mut object, "type"),
        document.required(&mut object, "value"),
    );
    document.close(object);
    let (kind, value) = (
        document.choice(kind?, "argument type", &ARGUMENT_TYPES)?,
        value?,
    );
    let argument = match kind {
        "repeat" if in_repeat => {
            return document.refuse(node, "of a repeat may not hold another repeat");
        }
        "repeat" => Argument::List(document.items(value, repetition).into()),
        "boolean" => Argument::Boolean(document.expect(value, Type::Boolean)?.text == "true"),
        "number" => {
            let digits = document.expect(value, Type::Number)?.text;
            document.report(value, number::parse(digits))?
        }
        "hex" => hex(document, value)?,
        _ => {
            let text = document.string(value)?;
            let word = document.draft.word(&text);
            if kind == "symbol" {
                Argument::Variable(word)
            } else {
                Argument::String(word)
            }
        }
    };
    Some(match name {
        Some(name) => Argument::Named(Box::new((document.draft.word(&name), argument))),
        None => argument,
    })
}

fn repetition<'a>(document: &mut Document<'a>, node: Node<'a>) -> Option<Argument> {
    let counted = document.draft.count_value();
    document.report(node, counted)?;
    Some(Argument::Tuple(
        document
            .items(node, |document, member| typed_value(document, member, true))
            .into(),
    ))
}

fn hex<'a>(document: &mut Document<'a>, node: Node<'a>) -> Option<Argument> {
    let text = document.string(node)?;
    let digits = text.strip_prefix("0x").unwrap_or_default();
    if digits.is_empty()
        || !digits
            .bytes()
            .all(|digit| matches!(digit, b'0'..=b'9' | b'A'..=b'F'))
    {
        return document.refuse(
            node,
            "of a hex argument is `0x` and upper-case digits, as in \"0x1F\"",
        );
    }
    document.report(node, number::parse(&text))
}
