//! A craft's command dictionary: its stems, and the arguments that each takes.

mod check;
mod definition;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde_json::{Map, Value};

use super::sequence::Argument;
use super::text::shown;
use crate::error::refuse;
use crate::{Error, Result};

#[derive(Clone, Debug, Default)]
pub struct Dictionary {
    commands: BTreeMap<String, Vec<Parameter>>,
}

#[derive(Clone, Debug)]
struct Parameter {
    name: String,
    kind: Kind,
    unit: Option<String>,
    help: Option<String>,
}

#[derive(Clone, Debug)]
enum Kind {
    Integer(RangeInclusive<i128>),
    Float(RangeInclusive<f64>),
    /// Each name, with its number if it has one.
    Enum(Vec<(String, Option<i128>)>),
    /// The length is in bytes of UTF-8, which is what must fit on board.
    String {
        max_length: usize,
    },
    Boolean,
    Repeat {
        members: Vec<Parameter>,
        count: RangeInclusive<usize>,
    },
}

impl Dictionary {
    /// Adds a command from a map with `args` and `help`, as `docs/sequences.md` describes it.
    pub fn define(&mut self, stem: &str, definition: &Value) -> Result<()> {
        if stem.is_empty() || stem.starts_with('@') || stem.contains(|c: char| c.is_whitespace() || c.is_control()) {
            refuse!("`{}` cannot be a command's stem, which is one word and no directive", shown(stem));
        }
        if self.commands.contains_key(stem) {
            refuse!("the command `{stem}` is defined twice");
        }
        let parameters = definition::command(definition).map_err(|error| error.about(format!("command `{stem}`")))?;
        self.commands.insert(stem.to_owned(), parameters);
        Ok(())
    }

    /// Maps each argument's name to its value, or fails with all that is wrong with the command.
    pub fn check(&self, stem: &str, args: &[Argument]) -> Result<Map<String, Value>> {
        let parameters =
            self.commands.get(stem).ok_or_else(|| Error::unknown("command", &shown(stem), self.stems()))?;
        check::arguments(parameters, args).map_err(|error| error.about(stem))
    }

    /// In alphabetical order.
    pub fn stems(&self) -> impl Iterator<Item = &str> {
        self.commands.keys().map(String::as_str)
    }
}

/// All of the values, or all of the errors.
fn all<T>(results: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
    let mut values = Vec::new();
    Error::gather(results.into_iter().filter_map(|result| result.map(|value| values.push(value)).err()))?;
    Ok(values)
}
