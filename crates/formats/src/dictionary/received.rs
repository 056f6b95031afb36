//! A command that comes as a packet from a ground system.

use serde_json::{Map, Value};

use super::to_xtce::xtce_name;
use super::{Dictionary, Kind, Parameter, defaults};
use crate::sequence::Argument;
use crate::xtce::{self, Xtce};
use flatsat_base::{Error, Result};

/// A command that has been checked as a sequence's would be.
pub struct Received<'d> {
    pub stem: &'d str,
    /// Engineering values by name, as [`Dictionary::check`] gives them.
    pub arguments: Map<String, Value>,
    /// The arguments as SeqN writes them.
    pub written: String,
}

impl Dictionary {
    /// `layouts` is [`Dictionary::uplink`]. The error is a finding if the packet is no command at all.
    pub fn receive(&self, layouts: &Xtce, packet: &[u8]) -> Result<Received<'_>> {
        let Some((command, fields)) = layouts.identify(packet) else {
            return Err(Error::finding("the packet is no command of the dictionary"));
        };
        let fields = fields.map_err(|error| error.cited())?;
        let stem = self.stem(
            self.stems()
                .find(|stem| self.name_in_uplink(stem) == command.name)
                .unwrap_or(&command.name),
        )?;
        let parameters = self.commands[stem]
            .parameters
            .as_ref()
            .map_err(|error| error.cited().about(stem))?;
        let args = self
            .in_order(parameters, &fields)
            .map_err(|error| error.about(stem))?;
        Ok(Received {
            stem,
            arguments: self.check(stem, &args)?,
            written: self.written(stem, &args),
        })
    }

    fn name_in_uplink(&self, name: &str) -> String {
        if self.lays_out_commands() {
            name.into()
        } else {
            xtce_name(name)
        }
    }

    /// The arguments as a sequence would give them, without the counts that only the packet needs.
    fn in_order(
        &self,
        parameters: &[Parameter],
        fields: &Map<String, Value>,
    ) -> Result<Vec<Argument>> {
        let mut args = Vec::new();
        for parameter in parameters {
            args.push(match fields.get(&self.name_in_uplink(&parameter.name)) {
                Some(value) => self.argument(&parameter.kind, value)?,
                None => defaults::default(parameter).ok_or_else(|| {
                    Error::new(format!(
                        "the argument `{}` is not in the packet",
                        parameter.name
                    ))
                })?,
            });
        }
        Ok(args)
    }

    fn argument(&self, kind: &Kind, value: &Value) -> Result<Argument> {
        Ok(match (kind, value) {
            (Kind::Struct(members), Value::Object(fields)) => {
                let named = members.iter().zip(self.in_order(members, fields)?);
                let named = named.map(|(member, value)| {
                    defaults::named(&member.name, value.name_and_value().1.clone())
                });
                Argument::Struct(named.collect())
            }
            (Kind::Array { item, .. }, Value::Array(items)) => Argument::List(
                items
                    .iter()
                    .map(|value| self.argument(&item.kind, value))
                    .collect::<Result<_>>()?,
            ),
            (Kind::Repeat { members, .. }, Value::Array(items)) => {
                let repetitions = items.iter().filter_map(Value::as_object);
                let tuples = repetitions
                    .map(|fields| Ok(Argument::Tuple(self.in_order(members, fields)?.into())));
                Argument::List(tuples.collect::<Result<_>>()?)
            }
            // The packet has a float for a time, which is mostly a whole count.
            (Kind::Time { .. }, _)
                if let Some(count) = value
                    .as_f64()
                    .and_then(|count| xtce::Value::Float(count).integer()) =>
            {
                Argument::Number((count as i64).into())
            }
            _ => value.clone().into(),
        })
    }
}

#[cfg(test)]
mod tests;
