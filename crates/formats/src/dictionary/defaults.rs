//! Filling in the arguments that a sequence leaves off.

use serde_json::Value;

use super::{Kind, Parameter};
use crate::sequence::Argument;
use crate::xtce;

/// The defaults of the parameters after the first `given`, up to one that has none.
pub fn after(parameters: &[Parameter], given: usize) -> impl Iterator<Item = Argument> {
    parameters.iter().skip(given).map_while(default)
}

/// A parameter's default, as a sequence would give it.
pub fn default(parameter: &Parameter) -> Option<Argument> {
    let text = parameter.default.as_deref()?;
    let number = || serde_json::to_value(xtce::Value::number_in(text)?).ok();
    let json = match parameter.kind {
        Kind::Integer(_) | Kind::Float(_) | Kind::Time { .. } => number(),
        Kind::Boolean(_) => text.to_lowercase().parse().ok().map(Value::Bool),
        Kind::Repeat { .. } | Kind::Array { .. } | Kind::Struct(_) => {
            serde_json::from_str(text).ok()
        }
        Kind::Enum(_) | Kind::String { .. } => None,
    };
    Some(named(
        &parameter.name,
        Argument::from(json.unwrap_or_else(|| text.into())),
    ))
}

pub fn named(name: &str, value: Argument) -> Argument {
    Argument::Named(Box::new((name.into(), value)))
}

/// The arguments with every default that applies, also within groups, arrays and structs.
pub fn filled_in(parameters: &[Parameter], args: &[Argument]) -> Vec<Argument> {
    let mut completed = Vec::new();
    for (position, argument) in args
        .iter()
        .cloned()
        .chain(after(parameters, args.len()))
        .enumerate()
    {
        let (name, value) = argument.name_and_value();
        let parameter = match name {
            Some(name) => parameters.iter().find(|parameter| parameter.name == name),
            None => parameters.get(position),
        };
        completed.push(match (parameter, name) {
            (Some(parameter), Some(name)) => {
                named(name, with_members_filled_in(&parameter.kind, value))
            }
            (Some(parameter), None) => with_members_filled_in(&parameter.kind, value),
            (None, _) => argument,
        });
    }
    completed
}

fn with_members_filled_in(kind: &Kind, argument: &Argument) -> Argument {
    match (kind, argument) {
        (Kind::Struct(members), _) => group_filled_in(members, argument),
        (Kind::Array { item, .. }, Argument::List(items)) => Argument::List(
            items
                .iter()
                .map(|value| with_members_filled_in(&item.kind, value))
                .collect(),
        ),
        (Kind::Repeat { members, .. }, Argument::List(items))
            if items.iter().all(|item| item.members().is_some()) =>
        {
            Argument::List(
                items
                    .iter()
                    .map(|repetition| group_filled_in(members, repetition))
                    .collect(),
            )
        }
        // SeqN's group is flat, so only its last repetition can be short.
        (Kind::Repeat { members, .. }, Argument::List(items)) => Argument::List(
            items
                .chunks(members.len())
                .flat_map(|repetition| filled_in(members, repetition))
                .collect(),
        ),
        _ => argument.clone(),
    }
}

fn group_filled_in(members: &[Parameter], group: &Argument) -> Argument {
    match group.name_and_value().1 {
        Argument::List(given) => Argument::List(filled_in(members, given).into()),
        Argument::Tuple(given) => Argument::Tuple(filled_in(members, given).into()),
        Argument::Struct(given) => Argument::Struct(filled_in(members, given).into()),
        other => other.clone(),
    }
}
