//! Adds the commands of an XTCE file to a dictionary, with the arguments that a sequence gives.
//!
//! Only the types of the arguments are carried over. Their ranges and sizes stay in the XTCE, and
//! are checked by encoding the command.
//!
//! XTCE is the standard XML format for dictionaries of commands and telemetry. It calls a struct an
//! *aggregate*. A command's *free* arguments are those to which the dictionary assigns no fixed
//! value.

use flatsat_base::{Result, refuse};

use super::spec::{ArgumentSpec, ArgumentType, CommandSpec, EnumValue};
use super::{Dictionary, collect_all};
use crate::xtce::{Array, Command, Meaning, Member, Shape, Type, Xtce};

/// The most types in one command's arguments. A type is expanded anew at each use, so a few nested
/// definitions could otherwise fill the memory.
const MAX_TYPES: usize = 10_000;

pub fn add_commands(xtce: &Xtce, dictionary: &mut Dictionary) -> Result<()> {
    collect_all(xtce.commands.iter().map(|command| {
        let spec = CommandSpec {
            is_hardware: command.is_hardware,
            ..CommandSpec::new(convert_arguments(command))
        };
        dictionary.add_command(&command.name, spec)
    }))?;
    Ok(())
}

fn convert_arguments(command: &Command) -> Result<Vec<ArgumentSpec>> {
    let mut converter = Converter { type_count: 0 };
    command
        .layout()?
        .free_arguments()
        .map(|argument| converter.convert_member(argument))
        .collect()
}

/// Converts the arguments of one command.
struct Converter {
    type_count: usize,
}

impl Converter {
    fn convert_member(&mut self, member: &Member) -> Result<ArgumentSpec> {
        let value_type = self.convert_type(&member.value_type)?;
        Ok(ArgumentSpec {
            unit: unless_empty(&member.value_type.unit),
            help: unless_empty(&member.help),
            default: member.default_value().map(String::from),
            ..ArgumentSpec::new(&member.name, value_type)
        })
    }

    fn convert_type(&mut self, value_type: &Type) -> Result<ArgumentType> {
        self.type_count += 1;
        if self.type_count > MAX_TYPES {
            refuse!("the command's arguments have more than {MAX_TYPES} parts");
        }
        match &value_type.shape {
            Shape::Scalar(scalar) => Ok(convert_meaning(&scalar.meaning)),
            Shape::Array(array) => self.convert_array(array),
            Shape::Aggregate(members) => {
                let members = members.iter().map(|member| self.convert_member(member));
                Ok(ArgumentType::Struct(members.collect::<Result<_>>()?))
            }
        }
    }

    fn convert_array(&mut self, array: &Array) -> Result<ArgumentType> {
        let dimensions = array.sizes.len().max(1);
        let mut converted = self.convert_type(&array.item_type)?;
        for _ in 0..dimensions {
            let count = 0..=usize::MAX;
            converted = match converted {
                // The sequence format SeqN has no structs. It can write an array of them only as a
                // repeat group, which is a flat list of all their members.
                ArgumentType::Struct(members) if !members.is_empty() => {
                    ArgumentType::Repeat { members, count }
                }
                item_type => ArgumentType::array(item_type, count),
            };
        }
        Ok(converted)
    }
}

fn convert_meaning(meaning: &Meaning) -> ArgumentType {
    match meaning {
        Meaning::Integer { .. } => ArgumentType::Integer(i64::MIN.into()..=u64::MAX.into()),
        Meaning::Float | Meaning::Time(_) => ArgumentType::float(64),
        Meaning::Enumerated(labels) => {
            let values = labels.iter().map(|label| EnumValue {
                name: label.text.clone(),
                code: Some(*label.codes.start()),
            });
            ArgumentType::Enum(values.collect())
        }
        Meaning::Boolean(words) => ArgumentType::Boolean(Some(words.clone())),
        Meaning::Text { .. } | Meaning::Binary => ArgumentType::string(usize::MAX),
    }
}

fn unless_empty(text: &str) -> Option<String> {
    if text.is_empty() {
        None
    } else {
        Some(text.into())
    }
}
