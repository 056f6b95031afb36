//! Fills in the dictionary's defaults for the arguments that a sequence leaves off.
//!
//! A *repeat group* is a set of arguments that a command takes any number of times. SeqN is the
//! usual text format of command sequences, and writes all the repetitions of a group as one flat
//! list.

use serde_json::Value as Json;

use super::spec::{ArgumentSpec, ArgumentType};
use crate::sequence::Argument;
use crate::xtce::Value;

/// The defaults of the arguments after the first `given_count`, up to one that has no default.
pub fn for_missing(specs: &[ArgumentSpec], given_count: usize) -> impl Iterator<Item = Argument> {
    specs.iter().skip(given_count).map_while(default_argument)
}

/// An argument's default, as a sequence would give it.
///
/// A default that does not parse as its type becomes a string, so that the check of the arguments
/// refuses it later.
pub fn default_argument(spec: &ArgumentSpec) -> Option<Argument> {
    let text = spec.default.as_deref()?;
    let parsed = match spec.value_type {
        ArgumentType::Integer(_) | ArgumentType::Float(_) | ArgumentType::Time { .. } => {
            Value::parse_number(text).and_then(|number| serde_json::to_value(number).ok())
        }
        ArgumentType::Boolean(_) => text.to_lowercase().parse().ok().map(Json::Bool),
        ArgumentType::Repeat { .. } | ArgumentType::Array { .. } | ArgumentType::Struct(_) => {
            serde_json::from_str(text).ok()
        }
        ArgumentType::Enum(_) | ArgumentType::String { .. } => None,
    };
    let value = parsed.unwrap_or_else(|| text.into());
    Some(Argument::named(spec.name.as_str(), value.into()))
}

/// The arguments with every default that applies, also within repeat groups, arrays and structs.
pub fn fill_in(specs: &[ArgumentSpec], args: &[Argument]) -> Vec<Argument> {
    let mut completed = args.to_vec();
    completed.extend(for_missing(specs, args.len()));
    for (position, argument) in completed.iter_mut().enumerate() {
        let spec = match argument.name() {
            Some(name) => specs.iter().find(|spec| spec.name == name),
            None => specs.get(position),
        };
        let Some(spec) = spec else {
            continue;
        };
        let value = fill_in_value(&spec.value_type, argument.value());
        *argument = match argument.name() {
            Some(name) => Argument::named(name, value),
            None => value,
        };
    }
    completed
}

fn fill_in_value(value_type: &ArgumentType, value: &Argument) -> Argument {
    match (value_type, value) {
        (ArgumentType::Struct(members), _) => fill_in_group(members, value),
        (
            ArgumentType::Array {
                item: item_spec, ..
            },
            Argument::List(items),
        ) => {
            let items = items
                .iter()
                .map(|item| fill_in_value(&item_spec.value_type, item));
            Argument::List(items.collect())
        }
        (ArgumentType::Repeat { members, .. }, Argument::List(items)) => {
            Argument::List(fill_in_repetitions(members, items))
        }
        _ => value.clone(),
    }
}

fn fill_in_repetitions(members: &[ArgumentSpec], items: &[Argument]) -> Box<[Argument]> {
    let is_each_item_a_repetition = items.iter().all(|item| item.members().is_some());
    if is_each_item_a_repetition {
        items
            .iter()
            .map(|repetition| fill_in_group(members, repetition))
            .collect()
    } else {
        // SeqN does not bracket each repetition, so only the last one can lack members.
        items
            .chunks(members.len())
            .flat_map(|repetition| fill_in(members, repetition))
            .collect()
    }
}

/// Fills in a struct or one repetition, which keeps the brackets that it was written with.
fn fill_in_group(specs: &[ArgumentSpec], group: &Argument) -> Argument {
    match group.value() {
        Argument::List(members) => Argument::List(fill_in(specs, members).into()),
        Argument::Tuple(members) => Argument::Tuple(fill_in(specs, members).into()),
        Argument::Struct(members) => Argument::Struct(fill_in(specs, members).into()),
        scalar => scalar.clone(),
    }
}
