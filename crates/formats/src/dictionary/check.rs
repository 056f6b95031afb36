//! Checks the arguments that a sequence gives a command against the dictionary's specifications,
//! and converts each to its value in JSON.
//!
//! A *repeat group* is a set of arguments that a command takes any number of times. SeqN, SeqJSON
//! and F Prime are the three formats of sequence files. In messages, `shown` shortens a user's text
//! and makes it safe to print.

use std::fmt::Debug;
use std::ops::RangeInclusive;

use flatsat_base::{Error, Result, refuse};
use regex_lite::Regex;
use serde_json::{Number, Value as Json};

use super::spec::{ArgumentSpec, ArgumentType, EnumValue};
use super::{collect_all, defaults};
use crate::date::Date;
use crate::sequence::Argument;
use crate::text::shown;
use crate::xtce::{Arguments, BooleanWords, Value};

/// Gives the value of each argument by its name, or an error with all that is wrong.
pub fn check_arguments(specs: &[ArgumentSpec], args: &[Argument]) -> Result<Arguments> {
    let mut completed = args.to_vec();
    completed.extend(defaults::for_missing(specs, args.len()));
    let mut results = Vec::new();
    if completed.len() != specs.len() {
        results.push(Err(wrong_count(specs, args.len())));
    }
    for (spec, argument) in specs.iter().zip(&completed) {
        results.push(match check_argument(spec, argument) {
            Ok(value) => Ok((spec.name.clone(), value)),
            Err(error) => Err(error.about(format!("argument `{}`", spec.name))),
        });
    }
    Ok(collect_all(results)?.into_iter().collect())
}

fn wrong_count(specs: &[ArgumentSpec], found_count: usize) -> Error {
    let expected = match specs.len() {
        0 => "no arguments".to_owned(),
        1 => format!("1 argument ({})", list_names(specs)),
        count => format!("{count} arguments ({})", list_names(specs)),
    };
    let mut message = format!("takes {expected}, not {found_count}");
    if let Some(first_missing) = specs.get(found_count)
        && let Some(help) = &first_missing.help
    {
        message += &format!("; `{}`: {help}", first_missing.name);
    }
    Error::new(message)
}

fn list_names(specs: &[ArgumentSpec]) -> String {
    let names: Vec<&str> = specs.iter().map(|spec| spec.name.as_str()).collect();
    names.join(", ")
}

fn check_argument(spec: &ArgumentSpec, argument: &Argument) -> Result<Json> {
    if let Some(name) = argument.name()
        && name != spec.name
    {
        refuse!(
            "the sequence has `{}` in its place; names and order must be the dictionary's",
            shown(name)
        );
    }
    if let Argument::Variable(name) = argument.value() {
        refuse!("the variable `{}` has no value", shown(name));
    }
    let checker = Checker {
        spec,
        value: argument.value(),
    };
    checker.check_allowed_ranges()?;
    match &spec.value_type {
        ArgumentType::Integer(range) => checker.check_integer(range),
        ArgumentType::Float(range) => checker.check_float(range),
        ArgumentType::Enum(values) => checker.check_enum(values),
        ArgumentType::String { max_bytes, pattern } => {
            checker.check_string(*max_bytes, pattern.as_ref())
        }
        ArgumentType::Boolean(words) => checker.check_boolean(words.as_ref()),
        ArgumentType::Time { max_count } => checker.check_time(*max_count),
        ArgumentType::Array { item, count } => checker.check_array(item, count),
        ArgumentType::Struct(members) => checker.check_struct(members),
        ArgumentType::Repeat { members, count } => checker.check_repeat(members, count),
    }
}

/// One value of a sequence, and what the dictionary specifies for it.
struct Checker<'a> {
    spec: &'a ArgumentSpec,
    value: &'a Argument,
}

