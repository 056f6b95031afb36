//! The commands of an XTCE dictionary, as sequences see them. Their ranges are judged by encoding them.

use super::{Dictionary, Kind, Parameter, all};
use crate::xtce::{Meaning, Member, Shape, Type, Xtce};
use flatsat_base::Result;
use flatsat_base::refuse;

/// The types that one command may come to.
const MAX_TYPES: usize = 10_000;

pub fn read(xtce: &Xtce, dictionary: &mut Dictionary) -> Result<()> {
    let add = |command: &crate::xtce::Command| {
        let (layout, count) = (command.layout.as_ref().map_err(Clone::clone), &mut 0);
        let parameters = layout.and_then(|layout| {
            layout
                .free_arguments()
                .map(|member| parameter(member, count))
                .collect()
        });
        dictionary.add(&command.name, parameters)?.is_hardware = command.is_hardware;
        Ok(())
    };
    all(xtce.commands.iter().map(add)).map(drop)
}

fn parameter(member: &Member, count: &mut usize) -> Result<Parameter> {
    let given = |text: &str| Some(text.to_owned()).filter(|text| !text.is_empty());
    Ok(Parameter {
        unit: given(&member.value_type.unit),
        help: given(&member.help),
        default: member.default().map(Into::into),
        ..Parameter::new(&member.name, kind(&member.value_type, count)?)
    })
}

fn kind(value_type: &Type, count: &mut usize) -> Result<Kind> {
    *count += 1;
    if *count > MAX_TYPES {
        refuse!("the command's arguments have more than {MAX_TYPES} parts");
    }
    Ok(match &value_type.shape {
        Shape::Scalar(_, Meaning::Integer { .. }) => {
            Kind::Integer(i64::MIN.into()..=u64::MAX.into())
        }
        Shape::Scalar(_, Meaning::Float | Meaning::Time { .. }) => Kind::float(64),
        Shape::Scalar(_, Meaning::Enumerated(labels)) => Kind::Enum(
            labels
                .iter()
                .map(|(codes, label)| (label.clone(), Some(*codes.start())))
                .collect(),
        ),
        Shape::Scalar(_, Meaning::Boolean(words)) => Kind::Boolean(Some(words.clone())),
        Shape::Scalar(_, Meaning::Text { .. } | Meaning::Binary) => Kind::String {
            max_length: usize::MAX,
            pattern: None,
        },
        Shape::Aggregate(members) => Kind::Struct(
            members
                .iter()
                .map(|it| parameter(it, count))
                .collect::<Result<_>>()?,
        ),
        Shape::Array(item, sizes) => {
            (0..sizes.len().max(1)).fold(kind(item, count)?, |item, _| match item {
                // SeqN can write that only as a repeat group.
                Kind::Struct(members) if !members.is_empty() => Kind::Repeat {
                    members,
                    count: 0..=usize::MAX,
                },
                item => Kind::Array {
                    item: Box::new(Parameter::new("item", item)),
                    count: 0..=usize::MAX,
                },
            })
        }
    })
}
