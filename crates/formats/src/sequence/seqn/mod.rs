//! Reads SeqN, JPL's text form of a sequence.
//!
//! ```text
//! @ID "warm_up"
//! R00:00:10 HEATER "ON" 2   # a timed command
//! C @ACTIVATE("observe")    # a step that is written with a directive
//! @IMMEDIATE                # the steps of this section have no time tags
//! NO_OP
//! ```
//!
//! A *directive* is a word that begins with `@`. This module follows the structure of the file:
//! its steps, blocks and sections.
//!
//! A *time tag*, such as `R00:00:10` or `C`, says when a step is due. A *request* is a named group
//! of steps, between `@REQUEST_BEGIN` and `@REQUEST_END`.

mod annotations;
mod values;

use std::sync::Arc;

use flatsat_base::{Error, Result, refuse};

use super::builder::SequenceBuilder;
use super::parameter::Scope;
use super::scanner::{Scanner, Syntax, read_lines};
use super::time_tag::TimeTag;
use super::{Argument, Step, StepKind};
use crate::text::shown;

const SYNTAX: Syntax = Syntax {
    comment: '#',
    punctuation: "[]()",
    continues_lines: false,
};

const DIRECTIVES: [&str; 21] = [
    "@ID",
    "@INPUT_PARAMS",
    "@INPUT_PARAMS_BEGIN",
    "@INPUT_PARAMS_END",
    "@LOCALS",
    "@LOCALS_BEGIN",
    "@LOCALS_END",
    "@METADATA",
    "@MODEL",
    "@LOAD_AND_GO",
    "@IMMEDIATE",
    "@HARDWARE",
    "@ACTIVATE",
    "@LOAD",
    "@ENGINE",
    "@EPOCH",
    "@GROUND_BLOCK",
    "@GROUND_EVENT",
    "@NOTE",
    "@REQUEST_BEGIN",
    "@REQUEST_END",
];

/// The error for a directive that is not SeqN's, with the nearest one that is.
pub fn unknown_directive(name: &str) -> Error {
    Error::unknown("directive", name, DIRECTIVES)
}

pub fn read(text: &str, builder: &mut SequenceBuilder) {
    let mut reader = Reader::default();
    read_lines(text, &SYNTAX, builder, |scanner, builder| {
        reader.read_statement(scanner, builder)
    });
    reader.report_open_declarations(builder);
    reader.report_open_request(builder);
}

#[derive(Default)]
struct Reader {
    /// After `@IMMEDIATE` or `@HARDWARE`, the tag that every step gets.
    section_tag: Option<TimeTag>,
    /// The line of the `@ID` directive, once that has been read.
    id_line: Option<usize>,
    open_declarations: Option<OpenDeclarations>,
    open_request: Option<OpenRequest>,
    last_step: LastStep,
}

/// A block of declarations whose end has not been read.
struct OpenDeclarations {
    line: usize,
    scope: Scope,
}

impl OpenDeclarations {
    fn end_directive(&self) -> &'static str {
        match self.scope {
            Scope::Parameter => "@INPUT_PARAMS_END",
            Scope::Local => "@LOCALS_END",
        }
    }
}

/// A request whose end has not been read.
struct OpenRequest {
    line: usize,
    tag: TimeTag,
    name: Arc<str>,
    first_step_index: usize,
}

/// The kind of the last step that was read, which decides what may follow. `@MODEL` needs any step
/// before it, and `@ENGINE` and `@EPOCH` need an `@ACTIVATE` or a `@LOAD`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum LastStep {
    #[default]
    NoneYet,
    ActivateOrLoad,
    Other,
}

impl Reader {
    fn read_statement(
        &mut self,
        scanner: &mut Scanner,
        builder: &mut SequenceBuilder,
    ) -> Result<()> {
        if let Some(declarations) = &self.open_declarations
            && scanner.peek() != Some('@')
        {
            return annotations::read_declaration(scanner, declarations.scope, builder);
        }
        // The rest of a line is read even if its time tag is faulty. Otherwise a later
        // `@REQUEST_END` or `@MODEL` that belongs to this line would give a second, misleading
        // error.
        let tag_result = values::read_time_tag(scanner, builder);
        let tag = tag_result.clone().unwrap_or(None);
        let rest_result = if scanner.accept('@') {
            self.read_directive(tag, scanner, builder)
        } else {
            self.read_command(tag, scanner, builder)
        };
        tag_result?;
        rest_result
    }

