//! Judging a command's arguments by their definitions.

use std::fmt::Debug;
use std::ops::RangeInclusive;

use serde_json::{Map, Number, Value};

use super::{Kind, Parameter, all, defaults};
use crate::date::Date;
use crate::sequence::Argument;
use crate::text::shown;
use flatsat_base::refuse;
use flatsat_base::{Error, Result};

pub fn arguments(parameters: &[Parameter], args: &[Argument]) -> Result<Map<String, Value>> {
    let completed = Vec::from_iter(
        args.iter()
            .cloned()
            .chain(defaults::after(parameters, args.len())),
    );
    let count =
        (completed.len() != parameters.len()).then(|| Err(wrong_count(parameters, args.len())));
    let values = parameters
        .iter()
        .zip(&completed)
        .map(|(parameter, argument)| {
            let value = value(parameter, argument)
                .map_err(|error| error.about(format!("argument `{}`", parameter.name)));
            Ok((parameter.name.clone(), value?))
        });
    Ok(all(count.into_iter().chain(values))?.into_iter().collect())
}

fn names(parameters: &[Parameter]) -> String {
    parameters
        .iter()
        .map(|parameter| &*parameter.name)
        .collect::<Vec<_>>()
        .join(", ")
}

fn wrong_count(parameters: &[Parameter], given: usize) -> Error {
    let takes = match parameters.len() {
        0 => "no arguments".to_owned(),
        1 => format!("1 argument ({})", names(parameters)),
        count => format!("{count} arguments ({})", names(parameters)),
    };
    let help = match parameters.get(given) {
        Some(Parameter {
            name,
            help: Some(help),
            ..
        }) => format!("; `{name}`: {help}"),
        _ => String::new(),
    };
    Error::new(format!("takes {takes}, not {given}{help}"))
}

fn value(parameter: &Parameter, argument: &Argument) -> Result<Value> {
    let (name, argument) = argument.name_and_value();
    if let Some(name) = name.filter(|&name| name != parameter.name) {
        refuse!(
            "the sequence has `{}` in its place; names and order must be the dictionary's",
            shown(name)
        );
    }
    let found = || shown(&argument.to_string());
    let wrong_type = |wanted: &str| Error::new(format!("expected {wanted}, found {}", found()));
    let outside = |bounds: String| {
        let unit = parameter
            .unit
            .as_ref()
            .filter(|unit| !unit.is_empty())
            .map(|unit| format!(" {unit}"))
            .unwrap_or_default();
        Error::new(format!(
            "{} is out of range; it must be {bounds}{unit}",
            found()
        ))
    };
    let is_listed = |number: f64| {
        parameter.ranges.is_empty() || parameter.ranges.iter().any(|it| it.contains(&number))
    };
    let given = number(argument).and_then(|number| number.as_f64());
    if given.is_some_and(|number| !is_listed(number)) && !matches!(parameter.kind, Kind::Enum(_)) {
        let ranges = parameter
            .ranges
            .iter()
            .map(|range| format!("from {} to {}", range.start(), range.end()));
        return Err(outside(Vec::from_iter(ranges).join(", or ")));
    }
    match (&parameter.kind, argument) {
        (_, Argument::Variable(name)) => refuse!("the variable `{}` has no value", shown(name)),
        (Kind::Integer(range), _) => {
            let integer = integer(argument).ok_or_else(|| wrong_type("an integer"))?;
            let number = Number::from_i128(integer).filter(|_| range.contains(&integer));
            number
                .map(Value::Number)
                .ok_or_else(|| outside(format!("from {} to {}", range.start(), range.end())))
        }
        (Kind::Float(range), _) => match number(argument).and_then(|number| number.as_f64()) {
            Some(float) if range.contains(&float) => Ok(float.into()),
            Some(_) => Err(outside(bounds(range, f64::MIN..=f64::MAX))),
            None => Err(wrong_type("a number")),
        },
        (Kind::Enum(values), Argument::String(text) | Argument::Enum(text)) => {
            match values.iter().find(|(name, _)| name == &**text) {
                Some((_, Some(code))) if !is_listed(*code as f64) => {
                    refuse!("{} stands for {code}, which its field cannot hold", found())
                }
                Some((name, _)) => Ok(name.as_str().into()),
                None => Err(Error::unknown(
                    "value",
                    &shown(text),
                    values.iter().map(|(name, _)| name),
                )),
            }
        }
        (Kind::Enum(values), _) => {
            let meant = values
                .iter()
                .find(|(_, code)| code.is_some() && *code == integer(argument));
            let example = meant.or(values.first()).map_or("", |(name, _)| name);
            Err(wrong_type(&format!(
                "a value's name, such as \"{example}\""
            )))
        }
        (
            Kind::String {
                pattern: Some(pattern),
                ..
            },
            Argument::String(text),
        ) if !pattern.is_match(text) => {
            refuse!("{} does not match {}", found(), shown(pattern.as_str()))
        }
        (Kind::String { max_length, .. }, Argument::String(text)) if text.len() > *max_length => {
            refuse!(
                "{} is {} bytes long, and the most is {max_length}",
                found(),
                text.len()
            )
        }
        (Kind::String { .. }, Argument::String(text)) => Ok(Value::from(&**text)),
        (Kind::String { .. }, Argument::Enum(name)) => {
            refuse!("put the string `{}` in quotes", shown(name))
        }
        (Kind::String { .. }, _) => Err(wrong_type("a string in quotes")),
        (Kind::Boolean(_), Argument::Boolean(truth)) => Ok(Value::Bool(*truth)),
        (Kind::Boolean(Some(words)), Argument::String(text) | Argument::Enum(text))
            if let Some(position) = words.iter().position(|word| **word == **text) =>
        {
            Ok(Value::Bool(position == 1))
        }
        (Kind::Boolean(_), _) => Err(wrong_type("true or false")),
        (Kind::Time { .. }, Argument::String(text)) if text.parse::<Date>().is_ok() => {
            Ok(Value::from(&**text))
        }
        (Kind::Time { most }, _) => match whole_count(argument) {
            Some(count) if count <= u128::from(*most) => {
                Ok(serde_json::to_value(argument).unwrap_or_default())
            }
            Some(_) => Err(outside(format!("from 0 to {most}"))),
            None => Err(wrong_type("a count, a reading of the clock or a date")),
        },
        (Kind::Array { item, count }, Argument::List(items)) if count.contains(&items.len()) => {
            let values = items
                .iter()
                .zip(1..)
                .map(|(it, n)| value(item, it).map_err(|error| error.about(format!("item {n}"))));
            all(values).map(Value::Array)
        }
        (Kind::Array { count, .. }, _) if count.start() == count.end() => {
            Err(wrong_type(&format!("an array of {}", count.end())))
        }
        (Kind::Array { .. }, _) => Err(wrong_type("an array")),
        (Kind::Struct(members), _) if let Some(given) = argument.members() => {
            structure(members, given).map(Value::Object)
        }
        (Kind::Struct(members), _) => Err(wrong_type(&format!("a struct of ({})", names(members)))),
        (Kind::Repeat { members, count }, Argument::List(items)) => {
            repetitions(members, count, items)
        }
        (Kind::Repeat { members, .. }, _) => Err(wrong_type(&format!(
            "a group in brackets of ({})",
            names(members)
        ))),
    }
}