impl Checker<'_> {
    fn check_allowed_ranges(&self) -> Result<()> {
        // The ranges of an enum apply to its codes, and `check_enum` tests them.
        let is_enum = matches!(self.spec.value_type, ArgumentType::Enum(_));
        if !is_enum
            && let Some(number) = self.as_float()
            && !self.spec.is_in_allowed_range(number)
        {
            let ranges = self.spec.allowed_ranges.iter();
            let ranges: Vec<String> = ranges
                .map(|range| format!("from {} to {}", range.start(), range.end()))
                .collect();
            return Err(self.out_of_range(&ranges.join(", or ")));
        }
        Ok(())
    }

    fn check_integer(&self, range: &RangeInclusive<i128>) -> Result<Json> {
        let integer = self
            .as_integer()
            .ok_or_else(|| self.wrong_type("an integer"))?;
        match Number::from_i128(integer) {
            Some(number) if range.contains(&integer) => Ok(Json::Number(number)),
            _ => Err(self.out_of_range(&format!("from {} to {}", range.start(), range.end()))),
        }
    }

    fn check_float(&self, range: &RangeInclusive<f64>) -> Result<Json> {
        let float = self.as_float().ok_or_else(|| self.wrong_type("a number"))?;
        if !range.contains(&float) {
            return Err(self.out_of_range(&describe_range(range, f64::MIN..=f64::MAX)));
        }
        Ok(float.into())
    }

    fn check_enum(&self, choices: &[EnumValue]) -> Result<Json> {
        let Some(text) = self.value.as_text() else {
            // A user who writes a code is shown the name of that code.
            let code = self.as_integer();
            let meant = choices
                .iter()
                .find(|choice| code.is_some() && choice.code == code);
            let example = meant.or(choices.first()).map(|choice| choice.name.as_str());
            let wanted = format!(
                "a value's name, such as \"{}\"",
                example.unwrap_or_default()
            );
            return Err(self.wrong_type(&wanted));
        };
        let Some(choice) = choices.iter().find(|choice| choice.name == text) else {
            let names = choices.iter().map(|choice| &choice.name);
            return Err(Error::unknown("value", &shown(text), names));
        };
        if let Some(code) = choice.code
            && !self.spec.is_in_allowed_range(code as f64)
        {
            refuse!(
                "{} stands for {code}, which its field cannot hold",
                self.shown_value()
            );
        }
        Ok(text.into())
    }

    fn check_string(&self, max_bytes: usize, pattern: Option<&Regex>) -> Result<Json> {
        let text: &str = match self.value {
            Argument::String(text) => text,
            Argument::Enum(name) => refuse!("put the string `{}` in quotes", shown(name)),
            _ => return Err(self.wrong_type("a string in quotes")),
        };
        if let Some(pattern) = pattern
            && !pattern.is_match(text)
        {
            refuse!(
                "{} does not match {}",
                self.shown_value(),
                shown(pattern.as_str())
            );
        }
        if text.len() > max_bytes {
            refuse!(
                "{} is {} bytes long, and the most is {max_bytes}",
                self.shown_value(),
                text.len()
            );
        }
        Ok(text.into())
    }

    fn check_boolean(&self, words: Option<&BooleanWords>) -> Result<Json> {
        if let Argument::Boolean(truth) = self.value {
            return Ok(Json::Bool(*truth));
        }
        match (self.value.as_text(), words) {
            (Some(text), Some(words)) if text == words.for_false => Ok(Json::Bool(false)),
            (Some(text), Some(words)) if text == words.for_true => Ok(Json::Bool(true)),
            _ => Err(self.wrong_type("true or false")),
        }
    }

    /// A time is a date, a count, or a reading of the spacecraft's clock. `max_count` bounds the
    /// last two.
    fn check_time(&self, max_count: u64) -> Result<Json> {
        if let Argument::String(text) = self.value
            && text.parse::<Date>().is_ok()
        {
            return Ok(Json::from(&**text));
        }
        let Some(count) = self.as_whole_count() else {
            return Err(self.wrong_type("a count, a reading of the clock or a date"));
        };
        if count > u128::from(max_count) {
            return Err(self.out_of_range(&format!("from 0 to {max_count}")));
        }
        Ok(serde_json::to_value(self.value).unwrap_or_default())
    }

    fn check_array(&self, item_spec: &ArgumentSpec, count: &RangeInclusive<usize>) -> Result<Json> {
        match self.value {
            Argument::List(items) if count.contains(&items.len()) => {
                let values = items.iter().zip(1..).map(|(item, position)| {
                    check_argument(item_spec, item)
                        .map_err(|error| error.about(format!("item {position}")))
                });
                collect_all(values).map(Json::Array)
            }
            _ if count.start() == count.end() => {
                Err(self.wrong_type(&format!("an array of {}", count.end())))
            }
            _ => Err(self.wrong_type("an array")),
        }
    }

    fn check_struct(&self, specs: &[ArgumentSpec]) -> Result<Json> {
        match self.value.members() {
            Some(members) => check_members(specs, members),
            None => Err(self.wrong_type(&format!("a struct of ({})", list_names(specs)))),
        }
    }

    fn check_repeat(&self, specs: &[ArgumentSpec], count: &RangeInclusive<usize>) -> Result<Json> {
        let Argument::List(items) = self.value else {
            let wanted = format!("a group in brackets of ({})", list_names(specs));
            return Err(self.wrong_type(&wanted));
        };
        // SeqJSON and F Prime can bracket each repetition, as in `[[1, 2], [3, 4]]`. SeqN writes
        // `[1 2 3 4]`, which must be cut up by the number of members.
        let marked: Option<Vec<&[Argument]>> = items.iter().map(Argument::members).collect();
        let repetitions = marked.unwrap_or_else(|| items.chunks(specs.len()).collect());
        let mut count_error = None;
        if !count.contains(&repetitions.len()) {
            count_error = Some(Err(Error::new(format!(
                "the number of repetitions must be {}, not {}",
                describe_range(count, 0..=usize::MAX),
                repetitions.len()
            ))));
        }
        let values = repetitions.iter().zip(1..).map(|(members, position)| {
            check_members(specs, members)
                .map_err(|error| error.about(format!("repetition {position}")))
        });
        collect_all(count_error.into_iter().chain(values)).map(Json::Array)
    }

    fn as_float(&self) -> Option<f64> {
        self.value.as_number()?.as_f64()
    }

    /// The value as an integer. A float counts if it is exactly one.
    fn as_integer(&self) -> Option<i128> {
        let number = self.value.as_number()?;
        number
            .as_i128()
            .or_else(|| Value::Float(number.as_f64()?).integer())
    }

    /// The whole part of a count, or the first field of a clock's reading such as `"1234-128"`.
    fn as_whole_count(&self) -> Option<u128> {
        if let Argument::String(reading) = self.value {
            let (coarse, fine) = reading
                .split_once(['.', '-', ':'])
                .unwrap_or((reading, "0"));
            fine.parse::<u64>().ok()?;
            return coarse.parse().ok();
        }
        let number = self.value.as_number()?;
        if let Some(count) = number.as_u128() {
            return Some(count);
        }
        let float = number.as_f64()?;
        if float >= 0.0 {
            Some(float as u128)
        } else {
            None
        }
    }

    fn shown_value(&self) -> String {
        shown(&self.value.to_string())
    }

    fn wrong_type(&self, wanted: &str) -> Error {
        Error::new(format!("expected {wanted}, found {}", self.shown_value()))
    }

    fn out_of_range(&self, allowed: &str) -> Error {
        let mut message = format!(
            "{} is out of range; it must be {allowed}",
            self.shown_value()
        );
        if let Some(unit) = &self.spec.unit
            && !unit.is_empty()
        {
            message += &format!(" {unit}");
        }
        Error::new(message)
    }
}

/// Checks the members of a struct or of one repetition. Members that are given with their names may
/// be in any order.
fn check_members(specs: &[ArgumentSpec], members: &[Argument]) -> Result<Json> {
    let mut members = members.to_vec();
    members.sort_by_key(|member| {
        specs
            .iter()
            .position(|spec| member.name() == Some(&spec.name))
    });
    check_arguments(specs, &members).map(Json::Object)
}

/// Puts a range in words. An end that equals the same end of `widest` is no real limit, and is left
/// out.
fn describe_range<T: PartialEq + Debug>(
    range: &RangeInclusive<T>,
    widest: RangeInclusive<T>,
) -> String {
    let min = range.start();
    let max = range.end();
    if max == widest.end() {
        format!("at least {min:?}")
    } else if min == widest.start() {
        format!("at most {max:?}")
    } else {
        format!("from {min:?} to {max:?}")
    }
}
