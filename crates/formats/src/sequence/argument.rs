//! A command's arguments, as written and before any dictionary has judged them.

use std::collections::HashMap;
use std::fmt::{self, Write};
use std::sync::Arc;

use serde::{Serialize, Serializer};
use serde_json::Number;

#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    /// An exact 64-bit integer, signed or not, or a finite float.
    Number(Number),
    Hex(u64),
    Boolean(bool),
    /// Quoted text, which is also how SeqN and SeqJSON write an enum value.
    String(Arc<str>),
    /// A bare name in F Prime.
    Enum(Arc<str>),
    /// A bare name in SeqN, or a SeqJSON symbol.
    Variable(Arc<str>),
    /// A repeat group, or an F Prime array.
    List(Box<[Argument]>),
    /// One repetition in a SeqJSON repeat group.
    Tuple(Box<[Argument]>),
    /// An F Prime struct, whose members are `Named`.
    Struct(Box<[Argument]>),
    Named(Box<(Arc<str>, Argument)>),
}

impl Argument {
    /// The name that the file gave it, if any, and its value.
    pub fn name_and_value(&self) -> (Option<&str>, &Self) {
        match self {
            Self::Named(pair) => (Some(&pair.0), &pair.1),
            _ => (None, self),
        }
    }

    /// What a list, tuple or struct holds.
    pub fn members(&self) -> Option<&[Self]> {
        match self.name_and_value().1 {
            Self::List(members) | Self::Tuple(members) | Self::Struct(members) => Some(members),
            _ => None,
        }
    }

    /// Bytes, with text counted at each use. `variables` has those of the values that they stand for.
    pub(super) fn size(&self, variables: &HashMap<&str, usize>) -> usize {
        let held = match self {
            Self::Number(_) | Self::Hex(_) | Self::Boolean(_) => 0,
            Self::String(text) | Self::Enum(text) => text.len(),
            Self::Variable(name) => variables.get(&**name).copied().unwrap_or(name.len()),
            Self::List(all) | Self::Tuple(all) | Self::Struct(all) => {
                all.iter().map(|it| it.size(variables)).sum()
            }
            Self::Named(pair) => pair.0.len() + pair.1.size(variables),
        };
        size_of::<Self>() + held
    }
}

impl From<serde_json::Value> for Argument {
    fn from(json: serde_json::Value) -> Self {
        use serde_json::Value;
        match json {
            Value::Number(number) => Self::Number(number),
            Value::Bool(truth) => Self::Boolean(truth),
            Value::String(text) => Self::String(text.into()),
            Value::Array(items) => Self::List(items.into_iter().map(Self::from).collect()),
            Value::Object(members) => Self::Struct(
                members
                    .into_iter()
                    .map(|(name, it)| Self::Named(Box::new((name.into(), it.into()))))
                    .collect(),
            ),
            Value::Null => Self::Variable("null".into()),
        }
    }
}

/// Writes a SeqN string, with escapes for all that a terminal would obey.
pub(super) struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for character in self.0.chars() {
            let reorders_text =
                matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
            match character {
                '"' | '\\' | '\n' | '\r' | '\t' => write!(f, "{}", character.escape_default())?,
                _ if character.is_control() || reorders_text => {
                    write!(f, "\\u{:04x}", u32::from(character))?
                }
                _ => f.write_char(character)?,
            }
        }
        f.write_char('"')
    }
}

fn write_all(f: &mut fmt::Formatter<'_>, members: &[Argument], with_names: bool) -> fmt::Result {
    for (index, member) in members.iter().enumerate() {
        if index > 0 {
            f.write_str(if with_names { ", " } else { " " })?;
        }
        match member.name_and_value() {
            (Some(name), value) if with_names => write!(f, "{name}: {value}")?,
            (_, value) => write!(f, "{value}")?,
        }
    }
    Ok(())
}

/// As SeqN writes it. A struct, which SeqN lacks, keeps its braces.
impl fmt::Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Hex(number) => write!(f, "0x{number:X}"),
            Self::Boolean(truth) => write!(f, "{truth}"),
            Self::String(text) | Self::Enum(text) => Quoted(text).fmt(f),
            Self::Variable(name) => f.write_str(&crate::text::printable(name)),
            Self::List(members) => {
                write!(f, "[{}]", fmt::from_fn(|f| write_all(f, members, false)))
            }
            Self::Tuple(members) => write_all(f, members, false),
            Self::Struct(members) => {
                write!(f, "{{{}}}", fmt::from_fn(|f| write_all(f, members, true)))
            }
            Self::Named(pair) => pair.1.fmt(f),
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
            Self::Struct(members) => serializer.collect_map(
                members
                    .iter()
                    .map(Self::name_and_value)
                    .map(|(name, value)| (name.unwrap_or_default(), value)),
            ),
            Self::Named(pair) => pair.1.serialize(serializer),
        }
    }
}
