//! Which steps can be flown. A validator must not pass what it did not understand, so the rest are refused by name.

use std::collections::HashMap;
use std::sync::Arc;

use super::tag::Tag;
use super::{Argument, Format, Kind, Sequence, Step, seqn};
use crate::date::Date;
use crate::text::shown;
use flatsat_base::Error;
use flatsat_base::{MAX_PROBLEMS, refuse};

#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    pub line: usize,
    pub stem: String,
    pub args: Vec<Argument>,
    pub time: Timing,
    pub role: Role,
    /// It waits for the previous command's response, whatever its time, and is not flown if that command fails. So
    /// F Prime's CmdSequencer takes every record.
    pub needs_success: bool,
    /// For a step that starts or loads a sequence.
    pub start_options: Option<Box<StartOptions>>,
}

/// What `@ENGINE` and `@EPOCH` say of a sequence that is started.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StartOptions {
    pub engine: Option<i64>,
    pub epoch: Option<Arc<str>>,
}

impl StartOptions {
    /// These options, with the others' values where these have none.
    pub fn or(self, others: Self) -> Self {
        Self {
            engine: self.engine.or(others.engine),
            epoch: self.epoch.or(others.epoch),
        }
    }
}

/// Only a command goes on board, but the next step counts from any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Command,
    /// Its stem is `@NOTE`, and its argument the text.
    Note,
    /// Its stem is the name of a sequence, and its arguments are for that one's parameters.
    Activate,
    Load,
}

/// When a command is due. Offsets are in nanoseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    Immediate,
    Absolute(Date),
    PreviousStart(u64),
    PreviousEnd(u64),
    Epoch(i64),
    /// From the start of its sequence.
    Block(i64),
}

impl Sequence {
    /// The commands that can be flown, in order, and a refusal for each thing that cannot.
    pub fn commands_to_fly(&self) -> (Vec<Command>, Vec<Error>) {
        self.commands_with(&[])
    }

    /// Refuses values that do not fit its parameters.
    pub fn check_values(&self, values: &[Argument]) -> Result<(), Error> {
        let names = Vec::from_iter(self.parameters.iter().map(|it| it.name.as_str()));
        if values.len() != names.len() {
            refuse!(
                "`{}` has {} parameter(s) ({}), and is given {}",
                shown(&self.id),
                names.len(),
                shown(&names.join(", ")),
                values.len()
            );
        }
        if self.by_parameter(values.iter()).len() < names.len() {
            refuse!("two parameters of `{}` have the same name", shown(&self.id));
        }
        let about = |name: &str| format!("`{}`: parameter `{}`", shown(&self.id), shown(name));
        Error::gather(
            self.parameters
                .iter()
                .zip(values)
                .filter_map(|(it, value)| Some(it.check(value).err()?.about(about(&it.name)))),
        )
    }

    /// Like [`Sequence::commands_to_fly`], with values for its parameters.
    pub fn commands_with(&self, values: &[Argument]) -> (Vec<Command>, Vec<Error>) {
        let mut commands = Vec::with_capacity(self.steps.len());
        let (given, mut refusals) = (self.by_parameter(values.iter()), Vec::new());
        for step in &self.steps {
            let mut reasons = Vec::from_iter(unflyable_kind(step));
            if reasons.is_empty() || matches!(step.kind, Kind::Assignment(_)) {
                let args = Vec::from_iter(step.args.iter().map(|argument| bound(argument, &given)));
                self.find_variables(&args, &mut reasons);
                match timing(step) {
                    Ok(time) if reasons.is_empty() => {
                        commands.push(command(step, args, time, self.format))
                    }
                    Ok(_) => {}
                    Err(reason) => reasons.insert(0, reason),
                }
            }
            refusals.extend(
                reasons
                    .into_iter()
                    .map(|reason| Error::at(&self.file, step.line, reason)),
            );
            if refusals.len() > MAX_PROBLEMS {
                break;
            }
        }
        (commands, refusals)
    }

    /// Its steps, and the bytes that they and `values` take once [`Sequence::commands_with`] has written them out.
    pub fn size_with(&self, values: &[Argument]) -> (usize, usize) {
        let sizes = Vec::from_iter(values.iter().map(|value| value.size(&HashMap::new())));
        let given = self.by_parameter(sizes.iter().copied());
        let of_step = |step: &Step| {
            step.name.len() + step.args.iter().map(|it| it.size(&given)).sum::<usize>()
        };
        (
            self.steps.len(),
            self.steps
                .iter()
                .map(of_step)
                .chain(sizes.iter().copied())
                .sum(),
        )
    }