/// The whole part of a count, or the first field of a clock's reading such as `1234.5` or `1234-128`.
fn whole_count(argument: &Argument) -> Option<u128> {
    if let Argument::String(text) = argument {
        let (coarse, fine) = text.split_once(['.', '-', ':']).unwrap_or((text, "0"));
        return fine.parse::<u64>().and(coarse.parse()).ok();
    }
    let count = number(argument)?;
    count.as_u128().or_else(|| {
        count
            .as_f64()
            .filter(|&float| float >= 0.0)
            .map(|float| float as u128)
    })
}

/// Members that have names can be in any order.
fn structure(members: &[Parameter], given: &[Argument]) -> Result<Map<String, Value>> {
    let mut given = given.to_vec();
    given.sort_by_key(|it| {
        members
            .iter()
            .position(|member| Some(member.name.as_str()) == it.name_and_value().0)
    });
    arguments(members, &given)
}

fn number(argument: &Argument) -> Option<Number> {
    match argument {
        Argument::Number(number) => Some(number.clone()),
        Argument::Hex(number) => Some((*number).into()),
        _ => None,
    }
}

fn integer(argument: &Argument) -> Option<i128> {
    /// From here on, a float stands for several integers.
    const EXACT_BELOW: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
    let number = number(argument)?;
    let whole = || {
        number
            .as_f64()
            .filter(|float| float.fract() == 0.0 && float.abs() < EXACT_BELOW)
    };
    number
        .as_i128()
        .or_else(|| whole().map(|float| float as i128))
}

/// A range in words, without an end that is the `widest` possible.
fn bounds<T: PartialEq + Debug>(range: &RangeInclusive<T>, widest: RangeInclusive<T>) -> String {
    match (range.start(), range.end()) {
        (min, max) if max == widest.end() => format!("at least {min:?}"),
        (min, max) if min == widest.start() => format!("at most {max:?}"),
        (min, max) => format!("from {min:?} to {max:?}"),
    }
}

fn repetitions(
    members: &[Parameter],
    count: &RangeInclusive<usize>,
    items: &[Argument],
) -> Result<Value> {
    // SeqJSON and F Prime can mark where each repetition ends; SeqN's group is flat.
    let marked: Option<Vec<_>> = items.iter().map(Argument::members).collect();
    let tuples = marked.unwrap_or_else(|| items.chunks(members.len()).collect());
    let wrong_count = (!count.contains(&tuples.len())).then(|| {
        refuse!(
            "the number of repetitions must be {}, not {}",
            bounds(count, 0..=usize::MAX),
            tuples.len()
        )
    });
    let values = tuples.iter().zip(1..).map(|(tuple, position)| {
        structure(members, tuple)
            .map(Value::Object)
            .map_err(|error| error.about(format!("repetition {position}")))
    });
    all(wrong_count.into_iter().chain(values)).map(Value::Array)
}
