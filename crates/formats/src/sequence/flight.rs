//! Turns the steps of a sequence into commands that can be flown.
//!
//! A validator must not pass what it did not understand. So each step that cannot be flown, such as
//! a ground block, is refused by name, and never skipped.
//!
//! To *fly* a step is to carry it out on a simulated spacecraft. A *ground block* stands for
//! commands that a ground tool has yet to expand. A sequence's *parameters* are variables that get
//! their values from the step that starts the sequence, and a command's *stem* is its name.

use std::collections::HashMap;

use flatsat_base::{Error, MAX_PROBLEMS, Result, refuse};

use super::time_tag::TimeTag;
use super::{Argument, Command, Format, Role, Sequence, Step, StepKind, Timing, seqn};
use crate::text::shown;

impl Sequence {
    /// Gives the commands that can be flown, in order, and an error for each thing that cannot.
    pub fn commands_to_fly(&self) -> (Vec<Command>, Vec<Error>) {
        self.commands_with(&[])
    }

    /// Like [`Sequence::commands_to_fly`], with `values` for the sequence's parameters.
    pub fn commands_with(&self, values: &[Argument]) -> (Vec<Command>, Vec<Error>) {
        let values_by_name = self.by_parameter_name(values);
        let mut commands = Vec::with_capacity(self.steps.len());
        let mut refusals = Vec::new();
        for step in &self.steps {
            match self.command_for(step, &values_by_name) {
                Ok(command) => commands.push(command),
                Err(reasons) => {
                    for reason in reasons {
                        refusals.push(Error::at(&self.file, step.line, reason));
                    }
                }
            }
            if refusals.len() > MAX_PROBLEMS {
                break;
            }
        }
        (commands, refusals)
    }

    /// Refuses values that do not fit the sequence's parameters.
    pub fn check_values(&self, values: &[Argument]) -> Result<()> {
        let id = shown(&self.id);
        let names: Vec<&str> = self.parameter_names().collect();
        if values.len() != names.len() {
            refuse!(
                "`{id}` has {} parameter(s) ({}), and is given {}",
                names.len(),
                shown(&names.join(", ")),
                values.len()
            );
        }
        if self.by_parameter_name(values).len() < names.len() {
            refuse!("two parameters of `{id}` have the same name");
        }
        let errors = self
            .parameters
            .iter()
            .zip(values)
            .filter_map(|(parameter, value)| {
                let error = parameter.check(value).err()?;
                Some(error.about(format!("`{id}`: parameter `{}`", shown(&parameter.name))))
            });
        Error::gather(errors)
    }

    /// Gives the number of steps, and the bytes of memory that they and `values` would take after
    /// [`Sequence::commands_with`]. With these a caller can refuse a huge expansion before it is
    /// made.
    pub fn size_with(&self, values: &[Argument]) -> (usize, usize) {
        let value_sizes: Vec<usize> = values
            .iter()
            .map(|value| value.size_in_bytes(&HashMap::new()))
            .collect();
        let mut bytes = value_sizes.iter().sum();
        let sizes_by_name = self.by_parameter_name(value_sizes);
        for step in &self.steps {
            bytes += step.name.len();
            for argument in &step.args {
                bytes += argument.size_in_bytes(&sizes_by_name);
            }
        }
        (self.steps.len(), bytes)
    }

    fn parameter_names(&self) -> impl Iterator<Item = &str> {
        self.parameters
            .iter()
            .map(|parameter| parameter.name.as_str())
    }

    fn by_parameter_name<T>(&self, values: impl IntoIterator<Item = T>) -> HashMap<&str, T> {
        self.parameter_names().zip(values).collect()
    }

    /// The command for a step, or all the reasons why the step cannot be flown.
    fn command_for(
        &self,
        step: &Step,
        values_by_name: &HashMap<&str, &Argument>,
    ) -> Result<Command, Vec<String>> {
        let mut reasons = Vec::new();
        if let Some(reason) = step.why_kind_cannot_fly() {
            reasons.push(reason);
            // An assignment is a command that also returns a value, so its arguments and its time
            // are still checked. Other kinds of step are not examined further.
            if !matches!(step.kind, StepKind::Assignment(_)) {
                return Err(reasons);
            }
        }
        let args: Vec<Argument> = step
            .args
            .iter()
            .map(|argument| argument.substituted(values_by_name))
            .collect();
        self.report_variables(&args, &mut reasons);
        match step.timing() {
            Ok(time) if reasons.is_empty() => Ok(step.to_command(args, time, self.format)),
            Ok(_) => Err(reasons),
            Err(reason) => {
                reasons.insert(0, reason);
                Err(reasons)
            }
        }
    }