    fn by_parameter<T>(&self, values: impl Iterator<Item = T>) -> HashMap<&str, T> {
        self.parameters
            .iter()
            .map(|it| it.name.as_str())
            .zip(values)
            .collect()
    }

    fn find_variables(&self, args: &[Argument], reasons: &mut Vec<String>) {
        for argument in args {
            if reasons.len() > MAX_PROBLEMS {
                return;
            }
            if let Argument::Variable(name) = argument.name_and_value().1 {
                let is_declared = self.variables.contains(&**name);
                let name = shown(name);
                let hint = match self.format {
                    _ if is_declared => "; write the value in its place".to_owned(),
                    Format::SeqJson => "; an enum value has the type \"string\"".to_owned(),
                    _ if ["true", "false"].contains(&&*name.to_lowercase()) => {
                        "; booleans are in lower case".to_owned()
                    }
                    _ => format!("; an enum value is quoted, as in \"{name}\""),
                };
                reasons.push(format!("the variable `{name}` has no value{hint}"));
            }
            self.find_variables(argument.members().unwrap_or_default(), reasons);
        }
    }
}

/// With the values of parameters in place of their names.
fn bound(argument: &Argument, given: &HashMap<&str, &Argument>) -> Argument {
    let all = |members: &[Argument]| members.iter().map(|member| bound(member, given)).collect();
    match argument {
        Argument::Variable(name) => given
            .get(&**name)
            .map_or(argument, |value| value.name_and_value().1)
            .clone(),
        Argument::List(members) => Argument::List(all(members)),
        Argument::Tuple(members) => Argument::Tuple(all(members)),
        Argument::Named(pair) => Argument::Named(Box::new((pair.0.clone(), bound(&pair.1, given)))),
        _ => argument.clone(),
    }
}

fn command(step: &Step, args: Vec<Argument>, time: Timing, format: Format) -> Command {
    let (role, args, start_options) = match &step.kind {
        Kind::Note => (Role::Note, vec![Argument::String(step.name.clone())], None),
        Kind::Activate(options) => (Role::Activate, args, Some(options.clone())),
        Kind::Load(options) => (Role::Load, args, Some(options.clone())),
        _ => (Role::Command, args, None),
    };
    let needs_success = format == Format::FPrime;
    Command {
        line: step.line,
        stem: stem(step).to_owned(),
        args,
        time,
        role,
        needs_success,
        start_options,
    }
}

fn stem(step: &Step) -> &str {
    if matches!(step.kind, Kind::Note) {
        "@NOTE"
    } else {
        &step.name
    }
}

fn unflyable_kind(step: &Step) -> Option<String> {
    let name = || shown(&step.name);
    let (directive, reason) = match &step.kind {
        Kind::Command | Kind::Note | Kind::Activate(_) | Kind::Load(_) => return None,
        Kind::Directive => {
            return Some(format!(
                "cannot fly the {}",
                seqn::unknown_directive(&step.name)
            ));
        }
        Kind::Assignment(variable) => {
            let variable = shown(variable);
            return Some(format!(
                "cannot fly `{}` with return_assign_to `{variable}`: commands return no value",
                name()
            ));
        }
        Kind::GroundBlock => ("@GROUND_BLOCK", "expand it into commands first"),
        Kind::GroundEvent => (
            "@GROUND_EVENT",
            "what happens on the ground is not simulated",
        ),
        Kind::Request(_) => (
            "the request @REQUEST_BEGIN",
            "merge its steps into the sequence first",
        ),
    };
    Some(format!("cannot fly {directive}(\"{}\"): {reason}", name()))
}

fn timing(step: &Step) -> Result<Timing, String> {
    let reason = match step.tag {
        Tag::Immediate => return Ok(Timing::Immediate),
        Tag::Absolute(date) => return Ok(Timing::Absolute(date)),
        Tag::PreviousStart(wait) => return Ok(Timing::PreviousStart(wait)),
        Tag::PreviousEnd(wait) => return Ok(Timing::PreviousEnd(wait)),
        Tag::Epoch(offset) => return Ok(Timing::Epoch(offset)),
        Tag::Block(offset) => return Ok(Timing::Block(offset)),
        Tag::Missing => {
            "without a time tag: give it one such as R00:00:01 or C, or put it after @IMMEDIATE"
        }
        Tag::Hardware => "as a @HARDWARE command, which bypasses the flight code",
        Tag::Ground(_) => "with a G tag, which counts from a ground epoch: use A, R, C, B or E",
    };
    Err(format!("cannot fly `{}` {reason}", shown(stem(step))))
}