    fn read_command(
        &mut self,
        tag: Option<TimeTag>,
        scanner: &mut Scanner,
        builder: &mut SequenceBuilder,
    ) -> Result<()> {
        self.last_step = LastStep::Other;
        let name = builder.intern(values::read_name(scanner, "a command's stem")?);
        let args = values::read_arguments(scanner, builder)?;
        let tag = self.tag_in_section(tag)?;
        builder.push_step(Step {
            line: scanner.line,
            tag,
            kind: StepKind::Command,
            name,
            args,
        });
        Ok(())
    }

    /// The tag of a step in the present section, given the tag that its line has.
    fn tag_in_section(&self, written_tag: Option<TimeTag>) -> Result<TimeTag> {
        let Some(section_tag) = &self.section_tag else {
            return Ok(written_tag.unwrap_or(TimeTag::Missing));
        };
        if written_tag.is_some() {
            refuse!(
                "a step after @IMMEDIATE or @HARDWARE takes no time tag; put timed steps first"
            );
        }
        Ok(section_tag.clone())
    }

    /// Reads a line from after its `@`.
    fn read_directive(
        &mut self,
        tag: Option<TimeTag>,
        scanner: &mut Scanner,
        builder: &mut SequenceBuilder,
    ) -> Result<()> {
        let written = format!("@{}", values::read_name(scanner, "a directive's name")?);
        let directive = written.to_ascii_uppercase();
        if self
            .open_declarations
            .as_ref()
            .is_some_and(|open| open.end_directive() == directive)
        {
            self.open_declarations = None;
            return Ok(());
        }
        self.report_open_declarations(builder);

        if let Some(kind) = step_kind(&directive) {
            self.read_directive_step(kind, tag, scanner, builder)
        } else if directive == "@REQUEST_BEGIN" {
            self.begin_request(tag, scanner, builder)
        } else if !DIRECTIVES.contains(&directive.as_str()) {
            read_unknown_directive(&written, tag, scanner, builder)
        } else if tag.is_some() {
            refuse!("{directive} takes no time tag")
        } else {
            self.read_untimed_directive(&directive, scanner, builder)
        }
    }

    /// Reads a step such as `@ACTIVATE("name") arguments`, from after its directive.
    fn read_directive_step(
        &mut self,
        kind: StepKind,
        tag: Option<TimeTag>,
        scanner: &mut Scanner,
        builder: &mut SequenceBuilder,
    ) -> Result<()> {
        self.last_step = match kind {
            StepKind::Activate(_) | StepKind::Load(_) => LastStep::ActivateOrLoad,
            _ => LastStep::Other,
        };
        let name = read_name_in_parentheses(scanner, builder)?;
        let args = match kind {
            StepKind::Note => Box::default(),
            _ => values::read_arguments(scanner, builder)?,
        };
        let tag = self.tag_in_section(tag)?;
        builder.push_step(Step {
            line: scanner.line,
            tag,
            kind,
            name,
            args,
        });
        Ok(())
    }

    fn read_untimed_directive(
        &mut self,
        directive: &str,
        scanner: &mut Scanner,
        builder: &mut SequenceBuilder,
    ) -> Result<()> {
        let follows_step = self.last_step != LastStep::NoneYet;
        match directive {
            "@ID" => self.read_id(scanner, builder)?,
            "@INPUT_PARAMS" => annotations::read_variable_list(scanner, Scope::Parameter, builder)?,
            "@LOCALS" => annotations::read_variable_list(scanner, Scope::Local, builder)?,
            "@INPUT_PARAMS_BEGIN" => self.begin_declarations(scanner.line, Scope::Parameter),
            "@LOCALS_BEGIN" => self.begin_declarations(scanner.line, Scope::Local),
            "@METADATA" if follows_step => annotations::read_step_metadata(scanner, builder)?,
            "@METADATA" => annotations::read_sequence_metadata(scanner, builder)?,
            "@MODEL" if follows_step => annotations::read_model(scanner, builder)?,
            "@MODEL" => refuse!("@MODEL must follow the step that it describes"),
            "@ENGINE" | "@EPOCH" if self.last_step != LastStep::ActivateOrLoad => {
                refuse!("{directive} must follow an @ACTIVATE or @LOAD step")
            }
            "@ENGINE" => annotations::read_engine(scanner, builder)?,
            "@EPOCH" => annotations::read_epoch(scanner, builder)?,
            "@LOAD_AND_GO" => builder.sequence.starts_when_loaded = true,
            "@IMMEDIATE" => self.begin_section(TimeTag::Immediate, builder),
            "@HARDWARE" => self.begin_section(TimeTag::Hardware, builder),
            "@REQUEST_END" if let Some(request) = self.open_request.take() => {
                end_request(request, builder)
            }
            // Only the directives that end a block are left.
            _ => refuse!(
                "{directive} has no {} before it",
                directive.replace("_END", "_BEGIN")
            ),
        }
        Ok(())
    }