    /// Adds a reason for each variable that is left in `args`, as it has no value to send.
    fn report_variables(&self, args: &[Argument], reasons: &mut Vec<String>) {
        for argument in args {
            if reasons.len() > MAX_PROBLEMS {
                return;
            }
            if let Argument::Variable(name) = argument.value() {
                let hint = self.hint_for_variable(name);
                reasons.push(format!(
                    "the variable `{}` has no value; {hint}",
                    shown(name)
                ));
            }
            if let Some(members) = argument.members() {
                self.report_variables(members, reasons);
            }
        }
    }

    /// Gives the advice for a variable that has no value. If the sequence has not declared the
    /// name, the user most likely meant an enum value or a boolean.
    fn hint_for_variable(&self, name: &str) -> String {
        if self.variable_names.contains(name) {
            "write the value in its place".into()
        } else if self.format == Format::SeqJson {
            "an enum value has the type \"string\"".into()
        } else if name.eq_ignore_ascii_case("true") || name.eq_ignore_ascii_case("false") {
            "booleans are in lower case".into()
        } else {
            format!("an enum value is quoted, as in \"{}\"", shown(name))
        }
    }
}

impl Step {
    fn to_command(&self, args: Vec<Argument>, time: Timing, format: Format) -> Command {
        let mut command = Command {
            line: self.line,
            stem: self.stem().to_owned(),
            args,
            time,
            role: Role::Command,
            // In F Prime, a command that fails ends its sequence.
            needs_success: format == Format::FPrime,
            start_options: None,
        };
        match &self.kind {
            StepKind::Note => {
                command.role = Role::Note;
                command.args = vec![Argument::String(self.name.clone())];
            }
            StepKind::Activate(options) => {
                command.role = Role::Activate;
                command.start_options = Some(options.clone());
            }
            StepKind::Load(options) => {
                command.role = Role::Load;
                command.start_options = Some(options.clone());
            }
            _ => {}
        }
        command
    }

    fn stem(&self) -> &str {
        if matches!(self.kind, StepKind::Note) {
            "@NOTE"
        } else {
            &self.name
        }
    }

    fn why_kind_cannot_fly(&self) -> Option<String> {
        let name = || shown(&self.name);
        let reason = match &self.kind {
            StepKind::Command | StepKind::Note | StepKind::Activate(_) | StepKind::Load(_) => {
                return None;
            }
            StepKind::UnknownDirective => format!("the {}", seqn::unknown_directive(&self.name)),
            StepKind::Assignment(variable) => {
                format!(
                    "`{}` with return_assign_to `{}`: commands return no value",
                    name(),
                    shown(variable)
                )
            }
            StepKind::GroundBlock => format!(
                "@GROUND_BLOCK(\"{}\"): expand it into commands first",
                name()
            ),
            StepKind::GroundEvent => {
                format!(
                    "@GROUND_EVENT(\"{}\"): what happens on the ground is not simulated",
                    name()
                )
            }
            StepKind::Request(_) => {
                format!(
                    "the request @REQUEST_BEGIN(\"{}\"): merge its steps into the sequence first",
                    name()
                )
            }
        };
        Some(format!("cannot fly {reason}"))
    }

    /// When the step is due, or the reason why its time tag cannot be flown.
    fn timing(&self) -> Result<Timing, String> {
        let cannot_fly =
            |reason: &str| Err(format!("cannot fly `{}` {reason}", shown(self.stem())));
        match self.tag {
            TimeTag::Immediate => Ok(Timing::Immediate),
            TimeTag::Absolute(date) => Ok(Timing::Absolute(date)),
            TimeTag::PreviousStart(wait) => Ok(Timing::PreviousStart(wait)),
            TimeTag::PreviousEnd(wait) => Ok(Timing::PreviousEnd(wait)),
            TimeTag::Epoch(offset) => Ok(Timing::Epoch(offset)),
            TimeTag::Block(offset) => Ok(Timing::Block(offset)),
            TimeTag::Missing => cannot_fly(
                "without a time tag: give it one such as R00:00:01 or C, \
                 or put it after @IMMEDIATE",
            ),
            TimeTag::Hardware => {
                cannot_fly("as a @HARDWARE command, which bypasses the flight code")
            }
            TimeTag::Ground(_) => {
                cannot_fly("with a G tag, which counts from a ground epoch: use A, R, C, B or E")
            }
        }
    }
}
