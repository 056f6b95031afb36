//! Turns a packet from a ground system back into a command, and checks it as if a sequence had it.
//!
//! The packet's layout is given by the *uplink* dictionary, which is in XTCE, the standard XML
//! format. That is the craft's own file if it has one, and is otherwise generated from its
//! commands.

use flatsat_base::{Error, Result, refuse};
use serde_json::Value as Json;

use super::spec::{ArgumentSpec, ArgumentType};
use super::to_xtce::xtce_name;
use super::{Dictionary, defaults};
use crate::sequence::Argument;
use crate::xtce::{Arguments, Value, Xtce};

/// A command that came as a packet, and has been checked.
pub struct Received<'dict> {
    /// The command's name in the dictionary.
    pub stem: &'dict str,
    /// The value of each argument by its name, before any conversion to raw bits, as
    /// [`Dictionary::check`] gives them.
    pub arguments: Arguments,
    /// The arguments as a line of a SeqN sequence file would have them, such as `"CAMERA" "ON"`.
    pub written: String,
}

impl Dictionary {
    /// Identifies and checks a command's packet. `uplink` is what [`Dictionary::uplink`] gave.
    ///
    /// If the packet matches no command, the error is an [`Error::finding`], which means that
    /// something went wrong in the run, and not that an input file is bad.
    pub fn receive(&self, uplink: &Xtce, packet: &[u8]) -> Result<Received<'_>> {
        let Some((command, fields)) = uplink.identify(packet) else {
            return Err(Error::finding("the packet is no command of the dictionary"));
        };
        let fields = fields.map_err(|error| error.with_locations_in_messages())?;
        let stem = match self
            .stems()
            .find(|stem| self.name_in_uplink(stem) == command.name)
        {
            Some(stem) => stem,
            None => self.stem(&command.name)?,
        };
        let specs = self.argument_specs(stem)?;
        let args = self
            .to_arguments(specs, &fields)
            .map_err(|error| error.about(stem))?;
        Ok(Received {
            stem,
            arguments: self.check(stem, &args)?,
            written: self.written(stem, &args),
        })
    }

    /// The name that a command or an argument has in the XTCE of [`Dictionary::uplink`].
    /// A dictionary that was read from XTCE keeps its names, and any other has them made legal.
    fn name_in_uplink(&self, name: &str) -> String {
        if self.lays_out_commands() {
            name.into()
        } else {
            xtce_name(name)
        }
    }

    /// A packet's fields as a sequence would give them: in order, and without the extra fields in
    /// which the packet gives the lengths of its arrays.
    fn to_arguments(&self, specs: &[ArgumentSpec], fields: &Arguments) -> Result<Vec<Argument>> {
        let mut args = Vec::new();
        for spec in specs {
            if let Some(value) = fields.get(&self.name_in_uplink(&spec.name)) {
                args.push(self.to_argument(&spec.value_type, value)?);
            } else if let Some(default) = defaults::default_argument(spec) {
                args.push(default);
            } else {
                refuse!("the argument `{}` is not in the packet", spec.name);
            }
        }
        Ok(args)
    }

    fn to_argument(&self, value_type: &ArgumentType, value: &Json) -> Result<Argument> {
        match (value_type, value) {
            (ArgumentType::Struct(specs), Json::Object(fields)) => {
                let mut members = Vec::new();
                for (spec, member) in specs.iter().zip(self.to_arguments(specs, fields)?) {
                    members.push(Argument::named(spec.name.as_str(), member.value().clone()));
                }
                Ok(Argument::Struct(members.into()))
            }
            (
                ArgumentType::Array {
                    item: item_spec, ..
                },
                Json::Array(items),
            ) => {
                let items = items
                    .iter()
                    .map(|item| self.to_argument(&item_spec.value_type, item));
                Ok(Argument::List(items.collect::<Result<_>>()?))
            }
            (ArgumentType::Repeat { members, .. }, Json::Array(items)) => {
                let mut repetitions = Vec::new();
                for fields in items.iter().filter_map(Json::as_object) {
                    repetitions.push(Argument::Tuple(self.to_arguments(members, fields)?.into()));
                }
                Ok(Argument::List(repetitions.into()))
            }
            // A time is sent as a float. Give it as an integer where it is a whole number, as a
            // sequence would.
            (ArgumentType::Time { .. }, _) if let Some(count) = as_whole_number(value) => {
                Ok(Argument::Number(count.into()))
            }
            _ => Ok(value.clone().into()),
        }
    }
}

fn as_whole_number(value: &Json) -> Option<i64> {
    Value::Float(value.as_f64()?).integer()?.try_into().ok()
}