    fn read_id(&mut self, scanner: &mut Scanner, builder: &mut SequenceBuilder) -> Result<()> {
        if let Some(earlier_line) = self.id_line.replace(scanner.line) {
            refuse!("the sequence already has an @ID, in line {earlier_line}");
        }
        if !scanner.is_at_end_of_line() {
            builder.sequence.id = match values::read_scalar(scanner, builder)? {
                Argument::String(id) => id.to_string(),
                unquoted => unquoted.to_string(),
            };
        }
        Ok(())
    }

    fn begin_declarations(&mut self, line: usize, scope: Scope) {
        self.open_declarations = Some(OpenDeclarations { line, scope });
    }

    fn begin_section(&mut self, tag: TimeTag, builder: &mut SequenceBuilder) {
        self.report_open_request(builder);
        self.section_tag = Some(tag);
    }

    /// Reads a `@REQUEST_BEGIN`. The request is opened even if the line is faulty, so that its
    /// `@REQUEST_END` does not give a second error.
    fn begin_request(
        &mut self,
        tag: Option<TimeTag>,
        scanner: &mut Scanner,
        builder: &mut SequenceBuilder,
    ) -> Result<()> {
        self.report_open_request(builder);
        let tag = self.tag_in_section(tag);
        let name = read_name_in_parentheses(scanner, builder);
        self.open_request = Some(OpenRequest {
            line: scanner.line,
            tag: tag.clone().unwrap_or(TimeTag::Missing),
            name: name.clone().unwrap_or_default(),
            first_step_index: builder.sequence.steps.len(),
        });
        tag?;
        name?;
        Ok(())
    }

    /// Reports and closes a request that should have ended by now.
    fn report_open_request(&mut self, builder: &mut SequenceBuilder) {
        if let Some(request) = self.open_request.take() {
            let message = format!(
                "the request \"{}\" has no @REQUEST_END",
                shown(&request.name)
            );
            builder.report(request.line, Error::new(message));
        }
    }

    /// Reports and closes a block of declarations that should have ended by now.
    fn report_open_declarations(&mut self, builder: &mut SequenceBuilder) {
        if let Some(declarations) = self.open_declarations.take() {
            let message = format!(
                "these declarations have no {}",
                declarations.end_directive()
            );
            builder.report(declarations.line, Error::new(message));
        }
    }
}

/// The kind of step that a directive stands for, or `None` if the directive is not a step.
fn step_kind(directive: &str) -> Option<StepKind> {
    match directive {
        "@ACTIVATE" => Some(StepKind::Activate(Box::default())),
        "@LOAD" => Some(StepKind::Load(Box::default())),
        "@GROUND_BLOCK" => Some(StepKind::GroundBlock),
        "@GROUND_EVENT" => Some(StepKind::GroundEvent),
        "@NOTE" => Some(StepKind::Note),
        _ => None,
    }
}

/// Keeps a directive that some mission may have added, so that it can be listed. It is refused
/// only when the sequence is checked or flown.
fn read_unknown_directive(
    directive: &str,
    tag: Option<TimeTag>,
    scanner: &mut Scanner,
    builder: &mut SequenceBuilder,
) -> Result<()> {
    let args =
        values::read_arguments(scanner, builder).map_err(|_| unknown_directive(directive))?;
    let name = builder.intern(directive);
    builder.push_step(Step {
        line: scanner.line,
        tag: tag.unwrap_or(TimeTag::Missing),
        kind: StepKind::UnknownDirective,
        name,
        args,
    });
    Ok(())
}

/// Replaces the steps since a request began by one step that holds them.
fn end_request(request: OpenRequest, builder: &mut SequenceBuilder) {
    let inner_steps = builder.take_steps_from(request.first_step_index);
    builder.push_step(Step {
        line: request.line,
        tag: request.tag,
        kind: StepKind::Request(inner_steps),
        name: request.name,
        args: Box::default(),
    });
}

fn read_name_in_parentheses(
    scanner: &mut Scanner,
    builder: &mut SequenceBuilder,
) -> Result<Arc<str>> {
    scanner.expect('(')?;
    let name = values::read_string(scanner)?;
    scanner.expect(')')?;
    Ok(builder.intern(&name))
}
