//! A command's arguments, as a sequence writes them and before a dictionary has checked them.
//!
//! SeqN, SeqJSON and F Prime are the three formats of sequence files. A *variable* stands for a
//! value that is given when the sequence is started.

use std::collections::HashMap;
use std::fmt::{self, Write};
use std::sync::Arc;

use serde::{Serialize, Serializer};
use serde_json::{Number, Value as Json};

use crate::text::printable;

/// One argument of a command, or one member of such an argument.
#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    /// An exact 64-bit integer, signed or not, or a finite float.
    Number(Number),
    /// An integer that was written in hexadecimal.
    Hex(u64),
    /// `true` or `false`.
    Boolean(bool),
    /// Quoted text, which is also how SeqN and SeqJSON write an enum value.
    String(Arc<str>),
    /// An enum value in F Prime, which writes it as a name without quotes.
    Enum(Arc<str>),
    /// The name of a variable: a name without quotes in SeqN, or a symbol in SeqJSON.
    Variable(Arc<str>),
    /// An F Prime array, or a repeat group, which gives a set of arguments any number of times.
    List(Box<[Argument]>),
    /// One repetition in a SeqJSON repeat group.
    Tuple(Box<[Argument]>),
    /// An F Prime struct, whose members are [`Argument::Named`].
    Struct(Box<[Argument]>),
    /// An argument for which the file gives a name as well as a value.
    Named(Box<NamedArgument>),
}

/// The contents of an [`Argument::Named`].
#[derive(Clone, Debug, PartialEq)]
pub struct NamedArgument {
    name: Arc<str>,
    value: Argument,
}

impl Argument {
    pub(crate) fn named(name: impl Into<Arc<str>>, value: Self) -> Self {
        Self::Named(Box::new(NamedArgument {
            name: name.into(),
            value,
        }))
    }

    /// The name that the file gave the argument, if any.
    pub(crate) fn name(&self) -> Option<&str> {
        match self {
            Self::Named(named) => Some(&named.name),
            _ => None,
        }
    }

    /// The argument without any name.
    pub(crate) fn value(&self) -> &Self {
        match self {
            Self::Named(named) => &named.value,
            _ => self,
        }
    }

    /// The members of a list, tuple or struct.
    pub(crate) fn members(&self) -> Option<&[Self]> {
        match self.value() {
            Self::List(members) | Self::Tuple(members) | Self::Struct(members) => Some(members),
            _ => None,
        }
    }

    /// The number, whether it was written in decimal or in hexadecimal.
    pub(crate) fn as_number(&self) -> Option<Number> {
        match self {
            Self::Number(number) => Some(number.clone()),
            Self::Hex(number) => Some((*number).into()),
            _ => None,
        }
    }

    /// The text of a string or of an enum value.
    pub(crate) fn as_text(&self) -> Option<&str> {
        match self {
            Self::String(text) | Self::Enum(text) => Some(text),
            _ => None,
        }
    }

    /// A copy in which each variable that has a value is replaced by that value.
    pub(super) fn substituted(&self, values_by_name: &HashMap<&str, &Self>) -> Self {
        let substitute_all = |members: &[Self]| {
            members
                .iter()
                .map(|member| member.substituted(values_by_name))
                .collect()
        };
        match self {
            Self::Variable(name) if let Some(replacement) = values_by_name.get(&**name) => {
                replacement.value().clone()
            }
            Self::List(members) => Self::List(substitute_all(members)),
            Self::Tuple(members) => Self::Tuple(substitute_all(members)),
            Self::Named(named) => {
                Self::named(named.name.clone(), named.value.substituted(values_by_name))
            }
            _ => self.clone(),
        }
    }

    /// The memory that the argument takes, with shared text counted at each use. `variable_sizes`
    /// has the size of the value that each variable stands for.
    pub(super) fn size_in_bytes(&self, variable_sizes: &HashMap<&str, usize>) -> usize {
        let heap_bytes = match self {
            Self::Number(_) | Self::Hex(_) | Self::Boolean(_) => 0,
            Self::String(text) | Self::Enum(text) => text.len(),
            Self::Variable(name) => variable_sizes.get(&**name).copied().unwrap_or(name.len()),
            Self::List(members) | Self::Tuple(members) | Self::Struct(members) => members
                .iter()
                .map(|member| member.size_in_bytes(variable_sizes))
                .sum(),
            Self::Named(named) => named.name.len() + named.value.size_in_bytes(variable_sizes),
        };
        size_of::<Self>() + heap_bytes
    }
}

impl From<Json> for Argument {
    fn from(json: Json) -> Self {
        match json {
            Json::Number(number) => Self::Number(number),
            Json::Bool(truth) => Self::Boolean(truth),
            Json::String(text) => Self::String(text.into()),
            Json::Array(items) => Self::List(items.into_iter().map(Self::from).collect()),
            Json::Object(members) => {
                let members = members
                    .into_iter()
                    .map(|(name, value)| Self::named(name, value.into()));
                Self::Struct(members.collect())
            }
            Json::Null => Self::Variable("null".into()),
        }
    }
}

/// Shows text as a SeqN string, with an escape for each character that a terminal would obey.
pub(super) fn quoted(text: &str) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        f.write_char('"')?;
        for character in text.chars() {
            let changes_direction =
                matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
            if matches!(character, '"' | '\\' | '\n' | '\r' | '\t') {
                write!(f, "{}", character.escape_default())?;
            } else if character.is_control() || changes_direction {
                write!(f, "\\u{:04x}", u32::from(character))?;
            } else {
                f.write_char(character)?;
            }
        }
        f.write_char('"')
    })
}

fn write_values(f: &mut fmt::Formatter<'_>, members: &[Argument]) -> fmt::Result {
    for (index, member) in members.iter().enumerate() {
        if index > 0 {
            f.write_char(' ')?;
        }
        write!(f, "{member}")?;
    }
    Ok(())
}

fn write_struct(f: &mut fmt::Formatter<'_>, members: &[Argument]) -> fmt::Result {
    f.write_char('{')?;
    for (index, member) in members.iter().enumerate() {
        if index > 0 {
            f.write_str(", ")?;
        }
        if let Some(name) = member.name() {
            write!(f, "{name}: ")?;
        }
        write!(f, "{member}")?;
    }
    f.write_char('}')
}

/// Writes the value as SeqN does. A struct, which SeqN lacks, is written as in F Prime.
impl fmt::Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Hex(number) => write!(f, "0x{number:X}"),
            Self::Boolean(truth) => write!(f, "{truth}"),
            Self::String(text) | Self::Enum(text) => quoted(text).fmt(f),
            Self::Variable(name) => f.write_str(&printable(name)),
            Self::List(members) => {
                f.write_char('[')?;
                write_values(f, members)?;
                f.write_char(']')
            }
            Self::Tuple(members) => write_values(f, members),
            Self::Struct(members) => write_struct(f, members),
            Self::Named(named) => named.value.fmt(f),
        }
    }
}

impl Serialize for Argument {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Number(number) => number.serialize(serializer),
            Self::Hex(number) => number.serialize(serializer),
            Self::Boolean(truth) => truth.serialize(serializer),
            Self::String(text) | Self::Enum(text) => serializer.serialize_str(text),
            Self::Variable(name) => serializer.collect_map([("symbol", &**name)]),
            Self::List(members) | Self::Tuple(members) => serializer.collect_seq(members),
            Self::Struct(members) => {
                let entries = members
                    .iter()
                    .map(|member| (member.name().unwrap_or_default(), member.value()));
                serializer.collect_map(entries)
            }
            Self::Named(named) => named.value.serialize(serializer),
        }
    }
}
